#include "columns.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define NO_AXIS (-1)

/// Every word that a coordinate's column may have in its name. Any other could change its meaning: "x_ft", "wind x".
static const struct column_word {
    const char *spellings; ///< With spaces between.
    int axis;
    const char *unit;
} column_words[] = {
    {"x east easting", 0, NULL},
    {"y north northing", 1, NULL},
    {"z up", 2, NULL},
    {"m metres meters", NO_AXIS, ""},
    {"km kilometres kilometers", NO_AXIS, "km"},
    {"cm", NO_AXIS, "cm"},
    {"mm", NO_AXIS, "mm"},
    {"pos position coord coordinate point world", NO_AXIS, NULL},
};

static const struct column_word *find_column_word(const char *word, size_t length) {
    if (!isalpha((unsigned char)*word)) // As in every row of numbers.
        return NULL;
    for (size_t n = 0; n < COUNT(column_words); n++)
        for (const char *spelling = column_words[n].spellings; *spelling;) {
            const size_t size = strcspn(spelling, " ");
            if (size == length && strncasecmp(word, spelling, length) == 0)
                return &column_words[n];
            spelling += size + (spelling[size] == ' ');
        }
    return NULL;
}

static int axis_named(const char *name, const char **unit) {
    int axis = NO_AXIS;
    *unit = "";
    while (*name) {
        size_t length = 0;
        while (isalnum((unsigned char)name[length]) || (unsigned char)name[length] >= 0x80)
            length++;
        const struct column_word *word = find_column_word(name, length);
        if (length > 0 && (!word || (word->axis != NO_AXIS && axis != NO_AXIS && word->axis != axis)))
            return NO_AXIS;
        if (word) {
            axis = word->axis != NO_AXIS ? word->axis : axis;
            *unit = word->unit ? word->unit : *unit;
        }
        name += length > 0 ? length : 1;
    }
    return axis;
}

header read_header(const field_list *fields) {
    header found = {.count = fields->count};
    for (size_t index = 0; index < fields->count; index++) {
        const char *unit;
        const int axis = axis_named(fields->items[index], &unit);
        if (axis == NO_AXIS)
            continue;
        if (found.axes[axis].is_there)
            return (header){0};
        found.axes[axis] = (column){true, index, unit};
    }
    return found.axes[0].is_there && found.axes[1].is_there ? found : (header){0};
}

esk_status check_row_width(const field_list *fields, size_t column_count, esk_error *error) {
    if (fields->count > column_count)
        return REFUSE(error, "it has %zu values, and the header has %zu; write decimals with a point", fields->count,
                      column_count);
    return ESK_OK;
}

esk_status excuse_as_title(table_title *title, size_t number, bool could_be_title, const char *names,
                           esk_error *error) {
    const esk_status status = locate_failure(error, "line %zu", number);
    if (!could_be_title || number > MOST_TITLE_LINES)
        return title->is_there ? check_title(title, error) : status;
    if (!title->is_there)
        set_failure(&title->fault, status, "%.900s; a header names %s", error->message, names);
    title->is_there = true;
    return ESK_OK;
}

esk_status check_title(const table_title *title, esk_error *error) {
    if (!title->is_there)
        return ESK_OK;
    *error = title->fault;
    return error->status;
}
