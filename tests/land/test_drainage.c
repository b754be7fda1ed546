// The pyramid's levels on plain arrays: that they drain, and that their halos are wide enough.
#include "land/drainage.h"
#include "support/support.h"

#include <stdlib.h>

#define TOP_CELL 256.0
#define MOST_CELLS (460 * 460)

typedef struct fixture {
    esk_memory memory;
    esk_arena arena;
    float half[MOST_CELLS], one[MOST_CELLS], none[MOST_CELLS];
} fixture;

static int set_up(void **state) {
    fixture *f = *state = calloc(1, sizeof *f);
    esk_memory_init(&f->memory, NULL, 0);
    f->arena.memory = &f->memory;
    for (int n = 0; n < MOST_CELLS; n++)
        f->half[n] = 0.5f, f->one[n] = 1;
    return 0;
}

static int tear_down(void **state) {
    esk_arena_clear(&((fixture *)*state)->arena);
    free(*state);
    return 0;
}

/// A patch on level 1 or 0, drawn with hills, deep basins and a little sea.
static esk_land drawn_patch(fixture *f, int level, int64_t i0, int64_t j0, int side, esk_erosion *erosion) {
    const double cell = level ? TOP_CELL : TOP_CELL / 2, offset = level ? TOP_CELL / 2 : 0;
    const esk_land patch =
        esk_land_over(esk_arena_take(&f->arena, (size_t)side * (size_t)side, ESK_LAND_CELL_BYTES, NULL), i0, j0, side);
    esk_world *world = make_world("500 + 1300 * perlin(12km, 6)", NULL);
    const esk_grid grid = {.size = sizeof grid,
                           .i0 = i0,
                           .j0 = j0,
                           .nx = side,
                           .ny = side,
                           .nz = 1,
                           .step = cell,
                           .x_offset = offset,
                           .y_offset = offset};
    assert_int_equal(esk_sample_grid(world, "height", &grid, patch.drawn, NULL), ESK_OK);
    esk_world_destroy(world);
    *erosion = (esk_erosion){cell, level, 7, f->half, f->one, f->one, f->none, 150};
    return patch;
}

/// The top level, exact for `side` cells from (i0, j0).
static esk_land trunks_at(fixture *f, int64_t i0, int64_t j0, int side) {
    esk_erosion erosion;
    const esk_land patch =
        drawn_patch(f, 1, i0 - ESK_TRUNK_HALO, j0 - ESK_TRUNK_HALO, side + 2 * ESK_TRUNK_HALO, &erosion);
    assert_int_equal(esk_settle_trunks(&erosion, &patch, false, &f->arena, NULL), ESK_OK);
    return patch;
}

static esk_land refined_at(fixture *f, const esk_land *top, int64_t i0, int64_t j0, int side) {
    esk_erosion erosion;
    const int whole = side + 2 * ESK_REFINE_HALO;
    const esk_land parent =
        drawn_patch(f, 1, (i0 - ESK_REFINE_HALO) / 2 - ESK_PARENT_RIM, (j0 - ESK_REFINE_HALO) / 2 - ESK_PARENT_RIM,
                    whole / 2 + 2 * ESK_PARENT_RIM, &erosion);
    esk_land_copy(top, &parent);
    const esk_land patch = drawn_patch(f, 0, i0 - ESK_REFINE_HALO, j0 - ESK_REFINE_HALO, whole, &erosion);
    assert_int_equal(esk_refine_land(&erosion, &parent, &patch, &f->arena, NULL), ESK_OK);
    return patch;
}

static void assert_agree(fixture *f, const esk_land *a, const esk_land *b, int64_t i0, int64_t j0, int side) {
    const size_t cells = (size_t)side * (size_t)side;
    void *first = esk_arena_take(&f->arena, cells, ESK_LAND_CELL_BYTES, NULL),
         *second = esk_arena_take(&f->arena, cells, ESK_LAND_CELL_BYTES, NULL);
    const esk_land from_a = esk_land_over(first, i0, j0, side), from_b = esk_land_over(second, i0, j0, side);
    esk_land_copy(a, &from_a);
    esk_land_copy(b, &from_b);
    assert_memory_equal(first, second, cells * ESK_LAND_CELL_BYTES);
}

/// Water runs down or level, a stream runs on as one, and only still water has nowhere to go.
static void assert_drains(const esk_land *patch, int halo) {
    int kinds[ESK_GROUND_OUTSIDE + 1] = {0};
    for (int j = halo + 1; j < patch->side - halo - 1; j++) {
        for (int n = j * patch->side + halo + 1; n < (j + 1) * patch->side - halo - 1; n++) {
            const int below = esk_cell_below(patch, n);
            kinds[patch->kind[n]]++;
            assert_true(patch->surface[n] >= 0 && patch->surface[n] < 2000 &&
                        patch->surface[below] <= patch->surface[n]);
            assert_true(below != n || patch->kind[n] >= ESK_GROUND_LAKE);
            assert_true(below == n || esk_cell_below(patch, below) != n);
            assert_true(patch->kind[n] == ESK_GROUND_SLOPE || patch->kind[below] != ESK_GROUND_SLOPE);
        }
    }
    assert_true(kinds[ESK_GROUND_SLOPE] > 0 && kinds[ESK_GROUND_STREAM] > 0 && kinds[ESK_GROUND_LAKE] > 0);
}

static void the_top_level_drains_and_is_the_same_in_any_patch(void **state) {
    const esk_land wide = trunks_at(*state, -40, -40, 80), narrow = trunks_at(*state, -11, -3, 24);
    assert_drains(&wide, ESK_TRUNK_HALO);
    assert_agree(*state, &wide, &narrow, -11, -3, 24);
}

static void a_finer_level_drains_and_is_the_same_in_any_patch(void **state) {
    const esk_land top = trunks_at(*state, -40, -40, 80), wide = refined_at(*state, &top, -120, -120, 240);
    assert_drains(&wide, ESK_REFINE_HALO);
    for (int64_t start = -100; start < 100; start += 46) {
        const esk_land narrow = refined_at(*state, &top, start, -start - 20, 20);
        assert_agree(*state, &wide, &narrow, start, -start - 20, 20);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_top_level_drains_and_is_the_same_in_any_patch),
        cmocka_unit_test(a_finer_level_drains_and_is_the_same_in_any_patch),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
