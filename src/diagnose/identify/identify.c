#include "diagnose/identify/diagnose_track.h"

#include <stdlib.h>

static void take_launch(bref_diagnosis *job)
{
    const bref_track *track = job->track;
    const bref_solver *solver = job->inquiry->solver;
    const bref_sight *sight = &solver->model.sight;
    const bool stated = bref_given(job->inquiry->scenario, KEY_SPEED);
    const bref_vec3 seen = bref_track_first_velocity(track);
    bref_suspects *suspects = &job->suspects;
    bref_replay *replay = &job->replay;
    double bearing = 0;

    suspects->seen_speed = vec3_norm(seen);
    suspects->speed = stated ? solver->shot.launch.speed : suspects->seen_speed;
    bref_sight_angles(sight, vec3_unit(seen), &suspects->seen_elevation, &bearing);
    replay->elevation = stated ? solver->shot.launch.elevation : suspects->seen_elevation;
    if (stated && suspects->speed > 0) {
        bref_sight_angles(sight, vec3_unit(solver->shot.launch.velocity), &replay->elevation,
                          &replay->bearing);
    }
    suspects->seen_elevation -= replay->elevation;
    suspects->unknown = (stated ? 0 : BIT(PARAM_SPEED) | BIT(PARAM_ELEVATION)) |
                        (track->heading_is_exact ? 0 : BIT(PARAM_HEADING));
    /* The first ticks may pass before a cap acts. */
    for (size_t i = track->count > 3 ? 2 : 1; i < track->count; i++) {
        suspects->top_speed = fmax(suspects->top_speed, vec3_norm(bref_track_velocity(track, i)));
    }
}

static bref_grain grain_of(const bref_track *track)
{
    const int digits =
        (int)fmax(track->channels[0].column.digits, track->channels[2].column.digits);
    return !bref_track_could_be_float32(track) ? GRAIN_FINE
           : digits > 8                        ? GRAIN_COARSE
                                               : GRAIN_UNKNOWN;
}

static bref_miss miss_of(const void *context, const bref_hypothesis *hypothesis)
{
    const bref_diagnosis *job = context;
    const bref_check *check = job->inquiry->check;
    const bool by_time = check->by_time || job->explanation.best.hypothesis.choice[CHOICE_UNITS];
    double time = 0;
    const bref_vec3 position =
        bref_replay_reach(&job->replay, hypothesis, check->worst_row,
                          by_time ? NAN : check->rows[check->worst_row].range, &time);
    return vec3_is_finite(position) ? job->judge->miss(job->judge->context, position, time)
                                    : (bref_miss){NAN, NAN, NAN, NAN};
}

/* The usual reasons why nothing explains a log: an impact, or rows that are not ticks. */
static void doubt_the_whole(const bref_diagnosis *job)
{
    const bref_track *track = job->track;
    bref_remarks *doubts = &job->inquiry->check->doubts;
    double usual = INFINITY;

    for (size_t i = 1; i + 1 < track->count; i++) {
        const bref_vec3 velocity = bref_track_velocity(track, i);
        const double change = vec3_distance(velocity, bref_track_velocity(track, i - 1));
        if (change > 20 * usual && change > 0.2 * vec3_norm(velocity) && i > 3) {
            bref_remark(
                doubts,
                "The velocity jumps near line %d. If that is an impact, end the log before it.",
                track->lines[i]);
            return;
        }
        usual = isinf(usual) ? change : fmax(change, 0.9 * usual);
    }
    if (job->suspects.tick > 0.04) {
        bref_remark(doubts, "If the rows are several ticks apart, give the game's tick-rate.");
    }
}

