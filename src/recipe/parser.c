// Recursive descent over the grammar in syntax.h.
#include "recipe/syntax.h"

#include "base/table.h"

#include <string.h>

typedef struct recipe_parser {
    const esk_source *source;
    esk_scanner scanner;
    esk_token previous, token;
    esk_arena *arena;
    esk_error *error;
    size_t *terms;
    int nesting;
    esk_span bracket; ///< The innermost open one; empty outside all.
    esk_line *line;
    size_t line_index;
    esk_table call_counts; ///< By line and op.
} recipe_parser;

#define REFUSE_SYNTAX(parser, span, ...) \
    ESK_FAIL_AT((parser)->error, ESK_ERROR_RECIPE, (parser)->source, span, __VA_ARGS__)

/// The length and the start of a span's text, for "%.*s".
#define SPELLING(parser, span) (int)ESK_MIN((span).end - (span).begin, 80), (parser)->source->text + (span).begin

static esk_status parse_expression(recipe_parser *parser, esk_syntax **syntax);

static esk_status advance(recipe_parser *parser) {
    parser->previous = parser->token;
    return esk_next_token(&parser->scanner, &parser->token, parser->error);
}

/// Whether the token is a name, and the one after it is of this kind.
static bool is_name_before(const recipe_parser *parser, esk_token_kind kind) {
    esk_scanner scanner = parser->scanner;
    esk_token next;
    return parser->token.kind == ESK_TOKEN_NAME && esk_next_token(&scanner, &next, NULL) == ESK_OK && next.kind == kind;
}

/// Whether the token begins a line of its own, which shows that the line before was left unfinished.
static bool starts_definition(const recipe_parser *parser) {
    return parser->token.starts_line && is_name_before(parser, ESK_TOKEN_DEFINE);
}

static esk_status copy_token_text(recipe_parser *parser, const char **text) {
    const esk_span span = parser->token.content;
    *text = esk_arena_copy(parser->arena, parser->source->text + span.begin, span.end - span.begin, parser->error);
    return *text ? ESK_OK : ESK_ERROR_MEMORY;
}

static esk_status new_syntax(recipe_parser *parser, esk_syntax_kind kind, esk_span span, esk_syntax **syntax) {
    if (++*parser->terms > ESK_MAX_TERMS)
        return ESK_FAIL_AT(parser->error, ESK_ERROR_LIMIT, parser->source, parser->token.span,
                           "the recipe has more than the limit of %d terms", ESK_MAX_TERMS);
    ESK_TAKE(*syntax, 1, parser->arena, parser->error);
    (*syntax)->kind = kind;
    (*syntax)->span = span;
    return ESK_OK;
}

/// Puts a new node above `*syntax`, which becomes its first child.
static esk_status wrap_syntax(recipe_parser *parser, esk_syntax_kind kind, esk_syntax **syntax) {
    esk_syntax *child = *syntax;
    ESK_TRY(new_syntax(parser, kind, child->span, syntax));
    (*syntax)->first_child = child;
    (*syntax)->child_count = 1;
    return ESK_OK;
}

static esk_status nest(recipe_parser *parser) {
    if (++parser->nesting > ESK_MAX_NESTING)
        return ESK_FAIL_AT(parser->error, ESK_ERROR_LIMIT, parser->source, parser->token.span,
                           "this is nested deeper than the limit of %d: give its parts names", ESK_MAX_NESTING);
    return ESK_OK;
}

// What went wrong, where the grammar has no way on.

/// Whether a comma has a whole number just before it and a digit just after.
static bool is_between_digits(const esk_source *source, esk_span comma) {
    const char *text = source->text;
    uint32_t start = comma.begin;
    while (start > 0 && (text[start - 1] == '.' || esk_is_name_character(text[start - 1])))
        start--;
    const size_t digits = strspn(text + start, "0123456789");
    return digits > 0 && start + digits == comma.begin && text[comma.end] != '.' && esk_starts_number(text + comma.end);
}

esk_status esk_refuse_decimal_comma(const esk_source *source, const esk_syntax *item, esk_error *error) {
    return ESK_FAIL_AT(error, ESK_ERROR_RECIPE, source, ((esk_span){item->span.begin - 1, item->span.begin}),
                       "this looks like a decimal comma or a thousands separator: write 0.5 or 1500, or put a space "
                       "after a comma that separates two values");
}

const esk_syntax *esk_find_decimal_comma(const esk_syntax *list) {
    bool has_spaced_comma = false;
    for (const esk_syntax *item = list->first_child; item && item->next; item = item->next)
        has_spaced_comma = has_spaced_comma || item->next->is_spaced;
    for (const esk_syntax *item = list->first_child; item && item->next; item = item->next) {
        const bool gains_unit = item->number.value != 0 && !esk_dimension_is_plain(item->next->number.dimension);
        if (item->next->may_be_fraction && (has_spaced_comma || gains_unit))
            return item->next;
    }
    return NULL;
}

