// Finding the name that a misspelt one was meant to be.
#ifndef ESK_BASE_SUGGEST_H
#define ESK_BASE_SUGGEST_H

#include "base/error.h"

/// Starts as `(esk_suggestion){.typed = name}`, and is then offered each candidate.
typedef struct esk_suggestion {
    const char *typed;
    const char *best; ///< NULL while nothing is near.
    int distance;
} esk_suggestion;

void esk_suggest(esk_suggestion *suggestion, const char *candidate);

/// Whether two strings differ at most in the case of ASCII letters.
bool esk_same_but_for_case(const char *a, const char *b);

#endif
