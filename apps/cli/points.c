#include "points.h"

#include <esker/sample.h>

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"
#define LONGEST_NUMBER 120

/// Whether the mark could as well part thousands as begin decimals: "1,500" could, "0,500" and "1,5" could not.
static bool could_part_thousands(const char *number, const char *mark) {
    const char *first = number + strspn(number, "+-");
    return mark > first && mark - first <= 3 && *first != '0' && strspn(mark + 1, DIGITS) == 3;
}

/// Turns a decimal comma into a point, where the number or the lines before it show that it is one.
static esk_status settle_decimal_mark(point_reader *reader, char *number, esk_error *error) {
    char *comma = strchr(number, ','), *point = strchr(number, '.');
    if (comma && (point || strpbrk(comma + 1, ", ")))
        return REFUSE(error, "'%s' is not one plain number; write it without separators between thousands", number);
    if (comma && could_part_thousands(number, comma) && !reader->saw_decimal_comma)
        return REFUSE(error, "the comma in '%s' could mark decimals or thousands; use a decimal point, or no mark",
                      number);
    if (point && could_part_thousands(number, point) && reader->saw_decimal_comma)
        return REFUSE(error, "after decimal commas, the point in '%s' could mark thousands; use one kind of mark",
                      number);
    reader->saw_decimal_point |= point != NULL;
    reader->saw_decimal_comma |= comma != NULL;
    if (comma)
        *comma = '.';
    return ESK_OK;
}

static esk_status read_coordinate(point_reader *reader, const char *field, const char *unit, double *value,
                                  esk_error *error) {
    // A unit may stand apart from its number.
    size_t digits = strlen(field);
    while (digits > 0 && isalpha((unsigned char)field[digits - 1]))
        digits--;
    unit = field[digits] ? field + digits : unit;
    while (digits > 0 && field[digits - 1] == ' ')
        digits--;
    char number[LONGEST_NUMBER + 1];
    if (snprintf(number, sizeof number, "%.*s%s", (int)digits, field, unit) > LONGEST_NUMBER || digits == 0)
        return *field ? REFUSE(error, "'%.40s' is not a number", field) : REFUSE(error, "a coordinate is missing");
    TRY(settle_decimal_mark(reader, number, error));
    TRY(esk_parse_number(number, ESK_UNIT_LENGTH, value, error));
    if (!(fabs(*value) <= ESK_MAX_COORDINATE))
        return REFUSE(error, "'%s' is past the limit of 1e9 m from the origin", field);
    return ESK_OK;
}

static esk_status read_named_columns(point_reader *reader, const field_list *fields, double position[3],
                                     esk_error *error) {
    TRY(check_row_width(fields, reader->header.count, error));
    for (int axis = 0; axis < 2 + reader->needs_z; axis++) {
        const column *place = &reader->header.axes[axis];
        if (place->is_there)
            TRY(read_coordinate(reader, place->index < fields->count ? fields->items[place->index] : "", place->unit,
                                &position[axis], error));
    }
    return ESK_OK;
}

static esk_status read_plain_columns(point_reader *reader, const field_list *fields, double position[3],
                                     esk_error *error) {
    if (fields->count < 2 || fields->count > 3)
        return REFUSE(
            error, "expected X,Y or X,Y,Z, and found %zu value%s%s", fields->count, fields->count == 1 ? "" : "s",
            fields->count > 3 ? "; write decimals with a point, or name the columns x and y in a header" : "");
    for (size_t axis = 0; axis < fields->count; axis++)
        TRY(read_coordinate(reader, fields->items[axis], "", &position[axis], error));

    // "1,5,2" among pairs is more likely 1.5 and 2 than a z that this layer has no use for.
    const bool is_odd = reader->first_count > 0 && fields->count != reader->first_count && !reader->needs_z;
    if (fields->separator == ',' && !reader->saw_decimal_point && (is_odd || fields->is_unevenly_spaced))
        return REFUSE(error, "a comma here may be a decimal comma; write decimals with a point, and every point alike");
    return ESK_OK;
}

esk_status read_point(char *text, double position[3], esk_error *error) {
    point_reader reader = {0};
    field_list fields;
    position[2] = 0;
    TRY(split_fields(text, &fields, error));
    return read_plain_columns(&reader, &fields, position, error);
}

static esk_status read_line_fields(point_reader *reader, char *line, double position[3], bool *is_point,
                                   esk_error *error) {
    char *comment = past_comment_mark(line);
    field_list fields;
    const esk_status status = split_fields(comment ? comment : line, &fields, error);
    if (status != ESK_OK)
        return comment ? ESK_OK : status;
    const header found = read_header(&fields);
    // NumPy writes a header as a comment, but a sentence that mentions x and y is not one.
    const bool is_prose = comment && (reader->first_count > 0 || (fields.separator == ' ' && found.count > 3));
    if (found.count > 0 && !is_prose) {
        reader->header = found;
        reader->title.is_there = false;
        return ESK_OK;
    }
    if (comment || fields.count == 0)
        return ESK_OK;
    position[2] = 0;
    TRY(reader->header.count > 0 ? read_named_columns(reader, &fields, position, error)
                                 : read_plain_columns(reader, &fields, position, error));
    reader->first_count = reader->first_count > 0 ? reader->first_count : fields.count;
    *is_point = true;
    return ESK_OK;
}

/// A title does not begin like a number.
static bool could_be_title(const point_reader *reader, const char *line) {
    const char *start = line + strspn(line, " \t\"'([+-.");
    return reader->first_count == 0 && reader->header.count == 0 &&
           (reader->title.is_there || !isdigit((unsigned char)*start));
}

esk_status read_point_line(point_reader *reader, size_t number, char *line, double position[3], bool *is_point,
                           esk_error *error) {
    const bool is_excusable = could_be_title(reader, line);
    *is_point = false;
    if (read_line_fields(reader, line, position, is_point, error) == ESK_OK)
        return *is_point ? check_title(&reader->title, error) : ESK_OK;
    return excuse_as_title(&reader->title, number, is_excusable, "one column x and one y", error);
}
