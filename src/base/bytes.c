#include "base/bytes.h"

#include "base/hash.h"

#include <string.h>

enum { MAGIC_BYTES = 4, SIZE_AT = MAGIC_BYTES + 1, HEAD_BYTES = SIZE_AT + 4, CHECKSUM_BYTES = 8 };

void esk_pack_word(esk_packer *out, uint64_t word, int count) {
    for (int k = 0; k < count; k++)
        esk_pack_byte(out, (uint8_t)(word >> 8 * k));
}

uint64_t esk_unpack_word(esk_unpacker *in, int count) {
    uint64_t word = 0;
    for (int k = 0; k < count; k++)
        word |= (uint64_t)esk_unpack_byte(in) << 8 * k;
    return word;
}

void esk_pack_count(esk_packer *out, uint64_t count) {
    for (; count >= 128; count >>= 7)
        esk_pack_byte(out, (uint8_t)(count | 128));
    esk_pack_byte(out, (uint8_t)count);
}

uint64_t esk_unpack_count(esk_unpacker *in) {
    uint64_t count = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        const uint8_t byte = esk_unpack_byte(in);
        count |= (uint64_t)(byte & 127) << shift;
        if (byte < 128)
            return count;
    }
    in->has_failed = true;
    return 0;
}

size_t esk_unpack_up_to(esk_unpacker *in, size_t most) {
    const uint64_t count = esk_unpack_count(in);
    in->has_failed |= count > most;
    return in->has_failed ? 0 : (size_t)count;
}

static uint64_t bits_of_number(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

/// A first byte says how many low bytes are alike, times 16, plus how many come next.
void esk_pack_number(esk_packer *out, double number, double like) {
    uint64_t difference = bits_of_number(number) ^ bits_of_number(like);
    int alike = 0, count = 0;
    for (; difference != 0 && (difference & 255) == 0; difference >>= 8)
        alike++;
    while (count < 8 && difference >> 8 * count != 0)
        count++;
    esk_pack_byte(out, (uint8_t)(16 * alike + count));
    esk_pack_word(out, difference, count);
}

double esk_unpack_number(esk_unpacker *in, double like) {
    const int first = esk_unpack_byte(in), alike = first / 16, count = first % 16;
    if (alike > 7 || alike + count > 8) {
        in->has_failed = true;
        return 0;
    }
    const uint64_t bits = bits_of_number(like) ^ esk_unpack_word(in, count) << 8 * alike;
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

void esk_pack_text(esk_packer *out, const char *text) {
    do
        esk_pack_byte(out, (uint8_t)*text);
    while (*text++);
}

const char *esk_unpack_text(esk_unpacker *in) {
    const char *text = (const char *)in->bytes;
    while (esk_unpack_byte(in) != 0) {
    }
    return in->has_failed ? "" : text;
}

static uint64_t checksum_bytes(const uint8_t *bytes, size_t size) {
    esk_digest digest = {0};
    esk_digest_bytes(&digest, bytes, size);
    return digest.low;
}

void esk_begin_record(esk_packer *out, const esk_record_kind *kind) {
    for (int k = 0; k < MAGIC_BYTES; k++)
        esk_pack_byte(out, (uint8_t)kind->magic[k]);
    esk_pack_byte(out, kind->version);
    esk_pack_word(out, 0, HEAD_BYTES - SIZE_AT);
}

void esk_end_record(esk_packer *out) {
    const size_t size = out->size + CHECKSUM_BYTES;
    if (size <= out->room) {
        esk_pack_word(&(esk_packer){out->bytes, size, SIZE_AT}, size, HEAD_BYTES - SIZE_AT);
        esk_pack_word(out, checksum_bytes(out->bytes, out->size), CHECKSUM_BYTES);
    }
    out->size = size;
}

esk_status esk_open_record(esk_unpacker *in, const esk_record_kind *kind, esk_unpacker *contents, esk_error *error) {
    if (in->left < MAGIC_BYTES || memcmp(in->bytes, kind->magic, MAGIC_BYTES) != 0)
        return ESK_FAIL(error, ESK_ERROR_READ, "this is not %s: it does not begin with '%s'", kind->noun, kind->magic);
    esk_unpacker head = {in->bytes + MAGIC_BYTES, in->left - MAGIC_BYTES, false};
    const int version = esk_unpack_byte(&head);
    const size_t size = (size_t)esk_unpack_word(&head, HEAD_BYTES - SIZE_AT);
    if (version > kind->version)
        return ESK_FAIL(error, ESK_ERROR_READ, "this is %s in format %d, and esker %s reads only up to %d", kind->noun,
                        version, ESK_VERSION, kind->version);
    if (head.has_failed || size > in->left)
        return ESK_FAIL(error, ESK_ERROR_READ, "this is %s that was cut short, after %zu bytes", kind->noun, in->left);
    const size_t summed = size - CHECKSUM_BYTES;
    if (size < HEAD_BYTES + CHECKSUM_BYTES ||
        checksum_bytes(in->bytes, summed) !=
            esk_unpack_word(&(esk_unpacker){in->bytes + summed, CHECKSUM_BYTES, false}, CHECKSUM_BYTES))
        return ESK_FAIL(error, ESK_ERROR_READ, "this is %s that is damaged: its checksum is wrong", kind->noun);
    *contents = (esk_unpacker){head.bytes, summed - HEAD_BYTES, false};
    in->bytes += size;
    in->left -= size;
    return ESK_OK;
}

bool esk_is_record_cut_short(esk_unpacker in, const esk_record_kind *kind) {
    if (in.left == 0 || memcmp(in.bytes, kind->magic, ESK_MIN(in.left, MAGIC_BYTES)) != 0)
        return false;
    if (in.left < HEAD_BYTES)
        return true;
    esk_unpacker head = {in.bytes + MAGIC_BYTES, in.left - MAGIC_BYTES, false};
    return esk_unpack_byte(&head) <= kind->version && esk_unpack_word(&head, HEAD_BYTES - SIZE_AT) > in.left;
}
