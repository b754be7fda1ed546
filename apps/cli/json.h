// JSON values that are always valid, whatever they are made from.
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include <esker/sample.h>

#include <jansson.h>

/// Bytes that are not UTF-8 become U+FFFD, and NULL becomes null.
json_t *json_text(const char *text);

/// NaN and the infinities, which JSON lacks, become null.
json_t *json_number(double number);

/// The shortest decimal that restores the float.
json_t *json_float(float number);

json_t *json_pair(double first, double second);

/// A string, since many readers keep only 53 bits of a number.
json_t *json_seed(uint64_t seed);

/// The document with as few digits as restore all of its numbers. The caller frees it.
char *json_as_text(json_t *document);

#endif
