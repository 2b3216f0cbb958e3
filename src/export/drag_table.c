#include "export/drag_table.h"

#include "base/gsl_memory.h"

#include <gsl/gsl_linalg.h>
#include <string.h>

/* The table runs this share of the airspeeds past those flown, for a wind that is set later. */
#define MARGIN 0.02

/* Below this airspeed (m/s), drag is too weak for its error to count as a share of itself. */
#define SLOW 10.0

/* The least and the greatest Mach number at the shots' nodes. */
static void span_of(const bref_trials *trials, double mach[2])
{
    mach[0] = INFINITY;
    mach[1] = 0;
    for (const bref_trial_shot *shot = trials->shots; shot < trials->shots + trials->count;
         shot++) {
        const bref_node *nodes = shot->path.nodes;
        for (size_t i = 0; i < shot->path.count && (i == 0 || nodes[i - 1].time < shot->time);
             i++) {
            const bref_state state = bref_path_state(&shot->path, fmin(nodes[i].time, shot->time));
            const double at = bref_model_mach(&trials->solver.model, &state);
            mach[0] = fmin(mach[0], at);
            mach[1] = fmax(mach[1], at);
        }
    }
}

void bref_drag_table_start(bref_drag_table_fit *fit, const bref_trials *trials)
{
    const bref_model calm = bref_model_for_zeroing(&trials->solver.model);
    const bool jumps = calm.drag.bands || calm.drag.law == BREF_DRAG_POWER_BANDS;
    bref_state state = {{0, 0, 0}, {0, 0, 0}};
    bref_forces forces;
    double mach[2];
    double weights = 0;
    double sum = 0;

    span_of(trials, mach);
    const double low = mach[0] * calm.air.muzzle.sound_speed * (1 - MARGIN);
    const double high = mach[1] * calm.air.muzzle.sound_speed * (1 + MARGIN) + MARGIN;
    fit->count = jumps ? BREF_DRAG_SAMPLES : BREF_SMOOTH_DRAG_SAMPLES;
    bref_forces_start(&forces, &calm, &state);
    for (size_t i = 0; i < fit->count; i++) {
        fit->speed[i] = state.velocity.x =
            low + (high - low) * (double)i / (double)(fit->count - 1);
        bref_forces_follow(&forces, &state);
        fit->k[i] = bref_forces_drag_factor(&forces, &state);
        /* The distance flown between two airspeeds is the integral of dv / (v k). */
        fit->weight[i] = 1 / ((fit->speed[i] + SLOW) * fit->k[i] * fit->k[i]);
        weights += fit->weight[i];
        sum += fit->weight[i] * fit->k[i];
    }
    fit->knots[0] = 0;
    fit->knots[1] = fit->count - 1;
    fit->table = (bref_export_table){2, {low, high}, {sum / weights, sum / weights}};
}

/* How far a sample is from the knot before it toward the next. */
static double share_of(const bref_drag_table_fit *fit, size_t knot, size_t sample)
{
    return (double)(sample - fit->knots[knot]) / (double)(fit->knots[knot + 1] - fit->knots[knot]);
}

/* Splits the interval with the most squared error, at its sample that is farthest from the chord.
 */
static bool add_knot(bref_drag_table_fit *fit)
{
    bref_export_table *table = &fit->table;
    double worst = 0;
    size_t after = 0;
    size_t place = 0;

    for (size_t knot = 0; knot + 1 < table->count; knot++) {
        const double first = fit->k[fit->knots[knot]];
        const double rise = fit->k[fit->knots[knot + 1]] - first;
        double squares = 0;
        double farthest = 0;
        size_t at = 0;
        for (size_t i = fit->knots[knot] + 1; i < fit->knots[knot + 1]; i++) {
            const double gap = fit->k[i] - first - share_of(fit, knot, i) * rise;
            squares += fit->weight[i] * gap * gap;
            at = fabs(gap) > farthest ? i : at;
            farthest = fmax(farthest, fabs(gap));
        }
        if (squares > worst) {
            worst = squares;
            after = knot;
            place = at;
        }
    }
    if (worst == 0 || table->count == BREF_EXPORT_POINTS) {
        return false;
    }
    memmove(&fit->knots[after + 2], &fit->knots[after + 1],
            (table->count++ - after - 1) * sizeof *fit->knots);
    fit->knots[after + 1] = place;
    return true;
}

/* The normal equations of a linear spline are tridiagonal. Each knot is a sample, so they are
 * positive definite. */
static bool fit_values(bref_drag_table_fit *fit)
{
    bref_export_table *table = &fit->table;
    const size_t count = table->count;
    double diagonal[BREF_EXPORT_POINTS] = {0};
    double beside[BREF_EXPORT_POINTS] = {0};
    double right[BREF_EXPORT_POINTS] = {0};

    for (size_t i = 0, knot = 0; i < fit->count; i++) {
        knot += i > fit->knots[knot + 1];
        const double share = share_of(fit, knot, i);
        const double weight = fit->weight[i];
        diagonal[knot] += weight * (1 - share) * (1 - share);
        diagonal[knot + 1] += weight * share * share;
        beside[knot] += weight * (1 - share) * share;
        right[knot] += weight * (1 - share) * fit->k[i];
        right[knot + 1] += weight * share * fit->k[i];
    }
    for (size_t knot = 0; knot < count; knot++) {
        table->at[knot] = fit->speed[fit->knots[knot]];
        if (!(diagonal[knot] > 0 && isfinite(diagonal[knot]))) {
            return false;
        }
    }
    const gsl_vector_view d = gsl_vector_view_array(diagonal, count);
    const gsl_vector_view e = gsl_vector_view_array(beside, count - 1);
    const gsl_vector_view b = gsl_vector_view_array(right, count);
    gsl_vector_view x = gsl_vector_view_array(table->value, count);
    return bref_gsl_can_allocate(4 * count) &&
           gsl_linalg_solve_symm_tridiag(&d.vector, &e.vector, &b.vector, &x.vector) == 0;
}

bool bref_drag_table_refine(bref_drag_table_fit *fit, size_t points)
{
    return (points == fit->table.count || add_knot(fit)) && fit_values(fit);
}
