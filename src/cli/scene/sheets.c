#include "cli/scene/scene.h"

#include <math.h>
#include <stdlib.h>

const char *const HIT_TEST_NAMES[BREF_HIT_EXACT] = {"overlap", "ray", "sphere-cast"};

/* The columns that an event's value can go in. */
typedef enum value_column { GRAZING, PATH, PRESSURE, POINTS, NO_VALUE } value_column;

static const struct {
    const char *name;
    value_column column;
} KINDS[] = {
    [BREF_IMPACT_HIT] = {"hit", GRAZING},          [BREF_IMPACT_EXIT] = {"exit", PATH},
    [BREF_IMPACT_STOP] = {"stop", PATH},           [BREF_IMPACT_RICOCHET] = {"ricochet", GRAZING},
    [BREF_IMPACT_LOAD] = {"load", PRESSURE},       [BREF_IMPACT_SHATTER] = {"shatter", PRESSURE},
    [BREF_IMPACT_BLAST] = {"blast", NO_VALUE},     [BREF_IMPACT_DAMAGE] = {"damage", POINTS},
    [BREF_IMPACT_DESTROY] = {"destroy", NO_VALUE}, [BREF_IMPACT_FIRE] = {"fire", NO_VALUE},
    [BREF_IMPACT_IDLE] = {"idle", NO_VALUE},       [BREF_IMPACT_PATROL] = {"patrol", NO_VALUE},
    [BREF_IMPACT_FOLLOW] = {"follow", NO_VALUE},   [BREF_IMPACT_ATTACK] = {"attack", NO_VALUE},
};

static const char *name_of(const bref_outcome *outcome, size_t object)
{
    return object == BREF_NONE ? NULL : outcome->objects[object].name;
}

static double speed_of(bref_vec3 velocity)
{
    return sqrt(velocity.x * velocity.x + velocity.y * velocity.y + velocity.z * velocity.z);
}

static void add_moment(sheet *rows, double time, bref_vec3 r, bref_vec3 v)
{
    sheet_add_all(rows, (const double[]){time, r.x, r.y, r.z, speed_of(v)}, 5);
}

#define MOMENT_COLUMNS                                                                             \
    {"time", "Time", KIND_TIME}, {"x", "x", KIND_POSITION}, {"y", "y", KIND_POSITION},             \
        {"z", "z", KIND_POSITION},                                                                 \
    {                                                                                              \
        "speed", "Speed", KIND_SPEED                                                               \
    }

sheet *scene_event_sheet(void)
{
    static const sheet_column columns[] = {
        {"kind", "Event", KIND_TEXT},  {"object", "Object", KIND_TEXT},
        {"shot", "Shot", KIND_COUNT},  MOMENT_COLUMNS,
        {"vx", NULL, KIND_SPEED},      {"vy", NULL, KIND_SPEED},
        {"vz", NULL, KIND_SPEED},      {"grazing", NULL, KIND_DEGREES},
        {"path", NULL, KIND_LENGTH},   {"pressure", NULL, KIND_PRESSURE},
        {"damage", NULL, KIND_NUMBER}, {NULL, "Detail", KIND_TEXT}};
    return SHEET_OF(columns);
}

static spelling detail_of(value_column column, double value, bool imperial)
{
    spelling out = {""};
    if (isnan(value) || column == NO_VALUE) {
        return column == GRAZING ? (spelling){"from within"} : out;
    }
    if (column == PATH && value == 0) {
        return (spelling){"at the surface"};
    }
    if (column == GRAZING) {
        snprintf(out.text, sizeof out.text, "%.1f deg to the surface", value * 180 / M_PI);
    } else if (column == PATH) {
        snprintf(out.text, sizeof out.text, "%.32s inside", spell_length(value, imperial).text);
    } else if (column == POINTS) {
        snprintf(out.text, sizeof out.text, "%.4g hit points", value);
    } else if (imperial) {
        snprintf(out.text, sizeof out.text, "%.4g psi", value / 6894.757);
    } else if (value < 1e6) {
        snprintf(out.text, sizeof out.text, "%.4g kPa", value / 1e3);
    } else {
        snprintf(out.text, sizeof out.text, "%.4g MPa", value / 1e6);
    }
    return out;
}

void scene_add_events(sheet *rows, const bref_outcome *outcome, size_t most, bool imperial)
{
    for (size_t i = 0; i < outcome->event_count && i < most; i++) {
        const bref_impact *event = &outcome->events[i];
        const value_column column = KINDS[event->kind].column;
        const bref_vec3 v = event->velocity;

        sheet_add_text(rows, KINDS[event->kind].name);
        sheet_add_text(rows, name_of(outcome, event->object));
        sheet_add(rows, event->shot == BREF_NONE ? NAN : (double)event->shot + 1);
        add_moment(rows, event->time, event->position, v);
        sheet_add_all(rows, (const double[]){v.x, v.y, v.z}, 3);
        for (value_column other = 0; other < NO_VALUE; other++) {
            sheet_add(rows, other == column ? event->value : NAN);
        }
        sheet_add_text(rows,
                       most == SIZE_MAX ? NULL : detail_of(column, event->value, imperial).text);
    }
}

