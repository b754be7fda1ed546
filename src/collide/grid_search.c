// Searching a grid, for what a probe reaches and for the pairs whose boxes meet.
#include "collide/grid.h"

/// A search of more cells than this along an axis would see the packed corners wrap, so it reads the whole level.
#define WIDEST_SEARCH 8000.0

/// How many entries can be read in the time that it takes to look up a row of cells.
#define ROW_COST 3.0

/// A sliding probe goes this many cells at a time.
#define CELLS_TO_A_STRIDE 2.0

/// Covers the rounding of a place along a probe's way, in metres.
#define STRIDE_SLACK 1e-5

/// 0 if the boxes meet.
static inline uint64_t signs_of_gaps(esk_packed_box a, esk_packed_box b) {
    const int64_t sign = 1 << (ESK_GRID_FIELD_BITS - 1);
    return ((a.high - b.low) | (b.high - a.low)) & esk_pack_corner(sign, sign, sign);
}

/// The bits of a packed corner that tell its row of cells. Rows share buckets, and this is what keeps them apart.
static inline uint64_t row_of_corner(uint64_t corner) {
    const int64_t cell = -(1 << ESK_GRID_UNIT_SHIFT);
    return corner & esk_pack_corner(0, cell, cell);
}

static inline uint64_t packed_row(int64_t y, int64_t z) {
    return esk_pack_corner(0, y * (1 << ESK_GRID_UNIT_SHIFT), z * (1 << ESK_GRID_UNIT_SHIFT));
}

/// It is told of the misses too, so that it can do without a branch.
typedef void entry_visitor(void *context, uint32_t item, bool is_hit);

#define SEARCH_INLINE static inline __attribute__((always_inline))

/// One box against one level.
typedef struct row_search {
    const esk_grid_entry *entries;
    const uint32_t *starts;
    uint32_t mask;
    esk_packed_box box;
    void *context;
} row_search;

static row_search begin_row_search(const esk_box_grid *grid, const esk_grid_level *level, void *context) {
    return (row_search){grid->entries.items, grid->starts.items + level->first_bucket, level->mask, .context = context};
}

SEARCH_INLINE void search_entries(const row_search *search, uint32_t first, uint32_t end, uint64_t row,
                                  entry_visitor *visit) {
    for (const esk_grid_entry *entry = search->entries + first; entry < search->entries + end; entry++)
        visit(search->context, entry->item,
              (signs_of_gaps(search->box, entry->box) | (row_of_corner(entry->box.low) ^ row)) == 0);
}

/// `cells` is at most the number of buckets.
SEARCH_INLINE void search_row(const row_search *search, uint32_t bucket, uint32_t cells, uint64_t row,
                              entry_visitor *visit) {
    const uint32_t end = bucket + cells, buckets = search->mask + 1;
    search_entries(search, search->starts[bucket], search->starts[ESK_MIN(end, buckets)], row, visit);
    if (end > buckets)
        search_entries(search, search->starts[0], search->starts[end - buckets], row, visit);
}

/// In entries read, for a box with these sides; infinite if it is too wide for the buckets.
static double cost_of_search(const esk_grid_level *level, esk_vector sides) {
    const esk_vector within = esk_lesser(sides, esk_minus(level->extent.high, level->extent.low));
    const esk_vector cells = esk_along(esk_all_axes(2), within, 1 / level->cell);
    return esk_greatest(cells) > WIDEST_SEARCH ? INFINITY : cells.y * cells.z * (ROW_COST + cells.x / 2);
}

/// Visits the entries that a box of finite cost may meet.
SEARCH_INLINE void search_level(row_search *search, const esk_grid_level *level, const esk_extent *extent,
                                entry_visitor *visit) {
    if (!esk_extents_meet(*extent, level->extent))
        return;
    const esk_grid_corner low = esk_corner_in_units(level, esk_greater(extent->low, level->extent.low)),
                          high = esk_corner_in_units(level, esk_lesser(extent->high, level->extent.high));
    const esk_grid_corner first = esk_cell_of_corner(low), last = esk_cell_of_corner(high);
    const uint32_t cells = ESK_MIN((uint32_t)(last.x - first.x + 2), level->mask + 1);
    search->box = esk_pack_box(low, high);
    for (int64_t z = first.z - 1; z <= last.z; z++)
        for (int64_t y = first.y - 1; y <= last.y; y++)
            search_row(search, esk_bucket_of_cell(level, (esk_grid_corner){first.x - 1, y, z}), cells, packed_row(y, z),
                       visit);
}

