#include "core/launch.h"

#include "base/constants.h"
#include "base/search.h"
#include "core/aim.h"

typedef struct chronograph {
    const bref_scenario *scenario;
    const bref_flyer *flyer;
    bref_model calm;
} chronograph;

static double excess_speed(double muzzle_speed, void *context)
{
    const chronograph *test = context;
    const bref_path *path = test->flyer->scratch;
    const double distance = test->scenario->chronograph;
    const bref_goal goal = {fmin(10 * distance / test->scenario->speed, BREF_MAX_FLIGHT_TIME),
                            {1, 0, 0},
                            distance,
                            -distance};

    if (bref_flyer_try(test->flyer, &test->calm, (bref_vec3){muzzle_speed, 0, 0}, &goal, 1e-12,
                       NULL) != BREF_OK) {
        return NAN;
    }
    const double speed = vec3_norm(bref_path_state(path, path->end_time).velocity);
    return (path->ending == BREF_END_RANGE ? speed : 0) - test->scenario->speed;
}

bref_status bref_muzzle_speed(const bref_scenario *scenario, const bref_model *model,
                              const bref_flyer *flyer, double *speed, bref_error *err)
{
    *speed = scenario->speed;
    if (!bref_given(scenario, KEY_SPEED)) {
        return bref_refuse(scenario, KEY_SPEED, err, "it is missing (such as 800m/s)");
    }
    if (scenario->chronograph == 0) {
        return BREF_OK;
    }
    chronograph test = {scenario, flyer, bref_model_for_zeroing(model)};
    const bref_sample low = {*speed / 2, *speed > 0 ? excess_speed(*speed / 2, &test) : NAN};
    const bref_sample high = {*speed * 2, *speed > 0 ? excess_speed(*speed * 2, &test) : NAN};
    bref_sample root;

    if (!bref_find_root(excess_speed, &test, low, high, 0, 0, &root) ||
        fabs(root.y) > 1e-9 * *speed) {
        return bref_refuse(scenario, KEY_CHRONOGRAPH, err,
                           "no muzzle speed within a factor of two gives that speed there");
    }
    *speed = root.x;
    return BREF_OK;
}

static bref_status aim_or_explain(const bref_scenario *scenario, bref_key_id key,
                                  bref_aim_task *task, bref_aim *aim, bref_error *err)
{
    if (!(task->speed > 0)) {
        return bref_refuse(scenario, key, err, "a shot with no speed cannot be aimed");
    }
    /* No closer than rounding allows, which is coarser where heights come from the Earth's centre.
     */
    const double distance = vec3_norm(task->target);
    task->tolerance = fmax(task->tolerance, (task->model->earth.round ? 2e-13 : 2e-14) * distance);
    bref_status status = bref_aim_at(task, aim, err);
    const double lofted = 2e-14 * task->speed * task->speed / BREF_STANDARD_GRAVITY;
    if (status == BREF_ERR_CONVERGENCE && task->arc == BREF_HIGH_ARC && lofted > task->tolerance) {
        task->tolerance = lofted; /* rounding goes with the height of the arc, then */
        status = bref_aim_at(task, aim, err);
    }
    if (status == BREF_ERR_OUT_OF_REACH) {
        double reach = 0;
        task->tolerance = 1e-4;
        if (bref_aim_farthest(task, &reach, aim, NULL) == BREF_OK && reach < distance) {
            bref_error_set(err,
                           "out of reach: it is %.3f m away, and the greatest reach in that "
                           "direction is %.3f m",
                           distance, reach);
        }
    }
    if (status == BREF_ERR_CONVERGENCE && task->model->wind.zones) {
        bref_error_prefix(err, "the edge of a wind zone may leave no such arc: ");
    }
    if (status != BREF_OK) {
        bref_scenario_blame(scenario, key, err);
    }
    return status;
}

/* A miss at the zero grows with the range flown beyond it, and far more where the last row is on
 * the ground or in a steep fall. */
double bref_zero_tolerance(const bref_scenario *scenario)
{
    const bool ranged = bref_given(scenario, KEY_RANGE);
    const double flown = ranged ? scenario->range : scenario->speed * scenario->duration;
    const bool touchy =
        flown == 0 || bref_given(scenario, KEY_GROUND) || scenario->arc == BREF_HIGH_ARC;

    return scenario->tolerance / 4 * (touchy ? 1e-4 : 1) * fmin(1, scenario->zero / flown);
}

static bref_status find_zero(const bref_scenario *scenario, const bref_model *model,
                             const bref_flyer *flyer, bref_launch *launch, bref_error *err)
{
    const bref_model calm = bref_model_for_zeroing(model);
    bref_aim_task task = {flyer,         &calm,
                          launch->speed, {scenario->zero, scenario->sight_height, 0},
                          scenario->arc, bref_zero_tolerance(scenario),
                          false};
    bref_aim aim;

    BREF_TRY(aim_or_explain(scenario, KEY_ZERO, &task, &aim, err));
    launch->elevation = atan2(aim.direction.y, aim.direction.x);
    launch->aim_error = task.tolerance / scenario->zero;
    return BREF_OK;
}