static esk_status refuse_unit(recipe_parser *parser) {
    const char *word;
    ESK_TRY(copy_token_text(parser, &word));
    (void)REFUSE_SYNTAX(parser, parser->token.span, "'%s' is not a unit: those are mm, cm, m, km, deg and %%", word);
    esk_suggestion suggestion = {.typed = word};
    for (size_t i = 0; esk_unit_words[i]; i++)
        esk_suggest(&suggestion, esk_unit_words[i]);
    if (!esk_error_suggest(parser->error, &suggestion))
        esk_error_append(parser->error, "\nto multiply, write '*' between them");
    return ESK_ERROR_RECIPE;
}

/// After a whole expression, where `expected` or an operator should have come.
static esk_status refuse_continuation(recipe_parser *parser, const char *expected) {
    const esk_token *token = &parser->token;
    const bool is_new_line = token->kind == ESK_TOKEN_DEFINE && parser->previous.starts_line;
    if (parser->bracket.end && (token->kind >= ESK_TOKEN_LINE_END || is_new_line || starts_definition(parser))) {
        (void)REFUSE_SYNTAX(parser, parser->bracket, "this '%.*s' is never closed", SPELLING(parser, parser->bracket));
        esk_error_append(parser->error, "%s",
                         is_new_line ? "\nif it goes on, write its arguments as 'name: value'" : "");
        return ESK_ERROR_RECIPE;
    }
    if (token->kind == ESK_TOKEN_COMMA && is_between_digits(parser->source, token->span))
        return REFUSE_SYNTAX(parser, token->span,
                             "a number has no decimal comma or thousands separator: write 0.5 or 1500");
    if (token->kind == ESK_TOKEN_NAME && parser->previous.kind == ESK_TOKEN_NUMBER && !token->starts_line &&
        esk_dimension_is_plain(parser->previous.number.dimension) && !is_name_before(parser, ESK_TOKEN_COLON))
        return refuse_unit(parser);
    if (token->kind == ESK_TOKEN_DEFINE)
        return REFUSE_SYNTAX(parser, token->span, "'=' cannot stand here: %s, and '==' compares",
                             parser->bracket.end ? "an argument is written 'name: value'"
                                                 : "a line is one name, '=' and its value");
    return REFUSE_SYNTAX(parser, token->span, "expected an operator or %s, not '%.*s'", expected,
                         SPELLING(parser, token->span));
}

static esk_status refuse_operand(recipe_parser *parser) {
    const esk_token *token = &parser->token;
    if (token->kind >= ESK_TOKEN_LINE_END || token->kind == ESK_TOKEN_NAME) {
        if (parser->bracket.end)
            return refuse_continuation(parser, "");
        return REFUSE_SYNTAX(parser, parser->previous.span, "a value is missing after this '%.*s'",
                             SPELLING(parser, parser->previous.span));
    }
    return REFUSE_SYNTAX(parser, token->span, "expected a value, not '%.*s'", SPELLING(parser, token->span));
}

// The grammar.

static esk_status parse_item(recipe_parser *parser, bool may_have_label, esk_syntax **item) {
    const char *label = NULL;
    const esk_token before = parser->previous, first = parser->token;
    if (may_have_label && is_name_before(parser, ESK_TOKEN_COLON)) {
        ESK_TRY(copy_token_text(parser, &label));
        ESK_TRY(advance(parser));
        ESK_TRY(advance(parser));
    }
    ESK_TRY(parse_expression(parser, item));
    (*item)->label = label;
    (*item)->lead_span = first.span;
    (*item)->is_spaced = first.span.begin > before.span.end;
    (*item)->may_be_fraction = before.kind == ESK_TOKEN_COMMA && is_between_digits(parser->source, before.span);
    return ESK_OK;
}

/// From an opening bracket to its closing one: a call's arguments, or a list's items.
static esk_status parse_items(recipe_parser *parser, esk_syntax *parent) {
    const bool is_call = parent->kind == ESK_SYNTAX_CALL;
    const esk_token_kind close = is_call ? ESK_TOKEN_CLOSE : ESK_TOKEN_CLOSE_LIST;
    const esk_span outer = parser->bracket;
    parser->bracket = parser->token.span;
    ESK_TRY(advance(parser));
    for (esk_syntax **link = &parent->first_child; parser->token.kind != close; link = &(*link)->next) {
        if (++parent->child_count > ESK_MAX_ARGUMENTS && is_call)
            return ESK_FAIL_AT(parser->error, ESK_ERROR_LIMIT, parser->source, parser->token.span,
                               "this call has more than the limit of %d arguments", ESK_MAX_ARGUMENTS);
        ESK_TRY(parse_item(parser, is_call, link));
        if (parser->token.kind == ESK_TOKEN_COMMA)
            ESK_TRY(advance(parser));
        else if (parser->token.kind != close)
            return refuse_continuation(parser, is_call ? "',' or ')'" : "',' or ']'");
    }
    parser->bracket = outer;
    parent->span.end = parser->token.span.end;
    return advance(parser);
}

