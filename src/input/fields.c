#include "input/fields.h"

#include "input/cell.h"
#include "input/words.h"

#include <stdio.h>
#include <string.h>

enum { DEEPEST = 8, LONGEST_UNIT = 12 };

typedef struct label {
    bref_slice text;
    uint32_t hash; /* of its last word, without digits; 0 for no label */
} label;

typedef struct scanner {
    bref_fields *out;
    const char *at;
    label pending; /* the words since the last value or mark */
    char assigned; /* '=' or ':' if that followed them */
    label scope;   /* the "Loc" of "Loc: X=1 Y=2" */
    label brackets[DEEPEST];
    size_t depth;
    uint32_t key; /* of the last value */
    bref_joint joint;
    bool in_quotes;
} scanner;

static bool ends_word(char c)
{
    static const bool ENDS[256] = {
        ['\0'] = 1, [' '] = 1, ['\t'] = 1, ['='] = 1, [':'] = 1, [','] = 1, [';'] = 1,
        ['|'] = 1,  ['('] = 1, [')'] = 1,  ['['] = 1, [']'] = 1, ['{'] = 1, ['}'] = 1,
        ['<'] = 1,  ['>'] = 1, ['"'] = 1,  ['#'] = 1, ['\''] = 1};
    return ENDS[(unsigned char)c];
}

static const char *word_end(const char *at)
{
    while (!ends_word(*at)) {
        at++;
    }
    return at;
}

static char mark_after(const char *at)
{
    while (*at == ' ') {
        at++;
    }
    return *at;
}

static bool is_assignment(char mark)
{
    return mark == '=' || mark == ':';
}

static bref_slice slice(const char *start, const char *end)
{
    return (bref_slice){start, (size_t)(end - start)};
}

typedef struct short_word {
    char text[32];
} short_word;

static short_word copy_word(bref_slice word)
{
    short_word copy = {""};
    memcpy(copy.text, word.start, word.length < sizeof copy.text ? word.length : 0);
    return copy;
}

static void forget_name(scanner *s, bref_joint joint)
{
    s->pending = (label){0};
    s->assigned = 0;
    s->joint = joint;
}

static void add_field(scanner *s, bref_slice value, bool is_word)
{
    const label bracket =
        s->depth > 0 && s->depth <= DEEPEST ? s->brackets[s->depth - 1] : (label){0};
    const label parent = s->scope.hash && s->pending.text.length == 1 ? s->scope : bracket;
    bref_fields *out = s->out;

    s->key = s->pending.hash ? bref_hash_step(parent.hash, s->pending.hash)
                             : bref_hash_step(s->key, parent.hash + 1);
    if (out->count < BREF_TABLE_MAX_COLUMNS) {
        out->fields[out->count] = (bref_line_field){.key = s->key,
                                                    .value = value,
                                                    .name = s->pending.text,
                                                    .parent = parent.text,
                                                    .joint = s->joint,
                                                    .in_brackets = s->depth > 0,
                                                    .is_word = is_word};
    }
    out->count++;
    forget_name(s, BREF_JOINT_BLANK);
}

static bool is_unit(bref_fields *fields, bref_slice word)
{
    if (word.length == 0 || word.length > LONGEST_UNIT) {
        return false;
    }
    const uint32_t hash = bref_hash_text(BREF_HASH_START, word.start, word.length);
    const size_t slot = hash % BREF_UNIT_MEMO;
    if (fields->memo[slot].hash != hash) {
        fields->memo[slot].hash = hash;
        fields->memo[slot].is_unit = bref_is_unit(copy_word(word).text);
    }
    return fields->memo[slot].is_unit;
}

static const char *skip_digits(const char *at)
{
    while (bref_is_digit(*at)) {
        at++;
    }
    return at;
}

static const char *skip_sign(const char *at)
{
    return at + (*at == '-' || *at == '+' ? 1 : *at == '\xE2' && strncmp(at, "−", 3) == 0 ? 3 : 0);
}

static bool starts_number(const char *at)
{
    at = skip_sign(at);
    return bref_is_digit(at[*at == '.']);
}

