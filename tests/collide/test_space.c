// A space's pairs and events, against trying every pair.
#include "base/hash.h"
#include "collide/grid.h"
#include "support/colliders.h"

#include <stdlib.h>
#include <string.h>

enum { CROWD = 160, TOUCHES = 1, NEARS = 2 };

/// A space whose bodies come, go and wander, with the test's own record of them and of what events have told.
typedef struct crowd {
    esk_space *space;
    uint64_t stream;
    esk_vector centre;
    double reach, size_octaves;
    esk_body bodies[CROWD];
    esk_body_options options[CROWD];
    esk_zone zones[2];
    size_t zone_count;
    uint8_t told[CROWD][CROWD];
    esk_digest digest;
    size_t pairs_seen;
} crowd;

static void add_to_crowd(crowd *scene, int n) {
    const double size = ldexp(1, -(int)random_between(&scene->stream, 0, scene->size_octaves));
    const known_shape shape =
        random_shape(&scene->stream, n % 2 ? A_BOX : n / 2 % SHAPE_KINDS, n == 7 ? scene->reach / 2 : size);
    esk_body_options *options = &scene->options[n];
    *options = (esk_body_options)ESK_BODY_OPTIONS_DEFAULT;
    options->collider = shape.posed.collider, options->user = (uint64_t)n, options->is_static = n % 5 == 0;
    options->pose =
        (esk_pose){esk_plus(scene->centre, random_vector(&scene->stream, scene->reach)), shape.posed.pose.rotation};
    options->nearness = n % 6 == 1 ? size : 0;
    options->groups = 1U << n % 3, options->mask = n % 11 ? ESK_ALL_GROUPS : 1;
    esk_error error;
    ASSERT_OK(esk_body_add(scene->space, options, &scene->bodies[n], &error), error);
    esk_collider_let_go(options->collider);
}

static crowd *make_crowd(const esk_space_options *options, esk_vector centre, double reach, double size_octaves) {
    crowd *scene = calloc(1, sizeof *scene);
    scene->space = make_space(options), scene->stream = 1, scene->centre = centre;
    scene->reach = reach, scene->size_octaves = size_octaves;
    for (int n = 0; n < CROWD; n++)
        add_to_crowd(scene, n);
    return scene;
}

static void destroy_crowd(crowd *scene) {
    esk_space_destroy(scene->space);
    free(scene);
}

static void stir_crowd(crowd *scene, double share) {
    esk_error error;
    for (int n = 0; n < CROWD; n++) {
        const double chance = random_between(&scene->stream, 0, 1) / share;
        esk_pose *pose = &scene->options[n].pose;
        if (scene->bodies[n] == 0) {
            add_to_crowd(scene, n);
        } else if (chance < 0.03) {
            ASSERT_OK(esk_body_remove(scene->space, scene->bodies[n], &error), error);
            scene->bodies[n] = 0;
        } else if (chance < 0.06) {
            scene->options[n].nearness = 0.5 - scene->options[n].nearness / 2;
            ASSERT_OK(esk_body_change(scene->space, scene->bodies[n], &scene->options[n], &error), error);
        } else if (chance < 1) {
            pose->position = esk_plus(pose->position, random_vector(&scene->stream, 0.4));
            pose->rotation = esk_rotation_then(pose->rotation, esk_rotation_about((esk_vector){1, 2, 3}, 10));
            ASSERT_OK(esk_body_move(scene->space, scene->bodies[n], pose, &error), error);
        }
    }
}

static unsigned true_flags(const esk_body_options *a, const esk_body_options *b) {
    if ((a->is_static && b->is_static) || !(a->groups & b->mask && b->groups & a->mask))
        return 0;
    if (a->user != 7 && b->user != 7 && !esk_is_within(esk_minus(a->pose.position, b->pose.position), 5))
        return 0;
    const double distance = contact_of(&(esk_posed){a->collider, a->pose}, &(esk_posed){b->collider, b->pose}).distance;
    const double nearness = fmax(a->nearness, b->nearness);
    return (distance <= ESK_TOUCH_DISTANCE ? TOUCHES : 0U) | (nearness > 0 && distance <= nearness ? NEARS : 0U);
}

/// How far a body's surface is outside the zones.
static double distance_from_zones(const crowd *scene, int n) {
    double least = scene->zone_count > 0 ? INFINITY : 0;
    for (size_t k = 0; k < scene->zone_count; k++) {
        const esk_posed ball = {esk_sphere_collider(scene->zones[k].radius), {scene->zones[k].centre, {.w = 1}}};
        least =
            fmin(least, contact_of(&ball, &(esk_posed){scene->options[n].collider, scene->options[n].pose}).distance);
    }
    return least;
}

