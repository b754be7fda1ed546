#include "json.h"

#include "failure.h"
#include "numbers.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/// The length of the well-formed character at `text`, or 0 (RFC 3629, section 4).
static size_t utf8_length(const unsigned char *text) {
    const unsigned lead = text[0];
    if (lead < 0x80)
        return 1;
    if (lead < 0xc2 || lead > 0xf4)
        return 0;
    const unsigned least = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    const unsigned most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    if (text[1] < least || text[1] > most)
        return 0;
    const size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    for (size_t n = 2; n < length; n++)
        if ((text[n] & 0xc0) != 0x80)
            return 0;
    return length;
}

json_t *json_text(const char *text) {
    static const char replacement[] = {'\xef', '\xbf', '\xbd'};
    if (!text)
        return json_null();
    char *clean = resize(NULL, strlen(text), sizeof replacement);
    size_t size = 0;
    while (*text) {
        const size_t length = utf8_length((const unsigned char *)text), kept = length ? length : sizeof replacement;
        memcpy(clean + size, length ? text : replacement, kept);
        size += kept;
        text += length ? length : 1;
    }
    json_t *string = json_stringn(clean, size);
    free(clean);
    return string;
}

json_t *json_number(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *json_float(float number) {
    return json_number(strtod(float_text(number).text, NULL));
}

json_t *json_pair(double first, double second) {
    return json_pack("[o, o]", json_number(first), json_number(second));
}

json_t *json_seed(uint64_t seed) {
    return json_sprintf("%" PRIu64, seed);
}

static int digits_needed(json_t *value, int digits) {
    const char *key;
    size_t index;
    json_t *part;
    if (json_is_real(value))
        return digits_to_restore(json_real_value(value), digits);
    json_array_foreach(value, index, part) {
        digits = digits_needed(part, digits);
    }
    json_object_foreach(value, key, part) {
        digits = digits_needed(part, digits);
    }
    return digits;
}

char *json_as_text(json_t *document) {
    return json_dumps(document, JSON_INDENT(2) | (size_t)JSON_REAL_PRECISION(digits_needed(document, DBL_DIG)));
}
