/* The verdict on a range card, and its diagnosis. */
#include "diagnose/check.h"

#include "base/constants.h"
#include "core/rows.h"
#include "diagnose/findings.h"

#include <stdlib.h>

enum { SEARCH_ROWS = 40 };

/* What is allowed for a calculator's own steps and constants, as a share of the drop or figure. */
static const double CALCULATOR_SHARE = 1e-4;
/* The same, when only the nearest explanation is sought. */
static const double ROUGH_SHARE = 1.5e-3;
static const double MOST_EVALUATIONS = 2e7;
/* For a card that has only speeds and times. */
static const double GAP_ALLOWED = 0.002;

typedef struct card_check {
    bref_inquiry *inquiry;
    bref_card card;
    bref_scenario scenario; /* a borrowing copy, which has a speed in any case */
    bref_suspects suspects;
    bref_evidence_set evidence;
    size_t sample_count;
    double allowance;
    bool drop_is_path;
} card_check;

/* It points into itself. */
typedef struct card_flight {
    bref_physics physics;
    bref_launch launch;
    const bref_path *path;
    size_t cursor;
    int sight; /* the option of CHOICE_SIGHT */
} card_flight;

/* A calculator zeroes by its own physics, so each hypothesis does. */
static bool fly(const card_check *job, const bref_hypothesis *hypothesis, card_flight *flight)
{
    bref_solver *solver = job->inquiry->solver;
    const bref_flyer flyer = bref_reference_flyer(&solver->integrator, &solver->spare[0]);
    const double farthest = job->card.rows[job->card.count - 1].range;
    bref_model *model = &flight->physics.model;
    bref_scenario scenario = job->scenario;

    bref_hypothesis_physics(&job->suspects, hypothesis, &flight->physics);
    scenario.speed *= hypothesis->value[PARAM_SPEED] / job->suspects.speed;
    scenario.tolerance = 1e-7;
    if (hypothesis->choice[CHOICE_SIGHT] == SIGHT_WITHOUT_HEIGHT) {
        scenario.sight_height = 0;
        model->sight = bref_sight_new(scenario.incline, scenario.cant, 0);
    }
    if (hypothesis->choice[CHOICE_SIGHT] == SIGHT_ZEROED_IN_WIND) {
        scenario.target = vec3_add_scaled(model->sight.eye, model->sight.along, scenario.zero);
        scenario.line[KEY_TARGET] = BREF_GIVEN_DIRECTLY;
        bref_scenario_clear(&scenario, KEY_ZERO);
    }
    flight->path = flyer.scratch;
    flight->cursor = 0;
    flight->sight = hypothesis->choice[CHOICE_SIGHT];
    if (!(scenario.speed > 0.1 * job->scenario.speed) ||
        fabs(hypothesis->value[PARAM_ELEVATION]) > 1 ||
        fabs(hypothesis->value[PARAM_GRAVITY]) > 100 ||
        !bref_physics_is_tame(model, hypothesis, farthest / scenario.speed) ||
        bref_launch_solve(&scenario, model, &flyer, &flight->launch, NULL) != BREF_OK) {
        return false;
    }
    double elevation = 0;
    double bearing = 0;
    bref_sight_angles(&model->sight, vec3_unit(flight->launch.velocity), &elevation, &bearing);
    const bref_vec3 bore = bref_sight_direction(
        &model->sight, elevation + hypothesis->value[PARAM_ELEVATION], bearing);
    const bref_goal goal = {fmin(5 * solver->path.end_time, BREF_MAX_FLIGHT_TIME),
                            model->sight.along, farthest, -INFINITY};
    const bool flown = bref_flyer_try(&flyer, model, vec3_scale(bore, flight->launch.speed), &goal,
                                      1e-7, NULL) == BREF_OK;
    flyer.scratch->spin_scale *= hypothesis->value[PARAM_SPIN];
    return flown;
}

static bool read_flight(const card_check *job, card_flight *flight, size_t row,
                        double entries[CARD_ENTRIES], bref_row *at)
{
    if (!bref_row_fill_at_range(&flight->physics.model, flight->path, job->card.rows[row].range,
                                &flight->cursor, at)) {
        return false;
    }
    bref_card_entries(at, entries);
    entries[CARD_PATH] = flight->sight == SIGHT_FROM_BORE ? at->drop : at->path;
    entries[CARD_WINDAGE] *= flight->sight == SIGHT_MIRRORED ? -1 : 1;
    entries[CARD_DROP] = job->drop_is_path ? entries[CARD_PATH] : at->drop;
    return true;
}

