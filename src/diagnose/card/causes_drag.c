/* Causes that show in a card's speeds: the launch, the drag and the air. */
#include "diagnose/card/causes.h"

#include "base/constants.h"
#include "base/vec3.h"

#include <string.h>

/* ---- The launch ---- */

void bref_card_scale_speed(const bref_card_facts *facts, const double *numbers,
                           bref_card_shot *shot)
{
    (void)facts;
    shot->scenario.speed *= numbers[0];
}

static void describe_speed(const bref_card_facts *facts, const bref_card_flight *flight,
                           const double *numbers, bref_finding *finding)
{
    (void)numbers;
    finding->dimension = BREF_SPEED;
    finding->value = flight->launch.speed;
    bref_append(finding->remark, sizeof finding->remark, "%sthe scenario has %.6g m/s",
                *finding->remark ? "; " : "", facts->launch.speed);
}

static bref_card_cell muzzle_speed(const bref_card *card)
{
    return bref_card_cell_at(card, card->rows[0].range == 0 ? card->leading[CARD_SPEED] : NULL, 0);
}

static bool lacks_muzzle_speed(const bref_card_facts *facts, const double *numbers)
{
    (void)numbers;
    return isnan(muzzle_speed(facts->card).value);
}

/* Beyond a digit that is cut off, and a conversion of four digits. */
static bool shows_other_muzzle_speed(const bref_card_facts *facts, const double *numbers)
{
    const bref_card_cell cell = muzzle_speed(facts->card);
    (void)numbers;
    return fabs(cell.value - facts->launch.speed) > 2 * cell.rounding + 3e-4 * cell.value;
}

static bool has_chronograph(const bref_card_facts *facts, const double *numbers)
{
    (void)numbers;
    return facts->scenario->chronograph > 0;
}

static void ignore_chronograph(const bref_card_facts *facts, const double *numbers,
                               bref_card_shot *shot)
{
    (void)facts, (void)numbers;
    bref_scenario_clear(&shot->scenario, KEY_CHRONOGRAPH);
}

static bool has_powder(const bref_card_facts *facts, const double *numbers)
{
    (void)numbers;
    return bref_given(facts->scenario, KEY_POWDER_SENSITIVITY);
}

static void scale_powder(const bref_card_facts *facts, const double *numbers, bref_card_shot *shot)
{
    (void)facts;
    shot->scenario.powder_sensitivity *= numbers[0];
    shot->scenario.powder_share *= numbers[0];
}

/* ---- The drag ---- */

bool bref_card_has_curve(const bref_card_facts *facts, const double *numbers)
{
    (void)numbers;
    return facts->scenario->curve != NULL;
}

static bool has_bc(const bref_card_facts *facts, const double *numbers)
{
    (void)numbers;
    return bref_given(facts->scenario, KEY_BC);
}

static bool has_rare_family(const bref_card_facts *facts, const double *numbers)
{
    const bref_scenario *scenario = facts->scenario;
    return has_bc(facts, numbers) && scenario->drag != BREF_DRAG_MEASURED &&
           scenario->family != BREF_G1 && scenario->family != BREF_G7;
}

void bref_card_scale_drag(const bref_card_facts *facts, const double *numbers, bref_card_shot *shot)
{
    bref_scenario *scenario = &shot->scenario;
    const double factor = fmax(numbers[0], 1e-9);

    scenario->bc /= factor;
    for (size_t i = 0; scenario->bands.count && i <= scenario->bands.count; i++) {
        scenario->bands.bc[i] /= factor;
    }
    scenario->cd *= factor;
    scenario->air_friction *= factor;
    if (facts->scenario->drag == BREF_DRAG_MEASURED && !has_bc(facts, numbers)) {
        shot->reshaped = true;
        for (size_t i = 0; i < BREF_CD_NODES; i++) {
            shot->cd_factor[i] *= factor;
        }
    }
}

static void describe_drag_scale(const bref_card_facts *facts, const bref_card_flight *flight,
                                const double *numbers, bref_finding *finding)
{
    (void)flight;
    BREF_SAY(finding, remark, "times the scenario's");
    if (has_bc(facts, numbers) && numbers[0] > 0.01) {
        bref_append(finding->remark, sizeof finding->remark, ", as with bc %.4g",
                    facts->scenario->bc / numbers[0]);
    }
}

