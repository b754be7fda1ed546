// A volume as a mesh file: meshing and colouring its surface.
#include "export/mesh_bake.h"

#include "base/maths.h"
#include "export/job.h"
#include "scene/paint.h"
#include "scene/window.h"

#include <esker/volume.h>

/// Vertices are coloured this many at a time.
#define COLOR_RUN 1024

static esk_status color_surface(const esk_mesh_bake *bake, const esk_layer *cover, const esk_mesh *mesh,
                                uint8_t *colors, esk_progress progress) {
    for (size_t first = 0; first < mesh->vertex_count; first += COLOR_RUN) {
        double at[3][COLOR_RUN];
        float values[COLOR_RUN];
        esk_points points = ESK_POINTS_DEFAULT;
        points.count = ESK_MIN(mesh->vertex_count - first, COLOR_RUN);
        points.x = at[0], points.y = at[1], points.z = at[2], points.detail = bake->window->detail;
        for (size_t n = 0; n < 3 * points.count; n++)
            at[n % 3][n / 3] = esk_clamp(mesh->origin[n % 3] + mesh->positions[3 * first + n], -ESK_MAX_COORDINATE,
                                         ESK_MAX_COORDINATE);
        ESK_TRY(esk_sample_points(bake->world, cover->name, &points, values, bake->out.error));
        for (size_t n = 0; n < points.count; n++)
            esk_rgb_store(esk_named_color(cover, values[n]), &colors[3 * (first + n)]);
        ESK_TRY(esk_tell_progress(progress, (double)first / (double)mesh->vertex_count, bake->out.error));
    }
    return ESK_OK;
}

static esk_status write_surface(esk_mesh_bake *bake, esk_mesh *mesh, esk_progress progress) {
    const esk_layer *cover = bake->style.colors == ESK_COLORS_NONE ? NULL : esk_cover_of(bake->world);
    uint8_t *colors = NULL;
    bake->out.has_colors = cover;
    if (cover) {
        ESK_TAKE_RAW(colors, 3 * mesh->vertex_count, bake->out.arena, bake->out.error);
        ESK_TRY(color_surface(bake, cover, mesh, colors, progress));
    }
    for (size_t n = 0; n < 3 * mesh->vertex_count; n++)
        mesh->positions[n] = (float)(mesh->origin[n % 3] - bake->out.anchor[n % 3] + mesh->positions[n]);
    return esk_add_mesh_part(bake, &(esk_mesh_part){.kind = ESK_PART_GROUND, .mesh = mesh, .colors = colors});
}

esk_status esk_write_mesh_volume(esk_mesh_bake *bake, esk_progress progress) {
    esk_stage meshing = {progress, 0, 0.9}, coloring = {progress, 0.9, 1};
    esk_grid box = *bake->window;
    box.progress = esk_stage_progress(&meshing);
    esk_mesh *mesh;
    ESK_TRY(esk_mesh_volume(bake->world, bake->layer->name, &box,
                            bake->format->add_tree ? ESK_FACES_CUT : ESK_FACES_CLOSED, &mesh, bake->out.error));
    const esk_status status = write_surface(bake, mesh, esk_stage_progress(&coloring));
    esk_mesh_destroy(mesh);
    return status;
}
