/* One scheme for all the rounds, and the cheapest code with it for each. */
#include "export/constants.h"

#include <stdlib.h>

#define USUAL_WITHIN 0.01
#define USUAL_TICK_RATE 60

/* The share of the limit that a trial may miss by. Exported code orders its operations otherwise,
 * which moves a float32 flight by about as much as its rounding does. */
#define FLOAT64_SHARE 0.98
#define FLOAT32_SHARE 0.85

enum { ANY_SCHEME = 7, MAX_ROUNDS = 20000 };

typedef struct planner {
    const bref_scenario *scenario;
    const bref_shot_table *table; /* or NULL */
    bref_export_options options;
    bref_axes axes;
    bref_export *plan;
    bref_scenario *row; /* NULL, or the scenario with the keys of the last row */
    bref_trials trials;
    bref_choice choice;
} planner;

const char *bref_export_effect_name(bref_export_effect effect)
{
    static const char *const NAMES[] = {"air that changes with height",
                                        "the Coriolis force",
                                        "spin drift",
                                        "lift",
                                        "damping",
                                        "drag",
                                        "a drag coefficient that changes with speed",
                                        "wind zones",
                                        "wind layers"};
    for (size_t bit = 0; bit < BREF_COUNT(NAMES); bit++) {
        if (effect == 1U << bit) {
            return NAMES[bit];
        }
    }
    return NULL;
}

static bref_status load_round(planner *job, size_t round, bref_error *err)
{
    if (job->table) {
        bref_scenario_free(job->row);
        if (!(job->row = bref_scenario_copy(job->scenario))) {
            return bref_fail_memory(err);
        }
        BREF_TRY(bref_shot_table_apply(job->table, round, job->row, err));
    }
    const bref_status status = bref_trials_load(&job->trials, job->table ? job->row : job->scenario,
                                                job->options.speeds, job->options.speed_count, err);
    if (status != BREF_OK && job->table) {
        bref_error_prefix(err, "%s:%d: ", job->table->name, job->table->lines[round]);
    }
    return status;
}

static bref_status refuse_round(const planner *job, size_t round, bref_error *err)
{
    const bref_model *model = &job->trials.solver.model;
    const bref_choice *best = &job->choice;
    const char *why = best->candidate.drag  ? "a drag table of the most points is not enough"
                      : model->earth.round  ? "exported code has a flat Earth"
                      : job->trials.float32 ? "float32 may be too coarse for it"
                                            : "a higher tick rate would help";

    if (isfinite(best->miss)) {
        bref_error_set(err, "no code is within %g m at %g Hz: the best misses by %.2g m; %s",
                       job->plan->within, job->plan->tick_rate, best->miss, why);
    } else {
        bref_error_set(err, "no code is within %g m at %g Hz: %s", job->plan->within,
                       job->plan->tick_rate,
                       bref_model_needs_layers(model)
                           ? "it follows the air only through the muzzle's layer, as up to 11 km, "
                             "and a flight of over a million ticks not at all"
                           : "the flight takes too many ticks, or each is too long for its drag");
    }
    if (job->table) {
        bref_error_prefix(err, "%s:%d: ", job->table->name, job->table->lines[round]);
    }
    return BREF_ERR_OUT_OF_REACH;
}

static bref_status choose(planner *job, size_t round, unsigned schemes, bool whole, bref_error *err)
{
    const double limit = job->plan->within * (job->trials.float32 ? FLOAT32_SHARE : FLOAT64_SHARE);

    BREF_TRY(load_round(job, round, err));
    return bref_export_choose(&job->trials, schemes, limit, whole, &job->choice)
               ? BREF_OK
               : refuse_round(job, round, err);
}

static bref_status fill_rounds(planner *job, unsigned schemes, bref_error *err)
{
    bref_export *plan = job->plan;

    plan->effects = 0;
    for (size_t round = 0; round < plan->round_count; round++) {
        BREF_TRY(choose(job, round, schemes, true, err));
        bref_export_fill_round(&job->axes, &job->trials, &job->choice, &plan->rounds[round]);
        plan->scheme = job->choice.candidate.scheme;
        plan->effects |= job->choice.candidate.effects;
    }
    bref_export_fill_world(&job->axes, &job->trials.solver.model.wind, plan);
    return BREF_OK;
}

/* Rounds share the scheme that most of a sample would take alone. The trapezoid rule gains too
 * little from substeps to serve a round that wants more, and the midpoint rule may, too. */
