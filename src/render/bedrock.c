// Making the bricks of a volume.
#include "render/bedrock.h"

#include "base/maths.h"
#include "scene/chunk.h"
#include "scene/palette.h"
#include "world/world.h"

#include <string.h>

/// The greatest step, in pixels. A picture with a longer side than the next gets no finer, which bounds the time.
#define BEDROCK_STEP_PIXELS 5.5
#define FINEST_BEDROCK_SIDE 1280.0

/// What the bricks may take, or this share of the world's limit if that is less.
#define MOST_BEDROCK_BYTES ((size_t)512 << 20)
#define BEDROCK_MEMORY_PARTS 4

/// The sine of half the width of a usual view.
#define USUAL_VIEW_SLANT 0.45

/// As for a relief.
#define OWN_BRICK_SHARE 0.7
#define PARENT_BRICK_SHARE 1.0

/// Values are held to this, so that their differences are finite.
#define GREATEST_SOLIDITY 1e30F

enum {
    BRICK_SIDE = ESK_BRICK_CELLS + 1,
    BRICK_OWN_SAMPLES = BRICK_SIDE * BRICK_SIDE * BRICK_SIDE,
    BRICK_ROW_BITS = (1 << ESK_BRICK_CELLS) - 1,
};

static esk_rock_brick brick_on_lattice(const esk_bedrock *rock, int level, double step, const int64_t first[3]) {
    const esk_vector corner = {(double)first[0] * step, (double)first[1] * step, (double)first[2] * step};
    return (esk_rock_brick){.level = level,
                            .first = {first[0], first[1], first[2]},
                            .corner = esk_minus(corner, rock->lens->origin),
                            .step = step};
}

/// How many times too fine a picture is. A view that is narrow and level grazes far more bricks than it has room to
/// show.
static double bedrock_excess(const esk_lens *lens) {
    const double slant = lens->is_block ? 1 : fabs(lens->forward.z) + ESK_MAX(lens->edges[0][0], lens->edges[1][0]);
    return ESK_MAX(lens->width, lens->height) / FINEST_BEDROCK_SIDE * sqrt(ESK_MAX(USUAL_VIEW_SLANT / slant, 1));
}

void esk_open_bedrock(esk_bedrock *rock, const esk_world *world, const esk_lens *lens, double ground_step) {
    *rock = (esk_bedrock){
        .world = world, .lens = lens, .materials = esk_materials_of(world), .memory = esk_world_memory(world)};
    rock->most_bytes = ESK_MIN(MOST_BEDROCK_BYTES, rock->memory->limit / BEDROCK_MEMORY_PARTS);
    const double excess = bedrock_excess(lens);
    rock->coarseness = esk_held_fineness(lens, BEDROCK_STEP_PIXELS * lens->pixel * ESK_MAX(excess, 1)) / lens->fineness;
    esk_lock_init(&rock->lock);
    esk_signal_init(&rock->made);
    const double reach = lens->is_block ? esk_greatest(esk_extent_half(lens->block)) : lens->reach;
    const esk_vector centre = esk_plus(lens->origin, lens->is_block ? esk_extent_centre(lens->block) : lens->eye);
    int level = 1;
    while (ldexp(ground_step, level) * ESK_BRICK_CELLS < 4 * reach)
        level++;
    const double step = ldexp(ground_step, level);
    int64_t first[3];
    for (int axis = 0; axis < 3; axis++)
        first[axis] =
            ESK_BRICK_CELLS / 2 * (int64_t)floor((esk_on_axis(centre, axis) - reach) / (step * ESK_BRICK_CELLS / 2));
    rock->root = brick_on_lattice(rock, level, step, first);
}

static void *take_for_brick(esk_bedrock *rock, size_t size, esk_error *error) {
    rock->bytes += size;
    return esk_allocate(rock->memory, size, 1, error);
}

static void *copy_for_brick(esk_bedrock *rock, const void *bytes, size_t size, esk_error *error) {
    void *copy = take_for_brick(rock, size, error);
    return copy ? memcpy(copy, bytes, size) : NULL;
}

static void strip_brick(esk_memory *memory, esk_rock_brick *brick) {
    for (int child = 0; brick->children && child < 8; child++)
        strip_brick(memory, &brick->children[child]);
    esk_release(memory, brick->children), esk_release(memory, (void *)brick->values);
    esk_release(memory, (void *)brick->colors), esk_release(memory, (void *)brick->rows);
    brick->children = NULL, brick->values = NULL, brick->colors = NULL, brick->rows = NULL;
}

void esk_empty_bedrock(esk_bedrock *rock) {
    strip_brick(rock->memory, &rock->root);
    rock->root.state = ESK_BRICK_UNMADE;
    rock->bytes = 0;
}

