// Finishing a patch: soil creeps and settles in the hollows, shores hold their lakes in, and rivers are listed by
// place.
#include "land/surface.h"

#include "base/blends.h"
#include "land/passes.h"

#include <string.h>

#define CREEP_PASSES 2
#define CREEP_RATE 0.55f

/// A lake's shore stands above it by this share of the greatest rise or fall beside it, which is more than a spline
/// dips.
#define SHORE_SHARE 0.2f

/// How steep a bench between cliffs is, against the slope that it was.
#define BENCH_SHARE 0.25

/// The share of a bed's slope that its cliff stands on.
#define CLIFF_WIDTH 0.16

/// The margins of the planes that a surface keeps, and of the ground that they are made from.
enum { KEPT_MARGIN = ESK_SURFACE_HALO - ESK_SURFACE_RIM, LAID_MARGIN = KEPT_MARGIN - 1 - CREEP_PASSES - 1 };
_Static_assert(KEPT_MARGIN >= ESK_REFINED_MARGIN && LAID_MARGIN >= ESK_COVER_MARGIN, "the halo must be exact");

typedef struct finishing {
    esk_erosion erosion;
    esk_land patch;
    esk_surface *surface;
    float *ground, *next;
    float *negated; ///< The height of the ground or its lake.
    float *shore;   ///< The least height of a cell beside a lake, and 0 elsewhere.
    int margin;
} finishing;

/// Dry land stays above the sea, and a lake's shore above the lake.
ESK_WIDE_INLINE float lowest_ground(const esk_land *patch, int n) {
    return (patch->depth[n] < 0 ? 1 : 0.3f) * patch->surface[n];
}

ESK_WIDE(lay_ground, finishing, f) {
    const esk_land p = f.patch;
    ESK_EACH_CELL(n, p.side, LAID_MARGIN) {
        const float drawn = p.drawn[n], covered = esk_hold(p.surface[n] + p.cover[n], lowest_ground(&p, n), FLT_MAX);
        const float seabed = ESK_MIN(drawn, 0), beyond = p.kind[n] == ESK_GROUND_SEA ? seabed : drawn,
                    inland = covered - esk_hold(p.depth[n], 0, FLT_MAX);
        f.ground[n] = p.kind[n] >= ESK_GROUND_SEA ? beyond : inland;
    }
}

/// A lake's level reaches to the centres of the cells around it, so the ground must stand above it there. Only where
/// water runs out is it no higher than the lake.
ESK_WIDE(find_shores, finishing, f) {
    const esk_land p = f.patch;
    const float *z = f.ground;
    float *lakes = f.next, *negated = f.negated;
    ESK_EACH_CELL(n, p.side, LAID_MARGIN) {
        const bool is_lake = p.kind[n] == ESK_GROUND_LAKE;
        const float level = p.surface[n];
        lakes[n] = is_lake ? level : 0;
        negated[n] = is_lake ? -level : -z[n];
    }
    ESK_EACH_CELL(n, p.side, LAID_MARGIN + 1) {
        const float level = esk_greatest_around(lakes, n, p.side, 0),
                    above = esk_greatest_of_four(z[n - 1], z[n + 1], z[n - p.side], z[n + p.side]) - level,
                    below = esk_greatest_around(negated, n, p.side, 0) + level;
        const float freeboard =
            SHORE_SHARE * esk_hold(ESK_MAX(above, below), ESK_LEAST_LAKE_DEPTH, (float)f.erosion.cell * 2);
        const float least = p.surface[n] > level ? level + freeboard : level;
        f.shore[n] = level > 0 ? least : 0;
    }
}

