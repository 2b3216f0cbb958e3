#include "game/miss.h"

#include "base/constants.h"

bool bref_view_at_range(bref_follower *follower, const bref_sight *sight, double range,
                        bref_vec3 *view)
{
    double time = 0;
    bref_state state;

    if (!bref_path_reaches(follower->path, sight->along, range, &follower->cursor, &time, &state)) {
        return false;
    }
    *view = bref_sight_view(sight, state.position);
    view->x = range;
    view->z += bref_spin_drift(follower->path->spin_scale, time);
    return true;
}

bool bref_view_at_row(bref_follower *follower, const bref_sight *sight, const bref_row *row,
                      bool by_time, bref_vec3 *view)
{
    if (!by_time) {
        return bref_view_at_range(follower, sight, row->range, view);
    }
    *view = bref_sight_view(sight, bref_path_seen(follower->path, row->time));
    return row->time <= follower->path->end_time * (1 + 1e-9);
}

bool bref_miss_is_by_time(const bref_scenario *scenario, const bref_path *reference,
                          const bref_sight *sight)
{
    const bool rows_by_range =
        bref_given(scenario, KEY_RANGE) && !bref_given(scenario, KEY_INTERVAL);
    return !rows_by_range && !bref_path_advances(reference, sight->along);
}

bref_goal bref_goal_to_match(const bref_sight *sight, const bref_row *last, bool by_time)
{
    /* A speed cap can make a game many times slower than the reference. */
    const double patience = fmin(30 * last->time, 2 * last->time + 60);
    return by_time ? bref_goal_at_time(last->time)
                   : (bref_goal){fmin(patience, BREF_MAX_FLIGHT_TIME), sight->along, last->range,
                                 -INFINITY};
}
