#include "support/views.h"

#include "support/triangles.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TOP_LEVEL = 5, CHUNK_CELLS = 8 };

view small_lod_view(esk_lod_method method) {
    view seen = {ROUGH_LAND, ESK_LOD_OPTIONS_DEFAULT, 1.5, 2, 500, .camera = ESK_CAMERA_DEFAULT};
    seen.options.method = method, seen.options.ground_radius = 8;
    seen.options.patch_cells = 4, seen.options.ring_cells = 64, seen.options.ring_count = 5,
    seen.options.max_triangles = method == ESK_LOD_ROAM ? 6000 : 0;
    seen.camera.width = 480, seen.camera.height = 270;
    seen.camera.pixel_error = method == ESK_LOD_ROAM ? 0.5 : 3; // For about as many triangles.
    return seen;
}

void open_view(view *seen) {
    esk_error error;
    esk_world_options world = ESK_WORLD_OPTIONS_DEFAULT;
    world.threads = 1, world.allocator = seen->allocator;
    seen->world = make_world(seen->recipe, &world);
    ASSERT_OK(esk_edits_create(seen->world, &seen->edits, &error), error);
    esk_chunk_options chunks = ESK_CHUNK_OPTIONS_DEFAULT;
    chunks.cells = CHUNK_CELLS, chunks.ground_step = seen->step;
    esk_stream_options options = ESK_STREAM_OPTIONS_DEFAULT;
    options.chunks = &chunks, options.top_level = TOP_LEVEL, options.nearness = seen->nearness;
    options.threads = 0, options.edits = seen->edits;
    ASSERT_OK(esk_stream_create(seen->world, &options, &seen->stream, &error), error);
    ASSERT_OK(esk_lod_create(seen->stream, &seen->options, &seen->lod, &error), error);
    seen->frame = esk_lod_frame_of(seen->lod);
}

void close_view(view *seen) {
    esk_lod_destroy(seen->lod);
    esk_stream_destroy(seen->stream);
    esk_edits_destroy(seen->edits);
    esk_world_destroy(seen->world);
    free(seen->points), free(seen->places), free(seen->indices);
}

void place_camera(view *seen, double x, double y, double above, double bearing) {
    double *at = seen->camera.position, *forward = seen->camera.forward;
    at[0] = x, at[1] = y, at[2] = sample_at(seen->world, "height", x, y, 0) + above;
    forward[0] = sin(bearing), forward[1] = cos(bearing), forward[2] = -0.3;
}

void stream_chunks(view *seen, int chunks) {
    esk_error error;
    while (chunks-- > 0 && esk_stream_work(seen->stream)) {
    }
    const esk_observer observer = {seen->camera.position[0], seen->camera.position[1], seen->radius, 0};
    ASSERT_OK(esk_stream_poll(seen->stream, &observer, 1, &error), error);
}

void stream_everything(view *seen) {
    do
        stream_chunks(seen, 100000);
    while (esk_stream_describe(seen->stream).pending > 0);
}

static void *upload(view *seen, void *copy, const void *array, size_t count, size_t item_size,
                    const esk_lod_change *changes, size_t change_count) {
    if (!array)
        return copy;
    if (seen->frame->is_new) {
        free(copy);
        copy = malloc(count * item_size);
        assert_non_null(copy);
        memcpy(copy, array, count * item_size);
        seen->uploaded += count * item_size;
    }
    for (const esk_lod_change *change = changes; change < changes + change_count; change++) {
        for (size_t row = 0; row < change->rows; row++) {
            const size_t first = (change->first + row * seen->frame->row_length) * item_size;
            memcpy((char *)copy + first, (const char *)array + first, change->count * item_size);
            seen->uploaded += change->count * item_size;
        }
    }
    assert_int_equal(memcmp(copy, array, count * item_size), 0);
    return copy;
}

void update_view(view *seen, double seconds) {
    esk_error error;
    ASSERT_OK(esk_lod_update(seen->lod, &seen->camera, seconds, &error), error);
    const esk_lod_frame *f = seen->frame;
    seen->uploaded = 0;
    seen->points = upload(seen, seen->points, f->points, f->point_count, sizeof *f->points, f->point_changes,
                          f->point_change_count);
    seen->places = upload(seen, seen->places, f->places, f->point_count, 2 * sizeof *f->places, f->point_changes,
                          f->point_change_count);
    seen->indices = upload(seen, seen->indices, f->indices, f->index_count, sizeof *f->indices, f->index_changes,
                           f->index_change_count);
}

void settle_view(view *seen) {
    int updates = 0;
    do {
        assert_true(updates++ < 100);
        update_view(seen, seen->options.morph_seconds);
    } while (!seen->frame->is_settled);
}

esk_mesh *mesh_of_view(const view *seen, bool is_culled) {
    esk_mesh *mesh;
    esk_error error;
    ASSERT_OK(esk_lod_mesh(seen->lod, is_culled ? &seen->camera : NULL, &mesh, &error), error);
    return mesh;
}

double pixels_at(const esk_camera *camera, const double point[3]) {
    const double *f = camera->forward, level = hypot(f[0], f[1]), length = hypot(level, f[2]);
    const double x = point[0] - camera->position[0], y = point[1] - camera->position[1],
                 z = point[2] - camera->position[2];
    const double along = (x * f[0] + y * f[1]) / level, right = (x * f[1] - y * f[0]) / level,
                 ahead = (along * level + z * f[2]) / length, up = (z * level - along * f[2]) / length;
    const double focus = camera->height / (2 * tan(camera->field_of_view * acos(-1) / 360));
    const bool is_seen = fabs(right) * focus < ahead * camera->width / 2 &&
                         fabs(up) * focus < ahead * camera->height / 2 &&
                         (camera->far_plane == 0 || ahead < camera->far_plane);
    return is_seen ? focus / sqrt(x * x + y * y + z * z) : 0;
}

