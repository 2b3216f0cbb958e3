/* Flying a block of a sweep with the library's batches: one for each choice of words.
 *
 * A shooter cannot know a shot's random errors. So with a zero or a target, the bore is aimed once
 * at each point of the grid, with the random keys at their means, and then held. */
#include "cli/sweep/sweep.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_VARIANTS = 1000, HELD_KEYS = 3, MOST_KEYS = BREF_MAX_VARIED_KEYS + HELD_KEYS };

/* The keys of a batch, and the cell of a line from which each takes its value. */
typedef struct key_map {
    size_t count;
    const char *names[MOST_KEYS];
    size_t cells[MOST_KEYS];
} key_map;

struct sweep_flyer {
    const sweep_plan *plan;
    size_t variant_count;
    bref_batch *shots[MOST_VARIANTS], *aims[MOST_VARIANTS];
    key_map shot_keys, aim_keys;
    bool holds_aim;
    size_t result_count;
    const sweep_result *results[SWEEP_MOST_COLUMNS];
};

typedef struct workspace {
    bref_shot_result outcomes[SWEEP_BLOCK];
    size_t variants[SWEEP_BLOCK], picked[SWEEP_BLOCK];
    double values[];
} workspace;

/* Until a held shot is flown, these of its result cells carry its aim. */
enum { HELD_ELEVATION, HELD_BEARING, HELD_RANGE };

static const axis *axis_of(const sweep_plan *plan, const char *name)
{
    for (size_t i = 0; i < plan->axis_count; i++) {
        if (strcmp(plan->axes[i].key->name, name) == 0) {
            return &plan->axes[i];
        }
    }
    return NULL;
}

bool sweep_has(const cli_request *request, const sweep_plan *plan, const char *key)
{
    return bref_scenario_has(request->scenario, key) || axis_of(plan, key);
}

static void map_key(key_map *map, const char *name, size_t cell)
{
    map->names[map->count] = name;
    map->cells[map->count++] = cell;
}

static void map_keys(const cli_request *request, sweep_flyer *flyer)
{
    const sweep_plan *plan = flyer->plan;
    const axis *elevation = axis_of(plan, "elevation");
    const bool targeted = sweep_has(request, plan, "target");

    flyer->holds_aim = plan->random && !cli_value(request, "re-aim") &&
                       (targeted || sweep_has(request, plan, "zero")) &&
                       (!elevation || axis_is_random(elevation));
    for (size_t i = 0; i < plan->axis_count; i++) {
        const char *name = plan->axes[i].key->name;
        const bool turns_bore = &plan->axes[i] == elevation || strcmp(name, "bearing") == 0;
        if (plan->axes[i].kind != AXIS_WORDS && !turns_bore) {
            map_key(&flyer->aim_keys, name, i);
        }
        if (plan->axes[i].kind != AXIS_WORDS &&
            !(flyer->holds_aim && (turns_bore || strcmp(name, "zero") == 0))) {
            map_key(&flyer->shot_keys, name, i);
        }
    }
    if (flyer->holds_aim) {
        map_key(&flyer->shot_keys, "elevation", plan->axis_count + HELD_ELEVATION);
        map_key(&flyer->shot_keys, "bearing", plan->axis_count + HELD_BEARING);
        if (targeted && !sweep_has(request, plan, "range") &&
            !sweep_has(request, plan, "duration")) {
            map_key(&flyer->shot_keys, "range", plan->axis_count + HELD_RANGE);
        }
    }
}

/* The last axis of words changes fastest among the variants, as it does among the shots. */
static size_t variant_of(const sweep_plan *plan, const double line[])
{
    size_t variant = 0;
    for (size_t i = 0; i < plan->axis_count; i++) {
        variant = plan->axes[i].kind == AXIS_WORDS ? variant * plan->axes[i].count + (size_t)line[i]
                                                   : variant;
    }
    return variant;
}

static bref_status make_batches(sweep_flyer *flyer, size_t variant, bref_scenario *scenario,
                                bref_batch_options options, bref_error *err)
{
    const sweep_plan *plan = flyer->plan;
    bref_status status = BREF_OK;

    for (size_t i = plan->axis_count, rest = variant; i-- > 0 && status == BREF_OK;) {
        const axis *varied = &plan->axes[i];
        if (varied->kind == AXIS_WORDS) {
            status = bref_scenario_set(scenario, varied->key->name,
                                       varied->words[rest % varied->count], err);
            rest /= varied->count;
        }
    }
    if (status == BREF_OK && flyer->holds_aim) {
        status = bref_batch_new(scenario, flyer->aim_keys.names, flyer->aim_keys.count, options,
                                &flyer->aims[variant], err);
        bref_scenario_set(scenario, "zero", NULL, NULL);
        bref_scenario_set(scenario, "target", NULL, NULL);
    }
    return status == BREF_OK
               ? bref_batch_new(scenario, flyer->shot_keys.names, flyer->shot_keys.count, options,
                                &flyer->shots[variant], err)
               : status;
}

cli_exit flyer_new(const cli_request *request, const sweep_plan *plan, bref_batch_options options,
                   sweep_flyer **out)
{
    sweep_flyer *flyer = *out = must_have(calloc(1, sizeof *flyer));
    bref_status status = BREF_OK;
    size_t count = 1;
    bref_error err;

    flyer->plan = plan;
    for (size_t i = 0; i < plan->axis_count; i++) {
        count *= plan->axes[i].kind == AXIS_WORDS ? plan->axes[i].count : 1;
    }
    if (count > MOST_VARIANTS) {
        return cli_fail(EXIT_BAD_INPUT,
                        "--vary: the lists of words make %zu choices, and the limit is %d", count,
                        MOST_VARIANTS);
    }
    map_keys(request, flyer);
    flyer->result_count = sweep_choose_results(request, plan, flyer->results);
    for (; flyer->variant_count < count && status == BREF_OK; flyer->variant_count++) {
        bref_scenario *scenario = must_have(bref_scenario_copy(request->scenario));
        status = make_batches(flyer, flyer->variant_count, scenario, options, &err);
        bref_scenario_free(scenario);
    }
    return cli_report(status, &err);
}

