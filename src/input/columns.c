#include "input/columns.h"

#include "game/ticker.h"
#include "input/table_cell.h"
#include "input/words.h"

#include <stdio.h>
#include <string.h>

/* Headings in lower case, with only their letters and digits. Earlier ones win. */
static const struct {
    const char *name, *headings;
} ROLES[ROLE_COUNT] = {
    [ROLE_X] = {"x", "|x|px|posx|xpos|positionx|xposition|locx|locationx|rx|"},
    [ROLE_Y] = {"y", "|y|py|posy|ypos|positiony|yposition|locy|locationy|ry|"},
    [ROLE_Z] = {"z", "|z|pz|posz|zpos|positionz|zposition|locz|locationz|rz|"},
    [ROLE_VX] = {"vx", "|vx|velx|xvel|velocityx|xvelocity|linearvelocityx|"},
    [ROLE_VY] = {"vy", "|vy|vely|yvel|velocityy|yvelocity|linearvelocityy|"},
    [ROLE_VZ] = {"vz", "|vz|velz|zvel|velocityz|zvelocity|linearvelocityz|"},
    [ROLE_TICK] = {"tick", "|tick|ticks|frame|step|ticknumber|framenumber|framecount|n|i|"},
    [ROLE_TIME] = {"t", "|t|time|tof|timeofflight|flighttime|elapsed|elapsedtime|timestamp|"
                        "seconds|simtime|fixedtime|"},
    [ROLE_RANGE] = {"range", "|range|distance|dist|rng|"},
    [ROLE_PATH] = {"path", "|path|trajectory|bulletpath|height|traj|"},
    [ROLE_DROP] = {"drop", "|drop|bulletdrop|totaldrop|"},
    [ROLE_HOLD] = {"hold", "|hold|totalcomeup|comeup|holdover|elevation|elev|"},
    [ROLE_WINDAGE] = {"windage", "|windage|totalwinddrift|winddrift|drift|deflection|wind|"},
    [ROLE_SPEED] = {"speed", "|speed|velocity|vel|v|"},
};

/* The role that a name asks for, and how good a name it is for that: lower is better. */
static bref_role role_of(const char *name, size_t *rank)
{
    char plain[40] = "|";
    size_t length = 1;
    for (; *name && length < sizeof plain - 2; name++) {
        const char c = bref_lower(*name);
        if (bref_is_digit(c) || (c >= 'a' && c <= 'z')) {
            plain[length++] = c;
        }
    }
    plain[length] = '|';
    for (bref_role role = 0; role < ROLE_COUNT; role++) {
        const char *found = strstr(ROLES[role].headings, plain);
        if (found) {
            *rank = (size_t)(found - ROLES[role].headings);
            return role;
        }
    }
    return ROLE_COUNT;
}

static const char *role_name(size_t index, const void *unused)
{
    (void)unused;
    return index < ROLE_COUNT ? ROLES[index].name : NULL;
}

/* `meaning` is a role with its unit, if any: "x:cm", "x_cm", "x (cm)". */
static bref_status assign(bref_columns *columns, bref_column *column, char *meaning,
                          bref_error *err)
{
    char *colon = strchr(meaning, ':');
    if (colon) {
        *colon = '\0';
    }
    bref_column named = {0};
    bref_column_name(&named, meaning, colon ? colon + 1 : "");
    size_t rank = 0;
    size_t role = role_of(named.name, &rank);
    if (role == ROLE_COUNT) {
        BREF_TRY(bref_choose_word(named.name, role_name, NULL, &role, err));
    }
    if (columns->of[role]) {
        return bref_fail(err, BREF_ERR_INPUT, "two columns are given as '%s'", ROLES[role].name);
    }
    columns->of[role] = column;
    if (*named.unit) {
        memcpy(column->unit, named.unit, sizeof named.unit);
    }
    return BREF_OK;
}

/* Marks in `settled` the columns that the mapping speaks of: all, if it goes by position. */
static bref_status apply_mapping(bref_columns *columns, const char *mapping, bool *settled,
                                 bref_error *err)
{
    bref_table *table = &columns->table;
    for (size_t position = 0; mapping; position++) {
        char item[160];
        const size_t length = strcspn(mapping, ",");
        snprintf(item, sizeof item, "%.*s", (int)length, mapping);
        mapping = mapping[length] ? mapping + length + 1 : NULL;

        size_t index = position;
        char *meaning = strchr(item, '=');
        if (meaning) {
            *meaning++ = '\0';
            const bref_column *found = bref_table_find(table, bref_trim(item));
            if (!found) {
                return bref_fail(err, BREF_ERR_INPUT, "there is no column '%s'", item);
            }
            index = (size_t)(found - table->columns);
            settled[index] = true;
        } else if (position >= table->column_count) {
            return bref_fail(err, BREF_ERR_INPUT, "the table has only %zu", table->column_count);
        } else {
            memset(settled, true, table->column_count);
        }
        meaning = bref_trim(meaning ? meaning : item);
        if (*meaning && strcmp(meaning, "-") != 0 && strcmp(meaning, "_") != 0) {
            BREF_TRY(assign(columns, &table->columns[index], meaning, err));
        }
    }
    return BREF_OK;
}

