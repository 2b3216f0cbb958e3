/* Aiming that holds for every direction, arc and wind.
 *
 * The shots fired in all directions form, at each time, a closed front round the body that was
 * merely dropped: the boundary of the reachable set. The front swells and falls. It passes the
 * target on its way out (the low arc) and again as it falls away (the high arc); if it never does,
 * the target is out of reach. So the search is in time, on how far outside the front the target is.
 * Nothing in it is singular for a vertical shot, and at the greatest reach it only has a double
 * root. At each time, Broyden's method finds the shot on the ray from that body to the target. */
#include "base/search.h"
#include "core/aim_methods.h"

#include <float.h>

/* Times are tried in this ratio, until the front has drawn away for so many of them. The time of
 * its nearest approach is found to a share of itself. */
#define TIME_GROWTH 1.4
#define TIME_TOLERANCE 1e-7
enum { RECEDING_SAMPLES = 3 };

/* While the target is far outside the front, a shot may be off the ray by a share of that gap, and
 * flights need only be good to a share of the gap, and of the target's distance. A gap is trusted
 * if it is so many of their errors. */
#define USUAL_SLACK 1e-3
#define SHARE_OF_GAP 1e-5
#define SHARE_OF_DISTANCE 1e-4
#define TRUSTED_GAP 1e3

/* Turns (rad): the widest step, one that calls for a fresh Jacobian, and the range of the forward
 * differences for that, which are to move the shot by so many of its errors. */
#define WIDEST_TURN 0.7
#define WIDE_TURN 0.3
#define LEAST_DIFFERENCE 1e-6
#define GREATEST_DIFFERENCE 1e-2
#define DIFFERENCE_ERRORS 100

/* The last direction is a good start if the ray has turned by less than 25 degrees. */
#define SAME_RAY 0.9
#define GOLDEN_ANGLE 2.4

/* The greatest reach is sought no nearer than this (m). */
#define LEAST_REACH 1e-3

enum { MAX_TURNS = 40, RESTARTS = 24, MAX_STEPS = 6000000 };

typedef struct front {
    const bref_aim_task *task;
    double
        tolerance; /* of the miss across the ray; looser while the target is far from the front */
    double slack;  /* or this share of the target's distance from the front */
    double time;
    bref_vec3 centre, ray; /* the dropped body, and the unit vector from it to the target */
    bref_vec3 direction;   /* of the shot that lies on that ray */
    bref_vec3 point;       /* where that shot is, from the centre */
    bref_aim best;         /* the nearest to a hit so far... */
    double best_miss;      /* ...by so much */
    size_t *steps;         /* taken in all trial flights */
    bref_status status;
    bref_error *err;
} front;

