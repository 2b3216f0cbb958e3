/* The parts of `make bench`. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include "baseline.h"

#include "ballref.h"
#include "base/error.h"

/* ---- timing.c: each time is the best of several, in seconds ---- */

/* Ends the program with a message unless it `succeeded`. */
void must(bool succeeded, const char *what);

/* Processor time. */
double time_call(void (*call)(void *), void *context);

/* Of a shell command, whose output is dropped. In it $B is the program, and $S the source folder.
 */
typedef enum bench_clock { PROCESSOR_TIME, WALL_TIME } bench_clock;
double time_command(const char *command, int runs, bench_clock clock);

/* ---- sweeps.c ---- */

/* Of one shot in a sweep of the muzzle speed, with the start of the process included. */
double time_sweep(const round_of_fire *shot, const char *options, int shots, bench_clock clock);

/* ---- The tables ---- */

void print_rounds(void);
void print_sweeps(void);
void print_calls(void);
void print_commands(void);

#endif
