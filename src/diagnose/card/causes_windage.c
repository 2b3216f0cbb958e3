/* Causes that show in a card's windage: wind, spin, the Earth's rotation and cant. */
#include "diagnose/card/causes.h"

#include "base/constants.h"
#include "core/spin.h"

#define EARTH_SPIN 7.292115e-5 /* rad/s */

static void add_cubic(const bref_card_place *place, const double *numbers, bref_card_values *values)
{
    values->of[CARD_WINDAGE] += bref_card_cubic(place, numbers);
}

static void read_to_left(const bref_card_place *place, const double *numbers,
                         bref_card_values *values)
{
    (void)place, (void)numbers;
    values->of[CARD_WINDAGE] *= -1;
    values->of[CARD_SPIN_DRIFT] *= -1;
}

static void turn_bore(const bref_card_place *place, const double *numbers, bref_card_values *values)
{
    values->of[CARD_WINDAGE] += numbers[0] * place->row->range;
}

static void describe_bearing(const bref_card_facts *facts, const bref_card_flight *flight,
                             const double *numbers, bref_finding *finding)
{
    (void)flight;
    finding->dimension = BREF_ANGLE;
    finding->value = facts->launch.bearing + numbers[0];
    BREF_SAY(finding, remark, "%.3g mrad %s of the scenario's", 1e3 * fabs(numbers[0]),
             numbers[0] > 0 ? "right" : "left");
}

/* ---- Wind ---- */

static bool has_wind(const bref_card_facts *facts, const double *numbers)
{
    (void)numbers;
    return facts->scenario->wind_speed != 0;
}

static bool has_no_wind(const bref_card_facts *facts, const double *numbers)
{
    return !has_wind(facts, numbers);
}

/* Otherwise one part of it is the whole. */
static bool has_quartering_wind(const bref_card_facts *facts, const double *numbers)
{
    return has_wind(facts, numbers) && fabs(sin(2 * facts->scenario->wind_from)) > 1e-3;
}

/* By its parts against the shot and from the right. */
static void set_wind(bref_scenario *scenario, double head, double cross)
{
    bref_scenario_put(scenario, KEY_WIND_SPEED, hypot(head, cross), NULL);
    bref_scenario_put(scenario, KEY_WIND_FROM, atan2(cross, head), NULL);
}

static void scale_wind_parts(bref_scenario *scenario, double head, double cross)
{
    set_wind(scenario, head * scenario->wind_speed * cos(scenario->wind_from),
             cross * scenario->wind_speed * sin(scenario->wind_from));
}

static void scale_wind(const bref_card_facts *facts, const double *numbers, bref_card_shot *shot)
{
    (void)facts;
    scale_wind_parts(&shot->scenario, numbers[0], numbers[0]);
}

static void scale_head_wind(const bref_card_facts *facts, const double *numbers,
                            bref_card_shot *shot)
{
    (void)facts;
    scale_wind_parts(&shot->scenario, numbers[0], 1);
}

static void turn_wind(const bref_card_facts *facts, const double *numbers, bref_card_shot *shot)
{
    const double from = facts->scenario->wind_from + numbers[0];
    const double speed = facts->scenario->wind_speed;
    set_wind(&shot->scenario, speed * cos(from), speed * sin(from));
}

static void add_crosswind(const bref_card_facts *facts, const double *numbers, bref_card_shot *shot)
{
    (void)facts;
    set_wind(&shot->scenario, 0, numbers[0]);
}

static void describe_wind(const bref_card_facts *facts, const bref_card_flight *flight,
                          const double *numbers, bref_finding *finding)
{
    const bref_scenario *own = facts->scenario;
    const bref_scenario *found = &flight->shot.scenario;

    if (has_wind(facts, numbers)) {
        finding->value = cos(found->wind_from - own->wind_from);
    }
    BREF_SAY(finding, words, "%.3g m/s from %.0f deg", found->wind_speed,
             fmod(round(found->wind_from / BREF_DEGREE) + 360, 360));
}

static void drift_with_wind(const bref_card_place *place, const double *numbers,
                            bref_card_values *values)
{
    const bref_scenario *scenario = place->facts->scenario;
    const double cross = -scenario->wind_speed * sin(scenario->wind_from);

    values->of[CARD_WINDAGE] = numbers[0] * cross * place->row->time + place->row->spin_drift;
}

static bool has_wind_lists(const bref_card_facts *facts, const double *numbers)
{
    (void)numbers;
    return bref_given(facts->scenario, KEY_WIND_ZONES) ||
           bref_given(facts->scenario, KEY_WIND_LAYERS) || facts->scenario->wind_up != 0;
}

