#include "core/discontinuity.h"

#include "base/search.h"
#include "fast/step_control.h"

#include <gsl/gsl_minmax.h>

double bref_edges_time_to_knot(const bref_regime *regime, const bref_readings *now, int *side)
{
    const bref_gauge *gauge = &regime->gauges[GAUGE_MACH];
    const double mach = now->value[GAUGE_MACH];
    const double rate = now->rate[GAUGE_MACH];
    const double *c = regime->cubic;
    const stride_piece piece = {regime->start, gauge->high, {c[0], c[1], c[2], c[3]}};
    const double by_drag =
        mach * now->value[GAUGE_BC_BAND] * bref_regime_drag_factor(regime, mach, now->density);

    *side = rate < 0 ? -1 : 1;
    return stride_time_to_knot(&piece, &(stride_point){.density = now->density,
                                                       .slowness = now->slowness,
                                                       .mach = mach,
                                                       .mach_rate = rate,
                                                       .other_rate = rate + by_drag});
}

/* A step may start a little outside its cell: then that is where the cell ends. */
static double limit_of(const bref_gauge *gauge, int side, double start)
{
    return side < 0 ? GSL_MIN(gauge->low, start) : GSL_MAX(gauge->high, start);
}

static int side_passed(const bref_gauge *gauge, double start, double value)
{
    return value < limit_of(gauge, -1, start) ? -1 : value > limit_of(gauge, 1, start) ? 1 : 0;
}

/* The share of the step after which a gauge turns round outside its cell; 0 if it does not. */
static double turn_outside(const bref_gauge *gauge, const bref_attempt *attempt, int id,
                           double span)
{
    const double start = attempt->before->value[id];
    const double first = attempt->before->rate[id];
    const double last = attempt->after->rate[id];

    if (!(first * last < 0)) {
        return 0;
    }
    const double share = first / (first - last);
    const double reach = start + first * share * span; /* twice a parabola's, to be safe */
    return share > 1e-3 && share < 1 - 1e-3 && side_passed(gauge, start, reach) ? share : 0;
}

/* How long before or after the edge the step ended; INFINITY if that is not near. */
static double lateness(const bref_gauge *gauge, const bref_attempt *attempt, int id, int side,
                       double span)
{
    const double edge = side < 0 ? gauge->low : gauge->high;
    const int beyond = side < 0 ? gauge->cell - 2 : gauge->cell + 1;
    const double next_width =
        beyond >= 0 && beyond < gauge->count ? fabs(gauge->edges[beyond] - edge) : 1;
    const double width = GSL_MIN(GSL_MIN(gauge->high - gauge->low, next_width), 1);
    const double gap = fabs(attempt->after->value[id] - edge);
    const double rate = fabs(attempt->after->rate[id]);

    return gap > 0.02 * width ? INFINITY : gap < rate * span ? gap / rate : span;
}

static void cross(bref_regime *regime, const int sides[], int direction)
{
    for (int id = 0; id < regime->gauges_used; id++) {
        if (sides[id]) {
            bref_regime_set_cell(regime, (bref_gauge_id)id,
                                 regime->gauges[id].cell + direction * sides[id]);
        }
    }
}

/* Crosses the edges if the two regimes differ too little, over that time, to matter. */
static bool try_crossing(bref_regime *regime, bref_attempt *attempt, const int sides[], double late)
{
    cross(regime, sides, 1);
    const bref_vec3 leaving = bref_regime_acceleration(regime, &attempt->to->state);
    const double slip = vec3_norm1(vec3_sub(leaving, attempt->to->arriving)) * late;
    if (slip <= attempt->harmless || late <= 1e-15 * attempt->to->time) {
        attempt->crossed = true;
        attempt->slip = slip;
        attempt->to->leaving = leaving;
        return true;
    }
    cross(regime, sides, -1);
    return false;
}

typedef struct gauge_search {
    const bref_regime *regime;
    bref_segment segment;
    int id;
    double limit;
} gauge_search;

static double past_limit(double time, void *context)
{
    const gauge_search *search = context;
    const bref_state state = bref_segment_state(&search->segment, time);
    bref_readings readings;

    bref_regime_read(search->regime, &state, (bref_vec3){0, 0, 0}, &readings);
    return readings.value[search->id] - search->limit;
}

/* The time into the step at which a gauge passed its edge. */
static double locate(const bref_regime *regime, const bref_attempt *attempt, int id, int side)
{
    const double start = attempt->before->value[id];
    gauge_search search = {regime, bref_segment_between(attempt->from, attempt->to, false), id,
                           limit_of(&regime->gauges[id], side, start)};
    const double span = search.segment.span;
    bref_sample low = {attempt->from->time, start - search.limit};
    const bref_sample high = {attempt->to->time, attempt->after->value[id] - search.limit};
    bref_sample root;

    if (low.y == 0) {
        /* It starts on the edge: either it leaves at once, or it goes in and comes back. */
        return attempt->before->rate[id] * side < 0 ? span / 2 : 0;
    }
    if (span < 1e-5 * high.x) { /* too short for the polynomial's slope */
        return span * low.y / (low.y - high.y);
    }
    bref_find_root(past_limit, &search, low, high, 1e-11 * span, 0, &root);
    return root.x - low.x;
}

/* The step to take in place of one that ran past an edge; INFINITY if it passed none. */
static double plan_retry(bref_regime *regime, bref_attempt *attempt, const int passed[],
                         double span)
{
    double soonest = INFINITY;
    for (int id = 0; id < regime->gauges_used; id++) {
        const double time = passed[id] ? locate(regime, attempt, id, passed[id]) : INFINITY;
        if (time < soonest) {
            soonest = time;
            attempt->aim_gauge = id;
            attempt->aim_side = passed[id];
        }
    }
    if (soonest <= 1e-15 * attempt->from->time) {
        const bref_gauge_id id = (bref_gauge_id)attempt->aim_gauge;
        bref_regime_set_cell(regime, id, regime->gauges[id].cell + attempt->aim_side);
        attempt->aim_side = 0;
        return span / 2; /* so that a flight that rides the edge comes to a step that may stand */
    }
    return soonest < INFINITY ? GSL_MIN(soonest, span * (1 - 1e-13)) : soonest;
}

bool bref_edges_settle(bref_regime *regime, bref_attempt *attempt, double *retry)
{
    const double span = attempt->to->time - attempt->from->time;
    int passed[GAUGE_COUNT] = {0};
    int sides[GAUGE_COUNT] = {0};
    double late = -1;

    for (int id = 0; id < regime->gauges_used; id++) {
        const bref_gauge *gauge = &regime->gauges[id];
        passed[id] = side_passed(gauge, attempt->before->value[id], attempt->after->value[id]);
        const double turn = turn_outside(gauge, attempt, id, span);
        if (turn > 0) {
            attempt->aim_side = 0;
            *retry = turn * span;
            return false;
        }
        sides[id] = passed[id] ? passed[id] : id == attempt->aim_gauge ? attempt->aim_side : 0;
        if (sides[id]) {
            const double time = lateness(gauge, attempt, id, sides[id], span);
            late = GSL_MAX(late, time);
        }
    }
    attempt->to->leaving = attempt->to->arriving;
    if (late < 0 || (late < INFINITY && try_crossing(regime, attempt, sides, late))) {
        return true;
    }
    *retry = plan_retry(regime, attempt, passed, span);
    return *retry == INFINITY;
}
