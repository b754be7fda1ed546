#include "base/hash.h"

#include <string.h>

void esk_digest_word(esk_digest *digest, uint64_t word) {
    const uint64_t low = esk_draw(digest->low ^ word, 0);
    digest->high = esk_draw(digest->high + low, 1);
    digest->low = low + digest->high;
}

void esk_digest_number(esk_digest *digest, double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    esk_digest_word(digest, bits);
}

void esk_digest_text(esk_digest *digest, const char *text) {
    uint64_t word = 0;
    size_t length = 0;
    for (; text[length]; length++) {
        word = word << 8 | (unsigned char)text[length];
        if (length % 8 == 7)
            esk_digest_word(digest, word);
    }
    esk_digest_word(digest, word);
    esk_digest_word(digest, length);
}

void esk_digest_digest(esk_digest *digest, esk_digest other) {
    esk_digest_word(digest, other.low);
    esk_digest_word(digest, other.high);
}

static uint64_t little_endian_word(const uint8_t bytes[8]) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

void esk_digest_bytes(esk_digest *digest, const void *bytes, size_t size) {
    const uint8_t *at = bytes;
    esk_digest sum = *digest;
    for (; size >= 8; at += 8, size -= 8)
        esk_digest_word(&sum, little_endian_word(at));
    uint8_t last[8] = {0};
    if (size > 0)
        esk_digest_word(&sum, little_endian_word(memcpy(last, at, size)));
    *digest = sum;
}

void esk_spell_digest(esk_digest digest, char text[33]) {
    for (int n = 0; n < 32; n++)
        text[n] = "0123456789abcdef"[(n < 16 ? digest.high : digest.low) >> (60 - n % 16 * 4) & 15];
    text[32] = '\0';
}
