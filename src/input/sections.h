/* The [sections] of a scenario file that belong to a scene or to a validation case, and their keys.
 * Every command checks those keys, so that none of the shot's is lost below such a heading. */
#ifndef BREF_INPUT_SECTIONS_H
#define BREF_INPUT_SECTIONS_H

#include "input/ini.h"
#include "input/value_rule.h"

typedef enum bref_section_kind {
    SECTION_WALL,
    SECTION_PLANE,
    SECTION_BOX,
    SECTION_SPHERE,
    SECTION_PLANK,
    SECTION_BOT,
    SECTION_TURRET,
    SECTION_PART, /* the last that is an object */
    SECTION_MATERIAL,
    SECTION_BODY,
    SECTION_OTHER /* no part of a scene */
} bref_section_kind;

typedef enum bref_field {
    FIELD_DISTANCE,
    FIELD_THICKNESS,
    FIELD_WIDTH,
    FIELD_HEIGHT,
    FIELD_POSITION,
    FIELD_SIZE,
    FIELD_RADIUS,
    FIELD_NORMAL,
    FIELD_YAW,
    FIELD_TILT,
    FIELD_ROLL,
    FIELD_VELOCITY,
    FIELD_MATERIAL,
    FIELD_LAYER,
    FIELD_HEALTH,
    FIELD_MULTIPLIER,
    FIELD_OF,
    FIELD_SPEED,
    FIELD_WAYPOINTS,
    FIELD_TARGET,
    FIELD_SIGHT_RANGE,
    FIELD_ATTACK_RANGE,
    FIELD_STOP_RATIO,
    FIELD_TARGET_TIMEOUT,
    FIELD_FIRE_DELAY,
    FIELD_DAMAGE,
    FIELD_SHATTER_PRESSURE,
    FIELD_DENSITY,
    FIELD_STRENGTH,
    FIELD_DRAG_COEFFICIENT,
    FIELD_SPREAD,
    FIELD_REFRACTION,
    FIELD_RICOCHET,
    FIELD_RESTITUTION,
    FIELD_RICOCHET_SPREAD,
    FIELD_RICOCHET_ANGLE,
    FIELD_ON,
    FIELD_MASS,
    FIELD_TIME,
    FIELD_CONTACTS,
    FIELD_COUNT
} bref_field;

typedef enum bref_field_form { FORM_TEXT, FORM_NUMBER, FORM_VECTOR } bref_field_form;

typedef struct bref_field_rule {
    const char *name, *example;
    unsigned kinds; /* a bit for each kind of section that takes it */
    bref_field_form form;
    bref_value_rule value;
} bref_field_rule;

extern const bref_field_rule BREF_FIELDS[FIELD_COUNT];

enum { BREF_NAME_SIZE = 48 };

/* The kind of "wall fence", and its name: "fence", or the kind's own if it has none. */
bref_section_kind bref_section_kind_of(const char *section, char name[BREF_NAME_SIZE]);

/* FIELD_COUNT if that kind of section has no such key. */
bref_field bref_field_find(bref_section_kind kind, const char *key);

/* Whether its keys are a scene's or a case's, and not the shot's. */
bool bref_section_is_foreign(const char *section);

/* Refuses a key that its foreign section does not have. The message starts after "file:line: ". */
bref_status bref_section_check_key(const bref_ini_entry *entry, bref_error *err);

#endif
