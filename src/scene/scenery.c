// Choosing which tiles of scenery to load and to drop.
#include "scene/scenery.h"

#include "base/maths.h"
#include "base/table.h"
#include "collide/mode.h"
#include "scene/chunk.h"
#include "scene/map_subject.h"
#include "scene/volume_job.h"
#include "world/edits.h"
#include "world/world.h"

#include <stdlib.h>

/// A tree is in the tile of its middle, and its trunk reaches no further than this from that, in metres.
#define TRUNK_REACH 3.0

/// Likewise a bridge is in the tiles of its centre line. The widest that `road` makes reaches this far from that.
#define BRIDGE_REACH 16.0

static void choose_scenery_layers(esk_scenery *scenery) {
    static const struct {
        const char *name;
        esk_shape shape;
        uint32_t group;
    } kinds[ESK_SCENERY_LAYERS] = {{"trees", ESK_SHAPE_POINT, ESK_GROUP_TREES},
                                   {"buildings", ESK_SHAPE_POLYGON, ESK_GROUP_BUILDINGS},
                                   {"roads", ESK_SHAPE_LINE, ESK_GROUP_BRIDGES}};
    esk_chunk_options *chunks = &scenery->chunk_options;
    *chunks = (esk_chunk_options){sizeof *chunks, ESK_SCENERY_COLUMN_CELLS, scenery->options.ground_step,
                                  .layers = scenery->layers};
    for (size_t n = 0; n < ESK_COUNT(kinds); n++) {
        if (scenery->options.groups & kinds[n].group &&
            esk_features_called(scenery->world, kinds[n].name, kinds[n].shape)) {
            scenery->layer_groups[chunks->layer_count] = kinds[n].group;
            scenery->layers[chunks->layer_count++] = (esk_chunk_choice){kinds[n].name, 0};
            scenery->feature_reach = kinds[n].group == ESK_GROUP_BRIDGES ? BRIDGE_REACH : scenery->feature_reach;
        }
    }
    const bool has_ground = scenery->options.groups & ESK_GROUP_GROUND;
    scenery->has_bricks = has_ground && esk_world_find_layer(scenery->world, "solid", NULL);
    scenery->has_columns = chunks->layer_count > 0 || (has_ground && !scenery->has_bricks);
}

static esk_status check_scenery(const esk_scenery *scenery, esk_error *error) {
    const esk_scenery_options *options = &scenery->options;
    if (!(options->ground_step >= 1e-3 && options->ground_step <= 1e4))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the scenery's ground step must be from 0.001 to 10000 m, and is %g",
                        options->ground_step);
    ESK_TRY(esk_check_length(options->margin, ESK_MAX_COLLIDER_SIZE, "the scenery's margin", error));
    if (options->edits && !esk_edits_are_for(options->edits, scenery->world))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the scenery's edits are for another world");
    if (scenery->has_bricks)
        ESK_TRY(esk_check_solid_layer(scenery->world, "solid", error));
    esk_arena scratch = {.memory = &scenery->space->memory};
    const esk_status status = scenery->has_columns ? esk_read_chunk_options(scenery->world, &scenery->chunk_options,
                                                                            &(esk_chunk_options){0}, &scratch, error)
                                                   : ESK_OK;
    esk_arena_clear(&scratch);
    return status;
}

static esk_status make_scenery(const esk_world *world, esk_space *space, const esk_scenery_options *options,
                               esk_scenery **scenery, esk_error *error) {
    ESK_NEED(scenery, error);
    *scenery = NULL;
    ESK_NEED(world, error);
    ESK_NEED(space, error);
    esk_scenery draft = {space, world, .options = ESK_SCENERY_OPTIONS_DEFAULT, .feature_reach = TRUNK_REACH};
    ESK_TRY(esk_read_sized(options, &draft.options, sizeof draft.options, "esk_scenery_options", error));
    choose_scenery_layers(&draft);
    ESK_TRY(check_scenery(&draft, error));
    esk_scenery *made = *scenery = esk_allocate(&space->memory, 1, sizeof *made, error);
    if (!made)
        return ESK_ERROR_MEMORY;
    *made = draft;
    made->chunk_options.layers = made->layers;
    if (made->options.edits) // Its list says all that there is to say of edits.
        esk_edits_hold(made->options.edits), made->world = esk_unedited_world(world);
    esk_world_hold(made->world);
    return ESK_OK;
}

esk_status esk_scenery_create(const esk_world *world, esk_space *space, const esk_scenery_options *options,
                              esk_scenery **scenery, esk_error *error) {
    ESK_RETURN_IN_MODE(make_scenery(world, space, options, scenery, error));
}

