/* Causes that show in a card's path: the zero, the sights, the incline, gravity and units. */
#include "diagnose/card/causes.h"

#include "base/constants.h"
#include "diagnose/card/reading.h"

static const bref_scenario *scenario_at(const bref_card_place *place)
{
    return &place->flight->shot.scenario;
}

double bref_card_cubic(const bref_card_place *place, const double *numbers)
{
    const bref_card *card = place->flight->card;
    const double share = place->row->range / card->rows[card->row_count - 1].range;
    return share * (numbers[0] + share * (numbers[1] + share * numbers[2]));
}

static void add_cubic(const bref_card_place *place, const double *numbers, bref_card_values *values)
{
    values->of[CARD_PATH] += bref_card_cubic(place, numbers);
    values->of[CARD_DROP] += bref_card_cubic(place, numbers);
}

/* ---- The bore ---- */

void bref_card_raise_bore(const bref_card_facts *facts, const double *numbers, bref_card_shot *shot)
{
    (void)facts;
    shot->raise += numbers[0];
}

static void describe_elevation(const bref_card_facts *facts, const bref_card_flight *flight,
                               const double *numbers, bref_finding *finding)
{
    (void)numbers;
    const double raised = flight->shot.raise != 0
                              ? flight->shot.raise
                              : flight->launch.elevation - facts->launch.elevation;
    finding->dimension = BREF_ANGLE;
    finding->value = flight->card->aims_each_row ? raised : flight->launch.elevation;
    bref_append(finding->remark, sizeof finding->remark, "%s%.4g mrad %s the scenario's",
                *finding->remark ? ": " : "", 1e3 * fabs(raised), raised > 0 ? "above" : "below");
}

static bool has_zero(const bref_card_facts *facts, const double *numbers)
{
    (void)numbers;
    return bref_given(facts->scenario, KEY_ZERO);
}

static void scale_zero(const bref_card_facts *facts, const double *numbers, bref_card_shot *shot)
{
    (void)facts;
    shot->scenario.zero *= numbers[0];
}

static bool has_elevation(const bref_card_facts *facts, const double *numbers)
{
    (void)numbers;
    return facts->scenario->elevation != 0;
}

static void scale_elevation(const bref_card_facts *facts, const double *numbers,
                            bref_card_shot *shot)
{
    (void)facts;
    shot->scenario.elevation *= numbers[0];
}

static void zero_with_effects(const bref_card_facts *facts, const double *numbers,
                              bref_card_shot *shot)
{
    (void)facts;
    shot->zeroing = (bref_card_zeroing)numbers[0];
}

static bool has_zero_and_wind(const bref_card_facts *facts, const double *numbers)
{
    const bref_scenario *scenario = facts->scenario;
    return has_zero(facts, numbers) && (scenario->wind_speed != 0 || scenario->wind_up != 0 ||
                                        bref_given(scenario, KEY_WIND_ZONES));
}

static bool has_zero_and_drift(const bref_card_facts *facts, const double *numbers)
{
    return has_zero(facts, numbers) &&
           (facts->scenario->twist != 0 || bref_card_has_rotation(facts, numbers));
}

bool bref_card_is_inclined(const bref_card_facts *facts, const double *numbers)
{
    (void)numbers;
    return facts->scenario->incline != 0;
}

static bool has_zero_and_incline(const bref_card_facts *facts, const double *numbers)
{
    return has_zero(facts, numbers) && bref_card_is_inclined(facts, numbers);
}

static void zero_on_slope(const bref_card_facts *facts, const double *numbers, bref_card_shot *shot)
{
    (void)numbers;
    shot->scenario.zero_incline = facts->scenario->incline;
}

static bool has_zero_conditions(const bref_card_facts *facts, const double *numbers)
{
    bool given = false;
    for (bref_key_id key = KEY_ZERO_TEMPERATURE; key <= KEY_ZERO_OFFSET; key++) {
        given = given || bref_given(facts->scenario, key);
    }
    return given && has_zero(facts, numbers);
}

static void ignore_zero_conditions(const bref_card_facts *facts, const double *numbers,
                                   bref_card_shot *shot)
{
    (void)facts, (void)numbers;
    for (bref_key_id key = KEY_ZERO_TEMPERATURE; key <= KEY_ZERO_OFFSET; key++) {
        bref_scenario_clear(&shot->scenario, key);
    }
    shot->scenario.zero_offset = shot->scenario.zero_offset_right = 0;
}

