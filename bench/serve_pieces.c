// The bytes of progressive pieces, against 16-bit PNGs of the very same rounded heights. A PNG has 65 samples
// a side, and so does without the rim that a piece carries.

#include "bench.h"

#include <math.h>
#include <png.h>
#include <stdio.h>

/// A viewer holds about this many chunks a side on each level, out to the level where one is 65 km wide.
#define PIECES_A_SIDE 6
#define COARSEST_LEVEL 9

/// With the rim that a renderer needs for slopes.
#define SIDE (ESK_PIECE_CELLS + 3)

typedef struct loopback {
    const esk_world *source;
    esk_world *remote;
    esk_receiver onward;
    size_t bytes;
} loopback;

static esk_status count_piece(void *user, const void *bytes, size_t size, esk_error *error) {
    loopback *link = user;
    link->bytes += size;
    return link->onward.take(link->onward.user, bytes, size, error);
}

static esk_status fetch_piece(void *user, esk_piece_key piece, esk_progress pulse, esk_receiver receiver,
                              esk_error *error) {
    loopback *link = user;
    link->onward = receiver;
    return esk_write_piece(link->source, piece, &pulse, (esk_receiver){count_piece, link}, error);
}

static esk_status open_remote(void *user, const void *catalog, size_t size, esk_error *error) {
    loopback *link = user;
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.threads = 1;
    return esk_remote_world(catalog, size, (esk_fetcher){fetch_piece, link}, &options, &link->remote, error);
}

// NOLINTNEXTLINE(readability-non-const-parameter): libpng sets the signature.
static void count_png_bytes(png_structp png, png_bytep bytes, size_t size) {
    (void)bytes;
    *(size_t *)png_get_io_ptr(png) += size;
}

static void flush_nothing(png_structp png) {
    (void)png;
}

/// At libpng's best: level 9, and any filter. It leaves out `trim` samples all round.
static size_t png_bytes_of(const float *heights, float lowest, double precision, size_t trim) {
    const size_t side = SIDE - 2 * trim;
    heights += trim * (SIDE + 1);
    size_t size = 0;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &size, count_png_bytes, flush_nothing);
    png_set_compression_level(png, 9);
    png_set_filter(png, 0, PNG_ALL_FILTERS);
    png_set_IHDR(png, info, (png_uint_32)side, (png_uint_32)side, 16, PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE, 0, 0);
    png_write_info(png, info);
    for (size_t j = 0; j < side; j++) {
        png_byte pixels[2 * SIDE];
        for (size_t i = 0; i < side; i++)
            png_save_uint_16(pixels + 2 * i, (unsigned)lround((heights[j * SIDE + i] - lowest) / precision));
        png_write_row(png, pixels);
    }
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    return size;
}

/// Adds the bytes of a piece's PNG to the first sum, and those of one without the rim to the second.
static void weigh_pngs(const loopback *link, int level, int64_t i, int64_t j, double sums[2]) {
    esk_grid grid = ESK_GRID_DEFAULT;
    grid.i0 = i * ESK_PIECE_CELLS - 1, grid.j0 = j * ESK_PIECE_CELLS - 1, grid.nx = grid.ny = SIDE;
    grid.step = ldexp(2, level), grid.detail = level > 0 ? 2 * grid.step : 0;
    float heights[SIDE * SIDE], exact[SIDE * SIDE], lowest = INFINITY;
    esk_error error;
    require(esk_sample_grid(link->remote, "height", &grid, heights, &error), &error);
    require(esk_sample_grid(link->source, "height", &grid, exact, &error), &error);
    const double precision = grid.step / 64;
    for (size_t n = 0; n < COUNT(heights); n++) {
        if (fabsf(heights[n] - exact[n]) > precision / 2)
            fail("a height came over the link wrong");
        lowest = fminf(lowest, heights[n]);
    }
    for (size_t trim = 0; trim < 2; trim++)
        sums[trim] += (double)png_bytes_of(heights, lowest, precision, trim);
}

/// What a viewer at (x, y) needs: every level about it.
static void weigh_view(bench *run, const char *preset, double x, double y) {
    row line = {.peer = "16-bit PNG", .target = 2};
    char text[96];
    snprintf(text, sizeof text, "the heights of a view of %s, as pieces", preset);
    if (!row_is_wanted(run, &line, text, ESK_SIMD_BEST))
        return;
    snprintf(text, sizeof text, "height = use(\"%s\").height", preset);
    esk_world *source = one_thread_world(text, run->simd);
    loopback link = {.source = source};
    esk_error error;
    require(esk_write_catalog(source, (esk_receiver){open_remote, &link}, &error), &error);
    double pngs[2] = {0};
    for (int level = COARSEST_LEVEL; level >= 0; level--) {
        const double pair = ldexp(4 * ESK_PIECE_CELLS, level);
        const int64_t west = 2 * (int64_t)floor(x / pair) - 2, south = 2 * (int64_t)floor(y / pair) - 2;
        for (int n = 0; n < PIECES_A_SIDE * PIECES_A_SIDE; n++)
            weigh_pngs(&link, level, west + n % PIECES_A_SIDE, south + n / PIECES_A_SIDE, pngs);
    }
    line.bytes = (double)link.bytes, line.peer_bytes = pngs[1];
    snprintf(line.note, sizeof line.note, "%.1f bits a cell; %.2f against PNGs with our rim",
             8 * line.bytes / (COARSEST_LEVEL + 1) / pow(PIECES_A_SIDE * ESK_PIECE_CELLS, 2), pngs[0] / line.bytes);
    report_row(run, &line);
    esk_world_destroy(link.remote);
    esk_world_destroy(source);
}

void bench_pieces(bench *run) {
    weigh_view(run, "island", 1000, -500);
    weigh_view(run, "hills", 1000, -500);
    weigh_view(run, "alps", 1000, -500);
}
