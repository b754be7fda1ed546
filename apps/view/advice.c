#include "advice.h"

#include "editor.h"

#define MOST_NESTING 64

typedef struct word {
    char text[64];
} word;

typedef struct open_bracket {
    const esk_op_info *op; ///< NULL for a list, or for brackets that only group.
    const esk_op_parameter *parameter;
    size_t commas;
} open_bracket;

const esk_op_parameter *parameter_of(const esk_op_info *op, const char *name) {
    const esk_op_parameter *parameter;
    for (size_t n = 0; op && name && (parameter = esk_op_parameter_at(op, n)); n++)
        if (strcmp(parameter->name, name) == 0)
            return parameter;
    return NULL;
}

static word word_before(const char *text, size_t end) {
    size_t begin = end;
    while (begin > 0 && is_word_byte(text[begin - 1]))
        begin--;
    word found;
    (void)snprintf(found.text, sizeof found.text, "%.*s", (int)(end - begin), text + begin);
    return found;
}

static void follow_punctuation(const char *text, size_t at, open_bracket *brackets, size_t *depth) {
    open_bracket *inner = &brackets[SDL_min(*depth, MOST_NESTING)];
    if (text[at] == '(' || text[at] == '[') {
        const esk_op_info *op = text[at] == '(' ? esk_op_find(word_before(text, at).text) : NULL;
        ++*depth;
        brackets[SDL_min(*depth, MOST_NESTING)] = (open_bracket){op, op ? esk_op_parameter_at(op, 0) : NULL, 0};
    } else if (text[at] == ')' || text[at] == ']') {
        *depth -= *depth > 0;
    } else if (text[at] == ',' && inner->op) {
        inner->parameter = esk_op_parameter_at(inner->op, ++inner->commas);
    } else if (text[at] == ':') {
        inner->parameter = parameter_of(inner->op, word_before(text, at).text);
    }
}

/// Returns false if the caret is in a comment or a string.
static bool find_call(const char *text, size_t caret, advice *told) {
    open_bracket brackets[MOST_NESTING + 1] = {0};
    size_t depth = 0, at = 0;
    for (; at < caret; at++) {
        if (text[at] == '#')
            at += strcspn(text + at, "\n");
        else if (is_quote(text[at]))
            at += length_to_closing_quote(text + at);
        else
            follow_punctuation(text, at, brackets, &depth);
    }
    for (depth = SDL_min(depth, MOST_NESTING); depth > 0 && !told->op; depth--)
        told->op = brackets[depth].op, told->parameter = brackets[depth].parameter;
    return at == caret;
}

static void offer(advice *told, const char *typed, const char *name, const char *ending) {
    if (told->completion_count < MOST_COMPLETIONS && strncmp(name, typed, told->typed) == 0 &&
        (name[told->typed] || *ending))
        (void)snprintf(told->completions[told->completion_count++], sizeof *told->completions, "%s%s", name, ending);
}

/// The likeliest come first.
static void find_completions(advice *told, const char *typed, bool begins_argument, const esk_world *world) {
    told->typed = strlen(typed);
    const char *const *keywords = told->parameter && !begins_argument ? told->parameter->keywords : NULL;
    for (; keywords && *keywords; keywords++)
        offer(told, typed, *keywords, "");
    const esk_op_parameter *parameter;
    for (size_t n = 0; begins_argument && told->op && (parameter = esk_op_parameter_at(told->op, n)); n++) {
        if (told->completion_count == 0 && strncmp(parameter->name, typed, told->typed) == 0)
            told->parameter = parameter;
        offer(told, typed, parameter->name, ": ");
    }
    const esk_layer *layer;
    for (size_t n = 0; world && (layer = esk_world_layer_at(world, n)); n++)
        offer(told, typed, layer->name, "");
    const esk_op_info *op;
    for (size_t n = 0; (op = esk_op_at(n)); n++)
        offer(told, typed, op->name, "(");
}

advice advise(const char *text, size_t caret, const esk_world *world) {
    advice told = {0};
    if (!find_call(text, caret, &told))
        return told;
    size_t end = caret;
    while (is_word_byte(text[end]))
        end++;
    const word here = word_before(text, end);
    if (text[end] == '(' && esk_op_find(here.text))
        return (advice){.op = esk_op_find(here.text)};
    if (text[end] == ':') {
        told.parameter = parameter_of(told.op, here.text);
    } else if (end == caret && SDL_isalpha((unsigned char)*here.text)) {
        size_t before = caret - strlen(here.text);
        while (before > 0 && SDL_isspace((unsigned char)text[before - 1]))
            before--;
        const int last = before > 0 ? text[before - 1] : '\n';
        if (last != '.')
            find_completions(&told, here.text, last == '(' || last == ',', world);
    }
    return told;
}
