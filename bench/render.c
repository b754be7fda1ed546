// The render group: whole pictures against their budgets, and first hits against Embree.

#include "bench.h"
#include "embree.h"
#include "peer_program.h"

#include <esker/io.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const struct picture_case {
    const char *name, *preset;
    int samples;
    double seconds, bytes; ///< Its budget, in one or the other.
} picture_cases[] = {
    {"1280x720 draft of island, on two threads", "island", 0, 2, 0},
    {"1280x720 final of island, on two threads", "island", ESK_FINAL_SAMPLES, 60, 0},
    {"memory for 1280x720 of continents, to 100 km", "continents", 1, 0, 1e9},
};

typedef struct picture_job {
    const struct picture_case *one;
    esk_simd simd;
} picture_job;

/// All that `esker render PRESET -o FILE.png` does.
static void make_picture(const void *context) {
    const picture_job *job = context;
    esk_world_options world_options = ESK_WORLD_OPTIONS_DEFAULT;
    world_options.threads = 2, world_options.simd = job->simd;
    esk_render_options options = ESK_RENDER_OPTIONS_DEFAULT;
    options.samples = job->one->samples;
    const esk_render_files files = {sizeof files, &(esk_image_output){ESK_IMAGE_PICTURE, "/dev/null"},
                                    .output_count = 1};
    esk_world *world;
    esk_error error;
    require(esk_world_create(esk_preset_find(job->one->preset)->text, &world_options, &world, &error), &error);
    require(esk_find_view(world, NULL, &options, NULL, &error), &error);
    esk_place_sun(&options);
    require(esk_write_render(world, &options, &files, &error), &error);
    esk_world_destroy(world);
}

static void time_picture(bench *run, const struct picture_case *one) {
    row line = {.peer = "the budget", .peer_seconds = one->seconds, .peer_bytes = one->bytes, .target = 1};
    if (!row_is_wanted(run, &line, one->name, run->simd))
        return;
    const double start = wall_seconds();
    const process_cost cost = run_apart(make_picture, &(picture_job){one, run->simd}, one->name);
    line.seconds = one->seconds > 0 ? wall_seconds() - start : 0;
    line.bytes = one->bytes > 0 ? cost.peak_bytes : 0;
    snprintf(line.note, sizeof line.note, "%.1f s of processor time", cost.cpu_seconds);
    report_row(run, &line);
}

#ifdef BENCH_HAS_COLLISION_PEERS
enum {
    SIDE = 2049,
    WIDTH = 1280,
    HEIGHT = 720,
    PIXELS = WIDTH * HEIGHT,
    PATCH = 16,
    PACKET_SIDE = 4,
    PACKET = 16,
    ROUNDS = 3
};

/// In metres. So near, the renderer's ground is all of this step, and is the very triangles that Embree has.
#define STEP 8.0
#define REACH 6500.0

static const struct embree_way {
    const char *name;
    bool is_grid, uses_packets;
} embree_ways[] = {{"Embree, mesh", false, false}, {"Embree, grid", true, false}, {"Embree, by 16", false, true}};

/// Each turn has a new renderer, so that it pays for all that is done for a camera once the land is made.
static double time_our_hits(const esk_world *world, const esk_render_options *options, esk_first_hits hits) {
    esk_renderer *renderer;
    esk_error error;
    require(esk_renderer_create(world, options, NULL, &renderer, &error), &error);
    const double start = cpu_seconds();
    require(esk_renderer_first_hits(renderer, &hits, NULL, &error), &error);
    const double seconds = cpu_seconds() - start;
    esk_renderer_destroy(renderer);
    return seconds;
}

static double time_embrees_hits(const embree_terrain *terrain, bool uses_packets, const esk_ray *rays, float *shares) {
    const double start = cpu_seconds();
    for (size_t n = 0; n < PIXELS; n += uses_packets ? PACKET : 1)
        if (uses_packets)
            embree_terrain_hit_packet(terrain, &rays[n], &shares[n]);
        else
            shares[n] = (float)embree_terrain_hit(terrain, rays[n]);
    return cpu_seconds() - start;
}

/// Rays go in patches, as the renderer takes them, and within those in square packets.
static int pixel_of_ray(int n) {
    const int patch = n / (PATCH * PATCH), packet = n % (PATCH * PATCH) / PACKET, across = PATCH / PACKET_SIDE;
    const int x = patch % (WIDTH / PATCH) * PATCH + packet % across * PACKET_SIDE + n % PACKET_SIDE;
    const int y = patch / (WIDTH / PATCH) * PATCH + packet / across * PACKET_SIDE + n % PACKET / PACKET_SIDE;
    return y * WIDTH + x;
}

