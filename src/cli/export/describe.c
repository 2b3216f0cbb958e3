/* A plan as the texts and features of the neutral program. */
#include "cli/export/export.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_LIMIT = 60, LEAST_DIGITS = 7, MOST_DIGITS = 17 };

/* Digits of the constants beyond those of the flight's length over the limit. */
#define GUARD_DIGITS 3

typedef enum shape { NUMBER, TABLE_AT, TABLE_VALUE, TABLE_LAST } shape;

/* A constant of a round, which the code has if it has the feature. */
typedef struct constant {
    const char *feature, *name;
    shape shape;
    size_t offset;
    const char *about; /* NULL: as the one before */
} constant;

#define AT(member) offsetof(bref_export_round, member)
static const constant CONSTANTS[] = {
    {"always", "launch_x", NUMBER, AT(velocity.x), "The velocity at the muzzle."},
    {"always", "launch_y", NUMBER, AT(velocity.y), NULL},
    {"always", "launch_z", NUMBER, AT(velocity.z), NULL},
    {"always", "longest_step", NUMBER, AT(longest_step), "In seconds. A longer frame is split."},
    {"always", "gravity", NUMBER, AT(gravity), "Along the vertical axis."},
    {"constant_drag", "drag", NUMBER, AT(drag.value),
     "Drag slows by this times the airspeed squared."},
    {"curve", "airspeeds", TABLE_AT, AT(drag),
     "Drag slows by k times the airspeed squared. These give k against the airspeed."},
    {"curve", "drags", TABLE_VALUE, AT(drag), NULL},
    {"curve", "last_point", TABLE_LAST, AT(drag), NULL},
    {"air", "warming", NUMBER, AT(warming), "How the air changes with height."},
    {"air", "curvature", NUMBER, AT(curvature), NULL},
    {"air", "density_power", NUMBER, AT(density_power), NULL},
    {"damping", "damping", NUMBER, AT(damping),
     "The share of the velocity that is lost in a second."},
    {"coriolis", "coriolis_x", NUMBER, AT(coriolis.x), "Twice the Earth's rotation, in rad/s."},
    {"coriolis", "coriolis_y", NUMBER, AT(coriolis.y), NULL},
    {"coriolis", "coriolis_z", NUMBER, AT(coriolis.z), NULL},
    {"lift", "lift", NUMBER, AT(lift),
     "Lift turns the flight about the spin's axis, at this times the airspeed plus the Magnus "
     "rate."},
    {"lift", "magnus", NUMBER, AT(magnus), NULL},
    {"lift", "spin_axis_x", NUMBER, AT(spin_axis.x), NULL},
    {"lift", "spin_axis_y", NUMBER, AT(spin_axis.y), NULL},
    {"lift", "spin_axis_z", NUMBER, AT(spin_axis.z), NULL},
    {"drift", "spin_drift", NUMBER, AT(spin_drift), "The spin drift after one second."},
};
enum { CONSTANT_COUNT = sizeof CONSTANTS / sizeof *CONSTANTS };

static const char *const SCHEMES[] = {"the trapezoid rule", "the midpoint rule",
                                      "Runge-Kutta of order 4"};
static const char *const TYPES[] = {
    [NUMBER] = "real", [TABLE_AT] = "list", [TABLE_VALUE] = "list", [TABLE_LAST] = "int"};

typedef struct writer {
    const export_job *job;
    json_t *values;
    int digits;
    builder text;
} writer;

/* Ends the text that is being written, as the value of that name. */
static void keep_text(writer *to, const char *name)
{
    json_object_set_new(to->values, name, finish_text(&to->text));
}

/* Always with a point or an exponent, so that no language takes it for an integer. */
static void write_real(const writer *to, double value)
{
    char text[32];
    snprintf(text, sizeof text, "%.*g", to->digits, value + 0.0);
    fprintf(to->text.stream, "%s%s", text, strpbrk(text, ".e") ? "" : ".0");
}

static void write_value(const writer *to, shape form, const void *field)
{
    const bref_export_table *table = field;

    if (form == NUMBER) {
        write_real(to, *(const double *)field);
    } else if (form == TABLE_LAST) {
        fprintf(to->text.stream, "%zu", table->count - 1);
    }
    for (size_t i = 0; (form == TABLE_AT || form == TABLE_VALUE) && i < table->count; i++) {
        fputs(i ? ", " : "", to->text.stream);
        write_real(to, form == TABLE_AT ? table->at[i] : table->value[i]);
    }
}

