#include "output/kind.h"

#include "ballref.h"
#include "output/number.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct style {
    const char *unit;
    int decimals;
} style;

static const struct {
    const char *suffix;
    bref_dimension dimension;
    style metric, imperial; /* the second has no name where it is the first */
} KINDS[] = {
    [KIND_TEXT] = {"", BREF_NUMBER, {"", 0}, {0}},
    [KIND_FLAG] = {"", BREF_NUMBER, {"", 0}, {0}},
    [KIND_COUNT] = {"", BREF_NUMBER, {"", 0}, {0}},
    [KIND_NUMBER] = {"", BREF_NUMBER, {"", -6}, {0}},
    [KIND_RATIO] = {"", BREF_NUMBER, {"", 3}, {0}},
    [KIND_PERCENT] = {"", BREF_FRACTION, {"%", 1}, {0}},
    [KIND_DISTANCE] = {"_m", BREF_LENGTH, {"m", 1}, {"yd", 1}},
    [KIND_POSITION] = {"_m", BREF_LENGTH, {"m", 3}, {"ft", 3}},
    [KIND_OFFSET] = {"_m", BREF_LENGTH, {"cm", 2}, {"in", 2}},
    [KIND_LENGTH] = {"_m", BREF_LENGTH, {"m", -3}, {"in", -3}},
    [KIND_SPEED] = {"_mps", BREF_SPEED, {"m/s", 1}, {"ft/s", 1}},
    [KIND_ACCELERATION] = {"_mps2", BREF_ACCELERATION, {"m/s2", 3}, {"ft/s2", 3}},
    [KIND_TIME] = {"_s", BREF_TIME, {"s", 4}, {0}},
    [KIND_FREQUENCY] = {"_hz", BREF_FREQUENCY, {"Hz", -6}, {0}},
    [KIND_MRAD] = {"_rad", BREF_ANGLE, {"mrad", 3}, {0}},
    [KIND_MOA] = {"_rad", BREF_ANGLE, {"MOA", 2}, {0}},
    [KIND_DEGREES] = {"_rad", BREF_ANGLE, {"deg", 3}, {0}},
    [KIND_COORDINATE] = {"_deg", BREF_ANGLE, {"deg", 6}, {0}},
    [KIND_MASS] = {"_kg", BREF_MASS, {"g", 2}, {"gr", 1}},
    [KIND_ENERGY] = {"_j", BREF_ENERGY, {"J", 0}, {"ft lbf", 0}},
    [KIND_DENSITY] = {"_kgm3", BREF_DENSITY, {"kg/m3", 4}, {"lb/ft3", 5}},
    [KIND_PRESSURE] = {"_pa", BREF_PRESSURE, {"hPa", 2}, {"inHg", 2}},
    [KIND_TEMPERATURE] = {"_k", BREF_TEMPERATURE, {"C", 1}, {"F", 1}},
};

const char *kind_suffix(quantity_kind kind)
{
    return KINDS[kind].suffix;
}

static shown_unit look_up(style how, bref_dimension dimension)
{
    bref_unit unit = {1, 0};
    bref_unit_find(how.unit, dimension, &unit);
    return (shown_unit){how.unit, unit.scale, how.decimals, unit.offset};
}

shown_unit kind_unit(quantity_kind kind, bool imperial)
{
    /* Each cell of a table asks, and the threads of a sweep each write their own. */
    static _Thread_local shown_unit known[sizeof KINDS / sizeof *KINDS][2];
    shown_unit *unit = &known[kind][imperial];
    if (!unit->name) {
        *unit = look_up(imperial && KINDS[kind].imperial.unit ? KINDS[kind].imperial
                                                              : KINDS[kind].metric,
                        KINDS[kind].dimension);
    }
    return *unit;
}

double kind_exported(quantity_kind kind, double value)
{
    return (kind == KIND_COORDINATE ? value / kind_unit(kind, false).size : value) +
           0.0; /* no negative zero */
}

static spelling spell(double value, shown_unit unit, bool with_unit)
{
    spelling out = {"-"};
    if (!isfinite(value)) {
        return out;
    }
    const double shown = (value - unit.offset) / unit.size;
    if (unit.decimals < 0 || fabs(shown) >= 1e15) {
        number_significant(shown, unit.decimals < 0 ? -unit.decimals : 6, out.text);
    } else {
        number_fixed(shown, unit.decimals, out.text);
    }
    if (with_unit && *unit.name) {
        const size_t used = strlen(out.text);
        snprintf(out.text + used, sizeof out.text - used, " %s", unit.name);
    }
    return out;
}

/* Inches that are too small to picture give way to the metric units. */
static style style_for_length(double size, bool imperial)
{
    const double inches = size / kind_unit(KIND_OFFSET, true).size;
    if (imperial && (inches >= 0.001 || size == 0)) {
        return inches < 99.5        ? (style){"in", -2}
               : inches < 99.5 * 12 ? (style){"ft", -3}
                                    : (style){"yd", 0};
    }
    return size >= 99.5                   ? (style){"m", 0}
           : size >= 0.995                ? (style){"m", -3}
           : size >= 0.00995              ? (style){"cm", -2}
           : size >= 9.95e-6 || size == 0 ? (style){"mm", -2}
           : size >= 9.95e-8              ? (style){"um", -2}
                                          : (style){"nm", -2};
}

spelling spell_length(double metres, bool imperial)
{
    return spell(metres, look_up(style_for_length(fabs(metres), imperial), BREF_LENGTH), true);
}

spelling spell_quantity(double value, quantity_kind kind, bool imperial)
{
    return kind == KIND_LENGTH ? spell_length(value, imperial)
                               : spell(value, kind_unit(kind, imperial), true);
}

spelling spell_cell(double value, quantity_kind kind, bool imperial)
{
    if (kind == KIND_FLAG && isfinite(value)) {
        return value != 0 ? (spelling){"yes"} : (spelling){"no"};
    }
    return kind == KIND_LENGTH ? spell_length(value, imperial)
                               : spell(value, kind_unit(kind, imperial), false);
}
