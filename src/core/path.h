/* A flight as nodes, with dense output between them. The reference and the games both make one. */
#ifndef BREF_CORE_PATH_H
#define BREF_CORE_PATH_H

#include "base/constants.h"
#include "core/forces.h"

typedef struct bref_node {
    double time;
    bref_state state;
    bref_vec3 arriving, leaving; /* dv/dt on each side: they differ at a jump in the forces */
    double error;                /* the local error estimates so far, carried to here (m) */
} bref_node;

/* A flight ends at the first of these that it meets. */
typedef struct bref_goal {
    double time;    /* finite */
    bref_vec3 axis; /* a unit vector... */
    double range;   /* ...and how far to go along it; INFINITY for no limit */
    double floor;   /* height above the muzzle, met on the way down; -INFINITY for none */
} bref_goal;

typedef enum bref_ending { BREF_END_TIME, BREF_END_RANGE, BREF_END_FLOOR } bref_ending;

/* Start with {0}. A path keeps its memory from one flight to the next. */
typedef struct bref_path {
    bref_node *nodes; /* two or more; the last may lie past end_time */
    size_t count, capacity;
    bool straight; /* a game's: straight segments. Otherwise quintic Hermite. */
    bref_ending ending;
    double end_time;
    double spin_scale;  /* of the spin drift that is seen on top of the nodes */
    size_t evaluations; /* of the forces */
    unsigned notes;     /* bref_note bits */
} bref_path;

static inline bref_goal bref_goal_at_time(double time)
{
    return (bref_goal){time, {1, 0, 0}, INFINITY, -INFINITY};
}

/* How long to wait for a shot to go a distance: drag may leave it a twentieth of its speed. */
static inline double bref_time_limit(double distance, double speed)
{
    return fmin(20 * distance / speed, BREF_MAX_FLIGHT_TIME);
}

/* Empties the path for a new flight. */
void bref_path_reset(bref_path *path, bool straight, double spin_scale);
void bref_path_release(bref_path *path);

/* Makes room for this many more nodes, within the limit on steps. */
enum { BREF_PATH_SPARE = 64 };
bref_status bref_path_grow(bref_path *path, bref_error *err);

/* Whether the last segment meets the goal. If so, sets the ending and end_time. */
bool bref_path_meets(bref_path *path, const bref_earth *earth, const bref_goal *goal);

/* One segment as a polynomial in its own share of time, from 0 to 1. */
typedef struct bref_segment {
    double start, span;
    bref_vec3 c[6];
} bref_segment;

bref_segment bref_segment_between(const bref_node *first, const bref_node *second, bool straight);
bref_state bref_segment_state(const bref_segment *segment, double time);

/* The state between two nodes, given their segment. At a node it is that node's, exactly. */
bref_state bref_step_state(const bref_node node[2], const bref_segment *segment, bool straight,
                           double time);

/* An estimate of what the quintic leaves out (m). */
double bref_segment_error(const bref_segment *segment);

/* The segment from nodes[index] that holds `time`; the first or last for a time outside. */
size_t bref_path_index(const bref_path *path, double time);

/* On a straight path the velocity, too, goes linearly from one tick's to the next. */
bref_state bref_path_state(const bref_path *path, double time);

/* The position with its spin drift. */
bref_vec3 bref_path_seen(const bref_path *path, double time);

/* The first time, from segment *cursor on, that the path has gone `range` along the unit vector
 * `axis`, and its state then. Moves the cursor there. False if that is not by end_time. */
bool bref_path_reaches(const bref_path *path, bref_vec3 axis, double range, size_t *cursor,
                       double *time, bref_state *state);

/* How far an error in position moves the point where a path meets a surface with this unit normal,
 * over that error: the condition number of the crossing. Infinite for a tangent. */
static inline double bref_crossing_condition(bref_vec3 velocity, bref_vec3 normal)
{
    return vec3_norm(velocity) / fabs(vec3_dot(velocity, normal));
}

#endif
