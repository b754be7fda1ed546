// Hashing: a 64-bit mixer for randomness, and a 128-bit digest for identity. Neither is cryptographic.
#ifndef ESK_BASE_HASH_H
#define ESK_BASE_HASH_H

#include "base/compiler.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// A bijection in which every input bit reaches every output bit: the finaliser of SplitMix64 (Steele, Lea and Flood).
static inline uint64_t esk_mix(uint64_t word) {
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9U;
    word = (word ^ word >> 27) * 0x94d049bb133111ebU;
    return word ^ word >> 31;
}

/// The `index`th random word of the stream that `key` names.
static inline uint64_t esk_draw(uint64_t key, uint64_t index) {
    return esk_mix(key + (index + 1) * 0x9e3779b97f4a7c15U);
}

/// A random word as a number from 0 up to, and never reaching, 1.
static inline double esk_unit_interval(uint64_t word) {
    return (double)(word >> 11) * 0x1p-53;
}

/// Stands for all that was added to it, in order, and is the same on every machine. Starts zeroed.
typedef struct esk_digest {
    uint64_t low, high;
} esk_digest;

void esk_digest_word(esk_digest *digest, uint64_t word);
void esk_digest_number(esk_digest *digest, double number);
void esk_digest_text(esk_digest *digest, const char *text);
void esk_digest_digest(esk_digest *digest, esk_digest other);

/// Adds them as little-endian words, the last padded with zeros. It does not add their number.
void esk_digest_bytes(esk_digest *digest, const void *bytes, size_t size);

/// Writes 32 hexadecimal digits, the high word's first, and a zero byte.
void esk_spell_digest(esk_digest digest, char text[33]);

static inline esk_digest esk_digest_of(const char *text) {
    esk_digest digest = {0};
    esk_digest_text(&digest, text);
    return digest;
}

static inline bool esk_digest_equal(esk_digest a, esk_digest b) {
    return a.low == b.low && a.high == b.high;
}

#endif
