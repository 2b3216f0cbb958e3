#include "diagnose/identify/replay.h"

#include "base/constants.h"
#include "game/ticker.h"

#include <string.h>

/* It points into itself. */
typedef struct playing {
    const bref_replay *replay;
    const bref_hypothesis *hypothesis;
    bref_physics physics;
    bref_game game;
    bref_ticker ticker;
    const bref_path *exact;          /* NULL, or the flight of a hypothesis without ticks */
    bref_vec3 origin, early_gravity; /* the "early" ones act before the other forces are taken */
    double early_damping;
    int early_substeps; /* 0 without them */
    double time, spin_scale, cosine, sine;
    size_t steps;
} playing;

bref_vec3 bref_replay_launch(const bref_replay *replay, const bref_hypothesis *hypothesis)
{
    const double *value = hypothesis->value;
    return vec3_scale(bref_sight_direction(&replay->suspects->model->sight,
                                           replay->elevation + value[PARAM_ELEVATION],
                                           replay->bearing),
                      value[PARAM_SPEED]);
}

static bref_rule rule_of(const bref_suspects *suspects, const bref_hypothesis *hypothesis)
{
    const int *choice = hypothesis->choice;
    bref_rule rule = suspects->candidates[choice[CHOICE_RULE]].rule;

    if (choice[CHOICE_ORDER] && choice[CHOICE_ORDER] != ORDER_DAMPING_FIRST) {
        rule.damping_law = BREF_DAMPING_LINEAR;
        rule.damping_order = (bref_damping_order)(choice[CHOICE_ORDER] - 1);
    }
    if (choice[CHOICE_FIRST_TICK] < FIRST_IDLE) {
        rule.first_tick = (bref_first_tick)choice[CHOICE_FIRST_TICK];
    }
    rule.speed_cap = choice[CHOICE_CAP] ? hypothesis->value[PARAM_CAP] : 0;
    rule.cap_order =
        choice[CHOICE_CAP] == CAP_FROM_LAUNCH ? BREF_CAP_AT_LAUNCH : BREF_CAP_AFTER_FORCES;
    return rule;
}

static void take_early_forces(playing *play)
{
    const bool gravity = play->hypothesis->choice[CHOICE_GRAVITY_FIRST];
    const bool damping = play->hypothesis->choice[CHOICE_ORDER] == ORDER_DAMPING_FIRST;
    bref_model *model = &play->physics.model;

    play->early_gravity = vec3_scale(model->earth.gravity, gravity);
    play->early_damping = damping ? model->damping : 0;
    play->early_substeps = 0;
    model->earth.gravity = vec3_sub(model->earth.gravity, play->early_gravity);
    model->damping -= play->early_damping;
    if (gravity || damping) {
        play->early_substeps = (int)fmax(play->game.rule.substeps, 1);
        play->game.rule.substeps = 1;
    }
}

static void tick(playing *play, double h)
{
    bref_vec3 *velocity = &play->ticker.state.velocity;
    if (play->early_substeps == 0 ||
        (play->ticker.ticks == 0 && play->game.rule.first_tick == BREF_FIRST_MOVE_ONLY)) {
        bref_ticker_step(&play->ticker, h);
        return;
    }
    const double part = h / play->early_substeps;
    for (int i = 0; i < play->early_substeps; i++) {
        *velocity = vec3_add_scaled(vec3_scale(*velocity, 1 - play->early_damping * part),
                                    play->early_gravity, part);
        bref_ticker_step(&play->ticker, part);
    }
}