void esk_scenery_destroy(esk_scenery *scenery) {
    if (!scenery)
        return;
    while (scenery->tiles.count > 0)
        esk_drop_scenery_tile(scenery, scenery->tiles.count - 1);
    esk_world_let_go(scenery->world);
    esk_edits_destroy((esk_edits *)scenery->options.edits);
    esk_release(&scenery->space->memory, scenery->tiles.items);
    esk_release(&scenery->space->memory, scenery);
}

esk_scenery_report esk_scenery_describe(const esk_scenery *scenery) {
    esk_scenery_report report = scenery ? scenery->report : (esk_scenery_report){0};
    report.tiles = scenery ? scenery->tiles.count : 0;
    return report;
}

// What is needed is listed in full before any is loaded, so that too much is refused at once.

typedef struct scenery_needs {
    esk_scenery *scenery;
    esk_arena arena;
    esk_table listed;
    ESK_ARRAY(esk_scenery_key) missing;
    size_t count; ///< Of the tiles that are needed, loaded or not.
    esk_error *error;
} scenery_needs;

static esk_status refuse_so_much_scenery(esk_error *error) {
    return ESK_FAIL(error, ESK_ERROR_LIMIT,
                    "this needs more than the limit of %d tiles of scenery at once: "
                    "use a larger ground step, or fewer and smaller bodies, zones and rays",
                    ESK_MAX_SCENERY_TILES);
}

static esk_status need_scenery_tile(scenery_needs *needs, esk_scenery_key key) {
    esk_scenery_tile *tile = esk_find_scenery_tile(needs->scenery, key);
    if (tile && !tile->is_stale) {
        needs->count += tile->last_needed != needs->scenery->clock;
        tile->last_needed = needs->scenery->clock;
    } else {
        const esk_digest digest = {esk_mix(esk_draw((uint64_t)key.i, (uint64_t)key.k) ^ (uint64_t)key.j),
                                   esk_draw((uint64_t)key.j, (uint64_t)key.k)};
        if (esk_table_find(&needs->listed, digest, &(uint32_t){0}))
            return ESK_OK;
        ESK_TRY(esk_table_put(&needs->listed, digest, 0, &needs->arena, needs->error));
        ESK_PUSH(needs->missing, &needs->arena, needs->error, key);
        needs->count++;
    }
    return needs->count > ESK_MAX_SCENERY_TILES ? refuse_so_much_scenery(needs->error) : ESK_OK;
}

static esk_scenery_key scenery_key_at(esk_vector at, double width) {
    const esk_vector limit = esk_all_axes(ESK_MAX_COORDINATE - ESK_TOUCH_DISTANCE);
    at = esk_greater(esk_lesser(at, limit), esk_opposite(limit));
    return (esk_scenery_key){(int64_t)floor(at.x / width), (int64_t)floor(at.y / width), (int64_t)floor(at.z / width)};
}

static esk_status need_tiles_of(scenery_needs *needs, esk_extent box, bool are_columns) {
    const double width =
        needs->scenery->options.ground_step * (are_columns ? ESK_SCENERY_COLUMN_CELLS : ESK_SCENERY_BRICK_CELLS);
    esk_scenery_key first = scenery_key_at(box.low, width), last = scenery_key_at(box.high, width);
    if (are_columns)
        first.k = last.k = ESK_SCENERY_COLUMN;
    for (esk_scenery_key key = first; key.i <= last.i; key.i++)
        for (key.j = first.j; key.j <= last.j; key.j++)
            for (key.k = first.k; key.k <= last.k; key.k++)
                ESK_TRY(need_scenery_tile(needs, key));
    return ESK_OK;
}

static esk_status need_scenery_in(scenery_needs *needs, esk_extent box) {
    if (needs->scenery->has_columns)
        ESK_TRY(need_tiles_of(needs, esk_extent_grown(box, esk_all_axes(needs->scenery->feature_reach)), true));
    return needs->scenery->has_bricks
               ? need_tiles_of(needs, esk_extent_grown(box, esk_all_axes(ESK_TOUCH_DISTANCE)), false)
               : ESK_OK;
}

static esk_status need_scenery_around(scenery_needs *needs, const esk_zone *zones, size_t zone_count) {
    const esk_space *space = needs->scenery->space;
    const esk_scenery_options *options = &needs->scenery->options;
    for (size_t n = 0; n < zone_count; n++) {
        ESK_TRY(esk_check_zone(zones[n], needs->error));
        ESK_TRY(need_scenery_in(needs, esk_extent_around(zones[n].centre, esk_all_axes(zones[n].radius))));
    }
    for (size_t slot = 0; slot < space->states.count; slot++)
        if ((space->states.items[slot] & (ESK_BODY_ALIVE | ESK_BODY_STATIC)) == ESK_BODY_ALIVE &&
            space->bodies.items[slot].mask & options->groups)
            ESK_TRY(
                need_scenery_in(needs, esk_extent_grown(space->extents.items[slot], esk_all_axes(options->margin))));
    return ESK_OK;
}

