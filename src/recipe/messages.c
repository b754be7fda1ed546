// Messages that show where in a recipe a mistake is.
#include "recipe/source.h"

#include <string.h>

/// Of a long line, a message shows this many characters before the caret, and this many in all.
#define SHOWN_BEFORE 60
#define SHOWN_IN_ALL 100

#define LONGEST_LISTING 24

static bool ends_line(char byte) {
    return byte == '\n' || byte == '\r' || byte == '\0';
}

int esk_line_number(const esk_source *source, uint32_t offset) {
    int line = 1;
    for (uint32_t at = 0; at < offset; at++)
        line += source->text[at] == '\n' || (source->text[at] == '\r' && source->text[at + 1] != '\n');
    return line;
}

/// Tabs and controls become spaces, which keeps the caret in line and a terminal from obeying them.
static void show_character(esk_error *error, const char *at, uint32_t *length) {
    const uint32_t character = esk_character_at(at, length);
    const bool is_control = character < 0x20 || (character >= 0x7f && character <= 0xa0);
    esk_error_append(error, "%.*s", is_control ? 1 : (int)*length, is_control ? " " : at);
}

static void show_line(esk_error *error, const esk_source *source, uint32_t start, int column, esk_span span) {
    const int skipped = ESK_MAX(column - 1 - SHOWN_BEFORE, 0);
    uint32_t at = start, length;
    for (int i = 0; i < skipped; i++, at += length)
        esk_character_at(source->text + at, &length);
    esk_error_append(error, "\n    %s", skipped ? "..." : "");
    int marked = 0;
    for (int shown = 0; shown < SHOWN_IN_ALL && !ends_line(source->text[at]); shown++, at += length) {
        show_character(error, source->text + at, &length);
        marked += at >= span.begin && at < span.end;
    }
    esk_error_append(error, "%s\n    %*s^", ends_line(source->text[at]) ? "" : "...",
                     column - 1 - skipped + (skipped ? 3 : 0), "");
    for (int i = 1; i < marked; i++)
        esk_error_append(error, "~");
}

void esk_error_at(esk_error *error, esk_status status, const esk_source *source, esk_span span, const char *format,
                  ...) {
    if (!error)
        return;
    uint32_t start = span.begin;
    int column = 1;
    for (; start > 0 && !ends_line(source->text[start - 1]); start--)
        column += ((unsigned char)source->text[start - 1] & 0xc0) != 0x80;
    const int line = esk_line_number(source, span.begin);

    esk_error_set(error, status, "%s:%d:%d: ", source->name, line, column);
    error->line = line;
    error->column = column;
    va_list arguments;
    va_start(arguments, format);
    esk_error_append_list(error, format, arguments);
    va_end(arguments);
    show_line(error, source, start, column, span);
}

bool esk_error_suggest(esk_error *error, const esk_suggestion *suggestion) {
    if (!suggestion->best)
        return false;
    const bool is_case = esk_same_but_for_case(suggestion->typed, suggestion->best);
    esk_error_append(error, "\n%sdid you mean '%s'?", is_case ? "letter case matters: " : "", suggestion->best);
    return true;
}

void esk_error_list(esk_error *error, size_t index, const char *name) {
    if (index <= LONGEST_LISTING)
        esk_error_append(error, "%s%s", index > 0 ? ", " : "", index < LONGEST_LISTING ? name : "...");
}
