#include "cli/check/explanation.h"

#include <math.h>

static json_t *json_of_share(bref_miss share)
{
    return json_pack("{so so so}", "share_m", json_of_number(share.size), "up_m",
                     json_of_number(share.up), "right_m", json_of_number(share.right));
}

static json_t *json_of_findings(const bref_finding *findings, size_t count)
{
    json_t *list = json_array();
    for (const bref_finding *finding = findings; finding < findings + count; finding++) {
        json_t *item = json_pack("{ss so}", "cause", finding->cause, "value",
                                 isnan(finding->value) ? json_of_text(finding->words)
                                                       : json_of_number(finding->value));
        json_object_update_new(item, json_of_share(finding->share));
        json_object_set_new(item, "remark", json_of_text(finding->remark));
        json_object_set_new(item, "fix", json_of_text(*finding->fix ? finding->fix : NULL));
        json_array_append_new(list, item);
    }
    return list;
}

static json_t *json_of_place(const bref_remainder_point *point)
{
    return json_pack("{so so}", "time_s", json_of_number(point->time), "range_m",
                     json_of_number(point->range));
}

static json_t *json_of_columns(const bref_remainder *remainder)
{
    json_t *list = json_array();
    for (size_t i = 0; i < remainder->column_count; i++) {
        const bref_remainder_column *column = &remainder->columns[i];
        json_array_append_new(list, json_pack("{ss so so}", "column", column->name, "gap",
                                              json_of_number(column->gap), "range_m",
                                              json_of_number(column->range)));
    }
    return list;
}

static json_t *json_of_remainder(const bref_check *check)
{
    const bref_remainder *remainder = &check->remainder;

    if (check->explained) {
        return json_null();
    }
    json_t *out = json_pack("{so}", "text", json_of_text(remainder->text));
    if (check->is_card) {
        json_object_set_new(out, "columns", json_of_columns(remainder));
    } else if (remainder->point_count > 0) {
        sheet *points = explanation_remainder_sheet(check);
        json_object_update_new(out,
                               json_pack("{so so so so so so}", "along_mps2",
                                         json_of_number(remainder->typical.along), "up_mps2",
                                         json_of_number(remainder->typical.up), "right_mps2",
                                         json_of_number(remainder->typical.right), "from",
                                         json_of_place(&remainder->points[remainder->first]), "to",
                                         json_of_place(&remainder->points[remainder->last]),
                                         "points", sheet_to_json(points)));
        sheet_free(points);
    }
    return out;
}

json_t *explanation_json(const bref_check *check)
{
    json_t *rules = json_array();

    for (size_t i = 0; i < check->rule_count; i++) {
        json_array_append_new(rules, json_string(check->rules[i]));
    }
    json_t *out = json_pack("{so sb so so so}", "rules", rules, "explained", check->explained,
                            "residual_m", json_of_number(check->residual), "findings",
                            json_of_findings(check->findings, check->finding_count), "conventions",
                            json_of_findings(check->conventions, check->convention_count));
    json_object_set_new(out, "remainder", json_of_remainder(check));
    if (!check->is_card) {
        json_object_update_new(
            out, json_pack("{so si so so so}", "tick_rate_hz",
                           json_of_number(check->tick_rate > 0 ? check->tick_rate : NAN),
                           "substeps", check->substeps, "precision", json_of_text(check->precision),
                           "stepping", json_of_share(check->stepping), "midpoint_miss_m",
                           json_of_number(check->midpoint_miss)));
    }
    return out;
}
