/* From a plan to source code, in three stages:
 *   describe.c   words the plan as the head, the constants and the features of a neutral program;
 *   expand.c     puts those into src/templates/flight.txt;
 *   translate.c  spells that program by a language's template. */
#ifndef CLI_EXPORT_EXPORT_H
#define CLI_EXPORT_EXPORT_H

#include "cli/command.h"

#include <stdlib.h>

typedef struct export_job {
    const bref_export *plan;
    const bref_shot_table *table; /* NULL for one round */
    const char *source;           /* the scenario's file, or NULL */
    const char *axes;
    const json_t *language;
} export_job;

/* A text that grows. */
typedef struct builder {
    FILE *stream;
    char *text;
    size_t size;
} builder;

static inline FILE *start_text(builder *text)
{
    return text->stream = must_have(open_memstream(&text->text, &text->size));
}

/* As a new JSON string. */
static inline json_t *finish_text(builder *text)
{
    fclose(text->stream);
    json_t *string = must_have(json_string_nocheck(must_have(text->text)));
    free(text->text);
    return string;
}

/* A new object: each feature as true or false, and each text by its name. "head" is the comment
 * at the top. */
json_t *export_describe(const export_job *job);

/* The one line that sums a plan up. The caller frees it. */
char *export_summary(const bref_export *plan);

/* Writes `text` without the lines and parts of features that are off, and with each $name replaced.
 * What is put in is not looked at again. */
void export_expand(const char *text, const json_t *values, FILE *out);

/* Writes a whole file. `program` is in the neutral form, expanded; it is cut into lines in place.
 */
void export_translate(char *program, const json_t *language, const json_t *values, FILE *out);

#endif
