#include "batches.h"

bref_status run_batch(const bref_scenario *scenario, varied shots, bref_batch_options options,
                      bref_shot_result results[], bref_error *err)
{
    bref_batch *batch = NULL;
    bref_error refusal;

    ck_assert_msg(
        bref_batch_new(scenario, shots.keys, shots.key_count, options, &batch, &refusal) == BREF_OK,
        "%s", refusal.message);
    const bref_status status = bref_batch_run(batch, shots.values, shots.count, results, err);
    bref_batch_free(batch);
    return status;
}

bref_row true_end(bref_solver *solver, const bref_scenario *scenario, varied shots, size_t index)
{
    bref_scenario *copy = bref_scenario_copy(scenario);
    bref_trajectory *flown = NULL;
    bref_row end = {.time = NAN};

    for (size_t key = 0; key < shots.key_count; key++) {
        set_number(copy, shots.keys[key], shots.values[index * shots.key_count + key]);
    }
    set_number(copy, "tolerance", 5e-9);
    if (bref_solver_run(solver, copy, BREF_RUN_REFERENCE, &flown, NULL) == BREF_OK &&
        !(flown->notes & BREF_NOTE_OUT_OF_REACH)) {
        end = *last_row(flown);
    }
    bref_trajectory_free(flown);
    bref_scenario_free(copy);
    return end;
}
