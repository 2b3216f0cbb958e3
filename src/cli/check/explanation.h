/* The rule and the causes that `check` found, for people and for programs. */
#ifndef CLI_CHECK_EXPLANATION_H
#define CLI_CHECK_EXPLANATION_H

#include "cli/command.h"

/* A log's rule, findings and remainder. */
void explanation_print(const bref_check *check, bool imperial, FILE *out);

/* The findings and remainder alone, of a log or a card. */
void explanation_print_findings(const bref_check *check, bool imperial, FILE *out);

/* The points of a log's remainder; it has no rows without one. The caller frees it. */
sheet *explanation_remainder_sheet(const bref_check *check);

/* A new object, whose members join those of the verdict. */
json_t *explanation_json(const bref_check *check);

#endif
