#include "scene/section.h"

#include "input/list.h"

bref_status bref_section_blame(const bref_section *section, bref_field field, bref_error *err)
{
    const bref_ini_entry *entry = section->entries[field];
    bref_error_prefix(err, "%s:%d: [%s]: %s: ", section->path,
                      entry ? entry->line : section->head->line, section->head->section,
                      BREF_FIELDS[field].name);
    return BREF_ERR_INPUT;
}

bref_status bref_section_require(const bref_section *section, bref_field field, bref_error *err)
{
    return section->entries[field]
               ? BREF_OK
               : bref_section_refuse(section, field, err, "it is missing (such as %s)",
                                     BREF_FIELDS[field].example);
}

bref_section_kind bref_section_open(const bref_scenario *scenario, size_t entry,
                                    bref_section *section)
{
    const bref_ini_entry *head = &scenario->ini.entries[entry];
    if (head->key) {
        return SECTION_OTHER;
    }
    *section = (bref_section){.path = scenario->path, .head = head};
    section->kind = bref_section_kind_of(head->section, section->name);
    return section->kind;
}

bref_status bref_section_points(const bref_section *section, bref_field field,
                                bref_vec3 points[BREF_MAX_POINTS], size_t *count, bref_error *err)
{
    const char *text = section->entries[field] ? section->entries[field]->value : "";
    for (*count = 0; *text; ++*count) {
        if (*count == BREF_MAX_POINTS) {
            return bref_section_refuse(section, field, err, "the limit is %d points",
                                       BREF_MAX_POINTS);
        }
        if (bref_vector_parse_next(BREF_FIELDS[field].value, &text, &points[*count], err) !=
            BREF_OK) {
            return bref_section_blame(section, field, err);
        }
    }
    return BREF_OK;
}

bref_status bref_section_numbers(const bref_section *section, bref_field field,
                                 double numbers[BREF_MAX_POINTS], size_t *count, bref_error *err)
{
    const char *text = section->entries[field] ? section->entries[field]->value : "";
    char item[BREF_ITEM_SIZE];

    for (*count = 0; bref_list_next(&text, item); ++*count) {
        if (*count == BREF_MAX_POINTS) {
            return bref_section_refuse(section, field, err, "the limit is %d values",
                                       BREF_MAX_POINTS);
        }
        if (bref_value_parse(BREF_FIELDS[field].value, item, &numbers[*count], err) != BREF_OK) {
            return bref_section_blame(section, field, err);
        }
    }
    return BREF_OK;
}

static bref_status parse_value(const bref_field_rule *rule, const char *text, bref_vec3 *value,
                               bref_error *err)
{
    if (!*text) {
        return bref_fail(err, BREF_ERR_INPUT, "it needs a value, such as %s", rule->example);
    }
    return rule->form == FORM_VECTOR   ? bref_vector_parse(rule->value, text, value, err)
           : rule->form == FORM_NUMBER ? bref_value_parse(rule->value, text, &value->x, err)
                                       : BREF_OK;
}

/* The scenario has checked that the section has such a key. */
static bref_status read_entry(bref_section *section, const bref_ini_entry *entry, bref_error *err)
{
    const bref_field field = bref_field_find(section->kind, entry->key);
    const bref_ini_entry *earlier = section->entries[field];
    section->entries[field] = entry;
    const bref_status status =
        earlier ? bref_fail(err, BREF_ERR_INPUT, "it is given on line %d too", earlier->line)
                : parse_value(&BREF_FIELDS[field], entry->value, &section->values[field], err);
    return status == BREF_OK ? BREF_OK : bref_section_blame(section, field, err);
}

bref_status bref_section_read(const bref_scenario *scenario, bref_section *section, bref_error *err)
{
    const bref_ini_entry *const end = scenario->ini.entries + scenario->ini.count;
    for (const bref_ini_entry *entry = section->head + 1; entry < end && entry->key; entry++) {
        BREF_TRY(read_entry(section, entry, err));
    }
    return BREF_OK;
}
