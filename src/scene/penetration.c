/* Poncelet's law: m dv/dt = -(Cd rho v^2 / 2 + Y) A. */
#include "base/error.h"
#include "base/gsl_memory.h"
#include "base/search.h"
#include "scene/material.h"

#include <gsl/gsl_errno.h>

/* Without strength a projectile only ever slows down; it counts as stopped at this speed (m/s). */
#define STOPPED_SPEED 1e-3
/* Of a step, in scaled units. They hold the depth to 1e-9 of the closed form, as the tests show. */
#define RELATIVE_TOLERANCE 1e-11
#define ABSOLUTE_TOLERANCE 1e-20
#define ROOT_TOLERANCE 1e-14 /* relative */
enum { DISTANCE, SPEED, MAX_STEPS = 10000 };

static double area_over_mass(const bref_projectile *projectile)
{
    return M_PI / 4 * projectile->diameter * projectile->diameter / projectile->mass;
}

/* 1 / Xc */
static double decay_rate(const bref_material *material, const bref_projectile *projectile)
{
    return material->drag_coefficient * material->density * area_over_mass(projectile);
}

double bref_poncelet_depth(const bref_material *material, const bref_projectile *projectile,
                           double speed)
{
    const double rate = decay_rate(material, projectile);
    const double without_drag =
        speed * speed / (2 * material->strength * area_over_mass(projectile));
    return rate > 0 ? log1p(rate * without_drag) / rate : without_drag;
}

double bref_exit_speed(bref_exit_rule rule, const bref_material *material,
                       const bref_projectile *projectile, double speed, double path)
{
    const double reach = area_over_mass(projectile) * path;
    const double decay = decay_rate(material, projectile) * path;
    const double loss = 2 * material->strength * reach;
    double square = speed * speed;

    switch (rule) {
    case BREF_EXIT_PONCELET:
        square = square * exp(-decay) - loss * (decay > 0 ? -expm1(-decay) / decay : 1);
        break;
    case BREF_EXIT_TUTORIAL:
        square = square * (1 - decay) - loss;
        break;
    case BREF_EXIT_TUTORIAL_AS_WRITTEN:
        square = square * (2 - material->density * reach) - loss / 3;
        break;
    }
    return square > 0 ? sqrt(square) : 0;
}

/* In units of the entry speed and of the time in which the first deceleration would spend it. */
typedef struct scaled_law {
    double strength, drag; /* their shares of the first force */
    gsl_odeiv2_step *step;
    gsl_odeiv2_system system;
    double start[2], end[2]; /* of the last step */
    int watched;
    double level;
} scaled_law;

static int derivative(double time, const double state[], double rate[], void *context)
{
    const scaled_law *law = context;
    (void)time;
    rate[DISTANCE] = state[SPEED];
    rate[SPEED] = -(law->drag * state[SPEED] * state[SPEED] + law->strength);
    return GSL_SUCCESS;
}

static double excess_after(double step, void *context)
{
    scaled_law *law = context;
    double error[2];
    law->end[DISTANCE] = law->start[DISTANCE];
    law->end[SPEED] = law->start[SPEED];
    gsl_odeiv2_step_apply(law->step, 0, step, law->end, error, NULL, NULL, &law->system);
    return law->end[law->watched] - law->level;
}

/* Shortens the last step so that it ends on a level which it has passed. */
static double cut_step(scaled_law *law, double step, int watched, double level)
{
    const bref_sample low = {0, law->start[watched] - level};
    const bref_sample high = {step, law->end[watched] - level};
    bref_sample root = high;

    law->watched = watched;
    law->level = level;
    bref_find_root(excess_after, law, low, high, ROOT_TOLERANCE * step, ROOT_TOLERANCE * level,
                   &root);
    excess_after(root.x, law);
    return root.x;
}

void bref_penetrator_release(bref_penetrator *penetrator)
{
    gsl_odeiv2_step_free(penetrator->step);
    gsl_odeiv2_control_free(penetrator->control);
    gsl_odeiv2_evolve_free(penetrator->evolve);
    *penetrator = (bref_penetrator){0};
}

