#include "caves.h"

#include <stdlib.h>

/// Where a vertex looks for the sky: so many ground steps along its normal and then upwards, and what each counts for.
/// Near probes shade crevices, and far ones tell a cave from the open air.
static const struct sky_probe {
    float out, up, weight;
} sky_probes[] = {{1.5F, 1, 0.2F}, {3, 5, 0.25F}, {4, 12, 0.3F}, {4, 24, 0.25F}};

/// Where a roof is sought: shares of the way from a vertex up to the land's height.
static const float roof_shares[] = {0.92F, 0.6F, 0.3F};

/// Nothing grows under a roof, so the ground there is coloured as if it had this slope.
#define BARREN_SLOPE 100.0F

/// Daylight falls by half for each this many ground steps below the height of the land.
#define DAYLIGHT_DEPTH 4.0

/// Chunks on coarser levels than this are not probed.
enum { COARSEST_PROBED = 2 };

/// A triangle is dark if its corners' openness, each out of 127, comes to no more than this.
enum { DIM = 12 };

/// Room for sampling at every vertex of a draft.
typedef struct cave_samples {
    cave_job *work;
    mesh_draft *draft;
    double *x, *y, *z;
    float *values, *waters, *openness;
    float *depths; ///< Below the land's height.
    bool *is_roofed;
} cave_samples;

/// Samples at the first `count` places.
static esk_status sample_places(const cave_samples *at, const char *layer, size_t count, double detail, float *values) {
    esk_points points = ESK_POINTS_DEFAULT;
    points.count = count, points.x = at->x, points.y = at->y, points.z = at->z;
    points.detail = fmax(chunk_detail(at->work->chunk), detail), points.progress = job_progress(&at->work->job);
    return count > 0 ? esk_sample_points(at->work->job.world, layer, &points, values, &at->work->job.error) : ESK_OK;
}

static void place_probe(const cave_samples *at, size_t place, size_t index, struct sky_probe probe) {
    const mesh_vertex *vertex = (const mesh_vertex *)at->draft->vertices.items + index;
    const double step = at->work->job.land->ground_step, *origin = at->draft->origin, out = step * probe.out / INT8_MAX;
    at->x[place] = within_world(origin[0] + vertex->position[0] + out * vertex->normal[0]);
    at->y[place] = within_world(origin[1] + vertex->position[1] + out * vertex->normal[1]);
    at->z[place] = within_world(origin[2] + vertex->position[2] + out * vertex->normal[2] + step * probe.up);
}

static esk_status sample_by_vertices(const cave_samples *at, const char *layer, struct sky_probe probe, float *values) {
    for (size_t n = 0; n < at->draft->vertices.count; n++)
        place_probe(at, n, n, probe);
    return sample_places(at, layer, at->draft->vertices.count, at->work->job.land->ground_step * probe.up, values);
}

static bool may_be_roofed(const cave_samples *at, size_t index) {
    return !at->is_roofed[index] && at->depths[index] > at->work->chunk->step;
}

/// Looks for rock between each vertex and the land's height above it. A pit has none, however deep it is.
static esk_status find_roofs(const cave_samples *at) {
    const size_t count = at->draft->vertices.count;
    const struct sky_probe in_front = {.out = (float)ldexp(0.5, at->work->chunk->key.level)};
    SCENE_TRY(sample_by_vertices(at, "height", in_front, at->depths));
    for (size_t n = 0; n < count; n++)
        at->depths[n] -= (float)at->z[n];
    for (const float *share = roof_shares; share < roof_shares + COUNT_OF(roof_shares); share++) {
        size_t asked = 0;
        for (size_t n = 0; n < count; n++)
            if (may_be_roofed(at, n)) {
                place_probe(at, asked, n, in_front);
                at->z[asked] = within_world(at->z[asked] + *share * at->depths[n]);
                asked++;
            }
        SCENE_TRY(sample_places(at, "solid", asked, 0, at->values));
        for (size_t n = 0, answer = 0; n < count; n++)
            if (may_be_roofed(at, n))
                at->is_roofed[n] = at->values[answer++] > 0;
    }
    return ESK_OK;
}

static esk_status find_openness(const cave_samples *at) {
    mesh_vertex *vertices = at->draft->vertices.items;
    const size_t count = at->draft->vertices.count;
    const double step = at->work->job.land->ground_step;
    const bool is_probed = at->work->chunk->key.level <= COARSEST_PROBED;
    for (const struct sky_probe *probe = sky_probes; is_probed && probe < sky_probes + COUNT_OF(sky_probes); probe++) {
        SCENE_TRY(sample_by_vertices(at, "solid", *probe, at->values));
        for (size_t n = 0; n < count; n++)
            if (!at->is_roofed[n] || step * probe->up < at->depths[n]) // Or it has gone through the roof.
                at->openness[n] += probe->weight * (float)clamp(0.5 - at->values[n] / (2 * step * probe->out), 0, 1);
    }
    // Inside a great cavern every probe may be in the air; the last says whether it is also above the land.
    SCENE_TRY(sample_by_vertices(at, "height", sky_probes[2], at->values));
    for (size_t n = 0; n < count; n++) {
        const double buried = at->is_roofed[n] ? clamp((at->values[n] - at->z[n]) / (DAYLIGHT_DEPTH * step), 0, 30) : 0;
        const double unshaded = is_probed ? 1.25 * at->openness[n] * at->openness[n] : 1;
        vertices[n].openness = (int8_t)(INT8_MAX * clamp(unshaded * exp2(-buried), 0, 1));
    }
    return ESK_OK;
}

