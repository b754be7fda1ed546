// Nearness is the edit distance with swaps of neighbours (optimal string alignment), ignoring letter case.
#include "base/suggest.h"

#include <esker/recipe.h>

#include <string.h>

/// Longer names get no suggestion.
#define LONGEST_SUGGESTED 64

static int lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool esk_same_but_for_case(const char *a, const char *b) {
    while (*a && lower_case(*a) == lower_case(*b))
        a++, b++;
    return *a == *b;
}

static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
    int rows[3][LONGEST_SUGGESTED + 1] = {{0}};
    for (int j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (int i = 1; i <= a_length; i++) {
        int *row = rows[i % 3];
        const int *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (int j = 1; j <= b_length; j++) {
            const int replaced = above[j - 1] + (lower_case(a[i - 1]) != lower_case(b[j - 1]));
            row[j] = ESK_MIN(replaced, ESK_MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && lower_case(a[i - 1]) == lower_case(b[j - 2]) &&
                lower_case(a[i - 2]) == lower_case(b[j - 1]))
                row[j] = ESK_MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void esk_suggest(esk_suggestion *suggestion, const char *candidate) {
    const size_t typed_length = strlen(suggestion->typed), length = strlen(candidate);
    if (typed_length > LONGEST_SUGGESTED || length > LONGEST_SUGGESTED)
        return;
    const int distance = edit_distance(suggestion->typed, (int)typed_length, candidate, (int)length);
    const bool abbreviates = typed_length >= 3 && strncmp(suggestion->typed, candidate, typed_length) == 0;
    const bool is_near = abbreviates || distance <= (int)ESK_MAX(typed_length, length) / 3;
    if (is_near && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

const char *esk_nearest_name(const char *name, const char *const *names, size_t count) {
    esk_suggestion suggestion = {.typed = name};
    for (size_t i = 0; name && i < count; i++)
        esk_suggest(&suggestion, names[i]);
    return suggestion.best;
}
