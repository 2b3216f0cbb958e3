/* Which parameters a fit must find, and where its search starts. */
#ifndef BREF_CALIBRATE_START_H
#define BREF_CALIBRATE_START_H

#include "calibrate/predictor.h"

#define BREF_FASTEST_START 3000.0 /* m/s */

/* Frees the parameters that the scenario leaves open, and gives them first values. */
bref_status bref_start(bref_predictor *p, bref_calibration_options options);

/* Two parts of that. */
void bref_start_track(bref_predictor *p, bool speed_is_asked);
void bref_start_drag_value(bref_predictor *p);

/* A release puts kinks in the misfit, so a track with times has further starts. This changes the
 * first values into those of start `index`; false if there is no such start. */
enum { BREF_FURTHER_STARTS = 4 };
bool bref_start_track_again(bref_predictor *p, size_t index);

#endif
