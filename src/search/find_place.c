// Finding the nearest place that meets conditions: best first through a quadtree of the points around the start. A
// square is passed over where a condition's bounds show that it cannot hold.
#include "base/float_mode.h"
#include "base/heap.h"
#include "base/maths.h"
#include "search/phrases.h"
#include "world/world.h"

#include <esker/search.h>

#include <string.h>

/// The side of the squares that are sampled.
#define SOUGHT_SIDE 64

/// Unless told: metres to look in an endless world, metres between points, and the most steps in the radius.
#define USUAL_PLACE_RADIUS 10000.0
#define USUAL_PLACE_STEP 4.0
#define USUAL_PLACE_STEPS 4096

/// A float's key may be over the true distance by less than this share.
#define KEY_ROUNDING 1e-6

/// In steps from the start. It is cut to the points that are in bounds when it is used.
typedef struct sought_square {
    int i, j, side;
} sought_square;

typedef struct place_hunt {
    esk_place_query query;
    esk_arena arena;
    ESK_ARRAY(esk_asked_layer) conditions;
    int low[2], high[2]; ///< The points that are in bounds.
    ESK_ARRAY(sought_square) squares;
    ESK_ARRAY(esk_heap_entry) heap_room;
    esk_heap waiting;
    float *values;
    bool *holds;
    double share_done;

    bool is_found;
    int i, j;
    double nearest; ///< The square of the steps to what was found, or else of the radius.
} place_hunt;

static esk_status add_conditions(place_hunt *hunt, const esk_world *world, const char *text, esk_error *error) {
    ESK_TRY(esk_check_phrase(text, "a condition", error));
    if (esk_find_at_top(text, " or "))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "in '%.200s': for either of two conditions, write max(A, B)", text);
    while (text) {
        const char *joint = esk_find_at_top(text, " and ");
        char *condition;
        ESK_TRY(esk_trimmed_copy(text, joint ? (size_t)(joint - text) : strlen(text), &condition, &hunt->arena, error));
        if (!*condition)
            return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "a condition is empty");
        ESK_PUSH(hunt->conditions, &hunt->arena, error, (esk_asked_layer){0});
        ESK_TRY(esk_ask_for_layer(world, condition, &hunt->conditions.items[hunt->conditions.count - 1], error));
        text = joint ? joint + strlen(" and ") : NULL;
    }
    return ESK_OK;
}

static esk_status check_place_query(const esk_place_query *query, esk_error *error) {
    if (query->condition_count == 0 || query->condition_count > ESK_MAX_GOALS || !query->conditions)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "a place needs from 1 to %d conditions", ESK_MAX_GOALS);
    if (!(fabs(query->x) <= ESK_MAX_COORDINATE && fabs(query->y) <= ESK_MAX_COORDINATE))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the start, %g,%g, is past the limit of 1e9 m", query->x, query->y);
    if (!(query->radius >= 0 && query->radius <= ESK_MAX_COORDINATE && query->step >= 0 &&
          query->step <= ESK_MAX_COORDINATE))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the radius and the step must be from 0 to 1e9 m, and are %g and %g",
                        query->radius, query->step);
    return esk_check_detail(query->detail, error);
}

static esk_status bound_hunt(place_hunt *hunt, const esk_world *world, esk_error *error) {
    esk_place_query *query = &hunt->query;
    const esk_world_info *info = esk_world_describe(world);
    const double east = fabs(query->x) + info->extent[0] / 2, north = fabs(query->y) + info->extent[1] / 2;
    if (query->radius == 0)
        query->radius = info->has_extent ? ceil(sqrt(east * east + north * north)) : USUAL_PLACE_RADIUS;
    const esk_layer *height = esk_world_find_layer(world, "height", NULL);
    if (query->step == 0) {
        query->step = height && height->cell > 0 ? height->cell : USUAL_PLACE_STEP;
        while (query->radius > USUAL_PLACE_STEPS * query->step)
            query->step *= 2;
        while (query->radius < SOUGHT_SIDE * query->step)
            query->step /= 2;
    }
    const double steps = query->radius / query->step, start[] = {query->x, query->y};
    if (!(steps <= ESK_MAX_PLACE_STEPS))
        return ESK_FAIL(error, ESK_ERROR_LIMIT, "a radius of %g m at a step of %g m is past the limit of %d steps",
                        query->radius, query->step, ESK_MAX_PLACE_STEPS);
    hunt->nearest = steps * steps;
    for (int axis = 0; axis < 2; axis++) {
        const double edge = info->has_extent ? info->extent[axis] / 2 : ESK_MAX_COORDINATE;
        hunt->low[axis] = (int)ceil(esk_clamp((-edge - start[axis]) / query->step, -steps, steps + 1));
        hunt->high[axis] = (int)floor(esk_clamp((edge - start[axis]) / query->step, -steps - 1, steps));
    }
    return ESK_OK;
}

