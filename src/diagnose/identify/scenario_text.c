/* A scenario's keys, written back as a file. */
#include "core/drag_curve.h"
#include "diagnose/identify/identified.h"
#include "input/quantity.h"

#include <stdlib.h>
#include <string.h>

/* Twelve digits keep a flight of a kilometre to a nanometre. */
static void write_quantity(double value, bref_dimension dimension, FILE *out)
{
    const bool is_share = dimension == BREF_FRACTION;
    char digits[32];

    snprintf(digits, sizeof digits, "%.12g", (is_share ? 100 * value : value) + 0.0);
    for (char *mark = digits; (mark = strchr(mark, ','));) { /* of the host's locale */
        *mark = '.';
    }
    fprintf(out, "%s%s", digits, is_share ? "%" : bref_si_unit(dimension));
}

static void write_list(const double *values, size_t count, bref_dimension dimension, FILE *out)
{
    for (size_t i = 0; i < count; i++) {
        fputs(i ? ", " : "", out);
        write_quantity(values[i], dimension, out);
    }
}

static void write_drag(const bref_scenario *scenario, FILE *out)
{
    static const char *const plain[] = {[BREF_DRAG_NONE] = "none",
                                        [BREF_DRAG_QUADRATIC] = "quadratic",
                                        [BREF_DRAG_CONSTANT] = "constant"};

    if (scenario->drag <= BREF_DRAG_CONSTANT) {
        fputs(plain[scenario->drag], out);
    } else if (scenario->drag == BREF_DRAG_MEASURED) {
        /* The file may be saved in another folder. */
        char *whole = scenario->drag_path ? realpath(scenario->drag_path, NULL) : NULL;
        fputs(whole ? whole : "the curve that was set from memory", out);
        free(whole);
    } else {
        fprintf(out, "%s%s", bref_drag_table_of(scenario->family)->name,
                scenario->drag == BREF_DRAG_POWER_BANDS ? "-bands" : "");
    }
}

static void write_bc(const bref_scenario *scenario, FILE *out)
{
    const bref_bc_bands *bands = &scenario->bands;

    for (size_t i = bands->count; i > 0; i--) {
        write_quantity(bands->bc[i], BREF_NUMBER, out);
        fputs(bands->interpolated ? " at " : " above ", out);
        write_quantity(bands->above[i - 1], BREF_SPEED, out);
        fputs(i > 1 || !bands->interpolated ? ", " : "", out);
    }
    if (!bands->count || !bands->interpolated) {
        write_quantity(bands->count ? bands->bc[0] : scenario->bc, BREF_NUMBER, out);
    }
}

static void write_winds(const bref_wind_list *winds, FILE *out)
{
    for (size_t i = 0; i < winds->count; i++) {
        const bref_vec3 wind = winds->wind[i];
        fputs(i ? ", " : "", out);
        write_quantity(hypot(wind.x, wind.z), BREF_SPEED, out);
        fputs(" from ", out);
        write_quantity(M_PI + atan2(wind.z, wind.x), BREF_ANGLE, out);
        fputs(" up ", out);
        write_quantity(wind.y, BREF_SPEED, out);
        fputs(" at ", out);
        write_quantity(winds->at[i], BREF_LENGTH, out);
    }
}

static void write_slips(unsigned slips, FILE *out)
{
    for (unsigned bit = 0; BREF_SLIP_NAMES[bit]; bit++) {
        if (slips & 1U << bit) {
            fprintf(out, "%s%s", slips & ((1U << bit) - 1) ? ", " : "", BREF_SLIP_NAMES[bit]);
        }
    }
    fputs(slips ? "" : "none", out);
}

static void write_value(const bref_scenario *scenario, bref_key_id key, FILE *out)
{
    const bref_key_rule *rule = &BREF_KEYS[key];
    union {
        double numbers[3];
        bref_switch word; /* as wide as every other enum */
    } value;

    switch (key) {
    case KEY_DRAG:
        write_drag(scenario, out);
        break;
    case KEY_BC:
        write_bc(scenario, out);
        break;
    case KEY_WIND_ZONES:
    case KEY_WIND_LAYERS:
        write_winds(key == KEY_WIND_ZONES ? scenario->wind_zones : scenario->wind_layers, out);
        break;
    case KEY_MODEL:
        fputs(scenario->model, out);
        break;
    case KEY_FRAME_TIMES:
        write_list(scenario->frame_times, scenario->frame_count, BREF_TIME, out);
        break;
    case KEY_SLIPS:
        write_slips(scenario->slips, out);
        break;
    default: {
        const size_t count = rule->about.numeric ? 1 : 3;
        memcpy(&value, (const char *)scenario + rule->field,
               rule->words ? sizeof value.word : count * sizeof(double));
        if (rule->words) {
            fputs(rule->words[value.word], out);
        } else {
            write_list(value.numbers, count,
                       key == KEY_SHOOTER_VELOCITY ? BREF_SPEED : rule->about.dimension, out);
        }
    }
    }
}

char *bref_scenario_text(const bref_scenario *scenario)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);

    if (!out) {
        return NULL;
    }
    fputs("# The game as ballref check identified it. ballref tick replays it.\n", out);
    for (bref_key_id key = 0; key < KEY_SHOTS; key++) { /* the keys of scenes follow */
        if (bref_given(scenario, key) && key != KEY_CLICK) {
            fprintf(out, "%s = ", BREF_KEYS[key].about.name);
            write_value(scenario, key, out);
            fputc('\n', out);
        }
    }
    const bool failed = ferror(out);
    if (fclose(out) != 0 || failed) {
        free(text);
        return NULL;
    }
    return text;
}
