/* The ways in which a calculator may differ from the scenario. Each is a row of a table. */
#ifndef BREF_DIAGNOSE_CARD_CAUSES_H
#define BREF_DIAGNOSE_CARD_CAUSES_H

#include "diagnose/card/flight.h"
#include "diagnose/causes.h"

/* The search takes a card's columns in this order. As bits, they say which columns can show a
 * cause. */
typedef enum bref_card_stage {
    STAGE_SPEED = 1 << 0,
    STAGE_TIME = 1 << 1,
    STAGE_PATH = 1 << 2,
    STAGE_WINDAGE = 1 << 3,
    STAGE_ANY = (1 << 4) - 1
} bref_card_stage;

#define SEA_LEVEL_PRESSURE 101325.0
#define SEA_LEVEL_TEMPERATURE 288.15

/* What is known of the scenario's own flight. */
typedef struct bref_card_facts {
    const bref_card *card;
    const bref_scenario *scenario;
    bref_launch launch;
    bref_air_state air;
    bool has_mass;
    double mach_span[2];                     /* over the card's rows */
    double range_times_time, rotation_drift; /* summed over them */
} bref_card_facts;

enum { BREF_CARD_SCHEMES = 2 };

/* A cause's view of one row. */
typedef struct bref_card_place {
    const bref_card_facts *facts;
    const bref_card_flight *flight;
    const bref_row *row;
    const bref_card_values *rotation; /* what the Earth's turning adds to the reference there */
    /* What explicit and semi-implicit Euler add to it, for each second of their step. */
    const bref_card_values *stepping[BREF_CARD_SCHEMES];
} bref_card_place;

enum { BREF_MAX_CAUSE_NUMBERS = BREF_CD_NODES };

/* Prior odds against a cause, as -2 ln p: a usual one is taken to be in one card in twenty, and a
 * rare one in ninety. */
enum { COST_USUAL = 6, COST_RARE = 9, COST_COARSE = 12 };

typedef enum bref_card_cause_kind {
    CAUSE_IS_NAMED,
    /* A named cause whose mark is so plain that it can be told beside an unknown one. */
    CAUSE_IS_PLAIN,
    /* No cause, but a smooth function that stands for those that are not in the table. A named
     * cause must do better than it. */
    CAUSE_IS_UNKNOWN,
    /* No cause either: the calculator's own steps are coarser than is usual. */
    CAUSE_IS_COARSENESS
} bref_card_cause_kind;

typedef struct bref_card_cause {
    bref_cause name;
    const char *words, *remark; /* of its finding; NULL if there are none, or `describe` has them */
    unsigned stages;
    double cost;
    bref_card_cause_kind kind;

    /* Its numbers. With none to fit, the first is `start`. */
    size_t fitted;
    double start;
    double scale; /* of an ordinary fault */
    double least, most;
    double doubtful; /* a number this near to its start may stand for something else */
    bool has_value;  /* the first number is the finding's value */

    /* NULL: it always applies. */
    bool (*applies)(const bref_card_facts *facts, const double *numbers);
    /* What it does. Two causes with the same function exclude each other. */
    const char *drag; /* NULL, or another value of that key */
    void (*change)(const bref_card_facts *facts, const double *numbers, bref_card_shot *shot);
    void (*read)(const bref_card_place *place, const double *numbers, bref_card_values *values);

    /* NULL, or completes the finding. The flight has been flown with the cause. */
    void (*describe)(const bref_card_facts *facts, const bref_card_flight *flight,
                     const double *numbers, bref_finding *finding);

    const char *shown_by; /* NULL, or a card on which it cannot pass for another */
} bref_card_cause;

typedef struct bref_card_causes {
    const bref_card_cause *rows;
    size_t count;
} bref_card_causes;

extern const bref_card_causes BREF_DRAG_CAUSES;    /* speed, drag and air */
extern const bref_card_causes BREF_PATH_CAUSES;    /* zero, sights, incline, gravity and units */
extern const bref_card_causes BREF_WINDAGE_CAUSES; /* wind, spin, rotation and cant */

extern const bref_card_cause *const BREF_OWN_DRAG_CURVE;

/* Differences that are no fault. Any card may have some of each: one standard deviation is `scale`
 * times the effect of `start`. */
enum { BREF_CARD_CONVENTIONS = 5 };
extern const bref_card_cause BREF_CARD_CONVENTION[BREF_CARD_CONVENTIONS];

/* Changes and readings that several tables share. */
void bref_card_scale_drag(const bref_card_facts *facts, const double *numbers,
                          bref_card_shot *shot);
void bref_card_scale_speed(const bref_card_facts *facts, const double *numbers,
                           bref_card_shot *shot);
void bref_card_raise_bore(const bref_card_facts *facts, const double *numbers,
                          bref_card_shot *shot);
bool bref_card_is_inclined(const bref_card_facts *facts, const double *numbers);
bool bref_card_has_rotation(const bref_card_facts *facts, const double *numbers);
bool bref_card_has_curve(const bref_card_facts *facts, const double *numbers);

/* a u + b u^2 + c u^3, for the three numbers and u, the row's share of the card's range. */
double bref_card_cubic(const bref_card_place *place, const double *numbers);

#endif