/// A side is below 1 if none of it is in bounds.
static esk_grid grid_of_sought(const place_hunt *hunt, sought_square square) {
    esk_grid grid = ESK_GRID_DEFAULT;
    grid.i0 = ESK_MAX(square.i, hunt->low[0]), grid.j0 = ESK_MAX(square.j, hunt->low[1]);
    grid.nx = ESK_MIN(square.i + square.side - 1, hunt->high[0]) - (int)grid.i0 + 1;
    grid.ny = ESK_MIN(square.j + square.side - 1, hunt->high[1]) - (int)grid.j0 + 1;
    grid.step = hunt->query.step, grid.detail = hunt->query.detail;
    grid.x_offset = hunt->query.x, grid.y_offset = hunt->query.y;
    return grid;
}

static esk_status queue_sought(place_hunt *hunt, sought_square square, esk_error *error) {
    const esk_grid grid = grid_of_sought(hunt, square);
    const double i = esk_clamp(0, (double)grid.i0, (double)(grid.i0 + grid.nx - 1));
    const double j = esk_clamp(0, (double)grid.j0, (double)(grid.j0 + grid.ny - 1));
    if (grid.nx < 1 || grid.ny < 1 || i * i + j * j > hunt->nearest)
        return ESK_OK;
    ESK_PUSH(hunt->squares, &hunt->arena, error, square);
    if (hunt->heap_room.count == (size_t)hunt->waiting.count)
        ESK_PUSH(hunt->heap_room, &hunt->arena, error, (esk_heap_entry){0});
    hunt->waiting.entries = hunt->heap_room.items;
    esk_heap_push(&hunt->waiting, (float)(i * i + j * j), (int32_t)hunt->squares.count - 1);
    return ESK_OK;
}

static esk_status may_hold_in(const place_hunt *hunt, const esk_grid *grid, bool *may_hold, esk_error *error) {
    const esk_box box = {{(double)grid->i0 * grid->step + grid->x_offset,
                          (double)(grid->i0 + grid->nx - 1) * grid->step + grid->x_offset},
                         {(double)grid->j0 * grid->step + grid->y_offset,
                          (double)(grid->j0 + grid->ny - 1) * grid->step + grid->y_offset},
                         {0, 0}};
    *may_hold = true;
    for (size_t n = 0; *may_hold && n < hunt->conditions.count; n++) {
        const esk_asked_layer *condition = &hunt->conditions.items[n];
        esk_interval bounds;
        ESK_TRY(esk_bound_layer(condition->world, condition->layer->name, &box, grid->detail, &bounds, error));
        *may_hold = bounds.high > 0;
    }
    return ESK_OK;
}

static bool report_hunt(void *user, double done) {
    (void)done;
    const place_hunt *hunt = user;
    return !hunt->query.progress.report || hunt->query.progress.report(hunt->query.progress.user, hunt->share_done);
}

static esk_status try_sought_points(place_hunt *hunt, esk_grid grid, esk_error *error) {
    const int count = grid.nx * grid.ny;
    grid.progress = (esk_progress){report_hunt, hunt};
    bool holds_anywhere = true;
    for (size_t n = 0; holds_anywhere && n < hunt->conditions.count; n++) {
        const esk_asked_layer *condition = &hunt->conditions.items[n];
        ESK_TRY(esk_sample_grid(condition->world, condition->layer->name, &grid, hunt->values, error));
        holds_anywhere = false;
        for (int at = 0; at < count; at++) {
            hunt->holds[at] = (n == 0 || hunt->holds[at]) && hunt->values[at] > 0;
            holds_anywhere |= hunt->holds[at];
        }
    }
    for (int at = 0; holds_anywhere && at < count; at++) {
        const int i = (int)grid.i0 + at % grid.nx, j = (int)grid.j0 + at / grid.nx;
        const double distance = (double)i * i + (double)j * j;
        const bool wins_tie = !hunt->is_found || j < hunt->j || (j == hunt->j && i < hunt->i);
        if (hunt->holds[at] && (distance < hunt->nearest || (distance == hunt->nearest && wins_tie)))
            hunt->is_found = true, hunt->i = i, hunt->j = j, hunt->nearest = distance;
    }
    return ESK_OK;
}

