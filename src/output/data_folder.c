#include "output/data_folder.h"

#include "output/text.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>

static const char *started_as = "";

void data_folder_start(const char *program)
{
    started_as = program && strchr(program, '/') ? program : "";
}

/* NULL if it is not there, or where the program is cannot be told. */
static char *beside_program(const char *relative)
{
    char *program = realpath("/proc/self/exe", NULL);
    program = program ? program : realpath(started_as, NULL);
    if (!program) {
        return NULL;
    }
    char *path = text_format("%s/%s", dirname(program), relative);
    char *found = realpath(path, NULL);
    free(path);
    free(program);
    return found;
}

char *data_path(const char *relative)
{
    const char *chosen = getenv("BALLREF_DATA");
    if (chosen && *chosen) {
        return text_format("%s%s/%s", *chosen == '/' ? "" : "./", chosen, relative);
    }
    char *folder = beside_program("ballref-data");
    if (!folder) {
        folder = beside_program("../share/ballref");
    }
    char *path = text_format("%s/%s", folder ? folder : PKGDATADIR, relative);
    free(folder);
    return path;
}
