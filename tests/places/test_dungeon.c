// Dungeons: their plans, their figures, sight, and the op that carves one.
#include "support/laws.h"
#include "support/progress.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SIDE = 70, MOST_CELLS = MOST_SIDE * MOST_SIDE };

static esk_error error;

static int whole_between(uint64_t *random, int least, int most) {
    return (int)random_between(random, least, most + 1);
}

static esk_dungeon *dig(const esk_dungeon_options *options) {
    esk_dungeon *dungeon;
    ASSERT_OK(esk_dungeon_create(options, &dungeon, &error), error);
    return dungeon;
}

/// Any that are allowed, the awkward included.
static esk_dungeon_options random_options(uint64_t seed) {
    uint64_t random = seed;
    esk_dungeon_options options = ESK_DUNGEON_OPTIONS_DEFAULT;
    options.seed = seed, options.style = (esk_dungeon_style)(seed % 3);
    options.width = whole_between(&random, 5, seed % 7 ? MOST_SIDE : 9);
    options.height = whole_between(&random, 5, seed % 5 ? MOST_SIDE : 9);
    options.min_room = whole_between(&random, 3, ESK_MIN(ESK_MIN(options.width, options.height) - 2, 6));
    options.max_room = options.min_room + whole_between(&random, 0, seed % 11 ? 8 : 100);
    options.room_limit = seed % 4 ? 0 : whole_between(&random, 1, 20);
    options.loops = seed % 2 ? 0 : random_between(&random, 0, 1);
    options.doors = random_between(&random, 0, 1);
    options.openness = seed % 13 ? random_between(&random, 0.35, 0.65) : (double)(seed % 2);
    return options;
}

/// Shortest ways by relaxing until nothing changes, for a plan with a wall around it.
static void relax_steps(const esk_floor_plan *plan, esk_cell_place start, int32_t *steps) {
    const int count = plan->width * plan->height, sides[] = {1, -1, plan->width, -plan->width};
    memset(steps, -1, (size_t)count * sizeof *steps);
    steps[start.y * plan->width + start.x] = 0;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (int n = 0; n < 2 * count; n++) {
            const int cell = n < count ? n : 2 * count - 1 - n;
            for (int side = 0; side < 4 && steps[cell] >= 0; side++)
                if (plan->cells[cell + sides[side]] && (uint32_t)steps[cell + sides[side]] > (uint32_t)steps[cell] + 1)
                    steps[cell + sides[side]] = steps[cell] + 1, has_changed = true;
        }
    }
}

/// Masses of rock, in which cells that share a corner are one.
static int count_rock_masses(const esk_floor_plan *plan) {
    static bool is_counted[MOST_CELLS];
    static int stack[MOST_CELLS];
    memset(is_counted, 0, sizeof is_counted);
    int masses = 0;
    for (int seed = 0; seed < plan->width * plan->height; seed++) {
        if (plan->cells[seed] || is_counted[seed])
            continue;
        masses++, is_counted[seed] = true, stack[0] = seed;
        for (int depth = 1; depth > 0;)
            for (int cell = stack[--depth], n = 0; n < 9; n++) {
                const int x = cell % plan->width + n % 3 - 1, y = cell / plan->width + n / 3 - 1,
                          next = y * plan->width + x;
                if (x >= 0 && x < plan->width && y >= 0 && y < plan->height && !plan->cells[next] && !is_counted[next])
                    is_counted[next] = true, stack[depth++] = next;
            }
    }
    return masses;
}