/// Sets the rays, from the terrain's corner and as far as the reach, and the depth at which each ends.
static void aim_rays(const esk_world *world, const esk_render_options *options, esk_ray *rays, double *ends) {
    esk_renderer *renderer;
    esk_error error;
    require(esk_renderer_create(world, options, NULL, &renderer, &error), &error);
    for (int n = 0; n < PIXELS; n++) {
        const int x = pixel_of_ray(n) % WIDTH, y = pixel_of_ray(n) / WIDTH;
        esk_vector from, way;
        esk_renderer_ray(renderer, x + 0.5, y + 0.5, &from, &way);
        ends[n] = REACH / hypot(way.x, way.y);
        rays[n] = (esk_ray){{from.x + STEP * (SIDE - 1) / 2, from.y + STEP * (SIDE - 1) / 2, from.z},
                            {way.x * ends[n], way.y * ends[n], way.z * ends[n]}};
    }
    esk_renderer_destroy(renderer);
}

static void compare_depths(const float *depths, const float *shares, const double *ends, row *line) {
    int hits = 0, differences = 0;
    for (int n = 0; n < PIXELS; n++) {
        const double ours = fmin(depths[pixel_of_ray(n)], ends[n]);
        hits += ours < ends[n];
        differences += fabs(ours - shares[n] * ends[n]) > 1;
    }
    if (differences > PIXELS / 100)
        fail("%s finds %d depths otherwise", line->peer, differences);
    snprintf(line->note, sizeof line->note, "%d hit; %d differ", hits, differences);
}

static void race_view(bench *run, const esk_world *world, embree_terrain *const terrains[2], double above, double pitch,
                      row *line) {
    esk_render_options options = ESK_RENDER_OPTIONS_DEFAULT;
    options.samples = 1, options.clouds = 0, options.is_bare = true, options.ground_step = STEP, options.reach = REACH;
    options.yaw = 250, options.pitch = pitch;
    esk_error error;
    require(esk_top_at(world, 0, 0, &options.eye.z, &error), &error);
    options.eye.z += above;
    esk_ray *rays = allocate(PIXELS, sizeof *rays);
    double *ends = allocate(PIXELS, sizeof *ends), seconds[COUNT(embree_ways)];
    float *depths = allocate(PIXELS, sizeof *depths), (*shares)[PIXELS] = allocate(COUNT(embree_ways), sizeof *shares);
    aim_rays(world, &options, rays, ends);
    for (int round = 0; round < ROUNDS; round++) {
        const double ours = time_our_hits(world, &options, (esk_first_hits){sizeof(esk_first_hits), .depths = depths});
        line->seconds = round == 0 ? ours : fmin(line->seconds, ours);
        for (size_t k = 0; k < COUNT(embree_ways); k++) {
            const double theirs =
                time_embrees_hits(terrains[embree_ways[k].is_grid], embree_ways[k].uses_packets, rays, shares[k]);
            seconds[k] = round == 0 ? theirs : fmin(seconds[k], theirs);
        }
    }
    for (size_t k = 0; k < COUNT(embree_ways); k++) {
        line->peer = embree_ways[k].name, line->peer_seconds = seconds[k];
        compare_depths(depths, shares[k], ends, line);
        report_row(run, line);
    }
    free(depths), free(shares), free(rays), free(ends);
}

/// The land is `alps` without its water, which Embree would not have.
static esk_world *make_terrains(esk_simd simd, embree_terrain *terrains[2]) {
    esk_world *world = one_thread_world("alps = use(\"alps\")\nheight = alps.height", simd);
    float *heights = allocate((size_t)SIDE * SIDE, sizeof *heights);
    esk_grid grid = ESK_GRID_DEFAULT;
    grid.i0 = grid.j0 = -SIDE / 2, grid.nx = grid.ny = SIDE, grid.step = STEP;
    esk_error error;
    require(esk_sample_grid(world, "height", &grid, heights, &error), &error);
    for (int as_grid = 0; as_grid < 2; as_grid++)
        terrains[as_grid] = embree_terrain_create(heights, SIDE, STEP, as_grid);
    free(heights);
    return world;
}

static void race_first_hits(bench *run) {
    static const struct {
        const char *name;
        double above, pitch;
    } views[] = {{"1280x720 first hits, from the air", 1200, -30},
                 {"1280x720 first hits, from near the ground", 60, -8}};
    esk_world *world = NULL;
    embree_terrain *terrains[2] = {NULL, NULL};
    for (size_t n = 0; n < COUNT(views); n++) {
        row line = {.target = 1};
        if (!row_is_wanted(run, &line, views[n].name, run->simd))
            continue;
        world = world ? world : make_terrains(run->simd, terrains);
        race_view(run, world, terrains, views[n].above, views[n].pitch, &line);
    }
    embree_terrain_destroy(terrains[0]), embree_terrain_destroy(terrains[1]);
    esk_world_destroy(world);
}
#else
static void race_first_hits(bench *run) {
    row line = {.peer = "Embree", .target = 1, .absent = "built without ODE, FCL, Bullet and Embree"};
    if (row_is_wanted(run, &line, "1280x720 first hits", run->simd))
        report_row(run, &line);
}
#endif

void bench_render(bench *run) {
    for (size_t n = 0; n < COUNT(picture_cases); n++)
        time_picture(run, &picture_cases[n]);
    race_first_hits(run);
}
