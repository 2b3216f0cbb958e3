#include "diagnose/findings.h"

#include "base/constants.h"

#include <stdio.h>
#include <string.h>

#define SAY(finding, member, ...) snprintf((finding)->member, sizeof(finding)->member, __VA_ARGS__)

typedef struct cause {
    const char *name;
    unsigned choices;  /* the choices that it covers, as bits */
    bref_param param;  /* or else the parameter that is blamed */
    double negligible; /* a change below this is a constant given to fewer digits */
} cause;

/* In the order in which their shares of the miss are taken. */
static const cause CAUSES[] = {
    {"drag-interpolation", BIT(CHOICE_INTERPOLATION), PARAM_COUNT, INFINITY},
    {"humid-sound", BIT(CHOICE_SOUND), PARAM_COUNT, INFINITY},
    {"first-tick", BIT(CHOICE_FIRST_TICK), PARAM_COUNT, 0},
    {"speed", 0, PARAM_SPEED, 1e-3},
    {"elevation", 0, PARAM_ELEVATION, 1e-6},
    {"gravity", 0, PARAM_GRAVITY, 5e-4},
    {"drag-family", BIT(CHOICE_FAMILY), PARAM_COUNT, 0},
    {"air", BIT(CHOICE_AIR) | BIT(CHOICE_LAYERS), PARAM_COUNT, 0},
    {"drag-scale", 0, PARAM_DRAG, 5e-4},
    {"damping", 0, PARAM_DAMPING, 2e-5},
    {"speed-cap", BIT(CHOICE_CAP), PARAM_CAP, 0},
    {"wind", BIT(CHOICE_WIND), PARAM_WIND, 2e-3},
    {"coriolis", BIT(CHOICE_EOTVOS), PARAM_CORIOLIS, 5e-3},
    {"spin-drift", 0, PARAM_SPIN, 0.06}, /* its stability moves with the speed and the air */
    {"sight-line", BIT(CHOICE_SIGHT), PARAM_COUNT, 0},
    {"units", BIT(CHOICE_UNITS), PARAM_COUNT, 0},
};

/* A calculator also has tables of its own, and stops zeroing when it is near. */
static double negligible_change(const bref_suspects *suspects, const cause *which)
{
    const bool is_card = suspects->tick == 0;
    return is_card && which->param == PARAM_DRAG ? BREF_CALCULATORS_DIFFER
           : is_card && which->param == PARAM_ELEVATION && bref_given(suspects->scenario, KEY_ZERO)
               ? 1e-5
               : which->negligible;
}

static bool is_blamed(const cause *which, const bref_hypothesis *hypothesis)
{
    bool blamed = hypothesis->causes & BIT(which->param);
    for (bref_choice choice = 0; choice < CHOICE_COUNT; choice++) {
        blamed = blamed || (which->choices & BIT(choice) && hypothesis->choice[choice]);
    }
    return blamed;
}

static bool is_near(double value, double other, double share)
{
    return fabs(value - other) <= share * fabs(other);
}

static void describe_family(const bref_suspects *suspects, const bref_hypothesis *hypothesis,
                            bref_finding *out)
{
    bref_physics physics;
    bref_hypothesis_physics(suspects, hypothesis, &physics);
    const bref_drag *drag = &physics.model.drag;

    if (drag->law == BREF_DRAG_QUADRATIC) {
        SAY(out, words, "quadratic");
        SAY(out, remark, "air-friction %.5g, the same at every Mach number", drag->scale);
    } else if (drag->law == BREF_DRAG_CONSTANT) {
        SAY(out, words, "constant");
        SAY(out, remark, "one drag coefficient at every Mach number");
    } else {
        const bool own_bc = suspects->model->drag.law != BREF_DRAG_FAMILY;
        SAY(out, words, "%s", bref_drag_table_of(drag->family)->name);
        SAY(out, remark, "with bc %.4g: a bc holds for its own family alone",
            drag->bc / (own_bc ? hypothesis->value[PARAM_DRAG] : 1));
    }
}