void flyer_free(sweep_flyer *flyer)
{
    for (size_t i = 0; flyer && i < flyer->variant_count; i++) {
        bref_batch_free(flyer->shots[i]);
        bref_batch_free(flyer->aims[i]);
    }
    free(flyer);
}

sweep_block block_new(const sweep_flyer *flyer)
{
    const size_t width = flyer->plan->axis_count + flyer->result_count;
    return (sweep_block){
        .width = width,
        .lines = must_have(malloc(SWEEP_BLOCK * width * sizeof(double))),
        .scratch = must_have(
            malloc(sizeof(workspace) + SWEEP_BLOCK * flyer->shot_keys.count * sizeof(double)))};
}

void block_release(sweep_block *block)
{
    free(block->lines);
    free(block->scratch);
}

static void note_failure(sweep_block *block, size_t line, bref_status status, const bref_error *err)
{
    if (block->status == BREF_OK || block->start + line < block->first_failure) {
        block->status = status;
        block->first_failure = block->start + line;
        block->error = *err;
    }
}

static bref_shot_result aim_line(const sweep_flyer *flyer, sweep_block *block, size_t index)
{
    const double *line = block->lines + index * block->width;
    const key_map *map = &flyer->aim_keys;
    double values[MOST_KEYS];
    bref_shot_result aim;
    bref_error err;

    for (size_t i = 0; i < map->count; i++) {
        const size_t cell = map->cells[i];
        values[i] =
            axis_is_random(&flyer->plan->axes[cell]) ? axis_centre(flyer->plan, cell) : line[cell];
    }
    if (bref_batch_run(flyer->aims[variant_of(flyer->plan, line)], values, 1, &aim, &err) !=
        BREF_OK) {
        note_failure(block, index, aim.status, &err);
        return (bref_shot_result){.elevation = NAN};
    }
    return aim;
}

/* A varied elevation or bearing is then an error of the held aim. */
static void hold_aims(const sweep_flyer *flyer, sweep_block *block)
{
    const sweep_plan *plan = flyer->plan;
    const axis *elevation = axis_of(plan, "elevation");
    const axis *bearing = axis_of(plan, "bearing");
    bref_shot_result aim = aim_line(flyer, block, 0);

    for (size_t i = 0; i < block->count; i++) {
        double *line = block->lines + i * block->width;
        if (i > 0 && (block->start + i) % plan->repeats == 0) {
            aim = aim_line(flyer, block, i);
        }
        line[plan->axis_count + HELD_ELEVATION] =
            aim.elevation + (elevation ? line[elevation - plan->axes] : 0);
        line[plan->axis_count + HELD_BEARING] =
            aim.bearing + (bearing ? line[bearing - plan->axes] : 0);
        line[plan->axis_count + HELD_RANGE] = aim.row.range;
    }
}

static void fly_picked(const sweep_flyer *flyer, sweep_block *block, size_t variant, size_t count)
{
    workspace *work = block->scratch;
    const key_map *map = &flyer->shot_keys;
    const size_t result_count = flyer->result_count;
    size_t offsets[SWEEP_MOST_COLUMNS];
    bref_error err;

    for (size_t cell = 0; cell < result_count; cell++) {
        offsets[cell] = flyer->results[cell]->offset;
    }

    for (size_t i = 0; i < count; i++) {
        for (size_t key = 0; key < map->count; key++) {
            work->values[i * map->count + key] =
                block->lines[work->picked[i] * block->width + map->cells[key]];
        }
    }
    bref_batch_run(flyer->shots[variant], work->values, count, work->outcomes, &err);
    for (size_t i = 0; i < count; i++) {
        const bref_shot_result *outcome = &work->outcomes[i];
        double *results = block->lines + work->picked[i] * block->width + flyer->plan->axis_count;
        if (outcome->status != BREF_OK) {
            note_failure(block, work->picked[i], outcome->status, &err);
            block->failures++;
            for (size_t cell = 0; cell < result_count; cell++) {
                results[cell] = NAN;
            }
            continue;
        }
        for (size_t cell = 0; cell < result_count; cell++) {
            memcpy(&results[cell], (const char *)outcome + offsets[cell], sizeof(double));
        }
        block->notes |= outcome->notes;
        block->in_lanes += outcome->in_lanes;
    }
}

void flyer_fly(const sweep_flyer *flyer, sweep_block *block)
{
    workspace *work = block->scratch;

    block->failures = block->in_lanes = 0;
    block->notes = 0;
    block->status = BREF_OK;
    if (flyer->holds_aim) {
        hold_aims(flyer, block);
    }
    for (size_t i = 0; i < block->count; i++) {
        work->variants[i] =
            flyer->variant_count > 1 ? variant_of(flyer->plan, block->lines + i * block->width) : 0;
    }
    for (size_t variant = 0; variant < flyer->variant_count; variant++) {
        size_t count = 0;
        for (size_t i = 0; i < block->count; i++) {
            if (work->variants[i] == variant) {
                work->picked[count++] = i;
            }
        }
        if (count) {
            fly_picked(flyer, block, variant, count);
        }
    }
}