/* The angle by which the muzzle's crosswind lifts the shot above the bore. */
static double jump_angle(const bref_scenario *scenario, const bref_model *model, double speed)
{
    const bref_state muzzle = {{0, 0, 0}, {0, 0, 0}};
    bref_regime regime;

    if (!scenario->aerodynamic_jump) {
        return 0;
    }
    bref_regime_start(&regime, model, &muzzle);
    return bref_spin_jump(&model->bullet,
                          bref_spin_stability(&model->bullet, speed, &model->air.muzzle),
                          -bref_regime_wind(&regime, muzzle.position).z);
}

static bref_status find_target(const bref_scenario *scenario, const bref_model *model,
                               const bref_flyer *flyer, bref_launch *launch, double *time,
                               bref_error *err)
{
    bref_aim_task task = {
        flyer, model, launch->speed, scenario->target, scenario->arc, scenario->tolerance / 4,
        true};
    bref_aim aim;

    if (bref_given(scenario, KEY_GROUND) && !model->earth.round &&
        scenario->target.y < scenario->ground) {
        return bref_refuse(scenario, KEY_TARGET, err, "it is below the ground");
    }
    BREF_TRY(aim_or_explain(scenario, KEY_TARGET, &task, &aim, err));
    bref_sight_angles(&model->sight, aim.direction, &launch->elevation, &launch->bearing);
    launch->velocity = vec3_scale(aim.direction, launch->speed);
    *time = aim.time;
    return BREF_OK;
}

static bref_status solve(const bref_scenario *scenario, const bref_model *model,
                         const bref_flyer *flyer, bref_launch *launch, double *hit_time,
                         bref_error *err)
{
    *launch = (bref_launch){.elevation = scenario->elevation, .bearing = scenario->bearing};
    BREF_TRY(bref_muzzle_speed(scenario, model, flyer, &launch->speed, err));
    const double jump = jump_angle(scenario, model, launch->speed);
    if (bref_given(scenario, KEY_TARGET)) {
        BREF_TRY(find_target(scenario, model, flyer, launch, hit_time, err));
        launch->elevation -= jump;
        return BREF_OK;
    }
    if (bref_given(scenario, KEY_ZERO)) {
        BREF_TRY(find_zero(scenario, model, flyer, launch, err));
    }
    launch->velocity =
        vec3_scale(bref_sight_direction(&model->sight, launch->elevation + jump, launch->bearing),
                   launch->speed);
    return BREF_OK;
}

bref_status bref_launch_solve(const bref_scenario *scenario, const bref_model *model,
                              const bref_flyer *flyer, bref_launch *out, bref_error *err)
{
    double hit_time = 0;
    return solve(scenario, model, flyer, out, &hit_time, err);
}

BREF_FLATTEN bref_status bref_shot_plan(const bref_scenario *scenario, const bref_model *model,
                                        const bref_flyer *flyer, bref_shot *out, bref_error *err)
{
    const bool grounded = bref_given(scenario, KEY_GROUND);
    bref_goal *goal = &out->goal;
    double hit_time = 0;

    BREF_TRY(solve(scenario, model, flyer, &out->launch, &hit_time, err));
    *goal = (bref_goal){BREF_MAX_FLIGHT_TIME, model->sight.along, INFINITY,
                        grounded ? scenario->ground : -INFINITY};
    if (bref_given(scenario, KEY_RANGE)) {
        goal->range = scenario->range;
        if (!grounded && bref_model_needs_layers(model)) {
            goal->floor = BREF_AIR_EDGES[0] - model->air.altitude;
        }
    } else if (bref_given(scenario, KEY_DURATION)) {
        goal->time = scenario->duration;
    } else if (bref_given(scenario, KEY_TARGET)) {
        goal->time = hit_time;
        goal->floor = -INFINITY;
    } else if (!grounded) {
        goal->floor = 0;
    }
    if (goal->floor == 0 && !(out->launch.velocity.y > 0)) {
        return grounded ? bref_refuse(scenario, KEY_GROUND, err,
                                      "a shot that does not rise meets it at the muzzle")
                        : bref_refuse(scenario, KEY_RANGE, err,
                                      "it is missing: a shot that does not rise needs a range, a "
                                      "duration or a ground");
    }
    return BREF_OK;
}

bool bref_path_falls_short(const bref_scenario *scenario, const bref_path *path)
{
    if (bref_given(scenario, KEY_RANGE)) {
        return path->ending != BREF_END_RANGE;
    }
    return path->ending == BREF_END_TIME && path->end_time == BREF_MAX_FLIGHT_TIME &&
           !bref_given(scenario, KEY_DURATION);
}