static bool has_bc_steps(const bref_card_facts *facts, const double *numbers)
{
    (void)numbers;
    return facts->scenario->bands.count > 0;
}

static void keep_first_bc(const bref_card_facts *facts, const double *numbers, bref_card_shot *shot)
{
    (void)facts, (void)numbers;
    shot->scenario.bands.count = 0;
}

/* Bands know no speed of sound, so each calculator corrects their bc for the air in its own way. */
static void describe_bands(const bref_card_facts *facts, const bref_card_flight *flight,
                           const double *numbers, bref_finding *finding)
{
    const double noticeable = 0.005;

    (void)facts, (void)flight;
    BREF_SAY(finding, remark, "power laws of the speed, in place of a table of Cd");
    if (fabs(numbers[0] - 1) > noticeable) {
        bref_append(finding->remark, sizeof finding->remark,
                    "; their drag is x %.3f, as by a correction of its own for the air",
                    numbers[0]);
    }
}

static void hold_cd(const bref_card_facts *facts, const double *numbers, bref_card_shot *shot)
{
    (void)facts;
    shot->scenario.air_friction = numbers[0];
    shot->scenario.line[KEY_AIR_FRICTION] = BREF_GIVEN_DIRECTLY;
}

static void describe_quadratic(const bref_card_facts *facts, const bref_card_flight *flight,
                               const double *numbers, bref_finding *finding)
{
    (void)facts, (void)flight;
    BREF_SAY(finding, remark, "air-friction %.5g, the same at every Mach number", numbers[0]);
}

static bool has_curve_and_wind(const bref_card_facts *facts, const double *numbers)
{
    return bref_card_has_curve(facts, numbers) && facts->scenario->wind_speed > 0;
}

static void take_mach_over_ground(const bref_card_facts *facts, const double *numbers,
                                  bref_card_shot *shot)
{
    const bref_scenario *scenario = facts->scenario;
    bref_vec3 wind = bref_wind_vector(scenario->wind_speed, scenario->wind_from, 0);

    (void)numbers;
    wind.y = wind.x * sin(scenario->incline);
    wind.x *= cos(scenario->incline);
    shot->reshaped = true;
    shot->mach_wind = vec3_scale(wind, 1 / facts->air.sound_speed);
}

static void bend_curve(const bref_card_facts *facts, const double *numbers, bref_card_shot *shot)
{
    shot->reshaped = true;
    memcpy(shot->cd_factor, numbers, sizeof shot->cd_factor);
    memcpy(shot->mach_span, facts->mach_span, sizeof shot->mach_span);
}

static void describe_curve(const bref_card_facts *facts, const bref_card_flight *flight,
                           const double *numbers, bref_finding *finding)
{
    const double *span = facts->mach_span;
    const double third = (span[1] - span[0]) / 3;

    (void)flight;
    BREF_SAY(
        finding, remark,
        "It comes near a drag curve of its own: about %.3f times the scenario's at Mach %.2f, and "
        "%.3f at Mach %.2f. 'ballref fit --to drag-curve' measures one.",
        numbers[2], span[1] - third, numbers[1], span[0] + third);
}

/* ---- The air ---- */

static void swap_standard(const bref_card_facts *facts, const double *numbers, bref_card_shot *shot)
{
    (void)facts, (void)numbers;
    shot->scenario.atmosphere = shot->scenario.atmosphere == BREF_ICAO ? BREF_METRO : BREF_ICAO;
}

static bool is_icao(const bref_card_facts *facts, const double *numbers)
{
    (void)numbers;
    return facts->scenario->atmosphere == BREF_ICAO;
}

static bool is_metro(const bref_card_facts *facts, const double *numbers)
{
    return !is_icao(facts, numbers);
}

/* The key that a row's number names. */
static bref_key_id key_of(const double *numbers)
{
    return (bref_key_id)numbers[0];
}

static bool has_key(const bref_card_facts *facts, const double *numbers)
{
    return bref_given(facts->scenario, key_of(numbers));
}

static bool has_pressure(const bref_card_facts *facts, const double *numbers)
{
    (void)numbers;
    return bref_given(facts->scenario, KEY_PRESSURE) ||
           bref_given(facts->scenario, KEY_SEA_LEVEL_PRESSURE);
}

