/* What the parts of a comparison are made with. */
#include "cli/compare/compare.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* m/s2. Defaults of 9.8 and 9.81 surprise nobody. */
#define USUAL_GRAVITY 9.85

compare_part compare_part_new(char *title, sheet *data)
{
    return (compare_part){.data = data,
                          .title = title,
                          .remarks = must_have(json_array()),
                          .facts = must_have(json_object())};
}

void compare_part_release(compare_part *part)
{
    sheet_free(part->data);
    sheet_free(part->table);
    plot_free_sheets(&part->figure);
    free(part->title);
    json_decref(part->remarks);
    json_decref(part->facts);
}

static void say_once(json_t *remarks, char *sentence)
{
    bool said = false;
    for (size_t i = 0; i < json_array_size(remarks); i++) {
        said = said || strcmp(json_string_value(json_array_get(remarks, i)), sentence) == 0;
    }
    if (!said) {
        json_array_append_new(remarks, json_of_text(sentence));
    }
    free(sentence);
}

void compare_remark(compare_part *part, char *sentence)
{
    say_once(part->remarks, sentence);
}

void compare_warn(json_t *remarks, const bref_play *play, bool imperial)
{
    if (play->speed_cap > 0) {
        say_once(remarks, text_format("%s has a speed cap of %s, and this shot is faster.",
                                      play->about->name,
                                      spell_quantity(play->speed_cap, KIND_SPEED, imperial).text));
    }
    if (play->unasked_damping != 0) {
        say_once(remarks, text_format("%s slows the shot with a default damping of %g /s.",
                                      play->about->name, play->unasked_damping));
    }
    if (play->unasked_gravity > USUAL_GRAVITY) {
        say_once(remarks, text_format("%s has a default gravity of %g m/s2.", play->about->name,
                                      play->unasked_gravity));
    }
}

void compare_add_column(sheet *rows, char *heading, quantity_kind kind)
{
    char *name = must_have(strdup(heading));
    for (char *c = name; *c; c++) {
        *c = (char)(isalnum((unsigned char)*c) ? tolower((unsigned char)*c) : '_');
    }
    sheet_add_column(rows, name, heading, kind);
    free(name);
    free(heading);
}

sheet *compare_curves(const comparison *setup, sheet_column x, quantity_kind kind)
{
    sheet *curves = sheet_new(&x, 1);
    for (size_t i = 0; i < setup->probed_count; i++) {
        compare_add_column(curves, text_format("%s", setup->names[i]), kind);
    }
    return curves;
}

void compare_add_point(sheet *curves, size_t series, double x, double y)
{
    if (isfinite(x) && isfinite(y)) {
        sheet_add(curves, x);
        for (size_t i = 1; i < sheet_column_count(curves); i++) {
            sheet_add(curves, i == series + 1 ? y : NAN);
        }
    }
}

sheet_column compare_axis(const bref_study *study)
{
    return study->by_time ? (sheet_column){"time", "Time", KIND_TIME}
                          : (sheet_column){"range", "Range", KIND_DISTANCE};
}

double compare_end(const bref_study *study)
{
    return bref_study_place(study, &study->points[BREF_STUDY_POINTS - 1]);
}