static void check_cells(const esk_dungeon *dungeon, const int32_t *steps) {
    const esk_floor_plan *plan = &dungeon->plan;
    int counts[ESK_CELL_EXIT + 1] = {0};
    for (int n = 0; n < plan->width * plan->height; n++) {
        const uint8_t *cell = &plan->cells[n];
        counts[*cell]++;
        assert_true((*cell != ESK_CELL_WALL) == (steps[n] >= 0));
        if (*cell == ESK_CELL_DOOR)
            assert_true(!cell[1] == !cell[-1] && !cell[plan->width] == !cell[-plan->width] &&
                        !cell[1] != !cell[plan->width]);
    }
    assert_true(counts[ESK_CELL_ENTRANCE] == 1 && counts[ESK_CELL_EXIT] == 1);
    const uint8_t *entrance = &plan->cells[dungeon->entrance.y * plan->width + dungeon->entrance.x];
    assert_int_equal(*entrance, ESK_CELL_ENTRANCE);
    for (int n = 0; n < 9; n++)
        assert_int_not_equal(entrance[(n / 3 - 1) * plan->width + n % 3 - 1], ESK_CELL_WALL);

    esk_dungeon_figures figures = ESK_DUNGEON_FIGURES_DEFAULT;
    ASSERT_OK(esk_measure_dungeon(dungeon, &figures, &error), error);
    assert_int_equal(figures.open_cells, plan->width * plan->height - counts[ESK_CELL_WALL]);
    assert_int_equal(figures.doors, counts[ESK_CELL_DOOR]);
    assert_int_equal(figures.path_length, steps[dungeon->exit.y * plan->width + dungeon->exit.x]);
    assert_int_equal(figures.loops, count_rock_masses(plan) - 1);
    if (dungeon->room_count > 1 && dungeon->options->loops == 0)
        assert_true(figures.loops == 0 && figures.dead_ends >= 2);
}

static void check_rooms(const esk_dungeon *dungeon) {
    const esk_dungeon_options *options = dungeon->options;
    assert_true((dungeon->room_count == 0) == (options->style == ESK_DUNGEON_CAVES));
    assert_true(options->room_limit == 0 || dungeon->room_count <= (size_t)options->room_limit);
    for (const esk_room *a = dungeon->rooms; a && a < dungeon->rooms + dungeon->room_count; a++) {
        assert_in_range(a->width, options->min_room, options->max_room);
        assert_in_range(a->height, options->min_room, options->max_room);
        for (const esk_room *b = dungeon->rooms; b < a; b++)
            assert_true(a->x > b->x + b->width || b->x > a->x + a->width || a->y > b->y + b->height ||
                        b->y > a->y + a->height);
        for (int n = 0; n < a->width * a->height; n++)
            assert_true(strchr(
                ".<>",
                esk_cell_symbol(dungeon->plan.cells[(a->y + n / a->width) * options->width + a->x + n % a->width])));
    }
}

TEST(every_dungeon_is_walled_connected_and_as_its_figures_say) {
    static int32_t steps[MOST_CELLS], counted[MOST_CELLS];
    for (uint64_t seed = 0; seed < 1500; seed++) {
        const esk_dungeon_options options = random_options(seed);
        esk_dungeon *dungeon = dig(&options);
        const int count = options.width * options.height;
        for (int n = 0; n < count; n++)
            if (n < options.width || n >= count - options.width || (n + 1) % options.width < 2)
                assert_int_equal(dungeon->plan.cells[n], ESK_CELL_WALL);
        relax_steps(&dungeon->plan, dungeon->entrance, steps);
        ASSERT_OK(esk_count_steps(&dungeon->plan, dungeon->entrance, NULL, counted, &error), error);
        assert_int_equal(memcmp(steps, counted, (size_t)count * sizeof *steps), 0);
        check_cells(dungeon, steps);
        check_rooms(dungeon);
        esk_dungeon_destroy(dungeon);
    }
}

TEST(a_stated_number_of_rooms_is_met_where_there_is_space_and_loops_follow_their_chance) {
    int loops[2] = {0};
    for (uint64_t seed = 0; seed < 200; seed++) {
        esk_dungeon_options options = ESK_DUNGEON_OPTIONS_DEFAULT;
        options.seed = seed, options.style = (esk_dungeon_style)(seed % 2), options.room_limit = 14;
        options.loops = seed % 4 < 2 ? 0.1 : 0.8;
        esk_dungeon *dungeon = dig(&options);
        esk_dungeon_figures figures = ESK_DUNGEON_FIGURES_DEFAULT;
        ASSERT_OK(esk_measure_dungeon(dungeon, &figures, &error), error);
        assert_int_equal(dungeon->room_count, 14);
        loops[seed % 4 / 2] += figures.loops;
        esk_dungeon_destroy(dungeon);
    }
    assert_true(loops[0] > 50 && loops[1] > 3 * loops[0]);
}

