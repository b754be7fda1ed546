// Numbers and their units.
#ifndef ESK_RECIPE_NUMBER_H
#define ESK_RECIPE_NUMBER_H

#include "base/error.h"

#include <esker/recipe.h>

/// What a constant measures: the powers of length and angle in it. All zero is a plain number, which suits anything.
typedef struct esk_dimension {
    int8_t length, angle;
    bool is_percentage;
} esk_dimension;

bool esk_dimension_is_plain(esk_dimension dimension);
bool esk_dimension_equal(esk_dimension a, esk_dimension b);
bool esk_dimension_suits(esk_dimension dimension, esk_unit unit);

/// The unit that a dimension measures in; ESK_UNIT_ANY for a plain number or a compound.
esk_unit esk_dimension_unit(esk_dimension dimension);

/// For messages: "a length", "an angle".
const char *esk_dimension_name(esk_dimension dimension);
const char *esk_unit_name(esk_unit unit);

/// A number as it was written, without a sign.
typedef struct esk_literal {
    double value; ///< In metres or degrees, correctly rounded; infinite if too large.
    esk_dimension dimension;
    bool is_word; ///< Whether it is digits alone, and fits `word` exactly.
    uint64_t word;
} esk_literal;

/// The names of the units, NULL-terminated.
extern const char *const esk_unit_words[];

bool esk_starts_number(const char *text);

/// A letter, a digit or '_'.
bool esk_is_name_character(char byte);

/// The length of the name characters at `text`.
size_t esk_name_length(const char *text);

/// The length of the spaces at `text`, Unicode's included; a line's end is none.
size_t esk_space_length(const char *text);

/// The length of the minus sign or dash at `text`, or 0.
size_t esk_minus_length(const char *text);

/// Reads the number that starts at `text`, and a unit if one follows, and returns the length of both.
size_t esk_scan_number(const char *text, esk_literal *literal);

#endif
