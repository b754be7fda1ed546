// The serve group: the server against nginx, ranks against shards, pieces against PNG, and what a web tile costs.

#include "bench.h"
#include "peer_program.h"

#include <esker/io.h>

/// Each kind of tile is made for about this long, in whole blocks from all over the web map.
#define COSTING_SECONDS 10.0

/// serve.py starts both sides, and prints our time and then the peer's.
static void race_programs(bench *run, const char *name, const char *contest, const char *peer, double target,
                          const char *needs) {
    row line = {.peer = peer, .target = target};
    if (!row_is_wanted(run, &line, name, ESK_SIMD_BEST))
        return;
    const char *words[] = {BENCH_PYTHON, "-B", SCRIPT("serve.py"), BENCH_ESKER, contest, NULL};
    double seconds[2];
    if (ask_program(words, seconds, COUNT(seconds)))
        line.seconds = seconds[0], line.peer_seconds = seconds[1];
    else
        line.absent = needs;
    report_row(run, &line);
}

static void cost_tiles(bench *run, const char *name, esk_tile_kind kind) {
    row line = {.peer = "none"};
    if (!row_is_wanted(run, &line, name, run->simd))
        return;
    esk_world *world = one_thread_world(esk_preset_find("continents")->text, run->simd);
    esk_tileset_options options = ESK_TILESET_OPTIONS_DEFAULT;
    options.kind = kind, options.min_zoom = options.max_zoom = 13;
    esk_tileset *set;
    esk_tile_estimate estimate;
    esk_error error;
    require(esk_tileset_create(world, &options, &set, &error), &error);
    const double began = cpu_seconds();
    require(esk_estimate_tiles(set, (esk_tile_shard){0}, COSTING_SECONDS, NULL, &estimate, &error), &error);
    line.seconds = (cpu_seconds() - began) / (double)estimate.measured;
    snprintf(line.note, sizeof line.note, "%.1f kB each, over %.0f tiles",
             estimate.bytes / (double)estimate.tiles / 1e3, (double)estimate.measured);
    report_row(run, &line);
    esk_tileset_destroy(set);
    esk_world_destroy(world);
}

void bench_serve(bench *run) {
    race_programs(run, "a cached map tile", "cached", "nginx", 0.5, "it needs nginx, wrk and esker-serve");
    race_programs(run, "a pyramid on two ranks", "ranks", "two shards", 1 / 1.1, "it needs mpirun and ESKER_MPI");
    cost_tiles(run, "a Terrain-RGB tile of continents at zoom 13", ESK_TILES_TERRAIN_RGB);
    cost_tiles(run, "a map tile of continents at zoom 13", ESK_TILES_MAP);
}
