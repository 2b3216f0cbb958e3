/* The columns of a sweep's lines, and their text. */
#include "cli/sweep/sweep.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define OF(member) offsetof(bref_shot_result, member)

typedef enum condition { ALWAYS, WITH_BOUND, WITH_EARTH, WITH_AIM, WITH_GAME } condition;

static const struct {
    sheet_column column;
    size_t offset;
    condition when;
} RESULTS[] = {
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
    {{"miss_along", NULL, KIND_OFFSET}, OF(miss.along), WITH_GAME},
};
enum { RESULT_COUNT = sizeof RESULTS / sizeof *RESULTS };

static quantity_kind kind_of(const bref_axis *axis)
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
        axis->kind == BREF_AXIS_WORDS ? KIND_TEXT : kinds[key_named(axis->key)->dimension];
    const bool spanned = axis->kind != BREF_AXIS_LIST;
    const double size = fmax(fabs(axis->first), fabs(axis->second));

    if (kind == KIND_POSITION && spanned) {
        return size < 1 ? KIND_OFFSET : size >= 50 ? KIND_DISTANCE : kind;
    }
    return kind == KIND_DEGREES && spanned && size < 0.05 ? KIND_MRAD : kind;
}

static void add_input(sweep_columns *columns, const bref_axis *axis, sweep_column source)
{
    char *name = text_format("in_%s", axis->key);

    for (char *dash = NULL; (dash = strchr(name, '-'));) {
        *dash = '_';
    }
    sheet_add_column(columns->rows, name, axis->key, kind_of(axis));
    columns->items[columns->count++] = source;
    free(name);
}

static bool name_is_taken(const sheet *headings, const char *name)
{
    bool taken = !*name;

    for (size_t i = 0; i < sheet_column_count(headings); i++) {
        taken = taken || strcmp(sheet_column_at(headings, i)->name, name) == 0;
    }
    for (size_t i = 0; i < RESULT_COUNT; i++) {
        const sheet_column *result = &RESULTS[i].column;
        const size_t length = strlen(result->name);
        taken = taken || (strncmp(name, result->name, length) == 0 &&
                          strcmp(name + length, kind_suffix(result->kind)) == 0);
    }
    return taken;
}

/* A name or an id keeps its own heading, unless another column has that. */
static void add_label(sweep_columns *columns, const char *heading, size_t place)
{
    char *name = name_is_taken(columns->rows, heading)
                     ? text_format("column_%zu_%s", place + 1, heading)
                     : text_format("%s", heading);

    sheet_add_column(columns->rows, name, heading, KIND_TEXT);
    columns->items[columns->count++] = (sweep_column){FROM_TABLE, place};
    free(name);
}

static void add_inputs(sweep_columns *columns, const sweep_job *job)
{
    size_t value = 0;

    for (; value < job->plan.axis_count; value++) {
        const bref_axis *axis = &job->axes[value];
        add_input(columns, axis,
                  (sweep_column){axis->kind == BREF_AXIS_WORDS ? FROM_WORD : FROM_VALUE, value});
    }
    for (size_t i = 0; job->table && i < job->table->column_count; i++) {
        const bref_shot_column *column = &job->table->columns[i];
        if (!column->key) {
            add_label(columns, column->heading, i);
        } else if (column->numbers) {
            add_input(columns, &(bref_axis){.key = column->key, .kind = BREF_AXIS_LIST},
                      (sweep_column){FROM_VALUE, value++});
        } else {
            add_input(columns, &(bref_axis){.key = column->key, .kind = BREF_AXIS_WORDS},
                      (sweep_column){FROM_TABLE, i});
        }
    }
}

sweep_columns columns_new(const sweep_job *job)
{
    const size_t inputs = job->plan.axis_count + (job->table ? job->table->column_count : 0);
    const bool met[] = {
        [ALWAYS] = true,
        [WITH_BOUND] = job->plan.options.bound,
        [WITH_EARTH] = bref_sweep_has(job->sweep, "earth"),
        [WITH_AIM] = bref_sweep_has(job->sweep, "zero") || bref_sweep_has(job->sweep, "target"),
        [WITH_GAME] = bref_sweep_has(job->sweep, "model"),
    };
    sweep_columns columns = {sheet_new(NULL, 0), 0, inputs,
                             must_have(calloc(inputs + RESULT_COUNT, sizeof(sweep_column)))};

    add_inputs(&columns, job);
    for (size_t i = 0; i < RESULT_COUNT; i++) {
        if (met[RESULTS[i].when]) {
            sheet_add_columns(columns.rows, &RESULTS[i].column, 1);
            columns.items[columns.count++] = (sweep_column){FROM_RESULT, RESULTS[i].offset};
        }
    }
    return columns;
}

void columns_release(sweep_columns *columns)
{
    sheet_free(columns->rows);
    free(columns->items);
}

double column_number(const sweep_column *column, const double values[],
                     const bref_shot_result *result)
{
    double number = NAN;

    if (column->source != FROM_RESULT) {
        number = values[column->place];
    } else if (result->status == BREF_OK) {
        memcpy(&number, (const char *)result + column->place, sizeof number);
    }
    return number;
}

static void add_line(const sweep_columns *columns, const sweep_job *job, uint64_t shot,
                     const double values[], const bref_shot_result *result)
{
    const sweep_column *column = columns->items;
    double numbers[RESULT_COUNT];

    for (; column < columns->items + columns->first_result; column++) {
        if (column->source == FROM_VALUE) {
            sheet_add(columns->rows, values[column->place]);
        } else {
            sheet_add_text(columns->rows,
                           column->source == FROM_WORD
                               ? job->axes[column->place].words[(size_t)values[column->place]]
                               : bref_shot_table_cell(job->table,
                                                      bref_sweep_table_row(job->sweep, shot),
                                                      column->place));
        }
    }
    for (size_t i = 0; i < columns->count - columns->first_result; i++) {
        numbers[i] = column_number(column + i, values, result);
    }
    sheet_add_all(columns->rows, numbers, columns->count - columns->first_result);
}

void columns_add_lines(const sweep_columns *columns, const sweep_job *job,
                       const bref_sweep_block *block)
{
    for (size_t i = 0; i < block->count; i++) {
        add_line(columns, job, block->first + i, block->values + i * block->value_count,
                 &block->results[i]);
    }
}