static void assert_not_dug(esk_dungeon_options options, esk_status status, const char *cause) {
    esk_dungeon *dungeon;
    assert_int_equal(esk_dungeon_create(&options, &dungeon, &error), status);
    assert_null(dungeon);
    assert_contains(error.message, cause);
}

TEST(impossible_requests_are_refused_by_name) {
    const esk_dungeon_options usual = ESK_DUNGEON_OPTIONS_DEFAULT;
    esk_dungeon_options options = usual;
    options.min_room = options.max_room = 44;
    assert_not_dug(options, ESK_ERROR_ARGUMENT, "larger than the map");
    options.min_room = 9, options.max_room = 8;
    assert_not_dug(options, ESK_ERROR_ARGUMENT, "the least must come first");
    options = usual, options.width = ESK_MAX_DUNGEON_SIDE + 1;
    assert_not_dug(options, ESK_ERROR_LIMIT, "4097x45");
    options = usual, options.loops = NAN;
    assert_not_dug(options, ESK_ERROR_ARGUMENT, "'loops'");
    assert_refused("dungeon(0, size: 20m, min_room: 8)", ESK_ERROR_RECIPE, "larger than the map");
    assert_refused("dungeon(0, size: 4km)", ESK_ERROR_RECIPE, "limit of 1000");
}

TEST(digging_can_be_cancelled_early_or_late_and_nothing_leaks) {
    for (int n = 0; n < 9; n++) {
        test_allocator counts = {0};
        const esk_allocator allocator = counting_allocator(&counts);
        double share = (const double[]){0, 0.6, 2}[n / 3];
        esk_dungeon_options options = ESK_DUNGEON_OPTIONS_DEFAULT;
        options.style = (esk_dungeon_style)(n % 3), options.allocator = &allocator;
        options.progress = (esk_progress){go_on_until, &share};
        esk_dungeon *dungeon;
        assert_int_equal(esk_dungeon_create(&options, &dungeon, &error), share > 1 ? ESK_OK : ESK_ERROR_CANCELLED);
        assert_true(share > 1 ? !dungeon->options->progress.report : !dungeon);
        esk_dungeon_destroy(dungeon);
        assert_int_equal(counts.bytes_held, 0);
    }
}

TEST(any_refused_allocation_is_reported_and_nothing_leaks) {
    esk_dungeon_options options = ESK_DUNGEON_OPTIONS_DEFAULT;
    for (options.style = ESK_DUNGEON_ROOMS; esk_dungeon_style_name(options.style); options.style++)
        for (long refused = 1, calls = 1; calls >= refused - 1; refused++) {
            test_allocator counts = {.refuse = refused};
            const esk_allocator allocator = counting_allocator(&counts);
            options.allocator = &allocator;
            esk_dungeon *dungeon;
            esk_status status = esk_dungeon_create(&options, &dungeon, &error);
            if (status == ESK_OK)
                status = esk_measure_dungeon(dungeon, &(esk_dungeon_figures)ESK_DUNGEON_FIGURES_DEFAULT, &error);
            esk_dungeon_destroy(dungeon);
            assert_int_equal(status, counts.calls >= refused ? ESK_ERROR_MEMORY : ESK_OK);
            assert_int_equal(counts.bytes_held, 0);
            calls = counts.calls;
        }
    assert_survives_any_refusal("height = dungeon(perlin(wavelength: 90), size: 60m)");
}

enum { VIEW_SIDE = 17, VIEW_CELLS = VIEW_SIDE * VIEW_SIDE };

