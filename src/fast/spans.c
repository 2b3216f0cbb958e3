#include "fast/spans.h"

#include "base/gsl_memory.h"
#include "fast/step_control.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_integration.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_odeiv2.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* A wider span may fit where a narrower one did not, so the search goes on past one miss. */
enum { MAX_CELLS = 24, MAX_MISSES = 2, GAUSS_POINTS = 6, TERMS = 4, FIT_PASSES = 3 };

/* The parts of a step's allowed error that a span's own may take, and that of a step through it.
 * By trial, as in step_control.h. */
#define SPAN_SHARE 0.1
#define STEP_SHARE 0.9

/* An error in speed, on average, has this share of the range left in which to grow. */
#define MEAN_LEVER 0.75

/* As a share of the Mach number. Wider steps than this are not to be trusted. */
#define WIDEST 0.17

/* A cell counts as rough if its cubic term is this share of its Cd; a smoother one counts by the
 * square of that. By trial. The standard tables have up to this many, most of them near Mach 1. */
#define ROUGH_WIGGLE 2e-3
#define USUAL_ROUGH_CELLS 18.0

/* Gauss's points over the cells of a span. */
typedef struct samples {
    int count;
    double mach[MAX_CELLS * GAUSS_POINTS], cd[MAX_CELLS * GAUSS_POINTS];
    double weight[MAX_CELLS * GAUSS_POINTS];
} samples;

typedef struct span {
    bref_drag_piece piece;
    double length, error, error_constant; /* as in bref_piece_data */
    double step_error; /* the estimate of one step through it, in the usual flight (m) */
    size_t lowest;     /* of its cells */
} span;

typedef struct tools {
    bref_usual_flight usual;
    double allowed;
    gsl_integration_glfixed_table *gauss;
    gsl_odeiv2_step *stepper;
} tools;

double bref_curve_smoothness(const bref_drag_curve *curve)
{
    double rough_cells = 0;

    for (size_t i = 1; curve && i < curve->count; i++) {
        const bref_drag_piece *cell = &curve->pieces[BREF_STEFFEN][i];
        const double width = cell->end - cell->start;
        const double wiggle = fabs(cell->cubic[3]) * width * width * width;
        const double rough = ROUGH_WIGGLE * cell->cubic[0];
        rough_cells += wiggle < rough ? (wiggle * wiggle) / (rough * rough) : 1;
    }
    return rough_cells > USUAL_ROUGH_CELLS ? USUAL_ROUGH_CELLS / rough_cells : 1;
}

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
    out->error =
        (fmax(fabs(errors[0]), fabs(errors[1])) + BREF_SPAN_OTHER_FORCES * fabs(errors[2])) /
        SPAN_SHARE;
}

/* Flight without gravity, in units that make the drag factor and the speed of sound 1. */
static int slow_down(double time, const double state[], double rate[], void *piece)
{
    (void)time;
    rate[0] = state[1];
    rate[1] = -state[1] * state[1] * bref_drag_piece_at(piece, state[1]);
    return GSL_SUCCESS;
}

/* Takes one step through the span, to learn its error estimate. */
static void try_step(const tools *kit, span *out)
{
    const gsl_odeiv2_system system = {slow_down, NULL, 2, &out->piece};
    const double top = out->piece.end;
    const double lever =
        MEAN_LEVER * kit->usual.drag_factor * kit->usual.range; /* of an error in speed */
    double state[2] = {0, top};
    double error[2];

    gsl_odeiv2_step_apply(kit->stepper, 0, out->length / top, state, error, NULL, NULL, &system);
    const double scaled = fabs(error[0]) + lever * fabs(error[1]) / top;
    const double constant = scaled / (pow(out->length, 4) * (1 + lever));
    out->step_error = scaled / kit->usual.drag_factor;
    out->error_constant = constant > 0 && constant < INFINITY ? constant : 0;
}

/* The widest span from the top of a cell down that takes one step. Its length is infinite if there
 * is none. Sets the cell's own error constant. */
static span widest_span(const tools *kit, bref_spans *table, size_t top)
{
    const bref_drag_piece *cells = table->pieces;
    span best = {cells[top], INFINITY, INFINITY, 0, 0, top};
    samples points;
    int misses = 0;

    points.count = 0;
    for (size_t low = top;
         low > 0 && top - low < MAX_CELLS && misses < MAX_MISSES && cells[low].start > 0 &&
         (low == top || cells[low].start > (1 - WIDEST) * cells[top].end);
         low--) {
        span trial = {.piece = cells[low], .lowest = low};
        add_cell(&points, &cells[low], kit->gauss);
        trial.piece.end = cells[top].end;
        for (int pass = 0; pass < FIT_PASSES && low < top; pass++) {
            refit(&points, &trial.piece, pass == 0);
        }
        measure(&points, &trial);
        try_step(kit, &trial);
        if (low == top) {
            table->data[top].error_constant = trial.error_constant;
        } else if (trial.error <= kit->allowed * kit->usual.drag_factor &&
                   trial.step_error <= STEP_SHARE * kit->allowed) {
            best = trial;
        } else {
            misses++;
        }
    }
    return best;
}

/* From the bottom up, so that a span takes what lies below it from its lowest cell. */
static void add_spans(const tools *kit, bref_spans *table, size_t cells)
{
    table->data[0] = (bref_piece_data){0, INFINITY, INFINITY, 0};
    for (size_t top = 0; top + 1 < cells; top++) {
        const span found = widest_span(kit, table, top);
        table->pieces[cells + top] = found.piece;
        table->data[cells + top] = table->data[found.lowest];
        table->data[cells + top].error_constant = found.error_constant;
        table->data[top + 1] = (bref_piece_data){(int64_t)top, found.length, found.error, 0};
    }
}

bref_spans *bref_spans_new(const bref_drag *drag, bref_usual_flight usual)
{
    const size_t cells = drag->curve ? drag->curve->count + 1 : 1;
    bref_spans *table =
        calloc(1, sizeof *table + 2 * cells * (sizeof *table->pieces + sizeof *table->data));
    const bool ready = table && bref_gsl_can_allocate(0);
    const double smoothness = bref_curve_smoothness(drag->curve);
    const tools kit = {usual, local_tolerance(usual.tolerance * smoothness),
                       ready ? gsl_integration_glfixed_table_alloc(GAUSS_POINTS) : NULL,
                       ready ? gsl_odeiv2_step_alloc(gsl_odeiv2_step_rkck, 2) : NULL};

    if (kit.gauss && kit.stepper) {
        table->pieces = memcpy(table + 1, bref_drag_pieces(drag), cells * sizeof *table->pieces);
        table->data = (bref_piece_data *)(table->pieces + 2 * cells);
        table->smoothness = smoothness;
        add_spans(&kit, table, cells);
    } else {
        free(table);
        table = NULL;
    }
    if (kit.gauss) {
        gsl_integration_glfixed_table_free(kit.gauss);
    }
    if (kit.stepper) {
        gsl_odeiv2_step_free(kit.stepper);
    }
    return table;
}
