// Cutting a recipe into tokens.
#ifndef ESK_RECIPE_TOKENS_H
#define ESK_RECIPE_TOKENS_H

#include "recipe/number.h"
#include "recipe/source.h"

#define ESK_MAX_NAME_LENGTH 64
#define ESK_MAX_STRING_LENGTH 1024

/// The operators come first, from the loosest to the tightest.
typedef enum esk_token_kind {
    ESK_TOKEN_EQUAL,
    ESK_TOKEN_UNEQUAL,
    ESK_TOKEN_LESS,
    ESK_TOKEN_AT_MOST,
    ESK_TOKEN_GREATER,
    ESK_TOKEN_AT_LEAST,
    ESK_TOKEN_PLUS,
    ESK_TOKEN_MINUS,
    ESK_TOKEN_TIMES,
    ESK_TOKEN_OVER,

    ESK_TOKEN_DEFINE,
    ESK_TOKEN_COMMA,
    ESK_TOKEN_COLON,
    ESK_TOKEN_OPEN,
    ESK_TOKEN_OPEN_LIST,

    // An expression can end with any of these, and with none above.
    ESK_TOKEN_CLOSE,
    ESK_TOKEN_CLOSE_LIST,
    ESK_TOKEN_DOT,
    ESK_TOKEN_NUMBER,
    ESK_TOKEN_NAME,
    ESK_TOKEN_STRING,
    ESK_TOKEN_LINE_END, ///< A semicolon, or a line's end where an expression could stop.
    ESK_TOKEN_END,
} esk_token_kind;

typedef struct esk_token {
    esk_token_kind kind;
    esk_span span;
    esk_span content;   ///< A string without its quotes; otherwise the span.
    esk_literal number; ///< For a number.
    bool starts_line;
} esk_token;

/// Starts as `(esk_scanner){.source = source, .last = ESK_TOKEN_LINE_END}`.
typedef struct esk_scanner {
    const esk_source *source;
    uint32_t at;
    int open_brackets;
    esk_token_kind last;
} esk_scanner;

esk_status esk_next_token(esk_scanner *scanner, esk_token *token, esk_error *error);

#endif