static void keep_near_wind(const bref_card_facts *facts, const double *numbers,
                           bref_card_shot *shot)
{
    (void)facts, (void)numbers;
    bref_scenario_clear(&shot->scenario, KEY_WIND_ZONES);
    bref_scenario_clear(&shot->scenario, KEY_WIND_LAYERS);
    bref_scenario_clear(&shot->scenario, KEY_WIND_UP);
}

/* ---- Spin ---- */

static bool has_spin(const bref_card_facts *facts, const double *numbers)
{
    (void)numbers;
    return facts->scenario->twist != 0;
}

static bool has_no_spin(const bref_card_facts *facts, const double *numbers)
{
    return !has_spin(facts, numbers);
}

static void scale_spin_drift(const bref_card_place *place, const double *numbers,
                             bref_card_values *values)
{
    values->of[CARD_WINDAGE] += (numbers[0] - 1) * place->row->spin_drift;
    values->of[CARD_SPIN_DRIFT] *= numbers[0];
}

static void tilt_spin_drift(const bref_card_place *place, const double *numbers,
                            bref_card_values *values)
{
    (void)numbers;
    scale_spin_drift(place, &(double){cos(place->facts->scenario->incline)}, values);
}

/* Miller's stability goes as one over the pressure. */
static void spin_at_sea_level(const bref_card_place *place, const double *numbers,
                              bref_card_values *values)
{
    const bref_card_flight *flight = place->flight;
    const bref_bullet bullet = {.twist = 1};
    const double share = flight->air.pressure / SEA_LEVEL_PRESSURE;

    (void)numbers;
    scale_spin_drift(place,
                     &(double){bref_spin_drift_scale(&bullet, share * flight->stability) /
                               bref_spin_drift_scale(&bullet, flight->stability)},
                     values);
}

static void add_spin_drift(const bref_card_place *place, const double *numbers,
                           bref_card_values *values)
{
    const double drift = bref_spin_drift(numbers[0], place->row->time);
    values->of[CARD_WINDAGE] += drift;
    values->of[CARD_SPIN_DRIFT] += drift;
}

static void swap_jump(const bref_card_facts *facts, const double *numbers, bref_card_shot *shot)
{
    (void)numbers;
    shot->scenario.aerodynamic_jump = facts->scenario->aerodynamic_jump ? BREF_OFF : BREF_ON;
}

static void describe_jump(const bref_card_facts *facts, const bref_card_flight *flight,
                          const double *numbers, bref_finding *finding)
{
    (void)flight, (void)numbers;
    BREF_SAY(finding, remark, "the scenario has aerodynamic-jump = %s",
             facts->scenario->aerodynamic_jump ? "on, and the card none" : "off");
}

/* ---- The Earth's rotation ---- */

bool bref_card_has_rotation(const bref_card_facts *facts, const double *numbers)
{
    (void)numbers;
    return bref_given(facts->scenario, KEY_LATITUDE) && facts->scenario->rotation;
}

static bool has_no_rotation(const bref_card_facts *facts, const double *numbers)
{
    return !bref_card_has_rotation(facts, numbers);
}

/* Due north or south, and at the poles, there is no vertical part to tell from the sideways one. */
static bool has_eotvos(const bref_card_facts *facts, const double *numbers)
{
    const bref_scenario *scenario = facts->scenario;
    return bref_card_has_rotation(facts, numbers) &&
           fabs(cos(scenario->latitude) * sin(scenario->azimuth)) > 0.01;
}

static void scale_eotvos(const bref_card_place *place, const double *numbers,
                         bref_card_values *values)
{
    for (bref_card_quantity quantity = 0; quantity < CARD_WINDAGE; quantity++) {
        values->of[quantity] += (numbers[0] - 1) * place->rotation->of[quantity];
    }
}

static void scale_sideways(const bref_card_place *place, const double *numbers,
                           bref_card_values *values)
{
    values->of[CARD_WINDAGE] += (numbers[0] - 1) * place->rotation->of[CARD_WINDAGE];
}

static void scale_rotation(const bref_card_place *place, const double *numbers,
                           bref_card_values *values)
{
    scale_eotvos(place, numbers, values);
    scale_sideways(place, numbers, values);
}

/* The closed forms of flat fire in a vacuum, with the true time of flight: the drift is
 * Omega sin(L) x t, and gravity is less by 2 Omega v cos(L) sin(A), at the muzzle's speed. */
static double closed_form_drift(const bref_scenario *scenario, double range_times_time)
{
    return EARTH_SPIN * sin(scenario->latitude) * range_times_time;
}

