#include "painting.h"

#include "support.h"

#include <stdlib.h>
#include <string.h>

/// The most light that a hollow loses against each ancestor, and the depth in that one's steps at which it is half.
#define HOLLOW_SHADE 0.3
#define HOLLOW_DEPTH 0.22

/// Dry land counts as at most this many steps above the water, so that a shore lies well between two samples.
#define DRIEST 2.0F

/// In metres a second: the flow on the level, and the fastest. A river foams from the first slope to the second.
#define SLOWEST_FLOW 0.7
#define FASTEST_FLOW 3.5
#define CALM_SLOPE 0.04
#define WHITE_SLOPE 0.45

/// A river is drawn from its line until it is this many steps wide.
#define WIDEST_LINE 2.0

static int within(int index, int last) {
    return index < -1 ? -1 : index > last ? last : index;
}

static size_t texel_at(const esk_chunk *chunk, int i, int j) {
    return (size_t)(j + 1) * (size_t)chunk->stride + (size_t)(i + 1);
}

static float height_at(const esk_chunk *chunk, int i, int j) {
    return chunk->heights[j * chunk->stride + i];
}

static float water_at(const esk_chunk *chunk, int i, int j) {
    return chunk->water ? chunk->water[j * chunk->stride + i] : 0;
}

static double height_between_samples(const esk_chunk *chunk, double x, double y) {
    const double u = (x - chunk->x) / chunk->step, v = (y - chunk->y) / chunk->step;
    const int i = (int)clamp(u + 1, 0, chunk->cells + 1) - 1, j = (int)clamp(v + 1, 0, chunk->cells + 1) - 1;
    const float *south = &chunk->heights[j * chunk->stride + i], *north = south + chunk->stride;
    const double below = south[0] + (south[1] - south[0]) * (u - i), above = north[0] + (north[1] - north[0]) * (u - i);
    return below + (above - below) * (v - j);
}

/// A stand-in for the share of the sky that a place sees.
static double openness_at(const painting *work, int i, int j) {
    const esk_chunk *chunk = work->chunk;
    double openness = 1;
    for (size_t n = 0; n < ANCESTOR_COUNT && work->ancestors[n]; n++) {
        const double around =
            height_between_samples(work->ancestors[n], chunk->x + i * chunk->step, chunk->y + j * chunk->step);
        const double depth = clamp((around - height_at(chunk, i, j)) / work->ancestors[n]->step, -10, 10);
        openness -= (depth > 0 ? HOLLOW_SHADE : HOLLOW_SHADE / 2) * depth / (HOLLOW_DEPTH + fabs(depth));
    }
    return openness;
}

/// The level of the water that a dry sample is the bank of, or else its own `water`.
static float level_beside(const esk_chunk *chunk, int i, int j, bool *is_near_water) {
    float level = water_at(chunk, i, j);
    *is_near_water = level > height_at(chunk, i, j);
    for (int n = 0; n < 9 && !*is_near_water; n++) {
        const int u = within(i + n % 3 - 1, chunk->cells + 1), v = within(j + n / 3 - 1, chunk->cells + 1);
        if (water_at(chunk, u, v) > height_at(chunk, u, v))
            level = fminf(water_at(chunk, u, v), height_at(chunk, i, j)), *is_near_water = true;
    }
    return level;
}

static void shape_texel(painting *work, int i, int j) {
    const esk_chunk *chunk = work->chunk;
    const int last = chunk->cells + 1;
    const int west = within(i - 1, last), east = within(i + 1, last);
    const int south = within(j - 1, last), north = within(j + 1, last);
    const double rises[2] = {(height_at(chunk, east, j) - height_at(chunk, west, j)) / ((east - west) * chunk->step),
                             (height_at(chunk, i, north) - height_at(chunk, i, south)) /
                                 ((north - south) * chunk->step)};
    bool is_near_water;
    const float height = height_at(chunk, i, j), level = level_beside(chunk, i, j, &is_near_water);
    float *shape = work->shapes[texel_at(chunk, i, j)];
    for (int k = 0; k < 2; k++)
        shape[k] = isnan(rises[k]) ? 0 : (float)clamp(rises[k], -100, 100);
    shape[2] = (float)clamp(level - height, -fmin(DRIEST * chunk->step, 6e4), 6e4), shape[3] = 0;
    uint16_t *water = work->waters[texel_at(chunk, i, j)];
    water[0] = water[1] = 32768, water[3] = 0;
    water[2] = (uint16_t)clamp(((is_near_water ? level : height) - LOWEST_WATER) / WATER_STEP + 0.5, 0, UINT16_MAX);
}

