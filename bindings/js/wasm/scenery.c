// Rays against a world's ground, trees, buildings and bridges.
#include "bridge.h"

#include <stdlib.h>
#include <string.h>

typedef struct spaced_scenery {
    esk_space *space;
    esk_scenery *scenery;
} spaced_scenery;

static const struct {
    const char *name;
    uint32_t bit;
} groups[] = {{"ground", ESK_GROUP_GROUND},
              {"trees", ESK_GROUP_TREES},
              {"buildings", ESK_GROUP_BUILDINGS},
              {"bridges", ESK_GROUP_BRIDGES}};

enum { GROUP_COUNT = sizeof groups / sizeof *groups };

static uint32_t asked_groups(void) {
    const char *const *names = ask_address("groups");
    uint32_t bits = names ? 0 : ESK_GROUP_SCENERY;
    for (size_t n = 0; names && n < ask_count("groups"); n++)
        for (int k = 0; k < GROUP_COUNT; k++)
            bits |= strcmp(names[n], groups[k].name) == 0 ? groups[k].bit : 0;
    return bits;
}

static void free_scenery(spaced_scenery *held) {
    esk_scenery_destroy(held->scenery);
    esk_space_destroy(held->space);
    free(held);
}

EXPORT(make_scenery) {
    esk_scenery_options options = ESK_SCENERY_OPTIONS_DEFAULT;
    options.ground_step = ask_number("groundStep", options.ground_step);
    options.spare_tiles = (size_t)ask_number("spareTiles", (double)options.spare_tiles);
    options.groups = asked_groups();
    spaced_scenery *held = take_memory(1, sizeof *held, error);
    if (!held)
        return error->status;
    *held = (spaced_scenery){0};
    esk_status status = esk_space_create(NULL, &held->space, error);
    if (status == ESK_OK)
        status = esk_scenery_create(asked_world(), held->space, &options, &held->scenery, error);
    if (status == ESK_OK)
        reply_handle("handle", held);
    else
        free_scenery(held);
    return status;
}

EXPORT(destroy_scenery) {
    free_scenery(ask_address("handle"));
    return ESK_OK;
}

static void reply_hit(const esk_hit *hit, uint32_t group) {
    begin_object("hit");
    reply_number("share", hit->share);
    reply_vector("point", hit->point);
    reply_vector("normal", hit->normal);
    for (int k = 0; k < GROUP_COUNT; k++)
        if (group == groups[k].bit)
            reply_text("group", groups[k].name);
    if (group == ESK_GROUP_GROUND)
        reply_text("id", NULL);
    else
        reply_id("id", hit->user);
    end_nested();
}

EXPORT(cast_ray) {
    const spaced_scenery *held = ask_address("scenery");
    const esk_ray ray = {asked_vector("origin"), asked_vector("travel")};
    TRY(esk_scenery_update(held->scenery, NULL, 0, error)); // Drops what earlier rays loaded, past the spare tiles.
    TRY(esk_scenery_load_along(held->scenery, &ray, 1, error));
    TRY(esk_space_update(held->space, error));
    esk_hit hit;
    TRY(esk_space_ray(held->space, ray, NULL, &hit, error));
    if (!hit.is_hit)
        return ESK_OK;
    esk_body_options body = ESK_BODY_OPTIONS_DEFAULT;
    TRY(esk_body_describe(held->space, hit.body, &body, error));
    reply_hit(&hit, body.groups);
    return ESK_OK;
}
