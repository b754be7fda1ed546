// Streaming and edits. A flight over `continents` runs in simulated time, with one worker, whose clock is the processor
// time that its chunks take. Each case's "peer" is the time that it is allowed.

#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LEGS = 2, ELSEWHERE_EDITS = 100000, EDITED_CHUNK_SIDE = 65, EDITED_CHUNKS = 256 };

static const double speed = 100, frame_seconds = 1.0 / 60, leg_length = 50e3, poll_allowance = 1e-3;

/// Where each leg begins, on land. The second is reached by teleport.
static const double leg_starts[LEGS][2] = {{-60e3, -70e3}, {-3e6, 7e6}};

typedef struct flight {
    esk_stream *stream;
    esk_observer observer;
    double work_seconds, poll_seconds, slowest_poll, longest_load;
    size_t polls, frames_behind, most_bytes;
} flight;

static void poll_in_flight(flight *flown) {
    esk_error error;
    const double start = cpu_seconds();
    require(esk_stream_poll(flown->stream, &flown->observer, 1, &error), &error);
    const double seconds = cpu_seconds() - start;
    flown->polls++, flown->poll_seconds += seconds, flown->slowest_poll = fmax(flown->slowest_poll, seconds);
    const size_t bytes = esk_stream_describe(flown->stream).bytes;
    flown->most_bytes = bytes > flown->most_bytes ? bytes : flown->most_bytes;
}

/// Works until the next frame, or the first after the last chunk is done, and returns how many frames that took.
static double work_for_a_frame(flight *flown) {
    const double start = cpu_seconds();
    while (cpu_seconds() - start < frame_seconds && esk_stream_work(flown->stream)) {
    }
    const double seconds = cpu_seconds() - start;
    flown->work_seconds += seconds;
    return fmax(ceil(seconds / frame_seconds), 1);
}

static bool has_ground_below(const flight *flown) {
    esk_ground ground;
    return esk_stream_ground(flown->stream, flown->observer.x, flown->observer.y, &ground) && ground.level == 0;
}

static void fly_leg(flight *flown, const double start[2]) {
    double frames = 0;
    flown->observer.x = start[0], flown->observer.y = start[1];
    for (poll_in_flight(flown); !has_ground_below(flown); poll_in_flight(flown))
        frames += work_for_a_frame(flown);
    flown->longest_load = fmax(flown->longest_load, frames * frame_seconds);
    for (double distance = 0; distance < leg_length;) {
        distance += work_for_a_frame(flown) * frame_seconds * speed;
        flown->observer.x = start[0] + 0.8 * distance, flown->observer.y = start[1] + 0.6 * distance;
        flown->frames_behind += !has_ground_below(flown);
        poll_in_flight(flown);
    }
}

static flight fly(esk_simd simd) {
    static const esk_chunk_choice layers[] = {{"biome", ESK_MAX_CHUNK_LEVEL}, {"trees", 0}};
    const esk_mesh_options mesh = ESK_MESH_OPTIONS_DEFAULT;
    esk_chunk_options chunks = ESK_CHUNK_OPTIONS_DEFAULT;
    chunks.layers = layers, chunks.layer_count = COUNT(layers), chunks.mesh = &mesh;
    esk_stream_options options = ESK_STREAM_OPTIONS_DEFAULT;
    options.chunks = &chunks, options.threads = 0;
    flight flown = {.observer = {.radius = 20e3}};
    esk_error error;
    esk_world *world = one_thread_world(esk_preset_find("continents")->text, simd);
    require(esk_stream_create(world, &options, &flown.stream, &error), &error);
    for (size_t leg = 0; leg < LEGS; leg++)
        fly_leg(&flown, leg_starts[leg]);
    esk_stream_destroy(flown.stream);
    esk_world_destroy(world);
    return flown;
}

static void bench_flight(bench *run) {
    row poll = {.peer = "1 ms", .target = 1, .peer_seconds = poll_allowance},
        work = {.peer = "the flight", .target = 1};
    const bool wants_poll = row_is_wanted(run, &poll, "flight: the slowest poll", run->simd),
               wants_work = row_is_wanted(run, &work, "flight: one worker, 100 km at 100 m/s", run->simd);
    if (!wants_poll && !wants_work)
        return;
    const flight flown = fly(run->simd);
    poll.seconds = flown.slowest_poll;
    snprintf(poll.note, sizeof poll.note, "the mean is %.0f us; at most %.0f MB of chunks",
             1e6 * flown.poll_seconds / (double)flown.polls, 1e-6 * (double)flown.most_bytes);
    if (flown.frames_behind > 0)
        work.absent = "at times the finest ground was not there";
    else
        work.seconds = flown.work_seconds, work.peer_seconds = LEGS * leg_length / speed;
    snprintf(work.note, sizeof work.note, "ground comes %.1f s after a teleport", flown.longest_load);
    if (wants_poll)
        report_row(run, &poll);
    if (wants_work)
        report_row(run, &work);
}

/// Samples a strip of small chunks along y = 0, so that the cost of each request counts.
static void sample_strip(const void *world) {
    static float heights[EDITED_CHUNK_SIDE * EDITED_CHUNK_SIDE];
    esk_grid grid = ESK_GRID_DEFAULT;
    esk_error error;
    grid.nx = grid.ny = EDITED_CHUNK_SIDE;
    for (int n = 0; n < EDITED_CHUNKS; n++, grid.i0 += EDITED_CHUNK_SIDE - 1)
        require(esk_sample_grid(world, "height", &grid, heights, &error), &error);
}

/// The edits lie on both sides of the strip, from 20 m away.
static void bench_edits_elsewhere(bench *run) {
    row line = {.peer = "no edits", .target = 1 / 1.1};
    if (!row_is_wanted(run, &line, "sampling beside 100,000 edits", run->simd))
        return;
    esk_world *plain = one_thread_world("300m * perlin(wavelength: 2km, octaves: 8)", run->simd), *edited;
    esk_edits *edits;
    esk_error error;
    require(esk_edits_create(plain, &edits, &error), &error);
    for (int n = 0; n < ELSEWHERE_EDITS; n++) {
        const double away = 24 + 4000 * fmod(n * 0.7548776662, 1);
        esk_edit edit = ESK_EDIT_DEFAULT;
        edit.x = EDITED_CHUNKS * EDITED_CHUNK_SIDE * fmod(n * 0.5698402910, 1),
        edit.y = n % 2 ? -away : EDITED_CHUNK_SIDE + away, edit.radius = 4;
        require(esk_edits_add(edits, &edit, &error), &error);
    }
    require(esk_edited_world(edits, &edited, &error), &error);
    contender sides[] = {{sample_strip, edited, 0}, {sample_strip, plain, 0}};
    race(sides, COUNT(sides));
    line.seconds = sides[0].seconds, line.peer_seconds = sides[1].seconds;
    snprintf(line.note, sizeof line.note, "they save in %.1f bytes each",
             (double)esk_edits_save(edits, 0, NULL, 0) / ELSEWHERE_EDITS);
    report_row(run, &line);
    esk_edits_destroy(edits);
    esk_world_destroy(edited);
    esk_world_destroy(plain);
}

void bench_streaming(bench *run) {
    bench_flight(run);
    bench_edits_elsewhere(run);
}