static card_flight reference_flight(const card_check *job)
{
    return (card_flight){.physics.model = job->inquiry->solver->model,
                         .path = &job->inquiry->solver->path};
}

static size_t sampled_row(const card_check *job, size_t index)
{
    return job->sample_count > 1 ? index * (job->card.count - 1) / (job->sample_count - 1) : 0;
}

static bool predict(const bref_evidence_set *evidence, const bref_hypothesis *hypothesis)
{
    const card_check *job = evidence->context;
    card_flight flight;
    bref_row at;
    bool flown = fly(job, hypothesis, &flight);
    *evidence->allowance -= 6 * (double)flight.path->count;

    for (size_t i = 0; flown && i < job->sample_count; i++) {
        flown = read_flight(job, &flight, sampled_row(job, i),
                            &evidence->predicted[i * CARD_ENTRIES], &at);
    }
    return flown;
}

/* A figure's own rounding, and what the rounding of its range does to it. */
static double rounding_of(const bref_card_row *row, bref_card_entry entry, const bref_row *right)
{
    const double change = entry == CARD_SPEED  ? (right->speed > 0 ? 2e-3 * right->speed : 0)
                          : entry == CARD_TIME ? 1 / right->speed
                                               : fabs(right->velocity.y) / right->speed +
                                                     fabs(right->drop) / fmax(row->range, 1);
    return row->rounding[entry] + (row->range_rounding > 0 ? row->range_rounding * change : 0);
}

static bref_status sample(card_check *job, size_t most, double share, bref_error *err)
{
    card_flight reference = reference_flight(job);
    job->sample_count = job->card.count < most ? job->card.count : most;
    BREF_TRY(bref_evidence_allocate(&job->evidence, job->sample_count * CARD_ENTRIES, err));

    for (size_t i = 0; i < job->sample_count; i++) {
        const bref_card_row *row = &job->card.rows[sampled_row(job, i)];
        double right[CARD_ENTRIES] = {0};
        bref_row at = {0};
        read_flight(job, &reference, sampled_row(job, i), right, &at);
        for (bref_card_entry entry = 0; entry < CARD_ENTRIES; entry++) {
            const double size = entry <= CARD_DROP      ? fabs(at.drop) + 1e-3 * row->range
                                : entry == CARD_WINDAGE ? 5 * fabs(at.windage) + 1e-3 * row->range
                                                        : right[entry];
            job->evidence.figures[i * CARD_ENTRIES + entry] =
                isnan(row->value[entry])
                    ? (bref_figure){0, INFINITY, 0}
                    : (bref_figure){row->value[entry], rounding_of(row, entry, &at),
                                    share * (size + 0.01)};
        }
    }
    return BREF_OK;
}

/* Many calculators call the path a drop. A card with a drop alone is read the nearer way. */
static void settle_drop(card_check *job)
{
    card_flight reference = reference_flight(job);
    double from_sight = 0;
    double from_bore = 0;

    for (size_t i = 0; i < job->card.count; i++) {
        const bref_card_row *row = &job->card.rows[i];
        double right[CARD_ENTRIES];
        bref_row at;
        if (!isnan(row->value[CARD_DROP]) && read_flight(job, &reference, i, right, &at)) {
            const double weight = 1 / pow(fabs(at.drop) + row->rounding[CARD_DROP] + 1e-3, 2);
            from_sight += weight * fabs(row->value[CARD_DROP] - at.path);
            from_bore += weight * fabs(row->value[CARD_DROP] - at.drop);
        }
    }
    job->drop_is_path = from_sight < from_bore && !job->card.has[CARD_PATH];
    if (job->card.has[CARD_DROP]) {
        bref_remark(&job->inquiry->check->assumptions, "The drop is measured from the %s.",
                    job->drop_is_path ? "line of sight" : "bore line");
    }
}

