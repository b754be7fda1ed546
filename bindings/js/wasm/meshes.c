// Meshes of ground, water and volumes.
#include "bridge.h"

static esk_mesh_options asked_mesh_options(void) {
    esk_mesh_options options = ESK_MESH_OPTIONS_DEFAULT;
    options.method = (esk_mesh_method)ask_number("method", options.method);
    options.max_error = ask_number("maxError", options.max_error);
    options.max_triangles = (size_t)ask_number("maxTriangles", 0);
    options.matches_edges = ask_number("matchesEdges", options.matches_edges) != 0;
    return options;
}

/// Also destroys it.
static void reply_mesh(esk_mesh *mesh) {
    reply_numbers("origin", mesh->origin, 3);
    reply_floats("positions", mesh->positions, 3 * mesh->vertex_count);
    reply_floats("normals", mesh->normals, 3 * mesh->vertex_count);
    reply_words("indices", mesh->indices, 3 * mesh->triangle_count);
    reply_number("maxError", mesh->max_error);
    esk_mesh_destroy(mesh);
}

EXPORT(mesh_layer) {
    const esk_grid grid = asked_grid();
    const esk_mesh_options options = asked_mesh_options();
    esk_mesh *mesh;
    TRY(esk_mesh_layer(asked_world(), ask_address("layer"), &grid, &options, &mesh, error));
    reply_mesh(mesh);
    return ESK_OK;
}

EXPORT(mesh_water) {
    const esk_grid grid = asked_grid();
    const esk_mesh_options options = asked_mesh_options();
    esk_mesh *mesh;
    TRY(esk_mesh_world_water(asked_world(), &grid, &options, &mesh, error));
    reply_mesh(mesh);
    return ESK_OK;
}

EXPORT(mesh_volume) {
    const esk_grid grid = asked_grid();
    const esk_volume_faces faces = (esk_volume_faces)ask_number("faces", ESK_FACES_OPEN);
    esk_mesh *mesh;
    TRY(esk_mesh_volume(asked_world(), ask_address("layer"), &grid, faces, &mesh, error));
    reply_mesh(mesh);
    return ESK_OK;
}
