/* A table of few points that stands for a drag law, over the airspeeds that some shots fly at.
 * Points are added where the fit is worst. Their values are fitted by least squares, so that the
 * errors between them cancel along a flight. */
#ifndef BREF_EXPORT_DRAG_TABLE_H
#define BREF_EXPORT_DRAG_TABLE_H

#include "export/trial.h"

/* Samples of a smooth law, and of one that jumps, whose jumps have to be placed more closely. */
enum { BREF_SMOOTH_DRAG_SAMPLES = 257, BREF_DRAG_SAMPLES = 2049 };

typedef struct bref_drag_table_fit {
    size_t count;
    double speed[BREF_DRAG_SAMPLES], k[BREF_DRAG_SAMPLES], weight[BREF_DRAG_SAMPLES];
    size_t knots[BREF_EXPORT_POINTS]; /* the samples at the table's points */
    bref_export_table table;
} bref_drag_table_fit;

/* Starts with one constant, as two points of the same value. */
void bref_drag_table_start(bref_drag_table_fit *fit, const bref_trials *trials);

/* Fits `points` of them, which is one more than the last time. False if there is no room. */
bool bref_drag_table_refine(bref_drag_table_fit *fit, size_t points);

#endif