/// Diffusion that fills hollows faster than it rounds crests, as talus does, and rounds soft ground and plains most.
/// Streams sweep their beds the cleaner the nearer they come to being rivers.
ESK_WIDE(creep, finishing, f) {
    const esk_land p = f.patch;
    // Flows less than this are not yet exact so far out.
    const float least_flow = (float)((ESK_MOST_SLOPE_FLOW + 0.5) * f.erosion.cell * f.erosion.cell);
    const float per_flow = 1 / (esk_river_flow_on(f.erosion.cell, f.erosion.river_flow) - least_flow);
    ESK_EACH_CELL(n, p.side, f.margin) {
        const float own = f.ground[n], softness = 1 - f.erosion.hardness[n];
        const float hollow = esk_hollow_at(f.ground, n, p.side);
        const float on_plain = esk_hold(p.plain[n] / (float)f.erosion.cell, 0, 1);
        const float swept = esk_hold((p.flow[n] - least_flow) * per_flow, 0, 1);
        const float rate = (CREEP_RATE * (hollow > 0 ? 1 : softness) * (1 - on_plain) + on_plain) *
                           esk_hold(f.erosion.strength[n], 0, 1) * (1 - swept);
        const float lowest = esk_hold(lowest_ground(&p, n), f.shore[n], FLT_MAX);
        const float moved = esk_hold(own + hollow * rate, lowest, FLT_MAX);
        f.next[n] = p.kind[n] >= ESK_GROUND_LAKE ? own : moved;
    }
}

/// Where a height comes to lie when hard beds stand as cliffs over aprons of talus, with benches between. It keeps the
/// order of heights, so water runs as it did. Doubles keep that true through rounding.
static float stratify(const esk_erosion *erosion, float height) {
    if (!(height > 0 && height < ESK_UNREACHED))
        return height;
    const double beds = (double)height / erosion->strata, bed = floor(beds), t = beds - bed;
    const uint32_t bits = esk_cell_bits(erosion->bed_key, (int64_t)ESK_MIN(bed, 1e15), 0);
    const double middle = 0.62 + 0.2 * esk_cell_jitter(bits, ESK_CHANCE_PATH),
                 share = 0.44 + 0.2 * esk_cell_jitter(bits, ESK_CHANCE_HEIGHT);
    const double up_cliff = esk_clamp((t - middle) / CLIFF_WIDTH + 0.5, 0, 1), up_apron = ESK_MIN(t / middle, 1);
    const double cliff = esk_ease(up_cliff), apron = up_apron * up_apron;
    return (float)((bed + BENCH_SHARE * t + share * cliff + (1 - BENCH_SHARE - share) * apron) * erosion->strata);
}

static void lay_strata(const finishing *work) {
    const esk_land *patch = &work->patch;
    esk_surface *surface = work->surface;
    ESK_EACH_CELL(n, patch->side, KEPT_MARGIN - 1) {
        work->ground[n] = stratify(&work->erosion, work->ground[n]);
        patch->surface[n] = stratify(&work->erosion, patch->surface[n]);
    }
    for (uint32_t s = 0; s < surface->stretch_count; s++) {
        surface->stretches[s].from.level = stratify(&work->erosion, surface->stretches[s].from.level);
        surface->stretches[s].to.level = stratify(&work->erosion, surface->stretches[s].to.level);
    }
}

ESK_WIDE_INLINE uint16_t upper_half(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (uint16_t)(bits >> 16);
}

ESK_WIDE(fill_planes, finishing, f) {
    const esk_land p = f.patch;
    const float cell = (float)f.erosion.cell, *ground = f.ground;
    for (int j = 0; j < ESK_SURFACE_SIDE; j++) {
        ESK_INDEPENDENT
        for (int i = 0; i < ESK_SURFACE_SIDE; i++) {
            const int n = (j + KEPT_MARGIN) * p.side + KEPT_MARGIN + i, out = j * ESK_SURFACE_SIDE + i;
            const float east = ground[n + 1] - ground[n - 1], north = ground[n + p.side] - ground[n - p.side];
            const float slope = sqrtf(east * east + north * north) * (0.5f / cell), level = p.surface[n];
            const float dry = p.kind[n] < ESK_GROUND_LAKE ? 1 : 0, inland = f.shore[n] > 0 ? 0 : dry;
            const float alluvium = 0.05f * esk_hold(p.plain[n] + 0.5f * cell, 0, 100),
                        scree = esk_hold(ground[n] - level, 0, FLT_MAX);
            const float bumps = cell * (0.003f + 0.07f * esk_hold(slope, 0, 1)) * (0.5f + f.erosion.hardness[n]);
            f.surface->ground[out] = ground[n];
            f.surface->lake[out] = p.kind[n] == ESK_GROUND_LAKE ? level : 0;
            f.surface->flow[out] = p.flow[n];
            f.surface->sediment[out] = upper_half(dry * (alluvium + scree) / (1 + 4 * slope * slope));
            f.surface->roughness[out] = upper_half(inland * esk_hold(0.5f * ground[n], 0, bumps));
        }
    }
}

