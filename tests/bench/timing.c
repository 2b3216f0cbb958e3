#include "bench.h"

#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>

extern char **environ;

static double clock_of(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double time_call(void (*call)(void *), void *context)
{
    double best = INFINITY;
    for (int batch = 0; batch < 25; batch++) {
        const double start = clock_of(CLOCK_THREAD_CPUTIME_ID);
        int calls = 0;
        do {
            for (int i = 0; i <= calls / 2; i++) {
                call(context);
            }
            calls += calls / 2 + 1;
        } while (clock_of(CLOCK_THREAD_CPUTIME_ID) - start < 2e-3);
        best = fmin(best, (clock_of(CLOCK_THREAD_CPUTIME_ID) - start) / calls);
    }
    return best;
}

void must(bool succeeded, const char *what)
{
    if (!succeeded) {
        fprintf(stderr, "bench: failed: %s\n", what);
        exit(1);
    }
}

static double children_seconds(void)
{
    struct rusage used;
    getrusage(RUSAGE_CHILDREN, &used);
    return (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
           1e-6 * (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec);
}

static double wall_seconds(void)
{
    return clock_of(CLOCK_MONOTONIC);
}

double time_command(const char *command, int runs, bench_clock clock)
{
    double (*now)(void) = clock == WALL_TIME ? wall_seconds : children_seconds;
    char line[2048];
    double best = INFINITY;

    snprintf(line, sizeof line, "exec >/dev/null 2>&1; %s", command);
    for (int run = 0; run < runs; run++) {
        const double start = now();
        pid_t child = 0;
        int status = 0;
        must(posix_spawnp(&child, "sh", NULL, NULL, (char *[]){"sh", "-c", line, NULL}, environ) ==
                     0 &&
                 waitpid(child, &status, 0) == child && WIFEXITED(status) &&
                 WEXITSTATUS(status) <= 1,
             command);
        best = fmin(best, now() - start);
    }
    return best;
}
