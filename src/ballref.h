/* ballref: reference point-mass trajectories, and the error of the models that games use.
 * SPDX-License-Identifier: GPL-3.0-or-later
 *
 * Units are SI and radians. The origin is the muzzle: x downrange, y up, z to the right.
 * A call that can fail returns a status and, if `err` is not NULL, says why there.
 * The library has no global state. Threads may share a const scenario, but not a solver.
 */
#ifndef BALLREF_H
#define BALLREF_H

#include "ballref/batch.h"
#include "ballref/calibrate.h"
#include "ballref/card.h"
#include "ballref/check.h"
#include "ballref/core.h"
#include "ballref/diagnosis.h"
#include "ballref/export.h"
#include "ballref/game.h"
#include "ballref/input.h"
#include "ballref/measure.h"
#include "ballref/probe.h"
#include "ballref/scene.h"
#include "ballref/shooter.h"
#include "ballref/study.h"
#include "ballref/sweep.h"
#include "ballref/validate.h"
#include "ballref/vectors.h"

#endif
