// A record is a list of strings, each with a zero after it, between empty ones. The first is JOURNAL_MARK and then a
// record_head in hexadecimal, and the others are paths.
#include "export/batch_journal.h"

#include "formats/system.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/// With the format's version.
#define JOURNAL_MARK "esker batch 1:"

#define HEAD_WORDS 10
#define WORD_DIGITS 16

/// A journal that has grown past this is read from here back, since its latest records count most.
#define MOST_JOURNAL_BYTES (1 << 30)

typedef union record_head {
    struct {
        esk_digest key, seal;
        esk_batch_result result;
    };
    uint64_t words[HEAD_WORDS];
} record_head;

_Static_assert(sizeof(record_head) == HEAD_WORDS * sizeof(uint64_t), "every field is among the words");

static const char *next_string(const char *text) {
    return text + strlen(text) + 1;
}

static bool read_head(const char *text, record_head *head) {
    const size_t mark = strlen(JOURNAL_MARK);
    if (strncmp(text, JOURNAL_MARK, mark) != 0 || strlen(text) != mark + (size_t)HEAD_WORDS * WORD_DIGITS)
        return false;
    for (size_t n = 0; n < HEAD_WORDS; n++) {
        char digits[WORD_DIGITS + 1] = {0};
        memcpy(digits, text + mark + n * WORD_DIGITS, WORD_DIGITS);
        head->words[n] = strtoull(digits, NULL, 16);
    }
    return true;
}

static esk_digest seal_of(record_head head, const char *paths) {
    esk_digest seal = head.seal = (esk_digest){0};
    for (size_t n = 0; n < HEAD_WORDS; n++)
        esk_digest_word(&seal, head.words[n]);
    for (; *paths; paths = next_string(paths)) {
        esk_file_facts file;
        esk_digest_text(&seal, paths);
        esk_digest_word(&seal, esk_look_at(paths, &file));
        esk_digest_word(&seal, file.size);
        esk_digest_word(&seal, file.seconds);
        esk_digest_word(&seal, file.nanoseconds);
    }
    return seal;
}

static esk_status read_records(esk_journal *journal, int descriptor, esk_arena *arena, esk_error *error) {
    esk_file_facts file;
    if (!esk_look_at_open(descriptor, &file) || file.kind != ESK_FILE_PLAIN)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the batch's journal, '%s', is not a plain file", journal->path);
    const size_t size = (size_t)ESK_MIN(file.size, MOST_JOURNAL_BYTES);
    char *records;
    ESK_TAKE(records, size + 2, arena, error); // Zeros end a record that was cut short.
    journal->records = records;
    if (esk_read_some_at(descriptor, file.size - size, records, size) < 0)
        return ESK_FAIL(error, ESK_ERROR_READ, "cannot read '%s': %s", journal->path, esk_cause(errno));
    for (const char *text = records; text < records + size; text = next_string(text)) {
        record_head head;
        if (read_head(text, &head))
            ESK_TRY(esk_table_put(&journal->record_by_key, head.key, (uint32_t)(text - records), arena, error));
    }
    return ESK_OK;
}

esk_status esk_journal_open(const char *index, esk_journal *journal, esk_arena *arena, esk_error *error) {
    const char *name = esk_last_part(index);
    *journal = (esk_journal){.path = esk_arena_print(arena, error, "%.*s.%s.done", (int)(name - index), index, name)};
    if (!journal->path)
        return ESK_ERROR_MEMORY;
    const int descriptor = esk_open_file(journal->path, ESK_OPEN_READ_AT_ONCE);
    if (descriptor < 0)
        return errno == ENOENT
                   ? ESK_OK
                   : ESK_FAIL(error, ESK_ERROR_READ, "cannot read '%s': %s", journal->path, esk_cause(errno));
    const esk_status status = read_records(journal, descriptor, arena, error);
    close(descriptor);
    return status;
}

bool esk_journal_recall(const esk_journal *journal, esk_digest key, esk_batch_result *result) {
    uint32_t place;
    record_head head;
    if (!esk_table_find(&journal->record_by_key, key, &place) || !read_head(journal->records + place, &head))
        return false;
    *result = head.result;
    return esk_digest_equal(head.seal, seal_of(head, next_string(journal->records + place)));
}

/// Returns 0 or an errno.
static int append_to_file(const char *path, const char *bytes, size_t size) {
    const int descriptor = esk_open_file(path, ESK_OPEN_APPEND);
    if (descriptor < 0)
        return errno;
    const int cause = esk_write_all(descriptor, bytes, size) ? 0 : errno;
    return close(descriptor) == 0 || cause != 0 ? cause : errno;
}

esk_status esk_journal_add(const esk_journal *journal, esk_digest key, const esk_batch_result *result,
                           const esk_text *paths, esk_error *error) {
    record_head head = {.key = key, .result = *result};
    head.seal = seal_of(head, paths->bytes);
    esk_text record = {.arena = paths->arena, .error = error};
    esk_say(&record, "%c" JOURNAL_MARK, 0);
    for (size_t n = 0; n < HEAD_WORDS; n++)
        esk_say(&record, "%016" PRIx64, head.words[n]);
    for (const char *path = paths->bytes; *path; path = next_string(path))
        esk_say(&record, "%c%s", 0, path);
    esk_say(&record, "%c%c", 0, 0);
    ESK_TRY(record.status);
    const int cause = append_to_file(journal->path, record.bytes, record.size);
    return cause == 0 ? ESK_OK
                      : ESK_FAIL(error, ESK_ERROR_WRITE, "cannot write '%s': %s", journal->path, esk_cause(cause));
}
