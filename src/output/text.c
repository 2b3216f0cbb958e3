#include "output/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char REPLACEMENT[] = "\xEF\xBF\xBD";

void *must_have(void *memory)
{
    if (!memory) {
        fputs("ballref: out of memory\n", stderr);
        exit(3);
    }
    return memory;
}

char *text_vformat(const char *format, va_list arguments)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = must_have(open_memstream(&text, &size));
    vfprintf(stream, format, arguments);
    return must_have(fclose(stream) == 0 ? text : NULL);
}

char *text_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    return text;
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* The bytes in the character at `text`; 0 unless it is valid in both UTF-8 and XML. */
static size_t character_size(const char *text)
{
    static const unsigned LEAST[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned lead = (unsigned char)text[0];
    if (lead < 0xC0 || lead > 0xF4) {
        return lead < 0x80;
    }
    const size_t size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    unsigned code = lead & (0x7FU >> size);
    for (size_t i = 1; i < size; i++) {
        if (!continues_character(text[i])) {
            return 0;
        }
        code = code << 6 | ((unsigned char)text[i] & 0x3FU);
    }
    const bool barred = (code >= 0xD800 && code <= 0xDFFF) || code == 0xFFFE || code == 0xFFFF;
    return code < LEAST[size] || code > 0x10FFFF || barred ? 0 : size;
}

/* A copy in valid UTF-8, with blanks for the control characters that are not in `kept`. */
static char *mend(const char *text, const char *kept)
{
    char *copy = must_have(malloc(strlen(text) * strlen(REPLACEMENT) + 1));
    char *end = copy;
    while (*text) {
        const size_t size = character_size(text);
        if (size == 0) {
            end = stpcpy(end, REPLACEMENT);
            text++;
        } else if (((unsigned char)*text < ' ' || *text == '\x7F') && !strchr(kept, *text)) {
            *end++ = ' ';
            text++;
        } else {
            end = stpncpy(end, text, size);
            text += size;
        }
    }
    *end = '\0';
    return copy;
}

char *text_one_line(const char *text)
{
    return mend(text, "");
}

size_t text_width(const char *text)
{
    size_t width = 0;
    for (; *text; text++) {
        width += !continues_character(*text);
    }
    return width;
}

void text_write_wrapped(FILE *out, const char *text)
{
    enum { WIDTH = 100, INDENT = 4 };
    char *line = text_one_line(text);
    char *rest = NULL;
    size_t used = 0;
    for (char *word = strtok_r(line, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        if (used > 0 && used + 1 + text_width(word) > WIDTH) {
            fprintf(out, "\n%*s", INDENT - 1, "");
            used = INDENT - 1;
        }
        fprintf(out, "%s%s", used ? " " : "", word);
        used += (used > 0) + text_width(word);
    }
    putc('\n', out);
    free(line);
}

void text_write_xml(FILE *out, const char *text)
{
    static const char SPECIAL[] = "<>&\"'";
    static const char *const ENTITIES[] = {"&lt;", "&gt;", "&amp;", "&quot;", "&#39;"};
    char *valid = mend(text, "\t\n");
    for (const char *c = valid; *c; c++) {
        const char *special = strchr(SPECIAL, *c);
        if (special) {
            fputs(ENTITIES[special - SPECIAL], out);
        } else {
            fputc(*c, out);
        }
    }
    free(valid);
}

json_t *json_of_text(const char *text)
{
    if (!text) {
        return json_null();
    }
    json_t *json = json_string(text);
    if (!json) {
        char *valid = mend(text, "\t\n\r");
        json = json_string(valid);
        free(valid);
    }
    return must_have(json);
}

json_t *json_of_number(double value)
{
    return isfinite(value) ? must_have(json_real(value)) : json_null();
}