TEST(sight_is_symmetric_and_never_passes_through_the_middle_of_a_wall) {
    static uint8_t cells[VIEW_CELLS], views[VIEW_CELLS][VIEW_CELLS];
    const esk_floor_plan plan = {VIEW_SIDE, VIEW_SIDE, cells};
    for (uint64_t seed = 0, random = 1; seed < 30; seed++) {
        const int radius = 3 + (int)seed;
        for (int n = 0; n < VIEW_CELLS; n++)
            cells[n] = random_between(&random, 0, 1) >= 0.07 * (double)(seed % 6); // Floor, or else wall.
        memset(views, 0, sizeof views);
        for (int n = 0; n < VIEW_CELLS; n++)
            ASSERT_OK(esk_look_around(&plan, (esk_cell_place){n % VIEW_SIDE, n / VIEW_SIDE}, radius, views[n], &error),
                      error);
        for (int pair = 0; pair < VIEW_CELLS * VIEW_CELLS; pair++) {
            const int a = pair / VIEW_CELLS, b = pair % VIEW_CELLS;
            if (!cells[a] || !cells[b])
                continue;
            // By brute force: where the line of sight crosses each row or column between, how near is it to a wall?
            const int dx = b % VIEW_SIDE - a % VIEW_SIDE, dy = b / VIEW_SIDE - a / VIEW_SIDE,
                      length = ESK_MAX(abs(dx), abs(dy));
            bool is_blocked = dx * dx + dy * dy > radius * (radius + 1), is_grazed = false;
            for (int n = 1; n < length; n++) {
                const double x = (double)(dx * n) / length, y = (double)(dy * n) / length;
                const bool before = !cells[a + (int)ceil(y - 0.5) * VIEW_SIDE + (int)ceil(x - 0.5)];
                const bool after = !cells[a + (int)floor(y + 0.5) * VIEW_SIDE + (int)floor(x + 0.5)];
                is_blocked |= before && after, is_grazed |= before || after;
            }
            assert_true(views[a][b] == views[b][a]);
            assert_true(is_blocked ? !views[a][b] : is_grazed || views[a][b] == ESK_FOG_IN_VIEW);
        }
    }
}

TEST(fog_remembers_and_a_door_hides_what_is_behind_until_it_opens) {
    uint8_t cells[] = {ESK_CELL_FLOOR, ESK_CELL_FLOOR, ESK_CELL_FLOOR, ESK_CELL_DOOR,
                       ESK_CELL_FLOOR, ESK_CELL_WALL,  ESK_CELL_FLOOR};
    const esk_floor_plan plan = {7, 1, cells};
    uint8_t fog[7] = {0};
    ASSERT_OK(esk_look_around(&plan, (esk_cell_place){0, 0}, 9, fog, &error), error);
    assert_memory_equal(fog, "\2\2\2\2\0\0\0", 7);
    cells[3] = ESK_CELL_OPEN_DOOR;
    ASSERT_OK(esk_look_around(&plan, (esk_cell_place){4, 0}, 2, fog, &error), error);
    assert_memory_equal(fog, "\1\1\2\2\2\2\0", 7);
    int32_t steps[7];
    ASSERT_OK(esk_count_steps(&plan, (esk_cell_place){1, 0}, NULL, steps, &error), error);
    assert_memory_equal(steps, ((const int32_t[]){1, 0, 1, 2, 3, -1, -1}), sizeof steps);
    assert_int_equal(esk_look_around(&plan, (esk_cell_place){7, 0}, 2, fog, &error), ESK_ERROR_ARGUMENT);
    assert_int_equal(esk_look_around(&plan, (esk_cell_place){0, 0}, ESK_MAX_SIGHT + 1, fog, &error), ESK_ERROR_LIMIT);
}

/// Voxels of 40 cm. The walker is 2 m tall, and can step up or down by one.
enum { ACROSS = 165, LAYERS = 60, LAYER = ACROSS * ACROSS, STATURE = 5 };

static bool can_stand(const float *solid, int voxel) {
    bool can = voxel >= LAYER && voxel < (LAYERS - STATURE) * LAYER && solid[voxel - LAYER] > 0;
    for (int n = 0; can && n < STATURE; n++)
        can = solid[voxel + n * LAYER] <= 0;
    return can;
}

static bool *walk_from_the_surface(const float *solid) {
    bool *is_reached = calloc((size_t)LAYER * LAYERS, sizeof *is_reached);
    int *queue = calloc((size_t)LAYER * LAYERS, sizeof *queue), end = 1;
    for (queue[0] = (LAYERS - STATURE) * LAYER; !can_stand(solid, queue[0]);)
        queue[0] -= LAYER;
    for (int n = 0; n < end; n++)
        for (int move = 0; move < 12; move++) {
            const int next = queue[n] + (const int[]){1, -1, ACROSS, -ACROSS}[move % 4] + (move / 4 - 1) * LAYER;
            if (can_stand(solid, next) && !is_reached[next])
                is_reached[next] = true, queue[end++] = next;
        }
    free(queue);
    return is_reached;
}

