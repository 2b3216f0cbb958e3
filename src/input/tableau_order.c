/* Butcher's conditions: a method has order p if sum(b[i] Phi[i](t)) = 1 / gamma(t) for every rooted
 * tree t of up to p vertices. Phi is the tree's elementary weight, and gamma its density. */
#include "input/tableau.h"

#include "base/error.h"

#include <math.h>
#include <stdlib.h>

enum { HIGHEST_ORDER = 10, TREES = 1205 /* of up to that many vertices */ };

/* As a share of 1 / gamma: room for coefficients that are printed to eight digits. */
#define CONDITION_MET 1e-6

/* A tree is a smaller one with another, its last branch, grafted to the root. Taking the branches
 * in the order of their indices makes each tree once. */
typedef struct tree {
    int vertices, last_branch;
    double density;
    double weight[BREF_MAX_STAGES];
} tree;

static tree graft(const bref_tableau *tableau, const tree trees[], int stock, int branch)
{
    tree whole = trees[stock];

    whole.vertices += trees[branch].vertices;
    whole.last_branch = branch;
    whole.density *= trees[branch].density * whole.vertices / trees[stock].vertices;
    for (int i = 0; i < tableau->stages; i++) {
        double sum = 0;
        for (int j = 0; j < i; j++) {
            sum += tableau->a[i][j] * trees[branch].weight[j];
        }
        whole.weight[i] *= sum;
    }
    return whole;
}

static bool meets_condition(const bref_tableau *tableau, const tree *of)
{
    double sum = 0;

    for (int i = 0; i < tableau->stages; i++) {
        sum += tableau->b[i] * of->weight[i];
    }
    return fabs(sum * of->density - 1) <= CONDITION_MET;
}

/* Adds the trees of so many vertices; false at the first whose condition fails. */
static bool add_trees(const bref_tableau *tableau, int vertices, tree trees[], int *count)
{
    const int smaller = *count;

    for (int stock = 0; stock < smaller; stock++) {
        for (int branch = trees[stock].last_branch; branch < smaller; branch++) {
            if (trees[stock].vertices + trees[branch].vertices != vertices) {
                continue;
            }
            trees[*count] = graft(tableau, trees, stock, branch);
            if (!meets_condition(tableau, &trees[(*count)++])) {
                return false;
            }
        }
    }
    return true;
}

bref_status bref_tableau_order(const bref_tableau *tableau, int *order, bref_error *err)
{
    tree *trees = malloc(TREES * sizeof *trees);
    int count = 1;

    if (!trees) {
        return bref_fail_memory(err);
    }
    trees[0] = (tree){.vertices = 1, .density = 1};
    for (int i = 0; i < tableau->stages; i++) {
        trees[0].weight[i] = 1;
    }
    *order = meets_condition(tableau, trees);
    while (*order > 0 && *order < HIGHEST_ORDER && add_trees(tableau, *order + 1, trees, &count)) {
        ++*order;
    }
    free(trees);
    return BREF_OK;
}
