/* Aiming that holds for every direction, arc and wind.
 *
 * The shots fired in all directions form, at each time, a closed shell round the body that was
 * merely dropped. The shell swells and falls. It passes the target on its way out (the low arc) and
 * again as it falls away (the high arc); if it never does, the target is out of reach. So the
 * search is in time, on how far outside the shell the target is. Nothing in it is singular for a
 * vertical shot, and at the greatest reach it only has a double root. */
#include "core/aim.h"

#include "base/constants.h"
#include "base/search.h"
#include "core/broyden.h"

#define TIME_GROWTH 1.4
#define USUAL_SLACK 1e-3
enum { MAX_TURNS = 40, RESTARTS = 24, PATIENCE = 3, MAX_STEPS = 6000000 };

typedef struct shell {
    const bref_aim_task *task;
    double
        tolerance; /* of the miss across the ray; looser while the target is far from the shell */
    double slack;  /* or this share of the target's distance from the shell */
    double time;
    bref_vec3 centre, ray; /* the dropped body, and the unit vector from it to the target */
    bref_vec3 direction;   /* of the shot that lies on that ray */
    bref_vec3 point;       /* where that shot is, from the centre */
    bref_aim best;         /* the nearest to a hit so far... */
    double best_miss;      /* ...by so much */
    size_t *steps;         /* taken in all trial flights */
    bref_status status;
    bref_error *err;
} shell;

static bref_vec3 position_after(shell *search, bref_vec3 velocity)
{
    const bref_aim_task *task = search->task;
    const bref_goal goal = bref_goal_at_time(search->time);

    if (search->status == BREF_OK) {
        search->status = bref_flyer_try(task->flyer, task->model, velocity, &goal,
                                        search->tolerance / 2, search->err);
        *search->steps += task->flyer->scratch->count;
    }
    if (search->status == BREF_OK && *search->steps > MAX_STEPS) {
        search->status =
            bref_fail(search->err, BREF_ERR_CONVERGENCE,
                      "the aim did not converge within the limit of %d steps", MAX_STEPS);
    }
    return search->status == BREF_OK ? bref_path_seen(task->flyer->scratch, search->time)
                                     : (bref_vec3){NAN, NAN, NAN};
}

/* Fires along `direction`. The miss is the angle from the ray, as a stereographic projection. */
static bref_vec3 fire(shell *search, bref_vec3 direction, double miss[2])
{
    const bref_vec3 point = vec3_sub(
        position_after(search, vec3_scale(direction, search->task->speed)), search->centre);
    const double scale = 2 / (vec3_norm(point) + vec3_dot(point, search->ray) + 1e-300);
    bref_vec3 up;
    bref_vec3 right;

    vec3_basis(search->ray, &up, &right);
    miss[0] = vec3_dot(point, up) * scale;
    miss[1] = vec3_dot(point, right) * scale;
    return point;
}

static bref_vec3 turned(bref_vec3 direction, const bref_vec3 axes[2], double up, double right)
{
    return vec3_unit(vec3_add_scaled(vec3_add_scaled(direction, axes[0], up), axes[1], right));
}

static bref_steering measure_slopes(shell *search, const bref_vec3 axes[2], const double miss[2])
{
    const double nudge = fmin(1e-2, fmax(1e-6, 100 * search->tolerance / vec3_norm(search->point)));
    bref_steering steering;

    for (int axis = 0; axis < 2; axis++) {
        double moved[2];
        fire(search, turned(search->direction, axes, axis == 0 ? nudge : 0, axis == 1 ? nudge : 0),
             moved);
        steering.slope[0][axis] = (moved[0] - miss[0]) / nudge;
        steering.slope[1][axis] = (moved[1] - miss[1]) / nudge;
    }
    return steering;
}

static double outside_now(const shell *search)
{
    return vec3_distance(search->task->target, search->centre) -
           vec3_dot(search->point, search->ray);
}

/* How far the present shot is from the ray. */
static double stray(const shell *search)
{
    return vec3_distance(search->point, vec3_scale(search->ray, vec3_norm(search->point)));
}

