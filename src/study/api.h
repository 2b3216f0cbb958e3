/* ---- Game models against the reference ---- */

enum { BREF_STUDY_POINTS = 201, BREF_ORDER_LEVELS = 8 };

/* A scenario's reference, flown to 1 nm, for games to be measured against. Read it only. */
typedef struct bref_study {
    bref_scenario *scenario;
    bref_solver *solver;
    bref_trajectory *trajectory;        /* the scenario's own rows */
    bool by_time;                       /* the range does not grow: misses are at equal times */
    bref_row points[BREF_STUDY_POINTS]; /* evenly spaced, from the muzzle to the last row */
} bref_study;

/* The caller frees *out, which is NULL on failure. */
bref_status bref_study_new(const bref_scenario *scenario, bref_study **out, bref_error *err);
void bref_study_free(bref_study *study);

/* How one game did. A miss is NaN where the game does not get to. */
typedef struct bref_play {
    const bref_game_info *about; /* NULL for a law that is integrated exactly */
    double tick_rate;            /* NaN if nothing is ticked */
    bref_launch launch;
    double max_miss;        /* over the whole flight; INFINITY if the game falls short */
    double worst_at;        /* its range, or its time */
    double max_error;       /* at equal times: those of the ticks, if there are any */
    double speed_cap;       /* m/s; 0 unless the shot is faster than a cap of the game */
    double unasked_damping; /* that the engine adds, or has by default */
    size_t evaluations;
    double seconds; /* of processor time that the flight took */
    bref_miss misses[BREF_STUDY_POINTS];
} bref_play;

/* `game` is the study's scenario with other Game keys, or another drag. Without a `model`, its law
 * is integrated with its `stepper`, to its `tolerance`. On failure *out is a game that fell short.
 */
bref_status bref_study_play(bref_study *study, const bref_scenario *game, bref_play *out,
                            bref_error *err);

/* The misses of the last play, which succeeded, at rows of the reference in rising order. */
void bref_study_misses(const bref_study *study, const bref_row rows[], size_t count,
                       bref_miss out[]);

/* The play at the lowest whole tick rate whose miss is `within`. If there is none, the best tried.
 */
bref_status bref_study_lowest_rate(bref_study *study, const bref_scenario *game, double within,
                                   bref_play *out, bref_error *err);

typedef struct bref_order {
    int textbook;    /* 0 for a formula */
    double measured; /* NaN if the game is exact but for rounding */
    /* The most that a position at a tick's time moves when that tick is halved, in float64. */
    double tick[BREF_ORDER_LEVELS], change[BREF_ORDER_LEVELS];
} bref_order;

/* With `smooth`, the drag keeps the muzzle's Cd and air, and the wind is the muzzle's. */
bref_status bref_study_order(const bref_study *study, const bref_scenario *game, bool smooth,
                             bref_order *out, bref_error *err);

/* Sets the game's key `air-friction`, `game-damping` or `bc` to the value with the least worst miss
 * over all the studies, and clears any other key that stands in for the game's drag. */
bref_status bref_study_fit(bref_study *const studies[], size_t count, bref_scenario *game,
                           const char *key, bref_error *err);

/* A family's Cd at Mach numbers above 0: by its table, and as the tutorial's bands imply it in ICAO
 * air at sea level (NaN if it has none). */
bref_status bref_study_drag(const char *family, const double mach[], size_t count, double table[],
                            double bands[], bref_error *err);

/* ---- A ballistic coefficient from measurements ---- */

typedef enum bref_reading {
    BREF_READING_SPEED,
    BREF_READING_PATH, /* above the line of sight */
    BREF_READING_DROP, /* from the bore line; negative below it */
    BREF_READING_TIME
} bref_reading;

typedef struct bref_measurement {
    double range, measured, fitted;
    double sd; /* of this one */
} bref_measurement;

typedef struct bref_bc_fit {
    bref_reading reading;
    bool angular;       /* a path or drop as an angle, seen from the muzzle */
    bool grows;         /* the measurements' sd is in proportion to the range, and not constant */
    bool from_rounding; /* that sd is only that of the printed digits */
    bool patterned;     /* the residuals follow a curve: the law or the launch does not suit */
    double bc, bc_sd;   /* sd: the standard uncertainty */
    double low, high;   /* the 95 % interval of the bc */
    double speed, speed_sd; /* at the muzzle; the sd is NaN if the scenario gave the speed */
    double bc_per_speed;    /* how far 1 m/s more of that given speed moves the bc; or NaN */
    double scatter;         /* the geometric mean of the measurements' sd */
    size_t count;
    bref_measurement *points;
} bref_bc_fit;

/* Fits the bc of the scenario's drag family, by least squares, to a table of range and speed, path,
 * drop or time; without a `speed`, that too. `column` is a heading, or NULL for the first of those.
 * The caller frees *out, which is NULL on failure. */
bref_status bref_bc_fit_file(const bref_scenario *scenario, const char *path, const char *column,
                             bref_bc_fit **out, bref_error *err);
void bref_bc_fit_free(bref_bc_fit *fit);
