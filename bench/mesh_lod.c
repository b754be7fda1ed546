// The three methods of level of detail on one flight, over one stream. There is no peer, so an update and its list of
// draws are set against a millisecond.

#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { FRAMES = 1800, FRAMES_PER_SURVEY = 90, CHUNKS_PER_FRAME = 2, ERROR_BINS = 4096, BINS_PER_PIXEL = 20 };

static const double frame_seconds = 1.0 / 60, speed = 100, clearance = 60, update_allowance = 1e-3;

/// Mountains that are rough at every scale, and quick to make.
static const char mountains[] =
    "1400m * perlin(wavelength: 4km, octaves: 12, persistence: 0.5) * (0.6 + 0.6 * perlin(wavelength: 7km))";

static const struct lod_case {
    const char *name;
    esk_lod_method method;
    double pixel_error;
    int ring_cells;
    size_t max_triangles;
} lod_cases[] = {
    {"level of detail: quadtree, 2 px", ESK_LOD_QUADTREE, 2, 128, 0},
    {"level of detail: quadtree, 6 px", ESK_LOD_QUADTREE, 6, 128, 0},
    {"level of detail: clipmaps, 128 cells", ESK_LOD_CLIPMAPS, 2, 128, 0},
    {"level of detail: clipmaps, 256 cells", ESK_LOD_CLIPMAPS, 2, 256, 0},
    {"level of detail: ROAM, 2 px", ESK_LOD_ROAM, 2, 128, 65536},
    {"level of detail: ROAM, 2 px or 8,192", ESK_LOD_ROAM, 2, 128, 8192},
};

typedef struct contestant {
    row line;
    esk_lod *lod;
    double seconds, slowest, triangles, bytes;
    double errors[ERROR_BINS]; ///< How much of the land in the frustum has each error, by its size on the screen.
} contestant;

/// Compares a triangle with the stream's finest ground at points spread over it, about eight pixels apart.
static void survey_triangle(contestant *entry, const esk_stream *stream, const esk_camera *camera,
                            double corners[3][3]) {
    const double *a = corners[0], *b = corners[1], *c = corners[2], *eye = camera->position, *ahead = camera->forward;
    const double focus = camera->height / (2 * tan(camera->field_of_view * acos(-1) / 360));
    const double area = ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
    const int count = 1 + (int)fmin(area * pow(focus / 8 / hypot(hypot(a[0], a[1]), a[2]), 2), 400);
    for (int n = 1; n <= count; n++) {
        double u = fmod(n * 0.7548776662, 1), v = fmod(n * 0.5698402910, 1), at[3];
        if (u + v > 1)
            u = 1 - u, v = 1 - v;
        for (int axis = 0; axis < 3; axis++)
            at[axis] = a[axis] + u * (b[axis] - a[axis]) + v * (c[axis] - a[axis]);
        // Only what is surely in the picture counts: that within a cone as wide as it is tall.
        const double distance = hypot(hypot(at[0], at[1]), at[2]),
                     depth = at[0] * ahead[0] + at[1] * ahead[1] + at[2] * ahead[2];
        esk_ground ground;
        if (depth > camera->far_plane || depth < distance * cos(atan(camera->height / 2.0 / focus)) ||
            !esk_stream_ground(stream, eye[0] + at[0], eye[1] + at[1], &ground))
            continue;
        const double pixels = fabs(eye[2] + at[2] - ground.height) * focus / distance;
        entry->errors[(int)fmin(pixels * BINS_PER_PIXEL, ERROR_BINS - 1)] += area / count / (distance * distance);
    }
}

static void survey_view(contestant *entry, const esk_stream *stream, const esk_camera *camera) {
    esk_mesh *mesh;
    esk_error error;
    require(esk_lod_mesh(entry->lod, camera, &mesh, &error), &error);
    for (size_t n = 0; n < 3 * mesh->triangle_count; n += 3) {
        double corners[3][3];
        for (size_t k = 0; k < 3; k++)
            for (size_t axis = 0; axis < 3; axis++)
                corners[k][axis] = mesh->origin[axis] - camera->position[axis] +
                                   mesh->positions[3 * (size_t)mesh->indices[n + k] + axis];
        survey_triangle(entry, stream, camera, corners);
    }
    esk_mesh_destroy(mesh);
}

/// The error that a share of the land is within.
static double error_of_share(const contestant *entry, double share) {
    double total = 0, sum = 0;
    for (int bin = 0; bin < ERROR_BINS; bin++)
        total += entry->errors[bin];
    int bins = 0;
    while (bins < ERROR_BINS && sum < share * total)
        sum += entry->errors[bins++];
    return (double)bins / BINS_PER_PIXEL;
}

static size_t count_changed(const esk_lod_frame *frame, const esk_lod_change *changes, size_t count, size_t all) {
    size_t items = frame->is_new ? all : 0;
    for (size_t n = 0; n < count; n++)
        items += changes[n].count * changes[n].rows;
    return items;
}

