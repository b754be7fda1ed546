#include "numbers.h"

#include "failure.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// Whole numbers below this are written out in full.
#define LARGEST_PLAIN 1e15

static PRINTF_LIKE(1) short_text format_short(const char *format, ...) {
    short_text made;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(made.text, sizeof made.text, format, arguments);
    va_end(arguments);
    return made;
}

short_text float_text(float value) {
    if (isnan(value))
        return format_short("nan");
    // If a normal float has a form shorter than FLT_DIG digits, %g finds it by dropping zeros.
    int digits = isnormal(value) ? FLT_DIG : 1;
    short_text made = format_short("%.*g", digits, (double)value);
    while (strtof(made.text, NULL) != value)
        made = format_short("%.*g", ++digits, (double)value);
    if (strstr(made.text, "e+") && fabsf(value) < LARGEST_PLAIN)
        return format_short("%.0f", strtod(made.text, NULL));
    return made;
}

int digits_to_restore(double value, int least) {
    int digits = least;
    while (digits < DBL_DECIMAL_DIG && strtod(format_short("%.*g", digits, value).text, NULL) != value)
        digits++;
    return digits;
}

short_text double_text(double value) {
    return format_short("%.*g", digits_to_restore(value, DBL_DIG), value);
}

short_text quantity_text(double value, esk_unit unit) {
    if (unit == ESK_UNIT_LENGTH && value != 0 && fmod(value, 1000) == 0)
        return format_short("%skm", double_text(value / 1000).text);
    const char *symbol = unit == ESK_UNIT_LENGTH ? "m" : unit == ESK_UNIT_ANGLE ? "deg" : "";
    return format_short("%s%s", double_text(value).text, symbol);
}

short_text color_text(uint32_t color) {
    return format_short("#%06x", (unsigned)color);
}

short_text bytes_text(uint64_t bytes) {
    static const char *const units[] = {"kB", "MB", "GB"};
    if (bytes < 1000)
        return format_short("%u bytes", (unsigned)bytes);
    double size = (double)bytes / 1000;
    size_t unit = 0;
    for (; size >= 1000 && unit + 1 < COUNT(units); unit++)
        size /= 1000;
    return format_short("%.1f %s", size, units[unit]);
}
