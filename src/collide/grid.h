// The broad phase: boxes in an endless, hashed grid with levels (Teschner and others, 2003; Eitz and Lixu, 2007).
//
// A level holds the boxes within a factor of two in size, and smaller ones too while they leave it uncrowded. Its
// cells are as wide as the largest. A box is only in the cell of its low corner, so whatever meets it on its level is
// in a cell next to that. The hash is linear, which keeps a row of cells together in memory, and lets a pass over the
// buckets stream through the rows beside them.
#ifndef ESK_COLLIDE_GRID_H
#define ESK_COLLIDE_GRID_H

#include "base/list.h"
#include "geometry/box_tree.h"

enum {
    ESK_GRID_LEVELS = 40,    ///< Enough for every size from a millimetre to the whole world.
    ESK_GRID_UNIT_SHIFT = 6, ///< Corners are rounded to 64ths of a cell.
    ESK_GRID_FIELD_BITS = 21,
};

/// A box's corners, each as three whole numbers that wrap around.
typedef struct esk_packed_box {
    uint64_t low, high;
} esk_packed_box;

typedef struct esk_grid_entry {
    esk_packed_box box;
    uint32_t item, bucket; ///< The bucket is counted from its level's first.
} esk_grid_entry;

typedef struct esk_grid_level {
    double cell, scale; ///< Metres, and units to the metre.
    double total_size;  ///< Of its boxes.
    esk_extent extent;
    size_t first_bucket;
    uint32_t first_entry, count;
    uint32_t mask;           ///< One less than its buckets.
    uint32_t y_step, z_step; ///< In buckets.
} esk_grid_level;

/// Starts zeroed.
typedef struct esk_box_grid {
    esk_grid_level levels[ESK_GRID_LEVELS]; ///< The widest first.
    int level_count;
    ESK_ARRAY(esk_grid_entry) entries, unsorted;
    ESK_ARRAY(uint32_t) starts; ///< Each bucket's first entry, and after the last bucket, their count.
} esk_box_grid;

/// Fills a grid afresh with `items`, which index `extents`. A failure leaves it as it was.
esk_status esk_fill_grid(esk_box_grid *grid, const esk_extent *extents, const uint32_t *items, size_t count,
                         esk_memory *memory, esk_error *error);

void esk_release_grid(esk_box_grid *grid, esk_memory *memory);

/// Visits, once each, the items whose extents a probe reaches within its limit. From grid_search.c.
void esk_probe_grid(const esk_box_grid *grid, const esk_extent *extents, const esk_probe *probe);

/// Takes pairs whose rounded boxes meet, a few hundred at a time.
typedef struct esk_pair_sink {
    void (*take)(struct esk_pair_sink *sink, size_t count);
    bool is_across;
    bool is_full;        ///< Set by `take`, to end the search soon.
    uint64_t pairs[256]; ///< Each with its first item in its high half.
} esk_pair_sink;

/// Gives the sink, once each, the pairs within `grid`; and then, as `is_across`, those of an item of it and one of
/// `other`, in that order. Items whose extents have changed since their grid was filled may be left out or paired
/// wrongly. From grid_search.c.
void esk_find_grid_pairs(const esk_box_grid *grid, const esk_box_grid *other, const esk_extent *extents,
                         esk_pair_sink *sink);

// What filling and searching share.

typedef struct esk_grid_corner {
    int64_t x, y, z;
} esk_grid_corner;

/// Units are counted from so far back that none is negative, and so cutting off the fraction rounds down.
#define ESK_GRID_UNIT_BIAS 0x1p47

static inline esk_grid_corner esk_corner_in_units(const esk_grid_level *level, esk_vector at) {
    const esk_vector units = esk_along(esk_all_axes(ESK_GRID_UNIT_BIAS), at, level->scale);
    return (esk_grid_corner){(int64_t)units.x, (int64_t)units.y, (int64_t)units.z};
}

static inline uint64_t esk_pack_corner(int64_t x, int64_t y, int64_t z) {
    const uint64_t field = (1U << ESK_GRID_FIELD_BITS) - 1;
    return ((uint64_t)x & field) | ((uint64_t)y & field) << ESK_GRID_FIELD_BITS |
           ((uint64_t)z & field) << 2 * ESK_GRID_FIELD_BITS;
}

/// The high corner is a unit further out, for what one field borrows from the next when corners are subtracted.
static inline esk_packed_box esk_pack_box(esk_grid_corner low, esk_grid_corner high) {
    return (esk_packed_box){esk_pack_corner(low.x, low.y, low.z), esk_pack_corner(high.x + 1, high.y + 1, high.z + 1)};
}

static inline esk_grid_corner esk_cell_of_corner(esk_grid_corner at) {
    return (esk_grid_corner){at.x >> ESK_GRID_UNIT_SHIFT, at.y >> ESK_GRID_UNIT_SHIFT, at.z >> ESK_GRID_UNIT_SHIFT};
}

static inline uint32_t esk_bucket_of_cell(const esk_grid_level *level, esk_grid_corner cell) {
    return (uint32_t)((uint64_t)cell.x + (uint64_t)cell.y * level->y_step + (uint64_t)cell.z * level->z_step) &
           level->mask;
}

#endif
