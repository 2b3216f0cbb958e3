/* Threads that live for one call, so that a host may fork between calls. */
#ifndef BREF_FAST_THREADS_H
#define BREF_FAST_THREADS_H

#include "ballref/batch.h"

typedef void bref_thread_work(int thread, void *context);

/* Calls `work` on `wanted` threads, the caller's among them, but on no more than there are `jobs`.
 * If they cannot be made it fails, with no call. 0 wants one a processor, and takes what it gets.
 */
bref_status bref_run_threads(int wanted, uint64_t jobs, bref_thread_work *work, void *context,
                             bref_error *err);

#endif
