/* A sheet's cells, and its forms for programs. The forms for people are in table.c. */
#include "output/sheet.h"

#include "output/line.h"
#include "output/number.h"

#include <csv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define JSON_STYLE (JSON_INDENT(2) | JSON_REAL_PRECISION(17) | JSON_ENCODE_ANY)

typedef union cell {
    double number;
    char *text; /* in a column of KIND_TEXT */
} cell;

typedef struct named_column {
    sheet_column column;
    char *json_name; /* quoted */
} named_column;

struct sheet {
    named_column *columns;
    cell *cells;
    size_t column_count, cell_count, capacity;
    bool has_text;
    FILE *stream;
    sheet_form form; /* of the stream */
    size_t streamed;
};

static char *copy_of(const char *text)
{
    return text ? must_have(strdup(text)) : NULL;
}

static char *quoted_for_json(const char *text)
{
    json_t *json = json_of_text(text);
    char *quoted = must_have(json_dumps(json, JSON_ENCODE_ANY));
    json_decref(json);
    return quoted;
}

sheet *sheet_new(const sheet_column *columns, size_t count)
{
    sheet *rows = must_have(calloc(1, sizeof *rows));
    sheet_add_columns(rows, columns, count);
    return rows;
}

void sheet_add_columns(sheet *rows, const sheet_column *columns, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        sheet_add_column(rows, columns[i].name, columns[i].heading, columns[i].kind);
    }
}

void sheet_add_column(sheet *rows, const char *name, const char *heading, quantity_kind kind)
{
    char *full_name = name ? text_format("%s%s", name, kind_suffix(kind)) : NULL;
    rows->columns =
        must_have(realloc(rows->columns, (rows->column_count + 1) * sizeof *rows->columns));
    rows->has_text = rows->has_text || kind == KIND_TEXT;
    rows->columns[rows->column_count++] =
        (named_column){{full_name, copy_of(heading), kind}, quoted_for_json(full_name)};
}

static bool holds_text(const sheet *rows, size_t cell_index)
{
    return rows->has_text &&
           rows->columns[cell_index % rows->column_count].column.kind == KIND_TEXT;
}

static void drop_cells(sheet *rows)
{
    for (size_t column = 0; column < rows->column_count; column++) {
        if (holds_text(rows, column)) {
            for (size_t i = column; i < rows->cell_count; i += rows->column_count) {
                free(rows->cells[i].text);
            }
        }
    }
    rows->cell_count = 0;
}

size_t sheet_row_count(const sheet *rows)
{
    return rows->column_count ? rows->cell_count / rows->column_count : 0;
}

size_t sheet_column_count(const sheet *rows)
{
    return rows->column_count;
}

const sheet_column *sheet_column_at(const sheet *rows, size_t column)
{
    return &rows->columns[column].column;
}

double sheet_number_at(const sheet *rows, size_t row, size_t column)
{
    return rows->columns[column].column.kind == KIND_TEXT
               ? NAN
               : rows->cells[row * rows->column_count + column].number;
}

const char *sheet_text_at(const sheet *rows, size_t row, size_t column)
{
    return rows->columns[column].column.kind == KIND_TEXT
               ? rows->cells[row * rows->column_count + column].text
               : NULL;
}

/* As both CSV and JSON have it. */
static void put_number(line_buffer *line, double value, quantity_kind kind, const char *missing)
{
    if (!isfinite(value) || kind == KIND_FLAG) {
        line_put(line, !isfinite(value) ? missing : value != 0 ? "true" : "false");
        return;
    }
    if (line->used + NUMBER_TEXT_SIZE > sizeof line->text) {
        line_flush(line);
    }
    line->used += number_text(kind_exported(kind, value), line->text + line->used);
}

static void write_csv_text(FILE *out, const char *text)
{
    char *inert = text_format("%s%s", strspn(text, "=+-@\t\r") ? "'" : "", text);
    if (strpbrk(inert, ",;\"\t\r\n")) {
        csv_fwrite(out, inert, strlen(inert));
    } else {
        fputs(inert, out);
    }
    free(inert);
}

/* The header, if `row` is NULL. */
static void write_csv_line(const sheet *rows, const cell *row, FILE *out)
{
    const char *separator = "";
    line_buffer line;

    line_start(&line, out);
    for (size_t i = 0; i < rows->column_count; i++) {
        const sheet_column *column = &rows->columns[i].column;
        if (!column->name) {
            continue;
        }
        line_put(&line, separator);
        separator = ",";
        if (row && column->kind != KIND_TEXT) {
            put_number(&line, row[i].number, column->kind, "");
        } else if (!row || row[i].text) {
            line_flush(&line);
            write_csv_text(out, row ? row[i].text : column->name);
        }
    }
    line_put(&line, "\n");
    line_flush(&line);
}

void sheet_write_csv(const sheet *rows, FILE *out)
{
    write_csv_line(rows, NULL, out);
    for (size_t row = 0; row < sheet_row_count(rows); row++) {
        write_csv_line(rows, &rows->cells[row * rows->column_count], out);
    }
}

void json_write(const json_t *document, FILE *out)
{
    json_dumpf(document, out, JSON_STYLE);
    putc('\n', out);
}

