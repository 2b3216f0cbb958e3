#include "input/value_rule.h"

#include "base/error.h"
#include "input/list.h"
#include "input/quantity.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

bref_status bref_value_check(bref_value_rule rule, double value, bref_error *err)
{
    const double rounding = 1e-15 * fabs(value); /* "90deg" and "1nm" are on the limit */
    if (isfinite(value) && value + rounding >= rule.least && value - rounding <= rule.most) {
        return BREF_OK;
    }
    const char *name = rule.dimension == BREF_ANGLE      ? "deg"
                       : rule.dimension == BREF_FRACTION ? "%"
                                                         : bref_si_unit(rule.dimension);
    bref_unit unit = {1, 0};
    bref_unit_find(name, rule.dimension, &unit);
    return bref_fail(err, BREF_ERR_INPUT, "%g%s is outside the limits, %g to %g%s",
                     value / unit.scale, name, rule.least / unit.scale, rule.most / unit.scale,
                     name);
}

bref_status bref_value_parse(bref_value_rule rule, const char *text, double *value, bref_error *err)
{
    BREF_TRY(bref_quantity_parse(text, rule.dimension, value, err));
    return bref_value_check(rule, *value, err);
}

/* Commas part the three where there are just two; among more, those between digits are decimal. */
bref_status bref_vector_parse_next(bref_value_rule rule, const char **text, bref_vec3 *vector,
                                   bref_error *err)
{
    const char *start = *text + (**text == '(');
    const size_t length = strcspn(start, ")");
    char list[BREF_ITEM_SIZE];
    char item[BREF_ITEM_SIZE];
    double parts[3] = {0};
    size_t count = 0;

    *text = start + length + strspn(start + length, "),; \t");
    snprintf(list, sizeof list, "%.*s", length < sizeof list ? (int)length : 0, start);
    char *first = strchr(list, ',');
    char *second = first ? strchr(first + 1, ',') : NULL;
    if (second && !strchr(second + 1, ',') && !strchr(list, ';')) {
        *first = *second = ';';
    }
    for (const char *rest = list; count <= 3 && bref_list_next(&rest, item); count++) {
        BREF_TRY(bref_value_parse(rule, item, &parts[count % 3], err));
    }
    *vector = (bref_vec3){parts[0], parts[1], parts[2]};
    return count == 3 ? BREF_OK
                      : bref_fail(err, BREF_ERR_INPUT, "'%.*s' is not X, Y, Z",
                                  length < 60 ? (int)length : 60, start);
}

bref_status bref_vector_parse(bref_value_rule rule, const char *text, bref_vec3 *vector,
                              bref_error *err)
{
    BREF_TRY(bref_vector_parse_next(rule, &text, vector, err));
    return *text ? bref_fail(err, BREF_ERR_INPUT, "it takes one X, Y, Z") : BREF_OK;
}
