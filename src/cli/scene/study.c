/* One quantity against another, for a scene's projectile and materials. */
#include "cli/scene/scene.h"

#include <math.h>
#include <stdlib.h>

const char *const SCENE_STUDY_NAMES[STUDY_COUNT + 1] = {"depth", "exit", "ricochet", "tunnelling"};

enum { MAX_SERIES = 12, POINTS = 40 };

#define refuse(err, text) fail_with(err, BREF_ERR_INPUT, text)

typedef struct series {
    size_t count;
    const bref_material *materials[MAX_SERIES];
} series;

/* A column for each of the scene's materials that the study applies to. */
static series add_materials(const bref_scene_comparison *result, scene_study study, sheet *rows)
{
    series found = {0};
    for (size_t i = 0; i < result->reference->object_count && found.count < MAX_SERIES; i++) {
        const bref_material *material = result->reference->objects[i].material;
        bool wanted = study == STUDY_DEPTH ? isfinite(material->strength)
                                           : material->ricochet != BREF_RICOCHET_NONE;
        for (size_t k = 0; k < found.count; k++) {
            wanted = wanted && found.materials[k] != material;
        }
        if (wanted) {
            found.materials[found.count++] = material;
            sheet_add_column(rows, material->name, material->name,
                             study == STUDY_DEPTH ? KIND_OFFSET : KIND_PERCENT);
        }
    }
    return found;
}

static bref_status study_depth(const bref_scene_comparison *result, sheet *rows, bref_error *err)
{
    const bref_scene_info *about = bref_scene_about(result->scene);
    bref_status status = BREF_OK;

    sheet_add_column(rows, "speed", "Impact speed", KIND_SPEED);
    const series used = add_materials(result, STUDY_DEPTH, rows);
    for (int i = 1; i <= POINTS && status == BREF_OK; i++) {
        const double speed = about->launch.speed * i / POINTS;
        sheet_add(rows, speed);
        for (size_t k = 0; k < used.count && status == BREF_OK; k++) {
            bref_passage passage = {0};
            status = bref_penetrate(used.materials[k], &about->projectile, speed, INFINITY,
                                    &passage, err);
            sheet_add(rows, passage.distance);
        }
    }
    return used.count ? status : refuse(err, "no object in the scene lets a shot in");
}

static bref_status study_exit(const bref_scene_comparison *result, sheet *rows, bref_error *err)
{
    const bref_projectile *projectile = &bref_scene_about(result->scene)->projectile;
    const bref_material *material = result->reference->objects[result->probe->struck].material;
    const double speed = result->impact_speed;
    bref_passage whole;
    bref_status status = bref_penetrate(material, projectile, speed, INFINITY, &whole, err);

    sheet_add_column(rows, "path", "Path inside", KIND_OFFSET);
    sheet_add_column(rows, "poncelet", "Poncelet", KIND_SPEED);
    sheet_add_column(rows, "tutorial", "Tutorial, mended", KIND_SPEED);
    sheet_add_column(rows, "as_written", "As written, true path", KIND_SPEED);
    sheet_add_column(rows, "as_written_first_hit", "As written, first hit", KIND_SPEED);
    for (int i = 0; i <= POINTS && status == BREF_OK; i++) {
        const double path = whole.distance * i / POINTS;
        const bref_exit_rule written = BREF_EXIT_TUTORIAL_AS_WRITTEN;
        bref_passage part = {0};
        status =
            bref_penetrate(material, projectile, speed, i < POINTS ? path : INFINITY, &part, err);
        sheet_add_all(
            rows,
            (const double[]){path, part.speed,
                             bref_exit_speed(BREF_EXIT_TUTORIAL, material, projectile, speed, path),
                             bref_exit_speed(written, material, projectile, speed, path),
                             bref_exit_speed(written, material, projectile, speed, 0)},
            5);
    }
    return status == BREF_OK && whole.distance == 0
               ? refuse(err, "the first object that is hit lets no shot in")
               : status;
}

static bref_status study_ricochet(const bref_scene_comparison *result, sheet *rows, bref_error *err)
{
    const bref_projectile *projectile = &bref_scene_about(result->scene)->projectile;

    if (projectile->mass == 0 || projectile->diameter == 0) {
        return refuse(err, "this study needs the keys mass and diameter");
    }
    sheet_add_column(rows, "grazing", "Grazing angle", KIND_DEGREES);
    const series used = add_materials(result, STUDY_RICOCHET, rows);
    for (int degrees = 0; degrees <= 90; degrees++) {
        const double grazing = degrees * M_PI / 180;
        sheet_add(rows, grazing);
        for (size_t k = 0; k < used.count; k++) {
            sheet_add(rows, bref_ricochet_chance(used.materials[k], projectile,
                                                 result->impact_speed, grazing));
        }
    }
    return used.count ? BREF_OK : refuse(err, "no object's material has a 'ricochet' rule");
}

static bref_status study_tunnelling(const bref_scene_comparison *result, sheet *rows,
                                    bref_error *err)
{
    static const double rates[] = {10,  20,  30,  50,   60,   90,   120,  180, 240,
                                   360, 500, 700, 1000, 1500, 2000, 3000, 5000};
    static const struct {
        const char *name, *heading;
        double thickness;
    } walls[] = {{"object", NULL, 0},
                 {"wall_20cm", "20 cm wall", 0.2},
                 {"wall_1m", "1 m wall", 1},
                 {"wall_5m", "5 m wall", 5}};
    const size_t wall_count = sizeof walls / sizeof walls[0];
    const char *name = result->reference->objects[result->probe->struck].name;
    bref_status status = BREF_OK;

    sheet_add_column(rows, "tick_rate", "Tick rate", KIND_FREQUENCY);
    for (size_t k = 0; k < wall_count; k++) {
        sheet_add_column(rows, walls[k].name, k ? walls[k].heading : name, KIND_PERCENT);
    }
    for (size_t i = 0; i < sizeof rates / sizeof rates[0] && status == BREF_OK; i++) {
        sheet_add(rows, rates[i]);
        for (size_t k = 0; k < wall_count && status == BREF_OK; k++) {
            bref_tunnelling found;
            status = bref_scene_tunnelling(result->scene, result->probe, rates[i],
                                           walls[k].thickness, &found, err);
            sheet_add(rows, found.share);
        }
    }
    return status;
}

bref_status scene_study_run(const bref_scene_comparison *result, scene_study study, sheet **rows,
                            plot_lines_style *style, bref_error *err)
{
    static const struct {
        bref_status (*run)(const bref_scene_comparison *result, sheet *rows, bref_error *err);
        bool needs_hit;
        plot_lines_style style;
    } studies[STUDY_COUNT] = {
        [STUDY_DEPTH] = {study_depth,
                         false,
                         {.title = "Depth by Poncelet's law", .y_label = "Depth", .log_y = true}},
        [STUDY_EXIT] = {study_exit,
                        true,
                        {.title = "Speed behind the first object", .y_label = "Exit speed"}},
        [STUDY_RICOCHET] = {study_ricochet,
                            false,
                            {.title = "Chance of a ricochet, by a game's rule",
                             .y_label = "Chance"}},
        [STUDY_TUNNELLING] = {study_tunnelling,
                              true,
                              {.title = "Shots that pass an overlap test unseen",
                               .y_label = "Share of tick phases",
                               .log_x = true,
                               .points = true}},
    };
    *rows = sheet_new(NULL, 0);
    *style = studies[study].style;
    return studies[study].needs_hit && !result->probe
               ? refuse(err, "this study needs a shot that hits something")
               : studies[study].run(result, *rows, err);
}
