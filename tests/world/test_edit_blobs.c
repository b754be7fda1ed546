// Saving edits and loading them.
#include "base/bytes.h"
#include "support/edit_lists.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void assert_same_worlds(const esk_edits *a, const esk_edits *b) {
    esk_world *first = world_of(a), *second = world_of(b);
    const esk_grid grid = {.size = sizeof grid, .i0 = -20, .j0 = -20, .nx = 40, .ny = 40, .nz = 1, .step = 10};
    float *one = sample_grid(first, "height", &grid), *other = sample_grid(second, "height", &grid);
    assert_string_equal(esk_world_describe(first)->fingerprint, esk_world_describe(second)->fingerprint);
    assert_memory_equal(one, other, sizeof(float[40][40]));
    free(one), free(other);
    esk_world_destroy(first), esk_world_destroy(second);
}

static void assert_not_loaded(esk_edits *edits, const void *blob, size_t size, const char *cause) {
    const size_t count = esk_edits_count(edits);
    esk_error error;
    assert_int_equal(esk_edits_load(edits, blob, size, &error), ESK_ERROR_READ);
    assert_contains(error.message, cause);
    assert_int_equal(esk_edits_count(edits), count);
}

TEST(blobs_carry_edits_whole_or_in_parts) {
    static char blobs[20000];
    esk_edits *source = new_edits(recipe), *whole = new_edits(recipe), *parts = new_edits(recipe),
              *astray = new_edits(recipe);
    add_at_random(source, 2, 100, 0);
    const size_t first = esk_edits_save(source, 0, blobs, sizeof blobs);
    add_at_random(source, 3, 50, 0);
    const size_t second = esk_edits_save(source, 100, blobs + first, sizeof blobs - first);
    assert_int_equal(esk_edits_save(source, 100, NULL, 0), second);

    assert_not_loaded(parts, blobs + first, second, "follow 100 earlier ones, and only 0");
    char sound[40];
    (void)snprintf(sound, sizeof sound, "the %zu bytes before it are sound", first);
    assert_not_loaded(parts, blobs, first + second - 1, sound);
    for (size_t n = 0; n <= first + second; n++)
        assert_int_equal(esk_edits_whole_size(blobs, n), n < first ? 0 : n < first + second ? first : n);
    assert_int_equal(esk_edits_whole_size("a shopping list", 15), 15);
    assert_int_equal(esk_edits_load(parts, NULL, 0, NULL), ESK_OK);
    for (int twice = 0; twice < 2; twice++) {
        assert_int_equal(esk_edits_load(parts, blobs, first, NULL), ESK_OK);
        assert_int_equal(esk_edits_load(parts, blobs + first, second, NULL), ESK_OK);
    }
    assert_int_equal(esk_edits_load(whole, blobs, first + second, NULL), ESK_OK);
    assert_same_worlds(source, whole);
    assert_same_worlds(source, parts);
    add_at_random(astray, 4, 100, 0);
    assert_not_loaded(astray, blobs, first, "another history");
    assert_not_loaded(astray, blobs + first, second, "another history");
    esk_edits_destroy(source), esk_edits_destroy(whole), esk_edits_destroy(parts), esk_edits_destroy(astray);
}

TEST(a_damaged_blob_or_one_for_another_world_is_refused) {
    uint8_t blob[2000], spoilt[2000];
    esk_edits *source = new_edits(recipe), *fresh = new_edits(recipe), *other = new_edits("height = 1");
    add_at_random(source, 2, 14, 0);
    const size_t size = esk_edits_save(source, 0, blob, sizeof blob);
    assert_not_loaded(other, blob, size, "for another world");
    for (size_t n = 0; n < size; n++) {
        if (n > 0)
            assert_not_loaded(fresh, blob, n, n < 4 ? "not a blob of edits" : "cut short");
        memcpy(spoilt, blob, size);
        spoilt[n] ^= 2;
        assert_not_loaded(fresh, spoilt, size, n == 4 ? "in format 3" : n >= 9 ? "damaged" : "blob of edits");
        if (n < 5 || n >= 9) // A size that has grown cannot be told from a cut.
            assert_int_equal(esk_edits_whole_size(spoilt, size), size);
        // Under a right checksum, it gives an error or some edits, and nothing worse.
        esk_edits *trial = new_edits(recipe);
        esk_end_record(&(esk_packer){spoilt, size, size - 8});
        assert_true(esk_edits_load(trial, spoilt, size, NULL) == ESK_OK || esk_edits_count(trial) == 0);
        esk_edits_destroy(trial);
    }
    esk_edits_destroy(source), esk_edits_destroy(fresh), esk_edits_destroy(other);
}

TEST(a_load_that_runs_out_of_memory_adds_nothing) {
    static char blob[40000];
    esk_edits *source = new_edits(recipe), *edits = NULL;
    add_at_random(source, 6, 300, 0);
    const size_t size = esk_edits_save(source, 0, blob, sizeof blob);
    test_allocator counts = {0};
    esk_world *world = make_counted_world(recipe, &counts);
    assert_int_equal(esk_edits_create(world, &edits, NULL), ESK_OK);
    for (long n = 1; esk_edits_count(edits) == 0; n += 1 + n / 8) {
        counts.refuse = counts.calls + n;
        const esk_status status = esk_edits_load(edits, blob, size, NULL);
        assert_int_equal(status, counts.calls < counts.refuse ? ESK_OK : ESK_ERROR_MEMORY);
    }
    counts.refuse = 0;
    assert_same_worlds(source, edits);
    esk_edits_destroy(source), esk_edits_destroy(edits);
    esk_world_destroy(world);
    assert_int_equal(counts.bytes_held, 0);
}

/// Stands for another thread, by counting a list's edits whenever the list takes memory.
static void *count_and_allocate(void *edits, size_t size) {
    assert_int_equal(esk_edits_count(*(esk_edits **)edits), 0);
    return malloc(size);
}

static void release_plainly(void *edits, void *block, size_t size) {
    (void)edits, (void)size;
    free(block);
}

TEST(edits_can_be_counted_while_a_load_is_under_way) {
    static char blob[40000];
    esk_edits *source = new_edits(recipe), *edits = NULL;
    add_at_random(source, 6, 300, 0);
    const size_t size = esk_edits_save(source, 0, blob, sizeof blob);
    const esk_allocator allocator = {count_and_allocate, release_plainly, (void *)&edits};
    esk_world *world = make_world(
        recipe, &(esk_world_options){.size = sizeof(esk_world_options), .threads = 1, .allocator = &allocator});
    assert_int_equal(esk_edits_create(world, &edits, NULL), ESK_OK);
    assert_int_equal(esk_edits_load(edits, blob, size, NULL), ESK_OK);
    assert_int_equal(esk_edits_count(edits), 300);
    esk_edits_destroy(source), esk_edits_destroy(edits);
    esk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blobs_carry_edits_whole_or_in_parts),
        cmocka_unit_test(a_damaged_blob_or_one_for_another_world_is_refused),
        cmocka_unit_test(a_load_that_runs_out_of_memory_adds_nothing),
        cmocka_unit_test(edits_can_be_counted_while_a_load_is_under_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
