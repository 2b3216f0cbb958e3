#include "ballref.h"

const char *bref_note_text(bref_note note)
{
    switch (note) {
    case BREF_NOTE_OUT_OF_REACH:
        return "out of reach: the flight ends first, on the ground, at the foot of the atmosphere "
               "(5 km below sea level) or at the limit of 3600 s";
    case BREF_NOTE_TOLERANCE_UNMET:
        return "tolerance: rounding keeps this flight from meeting it; each row's error says what "
               "was met";
    case BREF_NOTE_LEFT_DRAG_TABLE:
        return "the flight left the drag table; Cd keeps its end value there";
    case BREF_NOTE_LEFT_ATMOSPHERE:
        return "the flight left the standard atmosphere (-5 km to 86 km); below it the air stays "
               "as "
               "it is there, and above it the temperature does";
    case BREF_NOTE_NO_LATITUDE:
        return "there is no latitude, so the Earth does not turn (a round one is taken at the "
               "equator)";
    case BREF_NOTE_BC_UNUSED:
        return "bc is not used: only a standard family takes one, or a drag file that is given "
               "with it and has no mass of its own";
    case BREF_NOTE_CD_UNUSED:
        return "cd is not used: only drag = constant takes one";
    case BREF_NOTE_AIR_FRICTION_UNUSED:
        return "air-friction is used by the game model only: the reference's drag is not quadratic";
    }
    return "";
}
