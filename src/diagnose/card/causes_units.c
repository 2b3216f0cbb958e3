/* Columns that are not in the unit that their heading names. */
#include "diagnose/card/causes.h"

#include "diagnose/card/reading.h"

static void scale_ranges(const bref_card_trial *trial, bref_card_shot *shot)
{
    shot->range_factor *= trial->numbers[0];
    shot->scenario.zero *= trial->cause->key == KEY_ZERO ? trial->numbers[0] : 1;
}

static void scale_offsets(const bref_card_trial *trial, const bref_card_place *place,
                          double values[CARD_QUANTITIES])
{
    (void)place;
    for (bref_card_quantity quantity = CARD_PATH; quantity < CARD_QUANTITIES; quantity++) {
        values[quantity] *= trial->numbers[0];
    }
}

static void scale_times(const bref_card_trial *trial, const bref_card_place *place,
                        double values[CARD_QUANTITIES])
{
    (void)place;
    values[CARD_TIME] *= trial->numbers[0];
}

static const bref_angle_namesake *namesake_of(const bref_card_trial *trial)
{
    return &BREF_ANGLE_NAMESAKE[(size_t)trial->numbers[0]];
}

static void read_in_namesake(const bref_card_trial *trial, const bref_card_place *place,
                             double values[CARD_QUANTITIES])
{
    const bref_angle_namesake *namesake = namesake_of(trial);

    (void)place;
    for (bref_card_quantity quantity = CARD_PATH; quantity < CARD_QUANTITIES; quantity++) {
        if (bref_card_is_in_unit(trial->facts->card->leading[quantity], namesake->named)) {
            values[quantity] *= namesake->named / namesake->size;
        }
    }
}

static void describe_namesake(const bref_card_trial *trial, bref_finding *finding)
{
    BREF_SAY(finding, words, "%s", namesake_of(trial)->words);
    BREF_SAY(finding, remark, "if that is meant, give the column the unit %s",
             namesake_of(trial)->unit);
}

#define UNITS(text, columns, factor)                                                               \
    CAUSE(CAUSE_UNITS, text, "the heading names another unit", columns, COST_RARE),                \
        .start = (factor)
#define RANGES(text, factor) UNITS(text, STAGE_ANY, factor), PLAIN, .change = scale_ranges
#define OFFSETS(text, stated, factor)                                                              \
    UNITS(text, STAGE_OFFSETS, factor), .needs = {stated}, .read = scale_offsets
#define NAMESAKE(which, stated, odds)                                                              \
    CAUSE(CAUSE_UNITS, NULL, NULL, STAGE_OFFSETS, odds),                                           \
        .start = (which), .needs = {stated}, .read = read_in_namesake,                             \
        .describe = describe_namesake, .shown_by = "a card with lengths beside its angles"

static const bref_card_cause ROWS[] = {
    {RANGES("ranges in yards", BREF_YARD), .needs = {IN_METRES}},
    {RANGES("ranges in metres", 1 / BREF_YARD), .needs = {IN_YARDS}},
    {RANGES("ranges and zero in yards", BREF_YARD), .needs = {IN_METRES, HAS_ZERO},
     .key = KEY_ZERO},
    {RANGES("ranges and zero in metres", 1 / BREF_YARD), .needs = {IN_YARDS, HAS_ZERO},
     .key = KEY_ZERO},
    {OFFSETS("centimetres, not inches", IN_INCHES, 2.54)},
    {OFFSETS("feet, not inches", IN_INCHES, 1.0 / 12)},
    {OFFSETS("inches, not centimetres", IN_CENTIMETRES, 1 / 2.54)},
    {OFFSETS("metres, not centimetres", IN_CENTIMETRES, 0.01)},
    {UNITS("times in milliseconds", STAGE_TIME, 1e3), .read = scale_times},
    {NAMESAKE(BREF_MIL_6400, IN_MILS, COST_USUAL)},
    {NAMESAKE(BREF_MIL_6000, IN_MILS, COST_RARE)},
    {NAMESAKE(BREF_MIL_6300, IN_MILS, COST_RARE)},
    {NAMESAKE(BREF_SHOOTERS_MOA, IN_MOA, COST_USUAL)},
    {NAMESAKE(BREF_TRUE_MOA, IN_IPHY, COST_RARE)},
};

const bref_card_causes BREF_UNIT_CAUSES = {ROWS, BREF_COUNT(ROWS)};
