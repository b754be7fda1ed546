#include "flight.h"

#include "columns.h"
#include "lines.h"
#include "render_options.h"
#include "system.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { CAMERA_VALUES = 5, LONGEST_VALUE = 200 };

typedef struct flight_reader {
    flight *way;
    bool saw_point, saw_comma; ///< In numbers that semicolons part.
    size_t column_count;       ///< 0 without a header.
    column columns[CAMERA_VALUES];
    table_title title;
    line_cutter lines;
} flight_reader;

/// The column of an angle, whose name may go on to say that it is in degrees.
static column angle_column(const field_list *fields, const char *angle) {
    for (size_t index = 0; index < fields->count; index++) {
        if (strncasecmp(fields->items[index], angle, strlen(angle)) != 0)
            continue;
        const char *unit = fields->items[index] + strlen(angle);
        unit += strspn(unit, " _([");
        if (!*unit || strncasecmp(unit, "deg", 3) == 0 || strncmp(unit, "°", strlen("°")) == 0)
            return (column){true, index, ""};
    }
    return (column){0};
}

/// Returns whether the fields name all five values.
static bool take_flight_header(flight_reader *reader, const field_list *fields) {
    const header found = read_header(fields);
    const column columns[CAMERA_VALUES] = {found.axes[0], found.axes[1], found.axes[2], angle_column(fields, "yaw"),
                                           angle_column(fields, "pitch")};
    for (size_t n = 0; n < CAMERA_VALUES; n++)
        if (!columns[n].is_there)
            return false;
    memcpy(reader->columns, columns, sizeof columns);
    reader->column_count = found.count, reader->title.is_there = false;
    return true;
}

/// Leaves a camera's values in their usual order, each in `texts` with its column's unit unless it has its own.
static esk_status pick_named_columns(const flight_reader *reader, field_list *fields,
                                     char texts[CAMERA_VALUES][LONGEST_VALUE], esk_error *error) {
    TRY(check_row_width(fields, reader->column_count, error));
    for (size_t n = 0; n < CAMERA_VALUES; n++) {
        const column *place = &reader->columns[n];
        const char *text = place->index < fields->count ? fields->items[place->index] : "";
        if (!*text)
            return REFUSE(error, "column %zu is empty", place->index + 1);
        const bool has_unit = isalpha((unsigned char)text[strlen(text) - 1]);
        if (snprintf(texts[n], LONGEST_VALUE, "%s%s", text, has_unit ? "" : place->unit) >= LONGEST_VALUE)
            return REFUSE(error, "'%.40s' is not a number", text);
    }
    for (fields->count = 0; fields->count < CAMERA_VALUES; fields->count++)
        fields->items[fields->count] = texts[fields->count];
    return ESK_OK;
}

/// Between semicolons a comma is a decimal mark, and a point in the same file may then stand for thousands.
static esk_status mend_decimal_commas(flight_reader *reader, const field_list *fields, esk_error *error) {
    for (size_t n = 0; n < fields->count && fields->separator == ';'; n++) {
        char *comma = strchr(fields->items[n], ',');
        reader->saw_point |= strchr(fields->items[n], '.') != NULL, reader->saw_comma |= comma != NULL;
        if (reader->saw_point && reader->saw_comma)
            return REFUSE(
                error,
                "with '%.40s', the numbers have both points and commas; use one for decimals, and none for thousands",
                fields->items[n]);
        if (comma)
            *comma = '.';
    }
    return ESK_OK;
}

static esk_status read_flight_camera(flight_reader *reader, field_list *fields, esk_error *error) {
    flight *way = reader->way;
    char texts[CAMERA_VALUES][LONGEST_VALUE];
    if (reader->column_count > 0)
        TRY(pick_named_columns(reader, fields, texts, error));
    if (way->count == MOST_FRAMES)
        return REFUSE(error, "it is past the limit of %d cameras", MOST_FRAMES);
    TRY(mend_decimal_commas(reader, fields, error));
    if ((way->count & (way->count - 1)) == 0)
        way->cameras = resize(way->cameras, 2 * way->count + 1, sizeof *way->cameras);
    camera_option *camera = &way->cameras[way->count];
    TRY(read_camera_fields(fields, camera, error));
    if (way->count++ > 0) // The shorter way round.
        camera->yaw -= 360 * round((camera->yaw - camera[-1].yaw) / 360);
    return ESK_OK;
}

