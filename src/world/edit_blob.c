// Edits as bytes. docs/streaming.md has the layout.
#include "world/edit_list.h"

#include "base/bytes.h"
#include "base/float_mode.h"

#include <inttypes.h>
#include <math.h>

static const esk_record_kind edits_record = {"ESKE", 1, "a blob of edits"};

/// An edit's first count holds its kind, then these flags, then a bit for each number that differs from the last
/// edit's.
enum { KIND_MASK = 7, SQUARE_FLAG = 8, LAYER_FLAG = 16, FIRST_NUMBER_FLAG = 32 };

static void pack_edit(esk_packer *out, const esk_edit *edit, esk_edit *last) {
    if (edit->kind == ESK_EDIT_REMOVE) {
        esk_pack_count(out, edit->kind);
        esk_pack_word(out, edit->id, 8);
        return;
    }
    const double *const numbers[] = ESK_EDIT_NUMBERS(*edit);
    double *const likes[] = ESK_EDIT_NUMBERS(*last);
    uint64_t flags = (uint64_t)edit->kind | (edit->is_square ? SQUARE_FLAG : 0) |
                     (edit->layer && edit->layer != last->layer ? LAYER_FLAG : 0);
    for (size_t k = 0; k < ESK_COUNT(numbers); k++)
        if (*numbers[k] != *likes[k] || !signbit(*numbers[k]) != !signbit(*likes[k]))
            flags |= (uint64_t)FIRST_NUMBER_FLAG << k;
    esk_pack_count(out, flags);
    if (edit->layer && flags & LAYER_FLAG)
        esk_pack_text(out, last->layer = edit->layer);
    for (size_t k = 0; k < ESK_COUNT(numbers); k++) {
        if (flags & (uint64_t)FIRST_NUMBER_FLAG << k)
            esk_pack_number(out, *numbers[k], *likes[k]);
        *likes[k] = *numbers[k];
    }
}

/// Changes the last edit into the next.
static void unpack_edit(esk_unpacker *in, esk_edit *edit) {
    const uint64_t flags = esk_unpack_count(in);
    double *const numbers[] = ESK_EDIT_NUMBERS(*edit);
    edit->kind = (esk_edit_kind)(flags & KIND_MASK);
    edit->is_square = flags & SQUARE_FLAG;
    edit->id = edit->kind == ESK_EDIT_REMOVE ? esk_unpack_word(in, 8) : 0;
    if (flags & LAYER_FLAG)
        edit->layer = esk_unpack_text(in);
    for (size_t k = 0; k < ESK_COUNT(numbers); k++)
        if (flags & (uint64_t)FIRST_NUMBER_FLAG << k)
            *numbers[k] = esk_unpack_number(in, *numbers[k]);
}

size_t esk_edits_save(const esk_edits *edits, size_t since, void *bytes, size_t room) {
    if (!edits)
        return 0;
    esk_packer out = {bytes, bytes ? room : 0, 0};
    esk_edit last = ESK_EDIT_DEFAULT;
    const esk_float_mode mode = esk_float_mode_enter();
    esk_lock_edits(edits);
    // An array that the list outgrows stays in its arena, so a long save need keep nobody waiting.
    esk_stroke *const *strokes = edits->strokes.items;
    const size_t count = edits->strokes.count;
    since = ESK_MIN(since, count);
    const esk_digest history = esk_history_of(edits, since);
    esk_unlock_edits(edits);
    esk_begin_record(&out, &edits_record);
    esk_pack_word(&out, edits->world->fingerprint.high, 8);
    esk_pack_word(&out, edits->world->fingerprint.low, 8);
    esk_pack_count(&out, since);
    esk_pack_word(&out, history.low, 8);
    for (size_t k = since; k < count; k++)
        pack_edit(&out, &strokes[k]->edit, &last);
    esk_float_mode_leave(mode);
    esk_end_record(&out);
    return out.size;
}

/// The edits that a load will add, once all its blobs have proved sound.
typedef struct edit_load {
    esk_edits *edits;
    ESK_ARRAY(esk_stroke) added;
    esk_arena scratch;
} edit_load;

static size_t count_with_load(const edit_load *load) {
    return load->edits->strokes.count + load->added.count;
}

