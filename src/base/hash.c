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
