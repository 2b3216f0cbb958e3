/* One [kind name] section of a scenario file, with its values read and within their limits. */
#ifndef BREF_SCENE_SECTION_H
#define BREF_SCENE_SECTION_H

#include "input/scenario.h"
#include "input/sections.h"

enum { BREF_MAX_POINTS = 256 };

typedef struct bref_section {
    const char *path;
    const bref_ini_entry *head;
    bref_section_kind kind;
    char name[BREF_NAME_SIZE];                  /* the kind's, if it has none */
    const bref_ini_entry *entries[FIELD_COUNT]; /* NULL if not given */
    bref_vec3 values[FIELD_COUNT];              /* a number is in x */
} bref_section;

/* Takes the kind and name of the section that an entry opens; SECTION_OTHER for any other entry. */
bref_section_kind bref_section_open(const bref_scenario *scenario, size_t entry,
                                    bref_section *section);

/* Reads the keys of an opened section. */
bref_status bref_section_read(const bref_scenario *scenario, bref_section *section,
                              bref_error *err);

static inline double bref_section_number(const bref_section *section, bref_field field,
                                         double otherwise)
{
    return section->entries[field] ? section->values[field].x : otherwise;
}

/* A list such as "(1m, 0, 0), (2m, 0, 0)"; none if the key is not given. */
bref_status bref_section_points(const bref_section *section, bref_field field,
                                bref_vec3 points[BREF_MAX_POINTS], size_t *count, bref_error *err);

/* The same for a list such as "80kg, 120kg". */
bref_status bref_section_numbers(const bref_section *section, bref_field field,
                                 double numbers[BREF_MAX_POINTS], size_t *count, bref_error *err);

bref_status bref_section_require(const bref_section *section, bref_field field, bref_error *err);

/* Puts "file:line: [kind name]: key: " before the message, and returns BREF_ERR_INPUT. */
bref_status bref_section_blame(const bref_section *section, bref_field field, bref_error *err);
#define bref_section_refuse(section, field, err, ...)                                              \
    (bref_error_set(err, __VA_ARGS__), bref_section_blame(section, field, err),                    \
     (bref_status)BREF_ERR_INPUT)

#endif