static void zero_in_standard_air(const bref_card_facts *facts, const double *numbers,
                                 bref_card_shot *shot)
{
    (void)facts, (void)numbers;
    bref_scenario_put(&shot->scenario, KEY_ZERO_TEMPERATURE, SEA_LEVEL_TEMPERATURE, NULL);
    bref_scenario_put(&shot->scenario, KEY_ZERO_PRESSURE, SEA_LEVEL_PRESSURE, NULL);
}

/* ---- The line of sight ---- */

static bool has_sight_height(const bref_card_facts *facts, const double *numbers)
{
    (void)numbers;
    return facts->scenario->sight_height != 0;
}

static void scale_sight_height(const bref_card_facts *facts, const double *numbers,
                               bref_card_shot *shot)
{
    (void)facts;
    shot->scenario.sight_height *= numbers[0];
}

static void raise_sights(const bref_card_facts *facts, const double *numbers, bref_card_shot *shot)
{
    (void)facts;
    shot->scenario.sight_height += numbers[0];
}

static void describe_sight_height(const bref_card_facts *facts, const bref_card_flight *flight,
                                  const double *numbers, bref_finding *finding)
{
    (void)numbers;
    BREF_SAY(finding, remark, "%.3g cm; the scenario has %.3g cm",
             100 * flight->shot.scenario.sight_height, 100 * facts->scenario->sight_height);
}

static void read_from_bore(const bref_card_place *place, const double *numbers,
                           bref_card_values *values)
{
    (void)place, (void)numbers;
    values->of[CARD_PATH] = values->of[CARD_DROP];
}

static void read_from_muzzle(const bref_card_place *place, const double *numbers,
                             bref_card_values *values)
{
    (void)numbers;
    values->of[CARD_PATH] += scenario_at(place)->sight_height;
}

static void read_downward(const bref_card_place *place, const double *numbers,
                          bref_card_values *values)
{
    (void)place, (void)numbers;
    values->of[CARD_PATH] *= -1;
}

/* From the level of the muzzle, or with the number 1, of a sight straight above it. */
static void read_from_level(const bref_card_place *place, const double *numbers,
                            bref_card_values *values)
{
    values->of[CARD_PATH] = place->row->position.y - numbers[0] * scenario_at(place)->sight_height;
}

static void read_vertically(const bref_card_place *place, const double *numbers,
                            bref_card_values *values)
{
    (void)numbers;
    values->of[CARD_PATH] /= cos(scenario_at(place)->incline);
    values->of[CARD_DROP] /= cos(scenario_at(place)->incline);
}

static void level_ranges(const bref_card_facts *facts, const double *numbers, bref_card_shot *shot)
{
    (void)facts, (void)numbers;
    shot->level_ranges = true;
}

static void move_muzzle(const bref_card_facts *facts, const double *numbers, bref_card_shot *shot)
{
    shot->range_offset = numbers[0];
    shot->scenario.zero -= has_zero(facts, numbers) ? numbers[0] : 0;
}

/* Only a time shows so short a way. */
static bool has_times(const bref_card_facts *facts, const double *numbers)
{
    (void)numbers;
    return facts->card->leading[CARD_TIME] && !facts->card->aims_each_row;
}

static void describe_muzzle(const bref_card_facts *facts, const bref_card_flight *flight,
                            const double *numbers, bref_finding *finding)
{
    (void)facts, (void)flight;
    BREF_SAY(finding, remark, "they count from %.2g m behind the muzzle, as from the breech",
             numbers[0]);
}

/* ---- The incline, and gravity ---- */

static void scale_incline(const bref_card_facts *facts, const double *numbers, bref_card_shot *shot)
{
    (void)facts;
    shot->scenario.incline *= numbers[0];
}

/* The two rules of thumb correct a level flight, which takes the place of the inclined one. */
static void fly_level(const bref_card_facts *facts, const double *numbers, bref_card_shot *shot)
{
    shot->scenario.incline = 0;
    shot->range_factor *= numbers[0] ? cos(facts->scenario->incline) : 1;
}

static void read_cosine_of_drop(const bref_card_place *place, const double *numbers,
                                bref_card_values *values)
{
    (void)numbers;
    const double spared = values->of[CARD_DROP] * (1 - cos(place->facts->scenario->incline));
    values->of[CARD_PATH] -= spared;
    values->of[CARD_DROP] -= spared;
}

static void read_cosine_of_path(const bref_card_place *place, const double *numbers,
                                bref_card_values *values)
{
    (void)numbers;
    values->of[CARD_PATH] *= cos(place->facts->scenario->incline);
}

/* The hold for the level range, as an offset at the slant range. */
static void read_level_hold(const bref_card_place *place, const double *numbers,
                            bref_card_values *values)
{
    (void)numbers;
    values->of[CARD_PATH] /= cos(place->facts->scenario->incline);
}

