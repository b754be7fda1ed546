// Editing the document's text: a caret, a selection and the keys. Lines wrap, in a face whose letters have one width.
#ifndef VIEW_EDITOR_H
#define VIEW_EDITOR_H

#include "document.h"
#include "ui/input.h"

/// The columns by which the later rows of a line are set in.
#define WRAP_INDENT 2

/// Part of a line, as wide as the pane at most.
typedef struct text_row {
    size_t begin, end;
    int line;   ///< Counted from 1.
    int indent; ///< 0 for the first row of a line.
} text_row;

/// Starts zeroed.
typedef struct editor {
    size_t caret, anchor; ///< Bytes of the text. What lies between them is selected.
    bool has_focus;
    bool must_show_caret;
    bool shows_problem; ///< Whether a message was under a line in the last pass.
    float scroll;       ///< In points.

    text_row *rows;
    size_t row_count, row_room;
    int columns, page_rows;
    unsigned text_version; ///< That the rows are of.
} editor;

/// Wraps the text, if it or the width has changed, and keeps the caret within it.
void editor_wrap(editor *pen, const document *work, int columns);

/// The next character's place, or with -1 the last one's.
size_t step_character(const char *text, size_t place, int direction);

/// The row that holds a byte.
size_t editor_row_of(const editor *pen, size_t place);

/// The column of a byte in a row, and the byte in a column.
int column_in_row(const char *text, const text_row *row, size_t place);
size_t place_in_row(const char *text, const text_row *row, int column);

/// Selects the word at the caret.
void editor_select_word(editor *pen, const document *work);

/// Puts the caret where a message points. Both count from 1.
void editor_go_to(editor *pen, const document *work, int line, int column);

/// Puts text in place of the selection.
void editor_insert(editor *pen, document *work, const char *piece);

/// Follows a key, or typed text. Returns whether the text has changed.
bool editor_type(editor *pen, document *work, const input *keys);

static inline bool is_word_byte(char byte) {
    return SDL_isalnum((unsigned char)byte) || byte == '_' || (unsigned char)byte >= 0x80;
}

static inline bool is_quote(char byte) {
    return byte == '"' || byte == '\'';
}

/// From an opening one; or if there is none, to the end of its line.
static inline size_t length_to_closing_quote(const char *quote) {
    return 1 + strcspn(quote + 1, (char[]){*quote, '\n', '\0'});
}

#endif
