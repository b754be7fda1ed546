// Filling a grid: choosing its levels from the sizes of its boxes, and sorting those into buckets by counting.
#include "collide/grid.h"

#include "base/hash.h"

#include <string.h>

enum {
    SIZE_BINS_TO_OCTAVE = 4,
    SIZE_BINS_TO_LEVEL = SIZE_BINS_TO_OCTAVE,
    SIZE_BINS = ESK_GRID_LEVELS * SIZE_BINS_TO_LEVEL,
    LEAST_BUCKETS = 8,
    /// Of the count of boxes. Some fifty pairs of them then share cells, where those are crowded.
    SAMPLES_TO_A_ROOT = 6,
    FILLING_LEAD = 16, ///< How many entries ahead memory is asked for.
};

/// Smaller cells would have too few bits, 1e9 m out.
#define LEAST_CELL 0x1p-10

/// A level takes in the next smaller boxes while each would share its cell with no more than this many. Searching one
/// level from another costs about as much.
#define MOST_CELLMATES 3.0

static double cell_for_extent(const esk_extent *extent) {
    const double size = esk_greatest(esk_minus(extent->high, extent->low));
    return ESK_MAX(size, LEAST_CELL);
}

/// From the exponent and the first two bits after it.
static int size_bin(double cell) {
    const double relative = cell / LEAST_CELL;
    uint64_t bits;
    memcpy(&bits, &relative, sizeof bits);
    return (int)(bits >> 50) - 1023 * SIZE_BINS_TO_OCTAVE;
}

typedef struct level_plan {
    const esk_extent *extents;
    const uint32_t *items;
    size_t count, samples;
    esk_grid_entry *tally; ///< Scratch for twice the samples.

    esk_grid_level levels[ESK_GRID_LEVELS];
    int level_count;
    uint8_t level_of_bin[SIZE_BINS];
    size_t buckets;
} level_plan;

/// The steps are shares of the table that no small multiples bring near each other (Roberts, 2018), so that rows of
/// cells spread evenly over it.
static void size_level_table(esk_grid_level *level) {
    uint32_t buckets = LEAST_BUCKETS;
    while (buckets < level->count + level->count / 2)
        buckets *= 2;
    level->mask = buckets - 1;
    level->y_step = (uint32_t)(buckets * 0.7548776662466927) | 1;
    level->z_step = (uint32_t)(buckets * 0.5698402909980532) | 1;
    level->scale = ((1 << ESK_GRID_UNIT_SHIFT) - 1) / level->cell;
}

/// How many of a sample share a cell with a newcomer to it, which is then counted too.
static uint32_t tally_cell(const level_plan *plan, uint64_t cell) {
    size_t place = (size_t)(cell % (2 * plan->samples));
    while (plan->tally[place].item > 0 && plan->tally[place].box.low != cell)
        place = (place + 1) % (2 * plan->samples);
    plan->tally[place].box.low = cell;
    return plan->tally[place].item++;
}

/// Whether `count` boxes, those of the bins from `lowest` to `highest`, would crowd cells of this width. It is judged
/// by the pairs of a sample that share a cell, so a cluster counts for as much as it would cost.
static bool would_crowd(const level_plan *plan, double cell, int lowest, int highest, uint32_t count) {
    memset(plan->tally, 0, 2 * plan->samples * sizeof *plan->tally);
    const size_t stride = plan->count / plan->samples;
    const esk_grid_level cells = {.scale = 1 / cell};
    double pairs = 0;
    for (size_t n = 0; n < plan->samples; n++) {
        const esk_extent *extent = &plan->extents[plan->items[n * stride + esk_draw(0, n) % stride]];
        const esk_grid_corner at = esk_corner_in_units(&cells, extent->low);
        const int bin = size_bin(cell_for_extent(extent));
        if (bin >= lowest && bin <= highest)
            pairs += tally_cell(plan, esk_draw(esk_draw(esk_mix((uint64_t)at.x), (uint64_t)at.y), (uint64_t)at.z));
    }
    return 2 * pairs * (double)stride * (double)stride > MOST_CELLMATES * count;
}

