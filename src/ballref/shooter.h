/* What a shooter takes from a trajectory: holds, clicks, lead and danger space.
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef BALLREF_SHOOTER_H
#define BALLREF_SHOOTER_H

#include "core.h"

BREF_BEGIN_DECLS

typedef struct bref_hold {
    double up, right;
} bref_hold;

/* The angles by which to move the sights to hit at this row; 0 at the muzzle. */
bref_hold bref_row_hold(const bref_row *row);

/* The same, in the nearest whole numbers of a click of this angle. */
bref_hold bref_row_clicks(const bref_row *row, double click);

typedef struct bref_lead {
    double distance, angle; /* by which to aim ahead, beside the hold */
} bref_lead;

/* For a target that crosses the line of sight at right angles, at the row's range. */
bref_lead bref_row_lead(const bref_row *row, double target_speed);

/* The ranges between which a target is hit, if the shot is aimed at its middle and it is then
 * nearer or farther than was thought, along the same line from the eye. */
typedef struct bref_danger_space {
    double near_range, far_range; /* NaN at the muzzle; the far one also if the path never leaves */
} bref_danger_space;

/* Fills spaces[i] for a target of this height at each row of the scenario's trajectory. */
bref_status bref_trajectory_danger_spaces(const bref_trajectory *trajectory,
                                          const bref_scenario *scenario, double height,
                                          bref_danger_space spaces[], bref_error *err);

BREF_END_DECLS

#endif
