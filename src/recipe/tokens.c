// Besides ASCII, this reads the quotes, dashes and signs that word processors and web pages put in its place.
#include "recipe/tokens.h"

#include <string.h>

/// Where one begins another, the longer is first.
static const struct {
    const char *text;
    esk_token_kind kind;
} token_symbols[] = {
    {"==", ESK_TOKEN_EQUAL},
    {"!=", ESK_TOKEN_UNEQUAL},
    {"<=", ESK_TOKEN_AT_MOST},
    {">=", ESK_TOKEN_AT_LEAST},
    {"<", ESK_TOKEN_LESS},
    {">", ESK_TOKEN_GREATER},
    {"+", ESK_TOKEN_PLUS},
    {"*", ESK_TOKEN_TIMES},
    {"/", ESK_TOKEN_OVER},
    {"=", ESK_TOKEN_DEFINE},
    {",", ESK_TOKEN_COMMA},
    {":", ESK_TOKEN_COLON},
    {"(", ESK_TOKEN_OPEN},
    {")", ESK_TOKEN_CLOSE},
    {"[", ESK_TOKEN_OPEN_LIST},
    {"]", ESK_TOKEN_CLOSE_LIST},
    {".", ESK_TOKEN_DOT},
    {";", ESK_TOKEN_LINE_END},
    {"\xc3\x97", ESK_TOKEN_TIMES},
    {"\xc3\xb7", ESK_TOKEN_OVER},
    {"\xe2\x89\xa0", ESK_TOKEN_UNEQUAL},
    {"\xe2\x89\xa4", ESK_TOKEN_AT_MOST},
    {"\xe2\x89\xa5", ESK_TOKEN_AT_LEAST},
};

/// What other languages write, and what to write here.
static const struct {
    const char *text, *advice;
} foreign_symbols[] = {
    {"//", "a comment starts with '#'"},
    {"/*", "a comment starts with '#'"},
    {"**", "write a power as pow(base, exponent)"},
    {"^", "write a power as pow(base, exponent)"},
    {"&", "multiply conditions to need both: (a > 0) * (b > 0)"},
    {"|", "take the larger of two conditions to need either: max(a > 0, b > 0)"},
    {"?", "write a choice as select(condition, yes, no)"},
    {"%", "'%' is a unit; for a remainder write a - b * floor(a / b)"},
    {"\\", "an expression continues by itself inside brackets or after an operator"},
};

static bool begins_with(const char *text, const char *prefix) {
    return text[0] == prefix[0] && strncmp(text, prefix, strlen(prefix)) == 0;
}

static esk_span span_from(const esk_scanner *scanner, size_t length) {
    return (esk_span){scanner->at, scanner->at + (uint32_t)length};
}

static bool wants_operand(const esk_scanner *scanner) {
    return scanner->last < ESK_TOKEN_CLOSE;
}

static bool is_bare_color(const char *text) {
    return text[0] == '#' && strspn(text + 1, "0123456789abcdefABCDEF") == 6 && esk_name_length(text + 1) == 6;
}

/// Passes spaces, comments, and the ends of lines that an expression continues over.
static esk_status skip_blanks(esk_scanner *scanner, bool *passed_line_end, esk_error *error) {
    const char *text = scanner->source->text;
    for (;;) {
        scanner->at += (uint32_t)esk_space_length(text + scanner->at);
        if (wants_operand(scanner) && !*passed_line_end && is_bare_color(text + scanner->at))
            return ESK_FAIL_AT(error, ESK_ERROR_RECIPE, scanner->source, span_from(scanner, 7),
                               "a colour needs quotes, or it reads as a comment: \"%.7s\"", text + scanner->at);
        if (text[scanner->at] == '#')
            scanner->at += (uint32_t)strcspn(text + scanner->at, "\r\n");
        const bool continues = scanner->open_brackets > 0 || wants_operand(scanner);
        if (!continues || (text[scanner->at] != '\n' && text[scanner->at] != '\r'))
            return ESK_OK;
        scanner->at++;
        *passed_line_end = true;
    }
}

static esk_status scan_number_token(const esk_scanner *scanner, esk_token *token, esk_error *error) {
    const char *text = scanner->source->text;
    token->kind = ESK_TOKEN_NUMBER;
    token->span = span_from(scanner, esk_scan_number(text + scanner->at, &token->number));
    if (token->number.value > FLT_MAX)
        return ESK_FAIL_AT(error, ESK_ERROR_RECIPE, scanner->source, token->span,
                           "this number is past the largest that a value can hold, 3.4e38");
    return ESK_OK;
}

/// 1 for any single quote, 2 for any double quote, 0 for all else.
static int quote_family(uint32_t character) {
    if (character == '\'' || (character >= 0x2018 && character <= 0x201a))
        return 1;
    return character == '"' || (character >= 0x201c && character <= 0x201e) || character == 0xab || character == 0xbb
               ? 2
               : 0;
}

