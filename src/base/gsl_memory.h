/* GSL reports a failed allocation to a process-wide handler, which by default aborts, and which a
 * library must leave alone. So GSL works in our memory wherever it can, and is otherwise asked to
 * allocate only what has just been seen to be free. */
#ifndef BREF_BASE_GSL_MEMORY_H
#define BREF_BASE_GSL_MEMORY_H

#include <gsl/gsl_rng.h>
#include <stdbool.h>

/* Whether GSL can now allocate a workspace of `doubles` numbers. Another thread may still take the
 * memory first. */
bool bref_gsl_can_allocate(size_t doubles);

/* As gsl_rng_alloc(), but NULL without memory. The caller seeds it, and releases it by free(). */
gsl_rng *bref_rng_new(const gsl_rng_type *type);

#endif
