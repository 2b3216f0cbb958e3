/* The rows of a JSON document. */
#ifndef BREF_INPUT_JSON_ROWS_H
#define BREF_INPUT_JSON_ROWS_H

#include "input/source.h"

/* If the rest of `lines` is one JSON document with a list of rows, or with lists that are columns,
 * *rows is a text with each row as a line of JSON, which the caller frees. Else it is NULL, and
 * *fault, if the text starts like JSON, says what is wrong with it. */
bref_status bref_json_rows(bref_lines *lines, char **rows, bref_error *fault, bref_error *err);

#endif