static bref_status fly_reference(card_check *job, bref_error *err)
{
    const bref_solver *solver = job->inquiry->solver;
    const bref_card_row *last = &job->card.rows[job->card.count - 1];

    BREF_TRY(bref_inquiry_fly(
        job->inquiry, bref_goal_at_range(&solver->model, last->range, solver->shot.launch.speed),
        err));
    return solver->path.ending == BREF_END_RANGE
               ? BREF_OK
               : bref_fail(err, BREF_ERR_OUT_OF_REACH,
                           "%s:%d: the scenario's shot does not reach %g m",
                           job->inquiry->columns.table.path, last->line, last->range);
}

static bref_status prepare(card_check *job, bref_error *err)
{
    bref_inquiry *inquiry = job->inquiry;
    const bool stated = bref_given(inquiry->scenario, KEY_SPEED);
    bref_remarks *assumptions = &inquiry->check->assumptions;

    BREF_TRY(bref_card_take(&inquiry->columns, &job->card, assumptions, err));
    job->scenario = *inquiry->scenario;
    const double first_speed =
        job->card.rows[0].range == 0 ? job->card.rows[0].value[CARD_SPEED] : NAN;
    if (!stated && first_speed > 0) {
        BREF_TRY(bref_scenario_put(&job->scenario, KEY_SPEED, first_speed, err));
        bref_remark(assumptions, "The scenario gives no speed, so the launch is the card's.");
    }
    BREF_TRY(bref_inquiry_aim(inquiry, &job->scenario, err));
    BREF_TRY(fly_reference(job, err));
    settle_drop(job);

    const double speed = inquiry->solver->shot.launch.speed;
    const bool aimed =
        bref_given(&job->scenario, KEY_ZERO) || bref_given(&job->scenario, KEY_TARGET);
    job->suspects = (bref_suspects){
        &job->scenario, &inquiry->solver->model, speed,
        .seen_speed = first_speed > 0 ? first_speed : speed,
        .unknown = stated ? 0 : BIT(PARAM_SPEED) | (aimed ? 0 : BIT(PARAM_ELEVATION))};
    job->evidence = (bref_evidence_set){.suspects = &job->suspects,
                                        .predict = predict,
                                        .context = job,
                                        .allowance = &job->allowance};
    BREF_TRY(bref_suspects_gather(&job->suspects, err));
    if (!job->card.has[CARD_PATH] && !job->card.has[CARD_DROP]) { /* only absurd values show */
        job->suspects.possible &= ~(BIT(PARAM_GRAVITY) | BIT(PARAM_ELEVATION));
    }
    return BREF_OK;
}

/* The larger of the gaps in path and drop counts. An entry that the card lacks has none. */
static bref_miss miss_between(const bref_card_row *row, const double *entries, const double *right)
{
    double gaps[CARD_SPEED];
    for (int entry = 0; entry < CARD_SPEED; entry++) {
        gaps[entry] = isnan(row->value[entry]) ? 0 : entries[entry] - right[entry];
    }
    const double up = gaps[fabs(gaps[CARD_PATH]) >= fabs(gaps[CARD_DROP]) ? CARD_PATH : CARD_DROP];
    return (bref_miss){up, gaps[CARD_WINDAGE], hypot(up, gaps[CARD_WINDAGE]), 0};
}

static void judge(const card_check *job)
{
    const bool *has = job->card.has;
    bref_check *check = job->inquiry->check;
    card_flight reference = reference_flight(job);
    double *const largest[CARD_ENTRIES] = {
        [CARD_SPEED] = &check->max_speed_gap, [CARD_TIME] = &check->max_time_gap};

    check->pass = true;
    for (size_t i = 0; i < job->card.count; i++) {
        const bref_card_row *row = &job->card.rows[i];
        double right[CARD_ENTRIES] = {0};
        double beyond[CARD_ENTRIES];
        bref_row at = {0};

        read_flight(job, &reference, i, right, &at);
        for (bref_card_entry entry = 0; entry < CARD_ENTRIES; entry++) {
            beyond[entry] =
                fmax(0, fabs(row->value[entry] - right[entry]) - rounding_of(row, entry, &at));
            if (largest[entry] && has[entry] && right[entry] > 0) {
                *largest[entry] = fmax(*largest[entry], beyond[entry] / right[entry]);
            }
        }
        check->rows[i] = (bref_check_row){row->line, at.time, row->range,
                                          miss_between(row, row->value, right), NAN};
        check->worst_row = check->rows[i].miss.size >= check->rows[check->worst_row].miss.size
                               ? i
                               : check->worst_row;
        check->pass = check->pass && hypot(fmax(beyond[CARD_PATH], beyond[CARD_DROP]),
                                           beyond[CARD_WINDAGE]) <= check->within;
    }
    if (!has[CARD_PATH] && !has[CARD_DROP] && !has[CARD_WINDAGE]) {
        check->gap_allowed = GAP_ALLOWED;
        check->pass = fmax(check->max_speed_gap, check->max_time_gap) <= GAP_ALLOWED;
        check->reasons = (check->max_speed_gap > GAP_ALLOWED ? BREF_REASON_SPEED : 0) |
                         (check->max_time_gap > GAP_ALLOWED ? BREF_REASON_TIME : 0);
    } else if (!check->pass) {
        check->reasons = BREF_REASON_MISS;
    }
}

