/* `make bench`. Usage: bench PROGRAM SOURCE_FOLDER, in a folder that it may write to.
 * Each time is the best of several, and is processor time but for the threads' gain. A ratio is the
 * baseline's time over ours, in the same run. */
#include "baseline.h"

#include "ballref.h"
#include "base/error.h"

#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>

extern char **environ;

static const round_of_fire ROUNDS[] = {
    {"W1", BREF_G7, 0.243, 800, 1000},     {"W2", BREF_G1, 0.304, 940, 800},
    {".223", BREF_G7, 0.151, 910, 600},    {"6.5 mm", BREF_G7, 0.315, 825, 1300},
    {".30-06", BREF_G1, 0.435, 855, 700},  {".338", BREF_G1, 0.675, 900, 1600},
    {"7.62x39", BREF_G1, 0.275, 715, 500}, {".22 LR", BREF_G1, 0.138, 370, 150},
};

static double clock_of(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Processor seconds a call. */
static double time_call(void (*call)(void *), void *context)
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

static void must(bool succeeded, const char *what)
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

/* Seconds by `clock` for a shell command, whose output is dropped. */
static double time_command(const char *command, int runs, double (*clock)(void))
{
    char line[2048];
    double best = INFINITY;

    snprintf(line, sizeof line, "exec >/dev/null 2>&1 %s", command);
    for (int run = 0; run < runs; run++) {
        const double start = clock();
        pid_t child = 0;
        int status = 0;
        must(posix_spawnp(&child, "sh", NULL, NULL, (char *[]){"sh", "-c", line, NULL}, environ) ==
                     0 &&
                 waitpid(child, &status, 0) == child && WIFEXITED(status) &&
                 WEXITSTATUS(status) <= 1,
             command);
        best = fmin(best, clock() - start);
    }
    return best;
}

typedef struct flight {
    bref_solver *solver;
    bref_scenario *scenario;
    unsigned options;
    double height;
} flight;

static flight flight_of(const round_of_fire *shot, const char *key, const char *value)
{
    flight made = {bref_solver_new(), bref_scenario_new(), 0, NAN};

    bref_scenario_set(made.scenario, "drag", bref_drag_table_of(shot->family)->name, NULL);
    bref_scenario_set_number(made.scenario, "bc", shot->bc, NULL);
    bref_scenario_set_number(made.scenario, "speed", shot->speed, NULL);
    bref_scenario_set_number(made.scenario, "range", shot->range, NULL);
    must(bref_scenario_set(made.scenario, key, value, NULL) == BREF_OK, key);
    return made;
}

static void run(void *context)
{
    flight *shot = context;
    bref_trajectory *flown = NULL;
    const bref_status status =
        bref_scenario_has(shot->scenario, "model")
            ? bref_solver_tick(shot->solver, shot->scenario, &flown, NULL)
            : bref_solver_run(shot->solver, shot->scenario, shot->options, &flown, NULL);
    must(status == BREF_OK, "a flight");
    shot->height = flown->rows[flown->row_count - 1].position.y;
    bref_trajectory_free(flown);
}

/* Sets *height, if that is not NULL, to the last row's. */
static double time_flight(const round_of_fire *round, const char *key, const char *value,
                          unsigned options, double *height)
{
    flight shot = flight_of(round, key, value);

    shot.options = options;
    const double seconds = time_call(run, &shot);
    if (height) {
        *height = shot.height;
    }
    bref_scenario_free(shot.scenario);
    bref_solver_free(shot.solver);
    return seconds;
}

/* Seconds a shot, with the process's start included. */
static double time_sweep(const round_of_fire *shot, const char *options, int shots,
                         double (*clock)(void))
{
    char command[512];
    snprintf(command, sizeof command,
             "\"$B\" sweep --drag %s --bc %g --range %gm --vary speed=%gm/s:%gm/s:%d --summary %s",
             bref_drag_table_of(shot->family)->name, shot->bc, shot->range, 0.95 * shot->speed,
             1.05 * shot->speed, shots, options);
    return time_command(command, 3, clock) / shots;
}

/* Returns the baseline's time for W1. */
static double compare_rounds(void)
{
    enum { COLUMNS = 4 };
    const size_t count = BREF_COUNT(ROUNDS);
    double means[COLUMNS] = {1, 1, 1, 1};
    double first = 0;

    puts("                   Baseline     Library, ten rows   sweep --summary, one thread\n"
         "Round            us  error um   ratio   error um    GSL 1 um  lanes 1 um  lanes 0.1 mm");
    for (const round_of_fire *shot = ROUNDS; shot < ROUNDS + count; shot++) {
        double truth = 0;
        double height = 0;
        baseline plain;

        baseline_start(&plain, shot);
        const double unit = time_call(baseline_fly, &plain);
        time_flight(shot, "tolerance", "1nm", BREF_RUN_BOUND, &truth);
        const double ratios[COLUMNS] = {
            unit / time_flight(shot, "tolerance", "1um", 0, &height),
            unit / time_sweep(shot, "--threads 1 --solver gsl", 60000, children_seconds),
            unit / time_sweep(shot, "--threads 1", 400000, children_seconds),
            unit / time_sweep(shot, "--threads 1 --tolerance 0.1mm", 700000, children_seconds)};
        printf("%-12s %6.1f %9.3f %7.1f %10.3f %11.1f %11.1f %13.1f\n", shot->name, 1e6 * unit,
               1e6 * fabs(plain.height - truth), ratios[0], 1e6 * fabs(height - truth), ratios[1],
               ratios[2], ratios[3]);
        for (int i = 0; i < COLUMNS; i++) {
            means[i] *= pow(ratios[i], 1 / (double)count);
        }
        first = shot == ROUNDS ? unit : first;
        baseline_release(&plain);
    }
    printf("Geometric mean %22.1f %22.1f %11.1f %13.1f\n", means[0], means[1], means[2], means[3]);
    printf("Two threads over one: %.2f\n",
           time_sweep(ROUNDS, "--threads 1", 2000000, wall_seconds) /
               time_sweep(ROUNDS, "--threads 2", 2000000, wall_seconds));
    return first;
}

static void time_calls(double unit)
{
    static const struct {
        const char *name, *key, *value;
        unsigned options;
    } calls[] = {
        {"W1", "tolerance", "1um", 0},
        {"with the bound", "tolerance", "1um", BREF_RUN_BOUND},
        {"W3: zeroed at 1000 m", "zero", "1000m", 0},
        {"zeroed at 100 m", "zero", "100m", 0},
        {"target, flat", "target", "1000m,50m", 0},
        {"target, steep", "target", "1266m,2804m", 0},
        {"wind zones", "wind-zones", "5m/s from 3:00 at 400m", 0},
        {"round Earth", "earth", "wgs84", 0},
        {"10,000 rows", "step", "0.1m", 0},
        {"tick: unity", "model", "unity", 0},
        {"tick: tutorial", "model", "tutorial", 0},
    };
    double plain = 0;

    puts("\nLibrary, W1                  us   over W1   ratio");
    for (size_t i = 0; i < BREF_COUNT(calls); i++) {
        const double seconds =
            time_flight(ROUNDS, calls[i].key, calls[i].value, calls[i].options, NULL);
        plain = i == 0 ? seconds : plain;
        printf("%-22s %8.1f %9.2f %7.2f\n", calls[i].name, 1e6 * seconds, seconds / plain,
               unit / seconds);
    }
}

#define W1 " --drag G7 --bc 0.243 --speed 800m/s "
#define LOG "--drag quadratic --air-friction 0.001 --speed 400m/s --elevation 2deg --duration 2s "

static void time_commands(double unit)
{
    static const char *const commands[][2] = {
        {"an empty process", "/bin/true"},
        {"run", "\"$B\" run" W1 "--zero 100m --range 1000m"},
        {"run, 100,000 rows", "\"$B\" run" W1 "--range 1000m --step 1cm --format csv"},
        {"run --budget", "\"$B\" run" W1 "--range 1000m --budget"},
        {"run --max-range", "\"$B\" run" W1 "--max-range"},
        {"validate", "\"$B\" validate"},
        {"tick, 200 ticks",
         "\"$B\" tick " LOG "--model physx --tick-rate 100Hz --output small.csv"},
        {"tick, a million",
         "\"$B\" tick " LOG "--model semi-implicit --tick-rate 500000Hz --output large.csv"},
        {"check, 200 rows", "\"$B\" check " LOG "--damping 0.05 --log small.csv"},
        {"check, a million", "\"$B\" check " LOG "--log large.csv"},
        {"compare", "\"$B\" compare" W1 "--range 1000m"},
        {"compare, a 30 degree lob", "\"$B\" compare" W1 "--elevation 30deg"},
        {"fit", "\"$B\" fit" W1 "--range 1000m --to air-friction"},
        {"fit, three speeds, unity", "\"$B\" fit --drag G7 --bc 0.243 --range 800m --speeds "
                                     "700m/s,800m/s,900m/s --model unity --to damping"},
        {"vectors", "\"$B\" vectors"},
        {"scene", "\"$B\" scene \"$S/examples/scenes/layers.ini\""},
        {"scene, 1,000 shots and walls", "\"$B\" scene walls.ini --format csv"},
        {"sweep, 10 shots", "\"$B\" sweep" W1 "--range 1000m --vary bc=0.2:0.3:10"},
        {"sweep, a million, CSV out",
         "\"$B\" sweep" W1 "--range 1000m --vary bc=0.2:0.3:1000000 --threads 1 --format csv"},
        {"sweep, a million, CSV in",
         "\"$B\" sweep" W1 "--range 1000m --from shots.csv --threads 1 --summary"},
        {"sweep, a million, random",
         "\"$B\" sweep" W1
         "--range 1000m --zero 100m --wind-from 3:00 --vary 'speed=normal(800m/s,4m/s)' --vary "
         "'wind-speed=normal(3m/s,1m/s)' --shots 1000000 --threads 1 --summary"},
        {"sweep, a million zeros",
         "\"$B\" sweep" W1
         "--range 1000m --zero 100m --vary bc=0.2:0.3:1000000 --threads 1 --summary"},
        {"sweep, 100,000 games",
         "\"$B\" sweep" W1
         "--range 1000m --model unity --vary bc=0.2:0.3:100000 --threads 1 --summary"},
    };
    FILE *shots = fopen("shots.csv", "w");
    FILE *walls = fopen("walls.ini", "w");

    must(shots && walls, "writing the inputs");
    fputs("speed_mps,bc\n", shots);
    for (int i = 0; i < 1000000; i++) {
        fprintf(shots, "%.3f,%.5f\n", 800 + 20 * sin(i), 0.243 + 0.005 * cos(1.7 * i));
    }
    fputs("drag = G7\nbc = 0.243\nmass = 175gr\ndiameter = 0.308in\nspeed = 800m/s\nshots = "
          "1000\ndispersion = 1deg\n",
          walls);
    for (int i = 0; i < 1000; i++) {
        fprintf(walls, "[wall w%d]\ndistance = %dm\nthickness = 5cm\nmaterial = pine\n", i, 10 + i);
    }
    must(fclose(shots) == 0 && fclose(walls) == 0, "writing the inputs");

    puts("\nCommand                              ms   in baseline shots");
    for (size_t i = 0; i < BREF_COUNT(commands); i++) {
        const double once = time_command(commands[i][1], 1, children_seconds);
        const double seconds =
            fmin(once, time_command(commands[i][1], once < 0.05 ? 20 : 2, children_seconds));
        printf("%-30s %8.1f %19.0f\n", commands[i][0], 1e3 * seconds, seconds / unit);
    }
}

int main(int argc, char **argv)
{
    must(argc == 3 && setenv("B", argv[1], 1) == 0 && setenv("S", argv[2], 1) == 0,
         "usage: bench PROGRAM SOURCE_FOLDER");
    setvbuf(stdout, NULL, _IOLBF, 0);
    const double unit = compare_rounds();
    time_calls(unit);
    time_commands(unit);
    return 0;
}
