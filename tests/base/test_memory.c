// Memory, and the containers that live in it.
#include "base/table.h"
#include "support/support.h"

TEST(blocks_are_aligned_and_held_to_the_limit) {
    esk_memory memory;
    esk_memory_init(&memory, NULL, 1000);
    esk_error error;
    void *block = esk_allocate(&memory, 3, 200, &error);
    assert_true(block && (uintptr_t)block % ESK_ALIGNMENT == 0);
    assert_null(esk_allocate(&memory, 3, 200, &error));
    assert_contains(error.message, "limit of 1000");
    assert_null(esk_allocate(&memory, SIZE_MAX / 2, 4, &error));
    esk_release(&memory, block);
    assert_int_equal(memory.used, 0);
}

static esk_status fill_containers(esk_arena *arena, esk_error *error) {
    ESK_ARRAY(uint32_t) squares = {0};
    esk_table table = {0};
    for (uint32_t i = 0; i < 3000; i++) {
        ESK_PUSH(squares, arena, error, i * i);
        ESK_TRY(esk_table_put(&table, (esk_digest){i % 2000, i % 2000 % 7}, i, arena, error));
    }
    uint32_t index;
    for (uint32_t i = 0; i < 2000; i++) {
        assert_int_equal(squares.items[i], i * i);
        assert_true(esk_table_find(&table, (esk_digest){i, i % 7}, &index));
        assert_int_equal(index, i < 1000 ? i + 2000 : i);
    }
    assert_false(esk_table_find(&table, (esk_digest){2000, 5}, &index));
    return ESK_OK;
}

TEST(arrays_and_tables_keep_what_they_are_given_and_an_arena_frees_it) {
    esk_memory memory;
    esk_memory_init(&memory, NULL, 0);
    esk_arena arena = {.memory = &memory};
    esk_error error;
    ASSERT_OK(fill_containers(&arena, &error), error);
    assert_string_equal(esk_arena_print(&arena, &error, "%s-%d", "a", 7), "a-7");
    esk_arena_clear(&arena);
    assert_int_equal(memory.used, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_are_aligned_and_held_to_the_limit),
        cmocka_unit_test(arrays_and_tables_keep_what_they_are_given_and_an_arena_frees_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
