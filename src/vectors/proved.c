/* The proved validation cases as vectors: their inputs, with the proved digits for rows. */
#include "ballref/validate.h"
#include "ballref/vectors.h"
#include "base/error.h"
#include "input/scenario.h"
#include "vectors/usual.h"

#include <dirent.h>
#include <errno.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ENDING ".ini"
#define PRINTED_ROUNDING 5e-16 /* m, of each coordinate in a case */

enum { TIME, Y, Z, VX, VY, VZ, PROVED_COLUMNS };

static int is_case(const struct dirent *entry)
{
    const char *dot = strrchr(entry->d_name, '.');
    return dot && strcmp(dot, ENDING) == 0;
}

/* A key of the shot, as its file spells it. */
static const char *text_of(const bref_scenario *scenario, const char *key, const char *otherwise)
{
    for (size_t i = 0; i < scenario->ini.count; i++) {
        const bref_ini_entry *entry = &scenario->ini.entries[i];
        if (!*entry->section && entry->key && strcmp(entry->key, key) == 0) {
            return entry->value;
        }
    }
    return otherwise;
}

static bool find_columns(const bref_case *proof, const double *columns[PROVED_COLUMNS])
{
    static const char *const NAMES[PROVED_COLUMNS] = {"time", "y", "z", "vx", "vy", "vz"};
    int found = 0;
    for (size_t i = 0; i < proof->column_count; i++) {
        for (int k = 0; k < PROVED_COLUMNS; k++) {
            if (strcmp(proof->columns[i].name, NAMES[k]) == 0) {
                columns[k] = proof->columns[i].published;
                found++;
            }
        }
    }
    return found == PROVED_COLUMNS;
}

/* The muzzle's row goes, as nothing is proved of it. The line of sight is level. */
static bool take_proved_rows(const bref_case *proof, bref_vector *vector)
{
    const double *proved[PROVED_COLUMNS] = {0};
    bref_trajectory *flight = vector->flight;
    if (proof->evidence != BREF_CASE_PROVED || !find_columns(proof, proved) ||
        proof->row_count + 1 != flight->row_count) {
        return false;
    }
    flight->row_count = proof->row_count;
    for (size_t i = 0; i < flight->row_count; i++) {
        const double range = proof->axis.published[i];
        const bref_vec3 r = {range, proved[Y][i], proved[Z][i]};
        const bref_vec3 v = {proved[VX][i], proved[VY][i], proved[VZ][i]};
        const double path = r.y - vector->scenario->sight_height;
        flight->rows[i] = (bref_row){.range = range,
                                     .time = proved[TIME][i],
                                     .position = r,
                                     .velocity = v,
                                     .path = path,
                                     .windage = r.z,
                                     .speed = hypot(hypot(v.x, v.y), v.z),
                                     .error = 2 * PRINTED_ROUNDING +
                                              DBL_EPSILON * (fabs(r.y) + fabs(r.z) + fabs(path))};
    }
    return true;
}

static bref_status read_case(bref_solver *solver, const char *path, bref_vector *out,
                             bref_error *err)
{
    out->scenario = bref_scenario_new();
    if (!out->scenario) {
        return bref_fail_memory(err);
    }
    BREF_TRY(bref_scenario_read(out->scenario, path, err));
    BREF_TRY(bref_solver_run(solver, out->scenario, 0, &out->flight, err));
    out->drag = text_of(out->scenario, "drag", NULL);
    out->drag_interpolation = text_of(out->scenario, "drag-interpolation", USUAL_INTERPOLATION);
    out->air = text_of(out->scenario, "air", USUAL_AIR);

    bref_case *proof = NULL;
    BREF_TRY(bref_solver_validate(solver, path, &proof, err));
    const bool taken = take_proved_rows(proof, out);
    bref_case_free(proof);
    return taken ? BREF_OK : bref_fail(err, BREF_ERR_INPUT, "%s: it is not a proved case", path);
}

static bref_status read_all(bref_solver *solver, const char *folder, struct dirent *const *entries,
                            bref_vectors *all, bref_error *err)
{
    for (size_t k = 0; k < all->count; k++) {
        const char *file = entries[k]->d_name;
        bref_vector *at = &all->cases[k];
        char path[PATH_MAX];

        *at = (bref_vector){at->file_stem, .effect = NAN, .tolerance = all->options.within};
        snprintf(at->file_stem, sizeof at->file_stem, "%.*s", (int)(strlen(file) - strlen(ENDING)),
                 file);
        snprintf(path, sizeof path, "%s/%s", folder, file);
        BREF_TRY(read_case(solver, path, at, err));
    }
    return BREF_OK;
}

bref_status bref_solver_proved_vectors(bref_solver *solver, const char *folder, double within,
                                       bref_vectors **out, bref_error *err)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_case, alphasort);
    *out = NULL;
    bref_status status = count > 0 ? bref_vectors_new((bref_vector_options){within, NULL, NULL},
                                                      (size_t)count, out, err)
                                   : bref_fail(err, BREF_ERR_SYSTEM, "%s: %s", folder,
                                               count ? strerror(errno) : "it holds no cases");

    status = status == BREF_OK ? read_all(solver, folder, entries, *out, err) : status;
    for (int i = 0; i < count; i++) {
        free(entries[i]);
    }
    free(entries);
    return bref_vectors_kept(status, out);
}
