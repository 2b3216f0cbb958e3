/* Zeroing many flat shots side by side, by the secant method on the bore's slope. */
#include "fast/condition.h"
#include "fast/batch.h"

enum { MAX_FLIGHTS = 6 };

/* Steeper than this, a zero is left to the general search. */
#define STEEPEST 0.03

typedef struct search {
    double speed, tolerance;
    double slope, last_slope, last_miss;
} search;

/* Takes in a flight's miss. Returns whether another flight is needed. */
static bool improve(search *zero, const bref_lane_task *task, int flight)
{
    const double range = task->goal.range;
    const double miss = task->state.position.y - task->model->sight.eye.y;
    const double gain =
        flight > 1 ? (miss - zero->last_miss) / (zero->slope - zero->last_slope) : range;

    if (flight > 0 && fabs(miss) <= zero->tolerance / 2) {
        return false;
    }
    zero->last_slope = zero->slope;
    zero->last_miss = miss;
    zero->slope -= miss / gain;
    return true;
}

void bref_zero_in_lanes(bref_worker *worker, size_t count, double elevations[])
{
    search zeros[BREF_CHUNK] = {0};
    bool wanted = true;

    for (size_t i = 0; i < count; i++) {
        const bref_lane_task *task = &worker->tasks[i];
        elevations[i] = NAN;
        if (task->model) {
            const double speed = task->velocity.x;
            const double hold =
                task->model->sight.eye.y / task->goal.range -
                task->model->earth.gravity.y * task->goal.range / (2 * speed * speed);
            zeros[i] = (search){speed, task->tolerance, hold, 0, 0};
        }
    }
    for (int flight = 0; flight < MAX_FLIGHTS && wanted; flight++) {
        for (size_t i = 0; i < count; i++) {
            bref_lane_task *task = &worker->tasks[i];
            task->model = task->model && fabs(zeros[i].slope) < STEEPEST ? task->model : NULL;
            if (task->model) {
                const double level = zeros[i].speed / sqrt(1 + zeros[i].slope * zeros[i].slope);
                task->velocity = (bref_vec3){level, level * zeros[i].slope, 0};
                /* The first flight is only a guess. */
                task->tolerance =
                    flight == 0 ? 1e-3 : zeros[i].tolerance / (2 * BREF_LEAST_CONDITION);
            }
        }
        worker->batch->lanes(worker->tasks, count);
        wanted = false;
        for (size_t i = 0; i < count; i++) {
            bref_lane_task *task = &worker->tasks[i];
            const bool again = task->done && improve(&zeros[i], task, flight);
            elevations[i] = task->done && !again ? atan(zeros[i].slope) : elevations[i];
            task->model = again ? task->model : NULL;
            wanted = wanted || again;
        }
    }
}
