#include "motion.h"

#include <string.h>

/* The US Standard Atmosphere, 1976, and ISO 2533, in SI. */
#define STANDARD_GRAVITY "9.80665"
#define GAS_CONSTANT "287.05287"
#define HEAT_RATIO "1.4"
#define EARTH_RADIUS "6356766"
#define LAPSE "-0.0065"
#define SEA_LEVEL_TEMPERATURE "288.15"
#define SEA_LEVEL_PRESSURE "101325"
enum { LOWEST_ALTITUDE = -5000, HIGHEST_ALTITUDE = 11000 }; /* both within the troposphere */

#define EARTH_SPIN "7.292115e-5"
#define POUND "0.45359237"
#define SQUARE_INCH "0.00064516"

static series geopotential(const model *physics, series altitude)
{
    return divide(multiply(physics->earth_radius, altitude), add(physics->earth_radius, altitude));
}

static bool is_in_troposphere(series altitude)
{
    return is_below(whole(LOWEST_ALTITUDE), altitude) &&
           is_below(altitude, whole(HIGHEST_ALTITUDE));
}

/* With a constant lapse L, pressure goes as T^(-g / (R L)), and density as one power less. */
static void read_air(keys *scenario, model *physics)
{
    series pressure_power =
        divide(decimal("-" STANDARD_GRAVITY), multiply(decimal(GAS_CONSTANT), decimal(LAPSE)));

    physics->layered = !keys_switch(scenario, "air", "layered", "uniform");
    physics->altitude = keys_number(scenario, "altitude", "m", "0");
    physics->earth_radius = decimal(EARTH_RADIUS);
    physics->lapse = decimal(LAPSE);
    physics->density_power = subtract(pressure_power, whole(1));
    physics->sound_factor = multiply(decimal(HEAT_RATIO), decimal(GAS_CONSTANT));
    if (!is_in_troposphere(physics->altitude)) {
        cannot("the muzzle is not in the troposphere");
    }

    series sea_level = decimal(SEA_LEVEL_TEMPERATURE);
    series standard =
        add(sea_level, multiply(physics->lapse, geopotential(physics, physics->altitude)));
    series temperature = keys_number(scenario, "temperature", "K", NULL);
    series pressure = keys_number(scenario, "pressure", "Pa", NULL);
    if (!pressure) {
        pressure = multiply(decimal(SEA_LEVEL_PRESSURE),
                            power(divide(standard, sea_level), pressure_power));
    }
    physics->temperature = temperature ? temperature : standard;
    physics->density = divide(pressure, multiply(decimal(GAS_CONSTANT), physics->temperature));
}

static void read_drag(keys *scenario, const char *tables, drag_table *table, model *physics)
{
    const char *drag = keys_word(scenario, "drag", "missing");

    if (strcmp(drag, "none") == 0) {
        physics->air_friction = whole(0);
    } else if (strcmp(drag, "quadratic") == 0) {
        physics->air_friction = keys_number(scenario, "air-friction", "", "missing");
    } else {
        series bc = multiply(keys_number(scenario, "bc", "", "missing"),
                             divide(decimal(POUND), decimal(SQUARE_INCH)));
        drag_table_read(tables, drag,
                        keys_switch(scenario, "drag-interpolation", "steffen", "linear"), table);
        physics->table = table;
        physics->drag_scale = divide(pi(), multiply(whole(8), bc));
    }
}

/* It blows from `wind-from`, clockwise from downrange. */
static void read_wind(keys *scenario, model *physics)
{
    series against = subtract(whole(0), keys_number(scenario, "wind-speed", "m/s", "0"));
    series from = keys_number(scenario, "wind-from", "deg", "0");

    physics->wind[X] = multiply(against, cosine(from));
    physics->wind[Y] = keys_number(scenario, "wind-up", "m/s", "0");
    physics->wind[Z] = multiply(against, sine(from));
}

