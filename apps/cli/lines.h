// Cutting a stream of bytes into lines of UTF-8, however the text was saved: UTF-8 or UTF-16, with or without a
// byte-order mark, and with any kind of line end.
#ifndef CLI_LINES_H
#define CLI_LINES_H

#include "failure.h"

#define LONGEST_LINE 65535

/// Starts zeroed but for `take` and `user`.
typedef struct line_cutter {
    /// Gets each line, which it may change. A failure stops the stream.
    esk_status (*take)(void *user, char *line, esk_error *error);
    void *user;
    size_t lines_done;

    enum { ENCODING_UNKNOWN, ENCODING_UTF8, ENCODING_UTF16_LITTLE, ENCODING_UTF16_BIG } encoding;
    bool has_held_byte, follows_return;
    uint8_t held_byte;
    size_t length;
    char line[LONGEST_LINE + 1];
} line_cutter;

/// Takes the next bytes of the stream, which may stop anywhere.
esk_status cut_lines(line_cutter *cutter, const uint8_t *bytes, size_t size, esk_error *error);

/// Ends the stream, whose last line needs no line end.
esk_status end_lines(line_cutter *cutter, esk_error *error);

#endif