static void begin_json(FILE *out, const json_t *head, const char *key)
{
    if (json_object_size(head) > 0) {
        char *text = must_have(json_dumps(head, JSON_STYLE));
        fprintf(out, "%.*s,", (int)(strlen(text) - strlen("\n}")), text);
        free(text);
    } else {
        putc('{', out);
    }
    fprintf(out, "\n  \"%s\": [", key);
}

static void write_json_row(const sheet *rows, const cell *row, bool first_row, FILE *out)
{
    const char *separator = "";
    line_buffer line;

    line_start(&line, out);
    line_put(&line, first_row ? "\n    {" : ",\n    {");
    for (size_t i = 0; i < rows->column_count; i++) {
        const named_column *named = &rows->columns[i];
        if (!named->column.name) {
            continue;
        }
        line_put(&line, separator);
        line_put(&line, named->json_name);
        line_put(&line, ": ");
        separator = ", ";
        if (named->column.kind == KIND_TEXT) {
            char *quoted = quoted_for_json(row[i].text);
            line_put(&line, quoted);
            free(quoted);
        } else {
            put_number(&line, row[i].number, named->column.kind, "null");
        }
    }
    line_put(&line, "}");
    line_flush(&line);
}

static void end_json(FILE *out)
{
    fputs("\n  ]\n}\n", out);
}

void sheet_write_json(const sheet *rows, FILE *out, const json_t *head, const char *key)
{
    begin_json(out, head, key);
    for (size_t row = 0; row < sheet_row_count(rows); row++) {
        write_json_row(rows, &rows->cells[row * rows->column_count], row == 0, out);
    }
    end_json(out);
}

static json_t *json_of_cell(cell value, quantity_kind kind)
{
    if (kind == KIND_TEXT) {
        return json_of_text(value.text);
    }
    if (kind == KIND_FLAG && isfinite(value.number)) {
        return json_boolean(value.number != 0);
    }
    if (kind == KIND_COUNT && fabs(value.number) < 1e18) {
        return must_have(json_integer((json_int_t)value.number));
    }
    return json_of_number(kind_exported(kind, value.number));
}

json_t *sheet_to_json(const sheet *rows)
{
    json_t *array = must_have(json_array());
    for (size_t row = 0; row < sheet_row_count(rows); row++) {
        json_t *object = must_have(json_object());
        for (size_t i = 0; i < rows->column_count; i++) {
            const sheet_column *column = &rows->columns[i].column;
            if (column->name) {
                const cell value = rows->cells[row * rows->column_count + i];
                json_object_set_new(object, column->name, json_of_cell(value, column->kind));
            }
        }
        json_array_append_new(array, object);
    }
    return array;
}

void sheet_write_start(const sheet *rows, FILE *out, sheet_form form)
{
    if (form == FORM_CSV) {
        write_csv_line(rows, NULL, out);
    } else if (form == FORM_JSON) {
        begin_json(out, NULL, "rows");
    } else {
        sheet_write_fixed(rows, out, form == FORM_IMPERIAL_TABLE, true);
    }
}

void sheet_move_rows(sheet *rows, FILE *out, sheet_form form, bool first)
{
    const size_t count = sheet_row_count(rows);

    if (form < FORM_CSV) {
        sheet_write_fixed(rows, out, form == FORM_IMPERIAL_TABLE, false);
    }
    for (size_t row = 0; row < count && form >= FORM_CSV; row++) {
        if (form == FORM_CSV) {
            write_csv_line(rows, &rows->cells[row * rows->column_count], out);
        } else {
            write_json_row(rows, &rows->cells[row * rows->column_count], first && row == 0, out);
        }
    }
    drop_cells(rows);
}

void sheet_write_end(FILE *out, sheet_form form)
{
    if (form == FORM_JSON) {
        end_json(out);
    }
}

void sheet_stream_csv(sheet *rows, FILE *out)
{
    rows->stream = out;
    rows->form = FORM_CSV;
    write_csv_line(rows, NULL, out);
}

void sheet_stream_json(sheet *rows, FILE *out, const json_t *head, const char *key)
{
    rows->stream = out;
    rows->form = FORM_JSON;
    begin_json(out, head, key);
}

static void add_cell(sheet *rows, cell value)
{
    if (rows->cell_count == rows->capacity) {
        rows->capacity = 2 * rows->capacity + rows->column_count;
        rows->cells = must_have(realloc(rows->cells, rows->capacity * sizeof *rows->cells));
    }
    rows->cells[rows->cell_count++] = value;
    if (rows->stream && rows->cell_count == rows->column_count) {
        sheet_move_rows(rows, rows->stream, rows->form, rows->streamed++ == 0);
    }
}

void sheet_add(sheet *rows, double value)
{
    add_cell(rows, holds_text(rows, rows->cell_count) ? (cell){.text = NULL} : (cell){value});
}

void sheet_add_all(sheet *rows, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        sheet_add(rows, values[i]);
    }
}

void sheet_add_text(sheet *rows, const char *text)
{
    add_cell(rows,
             holds_text(rows, rows->cell_count) ? (cell){.text = copy_of(text)} : (cell){NAN});
}

void sheet_free(sheet *rows)
{
    if (!rows) {
        return;
    }
    sheet_write_end(rows->stream, rows->form);

    drop_cells(rows);
    for (size_t i = 0; i < rows->column_count; i++) {
        free((char *)rows->columns[i].column.name);
        free((char *)rows->columns[i].column.heading);
        free(rows->columns[i].json_name);
    }
    free(rows->columns);
    free(rows->cells);
    free(rows);
}