static bool is_flat_earth(const bref_card_facts *facts, const double *numbers)
{
    (void)numbers;
    return facts->scenario->earth == BREF_FLAT;
}

/* Then the elevation and gravity show in the speeds and times, which come before the path. */
static bool is_lofted(const bref_card_facts *facts, const double *numbers)
{
    const double least_elevation = 0.05;
    const bref_card *card = facts->card;

    return (card->leading[CARD_PATH] || card->leading[CARD_DROP]) &&
           is_flat_earth(facts, numbers) &&
           (card->aims_each_row || fabs(facts->launch.elevation) > least_elevation);
}

static void add_gravity(const bref_card_facts *facts, const double *numbers, bref_card_shot *shot)
{
    (void)facts;
    shot->scenario.gravity += numbers[0];
}

static void describe_gravity(const bref_card_facts *facts, const bref_card_flight *flight,
                             const double *numbers, bref_finding *finding)
{
    (void)numbers;
    finding->dimension = BREF_ACCELERATION;
    finding->value = flight->shot.scenario.gravity;
    BREF_SAY(finding, remark, "the scenario has %.6g m/s2", facts->scenario->gravity);
}

/* ---- Units ---- */

static void scale_ranges(const bref_card_facts *facts, const double *numbers, bref_card_shot *shot)
{
    (void)facts;
    shot->range_factor *= numbers[0];
}

static void scale_ranges_and_zero(const bref_card_facts *facts, const double *numbers,
                                  bref_card_shot *shot)
{
    scale_ranges(facts, numbers, shot);
    scale_zero(facts, numbers, shot);
}

static bool is_about(double value, double other)
{
    return fabs(fabs(value) / other - 1) < 1e-9;
}

/* The factor turns metres into yards, or yards into metres. */
static bool has_other_range_unit(const bref_card_facts *facts, const double *numbers)
{
    return is_about(facts->card->range_unit, numbers[0] < 1 ? 1 : BREF_YARD);
}

static bool has_zero_and_other_range_unit(const bref_card_facts *facts, const double *numbers)
{
    return has_zero(facts, numbers) && has_other_range_unit(facts, numbers);
}

static bool has_offsets_in(const bref_card *card, double unit)
{
    const bref_card_series *series = bref_card_leading_offset(card);
    return series && series->form == CARD_AS_IS && is_about(series->scale, unit);
}

static bool has_inches(const bref_card_facts *facts, const double *numbers)
{
    (void)numbers;
    return has_offsets_in(facts->card, BREF_INCH);
}

static bool has_centimetres(const bref_card_facts *facts, const double *numbers)
{
    (void)numbers;
    return has_offsets_in(facts->card, 0.01);
}

static void scale_offsets(const bref_card_place *place, const double *numbers,
                          bref_card_values *values)
{
    (void)place;
    for (bref_card_quantity quantity = CARD_PATH; quantity < CARD_QUANTITIES; quantity++) {
        values->of[quantity] *= numbers[0];
    }
}

static const bref_angle_namesake *namesake_of(const double *numbers)
{
    return &BREF_ANGLE_NAMESAKE[(size_t)numbers[0]];
}

static bool has_namesake(const bref_card_facts *facts, const double *numbers)
{
    return bref_card_is_in_unit(bref_card_leading_offset(facts->card), namesake_of(numbers)->named);
}

static void read_in_namesake(const bref_card_place *place, const double *numbers,
                             bref_card_values *values)
{
    const bref_angle_namesake *namesake = namesake_of(numbers);

    for (bref_card_quantity quantity = CARD_PATH; quantity < CARD_QUANTITIES; quantity++) {
        if (bref_card_is_in_unit(place->flight->card->leading[quantity], namesake->named)) {
            values->of[quantity] *= namesake->named / namesake->size;
        }
    }
}

static void describe_namesake(const bref_card_facts *facts, const bref_card_flight *flight,
                              const double *numbers, bref_finding *finding)
{
    (void)facts, (void)flight;
    BREF_SAY(finding, words, "%s", namesake_of(numbers)->words);
    BREF_SAY(finding, remark, "if that is meant, give the column the unit %s",
             namesake_of(numbers)->unit);
}

static void scale_times(const bref_card_place *place, const double *numbers,
                        bref_card_values *values)
{
    (void)place;
    values->of[CARD_TIME] *= numbers[0];
}

#define ELEVATION(text, columns, odds)                                                             \
    CAUSE_ELEVATION, NULL, text, columns, odds, .describe = describe_elevation,                    \
                                                .shown_by = "a card with the drop from the bore"
