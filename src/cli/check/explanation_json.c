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
        json_array_append_new(list, item);
    }
    return list;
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