static bref_miss miss_of(const void *context, const bref_hypothesis *hypothesis)
{
    const card_check *job = context;
    const size_t row = job->inquiry->check->worst_row;
    card_flight reference = reference_flight(job);
    card_flight flight;
    double entries[CARD_ENTRIES];
    double right[CARD_ENTRIES];
    bref_row at;

    return fly(job, hypothesis, &flight) && read_flight(job, &flight, row, entries, &at) &&
                   read_flight(job, &reference, row, right, &at)
               ? miss_between(&job->card.rows[row], entries, right)
               : (bref_miss){NAN, NAN, NAN, NAN};
}

static void compare_published(const card_check *job)
{
    const bref_check *check = job->inquiry->check;
    const bref_card_row *row = job->card.rows;
    const bref_card_row *last = row + job->card.count - 1;

    for (size_t i = 0; i < check->comparison_count; i++) {
        bref_published_comparison *at = &check->comparisons[i];
        while (row < last && row->range < at->range * (1 - 1e-5)) {
            row++;
        }
        if (fabs(row->range - at->range) <= 1e-5 * at->range) {
            at->log = (bref_card_figures){row->value[job->drop_is_path ? CARD_DROP : CARD_PATH],
                                          row->value[CARD_WINDAGE], row->value[CARD_SPEED]};
        }
    }
}

/* With the launch taken from the card, the reference leaves as the explanation does. */
static bref_status take_launch(card_check *job, const bref_hypothesis *best, double *elevation,
                               bref_error *err)
{
    bref_solver *solver = job->inquiry->solver;
    bref_hypothesis plain = {0};
    card_flight flight;

    *elevation =
        fly(job, best, &flight) ? flight.launch.elevation + best->value[PARAM_ELEVATION] : NAN;
    plain.value[PARAM_SPEED] = best->value[PARAM_SPEED];
    plain.value[PARAM_ELEVATION] = best->value[PARAM_ELEVATION];
    bref_hypothesis_reset(&job->suspects, &plain, job->suspects.unknown);
    if (!job->suspects.unknown || !fly(job, &plain, &flight)) {
        return BREF_OK;
    }
    solver->shot.launch.velocity = flight.path->nodes[0].state.velocity;
    return fly_reference(job, err);
}

/* A drag that is a known atmosphere's, but for the calculator's own constants, is called that. */
static void prefer_named_air(const card_check *job, bref_explanation *explanation)
{
    const bref_trial scaled = explanation->best;
    if (!(scaled.hypothesis.causes & BIT(PARAM_DRAG)) ||
        fabs(scaled.hypothesis.value[PARAM_DRAG] - 1) < BREF_CALCULATORS_DIFFER) {
        return;
    }
    for (int way = 2; way < 2 * AIR_FITTED; way++) {
        bref_hypothesis named = scaled.hypothesis;
        named.choice[CHOICE_AIR] = way / 2;
        named.choice[CHOICE_SOUND] = way % 2;
        if (!bref_hypothesis_applies(&job->suspects, &named)) {
            continue;
        }
        const bref_trial trial = bref_evidence_fit(&job->evidence, &named, NULL);
        if (fabs(trial.hypothesis.value[PARAM_DRAG] - 1) < BREF_CALCULATORS_DIFFER &&
            bref_trial_ties(&job->evidence, explanation, &trial)) {
            *explanation = (bref_explanation){
                .found = explanation->found, .best = trial, .rival_count = 1, .rivals = {scaled}};
            return;
        }
    }
}