void esk_close_bedrock(esk_bedrock *rock) {
    esk_empty_bedrock(rock);
    esk_signal_destroy(&rock->made);
    esk_lock_destroy(&rock->lock);
}

static esk_vector place_in_brick(const esk_rock_brick *brick, double i, double j, double k) {
    return esk_along(brick->corner, (esk_vector){i, j, k}, brick->step);
}

static bool is_brick_divided(const esk_bedrock *rock, const esk_rock_brick *brick) {
    const double half = ESK_BRICK_CELLS / 2.0, radius = ESK_SQRT3 * half * brick->step;
    const esk_vector middle = place_in_brick(brick, half, half, half);
    const esk_lens *lens = rock->lens;
    const double seen =
        lens->is_block ? lens->fineness : lens->fineness * (esk_length(esk_minus(middle, lens->eye)) - radius);
    const double wanted =
        esk_wanted_step(lens, middle) - (ESK_UNSEEN_COARSENING + !lens->is_block * lens->fineness) * radius;
    return brick->level > 0 && ESK_MAX(seen, wanted) * rock->coarseness < PARENT_BRICK_SHARE * brick->step;
}

/// The world's box around a brick and its rim, with the samples of its parent that those are mixed with.
static esk_extent extent_around_brick(const esk_bedrock *rock, const esk_rock_brick *brick) {
    const esk_vector corner = esk_plus(brick->corner, rock->lens->origin);
    return (esk_extent){esk_along(corner, esk_all_axes(-2), brick->step),
                        esk_along(corner, esk_all_axes(ESK_BRICK_CELLS + 2), brick->step)};
}

static void mix_in_parent_brick(const esk_bedrock *rock, const esk_rock_brick *brick, float *values) {
    const esk_rock_brick *parent = brick->parent;
    const int child = (int)(brick - parent->children);
    for (int n = 0; n < ESK_BRICK_SAMPLES; n++) {
        const int at[3] = {n % ESK_BRICK_STRIDE - 1, n / ESK_BRICK_STRIDE % ESK_BRICK_STRIDE - 1,
                           n / (ESK_BRICK_STRIDE * ESK_BRICK_STRIDE) - 1};
        const double wanted =
            esk_wanted_step(rock->lens, place_in_brick(brick, at[0], at[1], at[2])) * rock->coarseness;
        const float share =
            esk_saturate((float)((wanted / parent->step - OWN_BRICK_SHARE) / (PARENT_BRICK_SHARE - OWN_BRICK_SHARE)));
        if (share == 0)
            continue;
        int below[3], odd = 0;
        for (int axis = 0; axis < 3; axis++) {
            below[axis] = (at[axis] + 2) / 2 - 1 + (child >> axis & 1) * (ESK_BRICK_CELLS / 2);
            odd |= (at[axis] + 2) % 2 << axis;
        }
        const float *first = &parent->values[esk_brick_index(below[0], below[1], below[2])];
        float sum = 0;
        for (int corner = 0; corner < 8; corner++)
            sum += first[esk_brick_corner(corner & odd)];
        values[n] = (1 - share) * values[n] + share * sum / 8;
    }
}

static esk_status sample_brick(const esk_bedrock *rock, const esk_rock_brick *brick, float *values, esk_hand *hand,
                               esk_error *error) {
    esk_grid grid = ESK_GRID_DEFAULT;
    grid.i0 = brick->first[0] - 1, grid.j0 = brick->first[1] - 1, grid.k0 = brick->first[2] - 1;
    grid.nx = grid.ny = grid.nz = ESK_BRICK_STRIDE;
    grid.step = brick->step, grid.detail = esk_chunk_detail(brick->level, brick->step), grid.progress = hand->pulse;
    ESK_TRY(esk_sample_grid(rock->world, "solid", &grid, values, error));
    for (int n = 0; n < ESK_BRICK_SAMPLES; n++)
        values[n] = values[n] > -GREATEST_SOLIDITY ? ESK_MIN(values[n], GREATEST_SOLIDITY) : -GREATEST_SOLIDITY;
    if (brick->parent && brick->parent->values)
        mix_in_parent_brick(rock, brick, values);
    return ESK_OK;
}

