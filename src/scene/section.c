#include "scene/section.h"

#include "base/constants.h"
#include "input/list.h"
#include "input/quantity.h"
#include "input/words.h"

#include <stdio.h>
#include <string.h>

static const char *const KIND_NAMES[] = {"wall",   "plane", "box",      "sphere", "plank", "bot",
                                         "turret", "part",  "material", "body",   NULL};

/* Sets of kinds. */
enum {
    WALL = 1 << SECTION_WALL,
    PLANE = 1 << SECTION_PLANE,
    BOX = 1 << SECTION_BOX,
    SPHERE = 1 << SECTION_SPHERE,
    PLANK = 1 << SECTION_PLANK,
    BOT = 1 << SECTION_BOT,
    PART = 1 << SECTION_PART,
    MATERIAL = 1 << SECTION_MATERIAL,
    BODY = 1 << SECTION_BODY,
    SLABS = WALL | PLANK,
    ARMED = BOT | 1 << SECTION_TURRET,
    TURNED = SLABS | BOX | ARMED | PART,
    OBJECTS = MATERIAL - 1
};

typedef enum value_form { TEXT, NUMBER, VECTOR } value_form;

#define FAR 1e7   /* m */
#define THIN 1e-6 /* m */

static const struct field_rule {
    const char *name, *example;
    unsigned kinds;
    value_form form;
    bref_dimension dimension;
    double least, most;
} FIELDS[FIELD_COUNT] = {
    [FIELD_DISTANCE] = {"distance", "100m", SLABS, NUMBER, BREF_LENGTH, -FAR, FAR},
    [FIELD_THICKNESS] = {"thickness", "5cm", SLABS, NUMBER, BREF_LENGTH, THIN, FAR},
    [FIELD_WIDTH] = {"width", "4m", SLABS, NUMBER, BREF_LENGTH, THIN, FAR},
    [FIELD_HEIGHT] = {"height", "2m", SLABS, NUMBER, BREF_LENGTH, THIN, FAR},
    [FIELD_POSITION] = {"position", "100m, 0, 2m", OBJECTS, VECTOR, BREF_LENGTH, -FAR, FAR},
    [FIELD_SIZE] = {"size", "1m, 2m, 50cm", TURNED & ~WALL, VECTOR, BREF_LENGTH, THIN, FAR},
    [FIELD_RADIUS] = {"radius", "50cm", SPHERE | ARMED | PART, NUMBER, BREF_LENGTH, THIN, FAR},
    [FIELD_NORMAL] = {"normal", "0, 1, 0", PLANE, VECTOR, BREF_NUMBER, -FAR, FAR},
    [FIELD_YAW] = {"yaw", "30deg", TURNED, NUMBER, BREF_ANGLE, -2 * M_PI, 2 * M_PI},
    [FIELD_TILT] = {"tilt", "30deg", TURNED, NUMBER, BREF_ANGLE, -2 * M_PI, 2 * M_PI},
    [FIELD_ROLL] = {"roll", "30deg", TURNED, NUMBER, BREF_ANGLE, -2 * M_PI, 2 * M_PI},
    [FIELD_VELOCITY] = {"velocity", "0, 0, 5m/s", OBJECTS & ~(ARMED | PART), VECTOR, BREF_SPEED,
                        -1e4, 1e4},
    [FIELD_MATERIAL] = {"material", "pine", OBJECTS, TEXT, BREF_NUMBER, 0, 0},
    [FIELD_LAYER] = {"layer", "foliage", OBJECTS, TEXT, BREF_NUMBER, 0, 0},
    [FIELD_HEALTH] = {"health", "100", OBJECTS & ~PART, NUMBER, BREF_NUMBER, 1e-6, 1e12},
    [FIELD_MULTIPLIER] = {"multiplier", "2", OBJECTS, NUMBER, BREF_NUMBER, 0, 1e6},
    [FIELD_OF] = {"of", "guard", PART, TEXT, BREF_NUMBER, 0, 0},
    [FIELD_SPEED] = {"speed", "3m/s", BOT, NUMBER, BREF_SPEED, 0, 1e3},
    [FIELD_WAYPOINTS] = {"waypoints", "(50m, 0, 5m), (50m, 0, -5m)", BOT, TEXT, BREF_LENGTH, -FAR,
                         FAR},
    [FIELD_TARGET] = {"target", "player", ARMED, TEXT, BREF_NUMBER, 0, 0},
    [FIELD_SIGHT_RANGE] = {"sight-range", "50m", ARMED, NUMBER, BREF_LENGTH, 0, FAR},
    [FIELD_ATTACK_RANGE] = {"attack-range", "20m", ARMED, NUMBER, BREF_LENGTH, 0, FAR},
    [FIELD_FIRE_DELAY] = {"fire-delay", "0.5s", ARMED, NUMBER, BREF_TIME, 1e-3, 3600},
    [FIELD_DAMAGE] = {"damage", "10", ARMED, NUMBER, BREF_NUMBER, 0, 1e12},
    [FIELD_SHATTER_PRESSURE] = {"shatter-pressure", "50MPa", OBJECTS | MATERIAL, NUMBER,
                                BREF_PRESSURE, 0, 1e15},
    [FIELD_DENSITY] = {"density", "500kg/m3", MATERIAL, NUMBER, BREF_DENSITY, 1e-6, 1e6},
    [FIELD_STRENGTH] = {"strength", "40MPa", MATERIAL, NUMBER, BREF_PRESSURE, 0, 1e15},
    [FIELD_DRAG_COEFFICIENT] = {"drag-coefficient", "1", MATERIAL, NUMBER, BREF_NUMBER, 0, 100},
    [FIELD_SPREAD] = {"spread", "2deg", MATERIAL, NUMBER, BREF_ANGLE, 0, M_PI / 2},
    [FIELD_REFRACTION] = {"refraction", "1.2", MATERIAL, NUMBER, BREF_NUMBER, 0.1, 10},
    [FIELD_RICOCHET] = {"ricochet", "elastic", MATERIAL, TEXT, BREF_NUMBER, 0, 0},
    [FIELD_RESTITUTION] = {"restitution", "0.5", MATERIAL, NUMBER, BREF_NUMBER, 0, 1},
    [FIELD_RICOCHET_SPREAD] = {"ricochet-spread", "5deg", MATERIAL, NUMBER, BREF_ANGLE, 0,
                               M_PI / 2},
    [FIELD_RICOCHET_ANGLE] = {"ricochet-angle", "15deg", MATERIAL, NUMBER, BREF_ANGLE, 0, M_PI / 2},
    [FIELD_ON] = {"on", "bridge", BODY, TEXT, BREF_NUMBER, 0, 0},
    [FIELD_MASS] = {"mass", "80kg", BODY, NUMBER, BREF_MASS, 1e-9, 1e9},
    [FIELD_CONTACTS] = {"contacts", "(0, 0, 0), (1m, 0, 0), (0, 0, 1m)", BODY, TEXT, BREF_LENGTH,
                        -FAR, FAR},
};

