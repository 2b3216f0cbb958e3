#include "output/output.h"

#include "output/guard.h"
#include "output/text.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The standard stream that already writes to this file, as with /dev/stdout; or NULL. */
static FILE *standard_stream_to(const struct stat *target)
{
    FILE *const streams[] = {stdout, stderr};
    for (int i = 0; i < 2; i++) {
        struct stat info;
        if (fstat(fileno(streams[i]), &info) == 0 && info.st_dev == target->st_dev &&
            info.st_ino == target->st_ino) {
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
    file->target = path_resolved(file->name);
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
    const bref_status status = guard_claim(path, USE_WRITTEN, err);
    if (status != BREF_OK) {
        return status;
    }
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
    /* It may have been read since it was opened. */
    const bref_status status = guard_claim(file->name, USE_NONE, err);
    if (status == BREF_OK && (fflush(file->stream) != 0 || ferror(file->stream) ||
                              (file->draft && !put_in_place(file)))) {
        return fail_and_abandon(file, err);
    }
    output_abandon(file);
    return status;
}

bref_status output_close(output *file, bref_status status, bref_error *err)
{
    if (status == BREF_OK) {
        return output_finish(file, err);
    }
    output_abandon(file);
    return status;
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

/* With those above it, unless they are there. */
static bref_status make_folder(const char *path, bref_error *err)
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

bool file_opens_with(const char *path, const char *mark)
{
    char head[512] = "";
    struct stat info;
    FILE *file = stat(path, &info) == 0 && S_ISREG(info.st_mode) ? fopen(path, "r") : NULL;
    if (file) {
        head[fread(head, 1, sizeof head - 1, file)] = '\0';
        fclose(file);
    }
    return strstr(head, mark) != NULL;
}

/* Returns how many there are. Hidden files do not count: no report has one. */
static size_t guard_files_in(const char *folder)
{
    DIR *listing = opendir(folder);
    size_t count = 0;
    if (!listing) {
        return 0;
    }
    for (const struct dirent *entry; (entry = readdir(listing));) {
        char *path = text_format("%s/%s", folder, entry->d_name);
        guard_note(path, USE_FOREIGN);
        count += entry->d_name[0] != '.';
        free(path);
    }
    closedir(listing);
    return count;
}

bref_status output_take_folder(const char *folder, const char *mark, bref_error *err)
{
    char *index = text_format("%s/index.html", folder);
    bref_status status = make_folder(folder, err);
    const bool ours = file_opens_with(index, mark) || guard_files_in(folder) == 0;

    status = status == BREF_OK ? guard_claim(index, USE_RESERVED, err) : status;
    FILE *notice = status == BREF_OK && ours ? fopen(index, "w") : NULL;
    if (notice) {
        fprintf(notice, "<!DOCTYPE html>\n%s\n<p>This report was not finished.</p>\n", mark);
        fclose(notice);
    }
    free(index);
    return status;
}