static void write_constant(const writer *to, const char *name, shape form, const void *field)
{
    fprintf(to->text.stream, "constant %s %s = ", TYPES[form], name);
    write_value(to, form, field);
    fputc('\n', to->text.stream);
}

static bool is_used(const writer *to, const constant *row)
{
    return json_is_true(json_object_get(to->values, row->feature));
}

/* A user's text for a comment, in quotes. Nothing in it can end the line, or join the next to it.
 */
static void write_quoted(const writer *to, const char *text)
{
    static const char *const BREAKS[] = {"\xc2\x85", "\xe2\x80\xa8", "\xe2\x80\xa9", "\\", "??"};
    char *line = text_one_line(text);

    for (size_t i = 0; i < sizeof BREAKS / sizeof *BREAKS; i++) {
        for (char *at = line; (at = strstr(at, BREAKS[i]));) {
            memset(at, '_', strlen(BREAKS[i]));
        }
    }
    fprintf(to->text.stream, "\"%s\"", line);
    free(line);
}

/* "within 4 mm from 800 m/s, out to 1000 m (2.03 s)" */
static void write_test(const writer *to, const bref_export_round *round)
{
    fprintf(to->text.stream, "worst miss %s, from ", spell_length(round->worst_miss, false).text);
    if (round->least_speed < round->greatest_speed) {
        fprintf(to->text.stream, "%.5g to ", round->least_speed);
    }
    fprintf(to->text.stream, "%.5g m/s, out to %.5g m (%.3g s)", round->greatest_speed,
            round->range, round->time);
}

/* The first cell that sets no key and is no number; NULL without one. */
static const char *name_of(const bref_shot_table *table, size_t row)
{
    for (size_t column = 0; column < table->column_count; column++) {
        const char *cell = bref_shot_table_cell(table, row, column);
        double number = 0;
        if (!table->columns[column].key && *cell &&
            bref_quantity_parse(cell, BREF_NUMBER, &number, NULL) != BREF_OK) {
            return cell;
        }
    }
    return NULL;
}

/* "ammo_" and the name's letters and digits. `taken` has the earlier ones without underscores, as
 * camel case writes them; one that is taken, or has no letters, ends in the number of its row. */
static json_t *identifier_of(const char *name, size_t row, json_t *taken)
{
    char text[NAME_LIMIT + 1] = "";
    char joined[NAME_LIMIT + 1] = "";
    size_t length = 0;
    size_t letters = 0;

    for (const char *c = name ? name : ""; *c && length < NAME_LIMIT; c++) {
        if (isalnum((unsigned char)*c) && isascii(*c)) {
            text[length++] = joined[letters++] = (char)tolower((unsigned char)*c);
        } else if (length > 0 && text[length - 1] != '_') {
            text[length++] = '_';
        }
    }
    length -= length > 0 && text[length - 1] == '_';
    const bool is_new = letters > 0 && !json_object_get(taken, joined);
    json_object_set_new(taken, joined, json_true());
    return is_new ? json_sprintf("ammo_%.*s", (int)length, text) : json_sprintf("row_%zu", row + 1);
}

static void write_round(const writer *to, size_t row, const char *identifier)
{
    const bref_export_round *round = &to->job->plan->rounds[row];
    const char *name = name_of(to->job->table, row);
    const char *joint = ": ";

    fputs("// ", to->text.stream);
    if (name) {
        write_quoted(to, name);
        fputs(": ", to->text.stream);
    }
    write_test(to, round);
    fprintf(to->text.stream, ".\nglobal Ammo %s = new Ammo", identifier);
    for (const constant *at = CONSTANTS; at < CONSTANTS + CONSTANT_COUNT; at++) {
        if (is_used(to, at)) {
            fputs(joint, to->text.stream);
            write_value(to, at->shape, (const char *)round + at->offset);
            joint = "; ";
        }
    }
    fputs("\n\n", to->text.stream);
}

static void write_rounds(const writer *to)
{
    json_t *taken = must_have(json_object());
    json_t *identifiers = must_have(json_array());
    const char *joint = "record Ammo: ";

    for (const constant *at = CONSTANTS; at < CONSTANTS + CONSTANT_COUNT; at++) {
        if (is_used(to, at) && at->about) {
            fprintf(to->text.stream, "// %s: %s\n", at->name, at->about);
        }
    }
    for (const constant *at = CONSTANTS; at < CONSTANTS + CONSTANT_COUNT; at++) {
        if (is_used(to, at)) {
            fprintf(to->text.stream, "%s%s %s", joint, TYPES[at->shape], at->name);
            joint = ", ";
        }
    }
    fputs("\n\n", to->text.stream);
    for (size_t row = 0; row < to->job->plan->round_count; row++) {
        json_array_append_new(identifiers, identifier_of(name_of(to->job->table, row), row, taken));
        write_round(to, row, json_string_value(json_array_get(identifiers, row)));
    }
    fputs("// In the table's order.\nammo-list all_ammo =", to->text.stream);
    for (size_t row = 0; row < json_array_size(identifiers); row++) {
        fprintf(to->text.stream, "%s ^%s", row ? "," : "",
                json_string_value(json_array_get(identifiers, row)));
    }
    fputs("\n\n", to->text.stream);
    json_decref(identifiers);
    json_decref(taken);
}