bref_status bref_section_blame(const bref_section *section, bref_field field, bref_error *err)
{
    const bref_ini_entry *entry = section->entries[field];
    bref_error_prefix(err, "%s:%d: [%s]: %s: ", section->path,
                      entry ? entry->line : section->head->line, section->head->section,
                      FIELDS[field].name);
    return BREF_ERR_INPUT;
}

bref_status bref_section_require(const bref_section *section, bref_field field, bref_error *err)
{
    return section->entries[field]
               ? BREF_OK
               : bref_section_refuse(section, field, err, "it is missing (such as %s)",
                                     FIELDS[field].example);
}

bref_section_kind bref_section_open(const bref_scenario *scenario, size_t entry,
                                    bref_section *section)
{
    const bref_ini_entry *head = &scenario->ini.entries[entry];
    char title[BREF_NAME_SIZE];
    size_t kind = SECTION_OTHER;

    if (head->key) {
        return SECTION_OTHER;
    }
    snprintf(title, sizeof title, "%s", bref_skip_blanks(head->section));
    char *rest = title + strcspn(title, " \t");
    const char *name = *rest ? bref_trim(rest + 1) : "";
    *rest = '\0';
    if (bref_choose_word(title, bref_word_in_array, KIND_NAMES, &kind, NULL) != BREF_OK) {
        return SECTION_OTHER;
    }
    *section =
        (bref_section){.path = scenario->path, .head = head, .kind = (bref_section_kind)kind};
    snprintf(section->name, sizeof section->name, "%s", *name ? name : title);
    return section->kind;
}

static bref_status parse_number(const struct field_rule *rule, const char *text, double *value,
                                bref_error *err)
{
    BREF_TRY(bref_quantity_parse(text, rule->dimension, value, err));
    const double rounding = 1e-15 * fabs(*value);
    if (*value + rounding >= rule->least && *value - rounding <= rule->most) {
        return BREF_OK;
    }
    const bool angle = rule->dimension == BREF_ANGLE;
    const double shown = angle ? 1 / BREF_DEGREE : 1;
    const char *unit = angle ? "deg" : bref_si_unit(rule->dimension);
    return bref_fail(err, BREF_ERR_INPUT, "%g%s is outside the limits, %g to %g%s", *value * shown,
                     unit, rule->least * shown, rule->most * shown, unit);
}

