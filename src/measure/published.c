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
    double length, rise; /* m; the length is through the air */
    double speeds[2], machs[2];
    double thickness; /* mean density over bc */
} leg;

/* The share of the change in Mach number that is drag's, not gravity's or the temperature's. */
static double drag_share(const leg *part, double gravity)
{
    const double *v = part->speeds;
    const double *mach = part->machs;
    const double sound2 = v[0] / mach[0] * v[1] / mach[1];
    const double by_drag = (v[0] * v[0] - v[1] * v[1]) / 2 - gravity * part->rise;
    return by_drag / (sound2 * (mach[0] * mach[0] - mach[1] * mach[1]) / 2);
}

static leg published_leg(const bref_published_table *table, size_t index)
{
    const bref_published_row *row = &table->rows[index];
    const double rise = (row[1].path - row[0].path) * table->path_unit;
    const double v[2] = {row[0].speed * BREF_FOOT, row[1].speed * BREF_FOOT};
    return (leg){hypot((row[1].range - row[0].range) * table->range_unit, rise),
                 rise,
                 {v[0], v[1]},
                 {v[0] / table->sound_speed, v[1] / table->sound_speed},
                 table->density / table->bc};
}

/* The bc that the scenario states at an airspeed, whatever the model's drag does with it. */
static double stated_bc(const bref_regime *regime)
{
    const bref_drag *drag = &regime->model->drag;
    return drag->bands ? drag->bands->bc[regime->gauges[GAUGE_BC_BAND].cell] : drag->bc;
}

static leg flown_leg(const bref_solver *solver, const double times[2])
{
    const bref_model *model = &solver->model;
    const int parts = model->drag.bands ? 512 : 8;
    bref_state state = bref_path_state(&solver->path, times[0]);
    leg part = {0};
    bref_regime regime;
    bref_readings now;

    bref_regime_start(&regime, model, &state);
    /* Simpson's rule. Climb counts through the air, as a rising wind does work too. */
    for (int i = 0; i <= parts; i++) {
        const double weight =
            (i == 0 || i == parts ? 1 : 2 + 2 * (i % 2)) * (times[1] - times[0]) / (3 * parts);
        state = bref_path_state(&solver->path, times[0] + (times[1] - times[0]) * i / parts);
        bref_regime_follow(&regime, &state);
        bref_regime_read(&regime, &state, state.velocity, &now);
        part.speeds[i > 0] = now.value[GAUGE_BC_BAND];
        part.machs[i > 0] = now.value[GAUGE_MACH];
        part.length += weight * now.value[GAUGE_BC_BAND];
        part.rise += weight * (now.rate[GAUGE_AIR_LAYER] - model->wind.near.y);
        part.thickness += weight * now.value[GAUGE_BC_BAND] * now.density / stated_bc(&regime);
    }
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
         index + 1 < table->count &&
         bref_path_slows_to(model, &solver->path, row_mach(table, index + 1), times[0], &times[1]);
         index++) {
        const leg theirs = published_leg(table, index);
        const leg ours = flown_leg(solver, times);
        const double our_share = drag_share(&ours, -model->earth.gravity.y);
        if (!(fabs(our_share - 1) < GRAVITY_SHARE_LIMIT)) {
            break;
        }
        const double scaled = theirs.length * theirs.thickness /
                              drag_share(&theirs, BREF_STANDARD_GRAVITY) * our_share /
                              ours.thickness;
        const double rounding =
            scaled * table->speed_rounding * BREF_FOOT / (theirs.speeds[0] - theirs.speeds[1]);
        if (check.row_count == 0) {
            check.mach_from = theirs.machs[0];
            check.row_count = 1;
            first_rounding = rounding;
        }
        check.row_count++;
        check.mach_to = theirs.machs[1];
        expected += scaled;
        difference += ours.length - scaled;
        const double allowed = METHOD_ALLOWANCE * expected + first_rounding + rounding;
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
    if (model->damping != 0 || model->wind.zones || model->wind.layers) {
        return "damping, wind zones and wind layers change the airspeed in ways that no table has";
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
