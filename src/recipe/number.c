#include "recipe/number.h"

#include "base/float_mode.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// Digits past this many cannot change a double, beyond breaking a tie.
#define MOST_DIGITS 780

const char *const esk_unit_words[] = {"mm", "cm", "m", "km", "deg", NULL};

/// In the order of esk_unit_words, then the two signs.
static const struct unit_meaning {
    int power_of_ten;
    esk_dimension dimension;
} unit_meanings[] = {{-3, {.length = 1}}, {-2, {.length = 1}}, {0, {.length = 1}},           {3, {.length = 1}},
                     {0, {.angle = 1}},   {0, {.angle = 1}},   {-2, {.is_percentage = true}}};
enum { DEGREE_SIGN_UNIT = 5, PERCENT_SIGN_UNIT = 6 };

bool esk_dimension_equal(esk_dimension a, esk_dimension b) {
    return a.length == b.length && a.angle == b.angle && a.is_percentage == b.is_percentage;
}

bool esk_dimension_is_plain(esk_dimension dimension) {
    return esk_dimension_equal(dimension, (esk_dimension){0});
}

esk_unit esk_dimension_unit(esk_dimension dimension) {
    if (dimension.is_percentage)
        return ESK_UNIT_NONE;
    if (dimension.angle != 0)
        return dimension.angle == 1 && dimension.length == 0 ? ESK_UNIT_ANGLE : ESK_UNIT_ANY;
    return dimension.length == 1 ? ESK_UNIT_LENGTH : dimension.length == -1 ? ESK_UNIT_FREQUENCY : ESK_UNIT_ANY;
}

bool esk_dimension_suits(esk_dimension dimension, esk_unit unit) {
    return unit == ESK_UNIT_ANY || esk_dimension_is_plain(dimension) || esk_dimension_unit(dimension) == unit;
}

const char *esk_unit_name(esk_unit unit) {
    switch (unit) {
    case ESK_UNIT_NONE: return "a number without a unit";
    case ESK_UNIT_LENGTH: return "a length";
    case ESK_UNIT_ANGLE: return "an angle";
    case ESK_UNIT_FREQUENCY: return "a number per length";
    default: return "a number";
    }
}

const char *esk_dimension_name(esk_dimension dimension) {
    const esk_unit unit = esk_dimension_unit(dimension);
    if (unit == ESK_UNIT_ANY && !esk_dimension_is_plain(dimension))
        return dimension.length == 2 && dimension.angle == 0 ? "an area" : "a product of units";
    return dimension.is_percentage ? "a percentage" : esk_unit_name(unit);
}

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static size_t prefix_length(const char *text, const char *const *prefixes, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (text[0] == prefixes[i][0] && strncmp(text, prefixes[i], strlen(prefixes[i])) == 0)
            return strlen(prefixes[i]);
    return 0;
}

bool esk_starts_number(const char *text) {
    return is_digit(text[text[0] == '.']);
}

bool esk_is_name_character(char byte) {
    return is_digit(byte) || byte == '_' || ((byte | 32) >= 'a' && (byte | 32) <= 'z');
}

size_t esk_name_length(const char *text) {
    size_t length = 0;
    while (esk_is_name_character(text[length]))
        length++;
    return length;
}

size_t esk_space_length(const char *text) {
    // After ASCII's (with DOS's end-of-file mark): no-break, en, em, figure, thin, hair, zero-width, narrow no-break
    // and ideographic spaces, and a byte-order mark left by joining files.
    static const char *const spaces[] = {" ",
                                         "\t",
                                         "\f",
                                         "\v",
                                         "\x1a",
                                         "\xc2\xa0",
                                         "\xe2\x80\x82",
                                         "\xe2\x80\x83",
                                         "\xe2\x80\x87",
                                         "\xe2\x80\x89",
                                         "\xe2\x80\x8a",
                                         "\xe2\x80\x8b",
                                         "\xe2\x80\xaf",
                                         "\xe3\x80\x80",
                                         "\xef\xbb\xbf"};
    size_t length = 0, next;
    while ((next = prefix_length(text + length, spaces, ESK_COUNT(spaces))) > 0)
        length += next;
    return length;
}

size_t esk_minus_length(const char *text) {
    // Hyphen-minus, minus sign, non-breaking hyphen, en dash, em dash.
    static const char *const dashes[] = {"-", "\xe2\x88\x92", "\xe2\x80\x91", "\xe2\x80\x93", "\xe2\x80\x94"};
    return prefix_length(text, dashes, ESK_COUNT(dashes));
}

/// A number as whole digits times a power of ten. With no decimal point in it, strtod reads it alike in every locale.
typedef struct decimal_digits {
    char text[MOST_DIGITS + 32];
    size_t count;
    long power_of_ten;
} decimal_digits;