static void follow_events(crowd *scene) {
    size_t count;
    const esk_pair_event *events = esk_space_events(scene->space, &count);
    for (const esk_pair_event *event = events; event < events + count; event++) {
        uint8_t *told = &scene->told[ESK_MIN(event->user_a, event->user_b)][ESK_MAX(event->user_a, event->user_b)];
        const uint8_t flag = event->change == ESK_NEAR_BEGIN || event->change == ESK_NEAR_END ? NEARS : TOUCHES;
        assert_int_equal((*told & flag) != 0, event->change >= ESK_TOUCH_END);
        *told ^= flag;
        esk_digest_word(&scene->digest, event->a * 31 + event->b * 4 + event->change);
    }
}

static void assert_pairs_are_true(crowd *scene) {
    static uint8_t listed[CROWD][CROWD];
    memset(listed, 0, sizeof listed);
    size_t count;
    const esk_pair *pairs = esk_space_pairs(scene->space, &count);
    for (const esk_pair *pair = pairs; pair < pairs + count; pair++) {
        esk_body_options a = ESK_BODY_OPTIONS_DEFAULT, b = a;
        assert_true(esk_body_describe(scene->space, pair->a, &a, NULL) == ESK_OK &&
                    esk_body_describe(scene->space, pair->b, &b, NULL) == ESK_OK);
        uint8_t *flags = &listed[ESK_MIN(a.user, b.user)][ESK_MAX(a.user, b.user)];
        assert_int_equal(*flags, 0);
        *flags = (uint8_t)(pair->is_touching * TOUCHES + pair->is_near * NEARS);
    }
    assert_memory_equal(listed, scene->told, sizeof listed);
    for (int a = 0; a < CROWD; a++) {
        for (int b = a + 1; b < CROWD; b++) {
            const unsigned truth =
                scene->bodies[a] && scene->bodies[b] ? true_flags(&scene->options[a], &scene->options[b]) : 0;
            const double outside = truth ? fmin(distance_from_zones(scene, a), distance_from_zones(scene, b)) : 0;
            assert_true(listed[a][b] == truth || (outside > 0 && listed[a][b] == 0));
            assert_true(outside < 4 || a == 7 || b == 7 || listed[a][b] == 0);
        }
    }
    scene->pairs_seen += count;
}

static void run_crowd(crowd *scene, int updates, bool is_judged) {
    static const double shares[] = {1, 0.1, 0.02, 1e-9, 0.02, 0.02, 0.5};
    for (int n = 0; n < updates; n++) {
        update(scene->space);
        follow_events(scene);
        if (is_judged)
            assert_pairs_are_true(scene);
        stir_crowd(scene, shares[n % (int)ESK_COUNT(shares)]);
    }
}

TEST(no_pair_is_missed_or_doubled_and_events_tell_each_change) {
    const struct {
        esk_vector centre;
        double reach, size_octaves;
    } scenes[] = {{{0, 0, 0}, 7, 1}, {{-999999900, 999999900, 3e8}, 7, 2}, {{0, 0, 0}, 3, 9}};
    for (size_t n = 0; n < ESK_COUNT(scenes); n++) {
        crowd *scene = make_crowd(NULL, scenes[n].centre, scenes[n].reach, scenes[n].size_octaves);
        run_crowd(scene, n < 2 ? 15 : 8, true);
        assert_true(scene->pairs_seen > 300);
        destroy_crowd(scene);
    }
}

TEST(zones_keep_the_pairs_across_their_borders_and_leave_out_those_far_off) {
    crowd *scene = make_crowd(NULL, esk_all_axes(0), 8, 1);
    for (int round = 0; round < 6; round++) {
        scene->zone_count = (size_t)(round + 1) % 3;
        for (size_t n = 0; n < scene->zone_count; n++)
            scene->zones[n] = (esk_zone){random_vector(&scene->stream, 5), 4};
        assert_int_equal(esk_space_watch(scene->space, scene->zones, scene->zone_count, NULL), ESK_OK);
        run_crowd(scene, 3, true);
    }
    assert_true(scene->pairs_seen > 300);
    destroy_crowd(scene);
}

