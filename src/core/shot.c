#include "core/shot.h"

#include "base/search.h"

/* The part of the tolerance that an aim may miss by. The flight itself needs the rest. */
#define AIM_SHARE 0.25

/* The condition number that a zero allows for, where the last row is on the ground or in a fall. */
#define GRAZING_CONDITION 1e4

/* What rounding leaves of a position, as a share of the distance flown: about a hundred units in
 * the last place, and ten times that where heights come from the Earth's centre. */
#define FLAT_ROUNDING 2e-14
#define ROUND_EARTH_ROUNDING 2e-13

/* The way back from a chronograph is flown to rounding (m), and must give its speed to a share. */
#define CHRONOGRAPH_TOLERANCE 1e-12
#define SAME_SPEED 1e-9

/* For the greatest reach in a message, which gives millimetres. */
#define MESSAGE_TOLERANCE 1e-4

typedef struct chronograph {
    const bref_shot_spec *spec;
    const bref_flyer *flyer;
    bref_model calm;
} chronograph;

bref_goal bref_spec_chronograph_goal(const bref_shot_spec *spec)
{
    const double distance = spec->chronograph;
    return (bref_goal){bref_time_limit(distance, spec->speed), {1, 0, 0}, distance, -distance};
}

static double excess_speed(double muzzle_speed, void *context)
{
    const chronograph *test = context;
    const bref_path *path = test->flyer->scratch;
    const bref_goal goal = bref_spec_chronograph_goal(test->spec);

    if (bref_flyer_try(test->flyer, &test->calm, (bref_vec3){muzzle_speed, 0, 0}, &goal,
                       CHRONOGRAPH_TOLERANCE, NULL) != BREF_OK) {
        return NAN;
    }
    const double speed = vec3_norm(bref_path_state(path, path->end_time).velocity);
    return (path->ending == BREF_END_RANGE ? speed : 0) - test->spec->speed;
}

bref_status bref_spec_speed(const bref_shot_spec *spec, const bref_model *model,
                            const bref_flyer *flyer, double *speed, bref_error *err)
{
    *speed = spec->speed;
    if (spec->chronograph == 0) {
        return BREF_OK;
    }
    chronograph test = {spec, flyer, bref_model_for_zeroing(model)};
    const bref_sample low = {*speed / 2, *speed > 0 ? excess_speed(*speed / 2, &test) : NAN};
    const bref_sample high = {*speed * 2, *speed > 0 ? excess_speed(*speed * 2, &test) : NAN};
    bref_sample root;

    if (!bref_find_root(excess_speed, &test, low, high, 0, 0, &root) ||
        fabs(root.y) > SAME_SPEED * *speed) {
        return bref_fail(
            err, BREF_ERR_INPUT,
            "chronograph: no muzzle speed within a factor of two gives that speed there");
    }
    *speed = root.x;
    return BREF_OK;
}

static void give_greatest_reach(bref_aim_task task, bref_error *err)
{
    const double distance = vec3_norm(task.target);
    double reach = 0;
    bref_aim aim;

    task.tolerance = MESSAGE_TOLERANCE;
    if (bref_aim_farthest(&task, &reach, &aim, NULL) == BREF_OK && reach < distance) {
        bref_error_set(err,
                       "out of reach: it is %.3f m away, and the greatest reach in that direction "
                       "is %.3f m",
                       distance, reach);
    }
}

/* Leaves in the task how closely it aimed. */
static bref_status aim_for(bref_aim_task *task, bref_aim *aim, bref_error *err)
{
    bref_status status = bref_aim_at(task, aim, err);

    const double lofted = FLAT_ROUNDING * task->speed * task->speed / BREF_STANDARD_GRAVITY;
    if (status == BREF_ERR_CONVERGENCE && task->arc == BREF_HIGH_ARC && lofted > task->tolerance) {
        task->tolerance = lofted; /* rounding goes with the height of the arc, then */
        status = bref_aim_at(task, aim, err);
    }
    if (status == BREF_ERR_OUT_OF_REACH && err) {
        give_greatest_reach(*task, err);
    }
    return status;
}

static bref_aim_task zero_task(const bref_shot_spec *spec, const bref_model *model, double speed,
                               bref_model *calm)
{
    const bref_zero *zero = &spec->zero;
    /* A miss at the zero grows with the range flown beyond it. */
    const double flown = spec->range > 0 ? spec->range : spec->speed * spec->duration;
    const bool grazes = flown == 0 || spec->has_ground || spec->arc == BREF_HIGH_ARC;
    const double condition =
        (grazes ? GRAZING_CONDITION : 1) * (flown > zero->range ? flown / zero->range : 1);

    *calm = bref_model_for_zeroing(model);
    calm->sight = bref_sight_new(zero->incline, 0, bref_sight_height(&model->sight));
    calm->air = zero->has_air ? zero->air : model->air;
    return (bref_aim_task){.model = calm,
                           .speed = speed + zero->extra_speed,
                           .target = bref_sight_position(
                               &calm->sight, (bref_vec3){zero->range, zero->up, zero->right}),
                           .arc = spec->arc,
                           .tolerance = AIM_SHARE * spec->tolerance / condition};
}

static const char *aim_field(const bref_shot_spec *spec)
{
    return spec->aiming == BREF_BY_ZERO ? "zero" : "target";
}

