/* One way in which a user's code may differ from the scenario, and the space of all such ways. */
#ifndef BREF_DIAGNOSE_HYPOTHESIS_H
#define BREF_DIAGNOSE_HYPOTHESIS_H

#include "core/forces.h"
#include "game/rule.h"
#include "input/model.h"

/* What can be fitted. */
typedef enum bref_param {
    PARAM_SPEED,
    PARAM_ELEVATION, /* above the scenario's */
    PARAM_GRAVITY,
    PARAM_DRAG, /* a factor, as are the wind, the Coriolis term and the spin drift */
    PARAM_DAMPING,
    PARAM_WIND,
    PARAM_CORIOLIS,
    PARAM_SPIN,
    /* Those above are causes by themselves. The rest come with a choice, or with the log. */
    PARAM_CAP,
    PARAM_WIND_X,
    PARAM_WIND_Z,
    PARAM_TEMPERATURE,
    PARAM_EOTVOS, /* a factor on the level part of the Earth's rotation */
    PARAM_HEADING,
    PARAM_COUNT
} bref_param;

#define BIT(index) (1U << (index))

/* What is chosen from a list. Option 0 is as the scenario has it. */
typedef enum bref_choice {
    CHOICE_RULE,
    CHOICE_ORDER,         /* within a scheme: 1 + bref_damping_order, or ORDER_DAMPING_FIRST */
    CHOICE_GRAVITY_FIRST, /* the drag is taken at the velocity that gravity has already changed */
    CHOICE_INTERPOLATION,
    CHOICE_SOUND, /* humidity does, or does not, raise its speed */
    CHOICE_FIRST_TICK,
    CHOICE_LAYERS,
    CHOICE_CAP,
    CHOICE_UNITS,
    CHOICE_FAMILY, /* 1 + bref_family, or one of the two below */
    CHOICE_AIR,
    CHOICE_WIND,   /* one that is no multiple of the scenario's */
    CHOICE_EOTVOS, /* the Coriolis term has a vertical part of its own size */
    CHOICE_SIGHT,
    CHOICE_COUNT
} bref_choice;

enum { ORDER_DAMPING_FIRST = BREF_DAMP_AFTER_TICK + 2, ORDER_OPTIONS }; /* likewise */
enum { FAMILY_QUADRATIC = BREF_FAMILY_COUNT + 1, FAMILY_CONSTANT, FAMILY_OPTIONS };
enum { CAP_EACH_TICK = 1, CAP_FROM_LAUNCH, CAP_OPTIONS };
enum { FIRST_IDLE = BREF_FIRST_NO_GRAVITY + 1, FIRST_UNLOGGED, FIRST_HALF_KICK, FIRST_OPTIONS };
enum {
    SIGHT_FROM_BORE = 1,
    SIGHT_WITHOUT_HEIGHT,
    SIGHT_ZEROED_IN_WIND,
    SIGHT_MIRRORED,
    SIGHT_OPTIONS
};
enum {
    AIR_OTHER_STANDARD = 1,
    AIR_SEA_LEVEL,
    AIR_OTHER_PRESSURE,
    AIR_NO_ALTITUDE,
    AIR_NO_TEMPERATURE,
    AIR_NO_HUMIDITY,
    AIR_FITTED,
    AIR_OPTIONS
};

typedef struct bref_length_unit {
    const char *name;
    double size;
} bref_length_unit;

enum { UNIT_OPTIONS = 7 };
extern const bref_length_unit BREF_LOG_UNITS[UNIT_OPTIONS];

typedef struct bref_hypothesis {
    int choice[CHOICE_COUNT];
    unsigned causes; /* the parameters that are blamed, as bits */
    double value[PARAM_COUNT];
} bref_hypothesis;

/* How soon the search tries a rule. */
typedef enum bref_rank {
    RANK_SCHEME,
    RANK_OTHER,
    RANK_RARE,     /* only when the others fail */
    RANK_REDUNDANT /* never: for this scenario it is a scheme with some order of damping */
} bref_rank;

/* A rule without its cap, hidden damping and first tick: those are causes. */
typedef struct bref_candidate {
    bref_rule rule;
    bool exact; /* no rule: the reference's own integrator */
    bref_rank rank;
    double cost;
} bref_candidate;

enum { BREF_MAX_CANDIDATES = 72 };

typedef struct bref_suspects {
    const bref_scenario *scenario;
    const bref_model *model;
    double speed, tick;           /* the scenario's launch; the log's mean tick, 0 for a card */
    double seen_speed, top_speed; /* in the log: at the start, and the greatest after it */
    double seen_elevation;        /* above the scenario's */
    unsigned possible, unknown;   /* parameters that may be blamed; those that are always fitted */
    int options[CHOICE_COUNT];
    bref_candidate candidates[BREF_MAX_CANDIDATES];
    bref_drag_curve *curves[BREF_FAMILY_COUNT];
    bref_air airs[AIR_OPTIONS][2][2]; /* by CHOICE_LAYERS, then CHOICE_SOUND */
    bool air_differs[AIR_OPTIONS];
} bref_suspects;

/* Calculators' drag tables and constants differ by up to this share of the drag. */
#define BREF_CALCULATORS_DIFFER 2.5e-3

/* The caller has set the members up to `unknown`, and releases the rest in any case. */
bref_status bref_suspects_gather(bref_suspects *suspects, bref_error *err);
void bref_suspects_release(bref_suspects *suspects);

/* The candidate that steps as a rule does; -1 if there is none. */
int bref_candidate_of(const bref_suspects *suspects, const bref_rule *rule);

bool bref_hypothesis_applies(const bref_suspects *suspects, const bref_hypothesis *hypothesis);

/* The parameters that are fitted without being blamed. */
unsigned bref_hypothesis_implied(const bref_suspects *suspects, const bref_hypothesis *hypothesis);

/* About the number of findings: the least that explains a log is taken. */
double bref_hypothesis_cost(const bref_suspects *suspects, const bref_hypothesis *hypothesis);

/* A parameter's value if nothing is wrong with it, and the size of an ordinary fault. */
double bref_param_nominal(const bref_suspects *suspects, const bref_hypothesis *hypothesis,
                          bref_param param);
double bref_param_scale(const bref_suspects *suspects, bref_param param);

/* Sets the parameters outside `keep` to their nominal values. */
void bref_hypothesis_reset(const bref_suspects *suspects, bref_hypothesis *hypothesis,
                           unsigned keep);

/* Values from which to fit every parameter at once. */
void bref_hypothesis_guess(const bref_suspects *suspects, bref_hypothesis *hypothesis);

/* It points into itself. */
typedef struct bref_physics {
    bref_model model;
    bref_wind_list zones, layers;
} bref_physics;

void bref_hypothesis_physics(const bref_suspects *suspects, const bref_hypothesis *hypothesis,
                             bref_physics *out);

/* False for forces that a fit may stray into, and that would keep the integrator for long. */
bool bref_physics_is_tame(const bref_model *model, const bref_hypothesis *hypothesis,
                          double duration);

#endif
