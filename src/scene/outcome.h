#ifndef BREF_SCENE_OUTCOME_H
#define BREF_SCENE_OUTCOME_H

#include "ballref.h"

/* Puts the events in order of time and the trace in order of shots; ties keep their order. False
 * without memory. */
bool bref_outcome_sort(bref_outcome *outcome);

#endif
