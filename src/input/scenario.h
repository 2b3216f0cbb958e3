/* What the user asked for, in SI. Each field is a key of the same name: keys.c describes them.
 *
 * To try a variation, copy the struct by value and never free the copy: it borrows the pointers. */
#ifndef BREF_INPUT_SCENARIO_H
#define BREF_INPUT_SCENARIO_H

#include "ballref.h"
#include "base/error.h"
#include "core/aim.h"
#include "input/keys.h"
#include "input/sections.h"
#include "input/tableau.h"

typedef enum bref_switch { BREF_OFF, BREF_ON } bref_switch;

typedef enum bref_atmosphere { BREF_ICAO, BREF_METRO } bref_atmosphere;
typedef enum bref_air_kind { BREF_LAYERED, BREF_UNIFORM } bref_air_kind;

enum { BREF_MAX_FRAMES = 8192 };

enum { BREF_NOT_GIVEN = 0, BREF_GIVEN_DIRECTLY = -1 };

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): it is in the order of the keys
struct bref_scenario {
    int line[BREF_KEY_COUNT]; /* of each key in the file, or one of the two values above */
    char *path;
    bref_ini ini; /* the whole file, for those who read its other sections */

    bref_drag_law drag;
    bref_family family;
    bref_drag_curve *curve; /* of a family or a file */
    char *drag_path;
    double file_mass, file_diameter, file_length; /* from the drag file, or 0 */
    bref_interpolation drag_interpolation;
    double bc, cd, air_friction, damping, mass, diameter, length, twist;
    bref_bc_bands bands;
    bref_switch aerodynamic_jump;
    double cl, magnus;
    bref_vec3 spin_axis;

    double speed, chronograph, elevation, bearing, zero, sight_height, incline, cant;
    bref_vec3 target, shooter_velocity;
    bref_arc arc;
    double zero_temperature, zero_pressure, zero_altitude, zero_incline;
    double zero_offset, zero_offset_right;
    double powder_temperature, powder_sensitivity; /* K; m/s for each K */
    double powder_share;                           /* of the speed for each K, if it was given so */
    double click;

    bref_atmosphere atmosphere;
    bref_air_kind air;
    bref_switch humid_sound;
    double altitude, temperature, pressure, sea_level_pressure, density_altitude, humidity;
    double wind_speed, wind_from, wind_up;
    bref_wind_list *wind_zones, *wind_layers;

    bref_earth_shape earth;
    bref_switch rotation;
    double gravity, latitude, longitude, azimuth, ground;

    double range, step, duration, interval;

    double tolerance;
    bref_stepper stepper;

    char model[32];
    bref_tableau_file *tableau; /* NULL, or the file that `model` names */
    bref_precision precision;
    bref_aim_with aim_with;
    bref_damping_law damping_law;
    bref_damping_order damping_order;
    bref_first_tick first_tick;
    bref_cap_order cap_order;
    bref_switch hold_force;
    bref_quirks quirks;
    double tick_rate, substeps, game_damping, extra_damping, speed_cap, step_cap, world_offset;
    double world_heading;
    size_t frame_count;
    double *frame_times;
    unsigned slips;

    double shots, shot_interval, dispersion, seed, radius, eye_distance, bullet_density;
    double damage, damage_speed, blast_radius, blast_damage;
    char ignore[128];
    bref_hit_test hit_test;
    bref_switch muzzle_guard;
    bref_exit_rule exit_rule;
};

static inline bool bref_given(const bref_scenario *scenario, bref_key_id key)
{
    return scenario->line[key] != BREF_NOT_GIVEN;
}

/* Sets a numeric key, within its limits. It allocates and frees nothing, so it suits a copy. */
bref_status bref_scenario_put(bref_scenario *scenario, bref_key_id key, double value,
                              bref_error *err);

/* Back to the default. It frees nothing either. */
void bref_scenario_clear(bref_scenario *scenario, bref_key_id key);

/* Puts "file:line: key: " before the message. */
void bref_scenario_blame(const bref_scenario *scenario, bref_key_id key, bref_error *err);
#define bref_refuse(scenario, key, err, ...)                                                       \
    (bref_error_set(err, __VA_ARGS__), bref_scenario_blame(scenario, key, err),                    \
     (bref_status)BREF_ERR_INPUT)

/* Passes on the status of a call to the core. If its message starts with a key's name, puts that
 * key's file and line before it. */
bref_status bref_scenario_locate(const bref_scenario *scenario, bref_status status,
                                 bref_error *err);

/* The air's velocity for a wind that blows from `from`, clockwise from downrange. */
bref_vec3 bref_wind_vector(double speed, double from, double up);

#endif