/* Otherwise to ignore all of the air is to ignore one key. */
static bool has_two_air_keys(const bref_card_facts *facts, const double *numbers)
{
    const bref_air_state *air = &facts->air;

    (void)numbers;
    return (fabs(air->pressure / SEA_LEVEL_PRESSURE - 1) > 1e-3) + (air->humidity > 0) +
               (fabs(air->temperature / SEA_LEVEL_TEMPERATURE - 1) > 1e-3) >
           (bref_given(facts->scenario, KEY_TEMPERATURE) || has_pressure(facts, numbers) ? 1 : 2);
}

static void ignore_key(const bref_card_facts *facts, const double *numbers, bref_card_shot *shot)
{
    (void)facts;
    bref_scenario_clear(&shot->scenario, key_of(numbers));
}

static void set_pressure(bref_scenario *scenario, bref_key_id key, double pressure)
{
    bref_scenario_clear(scenario, KEY_PRESSURE);
    bref_scenario_clear(scenario, KEY_SEA_LEVEL_PRESSURE);
    bref_scenario_clear(scenario, KEY_DENSITY_ALTITUDE);
    bref_scenario_put(scenario, key, pressure, NULL);
}

static void ignore_pressure(const bref_card_facts *facts, const double *numbers,
                            bref_card_shot *shot)
{
    (void)facts;
    set_pressure(&shot->scenario, key_of(numbers), SEA_LEVEL_PRESSURE);
}

static void swap_pressures(const bref_card_facts *facts, const double *numbers,
                           bref_card_shot *shot)
{
    const bool is_station = key_of(numbers) == KEY_PRESSURE;
    set_pressure(&shot->scenario, is_station ? KEY_SEA_LEVEL_PRESSURE : KEY_PRESSURE,
                 is_station ? facts->scenario->pressure : facts->scenario->sea_level_pressure);
}

static void ignore_air(const bref_card_facts *facts, const double *numbers, bref_card_shot *shot)
{
    static const bref_key_id keys[] = {KEY_ATMOSPHERE,      KEY_ALTITUDE,           KEY_TEMPERATURE,
                                       KEY_PRESSURE,        KEY_SEA_LEVEL_PRESSURE, KEY_HUMIDITY,
                                       KEY_DENSITY_ALTITUDE};
    (void)facts, (void)numbers;
    for (size_t i = 0; i < BREF_COUNT(keys); i++) {
        bref_scenario_clear(&shot->scenario, keys[i]);
    }
}

static void warm_air(const bref_card_facts *facts, const double *numbers, bref_card_shot *shot)
{
    bref_scenario_put(&shot->scenario, KEY_TEMPERATURE, facts->air.temperature + numbers[0], NULL);
}

static void describe_air(const bref_card_facts *facts, const bref_card_flight *flight,
                         const double *numbers, bref_finding *finding)
{
    (void)numbers;
    BREF_SAY(finding, remark, "%.4f kg/m3 at %.1f K; the scenario has %.4f kg/m3 at %.1f K",
             flight->air.density, flight->air.temperature, facts->air.density,
             facts->air.temperature);
}

static void hold_sound_speed(const bref_card_facts *facts, const double *numbers,
                             bref_card_shot *shot)
{
    (void)numbers;
    shot->reshaped = true;
    shot->mach_factor = sqrt(facts->air.temperature / SEA_LEVEL_TEMPERATURE);
}

static bool is_layered(const bref_card_facts *facts, const double *numbers)
{
    (void)numbers;
    return facts->scenario->air == BREF_LAYERED;
}

static bool is_uniform(const bref_card_facts *facts, const double *numbers)
{
    return !is_layered(facts, numbers);
}

static void swap_layering(const bref_card_facts *facts, const double *numbers, bref_card_shot *shot)
{
    shot->scenario.air = is_layered(facts, numbers) ? BREF_UNIFORM : BREF_LAYERED;
}

/* ---- Steps ---- */

static void add_stepping(const bref_card_values *effect, double step, bref_card_values *values)
{
    for (bref_card_quantity quantity = 0; quantity < CARD_QUANTITIES; quantity++) {
        values->of[quantity] += step * effect->of[quantity];
    }
}

static void step_explicitly(const bref_card_place *place, const double *numbers,
                            bref_card_values *values)
{
    add_stepping(place->stepping[0], numbers[0], values);
}

static void step_semi_implicitly(const bref_card_place *place, const double *numbers,
                                 bref_card_values *values)
{
    add_stepping(place->stepping[1], numbers[0], values);
}