/* Omega = spin (cos L cos A, sin L, -cos L sin A), and none without a latitude. */
static void read_earth(keys *scenario, model *physics)
{
    series latitude = keys_number(scenario, "latitude", "deg", NULL);

    physics->gravity = keys_number(scenario, "gravity", "m/s2", STANDARD_GRAVITY);
    physics->twice_omega[X] = physics->twice_omega[Y] = physics->twice_omega[Z] = whole(0);
    if (latitude) {
        series azimuth = keys_number(scenario, "azimuth", "deg", "missing");
        series twice_spin = multiply(whole(2), decimal(EARTH_SPIN));
        series northward = multiply(twice_spin, cosine(latitude));
        physics->twice_omega[X] = multiply(northward, cosine(azimuth));
        physics->twice_omega[Y] = multiply(twice_spin, sine(latitude));
        physics->twice_omega[Z] = subtract(whole(0), multiply(northward, sine(azimuth)));
    }
}

model model_of(keys *scenario, const char *tables, drag_table *table)
{
    model physics = {0};

    read_drag(scenario, tables, table, &physics);
    read_air(scenario, &physics);
    read_wind(scenario, &physics);
    read_earth(scenario, &physics);
    return physics;
}

model model_for_zeroing(const model *physics)
{
    model calm = *physics;
    for (int axis = X; axis <= Z; axis++) {
        calm.wind[axis] = calm.twice_omega[axis] = whole(0);
    }
    return calm;
}

typedef struct airflow {
    series velocity[3], speed; /* of the shot through the air */
    series temperature;
} airflow;

static airflow airflow_at(const model *physics, const state *now)
{
    airflow air = {.temperature = physics->temperature};
    series square = whole(0);

    for (int axis = X; axis <= Z; axis++) {
        air.velocity[axis] = subtract(now->of[VX + axis], physics->wind[axis]);
        square = add(square, multiply(air.velocity[axis], air.velocity[axis]));
    }
    air.speed = root(square);
    if (physics->layered && physics->table) {
        series rise = subtract(geopotential(physics, add(physics->altitude, now->of[Y])),
                               geopotential(physics, physics->altitude));
        air.temperature = add(physics->temperature, multiply(physics->lapse, rise));
    }
    return air;
}

static series mach_of(const model *physics, const airflow *air)
{
    return divide(air->speed, root(multiply(physics->sound_factor, air->temperature)));
}

bool model_pieces(const model *physics, const state *box, int *first, int *last)
{
    const drag_table *table = physics->table;
    const airflow air = airflow_at(physics, box);

    *first = *last = 0;
    if (!table) {
        return is_below(whole(0), air.speed);
    }
    series mach = mach_of(physics, &air);
    if (!is_below(table->mach[0], mach) || !is_below(mach, table->mach[table->count - 1]) ||
        !is_in_troposphere(add(physics->altitude, box->of[Y]))) {
        return false;
    }
    while (is_below(table->mach[*first + 1], mach)) {
        ++*first;
    }
    *last = *first;
    while (!is_below(mach, table->mach[*last + 1])) {
        ++*last;
    }
    return true;
}

/* The deceleration by drag, over the speed through the air. */
static series drag_rate(const model *physics, int piece, const airflow *air)
{
    if (!physics->table) {
        return multiply(physics->air_friction, air->speed);
    }
    series density =
        multiply(physics->density,
                 power(divide(air->temperature, physics->temperature), physics->density_power));
    series cd = drag_piece_at(physics->table, piece, mach_of(physics, air));
    return multiply(multiply(physics->drag_scale, density), multiply(cd, air->speed));
}

/* dv/dt = -(pi/8) rho Cd |u| u / C + g - 2 Omega x v */
state model_rate(const model *physics, int piece, const state *now)
{
    const airflow air = airflow_at(physics, now);
    series slowing = drag_rate(physics, piece, &air);
    const series *omega = physics->twice_omega;
    const series *velocity = &now->of[VX];
    state rate;

    for (int axis = X; axis <= Z; axis++) {
        const int next = (axis + 1) % 3;
        const int after = (axis + 2) % 3;
        series coriolis = subtract(multiply(omega[after], velocity[next]),
                                   multiply(omega[next], velocity[after]));
        rate.of[axis] = velocity[axis];
        rate.of[VX + axis] = subtract(coriolis, multiply(slowing, air.velocity[axis]));
    }
    rate.of[VY] = subtract(rate.of[VY], physics->gravity);
    return rate;
}
