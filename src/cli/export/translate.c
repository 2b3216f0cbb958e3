/* Spells the neutral program by a language's template: a pattern for each kind of statement. In a
 * pattern, <name>, <type> and <value> are filled in, and <each>ITEM|JOINT</each> is repeated for
 * the members, parameters or items. */
#include "cli/export/export.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_WIDTH = 100, TAB_WIDTH = 4 };

typedef struct translator {
    const json_t *language;
    json_t *records; /* the members of each, by its name */
    bool many;       /* constants of a round are members of `ammo` */
    int depth;
    bool blank_due, has_lines;
    FILE *out;
} translator;

static const char *member(const json_t *object, const char *name, const char *otherwise)
{
    const char *text = json_string_value(json_object_get(object, name));
    return text ? text : otherwise;
}

static void write_fields(const char *pattern, const char *end, const json_t *fields, FILE *out)
{
    while (pattern < end) {
        const size_t length = *pattern == '<' ? strcspn(pattern + 1, "<>") : 0;
        const json_t *field = length ? json_object_getn(fields, pattern + 1, length) : NULL;
        if (json_is_string(field)) {
            fputs(json_string_value(field), out);
            pattern += length + 2;
        } else {
            fputc(*pattern++, out);
        }
    }
}

/* Fills in the pattern of a kind of statement. Takes `fields`, whose "items" are for <each>. */
static json_t *fill(const translator *job, const char *kind, json_t *fields)
{
    const char *pattern = member(job->language, kind, "");
    const json_t *items = json_object_get(must_have(fields), "items");
    const char *each = NULL;
    const char *end = NULL;
    builder text;
    FILE *out = start_text(&text);

    for (; (each = strstr(pattern, "<each>")) && (end = strstr(each, "</each>"));
         pattern = end + strlen("</each>")) {
        const char *item = each + strlen("<each>");
        const char *bar = memchr(item, '|', (size_t)(end - item));
        write_fields(pattern, each, fields, out);
        for (size_t i = 0; i < json_array_size(items); i++) {
            write_fields(i > 0 && bar ? bar + 1 : end, end, fields, out);
            write_fields(item, bar ? bar : end, json_array_get(items, i), out);
        }
    }
    write_fields(pattern, pattern + strlen(pattern), fields, out);
    json_decref(fields);
    return finish_text(&text);
}

/* A name in snake_case, as the language writes a "function", "constant", "global" or "variable". */
static json_t *spell_name(const translator *job, const char *role, const char *name, size_t length)
{
    const char *style = member(json_object_get(job->language, "case"), role, "snake");
    const bool upper = strcmp(style, "upper") == 0;
    const bool joined = !upper && strcmp(style, "snake") != 0;
    bool capital = strcmp(style, "pascal") == 0;
    builder text;
    FILE *out = start_text(&text);

    for (size_t i = 0; i < length; i++) {
        if (!joined || name[i] != '_') {
            fputc(upper || capital ? toupper((unsigned char)name[i]) : name[i], out);
        }
        capital = joined && name[i] == '_';
    }
    return finish_text(&text);
}

static json_t *spell_type(const translator *job, const char *type)
{
    return json_string(member(json_object_get(job->language, "types"), type, type));
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_') {
        length++;
    }
    return length;
}

/* A name of an expression, after its sigil if it has one. */
static json_t *spell_reference(const translator *job, char sigil, const char *name, size_t length)
{
    json_t *word = json_object_getn(json_object_get(job->language, "words"), name, length);

    if (sigil == '^') {
        return fill(job, "global-name",
                    json_pack("{so}", "name", spell_name(job, "global", name, length)));
    }
    if (sigil == '~' || (sigil == '@' && !job->many)) {
        return spell_name(job, "constant", name, length);
    }
    return word && !sigil
               ? json_incref(word)
               : spell_name(job, name[length] == '(' ? "function" : "variable", name, length);
}