/* Turns search->direction until its shot lies on the ray. */
static bool steer_onto_ray(shell *search)
{
    bref_steering steering = {{{1, 0}, {0, 1}}};
    bref_vec3 axes[2];
    double miss[2];
    double boldness = 1;
    bool fresh = false;

    search->point = fire(search, search->direction, miss);
    for (int i = 0; i < MAX_TURNS && search->status == BREF_OK; i++) {
        const double size = hypot(miss[0], miss[1]);
        if (stray(search) <= fmax(search->tolerance, search->slack * fabs(outside_now(search)))) {
            return true;
        }
        if (i == 0 || (boldness < 1 && !fresh)) {
            vec3_basis(search->direction, &axes[0], &axes[1]);
            steering = measure_slopes(search, axes, miss);
            fresh = true;
        }
        double turn[2];
        double next_miss[2];
        bref_steering_turn(&steering, miss, turn);
        const double shorten = boldness * fmin(1, 0.7 / hypot(turn[0], turn[1]));
        turn[0] *= shorten;
        turn[1] *= shorten;
        const bref_vec3 direction = turned(search->direction, axes, turn[0], turn[1]);
        if (!vec3_is_finite(direction)) {
            return false;
        }
        const bref_vec3 point = fire(search, direction, next_miss);
        if (hypot(next_miss[0], next_miss[1]) < size) {
            bref_steering_learn(&steering, turn, miss, next_miss);
            search->direction = direction;
            search->point = point;
            miss[0] = next_miss[0];
            miss[1] = next_miss[1];
            boldness = hypot(turn[0], turn[1]) > 0.3 ? 0.999 : 1; /* after a wide turn, new axes */
            fresh = false;
        } else {
            boldness /= fresh ? 4 : 1.001;
        }
    }
    return false;
}

/* How far outside the shell the target is at `time`; negative inside. */
static double outside_to(shell *search, double time, double tolerance)
{
    const bref_vec3 last_ray = search->ray;

    search->time = time;
    search->tolerance = tolerance;
    search->centre = position_after(search, (bref_vec3){0, 0, 0});
    const bref_vec3 offset = vec3_sub(search->task->target, search->centre);
    search->ray = vec3_norm(offset) > 0 ? vec3_unit(offset) : (bref_vec3){0, -1, 0};
    if (!(vec3_dot(last_ray, search->ray) > 0.9)) {
        search->direction = search->ray;
    }
    bool on_ray = steer_onto_ray(search);
    /* A wind zone can crease the shell and stall the search: start again from a spiral of
     * directions, and take a rough answer where the target is far off. */
    const bref_vec3 stalled = search->direction;
    bref_vec3 axes[2];
    vec3_basis(stalled, &axes[0], &axes[1]);
    for (int i = 1; i <= RESTARTS && search->status == BREF_OK && !on_ray; i++) {
        const double radius = 2 * pow((double)i / RESTARTS, 3);
        on_ray = stray(search) < fabs(outside_now(search)) / 4;
        if (!on_ray) {
            search->direction = turned(stalled, axes, radius * cos(2.4 * i), radius * sin(2.4 * i));
            on_ray = steer_onto_ray(search);
        }
    }
    if (!on_ray && search->status == BREF_OK) {
        search->status = bref_fail(search->err, BREF_ERR_CONVERGENCE, "the aim did not converge");
    }
    return on_ray ? outside_now(search) : NAN;
}

/* The same to the task's tolerance, which it reaches in stages as the target nears the shell. */
static double outside_at(double time, void *context)
{
    shell *search = context;
    const double finest = search->task->tolerance / 2;
    double tolerance =
        fmax(finest, fmin(1e-4 * vec3_norm(search->task->target), 1e-5 * search->best_miss));
    double outside = outside_to(search, time, tolerance);

    while (fabs(outside) < 1e3 * tolerance && tolerance > finest) {
        tolerance = fmax(finest, 1e-5 * fmax(fabs(outside), tolerance));
        outside = outside_to(search, time, tolerance);
    }
    if (fabs(outside) < search->best_miss) {
        search->best_miss = fabs(outside);
        search->best = (bref_aim){search->direction, time};
    }
    return outside;
}

static double exactly_outside_at(double time, void *context)
{
    shell *search = context;
    search->best_miss = fmin(search->best_miss, 1);
    search->slack = 0;
    const double outside = outside_at(time, search);
    search->slack = USUAL_SLACK;
    return outside;
}

static bref_sample sample_at(shell *search, double time)
{
    return (bref_sample){time, outside_at(time, search)};
}

