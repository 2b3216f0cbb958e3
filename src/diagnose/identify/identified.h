/* An explanation as a scenario, with which `tick` replays the log. */
#ifndef BREF_DIAGNOSE_IDENTIFY_IDENTIFIED_H
#define BREF_DIAGNOSE_IDENTIFY_IDENTIFIED_H

#include "diagnose/identify/candidate.h"

/* The physics goes into the reference's keys, and the stepping into the game's. *out is NULL if a
 * value is past its key's limits; else the caller frees it. */
bref_status bref_identified_scenario(const bref_premises *premises, const bref_setup *setup,
                                     bref_scenario **out, bref_error *err);

/* The keys that a scenario gives, as the text of a file. NULL without memory; the caller frees it.
 */
char *bref_scenario_text(const bref_scenario *scenario);

#endif