/// The first and last bucket, along one axis, that a stretch from `a` to `b` may shape.
static void find_buckets(float a, float b, float reach, int buckets[2]) {
    buckets[0] = ESK_MAX((int)floorf((ESK_MIN(a, b) - reach) / ESK_BUCKET_CELLS), 0);
    buckets[1] = ESK_MIN((int)floorf((ESK_MAX(a, b) + reach) / ESK_BUCKET_CELLS), ESK_BUCKETS_ACROSS - 1);
}

/// Counts a stretch in `near` for each bucket where it may shape the ground, and returns in how many. With `lists`,
/// `near` holds where each bucket's list ends, and the stretch goes in before that.
static uint32_t list_stretch(const esk_stretch *stretch, uint32_t index, float cell, uint32_t *near, uint32_t *lists) {
    const float reach = ESK_MAX(stretch->from.half_width, stretch->to.half_width) / cell + ESK_BANK_CELLS;
    int columns[2], rows[2];
    find_buckets(stretch->from.x, stretch->to.x, reach, columns);
    find_buckets(stretch->from.y, stretch->to.y, reach, rows);
    uint32_t count = 0;
    for (int j = rows[0]; j <= rows[1]; j++) {
        for (int i = columns[0]; i <= columns[1]; i++, count++) {
            if (lists)
                lists[--near[j * ESK_BUCKETS_ACROSS + i]] = index;
            else if (near)
                near[j * ESK_BUCKETS_ACROSS + i]++;
        }
    }
    return count;
}

/// Whether a stretch's cell is on the surface or beside it. Its line may lie well off it all the same.
static bool may_flow_in(const esk_stretch *stretch) {
    return ESK_MIN(stretch->i, stretch->j) >= -1 && ESK_MAX(stretch->i, stretch->j) <= ESK_SURFACE_CELLS;
}

size_t esk_plan_surface(const esk_erosion *erosion, esk_stretches *rivers) {
    uint32_t kept = 0, listed = 0;
    for (uint32_t s = 0; s < rivers->count; s++) {
        const uint32_t buckets = list_stretch(&rivers->items[s], 0, (float)erosion->cell, NULL, NULL);
        listed += buckets;
        if (buckets > 0 || may_flow_in(&rivers->items[s]))
            rivers->items[kept++] = rivers->items[s];
    }
    rivers->count = kept;
    return sizeof(esk_surface) + kept * sizeof(esk_stretch) + listed * sizeof(uint32_t);
}

static void list_stretches(const esk_stretches *rivers, float cell, esk_surface *surface) {
    surface->stretch_count = rivers->count;
    memcpy(surface->stretches, rivers->items, rivers->count * sizeof *rivers->items);
    for (uint32_t s = 0; s < rivers->count; s++)
        list_stretch(&rivers->items[s], 0, cell, surface->near, NULL);
    for (size_t n = 1; n < ESK_COUNT(surface->near); n++)
        surface->near[n] += surface->near[n - 1];
    for (uint32_t s = 0; s < rivers->count; s++)
        list_stretch(&rivers->items[s], s, cell, surface->near, (uint32_t *)(surface->stretches + rivers->count));
}

esk_status esk_finish_surface(const esk_erosion *erosion, const esk_land *patch, const esk_stretches *rivers,
                              esk_surface *surface, esk_arena *scratch, esk_error *error) {
    finishing work = {*erosion, *patch, .surface = surface};
    float **const planes[] = {&work.ground, &work.next, &work.negated, &work.shore};
    ESK_TRY(esk_take_planes(planes, ESK_COUNT(planes), patch->side, scratch, error));
    list_stretches(rivers, (float)erosion->cell, surface);
    lay_ground(erosion->simd, &work);
    const size_t cells = (size_t)patch->side * (size_t)patch->side;
    if (memchr(patch->kind, ESK_GROUND_LAKE, cells))
        find_shores(erosion->simd, &work);
    else
        memset(work.shore, 0, cells * sizeof *work.shore);
    for (work.margin = LAID_MARGIN + 2; work.margin < KEPT_MARGIN; work.margin++) {
        creep(erosion->simd, &work);
        float *before = work.ground;
        work.ground = work.next;
        work.next = before;
    }
    if (erosion->strata > 0)
        lay_strata(&work);
    fill_planes(erosion->simd, &work);
    return ESK_OK;
}
