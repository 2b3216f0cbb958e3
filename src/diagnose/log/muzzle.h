/* Where, when and which way a log's shot left. */
#ifndef BREF_DIAGNOSE_LOG_MUZZLE_H
#define BREF_DIAGNOSE_LOG_MUZZLE_H

#include "core/path.h"
#include "diagnose/log/log.h"

/* Takes the muzzle from the options or from the log alone. Otherwise it stays the first row. */
bref_status bref_muzzle_take(const bref_log_context *context, bref_track *track, bref_error *err);

/* If the first row lies on the reference's flight and not at its launch, moves the times there. */
void bref_muzzle_find_late_start(const bref_path *reference, bref_track *track,
                                 bref_remarks *assumptions);

/* Turns the track so that it leaves as the reference does. False if the launch is vertical. */
bool bref_heading_find(const bref_path *reference, bref_track *track);

#endif
