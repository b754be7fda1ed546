// The files that a recipe names, from what JavaScript has already decoded. src/files.js is the other side.
#include "bridge.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Each of these adds the file's parts to the request, or else a "refusal".
void IMPORTED(find_text)(const char *path);
void IMPORTED(find_raster)(const char *path, esk_channel channel);
void IMPORTED(find_shapes)(const char *path, const char *where);

enum { BLOCK_SIDE = 256 };

static esk_status pass_on_refusal(const char *path, esk_error *error) {
    const char *cause = ask_address("refusal");
    return is_asked("refusal") ? refuse(error, ESK_ERROR_READ, "cannot read '%s': %s", path, cause ? cause : "no room")
                               : ESK_OK;
}

/// What a recipe says about decoding a file cannot apply to one that comes decoded, and must not be quietly ignored.
static esk_status check_needs_no_decoding(const esk_file_request *request, esk_error *error) {
    const bool needs = request->has_anchor || request->has_range || request->has_nodata || request->code ||
                       request->byte_order || request->first_row || request->columns ||
                       request->units > ESK_UNITS_METRES || request->height_units > ESK_UNITS_METRES;
    if (needs)
        return refuse(
            error, ESK_ERROR_READ,
            "cannot read '%s': it is given decoded and in metres, so it takes no 'anchor', 'range', 'nodata', "
            "'encoding', 'byte_order', 'first_row', 'columns' or other units",
            request->path);
    return ESK_OK;
}

static esk_status open_text(void *user, const char *path, esk_text_file *file, esk_error *error) {
    (void)user;
    find_text(path);
    TRY(pass_on_refusal(path, error));
    *file = (esk_text_file){ask_address("bytes"), ask_count("bytes"), NULL};
    return ESK_OK;
}

/// Stirs a word into each half with a different odd multiplier: those of SplitMix64.
static void add_to_hash(uint64_t hash[2], uint32_t word) {
    static const uint64_t multipliers[] = {0xbf58476d1ce4e5b9U, 0x94d049bb133111ebU};
    for (int half = 0; half < 2; half++) {
        hash[half] = (hash[half] + word + 1) * multipliers[half];
        hash[half] ^= hash[half] >> 31;
    }
}

static void survey_samples(const float *values, size_t count, esk_raster_file *file) {
    add_to_hash(file->hash, (uint32_t)file->width);
    file->low = INFINITY, file->high = -INFINITY;
    for (size_t n = 0; n < count; n++) {
        uint32_t bits = UINT32_MAX;
        if (isnan(values[n])) {
            file->void_count++;
        } else {
            file->low = fmin(file->low, values[n]), file->high = fmax(file->high, values[n]);
            memcpy(&bits, &values[n], sizeof bits);
        }
        add_to_hash(file->hash, bits);
    }
}

typedef struct held_raster {
    const esk_allocator *allocator;
    size_t size;
    float values[];
} held_raster;

static esk_status open_raster(void *user, const esk_file_request *request, esk_raster_file *file, esk_error *error) {
    (void)user;
    TRY(check_needs_no_decoding(request, error));
    find_raster(request->path, request->channel);
    TRY(pass_on_refusal(request->path, error));
    const float *values = ask_address("values");
    const size_t count = ask_count("values"), size = sizeof(held_raster) + count * sizeof *values;
    file->width = (int)ask_number("width", 0), file->height = (int)ask_number("height", 0);
    file->block_width = file->block_height = BLOCK_SIDE;
    file->cell[0] = file->cell[1] = ask_number("cell", 0);
    file->origin[0] = -0.5 * (file->width - 1) * file->cell[0];
    file->origin[1] = -0.5 * (file->height - 1) * file->cell[1];
    survey_samples(values, count, file);
    if (file->void_count == count)
        return refuse(error, ESK_ERROR_READ, "cannot read '%s': every sample is NaN", request->path);

    held_raster *held = request->allocator->allocate(request->allocator->user, size);
    if (!held)
        return refuse(error, ESK_ERROR_MEMORY, "out of memory: there is no room for '%s'", request->path);
    *held = (held_raster){request->allocator, size};
    memcpy(held->values, values, count * sizeof *values);
    file->handle = held;
    return ESK_OK;
}

