#include "cli/check/card.h"

#include "cli/check/explanation.h"

#include <math.h>

char *card_verdict(const bref_check *check, bool imperial)
{
    const bref_check_row *worst = &check->rows[check->worst_row];
    const char *verdict = check->pass ? "PASS" : "FAIL";

    if (!isnan(check->gap_allowed)) {
        return text_format("%s  speeds and times are within %.3g %% beyond their rounding (allowed "
                           "%.2g %%)",
                           verdict, 100 * fmax(check->max_speed_gap, check->max_time_gap),
                           100 * check->gap_allowed);
    }
    return text_format("%s  worst miss %s at %s (allowed %s beyond the printed rounding)", verdict,
                       spell_length(worst->miss.size, imperial).text,
                       spell_quantity(worst->range, KIND_DISTANCE, imperial).text,
                       spell_length(check->within, imperial).text);
}

void card_print(const bref_check *check, bool imperial, FILE *out)
{
    fputs(check->finding_count ? (check->explained ? "Your card differs from the scenario in:\n"
                                                   : "Your card comes nearest with:\n")
          : check->explained   ? "Your card is the scenario's shot.\n"
                               : "No known convention explains your card.\n",
          out);
    explanation_print_findings(check, imperial, out);
    if (check->max_speed_gap > 0 && isnan(check->gap_allowed)) {
        fprintf(out, "Its speeds are off by up to %.3g %% beyond their rounding.\n",
                100 * check->max_speed_gap);
    }
}

json_t *card_json(const bref_check *check)
{
    return json_pack("{so so}", "max_speed_gap", json_of_number(check->max_speed_gap),
                     "max_time_gap", json_of_number(check->max_time_gap));
}

sheet *card_comparison_sheet(const bref_check *check)
{
    static const sheet_column columns[] = {
        {"range", "Range", KIND_DISTANCE},
        {"log_path", "Path: log", KIND_OFFSET},
        {"reference_path", "reference", KIND_OFFSET},
        {"published_path", "published", KIND_OFFSET},
        {"log_windage", "Windage: log", KIND_OFFSET},
        {"reference_windage", "reference", KIND_OFFSET},
        {"published_windage", "published", KIND_OFFSET},
        {"log_speed", "Speed: log", KIND_SPEED},
        {"reference_speed", "reference", KIND_SPEED},
        {"published_speed", "published", KIND_SPEED},
    };
    sheet *rows = SHEET_OF(columns);
    for (size_t i = 0; i < check->comparison_count; i++) {
        const bref_published_comparison *at = &check->comparisons[i];
        sheet_add_all(rows,
                      (const double[]){at->range, at->log.path, at->reference.path,
                                       at->published.path, at->log.windage, at->reference.windage,
                                       at->published.windage, at->log.speed, at->reference.speed,
                                       at->published.speed},
                      10);
    }
    return rows;
}