static void time_update(contestant *entry, const esk_camera *camera) {
    const esk_lod_draw *draws;
    size_t count;
    esk_error error;
    const double start = cpu_seconds();
    require(esk_lod_update(entry->lod, camera, frame_seconds, &error), &error);
    require(esk_lod_draws(entry->lod, camera, &draws, &count, &error), &error);
    const double seconds = cpu_seconds() - start;
    const esk_lod_frame *frame = esk_lod_frame_of(entry->lod);
    entry->seconds += seconds, entry->slowest = fmax(entry->slowest, seconds);
    for (size_t n = 0; n < count; n++)
        entry->triangles += (double)draws[n].triangles;
    const size_t point_bytes = sizeof *frame->points + (frame->places ? 2 * sizeof *frame->places : 0);
    entry->bytes += (double)(point_bytes * count_changed(frame, frame->point_changes, frame->point_change_count,
                                                         frame->point_count) +
                             sizeof *frame->indices * count_changed(frame, frame->index_changes,
                                                                    frame->index_change_count, frame->index_count));
}

/// Weaves north-east, turning at up to 18 degrees a second, and follows the ground loosely.
static void steer(esk_camera *camera, const esk_stream *stream, int frame) {
    const double bearing = 0.8 + sin(frame * frame_seconds * 0.314), dip = 0.25;
    double *at = camera->position;
    esk_ground ground = {0};
    at[0] += speed * frame_seconds * sin(bearing), at[1] += speed * frame_seconds * cos(bearing);
    esk_stream_ground(stream, at[0], at[1], &ground);
    at[2] += (ground.height + clearance - at[2]) * (frame == 0 ? 1 : 0.05);
    camera->forward[0] = sin(bearing) * cos(dip), camera->forward[1] = cos(bearing) * cos(dip),
    camera->forward[2] = -sin(dip);
}

static void feed_stream(esk_stream *stream, const esk_camera *camera) {
    esk_error error;
    for (int made = 0; made < CHUNKS_PER_FRAME && esk_stream_work(stream); made++) {
    }
    require(esk_stream_poll(stream, &(esk_observer){camera->position[0], camera->position[1], 14e3, 0}, 1, &error),
            &error);
}

static void fly_contest(esk_stream *stream, contestant *entries) {
    esk_camera camera = ESK_CAMERA_DEFAULT;
    esk_error error;
    camera.far_plane = 14e3;
    do
        feed_stream(stream, &camera);
    while (esk_stream_describe(stream).pending > 0);
    for (int frame = 0; frame <= FRAMES; frame++) {
        steer(&camera, stream, frame);
        feed_stream(stream, &camera);
        for (size_t k = 0; k < COUNT(lod_cases); k++) {
            camera.pixel_error = lod_cases[k].pixel_error;
            if (entries[k].lod && frame == 0) // The first picture builds everything, and is not counted.
                require(esk_lod_update(entries[k].lod, &camera, 0, &error), &error);
            else if (entries[k].lod)
                time_update(&entries[k], &camera);
            if (entries[k].lod && frame % FRAMES_PER_SURVEY == FRAMES_PER_SURVEY - 1)
                survey_view(&entries[k], stream, &camera);
        }
    }
}

static esk_stream *open_mountains(esk_simd simd) {
    esk_world *world = one_thread_world(mountains, simd);
    esk_stream_options options = ESK_STREAM_OPTIONS_DEFAULT;
    options.threads = 0;
    esk_stream *stream;
    esk_error error;
    require(esk_stream_create(world, &options, &stream, &error), &error);
    esk_world_destroy(world);
    return stream;
}

void bench_levels_of_detail(bench *run) {
    contestant *entries = allocate(COUNT(lod_cases), sizeof *entries);
    esk_stream *stream = NULL;
    for (size_t k = 0; k < COUNT(lod_cases); k++) {
        entries[k].line = (row){.peer = "1 ms", .peer_seconds = update_allowance};
        if (!row_is_wanted(run, &entries[k].line, lod_cases[k].name, run->simd))
            continue;
        esk_lod_options options = ESK_LOD_OPTIONS_DEFAULT;
        esk_error error;
        options.method = lod_cases[k].method, options.ring_cells = lod_cases[k].ring_cells,
        options.max_triangles = lod_cases[k].max_triangles;
        stream = stream ? stream : open_mountains(run->simd);
        require(esk_lod_create(stream, &options, &entries[k].lod, &error), &error);
    }
    if (stream)
        fly_contest(stream, entries);
    for (contestant *entry = entries; entry < entries + COUNT(lod_cases); entry++) {
        if (!entry->lod)
            continue;
        entry->line.seconds = entry->seconds / FRAMES;
        snprintf(entry->line.note, sizeof entry->line.note,
                 "%.0f triangles; 99%% within %.1f px, all %.1f; slowest %.1f ms; %.0f kB", entry->triangles / FRAMES,
                 error_of_share(entry, 0.99), error_of_share(entry, 1), 1e3 * entry->slowest,
                 1e-3 * entry->bytes / FRAMES);
        report_row(run, &entry->line);
        esk_lod_destroy(entry->lod);
    }
    esk_stream_destroy(stream);
    free(entries);
}