static bref_sample sample_after(shell *search, bref_sample last)
{
    return sample_at(search, fmin(last.x * TIME_GROWTH, BREF_MAX_FLIGHT_TIME));
}

/* A time at which the target is still outside and the shell is nearing it. */
static bref_sample first_sample(shell *search)
{
    const bref_aim_task *task = search->task;
    const double distance = vec3_norm(task->target);
    const double gravity = vec3_norm(task->model->earth.gravity);
    const double soonest =
        2 * distance / (task->speed + sqrt(task->speed * task->speed + 2 * gravity * distance));
    bref_sample sample = sample_at(search, fmin(soonest, BREF_MAX_FLIGHT_TIME) / 2);

    for (int i = 0; i < 40 && (sample.y <= 0 || sample.y >= distance); i++) {
        sample = sample_at(search, sample.x / 4);
    }
    return sample;
}

/* Walks on in time until the target is within `depth` of the shell, or the shell has fallen away.
 * *inside is the deepest sample, and *before one that is earlier and outside. */
static void approach(shell *search, double depth, bref_sample *before, bref_sample *inside)
{
    bref_sample trail[2] = {{0, vec3_norm(search->task->target)}, first_sample(search)};
    int rising = 0;

    *before = trail[0];
    *inside = trail[1];
    while (inside->y > depth && rising < PATIENCE && trail[1].x < BREF_MAX_FLIGHT_TIME) {
        const bref_sample next = sample_after(search, trail[1]);
        bref_sample lowest = next.y < trail[1].y ? next : trail[1];
        const bref_sample earlier = next.y < trail[1].y ? trail[1] : trail[0];

        if (isnan(next.y)) {
            return;
        }
        rising = next.y > trail[1].y ? rising + 1 : 0;
        if (rising == 1) {
            bref_find_minimum(exactly_outside_at, search, trail[0], next, 1e-7 * lowest.x, depth,
                              &lowest);
        }
        if (lowest.y < inside->y) {
            *before = earlier;
            *inside = lowest;
        }
        trail[0] = trail[1];
        trail[1] = next;
    }
}

bref_status bref_envelope_search(const bref_aim_task *task, bool nearest, bref_aim *out,
                                 double *outside, size_t *steps, bref_error *err)
{
    shell search = {.task = task, .slack = USUAL_SLACK, .best_miss = INFINITY, .err = err};
    const double hit = task->tolerance / 2;
    bref_sample before;
    bref_sample inside;
    bref_sample root = {0, 0};

    search.steps = steps;
    approach(&search, nearest ? -INFINITY : 0, &before, &inside);
    *outside = inside.y;
    BREF_TRY(search.status);
    if (nearest || inside.y > hit) {
        search.best_miss = 0;
        *outside = exactly_outside_at(inside.x, &search);
        *out = (bref_aim){search.direction, inside.x};
        return nearest || search.status != BREF_OK
                   ? search.status
                   : bref_fail(err, BREF_ERR_OUT_OF_REACH, "out of reach");
    }
    if (inside.y <= 0 && task->arc == BREF_HIGH_ARC) {
        search.best_miss = INFINITY;
        bref_sample after = sample_after(&search, inside);
        while (after.y <= 0 && after.x < BREF_MAX_FLIGHT_TIME) {
            inside = after;
            search.best_miss = INFINITY;
            after = sample_after(&search, inside);
        }
        if (after.y <= 0) {
            return bref_fail(err, BREF_ERR_OUT_OF_REACH,
                             "out of reach: no high arc comes down to it within %g s",
                             BREF_MAX_FLIGHT_TIME);
        }
        bref_find_root(outside_at, &search, inside, after, 0, hit, &root);
    } else if (inside.y <= 0) {
        search.best_miss = INFINITY;
        bref_find_root(outside_at, &search, before, inside, 0, hit, &root);
    }
    if (inside.y <= 0 && search.status == BREF_OK && search.best_miss > hit) {
        outside_at(root.x, &search);
    }
    BREF_TRY(search.status);
    *out = search.best;
    return search.best_miss <= hit
               ? BREF_OK
               : bref_fail(err, BREF_ERR_CONVERGENCE,
                           "the aim did not converge: it still misses by %g m", search.best_miss);
}
