/* How a shot is fired and how far it is followed; and from that, its launch velocity and its goal.
 * An error's message starts with the name of the field at fault, which is also that of its key. */
#ifndef BREF_CORE_SHOT_H
#define BREF_CORE_SHOT_H

#include "core/aim.h"

typedef enum bref_aiming { BREF_BY_ANGLES, BREF_BY_ZERO, BREF_BY_TARGET } bref_aiming;

/* Where and how a zero was taken. */
typedef struct bref_zero {
    double range, incline; /* of the line of sight */
    double up, right;      /* of the hit, from that line */
    double extra_speed;    /* over the shot's own, as from warmer powder */
    bool has_air;          /* of its own, and not the model's */
    bref_air air;
} bref_zero;

typedef struct bref_shot_spec {
    double speed, chronograph; /* the speed holds at that distance from the muzzle */
    bref_aiming aiming;
    double elevation, bearing; /* of the bore, from the line of sight */
    bref_zero zero;
    bref_vec3 target;
    bref_arc arc;
    bool aerodynamic_jump;

    /* The flight ends at the range, or else the duration, or else the target; or on the ground,
     * which without any of those is at the muzzle's height. Each number is 0 if it is not given. */
    double range, duration;
    bool has_ground;
    double ground;
    double step, interval; /* between rows, in range or in time */

    double tolerance;
    bref_stepper stepper;
} bref_shot_spec;

typedef struct bref_shot {
    bref_launch launch;
    bref_goal goal;
} bref_shot;

/* The speed, taken back from the chronograph to the muzzle. */
bref_status bref_spec_speed(const bref_shot_spec *spec, const bref_model *model,
                            const bref_flyer *flyer, double *speed, bref_error *err);

/* That and the bore's direction, by the flyer's physics. */
bref_status bref_spec_launch(const bref_shot_spec *spec, const bref_model *model,
                             const bref_flyer *flyer, bref_launch *out, bref_error *err);

/* The same, and where to stop. */
bref_status bref_spec_plan(const bref_shot_spec *spec, const bref_model *model,
                           const bref_flyer *flyer, bref_shot *out, bref_error *err);

/* The parts of that, for a caller that flies the searches itself: the goal of a level flight in the
 * zeroing model that is to end at spec->speed; the aim that a zero or target comes to, which has no
 * flyer and may point to *calm; and the plan, from what those searches found. */
typedef struct bref_solved_aim {
    double speed;
    bref_aim aim; /* these three only with a zero or target */
    bref_aim_task task;
    bref_model calm;
} bref_solved_aim;

bref_goal bref_spec_chronograph_goal(const bref_shot_spec *spec);
bref_status bref_spec_aim_task(const bref_shot_spec *spec, const bref_model *model, double speed,
                               bref_model *calm, bref_aim_task *task, bref_error *err);
bref_status bref_spec_plan_solved(const bref_shot_spec *spec, const bref_model *model,
                                  const bref_solved_aim *solved, bref_shot *out, bref_error *err);

/* Whether a path that flew to the shot's goal stopped short of its range, or never came down. */
bool bref_spec_falls_short(const bref_shot_spec *spec, const bref_path *path);

#endif