static size_t scan_digits(const char *text, bool is_fraction, decimal_digits *digits) {
    size_t length = 0;
    for (; is_digit(text[length]); length++) {
        if (digits->count == MOST_DIGITS) {
            digits->power_of_ten += !is_fraction;
            digits->text[MOST_DIGITS - 1] = (char)(digits->text[MOST_DIGITS - 1] | (text[length] != '0'));
            continue;
        }
        digits->power_of_ten -= is_fraction;
        if (digits->count > 0 || text[length] != '0')
            digits->text[digits->count++] = text[length];
    }
    return length;
}

static size_t scan_exponent(const char *text, decimal_digits *digits) {
    if ((text[0] | 32) != 'e')
        return 0;
    const size_t minus = esk_minus_length(text + 1);
    size_t length = 1 + minus + (text[1] == '+');
    if (!is_digit(text[length]))
        return 0;
    long exponent = 0;
    for (; is_digit(text[length]); length++)
        exponent = ESK_MIN(exponent * 10 + (text[length] - '0'), 100000000);
    digits->power_of_ten += minus ? -exponent : exponent;
    return length;
}

static size_t scan_unit(const char *text, const struct unit_meaning **meaning) {
    const size_t space = esk_space_length(text), letters = esk_name_length(text + space);
    const char *unit = text + space;
    for (size_t i = 0; esk_unit_words[i]; i++) {
        if (letters == strlen(esk_unit_words[i]) && strncmp(unit, esk_unit_words[i], letters) == 0) {
            *meaning = &unit_meanings[i];
            return space + letters;
        }
    }
    const bool is_degree_sign = strncmp(unit, "\xc2\xb0", 2) == 0;
    if (!is_degree_sign && *unit != '%')
        return 0;
    *meaning = &unit_meanings[is_degree_sign ? DEGREE_SIGN_UNIT : PERCENT_SIGN_UNIT];
    return space + 1 + is_degree_sign;
}

static bool digits_as_word(const decimal_digits *digits, uint64_t *word) {
    *word = 0;
    for (size_t i = 0; i < digits->count; i++)
        if (__builtin_mul_overflow(*word, 10U, word) ||
            __builtin_add_overflow(*word, (unsigned)(digits->text[i] - '0'), word))
            return false;
    return true;
}

size_t esk_scan_number(const char *text, esk_literal *literal) {
    static const struct unit_meaning no_unit = {0};
    const struct unit_meaning *unit = &no_unit;
    decimal_digits digits;
    digits.count = 0;
    digits.power_of_ten = 0;

    const size_t whole = scan_digits(text, false, &digits);
    size_t length = whole;
    if (text[length] == '.')
        length += 1 + scan_digits(text + length + 1, true, &digits);
    length += scan_exponent(text + length, &digits);
    length += scan_unit(text + length, &unit);

    *literal = (esk_literal){.dimension = unit->dimension};
    literal->is_word = length == whole && digits_as_word(&digits, &literal->word);
    // The unit joins the exponent, so that 1.1km is exactly 1100.
    (void)snprintf(digits.text + digits.count, sizeof digits.text - digits.count, "0e%ld",
                   digits.power_of_ten + unit->power_of_ten - 1);
    literal->value = strtod(digits.text, NULL);
    return length;
}

static esk_status parse_signed_number(const char *text, esk_unit unit, double *value, esk_error *error) {
    const char *at = text + esk_space_length(text);
    const size_t minus = esk_minus_length(at);
    at += minus + (*at == '+');
    if (!esk_starts_number(at))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "'%.60s' is not a number", text);
    esk_literal literal;
    at += esk_scan_number(at, &literal);
    at += esk_space_length(at);
    if (*at == ',' && is_digit(at[1]))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "'%.60s' has a comma in it: write a decimal point, as in 0.5", text);
    if (*at != '\0' && (esk_starts_number(at) || !esk_is_name_character(*at)))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "'%.60s' is not a number: '%.20s' is left over", text, at);
    if (*at != '\0')
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT,
                        "'%.60s' is not a number: '%.20s' is not one of the units mm, cm, m, km, deg and %%", text, at);
    if (literal.value > DBL_MAX)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "'%.60s' is too large a number", text);
    if (!esk_dimension_suits(literal.dimension, unit))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "'%.60s' is %s, where %s is needed", text,
                        esk_dimension_name(literal.dimension), esk_unit_name(unit));
    *value = minus ? 0 - literal.value : literal.value;
    return ESK_OK;
}

esk_status esk_parse_number(const char *text, esk_unit unit, double *value, esk_error *error) {
    if (!text || !value)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "esk_parse_number needs text and a place for the value, not NULL");
    const esk_float_mode mode = esk_float_mode_enter();
    const esk_status status = parse_signed_number(text, unit, value, error);
    esk_float_mode_leave(mode);
    return status;
}
