/* How a game advances a projectile, as a row of data. Every scheme and engine is one. */
#ifndef BREF_GAME_RULE_H
#define BREF_GAME_RULE_H

#include "ballref/game.h"
#include "input/tick_rules.h"

#include <math.h>

typedef enum bref_scheme {
    SCHEME_EULER,
    SCHEME_SEMI_IMPLICIT,
    SCHEME_TRAPEZOID,
    SCHEME_VERLET,
    SCHEME_LEAPFROG,
    SCHEME_POSITION_VERLET,
    SCHEME_MIDPOINT,
    SCHEME_HEUN,
    SCHEME_RALSTON,
    SCHEME_KUTTA3,
    SCHEME_RK4,
    SCHEME_TABLEAU, /* a user's own */
    SCHEME_TUTORIAL,
    /* From here on, formulas in time: nothing is stepped. */
    SCHEME_CLOSED_FORM,
    SCHEME_CLOSED_FORM_LOG,
    SCHEME_HITSCAN
} bref_scheme;

/* All zero is Euler's method in float64. */
typedef struct bref_rule {
    bref_game_info about;
    const bref_tableau *own_tableau; /* of SCHEME_TABLEAU */
    const char *damping_field;       /* the engine's name for the body's d */
    bref_scheme scheme;
    bref_precision precision;
    bref_damping_law damping_law;
    bref_damping_order damping_order;
    bref_cap_order cap_order;
    bref_first_tick first_tick;
    unsigned slips; /* of the tutorial: bref_slip bits */
    int substeps;   /* 0 counts as 1 */
    int most_steps;
    bool hold_force;       /* forces are taken once a tick */
    bool has_damping_mode; /* a body may replace the added damping */
    double longest_step;   /* a longer frame is split, at most `most_steps` ways; 0 for never */
    double speed_cap, step_cap;              /* m/s and m a tick; 0 for none */
    double extra_damping;                    /* always added */
    double default_damping, default_gravity; /* where the scenario gives none; 0 for no default */
    bref_quirks quirks;                      /* no preset has any */
} bref_rule;

/* NULL past the last. */
const bref_rule *bref_rule_at(size_t index);

bref_status bref_rule_find(const char *name, const bref_rule **rule, bref_error *err);

/* NULL unless the scheme is a Runge-Kutta method of more than one stage, or a user's own. */
const bref_tableau *bref_rule_tableau(const bref_rule *rule);

bool bref_rule_has_quirks(const bref_rule *rule);

static inline bool bref_rule_is_formula(const bref_rule *rule)
{
    return rule->scheme >= SCHEME_CLOSED_FORM;
}

static inline int bref_rule_substeps(const bref_rule *rule)
{
    return rule->substeps > 1 ? rule->substeps : 1;
}

/* The greatest speed that the rule allows in a tick of length h; INFINITY without a cap. */
static inline double bref_rule_cap(const bref_rule *rule, double h)
{
    return fmin(rule->speed_cap > 0 ? rule->speed_cap : INFINITY,
                rule->step_cap > 0 ? rule->step_cap / h : INFINITY);
}

#endif
