#include "output/temporary.h"

#include "output/text.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
enum { SIGNAL_COUNT = sizeof SIGNALS / sizeof SIGNALS[0] };

static temporary *volatile alive;

static void remove_all(void)
{
    for (const temporary *file = alive; file; file = file->next) {
        unlink(file->path);
    }
}

static void remove_all_and_die(int number)
{
    remove_all();
    signal(number, SIG_DFL);
    raise(number);
}

/* A signal that is ignored, as under nohup, stays ignored. */
static void arrange_removal(void)
{
    static bool arranged;
    if (arranged) {
        return;
    }
    arranged = true;
    atexit(remove_all);
    signal(SIGXFSZ, SIG_IGN); /* so that a size limit is a write error */
    for (int i = 0; i < SIGNAL_COUNT; i++) {
        struct sigaction action;
        if (sigaction(SIGNALS[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL) {
            action.sa_handler = remove_all_and_die;
            sigaction(SIGNALS[i], &action, NULL);
        }
    }
}

/* Returns the mask to restore. */
static sigset_t hold_signals(void)
{
    sigset_t held;
    sigset_t before;
    sigemptyset(&held);
    for (int i = 0; i < SIGNAL_COUNT; i++) {
        sigaddset(&held, SIGNALS[i]);
    }
    sigprocmask(SIG_BLOCK, &held, &before);
    return before;
}

static const char *system_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && folder[0] == '/' ? folder : "/tmp";
}

temporary *temporary_new(const char *folder)
{
    arrange_removal();
    char *path = text_format("%s/.ballref-XXXXXX", folder ? folder : system_folder());
    const sigset_t before = hold_signals();
    const int descriptor = mkstemp(path);
    const int cause = errno;
    temporary *file = NULL;
    if (descriptor >= 0) {
        file = must_have(malloc(sizeof *file));
        *file = (temporary){must_have(fdopen(descriptor, "w+")), path, alive};
        alive = file;
    } else {
        free(path);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return file;
}

void temporary_free(temporary *file)
{
    if (!file) {
        return;
    }
    unlink(file->path);
    temporary *volatile *link = &alive;
    while (*link != file) {
        link = &(*link)->next;
    }
    *link = file->next;
    if (file->stream) {
        fclose(file->stream);
    }
    free(file->path);
    free(file);
}
