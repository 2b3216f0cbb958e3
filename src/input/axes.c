#include "input/axes.h"

#include "base/constants.h"
#include "base/error.h"
#include "input/words.h"

#include <string.h>

static const struct {
    const char *name, *letters;
    double unit;
    const char *unit_name;
} ENGINES[] = {
    {"ballref", "x,y,z", 1, "metres"},         {"unity", "z,y,x", 1, "metres"},
    {"godot", "-z,y,x", 1, "metres"},          {"unreal", "x,z,y", 0.01, "centimetres"},
    {"source", "x,z,-y", BREF_INCH, "inches"}, {"z-up", "x,z,-y", 1, "metres"},
    {"y-down", "x,-y,-z", 1, "metres"},        {"roblox", "-z,y,x", 0.28, "studs"},
};

static bool parse_letters(const char *text, bref_axes *out)
{
    unsigned used = 0;
    for (int i = 0; i < 3; i++) {
        text += strspn(text, ", +");
        out->sign[i] = *text == '-' ? -1 : 1;
        text += *text == '-';
        out->source[i] = bref_lower(*text) - 'x';
        if (out->source[i] < 0 || out->source[i] > 2) {
            return false;
        }
        used |= 1U << out->source[i];
        text++;
    }
    return used == 7 && *text == '\0';
}

static const char *engine_name(size_t index, const void *unused)
{
    (void)unused;
    return index < BREF_COUNT(ENGINES) ? ENGINES[index].name : NULL;
}

bref_status bref_axes_parse(const char *text, bref_axes *out, bref_error *err)
{
    size_t engine = 0;
    if (!parse_letters(text, out)) {
        if (bref_choose_word(text, engine_name, NULL, &engine, err) != BREF_OK) {
            bref_error_prefix(err, "axes: give forward, up and right, such as x,z,-y, or a name: ");
            return BREF_ERR_INPUT;
        }
        parse_letters(ENGINES[engine].letters, out);
    }
    out->unit = ENGINES[engine].unit;
    out->unit_name = ENGINES[engine].unit_name;
    return BREF_OK;
}
