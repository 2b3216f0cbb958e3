#include "game/rule.h"

#include "input/words.h"

#define SCHEME(name, id, text)                                                                     \
    {                                                                                              \
        {name, text, BREF_TEXTBOOK, 60}, .scheme = (id)                                            \
    }
#define ENGINE(name, text) {name, text, BREF_RECORDED, 60}, .scheme = SCHEME_SEMI_IMPLICIT
#define FLOAT32 .precision = BREF_FLOAT32
#define DAMPING(law, order) .damping_law = BREF_DAMPING_##law, .damping_order = BREF_DAMP_##order

static const bref_rule RULES[] = {
    SCHEME("euler", SCHEME_EULER, "x += v h; v += a h"),
    SCHEME("semi-implicit", SCHEME_SEMI_IMPLICIT, "v += a h; x += v h"),
    SCHEME("trapezoid", SCHEME_TRAPEZOID, "v' = v + a h; x += (v + v') h/2"),
    SCHEME("verlet", SCHEME_VERLET, "x += v h + a h^2/2; v += (a + a') h/2"),
    SCHEME("midpoint", SCHEME_MIDPOINT, "one step with the slopes at a half Euler step"),
    SCHEME("heun", SCHEME_HEUN, "the mean of the slopes before and after an Euler step"),
    SCHEME("rk4", SCHEME_RK4, "the classical fourth-order Runge-Kutta step"),

    {ENGINE("physx", "v = (v + a h)(1 - d h); x += v h"), FLOAT32, DAMPING(LINEAR, AFTER_FORCES)},
    {ENGINE("jolt", "as physx, capped at 500 m/s; d = 0.05 by default"), FLOAT32,
     DAMPING(LINEAR, AFTER_FORCES), .speed_cap = 500, .cap_at_launch = true,
     .default_damping = 0.05},
    {ENGINE("rapier", "4 substeps, capped at 400 m/s; then v /= 1 + d h"), FLOAT32,
     DAMPING(INVERSE, AFTER_TICK), .substeps = 4, .hold_force = true, .speed_cap = 400},
    {ENGINE("box2d3", "4 substeps of v = v/(1 + d s) + a s, capped at 400 m/s"), FLOAT32,
     DAMPING(INVERSE, BEFORE_FORCES), .substeps = 4, .hold_force = true, .speed_cap = 400},
    {ENGINE("box2d2", "v = (v + a h)/(1 + d h), capped at 2 m a tick; x += v h"), FLOAT32,
     DAMPING(INVERSE, AFTER_FORCES), .step_cap = 2},
    {ENGINE("bullet", "v = v (1 - d)^h + a h; x += v h"), FLOAT32, DAMPING(POWER, BEFORE_FORCES)},
    {ENGINE("opende", "v += a h; x += v h; v *= 1 - d, each step"), DAMPING(PER_STEP, AFTER_TICK)},
    {ENGINE("godot3", "v = v (1 - d h) + a h; x += v h; the first tick only moves"), FLOAT32,
     DAMPING(LINEAR, BEFORE_FORCES), .first_tick = BREF_FIRST_MOVE_ONLY},
    {ENGINE("godot3bullet", "as godot3 with d + 0.1; no gravity in the first tick"), FLOAT32,
     DAMPING(LINEAR, BEFORE_FORCES), .first_tick = BREF_FIRST_NO_GRAVITY, .extra_damping = 0.1},

    {{"unity", "as physx; g = 9.81 by default", BREF_READ_ONLY, 50},
     .scheme = SCHEME_SEMI_IMPLICIT,
     FLOAT32,
     DAMPING(LINEAR, AFTER_FORCES),
     .default_gravity = 9.81},
    {{"godot4", "v = v (1 - d h) + a h; x += v h; d = 0.1 by default", BREF_READ_ONLY, 60},
     .scheme = SCHEME_SEMI_IMPLICIT,
     FLOAT32,
     DAMPING(LINEAR, BEFORE_FORCES),
     .default_damping = 0.1},
    {{"unreal", "trapezoid; frames over 0.05 s are split, 4 ways at most", BREF_READ_ONLY, 60},
     .scheme = SCHEME_TRAPEZOID,
     .longest_step = 0.05,
     .most_steps = 4},
    {{"microgame", "euler at the frame rate; no drag unless the scenario has it", BREF_READ_ONLY,
      60},
     .scheme = SCHEME_EULER,
     FLOAT32},
    {{"arma3", "quadratic air-friction; euler, as in ACE3 (order unverified)", BREF_READ_ONLY, 60},
     .scheme = SCHEME_EULER,
     FLOAT32},

    {{"tutorial", "the Unity ballistics tutorial's design, its slips mended", BREF_TEXTBOOK, 50},
     .scheme = SCHEME_TUTORIAL},
    {{"tutorial-as-written", "the same with all its slips", BREF_READ_ONLY, 50},
     .scheme = SCHEME_TUTORIAL,
     .slips = BREF_ALL_SLIPS},
    SCHEME("closed-form", SCHEME_CLOSED_FORM, "r = (v0 t + g t^2/2)/(1 + d t)"),
    SCHEME("closed-form-log", SCHEME_CLOSED_FORM_LOG, "x = ln(1 + k v0 t)/k, with its drop"),
    SCHEME("hitscan", SCHEME_HITSCAN, "a straight line along the bore"),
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