static void write_winds(const writer *to, const char *kind, const char *places,
                        const bref_export_table winds[3])
{
    char name[32];

    write_constant(to, places, TABLE_AT, winds);
    for (int axis = 0; axis < 3; axis++) {
        snprintf(name, sizeof name, "%s_%c", kind, 'x' + axis);
        write_constant(to, name, TABLE_VALUE, &winds[axis]);
    }
    snprintf(name, sizeof name, "last_%s", kind);
    write_constant(to, name, TABLE_LAST, winds);
}

static void write_constants(writer *to)
{
    const bref_export *plan = to->job->plan;
    FILE *out = start_text(&to->text);

    if (to->job->table) {
        write_rounds(to);
    }
    for (const constant *at = CONSTANTS; !to->job->table && at < CONSTANTS + CONSTANT_COUNT; at++) {
        if (is_used(to, at)) {
            fprintf(out, at->about ? "// %s\n" : "%s", at->about ? at->about : "");
            write_constant(to, at->name, at->shape, (const char *)plan->rounds + at->offset);
        }
    }
    if (plan->effects & BREF_EXPORT_WIND_ZONES) {
        fputs("// From each of these distances downrange on, another wind blows.\n", out);
        write_winds(to, "zone", "zone_starts", plan->zones);
    }
    if (plan->effects & BREF_EXPORT_WIND_LAYERS) {
        fputs("// A wind that is added, against the height.\n", out);
        write_winds(to, "layer", "layer_heights", plan->layers);
    }
    keep_text(to, "constants");
}

static void write_effects(FILE *out, const char *start, unsigned effects)
{
    for (unsigned bit = 1; bit <= effects; bit <<= 1) {
        if (effects & bit) {
            fprintf(out, "%s%s", start, bref_export_effect_name((bref_export_effect)bit));
            start = ", ";
        }
    }
}

static void write_head(writer *to)
{
    const export_job *job = to->job;
    const bref_export *plan = job->plan;
    const char *source = job->table ? job->table->name : job->source;
    FILE *out = start_text(&to->text);

    fprintf(out, "Projectile flight by %s, written by ballref %s", SCHEMES[plan->scheme],
            bref_version());
    if (source) {
        fputs(" from ", out);
        write_quoted(to, source);
    }
    fprintf(
        out,
        ".\n\nTested against the reference to within %s, with frames of 1/%.5g s to 1/%.5g s, in ",
        spell_length(plan->within, false).text, plan->tick_rate, plan->fastest_rate);
    fputs(json_is_true(json_object_get(job->language, "float32")) ? "float32" : "float64", out);
    fputs(job->table ? ". Each round gives its own speed and range" : ": ", out);
    if (!job->table) {
        write_test(to, plan->rounds);
    }
    fputs(". A longer frame is split into such steps. Other speeds, longer ranges and much other "
          "wind are not tested.\n",
          out);
    fputs(json_is_true(json_object_get(to->values, "airspeed")) ? "\nIt has: gravity, wind"
                                                                : "\nIt has: gravity",
          out);
    write_effects(out, ", ", plan->effects);
    fputc('.', out);
    if (!job->table && plan->rounds->left_out) {
        write_effects(out, " Too small to matter there: ", plan->rounds->left_out);
        fputc('.', out);
    }
    fprintf(out, "\n\nDownrange is %c%c and up is %c%c. Times are in seconds, and lengths in ",
            plan->forward_sign < 0 ? '-' : '+', 'x' + plan->forward_axis,
            plan->up_sign < 0 ? '-' : '+', 'x' + plan->up_axis);
    fprintf(out, plan->unit_name ? "%s" : "units of %s",
            plan->unit_name ? plan->unit_name : spell_length(plan->length_unit, false).text);
    fputs(". To test it in your game, log the states and give the log to ballref check, with the "
          "axes ",
          out);
    write_quoted(to, job->axes);
    fputs(".\n\nThis file is yours, to use and change under any terms, in closed games too.\n",
          out);
    keep_text(to, "head");
}

