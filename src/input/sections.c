#include "input/sections.h"

#include "base/error.h"
#include "input/keys.h"
#include "input/words.h"

#include <math.h>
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

#define FAR 1e7   /* m */
#define THIN 1e-6 /* m */

const bref_field_rule BREF_FIELDS[FIELD_COUNT] = {
    [FIELD_DISTANCE] = {"distance", "100m", SLABS, FORM_NUMBER, {BREF_LENGTH, -FAR, FAR}},
    [FIELD_THICKNESS] = {"thickness", "5cm", SLABS, FORM_NUMBER, {BREF_LENGTH, THIN, FAR}},
    [FIELD_WIDTH] = {"width", "4m", SLABS, FORM_NUMBER, {BREF_LENGTH, THIN, FAR}},
    [FIELD_HEIGHT] = {"height", "2m", SLABS, FORM_NUMBER, {BREF_LENGTH, THIN, FAR}},
    [FIELD_POSITION] = {"position", "100m, 0, 2m", OBJECTS, FORM_VECTOR, {BREF_LENGTH, -FAR, FAR}},
    [FIELD_SIZE] = {"size", "1m, 2m, 50cm", TURNED & ~WALL, FORM_VECTOR, {BREF_LENGTH, THIN, FAR}},
    [FIELD_RADIUS] =
        {"radius", "50cm", SPHERE | ARMED | PART, FORM_NUMBER, {BREF_LENGTH, THIN, FAR}},
    [FIELD_NORMAL] = {"normal", "0, 1, 0", PLANE, FORM_VECTOR, {BREF_NUMBER, -FAR, FAR}},
    [FIELD_YAW] = {"yaw", "30deg", TURNED, FORM_NUMBER, {BREF_ANGLE, -2 * M_PI, 2 * M_PI}},
    [FIELD_TILT] = {"tilt", "30deg", TURNED, FORM_NUMBER, {BREF_ANGLE, -2 * M_PI, 2 * M_PI}},
    [FIELD_ROLL] = {"roll", "30deg", TURNED, FORM_NUMBER, {BREF_ANGLE, -2 * M_PI, 2 * M_PI}},
    [FIELD_VELOCITY] =
        {"velocity", "0, 0, 5m/s", OBJECTS & ~(ARMED | PART), FORM_VECTOR, {BREF_SPEED, -1e4, 1e4}},
    [FIELD_MATERIAL] = {"material", "pine", OBJECTS, FORM_TEXT, {BREF_NUMBER, 0, 0}},
    [FIELD_LAYER] = {"layer", "foliage", OBJECTS, FORM_TEXT, {BREF_NUMBER, 0, 0}},
    [FIELD_HEALTH] = {"health", "100", OBJECTS & ~PART, FORM_NUMBER, {BREF_NUMBER, 1e-6, 1e12}},
    [FIELD_MULTIPLIER] = {"multiplier", "2", OBJECTS, FORM_NUMBER, {BREF_NUMBER, 0, 1e6}},
    [FIELD_OF] = {"of", "guard", PART, FORM_TEXT, {BREF_NUMBER, 0, 0}},
    [FIELD_SPEED] = {"speed", "3m/s", BOT, FORM_NUMBER, {BREF_SPEED, 0, 1e3}},
    [FIELD_WAYPOINTS] =
        {"waypoints", "(50m, 0, 5m), (50m, 0, -5m)", BOT, FORM_TEXT, {BREF_LENGTH, -FAR, FAR}},
    [FIELD_TARGET] = {"target", "player", ARMED, FORM_TEXT, {BREF_NUMBER, 0, 0}},
    [FIELD_SIGHT_RANGE] = {"sight-range", "50m", ARMED, FORM_NUMBER, {BREF_LENGTH, 0, FAR}},
    [FIELD_ATTACK_RANGE] = {"attack-range", "20m", ARMED, FORM_NUMBER, {BREF_LENGTH, 0, FAR}},
    [FIELD_STOP_RATIO] = {"stop-ratio", "0.5", BOT, FORM_NUMBER, {BREF_NUMBER, 0, 1}},
    [FIELD_TARGET_TIMEOUT] = {"target-timeout", "4s", BOT, FORM_NUMBER, {BREF_TIME, 0, 3600}},
    [FIELD_FIRE_DELAY] = {"fire-delay", "0.5s", ARMED, FORM_NUMBER, {BREF_TIME, 1e-3, 3600}},
    [FIELD_DAMAGE] = {"damage", "10", ARMED, FORM_NUMBER, {BREF_NUMBER, 0, 1e12}},
    [FIELD_SHATTER_PRESSURE] =
        {"shatter-pressure", "50MPa", OBJECTS | MATERIAL, FORM_NUMBER, {BREF_PRESSURE, 0, 1e15}},
    [FIELD_DENSITY] = {"density", "500kg/m3", MATERIAL, FORM_NUMBER, {BREF_DENSITY, 1e-6, 1e6}},
    [FIELD_STRENGTH] = {"strength", "40MPa", MATERIAL, FORM_NUMBER, {BREF_PRESSURE, 0, 1e15}},
    [FIELD_DRAG_COEFFICIENT] =
        {"drag-coefficient", "1", MATERIAL, FORM_NUMBER, {BREF_NUMBER, 0, 100}},
    [FIELD_SPREAD] = {"spread", "2deg", MATERIAL, FORM_NUMBER, {BREF_ANGLE, 0, M_PI / 2}},
    [FIELD_REFRACTION] = {"refraction", "1.2", MATERIAL, FORM_NUMBER, {BREF_NUMBER, 0.1, 10}},
    [FIELD_RICOCHET] = {"ricochet", "elastic", MATERIAL, FORM_TEXT, {BREF_NUMBER, 0, 0}},
    [FIELD_RESTITUTION] = {"restitution", "0.5", MATERIAL, FORM_NUMBER, {BREF_NUMBER, 0, 1}},
    [FIELD_RICOCHET_SPREAD] =
        {"ricochet-spread", "5deg", MATERIAL, FORM_NUMBER, {BREF_ANGLE, 0, M_PI / 2}},
    [FIELD_RICOCHET_ANGLE] =
        {"ricochet-angle", "15deg", MATERIAL, FORM_NUMBER, {BREF_ANGLE, 0, M_PI / 2}},
    [FIELD_ON] = {"on", "bridge", BODY, FORM_TEXT, {BREF_NUMBER, 0, 0}},
    [FIELD_MASS] = {"mass", "80kg", BODY, FORM_TEXT, {BREF_MASS, 0, 1e9}},
    [FIELD_TIME] = {"time", "2s", BODY, FORM_TEXT, {BREF_TIME, 0, 1e6}},
    [FIELD_CONTACTS] = {"contacts",
                        "(0, 0, 0), (1m, 0, 0), (0, 0, 1m)",
                        BODY,
                        FORM_TEXT,
                        {BREF_LENGTH, -FAR, FAR}},
};

