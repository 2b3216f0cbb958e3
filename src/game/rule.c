#include "game/rule.h"

#include "base/error.h"
#include "input/words.h"

#include <string.h>

#define ABOUT(id, text, basis, rate)                                                               \
    .about = {.name = (id), .rule = (text), .evidence = (basis), .tick_rate = (rate)}
#define SCHEME(name, id, text)                                                                     \
    {                                                                                              \
        ABOUT(name, text, BREF_TEXTBOOK, 60), .scheme = (id)                                       \
    }
#define ENGINE(name, text, field)                                                                  \
    ABOUT(name, text, BREF_RECORDED, 60), .scheme = SCHEME_SEMI_IMPLICIT, .damping_field = (field)
#define FLOAT32 .precision = BREF_FLOAT32
#define DAMPING(law, order) .damping_law = BREF_DAMPING_##law, .damping_order = BREF_DAMP_##order
#define GODOT FLOAT32, DAMPING(LINEAR, BEFORE_FORCES), .default_gravity = 9.8

/* docs/game-models.md gives the source of each row. */
static const bref_rule RULES[] = {
    SCHEME("euler", SCHEME_EULER, "x += v h; v += a h"),
    SCHEME("semi-implicit", SCHEME_SEMI_IMPLICIT, "v += a h; x += v h"),
    SCHEME("trapezoid", SCHEME_TRAPEZOID, "v' = v + a h; x += (v + v') h/2"),
    SCHEME("verlet", SCHEME_VERLET, "x += v h + a h^2/2; v += (a + a') h/2"),
    SCHEME("midpoint", SCHEME_MIDPOINT, "one step with the slopes at a half Euler step"),
    SCHEME("heun", SCHEME_HEUN, "the mean of the slopes before and after an Euler step"),
    SCHEME("rk4", SCHEME_RK4, "the classical fourth-order Runge-Kutta step"),
    SCHEME("ralston", SCHEME_RALSTON, "Ralston's second-order Runge-Kutta step"),
    SCHEME("kutta3", SCHEME_KUTTA3, "Kutta's third-order Runge-Kutta step"),
    SCHEME("leapfrog", SCHEME_LEAPFROG, "v += a h/2; x += v h; v += a' h/2"),
    SCHEME("position-verlet", SCHEME_POSITION_VERLET, "x += v h/2; v += a h; x += v h/2"),

    {ENGINE("physx", "v = (v + a h)(1 - d h); x += v h", "PxRigidBody::setLinearDamping"), FLOAT32,
     DAMPING(LINEAR, AFTER_FORCES)},
    {ENGINE("jolt", "as physx, capped at 500 m/s; d = 0.05 by default",
            "BodyCreationSettings::mLinearDamping"),
     FLOAT32, DAMPING(LINEAR, AFTER_FORCES), .speed_cap = 500, .cap_order = BREF_CAP_AT_LAUNCH,
     .default_damping = 0.05, .default_gravity = 9.81},
    {ENGINE("rapier", "4 substeps, capped at 400 m/s; then v /= 1 + d h",
            "RigidBody.setLinearDamping"),
     FLOAT32, DAMPING(INVERSE, AFTER_TICK), .substeps = 4, .hold_force = true, .speed_cap = 400},
    {ENGINE("box2d3", "4 substeps of v = v/(1 + d s) + a s, capped at 400 m/s",
            "b2BodyDef.linearDamping"),
     FLOAT32, DAMPING(INVERSE, BEFORE_FORCES), .substeps = 4, .hold_force = true, .speed_cap = 400,
     .default_gravity = 10},
    {ENGINE("box2d2", "v = (v + a h)/(1 + d h), capped at 2 m a tick; x += v h",
            "b2BodyDef.linearDamping"),
     FLOAT32, DAMPING(INVERSE, AFTER_FORCES), .step_cap = 2},
    {ENGINE("bullet", "v = v (1 - d)^h + a h; x += v h", "btRigidBody::setDamping"), FLOAT32,
     DAMPING(POWER, BEFORE_FORCES), .default_gravity = 10},
    {ENGINE("opende", "v += a h; x += v h; v *= 1 - d, each step", "dBodySetLinearDamping"),
     DAMPING(PER_STEP, AFTER_TICK)},
    {ENGINE("godot3", "v = v (1 - d h) + a h; x += v h; the first tick only moves",
            "RigidBody.linear_damp"),
     GODOT, .first_tick = BREF_FIRST_MOVE_ONLY, .default_damping = 0.1},
    {ENGINE("godot3bullet", "as godot3 with d + 0.1; no gravity in the first tick",
            "RigidBody.linear_damp"),
     GODOT, .first_tick = BREF_FIRST_NO_GRAVITY, .extra_damping = 0.1},
    {ENGINE("godot4", "v = v (1 - (d + 0.1) h) + a h; x += v h", "RigidBody3D.linear_damp"), GODOT,
     .extra_damping = 0.1, .has_damping_mode = true},
    {ENGINE("godot4jolt", "as godot4, capped at 500 m/s", "RigidBody3D.linear_damp"), GODOT,
     .extra_damping = 0.1, .has_damping_mode = true, .speed_cap = 500,
     .cap_order = BREF_CAP_BEFORE_DRAG},

    {ABOUT("unity", "as physx; g = 9.81 by default", BREF_READ_ONLY, 50),
     .scheme = SCHEME_SEMI_IMPLICIT, FLOAT32, DAMPING(LINEAR, AFTER_FORCES),
     .default_gravity = 9.81, .damping_field = "Rigidbody.linearDamping (drag before Unity 6)"},
    {ABOUT("unreal", "trapezoid; frames over 0.05 s are split, 4 ways at most", BREF_READ_ONLY, 60),
     .scheme = SCHEME_TRAPEZOID, .longest_step = 0.05, .most_steps = 4, .default_gravity = 9.8},
    {ABOUT("microgame", "euler at the frame rate; no drag unless the scenario has it",
           BREF_READ_ONLY, 60),
     .scheme = SCHEME_EULER, FLOAT32},
    {ABOUT("arma3", "quadratic air-friction; euler, as in ACE3 (order unverified)", BREF_READ_ONLY,
           60),
     .scheme = SCHEME_EULER, FLOAT32},

    {ABOUT("tutorial", "the Unity ballistics tutorial's design, its slips mended", BREF_TEXTBOOK,
           50),
     .scheme = SCHEME_TUTORIAL},
    {ABOUT("tutorial-as-written", "the same with all its slips", BREF_READ_ONLY, 50),
     .scheme = SCHEME_TUTORIAL, .slips = BREF_ALL_SLIPS},
    SCHEME("closed-form", SCHEME_CLOSED_FORM, "r = (v0 t + g t^2/2)/(1 + d t)"),
    SCHEME("closed-form-log", SCHEME_CLOSED_FORM_LOG, "x = ln(1 + k v0 t)/k, with its drop"),
    SCHEME("hitscan", SCHEME_HITSCAN, "a straight line along the bore"),
};

