// A recipe's syntax tree. Every part keeps the bytes that it came from, for messages and for rewriting the text.
//
//   recipe     = { name "=" expression line-end } | expression
//   expression = sum [ ("==" | "!=" | "<" | "<=" | ">" | ">=") sum ]
//   sum        = product { ("+" | "-") product }
//   product    = signed { ("*" | "/") signed }
//   signed     = ("-" | "+") signed | primary { "." name }
//   primary    = number | string | name | name "(" items ")" | "[" items "]" | "(" expression ")"
//   items      = [ [ name ":" ] expression { "," [ name ":" ] expression } [ "," ] ]
#ifndef ESK_RECIPE_SYNTAX_H
#define ESK_RECIPE_SYNTAX_H

#include "recipe/tokens.h"

#define ESK_MAX_NESTING 100
#define ESK_MAX_TERMS 200000 ///< Numbers, names, calls and lists, over a recipe and all that it uses.
#define ESK_MAX_ARGUMENTS 300

typedef enum esk_syntax_kind {
    ESK_SYNTAX_NUMBER,
    ESK_SYNTAX_STRING, ///< `text`
    ESK_SYNTAX_NAME,   ///< `text`
    ESK_SYNTAX_LIST,   ///< Of its children.
    ESK_SYNTAX_CALL,   ///< Of the op `text`; its children are the arguments.
    ESK_SYNTAX_OUTPUT, ///< The output `text` of its child.
    ESK_SYNTAX_NEGATE, ///< Its child.
    ESK_SYNTAX_CHAIN,  ///< Its children, joined from left to right: a long sum is wide, not deep.
} esk_syntax_kind;

typedef struct esk_syntax {
    esk_syntax_kind kind;
    esk_span span;
    const char *text;
    esk_span text_span;
    esk_literal number;
    uint32_t ordinal; ///< For a call: how many calls of the same op come before it in its line.
    uint32_t child_count;
    struct esk_syntax *first_child;

    // Its place in its parent.
    struct esk_syntax *next;
    const char *label;     ///< An argument's name, or NULL.
    esk_token_kind joiner; ///< In a chain, the operator before it.
    esk_span lead_span;    ///< Of the label or the operator.
    /// A digit, a comma and a digit lead into this item, so it may be the fraction after a decimal comma.
    bool may_be_fraction;
    bool is_spaced; ///< Whether there is space between it and the comma before.
} esk_syntax;

typedef struct esk_line {
    const char *name;
    esk_span name_span;
    const esk_syntax *expression;
    ESK_ARRAY(const char *) mentions; ///< Every bare name in it, keywords included.
} esk_line;

typedef struct esk_recipe {
    esk_source source;
    ESK_ARRAY(esk_line) lines;
    bool is_lone_expression; ///< Then its one line is called "height".
} esk_recipe;

/// `terms` counts on from its present value towards ESK_MAX_TERMS.
esk_status esk_parse_recipe(const esk_source *source, size_t *terms, esk_arena *arena, esk_recipe *recipe,
                            esk_error *error);

/// Whether an expression is one number, with or without a sign, or `true` or `false`.
bool esk_is_plain_number(const esk_syntax *syntax);

/// Refuses the comma before `item` as one that may be a decimal comma.
esk_status esk_refuse_decimal_comma(const esk_source *source, const esk_syntax *item, esk_error *error);

/// The item of a list that follows a likely decimal comma, or NULL: one between digits where another comma has a space
/// after it, or between a bare number other than 0 and one with a unit.
const esk_syntax *esk_find_decimal_comma(const esk_syntax *list);

#endif
