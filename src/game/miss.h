/* Miss is the distance between two paths at the same range: what a player sees. */
#ifndef BREF_GAME_MISS_H
#define BREF_GAME_MISS_H

#include "core/path.h"

/* Reads a path at rising ranges. Start with {path}. */
typedef struct bref_follower {
    const bref_path *path;
    size_t cursor;
} bref_follower;

/* Range, path and windage (spin drift included) as x, y and z; false if the range is not reached.
 */
bool bref_view_at_range(bref_follower *follower, const bref_sight *sight, double range,
                        bref_vec3 *view);

/* The same at a row's range, or at its time. */
bool bref_view_at_row(bref_follower *follower, const bref_sight *sight, const bref_row *row,
                      bool by_time, bref_vec3 *view);

static inline bref_vec3 bref_view_of_row(const bref_row *row)
{
    return (bref_vec3){row->range, row->path, row->windage};
}

/* A vertical shot, or one that is blown back, has no one position at a range: compare by time. */
bool bref_miss_is_by_time(const bref_scenario *scenario, const bref_path *reference,
                          const bref_sight *sight);

/* One view less another. The size includes any difference in range. */
static inline bref_miss bref_miss_between(bref_vec3 view, bref_vec3 reference)
{
    const bref_vec3 gap = vec3_sub(view, reference);
    return (bref_miss){gap.y, gap.z, vec3_norm(gap)};
}

/* A goal for a flight that is to be compared with the reference up to this row. */
bref_goal bref_goal_to_match(const bref_sight *sight, const bref_row *last, bool by_time);

#endif