/* From SCHEME_MIDPOINT on, in the order of the enum. */
static const bref_tableau TABLEAUS[] = {
    {2, {{0}, {0.5}}, {0, 1}},
    {2, {{0}, {1}}, {0.5, 0.5}},
    {2, {{0}, {2.0 / 3}}, {0.25, 0.75}},
    {3, {{0}, {0.5}, {-1, 2}}, {1.0 / 6, 2.0 / 3, 1.0 / 6}},
    {4, {{0}, {0.5}, {0, 0.5}, {0, 0, 1}}, {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6}},
};

const bref_rule *bref_rule_at(size_t index)
{
    return index < BREF_COUNT(RULES) ? &RULES[index] : NULL;
}

const bref_game_info *bref_game_at(size_t index)
{
    return index < BREF_COUNT(RULES) ? &RULES[index].about : NULL;
}

static const char *rule_name(size_t index, const void *unused)
{
    (void)unused;
    return index < BREF_COUNT(RULES) ? RULES[index].about.name : NULL;
}

bref_status bref_rule_find(const char *name, const bref_rule **rule, bref_error *err)
{
    size_t index = 0;
    BREF_TRY(bref_choose_word(name, rule_name, NULL, &index, err));
    *rule = &RULES[index];
    return BREF_OK;
}

const bref_tableau *bref_rule_tableau(const bref_rule *rule)
{
    return rule->scheme >= SCHEME_MIDPOINT && rule->scheme <= SCHEME_RK4
               ? &TABLEAUS[rule->scheme - SCHEME_MIDPOINT]
               : rule->own_tableau;
}

bool bref_rule_has_quirks(const bref_rule *rule)
{
    static const unsigned char none[sizeof rule->quirks];
    return memcmp((const unsigned char *)&rule->quirks, none, sizeof none) != 0;
}
