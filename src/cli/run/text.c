/* A run, for people. */
#include "cli/run/run.h"

#include <math.h>

enum { MOST_EVENTS = 12 };

/* "19 cm low", "3 cm long and 2 cm left". What is under a hundredth of the whole is left out. */
static void print_miss(FILE *out, bref_miss miss, bool by_time, bool imperial)
{
    static const char *const SIDES[][2] = {{"long", "short"}, {"high", "low"}, {"right", "left"}};
    const double offsets[] = {miss.along, miss.up, miss.right};
    const char *joint = "";

    if (!(miss.size >= 1e-6) || by_time) {
        fputs(isnan(miss.size)   ? "unknown"
              : miss.size < 1e-6 ? "under 1 um"
                                 : spell_length(miss.size, imperial).text,
              out);
        return;
    }
    for (int i = 0; i < 3; i++) {
        if (fabs(offsets[i]) > miss.size / 100) {
            fprintf(out, "%s%s %s", joint, spell_length(fabs(offsets[i]), imperial).text,
                    SIDES[i][offsets[i] < 0]);
            joint = " and ";
        }
    }
}

static void print_tick_miss(FILE *out, const char *label, const bref_tick_miss *at, bool by_time,
                            bool imperial)
{
    fprintf(out, "  %s at %s: ", label,
            by_time ? spell_quantity(at->time, KIND_TIME, imperial).text
                    : spell_quantity(at->range, KIND_DISTANCE, imperial).text);
    print_miss(out, at->miss, by_time, imperial);
    if (!by_time) {
        fprintf(out, " (%.3f mrad)", 1e3 * atan2(at->miss.size, at->range));
    }
    fputs("; stepping error ", out);
    print_miss(out, at->stepping, by_time, imperial);
    fputs(", model error ", out);
    print_miss(out, at->physics, by_time, imperial);
    fputc('\n', out);
}

static void print_tick_check(const run_result *result, bool imperial, FILE *out)
{
    const bref_tick_check *tick = &result->tick;

    fprintf(out, "Per-tick model: %s at %g Hz, %s%s\n", tick->model, tick->tick_rate,
            tick->aimed_itself ? "aimed by its own physics" : "from the same bore",
            tick->evidence == BREF_READ_ONLY ? " (its rule was read from source, not run)" : "");
    if (result->tick_status != BREF_OK) {
        fprintf(out, "  no result: %s\n", result->tick_error.message);
        return;
    }
    if (tick->aimed_itself) {
        fprintf(out, "  its elevation: %s\n",
                spell_quantity(tick->elevation, KIND_MRAD, imperial).text);
    }
    if (tick->worst.time != tick->last.time) {
        print_tick_miss(out, "worst", &tick->worst, tick->by_time, imperial);
    }
    if (tick->last.time > 0) {
        print_tick_miss(out, tick->by_time ? "apart" : "miss", &tick->last, tick->by_time,
                        imperial);
    }
    if (tick->falls_short) {
        fputs("  it falls short of the later rows\n", out);
    }
}

void run_print_checks(const run_result *result, bool imperial, FILE *out)
{
    const bref_published_check *check = &result->published;

    if (check->verdict == BREF_NOT_COVERED) {
        fprintf(out, "Published tables: not covered: %s\n", check->reason);
    } else {
        fprintf(out, "Published tables: %s against %s, scaled to this round\n",
                check->verdict == BREF_PASS ? "pass" : "FAIL", check->source);
        fprintf(out,
                "  %zu rows, Mach %.2f to %.2f; at worst %+.2f %% in distance flown, of %.2f %% "
                "allowed\n",
                check->row_count, check->mach_from, check->mach_to,
                100 * check->difference / check->distance, 100 * check->allowed / check->distance);
    }
    print_tick_check(result, imperial, out);
    if (result->has_reach) {
        fprintf(out, "Greatest reach: %s, at an elevation of %s, after %s\n",
                spell_quantity(result->reach.distance, KIND_DISTANCE, imperial).text,
                spell_quantity(result->reach.elevation, KIND_DEGREES, imperial).text,
                spell_quantity(result->reach.time, KIND_TIME, imperial).text);
    }
    if (result->has_point_blank) {
        const bref_point_blank *blank = &result->point_blank;
        fprintf(out, "Point-blank range: %s to %s, with a zero at %s\n",
                spell_quantity(blank->near_range, KIND_DISTANCE, imperial).text,
                spell_quantity(blank->far_range, KIND_DISTANCE, imperial).text,
                spell_quantity(blank->zero, KIND_DISTANCE, imperial).text);
    }
}

static void print_conditions(const bref_trajectory *trajectory, bool imperial)
{
    const bref_launch *launch = &trajectory->launch;
    const bref_air_state *air = &trajectory->air;
    const bool steep = fabs(launch->elevation) > 0.1;

    printf("Launch: %s, elevation %s (%s)",
           spell_quantity(launch->speed, KIND_SPEED, imperial).text,
           spell_quantity(launch->elevation, KIND_MRAD, imperial).text,
           spell_quantity(launch->elevation, steep ? KIND_DEGREES : KIND_MOA, imperial).text);
    if (launch->bearing != 0) {
        printf(", bearing %s", spell_quantity(launch->bearing, KIND_MRAD, imperial).text);
    }
    if (trajectory->stability > 0) {
        printf(", stability %.2f", trajectory->stability);
    }
    printf("\nAir: %s, %s, %.0f %% humidity, %s\n\n",
           spell_quantity(air->temperature, KIND_TEMPERATURE, imperial).text,
           spell_quantity(air->pressure, KIND_PRESSURE, imperial).text, 100 * air->humidity,
           spell_quantity(air->density, KIND_DENSITY, imperial).text);
}

static void print_events(const bref_trajectory *trajectory, bool imperial)
{
    for (size_t i = 0; i < trajectory->event_count && i < MOST_EVENTS; i++) {
        const bref_event *event = &trajectory->events[i];
        const bool vertical = fabs(event->row.range) < 1e-2 * fabs(event->row.path);
        printf("%s%s at %s", i ? "; " : "Events: ", event_name(event->kind),
               vertical ? spell_quantity(event->row.time, KIND_TIME, imperial).text
                        : spell_quantity(event->row.range, KIND_DISTANCE, imperial).text);
        if (event->kind == BREF_EVENT_APEX) {
            printf(" (%s above the muzzle)",
                   spell_length(event->row.altitude - trajectory->rows[0].altitude, imperial).text);
        }
    }
    fputs(trajectory->event_count > MOST_EVENTS ? "; and more\n"
          : trajectory->event_count             ? "\n"
                                                : "",
          stdout);
}

void run_print_table(const run_result *result, bool imperial)
{
    const bref_trajectory *trajectory = result->trajectory;
    sheet *rows = sheet_new(NULL, 0);

    rows_add_columns(rows, trajectory);
    for (size_t i = 0; i < trajectory->row_count; i++) {
        rows_add(rows, trajectory, &trajectory->rows[i]);
    }
    print_conditions(trajectory, imperial);
    sheet_write_table(rows, stdout, imperial);
    sheet_free(rows);
    shooter_print_table(&result->shooter, trajectory, imperial);
    putchar('\n');
    print_events(trajectory, imperial);
    run_print_checks(result, imperial, stdout);
    if (result->budget) {
        sheet *budget = run_budget_sheet(result, KIND_OFFSET);
        puts("\nHow far each effect moves the point of impact, from the same bore. One that the "
             "scenario lacks is 0.\n");
        sheet_write_table(budget, stdout, imperial);
        sheet_free(budget);
    }
}
