/* A drop table from the library:
 *
 *     cc drop_table.c $(pkg-config --cflags --libs ballref) -o drop_table
 */
#include <ballref.h>

#include <stdio.h>
#include <stdlib.h>

static const char *const KEYS[][2] = {
    {"drag", "G7"}, {"bc", "0.243"}, {"speed", "800 m/s"}, {"zero", "100 m"}, {"range", "1000 m"},
};

static bref_status fly(bref_solver *solver, bref_scenario *scenario, bref_trajectory **shot,
                       bref_error *err)
{
    for (size_t i = 0; i < sizeof KEYS / sizeof KEYS[0]; i++) {
        const bref_status status = bref_scenario_set(scenario, KEYS[i][0], KEYS[i][1], err);
        if (status != BREF_OK) {
            return status;
        }
    }
    return bref_solver_run(solver, scenario, BREF_RUN_BOUND, shot, err);
}

int main(void)
{
    bref_scenario *scenario = bref_scenario_new();
    bref_solver *solver = bref_solver_new();
    bref_trajectory *shot = NULL;
    bref_error err = {"out of memory"};
    const bool flown = scenario && solver && fly(solver, scenario, &shot, &err) == BREF_OK;

    if (flown) {
        puts("range m    path m  time s");
        for (size_t i = 0; i < shot->row_count; i++) {
            const bref_row *row = &shot->rows[i];
            printf("%7.0f %9.3f %7.3f\n", row->range, row->path, row->time);
        }
    } else {
        fprintf(stderr, "%s\n", err.message);
    }
    bref_trajectory_free(shot);
    bref_solver_free(solver);
    bref_scenario_free(scenario);
    return flown ? EXIT_SUCCESS : EXIT_FAILURE;
}
