#include "drag.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static void read_knots(const char *path, const char *family, drag_table *table)
{
    FILE *file = fopen(path, "r");
    char word[32] = "";
    char cd[32];

    if (!file) {
        cannot("%s cannot be read", path);
    }
    while (strcmp(word, family) != 0) {
        if (fscanf(file, "%31s", word) != 1) {
            cannot("%s has no drag '%s'", path, family);
        }
    }
    table->count = 0;
    while (table->count < MOST_KNOTS && fscanf(file, "%31s %31s", word, cd) == 2 &&
           isdigit((unsigned char)word[0])) {
        table->mach[table->count] = decimal(word);
        table->cd[table->count++] = decimal(cd);
    }
    fclose(file);
    if (table->count < 3) {
        cannot("%s has no table for '%s'", path, family);
    }
}

static series width_of(const drag_table *table, int piece)
{
    return subtract(table->mach[piece + 1], table->mach[piece]);
}

static series chord_of(const drag_table *table, int piece)
{
    return divide(subtract(table->cd[piece + 1], table->cd[piece]), width_of(table, piece));
}

/* M. Steffen, "A simple method for monotonic interpolation in one dimension", Astronomy and
 * Astrophysics 239 (1990). The slope at a knot is the least in size of the parabola's and of twice
 * each chord, or 0 if those differ in sign. It is written here without a branch on a sign, which a
 * ball may not have. At the table's ends it is the chord. */
static series steffen_slope(const drag_table *table, int knot)
{
    if (knot == 0 || knot == table->count - 1) {
        return chord_of(table, knot == 0 ? 0 : knot - 1);
    }
    series left = chord_of(table, knot - 1);
    series right = chord_of(table, knot);
    series left_width = width_of(table, knot - 1);
    series right_width = width_of(table, knot);
    series parabola = divide(add(multiply(left, right_width), multiply(right, left_width)),
                             add(left_width, right_width));
    series least = lesser(parabola, multiply(whole(2), lesser(left, right)));
    series most = greater(parabola, multiply(whole(2), greater(left, right)));

    return add(greater(least, whole(0)), lesser(most, whole(0)));
}

/* The cubic with the knots' values, and these slopes at its ends. */
static void join(drag_table *table, int piece, series first, series last)
{
    series width = width_of(table, piece);
    series chord = chord_of(table, piece);
    series first_excess = subtract(first, chord);
    series both_excesses = add(first_excess, subtract(last, chord));
    series *cubic = table->cubic[piece];

    cubic[0] = table->cd[piece];
    cubic[1] = first;
    cubic[2] = divide(subtract(whole(0), add(first_excess, both_excesses)), width);
    cubic[3] = divide(both_excesses, multiply(width, width));
}

void drag_table_read(const char *path, const char *family, bool linear, drag_table *out)
{
    read_knots(path, family, out);
    for (int piece = 0; piece + 1 < out->count; piece++) {
        join(out, piece, linear ? chord_of(out, piece) : steffen_slope(out, piece),
             linear ? chord_of(out, piece) : steffen_slope(out, piece + 1));
    }
}

series drag_piece_at(const drag_table *table, int piece, series mach)
{
    series past_knot = subtract(mach, table->mach[piece]);
    series cd = table->cubic[piece][3];

    for (int i = 2; i >= 0; i--) {
        cd = add(table->cubic[piece][i], multiply(cd, past_knot));
    }
    return cd;
}
