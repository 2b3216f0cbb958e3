#include "fast/spans.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_integration.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_odeiv2.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CELLS = 24, GAUSS_POINTS = 6, TERMS = 4, FIT_PASSES = 3 };

/* The part of a step's allowed error that a span's own may take. */
#define FLAW_SHARE 0.1

/* As a share of the Mach number. Wider steps than this are not to be trusted. */
#define WIDEST 0.17

/* Gauss's points over the cells of a span. */
typedef struct samples {
    int count;
    double mach[MAX_CELLS * GAUSS_POINTS], cd[MAX_CELLS * GAUSS_POINTS];
    double weight[MAX_CELLS * GAUSS_POINTS];
} samples;

typedef struct span {
    bref_drag_piece piece;
    double length, flaw;
    double error; /* that one step through it is estimated to have, in the usual flight (m) */
} span;

typedef struct tools {
    bref_usual_flight usual;
    gsl_integration_glfixed_table *gauss;
    gsl_odeiv2_step *stepper;
} tools;

static void add_cell(samples *points, const bref_drag_piece *cell,
                     const gsl_integration_glfixed_table *gauss)
{
    for (size_t i = 0; i < GAUSS_POINTS; i++) {
        const int at = points->count++;
        gsl_integration_glfixed_point(cell->start, cell->end, i, &points->mach[at],
                                      &points->weight[at], gauss);
        points->cd[at] = bref_drag_piece_at(cell, points->mach[at]);
    }
}

/* In flat fire the distance, time and fall are integrals of dM / (M^n Cd) for n = 1, 2 and 3. Least
 * squares with the weight 1 / (M^3 Cd cubic), repeated, makes those the same for the cubic. */
static void refit(const samples *points, bref_drag_piece *piece, bool first)
{
    const double width = piece->end - piece->start;
    double normal[TERMS * TERMS] = {0};
    double right[TERMS] = {0};
    double work[TERMS];

    for (int at = 0; at < points->count; at++) {
        const double mach = points->mach[at];
        const double cd = points->cd[at];
        const double x = (mach - piece->start) / width;
        const double powers[TERMS] = {1, x, x * x, x * x * x};
        const double weight = points->weight[at] / (mach * mach * mach * cd *
                                                    (first ? cd : bref_drag_piece_at(piece, mach)));
        for (int i = 0; i < TERMS; i++) {
            right[i] += weight * powers[i] * cd;
            for (int j = 0; j < TERMS; j++) {
                normal[TERMS * i + j] += weight * powers[i] * powers[j];
            }
        }
    }
    gsl_matrix_view matrix = gsl_matrix_view_array(normal, TERMS, TERMS);
    gsl_vector_view solution = gsl_vector_view_array(right, TERMS);
    gsl_vector_view tau = gsl_vector_view_array(work, TERMS);
    gsl_linalg_QR_decomp(&matrix.matrix, &tau.vector);
    gsl_linalg_QR_svx(&matrix.matrix, &tau.vector, &solution.vector);
    for (int i = 0; i < TERMS; i++) {
        piece->cubic[i] = right[i] / pow(width, i);
    }
}

/* What is left: the cubic's error in such integrals for other powers, which stand for air that
 * changes along the way, and with other forces at their limit. */
static void measure(const samples *points, span *out)
{
    const double top = out->piece.end;
    const double top_cd = bref_drag_piece_at(&out->piece, top);
    double errors[3] = {0, 0, 0};

    out->length = 0;
    for (int at = 0; at < points->count; at++) {
        const double square = pow(top / points->mach[at], 2);
        const double weight = points->weight[at] / points->mach[at];
        const double ours = 1 / bref_drag_piece_at(&out->piece, points->mach[at]);
        const double exact = 1 / points->cd[at];
        errors[0] += weight * (ours - exact) / square;
        errors[1] += weight * (ours - exact) * square * square;
        errors[2] += weight * (ours * ours - exact * exact) * top_cd * square;
        out->length += weight * exact * top / points->mach[at];
    }
    out->flaw =
        (fmax(fabs(errors[0]), fabs(errors[1])) + BREF_SPAN_OTHER_FORCES * fabs(errors[2])) /
        FLAW_SHARE;
}