/// Boxes along the axes, of many sizes and enough to fill several jobs, whose overlaps are plain to see.
static esk_digest judge_many_boxes(const esk_space_options *options, int count, bool is_judged) {
    esk_space *space = make_space(options);
    esk_posed *boxes = calloc((size_t)count, sizeof *boxes);
    uint64_t stream = 5;
    for (int n = 0; n < count; n++) {
        const esk_vector half = esk_times(esk_absolute(random_vector(&stream, 1)), n % 100 ? 1.0 + n % 3 : 12);
        boxes[n] = (esk_posed){{.half = half}, {random_vector(&stream, n % 4 ? 35 : 10), {.w = 1}}};
        boxes[n].pose.position.y += n % 50 == 0 ? 1e6 : 0;
        add_body(space, boxes[n], false);
    }
    update(space);
    size_t found, next = 0;
    const esk_pair *pairs = esk_space_pairs(space, &found);
    for (int a = 0; a < count && is_judged; a++) {
        for (int b = a + 1; b < count; b++) {
            const esk_vector apart = esk_absolute(esk_minus(boxes[a].pose.position, boxes[b].pose.position));
            if (esk_greatest(esk_minus(apart, esk_plus(boxes[a].collider.half, boxes[b].collider.half))) >
                ESK_TOUCH_DISTANCE)
                continue;
            assert_true(next < found && (int)(uint32_t)pairs[next].a == a && (int)(uint32_t)pairs[next].b == b);
            next++;
        }
    }
    assert_true(found > 5000 && (next == found || !is_judged));
    esk_digest digest = {0};
    for (size_t n = 0; n < found; n++)
        esk_digest_word(&digest, pairs[n].a * 1000003 + pairs[n].b);
    esk_space_destroy(space);
    free(boxes);
    return digest;
}

TEST(pairs_and_events_come_in_one_order_on_any_threads_and_instruction_set) {
    const esk_digest boxes = judge_many_boxes(NULL, 4000, true);
    esk_digest first = {0};
    for (esk_simd simd = ESK_SIMD_SCALAR; esk_simd_name(simd); simd++) {
        esk_space_options options = ESK_SPACE_OPTIONS_DEFAULT;
        options.simd = simd, options.threads = (int)simd;
        if (!esk_simd_available(simd))
            continue;
        assert_true(esk_digest_equal(judge_many_boxes(&options, 4000, false), boxes));
        crowd *scene = make_crowd(&options, esk_all_axes(1e6), 6, 3);
        run_crowd(scene, 20, false);
        update(scene->space);
        size_t count;
        const esk_pair *pairs = esk_space_pairs(scene->space, &count);
        for (size_t n = 0; n < count; n++) {
            esk_contact contact;
            assert_int_equal(esk_space_contact(scene->space, pairs[n].b, pairs[n].a, &contact, NULL), ESK_OK);
            assert_int_equal(contact.is_touching, pairs[n].is_touching);
            esk_digest_number(&scene->digest, contact.distance + contact.normal.x + contact.points[0].position.z);
        }
        first = simd == ESK_SIMD_SCALAR ? scene->digest : first;
        assert_true(esk_digest_equal(scene->digest, first));
        destroy_crowd(scene);
    }
}

TEST(resting_bodies_are_neither_placed_nor_tested_again) {
    esk_space *space = make_space(NULL);
    uint64_t stream = 2;
    for (int n = 0; n < 3000; n++)
        add_body(space, (esk_posed){esk_sphere_collider(1), {random_vector(&stream, 25), {.w = 1}}}, false);
    const esk_body runner = add_body(space, (esk_posed){esk_sphere_collider(1), esk_pose_at(0, 0, 0)}, false);
    size_t placed = 0, tested = 0, pairs;
    for (int n = 0; n < 22; n++) {
        const esk_pose pose = esk_pose_at(n, 0, 0);
        assert_int_equal(esk_body_move(space, runner, &pose, NULL), ESK_OK);
        update(space);
        placed += n < 2 ? 0 : esk_space_describe(space).placed, tested += n < 2 ? 0 : esk_space_describe(space).tested;
    }
    esk_space_pairs(space, &pairs);
    assert_true(placed == 20 && tested < 100 && pairs > 500);
    esk_space_destroy(space);
}

