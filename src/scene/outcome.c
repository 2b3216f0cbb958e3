#include "scene/outcome.h"

#include "base/error.h"
#include "base/vec3.h"

#include <stdlib.h>
#include <string.h>

typedef struct ranked {
    double key;
    size_t place;
} ranked;

static int by_rank(const void *a, const void *b)
{
    const ranked *first = a;
    const ranked *second = b;
    return first->key != second->key
               ? (first->key > second->key) - (first->key < second->key)
               : (first->place > second->place) - (first->place < second->place);
}

typedef double key_function(const void *item);

/* Ended by an infinite key. NULL without memory. */
static ranked *rank(const void *items, size_t count, size_t size, key_function *key_of)
{
    ranked *order = calloc(count + 1, sizeof *order);
    if (order) {
        for (size_t i = 0; i < count; i++) {
            order[i] = (ranked){key_of((const char *)items + i * size), i};
        }
        qsort(order, count, sizeof *order, by_rank);
        order[count].key = INFINITY;
    }
    return order;
}

/* The items in their new order, in place of the old array; NULL, with that kept, without memory. */
static void *sorted(void *items, size_t count, size_t size, key_function *key_of)
{
    ranked *order = rank(items, count, size, key_of);
    char *copy = order ? malloc(count * size + 1) : NULL;

    for (size_t i = 0; copy && i < count; i++) {
        memcpy(copy + i * size, (char *)items + order[i].place * size, size);
    }
    free(copy ? items : NULL);
    free(order);
    return copy;
}

static double time_of(const void *event)
{
    return ((const bref_impact *)event)->time;
}

static double shot_of(const void *waypoint)
{
    return (double)((const bref_waypoint *)waypoint)->shot;
}

bool bref_outcome_sort(bref_outcome *outcome)
{
    bref_impact *events = sorted(outcome->events, outcome->event_count, sizeof *events, time_of);
    bref_waypoint *trace = sorted(outcome->trace, outcome->trace_count, sizeof *trace, shot_of);

    outcome->events = events ? events : outcome->events;
    outcome->trace = trace ? trace : outcome->trace;
    return events && trace;
}

void bref_outcome_free(bref_outcome *outcome)
{
    if (outcome) {
        free(outcome->events);
        free(outcome->shots);
        free(outcome->objects);
        free(outcome->trace);
        free(outcome);
    }
}

static void compare_shots(const bref_shot_record *truth, const bref_shot_record *game,
                          bref_hit_errors *errors)
{
    const size_t due = truth ? truth->struck : BREF_NONE;
    const size_t struck = game ? game->struck : BREF_NONE;

    if (due != struck) {
        ++*(due == BREF_NONE      ? &errors->extra
            : struck == BREF_NONE ? &errors->missed
                                  : &errors->other);
    } else if (truth && game && due != BREF_NONE) {
        const double late = game->first_hit.time - truth->first_hit.time;
        errors->same++;
        errors->place =
            fmax(errors->place, vec3_distance(game->first_hit.position, truth->first_hit.position));
        errors->time = fabs(errors->time) >= fabs(late) ? errors->time : late;
    }
}

/* The shots of two outcomes are the same where their shooter and their round are. */
static double identity_of(const void *shot)
{
    const bref_shot_record *record = shot;
    return (double)(record->shooter + 1) * 0x1p24 + (double)record->round;
}

bref_status bref_outcome_compare(const bref_outcome *reference, const bref_outcome *game,
                                 bref_hit_errors *out, bref_error *err)
{
    const size_t size = sizeof *game->shots;
    ranked *due = rank(reference->shots, reference->shot_count, size, identity_of);
    ranked *fired = rank(game->shots, game->shot_count, size, identity_of);
    const bref_status status = due && fired ? BREF_OK : bref_fail_memory(err);

    *out = (bref_hit_errors){.place = NAN, .time = NAN};
    for (size_t i = 0, k = 0;
         due && fired && (i < reference->shot_count || k < game->shot_count);) {
        const double next = fmin(due[i].key, fired[k].key);
        compare_shots(due[i].key == next ? &reference->shots[due[i].place] : NULL,
                      fired[k].key == next ? &game->shots[fired[k].place] : NULL, out);
        i += due[i].key == next;
        k += fired[k].key == next;
    }
    for (size_t i = 0; i < reference->object_count && i < game->object_count; i++) {
        out->fates += !isnan(reference->objects[i].gone_at) != !isnan(game->objects[i].gone_at);
    }
    free(due);
    free(fired);
    return status;
}
