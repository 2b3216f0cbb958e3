/* What is reported of a path. */
#ifndef BREF_CORE_ROWS_H
#define BREF_CORE_ROWS_H

#include "core/shot.h"

/* The row of a state at `time`, on a path that supplies the bore's direction and the spin. */
void bref_row_fill(const bref_model *model, const bref_path *path, double time,
                   const bref_state *state, bref_row *row);

/* The same without a path, from the velocity at the launch. */
void bref_row_fill_shot(const bref_model *model, bref_vec3 launch, double spin_scale, double time,
                        const bref_state *state, bref_row *row);

void bref_row_fill_at_time(const bref_model *model, const bref_path *path, double time,
                           bref_row *row);

/* Takes out the last digit's rounding, so that a level row at 100 m reads 100. */
void bref_row_snap(const bref_model *model, double range, bref_row *row);

/* The last row, of a flight whose goal was `range` if it had one. */
void bref_row_fill_at_end(const bref_model *model, const bref_path *path, double range,
                          bref_row *row);

/* The row where the path first reaches `range`, from segment *cursor on; false if it does not. */
bool bref_row_fill_at_range(const bref_model *model, const bref_path *path, double range,
                            size_t *cursor, bref_row *row);

/* Refuses a flight with that many spacings between its rows, for the field "step" or "interval". */
bref_status bref_rows_check_count(const char *field, double spacings, bref_error *err);

/* Whether the rows are spaced in range, not in time. */
bool bref_rows_by_range(const bref_shot_spec *spec, const bref_model *model, const bref_path *path);

/* Replaces out->rows with those that the shot asks for. */
bref_status bref_rows_fill(const bref_shot_spec *spec, const bref_model *model,
                           const bref_path *path, bref_trajectory *out, bref_error *err);

#endif
