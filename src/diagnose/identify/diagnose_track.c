/* Which rows of a log are searched, and the proof of what is found on all of them. */
#include "diagnose/identify/diagnose_track.h"

enum {
    SEARCH_ROWS = 40,
    SEARCH_TICKS = 1024, /* a longer log is searched on its start, and then as a sketch */

    FIT_ROWS = 400,
    FIT_TICKS = 16384,
    PROOF_ROWS = 20000
};

/* The evaluations of the forces that a search may spend, for each tick of the log. */
static const double EFFORT = 14000;

/* The number of rows within so many ticks, but enough for a fit. */
static size_t rows_within(const bref_diagnosis *job, double ticks)
{
    size_t end = 2;
    while (end < job->track->count &&
           (job->track->clock.times[end] <= ticks * job->suspects.tick || end < 8)) {
        end++;
    }
    return end;
}

static bref_status rescore(bref_diagnosis *job, size_t most_rows, bref_error *err)
{
    BREF_TRY(bref_replay_sample(&job->replay, job->track->count, most_rows, err));
    job->explanation.best =
        bref_evidence_score(&job->replay.evidence, &job->explanation.best.hypothesis);
    return BREF_OK;
}

/* Refines the best hypothesis on more rows, and scores it on the whole log. */
static bref_status prove(bref_diagnosis *job, bref_error *err)
{
    bref_replay *replay = &job->replay;
    bref_trial *best = &job->explanation.best;
    const size_t end = rows_within(job, FIT_TICKS);
    const bool sketched = replay->sketch;

    replay->sketch = false;
    if (end == job->track->count || !sketched) {
        BREF_TRY(bref_replay_sample(replay, end, FIT_ROWS, err));
        *best = bref_evidence_fit(&replay->evidence, &best->hypothesis, NULL);
    }
    if (end < job->track->count && !sketched) { /* spare a long replay that is bound to fail */
        replay->sketch = true;
        BREF_TRY(rescore(job, SEARCH_ROWS, err));
        replay->sketch = false;
        if (best->coarse > 10) {
            return BREF_OK;
        }
    }
    return rescore(job, PROOF_ROWS, err);
}

static const char *precision_of(const bref_diagnosis *job)
{
    const bool found = job->explanation.found;
    const double fine = job->explanation.best.fine;

    if (job->replay.grain == GRAIN_FINE) {
        return found && fine <= 1 ? "float64" : NULL;
    }
    return job->replay.grain == GRAIN_COARSE || (found && fine > 2 && !job->replay.sketch)
               ? "float32"
               : NULL;
}

static double largest_gap(const bref_replay *replay)
{
    const bref_evidence_set *evidence = &replay->evidence;
    double largest = 0;
    for (size_t i = 0; i < evidence->count; i += evidence->count / replay->row_count) {
        double squares = 0;
        for (size_t k = i; k < i + 3; k++) {
            const double gap = evidence->predicted[k] - evidence->figures[k].value;
            squares += isfinite(evidence->figures[k].printing) ? gap * gap : 0;
        }
        largest = fmax(largest, sqrt(squares));
    }
    return largest;
}

/* Names the rules that go with the explanation, which rests on the rows before `end`. */
static bref_status conclude(bref_diagnosis *job, size_t end, bref_error *err)
{
    const double slack = 1.3; /* for the rows that the search did not see */
    bref_check *check = job->inquiry->check;
    bref_explanation *explanation = &job->explanation;
    bref_replay *replay = &job->replay;

    check->precision = precision_of(job);
    const bool was_fine = explanation->best.fine <= 5 && replay->grain != GRAIN_COARSE;
    check->rule_count = check->doubts.count = 0;
    bref_rules_fill(&replay->evidence, explanation, check);
    if (end < job->track->count) { /* a tie on the start of a log is none on the whole */
        explanation->rival_count = 0;
    }
    BREF_TRY(prove(job, err));
    check->explained = explanation->found && explanation->best.coarse <= slack;
    job->loosened = was_fine && explanation->best.fine > 5;
    check->residual = largest_gap(replay);
    return BREF_OK;
}

static bref_status search(bref_diagnosis *job, size_t end, double effort, bref_error *err)
{
    bref_replay *replay = &job->replay;

    BREF_TRY(bref_replay_sample(replay, end, SEARCH_ROWS, err));
    const double ticks = job->track->clock.times[end - 1] / job->suspects.tick;
    replay->allowance = effort * fmin(fmax(ticks, 200), SEARCH_TICKS);
    BREF_TRY(bref_explain(&replay->evidence, &job->explanation, err));
    return conclude(job, end, err);
}

