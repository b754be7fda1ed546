// A libFuzzer target: any bytes, as a file of any sort, are either refused with a message or give finite land.
//
// An input is a line with the file's extension, a byte that picks the recipe, and the file. After the mark "@beside@"
// comes the file that lies beside it: a .prj for an .asc, a sidecar if it begins with a brace, and otherwise a world
// file.

#include "fuzz/harness.h"

#include <esker/io.h>

#include <math.h>
#include <string.h>

#define MEMORY_LIMIT ((size_t)16 << 20)
#define BESIDE "@beside@"

enum { SIDE = 5, SAMPLES = SIDE * SIDE };

static const char *const extensions[] = {"asc", "npy", "r16", "raw", "f32", "hgt", "tif", "png", "exr", "geojson"};

static const char *const raster_calls[][2] = {
    {"heightmap", ""},
    {"heightmap", ", range: [0, 900], steps: smooth"},
    {"heightmap", ", columns: 3, encoding: int16, first_row: south"},
    {"heightmap", ", units: degrees, nodata: 0"},
    {"heightmap", ", encoding: terrarium, size: 1km"},
    {"image", ""},
    {"image", ", channel: color"},
    {"image", ", channel: alpha"},
};

static const char *const shape_arguments[] = {"", ", where: \"kind=road\"", ", size: 1km", ", units: degrees"};

/// Samples a corner of the file, and all of it from afar.
static void check_raster(const esk_world *world) {
    const double *extent = esk_world_describe(world)->extent;
    for (int is_far = 0; is_far < 2; is_far++) {
        esk_grid grid = ESK_GRID_DEFAULT;
        grid.nx = grid.ny = SIDE;
        grid.step = extent[0] / (is_far ? SIDE : 1000);
        grid.x_offset = -extent[0] / 2, grid.y_offset = -extent[1] / 2;
        grid.detail = is_far * grid.step;
        float values[SAMPLES];
        if (succeeded(esk_sample_grid(world, "found", &grid, values, &fault)))
            for (int n = 0; n < SAMPLES; n++)
                REQUIRE(isfinite(values[n]), "sample %d is %g", n, values[n]);
    }
}

static void check_shapes(const esk_world *world, const char *layer) {
    const double *extent = esk_world_describe(world)->extent;
    const esk_area_query query = {.size = sizeof query, .x = {-extent[0] / 2, extent[0] / 2}, .y = {0, extent[1] / 2}};
    esk_features *found;
    if (ESK_MAX_COORDINATE < 1e3 * fmax(extent[0], extent[1]) || // A far file would be searched for too long.
        !succeeded(esk_find_features(world, layer, &query, &found, &fault)))
        return;
    const esk_feature *feature;
    for (size_t n = 0; (feature = esk_feature_at(found, n)); n++) {
        const esk_vertex *v = feature->vertices;
        for (size_t ring = 0, first = 0; ring < feature->ring_count; first = feature->ring_ends[ring++])
            REQUIRE(v[first].x == v[feature->ring_ends[ring] - 1].x, "ring %zu of feature %zu is open", ring, n);
        for (size_t k = 0; k < feature->vertex_count; k++)
            REQUIRE(isfinite(v[k].x + v[k].y + v[k].z), "feature %zu is nowhere", n);
    }
    esk_features_destroy(found);
}

static void read_saved(const char *path, bool holds_shapes, size_t choice) {
    const char *const *call = raster_calls[choice % (sizeof raster_calls / sizeof raster_calls[0])];
    char recipe[256];
    snprintf(recipe, sizeof recipe, "extent = found.extent; found = %s(\"%s\"%s)", holds_shapes ? "shapes" : call[0],
             path, holds_shapes ? shape_arguments[choice % (sizeof shape_arguments / sizeof(char *))] : call[1]);
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.loader = esk_file_loader(), options.threads = 1, options.memory_limit = MEMORY_LIMIT;
    esk_world *world;
    if (!succeeded(esk_world_create(recipe, &options, &world, &fault)))
        return;
    if (holds_shapes)
        check_shapes(world, "found.points"), check_shapes(world, "found.lines"), check_shapes(world, "found.polygons");
    else
        check_raster(world);
    esk_world_destroy(world);
}

static void try_file(const char *extension, size_t choice, const uint8_t *bytes, size_t size) {
    char path[80], beside[96];
    const short_path stem = in_folder("N44W072");
    snprintf(path, sizeof path, "%s.%s", stem.text, extension);
    const uint8_t *mark = memmem(bytes, size, BESIDE, strlen(BESIDE));
    if (memmem(bytes, size, BESIDE "{", strlen(BESIDE "{")))
        snprintf(beside, sizeof beside, "%s.json", path);
    else
        snprintf(beside, sizeof beside, "%s.%s", stem.text, strcmp(extension, "asc") == 0 ? "prj" : "wld");
    save_file(path, bytes, mark ? (size_t)(mark - bytes) : size);
    if (mark)
        save_file(beside, mark + strlen(BESIDE), size - (size_t)(mark - bytes) - strlen(BESIDE));
    read_saved(path, strcmp(extension, "geojson") == 0, choice);
    remove(path), remove(beside);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    for (size_t n = 0; n < sizeof extensions / sizeof extensions[0]; n++) {
        const size_t length = strlen(extensions[n]);
        if (size >= length + 2 && memcmp(bytes, extensions[n], length) == 0)
            try_file(extensions[n], bytes[length + 1], bytes + length + 2, size - length - 2);
    }
    return 0;
}
