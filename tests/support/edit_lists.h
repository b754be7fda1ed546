// Short ways to make lists of edits, and a recipe with a layer for every kind of edit.
#ifndef ESK_TESTS_EDIT_LISTS_H
#define ESK_TESTS_EDIT_LISTS_H

#include "support/support.h"

#include <math.h>

static const char recipe[] = "height = 100 + 0.1 * x; solid = height - z; wet = 0.25\n"
                             "biome = classify(rock: x > 1e6, else: grass); color = \"#204060\"\n"
                             "trees = scatter(on: height, spacing: 10m)";

#define EDIT(kind_, ...) ((esk_edit){.size = sizeof(esk_edit), .kind = ESK_EDIT_##kind_, __VA_ARGS__})

static inline esk_edits *new_edits(const char *text) {
    esk_world *world = make_world(text, NULL);
    esk_edits *edits;
    assert_int_equal(esk_edits_create(world, &edits, NULL), ESK_OK);
    esk_world_destroy(world); // The list keeps it.
    return edits;
}

static inline void add(esk_edits *edits, esk_edit edit) {
    esk_error error;
    ASSERT_OK(esk_edits_add(edits, &edit, &error), error);
}

static inline esk_world *world_of(const esk_edits *edits) {
    esk_world *world;
    assert_int_equal(esk_edited_world(edits, &world, NULL), ESK_OK);
    return world;
}

static inline void add_at_random(esk_edits *edits, uint64_t seed, int count, double x) {
    for (int n = 0; n < count; n++) {
        esk_edit edit = ESK_EDIT_DEFAULT;
        edit.kind = (esk_edit_kind)random_between(&seed, 0, 7);
        edit.is_square = n % 5 == 0;
        edit.x = x + random_between(&seed, -200, 200), edit.y = random_between(&seed, -200, 200);
        edit.z = random_between(&seed, 0, 30), edit.dx = n % 3 ? 0 : random_between(&seed, -50, 50);
        edit.radius = pow(2, random_between(&seed, 0, 6)), edit.amount = random_between(&seed, 0, 5);
        edit.layer = n % 2 ? "wet" : "height", edit.id = seed;
        add(edits, edit);
    }
}

#endif
