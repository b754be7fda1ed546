// libFuzzer's own mutations mostly break a recipe's grammar, and so try the parser. These often keep it valid, and so
// try the ops: each gives a call an argument that its descriptor allows, or adds a line that calls another op.

#include "base/compiler.h"
#include "base/hash.h"

#include <esker/esker.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);

typedef struct phrase {
    char text[400];
} phrase;

typedef struct mutation {
    esk_outline *outline;
    uint64_t random;
} mutation;

static size_t pick(mutation *change, size_t count) {
    change->random = esk_draw(change->random, 1);
    return (size_t)(change->random % ESK_MAX(count, 1));
}

#define PICK_FROM(change, array) (array)[pick(change, ESK_COUNT(array))]

/// One of the items that `at`, an expression in `index`, gives before its first NULL.
#define PICK_INDEX(change, index, at)  \
    do {                               \
        for ((index) = 0; at;)         \
            (index)++;                 \
        (index) = pick(change, index); \
    } while (0)

/// An end of the parameter's range, or a multiple of a usual value within it.
static double pick_number(mutation *change, const esk_op_parameter *parameter) {
    static const double factors[] = {0, -1, 1e-6, 0.01, 0.1, 0.3, 0.5, 0.7, 1, 1.3, 2, 3, 10, 100, 1e6};
    double usual = parameter->unit == ESK_UNIT_LENGTH ? 200 : parameter->unit == ESK_UNIT_ANGLE ? 30 : 1;
    if (parameter->default_text && pick(change, 4) > 0)
        (void)esk_parse_number(parameter->default_text, ESK_UNIT_ANY, &usual, NULL);
    const double number = usual * PICK_FROM(change, factors), end = pick(change, 2) ? parameter->low : parameter->high;
    if (parameter->low == parameter->high)
        return number;
    return pick(change, 5) == 0 && isfinite(end) ? end : fmin(fmax(number, parameter->low), parameter->high);
}

/// A line of the recipe, or NULL.
static const char *pick_line(mutation *change) {
    size_t line;
    PICK_INDEX(change, line, esk_outline_line_at(change->outline, line));
    return esk_outline_line_at(change->outline, line) ? esk_outline_line_at(change->outline, line)->name : NULL;
}

static phrase pick_value(mutation *change, const esk_op_parameter *parameter) {
    static const char *const fields[] = {"x", "y", "z", "x / 0", "sqrt(x)", "perlin(300m, 3)", "worley(40m).cell"};
    static const char *const sets[] = {"circle(90m)",
                                       "box([300m, 0.1m], angle: 45deg)",
                                       "line([[0, 0], [0, 0], [500m, -200m]])",
                                       "spline([[-400m, 90m], [50m, 0], [0, 80m], [30m, -300m]], width: 20m)",
                                       "polygon([[0, 0], [300m, -200m], [300m, 0], [0, -200m]])",
                                       "points([[0, 0], [170m, -85m], [170m, -85m]])",
                                       "scatter(on: 9m, spacing: 150m)"};
    const double number = pick_number(change, parameter), other = pick_number(change, parameter);
    const char *line = pick(change, 3) == 0 ? pick_line(change) : NULL;
    phrase value;
    size_t word;
    snprintf(value.text, sizeof value.text, "%.9g", parameter->takes == ESK_TAKES_INTEGER ? floor(number) : number);
    if (parameter->keywords) {
        PICK_INDEX(change, word, parameter->keywords[word]);
        snprintf(value.text, sizeof value.text, "%s", parameter->keywords[word]);
    } else if (parameter->takes == ESK_TAKES_FEATURES || parameter->takes == ESK_TAKES_SETS ||
               (parameter->takes == ESK_TAKES_PLACES && pick(change, 2))) {
        snprintf(value.text, sizeof value.text, "%s", line ? line : PICK_FROM(change, sets));
    } else if (parameter->takes == ESK_TAKES_VECTOR || parameter->takes == ESK_TAKES_PLACES ||
               (parameter->takes == ESK_TAKES_SCALE && pick(change, 2))) {
        snprintf(value.text, sizeof value.text, "[%.9g, %.9g]", number, other);
    } else if (parameter->takes == ESK_TAKES_LAYER || (parameter->takes == ESK_TAKES_FIELD && pick(change, 2))) {
        snprintf(value.text, sizeof value.text, "%.9g * %s", line ? 1 : other, line ? line : PICK_FROM(change, fields));
    }
    return value;
}

static bool change_argument(mutation *change) {
    size_t call, index;
    PICK_INDEX(change, call, esk_outline_call_at(change->outline, call));
    const esk_outline_call *found = esk_outline_call_at(change->outline, call);
    const esk_op_info *op = found ? esk_op_find(found->op) : NULL;
    if (!op || !esk_op_parameter_at(op, 0))
        return false;
    PICK_INDEX(change, index, esk_op_parameter_at(op, index));
    const esk_op_parameter *parameter = esk_op_parameter_at(op, index);
    const phrase value = pick_value(change, parameter);
    return esk_outline_set_argument(change->outline, call, parameter->name, value.text, NULL) == ESK_OK;
}

#define APPEND(line, ...) \
    snprintf((line).text + strlen((line).text), sizeof(line).text - strlen((line).text), __VA_ARGS__)

static phrase invent_line(mutation *change) {
    size_t index;
    PICK_INDEX(change, index, esk_op_at(index));
    const esk_op_info *op = esk_op_at(index);
    phrase line = {""};
    APPEND(line, "\na%zu = %s(", pick(change, 1000), op->name);
    const esk_op_parameter *parameter;
    for (size_t n = 0, given = 0; (parameter = esk_op_parameter_at(op, n)); n++)
        if (parameter->presence == ESK_REQUIRED || (n == 0 && parameter->presence == ESK_OPTIONAL))
            APPEND(line, "%s%s: %.99s", given++ ? ", " : "", parameter->name, pick_value(change, parameter).text);
    PICK_INDEX(change, index, esk_op_output_at(op, index));
    const char *output = esk_op_output_at(op, index) ? esk_op_output_at(op, index)->name : NULL;
    APPEND(line, ")%s%s", output ? "." : "", output ? output : "");
    return line;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    mutation change = {.random = seed};
    char *text = strndup((const char *)bytes, size), *changed = NULL;
    if (pick(&change, 3) > 0 && esk_outline_create(text, NULL, &change.outline, NULL) == ESK_OK) {
        const phrase added = pick(&change, 4) > 0 && change_argument(&change) ? (phrase){""} : invent_line(&change);
        if (asprintf(&changed, "%s%s", esk_outline_text(change.outline), added.text) < 0)
            abort();
    }
    const size_t length = changed ? strlen(changed) : 0;
    const bool fits = length > 0 && length <= room;
    if (fits)
        memcpy(bytes, changed, length); // NOLINT(bugprone-not-null-terminated-result): an input has a size.
    esk_outline_destroy(change.outline);
    free(changed), free(text);
    return fits ? length : LLVMFuzzerMutate(bytes, size, room);
}