static bool make_ready(bref_penetrator *penetrator)
{
    if (!penetrator->step && bref_gsl_can_allocate(0)) {
        *penetrator =
            (bref_penetrator){gsl_odeiv2_step_alloc(gsl_odeiv2_step_rk8pd, 2),
                              gsl_odeiv2_control_y_new(ABSOLUTE_TOLERANCE, RELATIVE_TOLERANCE),
                              gsl_odeiv2_evolve_alloc(2)};
    }
    return penetrator->step && penetrator->control && penetrator->evolve &&
           gsl_odeiv2_evolve_reset(penetrator->evolve) == GSL_SUCCESS;
}

bref_status bref_penetrator_run(bref_penetrator *penetrator, const bref_material *material,
                                const bref_projectile *projectile, double speed, double path,
                                bref_passage *out, bref_error *err)
{
    const double last_speed = material->strength > 0 ? 0 : STOPPED_SPEED;
    const double pressure = bref_contact_pressure(material, speed);

    *out = (bref_passage){0, 0, 0};
    if (speed <= last_speed || isinf(pressure)) {
        return BREF_OK;
    }
    if (pressure == 0 || path == 0) {
        *out = (bref_passage){path, path / speed, speed};
        return BREF_OK;
    }
    if (!make_ready(penetrator)) {
        return bref_fail_memory(err);
    }
    const double time_unit = speed / (pressure * area_over_mass(projectile));
    const double length = path / (speed * time_unit);
    scaled_law law = {.strength = material->strength / pressure, .end = {0, 1}};
    double time = 0;
    double step = fmin(0.1, 1.2 * length);

    law.drag = 1 - law.strength;
    law.step = penetrator->step;
    law.system = (gsl_odeiv2_system){derivative, NULL, 2, &law};
    for (int i = 0; i < MAX_STEPS; i++) {
        const double before = time;
        law.start[DISTANCE] = law.end[DISTANCE];
        law.start[SPEED] = law.end[SPEED];
        gsl_odeiv2_evolve_apply(penetrator->evolve, penetrator->control, law.step, &law.system,
                                &time, INFINITY, &step, law.end);
        const bool stops = law.end[SPEED] <= last_speed / speed;
        double taken = time - before;
        taken = stops ? cut_step(&law, taken, SPEED, last_speed / speed) : taken;
        if (law.end[DISTANCE] >= length) {
            taken = cut_step(&law, taken, DISTANCE, length);
            *out =
                (bref_passage){path, (before + taken) * time_unit, fmax(0, law.end[SPEED] * speed)};
            return BREF_OK;
        }
        if (stops) {
            *out = (bref_passage){law.end[DISTANCE] * speed * time_unit,
                                  (before + taken) * time_unit, 0};
            return BREF_OK;
        }
    }
    return bref_fail(err, BREF_ERR_CONVERGENCE, "the passage through %s does not end",
                     material->name ? material->name : "the material");
}

bref_status bref_penetrate(const bref_material *material, const bref_projectile *projectile,
                           double speed, double path, bref_passage *out, bref_error *err)
{
    bref_penetrator penetrator = {0};

    if (!(projectile->mass > 0 && projectile->diameter > 0 &&
          isfinite(projectile->mass + projectile->diameter))) {
        return bref_fail(err, BREF_ERR_INPUT, "penetration needs a mass and a diameter above zero");
    }
    if (!(speed >= 0 && path >= 0 && material->density >= 0 && material->drag_coefficient >= 0 &&
          material->strength >= 0 &&
          isfinite(speed * speed * material->density * material->drag_coefficient))) {
        return bref_fail(err, BREF_ERR_INPUT,
                         "the speed, the path and the material's numbers must be 0 or more");
    }
    const bref_status status =
        bref_penetrator_run(&penetrator, material, projectile, speed, path, out, err);
    bref_penetrator_release(&penetrator);
    return status;
}

bref_status bref_penetration_error(const bref_projectile *projectile, double speed, double *worst,
                                   bref_error *err)
{
    const bref_material *material = NULL;

    *worst = 0;
    for (size_t i = 0; (material = bref_material_at(i)); i++) {
        bref_passage passage;
        BREF_TRY(bref_penetrate(material, projectile, speed, INFINITY, &passage, err));
        const double path = passage.distance / 2;
        BREF_TRY(bref_penetrate(material, projectile, speed, path, &passage, err));
        if (path > 0) {
            const double due =
                bref_exit_speed(BREF_EXIT_PONCELET, material, projectile, speed, path);
            *worst = fmax(*worst, fabs(passage.speed / due - 1));
        }
    }
    return BREF_OK;
}
