/* A long job's progress, and its end by a signal. */
#ifndef CLI_SWEEP_PROGRESS_H
#define CLI_SWEEP_PROGRESS_H

#include <stdbool.h>

typedef struct progress {
    bool visible, drawn;
    double start, next; /* s */
} progress;

/* The bar is drawn on standard error, if that is a terminal that the results do not fill. */
progress progress_start(bool results_stream);
void progress_show(progress *bar, double share);
void progress_clear(progress *bar);

/* Between these two calls, Ctrl-C or another request to end first writes INCOMPLETE_MARK to
 * standard output: a file that the shell made cannot be taken back. */
#define INCOMPLETE_MARK "\nINCOMPLETE: the sweep was stopped here\n"
void progress_mark_interruption(void);
void progress_pass_signals_on(void);

#endif