/* Flight without gravity, in units that make the thickness and the speed of sound 1. */
static int slow_down(double time, const double state[], double rate[], void *piece)
{
    (void)time;
    rate[0] = state[1];
    rate[1] = -state[1] * state[1] * bref_drag_piece_at(piece, state[1]);
    return GSL_SUCCESS;
}

/* Takes one step through the span, to learn its error estimate. */
static void rehearse(const tools *kit, span *out)
{
    const gsl_odeiv2_system system = {slow_down, NULL, 2, &out->piece};
    const double top = out->piece.end;
    const double lever = 0.75 * kit->usual.thickness * kit->usual.range; /* of an error in speed */
    double state[2] = {0, top};
    double error[2];

    gsl_odeiv2_step_apply(kit->stepper, 0, out->length / top, state, error, NULL, NULL, &system);
    const double scaled = fabs(error[0]) + lever * fabs(error[1]) / top;
    const double ease = pow(out->length, 4) * (1 + lever) / (scaled + 1e-30);
    out->error = scaled / kit->usual.thickness;
    out->piece.ease = ease > 0 && ease < INFINITY ? ease : 0;
}

/* The widest span from the top of a cell down that takes one step. Its length is infinite if there
 * is none. Sets the cell's own ease. */
static span widest_span(const tools *kit, bref_drag_piece cells[], size_t top)
{
    const bref_usual_flight *usual = &kit->usual;
    span best = {cells[top], INFINITY, INFINITY, 0};
    samples points;
    int misses = 0;

    points.count = 0;
    for (size_t low = top; low > 0 && top - low < MAX_CELLS && misses < 2 && cells[low].start > 0 &&
                           (low == top || cells[low].start > (1 - WIDEST) * cells[top].end);
         low--) {
        span trial = {cells[low], 0, 0, 0};
        add_cell(&points, &cells[low], kit->gauss);
        trial.piece.end = cells[top].end;
        for (int pass = 0; pass < FIT_PASSES && low < top; pass++) {
            refit(&points, &trial.piece, pass == 0);
        }
        measure(&points, &trial);
        rehearse(kit, &trial);
        if (low == top) {
            cells[top].ease = trial.piece.ease;
        } else if (trial.flaw <= usual->allowance * usual->thickness &&
                   trial.error <= 0.8 * usual->allowance) {
            best = trial;
        } else {
            misses++;
        }
    }
    return best;
}

/* From the bottom up, so that a span takes what lies below it from its lowest cell. */
static void add_spans(const tools *kit, bref_drag_piece pieces[], size_t cells)
{
    for (size_t top = 0; top + 1 < cells; top++) {
        const span found = widest_span(kit, pieces, top);
        pieces[cells + top] = found.piece;
        pieces[top + 1].span_length = found.length;
        pieces[top + 1].span_flaw = found.flaw;
    }
    pieces[2 * cells - 1] = pieces[cells - 1];
}

bref_drag_curve *bref_drag_curve_with_spans(const bref_drag_curve *curve,
                                            bref_interpolation interpolation,
                                            bref_usual_flight usual)
{
    const size_t cells = curve->count + 1;
    bref_drag_curve *copy = malloc(sizeof *copy + 2 * cells * sizeof(bref_drag_piece));
    const tools kit = {usual, copy ? gsl_integration_glfixed_table_alloc(GAUSS_POINTS) : NULL,
                       copy ? gsl_odeiv2_step_alloc(gsl_odeiv2_step_rkck, 2) : NULL};

    if (kit.gauss && kit.stepper) {
        *copy = *curve;
        copy->pieces[interpolation] =
            memcpy(copy + 1, curve->pieces[interpolation], cells * sizeof(bref_drag_piece));
        add_spans(&kit, copy->pieces[interpolation], cells);
    } else {
        free(copy);
        copy = NULL;
    }
    if (kit.gauss) {
        gsl_integration_glfixed_table_free(kit.gauss);
    }
    if (kit.stepper) {
        gsl_odeiv2_step_free(kit.stepper);
    }
    return copy;
}
