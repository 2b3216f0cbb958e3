/* The ways in which right calculators differ from each other. */
#include "diagnose/card/causes.h"

static void add_drag(const bref_card_trial *trial, bref_card_shot *shot)
{
    bref_card_scale_drag(shot, 1 + trial->numbers[0]);
}

static void describe_drag(const bref_card_trial *trial, bref_finding *finding)
{
    const double added = trial->numbers[0];

    finding->value = 1 + added;
    BREF_SAY(finding, remark, "%.2g %% %s, as calculators' constants and tables differ",
             100 * fabs(added), added > 0 ? "more" : "less");
}

static void describe_aim(const bref_card_trial *trial, bref_finding *finding)
{
    const double raised = trial->numbers[0];

    finding->dimension = BREF_ANGLE;
    finding->value =
        (trial->facts->has[HAS_OWN_SHOTS] ? 0 : trial->flight->launch.elevation) + raised;
    BREF_SAY(finding, remark, "%.2g mrad %s, as where a search for the zero stops when it is near",
             1e3 * fabs(raised), raised > 0 ? "high" : "low");
}

/* A switch is named if the card has more than half of its effect. */
static void name_setting(const bref_card_trial *trial, const char *setting, bref_finding *finding)
{
    BREF_SAY(finding, words, "%s", trial->numbers[0] > 0.5 ? setting : "its own");
}

static bool is_linear(const bref_card_trial *trial)
{
    return trial->facts->scenario->drag_interpolation == BREF_LINEAR;
}

static void swap_interpolation(const bref_card_trial *trial, bref_card_shot *shot)
{
    shot->scenario.drag_interpolation = is_linear(trial) ? BREF_STEFFEN : BREF_LINEAR;
}

static void describe_interpolation(const bref_card_trial *trial, bref_finding *finding)
{
    name_setting(trial, is_linear(trial) ? "steffen" : "linear", finding);
}

static void swap_humid_sound(const bref_card_trial *trial, bref_card_shot *shot)
{
    shot->scenario.humid_sound = trial->facts->scenario->humid_sound ? BREF_OFF : BREF_ON;
}

static void describe_humid_sound(const bref_card_trial *trial, bref_finding *finding)
{
    name_setting(trial, trial->facts->scenario->humid_sound ? "off" : "on", finding);
}

static void read_upright_sights(const bref_card_trial *trial, const bref_card_place *place,
                                double values[CARD_QUANTITIES])
{
    const bref_scenario *scenario = trial->facts->scenario;

    (void)place;
    values[CARD_PATH] += scenario->sight_height * (1 - cos(scenario->incline));
}

/* Up to 2.5 standard deviations are allowed: 0.25 % of drag, which covers the constants and tables
 * of the calculators in validation/; 0.0125 mrad of a zero, or 1 mm at 100 yd; and 1.5 times the
 * effect of a switch. They are dropped in this order where the card does not need them. */
#define SWITCH .start = 1, .scale = 0.6

const bref_card_cause BREF_CARD_CONVENTION[BREF_CARD_CONVENTIONS] = {
    {.name = CAUSE_DRAG_SCALE,
     .start = 1e-3,
     .scale = 1,
     .needs = {HAS_DRAG},
     .change = add_drag,
     .describe = describe_drag},
    {.name = CAUSE_DRAG_INTERPOLATION,
     .remark = "between the knots of the drag table",
     SWITCH,
     .needs = {HAS_CURVE},
     .change = swap_interpolation,
     .describe = describe_interpolation},
    {.name = CAUSE_ELEVATION,
     .start = 5e-6,
     .scale = 1,
     .needs = {HAS_AIM},
     .change = bref_card_raise_bore,
     .describe = describe_aim},
    {.name = CAUSE_HUMID_SOUND,
     .remark = "whether humidity raises the speed of sound",
     SWITCH,
     .needs = {HAS_CURVE, HAS_HUMIDITY},
     .change = swap_humid_sound,
     .describe = describe_humid_sound},
    {.name = CAUSE_SIGHT_LINE,
     .words = "sights straight above the muzzle",
     .remark = "not at right angles to the slope",
     SWITCH,
     .needs = {HAS_INCLINE, HAS_SIGHT_HEIGHT},
     .lacks = HAS_OWN_SHOTS,
     .read = read_upright_sights},
};
