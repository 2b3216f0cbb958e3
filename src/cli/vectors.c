/* ballref vectors */
#include "ballref/vectors.h"
#include "cli/command.h"
#include "output/data_folder.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *key, *name;
    quantity_kind kind;
} INPUTS[] = {
    {"bc", "bc", KIND_NUMBER},
    {"air-friction", "air_friction", KIND_NUMBER},
    {"damping", "damping", KIND_NUMBER},
    {"gravity", "gravity", KIND_ACCELERATION},
    {"speed", "muzzle_speed", KIND_SPEED},
    {"zero", "zero", KIND_DISTANCE},
    {"sight-height", "sight_height", KIND_OFFSET},
    {"incline", "incline", KIND_DEGREES},
    {"cant", "cant", KIND_DEGREES},
    {"wind-speed", "wind_speed", KIND_SPEED},
    {"wind-from", "wind_from", KIND_DEGREES},
    {"latitude", "latitude", KIND_DEGREES},
    {"azimuth", "azimuth", KIND_DEGREES},
    {"mass", "mass", KIND_MASS},
    {"diameter", "diameter", KIND_OFFSET},
    {"length", "length", KIND_OFFSET},
    {"twist", "twist", KIND_OFFSET},
    {"altitude", "altitude", KIND_DISTANCE},
    {"wind-up", "wind_up", KIND_SPEED},
};
enum { INPUT_COUNT = sizeof INPUTS / sizeof INPUTS[0] };

static sheet *new_case_sheet(void)
{
    static const sheet_column first[] = {{"name", "Case", KIND_TEXT},
                                         {"baseline", "Against", KIND_TEXT},
                                         {"mirror", "Mirror", KIND_TEXT},
                                         {"effect", "Effect", KIND_LENGTH},
                                         {"tolerance", "Tolerance", KIND_LENGTH},
                                         {"drag", NULL, KIND_TEXT},
                                         {"drag_interpolation", NULL, KIND_TEXT},
                                         {"air", NULL, KIND_TEXT},
                                         {"elevation", NULL, KIND_MRAD},
                                         {"temperature", NULL, KIND_TEMPERATURE},
                                         {"pressure", NULL, KIND_PRESSURE},
                                         {"humidity", NULL, KIND_PERCENT},
                                         {"density", NULL, KIND_DENSITY},
                                         {"sound_speed", NULL, KIND_SPEED}};
    sheet *rows = SHEET_OF(first);
    for (size_t i = 0; i < INPUT_COUNT; i++) {
        sheet_add_column(rows, INPUTS[i].name, NULL, INPUTS[i].kind);
    }
    return rows;
}

static void add_case(sheet *rows, const bref_vector *at)
{
    const bref_air_state *air = &at->flight->air;

    sheet_add_text(rows, at->name);
    sheet_add_text(rows, at->baseline);
    sheet_add_text(rows, at->mirror);
    sheet_add_all(rows, (const double[]){at->effect, at->tolerance}, 2);
    sheet_add_text(rows, at->drag);
    sheet_add_text(rows, at->drag_interpolation);
    sheet_add_text(rows, at->air);
    sheet_add_all(rows,
                  (const double[]){at->flight->launch.elevation, air->temperature, air->pressure,
                                   air->humidity, air->density, air->sound_speed},
                  6);
    for (size_t i = 0; i < INPUT_COUNT; i++) {
        const char *key = INPUTS[i].key;
        const bool applies = bref_scenario_has(at->scenario, key) || strcmp(key, "gravity") == 0;
        sheet_add(rows, applies ? bref_scenario_number(at->scenario, key) : NAN);
    }
}

static void add_row_columns(sheet *rows)
{
    static const sheet_column columns[] = {
        {"range", NULL, KIND_DISTANCE}, {"time", NULL, KIND_TIME},   {"x", NULL, KIND_POSITION},
        {"y", NULL, KIND_POSITION},     {"z", NULL, KIND_POSITION},  {"vx", NULL, KIND_SPEED},
        {"vy", NULL, KIND_SPEED},       {"vz", NULL, KIND_SPEED},    {"path", NULL, KIND_OFFSET},
        {"windage", NULL, KIND_OFFSET}, {"speed", NULL, KIND_SPEED}, {"error", NULL, KIND_LENGTH}};
    sheet_add_columns(rows, columns, sizeof columns / sizeof *columns);
}

static void add_row(sheet *rows, const bref_row *row)
{
    const bref_vec3 r = row->position;
    const bref_vec3 v = row->velocity;
    sheet_add_all(rows,
                  (const double[]){row->range, row->time, r.x, r.y, r.z, v.x, v.y, v.z, row->path,
                                   row->windage, row->speed, row->error},
                  12);
}

static void print_csv(const bref_vectors *all)
{
    sheet *rows = new_case_sheet();
    add_row_columns(rows);
    for (const bref_vector *at = all->cases; at < all->cases + all->count; at++) {
        for (size_t i = 0; i < at->flight->row_count; i++) {
            add_case(rows, at);
            add_row(rows, &at->flight->rows[i]);
        }
    }
    sheet_write_csv(rows, stdout);
    sheet_free(rows);
}