/* Commas part the three where there are just two; among more, those between digits are decimal. */
static bref_status parse_vector(const struct field_rule *rule, const char *start, size_t length,
                                bref_vec3 *vector, bref_error *err)
{
    char text[BREF_ITEM_SIZE];
    char item[BREF_ITEM_SIZE];
    double parts[3] = {0};
    size_t count = 0;

    snprintf(text, sizeof text, "%.*s", length < sizeof text ? (int)length : 0, start);
    char *first = strchr(text, ',');
    char *second = first ? strchr(first + 1, ',') : NULL;
    if (second && !strchr(second + 1, ',') && !strchr(text, ';')) {
        *first = *second = ';';
    }
    for (const char *rest = text; count <= 3 && bref_list_next(&rest, item); count++) {
        BREF_TRY(parse_number(rule, item, &parts[count % 3], err));
    }
    *vector = (bref_vec3){parts[0], parts[1], parts[2]};
    return count == 3 ? BREF_OK
                      : bref_fail(err, BREF_ERR_INPUT, "'%.60s' is not X, Y, Z, as in %s", text,
                                  rule->example);
}

/* Takes one vector, in brackets or up to the end, and moves *text past it. */
static bref_status next_vector(const struct field_rule *rule, const char **text, bref_vec3 *vector,
                               bref_error *err)
{
    const char *start = *text + (**text == '(');
    const size_t length = strcspn(start, ")");

    *text = start + length + strspn(start + length, "),; \t");
    return parse_vector(rule, start, length, vector, err);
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
        if (next_vector(&FIELDS[field], &text, &points[*count], err) != BREF_OK) {
            return bref_section_blame(section, field, err);
        }
    }
    return BREF_OK;
}

static bref_status parse_value(const struct field_rule *rule, const char *text, bref_vec3 *value,
                               bref_error *err)
{
    if (!*text) {
        return bref_fail(err, BREF_ERR_INPUT, "it needs a value, such as %s", rule->example);
    }
    if (rule->form == VECTOR) {
        BREF_TRY(next_vector(rule, &text, value, err));
        return *text ? bref_fail(err, BREF_ERR_INPUT, "it takes one X, Y, Z") : BREF_OK;
    }
    return rule->form == NUMBER ? parse_number(rule, text, &value->x, err) : BREF_OK;
}

static bref_status refuse_key(const bref_section *section, const bref_ini_entry *entry,
                              bref_error *err)
{
    const char *names[FIELD_COUNT + 1] = {0};
    size_t count = 0;
    bref_key_id key = 0;

    for (size_t i = 0; i < FIELD_COUNT; i++) {
        if (FIELDS[i].kinds & 1U << section->kind) {
            names[count++] = FIELDS[i].name;
        }
    }
    if (bref_key_find(entry->key, &key, NULL) == BREF_OK) {
        bref_error_set(err, "a %s has no '%s'; the shot's keys go above the first section",
                       KIND_NAMES[section->kind], entry->key);
    } else {
        bref_error_set(err, "unknown key '%.60s'; did you mean '%s'?", entry->key,
                       bref_nearest_word(entry->key, bref_word_in_array, names));
    }
    bref_error_prefix(err, "%s:%d: [%s]: ", section->path, entry->line, entry->section);
    return BREF_ERR_INPUT;
}

static bref_status read_entry(bref_section *section, const bref_ini_entry *entry, bref_error *err)
{
    for (bref_field field = 0; field < FIELD_COUNT; field++) {
        if (FIELDS[field].kinds & 1U << section->kind &&
            bref_same_word(entry->key, FIELDS[field].name)) {
            const bref_ini_entry *earlier = section->entries[field];
            section->entries[field] = entry;
            const bref_status status =
                earlier
                    ? bref_fail(err, BREF_ERR_INPUT, "it is given on line %d too", earlier->line)
                    : parse_value(&FIELDS[field], entry->value, &section->values[field], err);
            return status == BREF_OK ? BREF_OK : bref_section_blame(section, field, err);
        }
    }
    return refuse_key(section, entry, err);
}

bref_status bref_section_read(const bref_scenario *scenario, bref_section *section, bref_error *err)
{
    const bref_ini_entry *const end = scenario->ini.entries + scenario->ini.count;
    for (const bref_ini_entry *entry = section->head + 1; entry < end && entry->key; entry++) {
        BREF_TRY(read_entry(section, entry, err));
    }
    return BREF_OK;
}
