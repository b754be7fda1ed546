// Rays against the bricks of a volume: down the octree, and then from cell to cell (Amanatides and Woo, 1987).
#include "render/bedrock.h"

#include "base/maths.h"

/// A ray is tried at this many even steps through a cell, and the step that finds rock is refined this many times.
enum { ROCK_CELL_TRIES = 3, ROCK_REFINEMENTS = 3 };

typedef struct rock_cast {
    esk_bedrock *rock;
    double origin[3], direction[3], slowness[3];
    esk_rock_hit *hit;
    esk_hand *hand;
} rock_cast;

/// `lower` and `upper` are a cell's corners, and `place` is within it.
static inline float blend_in_cell(esk_float4 lower, esk_float4 upper, esk_float4 place) {
    const esk_float4 slice = esk_float4_mix(lower, upper, place[2]);
    const float south = slice[0] + (slice[1] - slice[0]) * place[0],
                north = slice[2] + (slice[3] - slice[2]) * place[0];
    return south + (north - south) * place[1];
}

/// The share of `travel` from `start` at which the cell's values first pass zero, or -1.
static float rock_in_cell(const float *first, esk_float4 start, esk_float4 travel) {
    const float *above = first + esk_brick_corner(4);
    const esk_float4 lower = {first[0], first[1], first[ESK_BRICK_STRIDE], first[ESK_BRICK_STRIDE + 1]};
    const esk_float4 upper = {above[0], above[1], above[ESK_BRICK_STRIDE], above[ESK_BRICK_STRIDE + 1]};
    float shares[2] = {0, 0}, values[2] = {0, blend_in_cell(lower, upper, start)}; // In air, and in rock.
    if (values[1] > 0)
        return 0;
    for (int n = 1; values[1] <= 0; n++) {
        if (n > ROCK_CELL_TRIES)
            return -1;
        shares[0] = shares[1], values[0] = values[1];
        shares[1] = (float)n / ROCK_CELL_TRIES, values[1] = blend_in_cell(lower, upper, start + travel * shares[1]);
    }
    for (int n = 0;; n++) {
        const float share = shares[0] + (shares[1] - shares[0]) * (values[0] / (values[0] - values[1]));
        if (n == ROCK_REFINEMENTS)
            return share;
        const float value = blend_in_cell(lower, upper, start + travel * share);
        shares[value > 0] = share, values[value > 0] = value;
    }
}

static int soonest_axis(const double across[3]) {
    const int axis = across[1] < across[0];
    return across[2] < across[axis] ? 2 : axis;
}

static double cast_in_cells(const rock_cast *cast, const esk_rock_brick *brick, double enter, double leave) {
    const double to_top = (brick->corner.z + brick->rock_slices * brick->step - cast->origin[2]) * cast->slowness[2];
    if (cast->slowness[2] > 0)
        leave = ESK_MIN(leave, to_top);
    else
        enter = ESK_MAX(enter, to_top);
    if (enter > leave)
        return -1;
    int cell[3];
    double across[3];
    esk_float4 start = {0}, travel = {0};
    for (int axis = 0; axis < 3; axis++) {
        const double from = cast->origin[axis] - esk_on_axis(brick->corner, axis);
        const double place = (from + cast->direction[axis] * enter) / brick->step;
        cell[axis] = (int)esk_clamp(place, 0, ESK_BRICK_CELLS - 1);
        across[axis] = ((cell[axis] + (cast->slowness[axis] > 0)) * brick->step - from) * cast->slowness[axis];
        start[axis] = (float)place, travel[axis] = (float)(cast->direction[axis] / brick->step);
    }
    for (double here = enter;;) {
        const int axis = soonest_axis(across);
        const double end = esk_clamp(across[axis], here, leave);
        if (brick->rows[cell[2] * ESK_BRICK_CELLS + cell[1]] >> cell[0] & 1) {
            const esk_float4 corner = {(float)cell[0], (float)cell[1], (float)cell[2]};
            const float share =
                rock_in_cell(&brick->values[esk_brick_index(cell[0], cell[1], cell[2])],
                             start + travel * (float)(here - enter) - corner, travel * (float)(end - here));
            if (share >= 0)
                return here + share * (end - here);
        }
        cell[axis] += cast->slowness[axis] > 0 ? 1 : -1;
        if (end >= leave || cell[axis] < 0 || cell[axis] >= ESK_BRICK_CELLS)
            return -1;
        here = end, across[axis] += brick->step * fabs(cast->slowness[axis]);
    }
}

