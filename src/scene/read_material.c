#include "scene/scene.h"

#include "input/words.h"

#include <stdio.h>

enum { DEFAULT, SOLID }; /* among the built-in materials */

static void add(bref_scene *scene, const char *name, const bref_material *like)
{
    bref_named_material *added = &scene->materials[scene->material_count++];
    snprintf(added->name, sizeof added->name, "%s", name);
    added->material = *like;
    added->material.name = added->name;
}

void bref_scene_add_built_in_materials(bref_scene *scene)
{
    const bref_projectile *projectile = &scene->about.projectile;

    for (size_t i = 0; bref_material_at(i); i++) {
        add(scene, bref_material_at(i)->name, bref_material_at(i));
    }
    /* So that a scene which is only about hits needs neither key. */
    if (projectile->mass == 0 && projectile->diameter == 0) {
        scene->materials[DEFAULT].material.strength = INFINITY;
    }
}

static const char *material_name(size_t index, const void *list)
{
    const bref_scene *scene = list;
    return index < scene->material_count ? scene->materials[index].name : NULL;
}

/* The number of materials if there is none of that name. */
static size_t find(const bref_scene *scene, const char *name)
{
    size_t i = 0;
    while (i < scene->material_count && !bref_same_word(name, scene->materials[i].name)) {
        i++;
    }
    return i;
}

bref_status bref_scene_find_material(const bref_scene *scene, const bref_section *section,
                                     const bref_material **material, bref_error *err)
{
    const bref_ini_entry *entry = section->entries[FIELD_MATERIAL];
    const char *name = entry ? entry->value : "default";
    const size_t index = find(scene, name);

    if (index == scene->material_count) {
        return bref_section_refuse(section, FIELD_MATERIAL, err,
                                   "unknown material '%.60s'; did you mean '%s'? A [material "
                                   "NAME] section adds one",
                                   name, bref_nearest_word(name, material_name, scene));
    }
    *material = &scene->materials[index].material;
    return BREF_OK;
}

static bref_status read_ricochet(const bref_section *section, bref_material *material,
                                 bref_error *err)
{
    static const char *const rules[] = {"none", "elastic", "tutorial", "tutorial-as-written", NULL};
    const bref_ini_entry *entry = section->entries[FIELD_RICOCHET];
    size_t rule = BREF_RICOCHET_NONE;

    if (entry && bref_choose_word(entry->value, bref_word_in_array, rules, &rule, err) != BREF_OK) {
        return bref_section_blame(section, FIELD_RICOCHET, err);
    }
    if (section->entries[FIELD_RESTITUTION] || section->entries[FIELD_RICOCHET_SPREAD] ||
        section->entries[FIELD_RICOCHET_ANGLE]) {
        BREF_TRY(bref_section_require(section, FIELD_RICOCHET, err));
    }
    material->ricochet = (bref_ricochet_rule)rule;
    material->restitution =
        bref_section_number(section, FIELD_RESTITUTION, rule >= BREF_RICOCHET_TUTORIAL ? 0.5 : 1);
    material->ricochet_spread = bref_section_number(section, FIELD_RICOCHET_SPREAD, 0);
    material->ricochet_angle = bref_section_number(section, FIELD_RICOCHET_ANGLE, M_PI / 2);
    return BREF_OK;
}

bref_status bref_scene_add_material(bref_scene *scene, const bref_section *section, bref_error *err)
{
    const size_t index = find(scene, section->name);
    const bool is_new = index == scene->material_count;
    bref_named_material *named = &scene->materials[index];

    if (!is_new && named->line) {
        return bref_fail(err, BREF_ERR_INPUT, "%s:%d: [%s]: it is described on line %d too",
                         section->path, section->head->line, section->head->section, named->line);
    }
    if (is_new) {
        add(scene, section->name, bref_material_at(SOLID));
    }
    named->line = section->head->line;

    bref_material *material = &named->material;
    BREF_TRY(read_ricochet(section, material, err));
    const bool only_bounces = material->ricochet == BREF_RICOCHET_ELASTIC &&
                              !section->entries[FIELD_DENSITY] && !section->entries[FIELD_STRENGTH];
    if (is_new && !only_bounces) {
        BREF_TRY(bref_section_require(section, FIELD_DENSITY, err));
        BREF_TRY(bref_section_require(section, FIELD_STRENGTH, err));
    }
    material->density = bref_section_number(section, FIELD_DENSITY, material->density);
    material->strength = bref_section_number(section, FIELD_STRENGTH, material->strength);
    material->drag_coefficient = bref_section_number(section, FIELD_DRAG_COEFFICIENT, 1);
    material->shatter_pressure = bref_section_number(section, FIELD_SHATTER_PRESSURE, INFINITY);
    material->spread = bref_section_number(section, FIELD_SPREAD, 0);
    material->refraction = bref_section_number(section, FIELD_REFRACTION, 1);
    return material->strength > 0 || material->drag_coefficient > 0
               ? BREF_OK
               : bref_section_refuse(section, FIELD_DRAG_COEFFICIENT, err,
                                     "with no strength either, nothing resists the shot");
}