static void describe_steps(const bref_card_facts *facts, const bref_card_flight *flight,
                           const double *numbers, bref_finding *finding)
{
    (void)facts, (void)flight;
    bref_append(finding->words, sizeof finding->words, " steps of %.2g ms", 1e3 * numbers[0]);
}

#define STEPS(scheme, how)                                                                         \
    {                                                                                              \
        CAUSE_TIME_STEP, scheme, "the error of a first-order scheme", STAGE_ANY, COST_USUAL,       \
            .fitted = 1, .scale = 0.01, .least = 0, .most = 0.2, .read = (how),                    \
            .describe = describe_steps                                                             \
    }
#define SPEED(text, odds, how)                                                                     \
    CAUSE_SPEED, NULL, text, STAGE_ANY, odds, how,                                                 \
        .describe = describe_speed, .shown_by = "a card with the speed at the muzzle"
#define ANY_SPEED(how)                                                                             \
    SPEED(NULL, COST_USUAL, how), .fitted = 1, .start = 1, .scale = 0.02, .least = 0.1,            \
                                  .most = 10, .change = bref_card_scale_speed
#define FAMILY(family, odds)                                                                       \
    {                                                                                              \
        CAUSE_DRAG_FAMILY, family, "with the scenario's bc, which holds for its own family alone", \
            STAGE_ANY, odds, .applies = has_bc, .drag = family, .shown_by = SLOW_CARD              \
    }
#define BANDS(family, odds, condition)                                                             \
    {                                                                                              \
        CAUSE_DRAG_FAMILY, family "-bands", NULL, STAGE_ANY, odds,                                 \
            .fitted = 1, .start = 1, .scale = 0.02, .least = 0.85, .most = 1.15,                   \
            .applies = (condition), .drag = family "-bands", .change = bref_card_scale_drag,       \
            .describe = describe_bands, .shown_by = SLOW_CARD                                      \
    }
#define AIR(text, odds)                                                                            \
    CAUSE_AIR, text, NULL, STAGE_ANY, odds, .describe = describe_air,                              \
                                            .shown_by = "a card in other air, hot and high"
#define SLOW_CARD "a card of speeds that goes on below Mach 0.9"