#define ANY_ELEVATION(columns)                                                                     \
    ELEVATION(NULL, columns, COST_USUAL), .fitted = 1, .scale = 1e-3, .least = -M_PI / 2,          \
                                          .most = M_PI / 2, .change = bref_card_raise_bore
#define GRAVITY(columns)                                                                           \
    CAUSE_GRAVITY, NULL, NULL, columns, COST_USUAL, .fitted = 1, .scale = 0.5, .least = -100,      \
                                                    .most = 100, .change = add_gravity,            \
                                                    .describe = describe_gravity
#define VIEW(text, comment) CAUSE_SIGHT_LINE, text, comment, STAGE_PATH, COST_USUAL, CAUSE_IS_PLAIN
#define INCLINE(text, comment, odds)                                                               \
    CAUSE_INCLINE, text, comment, STAGE_SPEED | STAGE_TIME | STAGE_PATH, odds, CAUSE_IS_PLAIN,     \
        .applies = bref_card_is_inclined, .shown_by = "a level card"
#define UNITS(text, columns)                                                                       \
    CAUSE_UNITS, text, "name the unit in the header, or with --columns", columns, COST_RARE,       \
        CAUSE_IS_PLAIN
#define OFFSETS(text, has_unit, factor)                                                            \
    {                                                                                              \
        UNITS(text, STAGE_PATH | STAGE_WINDAGE), .start = (factor), .applies = (has_unit),         \
                                                 .read = scale_offsets                             \
    }
#define NAMESAKE(index, odds)                                                                      \
    {                                                                                              \
        CAUSE_UNITS, NULL, NULL, STAGE_PATH | STAGE_WINDAGE, odds,                                 \
            .start = (index), .applies = has_namesake, .read = read_in_namesake,                   \
            .describe = describe_namesake, .shown_by = "a card with lengths beside its angles"     \
    }