static void read_closed_forms(const bref_card_place *place, const double *numbers,
                              bref_card_values *values)
{
    const bref_scenario *scenario = place->facts->scenario;
    const double lightening = 2 * EARTH_SPIN * place->flight->launch.speed *
                              cos(scenario->latitude) * sin(scenario->azimuth) / scenario->gravity;

    scale_rotation(place, (const double[]){0}, values);
    const double lift = -numbers[0] * lightening * values->of[CARD_DROP];
    values->of[CARD_PATH] += lift;
    values->of[CARD_DROP] += lift;
    values->of[CARD_WINDAGE] += closed_form_drift(scenario, place->row->range * place->row->time);
}

/* The value is the sideways drift over the right one, over all rows. */
static void describe_closed_forms(const bref_card_facts *facts, const bref_card_flight *flight,
                                  const double *numbers, bref_finding *finding)
{
    const bool has_vertical = has_eotvos(facts, numbers);

    (void)flight;
    finding->value =
        closed_form_drift(facts->scenario, facts->range_times_time) / facts->rotation_drift;
    finding->value = isfinite(finding->value) && finding->value != 0 ? finding->value : NAN;
    BREF_SAY(finding, remark,
             "sideways x %.2f: Omega sin(L) x t overstates it for a slowing shot%s", finding->value,
             !has_vertical ? ""
             : numbers[0]  ? "; the vertical part is from the muzzle's speed"
                           : "; no vertical part");
}

static void add_sideways(const bref_card_place *place, const double *numbers,
                         bref_card_values *values)
{
    values->of[CARD_WINDAGE] += numbers[0] * EARTH_SPIN * place->row->range * place->row->time;
}

/* ---- Cant ---- */

static bool has_cant(const bref_card_facts *facts, const double *numbers)
{
    (void)numbers;
    return facts->scenario->cant != 0;
}

static void scale_cant(const bref_card_facts *facts, const double *numbers, bref_card_shot *shot)
{
    (void)facts;
    shot->scenario.cant *= numbers[0];
}

#define WIND(text, comment, odds, how)                                                             \
    CAUSE_WIND, text, comment, STAGE_ANY, odds, how, .shown_by = "a card in a pure head wind"
#define WHOLE_WIND(comment)                                                                        \
    CAUSE_WIND, "a drift of the position", comment, STAGE_WINDAGE, COST_USUAL, CAUSE_IS_PLAIN,     \
        .applies = has_wind, .read = drift_with_wind
#define SPIN(comment, odds, how)                                                                   \
    CAUSE_SPIN_DRIFT, NULL, comment, STAGE_WINDAGE, odds, how,                                     \
        .has_value = true, .applies = has_spin, .read = scale_spin_drift, .shown_by = CALM_CARD
#define CORIOLIS(comment, columns, odds)                                                           \
    CAUSE_CORIOLIS, NULL, comment, columns, odds,                                                  \
        .has_value = true, .shown_by = "a card in the other hemisphere, in still air"
#define FACTOR(limit) .fitted = 1, .start = 1, .scale = 0.5, .least = -(limit), .most = (limit)
#define CALM_CARD "a card in still air, without the Earth's rotation"
#define OFFSETS (STAGE_PATH | STAGE_WINDAGE)

