/* The ways in which right calculators differ from each other. */
#include "diagnose/card/causes.h"

static bool has_drag(const bref_card_facts *facts, const double *numbers)
{
    const bref_scenario *scenario = facts->scenario;
    (void)numbers;
    return scenario->bc != 0 || scenario->cd != 0 || scenario->curve;
}

static void add_drag(const bref_card_facts *facts, const double *numbers, bref_card_shot *shot)
{
    bref_card_scale_drag(facts, (const double[]){1 + numbers[0]}, shot);
}

static void describe_drag(const bref_card_facts *facts, const bref_card_flight *flight,
                          const double *numbers, bref_finding *finding)
{
    (void)facts, (void)flight;
    finding->value = 1 + numbers[0];
    BREF_SAY(finding, remark, "%.2g %% %s, as calculators' constants and tables differ",
             100 * fabs(numbers[0]), numbers[0] > 0 ? "more" : "less");
}

static bool is_aimed(const bref_card_facts *facts, const double *numbers)
{
    (void)numbers;
    return bref_given(facts->scenario, KEY_ZERO) || bref_given(facts->scenario, KEY_TARGET) ||
           facts->card->aims_each_row;
}

static void describe_aim(const bref_card_facts *facts, const bref_card_flight *flight,
                         const double *numbers, bref_finding *finding)
{
    finding->dimension = BREF_ANGLE;
    finding->value = (facts->card->aims_each_row ? 0 : flight->launch.elevation) + numbers[0];
    BREF_SAY(finding, remark, "%.2g mrad %s, as where a search for the zero stops when it is near",
             1e3 * fabs(numbers[0]), numbers[0] > 0 ? "high" : "low");
}

static void swap_interpolation(const bref_card_facts *facts, const double *numbers,
                               bref_card_shot *shot)
{
    (void)numbers;
    shot->scenario.drag_interpolation =
        facts->scenario->drag_interpolation == BREF_LINEAR ? BREF_STEFFEN : BREF_LINEAR;
}

/* A convention that is on or off is named if the card has more than half of its effect. */
static bool is_on(const double *numbers)
{
    return numbers[0] > 0.5;
}

static void describe_interpolation(const bref_card_facts *facts, const bref_card_flight *flight,
                                   const double *numbers, bref_finding *finding)
{
    (void)flight;
    BREF_SAY(finding, words, "%s",
             !is_on(numbers)                                      ? "its own"
             : facts->scenario->drag_interpolation == BREF_LINEAR ? "steffen"
                                                                  : "linear");
}

static bool is_humid(const bref_card_facts *facts, const double *numbers)
{
    return facts->air.humidity > 0 && bref_card_has_curve(facts, numbers);
}

static void swap_humid_sound(const bref_card_facts *facts, const double *numbers,
                             bref_card_shot *shot)
{
    (void)numbers;
    shot->scenario.humid_sound = facts->scenario->humid_sound ? BREF_OFF : BREF_ON;
}

static void describe_humid_sound(const bref_card_facts *facts, const bref_card_flight *flight,
                                 const double *numbers, bref_finding *finding)
{
    (void)flight;
    BREF_SAY(finding, words, "%s",
             !is_on(numbers)                ? "its own"
             : facts->scenario->humid_sound ? "off"
                                            : "on");
}

static bool has_tilted_sights(const bref_card_facts *facts, const double *numbers)
{
    return bref_card_is_inclined(facts, numbers) && facts->scenario->sight_height != 0 &&
           !facts->card->aims_each_row;
}

static void read_upright_sights(const bref_card_place *place, const double *numbers,
                                bref_card_values *values)
{
    const bref_scenario *scenario = place->facts->scenario;
    (void)numbers;
    values->of[CARD_PATH] += scenario->sight_height * (1 - cos(scenario->incline));
}

/* Up to 2.5 standard deviations are allowed: 0.25 % of drag, which covers the constants and tables
 * of the calculators in validation/; 0.0125 mrad of a zero, or 1 mm at 100 yd; and 1.5 times the
 * effect of a switch. They are dropped in this order where the card does not need them. */
#define SWITCH .start = 1, .scale = 0.6

const bref_card_cause BREF_CARD_CONVENTION[BREF_CARD_CONVENTIONS] = {
    {CAUSE_DRAG_SCALE, .start = 1e-3, .scale = 1, .applies = has_drag, .change = add_drag,
     .describe = describe_drag},
    {CAUSE_DRAG_INTERPOLATION, NULL, "between the knots of the drag table", SWITCH,
     .applies = bref_card_has_curve, .change = swap_interpolation,
     .describe = describe_interpolation},
    {CAUSE_ELEVATION, .start = 5e-6, .scale = 1, .applies = is_aimed,
     .change = bref_card_raise_bore, .describe = describe_aim},
    {CAUSE_HUMID_SOUND, NULL, "whether humidity raises the speed of sound", SWITCH,
     .applies = is_humid, .change = swap_humid_sound, .describe = describe_humid_sound},
    {CAUSE_SIGHT_LINE, "sights straight above the muzzle", "not at right angles to the slope",
     SWITCH, .applies = has_tilted_sights, .read = read_upright_sights},
};
