#include "output/kind.h"

#include "output/number.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define INCH 0.0254
#define FOOT (12 * INCH)
#define YARD (36 * INCH)
#define POUND 0.45359237
#define DEGREE (M_PI / 180)

static const struct {
    const char *suffix;
    shown_unit metric, imperial; /* the second has no name where it is the first */
} KINDS[] = {
    [KIND_TEXT] = {"", {"", 1, 0, 0}, {0}},
    [KIND_FLAG] = {"", {"", 1, 0, 0}, {0}},
    [KIND_COUNT] = {"", {"", 1, 0, 0}, {0}},
    [KIND_NUMBER] = {"", {"", 1, -6, 0}, {0}},
    [KIND_RATIO] = {"", {"", 1, 3, 0}, {0}},
    [KIND_PERCENT] = {"", {"%", 0.01, 1, 0}, {0}},
    [KIND_DISTANCE] = {"_m", {"m", 1, 1, 0}, {"yd", YARD, 1, 0}},
    [KIND_POSITION] = {"_m", {"m", 1, 3, 0}, {"ft", FOOT, 3, 0}},
    [KIND_OFFSET] = {"_m", {"cm", 0.01, 2, 0}, {"in", INCH, 2, 0}},
    [KIND_LENGTH] = {"_m", {"m", 1, -3, 0}, {"in", INCH, -3, 0}},
    [KIND_SPEED] = {"_mps", {"m/s", 1, 1, 0}, {"ft/s", FOOT, 1, 0}},
    [KIND_ACCELERATION] = {"_mps2", {"m/s2", 1, 3, 0}, {"ft/s2", FOOT, 3, 0}},
    [KIND_TIME] = {"_s", {"s", 1, 4, 0}, {0}},
    [KIND_FREQUENCY] = {"_hz", {"Hz", 1, -6, 0}, {0}},
    [KIND_MRAD] = {"_rad", {"mrad", 0.001, 3, 0}, {0}},
    [KIND_MOA] = {"_rad", {"MOA", DEGREE / 60, 2, 0}, {0}},
    [KIND_DEGREES] = {"_rad", {"deg", DEGREE, 3, 0}, {0}},
    [KIND_COORDINATE] = {"_deg", {"deg", DEGREE, 6, 0}, {0}},
    [KIND_MASS] = {"_kg", {"g", 0.001, 2, 0}, {"gr", POUND / 7000, 1, 0}},
    [KIND_ENERGY] = {"_j", {"J", 1, 0, 0}, {"ft lbf", 9.80665 * POUND *FOOT, 0, 0}},
    [KIND_DENSITY] = {"_kgm3", {"kg/m3", 1, 4, 0}, {"lb/ft3", POUND / FOOT / FOOT / FOOT, 5, 0}},
    [KIND_PRESSURE] = {"_pa", {"hPa", 100, 2, 0}, {"inHg", 3386.389, 2, 0}},
    [KIND_TEMPERATURE] = {"_k", {"C", 1, 1, 273.15}, {"F", 1 / 1.8, 1, 459.67 / 1.8}},
};

const char *kind_suffix(quantity_kind kind)
{
    return KINDS[kind].suffix;
}

shown_unit kind_unit(quantity_kind kind, bool imperial)
{
    return imperial && KINDS[kind].imperial.name ? KINDS[kind].imperial : KINDS[kind].metric;
}

double kind_exported(quantity_kind kind, double value)
{
    return (kind == KIND_COORDINATE ? value / DEGREE : value) + 0.0; /* no negative zero */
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
static shown_unit unit_for_length(double size, bool imperial)
{
    if (imperial && (size >= 0.001 * INCH || size == 0)) {
        return size < 99.5 * INCH   ? (shown_unit){"in", INCH, -2, 0}
               : size < 99.5 * FOOT ? (shown_unit){"ft", FOOT, -3, 0}
                                    : (shown_unit){"yd", YARD, 0, 0};
    }
    return size >= 99.5                   ? (shown_unit){"m", 1, 0, 0}
           : size >= 0.995                ? (shown_unit){"m", 1, -3, 0}
           : size >= 0.00995              ? (shown_unit){"cm", 1e-2, -2, 0}
           : size >= 9.95e-6 || size == 0 ? (shown_unit){"mm", 1e-3, -2, 0}
           : size >= 9.95e-8              ? (shown_unit){"um", 1e-6, -2, 0}
                                          : (shown_unit){"nm", 1e-9, -2, 0};
}

spelling spell_length(double metres, bool imperial)
{
    return spell(metres, unit_for_length(fabs(metres), imperial), true);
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