// Probes.

/// A probe, for the items that it first reaches from one share of its way up to another.
typedef struct grid_stride {
    const esk_probe *probe;
    const esk_extent *extents;
    double from, to;
} grid_stride;

static inline void visit_if_reached(void *context, uint32_t item, bool is_hit) {
    if (!is_hit)
        return;
    const grid_stride *stride = context;
    const esk_probe *probe = stride->probe;
    const double reach = esk_probe_reaches(probe, stride->extents[item]);
    if (reach <= *probe->limit && reach >= stride->from && reach < stride->to)
        probe->visit(probe->context, item);
}

static void probe_level(const esk_box_grid *grid, const esk_grid_level *level, const esk_extent *extents,
                        const esk_probe *probe) {
    esk_ray_span way = {0, 0};
    if (probe->is_sliding)
        way = esk_ray_in_extent(esk_extent_grown(level->extent, probe->half), probe->centre, probe->slowness,
                                *probe->limit);
    if (way.enter > way.leave)
        return;
    const esk_vector half =
        esk_plus(probe->half, esk_all_axes(probe->is_sliding ? STRIDE_SLACK : *probe->limit + STRIDE_SLACK));
    const esk_vector span = esk_times(esk_absolute(probe->travel), way.leave - way.enter);
    const double strides = 1 + floor(esk_greatest(span) / (CELLS_TO_A_STRIDE * level->cell + 2 * esk_greatest(half)));
    grid_stride stride = {probe, extents, 0, INFINITY};
    if (strides * cost_of_search(level, esk_along(esk_times(half, 2), span, 1 / strides)) >= level->count) {
        for (uint32_t n = 0; n < level->count && *probe->limit >= 0; n++)
            visit_if_reached(&stride, grid->entries.items[level->first_entry + n].item, true);
        return;
    }
    row_search search = begin_row_search(grid, level, &stride);
    double start = way.enter;
    for (uint32_t n = 1, count = (uint32_t)strides; n <= count && start <= *probe->limit; n++) {
        const double end = way.enter + (way.leave - way.enter) * (n / strides);
        const esk_extent covered =
            esk_extent_joined(esk_extent_around(esk_along(probe->centre, probe->travel, start), half),
                              esk_extent_around(esk_along(probe->centre, probe->travel, end), half));
        stride.to = n < count ? end : INFINITY;
        search_level(&search, level, &covered, visit_if_reached);
        stride.from = start = end;
    }
}

void esk_probe_grid(const esk_box_grid *grid, const esk_extent *extents, const esk_probe *probe) {
    for (int n = 0; n < grid->level_count && *probe->limit >= 0; n++)
        probe_level(grid, &grid->levels[n], extents, probe);
}

// Pairs.

/// Each function has its own, so that the count can stay in a register.
typedef struct pair_search {
    esk_pair_sink *sink;
    size_t count;
    uint64_t item; ///< The one that searches, in its half of a pair.
    int shift;     ///< To the other half.
} pair_search;

SEARCH_INLINE void note_pair(void *context, uint32_t other, bool is_hit) {
    pair_search *search = context;
    search->sink->pairs[search->count] = search->item | (uint64_t)other << search->shift;
    search->count += is_hit;
    if (search->count == ESK_COUNT(search->sink->pairs))
        search->sink->take(search->sink, search->count), search->count = 0;
}

