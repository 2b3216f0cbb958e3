#include "output/output.h"

#include "output/text.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool same_inode(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* The standard stream that already writes to this file, as with /dev/stdout; or NULL. */
static FILE *standard_stream_to(const struct stat *target)
{
    FILE *const streams[] = {stdout, stderr};
    for (int i = 0; i < 2; i++) {
        struct stat info;
        if (fstat(fileno(streams[i]), &info) == 0 && same_inode(&info, target)) {
            return streams[i];
        }
    }
    return NULL;
}

static mode_t mode_of_new_file(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static FILE *open_draft(output *file, mode_t mode)
{
    file->target = realpath(file->name, NULL);
    if (!file->target) {
        file->target = text_format("%s", file->name);
    }
    char *copy = text_format("%s", file->target);
    file->draft = temporary_new(dirname(copy));
    free(copy);
    if (!file->draft) {
        return NULL;
    }
    fchmod(fileno(file->draft->stream), mode);
    return file->draft->stream;
}

static FILE *open_stream(output *file)
{
    struct stat info;
    if (strcmp(file->name, "-") == 0) {
        return stdout;
    }
    if (stat(file->name, &info) != 0) {
        return errno == ENOENT && *file->name ? open_draft(file, mode_of_new_file()) : NULL;
    }
    FILE *standard = standard_stream_to(&info);
    if (standard) {
        return standard;
    }
    if (!S_ISREG(info.st_mode)) {
        return fopen(file->name, "w");
    }
    return access(file->name, W_OK) == 0 ? open_draft(file, info.st_mode & 0777) : NULL;
}

static bref_status fail_and_abandon(output *file, bref_error *err)
{
    const bref_status status =
        write_fail(err, "cannot write %s: %s", strcmp(file->name, "-") ? file->name : "the output",
                   strerror(errno ? errno : EIO));
    output_abandon(file);
    return status;
}

bref_status output_open(output *file, const char *path, bref_error *err)
{
    *file = (output){.name = text_format("%s", path)};
    file->stream = open_stream(file);
    return file->stream ? BREF_OK : fail_and_abandon(file, err);
}

static bool put_in_place(output *file)
{
    FILE *stream = file->draft->stream;
    file->draft->stream = NULL;
    return fclose(stream) == 0 && rename(file->draft->path, file->target) == 0;
}

bref_status output_finish(output *file, bref_error *err)
{
    if (fflush(file->stream) != 0 || ferror(file->stream) || (file->draft && !put_in_place(file))) {
        return fail_and_abandon(file, err);
    }
    output_abandon(file);
    return BREF_OK;
}

void output_abandon(output *file)
{
    if (file->draft) {
        temporary_free(file->draft);
    } else if (file->stream && file->stream != stdout && file->stream != stderr) {
        fclose(file->stream);
    }
    free(file->name);
    free(file->target);
    *file = (output){0};
}

bref_status output_make_folder(const char *path, bref_error *err)
{
    char *above = text_format("%s", path);
    for (char *slash = strchr(above, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(above, 0777);
        *slash = '/';
    }
    free(above);
    struct stat info;
    if (mkdir(path, 0777) == 0 ||
        (errno == EEXIST && stat(path, &info) == 0 && S_ISDIR(info.st_mode))) {
        return BREF_OK;
    }
    return write_fail(err, "cannot make the folder %s: %s", path, strerror(errno));
}
