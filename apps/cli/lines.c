#include "lines.h"

#include <string.h>

#define DOS_END_OF_FILE 0x1a

/// What word processors and spreadsheets put in place of plain characters.
static const struct {
    const char *typeset, *plain;
} look_alikes[] = {
    {"\ufeff", ""},  {"\u200b", ""},   {"\u00a0", " "},  {"\u202f", " "}, {"\u2009", " "}, {"\u2212", "-"},
    {"\u2013", "-"}, {"\u201c", "\""}, {"\u201d", "\""}, {"\u2018", "'"}, {"\u2019", "'"},
};

/// Replaces a look-alike that the line ends with.
static void simplify_line_end(line_cutter *cutter) {
    for (size_t n = 0; n < COUNT(look_alikes); n++) {
        const size_t size = strlen(look_alikes[n].typeset), plain_size = strlen(look_alikes[n].plain);
        if (cutter->length >= size && memcmp(cutter->line + cutter->length - size, look_alikes[n].typeset, size) == 0) {
            memcpy(cutter->line + cutter->length - size, look_alikes[n].plain, plain_size);
            cutter->length -= size - plain_size;
            return;
        }
    }
}

static esk_status finish_line(line_cutter *cutter, esk_error *error) {
    cutter->line[cutter->length] = '\0';
    cutter->length = 0;
    TRY(cutter->take(cutter->user, cutter->line, error));
    cutter->lines_done++;
    return ESK_OK;
}

static esk_status add_utf8_byte(line_cutter *cutter, unsigned byte, esk_error *error) {
    const bool completes_crlf = byte == '\n' && cutter->follows_return;
    cutter->follows_return = byte == '\r';
    if (completes_crlf || byte == DOS_END_OF_FILE)
        return ESK_OK;
    if (byte == '\n' || byte == '\r')
        return finish_line(cutter, error);
    if (byte == 0)
        return REFUSE(error, "line %zu holds a zero byte, so this is not text in UTF-8 or UTF-16",
                      cutter->lines_done + 1);
    if (cutter->length == LONGEST_LINE)
        return REFUSE(error, "line %zu is past the limit of %d bytes", cutter->lines_done + 1, LONGEST_LINE);
    cutter->line[cutter->length++] = (char)byte;
    if (byte >= 0x80)
        simplify_line_end(cutter);
    return ESK_OK;
}

/// No number is written with a surrogate pair, so each half may as well be the replacement character.
static esk_status add_utf16_unit(line_cutter *cutter, unsigned unit, esk_error *error) {
    if (unit < 0x80)
        return add_utf8_byte(cutter, unit, error);
    unit = unit >= 0xd800 && unit < 0xe000 ? 0xfffd : unit;
    if (unit >= 0x800)
        TRY(add_utf8_byte(cutter, 0xe0 | unit >> 12, error));
    TRY(add_utf8_byte(cutter, unit >= 0x800 ? 0x80 | (unit >> 6 & 0x3f) : 0xc0 | unit >> 6, error));
    return add_utf8_byte(cutter, 0x80 | (unit & 0x3f), error);
}

/// The first two bytes tell the encoding: they are a byte-order mark, or in UTF-16 one of them is zero.
static esk_status add_byte_pair(line_cutter *cutter, unsigned first, unsigned second, esk_error *error) {
    if (cutter->encoding == ENCODING_UNKNOWN && (second == 0 || (first == 0xff && second == 0xfe)))
        cutter->encoding = ENCODING_UTF16_LITTLE;
    if (cutter->encoding == ENCODING_UNKNOWN && (first == 0 || (first == 0xfe && second == 0xff)))
        cutter->encoding = ENCODING_UTF16_BIG;
    if (cutter->encoding != ENCODING_UNKNOWN)
        return add_utf16_unit(
            cutter, cutter->encoding == ENCODING_UTF16_BIG ? first << 8 | second : second << 8 | first, error);
    cutter->encoding = ENCODING_UTF8;
    TRY(add_utf8_byte(cutter, first, error));
    return add_utf8_byte(cutter, second, error);
}

esk_status cut_lines(line_cutter *cutter, const uint8_t *bytes, size_t size, esk_error *error) {
    for (const uint8_t *byte = bytes; byte < bytes + size; byte++) {
        if (cutter->encoding == ENCODING_UTF8) {
            TRY(add_utf8_byte(cutter, *byte, error));
            continue;
        }
        if (cutter->has_held_byte)
            TRY(add_byte_pair(cutter, cutter->held_byte, *byte, error));
        cutter->has_held_byte = !cutter->has_held_byte;
        cutter->held_byte = *byte;
    }
    return ESK_OK;
}

esk_status end_lines(line_cutter *cutter, esk_error *error) {
    if (cutter->has_held_byte && cutter->encoding != ENCODING_UNKNOWN)
        return REFUSE(error, "line %zu ends in half a UTF-16 character", cutter->lines_done + 1);
    if (cutter->has_held_byte)
        TRY(add_utf8_byte(cutter, cutter->held_byte, error));
    return cutter->length > 0 ? finish_line(cutter, error) : ESK_OK;
}