/// Whether the land, or the outermost ring, ends within a cell of a point.
static bool is_at_rim(const view *seen, const esk_mesh *mesh, double x, double y) {
    const esk_lod_frame *frame = seen->frame;
    const double margin = frame->rings ? seen->step * (1 << TOP_LEVEL) : seen->step / 8;
    for (int k = 0; k < 4; k++)
        if (!esk_stream_ground(seen->stream, mesh->origin[0] + x + (k % 2 ? margin : -margin),
                               mesh->origin[1] + y + (k / 2 ? margin : -margin), &(esk_ground){0}))
            return true;
    return frame->rings &&
           fmax(fabs(x), fabs(y)) >= (frame->ring_cells / 2.0 - 2) * ldexp(seen->step, frame->ring_count - 1);
}

enum { MOST_EDGES = 16 };

void assert_no_cracks(const view *seen, const esk_mesh *mesh) {
    struct {
        uint32_t count, ends[MOST_EDGES];
    } *edges = calloc(mesh->vertex_count + 1, sizeof *edges);
    assert_non_null(edges);
    for (size_t n = 0; n < 3 * mesh->triangle_count; n++) {
        const uint32_t from = mesh->indices[n], to = mesh->indices[n - n % 3 + (n + 1) % 3];
        const float *last = corner_of(mesh, n / 3, n + 2);
        bool is_sound = edges[from].count < MOST_EDGES &&
                        twice_area(corner_of(mesh, n / 3, n), corner_of(mesh, n / 3, n + 1), last[0], last[1]) > 0;
        for (uint32_t k = 0; k < edges[from].count; k++)
            is_sound &= edges[from].ends[k] != to;
        if (!is_sound)
            fail_msg("the triangle at %g, %g overlaps another or faces down", last[0], last[1]);
        edges[from].ends[edges[from].count++ % MOST_EDGES] = to;
    }
    for (size_t from = 0; from < mesh->vertex_count; from++) {
        for (uint32_t k = 0; k < edges[from].count; k++) {
            const size_t to = edges[from].ends[k];
            bool is_closed = false;
            for (uint32_t back = 0; back < edges[to].count; back++)
                is_closed |= edges[to].ends[back] == from;
            const float *a = mesh->positions + 3 * from, *b = mesh->positions + 3 * to;
            if (!is_closed && !is_at_rim(seen, mesh, (a[0] + b[0]) / 2, (a[1] + b[1]) / 2))
                fail_msg("the edge from %g, %g, %g to %g, %g, %g is open", a[0], a[1], a[2], b[0], b[1], b[2]);
        }
    }
    free(edges);
}

typedef struct sorted_point {
    double at[3];
    int64_t band;
} sorted_point;

static const double band_width = 8;

static int compare_points(const void *first, const void *second) {
    const sorted_point *a = first, *b = second;
    return a->band != b->band ? (a->band > b->band) - (a->band < b->band)
                              : (a->at[0] > b->at[0]) - (a->at[0] < b->at[0]);
}

static size_t first_point_from(const sorted_point *points, size_t count, sorted_point from) {
    size_t low = 0;
    while (low < count) {
        const size_t middle = (low + count) / 2;
        if (compare_points(&points[middle], &from) < 0)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

void compare_surfaces(const esk_mesh *points, const esk_mesh *surface,
                      void (*visit)(void *user, const double point[3], double gap), void *user) {
    const size_t count = points->vertex_count;
    sorted_point *sorted = calloc(count + 1, sizeof *sorted);
    assert_non_null(sorted);
    for (size_t n = 0; n < count; n++) {
        for (size_t axis = 0; axis < 3; axis++)
            sorted[n].at[axis] = points->origin[axis] - surface->origin[axis] + points->positions[3 * n + axis];
        sorted[n].band = (int64_t)floor(sorted[n].at[1] / band_width);
    }
    qsort(sorted, count, sizeof *sorted, compare_points);
    for (size_t t = 0; t < surface->triangle_count; t++) {
        const float *a = corner_of(surface, t, 0), *b = corner_of(surface, t, 1), *c = corner_of(surface, t, 2);
        const double west = fminf(a[0], fminf(b[0], c[0])), east = fmaxf(a[0], fmaxf(b[0], c[0])),
                     north = fmaxf(a[1], fmaxf(b[1], c[1]));
        for (int64_t band = (int64_t)floor(fminf(a[1], fminf(b[1], c[1])) / band_width);
             (double)band * band_width <= north; band++) {
            for (size_t n = first_point_from(sorted, count, (sorted_point){{west}, band});
                 n < count && sorted[n].band == band && sorted[n].at[0] <= east; n++) {
                const double *at = sorted[n].at, u = twice_area(b, c, at[0], at[1]), v = twice_area(c, a, at[0], at[1]),
                             w = twice_area(a, b, at[0], at[1]);
                if (u >= 0 && v >= 0 && w >= 0)
                    visit(user, (const double[]){at[0] + surface->origin[0], at[1] + surface->origin[1], at[2]},
                          (u * a[2] + v * b[2] + w * c[2]) / (u + v + w) - at[2]);
            }
        }
    }
    free(sorted);
}