static json_t *features_of(const export_job *job)
{
    const bref_export *plan = job->plan;
    const unsigned has = plan->effects;
    const bool curve = has & BREF_EXPORT_DRAG_CURVE;
    const bool drag = has & BREF_EXPORT_DRAG;
    const bool air = has & BREF_EXPORT_LAYERED_AIR;
    const bool turns = has & (BREF_EXPORT_LIFT | BREF_EXPORT_CORIOLIS);
    const struct {
        const char *name;
        bool on;
    } features[] = {
        {"always", true},
        {"many", job->table},
        {"trapezoid", plan->scheme == BREF_EXPORT_TRAPEZOID},
        {"midpoint", plan->scheme == BREF_EXPORT_MIDPOINT},
        {"rk4", plan->scheme == BREF_EXPORT_RK4},
        {"drag", drag},
        {"curve", curve},
        {"constant_drag", drag && !curve},
        {"air", air},
        {"damping", has & BREF_EXPORT_DAMPING},
        {"coriolis", has & BREF_EXPORT_CORIOLIS},
        {"lift", has & BREF_EXPORT_LIFT},
        {"drift", has & BREF_EXPORT_SPIN_DRIFT},
        {"zones", has & BREF_EXPORT_WIND_ZONES},
        {"layers", has & BREF_EXPORT_WIND_LAYERS},
        {"varied", has & (BREF_EXPORT_WIND_ZONES | BREF_EXPORT_WIND_LAYERS)},
        {"airspeed", has & (BREF_EXPORT_DRAG | BREF_EXPORT_LIFT)},
        {"table", curve || has & BREF_EXPORT_WIND_LAYERS},
        {"powers", air || has & BREF_EXPORT_SPIN_DRIFT},
        {"x", turns || plan->up_axis == 0},
        {"y", turns || plan->up_axis == 1},
        {"z", turns || plan->up_axis == 2},
    };
    json_t *values = must_have(json_object());

    for (size_t i = 0; i < sizeof features / sizeof *features; i++) {
        json_object_set_new(values, features[i].name, json_boolean(features[i].on));
    }
    return values;
}

static int digits_for(const bref_export *plan)
{
    double longest = 0;
    for (size_t i = 0; i < plan->round_count; i++) {
        longest = fmax(longest, plan->rounds[i].greatest_speed * plan->rounds[i].time);
    }
    const double digits = ceil(log10(longest / plan->within)) + GUARD_DIGITS;
    return (int)fmin(fmax(digits, LEAST_DIGITS), MOST_DIGITS);
}

json_t *export_describe(const export_job *job)
{
    const bref_export *plan = job->plan;
    writer to = {.job = job, .values = features_of(job), .digits = digits_for(plan)};
    const double wind[] = {plan->wind.x, plan->wind.y, plan->wind.z};
    const int up = plan->up_axis;

    json_object_set_new(to.values, "up", json_sprintf("%c", 'x' + up));
    json_object_set_new(to.values, "next", json_sprintf("%c", 'x' + (up + 1) % 3));
    json_object_set_new(to.values, "last", json_sprintf("%c", 'x' + (up + 2) % 3));
    json_object_set_new(to.values, "height",
                        json_sprintf("%ss.%c", plan->up_sign < 0 ? "-" : "", 'x' + up));
    json_object_set_new(
        to.values, "forward",
        json_sprintf("%ss.%c", plan->forward_sign < 0 ? "-" : "", 'x' + plan->forward_axis));
    start_text(&to.text);
    for (int axis = 0; axis < 3; axis++) {
        fputs(axis ? "; " : "new Vector: ", to.text.stream);
        write_real(&to, wind[axis]);
    }
    keep_text(&to, "wind");
    write_constants(&to);
    write_head(&to);
    return to.values;
}

char *export_summary(const bref_export *plan)
{
    const bref_export_round *round = plan->rounds;
    double worst = 0;

    for (size_t i = 0; i < plan->round_count; i++) {
        worst = fmax(worst, plan->rounds[i].worst_miss);
    }
    if (plan->round_count > 1) {
        return text_format("%zu rounds by %s at %g Hz: worst miss %s", plan->round_count,
                           SCHEMES[plan->scheme], plan->tick_rate, spell_length(worst, false).text);
    }
    return text_format("%s at %g Hz, %d step%s a tick, %zu point%s of drag: worst miss %s",
                       SCHEMES[plan->scheme], plan->tick_rate, round->substeps,
                       round->substeps == 1 ? "" : "s", round->drag_points,
                       round->drag_points == 1 ? "" : "s", spell_length(worst, false).text);
}