static bool start(playing *play, const bref_replay *replay, const bref_hypothesis *hypothesis,
                  double duration, double h)
{
    const bref_suspects *suspects = replay->suspects;
    const bref_state muzzle = {{0, 0, 0}, bref_replay_launch(replay, hypothesis)};
    const bref_model *model = &play->physics.model;

    play->replay = replay;
    play->hypothesis = hypothesis;
    bref_hypothesis_physics(suspects, hypothesis, &play->physics);
    play->game = (bref_game){
        .rule = rule_of(suspects, hypothesis), .tick = h, .usual_speed = suspects->speed};
    play->exact = NULL;
    play->origin = muzzle.position;
    play->time = 0;
    play->steps = 0;
    play->cosine = cos(hypothesis->value[PARAM_HEADING]);
    play->sine = sin(hypothesis->value[PARAM_HEADING]);
    /* The tutorial adds a spin drift of its own. */
    play->spin_scale =
        bref_model_spin_scale(suspects->model, (bref_vec3){suspects->speed, 0, 0}) *
        (hypothesis->value[PARAM_SPIN] - (play->game.rule.scheme == SCHEME_TUTORIAL));
    if (suspects->candidates[hypothesis->choice[CHOICE_RULE]].exact) {
        const bref_goal goal = bref_goal_at_time(duration);
        play->exact = &replay->solver->spare[0];
        if (!bref_physics_is_tame(model, hypothesis, duration)) {
            return false;
        }
        const bref_status status = bref_integrate(&replay->solver->integrator, model, &muzzle,
                                                  &goal, 1e-8, &replay->solver->spare[0], NULL);
        *replay->evidence.allowance -= 6 * (double)play->exact->count;
        return status == BREF_OK;
    }
    take_early_forces(play);
    bref_ticker_start(&play->ticker, &play->game, model, &muzzle);
    if (hypothesis->choice[CHOICE_FIRST_TICK] == FIRST_UNLOGGED) {
        tick(play, h);
        play->origin = play->ticker.state.position;
    }
    return true;
}

/* Uneven frames are the log's own, and past its end their mean. */
static double next_frame(const playing *play)
{
    const bref_track *track = play->replay->track;
    const size_t row = play->steps + (track->clock.times[0] == 0);
    return track->clock.tick == 0 && row < track->count ? track->clock.times[row] - play->time
                                                        : play->game.tick;
}

static void step(playing *play, double h)
{
    const int quirk = play->steps == 0 ? play->hypothesis->choice[CHOICE_FIRST_TICK] : 0;
    bref_state *state = &play->ticker.state;

    if (!play->exact && quirk != FIRST_IDLE) {
        tick(play, h);
    }
    if (quirk == FIRST_HALF_KICK) {
        state->velocity = vec3_scale(vec3_add(state->velocity, play->ticker.launch.velocity), 0.5);
        state->position = vec3_scale(state->velocity, h);
    }
    play->time += h;
    play->steps++;
}

static void advance_to(playing *play, double time)
{
    for (double h = 0; !play->exact && play->time + (h = next_frame(play)) / 2 < time;) {
        step(play, h);
    }
    play->time = time;
}

static bref_vec3 as_logged(const playing *play, bref_vec3 a)
{
    const bref_vec3 turned = {play->cosine * a.x - play->sine * a.z, a.y,
                              play->sine * a.x + play->cosine * a.z};
    return vec3_scale(turned, 1 / BREF_LOG_UNITS[play->hypothesis->choice[CHOICE_UNITS]].size);
}

static bref_state seen(const playing *play)
{
    bref_state state = play->exact ? bref_path_state(play->exact, play->time) : play->ticker.state;
    state.position = vec3_sub(state.position, play->origin);
    state.position.z += bref_spin_drift(play->spin_scale, play->time);
    return (bref_state){as_logged(play, state.position), as_logged(play, state.velocity)};
}

/* Adds `weight` times the flight to the prediction: in the log's own ticks, or else in so many
 * steps from each row of the evidence to the next. */
