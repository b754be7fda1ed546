// Writing and reading the bytes of stored formats, which are little-endian and end in a checksum.
#ifndef ESK_BASE_BYTES_H
#define ESK_BASE_BYTES_H

#include "base/error.h"

/// Starts as `{bytes, room}`. What does not fit is only counted, so a first pass with no room measures.
typedef struct esk_packer {
    uint8_t *bytes;
    size_t room, size;
} esk_packer;

/// Starts as `{bytes, size}`. Past the end it reads zeros, and says so, which need be checked only at the last.
typedef struct esk_unpacker {
    const uint8_t *bytes;
    size_t left;
    bool has_failed;
} esk_unpacker;

static inline void esk_pack_byte(esk_packer *out, uint8_t byte) {
    if (out->size < out->room)
        out->bytes[out->size] = byte;
    out->size++;
}

static inline uint8_t esk_unpack_byte(esk_unpacker *in) {
    if (in->left == 0) {
        in->has_failed = true;
        return 0;
    }
    in->left--;
    return *in->bytes++;
}

/// The low `count` bytes of a word.
void esk_pack_word(esk_packer *out, uint64_t word, int count);
uint64_t esk_unpack_word(esk_unpacker *in, int count);

/// Seven bits to a byte, so that small numbers are short.
void esk_pack_count(esk_packer *out, uint64_t count);
uint64_t esk_unpack_count(esk_unpacker *in);

/// A count of at most `most`. Any more spoils the reading, so that nothing is allocated on a record's word alone.
size_t esk_unpack_up_to(esk_unpacker *in, size_t most);

/// The bytes in which a number differs from `like`: from 1 byte for the same, to 9.
void esk_pack_number(esk_packer *out, double number, double like);
double esk_unpack_number(esk_unpacker *in, double like);

/// With its zero byte, so that what is read points into the input.
void esk_pack_text(esk_packer *out, const char *text);
const char *esk_unpack_text(esk_unpacker *in);

/// A kind of record: four letters, a version, the record's whole size in 4 bytes, its contents, and an 8-byte checksum.
typedef struct esk_record_kind {
    char magic[5];
    uint8_t version;
    const char *noun; ///< For messages: "a chunk".
} esk_record_kind;

/// A record begins where the packer does.
void esk_begin_record(esk_packer *out, const esk_record_kind *kind);
void esk_end_record(esk_packer *out);

/// Checks the record that `in` begins with, steps over it, and gives its contents.
esk_status esk_open_record(esk_unpacker *in, const esk_record_kind *kind, esk_unpacker *contents, esk_error *error);

/// Whether `in` is the beginning of a record that we could read, and not all of it.
bool esk_is_record_cut_short(esk_unpacker in, const esk_record_kind *kind);

#endif
