/* In flat fire, the distance flown between two Mach numbers, times density over bc, is the same for
 * every round of a drag family. So one published table can judge any run. The table is never
 * interpolated: we find where the run passes each of its rows. */
#include "base/constants.h"
#include "measure/events.h"
#include "measure/published_tables.h"
#include "measure/solver.h"

#define METHOD_ALLOWANCE 0.005
#define STEEPEST_LAUNCH (10 * BREF_DEGREE)
#define GRAVITY_SHARE_LIMIT 0.15

/* The flight between two rows. */
typedef struct leg {
    double length;    /* m, through the air */
    double thickness; /* mean density over bc, for a linear Cd */
    double
        drag_share; /* of the change in Mach number: the rest is gravity's or the temperature's */
} leg;

static leg published_leg(const bref_published_table *table, size_t index)
{
    const bref_published_row *row = &table->rows[index];
    const double rise = (row[1].path - row[0].path) * table->path_unit;
    const double v[2] = {row[0].speed * BREF_FOOT, row[1].speed * BREF_FOOT};
    const double slowing = (v[0] * v[0] - v[1] * v[1]) / 2;
    return (leg){hypot((row[1].range - row[0].range) * table->range_unit, rise),
                 table->density / table->bc, 1 - BREF_STANDARD_GRAVITY * rise / slowing};
}

/* The tables were made with a linear Cd. Near Mach 1 a smooth one differs from that by over 1 %. */
static double over_linear_cd(const bref_forces *forces, double mach)
{
    const bref_drag *drag = &forces->model->drag;
    const int cell = forces->interval[BY_MACH].index;
    return bref_drag_piece_at(&drag->curve->pieces[drag->interpolation][cell], mach) /
           bref_drag_piece_at(&drag->curve->pieces[BREF_LINEAR][cell], mach);
}

static leg flown_leg(const bref_solver *solver, const double times[2])
{
    const bref_model *model = &solver->model;
    const int parts = model->drag.bands ? 512 : 16;
    bref_state state = bref_path_state(&solver->path, times[0]);
    leg part = {0};
    bref_forces forces;

    bref_forces_start(&forces, model, &state);
    double unaided = 0; /* the length that drag alone would take, times density over bc */
    for (int i = 0; i <= parts; i++) { /* Simpson's rule */
        const double weight =
            (i == 0 || i == parts ? 1 : 2 + 2 * (i % 2)) * (times[1] - times[0]) / (3 * parts);
        state = bref_path_state(&solver->path, times[0] + (times[1] - times[0]) * i / parts);
        const bref_readings now =
            bref_forces_read(&forces, &state, bref_forces_follow_acceleration(&forces, &state));
        const double mach = now.value[BY_MACH];
        const double airspeed = now.value[BY_AIRSPEED];
        const double density = bref_air_at(&model->air, now.value[BY_HEIGHT]).density;
        const double by_drag = -bref_forces_drag_factor(&forces, &state) * airspeed * mach;
        const double amount = weight * airspeed * density / bref_forces_bc(&forces, airspeed) *
                              over_linear_cd(&forces, mach);
        part.length += weight * airspeed;
        part.thickness += amount;
        unaided += amount * now.rate[BY_MACH] / by_drag;
    }
    part.drag_share = part.thickness / unaided;
    part.thickness /= part.length;
    return part;
}

static double row_mach(const bref_published_table *table, size_t index)
{
    return table->rows[index].speed * BREF_FOOT / table->sound_speed;
}

static bref_published_check judge(const bref_solver *solver, const bref_published_table *table)
{
    const bref_model *model = &solver->model;
    bref_published_check check = {.verdict = BREF_NOT_COVERED, .source = table->name};
    double times[2] = {0, 0};
    double expected = 0;
    double difference = 0;
    double first_rounding = 0;
    size_t index = 0;

    while (index < table->count &&
           !bref_path_slows_to(model, &solver->path, row_mach(table, index), 0, &times[0])) {
        index++;
    }
    for (;
         index + 1 < table->count && check.row_count < BREF_PUBLISHED_POINTS &&
         bref_path_slows_to(model, &solver->path, row_mach(table, index + 1), times[0], &times[1]);
         index++) {
        const leg theirs = published_leg(table, index);
        const leg ours = flown_leg(solver, times);
        if (!(fabs(ours.drag_share - 1) < GRAVITY_SHARE_LIMIT)) {
            break;
        }
        const double scaled = theirs.length * (theirs.thickness / ours.thickness) *
                              (ours.drag_share / theirs.drag_share);
        const double rounding = scaled * table->speed_rounding /
                                (table->rows[index].speed - table->rows[index + 1].speed);
        if (check.row_count == 0) {
            check.mach_from = row_mach(table, index);
            check.row_count = 1;
            check.points[0].time = times[0];
            first_rounding = rounding;
        }
        check.mach_to = row_mach(table, index + 1);
        expected += scaled;
        difference += ours.length - scaled;
        const double allowed = METHOD_ALLOWANCE * expected + first_rounding + rounding;
        check.points[check.row_count++] = (bref_published_point){times[1], difference, allowed};
        if (fabs(difference) * check.allowed >= fabs(check.difference) * allowed) {
            check.distance = expected;
            check.difference = difference;
            check.allowed = allowed;
        }
        check.verdict = fabs(check.difference) <= check.allowed ? BREF_PASS : BREF_FAIL;
        times[0] = times[1];
    }
    return check;
}

static const char *obstacle(const bref_solver *solver)
{
    const bref_model *model = &solver->model;
    const bref_vec3 launch = solver->shot.launch.velocity;

    if (!solver->has_run) {
        return "there is no run";
    }
    if (model->drag.law != BREF_DRAG_FAMILY ||
        (model->drag.family != BREF_G1 && model->drag.family != BREF_G7)) {
        return "the published tables are for G1 and G7 drag";
    }
    if (model->damping != 0 || model->wind.zones || model->wind.layers ||
        bref_model_has_lift(model)) {
        return "damping, lift, wind zones and wind layers change the airspeed in ways that no "
               "table has";
    }
    for (size_t i = 0; model->drag.bands && i <= model->drag.bands->count; i++) {
        if (fabs(log2(model->drag.bands->bc[i] / model->drag.bc)) > 1) {
            return "the bands of bc are over a factor of two apart, which is no longer that family";
        }
    }
    return fabs(launch.y) > sin(STEEPEST_LAUNCH) * vec3_norm(launch) * (1 + 1e-12)
               ? "the flight is lofted or steep (over 10 degrees), and the tables are for flat fire"
               : NULL;
}

bref_published_check bref_solver_check_published(const bref_solver *solver)
{
    const char *reason = obstacle(solver);
    const bref_published_table *table = NULL;

    for (size_t i = 0; !reason && (table = bref_published_table_at(i)); i++) {
        if (table->family == solver->model.drag.family) {
            const bref_published_check check = judge(solver, table);
            if (check.verdict != BREF_NOT_COVERED) {
                return check;
            }
        }
    }
    return (bref_published_check){
        .verdict = BREF_NOT_COVERED,
        .reason =
            reason ? reason
                   : "the flight passes fewer than two of the published rows' speeds in flat fire"};
}