static bool add_flight(const bref_replay *replay, const bref_hypothesis *hypothesis, int steps,
                       double weight)
{
    const double *times = replay->track->clock.times;
    const size_t width = replay->evidence.count / replay->row_count;
    playing play;

    if (!start(&play, replay, hypothesis, times[replay->rows[replay->row_count - 1]],
               steps ? times[replay->rows[1]] / steps : replay->suspects->tick)) {
        return false;
    }
    for (size_t i = 0; i < replay->row_count; i++) {
        const double time = times[replay->rows[i]];
        for (int left = time > 0 ? steps : 0; left > 0; left--) {
            step(&play, (time - play.time) / left);
        }
        advance_to(&play, time);
        if (!play.exact) {
            *replay->evidence.allowance -= (double)play.ticker.evaluations;
            play.ticker.evaluations = 0;
        }
        const bref_state state = seen(&play);
        const double figures[BREF_CHANNELS] = {state.position.x, state.position.y,
                                               state.position.z, state.velocity.x,
                                               state.velocity.y, state.velocity.z};
        if (!vec3_is_finite(vec3_add(state.position, state.velocity))) {
            return false;
        }
        for (size_t k = 0; k < width; k++) {
            replay->evidence.predicted[i * width + k] += weight * figures[k];
        }
    }
    return true;
}

/* A sketch flies with three long steps, and takes the parabola through them to the log's tick,
 * which is `tick` times the span of these steps. */
static const int SKETCH_STEPS[3] = {3, 6, 12};

static double sketch_weight(int index, double tick)
{
    const double own = 1.0 / SKETCH_STEPS[index];
    const double next = 1.0 / SKETCH_STEPS[(index + 1) % 3];
    const double last = 1.0 / SKETCH_STEPS[(index + 2) % 3];
    return (tick - next) * (tick - last) / ((own - next) * (own - last));
}

bool bref_replay_predict(const bref_evidence_set *evidence, const bref_hypothesis *hypothesis)
{
    const bref_replay *replay = evidence->context;
    const double *times = replay->track->clock.times;
    const double span = times[replay->rows[1]] - times[0];
    bool flown = true;

    memset(evidence->predicted, 0, evidence->count * sizeof *evidence->predicted);
    if (!replay->sketch || replay->suspects->candidates[hypothesis->choice[CHOICE_RULE]].exact) {
        return add_flight(replay, hypothesis, 0, 1);
    }
    for (int i = 0; i < 3 && flown; i++) {
        flown = add_flight(replay, hypothesis, SKETCH_STEPS[i],
                           sketch_weight(i, replay->suspects->tick / span));
    }
    return flown;
}

/* In the log's own ticks, or else in steps of length `fixed`. */
static bref_vec3 reach(const bref_replay *replay, const bref_hypothesis *hypothesis, double logged,
                       double range, double fixed, double *time)
{
    const bref_vec3 along = replay->suspects->model->sight.along;
    const double patience = fmin(logged * (isnan(range) ? 1 : 4), BREF_MAX_FLIGHT_TIME);
    const double tick = fixed > 0 ? fixed : replay->suspects->tick;
    bref_vec3 at_row = {0, 0, 0};
    playing play;

    *time = logged;
    if (logged == 0 || !start(&play, replay, hypothesis, patience + tick, tick)) {
        return at_row;
    }
    bref_vec3 last = at_row;
    for (double h = 0; play.time + (h = fixed > 0 ? fixed : next_frame(&play)) / 2 < patience;) {
        step(&play, h);
        const bref_vec3 now = seen(&play).position;
        at_row = play.time < logged + h / 2 ? now : at_row;
        if (vec3_dot(now, along) >= range) {
            const double back =
                (vec3_dot(now, along) - range) / vec3_dot(vec3_sub(now, last), along);
            *time = play.time - back * h;
            play.time = *time;
            return play.exact ? seen(&play).position
                              : vec3_add_scaled(now, vec3_sub(last, now), back);
        }
        last = now;
    }
    return at_row;
}

bref_vec3 bref_replay_reach(const bref_replay *replay, const bref_hypothesis *hypothesis,
                            size_t row, double range, double *time)
{
    const double logged = replay->track->clock.times[row];
    const double span = logged / 2000;
    const double tick = replay->suspects->tick / span;
    bref_vec3 position = {0, 0, 0};

    if (tick > 1.0 / 30) {
        return reach(replay, hypothesis, logged, range, 0, time);
    }
    for (int i = 0; i < 3; i++) {
        position = vec3_add_scaled(
            position, reach(replay, hypothesis, logged, range, span / SKETCH_STEPS[i], time),
            sketch_weight(i, tick));
    }
    return position;
}
