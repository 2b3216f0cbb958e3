/* The diagnosis of seeded logs with none, one or two planted faults. With CONFUSION set to a seed,
 * it prints the table of docs/diagnosis.md, and each case that it got wrong. */
#include "forge.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct tally {
    int logs[3], right[3], false_alarms;
    int planted[FAULT_COUNT], found[FAULT_COUNT], invented[FAULT_COUNT];
    int mistaken[FAULT_COUNT][FAULT_COUNT];
} tally;

/* Within 2 % of the fault's size. */
static bool value_is_right(const forged_shot *shot, const forged_game *game, fault which,
                           const bref_finding *finding)
{
    const double right[FAULT_COUNT] = {
        shot->speed, shot->elevation, shot->gravity, 1, 0, shot->damping, shot->speed, 1, 1, 1};
    const double planted = game->value[which];
    if (which == FAULT_DRAG_FAMILY) {
        return strcmp(finding->words, shot->drag == FORGED_G7 ? "G1" : "G7") == 0;
    }
    return which >= FAULT_FIRST_TICK ||
           fabs(finding->value - planted) <=
               0.02 * fabs(planted - right[which]) + (which == FAULT_GRAVITY ? 5e-4 : 0);
}

static void print_case(const forged_shot *shot, const forged_game *game, const bref_check *check)
{
    printf("# %s\n#   %s %g Hz x %d %s %s %s:", forge_scenario(shot), game->scheme, game->tick_rate,
           game->ticks, game->float32 ? "float32" : "float64", game->format,
           game->velocities ? "with velocities" : "positions");
    for (fault which = 0; which < FAULT_COUNT; which++) {
        if (game->faults & 1U << which) {
            printf(" %s %g", FAULT_NAMES[which], game->value[which]);
        }
    }
    printf("\n#   %s %s:", check->explained ? "taken for" : "unexplained; nearest",
           check->rules[0]);
    for (const bref_finding *at = check->findings; at < check->findings + check->finding_count;
         at++) {
        printf(" %s %g %s", at->cause, at->value, at->words);
    }
    printf("%s\n", check->doubts.count ? " (in doubt)" : "");
}

static bool count_case(const forged_shot *shot, const forged_game *game, const bref_check *check,
                       tally *sum)
{
    bool right = check->explained && names_rule(check, game->scheme);
    /* Semi-implicit Euler that damps by a factor is PhysX's rule. */
    right = right || (check->explained && game->damps_after && names_rule(check, "physx"));
    for (fault which = 0; which < FAULT_COUNT; which++) {
        const bref_finding *finding = finding_of(check, FAULT_NAMES[which]);
        const bool planted = game->faults & 1U << which;
        const bool found = planted && finding && value_is_right(shot, game, which, finding);
        sum->planted[which] += planted;
        sum->found[which] += found;
        sum->invented[which] += finding && !planted;
        right = right && (planted ? found : !finding);
        for (fault other = 0; planted && !finding && other < FAULT_COUNT; other++) {
            sum->mistaken[which][other] +=
                finding_of(check, FAULT_NAMES[other]) && !(game->faults & 1U << other);
        }
    }
    const int faults = __builtin_popcount(game->faults);
    sum->logs[faults]++;
    sum->right[faults] += right;
    sum->false_alarms += faults == 0 && check->finding_count > 0;
    return right;
}

static void print_table(const tally *sum)
{
    for (int faults = 0; faults < 3; faults++) {
        printf("# %d faults: %d of %d exactly right\n", faults, sum->right[faults],
               sum->logs[faults]);
    }
    for (fault which = 0; which < FAULT_COUNT; which++) {
        printf("# | `%s` | %d | %d | %d |", FAULT_NAMES[which], sum->planted[which],
               sum->found[which], sum->invented[which]);
        for (fault other = 0; other < FAULT_COUNT; other++) {
            if (sum->mistaken[which][other]) {
                printf(" `%s` %d", FAULT_NAMES[other], sum->mistaken[which][other]);
            }
        }
        puts(" |");
    }
    fflush(stdout);
}

START_TEST(planted_faults_are_named_and_clean_logs_get_no_finding)
{
    const char *seed = getenv("CONFUSION");
    gsl_rng *source = random_source(seed ? strtoul(seed, NULL, 10) : 2029);
    const int count = sample_size(500);
    tally sum = {0};

    for (int i = 0; i < count; i++) {
        forged_shot shot;
        forged_game game;
        forge_random(source, (i % 5 + 1) / 2, &shot, &game);
        forge_log(&shot, &game, "log.csv");
        const bref_check *check =
            check_file(forge_scenario(&shot), "log.csv", (bref_check_options){0});
        if (!count_case(&shot, &game, check, &sum) && seed) {
            print_case(&shot, &game, check);
        }
    }
    if (seed) {
        print_table(&sum);
    }
    /* A sample of a tenth may have one miss too. */
    ck_assert_int_le(count - sum.right[0] - sum.right[1] - sum.right[2],
                     count < 100 ? 1 : count / 100);
    ck_assert_int_eq(sum.false_alarms, 0);
    for (fault which = 0; which < FAULT_COUNT; which++) {
        ck_assert_msg((count < 100 || sum.found[which] >= 0.95 * sum.planted[which]) &&
                          sum.invented[which] <= 1,
                      "%s: %d of %d found, and %d invented", FAULT_NAMES[which], sum.found[which],
                      sum.planted[which], sum.invented[which]);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_set_timeout(tests, 600);
    tcase_add_test(tests, planted_faults_are_named_and_clean_logs_get_no_finding);
}
