/* Taking apart a value such as "0.46 above 2600fps, 0.44". */
#ifndef BREF_INPUT_LIST_H
#define BREF_INPUT_LIST_H

#include "ballref.h"

enum { BREF_ITEM_SIZE = 128 };

/* Copies the next item and moves *list past it; false at the end. Items end at a semicolon, or at
 * a comma that is not between two digits. An item that is too long is cut and ends in "...". */
bool bref_list_next(const char **list, char item[BREF_ITEM_SIZE]);

/* Ends `item` before a word such as "at", and returns what follows the word; NULL if absent. */
char *bref_item_cut(char *item, const char *word);

#endif
