#include "formats/read_properties.h"

#include "base/suggest.h"
#include "formats/attribute_words.h"
#include "formats/read_json.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define LONGEST_ATTRIBUTE_NAME 64

/// Returned by value. There is room for an underscore after the longest.
typedef struct attribute_name {
    char text[LONGEST_ATTRIBUTE_NAME + 2];
} attribute_name;

/// Small letters, digits and underscores alone, so that no file or formula that it is written to can mistake it.
static attribute_name name_attribute(const char *key) {
    static const char *const columns[] = {"", "id", "x", "y", "z", "wkt", "name"};
    attribute_name name = {{0}};
    for (size_t n = 0; key[n] && n < LONGEST_ATTRIBUTE_NAME; n++) {
        const int small = key[n] >= 'A' && key[n] <= 'Z' ? key[n] - 'A' + 'a' : key[n];
        name.text[n] = (char)((small >= 'a' && small <= 'z') || (small >= '0' && small <= '9') ? small : '_');
    }
    for (size_t n = 0; n < ESK_COUNT(columns); n++)
        if (strcmp(name.text, columns[n]) == 0)
            name.text[strlen(columns[n])] = '_';
    return name;
}

/// The number of names, if it is not among them.
static size_t find_attribute(const esk_stored_shapes *shapes, const attribute_name *name) {
    size_t n = 0;
    while (n < shapes->attribute_names.count && strcmp(shapes->attribute_names.items[n], name->text) != 0)
        n++;
    return n;
}

static bool property_as_number(const json_t *value, double *number) {
    *number = json_is_true(value);
    return json_is_boolean(value) || esk_json_as_number(value, number);
}

static bool property_as_attribute(const esk_properties *properties, const attribute_name *name, const json_t *value,
                                  double *number) {
    return property_as_number(value, number) ||
           (properties->has_shape && json_is_string(value) &&
            esk_read_attribute_word(properties->shape, name->text, json_string_value(value), number));
}

static const char *copy_trimmed(const char *begin, const char *end, esk_arena *arena, esk_error *error) {
    while (begin < end && *begin == ' ')
        begin++;
    while (begin < end && end[-1] == ' ')
        end--;
    return esk_arena_copy(arena, begin, (size_t)(end - begin), error);
}

esk_status esk_begin_properties(const char *where, esk_stored_shapes *shapes, esk_properties *properties,
                                esk_error *error) {
    *properties = (esk_properties){.shapes = shapes};
    if (!where)
        return ESK_OK;
    const char *equals = where + strcspn(where, "=");
    properties->name = copy_trimmed(where, equals, &shapes->arena, error);
    properties->value = copy_trimmed(equals + strspn(equals, "="), where + strlen(where), &shapes->arena, error);
    return properties->name && properties->value ? ESK_OK : ESK_ERROR_MEMORY;
}

esk_status esk_learn_properties(esk_properties *properties, json_t *object, esk_error *error) {
    esk_stored_shapes *shapes = properties->shapes;
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const attribute_name name = name_attribute(json_object_iter_key(at));
        double number;
        if (!property_as_attribute(properties, &name, json_object_iter_value(at), &number) ||
            find_attribute(shapes, &name) < shapes->attribute_names.count)
            continue;
        if (shapes->attribute_names.count == ESK_MAX_SHAPE_ATTRIBUTES) {
            properties->has_too_many = true;
            continue;
        }
        const char *kept = esk_arena_print(&shapes->arena, error, "%s", name.text);
        if (!kept)
            return ESK_ERROR_MEMORY;
        ESK_PUSH(shapes->attribute_names, &shapes->arena, error, kept);
        const char **names = shapes->attribute_names.items;
        for (size_t n = shapes->attribute_names.count - 1; n > 0 && strcmp(names[n - 1], kept) > 0; n--)
            names[n] = names[n - 1], names[n - 1] = kept;
    }
    return ESK_OK;
}

static bool is_wanted_value(const json_t *value, const char *wanted) {
    double number, wanted_number;
    const size_t length = esk_scan_signed(wanted, &wanted_number);
    if (length > 0 && wanted[length] == '\0' && property_as_number(value, &number))
        return number == wanted_number;
    if (json_is_boolean(value))
        return esk_same_but_for_case(wanted, json_is_true(value) ? "true" : "false");
    return esk_json_is_word(value, wanted);
}

bool esk_properties_match(esk_properties *properties, json_t *object) {
    const json_t *value = properties->name ? esk_json_member(object, properties->name) : NULL;
    if (!properties->name || is_wanted_value(value, properties->value))
        return properties->has_matched = true;
    char word[ESK_LISTED_LENGTH + 1];
    (void)snprintf(word, sizeof word, "%s", json_is_string(value) ? json_string_value(value) : "");
    size_t n = 0;
    while (n < ESK_LISTED_VALUES && properties->others[n][0] && !esk_same_but_for_case(word, properties->others[n]))
        n++;
    if (n < ESK_LISTED_VALUES && !properties->others[n][0])
        memcpy(properties->others[n], word, sizeof word);
    return false;
}

esk_status esk_read_attributes(const esk_properties *properties, json_t *object, const double **attributes,
                               esk_error *error) {
    const size_t count = properties->shapes->attribute_names.count;
    double *numbers;
    ESK_TAKE(numbers, count, &properties->shapes->arena, error);
    for (size_t n = 0; n < count; n++)
        numbers[n] = NAN;
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const attribute_name name = name_attribute(json_object_iter_key(at));
        const size_t index = find_attribute(properties->shapes, &name);
        double number;
        if (index < count && property_as_attribute(properties, &name, json_object_iter_value(at), &number))
            numbers[index] = number;
    }
    *attributes = numbers;
    return ESK_OK;
}

esk_status esk_read_shape_name(const esk_properties *properties, json_t *object, const char **name, esk_error *error) {
    const char *text = json_string_value(esk_json_member(object, "name"));
    *name = NULL;
    if (!text || !text[strspn(text, " ")])
        return ESK_OK;
    *name = copy_trimmed(text, text + strlen(text), &properties->shapes->arena, error);
    return *name ? ESK_OK : ESK_ERROR_MEMORY;
}

esk_status esk_finish_properties(const esk_properties *properties, const char *path, esk_error *error) {
    if (properties->has_too_many)
        esk_add_notice(&properties->shapes->notices, "only the first %d of its numeric properties were kept",
                       ESK_MAX_SHAPE_ATTRIBUTES);
    if (!properties->name || properties->has_matched)
        return ESK_OK;
    esk_set_read_error(error, ESK_ERROR_READ, path, "no feature has '%.80s' for '%.80s'", properties->value,
                       properties->name);
    for (size_t n = 0; n < ESK_LISTED_VALUES && properties->others[n][0]; n++)
        esk_error_append(error, "%s'%s'", n == 0 ? "\namong its values are " : ", ", properties->others[n]);
    return ESK_ERROR_READ;
}
