#define _GNU_SOURCE /* NOLINT: for sched_getaffinity() */
#include "fast/threads.h"

#include "base/error.h"

#include <gsl/gsl_minmax.h>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

/* Past this, taking the results in order limits the speed. */
enum { MAX_DEFAULT_THREADS = 64 };

typedef struct pool {
    bref_thread_work *work;
    void *context;
    pthread_mutex_t gate; /* held until all threads are made */
    int started;
    bool cancelled;
} pool;

/* Those that this process may use, which under a job scheduler are not all. */
static long processor_count(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return CPU_COUNT(&allowed);
    }
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
}

static void *start_work(void *argument)
{
    pool *threads = argument;

    pthread_mutex_lock(&threads->gate);
    const int thread = threads->started++;
    pthread_mutex_unlock(&threads->gate);
    if (!threads->cancelled) {
        threads->work(thread, threads->context);
    }
    return NULL;
}

bref_status bref_run_threads(int wanted, uint64_t jobs, bref_thread_work *work, void *context,
                             bref_error *err)
{
    const long most = wanted > 0 ? GSL_MIN(wanted, BREF_MAX_THREADS)
                      : jobs > 1 ? GSL_MIN(processor_count(), MAX_DEFAULT_THREADS)
                                 : 1;
    const int count = (int)GSL_MIN((int64_t)jobs, most);
    pool threads = {work, context, PTHREAD_MUTEX_INITIALIZER, 0, false};
    pthread_t others[BREF_MAX_THREADS];
    int made = 1;

    pthread_mutex_lock(&threads.gate);
    while (made < count && pthread_create(&others[made], NULL, start_work, &threads) == 0) {
        made++;
    }
    threads.cancelled = made < count && wanted > 0;
    pthread_mutex_unlock(&threads.gate);

    start_work(&threads);
    for (int i = 1; i < made; i++) {
        pthread_join(others[i], NULL);
    }
    pthread_mutex_destroy(&threads.gate);
    return threads.cancelled ? bref_fail(err, BREF_ERR_SYSTEM,
                                         "threads: the system gave only %d of %d", made, count)
                             : BREF_OK;
}
