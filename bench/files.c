// The files group: 16-bit PNG against libpng, and the memory of large exports. libpng is handed finished pixels,
// so our time to write is the part of a bake that is not sampling. The whole bake is reported too.

#include "bench.h"
#include "peer_program.h"

#include <esker/io.h>

#include <errno.h>
#include <math.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PNG_SIDE = 4096, LARGE_SIDE = 16384, MOST_OUTPUTS = 8 };

static const double most_export_bytes = 500e6;

static const char mountains[] = "height = 900m * perlin(wavelength: 4km, octaves: 9)\n"
                                "biome = classify(sea: height < 0, rock: height > 300m, else: grass)\n";

typedef struct png_trial {
    esk_world *world;
    esk_grid window;
    esk_interval range;
    uint8_t *pixels;
    double writing_seconds; ///< The least so far.
} png_trial;

static esk_world *open_world(const char *recipe, esk_world_options options, int side, esk_grid *window) {
    esk_world *world;
    esk_error error;
    require(esk_world_create(recipe, &options, &world, &error), &error);
    esk_window_request request = ESK_WINDOW_REQUEST_DEFAULT;
    request.nx = request.ny = side;
    *window = (esk_grid)ESK_GRID_DEFAULT;
    require(esk_plan_window(world, &request, window, &error), &error);
    return world;
}

static void keep_range(void *user, const esk_file_report *report) {
    *(esk_interval *)user = report->range;
}

typedef struct stopwatch {
    double time, done, writing_seconds;
} stopwatch;

/// Progress rises while a strip is sampled, and stands still while it is written.
static bool time_writing(void *user, double done) {
    stopwatch *watch = user;
    const double now = cpu_seconds();
    watch->writing_seconds += done > watch->done + 1e-9 ? 0 : now - watch->time;
    watch->time = now, watch->done = done;
    return true;
}

/// The first bake measures the range, which the timed ones are then given.
static void bake_png(const void *context) {
    png_trial *trial = (png_trial *)context;
    esk_bake_request request = ESK_BAKE_REQUEST_DEFAULT;
    request.outputs = &(esk_output){.path = "ours.png"}, request.output_count = 1;
    request.has_range = trial->pixels != NULL, request.range = trial->range;
    request.written = keep_range, request.user = &trial->range;
    esk_error error;
    stopwatch watch = {.time = cpu_seconds()};
    esk_grid window = trial->window;
    window.progress = (esk_progress){time_writing, &watch};
    require(esk_bake(trial->world, &window, &request, &error), &error);
    time_writing(&watch, watch.done);
    trial->writing_seconds = fmin(trial->writing_seconds, watch.writing_seconds);
}

static FILE *open_file(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    if (!file)
        fail("cannot open '%s': %s", path, strerror(errno));
    return file;
}

/// With no place to jump to, libpng ends the program on an error.
static uint8_t *read_pixels(const char *path) {
    FILE *file = open_file(path, "rb");
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_read_info(png, info);
    if (png_get_rowbytes(png, info) != (size_t)2 * PNG_SIDE)
        fail("'%s' is not of 16-bit grey", path);
    uint8_t *pixels = allocate((size_t)PNG_SIDE * PNG_SIDE, 2);
    for (size_t y = 0; y < PNG_SIDE; y++)
        png_read_row(png, pixels + y * 2 * PNG_SIDE, NULL);
    png_destroy_read_struct(&png, &info, NULL);
    fclose(file);
    return pixels;
}