static bool aims_itself(const bref_diagnosis *job)
{
    const bref_scenario *scenario = job->suspects.scenario;
    const bref_sight *sight = &job->suspects.model->sight;
    const bool zeroed = bref_given(scenario, KEY_ZERO);
    const bref_vec3 aim =
        zeroed ? (bref_vec3){scenario->zero, 0, 0} : bref_sight_view(sight, scenario->target);
    bref_hypothesis shot = job->explanation.best.hypothesis;
    double time = 0;

    if (!(shot.causes & BIT(PARAM_ELEVATION)) || !(zeroed || bref_given(scenario, KEY_TARGET))) {
        return false;
    }
    if (zeroed) { /* on a calm day */
        shot.value[PARAM_WIND] = shot.value[PARAM_CORIOLIS] = 0;
    }
    const bref_vec3 hit = bref_sight_view(
        sight, bref_replay_reach(&job->replay, &shot, job->track->count - 1, aim.x, &time));
    return vec3_norm1((bref_vec3){hit.x - aim.x, hit.y - aim.y, 0}) <
           aim.x * (1e-6 + 0.05 * fabs(shot.value[PARAM_ELEVATION]));
}

static void name_causes(const bref_diagnosis *job)
{
    bref_check *check = job->inquiry->check;
    bref_hypothesis midpoint = job->explanation.best.hypothesis;
    const bref_witness witness = {&job->suspects,
                                  job->replay.elevation + midpoint.value[PARAM_ELEVATION],
                                  aims_itself(job), miss_of, job};

    bref_findings_fill(&witness, &job->explanation, check);
    if (!check->explained) {
        doubt_the_whole(job);
    }
    if (job->track->milliseconds) {
        check->findings[check->finding_count++] =
            (bref_finding){"units",
                           NAN,
                           BREF_NUMBER,
                           "milliseconds",
                           "the times cannot be seconds, and were converted",
                           {0, 0, 0, 0},
                           ""};
    }
    for (bref_choice choice = 0; choice < CHOICE_COUNT; choice++) {
        midpoint.choice[choice] = 0;
    }
    midpoint.choice[CHOICE_RULE] =
        bref_candidate_of(&job->suspects, &(bref_rule){.scheme = SCHEME_MIDPOINT});
    bref_hypothesis_reset(&job->suspects, &midpoint, job->suspects.unknown);
    check->midpoint_miss = miss_of(job, &midpoint).size;
}

bref_status bref_diagnosis_identify(bref_inquiry *inquiry, bref_track *track, bref_diagnosis **out,
                                    bref_error *err)
{
    bref_diagnosis *job = *out = calloc(1, sizeof *job);
    if (!job) {
        return bref_fail_memory(err);
    }
    job->inquiry = inquiry;
    job->track = track;
    job->suspects = (bref_suspects){inquiry->scenario, &inquiry->solver->model,
                                    .tick = bref_track_mean_tick(track)};
    job->replay = (bref_replay){&job->suspects, track, inquiry->solver, .grain = grain_of(track)};
    take_launch(job);
    BREF_TRY(bref_suspects_gather(&job->suspects, err));
    BREF_TRY(bref_diagnose_track(job, err));

    double *turn = &job->explanation.best.hypothesis.value[PARAM_HEADING];
    bref_track_set_heading(track, track->heading + (inquiry->check->explained ? *turn : 0));
    *turn = 0;
    return BREF_OK;
}

bref_vec3 bref_diagnosis_launch(const bref_diagnosis *job)
{
    return !job->inquiry->check->explained && job->track->has_velocity
               ? bref_track_velocity(job->track, 0)
               : bref_replay_launch(&job->replay, &job->explanation.best.hypothesis);
}

bref_status bref_diagnosis_name_causes(bref_diagnosis *job, const bref_judge *judge,
                                       bref_error *err)
{
    (void)err;
    job->judge = judge;
    name_causes(job);
    return BREF_OK;
}

void bref_diagnosis_free(bref_diagnosis *job)
{
    if (job) {
        bref_replay_release(&job->replay);
        bref_suspects_release(&job->suspects);
        free(job);
    }
}
