#include "core/aim_methods.h"

static bool is_by_formula(const bref_aim_task *task, bref_aim *out)
{
    return task->flyer->aim && vec3_norm1(task->model->shooter_velocity) == 0 &&
           task->flyer->aim(task, out);
}

/* Where the wind leaves no other, the soonest hit is also the latest. */
static bool aim_low(bref_aim_task task, bref_aim *out)
{
    task.arc = BREF_LOW_ARC;
    return bref_aim_flat(&task, out) || bref_aim_by_front(&task, out, NULL) == BREF_OK;
}

bref_status bref_aim_at(const bref_aim_task *task, bref_aim *out, bref_error *err)
{
    if (is_by_formula(task, out) || (task->arc == BREF_LOW_ARC && bref_aim_flat(task, out))) {
        return BREF_OK;
    }
    bref_status status = bref_aim_by_elevation(task, out);
    if (status != BREF_ERR_CONVERGENCE) {
        return status == BREF_OK ? status : bref_fail(err, status, "out of reach");
    }
    status = bref_aim_by_front(task, out, err);

    /* Wind zones and lift can fold the front, so that it passes a target more than twice. */
    const bool folds = task->model->wind.zones || bref_model_has_lift(task->model);
    if (folds && status != BREF_ERR_SYSTEM && (status != BREF_OK || task->arc == BREF_HIGH_ARC)) {
        if (status != BREF_OK && !(task->arc == BREF_HIGH_ARC && aim_low(*task, out))) {
            out->time = NAN;
        }
        bref_aim_by_subdivision(task, out);
        return isnan(out->time) ? status : BREF_OK;
    }
    return status;
}

bref_status bref_aim_farthest(const bref_aim_task *task, double *distance, bref_aim *out,
                              bref_error *err)
{
    return bref_reach_by_elevation(task, distance, out) && *distance < vec3_norm(task->target)
               ? BREF_OK
               : bref_reach_by_front(task, distance, out, err);
}
