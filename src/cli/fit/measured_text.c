#include "cli/fit/measured.h"

#include <math.h>

enum { MOST_LINES_NAMED = 12 };

static const struct {
    const char *name, *words;
    quantity_kind kind;
} READINGS[] = {
    [BREF_READING_SPEED] = {"speed", "speed", KIND_SPEED},
    [BREF_READING_PATH] = {"path", "height above the line of sight", KIND_OFFSET},
    [BREF_READING_DROP] = {"drop", "height above the bore line", KIND_OFFSET},
    [BREF_READING_TIME] = {"time", "time of flight", KIND_TIME},
    [BREF_READING_HEIGHT] = {"height", "a track", KIND_POSITION},
    [BREF_READING_DISTANCE] = {"distance", "a track", KIND_POSITION},
};

quantity_kind measured_kind(const bref_calibration *fit)
{
    return fit->angular ? KIND_MRAD : READINGS[fit->reading].kind;
}

const char *measured_name(bref_reading reading)
{
    return READINGS[reading].name;
}

static void print_target(const bref_calibration *fit, const char *margin, bool imperial)
{
    if (fit->curve) {
        printf("%sCd from Mach %g to %g, with its 95 %% band.\n", margin, fit->curve->mach,
               fit->curve[fit->curve_count - 1].mach);
        return;
    }
    const bool is_speed = fit->target == BREF_CALIBRATE_SPEED;
    const shown_unit unit = kind_unit(is_speed ? KIND_SPEED : KIND_NUMBER, imperial);
    const char *blank = is_speed ? " " : "";
    printf("%s = %.5g%s%s\n\nIts standard uncertainty is %.2g, and its 95 %% interval %.5g to "
           "%.5g.\n",
           bref_calibration_target_name(fit->target), fit->value.value / unit.size, blank,
           unit.name, fit->value.sd / unit.size, fit->value.low / unit.size,
           fit->value.high / unit.size);
}

static size_t count_rows(const bref_calibration *fit, bref_row_use use)
{
    size_t count = 0;
    for (size_t i = 0; i < fit->count; i++) {
        count += fit->points[i].use == use;
    }
    return count;
}

/* Such as "lines 7, 12 to 30". */
static void print_lines(const bref_calibration *fit, bref_row_use use)
{
    const bref_measurement *end = fit->points + fit->count;
    int named = 0;

    fputs(count_rows(fit, use) == 1 ? "line" : "lines", stdout);
    for (const bref_measurement *point = fit->points; point < end; point++) {
        const int first = point->line;
        if (point->use != use) {
            continue;
        }
        if (named == MOST_LINES_NAMED) {
            fputs(" and more", stdout);
            return;
        }
        while (point + 1 < end && point[1].use == use) {
            point++;
        }
        printf("%s %d", named++ ? "," : "", first);
        if (point->line > first) {
            printf(" to %d", point->line);
        }
    }
}

static void print_rows(const bref_calibration *fit, const char *margin, bool imperial)
{
    static const char *const WHY[] = {
        [BREF_ROW_NOISY] = "Counted little, for their noise",
        [BREF_ROW_OUTLIER] = "Left out as far from the others",
        [BREF_ROW_LATE] = "Left out, as the track ends in noisy returns that read too fast",
        [BREF_ROW_NO_SNR] = "Left out for want of an SNR"};
    const shown_unit unit = kind_unit(measured_kind(fit), imperial);
    const size_t used = count_rows(fit, BREF_ROW_USED) + count_rows(fit, BREF_ROW_NOISY);

    printf("%sFitted to %zu value%s of %s, with a scatter of %.2g %s%s.\n", margin, used,
           used == 1 ? "" : "s", READINGS[fit->reading].words, fit->scatter / unit.size, unit.name,
           fit->from_rounding ? ", which is only their rounding"
           : fit->grows       ? ", growing with range"
                              : "");
    for (bref_row_use use = BREF_ROW_NOISY; use <= BREF_ROW_NO_SNR; use++) {
        if (count_rows(fit, use) > 0) {
            printf("%s%s: ", margin, WHY[use]);
            print_lines(fit, use);
            puts(".");
        }
    }
}

static void print_others(const bref_calibration *fit, const char *margin, bool imperial)
{
    const bool is_for_speed = fit->target == BREF_CALIBRATE_SPEED;
    const bool shows_only_climb = fit->reading == BREF_READING_HEIGHT && isnan(fit->elevation.sd) &&
                                  !isnan(fit->elevation.value);
    const struct {
        const char *name;
        bref_estimate estimate;
        quantity_kind kind;
    } others[] = {{is_for_speed       ? bref_calibration_target_name(fit->drag_kind)
                   : shows_only_climb ? "vertical speed"
                                      : "launch speed",
                   is_for_speed ? fit->drag : fit->speed, is_for_speed ? KIND_NUMBER : KIND_SPEED},
                  {"elevation", fit->elevation, KIND_DEGREES},
                  {"time of release", fit->release, KIND_TIME},
                  {"height at the launch", fit->height, KIND_POSITION}};

    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        const shown_unit unit = kind_unit(others[i].kind, imperial);
        if (!isnan(others[i].estimate.sd)) {
            printf("%sThe %s was fitted too: %s, with an uncertainty of %.2g%s%s.\n", margin,
                   others[i].name,
                   spell_quantity(others[i].estimate.value, others[i].kind, imperial).text,
                   others[i].estimate.sd / unit.size, *unit.name ? " " : "", unit.name);
        }
    }
    if (!isnan(fit->drag_per_speed)) {
        const shown_unit speed = kind_unit(KIND_SPEED, imperial);
        printf("The given speed is taken as exact: 1 %s more would move the %s by %+.2g.\n",
               speed.name, bref_calibration_target_name(fit->target),
               fit->drag_per_speed * speed.size);
    }
    if (fit->speed.value == 0) {
        printf("%sIt is taken to fall from rest.\n", margin);
    }
    if (is_for_speed && shows_only_climb) {
        puts("Heights alone show only the vertical speed: give the elevation of a slanting throw.");
    }
    if (!isnan(fit->origin) && isnan(fit->release.sd)) {
        printf("%sThe launch is taken to be at the first row, since that is far from zero.\n",
               margin);
    }
}

void measured_print_text(const bref_calibration *fit, const char *margin, bool imperial)
{
    print_target(fit, margin, imperial);
    print_rows(fit, margin, imperial);
    print_others(fit, margin, imperial);
}