static esk_status search_squares(place_hunt *hunt, esk_error *error) {
    const double whole = ESK_MAX(hunt->nearest, 1);
    ESK_TRY(queue_sought(
        hunt, (sought_square){-2 * ESK_MAX_PLACE_STEPS, -2 * ESK_MAX_PLACE_STEPS, 4 * ESK_MAX_PLACE_STEPS}, error));
    while (hunt->waiting.count > 0) {
        const esk_heap_entry next = esk_heap_pop(&hunt->waiting);
        if (next.key * (1 - KEY_ROUNDING) > hunt->nearest)
            break;
        hunt->share_done = ESK_MIN(next.key / whole, 1);
        if (!report_hunt(hunt, 0))
            return ESK_FAIL(error, ESK_ERROR_CANCELLED, "cancelled");
        const sought_square square = hunt->squares.items[next.item];
        const esk_grid grid = grid_of_sought(hunt, square);
        bool may_hold;
        ESK_TRY(may_hold_in(hunt, &grid, &may_hold, error));
        if (may_hold && square.side == SOUGHT_SIDE)
            ESK_TRY(try_sought_points(hunt, grid, error));
        for (int n = 0, half = square.side / 2; may_hold && square.side > SOUGHT_SIDE && n < 4; n++)
            ESK_TRY(queue_sought(hunt, (sought_square){square.i + n % 2 * half, square.j + n / 2 * half, half}, error));
    }
    return ESK_OK;
}

static esk_status hunt_place(place_hunt *hunt, const esk_world *world, esk_found_place *place, esk_error *error) {
    const esk_place_query *query = &hunt->query;
    ESK_TRY(check_place_query(query, error));
    ESK_TRY(bound_hunt(hunt, world, error));
    for (size_t n = 0; n < query->condition_count; n++)
        ESK_TRY(add_conditions(hunt, world, query->conditions[n], error));
    ESK_TAKE(hunt->values, (size_t)SOUGHT_SIDE * SOUGHT_SIDE, &hunt->arena, error);
    ESK_TAKE(hunt->holds, (size_t)SOUGHT_SIDE * SOUGHT_SIDE, &hunt->arena, error);
    ESK_TRY(search_squares(hunt, error));

    *place = (esk_found_place){.is_found = hunt->is_found, .radius = query->radius, .step = query->step};
    if (!hunt->is_found)
        return ESK_OK;
    const esk_grid point = grid_of_sought(hunt, (sought_square){hunt->i, hunt->j, 1});
    const esk_layer *height = esk_world_find_layer(world, "height", NULL);
    float ground = 0;
    if (height && height->kind != ESK_KIND_FEATURES)
        ESK_TRY(esk_sample_grid(world, "height", &point, &ground, error));
    place->position = (esk_vector){hunt->i * query->step + query->x, hunt->j * query->step + query->y, ground};
    place->distance = sqrt(hunt->nearest) * query->step;
    return ESK_OK;
}

esk_status esk_find_place(const esk_world *world, const esk_place_query *query, esk_found_place *place,
                          esk_error *error) {
    if (!world || !query || !place)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the world, the query or the room for the place is NULL");
    place_hunt hunt = {.query = ESK_PLACE_QUERY_DEFAULT, .arena = {.memory = esk_world_memory(world)}};
    ESK_TRY(esk_read_sized(query, &hunt.query, sizeof hunt.query, "esk_place_query", error));
    const esk_float_mode mode = esk_float_mode_enter();
    const esk_status status = hunt_place(&hunt, world, place, error);
    esk_float_mode_leave(mode);
    for (size_t n = 0; n < hunt.conditions.count; n++)
        esk_world_destroy(hunt.conditions.items[n].derived);
    esk_arena_clear(&hunt.arena);
    return status;
}
