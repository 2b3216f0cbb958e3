#include "input/drag_file.h"

#include "base/array.h"
#include "base/error.h"
#include "input/columns.h"
#include "input/words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_POINTS = 3 };
static const double LARGEST_MACH = 50;
static const double LARGEST_CD = 10;

typedef struct curve {
    const bref_column *mach, *cd;
} curve;

/* The title of a .drg file: maker, name, mass (kg), diameter (m), length (m), remark. The name may
 * hold commas, so the sizes are the last three numbers in a row. */
static bool read_drg_title(const char *line, bref_drag_file *out)
{
    double sizes[3] = {0};
    size_t run = 0;
    bool found = false;
    for (const char *gap = strpbrk(line, ",;\t"); gap;) {
        char field[64] = "";
        const size_t length = strcspn(gap + 1, *gap == ',' ? "," : ";\t");
        memcpy(field, gap + 1, length < sizeof field ? length : 0);
        gap = gap[1 + length] ? gap + 1 + length : NULL;

        memmove(sizes, sizes + 1, 2 * sizeof *sizes);
        const bool number = bref_quantity_parse(field, BREF_NUMBER, &sizes[2], NULL) == BREF_OK;
        run = number && sizes[2] >= 0 && sizes[2] < 1000 ? run + 1 : 0;
        if (run >= 3 && sizes[1] < 1) {
            /* Curves of a shape rather than of one bullet fill all three with the same dummy. */
            const bool dummy = sizes[0] == sizes[1] && sizes[1] == sizes[2];
            out->mass = dummy ? 0 : sizes[0];
            out->diameter = dummy ? 0 : sizes[1];
            out->length = dummy ? 0 : sizes[2];
            found = true;
        }
    }
    return found;
}

/* How many steps go against the column's general direction, or nowhere. */
static size_t disorder(const bref_table *table, const bref_column *column)
{
    size_t rises = 0;
    size_t falls = 0;
    for (size_t i = 1; i < table->row_count; i++) {
        rises += column->values[i] > column->values[i - 1];
        falls += column->values[i] < column->values[i - 1];
    }
    return table->row_count - 1 - (rises > falls ? rises : falls);
}

static double span(const bref_table *table, const bref_column *column)
{
    return fabs(column->values[table->row_count - 1] - column->values[0]);
}

/* Without headings Mach is the column that is in order, and that spans far more if both are. */
static bref_status tell_apart(const bref_table *table, bool drg, curve *out, bref_error *err)
{
    const bref_column *first = &table->columns[0];
    const bref_column *second = &table->columns[1];
    BREF_TRY(bref_table_require(table, first, false, err));
    BREF_TRY(bref_table_require(table, second, false, err));
    bool cd_first = disorder(table, second) < disorder(table, first);
    if (disorder(table, second) == disorder(table, first)) {
        cd_first = span(table, second) > span(table, first);
        const double ratio = span(table, first) / span(table, second);
        if (ratio > 0.5 && ratio < 2) {
            if (!drg) {
                return bref_fail(err, BREF_ERR_INPUT,
                                 "%s:%d: either column could be Mach: add the header 'mach,cd' or "
                                 "'cd,mach'",
                                 table->path, table->lines[0]);
            }
            cd_first = true;
        }
    }
    *out = cd_first ? (curve){second, first} : (curve){first, second};
    return BREF_OK;
}

static bref_status choose_columns(const bref_columns *columns, bool drg, curve *out,
                                  bref_error *err)
{
    const bref_table *table = &columns->table;
    const bref_column *mach = columns->of[ROLE_MACH];
    *out = (curve){mach ? mach : bref_table_find(table, "m"), columns->of[ROLE_CD]};
    if (out->mach && out->cd) {
        return BREF_OK;
    }
    if (table->column_count != 2) {
        return bref_fail(err, BREF_ERR_INPUT,
                         "%s:%d: a drag curve has two columns, or a header that names 'mach' and "
                         "'cd'; this has %zu",
                         table->path, table->lines[0], table->column_count);
    }
    if (bref_table_find(table, "kd")) {
        return bref_fail(err, BREF_ERR_INPUT, "%s:%d: KD is not Cd: multiply it by 8/pi",
                         table->path, table->header_line);
    }
    if (!out->mach && !out->cd) {
        return tell_apart(table, drg, out, err);
    }
    const bref_column *named = out->mach ? out->mach : out->cd;
    const bref_column *other = &table->columns[named == table->columns];
    *out = out->mach ? (curve){named, other} : (curve){other, named};
    return BREF_OK;
}