/* Of two columns for one role, a length is better than an angle, and then the better name. */
static bref_status choose_by_heading(bref_columns *columns, const bool *settled, bref_role role,
                                     bref_error *err)
{
    const bref_table *table = &columns->table;
    const bref_column *twin = NULL;
    size_t best = SIZE_MAX;
    for (size_t k = 0; k < table->column_count; k++) {
        const bref_column *column = &table->columns[k];
        size_t rank = 0;
        bref_unit unit;
        if (settled[k] || role_of(column->name, &rank) != role) {
            continue;
        }
        rank += bref_unit_find(column->unit, BREF_ANGLE, &unit) ? 1000 : 0;
        if (rank < best) {
            best = rank;
            columns->of[role] = column;
            twin = NULL;
        } else if (rank == best && bref_same_word(column->unit, columns->of[role]->unit)) {
            twin = column;
        }
    }
    return twin ? bref_fail(err, BREF_ERR_INPUT,
                            "%s:%d: two columns are called '%s': say which is meant with --columns",
                            table->path, table->header_line, twin->heading)
                : BREF_OK;
}

/* The layouts of a log that its width alone tells. */
static const char *usual_mapping(size_t width)
{
    return width == 3   ? "t,x,y"
           : width == 4 ? "t,x,y,z"
           : width == 5 ? "t,x,y,vx,vy"
           : width == 7 ? "t,x,y,z,vx,vy,vz"
                        : NULL;
}

static bref_status choose_kind(bref_columns *columns, bref_error *err)
{
    const bref_column **of = columns->of;
    const bool sighted = of[ROLE_PATH] || of[ROLE_DROP] || of[ROLE_HOLD] || of[ROLE_WINDAGE];
    const int axes = !!of[ROLE_X] + !!of[ROLE_Y] + !!of[ROLE_Z];
    const bool is_log = axes >= 2 && (of[ROLE_TIME] || of[ROLE_TICK]);

    columns->is_card =
        of[ROLE_RANGE] && (sighted || (!is_log && (of[ROLE_SPEED] || of[ROLE_TIME])));
    if (!columns->is_card && !is_log) {
        const bref_table *table = &columns->table;
        return bref_fail(err, BREF_ERR_INPUT,
                         "%s:%d: a log needs the columns t (or tick), x and y; a range card needs "
                         "range and one of path, drop, hold, windage, speed and t. Name them in a "
                         "header, or with --columns",
                         table->path, table->header_line ? table->header_line : table->lines[0]);
    }
    for (bref_role role = 0; role < ROLE_COUNT; role++) {
        if (columns->is_card ? role < ROLE_TIME : role > ROLE_TIME) {
            of[role] = NULL;
        }
    }
    if (of[ROLE_PATH]) {
        of[ROLE_HOLD] = NULL;
    }
    return BREF_OK;
}

static void remark_on_unused(const bref_columns *columns, bref_remarks *assumptions)
{
    const bref_table *table = &columns->table;
    char list[160] = "";
    for (size_t k = 0; k < table->column_count; k++) {
        bref_role role = 0;
        while (role < ROLE_COUNT && columns->of[role] != &table->columns[k]) {
            role++;
        }
        if (role == ROLE_COUNT && *table->columns[k].heading && !strstr(list, "...")) {
            bref_append(list, sizeof list, "%s%.30s", *list ? ", " : "",
                        strlen(list) < 80 ? table->columns[k].heading : "...");
        }
    }
    if (*list) {
        bref_remark(assumptions, "These columns are not judged: %s.", list);
    }
    if (table->footer_line) {
        bref_remark(assumptions, "The text from line %d on is a footer.", table->footer_line);
    }
}

bref_status bref_columns_read(const char *path, const char *mapping, bref_columns *out,
                              bref_remarks *assumptions, bref_error *err)
{
    bool settled[BREF_TABLE_MAX_COLUMNS] = {false};
    *out = (bref_columns){0};
    BREF_TRY(bref_table_read(path, &out->table, err));
    if (!mapping && !out->table.header_line && (mapping = usual_mapping(out->table.column_count))) {
        bref_remark(assumptions, "There is no header: the columns are %s.", mapping);
    }
    if (apply_mapping(out, mapping, settled, err) != BREF_OK) {
        bref_error_prefix(err, "%s: columns: ", out->table.path);
        return BREF_ERR_INPUT;
    }
    for (bref_role role = 0; role < ROLE_COUNT; role++) {
        if (!out->of[role]) {
            BREF_TRY(choose_by_heading(out, settled, role, err));
        }
    }
    BREF_TRY(choose_kind(out, err));
    remark_on_unused(out, assumptions);
    return BREF_OK;
}

bool bref_column_could_be_float32(const bref_column *column, size_t count)
{
    for (size_t row = 0; row < count; row += 1 + count / 200) {
        const double value = column->values[row];
        if (fabs(value - bref_to_float32(value)) >
            1.001 * bref_column_rounding(column, value) + 1e-15 * fabs(value)) {
            return false;
        }
    }
    return true;
}