static const bref_card_cause ROWS[] = {
    {CAUSE_COUNT, NULL, NULL, STAGE_WINDAGE, COST_USUAL, CAUSE_IS_UNKNOWN, .fitted = 3, .scale = 1,
     .least = -INFINITY, .most = INFINITY, .read = add_cubic},
    {CAUSE_SIGHT_LINE, "windage counted to the left",
     "or given as the correction; if that is meant, give it a minus sign in --columns",
     STAGE_WINDAGE, COST_USUAL, CAUSE_IS_PLAIN, .read = read_to_left},
    {CAUSE_BEARING, NULL, NULL, STAGE_WINDAGE, COST_RARE, .fitted = 1, .scale = 1e-3, .least = -0.1,
     .most = 0.1, .read = turn_bore, .describe = describe_bearing, .shown_by = CALM_CARD},

    {WIND(NULL, "missing", COST_USUAL, CAUSE_IS_NAMED), .has_value = true, .applies = has_wind,
     .change = scale_wind},
    {WIND(NULL, "reversed: wind-from is where it blows from, not to", COST_USUAL, CAUSE_IS_PLAIN),
     .start = -1, .has_value = true, .applies = has_wind, .change = scale_wind},
    /* km/h that are taken for m/s make it 3.6 times as strong. */
    {WIND(NULL, "times the scenario's", COST_USUAL, CAUSE_IS_NAMED), FACTOR(4), .has_value = true,
     .applies = has_wind, .change = scale_wind},
    {WIND("only its cross part", "the head or tail wind is missing", COST_USUAL, CAUSE_IS_NAMED),
     .applies = has_quartering_wind, .change = scale_head_wind},
    {WIND("head and tail swapped", "its cross part is right", COST_RARE, CAUSE_IS_NAMED),
     .start = -1, .applies = has_quartering_wind, .change = scale_head_wind},
    {WIND(NULL, "another direction", COST_RARE, CAUSE_IS_NAMED), .fitted = 1, .start = 0.1,
     .scale = 0.5, .least = -2 * M_PI, .most = 2 * M_PI, .applies = has_wind, .change = turn_wind,
     .describe = describe_wind},
    {WIND("one level wind", "its zones, layers or vertical part are missing", COST_USUAL,
          CAUSE_IS_NAMED),
     .applies = has_wind_lists, .change = keep_near_wind},
    {WHOLE_WIND("the drift is the wind times the whole time of flight, not the lag"), .start = 1},
    {WHOLE_WIND("the wind times the whole time of flight, and to the other side"), .start = -1},
    {CAUSE_WIND, NULL, "not in the scenario", STAGE_WINDAGE, COST_USUAL, .fitted = 1, .scale = 2,
     .least = -50, .most = 50, .applies = has_no_wind, .change = add_crosswind,
     .describe = describe_wind},

    {SPIN("missing", COST_USUAL, CAUSE_IS_NAMED)},
    {SPIN("reversed", COST_USUAL, CAUSE_IS_NAMED), .start = -1},
    {SPIN("times the scenario's", COST_USUAL, CAUSE_IS_NAMED), FACTOR(50)},
    {CAUSE_SPIN_DRIFT, "times the cosine of the incline", "as JBM has it", STAGE_WINDAGE,
     COST_USUAL, .applies = has_spin, .read = tilt_spin_drift, .shown_by = CALM_CARD},
    {CAUSE_SPIN_DRIFT, "stability at sea-level pressure", "not at the station's, as JBM has it",
     STAGE_WINDAGE, COST_USUAL, .applies = has_spin, .read = spin_at_sea_level,
     .shown_by = CALM_CARD},
    /* By Litz's rule, 0.3 m at 1 s needs a stability of 8. */
    {CAUSE_SPIN_DRIFT, "not in the scenario", "give the twist, mass, diameter and length",
     STAGE_WINDAGE, COST_USUAL, .fitted = 1, .scale = 0.1, .least = -0.3, .most = 0.3,
     .applies = has_no_spin, .read = add_spin_drift, .shown_by = CALM_CARD},
    {CAUSE_SPIN_DRIFT, "aerodynamic jump", NULL, STAGE_PATH, COST_USUAL, .applies = has_spin,
     .change = swap_jump, .describe = describe_jump, .shown_by = "a card in still air"},

    {CORIOLIS("missing", OFFSETS, COST_USUAL), .applies = bref_card_has_rotation,
     .read = scale_rotation},
    {CORIOLIS("reversed", OFFSETS, COST_USUAL), .start = -1, .applies = bref_card_has_rotation,
     .read = scale_rotation},
    {CORIOLIS("times the scenario's", OFFSETS, COST_USUAL), FACTOR(4),
     .applies = bref_card_has_rotation, .read = scale_rotation},
    {CORIOLIS("the vertical (Eotvos) part is missing", STAGE_PATH, COST_USUAL),
     .applies = has_eotvos, .read = scale_eotvos},
    {CORIOLIS("the vertical (Eotvos) part is reversed", STAGE_PATH, COST_RARE), .start = -1,
     .applies = has_eotvos, .read = scale_eotvos},
    {CORIOLIS("times the scenario's, sideways", STAGE_WINDAGE, COST_RARE), FACTOR(4),
     .applies = has_eotvos, .read = scale_sideways},
    {CAUSE_CORIOLIS, "closed form", NULL, OFFSETS, COST_USUAL, .start = 1,
     .applies = bref_card_has_rotation, .read = read_closed_forms,
     .describe = describe_closed_forms},
    {CAUSE_CORIOLIS, "closed form", NULL, OFFSETS, COST_RARE, .applies = has_eotvos,
     .read = read_closed_forms, .describe = describe_closed_forms},
    {CAUSE_CORIOLIS, "not in the scenario", "give the latitude and azimuth", STAGE_WINDAGE,
     COST_USUAL, .fitted = 1, .scale = 0.5, .least = -1, .most = 1, .applies = has_no_rotation,
     .read = add_sideways, .shown_by = CALM_CARD},

    {CAUSE_CANT, "ignored", "it is the upright gun's card", OFFSETS, COST_USUAL,
     .applies = has_cant, .change = scale_cant, .shown_by = "an upright gun's card"},
    {CAUSE_CANT, "reversed", "a positive cant leans the top to the right", OFFSETS, COST_USUAL,
     .start = -1, .applies = has_cant, .change = scale_cant, .shown_by = "an upright gun's card"},
};

const bref_card_causes BREF_WINDAGE_CAUSES = {ROWS, BREF_COUNT(ROWS)};