TEST(a_walker_on_the_surface_can_reach_all_of_a_carved_dungeon) {
    const esk_grid box = {.size = sizeof box,
                          .i0 = -ACROSS / 2,
                          .j0 = -ACROSS / 2,
                          .nx = ACROSS,
                          .ny = ACROSS,
                          .nz = LAYERS,
                          .step = 0.4,
                          .z_offset = 0.1};
    for (esk_dungeon_style style = ESK_DUNGEON_ROOMS; esk_dungeon_style_name(style); style++) {
        char text[256];
        (void)snprintf(text, sizeof text,
                       "height = 14 + 3 * perlin(wavelength: 70)\n"
                       "crypt = dungeon(height, size: 36m, cell: 2m, headroom: 3m, max_room: 5, style: %s)\n"
                       "solid = subtract(height - z, crypt)",
                       esk_dungeon_style_name(style));
        esk_world *world = make_world(text, NULL);
        float *solid = sample_grid(world, "solid", &box);
        bool *is_reached = walk_from_the_surface(solid);
        const int first = (int)ceil((sample_at(world, "crypt.floor", 0, 0, 0) - 0.1) / 0.4) * LAYER;
        int floors = 0, reached = 0;
        for (int n = first; n < first + LAYER; n++) {
            floors += can_stand(solid, n), reached += is_reached[n];
            const int x = n % ACROSS - ACROSS / 2, y = n % LAYER / ACROSS - ACROSS / 2;
            assert_true(solid[n + 16 * LAYER] > 0 || !can_stand(solid, n) || x * x + y * y <= 25); // The roof is whole.
        }
        assert_true(floors > 25 * 18 && reached == floors);
        free(is_reached), free(solid);
        esk_world_destroy(world);
    }
}

TEST(a_carved_dungeons_bounds_hold_its_samples_and_prove_most_rock_solid) {
    uint64_t random = 4;
    for (int style = 0; style < 3; style += 2) {
        esk_world *world = make_world(
            style ? "crypt = dungeon(7.5m, style: caves, size: 60m)" : "crypt = dungeon(7.5m, size: 60m)", NULL);
        int closed = 0, proved = 0;
        for (int n = 0; n < 1500; n++) {
            const double reach = n % 3 ? 40 : 5, side = random_between(&random, 0.01, n % 2 ? 2 : 9);
            const double x = random_between(&random, -reach, reach), y = random_between(&random, -reach, reach);
            const double z = random_between(&random, -4, 9);
            const esk_grid grid = {.size = sizeof grid,
                                   .nx = 5,
                                   .ny = 5,
                                   .nz = 5,
                                   .step = side / 4,
                                   .x_offset = x,
                                   .y_offset = y,
                                   .z_offset = z};
            esk_interval bounds;
            ASSERT_OK(esk_bound_layer(world, "crypt", &(esk_box){{x, x + side}, {y, y + side}, {z, z + side}}, INFINITY,
                                      &bounds, &error),
                      error);
            float *values = sample_grid(world, "crypt", &grid), most = -INFINITY;
            for (int k = 0; k < 125; k++) {
                assert_true(values[k] >= bounds.low && values[k] <= bounds.high);
                most = fmaxf(most, values[k]);
            }
            closed += most < 0, proved += bounds.high < 0;
            free(values);
        }
        assert_true(closed < 1400 && proved > 0.85 * closed);
        esk_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_dungeon_is_walled_connected_and_as_its_figures_say),
        cmocka_unit_test(a_stated_number_of_rooms_is_met_where_there_is_space_and_loops_follow_their_chance),
        cmocka_unit_test(impossible_requests_are_refused_by_name),
        cmocka_unit_test(digging_can_be_cancelled_early_or_late_and_nothing_leaks),
        cmocka_unit_test(any_refused_allocation_is_reported_and_nothing_leaks),
        cmocka_unit_test(sight_is_symmetric_and_never_passes_through_the_middle_of_a_wall),
        cmocka_unit_test(fog_remembers_and_a_door_hides_what_is_behind_until_it_opens),
        cmocka_unit_test(a_walker_on_the_surface_can_reach_all_of_a_carved_dungeon),
        cmocka_unit_test(a_carved_dungeons_bounds_hold_its_samples_and_prove_most_rock_solid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
