/* What the program asks of an operating system, and Emscripten lacks or gets wrong. The linker
 * sends the wrapped calls here, and system.js passes them to the host of runtime/program.ts. */
#include "output/gnuplot.h"
#include "output/text.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

bool host_draw(const char *script, int picture, char *complaint, size_t size);
bool host_may_write(const char *path);
mode_t host_umask(void);
void host_redirect(int from, int to);

bref_status gnuplot_run(const char *script, FILE *picture, bref_error *err)
{
    char complaint[sizeof err->message];
    fflush(picture);
    return host_draw(script, fileno(picture), complaint, sizeof complaint)
               ? BREF_OK
               : write_fail(err, "no plot: %s", complaint);
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
int __real_access(const char *path, int mode);
int __real_clock_gettime(clockid_t clock, struct timespec *time);

int __wrap_access(const char *path, int mode)
{
    if (mode & W_OK && !host_may_write(path)) {
        errno = EACCES;
        return -1;
    }
    return __real_access(path, mode);
}

/* There is no clock of processor time. */
int __wrap_clock_gettime(clockid_t clock, struct timespec *time)
{
    return __real_clock_gettime(clock == CLOCK_THREAD_CPUTIME_ID ? CLOCK_MONOTONIC : clock, time);
}

/* The program only reads the mask. */
mode_t __wrap_umask(mode_t mask)
{
    (void)mask;
    return host_umask();
}

/* Emscripten's opens the file again with the same flags, which fails for one of mkstemp(). */
int __wrap_dup2(int from, int to)
{
    host_redirect(from, to);
    return to;
}

/* Emscripten declares these two, and defines neither. */
int sched_getaffinity(pid_t process, size_t size, void *set)
{
    (void)process, (void)size, (void)set;
    return 0;
}

int __sched_cpucount(size_t size, const void *set)
{
    (void)size, (void)set;
    return 1;
}

typedef struct deferred {
    void *(*work)(void *);
    void *argument;
} deferred;

/* There are no threads, so each does its work when it is joined. */
int __wrap_pthread_create(deferred **thread, const void *attributes, void *(*work)(void *),
                          void *argument)
{
    (void)attributes;
    *thread = must_have(malloc(sizeof **thread));
    **thread = (deferred){work, argument};
    return 0;
}

int __wrap_pthread_join(deferred *thread, void **result)
{
    (void)result;
    thread->work(thread->argument);
    free(thread);
    return 0;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