static esk_digest history_with_load(const edit_load *load, size_t count) {
    const size_t own = load->edits->strokes.count;
    const bool is_own = count <= own || load->added.count == 0;
    return is_own ? esk_history_of(load->edits, count) : load->added.items[count - own - 1].history;
}

static esk_status refuse_history(size_t count, esk_error *error) {
    return ESK_FAIL(error, ESK_ERROR_READ,
                    "these edits come from another history: its first %zu differ from those here", count);
}

/// Gives the index of the blob's first edit.
static esk_status read_blob_head(const edit_load *load, esk_unpacker *in, size_t *first, esk_error *error) {
    const esk_world *world = load->edits->world;
    const uint64_t high = esk_unpack_word(in, 8), low = esk_unpack_word(in, 8), since = esk_unpack_count(in),
                   history = esk_unpack_word(in, 8);
    if (!esk_digest_equal((esk_digest){low, high}, world->fingerprint))
        return ESK_FAIL(error, ESK_ERROR_READ,
                        "these edits are for another world, whose fingerprint is %016" PRIx64 "%016" PRIx64
                        "; that of %s with seed %" PRIu64 " is %s",
                        high, low, world->info.name, world->info.seed, world->info.fingerprint);
    if (since > count_with_load(load))
        return ESK_FAIL(error, ESK_ERROR_READ, "these edits follow %" PRIu64 " earlier ones, and only %zu are here",
                        since, count_with_load(load));
    *first = (size_t)since;
    return history == history_with_load(load, *first).low ? ESK_OK : refuse_history(*first, error);
}

static esk_status read_blob(edit_load *load, esk_unpacker in, esk_error *error) {
    size_t index = 0;
    ESK_TRY(read_blob_head(load, &in, &index, error));
    for (esk_edit edit = ESK_EDIT_DEFAULT; in.left > 0; index++) {
        esk_stroke stroke;
        esk_error why = {.message = "it is cut short"};
        unpack_edit(&in, &edit);
        if (in.has_failed || esk_prepare_stroke(load->edits->world, &edit, &stroke, &why) != ESK_OK)
            return ESK_FAIL(error, ESK_ERROR_READ, "edit %zu of the blob is damaged: %s", index, why.message);
        stroke.history = esk_history_after(history_with_load(load, index), &stroke.edit);
        if (index == ESK_MAX_EDITS)
            return ESK_FAIL(error, ESK_ERROR_LIMIT, "there are more than the limit of %d edits", ESK_MAX_EDITS);
        if (index == count_with_load(load))
            ESK_PUSH(load->added, &load->scratch, error, stroke);
        else if (!esk_digest_equal(stroke.history, history_with_load(load, index + 1)))
            return refuse_history(index + 1, error);
    }
    return ESK_OK;
}

static esk_status read_blobs(edit_load *load, esk_unpacker in, esk_error *error) {
    const size_t size = in.left;
    while (in.left > 0) {
        esk_unpacker contents;
        const esk_status status = esk_open_record(&in, &edits_record, &contents, error);
        if (status != ESK_OK && in.left < size) // As when a game dies while it appends to a save.
            esk_error_append(error, "; the %zu bytes before it are sound, and can be loaded alone", size - in.left);
        ESK_TRY(status);
        ESK_TRY(read_blob(load, contents, error));
    }
    return esk_append_strokes(load->edits, load->added.items, load->added.count, error);
}

esk_status esk_edits_load(esk_edits *edits, const void *bytes, size_t size, esk_error *error) {
    if (!edits || (!bytes && size > 0))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the list of edits or the blob is NULL");
    edit_load load = {edits, .scratch = {.memory = edits->arena.memory}};
    const esk_float_mode mode = esk_float_mode_enter();
    esk_lock_edits(edits);
    const esk_status status = read_blobs(&load, (esk_unpacker){bytes, size, false}, error);
    esk_unlock_edits(edits);
    esk_float_mode_leave(mode);
    esk_arena_clear(&load.scratch);
    return status;
}

size_t esk_edits_whole_size(const void *bytes, size_t size) {
    esk_unpacker in = {bytes, bytes ? size : 0, false}, contents;
    while (esk_open_record(&in, &edits_record, &contents, NULL) == ESK_OK) {
    }
    return esk_is_record_cut_short(in, &edits_record) ? size - in.left : size;
}