static bref_status check_points(const bref_table *table, curve points, bool falling,
                                bref_error *err)
{
    BREF_TRY(bref_table_require(table, points.mach, false, err));
    BREF_TRY(bref_table_require(table, points.cd, false, err));
    for (size_t i = 0; i < table->row_count; i++) {
        const double mach = points.mach->values[i];
        const double cd = points.cd->values[i];
        if (mach < 0 || mach > LARGEST_MACH) {
            return bref_fail(err, BREF_ERR_INPUT, "%s:%d: %g is not a Mach number from 0 to %g",
                             table->path, table->lines[i], mach, LARGEST_MACH);
        }
        if (cd <= 0 || cd > LARGEST_CD) {
            return bref_fail(err, BREF_ERR_INPUT, "%s:%d: Cd is %g, not above 0 and up to %g",
                             table->path, table->lines[i], cd, LARGEST_CD);
        }
        if (i > 0 && (falling ? -1 : 1) * (mach - points.mach->values[i - 1]) <= 0) {
            return bref_fail(err, BREF_ERR_INPUT,
                             "%s:%d: Mach %g is out of order or repeated: it follows %g",
                             table->path, table->lines[i], mach, points.mach->values[i - 1]);
        }
    }
    return BREF_OK;
}

static double *rising_copy(const bref_column *column, size_t count, bool falling)
{
    double *copy = malloc(count * sizeof *copy);
    for (size_t i = 0; copy && i < count; i++) {
        copy[i] = column->values[falling ? count - 1 - i : i];
    }
    return copy;
}

/* A .drg title names the kind of curve first. One that does not parse has a slip in it, and to pass
 * over it would lose the bullet's sizes. */
static bref_status take_title(const bref_table *table, bool *drg, bref_drag_file *out,
                              bref_error *err)
{
    const char *title = bref_skip_blanks(table->title);
    *drg = read_drg_title(title, out);
    if (!*drg && (strncmp(title, "CFM,", 4) == 0 || strncmp(title, "BRL,", 4) == 0)) {
        return bref_fail(
            err, BREF_ERR_INPUT,
            "%s:%d: the title of a .drg file is 'CFM, name, mass (kg), diameter (m), length (m)', "
            "with a comma between the numbers",
            table->path, table->title_line);
    }
    return BREF_OK;
}

static bref_status take_points(const bref_table *table, curve points, bref_drag_file *out,
                               bref_error *err)
{
    const size_t count = table->row_count;
    const double *mach = points.mach->values;
    const bool falling = mach[1] < mach[0] && mach[count - 1] < mach[0];
    BREF_TRY(check_points(table, points, falling, err));
    out->count = count;
    out->mach = rising_copy(points.mach, count, falling);
    out->cd = rising_copy(points.cd, count, falling);
    if (!out->mach || !out->cd) {
        bref_drag_file_release(out);
        return bref_fail_memory(err);
    }
    return BREF_OK;
}

static bref_status check_count(size_t count, bref_error *err)
{
    return count >= FEWEST_POINTS && count <= BREF_MAX_DRAG_POINTS
               ? BREF_OK
               : bref_fail(err, BREF_ERR_INPUT, "a drag curve has %d to %d points, not %zu",
                           FEWEST_POINTS, BREF_MAX_DRAG_POINTS, count);
}

static bref_status take_curve(const bref_columns *columns, bref_drag_file *out, bref_error *err)
{
    const bref_table *table = &columns->table;
    bool drg = false;
    curve points;

    if (check_count(table->row_count, err) != BREF_OK) {
        bref_error_prefix(err, "%s:%d: ", table->path, table->lines[table->row_count - 1]);
        return BREF_ERR_INPUT;
    }
    if (table->skipped_line) {
        return bref_table_require_rows_only(table, err);
    }
    BREF_TRY(take_title(table, &drg, out, err));
    BREF_TRY(choose_columns(columns, drg, &points, err));
    return take_points(table, points, out, err);
}

bref_status bref_drag_file_read(const bref_source *source, bref_drag_file *out, bref_error *err)
{
    bref_columns columns;
    bref_status status = bref_columns_find(source, &columns, err);

    *out = (bref_drag_file){0};
    status = status == BREF_OK ? take_curve(&columns, out, err) : status;
    bref_table_release(&columns.table);
    return status;
}

/* A message numbers the points as it would a file's lines. */
bref_status bref_drag_file_of_points(const double *mach, const double *cd, size_t count,
                                     bref_drag_file *out, bref_error *err)
{
    *out = (bref_drag_file){0};
    BREF_TRY(check_count(mach && cd ? count : 0, err));
    bref_column columns[] = {{.heading = "mach", .values = (double *)mach},
                             {.heading = "cd", .values = (double *)cd}};
    const bref_table table = {.path = "point",
                              .row_count = count,
                              .columns = columns,
                              .lines = malloc(count * sizeof(int))};
    if (!table.lines) {
        return bref_fail_memory(err);
    }
    for (size_t i = 0; i < count; i++) {
        table.lines[i] = (int)i + 1;
    }
    const bref_status status = take_points(&table, (curve){&columns[0], &columns[1]}, out, err);
    free(table.lines);
    return status;
}

void bref_drag_file_release(bref_drag_file *file)
{
    free(file->mach);
    free(file->cd);
    *file = (bref_drag_file){0};
}