static void describe_air(const bref_suspects *suspects, const bref_hypothesis *hypothesis,
                         bref_finding *out)
{
    const bref_scenario *scenario = suspects->scenario;
    const int option = hypothesis->choice[CHOICE_AIR];
    const char *const words[AIR_OPTIONS] = {
        "",
        scenario->atmosphere == BREF_ICAO ? "Army Standard Metro" : "ICAO standard air",
        "standard sea-level air",
        bref_given(scenario, KEY_PRESSURE) ? "station pressure taken as sea-level pressure"
                                           : "sea-level pressure taken as station pressure",
        "altitude ignored",
        "temperature ignored",
        "humidity ignored",
        "other air"};
    const bool fitted = option == AIR_FITTED;
    const bref_air_state *air = &suspects->airs[option][0][0].muzzle;

    SAY(out, words, "%s%s%s", words[option],
        option && hypothesis->choice[CHOICE_LAYERS] ? ", " : "",
        !hypothesis->choice[CHOICE_LAYERS] ? ""
        : scenario->air == BREF_LAYERED    ? "uniform air"
                                           : "layered air");
    if (option) {
        SAY(out, remark, "%.4f kg/m3 at %.1f K; the scenario has %.4f kg/m3 at %.1f K",
            air->density * (fitted ? hypothesis->value[PARAM_DRAG] : 1),
            fitted ? hypothesis->value[PARAM_TEMPERATURE] : air->temperature,
            suspects->model->air.muzzle.density, suspects->model->air.muzzle.temperature);
    } else {
        SAY(out, remark, "%s",
            scenario->air == BREF_LAYERED ? "the muzzle's air is kept at every height"
                                          : "the air thins with height");
    }
}

static void describe_other_wind(const bref_suspects *suspects, const double *value,
                                bref_finding *out)
{
    const bref_vec3 wind = {value[PARAM_WIND_X], 0, value[PARAM_WIND_Z]};
    const bref_vec3 right = suspects->model->wind.near;
    const double from = atan2(-wind.z, -wind.x) * 180 / M_PI;

    out->value = vec3_norm1(right) > 0 ? vec3_dot(wind, right) / vec3_dot(right, right) : NAN;
    SAY(out, words, "%.3g m/s from %.0f deg", vec3_norm(wind),
        from < -0.5 ? from + 360 : fabs(from));
    SAY(out, remark, "%s", isnan(out->value) ? "not in the scenario" : "another direction");
}

/* The value is that of the part which is further out. */
static void describe_eotvos(const double *value, bref_finding *out)
{
    const double sideways = value[PARAM_CORIOLIS];
    const double vertical = value[PARAM_EOTVOS];

    out->value = fabs(sideways - 1) > fabs(vertical - 1) ? sideways : vertical;
    SAY(out, remark, "sideways x %.2f, vertical (Eotvos) x %.2f", round(100 * sideways) / 100 + 0.0,
        round(100 * vertical) / 100 + 0.0);
}

static void describe_choice(const bref_suspects *suspects, const cause *which,
                            const bref_hypothesis *hypothesis, bref_finding *out)
{
    static const char *const first_ticks[FIRST_OPTIONS][2] = {
        [BREF_FIRST_MOVE_ONLY] = {"only moves", "no force acts in it, as in godot3"},
        [BREF_FIRST_NO_GRAVITY] = {"has no gravity", "as in godot3bullet"},
        [FIRST_IDLE] = {"does nothing", "the flight starts a tick late"},
        [FIRST_HALF_KICK] = {"has half the forces", "as a leapfrog or position Verlet starts"},
        [FIRST_UNLOGGED] = {"is not logged", "the first row is already a tick old"}};
    static const char *const sights[SIGHT_OPTIONS][2] = {
        [SIGHT_FROM_BORE] = {"drop from the bore",
                             "the path is not measured from the line of sight"},
        [SIGHT_WITHOUT_HEIGHT] = {"no sight height", "the line of sight starts at the muzzle"},
        [SIGHT_ZEROED_IN_WIND] = {"zeroed in the wind",
                                  "the zero takes out the drift at its range too"},
        [SIGHT_MIRRORED] = {"windage counted to the left", "or given as the correction to dial"}};
    const int *choice = hypothesis->choice;

    if (which->choices & BIT(CHOICE_INTERPOLATION)) {
        SAY(out, words, "%s",
            suspects->scenario->drag_interpolation == BREF_LINEAR ? "steffen" : "linear");
        SAY(out, remark, "between the knots of the drag table");
    } else if (which->choices & BIT(CHOICE_SOUND)) {
        SAY(out, words, "%s", suspects->scenario->humid_sound ? "off" : "on");
        SAY(out, remark, "whether humidity raises the speed of sound");
    } else if (which->choices & BIT(CHOICE_FIRST_TICK)) {
        SAY(out, words, "%s", first_ticks[choice[CHOICE_FIRST_TICK]][0]);
        SAY(out, remark, "%s", first_ticks[choice[CHOICE_FIRST_TICK]][1]);
    } else if (which->choices & BIT(CHOICE_FAMILY)) {
        describe_family(suspects, hypothesis, out);
    } else if (which->choices & BIT(CHOICE_AIR)) {
        describe_air(suspects, hypothesis, out);
    } else if (which->choices & BIT(CHOICE_WIND)) {
        describe_other_wind(suspects, hypothesis->value, out);
    } else if (which->choices & BIT(CHOICE_SIGHT)) {
        SAY(out, words, "%s", sights[choice[CHOICE_SIGHT]][0]);
        SAY(out, remark, "%s", sights[choice[CHOICE_SIGHT]][1]);
    } else {
        SAY(out, words, "%s", BREF_LOG_UNITS[choice[CHOICE_UNITS]].name);
        SAY(out, remark, "lengths were read as metres: name their unit in the header or --columns");
    }
}

