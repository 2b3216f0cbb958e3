/* The parts of `ballref sweep`: a plan of shots is flown in blocks, which are written or summed up.
 */
#ifndef CLI_SWEEP_SWEEP_H
#define CLI_SWEEP_SWEEP_H

#include "cli/command.h"
#include "output/sheet.h"

/* ---- plan.c: which shots ---- */

#define SWEEP_MOST_SHOTS UINT64_C(100000000000)

/* Blocks start at multiples of this, whatever the shard, and each has its own random numbers. */
enum { SWEEP_BLOCK = 1024 };

typedef enum axis_kind {
    AXIS_GRID,
    AXIS_LIST,
    AXIS_WORDS,
    AXIS_FILE,
    AXIS_NORMAL,
    AXIS_UNIFORM
} axis_kind;

/* One varied key. Shot i has its value number (i / stride) % count, or a random one. */
typedef struct axis {
    const bref_key *key;
    axis_kind kind;
    double first, second; /* from and to, or mean and standard deviation */
    uint64_t count, stride;
    double *numbers; /* of a list; a file's are the plan's */
    char **words;
} axis;

typedef struct sweep_plan {
    axis axes[BREF_MAX_VARIED_KEYS]; /* the first changes slowest; a file's columns are the last */
    size_t axis_count;
    bref_shot_list file;
    bool random;
    uint64_t seed;
    uint64_t repeats;    /* random shots at each point of the grid */
    uint64_t total;      /* in all shards */
    uint64_t start, end; /* of this shard */
    bool first_shard, last_shard;
} sweep_plan;

/* Release the plan whatever the outcome. */
cli_exit plan_read(const cli_request *request, sweep_plan *plan);
void plan_release(sweep_plan *plan);

static inline bool axis_is_random(const axis *varied)
{
    return varied->kind >= AXIS_NORMAL;
}

/* The mean of a random axis or a file's column. */
double axis_centre(const sweep_plan *plan, size_t index);

/* Fills the first cells of `count` lines, `width` apart, with the axes' values from shot `start`
 * on, within one block. A word's value is its place in the list. */
void plan_fill(const sweep_plan *plan, uint64_t start, size_t count, size_t width, double lines[]);

/* ---- spec.c ---- */

/* From "speed=700m/s:900m/s:5" and the like. Release the axis whatever the outcome. */
cli_exit axis_parse(const char *spec, axis *out);
void axis_release(axis *varied);
const bref_key *key_named(const char *name);

/* ---- fly.c: from the axes' values to results ---- */

enum { SWEEP_MOST_COLUMNS = BREF_MAX_VARIED_KEYS + 24 };

/* Whether the key is given or varied. */
bool sweep_has(const cli_request *request, const sweep_plan *plan, const char *key);

typedef struct sweep_flyer sweep_flyer;

/* A line a shot: the axes' values, then the results, which are NaN if it failed. */
typedef struct sweep_block {
    uint64_t start;
    size_t count, width;
    double *lines;
    size_t failures, in_lanes;
    uint64_t first_failure;
    bref_status status; /* of that one */
    bref_error error;
    unsigned notes;
    void *scratch;
} sweep_block;

cli_exit flyer_new(const cli_request *request, const sweep_plan *plan, bref_batch_options options,
                   sweep_flyer **out);
void flyer_free(sweep_flyer *flyer);

sweep_block block_new(const sweep_flyer *flyer);
void block_release(sweep_block *block);

/* Fills in the results of the block's lines, whose first cells are set. */
void flyer_fly(const sweep_flyer *flyer, sweep_block *block);

/* ---- columns.c ---- */

/* The places of three results, after the axes. */
enum { RESULT_RANGE, RESULT_PATH = 8, RESULT_WINDAGE = 10 };

typedef struct sweep_result {
    sheet_column column;
    size_t offset; /* in a bref_shot_result */
    enum { ALWAYS, WITH_BOUND, WITH_EARTH, WITH_AIM, WITH_GAME } when;
} sweep_result;

/* Returns how many. */
size_t sweep_choose_results(const cli_request *request, const sweep_plan *plan,
                            const sweep_result *chosen[]);

/* An empty sheet with the columns of a line. */
sheet *sweep_sheet(const cli_request *request, const sweep_plan *plan);
void sweep_add_lines(sheet *rows, const sweep_plan *plan, const sweep_block *block);

/* ---- summary.c ---- */

typedef struct moments {
    double count;
    double mean[SWEEP_MOST_COLUMNS], squares[SWEEP_MOST_COLUMNS]; /* about the mean */
    double least[SWEEP_MOST_COLUMNS], most[SWEEP_MOST_COLUMNS];
} moments;

/* Of the shots that did not fail. */
void moments_of(const sweep_block *block, size_t axis_count, moments *out);
void moments_merge(moments *all, const moments *more, size_t width);

typedef struct group group;

typedef struct sweep_totals {
    sheet *columns;
    uint64_t shots, failures, in_lanes;
    moments all;
    group *spread; /* NULL unless the shots are all of one population */
} sweep_totals;

void summary_print(const cli_request *request, const sweep_totals *totals);

/* ---- group.c: how random shots scatter about the nominal one ---- */

typedef struct estimate {
    double value, low, high; /* with its 95 % confidence interval; NaN for too few shots */
} estimate;

/* `nominal` and `results` point at the results of a line. A radius of 0 means no target. Release
 * it with free(). */
group *group_new(const double nominal[], double hit_radius);
void group_add(group *spread, const double results[]);
bref_vec3 group_offset(const group *spread, const double results[]);

/* The mean extreme spread of five shots in a row. */
estimate group_size(const group *spread);

/* The radius that holds half of the shots. A failed shot counts as outside. */
estimate group_cep(const group *spread);
estimate group_hit_probability(const group *spread);

/* ---- plot.c ---- */

typedef struct sweep_picture sweep_picture;

/* Refuses a sweep that has no picture. */
cli_exit picture_new(const cli_request *request, const sweep_plan *plan, const sweep_totals *totals,
                     sweep_picture **out);
void picture_add(sweep_picture *picture, const sweep_block *block);
cli_exit picture_draw(const sweep_picture *picture, const cli_request *request);
void picture_free(sweep_picture *picture);

#endif
