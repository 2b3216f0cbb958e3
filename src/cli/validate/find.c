#include "cli/validate/suite.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { MAX_CASES = 10000 };

static const char ENDING[] = ".ini";

/* The paths that are still to be looked at; the next is the last. */
typedef struct path_stack {
    size_t count;
    char **paths;
} path_stack;

static size_t length_without_ending(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && strcasecmp(dot, ENDING) == 0 ? (size_t)(dot - name) : strlen(name);
}

static cli_exit add_case(suite *cases, bref_solver *solver, const char *path, const char *name)
{
    bref_error err;
    bref_case *result = NULL;
    if (cases->count == MAX_CASES) {
        return cli_fail(EXIT_BAD_INPUT, "%s: more than %d cases", path, MAX_CASES);
    }
    const bref_status status = bref_solver_validate(solver, path, &result, &err);
    if (status != BREF_OK) {
        return cli_report(status, &err);
    }
    cases->cases = must_have(realloc(cases->cases, (cases->count + 1) * sizeof *cases->cases));
    cases->cases[cases->count++] =
        (suite_case){text_format("%.*s", (int)length_without_ending(name), name), result};
    cases->tally[result->verdict]++;
    cases->tally_of[result->evidence][result->verdict]++;
    return EXIT_DONE;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static cli_exit list_folder(path_stack *pending, const char *folder)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_visible, alphasort);
    if (count < 0) {
        return cli_fail(EXIT_BAD_INPUT, "%s: %s", folder, strerror(errno));
    }
    pending->paths =
        must_have(realloc(pending->paths, (pending->count + (size_t)count + 1) * sizeof(char *)));
    while (count-- > 0) {
        pending->paths[pending->count++] = text_format("%s/%s", folder, entries[count]->d_name);
        free(entries[count]);
    }
    free(entries);
    return EXIT_DONE;
}

/* Links to folders are not followed, so the walk ends. */
static cli_exit add_folder(suite *cases, bref_solver *solver, const char *folder)
{
    const size_t before = cases->count;
    path_stack pending = {0};
    cli_exit outcome = list_folder(&pending, folder);
    while (pending.count > 0) {
        char *path = pending.paths[--pending.count];
        struct stat info;
        if (outcome == EXIT_DONE && lstat(path, &info) == 0 && S_ISDIR(info.st_mode)) {
            outcome = list_folder(&pending, path);
        } else if (outcome == EXIT_DONE && length_without_ending(path) < strlen(path)) {
            outcome = add_case(cases, solver, path, path + strlen(folder) + 1);
        }
        free(path);
    }
    free(pending.paths);
    return outcome != EXIT_DONE || cases->count > before
               ? outcome
               : cli_fail(EXIT_BAD_INPUT, "%s: it holds no case (*%s)", folder, ENDING);
}

cli_exit suite_add(suite *cases, bref_solver *solver, const char *path)
{
    struct stat info;
    if (stat(path, &info) != 0) {
        return cli_fail(EXIT_BAD_INPUT, "%s: %s", path, strerror(errno));
    }
    if (S_ISDIR(info.st_mode)) {
        return add_folder(cases, solver, path);
    }
    if (!S_ISREG(info.st_mode)) {
        return cli_fail(EXIT_BAD_INPUT, "%s: a case must be an ordinary file", path);
    }
    const char *slash = strrchr(path, '/');
    return add_case(cases, solver, path, slash ? slash + 1 : path);
}

void suite_release(suite *cases)
{
    for (size_t i = 0; i < cases->count; i++) {
        free(cases->cases[i].name);
        bref_case_free(cases->cases[i].result);
    }
    free(cases->cases);
}
