/* The columns of a sweep's lines, and their text. */
#include "cli/sweep/sweep.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define OF(member) offsetof(bref_shot_result, member)

/* The first are in the order of RESULT_RANGE, RESULT_PATH and RESULT_WINDAGE. */
static const sweep_result RESULTS[] = {
    {{"range", "Range", KIND_DISTANCE}, OF(row.range), ALWAYS},
    {{"time", "Time", KIND_TIME}, OF(row.time), ALWAYS},
    {{"x", NULL, KIND_POSITION}, OF(row.position.x), ALWAYS},
    {{"y", NULL, KIND_POSITION}, OF(row.position.y), ALWAYS},
    {{"z", NULL, KIND_POSITION}, OF(row.position.z), ALWAYS},
    {{"vx", NULL, KIND_SPEED}, OF(row.velocity.x), ALWAYS},
    {{"vy", NULL, KIND_SPEED}, OF(row.velocity.y), ALWAYS},
    {{"vz", NULL, KIND_SPEED}, OF(row.velocity.z), ALWAYS},
    {{"path", "Path", KIND_OFFSET}, OF(row.path), ALWAYS},
    {{"drop", "Drop", KIND_OFFSET}, OF(row.drop), ALWAYS},
    {{"windage", "Windage", KIND_OFFSET}, OF(row.windage), ALWAYS},
    {{"spin_drift", NULL, KIND_OFFSET}, OF(row.spin_drift), ALWAYS},
    {{"speed", "Speed", KIND_SPEED}, OF(row.speed), ALWAYS},
    {{"mach", "Mach", KIND_RATIO}, OF(row.mach), ALWAYS},
    {{"error", "Error", KIND_LENGTH}, OF(row.error), WITH_BOUND},
    {{"altitude", "Altitude", KIND_POSITION}, OF(row.altitude), WITH_EARTH},
    {{"latitude", "Latitude", KIND_COORDINATE}, OF(row.latitude), WITH_EARTH},
    {{"longitude", "Longitude", KIND_COORDINATE}, OF(row.longitude), WITH_EARTH},
    {{"elevation", "Elevation", KIND_MRAD}, OF(elevation), WITH_AIM},
    {{"bearing", "Bearing", KIND_MRAD}, OF(bearing), WITH_AIM},
    {{"miss", "Miss", KIND_OFFSET}, OF(miss.size), WITH_GAME},
    {{"miss_up", "Miss up", KIND_OFFSET}, OF(miss.up), WITH_GAME},
    {{"miss_right", NULL, KIND_OFFSET}, OF(miss.right), WITH_GAME},
};

size_t sweep_choose_results(const cli_request *request, const sweep_plan *plan,
                            const sweep_result *chosen[])
{
    const bool met[] = {
        [ALWAYS] = true,
        [WITH_BOUND] = cli_value(request, "bound"),
        [WITH_EARTH] = sweep_has(request, plan, "earth"),
        [WITH_AIM] = sweep_has(request, plan, "zero") || sweep_has(request, plan, "target"),
        [WITH_GAME] = sweep_has(request, plan, "model"),
    };
    size_t count = 0;

    for (size_t i = 0; i < sizeof RESULTS / sizeof *RESULTS; i++) {
        if (met[RESULTS[i].when]) {
            chosen[count++] = &RESULTS[i];
        }
    }
    return count;
}

static quantity_kind kind_of(const axis *varied)
{
    static const quantity_kind kinds[] = {
        [BREF_NUMBER] = KIND_NUMBER,
        [BREF_LENGTH] = KIND_POSITION,
        [BREF_SPEED] = KIND_SPEED,
        [BREF_ACCELERATION] = KIND_ACCELERATION,
        [BREF_TIME] = KIND_TIME,
        [BREF_FREQUENCY] = KIND_FREQUENCY,
        [BREF_ANGLE] = KIND_DEGREES,
        [BREF_MASS] = KIND_MASS,
        [BREF_DENSITY] = KIND_DENSITY,
        [BREF_PRESSURE] = KIND_PRESSURE,
        [BREF_TEMPERATURE] = KIND_TEMPERATURE,
        [BREF_ENERGY] = KIND_ENERGY,
        [BREF_FRACTION] = KIND_PERCENT,
    };
    const quantity_kind kind =
        varied->kind == AXIS_WORDS ? KIND_TEXT : kinds[varied->key->dimension];
    const bool spanned = varied->kind == AXIS_GRID || axis_is_random(varied);
    const double size = fmax(fabs(varied->first), fabs(varied->second));

    if (kind == KIND_POSITION && spanned) {
        return size < 1 ? KIND_OFFSET : size >= 50 ? KIND_DISTANCE : kind;
    }
    return kind == KIND_DEGREES && spanned && size < 0.05 ? KIND_MRAD : kind;
}

sheet *sweep_sheet(const cli_request *request, const sweep_plan *plan)
{
    const sweep_result *results[SWEEP_MOST_COLUMNS];
    const size_t count = sweep_choose_results(request, plan, results);
    sheet *rows = sheet_new(NULL, 0);

    for (const axis *varied = plan->axes; varied < plan->axes + plan->axis_count; varied++) {
        char *name = text_format("in_%s", varied->key->name);
        for (char *dash = NULL; (dash = strchr(name, '-'));) {
            *dash = '_';
        }
        sheet_add_column(rows, name, varied->key->name, kind_of(varied));
        free(name);
    }
    for (size_t i = 0; i < count; i++) {
        sheet_add_column(rows, results[i]->column.name, results[i]->column.heading,
                         results[i]->column.kind);
    }
    return rows;
}

void sweep_add_lines(sheet *rows, const sweep_plan *plan, const sweep_block *block)
{
    for (size_t i = 0; i < block->count; i++) {
        const double *line = block->lines + i * block->width;
        for (size_t cell = 0; cell < plan->axis_count; cell++) {
            if (plan->axes[cell].kind == AXIS_WORDS) {
                sheet_add_text(rows, plan->axes[cell].words[(size_t)line[cell]]);
            } else {
                sheet_add(rows, line[cell]);
            }
        }
        sheet_add_all(rows, line + plan->axis_count, block->width - plan->axis_count);
    }
}