static const bref_card_cause ROWS[] = {
    {CAUSE_COUNT, NULL, NULL, STAGE_PATH, COST_USUAL, CAUSE_IS_UNKNOWN, .fitted = 3, .scale = 1,
     .least = -INFINITY, .most = INFINITY, .read = add_cubic},

    {ANY_ELEVATION(STAGE_PATH)},
    {ANY_ELEVATION(STAGE_SPEED | STAGE_TIME), .applies = is_lofted},
    {ELEVATION("the zero's yards were taken for metres", STAGE_PATH, COST_RARE),
     .start = 1 / BREF_YARD, .applies = has_zero, .change = scale_zero},
    {ELEVATION("the zero's metres were taken for yards", STAGE_PATH, COST_RARE), .start = BREF_YARD,
     .applies = has_zero, .change = scale_zero},
    {ELEVATION("degrees were taken for radians", STAGE_ANY, COST_RARE), .start = 1 / BREF_DEGREE,
     .applies = has_elevation, .change = scale_elevation},

    {CAUSE_SIGHT_LINE, "zeroed in the wind", "the zero takes out the drift at its range too",
     STAGE_PATH | STAGE_WINDAGE, COST_USUAL, .start = ZEROED_IN_WIND, .applies = has_zero_and_wind,
     .change = zero_with_effects, .shown_by = "a card in still air"},
    {CAUSE_SIGHT_LINE, "zeroed in the wind", "the elevation is found with the wind on", STAGE_PATH,
     COST_USUAL, .start = ZEROED_IN_WIND_FOR_HEIGHT, .applies = has_zero_and_wind,
     .change = zero_with_effects, .shown_by = "a card in still air"},
    {CAUSE_SIGHT_LINE, "zeroed with every effect on",
     "the zero takes out the spin drift and the rotation too", STAGE_WINDAGE, COST_USUAL,
     .start = ZEROED_WITH_EVERY_EFFECT, .applies = has_zero_and_drift, .change = zero_with_effects,
     .shown_by = "a card in still air"},
    {CAUSE_SIGHT_LINE, "zeroed on the slope",
     "not on the level; if that is meant, give the incline as zero-incline too", STAGE_PATH,
     COST_USUAL, .applies = has_zero_and_incline, .change = zero_on_slope,
     .shown_by = "a level card"},
    {CAUSE_SIGHT_LINE, "the zero's conditions ignored",
     "it is zeroed on the level, in the shot's own air, with no offset", STAGE_PATH | STAGE_WINDAGE,
     COST_USUAL, .applies = has_zero_conditions, .change = ignore_zero_conditions},
    {CAUSE_SIGHT_LINE, "zeroed in standard air",
     "if that is meant, give zero-temperature and zero-pressure", STAGE_PATH, COST_RARE,
     .applies = has_zero, .change = zero_in_standard_air, .shown_by = "a card in standard air"},
    {VIEW("no sight height", "the line of sight starts at the muzzle"), .applies = has_sight_height,
     .change = scale_sight_height},
    {CAUSE_SIGHT_LINE, "another sight height", NULL, STAGE_PATH, COST_RARE, .fitted = 1,
     .scale = 0.01, .least = -2, .most = 2, .change = raise_sights,
     .describe = describe_sight_height, .shown_by = "a card with the path at the muzzle"},
    {VIEW("drop from the bore", "the path is not measured from the line of sight"),
     .read = read_from_bore},
    {VIEW("path from the muzzle", "the sight height is in the zero, but not in the path"),
     .applies = has_sight_height, .read = read_from_muzzle},
    {VIEW("path counted downward", "if that is meant, give it a minus sign in --columns"),
     .read = read_downward},
    {VIEW("heights from the muzzle's level", "not from the inclined line of sight"),
     .applies = bref_card_is_inclined, .read = read_from_level},
    {VIEW("heights from the muzzle's level",
          "less the sight height, and not from the inclined line of sight"),
     .start = 1, .applies = bref_card_is_inclined, .read = read_from_level},
    {CAUSE_SIGHT_LINE, "path measured vertically", "not at right angles to the line of sight",
     STAGE_PATH, COST_RARE, .applies = bref_card_is_inclined, .read = read_vertically},
    {CAUSE_SIGHT_LINE, "level ranges", "they are horizontal, not along the line of sight",
     STAGE_ANY, COST_USUAL, CAUSE_IS_PLAIN, .applies = bref_card_is_inclined,
     .change = level_ranges, .shown_by = "a level card"},

    {CAUSE_SIGHT_LINE, "ranges from behind the muzzle", NULL, STAGE_SPEED | STAGE_TIME, COST_RARE,
     .fitted = 1, .start = 0.1, .scale = 0.3, .least = 0.1, .most = 2, .applies = has_times,
     .change = move_muzzle, .describe = describe_muzzle},

    {INCLINE("ignored", "it is the level card", COST_USUAL), .change = scale_incline},
    {INCLINE("reversed", "uphill is taken for downhill", COST_RARE), .start = -1,
     .change = scale_incline},
    {INCLINE("cosine of the drop", "a level flight, with its drop times the cosine", COST_USUAL),
     .change = fly_level, .read = read_cosine_of_drop},
    {INCLINE("cosine of the path", "a level flight, with its path times the cosine", COST_RARE),
     .change = fly_level, .read = read_cosine_of_path},
    {INCLINE("rifleman's rule", "the hold of a level flight to the level range", COST_RARE),
     .start = 1, .change = fly_level, .read = read_level_hold},

    /* In flat fire, six-degree models and rules of thumb move the drop as 1.5 % of gravity would.
     */
    {GRAVITY(STAGE_PATH), .doubtful = 0.15, .applies = is_flat_earth},
    {GRAVITY(STAGE_SPEED | STAGE_TIME), .applies = is_lofted},

    {UNITS("ranges in yards", STAGE_ANY), .start = BREF_YARD, .applies = has_other_range_unit,
     .change = scale_ranges},
    {UNITS("ranges in metres", STAGE_ANY), .start = 1 / BREF_YARD, .applies = has_other_range_unit,
     .change = scale_ranges},
    {UNITS("ranges and zero in yards", STAGE_ANY), .start = BREF_YARD,
     .applies = has_zero_and_other_range_unit, .change = scale_ranges_and_zero},
    {UNITS("ranges and zero in metres", STAGE_ANY), .start = 1 / BREF_YARD,
     .applies = has_zero_and_other_range_unit, .change = scale_ranges_and_zero},
    OFFSETS("centimetres, not inches", has_inches, 2.54),
    OFFSETS("inches, not centimetres", has_centimetres, 1 / 2.54),
    OFFSETS("feet, not inches", has_inches, 1.0 / 12),
    OFFSETS("metres, not centimetres", has_centimetres, 0.01),
    {UNITS("times in milliseconds", STAGE_TIME), .start = 1e3, .read = scale_times},
    NAMESAKE(0, COST_USUAL),
    NAMESAKE(1, COST_RARE),
    NAMESAKE(2, COST_RARE),
    NAMESAKE(3, COST_USUAL),
    NAMESAKE(4, COST_RARE),
};

const bref_card_causes BREF_PATH_CAUSES = {ROWS, BREF_COUNT(ROWS)};