static bref_status plan_rounds(planner *job, bref_error *err)
{
    enum { SAMPLE = 64 };
    const size_t count = job->plan->round_count;
    size_t votes[BREF_EXPORT_RK4 + 1] = {0};

    if (count == 1) {
        return fill_rounds(job, ANY_SCHEME, err);
    }
    for (size_t round = 0; round < count; round += 1 + count / SAMPLE) {
        BREF_TRY(choose(job, round, ANY_SCHEME, false, err));
        votes[job->choice.candidate.scheme]++;
    }
    int scheme = votes[BREF_EXPORT_RK4] > votes[BREF_EXPORT_MIDPOINT] + votes[BREF_EXPORT_TRAPEZOID]
                     ? BREF_EXPORT_RK4
                 : votes[BREF_EXPORT_RK4] + votes[BREF_EXPORT_MIDPOINT] > 0 ? BREF_EXPORT_MIDPOINT
                                                                            : BREF_EXPORT_TRAPEZOID;
    bref_status status = BREF_ERR_OUT_OF_REACH;
    for (; scheme <= BREF_EXPORT_RK4 && status == BREF_ERR_OUT_OF_REACH; scheme++) {
        status = fill_rounds(job, 1U << scheme, err);
    }
    return status;
}

/* One file has one wind and one tick. */
static bref_status check_table(const bref_shot_table *table, bref_error *err)
{
    if (table->row_count == 0 || table->row_count > MAX_ROUNDS) {
        return bref_fail(err, BREF_ERR_INPUT, "%s: it has %zu rows, and an export takes 1 to %d",
                         table->name, table->row_count, MAX_ROUNDS);
    }
    for (const bref_shot_column *column = table->columns;
         column < table->columns + table->column_count; column++) {
        bref_key_id key = 0;
        if (column->key && bref_key_find(column->key, &key, NULL) == BREF_OK &&
            ((key >= KEY_WIND_SPEED && key <= KEY_WIND_LAYERS) || key == KEY_TICK_RATE ||
             key == KEY_MODEL)) {
            return bref_fail(
                err, BREF_ERR_INPUT,
                "%s: the column '%.60s' sets %s, which all the rounds of one file share",
                table->name, column->heading, column->key);
        }
    }
    return BREF_OK;
}

static bref_status set_up(planner *job, bref_error *err)
{
    const bref_export_options *options = &job->options;
    const bref_scenario *scenario = job->scenario;
    bref_export *plan = job->plan;

    if (!(options->within >= 0 && options->tick_rate >= 0 && options->length_unit >= 0 &&
          isfinite(options->within + options->tick_rate + options->length_unit))) {
        return bref_fail(err, BREF_ERR_INPUT,
                         "within, tick_rate and length_unit must be finite, and 0 or more");
    }
    if (options->speed_count > BREF_MAX_EXPORT_SPEEDS) {
        return bref_fail(err, BREF_ERR_INPUT, "speeds: the limit is %d", BREF_MAX_EXPORT_SPEEDS);
    }
    BREF_TRY(bref_axes_parse(options->axes ? options->axes : "ballref", &job->axes, err));
    if (options->length_unit > 0) {
        job->axes.unit = options->length_unit;
        job->axes.unit_name = NULL;
    }
    BREF_TRY(job->table ? check_table(job->table, err) : BREF_OK);
    const bool has_rate = bref_given(scenario, KEY_TICK_RATE) || bref_given(scenario, KEY_MODEL) ||
                          bref_given(scenario, KEY_FRAME_TIMES);
    plan->within = options->within > 0 ? options->within : USUAL_WITHIN;
    plan->tick_rate = has_rate                 ? bref_scenario_number(scenario, "tick-rate")
                      : options->tick_rate > 0 ? options->tick_rate
                                               : USUAL_TICK_RATE;
    if (isnan(plan->tick_rate)) {
        return bref_refuse(scenario, KEY_MODEL, err, "it gives no tick rate");
    }
    plan->fastest_rate = plan->tick_rate / BREF_SHORTEST_FRAME;
    plan->round_count = job->table ? job->table->row_count : 1;
    job->trials.tick = 1 / plan->tick_rate;
    job->trials.float32 = options->float32;
    plan->rounds = calloc(plan->round_count, sizeof *plan->rounds);
    return plan->rounds ? plan_rounds(job, err) : bref_fail_memory(err);
}

bref_status bref_export_plan(const bref_scenario *scenario, const bref_shot_table *table,
                             bref_export_options options, bref_export **out, bref_error *err)
{
    planner *job = calloc(1, sizeof *job);
    bref_status status = BREF_OK;

    *out = calloc(1, sizeof **out);
    if (job && *out) {
        job->scenario = scenario;
        job->table = table;
        job->options = options;
        job->plan = *out;
        status = set_up(job, err);
        bref_trials_release(&job->trials);
        bref_scenario_free(job->row);
    } else {
        status = bref_fail_memory(err);
    }
    free(job);
    if (status != BREF_OK) {
        bref_export_free(*out);
        *out = NULL;
    }
    return status;
}

void bref_export_free(bref_export *plan)
{
    if (plan) {
        free(plan->rounds);
        free(plan);
    }
}