static json_t *spell_expression(const translator *job, const char *code)
{
    builder text;
    FILE *out = start_text(&text);

    while (*code) {
        const char sigil = (char)(strchr("@~^", *code) ? *code++ : '\0');
        if (sigil || isalpha((unsigned char)*code)) {
            json_t *name = spell_reference(job, sigil, code, name_length(code));
            fprintf(out, "%s%s", sigil == '@' && job->many ? "ammo." : "", json_string_value(name));
            json_decref(name);
            code += name_length(code);
        } else if (isdigit((unsigned char)*code)) {
            char *end = NULL;
            (void)strtod(code, &end);
            const bool is_real = strcspn(code, ".e") < (size_t)(end - code);
            fprintf(out, "%.*s%s", (int)(end - code), code,
                    is_real ? member(job->language, "real-suffix", "") : "");
            code = end;
        } else {
            fputc(*code++, out);
        }
    }
    return finish_text(&text);
}

/* Cuts the next part off *text at `mark`, and skips the blanks after it. */
static char *cut(char **text, const char *mark)
{
    char *part = *text;
    char *end = strstr(part, mark);

    *text = end ? end + strlen(mark) : part + strlen(part);
    *text += strspn(*text, " ");
    if (end) {
        *end = '\0';
    }
    return part;
}

/* An expression, or a list of them. */
static json_t *spell_member(const translator *job, const char *type, char *code)
{
    if (strcmp(type, "list") != 0) {
        return spell_expression(job, code);
    }
    json_t *items = json_array();
    while (*code) {
        json_array_append_new(items,
                              json_pack("{so}", "value", spell_expression(job, cut(&code, ","))));
    }
    return fill(job, "list", json_pack("{so}", "items", items));
}

/* That, or "new Record: first; second". */
static json_t *spell_value(const translator *job, const char *type, char *code)
{
    if (strncmp(code, "new ", strlen("new ")) != 0) {
        return spell_member(job, type, code);
    }
    cut(&code, " ");
    const char *record = cut(&code, ":");
    const json_t *members = json_object_get(job->records, record);
    json_t *items = json_array();

    for (size_t i = 0; i < json_array_size(members); i++) {
        const json_t *field = json_array_get(members, i);
        json_array_append_new(
            items, json_pack("{ss so}", "name", member(field, "name", ""), "value",
                             spell_member(job, member(field, "kind", ""), cut(&code, ";"))));
    }
    return fill(job, "new", json_pack("{ss so}", "type", record, "items", items));
}

/* "real x, State s" */
static json_t *spell_declarations(const translator *job, char *code)
{
    json_t *items = json_array();
    while (*code) {
        const char *type = cut(&code, " ");
        const char *name = cut(&code, ",");
        json_array_append_new(items,
                              json_pack("{ss so so}", "kind", type, "type", spell_type(job, type),
                                        "name", spell_name(job, "variable", name, strlen(name))));
    }
    return items;
}

/* Breaks a long line after a `joint`, and starts the rest with `hanging`. */
static void write_line(translator *job, const char *start, const char *text, size_t length,
                       const char *joint, const char *hanging)
{
    const char *indent = member(job->language, "indent", "");
    const size_t margin = (size_t)job->depth * (*indent == '\t' ? TAB_WIDTH : strlen(indent));

    fputs(job->blank_due && job->has_lines ? "\n" : "", job->out);
    job->blank_due = false;
    job->has_lines = true;
    do {
        const size_t room = LINE_WIDTH - margin - TAB_WIDTH;
        size_t part = length;
        for (const char *at = text; length > room && (at = strstr(at + 1, joint)) &&
                                    at < text + length && (part == length || at < text + room);) {
            part = (size_t)(at - text) + strlen(joint);
        }
        for (int i = 0; i < job->depth && length > 0; i++) {
            fputs(indent, job->out);
        }
        fprintf(job->out, "%s%.*s\n", start, (int)(part - (part < length)), text);
        start = hanging;
        text += part;
        length -= part;
    } while (length > 0);
}

/* Takes `code`. */
static void write_code(translator *job, json_t *code)
{
    for (const char *line = json_string_value(code); *line;) {
        const size_t length = strcspn(line, "\n");
        char *hanging = text_format("%.*s%s", (int)strspn(line, " \t"), line,
                                    member(job->language, "indent", ""));
        write_line(job, "", line, length, ", ", hanging);
        free(hanging);
        line += length + (line[length] == '\n');
    }
    json_decref(code);
}