static const bref_card_cause ROWS[] = {
    {CAUSE_COUNT, NULL, NULL, STAGE_ANY, COST_USUAL, CAUSE_IS_UNKNOWN, .fitted = BREF_CD_NODES,
     .start = 1, .scale = 0.05, .least = 0.1, .most = 10, .applies = bref_card_has_curve,
     .change = bend_curve, .describe = describe_curve},
    {CAUSE_COUNT, NULL, "Coarse steps, rows taken a step late or digits cut off can leave 0.1 %.",
     STAGE_ANY, COST_COARSE, .kind = CAUSE_IS_COARSENESS},

    {ANY_SPEED(CAUSE_IS_PLAIN), .applies = shows_other_muzzle_speed},
    {ANY_SPEED(CAUSE_IS_NAMED), .applies = lacks_muzzle_speed},
    {SPEED("ft/s were taken for m/s", COST_RARE, CAUSE_IS_PLAIN), .start = 1 / BREF_FOOT,
     .change = bref_card_scale_speed},
    {SPEED("m/s were taken for ft/s", COST_RARE, CAUSE_IS_PLAIN), .start = BREF_FOOT,
     .change = bref_card_scale_speed},
    {SPEED("the chronograph's distance is ignored", COST_USUAL, CAUSE_IS_NAMED),
     .applies = has_chronograph, .change = ignore_chronograph},
    {SPEED("the powder's temperature is ignored", COST_USUAL, CAUSE_IS_NAMED),
     .applies = has_powder, .change = scale_powder},
    {SPEED("the powder's sensitivity is reversed", COST_RARE, CAUSE_IS_NAMED), .start = -1,
     .applies = has_powder, .change = scale_powder},

    {CAUSE_DRAG_SCALE, NULL, NULL, STAGE_ANY, COST_USUAL, .fitted = 1, .start = 1, .scale = 0.05,
     .least = -0.01, .most = 100, .has_value = true, .change = bref_card_scale_drag,
     .describe = describe_drag_scale},
    {CAUSE_DRAG_SCALE, "one bc", "the fastest band's holds at every speed", STAGE_ANY, COST_USUAL,
     .applies = has_bc_steps, .change = keep_first_bc},
    FAMILY("G1", COST_USUAL),
    FAMILY("G7", COST_USUAL),
    FAMILY("G2", COST_RARE),
    FAMILY("G5", COST_RARE),
    FAMILY("G6", COST_RARE),
    FAMILY("G8", COST_RARE),
    FAMILY("GI", COST_RARE),
    FAMILY("GS", COST_RARE),
    FAMILY("RA4", COST_RARE),
    BANDS("G1", COST_RARE,
          has_bc), /* on a short card they pass for Metro air, which is more usual */
    BANDS("G7", COST_USUAL, has_bc),
    BANDS("G2", COST_USUAL, has_rare_family),
    BANDS("G5", COST_USUAL, has_rare_family),
    BANDS("G6", COST_USUAL, has_rare_family),
    BANDS("G8", COST_USUAL, has_rare_family),
    {CAUSE_DRAG_FAMILY, "quadratic", NULL, STAGE_ANY, COST_RARE, .fitted = 1, .start = 5e-4,
     .scale = 1e-4, .least = 0, .most = 1, .applies = bref_card_has_curve, .drag = "quadratic",
     .change = hold_cd, .describe = describe_quadratic, .shown_by = SLOW_CARD},
    {CAUSE_DRAG_FORM, "Mach from the speed over the ground",
     "Cd must be looked up at the speed through the air", STAGE_ANY, COST_USUAL,
     .applies = has_curve_and_wind, .change = take_mach_over_ground,
     .shown_by = "a card in still air"},

    STEPS("Euler", step_explicitly),
    STEPS("semi-implicit Euler", step_semi_implicitly),

    {AIR("Army Standard Metro", COST_USUAL), .applies = is_icao, .change = swap_standard},
    {AIR("ICAO standard air", COST_USUAL), .applies = is_metro, .change = swap_standard},
    {AIR("standard sea-level air", COST_USUAL), .applies = has_two_air_keys, .change = ignore_air},
    {AIR("pressure ignored", COST_USUAL), .start = KEY_PRESSURE, .applies = has_key,
     .change = ignore_pressure},
    {AIR("pressure ignored, but for the altitude", COST_RARE), .start = KEY_SEA_LEVEL_PRESSURE,
     .applies = has_pressure, .change = ignore_pressure},
    {AIR("station pressure taken as sea-level pressure", COST_USUAL), .start = KEY_PRESSURE,
     .applies = has_key, .change = swap_pressures},
    {AIR("sea-level pressure taken as station pressure", COST_USUAL),
     .start = KEY_SEA_LEVEL_PRESSURE, .applies = has_key, .change = swap_pressures},
    {AIR("altitude ignored", COST_USUAL), .start = KEY_ALTITUDE, .applies = has_key,
     .change = ignore_key},
    {AIR("density altitude ignored", COST_USUAL), .start = KEY_DENSITY_ALTITUDE, .applies = has_key,
     .change = ignore_key},
    {AIR("temperature ignored", COST_USUAL), .start = KEY_TEMPERATURE, .applies = has_key,
     .change = ignore_key},
    {AIR("humidity ignored", COST_USUAL), .start = KEY_HUMIDITY, .applies = has_key,
     .change = ignore_key},
    {AIR("another temperature", COST_RARE), .fitted = 1, .scale = 10, .least = -60, .most = 60,
     .applies = bref_card_has_curve, .change = warm_air},
    {CAUSE_AIR, "the speed of sound at 15 C",
     "the density is right, but Mach ignores the temperature", STAGE_ANY, COST_USUAL,
     .applies = bref_card_has_curve, .change = hold_sound_speed, .shown_by = "a card at 15 C"},
    {CAUSE_AIR, "uniform air", "the muzzle's air is kept at every height", STAGE_ANY, COST_USUAL,
     .applies = is_layered, .change = swap_layering, .shown_by = "a card steeply uphill"},
    {CAUSE_AIR, "layered air", "the air thins with height", STAGE_ANY, COST_USUAL,
     .applies = is_uniform, .change = swap_layering, .shown_by = "a card steeply uphill"},
};

const bref_card_cause *const BREF_OWN_DRAG_CURVE = &ROWS[0];
const bref_card_causes BREF_DRAG_CAUSES = {ROWS, BREF_COUNT(ROWS)};
