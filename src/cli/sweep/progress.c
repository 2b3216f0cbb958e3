#include "cli/sweep/progress.h"

#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { BAR_WIDTH = 40 };

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

progress progress_start(bool results_stream)
{
    const bool visible = isatty(STDERR_FILENO) && !(results_stream && isatty(STDOUT_FILENO));
    return (progress){visible, false, now(), now() + 0.3};
}

void progress_show(progress *bar, double share)
{
    static const char full[] = "########################################";

    if (bar->visible && now() >= bar->next) {
        fprintf(stderr, "\r[%-*.*s] %3.0f %%, %.0f s left\033[K", BAR_WIDTH,
                (int)(share * BAR_WIDTH), full, 100 * share,
                (now() - bar->start) * (1 / share - 1));
        bar->drawn = true;
        bar->next = now() + 0.1;
    }
}

void progress_clear(progress *bar)
{
    if (bar->drawn) {
        fputs("\r\033[K", stderr);
    }
    bar->drawn = false;
}

static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
enum { SIGNAL_COUNT = sizeof SIGNALS / sizeof *SIGNALS };
static struct sigaction earlier[SIGNAL_COUNT];

void progress_pass_signals_on(void)
{
    for (int i = 0; i < SIGNAL_COUNT; i++) {
        sigaction(SIGNALS[i], &earlier[i], NULL);
    }
}

/* Closing the output keeps other threads from writing after the mark. */
static void mark_and_end(int number)
{
    const int output = dup(STDOUT_FILENO);
    close(STDOUT_FILENO);
    (void)!write(output, INCOMPLETE_MARK, sizeof INCOMPLETE_MARK - 1);
    progress_pass_signals_on();
    raise(number);
}

void progress_mark_interruption(void)
{
    for (int i = 0; i < SIGNAL_COUNT; i++) {
        if (sigaction(SIGNALS[i], NULL, &earlier[i]) == 0 && earlier[i].sa_handler != SIG_IGN) {
            sigaction(SIGNALS[i], &(struct sigaction){.sa_handler = mark_and_end}, NULL);
        }
    }
}
