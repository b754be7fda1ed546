// Numbers as text for people and for programs. The program never sets a locale, so the decimal mark is a point.
#ifndef CLI_NUMBERS_H
#define CLI_NUMBERS_H

#include <esker/recipe.h>

/// Returned by value, so that several can go in one printf.
typedef struct short_text {
    char text[48];
} short_text;

/// The fewest digits that restore the value; or "nan", "inf" or "-inf".
short_text float_text(float value);
short_text double_text(double value);

/// The fewest significant digits, of at least `least`, that restore the value.
int digits_to_restore(double value, int least);

/// As a recipe would write it, such as "16km" or "35deg".
short_text quantity_text(double value, esk_unit unit);

/// "#rrggbb"
short_text color_text(uint32_t color);

/// Rounded, such as "2.1 MB".
short_text bytes_text(uint64_t bytes);

#endif
