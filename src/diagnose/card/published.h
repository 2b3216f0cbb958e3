/* A published card, set beside the log and the reference. */
#ifndef BREF_DIAGNOSE_CARD_PUBLISHED_H
#define BREF_DIAGNOSE_CARD_PUBLISHED_H

#include "diagnose/check.h"

/* Makes the check's comparisons, with their published side. */
bref_status bref_published_read(const bref_check_options *options, bref_check *check,
                                bref_error *err);

/* Fills in the reference's side. */
bref_status bref_published_compare(bref_inquiry *inquiry, bref_error *err);

#endif