/* Appends the engines whose default is this damping, cap or gravity. */
static void name_defaults(const bref_suspects *suspects, bref_param param, bref_finding *out)
{
    const bref_rule *rule = NULL;
    const char *lead = "; the default in ";
    for (size_t i = 0; (rule = bref_rule_at(i)); i++) {
        const double usual = param == PARAM_CAP       ? bref_rule_cap(rule, suspects->tick)
                             : param == PARAM_GRAVITY ? rule->default_gravity
                                                      : rule->default_damping + rule->extra_damping;
        const double found = out->value - (param == PARAM_DAMPING ? suspects->model->damping : 0);
        if (usual > 0 && isfinite(usual) &&
            is_near(found, usual, param == PARAM_GRAVITY ? 1e-4 : 3e-3)) {
            bref_append(out->remark, sizeof out->remark, "%s%s", lead, rule->about.name);
            lead = ", ";
        }
    }
}

static void describe_factor(bref_param param, bref_finding *out)
{
    const double value = out->value;
    SAY(out, remark, "%s",
        fabs(value) < 0.03          ? "missing"
        : !is_near(value, -1, 0.03) ? "times the scenario's"
        : param == PARAM_WIND       ? "reversed: wind-from is where it blows from, not to"
                                    : "reversed");
}

static void describe_number(const bref_witness *witness, bref_param param,
                            const bref_hypothesis *hypothesis, bref_finding *out)
{
    const bref_suspects *suspects = witness->suspects;
    const double nominal = bref_param_nominal(suspects, hypothesis, param);

    out->value = hypothesis->value[param];
    switch (param) {
    case PARAM_SPEED:
        out->dimension = BREF_SPEED;
        SAY(out, remark, "the scenario has %.6g m/s%s", nominal,
            is_near(out->value * BREF_FOOT, nominal, 1e-3)   ? "; ft/s were taken for m/s"
            : is_near(out->value / BREF_FOOT, nominal, 1e-3) ? "; m/s were taken for ft/s"
                                                             : "");
        break;
    case PARAM_ELEVATION:
        out->dimension = BREF_ANGLE;
        SAY(out, remark, "%.4g mrad %s the scenario's", 1e3 * fabs(out->value),
            out->value > 0 ? "above" : "below");
        if (fabs(sin((witness->elevation - out->value) * 180 / M_PI) - sin(witness->elevation)) <
            1e-5) {
            SAY(out, remark, "degrees were taken for radians");
        }
        if (witness->aims_itself) {
            bref_append(out->remark, sizeof out->remark, ": it is aimed by its own physics");
        }
        out->value = witness->elevation;
        break;
    case PARAM_GRAVITY:
        out->dimension = BREF_ACCELERATION;
        SAY(out, remark, "the scenario has %.6g m/s2%s", nominal,
            is_near(out->value, -nominal, 0.01)      ? "; is y down? See --axes"
            : is_near(out->value, 2 * nominal, 0.01) ? "; is it applied twice?"
                                                     : "");
        name_defaults(suspects, param, out);
        break;
    case PARAM_DAMPING:
        out->dimension = BREF_FREQUENCY;
        SAY(out, remark, "the scenario has %.6g /s", suspects->model->damping);
        if (nominal == 0) {
            SAY(out, remark, "not in the scenario");
        }
        name_defaults(suspects, param, out);
        break;
    case PARAM_CAP:
        out->dimension = BREF_SPEED;
        SAY(out, remark, "the speed is cut down to it");
        name_defaults(suspects, param, out);
        break;
    default:
        describe_factor(param, out);
    }
    if (param == PARAM_DRAG && suspects->model->drag.law == BREF_DRAG_FAMILY && out->value > 0.03) {
        bref_append(out->remark, sizeof out->remark, ", as with bc %.4g",
                    suspects->model->drag.bc / out->value);
    }
}