static void write_comment(translator *job, const char *text)
{
    const char *mark = member(job->language, "comment", "");
    char *bare = text_format("%.*s", (int)strcspn(mark, " "), mark);

    write_line(job, *text ? mark : bare, text, strlen(text), " ", mark);
    free(bare);
}

static bool is_one_of(const char *word, const char *const words[])
{
    while (*words && strcmp(word, *words) != 0) {
        words++;
    }
    return *words;
}
#define IS_ONE_OF(word, ...) is_one_of(word, (const char *const[]){__VA_ARGS__, NULL})

/* The fields of a statement's pattern, from what follows its keyword. */
static json_t *read_statement(translator *job, const char *kind, char *code)
{
    if (IS_ONE_OF(kind, "record")) {
        const char *name = cut(&code, ":");
        json_t *members = spell_declarations(job, code);
        json_object_set(job->records, name, members);
        return json_pack("{ss so}", "name", name, "items", members);
    }
    if (IS_ONE_OF(kind, "function", "public")) {
        const char *type = cut(&code, " ");
        const char *name = cut(&code, ":");
        return json_pack("{so so so}", "type", spell_type(job, type), "name",
                         spell_name(job, "function", name, strlen(name)), "items",
                         spell_declarations(job, code));
    }
    if (IS_ONE_OF(kind, "constant", "global", "let", "var", "set", "add", "ammo-list")) {
        const char *type = IS_ONE_OF(kind, "set", "add", "ammo-list") ? "" : cut(&code, " ");
        const char *name = cut(&code, " =");
        const char *role = IS_ONE_OF(kind, "constant")              ? kind
                           : IS_ONE_OF(kind, "global", "ammo-list") ? "global"
                                                                    : "variable";
        json_t *fields = json_pack("{so so}", "type", spell_type(job, type), "name",
                                   spell_name(job, role, name, strlen(name)));
        json_t *items = json_array();

        while (IS_ONE_OF(kind, "ammo-list") && *code) {
            json_array_append_new(
                items, json_pack("{so}", "value", spell_expression(job, cut(&code, ","))));
        }
        json_object_set_new(fields, "items", items);
        json_object_set_new(fields, "value", spell_value(job, type, code));
        return fields;
    }
    return json_pack("{so}", "value", spell_value(job, "", code));
}

static void translate_line(translator *job, char *line)
{
    line += strspn(line, " ");
    const char *kind = cut(&line, " ");

    if (!*kind) {
        job->blank_due = true;
    } else if (IS_ONE_OF(kind, "//")) {
        write_comment(job, line);
    } else {
        job->depth -= IS_ONE_OF(kind, "end");
        write_code(job, fill(job, kind, read_statement(job, kind, line)));
        job->depth += IS_ONE_OF(kind, "function", "public", "while", "repeat");
    }
}

/* The language's own opening or closing, which may depend on features too. */
static void write_frame(translator *job, const char *part, const json_t *values)
{
    builder text;
    export_expand(member(job->language, part, ""), values, start_text(&text));
    write_code(job, finish_text(&text));
}

void export_translate(char *program, const json_t *language, const json_t *values, FILE *out)
{
    translator job = {.language = language,
                      .records = must_have(json_object()),
                      .many = json_is_true(json_object_get(values, "many")),
                      .out = out};
    char *head = text_format("%s", member(values, "head", ""));
    const int depth = (int)json_integer_value(json_object_get(language, "depth"));

    for (char *rest = head; *rest;) {
        write_comment(&job, cut(&rest, "\n"));
    }
    job.blank_due = true;
    write_frame(&job, "head", values);
    job.depth = depth;
    job.has_lines = depth == 0;
    while (*program) {
        translate_line(&job, cut(&program, "\n"));
    }
    job.depth = 0;
    job.blank_due = depth == 0;
    write_frame(&job, "tail", values);
    json_decref(job.records);
    free(head);
}