static esk_status read_raster(void *user, const esk_raster_file *file, const esk_raster_window *window, float *values,
                              esk_error *error) {
    (void)user, (void)error;
    const held_raster *held = file->handle;
    const size_t width = (size_t)window->width, stride = (size_t)file->width;
    const float *corner = held->values + (size_t)window->row * stride + window->column;
    for (size_t row = 0; row < (size_t)window->height; row++)
        memcpy(values + row * width, corner + row * stride, width * sizeof *values);
    return ESK_OK;
}

static void close_raster(void *user, esk_raster_file *file) {
    (void)user;
    held_raster *held = file->handle;
    held->allocator->release(held->allocator->user, held, held->size);
}

/// From a shape's own coordinates, so that editing another does not change it. `repeat` tells equal shapes apart.
static uint64_t id_of_shape(const esk_feature *feature, uint32_t repeat) {
    uint64_t hash[2] = {repeat};
    for (size_t at = 0; at < feature->vertex_count * sizeof(esk_vertex); at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)feature->vertices + at, sizeof word);
        add_to_hash(hash, word);
    }
    return hash[0];
}

/// The shapes come as the points, then the lines, then the polygons, with their parts end to end in flat arrays.
static void cut_features(esk_feature *features, size_t count, esk_shape_file *file) {
    const uint32_t *shapes = ask_address("shapes"), *repeats = ask_address("repeats");
    const uint32_t *vertex_counts = ask_address("vertexCounts"), *ring_counts = ask_address("ringCounts");
    const char *const *names = ask_address("names");
    esk_feature next = {.vertices = ask_address("vertices"),
                        .ring_ends = ask_address("ringEnds"),
                        .attributes = ask_address("attributes")};
    for (size_t n = 0; n < count; n++) {
        next.vertex_count = vertex_counts[n], next.ring_count = ring_counts[n];
        next.name = *names[n] ? names[n] : NULL;
        next.id = id_of_shape(&next, repeats[n]);
        features[n] = next;
        if (file->feature_counts[shapes[n]]++ == 0)
            file->features[shapes[n]] = &features[n];
        next.vertices += next.vertex_count, next.ring_ends += next.ring_count;
        next.attributes += file->attribute_count;
    }
}

static esk_status open_shapes(void *user, const esk_file_request *request, esk_shape_file *file, esk_error *error) {
    (void)user;
    TRY(check_needs_no_decoding(request, error));
    find_shapes(request->path, request->where);
    TRY(pass_on_refusal(request->path, error));
    const size_t count = ask_count("shapes");
    file->handle = take_memory((double)count, sizeof(esk_feature), error);
    if (!file->handle)
        return error->status;
    file->attribute_names = ask_address("attributeNames");
    file->attribute_count = ask_count("attributeNames");
    memcpy(file->low, ask_address("low"), sizeof file->low);
    memcpy(file->high, ask_address("high"), sizeof file->high);
    cut_features(file->handle, count, file);
    return ESK_OK;
}

static void close_shapes(void *user, esk_shape_file *file) {
    (void)user;
    free(file->handle);
}

esk_loader host_loader(uintptr_t serial) {
    esk_loader loader = ESK_LOADER_DEFAULT;
    loader.open_text = open_text;
    loader.open_shapes = open_shapes, loader.close_shapes = close_shapes;
    loader.open_raster = open_raster, loader.read_raster = read_raster, loader.close_raster = close_raster;
    loader.user = (void *)serial; // NOLINT(performance-no-int-to-ptr): it is only compared.
    return loader;
}