/* At the search's time. A direction of zero is the dropped body. */
static bref_vec3 position_after(front *search, bref_vec3 direction)
{
    const bref_aim_task *task = search->task;
    const bref_goal goal = bref_goal_at_time(search->time);

    if (search->status == BREF_OK) {
        search->status = bref_aim_fire(task, direction, &goal, search->tolerance / 2, search->err);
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
static bref_vec3 fire(front *search, bref_vec3 direction, double miss[2])
{
    const bref_vec3 point = vec3_sub(position_after(search, direction), search->centre);
    const double scale = 2 / (vec3_norm(point) + vec3_dot(point, search->ray) + DBL_MIN);
    bref_vec3 up;
    bref_vec3 right;

    vec3_basis(search->ray, &up, &right);
    miss[0] = vec3_dot(point, up) * scale;
    miss[1] = vec3_dot(point, right) * scale;
    return point;
}

static bref_jacobian measure_jacobian(front *search, const bref_vec3 axes[2], const double miss[2])
{
    const double turn =
        fmin(GREATEST_DIFFERENCE, fmax(LEAST_DIFFERENCE, DIFFERENCE_ERRORS * search->tolerance /
                                                             vec3_norm(search->point)));
    bref_jacobian jacobian;

    for (int axis = 0; axis < 2; axis++) {
        double moved[2];
        fire(search,
             bref_aim_turned(search->direction, axes, axis == 0 ? turn : 0, axis == 1 ? turn : 0),
             moved);
        jacobian.slope[0][axis] = (moved[0] - miss[0]) / turn;
        jacobian.slope[1][axis] = (moved[1] - miss[1]) / turn;
    }
    return jacobian;
}

static double outside_now(const front *search)
{
    return vec3_distance(search->task->target, search->centre) -
           vec3_dot(search->point, search->ray);
}

/* How far the present shot is from the ray. */
static double off_ray(const front *search)
{
    return vec3_distance(search->point, vec3_scale(search->ray, vec3_norm(search->point)));
}

/* Turns search->direction until its shot lies on the ray. */
static bool turn_onto_ray(front *search)
{
    bref_jacobian jacobian = {{{1, 0}, {0, 1}}};
    bref_vec3 axes[2];
    double miss[2];
    double damping = 1;
    bool fresh = false; /* the Jacobian is of this very direction */
    bool stale = true;

    search->point = fire(search, search->direction, miss);
    for (int i = 0; i < MAX_TURNS && search->status == BREF_OK; i++) {
        const double size = hypot(miss[0], miss[1]);
        if (off_ray(search) <= fmax(search->tolerance, search->slack * fabs(outside_now(search)))) {
            return true;
        }
        if (stale) {
            vec3_basis(search->direction, &axes[0], &axes[1]);
            jacobian = measure_jacobian(search, axes, miss);
            fresh = true;
        }
        double turn[2];
        double next_miss[2];
        bref_jacobian_solve(&jacobian, miss, turn);
        const double shorten = damping * fmin(1, WIDEST_TURN / hypot(turn[0], turn[1]));
        turn[0] *= shorten;
        turn[1] *= shorten;
        const bref_vec3 direction = bref_aim_turned(search->direction, axes, turn[0], turn[1]);
        if (!vec3_is_finite(direction)) {
            return false;
        }
        const bref_vec3 point = fire(search, direction, next_miss);
        if (hypot(next_miss[0], next_miss[1]) < size) {
            bref_jacobian_update(&jacobian, turn, miss, next_miss);
            search->direction = direction;
            search->point = point;
            miss[0] = next_miss[0];
            miss[1] = next_miss[1];
            damping = 1;
            stale = hypot(turn[0], turn[1]) > WIDE_TURN;
            fresh = false;
        } else {
            damping /= fresh ? 4 : 1;
            stale = !fresh;
        }
    }
    return false;
}

/* How far outside the front the target is at `time`; negative inside. */
static double outside_to(front *search, double time, double tolerance)
{
    const bref_vec3 last_ray = search->ray;

    search->time = time;
    search->tolerance = tolerance;
    search->centre = position_after(search, (bref_vec3){0, 0, 0});
    const bref_vec3 offset = vec3_sub(search->task->target, search->centre);
    search->ray = vec3_norm(offset) > 0 ? vec3_unit(offset) : (bref_vec3){0, -1, 0};
    if (!(vec3_dot(last_ray, search->ray) > SAME_RAY)) {
        search->direction = search->ray;
    }
    bool on_ray = turn_onto_ray(search);
    /* A wind zone can crease the front and stall the search: start again from a spiral of
     * directions, and take a rough answer where the target is far off. */
    const bref_vec3 stalled = search->direction;
    bref_vec3 axes[2];
    vec3_basis(stalled, &axes[0], &axes[1]);
    for (int i = 1; i <= RESTARTS && search->status == BREF_OK && !on_ray; i++) {
        const double radius = 2 * pow((double)i / RESTARTS, 3);
        on_ray = off_ray(search) < fabs(outside_now(search)) / 4;
        if (!on_ray) {
            search->direction = bref_aim_turned(stalled, axes, radius * cos(GOLDEN_ANGLE * i),
                                                radius * sin(GOLDEN_ANGLE * i));
            on_ray = turn_onto_ray(search);
        }
    }
    if (!on_ray && search->status == BREF_OK) {
        search->status = bref_fail(search->err, BREF_ERR_CONVERGENCE, "the aim did not converge");
    }
    return on_ray ? outside_now(search) : NAN;
}

/* The same to the task's tolerance, which it reaches in stages as the target nears the front. */
static double outside_at(double time, void *context)
{
    front *search = context;
    const double finest = search->task->tolerance / 2;
    double tolerance = fmax(finest, fmin(SHARE_OF_DISTANCE * vec3_norm(search->task->target),
                                         SHARE_OF_GAP * search->best_miss));
    double outside = outside_to(search, time, tolerance);

    while (fabs(outside) < TRUSTED_GAP * tolerance && tolerance > finest) {
        tolerance = fmax(finest, SHARE_OF_GAP * fmax(fabs(outside), tolerance));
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
    front *search = context;
    search->best_miss = fmin(search->best_miss, 1);
    search->slack = 0;
    const double outside = outside_at(time, search);
    search->slack = USUAL_SLACK;
    return outside;
}

static bref_sample sample_at(front *search, double time)
{
    return (bref_sample){time, outside_at(time, search)};
}

static bref_sample sample_after(front *search, bref_sample last)
{
    return sample_at(search, fmin(last.x * TIME_GROWTH, BREF_MAX_FLIGHT_TIME));
}

/* A time at which the target is still outside and the front is nearing it. */
static bref_sample first_sample(front *search)
{
    const bref_aim_task *task = search->task;
    const double distance = vec3_norm(task->target);
    const double gravity = vec3_norm(task->model->earth.gravity);
    const double speed = task->speed + vec3_norm(task->model->shooter_velocity);
    const double soonest = 2 * distance / (speed + sqrt(speed * speed + 2 * gravity * distance));
    bref_sample sample = sample_at(search, fmin(soonest, BREF_MAX_FLIGHT_TIME) / 2);

    for (int i = 0; i < MAX_TURNS && (sample.y <= 0 || sample.y >= distance); i++) {
        sample = sample_at(search, sample.x / 4);
    }
    return sample;
}

/* Walks on in time until the target is within `depth` of the front, or the front has fallen away.
 * *inside is the deepest sample, and *before one that is earlier and outside. */
static void approach(front *search, double depth, bref_sample *before, bref_sample *inside)
{
    bref_sample trail[2] = {{0, vec3_norm(search->task->target)}, first_sample(search)};
    int rising = 0;

    *before = trail[0];
    *inside = trail[1];
    while (inside->y > depth && rising < RECEDING_SAMPLES && trail[1].x < BREF_MAX_FLIGHT_TIME) {
        const bref_sample next = sample_after(search, trail[1]);
        bref_sample lowest = next.y < trail[1].y ? next : trail[1];
        const bref_sample earlier = next.y < trail[1].y ? trail[1] : trail[0];

        if (isnan(next.y)) {
            return;
        }
        rising = next.y > trail[1].y ? rising + 1 : 0;
        if (rising == 1) {
            bref_find_minimum(exactly_outside_at, search, trail[0], next, TIME_TOLERANCE * lowest.x,
                              depth, &lowest);
        }
        if (lowest.y < inside->y) {
            *before = earlier;
            *inside = lowest;
        }
        trail[0] = trail[1];
        trail[1] = next;
    }
}

/* Moves *inside on to the last time at which the target is inside, and gives the next sample. */
static bref_sample leave(front *search, bref_sample *inside)
{
    bref_sample after = *inside;
    do {
        *inside = after;
        search->best_miss = INFINITY;
        after = sample_after(search, *inside);
    } while (after.y <= 0 && after.x < BREF_MAX_FLIGHT_TIME);
    return after;
}

bref_status bref_aim_by_front(const bref_aim_task *task, bref_aim *out, bref_error *err)
{
    size_t steps = 0;
    front search = {
        .task = task, .slack = USUAL_SLACK, .best_miss = INFINITY, .steps = &steps, .err = err};
    const double hit = task->tolerance / 2;
    bref_sample before;
    bref_sample inside;

    approach(&search, 0, &before, &inside);
    BREF_TRY(search.status);
    if (inside.y > hit) {
        return bref_fail(err, BREF_ERR_OUT_OF_REACH, "out of reach");
    }
    if (inside.y <= 0) { /* or else it grazes the front, and the nearest approach is the hit */
        const bool high = task->arc == BREF_HIGH_ARC;
        bref_sample root = inside;

        search.best_miss = INFINITY;
        const bref_sample outside = high ? leave(&search, &inside) : before;
        if (outside.y <= 0) {
            return bref_fail(err, BREF_ERR_OUT_OF_REACH,
                             "out of reach: no high arc comes down to it within %g s",
                             BREF_MAX_FLIGHT_TIME);
        }
        bref_find_root(outside_at, &search, high ? inside : outside, high ? outside : inside, 0,
                       hit, &root);
        if (search.status == BREF_OK && search.best_miss > hit) {
            outside_at(root.x, &search);
        }
    }
    BREF_TRY(search.status);
    *out = search.best;
    return search.best_miss <= hit
               ? BREF_OK
               : bref_fail(err, BREF_ERR_CONVERGENCE,
                           "the aim did not converge: it still misses by %g m", search.best_miss);
}

typedef struct reach_search {
    bref_aim_task task;
    bref_vec3 axis;
    bref_aim aim;
    size_t steps;
    bref_status status;
    bref_error *err;
} reach_search;

/* How far outside the front, at its nearest approach, the point at that distance is. */
static double out_of_reach_by(double distance, void *context)
{
    reach_search *reach = context;
    front search = {.task = &reach->task,
                    .slack = USUAL_SLACK,
                    .best_miss = INFINITY,
                    .steps = &reach->steps,
                    .err = reach->err};
    bref_sample before;
    bref_sample nearest;

    reach->task.target = vec3_scale(reach->axis, distance);
    approach(&search, -INFINITY, &before, &nearest);
    search.best_miss = 0;
    const double outside = exactly_outside_at(nearest.x, &search);
    reach->aim = (bref_aim){search.direction, nearest.x};
    reach->status = search.status;
    return search.status == BREF_OK ? outside : NAN;
}

bref_status bref_reach_by_front(const bref_aim_task *task, double *distance, bref_aim *out,
                                bref_error *err)
{
    const double farthest = vec3_norm(task->target);
    reach_search search = {*task, vec3_unit(task->target), {{0, 0, 0}, 0}, 0, BREF_OK, err};
    bref_sample near = {farthest, out_of_reach_by(farthest, &search)};
    bref_sample far = near;

    /* The edge is at least as far back as the point is outside. */
    while (near.y > 0 && near.x > LEAST_REACH) {
        far = near;
        near.x = fmax(near.x - 1.5 * near.y, near.x / 8);
        near.y = out_of_reach_by(near.x, &search);
    }
    bref_sample edge = near;
    if (near.y <= 0 && far.y > 0 &&
        bref_find_root(out_of_reach_by, &search, near, far, task->tolerance, task->tolerance / 2,
                       &edge)) {
        out_of_reach_by(edge.x, &search);
    }
    *distance = near.y > 0 ? 0 : edge.x;
    *out = search.aim;
    return search.status;
}