/// A chunk cannot hold a layer that varies with z, so such a cover is sampled on the ground.
static esk_status sample_cover(painting *work, float *cover, size_t texels) {
    const esk_chunk *chunk = work->chunk;
    double *x = malloc(3 * texels * sizeof *x);
    if (!x)
        return out_of_memory(&work->job.error);
    double *y = x + texels, *z = y + texels;
    for (size_t n = 0; n < texels; n++) {
        const int i = (int)n % chunk->stride - 1, j = (int)n / chunk->stride - 1;
        x[n] = within_world(chunk->x + i * chunk->step), y[n] = within_world(chunk->y + j * chunk->step);
        z[n] = within_world(height_at(chunk, i, j));
    }
    esk_points points = ESK_POINTS_DEFAULT;
    points.count = texels, points.x = x, points.y = y, points.z = z;
    points.detail = chunk_detail(chunk), points.progress = job_progress(&work->job);
    const esk_status status =
        esk_sample_points(work->job.world, work->job.land->materials.cover->name, &points, cover, &work->job.error);
    free(x);
    return status;
}

/// `cover` stands for the chunk's, unless it is NULL.
static void color_texels(painting *work, const float *cover) {
    const esk_chunk *chunk = work->chunk;
    esk_materials materials = work->job.land->materials;
    const esk_layer **layers[] = {&materials.cover, &materials.biome, &materials.sediment};
    const float *values[COUNT_OF(layers)];
    for (size_t k = 0; k < COUNT_OF(layers); k++) {
        const esk_chunk_layer *layer = land_chunk_layer(chunk, *layers[k]);
        values[k] = layer ? layer->values : k == 0 && cover ? cover + texel_at(chunk, 0, 0) : chunk->heights;
        *layers[k] = values[k] != chunk->heights ? *layers[k] : NULL;
    }
    for (int j = -1; j <= chunk->cells + 1; j++)
        for (int i = -1; i <= chunk->cells + 1; i++) {
            const int n = j * chunk->stride + i;
            const float *shape = work->shapes[texel_at(chunk, i, j)];
            const esk_ground_sample sample = {chunk->heights[n],
                                              sqrtf(shape[0] * shape[0] + shape[1] * shape[1]),
                                              water_at(chunk, i, j) - chunk->heights[n],
                                              values[0][n],
                                              values[1][n],
                                              values[2][n]};
            const esk_ground_material ground = esk_ground_material_at(&materials, &sample);
            const float openness = (float)openness_at(work, i, j);
            uint8_t *color = work->colors[texel_at(chunk, i, j)];
            for (int k = 0; k < 3; k++)
                color[k] = byte_of(sqrtf(ground.color[k] * openness));
            color[3] = byte_of(ground.canopy);
        }
}

static esk_status color_naturally(painting *work, size_t texels) {
    const esk_layer *layer = work->job.land->materials.cover;
    float *cover = NULL;
    esk_status status = ESK_OK;
    if (layer && layer->is_volume)
        status = (cover = malloc(texels * sizeof *cover)) ? sample_cover(work, cover, texels)
                                                          : out_of_memory(&work->job.error);
    if (status == ESK_OK)
        color_texels(work, cover);
    free(cover);
    return status;
}

/// Gives the texels near one stretch of a river its flow, and covers those that it is too narrow to wet.
static void paint_stretch(painting *work, const esk_vertex *from, double width, float *nearest) {
    const esk_chunk *chunk = work->chunk;
    const double x = (from->x - chunk->x) / chunk->step, y = (from->y - chunk->y) / chunk->step;
    const double dx = (from[1].x - from->x) / chunk->step, dy = (from[1].y - from->y) / chunk->step;
    const double length = fmax(hypot(dx, dy), 1e-9), steps = width / chunk->step, reach = 0.8 * steps + 2;
    const double slope = fmax(from->z - from[1].z, 0) / (length * chunk->step);
    const double speed = fmin(SLOWEST_FLOW + 6 * sqrt(slope), FASTEST_FLOW);
    const double foam = clamp((slope - CALM_SLOPE) / (WHITE_SLOPE - CALM_SLOPE), 0, 1);
    const double cover = clamp(sqrt(steps), 0, 1) * clamp(WIDEST_LINE - steps, 0, 1) * (chunk->key.level > 0);
    const int last = chunk->cells + 1;
    const int west = (int)clamp(fmin(x, x + dx) - reach, -1, last + 1),
              east = (int)clamp(fmax(x, x + dx) + reach, -2, last);
    const int south = (int)clamp(fmin(y, y + dy) - reach, -1, last + 1),
              north = (int)clamp(fmax(y, y + dy) + reach, -2, last);
    for (int j = south; j <= north; j++)
        for (int i = west; i <= east; i++) {
            const double along = clamp(((i - x) * dx + (j - y) * dy) / (length * length), 0, 1);
            const double off[2] = {i - x - along * dx, j - y - along * dy};
            const double away = sqrt(off[0] * off[0] + off[1] * off[1]), share = clamp(reach - away, 0, 1);
            const size_t n = texel_at(chunk, i, j);
            work->shapes[n][3] = fmaxf(work->shapes[n][3], (float)(cover * clamp(1 - away, 0, 1)));
            if (share == 0 || away >= nearest[n])
                continue;
            nearest[n] = (float)away;
            work->waters[n][0] = (uint16_t)(32768 + 8192 * share * speed * dx / length);
            work->waters[n][1] = (uint16_t)(32768 + 8192 * share * speed * dy / length);
            work->waters[n][3] = (uint16_t)(UINT16_MAX * 0.7 * share * sqrt(foam));
        }
}

