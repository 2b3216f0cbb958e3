/* What a command declares, and what it is handed. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "ballref.h"
#include "output/plot.h"

typedef enum cli_exit {
    EXIT_DONE,
    EXIT_CHECK_FAILED, /* or out of reach */
    EXIT_BAD_INPUT,
    EXIT_TROUBLE /* a failed write, no gnuplot, anything else */
} cli_exit;

typedef enum cli_format { FORMAT_DEFAULT, FORMAT_TABLE, FORMAT_CSV, FORMAT_JSON } cli_format;

typedef enum cli_option_kind {
    OPTION_PLAIN,
    OPTION_INPUT, /* names a file that is read */
    OPTION_OUTPUT /* names a file that is written */
} cli_option_kind;

typedef struct cli_option {
    const char *name;
    const char *argument; /* its placeholder in the help; NULL for a flag */
    cli_option_kind kind;
    const char *help;
} cli_option;

typedef struct cli_setting {
    const cli_option *option;
    const char *value; /* empty for a flag */
} cli_setting;

/* A scenario key that was given as an option. */
typedef struct cli_key {
    const char *name, *value;
} cli_key;

typedef struct cli_request {
    bref_scenario *scenario; /* the file, then the keys given as options */
    cli_format format;
    bool imperial;
    const char *plot;            /* NULL, "-" or a file */
    int plot_width, plot_height; /* 0: the plot's own */
    size_t operand_count, setting_count;
    char *const *operands;
    cli_setting *settings; /* the options that are not keys, in order */
    cli_key *keys;         /* in order, ended by one without a name */
} cli_request;

typedef struct cli_command {
    const char *name;
    const char *operands; /* in the usage line */
    const char *summary;
    const char *examples;      /* whole command lines, each ended by a newline */
    const cli_option *options; /* ended by one without a name */
    bool takes_scenario;       /* one optional operand, and every key as an option */
    cli_exit (*run)(const cli_request *request);
} cli_command;

/* The last value given to an option, or NULL. */
const char *cli_value(const cli_request *request, const char *option);

/* The index-th value of an option that may be repeated; NULL past the last. */
const char *cli_value_at(const cli_request *request, const char *option, size_t index);

/* Reads an option's value, which must be above zero; *value is kept if it was not given. */
cli_exit cli_quantity(const cli_request *request, const char *option, bref_dimension dimension,
                      double *value);

/* The same for a whole number from `least` to `most`. */
cli_exit cli_count(const cli_request *request, const char *option, uint64_t least, uint64_t most,
                   uint64_t *value);

/* The same for the place of its value among `words`, which end with NULL. Case does not matter. */
cli_exit cli_choice(const cli_request *request, const char *option, const char *const words[],
                    int *place);

/* The items of an option that takes commas and may be repeated, without blanks at their ends.
 * NULL follows the last. The caller frees the array alone. */
char **cli_list(const cli_request *request, const char *option) __attribute__((returns_nonnull));

enum { CLI_MOST_QUANTITIES = 64 };

typedef struct cli_quantities {
    size_t count;
    double values[CLI_MOST_QUANTITIES];
} cli_quantities;

/* A list of values that the numeric scenario key `key` would take, such as 30Hz,60Hz. */
cli_exit cli_quantity_list(const cli_request *request, const char *option, const char *key,
                           cli_quantities *out);

/* Draws the figure as --plot and its fellow options ask; without --plot it does nothing. */
cli_exit cli_draw(const cli_request *request, plot figure);

/* The form that --format and --units ask for. */
sheet_form cli_form(const cli_request *request);

/* On standard output, in that form. `key` names the rows in JSON. */
void cli_print_sheet(const cli_request *request, const sheet *rows, const char *key);

/* These print "ballref: ..." on standard error. */
void cli_say(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define cli_fail(code, ...) (cli_say(__VA_ARGS__), (cli_exit)(code))

/* The last of those messages. */
const char *cli_last_message(void);

/* Prints a failed library call's message. EXIT_DONE for BREF_OK. */
cli_exit cli_report(bref_status status, const bref_error *err);

/* Prints each of the bref_note bits. */
void cli_say_notes(unsigned notes);

extern const cli_command RUN_COMMAND, VALIDATE_COMMAND, TICK_COMMAND, COMPARE_COMMAND, FIT_COMMAND,
    CHECK_COMMAND, EXPORT_COMMAND, VECTORS_COMMAND, SWEEP_COMMAND, SCENE_COMMAND;

#endif