/// Each entry looks only at half of the cells around it, and not at those that begin beyond its high corner.
static void pair_within_level(const esk_box_grid *grid, const esk_grid_level *level, esk_pair_sink *sink) {
    pair_search pairs = {.sink = sink};
    row_search search = begin_row_search(grid, level, &pairs);
    const uint32_t mask = level->mask, north = level->y_step, up = level->z_step;
    for (uint32_t n = level->first_entry; n < level->first_entry + level->count && !sink->is_full; n++) {
        const esk_grid_entry *entry = &search.entries[n];
        const uint64_t row = row_of_corner(entry->box.low);
        const int64_t y = (int64_t)(row >> (ESK_GRID_FIELD_BITS + ESK_GRID_UNIT_SHIFT)),
                      z = (int64_t)(row >> (2 * ESK_GRID_FIELD_BITS + ESK_GRID_UNIT_SHIFT));
        const uint32_t west = entry->bucket - 1;
        search.box = entry->box, pairs.item = (uint64_t)entry->item << 32;
        const uint64_t crossings = (entry->box.low ^ entry->box.high) >> ESK_GRID_UNIT_SHIFT;
        const uint32_t east = (crossings & 3) != 0, cells = 2 + east;
        const bool reaches_north = crossings >> ESK_GRID_FIELD_BITS & 3,
                   reaches_up = crossings >> 2 * ESK_GRID_FIELD_BITS & 3;
        search_entries(&search, n + 1, search.starts[ESK_MIN(entry->bucket + 1 + east, mask + 1)], row, note_pair);
        if (entry->bucket == mask)
            search_row(&search, 0, 1, row, note_pair);
        if (reaches_north)
            search_row(&search, (west + north) & mask, cells, packed_row(y + 1, z), note_pair);
        if (!reaches_up)
            continue;
        search_row(&search, (west + up - north) & mask, cells, packed_row(y - 1, z + 1), note_pair);
        search_row(&search, (west + up) & mask, cells, packed_row(y, z + 1), note_pair);
        if (reaches_north)
            search_row(&search, (west + up + north) & mask, cells, packed_row(y + 1, z + 1), note_pair);
    }
    sink->take(sink, pairs.count);
}

typedef struct level_in_grid {
    const esk_box_grid *grid;
    const esk_grid_level *level;
} level_in_grid;

/// A level's largest box must be able to search, and its mean one tells the cost.
static double cost_of_seeking(const esk_grid_level *seeker, const esk_grid_level *sought) {
    if (cost_of_search(sought, esk_all_axes(seeker->cell)) == INFINITY)
        return INFINITY;
    return seeker->count * cost_of_search(sought, esk_all_axes(seeker->total_size / seeker->count));
}

/// The entries of one level search the other, whichever way round is less work. A small box never costs infinitely.
static void pair_levels(level_in_grid a, level_in_grid b, const esk_extent *extents, esk_pair_sink *sink) {
    if (!esk_extents_meet(a.level->extent, b.level->extent))
        return;
    const bool does_b_seek = cost_of_seeking(a.level, b.level) > cost_of_seeking(b.level, a.level);
    const level_in_grid seeker = does_b_seek ? b : a, sought = does_b_seek ? a : b;
    const esk_grid_entry *entries = seeker.grid->entries.items + seeker.level->first_entry;
    const uint32_t count = seeker.level->count;
    pair_search pairs = {sink, .shift = does_b_seek ? 32 : 0};
    row_search search = begin_row_search(sought.grid, sought.level, &pairs);
    for (uint32_t n = 0; n < count && !sink->is_full; n++) {
        const esk_extent *ahead = &extents[entries[ESK_MIN(n + 4, count - 1)].item];
        __builtin_prefetch(ahead);
        __builtin_prefetch(&ahead->high.z);
        const esk_extent *extent = &extents[entries[n].item];
        pairs.item = (uint64_t)entries[n].item << (32 - pairs.shift);
        if (esk_greatest(esk_minus(extent->high, extent->low)) <= seeker.level->cell)
            search_level(&search, sought.level, extent, note_pair);
    }
    sink->take(sink, pairs.count);
}

void esk_find_grid_pairs(const esk_box_grid *grid, const esk_box_grid *other, const esk_extent *extents,
                         esk_pair_sink *sink) {
    sink->is_across = false;
    for (int n = 0; n < grid->level_count; n++) {
        pair_within_level(grid, &grid->levels[n], sink);
        for (int k = 0; k < n; k++)
            pair_levels((level_in_grid){grid, &grid->levels[n]}, (level_in_grid){grid, &grid->levels[k]}, extents,
                        sink);
    }
    sink->is_across = true;
    for (int n = 0; n < grid->level_count; n++)
        for (int k = 0; k < other->level_count; k++)
            pair_levels((level_in_grid){grid, &grid->levels[n]}, (level_in_grid){other, &other->levels[k]}, extents,
                        sink);
}
