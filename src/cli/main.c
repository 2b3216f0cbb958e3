#include "cli/help.h"
#include "cli/options.h"
#include "output/data_folder.h"
#include "output/output.h"

#include <errno.h>
#include <gsl/gsl_errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static const cli_command *const COMMANDS[] = {
    &RUN_COMMAND,   &VALIDATE_COMMAND, &TICK_COMMAND,    &COMPARE_COMMAND, &FIT_COMMAND,
    &CHECK_COMMAND, &EXPORT_COMMAND,   &VECTORS_COMMAND, &SWEEP_COMMAND,   &SCENE_COMMAND,
    NULL,
};

static cli_exit finish_standard_output(cli_exit code)
{
    if (fflush(stdout) == 0 && !ferror(stdout)) {
        return code;
    }
    /* A reader such as `head` that has had enough needs no message. */
    return errno == EPIPE ? EXIT_TROUBLE
                          : cli_fail(EXIT_TROUBLE, "cannot write the result: %s", strerror(errno));
}

/* Standard output goes to a draft, which takes the file's place only with a whole result. */
static cli_exit run_into_file(const cli_command *command, const cli_request *request,
                              const char *path)
{
    bref_error err;
    output file;

    const bref_status opened = output_open(&file, path, &err);
    if (opened != BREF_OK) {
        return cli_report(opened, &err);
    }
    const bool redirected = dup2(fileno(file.stream), STDOUT_FILENO) >= 0;
    const cli_exit code =
        redirected ? finish_standard_output(command->run(request))
                   : cli_fail(EXIT_TROUBLE, "cannot write %s: %s", path, strerror(errno));
    /* A success may be empty, as a shard can be; a failed check with nothing to show is no result.
     */
    if (code > EXIT_CHECK_FAILED || (code != EXIT_DONE && lseek(STDOUT_FILENO, 0, SEEK_CUR) == 0)) {
        output_abandon(&file);
        return code;
    }
    const cli_exit saved = cli_report(output_finish(&file, &err), &err);
    return saved == EXIT_DONE ? code : saved;
}

/* CI would take an earlier run's JUnit file for this one's. The guard spares one that this run
 * wrote. Until the request is `understood` its inputs are not all known, so only JUnit is replaced.
 */
static void record_error(const cli_command *command, const char *path, bool understood)
{
    bref_error err;
    output file;

    if ((understood || access(path, F_OK) != 0 || file_opens_with(path, "<testsuite")) &&
        output_open(&file, path, &err) == BREF_OK) {
        fprintf(file.stream,
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                "<testsuite name=\"ballref %s\" tests=\"1\" failures=\"0\" errors=\"1\">\n"
                "  <testcase classname=\"ballref\" name=\"%s\">\n    <error message=\"",
                command->name, command->name);
        text_write_xml(file.stream, cli_last_message());
        fputs("\"/>\n  </testcase>\n</testsuite>\n", file.stream);
        cli_report(output_finish(&file, &err), &err);
    }
}

static cli_exit run_command(const cli_command *command, int count, char **words)
{
    cli_request request;

    for (int i = 0; i < count && strcmp(words[i], "--") != 0; i++) {
        if (strcmp(words[i], "--help") == 0 || strcmp(words[i], "-h") == 0) {
            help_print_command(command);
            return finish_standard_output(EXIT_DONE);
        }
    }
    cli_exit code = options_parse(command, count, words, &request);
    const bool understood = code == EXIT_DONE;
    if (understood) {
        const char *path = cli_value(&request, "output");
        code = path && strcmp(path, "-") != 0 ? run_into_file(command, &request, path)
                                              : finish_standard_output(command->run(&request));
    }
    if (code > EXIT_CHECK_FAILED && cli_value(&request, "junit")) {
        record_error(command, cli_value(&request, "junit"), understood);
    }
    options_release(&request);
    return code;
}

static cli_exit refuse_command(const char *name)
{
    for (const cli_command *const *command = COMMANDS; *command; command++) {
        if (bref_word_resembles(name, (*command)->name)) {
            return cli_fail(EXIT_BAD_INPUT, "unknown command '%s'; did you mean '%s'?", name,
                            (*command)->name);
        }
    }
    if (*name) {
        cli_say("unknown command '%s'", name);
    }
    help_print_overview(COMMANDS, stderr);
    return EXIT_BAD_INPUT;
}

int main(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "";
    const bool wants_help =
        strcmp(name, "help") == 0 || strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0;

    gsl_set_error_handler_off();
    data_folder_start(argv[0]);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    name = wants_help && argc > 2 ? argv[2] : name;
    for (const cli_command *const *command = COMMANDS; *command; command++) {
        if (strcmp(name, (*command)->name) == 0) {
            return (int)(wants_help ? run_command(*command, 1, (char *[]){"--help"})
                                    : run_command(*command, argc - 2, argv + 2));
        }
    }
    if (strcmp(name, "--version") == 0) {
        printf("ballref %s\n", bref_version());
    } else if (wants_help && strcmp(name, "keys") == 0) {
        help_print_key_page();
    } else if (wants_help && argc == 2) {
        help_print_overview(COMMANDS, stdout);
    } else {
        return (int)refuse_command(name);
    }
    return (int)finish_standard_output(EXIT_DONE);
}