static bref_finding describe(const bref_witness *witness, const cause *which,
                             const bref_hypothesis *hypothesis)
{
    bref_finding finding = {.cause = which->name, .value = NAN};
    if (which->param == PARAM_CORIOLIS && hypothesis->choice[CHOICE_EOTVOS]) {
        describe_eotvos(hypothesis->value, &finding);
    } else if (which->param == PARAM_CAP || hypothesis->causes & BIT(which->param)) {
        describe_number(witness, which->param, hypothesis, &finding);
    } else {
        describe_choice(witness->suspects, which, hypothesis, &finding);
    }
    return finding;
}

/* Adds one cause of `whole` to `part`. */
static void add_cause(const bref_suspects *suspects, const cause *which,
                      const bref_hypothesis *whole, bref_hypothesis *part)
{
    for (bref_choice choice = 0; choice < CHOICE_COUNT; choice++) {
        if (which->choices & BIT(choice)) {
            part->choice[choice] = whole->choice[choice];
        }
    }
    part->causes |= whole->causes & BIT(which->param);
    memcpy(part->value, whole->value, sizeof part->value);
    bref_hypothesis_reset(suspects, part, part->causes | bref_hypothesis_implied(suspects, part));
}

static bref_miss miss_less(bref_miss miss, bref_miss before)
{
    const double up = miss.up - before.up;
    const double right = miss.right - before.right;
    return (bref_miss){up, right, hypot(up, right), 0};
}

static void doubt_rival(const bref_witness *witness, const bref_hypothesis *rival,
                        const bref_hypothesis *best, bref_check *check)
{
    bref_witness other = *witness;
    char list[160] = "";

    other.elevation += rival->value[PARAM_ELEVATION] - best->value[PARAM_ELEVATION];
    for (const cause *which = CAUSES; which < CAUSES + BREF_COUNT(CAUSES); which++) {
        if (is_blamed(which, rival)) {
            const bref_finding finding = describe(&other, which, rival);
            bref_append(list, sizeof list, "%s%s %s", *list ? " with " : "", finding.cause,
                        finding.words);
            if (!*finding.words) {
                bref_append(list, sizeof list, "%.5g", finding.value);
            }
        }
    }
    bref_remark(&check->doubts, "The data cannot tell this from: %s.",
                *list ? list
                      : witness->suspects->candidates[rival->choice[CHOICE_RULE]].rule.about.name);
}

void bref_findings_fill(const bref_witness *witness, const bref_explanation *explanation,
                        bref_check *check)
{
    const bref_suspects *suspects = witness->suspects;
    const bref_hypothesis *whole = &explanation->best.hypothesis;
    bref_hypothesis part = {.choice = {whole->choice[CHOICE_RULE], whole->choice[CHOICE_ORDER],
                                       whole->choice[CHOICE_GRAVITY_FIRST]}};

    memcpy(part.value, whole->value, sizeof part.value);
    bref_hypothesis_reset(suspects, &part, suspects->unknown);
    bref_miss before = check->stepping = witness->miss_of(witness->context, &part);
    for (const cause *which = CAUSES; which < CAUSES + BREF_COUNT(CAUSES); which++) {
        if (!is_blamed(which, whole)) {
            continue;
        }
        add_cause(suspects, which, whole, &part);
        const bref_miss after = witness->miss_of(witness->context, &part);
        const double change = whole->causes & BIT(which->param)
                                  ? fabs(whole->value[which->param] -
                                         bref_param_nominal(suspects, whole, which->param))
                                  : 1;
        bref_finding *finding = change < negligible_change(suspects, which) ||
                                        (which->param == PARAM_ELEVATION && witness->aims_itself)
                                    ? &check->conventions[check->convention_count++]
                                    : &check->findings[check->finding_count++];
        *finding = describe(witness, which, whole);
        finding->share = miss_less(after, before);
        before = after;
    }
    for (size_t i = 0; i < explanation->rival_count && check->finding_count > 0; i++) {
        doubt_rival(witness, &explanation->rivals[i].hypothesis, whole, check);
    }
}