sheet *scene_shot_sheet(const bref_outcome *outcome)
{
    static const sheet_column columns[] = {{"shot", "Shot", KIND_COUNT},
                                           {"shooter", NULL, KIND_TEXT},
                                           {"first_hit", "First hit", KIND_TEXT},
                                           {"ending", "Ending", KIND_TEXT},
                                           MOMENT_COLUMNS};
    static const char *const endings[] = {
        [BREF_SHOT_STOPPED] = "stopped",  [BREF_SHOT_GROUND] = "ground",
        [BREF_SHOT_RANGE] = "range",      [BREF_SHOT_DURATION] = "duration",
        [BREF_SHOT_CLEAR] = "clear",      [BREF_SHOT_LIMIT] = "limit",
        [BREF_SHOT_BLOWN_UP] = "blown-up"};
    sheet *rows = SHEET_OF(columns);

    for (size_t i = 0; i < outcome->shot_count; i++) {
        const bref_shot_record *shot = &outcome->shots[i];
        sheet_add(rows, (double)i + 1);
        sheet_add_text(rows, name_of(outcome, shot->shooter));
        sheet_add_text(rows, name_of(outcome, shot->struck));
        sheet_add_text(rows, endings[shot->ending]);
        add_moment(rows, shot->end.time, shot->end.position, shot->end.velocity);
    }
    return rows;
}

sheet *scene_test_sheet(const bref_scene_comparison *result)
{
    static const sheet_column columns[] = {
        {"hit_test", "Hit test", KIND_TEXT},     {"same", "Same", KIND_COUNT},
        {"missed", "Missed", KIND_COUNT},        {"other", "Other", KIND_COUNT},
        {"extra", "Extra", KIND_COUNT},          {"place_error", "Place error", KIND_LENGTH},
        {"time_error", "Time error", KIND_TIME}, {"fates_changed", "Fates changed", KIND_COUNT}};
    sheet *rows = SHEET_OF(columns);

    for (int test = 0; test < BREF_HIT_EXACT; test++) {
        const bref_hit_errors *errors = &result->errors[test];
        sheet_add_text(rows, HIT_TEST_NAMES[test]);
        sheet_add_all(rows,
                      (const double[]){(double)errors->same, (double)errors->missed,
                                       (double)errors->other, (double)errors->extra, errors->place,
                                       errors->time, (double)errors->fates},
                      7);
    }
    return rows;
}

sheet *scene_fate_sheet(const bref_scene_comparison *result)
{
    static const sheet_column columns[] = {{"object", "Object", KIND_TEXT},
                                           {"health", "Health", KIND_NUMBER},
                                           {"gone_at", "Gone at", KIND_TIME},
                                           {"game_health", "In the game", KIND_NUMBER},
                                           {"game_gone_at", "Gone at", KIND_TIME}};
    sheet *rows = SHEET_OF(columns);

    for (size_t i = 0; i < result->reference->object_count; i++) {
        const bref_object_record *truth = &result->reference->objects[i];
        const bref_object_record *game = &result->game->objects[i];
        if (!isnan(truth->health) || !isnan(truth->gone_at) || !isnan(game->gone_at)) {
            sheet_add_text(rows, truth->name);
            sheet_add_all(
                rows, (const double[]){truth->health, truth->gone_at, game->health, game->gone_at},
                4);
        }
    }
    return rows;
}

sheet *scene_material_sheet(void)
{
    static const sheet_column columns[] = {{"material", "Material", KIND_TEXT},
                                           {"density", "Density", KIND_DENSITY},
                                           {"strength", NULL, KIND_PRESSURE},
                                           {NULL, "Strength", KIND_TEXT},
                                           {"basis", "Basis", KIND_TEXT}};
    sheet *rows = SHEET_OF(columns);
    const bref_material *material = NULL;

    for (size_t i = 0; (material = bref_material_at(i)); i++) {
        const bool solid = isinf(material->strength);
        sheet_add_text(rows, material->name);
        sheet_add(rows, material->density);
        sheet_add(rows, solid ? NAN : material->strength);
        sheet_add_text(rows, solid ? "lets nothing in"
                                   : detail_of(PRESSURE, material->strength, false).text);
        sheet_add_text(rows, "illustrative");
    }
    return rows;
}