/* It asks for no closer an aim than rounding allows. */
bref_status bref_spec_aim_task(const bref_shot_spec *spec, const bref_model *model, double speed,
                               bref_model *calm, bref_aim_task *task, bref_error *err)
{
    const double rounding = model->earth.round ? ROUND_EARTH_ROUNDING : FLAT_ROUNDING;

    if (spec->aiming == BREF_BY_ZERO) {
        *task = zero_task(spec, model, speed, calm);
    } else if (spec->has_ground && !model->earth.round && spec->target.y < spec->ground) {
        return bref_fail(err, BREF_ERR_INPUT, "target: it is below the ground");
    } else {
        *task = (bref_aim_task){.model = model,
                                .speed = speed,
                                .target = spec->target,
                                .arc = spec->arc,
                                .tolerance = AIM_SHARE * spec->tolerance,
                                .needs_time = true};
    }
    task->tolerance = fmax(task->tolerance, rounding * vec3_norm(task->target));
    return task->speed > 0 ? BREF_OK
                           : bref_fail(err, BREF_ERR_INPUT,
                                       "%s: a shot with no speed cannot be aimed", aim_field(spec));
}

/* The angle by which the crosswind at the muzzle lifts the shot above the bore. */
static double jump_angle(const bref_model *model, double speed)
{
    const bref_state muzzle = {{0, 0, 0}, {0, 0, 0}};
    bref_forces forces;

    bref_forces_start(&forces, model, &muzzle);
    return bref_spin_jump(&model->bullet,
                          bref_spin_stability(&model->bullet, speed, &model->air.muzzle),
                          model->shooter_velocity.z - bref_forces_wind(&forces, muzzle.position).z);
}

static bref_status search(const bref_shot_spec *spec, const bref_model *model,
                          const bref_flyer *flyer, bref_solved_aim *out, bref_error *err)
{
    out->aim = (bref_aim){.time = 0};
    BREF_TRY(bref_spec_speed(spec, model, flyer, &out->speed, err));
    if (spec->aiming == BREF_BY_ANGLES) {
        return BREF_OK;
    }
    BREF_TRY(bref_spec_aim_task(spec, model, out->speed, &out->calm, &out->task, err));
    out->task.flyer = flyer;
    const bref_status status = aim_for(&out->task, &out->aim, err);
    if (status != BREF_OK) {
        bref_error_prefix(err, "%s: ", aim_field(spec));
    }
    return status;
}

static void set_launch(const bref_shot_spec *spec, const bref_model *model,
                       const bref_solved_aim *solved, bref_launch *launch)
{
    const double jump = spec->aerodynamic_jump ? jump_angle(model, solved->speed) : 0;
    double bearing = 0;

    *launch = (bref_launch){
        .speed = solved->speed, .elevation = spec->elevation, .bearing = spec->bearing};
    if (spec->aiming == BREF_BY_TARGET) {
        bref_sight_angles(&model->sight, solved->aim.direction, &launch->elevation,
                          &launch->bearing);
        launch->elevation -= jump;
    } else if (spec->aiming == BREF_BY_ZERO) {
        bref_sight_angles(&solved->calm.sight, solved->aim.direction, &launch->elevation, &bearing);
        launch->bearing += spec->zero.right != 0 || bref_model_has_lift(model) ? bearing : 0;
        launch->aim_error = solved->task.tolerance / spec->zero.range;
    }
    const bref_vec3 direction =
        spec->aiming == BREF_BY_TARGET
            ? solved->aim.direction
            : bref_sight_direction(&model->sight, launch->elevation + jump, launch->bearing);
    launch->velocity = vec3_add_scaled(model->shooter_velocity, direction, launch->speed);
}

bref_status bref_spec_launch(const bref_shot_spec *spec, const bref_model *model,
                             const bref_flyer *flyer, bref_launch *out, bref_error *err)
{
    bref_solved_aim solved;

    BREF_TRY(search(spec, model, flyer, &solved, err));
    set_launch(spec, model, &solved, out);
    return BREF_OK;
}

bref_status bref_spec_plan(const bref_shot_spec *spec, const bref_model *model,
                           const bref_flyer *flyer, bref_shot *out, bref_error *err)
{
    bref_solved_aim solved;

    BREF_TRY(search(spec, model, flyer, &solved, err));
    return bref_spec_plan_solved(spec, model, &solved, out, err);
}

BREF_FLATTEN bref_status bref_spec_plan_solved(const bref_shot_spec *spec, const bref_model *model,
                                               const bref_solved_aim *solved, bref_shot *out,
                                               bref_error *err)
{
    bref_goal *goal = &out->goal;

    set_launch(spec, model, solved, &out->launch);
    *goal = (bref_goal){BREF_MAX_FLIGHT_TIME, model->sight.along, INFINITY,
                        spec->has_ground ? spec->ground : -INFINITY};
    if (spec->range > 0) {
        goal->range = spec->range;
        if (!spec->has_ground && bref_model_needs_layers(model)) {
            goal->floor = BREF_AIR_EDGES[0] - model->air.altitude;
        }
    } else if (spec->duration > 0) {
        goal->time = spec->duration;
    } else if (spec->aiming == BREF_BY_TARGET) {
        goal->time = solved->aim.time;
        goal->floor = -INFINITY;
    } else if (!spec->has_ground) {
        goal->floor = 0;
    }
    if (goal->floor == 0 && !(out->launch.velocity.y > 0)) {
        return bref_fail(err, BREF_ERR_INPUT,
                         spec->has_ground
                             ? "ground: a shot that does not rise meets it at the muzzle"
                             : "range: it is missing: a shot that does not rise needs a range, a "
                               "duration or a ground");
    }
    return BREF_OK;
}

bool bref_spec_falls_short(const bref_shot_spec *spec, const bref_path *path)
{
    if (spec->range > 0) {
        return path->ending != BREF_END_RANGE;
    }
    return path->ending == BREF_END_TIME && path->end_time == BREF_MAX_FLIGHT_TIME &&
           spec->duration == 0;
}