static bref_status search(card_check *job, double share, bref_explanation *out, bref_error *err)
{
    job->allowance = MOST_EVALUATIONS;
    BREF_TRY(sample(job, SEARCH_ROWS, share, err));
    BREF_TRY(bref_explain(&job->evidence, out, err));
    prefer_named_air(job, out);
    return BREF_OK;
}

/* Where nothing explains a card, one more cause is named if it takes away half of the gap. */
static void add_what_helps(const card_check *job, bref_trial *nearest)
{
    const bref_suspects *suspects = &job->suspects;
    const bref_trial before = *nearest;
    const unsigned spare = suspects->possible & ~before.hypothesis.causes &
                           ~bref_hypothesis_implied(suspects, &before.hypothesis);

    for (bref_param param = 0; param < PARAM_CAP && before.cost < 2; param++) {
        if (!(spare & BIT(param))) {
            continue;
        }
        bref_hypothesis more = before.hypothesis;
        if (param == PARAM_CORIOLIS && suspects->options[CHOICE_EOTVOS]) {
            more.choice[CHOICE_EOTVOS] = 1;
        } else {
            more.causes |= BIT(param);
        }
        const bref_trial trial = bref_evidence_fit(&job->evidence, &more, NULL);
        if (trial.misfit < fmin(nearest->misfit, 0.5 * before.misfit)) {
            *nearest = trial;
        }
    }
}

/* Three causes can fit a few rounded rows by chance. If one alone comes close, it is likelier. */
static bref_status diagnose(card_check *job, bref_explanation *out, bref_error *err)
{
    const double two_causes = 2.35;
    bref_explanation rough;

    BREF_TRY(search(job, CALCULATOR_SHARE, out, err));
    if (out->found && out->best.cost < two_causes) {
        return BREF_OK;
    }
    BREF_TRY(search(job, ROUGH_SHARE, &rough, err));
    if (!out->found || (rough.found && rough.best.cost < out->best.cost - 1.2)) {
        *out = rough;
    }
    if (!out->found) {
        add_what_helps(job, &out->best);
    }
    return BREF_OK;
}

/* What the scenario may lack, when nothing explains the card. */
static void suggest_inputs(const card_check *job)
{
    bref_check *check = job->inquiry->check;
    if (check->max_speed_gap > 0.01) {
        bref_remark(&check->doubts, "If the card comes from a measured drag curve or from bands of "
                                    "bc, give those in the scenario.");
    } else if (check->residual > check->within &&
               !(job->suspects.possible & (BIT(PARAM_CORIOLIS) | BIT(PARAM_SPIN)))) {
        bref_remark(&check->doubts, "If the card includes Coriolis or spin drift, give the "
                                    "latitude and azimuth, or the twist.");
    }
}

static bref_status examine(card_check *job, bref_error *err)
{
    bref_check *check = job->inquiry->check;
    bref_witness witness = {&job->suspects, NAN, false, miss_of, job};
    bref_explanation explanation;

    BREF_TRY(prepare(job, err));
    BREF_TRY(diagnose(job, &explanation, err));
    BREF_TRY(sample(job, job->card.count, CALCULATOR_SHARE, err));
    const bref_trial proof = bref_evidence_score(&job->evidence, &explanation.best.hypothesis);
    check->explained = explanation.found && proof.coarse <= 1.3;
    for (size_t i = 0; i < job->card.count; i++) {
        const bref_card_row *row = &job->card.rows[i];
        check->residual =
            fmax(check->residual,
                 miss_between(row, row->value, &job->evidence.predicted[i * CARD_ENTRIES]).size);
    }
    BREF_TRY(take_launch(job, &proof.hypothesis, &witness.elevation, err));
    judge(job);
    bref_findings_fill(&witness, &explanation, check);
    if (!check->explained) {
        suggest_inputs(job);
    }
    compare_published(job);
    return BREF_OK;
}

bref_status bref_check_card(bref_inquiry *inquiry, bref_error *err)
{
    card_check *job = calloc(1, sizeof *job);
    if (!job) {
        return bref_fail_memory(err);
    }
    job->inquiry = inquiry;
    const bref_status status = examine(job, err);
    bref_evidence_release(&job->evidence);
    bref_suspects_release(&job->suspects);
    free(job->card.rows);
    free(job);
    return status;
}
