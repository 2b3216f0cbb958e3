/* gnuplot draws into a pipe and we write the file, since it would not report a full disk. */
#include "output/gnuplot.h"

#include "output/temporary.h"
#include "output/text.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

/* Returns 0 or an errno value. */
static int start(char *const *arguments, const int picture[2], FILE *complaints, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, picture[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(complaints), STDERR_FILENO);
    posix_spawn_file_actions_addclose(&actions, picture[0]);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    const int cause = posix_spawnp(child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

/* Returns the number of bytes. */
static size_t copy_all(int from, FILE *to)
{
    char block[BUFSIZ];
    size_t total = 0;
    for (ssize_t size; (size = read(from, block, sizeof block)) > 0; total += (size_t)size) {
        fwrite(block, 1, (size_t)size, to);
    }
    return total;
}

static bref_status fail_with_last_words(FILE *complaints, const char *what, bref_error *err)
{
    char line[400];
    char last[sizeof line] = "";
    rewind(complaints);
    while (fgets(line, sizeof line, complaints)) {
        line[strcspn(line, "\n")] = '\0';
        const char *words = line + strspn(line, " \t");
        if (*words) {
            snprintf(last, sizeof last, "%s", words);
        }
    }
    return write_fail(err, "no plot: gnuplot %s%s%s", what, *last ? ": " : "", last);
}

static bref_status draw(char *const *arguments, FILE *out, FILE *complaints, bref_error *err)
{
    int picture[2];
    if (pipe(picture) != 0) {
        return write_fail(err, "no plot: %s", strerror(errno));
    }
    pid_t child = 0;
    const int cause = start(arguments, picture, complaints, &child);
    close(picture[1]);
    const size_t size = cause ? 0 : copy_all(picture[0], out);
    close(picture[0]);
    if (cause) {
        return write_fail(err,
                          "no plot: cannot run gnuplot (%s). Install it; on Debian: "
                          "apt install gnuplot-nox",
                          strerror(cause));
    }
    int ending = 0;
    waitpid(child, &ending, 0);
    if (ending != 0) {
        return fail_with_last_words(complaints, WIFSIGNALED(ending) ? "was killed" : "failed", err);
    }
    return size ? BREF_OK : fail_with_last_words(complaints, "drew nothing", err);
}

bref_status gnuplot_run(const char *script, FILE *picture, bref_error *err)
{
    temporary *complaints = temporary_new(NULL);
    if (!complaints) {
        return write_fail(err, "no plot: no temporary file: %s", strerror(errno));
    }
    unsetenv("GNUTERM"); /* gnuplot would start that terminal first, and stop if it lacks it */
    char *const arguments[] = {"gnuplot", "-d", (char *)script, NULL};
    const bref_status status = draw(arguments, picture, complaints->stream, err);
    temporary_free(complaints);
    return status;
}