static void print_json(const bref_vectors *all, const sheet *cases)
{
    json_t *list = sheet_to_json(cases);
    json_t *conventions = json_object();

    for (size_t i = 0; bref_convention_at(i); i++) {
        json_object_set_new(conventions, bref_convention_at(i)->name,
                            json_string(bref_convention_at(i)->text));
    }
    for (size_t k = 0; k < all->count; k++) {
        sheet *rows = sheet_new(NULL, 0);
        add_row_columns(rows);
        for (size_t i = 0; i < all->cases[k].flight->row_count; i++) {
            add_row(rows, &all->cases[k].flight->rows[i]);
        }
        json_object_set_new(json_array_get(list, k), "rows", sheet_to_json(rows));
        sheet_free(rows);
    }
    json_t *document = must_have(json_pack("{ss so so}", "version", bref_version(), "conventions",
                                           conventions, "cases", list));
    json_write(document, stdout);
    json_decref(document);
}

static void print(const cli_request *request, const bref_vectors *all)
{
    sheet *cases = new_case_sheet();
    for (size_t k = 0; k < all->count; k++) {
        add_case(cases, &all->cases[k]);
    }
    if (request->format == FORMAT_JSON) {
        print_json(all, cases);
    } else if (request->format == FORMAT_CSV) {
        print_csv(all);
    } else {
        sheet_write_table(cases, stdout, request->imperial);
        for (size_t i = 0; bref_convention_at(i); i++) {
            printf("\n%s\n", bref_convention_at(i)->name);
            text_write_wrapped(stdout, bref_convention_at(i)->text);
        }
        puts("\n--format json or csv gives the inputs and rows.");
    }
    sheet_free(cases);
}

/* The paths of the cases that differ from the vacuum in their drag or gravity alone. */
static cli_exit draw(const cli_request *request, const bref_vector *all)
{
    sheet *rows = sheet_new(NULL, 0);
    size_t count = 0;

    sheet_add_column(rows, "range", "Range", KIND_DISTANCE);
    for (; count == 0 || strcmp(all[count].baseline, "vacuum") == 0; count++) {
        sheet_add_column(rows, "path", all[count].name, KIND_POSITION);
    }
    for (size_t i = 0; i < all->flight->row_count; i++) {
        sheet_add(rows, all->flight->rows[i].range);
        for (size_t k = 0; k < count; k++) {
            sheet_add(rows, all[k].flight->rows[i].path);
        }
    }
    const plot_lines_style style = {"Test vectors for gravity and drag", .y_label = "Path",
                                    .points = true};
    const cli_exit code = cli_draw(request, plot_lines(rows, style));
    sheet_free(rows);
    return code;
}

static cli_exit make_cases(const cli_request *request, bref_solver *solver, bref_vectors **all)
{
    bref_vector_options options = {0, cli_value(request, "drag-interpolation"),
                                   cli_value(request, "air")};
    bref_error err;
    const cli_exit code = cli_quantity(request, "within", BREF_LENGTH, &options.within);

    if (code != EXIT_DONE) {
        return code;
    }
    if (!cli_value(request, "proved")) {
        return cli_report(bref_solver_vectors(solver, &options, all, &err), &err);
    }
    if (options.drag_interpolation || options.air || request->plot) {
        return cli_fail(EXIT_BAD_INPUT,
                        "--proved: it takes no --drag-interpolation, --air or --plot");
    }
    char *folder = data_path("validation/proved");
    const bref_status status =
        bref_solver_proved_vectors(solver, folder, options.within, all, &err);
    free(folder);
    return cli_report(status, &err);
}

static cli_exit vectors(const cli_request *request)
{
    bref_solver *solver = must_have(bref_solver_new());
    bref_vectors *all = NULL;
    cli_exit code = make_cases(request, solver, &all);

    if (all) {
        print(request, all);
        code = request->plot ? draw(request, all->cases) : code;
    }
    bref_vectors_free(all);
    bref_solver_free(solver);
    return code;
}

const cli_command VECTORS_COMMAND = {
    "vectors",
    "[--format json|csv]",
    "cases for your own test suite: each effect alone, and mirrored",
    "ballref vectors --format json\n"
    "ballref vectors --proved --format json\n"
    "ballref vectors --format csv --drag-interpolation linear --air uniform --within 5mm\n",
    (const cli_option[]){
        {"within", "LENGTH", OPTION_PLAIN, "the greatest tolerance of any case (default 1cm)"},
        {"drag-interpolation", "KIND", OPTION_PLAIN, "steffen (the default) or linear"},
        {"air", "KIND", OPTION_PLAIN, "layered (the default) or uniform"},
        {"proved", NULL, OPTION_PLAIN,
         "the shots whose every digit is proved, in place of the usual cases"},
        {0}},
    false,
    vectors,
};
