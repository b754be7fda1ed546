#include "formats/read_json.h"

#include "base/suggest.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define JSON_SPACES " \t\r\n"

/// `end` is just after what is wrong in `text`.
static esk_status refuse_json(const char *path, const char *text, const char *end, const char *cause,
                              esk_error *error) {
    size_t line = 1, column = 0;
    for (const char *at = text; at < end; at++) {
        line += *at == '\n';
        column = *at == '\n' ? 0 : column + ((*at & 0xc0) != 0x80);
    }
    const char *at = end;
    while (at > text && at[-1] >= '0' && at[-1] <= '9')
        at--;
    const bool splits_number = at < end && at - text >= 2 && at[-1] == ',' && strchr("0123456789", at[-2]);
    return ESK_UNREADABLE(error, path, "line %zu, column %zu is not JSON: %s", line, column,
                          splits_number ? "a number has a decimal comma, where it needs a point" : cause);
}

/// The fault's position counts from `start`. jansson may take a want of memory for a mistake in the text, so `errno` is
/// cleared before each use of it.
static esk_status refuse_json_fault(const char *path, const char *text, const char *start, const json_error_t *fault,
                                    esk_error *error) {
    if (errno == ENOMEM || !fault->text[0] || json_error_code(fault) == json_error_out_of_memory)
        return ESK_FAIL_TO_READ(error, ESK_ERROR_MEMORY, path, "out of memory");
    if (json_error_code(fault) == json_error_premature_end_of_input)
        return ESK_UNREADABLE(error, path, "it is cut short");
    return refuse_json(path, text, start + fault->position, fault->text, error);
}

static esk_status parse_json(const char *path, const char *text, json_t **root, esk_error *error) {
    json_error_t fault;
    errno = 0;
    *root = json_loads(text, JSON_DECODE_INT_AS_REAL, &fault);
    return *root ? ESK_OK : refuse_json_fault(path, text, text, &fault, error);
}

esk_status esk_read_json(const char *path, size_t limit, esk_memory *memory, json_t **root, esk_error *error) {
    esk_arena arena = {.memory = memory};
    const char *text;
    esk_status status = esk_read_text_file(path, limit, &arena, &text, error);
    if (status == ESK_OK)
        status = parse_json(path, text, root, error);
    esk_arena_clear(&arena);
    return status;
}

static const char *past_json_spaces(const char *at) {
    return at + strspn(at, JSON_SPACES);
}

/// From a string's first quote to its last, or to the text's last character.
static const char *end_of_json_string(const char *at) {
    for (bool is_escaped = false; at[1]; is_escaped = !is_escaped && *at == '\\')
        if (*++at == '"' && !is_escaped)
            break;
    return at;
}

/// The bracket of the list that is the outermost object's member `key`, or NULL. The text need not be sound.
static const char *find_member_list(const char *text, const char *key) {
    int depth = 0;
    for (const char *at = text; *at; at++) {
        depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        if (*at != '"')
            continue;
        const char *name = at + 1;
        at = end_of_json_string(at);
        if (depth != 1 || at != name + strnlen(name, strlen(key)) || strncasecmp(name, key, strlen(key)) != 0)
            continue;
        const char *colon = past_json_spaces(at + 1);
        if (*colon == ':' && *past_json_spaces(colon + 1) == '[')
            return past_json_spaces(colon + 1);
    }
    return NULL;
}

esk_json_list esk_find_json_list(const char *path, const char *text, const char *key) {
    const char *first = past_json_spaces(text), *bracket = *first == '[' ? first : find_member_list(text, key);
    return (esk_json_list){path, text, text + strlen(text), bracket ? bracket + 1 : NULL, NULL};
}

/// Moves `*at` past the item, and any spaces after it.
static esk_status visit_json_item(const esk_json_list *list, const char **at, esk_json_visitor *visit, void *context,
                                  esk_error *error) {
    json_error_t fault;
    errno = 0;
    const size_t flags = JSON_DECODE_INT_AS_REAL | (list->start ? JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK : 0);
    json_t *item = json_loadb(*at, (size_t)(list->text_end - *at), flags, &fault);
    if (!item)
        return refuse_json_fault(list->path, list->text, *at, &fault, error);
    *at = past_json_spaces(*at + fault.position);
    const esk_status status = visit(context, item);
    json_decref(item);
    return status;
}

esk_status esk_visit_json_list(esk_json_list *list, esk_json_visitor *visit, void *context, esk_error *error) {
    const char *at = list->start ? past_json_spaces(list->start) : list->text;
    if (!list->start)
        return visit_json_item(list, &at, visit, context, error);
    for (bool has_more = *at != ']'; has_more; at += has_more) {
        ESK_TRY(visit_json_item(list, &at, visit, context, error));
        has_more = *at == ',';
    }
    if (!*at)
        return ESK_UNREADABLE(error, list->path, "it is cut short");
    list->end = at;
    return *at == ']' ? ESK_OK : refuse_json(list->path, list->text, at + 1, "',' or ']' expected", error);
}

esk_status esk_parse_around_json_list(const esk_json_list *list, esk_arena *arena, json_t **root, esk_error *error) {
    if (!list->start)
        return parse_json(list->path, list->text, root, error);
    const int before = (int)(list->start - list->text);
    const char *rest = esk_arena_print(arena, error, "%.*s%s", before, list->text, list->end);
    if (!rest)
        return ESK_ERROR_MEMORY;
    json_error_t fault;
    errno = 0;
    *root = json_loads(rest, JSON_DECODE_INT_AS_REAL, &fault);
    if (*root)
        return ESK_OK;
    const char *start = list->text + (fault.position > before ? list->end - list->start : 0);
    return refuse_json_fault(list->path, list->text, start, &fault, error);
}

json_t *esk_json_member(json_t *object, const char *key) {
    json_t *exact = json_object_get(object, key);
    for (void *at = exact ? NULL : json_object_iter(object); at; at = json_object_iter_next(object, at))
        if (esk_same_but_for_case(json_object_iter_key(at), key))
            return json_object_iter_value(at);
    return exact;
}

bool esk_json_is_word(const json_t *value, const char *word) {
    return json_is_string(value) && esk_same_but_for_case(json_string_value(value), word);
}

bool esk_json_as_number(const json_t *value, double *number) {
    char text[64];
    *number = json_number_value(value);
    if (!json_is_string(value) || json_string_length(value) >= sizeof text)
        return json_is_number(value);
    (void)snprintf(text, sizeof text, "%s", json_string_value(value));
    char *comma = strchr(text, ',');
    if (comma && strlen(comma) != 4) // With three digits after it, it might part thousands.
        *comma = '.';
    return text[0] && text[esk_scan_signed(text, number)] == '\0' && isfinite(*number);
}