TEST(a_stale_handle_or_a_bad_pose_is_an_error_and_changes_nothing) {
    esk_space *space = make_space(NULL);
    const esk_posed ball = {esk_sphere_collider(1), esk_pose_at(0, 0, 0)};
    esk_body bodies[2] = {add_body(space, ball, false), add_body(space, ball, false)};
    esk_pose poses[2] = {esk_pose_at(5, 0, 0), esk_pose_at(NAN, 0, 0)};
    esk_error error;
    assert_int_equal(esk_bodies_move(space, bodies, poses, 2, &error), ESK_ERROR_ARGUMENT);
    assert_contains(error.message, "within 1e9");
    assert_int_equal(esk_body_remove(space, bodies[1], &error), ESK_OK);
    update(space);
    const esk_body newcomer = add_body(space, ball, false);
    assert_int_not_equal(newcomer, bodies[1]);
    poses[1] = poses[0];
    assert_int_equal(esk_bodies_move(space, bodies, poses, 2, &error), ESK_ERROR_ARGUMENT);
    assert_contains(error.message, "was removed");
    assert_int_equal(esk_body_remove(space, bodies[1], &error), ESK_ERROR_ARGUMENT);
    assert_int_equal(esk_body_move(space, 0, poses, &error), ESK_ERROR_ARGUMENT);
    assert_int_equal(esk_space_contact(space, bodies[0], UINT64_MAX, &(esk_contact){0}, &error), ESK_ERROR_ARGUMENT);
    assert_int_equal(esk_space_watch(space, &(esk_zone){.radius = NAN}, 1, &error), ESK_ERROR_ARGUMENT);
    esk_body_options options = ESK_BODY_OPTIONS_DEFAULT;
    options.nearness = -1;
    assert_int_equal(esk_body_change(space, newcomer, &options, &error), ESK_ERROR_ARGUMENT);
    assert_contains(error.message, "nearness");
    update(space);
    size_t count;
    const esk_pair *pairs = esk_space_pairs(space, &count);
    assert_true(count == 1 && pairs->a == bodies[0] && pairs->b == newcomer);
    esk_space_destroy(space);
}

TEST(a_call_that_runs_out_of_memory_can_be_made_again) {
    for (long refuse = 1, calls = 1; refuse <= calls; refuse++) {
        test_allocator counts = {.refuse = refuse};
        const esk_allocator allocator = counting_allocator(&counts);
        esk_space_options options = ESK_SPACE_OPTIONS_DEFAULT;
        options.allocator = &allocator;
        esk_space *space;
        if (esk_space_create(&options, &space, NULL) != ESK_OK)
            space = make_space(&options);
        esk_body_options link = ESK_BODY_OPTIONS_DEFAULT;
        link.collider = esk_sphere_collider(0.6);
        for (size_t n = 0, count; n < 60; n++) {
            link.pose.position.x = (double)n;
            if (esk_body_add(space, &link, &(esk_body){0}, NULL) != ESK_OK)
                assert_int_equal(esk_body_add(space, &link, &(esk_body){0}, NULL), ESK_OK);
            if (n == 50 && esk_space_watch(space, &(esk_zone){.radius = INFINITY}, 1, NULL) != ESK_OK)
                assert_int_equal(counts.calls, refuse);
            if (esk_space_update(space, NULL) != ESK_OK) {
                const esk_posed all = {esk_sphere_collider(100), link.pose};
                assert_true(esk_space_overlap(space, &all, NULL, NULL, 0, &count, NULL) == ESK_OK && count == n + 1);
                update(space);
            }
            esk_space_pairs(space, &count);
            assert_int_equal(count, n);
            esk_space_events(space, &count);
            assert_int_equal(count, n > 0);
        }
        esk_space_destroy(space);
        assert_int_equal(counts.bytes_held, 0);
        calls = counts.calls;
    }
}

typedef struct counting_sink {
    esk_pair_sink sink;
    size_t taken;
} counting_sink;

static void take_and_be_full(esk_pair_sink *sink, size_t count) {
    ((counting_sink *)sink)->taken += count;
    sink->is_full = true;
}

TEST(a_search_of_a_heap_ends_once_there_is_no_room_for_its_pairs) {
    enum { HEAP = 1000 };
    static esk_extent extents[HEAP];
    static uint32_t items[HEAP];
    for (uint32_t n = 0; n < HEAP; n++)
        extents[n] = esk_extent_around(esk_all_axes(0), esk_all_axes(n % 2 ? 1 : 9)), items[n] = n;
    esk_memory memory;
    esk_memory_init(&memory, NULL, 0);
    static esk_box_grid grid, none;
    assert_int_equal(esk_fill_grid(&grid, extents, items, HEAP, &memory, NULL), ESK_OK);
    counting_sink counter = {.sink.take = take_and_be_full};
    esk_find_grid_pairs(&grid, &none, extents, &counter.sink);
    assert_in_range(counter.taken, 1, HEAP);
    esk_release_grid(&grid, &memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_pair_is_missed_or_doubled_and_events_tell_each_change),
        cmocka_unit_test(zones_keep_the_pairs_across_their_borders_and_leave_out_those_far_off),
        cmocka_unit_test(pairs_and_events_come_in_one_order_on_any_threads_and_instruction_set),
        cmocka_unit_test(resting_bodies_are_neither_placed_nor_tested_again),
        cmocka_unit_test(a_stale_handle_or_a_bad_pose_is_an_error_and_changes_nothing),
        cmocka_unit_test(a_call_that_runs_out_of_memory_can_be_made_again),
        cmocka_unit_test(a_search_of_a_heap_ends_once_there_is_no_room_for_its_pairs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