static void write_with_libpng(const void *context) {
    const png_trial *trial = context;
    FILE *file = open_file("peer.png", "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, PNG_SIDE, PNG_SIDE, 16, PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    for (size_t y = 0; y < PNG_SIDE; y++)
        png_write_row(png, trial->pixels + y * 2 * PNG_SIDE);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    if (fclose(file) != 0)
        fail("cannot write peer.png: %s", strerror(errno));
}

static double remove_file(const char *path) {
    struct stat file;
    if (stat(path, &file) != 0 || unlink(path) != 0)
        fail("'%s' was not written", path);
    return (double)file.st_size;
}

/// The cache is large enough to hold eroded land from the first bake, so that erosion is not timed.
static void race_png(bench *run, const char *subject, const char *recipe) {
    static const char *const aspects[] = {"writing", "with sampling", "size"};
    row lines[] = {{.peer = "libpng", .target = 10}, {.peer = "libpng"}, {.peer = "libpng", .target = 1 / 1.05}};
    bool is_wanted = false;
    for (size_t n = 0; n < COUNT(lines); n++) {
        char name[64];
        snprintf(name, sizeof name, "4096x4096 16-bit PNG of %s, %s", subject, aspects[n]);
        is_wanted |= row_is_wanted(run, &lines[n], name, run->simd);
    }
    if (!is_wanted)
        return;

    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.threads = 1, options.simd = run->simd, options.cache_limit = (size_t)1 << 30;
    png_trial trial = {.writing_seconds = INFINITY};
    trial.world = open_world(recipe, options, PNG_SIDE, &trial.window);
    bake_png(&trial);
    trial.pixels = read_pixels("ours.png");
    contender sides[] = {{.run = bake_png, .context = &trial}, {.run = write_with_libpng, .context = &trial}};
    race_long(sides, COUNT(sides));
    lines[0].seconds = trial.writing_seconds, lines[1].seconds = sides[0].seconds;
    lines[0].peer_seconds = lines[1].peer_seconds = sides[1].seconds;
    lines[2].bytes = remove_file("ours.png"), lines[2].peer_bytes = remove_file("peer.png");
    remove_file("ours.png.json");
    for (size_t n = 0; n < COUNT(lines); n++)
        report_row(run, &lines[n]);
    free(trial.pixels);
    esk_world_destroy(trial.world);
}

typedef struct large_export {
    const char *name;
    const char *preset; ///< NULL for `mountains`.
    esk_output outputs[MOST_OUTPUTS];
} large_export;

static const large_export large_exports[] = {
    {"noise to PNG", NULL, {{.path = "a.png"}}},
    {"noise to seven formats at once",
     NULL,
     {{.path = "a.tif"},
      {.path = "a.exr"},
      {.path = "a.npy"},
      {.path = "a.r16"},
      {.path = "a.hfield"},
      {.path = "a.asc"},
      {.path = "a.png", .encoding = ESK_ENCODING_TERRARIUM}}},
    {"island to PNG, with its trees", "island", {{.path = "a.png"}, {.layer = "trees", .path = "a.csv"}}},
    {"noise to a tile map", NULL, {{.path = "a.tmx"}}},
};

typedef struct export_job {
    const large_export *export;
    size_t count; ///< Of its outputs.
    esk_simd simd;
} export_job;

static void make_export(const void *context) {
    const export_job *job = context;
    const large_export *export = job->export;
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.simd = job->simd;
    esk_grid window;
    esk_world *world =
        open_world(export->preset ? esk_preset_find(export->preset)->text : mountains, options, LARGE_SIDE, &window);
    esk_bake_request request = ESK_BAKE_REQUEST_DEFAULT;
    request.outputs = export->outputs, request.output_count = job->count;
    esk_error error;
    require(esk_bake(world, &window, &request, &error), &error);
    esk_world_destroy(world);
}

/// Each export is a process of its own, whose files are links to /dev/null, so that it needs no disk.
static void weigh_export(bench *run, const large_export *export) {
    row line = {.peer = "the limit", .peer_bytes = most_export_bytes, .target = 1};
    char name[80];
    snprintf(name, sizeof name, "memory for 16384x16384 %s", export->name);
    if (!row_is_wanted(run, &line, name, run->simd))
        return;
    size_t count = 0;
    for (; export->outputs[count].path; count++)
        if (symlink("/dev/null", export->outputs[count].path) != 0)
            fail("cannot make a link: %s", strerror(errno));
    line.bytes = run_apart(make_export, &(export_job){export, count, run->simd}, name).peak_bytes;
    while (count > 0)
        remove_file(export->outputs[--count].path);
    unlink("a.tmx.png");
    report_row(run, &line);
}

void bench_files(bench *run) {
    const char *parent = getenv("TMPDIR");
    char folder[4096], *before = getcwd(NULL, 0);
    snprintf(folder, sizeof folder, "%s/esker-bench-XXXXXX", parent && *parent ? parent : "/tmp");
    if (!before || !mkdtemp(folder) || chdir(folder) != 0)
        fail("cannot make a folder to work in: %s", strerror(errno));
    for (size_t n = 0; n < COUNT(large_exports); n++)
        weigh_export(run, &large_exports[n]);
    race_png(run, "noise", mountains);
    race_png(run, "island", esk_preset_find("island")->text);
    if (chdir(before) != 0 || rmdir(folder) != 0)
        fail("cannot remove '%s': %s", folder, strerror(errno));
    free(before);
}