static esk_status parse_name_or_call(recipe_parser *parser, esk_syntax *syntax) {
    if (parser->token.kind != ESK_TOKEN_OPEN) {
        ESK_PUSH(parser->line->mentions, parser->arena, parser->error, syntax->text);
        return ESK_OK;
    }
    syntax->kind = ESK_SYNTAX_CALL;
    esk_digest key = esk_digest_of(syntax->text);
    esk_digest_word(&key, parser->line_index);
    esk_table_find(&parser->call_counts, key, &syntax->ordinal);
    ESK_TRY(esk_table_put(&parser->call_counts, key, syntax->ordinal + 1, parser->arena, parser->error));
    return parse_items(parser, syntax);
}

static esk_status parse_bracketed(recipe_parser *parser, esk_syntax **syntax) {
    const esk_span outer = parser->bracket;
    parser->bracket = parser->token.span;
    ESK_TRY(advance(parser));
    ESK_TRY(parse_expression(parser, syntax));
    if (parser->token.kind != ESK_TOKEN_CLOSE)
        return refuse_continuation(parser, "')'");
    (*syntax)->span = (esk_span){parser->bracket.begin, parser->token.span.end};
    parser->bracket = outer;
    return advance(parser);
}

static esk_status parse_primary(recipe_parser *parser, esk_syntax **syntax) {
    const esk_token token = parser->token;
    switch (token.kind) {
    case ESK_TOKEN_OPEN: return parse_bracketed(parser, syntax);
    case ESK_TOKEN_OPEN_LIST:
        ESK_TRY(new_syntax(parser, ESK_SYNTAX_LIST, token.span, syntax));
        return parse_items(parser, *syntax);
    case ESK_TOKEN_NUMBER:
        ESK_TRY(new_syntax(parser, ESK_SYNTAX_NUMBER, token.span, syntax));
        (*syntax)->number = token.number;
        return advance(parser);
    case ESK_TOKEN_STRING:
    case ESK_TOKEN_NAME:
        if (!parser->bracket.end && starts_definition(parser))
            return refuse_operand(parser);
        ESK_TRY(
            new_syntax(parser, token.kind == ESK_TOKEN_NAME ? ESK_SYNTAX_NAME : ESK_SYNTAX_STRING, token.span, syntax));
        ESK_TRY(copy_token_text(parser, &(*syntax)->text));
        (*syntax)->text_span = token.span;
        ESK_TRY(advance(parser));
        return token.kind == ESK_TOKEN_NAME ? parse_name_or_call(parser, *syntax) : ESK_OK;
    default: return refuse_operand(parser);
    }
}

static esk_status parse_outputs(recipe_parser *parser, esk_syntax **syntax) {
    while (parser->token.kind == ESK_TOKEN_DOT) {
        ESK_TRY(nest(parser));
        ESK_TRY(advance(parser));
        if (parser->token.kind != ESK_TOKEN_NAME)
            return REFUSE_SYNTAX(parser, parser->previous.span, "the name of an output is missing after this '.'");
        ESK_TRY(wrap_syntax(parser, ESK_SYNTAX_OUTPUT, syntax));
        ESK_TRY(copy_token_text(parser, &(*syntax)->text));
        (*syntax)->text_span = parser->token.span;
        (*syntax)->span.end = parser->token.span.end;
        ESK_TRY(advance(parser));
    }
    return ESK_OK;
}

static esk_status parse_signed(recipe_parser *parser, esk_syntax **syntax) {
    const int outer = parser->nesting;
    const esk_token sign = parser->token;
    ESK_TRY(nest(parser));
    if (sign.kind == ESK_TOKEN_MINUS || sign.kind == ESK_TOKEN_PLUS) {
        ESK_TRY(advance(parser));
        ESK_TRY(parse_signed(parser, syntax));
        if (sign.kind == ESK_TOKEN_MINUS)
            ESK_TRY(wrap_syntax(parser, ESK_SYNTAX_NEGATE, syntax));
        (*syntax)->span.begin = sign.span.begin;
    } else {
        ESK_TRY(parse_primary(parser, syntax));
        ESK_TRY(parse_outputs(parser, syntax));
    }
    parser->nesting = outer;
    return ESK_OK;
}

typedef enum precedence { COMPARISONS, SUMS, PRODUCTS, NO_OPERATOR } precedence;

