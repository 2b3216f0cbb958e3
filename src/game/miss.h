/* The one definition of a miss: the distance between two paths, as a player sees it.
 *
 * It is taken at equal range, or at equal height where the flight is steeper than 45 degrees to the
 * line of sight, so it is at most about sqrt(2) times the distance across the path. A shot with
 * no one position at a range, as a vertical one, is compared at equal times. */
#ifndef BREF_GAME_MISS_H
#define BREF_GAME_MISS_H

#include "ballref/game.h"
#include "core/path.h"

/* A point of a flight in the frame of the line of sight: x is the range, y the height above the
 * line, and z the windage, spin drift included. */
typedef struct bref_view {
    double time;
    bref_vec3 position, velocity;
} bref_view;

bref_view bref_state_view(const bref_sight *sight, double time, const bref_state *state);
bref_view bref_row_view(const bref_sight *sight, const bref_row *row);

/* Whether the reference is compared at equal times, from its velocities at the launch and at the
 * end: it does not leave down the range, or it is blown back. */
bool bref_miss_by_time(const bref_sight *sight, bref_vec3 launch, bref_vec3 end);

/* Whether a miss here is taken at equal range. It is if both paths are flat at that range. */
bool bref_view_is_flat(const bref_view *view);

/* Finds the position on `path` from which the miss of a point of the other flight is taken. Either
 * flight may be the reference. False if the path falls short: *match is then at the nearest time.
 */
bool bref_miss_match(const bref_path *path, const bref_sight *sight, const bref_view *point,
                     bool by_time, bref_vec3 *match);

/* Whether that position is simply where the other flight crosses the point's bref_miss_goal(). */
bool bref_views_match(const bref_view *point, const bref_view *crossing);

/* Between two matched positions in the frame of the line of sight. */
static inline bref_miss bref_miss_between(bref_vec3 game, bref_vec3 reference)
{
    const bref_vec3 gap = vec3_sub(game, reference);
    return (bref_miss){gap.y, gap.z, vec3_norm(gap), gap.x};
}

static inline bref_miss bref_miss_unknown(void)
{
    return bref_miss_between((bref_vec3){NAN, NAN, NAN}, (bref_vec3){0, 0, 0});
}

/* A game's miss at a row of the reference; unknown if the game falls short. */
bref_miss bref_miss_at_row(const bref_path *game, const bref_sight *sight, const bref_row *row,
                           bool by_time);

/* The time, up to `end`, at which a steep launch stops rising from the line of sight; otherwise
 * NaN. A wrong height shows only about there, which may lie between any two rows. */
double bref_miss_steep_apex(const bref_path *reference, const bref_sight *sight, double end);

/* How long to wait for one flight to get where another got in `time`. */
double bref_miss_time_limit(double time);

/* How far to fly a path that is to be matched with another flight up to its last point. */
bref_goal bref_miss_goal(const bref_sight *sight, const bref_view *last, bool by_time);

#endif