/// Sets the bits of the cells with a corner in rock, and marks the corners of those that also have one in air. Returns
/// what the brick is.
static esk_brick_state survey_brick(const float *values, uint16_t *rows, bool *is_beside_surface) {
    bool has_air = false, has_rock = false;
    for (int row = 0; row < ESK_BRICK_CELLS * ESK_BRICK_CELLS; row++) {
        const int first = esk_brick_index(0, row % ESK_BRICK_CELLS, row / ESK_BRICK_CELLS);
        uint32_t any = 0, all = ~0U;
        for (int edge = 0; edge < 8; edge += 2) {
            uint32_t bits = 0;
            for (int i = 0; i < BRICK_SIDE; i++)
                bits |= (uint32_t)(values[first + esk_brick_corner(edge) + i] > 0) << i;
            any |= bits | bits >> 1, all &= bits & bits >> 1;
        }
        rows[row] = (uint16_t)(any & BRICK_ROW_BITS);
        has_rock |= rows[row] != 0, has_air |= all != BRICK_ROW_BITS;
        for (uint32_t cut = rows[row] & ~all; cut; cut &= cut - 1)
            for (int corner = 0; corner < 8; corner++)
                is_beside_surface[first + __builtin_ctz(cut) + esk_brick_corner(corner)] = true;
    }
    if (has_rock && has_air)
        return ESK_BRICK_SAMPLED;
    return has_rock ? ESK_BRICK_ROCK : ESK_BRICK_AIR;
}

/// Points on the surface, one for each sample beside it.
typedef struct brick_shore {
    double x[BRICK_OWN_SAMPLES], y[BRICK_OWN_SAMPLES], z[BRICK_OWN_SAMPLES];
    float cover[BRICK_OWN_SAMPLES];
    int samples[BRICK_OWN_SAMPLES];
    size_t count;
} brick_shore;

/// Each sample goes to the surface by one step of Newton's method.
static void find_brick_shore(const esk_bedrock *rock, const esk_rock_brick *brick, const bool *is_beside_surface,
                             brick_shore *shore) {
    shore->count = 0;
    for (int n = 0; n < BRICK_OWN_SAMPLES; n++) {
        const int i = n % BRICK_SIDE, j = n / BRICK_SIDE % BRICK_SIDE, k = n / (BRICK_SIDE * BRICK_SIDE);
        const int at = esk_brick_index(i, j, k);
        if (!is_beside_surface[at])
            continue;
        const esk_float4 rise = esk_brick_gradient(&brick->values[at]);
        const esk_vector gradient = {rise[0], rise[1], rise[2]};
        const double steps = esk_clamp(-2.0 * brick->values[at] / (esk_length(gradient) + 1e-30), -1.5, 1.5);
        const esk_vector place = esk_along(esk_plus(place_in_brick(brick, i, j, k), rock->lens->origin),
                                           esk_direction(gradient), steps * brick->step);
        shore->x[shore->count] = place.x, shore->y[shore->count] = place.y, shore->z[shore->count] = place.z;
        shore->cover[shore->count] = 0, shore->samples[shore->count++] = at;
    }
}

static esk_status color_brick(esk_bedrock *rock, esk_rock_brick *brick, const bool *is_beside_surface, esk_hand *hand,
                              esk_error *error) {
    brick_shore *shore = esk_allocate(rock->memory, 1, sizeof *shore, error);
    uint8_t(*colors)[4] = take_for_brick(rock, ESK_BRICK_SAMPLES * sizeof *colors, error);
    esk_status status = shore && colors ? ESK_OK : ESK_ERROR_MEMORY;
    if (status == ESK_OK) {
        memset(colors, 0, ESK_BRICK_SAMPLES * sizeof *colors);
        find_brick_shore(rock, brick, is_beside_surface, shore);
    }
    if (status == ESK_OK && rock->materials.cover) {
        const esk_points points = {sizeof points, shore->count, shore->x,
                                   shore->y,      shore->z,     esk_chunk_detail(brick->level, brick->step),
                                   hand->pulse,   false};
        status = esk_sample_points(rock->world, rock->materials.cover->name, &points, shore->cover, error);
    }
    const esk_materials materials = {.cover = rock->materials.cover, .heights = rock->materials.heights};
    for (size_t n = 0; status == ESK_OK && n < shore->count; n++) {
        const esk_float4 rise = esk_brick_gradient(&brick->values[shore->samples[n]]);
        const double slope = esk_length((esk_vector){rise[0], rise[1], 0}) / ESK_MAX(-rise[2], 1e-30);
        const esk_ground_material ground =
            esk_ground_material_at(&materials, &(esk_ground_sample){.height = (float)shore->z[n],
                                                                    .slope = (float)ESK_MIN(slope, 100),
                                                                    .cover = shore->cover[n]});
        for (int k = 0; k < 4; k++)
            colors[shore->samples[n]][k] =
                (uint8_t)(255 * (k < 3 ? sqrtf(esk_saturate(ground.color[k])) : ground.rock) + 0.5F);
    }
    brick->colors = (const uint8_t(*)[4])colors;
    esk_release(rock->memory, shore);
    return status;
}

