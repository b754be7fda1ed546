// The layer `solid`, as an octree of bricks of samples that are finer nearer the eye.
//
// Most of a volume is hidden, so a brick is made when a ray first comes to it; what it holds does not depend on which.
// Levels are mixed as a relief's are, and the surface is where the trilinear blend of the samples is zero.
#ifndef ESK_RENDER_BEDROCK_H
#define ESK_RENDER_BEDROCK_H

#include "base/threads.h"
#include "geometry/float4.h"
#include "render/crew.h"
#include "render/lens.h"

#include <esker/materials.h>

enum {
    ESK_BRICK_CELLS = 12,                   ///< Even, and with its rim a row fits the evaluator's lanes.
    ESK_BRICK_STRIDE = ESK_BRICK_CELLS + 3, ///< With a rim of one sample.
    ESK_BRICK_SAMPLES = ESK_BRICK_STRIDE * ESK_BRICK_STRIDE * ESK_BRICK_STRIDE,
};

typedef enum esk_brick_state {
    ESK_BRICK_UNMADE = 0,
    ESK_BRICK_MAKING,
    ESK_BRICK_AIR,
    ESK_BRICK_ROCK,
    ESK_BRICK_DIVIDED,
    ESK_BRICK_SAMPLED,
} esk_brick_state;

typedef struct esk_rock_brick {
    _Atomic esk_brick_state state;
    int level;
    int64_t first[3];  ///< Its first sample on its level's lattice.
    esk_vector corner; ///< That, from the lens's origin.
    double step;
    struct esk_rock_brick *parent, *children;
    const float *values;        ///< May be NULL unless it is sampled.
    const uint8_t (*colors)[4]; ///< As a relief's, at the samples beside the surface.
    const uint16_t *rows;       ///< For each row of cells, a bit for each cell that has a corner in rock.
    int rock_slices;            ///< Of cells, up to the last that has any.
} esk_rock_brick;

typedef struct esk_bedrock {
    const esk_world *world;
    const esk_lens *lens;
    esk_materials materials;
    double coarseness; ///< Its steps over those that the lens wants.
    esk_lock lock;     ///< Guards a brick's way out of ESK_BRICK_MAKING.
    esk_signal made;
    esk_rock_brick root;
    esk_memory *memory;
    atomic_size_t bytes; ///< That its bricks take.
    size_t most_bytes;
} esk_bedrock;

static inline int esk_brick_index(int i, int j, int k) {
    return ((k + 1) * ESK_BRICK_STRIDE + j + 1) * ESK_BRICK_STRIDE + i + 1;
}

/// Where a cell's corner lies from its first. Corners are numbered with a bit for each axis.
static inline int esk_brick_corner(int corner) {
    return esk_brick_index(corner & 1, corner >> 1 & 1, corner >> 2) - esk_brick_index(0, 0, 0);
}

/// Twice the rise of the values over one step, along each axis.
static inline esk_float4 esk_brick_gradient(const float *value) {
    enum { ROW = ESK_BRICK_STRIDE, SLICE = ROW * ROW };
    return (esk_float4){value[1] - value[-1], value[ROW] - value[-ROW], value[SLICE] - value[-SLICE]};
}

// From bedrock.c.

void esk_open_bedrock(esk_bedrock *rock, const esk_world *world, const esk_lens *lens, double ground_step);
void esk_close_bedrock(esk_bedrock *rock);

static inline bool esk_is_bedrock_full(const esk_bedrock *rock) {
    return atomic_load_explicit((atomic_size_t *)&rock->bytes, memory_order_relaxed) > rock->most_bytes;
}

/// Drops every brick, to be made again if a ray comes to it. None may be under way.
void esk_empty_bedrock(esk_bedrock *rock);

/// Makes a brick, or waits for the thread that is making it. After a failure it is still unmade.
esk_status esk_ready_brick(esk_bedrock *rock, esk_rock_brick *brick, esk_hand *hand, esk_error *error);

// From bedrock_rays.c.

typedef struct esk_rock_hit {
    double distance;             ///< -1 for none.
    const esk_rock_brick *brick; ///< It need not be a sampled one if the stretch begins in rock.
} esk_rock_hit;

esk_status esk_cast_at_bedrock(esk_bedrock *rock, const esk_beam *beam, esk_ray_span stretch, esk_rock_hit *hit,
                               esk_hand *hand, esk_error *error);

/// The way out of the rock, of no set length, and the colour as a relief has it, at a place in a sampled brick.
void esk_read_brick(const esk_rock_brick *brick, esk_vector place, esk_vector *outward, esk_float4 *color);

#endif