/// NumPy writes a header as a comment, but a sentence that mentions the values is not one.
static esk_status read_flight_line(flight_reader *reader, char *line, esk_error *error) {
    char *comment = past_comment_mark(line);
    field_list fields;
    const esk_status status = split_fields(comment ? comment : trim(line), &fields, error);
    if (status != ESK_OK)
        return comment ? ESK_OK : status;
    const bool is_prose = comment && (reader->way->count > 0 || fields.count != CAMERA_VALUES);
    if (is_prose || take_flight_header(reader, &fields) || comment || fields.count == 0)
        return ESK_OK;
    return read_flight_camera(reader, &fields, error);
}

static esk_status take_flight_line(void *user, char *line, esk_error *error) {
    flight_reader *reader = user;
    const bool could_be_title = reader->way->count == 0 && reader->column_count == 0;
    if (read_flight_line(reader, line, error) == ESK_OK)
        return reader->way->count > 0 ? check_title(&reader->title, error) : ESK_OK;
    return excuse_as_title(&reader->title, reader->lines.lines_done + 1, could_be_title, "x, y, z, yaw and pitch",
                           error);
}

static esk_status read_flight_lines(flight_reader *reader, FILE *file, esk_error *error) {
    uint8_t bytes[4096];
    for (size_t size; (size = fread(bytes, 1, sizeof bytes, file)) > 0;)
        TRY(cut_lines(&reader->lines, bytes, size, error));
    if (ferror(file))
        return REFUSE(error, "it cannot be read: %s", strerror(errno));
    TRY(end_lines(&reader->lines, error));
    TRY(check_title(&reader->title, error));
    return reader->way->count > 0 ? ESK_OK : REFUSE(error, "it has no cameras; each line is X,Y,Z,YAW,PITCH");
}

esk_status read_flight(const char *path, flight *read, esk_error *error) {
    FILE *file = open_to_read(path);
    if (!file)
        return REFUSE(error, "cannot read '%.200s': %s", path, strerror(errno));
    flight_reader *reader = memset(resize(NULL, 1, sizeof *reader), 0, sizeof *reader);
    reader->way = read;
    reader->lines.take = take_flight_line, reader->lines.user = reader;
    const esk_status status = read_flight_lines(reader, file, error);
    free(reader);
    (void)fclose(file);
    return status == ESK_OK ? ESK_OK : locate_failure(error, "%.200s", path);
}

/// The spline of Catmull and Rom, `share` of the way from `b` to `c`.
static double along_spline(double a, double b, double c, double d, double share) {
    return b + share / 2 * (c - a + share * (2 * a - 5 * b + 4 * c - d + share * (3 * (b - c) + d - a)));
}

camera_option camera_in_flight(const flight *way, size_t frame, size_t frames) {
    const size_t last = way->count - 1, steps = frames > 1 ? frames - 1 : 1,
                 index = (size_t)((uint64_t)frame * last / steps);
    const double share = (double)((uint64_t)frame * last % steps) / (double)steps;
    const camera_option *b = &way->cameras[index], *a = b - (index > 0), *c = b + (index < last),
                        *d = c + (index + 1 < last);
    camera_option camera = *b;
    for (int axis = 0; axis < 3; axis++)
        camera.position[axis] =
            along_spline(a->position[axis], b->position[axis], c->position[axis], d->position[axis], share);
    camera.yaw = along_spline(a->yaw, b->yaw, c->yaw, d->yaw, share);
    camera.pitch = fmin(fmax(along_spline(a->pitch, b->pitch, c->pitch, d->pitch, share), -90), 90);
    return camera;
}
