/* Sections may come in any order, so the file is gone through for materials, then for objects,
 * then for what refers to objects. */
#include "scene/scene.h"

#include "base/array.h"
#include "input/list.h"
#include "input/words.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_OBJECTS = 200000, MAX_MATERIALS = 2000 };

typedef bref_status section_reader(bref_scene *scene, const bref_section *section, bref_error *err);

static bref_status read_each(bref_scene *scene, bref_section_kind first, bref_section_kind last,
                             section_reader *read, bref_error *err)
{
    bref_section section;
    for (size_t i = 0; i < scene->scenario->ini.count; i++) {
        const bref_section_kind kind = bref_section_open(scene->scenario, i, &section);
        if (kind >= first && kind <= last) {
            BREF_TRY(bref_section_read(scene->scenario, &section, err));
            BREF_TRY(read(scene, &section, err));
        }
    }
    return BREF_OK;
}

static bref_status add_object(bref_scene *scene, const bref_section *section, bref_error *err)
{
    const bool armed = section->kind == SECTION_BOT || section->kind == SECTION_TURRET;
    const bref_ini_entry *layer = section->entries[FIELD_LAYER];
    bref_object *object = &scene->objects[scene->object_count];

    *object = (bref_object){
        .layer = layer ? layer->value : NULL,
        .line = section->head->line,
        .velocity = section->values[FIELD_VELOCITY],
        .pace = section->values[FIELD_SPEED].x,
        .multiplier = bref_section_number(section, FIELD_MULTIPLIER, 1),
        .health = bref_section_number(section, FIELD_HEALTH, armed ? 100 : NAN),
        .owner = section->kind == SECTION_PART ? BREF_NONE : scene->object_count,
    };
    memcpy(object->name, section->name, sizeof object->name);
    scene->by_name[scene->object_count++] = object;
    BREF_TRY(bref_section_shape(section, &object->shape, err));
    BREF_TRY(bref_scene_find_material(scene, section, &object->material, err));
    object->shatter_pressure =
        bref_section_number(section, FIELD_SHATTER_PRESSURE, object->material->shatter_pressure);
    return section->kind == SECTION_PLANK && isinf(object->shatter_pressure)
               ? bref_section_require(section, FIELD_SHATTER_PRESSURE, err)
               : BREF_OK;
}

static int against_name(const void *name, const void *object)
{
    return strcasecmp(name, (*(const bref_object *const *)object)->name);
}

static int by_name(const void *a, const void *b)
{
    const bref_object *first = *(const bref_object *const *)a;
    const int order = against_name(first->name, b);
    return order ? order : first->line - (*(const bref_object *const *)b)->line;
}

static bref_status sort_names(bref_scene *scene, bref_error *err)
{
    qsort(scene->by_name, scene->object_count, sizeof(bref_object *), by_name);
    for (size_t i = 1; i < scene->object_count; i++) {
        const bref_object *object = scene->by_name[i];
        if (against_name(object->name, &scene->by_name[i - 1]) == 0) {
            return bref_fail(err, BREF_ERR_INPUT, "%s:%d: the name '%s' is taken on line %d",
                             scene->scenario->path, object->line, object->name,
                             scene->by_name[i - 1]->line);
        }
    }
    return BREF_OK;
}

static size_t index_of(const bref_scene *scene, const char *name)
{
    const bref_object *const *found =
        bsearch(name, scene->by_name, scene->object_count, sizeof(bref_object *), against_name);
    return found ? (size_t)(*found - scene->objects) : BREF_NONE;
}

static const char *object_name(size_t index, const void *list)
{
    const bref_scene *scene = list;
    return index < scene->object_count ? scene->objects[index].name : NULL;
}

static bref_status find_object(const bref_scene *scene, const bref_section *section,
                               bref_field field, size_t *index, bref_error *err)
{
    BREF_TRY(bref_section_require(section, field, err));
    const char *name = section->entries[field]->value;
    *index = index_of(scene, name);
    if (*index == BREF_NONE) {
        return bref_section_refuse(section, field, err,
                                   "there is no object '%.60s'; did you mean '%s'?", name,
                                   bref_nearest_word(name, object_name, scene));
    }
    return BREF_OK;
}

