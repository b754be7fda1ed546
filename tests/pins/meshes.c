// The pins of triangles: ground, water, volumes, levels of detail and models.
#include "pins.h"

#include <stdio.h>

static const char land[] = "height = 30m * perlin(wavelength: 150m, octaves: 5) + 3m\n"
                           "solid = 14m * perlin(wavelength: 30m, dims: 3, octaves: 2) - z";

static void pin_and_destroy(esk_status status, esk_mesh *const *mesh) {
    must(status);
    pin_mesh(*mesh);
    esk_mesh_destroy(*mesh);
}

static void pin_ground(const esk_world *world, const char *name, esk_mesh_method method, double error, size_t budget) {
    if (!begin_pin("mesh", name))
        return;
    esk_mesh_options options = ESK_MESH_OPTIONS_DEFAULT;
    options.method = method, options.max_error = error, options.max_triangles = budget;
    esk_grid grid = centred_grid(97, 2.3);
    grid.ny = 70, grid.i0 += 400000000;
    esk_mesh *mesh;
    pin_and_destroy(esk_mesh_layer(world, "height", &grid, &options, &mesh, &failure), &mesh);
    pin_and_destroy(esk_mesh_world_water(world, &grid, &options, &mesh, &failure), &mesh);
    end_pin();
}

static void pin_volume(const esk_world *world) {
    if (!begin_pin("mesh", "volume"))
        return;
    esk_grid grid = centred_grid(33, 2);
    grid.k0 = -8, grid.nz = 17;
    esk_mesh *mesh;
    for (esk_volume_faces faces = ESK_FACES_OPEN; faces <= ESK_FACES_CUT; faces++)
        pin_and_destroy(esk_mesh_volume(world, "solid", &grid, faces, &mesh, &failure), &mesh);
    for (esk_face face = ESK_FACE_WEST; face <= ESK_FACE_TOP; face++)
        pin_and_destroy(esk_mesh_volume_seam(world, "solid", &grid, face, 8, &mesh, &failure), &mesh);
    end_pin();
}

static esk_stream *settled_stream(const esk_world *world) {
    esk_chunk_options chunks = ESK_CHUNK_OPTIONS_DEFAULT;
    chunks.cells = 16;
    esk_stream_options options = ESK_STREAM_OPTIONS_DEFAULT;
    options.chunks = &chunks, options.top_level = 3, options.threads = 0;
    esk_stream *stream;
    must(esk_stream_create(world, &options, &stream, &failure));
    const esk_observer observer = {10, 20, 300, 0};
    do {
        while (esk_stream_work(stream)) {
        }
        must(esk_stream_poll(stream, &observer, 1, &failure));
    } while (esk_stream_describe(stream).pending > 0);
    return stream;
}

static void pin_lod(const esk_world *world, const char *name, esk_lod_method method) {
    if (!begin_pin("mesh", name))
        return;
    esk_stream *stream = settled_stream(world);
    esk_lod_options options = ESK_LOD_OPTIONS_DEFAULT;
    options.method = method, options.ring_cells = 64, options.max_triangles = method == ESK_LOD_ROAM ? 8000 : 0;
    esk_camera camera = ESK_CAMERA_DEFAULT;
    camera.position[0] = 10, camera.position[1] = 20, camera.position[2] = 40;
    camera.width = 480, camera.height = 270;
    esk_lod *lod;
    must(esk_lod_create(stream, &options, &lod, &failure));
    for (int frame = 0; frame < 3; frame++) {
        must(esk_lod_update(lod, &camera, 0.1, &failure));
        camera.position[1] += 15;
    }
    esk_mesh *mesh;
    pin_and_destroy(esk_lod_mesh(lod, NULL, &mesh, &failure), &mesh);
    esk_lod_destroy(lod);
    esk_stream_destroy(stream);
    end_pin();
}

/// Every kind, style and species, on footprints of two shapes.
static void pin_models(const char *name, esk_model_kind kind) {
    if (!begin_pin("mesh", name))
        return;
    static const char *const names[] = {"kind", "style", "species", "paved", "bridge"};
    static const esk_vertex oblong[] = {{0, 0, 2}, {12, 5, 2}, {9.5, 11, 2}, {-2.5, 6, 2}, {0, 0, 2}};
    static const esk_vertex ell[] = {{0, 0, 1}, {17, 0, 1}, {17, 7, 2}, {8, 7, 2}, {8, 15, 3}, {0, 15, 1}, {0, 0, 1}};
    esk_model_options options = ESK_MODEL_OPTIONS_DEFAULT;
    options.kind = kind, options.attribute_names = names, options.attribute_count = COUNT(names);
    for (int n = 0; n < 78; n++) {
        const double attributes[] = {n % 13, n % 6, n % 9, n % 3, n % 2};
        const bool is_ell = n % 5 == 0;
        const esk_feature feature = {.id = 0x9e3779b97f4a7c15U * (uint64_t)n,
                                     .vertices = is_ell ? ell : oblong,
                                     .vertex_count = is_ell ? COUNT(ell) : COUNT(oblong),
                                     .attributes = attributes};
        for (options.level = ESK_MODEL_NEAR; options.level <= ESK_MODEL_SOLID; options.level++) {
            esk_model *model;
            must(esk_model_features((const esk_feature *[]){&feature}, 1, &options, &model, &failure));
            pin_mesh(&model->mesh);
            pin_bytes(model->colors, 4 * model->mesh.vertex_count);
            esk_model_destroy(model);
        }
    }
    end_pin();
}

void pin_meshes(void) {
    esk_world *world = world_of(land);
    pin_ground(world, "ground", ESK_MESH_FAST, 0, 0);
    pin_ground(world, "fast", ESK_MESH_FAST, 0.3, 0);
    pin_ground(world, "greedy", ESK_MESH_GREEDY, 0.3, 0);
    pin_ground(world, "budget", ESK_MESH_GREEDY, 0.1, 1500);
    pin_volume(world);
    pin_lod(world, "quadtree", ESK_LOD_QUADTREE);
    pin_lod(world, "clipmaps", ESK_LOD_CLIPMAPS);
    pin_lod(world, "roam", ESK_LOD_ROAM);
    esk_world_destroy(world);
    pin_models("buildings", ESK_MODEL_BUILDING);
    pin_models("roads", ESK_MODEL_ROAD);
    pin_models("trees", ESK_MODEL_TREE);
}