/* A comma is no decimal mark in "1,2,3" or "1,2.5", nor alone in brackets: "(3,4)". */
static bool is_decimal_comma(const scanner *s, const char *comma)
{
    const char *end = skip_digits(comma + 1);
    const bool in_list = s->joint == BREF_JOINT_COMMA && s->at[-1] == ',';
    const bool fills_bracket = s->depth > 0 && s->joint == BREF_JOINT_OTHER && !s->pending.hash &&
                               (*end == ')' || *end == ']');
    return s->out->decimal_commas && end > comma + 1 && *end != '.' &&
           !(*end == ',' && starts_number(end + 1)) && !in_list && !fills_bracket;
}

/* A date, a time of day, a version; or, after '=', a value such as the id 3af. */
static void skip_code(scanner *s, const char *from)
{
    const char *start = s->at;
    for (s->at = word_end(from); *s->at == ':' && bref_is_digit(s->at[1]);) {
        s->at = word_end(s->at + 1);
    }
    if (s->assigned == '=') {
        add_field(s, slice(start, s->at), true);
    }
    forget_name(s, BREF_JOINT_OTHER);
}

static void scan_number(scanner *s)
{
    const char *end = skip_digits(skip_sign(s->at));
    if (*end == '.' || (*end == ',' && is_decimal_comma(s, end))) {
        end = skip_digits(end + 1);
    }
    if ((*end == 'e' || *end == 'E') && bref_is_digit(*skip_sign(end + 1))) {
        end = skip_digits(skip_sign(end + 1));
    }
    const char *unit = end + (*end == ' ' && !starts_number(end + 1));
    const char *unit_end = *end == '"' && !s->in_quotes ? end + 1 : word_end(unit);
    if (unit_end > unit && !(unit > end && is_assignment(mark_after(unit_end))) &&
        is_unit(s->out, slice(unit, unit_end))) {
        end = unit_end;
    } else if (*end == '#' && end[-1] == '.') { /* 1.#INF */
        end = word_end(end + 1);
    } else if (!ends_word(*end) || (*end == ':' && bref_is_digit(end[1]))) {
        skip_code(s, end);
        return;
    }
    add_field(s, slice(s->at, end), false);
    s->at = end;
}

static uint32_t hash_of_name(bref_slice word)
{
    uint32_t hash = BREF_HASH_START;
    for (size_t i = 0; i < word.length; i++) {
        hash = bref_is_digit(word.start[i])
                   ? hash
                   : bref_hash_step(hash, (uint8_t)bref_lower(word.start[i]));
    }
    return hash | 1;
}

static void take_name(scanner *s, bref_slice word, char next)
{
    const int axis = word.length == 1 ? bref_lower(*word.start) : 0;
    const bool is_axis = axis >= 'x' && axis <= 'z';
    const bool follows_words = s->pending.hash && !s->assigned && !is_axis;
    /* "Player pos" is another field than "Bullet pos", but "Fired pos" is not. */
    const bool is_anothers =
        follows_words && bref_word_among(copy_word(s->pending.text).text, BREF_BYSTANDER_WORDS);
    const bool extends = is_anothers || (follows_words && next != '=');

    s->scope = !is_axis ? (label){0} : s->pending.hash || axis == 'x' ? s->pending : s->scope;
    s->pending = (label){extends ? slice(s->pending.text.start, word.start + word.length) : word,
                         hash_of_name(word) + (is_anothers ? 2 * s->pending.hash : 0)};
    s->assigned = 0;
    s->joint = BREF_JOINT_OTHER;
}

/* The "Vector3" of "pos: Vector3 { x: 1 }", which is not the name. */
static bool is_type(bref_slice word, char next)
{
    if (word.length < strlen("vec") || (next != '(' && next != '{')) {
        return false;
    }
    char lower[sizeof(short_word)] = "";
    for (size_t i = 0; i < word.length && i + 1 < sizeof lower; i++) {
        lower[i] = bref_lower(word.start[i]);
    }
    return strstr(lower, "vec") || strstr(lower, "point") || strstr(lower, "array") ||
           strstr(lower, "float") || strstr(lower, "tensor");
}

/* "Bullet_12", "shot3". */
static bool is_numbered_shot(bref_slice word)
{
    if (!bref_is_digit(word.start[word.length - 1])) {
        return false;
    }
    bref_plain_word stem = bref_word_plain(copy_word(word).text);
    stem.text[strcspn(stem.text, "0123456789")] = '\0';
    return bref_word_among(stem.text, BREF_PROJECTILE_WORDS);
}