static bref_status attach_part(bref_scene *scene, const bref_section *section, bref_error *err)
{
    bref_object *part = &scene->objects[index_of(scene, section->name)];
    size_t index = 0;

    BREF_TRY(find_object(scene, section, FIELD_OF, &index, err));
    const bref_object *owner = &scene->objects[index];
    if (owner->owner != index) {
        return bref_section_refuse(section, FIELD_OF, err, "'%s' is a part itself", owner->name);
    }
    part->owner = index;
    part->shape.origin = vec3_add(part->shape.origin, owner->shape.origin);
    return BREF_OK;
}

static bref_status add_actor(bref_scene *scene, const bref_section *section, bref_error *err)
{
    const double sight = bref_section_number(section, FIELD_SIGHT_RANGE, INFINITY);
    bref_actor *actor = &scene->actors[scene->actor_count++];
    bref_vec3 waypoints[BREF_MAX_POINTS];

    *actor = (bref_actor){
        .object = index_of(scene, section->name),
        .target = BREF_NONE,
        .mobile = section->kind == SECTION_BOT,
        .sight_range = sight,
        .attack_range = bref_section_number(section, FIELD_ATTACK_RANGE, sight),
        .fire_delay = bref_section_number(section, FIELD_FIRE_DELAY, 1),
        .damage = bref_section_number(section, FIELD_DAMAGE, scene->scenario->damage),
        .target_timeout = bref_section_number(section, FIELD_TARGET_TIMEOUT, 0),
    };
    if (section->entries[FIELD_STOP_RATIO]) {
        if (isinf(actor->attack_range)) {
            return bref_section_require(section, FIELD_ATTACK_RANGE, err);
        }
        actor->closes_in = actor->attack_range * (1 - section->values[FIELD_STOP_RATIO].x);
    }
    if (section->entries[FIELD_TARGET]) {
        BREF_TRY(find_object(scene, section, FIELD_TARGET, &actor->target, err));
        if (scene->objects[actor->target].owner == actor->object) {
            return bref_section_refuse(section, FIELD_TARGET, err, "it cannot target itself");
        }
    }
    BREF_TRY(bref_section_points(section, FIELD_WAYPOINTS, waypoints, &actor->waypoint_count, err));
    if (actor->waypoint_count == 0) {
        return BREF_OK;
    }
    BREF_TRY(bref_section_require(section, FIELD_SPEED, err));
    actor->waypoints = bref_array_copy(waypoints, actor->waypoint_count * sizeof *waypoints);
    return actor->waypoints ? BREF_OK : bref_fail_memory(err);
}

/* Adds a load for each of the body's masses. */
static bref_status add_load(bref_scene *scene, const bref_section *section, bref_error *err)
{
    bref_vec3 contacts[BREF_MAX_POINTS];
    double masses[BREF_MAX_POINTS];
    double times[BREF_MAX_POINTS] = {0};
    size_t object = 0;
    size_t corners = 0;
    size_t count = 0;
    size_t time_count = 0;

    BREF_TRY(find_object(scene, section, FIELD_ON, &object, err));
    BREF_TRY(bref_section_require(section, FIELD_MASS, err));
    BREF_TRY(bref_section_require(section, FIELD_CONTACTS, err));
    BREF_TRY(bref_section_points(section, FIELD_CONTACTS, contacts, &corners, err));
    BREF_TRY(bref_section_numbers(section, FIELD_MASS, masses, &count, err));
    BREF_TRY(bref_section_numbers(section, FIELD_TIME, times, &time_count, err));
    if (count != (time_count > 0 ? time_count : 1)) {
        return bref_section_refuse(section, FIELD_TIME, err,
                                   "give one for each mass: there are %zu for %zu", time_count,
                                   count);
    }
    bref_load *loads = bref_array_reserve(scene->loads, &scene->load_capacity,
                                          scene->load_count + count, sizeof *loads);
    if (!loads) {
        return bref_fail_memory(err);
    }
    scene->loads = loads;
    for (size_t i = 0; i < count; i++) {
        bref_load *load = &loads[scene->load_count++];
        *load = (bref_load){object, section->head->line, times[i], 0};
        if (i > 0 && times[i] <= times[i - 1]) {
            return bref_section_refuse(section, FIELD_TIME, err, "the times must rise");
        }
        if (bref_resting_pressure(masses[i], vec3_norm(scene->model.earth.gravity), contacts,
                                  corners, &load->pressure, err) != BREF_OK) {
            return bref_section_blame(section, FIELD_CONTACTS, err);
        }
    }
    return BREF_OK;
}