static void plan_levels(level_plan *plan) {
    uint32_t counts[SIZE_BINS] = {0};
    double widest[SIZE_BINS] = {0};
    for (size_t n = 0; n < plan->count; n++) {
        const double cell = cell_for_extent(&plan->extents[plan->items[n]]);
        const int bin = size_bin(cell);
        counts[bin]++, widest[bin] = ESK_MAX(cell, widest[bin]);
    }
    for (int bin = SIZE_BINS - 1, top = bin; bin >= 0; bin--) {
        if (counts[bin] == 0)
            continue;
        const int lowest = ESK_MAX(bin - SIZE_BINS_TO_LEVEL + 1, 0);
        uint32_t joining = 0;
        double total_size = 0;
        for (int k = lowest; k <= bin; k++)
            joining += counts[k], total_size += counts[k] * widest[k];
        if (plan->level_count == 0 ||
            would_crowd(plan, widest[top], lowest, top, plan->levels[plan->level_count - 1].count + joining))
            plan->levels[plan->level_count++] = (esk_grid_level){.cell = widest[top = bin], .extent = ESK_NO_EXTENT};
        plan->levels[plan->level_count - 1].count += joining;
        plan->levels[plan->level_count - 1].total_size += total_size;
        memset(plan->level_of_bin + lowest, plan->level_count - 1, (size_t)(bin - lowest) + 1);
        bin = lowest;
    }
    uint32_t entries = 0;
    for (esk_grid_level *level = plan->levels; level < plan->levels + plan->level_count; level++) {
        size_level_table(level);
        level->first_entry = entries, level->first_bucket = plan->buckets;
        entries += level->count, plan->buckets += (size_t)level->mask + 1;
    }
}

/// Writes each level's entries together, in the order given.
static void make_entries(level_plan *plan, esk_grid_entry *entries) {
    uint32_t filled[ESK_GRID_LEVELS] = {0};
    for (size_t n = 0; n < plan->count; n++) {
        const esk_extent *extent = &plan->extents[plan->items[n]];
        const int number = plan->level_of_bin[size_bin(cell_for_extent(extent))];
        esk_grid_level *level = &plan->levels[number];
        const esk_grid_corner low = esk_corner_in_units(level, extent->low);
        level->extent = esk_extent_joined(level->extent, *extent);
        entries[level->first_entry + filled[number]++] =
            (esk_grid_entry){esk_pack_box(low, esk_corner_in_units(level, extent->high)), plan->items[n],
                             esk_bucket_of_cell(level, esk_cell_of_corner(low))};
    }
}

static void sort_level(esk_box_grid *grid, const esk_grid_level *level) {
    const esk_grid_entry *unsorted = grid->unsorted.items + level->first_entry;
    uint32_t *starts = grid->starts.items + level->first_bucket;
    const uint32_t count = level->count, buckets = level->mask + 1;
    memset(starts, 0, buckets * sizeof *starts);
    for (uint32_t n = 0; n < count; n++) {
        __builtin_prefetch(&starts[unsorted[ESK_MIN(n + 2 * FILLING_LEAD, count - 1)].bucket], 1);
        starts[unsorted[n].bucket]++;
    }
    for (uint32_t bucket = 0, end = level->first_entry; bucket < buckets; bucket++)
        starts[bucket] = end += starts[bucket];
    for (uint32_t n = 0; n < count; n++) {
        __builtin_prefetch(&starts[unsorted[ESK_MIN(n + 2 * FILLING_LEAD, count - 1)].bucket], 1);
        __builtin_prefetch(&grid->entries.items[starts[unsorted[ESK_MIN(n + FILLING_LEAD, count - 1)].bucket] - 1], 1);
        grid->entries.items[--starts[unsorted[n].bucket]] = unsorted[n];
    }
}

esk_status esk_fill_grid(esk_box_grid *grid, const esk_extent *extents, const uint32_t *items, size_t count,
                         esk_memory *memory, esk_error *error) {
    const size_t stride = 1 + (size_t)sqrt((double)count) / SAMPLES_TO_A_ROOT;
    level_plan plan = {extents, items, count, .samples = count / stride};
    ESK_RESERVE(grid->entries, count, memory, error);
    ESK_RESERVE(grid->unsorted, ESK_MAX(count, 2 * plan.samples), memory, error);
    plan.tally = grid->unsorted.items;
    plan_levels(&plan);
    ESK_RESERVE(grid->starts, plan.buckets + 1, memory, error);
    make_entries(&plan, grid->unsorted.items);
    grid->entries.count = count, grid->level_count = plan.level_count;
    for (int n = 0; n < plan.level_count; n++) {
        grid->levels[n] = plan.levels[n];
        sort_level(grid, &plan.levels[n]);
    }
    grid->starts.items[plan.buckets] = (uint32_t)count;
    return ESK_OK;
}

void esk_release_grid(esk_box_grid *grid, esk_memory *memory) {
    esk_release(memory, grid->entries.items);
    esk_release(memory, grid->unsorted.items);
    esk_release(memory, grid->starts.items);
}