static bool is_not_finite(bref_slice word)
{
    const char first = bref_lower(*skip_sign(word.start));
    return (first == 'n' || first == 'i' || first == '\xE2') &&
           bref_is_not_finite(skip_sign(copy_word(word).text));
}

static void scan_word(scanner *s)
{
    const bref_slice word = slice(s->at, word_end(s->at));
    const char next = mark_after(s->at += word.length);

    if (is_not_finite(word) && !is_assignment(next)) {
        add_field(s, word, false);
        s->at += strncmp(s->at, "(ind)", strlen("(ind)")) == 0 ? strlen("(ind)") : 0;
    } else if (is_type(word, next)) {
        return;
    } else if (s->assigned == '=' && next != '=') {
        add_field(s, word, true);
    } else if (next != '=' && is_numbered_shot(word)) {
        take_name(s, slice("id", &"id"[2]), '=');
        add_field(s, word, true);
    } else if (bref_is_letter(*word.start) || word.length > 2) {
        take_name(s, word, next);
    }
}

/* A string is a name or a value. One that holds a message or a vector is scanned like the rest. */
static void scan_quote(scanner *s)
{
    const char *start = s->at + 1;
    const char *end = s->in_quotes ? NULL : strchr(start, *s->at);
    const bool is_name = end && mark_after(end + 1) == ':';
    const size_t length = end ? (size_t)(end - start) : 0;
    const bool holds_fields =
        memchr(start, '=', length) ||
        (memchr(start, ',', length) && (starts_number(start) || strchr("([<", *start)));

    if (is_name) {
        forget_name(s, BREF_JOINT_OTHER);
        take_name(s, slice(start, end), ':');
    } else if (end && s->assigned && !holds_fields) {
        add_field(s, slice(start, end), !starts_number(start) || memchr(start, ':', length));
    } else {
        s->in_quotes = end != NULL;
        end = s->at;
    }
    s->at = end + 1;
}

static void open_bracket(scanner *s, const char *text)
{
    const char *inside = s->at + 1;
    if (s->at > text && s->at[-1] == ']') { /* Unreal's count of frames: "[date][ 45]" */
        const char *end = inside + strspn(inside, " 0123456789");
        inside = *end == ']' ? end : inside;
    }
    if (s->pending.hash && !s->assigned && !starts_number(inside)) { /* "Range (yd): 100" */
        const char *end = word_end(inside);
        if ((*end == ')' || *end == ']') && is_assignment(mark_after(end + 1))) {
            s->at = end + 1;
            s->pending.text = slice(s->pending.text.start, s->at);
            return;
        }
    }
    if (s->depth < DEEPEST) {
        s->brackets[s->depth] =
            s->pending.hash || s->depth == 0 ? s->pending : s->brackets[s->depth - 1];
    }
    s->depth++;
    s->at = inside;
    forget_name(s, BREF_JOINT_OTHER);
}

static void scan_mark(scanner *s)
{
    const char mark = *s->at++;
    if (is_assignment(mark)) {
        s->assigned = (char)(s->pending.hash ? mark : 0);
        s->joint = BREF_JOINT_OTHER;
    } else if (mark == ',' || mark == ';') {
        forget_name(s, s->joint == BREF_JOINT_BLANK ? BREF_JOINT_COMMA : BREF_JOINT_OTHER);
    } else if (mark != ' ' && mark != '\t' && mark != '#') {
        s->depth -= s->depth > 0 && mark != '|';
        forget_name(s, BREF_JOINT_OTHER);
    }
}

void bref_fields_scan(bref_fields *fields, const char *text)
{
    scanner s = {.out = fields, .at = text};
    fields->count = 0;
    for (char c; (c = *s.at);) {
        if (starts_number(s.at)) {
            scan_number(&s);
        } else if (!ends_word(c)) {
            scan_word(&s);
        } else if (c == '"' || c == '\'') {
            scan_quote(&s);
        } else if (c == '(' || c == '[' || c == '{' || c == '<') {
            open_bracket(&s, text);
        } else {
            scan_mark(&s);
        }
    }
    fields->count = fields->count > BREF_TABLE_MAX_COLUMNS ? 0 : fields->count;
}