static esk_status need_scenery_along(scenery_needs *needs, const esk_ray *rays, size_t count) {
    const esk_scenery *scenery = needs->scenery;
    const double stride = scenery->options.ground_step * ESK_SCENERY_BRICK_CELLS / 2;
    for (const esk_ray *ray = rays; ray < rays + count; ray++) {
        ESK_TRY(esk_check_ray(*ray, needs->error));
        const esk_vector way = {ray->travel.x, ray->travel.y, scenery->has_bricks ? ray->travel.z : 0};
        const int64_t strides = 1 + (int64_t)(esk_greatest(esk_absolute(way)) / stride);
        if (strides / 4 > ESK_MAX_SCENERY_TILES)
            return refuse_so_much_scenery(needs->error);
        for (int64_t n = 0; n < strides; n++) {
            const esk_vector from = esk_along(ray->origin, way, (double)n / (double)strides);
            ESK_TRY(need_scenery_in(
                needs, esk_extent_with((esk_extent){from, from}, esk_along(from, way, 1 / (double)strides))));
        }
    }
    return ESK_OK;
}

/// Goes on from the `status` of listing.
static esk_status meet_needs(scenery_needs *needs, esk_status status) {
    for (size_t n = 0; n < needs->missing.count && status == ESK_OK; n++)
        status = esk_load_scenery_tile(needs->scenery, needs->missing.items[n], needs->error);
    esk_arena_clear(&needs->arena);
    return status;
}

// Updates.

static esk_status take_up_scenery_edits(esk_scenery *scenery, esk_error *error) {
    const size_t since = esk_edits_of(scenery->world).end;
    if (!scenery->options.edits || esk_edits_count(scenery->options.edits) == since)
        return ESK_OK;
    esk_world *edited;
    ESK_TRY(esk_edited_world(scenery->options.edits, &edited, error));
    for (size_t n = 0; n < scenery->tiles.count; n++)
        scenery->tiles.items[n].is_stale |=
            esk_scenery_tile_is_touched(scenery, &scenery->tiles.items[n], edited, since);
    esk_world_let_go(scenery->world);
    scenery->world = edited;
    return ESK_OK;
}

static size_t tiles_needed_since(const esk_scenery *scenery, uint64_t time) {
    size_t count = 0;
    for (size_t n = 0; n < scenery->tiles.count; n++)
        count += scenery->tiles.items[n].last_needed >= time;
    return count;
}

/// Drops the stale tiles, and then those unused longest until there are few enough spare.
static void drop_unneeded_scenery(esk_scenery *scenery) {
    for (size_t n = scenery->tiles.count; n-- > 0;)
        if (scenery->tiles.items[n].is_stale)
            esk_drop_scenery_tile(scenery, n);
    const size_t room =
        tiles_needed_since(scenery, scenery->clock) + ESK_MIN(scenery->options.spare_tiles, ESK_MAX_SCENERY_TILES);
    while (scenery->tiles.count > room) {
        uint64_t oldest = scenery->clock;
        for (size_t n = 0; n < scenery->tiles.count; n++)
            oldest = ESK_MIN(oldest, scenery->tiles.items[n].last_needed);
        for (size_t n = scenery->tiles.count; n-- > 0 && scenery->tiles.count > room;)
            if (scenery->tiles.items[n].last_needed == oldest)
                esk_drop_scenery_tile(scenery, n);
    }
}

static esk_status update_scenery(esk_scenery *scenery, const esk_zone *zones, size_t zone_count, esk_error *error) {
    ESK_NEED(scenery, error);
    if (zone_count > 0)
        ESK_NEED(zones, error);
    ESK_TRY(take_up_scenery_edits(scenery, error));
    scenery->clock++;
    scenery_needs needs = {scenery, {.memory = &scenery->space->memory}, .error = error};
    ESK_TRY(meet_needs(&needs, need_scenery_around(&needs, zones, zone_count)));
    drop_unneeded_scenery(scenery);
    return ESK_OK;
}

esk_status esk_scenery_update(esk_scenery *scenery, const esk_zone *zones, size_t zone_count, esk_error *error) {
    ESK_RETURN_IN_MODE(update_scenery(scenery, zones, zone_count, error));
}

static esk_status load_scenery_along(esk_scenery *scenery, const esk_ray *rays, size_t count, esk_error *error) {
    ESK_NEED(scenery, error);
    if (count == 0)
        return ESK_OK;
    ESK_NEED(rays, error);
    ESK_TRY(take_up_scenery_edits(scenery, error));
    scenery_needs needs = {scenery, {.memory = &scenery->space->memory}, .error = error};
    return meet_needs(&needs, need_scenery_along(&needs, rays, count));
}

esk_status esk_scenery_load_along(esk_scenery *scenery, const esk_ray *rays, size_t count, esk_error *error) {
    ESK_RETURN_IN_MODE(load_scenery_along(scenery, rays, count, error));
}
