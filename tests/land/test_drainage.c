// The pyramid's levels on plain arrays: that they drain, and that their halos are wide enough.
#include "land/surface.h"
#include "support/support.h"

#include <stdlib.h>

#define TOP_CELL 256.0
#define MOST_CELLS (460 * 460)

typedef struct fixture {
    esk_memory memory;
    esk_arena arena;
    float half[MOST_CELLS], one[MOST_CELLS], none[MOST_CELLS];
    int guiding; ///< Of level 0.
    esk_simd simd;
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
    *erosion = (esk_erosion){.cell = cell,
                             .level = level + 4, // High enough for soil to shift.
                             .guiding = level + f->guiding,
                             .key = 7,
                             .hardness = f->half,
                             .strength = f->one,
                             .rainfall = f->one,
                             .lake_mark = f->none,
                             .river_flow = 1e6f,
                             .simd = f->simd};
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
    const int whole = side + 2 * ESK_REFINED_MARGIN;
    const esk_land parent =
        drawn_patch(f, 1, (i0 - ESK_REFINED_MARGIN) / 2 - ESK_PARENT_RIM,
                    (j0 - ESK_REFINED_MARGIN) / 2 - ESK_PARENT_RIM, whole / 2 + 2 * ESK_PARENT_RIM, &erosion);
    esk_land_copy(top, &parent);
    const esk_land patch = drawn_patch(f, 0, i0 - ESK_REFINED_MARGIN, j0 - ESK_REFINED_MARGIN, whole, &erosion);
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

/// Water runs down or level, a stream runs on as one and never dwindles, and only still water has nowhere to go.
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
            if (patch->kind[below] < ESK_GROUND_LAKE)
                assert_true(patch->flow[below] >= patch->flow[n]);
        }
    }
    assert_true(kinds[ESK_GROUND_SLOPE] > 0 && kinds[ESK_GROUND_STREAM] > 0 && kinds[ESK_GROUND_LAKE] > 0);
}

/// The wide patches are made with the best instruction set, and the narrow ones with the plainest.
static void use_simd(fixture *f, bool is_wide) {
    f->simd = is_wide && esk_simd_available(ESK_SIMD_AVX2) ? ESK_SIMD_AVX2 : ESK_SIMD_SCALAR;
}

static void every_level_drains_and_is_the_same_in_any_patch(void **state) {
    fixture *f = *state;
    for (f->guiding = -1; f->guiding <= 1; f->guiding++) {
        use_simd(f, true);
        const esk_land top = trunks_at(f, -48, -48, 96), wide = refined_at(f, &top, -50, -50, 100);
        assert_drains(&top, ESK_TRUNK_HALO);
        assert_drains(&wide, ESK_REFINED_MARGIN);

        use_simd(f, false);
        const esk_land narrow_top = trunks_at(f, -11, -3, 24);
        assert_agree(f, &top, &narrow_top, -11, -3, 24);
        for (int64_t start = -50; start <= 30; start += 16) {
            const esk_land narrow = refined_at(f, &top, start, -start - 20, 20);
            assert_agree(f, &wide, &narrow, start, -start - 20, 20);
        }
        esk_arena_clear(&f->arena);
    }
}

/// A reach has to start at a confluence, wherever meanders have carried it.
TEST(a_surface_keeps_each_stretch_that_may_flow_into_its_cells) {
    const esk_river_point from = {-7, 9, 1, 1}, to = {-6, 9, 1, 1};
    esk_stretch items[] = {{from, to, .i = -2, .j = 9}, {from, to, .i = -1, .j = 9}};
    esk_stretches rivers = {items, ESK_COUNT(items)};
    esk_plan_surface(&(esk_erosion){.cell = 10}, &rivers);
    assert_int_equal(rivers.count, 1);
    assert_int_equal(items[0].i, -1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_level_drains_and_is_the_same_in_any_patch),
        cmocka_unit_test(a_surface_keeps_each_stretch_that_may_flow_into_its_cells),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