static bref_status diagnose(bref_diagnosis *job, double effort, bref_error *err)
{
    const bool huge = job->track->count > FIT_TICKS; /* then its start shows little but the rule */
    const size_t start = rows_within(job, huge ? 256 : SEARCH_TICKS);
    bref_check *check = job->inquiry->check;

    check->tick_rate = job->track->clock.tick > 0 ? 1 / job->track->clock.tick : 0;
    BREF_TRY(search(job, start, huge ? effort / 4 : effort, err));
    if ((check->explained && !job->loosened) || start == job->track->count) {
        return BREF_OK;
    }
    job->replay.sketch = rows_within(job, 2 * SEARCH_TICKS) < job->track->count;
    return search(job, job->track->count, huge ? effort / 3 : effort, err);
}

/* Velocities may have been logged at another moment of the tick than the positions. */
static bref_status diagnose_positions(bref_diagnosis *job, bref_error *err)
{
    bref_check *check = job->inquiry->check;
    const bref_explanation with_velocities = job->explanation;
    const bref_check before = *check;

    job->track->has_velocity = false;
    const bref_status status = diagnose(job, EFFORT / 6, err);
    job->track->has_velocity = true;
    if (status == BREF_OK && check->explained) {
        bref_remark(&check->doubts,
                    "Only the positions are explained: the velocities do not go with them.");
    } else {
        job->explanation = with_velocities;
        *check = before;
    }
    return status;
}

/* The search weighs the first rows most, since they have gathered the least rounding. With more
 * than rounding left, the nearest hypothesis is the one that is nearest in every row alike. */
static bref_status come_nearest(bref_diagnosis *job, bref_error *err)
{
    bref_check *check = job->inquiry->check;
    bref_replay *replay = &job->replay;
    bref_evidence_set *evidence = &replay->evidence;
    const double speed = fmax(job->suspects.top_speed, 1e-3);
    const double duration = job->track->clock.times[job->track->count - 1];

    replay->sketch = rows_within(job, 2 * SEARCH_TICKS) < job->track->count;
    BREF_TRY(bref_replay_sample(replay, job->track->count, SEARCH_ROWS, err));
    for (size_t i = 0; i < evidence->count; i++) {
        const bool is_position = i % (evidence->count / replay->row_count) < 3;
        bref_figure *figure = &evidence->figures[i];
        figure->printing = fmax(figure->printing, 1e-6 * speed * (is_position ? duration : 1));
        figure->arithmetic = 0;
    }
    evidence->grain = GRAIN_COARSE;
    replay->allowance = EFFORT / 6 * fmin(fmax(duration / job->suspects.tick, 200), SEARCH_TICKS);
    const bref_trial before = bref_evidence_fit(evidence, &job->explanation.best.hypothesis, NULL);
    BREF_TRY(bref_explain(evidence, &job->explanation, err));
    const bref_trial *after = &job->explanation.best;
    job->explanation = (bref_explanation){.best = bref_merit(before.cost, before.misfit) <
                                                          bref_merit(after->cost, after->misfit)
                                                      ? before
                                                      : *after};
    check->rule_count = check->doubts.count = 0;
    bref_rules_fill(evidence, &job->explanation, check);
    if (!replay->sketch) { /* it may be the very one that the search missed */
        BREF_TRY(bref_replay_sample(replay, job->track->count, SEARCH_ROWS, err));
        const bref_trial strict =
            bref_evidence_fit(evidence, &job->explanation.best.hypothesis, NULL);
        if (strict.coarse <= 1) {
            job->explanation = (bref_explanation){.found = true, .best = strict};
            return conclude(job, job->track->count, err);
        }
    }
    replay->sketch = false;
    BREF_TRY(rescore(job, PROOF_ROWS, err));
    check->residual = largest_gap(replay);
    return BREF_OK;
}

bref_status bref_diagnose_track(bref_diagnosis *job, bref_error *err)
{
    BREF_TRY(diagnose(job, EFFORT, err));
    if (!job->inquiry->check->explained && job->track->has_velocity &&
        job->track->count <= FIT_TICKS) {
        BREF_TRY(diagnose_positions(job, err));
    }
    return job->explanation.found ? BREF_OK : come_nearest(job, err);
}