static esk_status color_vertices(const cave_samples *at) {
    const false_colors *falsely = &at->work->falsely;
    const struct sky_probe here = {0};
    esk_materials materials = at->work->job.land->materials;
    materials.biome = materials.sediment = NULL;
    const esk_layer *layer = falsely->layer[0] ? esk_world_find_layer(at->work->job.world, falsely->layer, NULL) : NULL;
    if (layer || materials.cover)
        SCENE_TRY(sample_by_vertices(at, layer ? layer->name : materials.cover->name, here, at->values));
    if (materials.water)
        SCENE_TRY(sample_by_vertices(at, "water", here, at->waters));
    mesh_vertex *vertices = at->draft->vertices.items;
    for (size_t n = 0; n < at->draft->vertices.count; n++) {
        const int8_t *normal = vertices[n].normal;
        const float slope = hypotf(normal[0], normal[1]) / fmaxf(normal[2], 1);
        const esk_ground_sample sample = {.height = (float)at->draft->origin[2] + vertices[n].position[2],
                                          .slope = at->is_roofed[n] ? BARREN_SLOPE : slope,
                                          .cover = at->values[n]};
        const esk_ground_material ground = esk_ground_material_at(&materials, &sample);
        const uint32_t shown = layer ? esk_false_color(layer, falsely->range, at->values[n]) : 0;
        for (int k = 0; k < 3; k++)
            vertices[n].color[k] = layer ? (uint8_t)(shown >> (16 - 8 * k)) : byte_of(sqrtf(ground.color[k]));
        vertices[n].water_level = at->waters[n];
    }
    return ESK_OK;
}

static esk_status light_draft(cave_job *work, mesh_draft *draft) {
    const size_t count = draft->vertices.count;
    double *places = calloc(3 * count, sizeof *places);
    float *values = calloc(4 * count, sizeof *values);
    bool *is_roofed = calloc(count, sizeof *is_roofed);
    esk_status status = places && values && is_roofed ? ESK_OK : out_of_memory(&work->job.error);
    if (status == ESK_OK) {
        cave_samples at = {work, draft, .is_roofed = is_roofed};
        at.x = places, at.y = at.x + count, at.z = at.y + count;
        at.values = values, at.waters = values + count, at.openness = values + 2 * count,
        at.depths = values + 3 * count;
        status = find_roofs(&at);
        status = status == ESK_OK ? find_openness(&at) : status;
        status = status == ESK_OK ? color_vertices(&at) : status;
    }
    free(places);
    free(values);
    free(is_roofed);
    return status;
}

static void drop_dark_triangles(mesh_draft *draft) {
    const mesh_vertex *vertices = draft->vertices.items;
    uint32_t *indices = draft->indices.items;
    size_t kept = 0;
    for (const uint32_t *corners = indices; corners < indices + draft->indices.count; corners += 3)
        if (vertices[corners[0]].openness + vertices[corners[1]].openness + vertices[corners[2]].openness > DIM)
            for (int k = 0; k < 3; k++)
                indices[kept++] = corners[k];
    draft->indices.count = kept;
}

static esk_status run_cave_job(job *running) {
    cave_job *work = (cave_job *)running;
    for (int n = 0; n < CAVE_MESHES; n++) {
        const esk_mesh *surface = n == CAVE_SURFACE ? work->chunk->solid : work->chunk->seams[n];
        if (!surface || surface->triangle_count == 0)
            continue;
        SCENE_TRY(draft_mesh(&work->drafts[n], surface, NULL, &running->error));
        SCENE_TRY(light_draft(work, &work->drafts[n]));
        if (work->chunk->key.level >= FINEST_PRUNED)
            drop_dark_triangles(&work->drafts[n]);
    }
    return ESK_OK;
}

static void clean_cave_job(job *cleaned) {
    cave_job *work = (cave_job *)cleaned;
    esk_chunk_let_go(work->chunk);
    for (int n = 0; n < CAVE_MESHES; n++)
        draft_free(&work->drafts[n]);
}

job *cave_job_new(const esk_chunk *chunk, const false_colors *falsely) {
    cave_job *work = calloc(1, sizeof *work);
    if (!work)
        return NULL;
    work->job.run = run_cave_job, work->job.clean = clean_cave_job;
    work->chunk = chunk, work->falsely = *falsely;
    esk_chunk_hold(chunk);
    return &work->job;
}