static bref_status mark_ignored(bref_scene *scene, bref_error *err)
{
    const bref_scenario *scenario = scene->scenario;
    const char *list = bref_given(scenario, KEY_IGNORE) ? scenario->ignore : "";

    for (char name[BREF_ITEM_SIZE]; bref_list_next(&list, name);) {
        bool known = false;
        for (bref_object *object = scene->objects; object < scene->objects + scene->object_count;
             object++) {
            if (strcasecmp(name, object->name) == 0 ||
                (object->layer && strcasecmp(name, object->layer) == 0)) {
                known = object->ignored = true;
            }
        }
        if (!known) {
            return bref_refuse(scenario, KEY_IGNORE, err, "there is no object or layer '%s'", name);
        }
    }
    return BREF_OK;
}

static bref_status make_room(bref_scene *scene, bref_error *err)
{
    const bref_scenario *scenario = scene->scenario;
    size_t counts[SECTION_OTHER + 1] = {0};
    size_t objects = 0;
    size_t built_in = 0;
    bref_section section;

    for (size_t i = 0; i < scenario->ini.count; i++) {
        const bref_section_kind kind = bref_section_open(scenario, i, &section);
        counts[kind]++;
        objects += kind <= SECTION_PART;
    }
    if (objects == 0) {
        return bref_fail(err, BREF_ERR_INPUT,
                         "%s%sa scene needs a file with a section for each object, such as [wall "
                         "fence]",
                         scenario->path ? scenario->path : "", scenario->path ? ": " : "");
    }
    if (objects > MAX_OBJECTS || counts[SECTION_MATERIAL] > MAX_MATERIALS) {
        return bref_fail(err, BREF_ERR_INPUT, "%s: the limits are %d objects and %d materials",
                         scenario->path, MAX_OBJECTS, MAX_MATERIALS);
    }
    while (bref_material_at(built_in)) {
        built_in++;
    }
    scene->materials = calloc(built_in + counts[SECTION_MATERIAL] + 1, sizeof *scene->materials);
    scene->objects = calloc(objects, sizeof *scene->objects);
    scene->by_name = calloc(objects, sizeof(bref_object *));
    scene->actors = calloc(counts[SECTION_BOT] + counts[SECTION_TURRET] + 1, sizeof *scene->actors);
    return scene->materials && scene->objects && scene->by_name && scene->actors
               ? BREF_OK
               : bref_fail_memory(err);
}

bref_status bref_scene_read(bref_scene *scene, bref_error *err)
{
    BREF_TRY(make_room(scene, err));
    bref_scene_add_built_in_materials(scene);
    BREF_TRY(read_each(scene, SECTION_MATERIAL, SECTION_MATERIAL, bref_scene_add_material, err));
    BREF_TRY(read_each(scene, SECTION_WALL, SECTION_PART, add_object, err));
    BREF_TRY(sort_names(scene, err));
    BREF_TRY(read_each(scene, SECTION_PART, SECTION_PART, attach_part, err));
    BREF_TRY(read_each(scene, SECTION_BOT, SECTION_TURRET, add_actor, err));
    BREF_TRY(read_each(scene, SECTION_BODY, SECTION_BODY, add_load, err));
    return mark_ignored(scene, err);
}
