#include "output/guard.h"

#include "output/text.h"

#include <libgen.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 }; /* in a row, as Linux allows */

/* The use of each file, under its resolved path and, for hard links, under its inode. */
static json_t *uses;
static atomic_flag uses_busy = ATOMIC_FLAG_INIT;

/* Not realpath() alone, which fails on a file that is yet to be written. */
char *path_resolved(const char *path)
{
    char *name = text_format("%s", path);
    for (int links = 0;; links++) {
        char *copy = text_format("%s", name);
        char *folder = realpath(dirname(copy), NULL);
        free(copy);
        if (!folder) {
            return name;
        }
        char link[PATH_MAX] = "";
        const bool linked = links < MOST_LINKS && readlink(name, link, sizeof link - 1) > 0;
        const char *slash = strrchr(name, '/');
        const char *last = linked ? link : slash ? slash + 1 : name;
        char *next = *link == '/' ? text_format("%s", link) : text_format("%s/%s", folder, last);
        free(folder);
        free(name);
        name = next;
        if (!linked) {
            return name;
        }
    }
}

/* Returns the file's use before this one. */
static file_use record(const char *path, file_use use)
{
    const bool standard = strcmp(path, "-") == 0;
    struct stat info;
    const bool exists = (standard ? fstat(STDIN_FILENO, &info) : stat(path, &info)) == 0;

    if (exists ? !S_ISREG(info.st_mode) || (standard && use != USE_READ) : standard) {
        return USE_NONE;
    }
    char *const keys[] = {
        standard ? NULL : path_resolved(path),
        exists ? text_format("%ju:%ju", (uintmax_t)info.st_dev, (uintmax_t)info.st_ino) : NULL};
    file_use before = USE_NONE;

    while (atomic_flag_test_and_set(&uses_busy)) {
    }
    uses = uses ? uses : must_have(json_object());
    for (size_t i = 0; i < 2; i++) {
        const file_use known = (file_use)json_integer_value(json_object_get(uses, keys[i]));
        before = known > before ? known : before;
        if (keys[i] && use > known && (use != USE_FOREIGN || known == USE_NONE)) {
            json_object_set_new_nocheck(uses, keys[i], must_have(json_integer(use)));
        }
        free(keys[i]);
    }
    atomic_flag_clear(&uses_busy);
    return before;
}

void guard_note(const char *path, file_use use)
{
    record(path, use);
}

void bref_on_read(const char *path)
{
    record(path, USE_READ);
}

bref_status guard_claim(const char *path, file_use use, bref_error *err)
{
    const file_use before = record(path, use);
    if (before < (use == USE_NONE ? USE_FOREIGN : use)) {
        return BREF_OK;
    }
    return fail_with(err, BREF_ERR_INPUT, "'%s' is %s, and is not overwritten", path,
                     before == USE_READ      ? "an input"
                     : before == USE_FOREIGN ? "not ballref's"
                                             : "also another output");
}