bref_section_kind bref_section_kind_of(const char *section, char name[BREF_NAME_SIZE])
{
    char title[BREF_NAME_SIZE];
    size_t kind = SECTION_OTHER;

    snprintf(title, sizeof title, "%s", bref_skip_blanks(section));
    char *rest = title + strcspn(title, " \t");
    const char *own_name = *rest ? bref_trim(rest + 1) : "";
    *rest = '\0';
    snprintf(name, BREF_NAME_SIZE, "%s", *own_name ? own_name : title);
    bref_choose_word(title, bref_word_in_array, KIND_NAMES, &kind, NULL);
    return (bref_section_kind)kind;
}

bref_field bref_field_find(bref_section_kind kind, const char *key)
{
    bref_field field = 0;
    while (field < FIELD_COUNT && !(BREF_FIELDS[field].kinds & 1U << kind &&
                                    bref_same_word(key, BREF_FIELDS[field].name))) {
        field++;
    }
    return field;
}

bool bref_section_is_foreign(const char *section)
{
    char name[BREF_NAME_SIZE];
    if (bref_section_kind_of(section, name) != SECTION_OTHER) {
        return true;
    }
    snprintf(name, sizeof name, "%s", bref_skip_blanks(section));
    name[strcspn(name, " \t")] = '\0';
    return bref_word_among(name, "case|tolerance|known|rows");
}

/* `validate` checks a case's own keys. These are the shot's too. */
static bool is_lost_in_case(const bref_ini_entry *entry)
{
    static const char COLUMNS[] =
        "range|speed|altitude|latitude|longitude|elevation|temperature|pressure";
    return bref_same_word(entry->section, "case")
               ? !bref_same_word(entry->key, "ignore")
               : bref_word_among(entry->section, "tolerance|known") &&
                     !bref_word_among(entry->key, COLUMNS);
}

bref_status bref_section_check_key(const bref_ini_entry *entry, bref_error *err)
{
    char name[BREF_NAME_SIZE];
    const bref_section_kind kind = bref_section_kind_of(entry->section, name);
    const bool in_scene = kind != SECTION_OTHER;
    const char *names[FIELD_COUNT + 1] = {0};
    bref_key_id key = 0;

    if (in_scene ? bref_field_find(kind, entry->key) < FIELD_COUNT : !is_lost_in_case(entry)) {
        return BREF_OK;
    }
    if (bref_key_find(entry->key, &key, NULL) == BREF_OK) {
        return bref_fail(err, BREF_ERR_INPUT,
                         "[%s]: it has no '%s'; the shot's keys go above the first section",
                         entry->section, entry->key);
    }
    for (size_t i = 0, count = 0; i < FIELD_COUNT; i++) {
        if (BREF_FIELDS[i].kinds & 1U << kind) {
            names[count++] = BREF_FIELDS[i].name;
        }
    }
    return in_scene
               ? bref_fail(err, BREF_ERR_INPUT, "[%s]: unknown key '%.60s'; did you mean '%s'?",
                           entry->section, entry->key,
                           bref_nearest_word(entry->key, bref_word_in_array, names))
               : BREF_OK;
}