static esk_status divide_brick(esk_bedrock *rock, esk_rock_brick *brick, esk_error *error) {
    if (!(brick->children = take_for_brick(rock, 8 * sizeof *brick, error)))
        return ESK_ERROR_MEMORY;
    for (int child = 0; child < 8; child++) {
        int64_t first[3];
        for (int axis = 0; axis < 3; axis++)
            first[axis] = 2 * brick->first[axis] + (int64_t)(child >> axis & 1) * ESK_BRICK_CELLS;
        brick->children[child] = brick_on_lattice(rock, brick->level - 1, brick->step / 2, first);
        brick->children[child].parent = brick;
    }
    return ESK_OK;
}

/// What sampling a brick needs, of which only some may be kept.
typedef struct brick_draft {
    float values[ESK_BRICK_SAMPLES];
    bool is_beside_surface[ESK_BRICK_SAMPLES];
    uint16_t rows[ESK_BRICK_CELLS * ESK_BRICK_CELLS];
} brick_draft;

static esk_status fill_brick(esk_bedrock *rock, esk_rock_brick *brick, brick_draft *draft, esk_brick_state *state,
                             esk_hand *hand, esk_error *error) {
    ESK_TRY(sample_brick(rock, brick, draft->values, hand, error));
    if (*state != ESK_BRICK_DIVIDED) {
        memset(draft->is_beside_surface, 0, sizeof draft->is_beside_surface);
        if ((*state = survey_brick(draft->values, draft->rows, draft->is_beside_surface)) != ESK_BRICK_SAMPLED)
            return ESK_OK;
    }
    if (!(brick->values = copy_for_brick(rock, draft->values, sizeof draft->values, error)))
        return ESK_ERROR_MEMORY;
    if (*state == ESK_BRICK_DIVIDED)
        return ESK_OK;
    if (!(brick->rows = copy_for_brick(rock, draft->rows, sizeof draft->rows, error)))
        return ESK_ERROR_MEMORY;
    for (int row = 0; row < ESK_BRICK_CELLS * ESK_BRICK_CELLS; row++)
        brick->rock_slices = draft->rows[row] ? row / ESK_BRICK_CELLS + 1 : brick->rock_slices;
    return color_brick(rock, brick, draft->is_beside_surface, hand, error);
}

/// Past the end of the world there is only air.
static esk_status make_brick(esk_bedrock *rock, esk_rock_brick *brick, esk_brick_state *state, esk_hand *hand,
                             esk_error *error) {
    const esk_extent box = extent_around_brick(rock, brick);
    const bool is_in_world = esk_is_within(box.low, ESK_MAX_COORDINATE) && esk_is_within(box.high, ESK_MAX_COORDINATE);
    esk_interval bounds = {-1, 1};
    if (is_in_world)
        ESK_TRY(esk_bound_layer(rock->world, "solid",
                                &(esk_box){{box.low.x, box.high.x}, {box.low.y, box.high.y}, {box.low.z, box.high.z}},
                                4 * brick->step, &bounds, error));
    *state = bounds.low > 0 ? ESK_BRICK_ROCK : ESK_BRICK_AIR;
    if (bounds.low > 0 || bounds.high <= 0)
        return ESK_OK;
    if (is_brick_divided(rock, brick)) {
        *state = ESK_BRICK_DIVIDED;
        ESK_TRY(divide_brick(rock, brick, error));
    }
    if (!is_in_world)
        return ESK_OK;
    brick_draft *draft = esk_allocate(rock->memory, 1, sizeof *draft, error);
    const esk_status status = draft ? fill_brick(rock, brick, draft, state, hand, error) : ESK_ERROR_MEMORY;
    esk_release(rock->memory, draft);
    return status;
}

esk_status esk_ready_brick(esk_bedrock *rock, esk_rock_brick *brick, esk_hand *hand, esk_error *error) {
    esk_lock_take(&rock->lock);
    while (brick->state == ESK_BRICK_MAKING)
        esk_signal_wait(&rock->made, &rock->lock);
    const bool is_mine = brick->state == ESK_BRICK_UNMADE;
    if (is_mine)
        brick->state = ESK_BRICK_MAKING;
    esk_lock_give(&rock->lock);
    if (!is_mine)
        return ESK_OK;
    esk_brick_state state;
    const esk_status status = make_brick(rock, brick, &state, hand, error);
    if (status != ESK_OK)
        strip_brick(rock->memory, brick);
    esk_lock_take(&rock->lock);
    brick->state = status == ESK_OK ? state : ESK_BRICK_UNMADE;
    esk_lock_give(&rock->lock);
    esk_signal_all(&rock->made);
    return status;
}