static esk_status paint_rivers(painting *work, size_t texels) {
    const esk_layer *layer = work->job.land->materials.rivers;
    const esk_chunk_layer *rivers = land_chunk_layer(work->chunk, layer);
    size_t attribute = 0;
    while (rivers && attribute < layer->attribute_count && strcmp(layer->attribute_names[attribute], "width") != 0)
        attribute++;
    if (!rivers || rivers->feature_count == 0 || attribute == layer->attribute_count)
        return ESK_OK;
    float *nearest = malloc(texels * sizeof *nearest);
    if (!nearest)
        return out_of_memory(&work->job.error);
    for (size_t n = 0; n < texels; n++)
        nearest[n] = INFINITY;
    for (const esk_feature *river = rivers->features; river < rivers->features + rivers->feature_count; river++)
        for (size_t n = 0; n + 1 < river->vertex_count; n++)
            paint_stretch(work, &river->vertices[n], clamp(river->attributes[attribute], 0, 1e4), nearest);
    free(nearest);
    return ESK_OK;
}

static esk_status color_falsely(painting *work, size_t texels) {
    const esk_chunk *chunk = work->chunk;
    esk_grid window = ESK_GRID_DEFAULT;
    window.i0 = chunk->key.i * chunk->cells - 1, window.j0 = chunk->key.j * chunk->cells - 1;
    window.nx = window.ny = chunk->stride, window.step = chunk->step;
    window.detail = chunk_detail(chunk), window.progress = job_progress(&work->job);
    float *values = malloc(texels * sizeof *values);
    if (!values)
        return out_of_memory(&work->job.error);
    const esk_layer *layer = esk_world_find_layer(work->job.world, work->falsely.layer, NULL);
    const esk_status status = esk_sample_grid(work->job.world, layer->name, &window, values, &work->job.error);
    for (size_t n = 0; n < texels && status == ESK_OK; n++) {
        store_color(esk_false_color(layer, work->falsely.range, values[n]), work->colors[n]);
        work->colors[n][3] = 0;
    }
    free(values);
    return status;
}

static esk_status run_painting(job *running) {
    painting *work = (painting *)running;
    const size_t texels = (size_t)work->chunk->stride * (size_t)work->chunk->stride;
    work->colors = malloc(texels * sizeof *work->colors);
    work->shapes = calloc(texels, sizeof *work->shapes);
    work->waters = malloc(texels * sizeof *work->waters);
    if (!work->colors || !work->shapes || !work->waters)
        return out_of_memory(&running->error);
    for (int j = -1; j <= work->chunk->cells + 1; j++)
        for (int i = -1; i <= work->chunk->cells + 1; i++)
            shape_texel(work, i, j);
    if (work->falsely.layer[0])
        return color_falsely(work, texels);
    SCENE_TRY(color_naturally(work, texels));
    return paint_rivers(work, texels);
}

static void clean_painting(job *cleaned) {
    painting *work = (painting *)cleaned;
    esk_chunk_let_go(work->chunk);
    for (size_t n = 0; n < ANCESTOR_COUNT; n++)
        esk_chunk_let_go(work->ancestors[n]);
    free(work->colors);
    free(work->shapes);
    free(work->waters);
}

job *painting_new(const esk_stream *stream, const esk_chunk *chunk, const false_colors *falsely) {
    painting *work = calloc(1, sizeof *work);
    if (!work)
        return NULL;
    work->job.run = run_painting, work->job.clean = clean_painting;
    work->chunk = chunk, work->falsely = *falsely;
    esk_chunk_hold(chunk);
    for (int n = 0; n < ANCESTOR_COUNT; n++) {
        const int up = 2 * n + 2;
        const esk_chunk_key key = {chunk->key.level + up, chunk->key.i >> up, chunk->key.j >> up};
        if ((work->ancestors[n] = esk_stream_chunk(stream, key)))
            esk_chunk_hold(work->ancestors[n]);
    }
    return &work->job;
}