static precedence precedence_of(esk_token_kind kind) {
    return kind < ESK_TOKEN_PLUS    ? COMPARISONS
           : kind < ESK_TOKEN_TIMES ? SUMS
           : kind <= ESK_TOKEN_OVER ? PRODUCTS
                                    : NO_OPERATOR;
}

static esk_status parse_chain(recipe_parser *parser, precedence level, esk_syntax **syntax) {
    if (level == NO_OPERATOR)
        return parse_signed(parser, syntax);
    ESK_TRY(parse_chain(parser, level + 1, syntax));
    if (precedence_of(parser->token.kind) != level)
        return ESK_OK;
    ESK_TRY(wrap_syntax(parser, ESK_SYNTAX_CHAIN, syntax));
    esk_syntax *chain = *syntax;
    for (esk_syntax *last = chain->first_child; precedence_of(parser->token.kind) == level; last = last->next) {
        const esk_token_kind joiner = parser->token.kind;
        const esk_span joiner_span = parser->token.span;
        if (++chain->child_count > 2 && level == COMPARISONS)
            return REFUSE_SYNTAX(parser, joiner_span, "comparisons do not chain: write (a < b) * (b < c)");
        ESK_TRY(advance(parser));
        ESK_TRY(parse_chain(parser, level + 1, &last->next));
        last->next->joiner = joiner;
        last->next->lead_span = joiner_span;
        chain->span.end = last->next->span.end;
    }
    return ESK_OK;
}

static esk_status parse_expression(recipe_parser *parser, esk_syntax **syntax) {
    return parse_chain(parser, COMPARISONS, syntax);
}

static esk_status skip_line_ends(recipe_parser *parser) {
    while (parser->token.kind == ESK_TOKEN_LINE_END)
        ESK_TRY(advance(parser));
    return ESK_OK;
}

static esk_status parse_line(recipe_parser *parser, esk_recipe *recipe, esk_line *line) {
    const esk_token first = parser->token;
    const bool has_name = is_name_before(parser, ESK_TOKEN_DEFINE);
    if (is_name_before(parser, ESK_TOKEN_COLON))
        return REFUSE_SYNTAX(parser, first.span, "a line is written 'name = value', with '=' and not ':'");
    if (!has_name && recipe->lines.count > 0 && precedence_of(first.kind) != NO_OPERATOR)
        return REFUSE_SYNTAX(parser, first.span, "to continue an expression, end the line before with this operator");

    *line = (esk_line){.name = "height", .name_span = first.span};
    if (has_name) {
        ESK_TRY(copy_token_text(parser, &line->name));
        ESK_TRY(advance(parser));
        ESK_TRY(advance(parser));
    }
    esk_syntax *expression;
    parser->line = line;
    parser->line_index = recipe->lines.count;
    ESK_TRY(parse_expression(parser, &expression));
    line->expression = expression;
    if (parser->token.kind < ESK_TOKEN_LINE_END)
        return refuse_continuation(parser, "the end of the line");
    ESK_TRY(skip_line_ends(parser));

    if (!has_name && (recipe->lines.count > 0 || parser->token.kind != ESK_TOKEN_END))
        return REFUSE_SYNTAX(parser, expression->span, "this has no name: a line is written 'name = value'");
    recipe->is_lone_expression = !has_name;
    return ESK_OK;
}

esk_status esk_parse_recipe(const esk_source *source, size_t *terms, esk_arena *arena, esk_recipe *recipe,
                            esk_error *error) {
    *recipe = (esk_recipe){.source = *source};
    recipe_parser parser = {
        .source = source, .scanner = {.source = source, .last = ESK_TOKEN_LINE_END}, .arena = arena, .error = error};
    parser.terms = terms;
    ESK_TRY(advance(&parser));
    ESK_TRY(skip_line_ends(&parser));
    if (parser.token.kind == ESK_TOKEN_END)
        return ESK_FAIL(error, ESK_ERROR_RECIPE,
                        "%s: the recipe is empty: it needs a line such as 'height = 300m * perlin(wavelength: 2km)'",
                        source->name);
    while (parser.token.kind != ESK_TOKEN_END) {
        esk_line line;
        ESK_TRY(parse_line(&parser, recipe, &line));
        ESK_PUSH(recipe->lines, arena, error, line);
    }
    return ESK_OK;
}

bool esk_is_plain_number(const esk_syntax *syntax) {
    if (syntax->kind == ESK_SYNTAX_NAME)
        return strcmp(syntax->text, "true") == 0 || strcmp(syntax->text, "false") == 0;
    return (syntax->kind == ESK_SYNTAX_NEGATE ? syntax->first_child : syntax)->kind == ESK_SYNTAX_NUMBER;
}
