#include "cli/compare/compare.h"

#include <stdlib.h>

enum { MISSES, FRAME_RATE, ORDER, COST, FLOAT32, WITHIN, PART_COUNT };
enum { MOST_MISSES = 2000000 };

static const char *const PART_NAMES[] = {"misses",  "frame-rate", "order", "cost",
                                         "float32", "within",     NULL};

static const struct {
    const char *json_key;
    compare_part (*make)(const comparison *setup);
} PARTS[PART_COUNT] = {
    [MISSES] = {"misses", compare_misses},   [FRAME_RATE] = {"frame_rate", compare_frame_rates},
    [ORDER] = {"order", compare_orders},     [COST] = {"cost", compare_costs},
    [FLOAT32] = {"float32", compare_floors}, [WITHIN] = {"within", compare_within},
};

/* The parts in the order shown, and the one that is drawn. */
typedef struct selection {
    int count, parts[PART_COUNT], drawn;
} selection;

/* A person who asks for a tick rate gets the answer without four other tables before it. */
static selection default_parts(const cli_request *request, bool has_limit)
{
    const int main_part = has_limit ? WITHIN : MISSES;

    if (request->format == FORMAT_CSV) {
        return (selection){1, {main_part}, main_part};
    }
    if (has_limit && request->format != FORMAT_JSON) {
        return (selection){2, {MISSES, WITHIN}, main_part};
    }
    return (selection){has_limit ? PART_COUNT : WITHIN,
                       {MISSES, FRAME_RATE, ORDER, COST, FLOAT32, WITHIN},
                       main_part};
}

static cli_exit select_parts(const cli_request *request, selection *out)
{
    const bool has_limit = cli_value(request, "within") != NULL;
    int part = PART_COUNT;

    if (cli_choice(request, "show", PART_NAMES, &part) != EXIT_DONE) {
        return EXIT_BAD_INPUT;
    }
    *out = part == PART_COUNT ? default_parts(request, has_limit) : (selection){1, {part}, part};
    return part == PART_COUNT || has_limit == (part == WITHIN)
               ? EXIT_DONE
               : cli_fail(EXIT_BAD_INPUT,
                          "--show %s: --within LENGTH and --show within go together",
                          PART_NAMES[part]);
}

static void print_text(const compare_part *part, bool imperial)
{
    printf("%s\n\n", part->title);
    sheet_write_table(part->table ? part->table : part->data, stdout, imperial);
    for (size_t i = 0; i < json_array_size(part->remarks); i++) {
        fputs(i == 0 ? "\n" : "", stdout);
        text_write_wrapped(stdout, json_string_value(json_array_get(part->remarks, i)));
    }
}

static void print_csv(const compare_part *part)
{
    sheet_write_csv(part->data, stdout);
    for (size_t i = 0; i < json_array_size(part->remarks); i++) {
        cli_say("%s", json_string_value(json_array_get(part->remarks, i)));
    }
}

/* The first part is the one that can be long, so it is written straight from its sheet. */
static void print_json(const compare_part parts[], selection shown)
{
    json_t *head = must_have(json_object());
    for (int k = 0; k < shown.count; k++) {
        const int i = shown.parts[k];
        json_object_update(head, parts[i].facts);
        if (k > 0) {
            json_object_set_new(head, PARTS[i].json_key, sheet_to_json(parts[i].data));
        }
    }
    sheet_write_json(parts[shown.parts[0]].data, stdout, head, PARTS[shown.parts[0]].json_key);
    json_decref(head);
}

/* The curves of a part are its figure's first sheet. */
static cli_exit draw(const cli_request *request, const plot *figure)
{
    const plot_variable *curves = figure->variables;

    while (!curves->rows) {
        curves++;
    }
    return sheet_row_count(curves->rows) > 0
               ? cli_draw(request, *figure)
               : cli_fail(EXIT_TROUBLE, "no plot: these models give it no points");
}

static cli_exit present(const cli_request *request, const comparison *setup, selection shown)
{
    compare_part parts[PART_COUNT];
    cli_exit code = EXIT_DONE;

    for (int k = 0; k < shown.count; k++) {
        const int i = shown.parts[k];
        parts[i] = PARTS[i].make(setup);
        code = parts[i].failed ? EXIT_CHECK_FAILED : code;
        if (request->format == FORMAT_CSV) {
            print_csv(&parts[i]);
        } else if (request->format != FORMAT_JSON) {
            fputs(k > 0 ? "\n" : "", stdout);
            print_text(&parts[i], request->imperial);
        }
    }
    if (request->format == FORMAT_JSON) {
        print_json(parts, shown);
    }
    cli_say_notes(setup->study->trajectory->notes & ~(unsigned)BREF_NOTE_TOLERANCE_UNMET);
    if (request->plot && draw(request, &parts[shown.drawn].figure) != EXIT_DONE) {
        code = EXIT_TROUBLE;
    }
    for (int k = 0; k < shown.count; k++) {
        compare_part_release(&parts[shown.parts[k]]);
    }
    return code;
}

static cli_exit check_size(const comparison *setup)
{
    const size_t count = setup->model_count * (setup->rates.count ? setup->rates.count : 1) *
                         setup->study->trajectory->row_count;
    return count <= MOST_MISSES ? EXIT_DONE
                                : cli_fail(EXIT_BAD_INPUT,
                                           "models, rates and rows make %zu misses, and the limit "
                                           "is %d: take a longer step",
                                           count, MOST_MISSES);
}

static cli_exit compare(const cli_request *request)
{
    cli_quantities rates;
    selection shown = {0};
    double within = 0;
    comparison setup;
    bref_error err;

    if (select_parts(request, &shown) != EXIT_DONE ||
        cli_quantity_list(request, "rates", "tick-rate", &rates) != EXIT_DONE ||
        cli_quantity(request, "within", BREF_LENGTH, &within) != EXIT_DONE) {
        return EXIT_BAD_INPUT;
    }
    char **names = cli_list(request, "models");
    cli_exit code = cli_report(
        compare_prepare(&setup, request->scenario, (const char *const *)names, &err), &err);
    setup.rates = rates;
    setup.within = within;
    setup.imperial = request->imperial;
    code = code == EXIT_DONE ? check_size(&setup) : code;
    code = code == EXIT_DONE ? present(request, &setup, shown) : code;
    compare_release(&setup);
    free(names);
    return code;
}

const cli_command COMPARE_COMMAND = {
    "compare",
    "[SCENARIO] [--KEY VALUE]...",
    "integrators, engines and tick rates against the reference",
    "ballref compare --drag G7 --bc 0.243 --speed 800m/s --range 1000m\n"
    "ballref compare --drag G7 --bc 0.243 --speed 800m/s --range 1000m --model unity --within 1cm\n"
    "ballref compare --air-friction 0.001 --speed 400m/s --range 500m --models physx,verlet "
    "--rates 30Hz,60Hz --show misses --plot misses.svg\n",
    (const cli_option[]){
        {"models", "LIST", OPTION_PLAIN,
         "names from 'ballref tick --list', tableau files, or schemes, engines, all (default: the "
         "scenario's "
         "model and the schemes, or without one all)"},
        {"rates", "LIST", OPTION_PLAIN,
         "such as 30Hz,60Hz (default: the scenario's tick-rate, or each model's own)"},
        {"within", "LENGTH", OPTION_PLAIN,
         "find each model's lowest tick rate for this miss, and the cheapest of them"},
        {"show", "PART", OPTION_PLAIN,
         "print and plot only misses, frame-rate, order, cost, float32 or within"},
        {0},
    },
    true,
    compare,
};
