/* Filling a table's columns, row by row. Messages start after "NAME:". */
#ifndef BREF_INPUT_TABLE_BUILDER_H
#define BREF_INPUT_TABLE_BUILDER_H

#include "input/layout.h"

typedef struct bref_table_builder {
    bref_table *table;
    const bref_layout *layout;
    bool keeps_text; /* of every cell */
    bool splits_at_commas;
    size_t capacity, text_used, text_size;
} bref_table_builder;

/* Gives the table the layout's columns. */
bref_status bref_table_start(bref_table_builder *b, bref_error *err);

/* `cells` are the record's, as read. */
bref_status bref_table_add_row(bref_table_builder *b, const bref_record *record, bref_cell *cells,
                               bref_error *err);

/* Those with neither heading nor content. */
void bref_table_drop_unused_columns(bref_table *table);

#endif
