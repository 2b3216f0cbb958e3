#include "diagnose/identify/fingerprint.h"

#include "base/least_squares.h"
#include "diagnose/identify/explain.h"

#include <gsl/gsl_sort_double.h>

enum {
    SMOOTH_TERMS = 5,  /* of the polynomial that stands for the unknown force */
    TRIMMED_SPANS = 3, /* in which an edge may fall a tick sooner or later */
    SKIPPED_SPANS = 3,
    LEAST_SPANS = 24
};

/* A law stands out if every other leaves this many times its sum of squares. */
static const double STANDS_OUT = 12;

/* What is left of the corrections along the path, less a polynomial and the worst few spans. */
static double rough_squares(bref_fitter *fitter, const bref_candidate *candidate)
{
    const size_t count = fitter->sample.count - SKIPPED_SPANS;
    bref_filtered_state states[BREF_FEW_ROWS];
    double powers[BREF_FEW_ROWS][SMOOTH_TERMS];
    double left[BREF_FEW_ROWS];
    double coefficients[SMOOTH_TERMS];
    double squares = 0;

    if (!bref_replay_filtered(fitter->premises, candidate, &fitter->loose, fitter->innovations,
                              states)) {
        return INFINITY;
    }
    for (size_t i = 0; i < count; i++) {
        const bref_observation *at = &fitter->sample.at[SKIPPED_SPANS + i];
        left[i] = vec3_dot(bref_correction(&states[SKIPPED_SPANS + i], BREF_VELOCITY_AT),
                           vec3_unit(at->velocity)) /
                  at->span;
        for (int k = 0; k < SMOOTH_TERMS; k++) {
            powers[i][k] = k ? powers[i][k - 1] *
                                   (2 * (at->time - at->span / 2) / fitter->premises->duration - 1)
                             : 1;
        }
    }
    if (bref_fit_linear(powers[0], left, count, SMOOTH_TERMS,
                        &(bref_linear_fit){.solution = coefficients}) != BREF_OK) {
        return INFINITY;
    }
    for (size_t i = 0; i < count; i++) {
        for (int k = 0; k < SMOOTH_TERMS; k++) {
            left[i] -= coefficients[k] * powers[i][k];
        }
        left[i] *= left[i];
    }
    gsl_sort(left, 1, count);
    for (size_t i = 0; i < count - TRIMMED_SPANS; i++) {
        squares += left[i];
    }
    return squares;
}

/* At the scenario's bc, or at the scale that fits. */
static double law_squares(bref_fitter *fitter, const bref_candidate *with_law)
{
    const bref_term *term = with_law->at[SLOT_DRAG_LAW].term;
    bref_candidate scaled = *with_law;

    if (term && term->accompany) {
        term->accompany(fitter->premises, &scaled);
    } else if (!scaled.at[SLOT_DRAG_SCALE].term) {
        bref_candidate_fill(fitter->premises, &scaled, SLOT_DRAG_SCALE, 0);
    }
    scaled = bref_fitter_fit(fitter, &fitter->loose, &scaled).candidate;
    return fmin(rough_squares(fitter, with_law), rough_squares(fitter, &scaled));
}

void bref_add_fingerprinted_law(bref_fitter *fitter, bref_candidate *known)
{
    const bref_term *term = NULL;

    if (known->at[SLOT_DRAG_LAW].term || fitter->premises->model->drag.law < BREF_DRAG_FAMILY ||
        fitter->sample.count < LEAST_SPANS || fitter->sample.count > BREF_FEW_ROWS) {
        return;
    }
    bref_fitter_loosen(fitter, known, 1);
    bref_candidate best = *known;
    double least = law_squares(fitter, known);
    double next = INFINITY;
    for (size_t i = 0; (term = bref_term_at(i)); i++) {
        for (int variant = 0; term->slot == SLOT_DRAG_LAW && variant < term->variants; variant++) {
            bref_candidate other = *known;
            if (bref_candidate_add(fitter->premises, &other, term, variant)) {
                const double squares = law_squares(fitter, &other);
                next = fmin(next, fmax(least, squares));
                best = squares < least ? other : best;
                least = fmin(least, squares);
            }
        }
    }
    /* A law with a free number of its own is smooth, and has no fingerprint. */
    if (next > STANDS_OUT * least && best.at[SLOT_DRAG_LAW].count == 0) {
        *known = best;
    }
}