/// A string has no escapes, so a Windows path reads as it looks.
static esk_status scan_string(const esk_scanner *scanner, esk_token *token, esk_error *error) {
    const char *text = scanner->source->text;
    uint32_t length;
    const int family = quote_family(esk_character_at(text + scanner->at, &length));
    const uint32_t begin = scanner->at + length;
    for (uint32_t at = begin; at - begin <= ESK_MAX_STRING_LENGTH; at += length) {
        const uint32_t character = esk_character_at(text + at, &length);
        if (quote_family(character) == family) {
            token->kind = ESK_TOKEN_STRING;
            token->span = (esk_span){scanner->at, at + length};
            token->content = (esk_span){begin, at};
            return ESK_OK;
        }
        if (character == '\0' || character == '\n' || character == '\r')
            return ESK_FAIL_AT(error, ESK_ERROR_RECIPE, scanner->source, ((esk_span){scanner->at, at}),
                               "this string has no closing quote on its line");
        if (character < 0x20 || (character >= 0x7f && character < 0xa0))
            return ESK_FAIL_AT(error, ESK_ERROR_RECIPE, scanner->source, ((esk_span){at, at + length}),
                               "a string cannot hold the control character U+%04X", (unsigned)character);
    }
    return ESK_FAIL_AT(error, ESK_ERROR_LIMIT, scanner->source, span_from(scanner, 1),
                       "this string is longer than the limit of %d bytes", ESK_MAX_STRING_LENGTH);
}

static esk_status scan_symbol(const esk_scanner *scanner, esk_token *token, esk_error *error) {
    const char *text = scanner->source->text + scanner->at;
    for (size_t i = 0; i < ESK_COUNT(foreign_symbols); i++) {
        const char *symbol = foreign_symbols[i].text;
        if (begins_with(text, symbol))
            return ESK_FAIL_AT(error, ESK_ERROR_RECIPE, scanner->source, span_from(scanner, strlen(symbol)),
                               "'%s' cannot stand here: %s", symbol, foreign_symbols[i].advice);
    }
    for (size_t i = 0; i < ESK_COUNT(token_symbols); i++) {
        if (begins_with(text, token_symbols[i].text)) {
            token->kind = token_symbols[i].kind;
            token->span = span_from(scanner, strlen(token_symbols[i].text));
            return ESK_OK;
        }
    }
    uint32_t length;
    const uint32_t character = esk_character_at(text, &length);
    if (character > ' ' && character < 0x7f)
        return ESK_FAIL_AT(error, ESK_ERROR_RECIPE, scanner->source, span_from(scanner, length),
                           "'%c' means nothing in a recipe", *text);
    return ESK_FAIL_AT(error, ESK_ERROR_RECIPE, scanner->source, span_from(scanner, length),
                       "the character U+%04X cannot stand here: names are made of a to z, digits and '_'",
                       (unsigned)character);
}

static esk_status scan_token(const esk_scanner *scanner, esk_token *token, esk_error *error) {
    const char *text = scanner->source->text + scanner->at;
    uint32_t length;
    if (esk_starts_number(text))
        return scan_number_token(scanner, token, error);
    if (quote_family(esk_character_at(text, &length)))
        return scan_string(scanner, token, error);

    if (*text == '\0' || *text == '\n' || *text == '\r') {
        token->kind = *text ? ESK_TOKEN_LINE_END : ESK_TOKEN_END;
        token->span = span_from(scanner, *text != '\0');
    } else if (esk_minus_length(text) > 0) {
        token->kind = ESK_TOKEN_MINUS;
        token->span = span_from(scanner, esk_minus_length(text));
    } else if (esk_name_length(text) > 0) {
        token->kind = ESK_TOKEN_NAME;
        token->span = span_from(scanner, esk_name_length(text));
        if (esk_name_length(text) > ESK_MAX_NAME_LENGTH)
            return ESK_FAIL_AT(error, ESK_ERROR_LIMIT, scanner->source, token->span,
                               "this name is longer than the limit of %d letters", ESK_MAX_NAME_LENGTH);
    } else {
        return scan_symbol(scanner, token, error);
    }
    return ESK_OK;
}

esk_status esk_next_token(esk_scanner *scanner, esk_token *token, esk_error *error) {
    *token = (esk_token){0};
    ESK_TRY(skip_blanks(scanner, &token->starts_line, error));
    ESK_TRY(scan_token(scanner, token, error));
    if (token->kind != ESK_TOKEN_STRING)
        token->content = token->span;
    scanner->open_brackets += token->kind == ESK_TOKEN_OPEN || token->kind == ESK_TOKEN_OPEN_LIST;
    scanner->open_brackets -= token->kind == ESK_TOKEN_CLOSE || token->kind == ESK_TOKEN_CLOSE_LIST;
    scanner->at = token->span.end;
    scanner->last = token->kind;
    return ESK_OK;
}
