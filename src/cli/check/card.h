/* The check of a range card, for people and for programs. */
#ifndef CLI_CHECK_CARD_H
#define CLI_CHECK_CARD_H

#include "cli/command.h"

/* One line, without its end. The caller frees it. */
char *card_verdict(const bref_check *check, bool imperial);

/* What stands between the verdict and the doubts. */
void card_print(const bref_check *check, bool imperial, FILE *out);

/* A new object, whose members join those of the verdict. */
json_t *card_json(const bref_check *check);

/* The log and the reference beside a published card. */
sheet *card_comparison_sheet(const bref_check *check);

#endif
