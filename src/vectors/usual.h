/* What the two sets of vectors share. */
#ifndef BREF_VECTORS_USUAL_H
#define BREF_VECTORS_USUAL_H

#include "ballref/vectors.h"

#define USUAL_TOLERANCE 0.01 /* m */
#define USUAL_INTERPOLATION "steffen"
#define USUAL_AIR "layered"

/* With empty cases, and the options' defaults filled in. */
bref_status bref_vectors_new(bref_vector_options options, size_t count, bref_vectors **out,
                             bref_error *err);

/* Returns the status. On a failure it frees *vectors, and sets that to NULL. */
bref_status bref_vectors_kept(bref_status status, bref_vectors **vectors);

#endif