static esk_status cast_in_brick(const rock_cast *cast, esk_rock_brick *brick, double enter, double leave,
                                esk_error *error) {
    if (brick->state < ESK_BRICK_AIR)
        ESK_TRY(esk_ready_brick(cast->rock, brick, cast->hand, error));
    const esk_brick_state state = brick->state;
    if (state == ESK_BRICK_ROCK || state == ESK_BRICK_SAMPLED)
        *cast->hit = (esk_rock_hit){state == ESK_BRICK_ROCK ? enter : cast_in_cells(cast, brick, enter, leave), brick};
    if (state != ESK_BRICK_DIVIDED)
        return ESK_OK;
    double across[3];
    int child = 0;
    for (int axis = 0; axis < 3; axis++) {
        across[axis] = (esk_on_axis(brick->children[7].corner, axis) - cast->origin[axis]) * cast->slowness[axis];
        child |= ((across[axis] <= enter) == (cast->slowness[axis] > 0)) << axis;
        across[axis] = across[axis] <= enter ? INFINITY : across[axis];
    }
    for (;;) {
        const int axis = soonest_axis(across);
        const double end = ESK_MIN(across[axis], leave);
        ESK_TRY(cast_in_brick(cast, &brick->children[child], enter, end, error));
        if (cast->hit->distance >= 0 || end >= leave)
            return ESK_OK;
        enter = end, child ^= 1 << axis, across[axis] = INFINITY;
    }
}

esk_status esk_cast_at_bedrock(esk_bedrock *rock, const esk_beam *beam, esk_ray_span stretch, esk_rock_hit *hit,
                               esk_hand *hand, esk_error *error) {
    const esk_vector origin = beam->origin, direction = beam->direction, slowness = esk_slowness(direction);
    const esk_rock_brick *root = &rock->root;
    const esk_extent box = {root->corner, esk_plus(root->corner, esk_all_axes(ESK_BRICK_CELLS * root->step))};
    const esk_ray_span inside = esk_ray_in_extent(box, origin, slowness, stretch.leave);
    const rock_cast cast = {rock,
                            {origin.x, origin.y, origin.z},
                            {direction.x, direction.y, direction.z},
                            {slowness.x, slowness.y, slowness.z},
                            hit,
                            hand};
    const double enter = ESK_MAX(stretch.enter, inside.enter);
    *hit = (esk_rock_hit){-1, NULL};
    return enter <= inside.leave ? cast_in_brick(&cast, &rock->root, enter, inside.leave, error) : ESK_OK;
}

void esk_read_brick(const esk_rock_brick *brick, esk_vector place, esk_vector *outward, esk_float4 *color) {
    int cell[3];
    float within[3];
    for (int axis = 0; axis < 3; axis++) {
        const double at =
            esk_clamp(esk_on_axis(esk_minus(place, brick->corner), axis) / brick->step, 0, ESK_BRICK_CELLS - 1e-6);
        cell[axis] = (int)at, within[axis] = (float)(at - cell[axis]);
    }
    esk_float4 gradient = {0};
    float painted = 1e-9F;
    *color = gradient;
    for (int corner = 0; corner < 8; corner++) {
        const int at = esk_brick_index(cell[0], cell[1], cell[2]) + esk_brick_corner(corner);
        float weight = 1;
        for (int axis = 0; axis < 3; axis++)
            weight *= corner >> axis & 1 ? within[axis] : 1 - within[axis];
        gradient += esk_brick_gradient(&brick->values[at]) * weight;
        *color += esk_float4_of_bytes(brick->colors[at]) * weight;
        painted += brick->colors[at][1] > 0 ? weight : 0;
    }
    *outward = (esk_vector){-gradient[0], -gradient[1], -gradient[2]};
    *color /= painted;
}
