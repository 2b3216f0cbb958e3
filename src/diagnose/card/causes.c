/* What the tables of causes share, and the rows that stand for causes outside them. */
#include "diagnose/card/causes.h"

#include <string.h>

bool bref_card_cause_applies(const bref_card_cause *cause, const bref_card_facts *facts)
{
    bool applies = !facts->has[cause->lacks];
    for (size_t i = 0; i < BREF_COUNT(cause->needs); i++) {
        applies = applies && (cause->needs[i] == NO_TRAIT || facts->has[cause->needs[i]]);
    }
    return applies;
}

static double value_of(const bref_card_shot *shot, bref_key_id key)
{
    return bref_scenario_number(&shot->scenario, BREF_KEYS[key].about.name);
}

static void put(bref_card_shot *shot, bref_key_id key, double value)
{
    shot->is_absurd =
        shot->is_absurd || bref_scenario_put(&shot->scenario, key, value, NULL) != BREF_OK;
}

void bref_card_scale_key(const bref_card_trial *trial, bref_card_shot *shot)
{
    put(shot, trial->cause->key, value_of(shot, trial->cause->key) * trial->numbers[0]);
}

void bref_card_add_to_key(const bref_card_trial *trial, bref_card_shot *shot)
{
    put(shot, trial->cause->key, value_of(shot, trial->cause->key) + trial->numbers[0]);
}

void bref_card_clear_key(const bref_card_trial *trial, bref_card_shot *shot)
{
    bref_scenario_clear(&shot->scenario, trial->cause->key);
}

void bref_card_raise_bore(const bref_card_trial *trial, bref_card_shot *shot)
{
    shot->raise += trial->numbers[0];
}

void bref_card_scale_drag(bref_card_shot *shot, double factor)
{
    bref_scenario *scenario = &shot->scenario;

    factor = fmax(factor, 1e-9); /* no drag at all is a very large bc */
    scenario->bc /= factor;
    for (size_t i = 0; scenario->bands.count && i <= scenario->bands.count; i++) {
        scenario->bands.bc[i] /= factor;
    }
    scenario->cd *= factor;
    scenario->air_friction *= factor;
    if (scenario->drag == BREF_DRAG_MEASURED && !bref_given(scenario, KEY_BC)) {
        shot->reshaped = true;
        for (size_t i = 0; i < BREF_CD_NODES; i++) {
            shot->cd_factor[i] *= factor;
        }
    }
}

static void bend_curve(const bref_card_trial *trial, bref_card_shot *shot)
{
    shot->reshaped = true;
    memcpy(shot->cd_factor, trial->numbers, sizeof shot->cd_factor);
    memcpy(shot->mach_span, trial->facts->mach_span, sizeof shot->mach_span);
}

/* The two inner nodes are the best known. */
static void describe_curve(const bref_card_trial *trial, bref_finding *finding)
{
    const double *span = trial->facts->mach_span;
    const double third = (span[1] - span[0]) / 3;

    BREF_SAY(finding, remark,
             "It is near a drag curve of its own: %.3f times the scenario's at Mach %.2f, and "
             "%.3f at Mach %.2f. 'ballref fit --to drag-curve' measures one.",
             trial->numbers[2], span[1] - third, trial->numbers[1], span[0] + third);
}

/* a u + b u^2 + c u^3 on the offsets of the cause's stage, where u is the row's share of the range.
 */
static void add_cubic(const bref_card_trial *trial, const bref_card_place *place,
                      double values[CARD_QUANTITIES])
{
    const bref_card *card = trial->facts->card;
    const double *c = trial->numbers;
    const double share = place->row->range / card->rows[card->row_count - 1].range;
    const double cubic = share * (c[0] + share * (c[1] + share * c[2]));

    if (trial->cause->stages == STAGE_PATH) {
        values[CARD_PATH] += cubic;
        values[CARD_DROP] += cubic;
    } else {
        values[CARD_WINDAGE] += cubic;
    }
}

#define UNKNOWN(columns, odds)                                                                     \
    CAUSE(CAUSE_COUNT, NULL, NULL, columns, odds), .kind = CAUSE_IS_UNKNOWN
#define CUBIC .fitted = 3, .scale = 1, .least = -INFINITY, .most = INFINITY, .read = add_cubic

static const bref_card_cause ROWS[] = {
    {UNKNOWN(STAGE_ANY, COST_COMMON), .needs = {HAS_CURVE}, .fitted = BREF_CD_NODES, .start = 1,
     .scale = 0.05, .least = 0.1, .most = 10, .change = bend_curve, .describe = describe_curve},
    {UNKNOWN(STAGE_PATH, COST_USUAL), CUBIC},
    {UNKNOWN(STAGE_WINDAGE, COST_USUAL), CUBIC},
    {CAUSE(CAUSE_COUNT, NULL,
           "Coarse steps, rows taken a step late or digits cut off can leave 0.1 %.", STAGE_ANY,
           COST_COARSE),
     .kind = CAUSE_IS_COARSENESS},
};

const bref_card_cause *const BREF_OWN_DRAG_CURVE = &ROWS[0];
const bref_card_causes BREF_UNKNOWN_CAUSES = {ROWS, BREF_COUNT(ROWS)};
