// Making colliders. A geometry is planned in scratch, and then copied into one block of just its size.
#include "collide/collider.h"

#include "collide/mode.h"
#include "geometry/hull.h"
#include "geometry/samples.h"
#include "kernels/resources.h"

#include <string.h>

/// Room for a geometry's arrays to be rounded up in.
enum { GEOMETRY_SLACK = 256 };

esk_collider esk_sphere_collider(double radius) {
    return (esk_collider){.radius = radius};
}

esk_collider esk_capsule_collider(double radius, double half_length) {
    return (esk_collider){.half.z = half_length, .radius = radius};
}

esk_collider esk_box_collider(double half_x, double half_y, double half_z) {
    return (esk_collider){.half = {half_x, half_y, half_z}};
}

void esk_collider_hold(esk_collider collider) {
    if (collider.geometry)
        atomic_fetch_add(&((esk_geometry *)collider.geometry)->holders, 1);
}

void esk_collider_let_go(esk_collider collider) {
    esk_geometry *geometry = (esk_geometry *)collider.geometry;
    if (!geometry || atomic_fetch_sub(&geometry->holders, 1) > 1)
        return;
    for (size_t n = 0; geometry->kind == ESK_OF_COMPOUND && n < geometry->count; n++)
        esk_collider_let_go(geometry->parts[n].collider);
    esk_arena_clear(&geometry->arena);
    esk_memory memory;
    esk_move_memory(&memory, &geometry->memory);
    esk_release(&memory, geometry);
}

size_t esk_collider_bytes(esk_collider collider) {
    return collider.geometry ? atomic_load(&collider.geometry->memory.used) : 0;
}

typedef struct geometry_maker {
    esk_arena scratch;
    esk_geometry *made;
    esk_error *error;
} geometry_maker;

static esk_status begin_geometry(geometry_maker *maker, esk_geometry_kind kind, size_t bytes) {
    esk_memory memory;
    esk_memory_init(&memory, &maker->scratch.memory->allocator, 0);
    const size_t head = ESK_ROUND_UP(sizeof(esk_geometry), _Alignof(max_align_t)), room = bytes + GEOMETRY_SLACK;
    esk_geometry *made = maker->made = esk_allocate(&memory, 1, head + room, maker->error);
    if (!made)
        return ESK_ERROR_MEMORY;
    *made = (esk_geometry){.kind = kind, .arena = {.memory = &made->memory, .next = (char *)made + head, .left = room}};
    atomic_init(&made->holders, 1);
    esk_move_memory(&made->memory, &memory);
    return ESK_OK;
}

typedef esk_status geometry_recipe(geometry_maker *maker, const void *items, size_t count);

static esk_status make_geometry(geometry_recipe *make, const void *items, size_t count, const esk_allocator *allocator,
                                esk_collider *collider, esk_error *error) {
    ESK_NEED(collider, error);
    ESK_TRY(esk_check_allocator(allocator, error));
    esk_memory memory;
    esk_memory_init(&memory, allocator, 0);
    geometry_maker maker = {.scratch.memory = &memory, .error = error};
    const esk_status status = make(&maker, items, count);
    esk_arena_clear(&maker.scratch);
    if (status != ESK_OK)
        esk_collider_let_go((esk_collider){.geometry = maker.made});
    *collider = (esk_collider){.geometry = status == ESK_OK ? maker.made : NULL};
    return status;
}

/// Gives the geometry a tree of the plan's shape, and the extent of that.
static esk_status fit_geometry_tree(geometry_maker *maker, const esk_box_tree *plan, esk_item_extent *extent_of) {
    esk_geometry *made = maker->made;
    ESK_TRY(esk_fit_box_tree(plan, &made->tree, extent_of, made, &made->arena, maker->error));
    made->extent = esk_node_extent(made->tree.nodes);
    return ESK_OK;
}

// Hulls.

static esk_status make_hull_geometry(geometry_maker *maker, const void *points, size_t count) {
    esk_error *error = maker->error;
    ESK_TRY(esk_check_cloud(points, count, ESK_MAX_COLLIDER_SIZE, error));
    esk_polyhedron hull;
    ESK_TRY(esk_find_hull(points, count, &hull, &maker->scratch, error));
    if (hull.vertex_count == 0)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "a hull needs a volume, and these %zu points lie in one plane",
                        count);
    esk_extremes extremes;
    ESK_TRY(esk_find_extremes(hull.vertices, hull.vertex_count, &extremes, &maker->scratch, error));
    const size_t cell_bytes = extremes.cell_count * sizeof *extremes.cells,
                 listed_bytes = extremes.listed_count * sizeof *extremes.listed;
    ESK_TRY(begin_geometry(maker, ESK_OF_HULL,
                           (hull.vertex_count + hull.triangle_count) * sizeof(esk_vector) + cell_bytes + listed_bytes));
    esk_geometry *made = maker->made;
    ESK_TAKE(made->vertices, hull.vertex_count, &made->arena, error);
    ESK_TAKE(made->face_normals, hull.triangle_count, &made->arena, error);
    made->extent = ESK_NO_EXTENT;
    for (; made->count < hull.vertex_count; made->count++) {
        made->vertices[made->count] = hull.vertices[made->count];
        made->extent = esk_extent_with(made->extent, hull.vertices[made->count]);
    }
    for (; made->face_count < hull.triangle_count; made->face_count++)
        made->face_normals[made->face_count] = esk_direction(esk_hull_normal(&hull, made->face_count));
    if (extremes.side == 0)
        return ESK_OK;
    made->extremes = extremes;
    made->extremes.cells = esk_arena_copy(&made->arena, extremes.cells, cell_bytes, error);
    made->extremes.listed = esk_arena_copy(&made->arena, extremes.listed, listed_bytes, error);
    return made->extremes.cells && made->extremes.listed ? ESK_OK : ESK_ERROR_MEMORY;
}

esk_status esk_hull_collider(const esk_vector *points, size_t count, const esk_allocator *allocator,
                             esk_collider *collider, esk_error *error) {
    ESK_RETURN_IN_MODE(make_geometry(make_hull_geometry, points, count, allocator, collider, error));
}

// Meshes.

static esk_extent mesh_triangle_extent(const void *context, uint32_t item) {
    esk_vector corners[3];
    esk_mesh_triangle(context, item, corners);
    return esk_extent_with(esk_extent_with((esk_extent){corners[0], corners[0]}, corners[1]), corners[2]);
}

static esk_status check_collider_mesh(const esk_mesh *mesh, esk_error *error) {
    if (!mesh || mesh->triangle_count == 0 || !mesh->positions || !mesh->indices)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "a mesh collider needs positions and at least one triangle");
    if (ESK_MAX(mesh->vertex_count, mesh->triangle_count) > ESK_MAX_COLLIDER_ITEMS)
        return ESK_FAIL(error, ESK_ERROR_LIMIT, "a mesh of %zu vertices and %zu triangles is past the limit of %d",
                        mesh->vertex_count, mesh->triangle_count, ESK_MAX_COLLIDER_ITEMS);
    for (size_t n = 0; n < mesh->vertex_count; n++) {
        const esk_vector at = esk_vector_of(mesh->positions + 3 * n);
        if (!esk_is_within(at, ESK_MAX_COLLIDER_SIZE))
            return ESK_FAIL(error, ESK_ERROR_ARGUMENT,
                            "vertex %zu must be within %g m of the origin, and is at %g, %g, %g", n,
                            ESK_MAX_COLLIDER_SIZE, at.x, at.y, at.z);
    }
    for (size_t n = 0; n < 3 * mesh->triangle_count; n++)
        if (mesh->indices[n] >= mesh->vertex_count)
            return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "triangle %zu names vertex %lu, and there are only %zu", n / 3,
                            (unsigned long)mesh->indices[n], mesh->vertex_count);
    return ESK_OK;
}

typedef struct mesh_order {
    const esk_mesh *mesh;
    const esk_box_tree *plan; ///< NULL to make one.
} mesh_order;

static esk_status make_mesh_geometry(geometry_maker *maker, const void *items, size_t count) {
    (void)count;
    const mesh_order *order = items;
    const esk_mesh *mesh = order->mesh;
    ESK_TRY(check_collider_mesh(mesh, maker->error));
    esk_box_tree plan;
    if (order->plan)
        plan = *order->plan;
    else
        ESK_TRY(esk_plan_box_tree(&plan, mesh->triangle_count, mesh_triangle_extent,
                                  &(esk_geometry){.positions = mesh->positions, .indices = mesh->indices},
                                  &maker->scratch, maker->error));
    const size_t position_bytes = 3 * mesh->vertex_count * sizeof(float),
                 index_bytes = 3 * mesh->triangle_count * sizeof(uint32_t);
    ESK_TRY(begin_geometry(maker, ESK_OF_MESH, position_bytes + index_bytes + esk_box_tree_bytes(&plan)));
    esk_geometry *made = maker->made;
    made->count = mesh->vertex_count;
    made->positions = esk_arena_copy(&made->arena, mesh->positions, position_bytes, maker->error);
    made->indices = esk_arena_copy(&made->arena, mesh->indices, index_bytes, maker->error);
    return made->positions && made->indices ? fit_geometry_tree(maker, &plan, mesh_triangle_extent) : ESK_ERROR_MEMORY;
}

esk_status esk_mesh_collider(const esk_mesh *mesh, const esk_allocator *allocator, esk_collider *collider,
                             esk_error *error) {
    const mesh_order order = {mesh, NULL};
    ESK_RETURN_IN_MODE(make_geometry(make_mesh_geometry, &order, 1, allocator, collider, error));
}

esk_status esk_deformed_collider(esk_collider mesh, const float *positions, size_t vertex_count, esk_collider *collider,
                                 esk_error *error) {
    const esk_geometry *model = mesh.geometry;
    if (!model || model->kind != ESK_OF_MESH)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "only a mesh collider can be deformed");
    if (vertex_count != model->count)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the mesh has %zu vertices, and %zu positions were given",
                        model->count, vertex_count);
    const esk_mesh bent = {.vertex_count = vertex_count,
                           .triangle_count = model->tree.item_count,
                           .positions = (float *)positions,
                           .indices = model->indices};
    const mesh_order order = {&bent, &model->tree};
    ESK_RETURN_IN_MODE(make_geometry(make_mesh_geometry, &order, 1, &model->memory.allocator, collider, error));
}

// Grounds.

static esk_status make_ground_geometry(geometry_maker *maker, const void *heights, size_t count) {
    (void)count;
    esk_error *error = maker->error;
    esk_height_grid grid = ESK_HEIGHT_GRID_DEFAULT;
    ESK_TRY(esk_read_sized(heights, &grid, sizeof grid, "esk_height_grid", error));
    esk_samples samples;
    ESK_TRY(esk_view_samples(&grid, grid.values, "height", &(esk_mesh_options){0}, &samples, error));
    ESK_TRY(esk_check_length(grid.step * ESK_MAX(samples.east, samples.north), ESK_MAX_COLLIDER_SIZE, "a ground's side",
                             error));
    const size_t nx = (size_t)grid.nx, ny = (size_t)grid.ny;
    ESK_TRY(begin_geometry(maker, ESK_OF_GROUND,
                           nx * ny * sizeof(float) + esk_height_tree_bytes(samples.east, samples.north)));
    esk_geometry *made = maker->made;
    float *values;
    ESK_TAKE(values, nx * ny, &made->arena, error);
    for (size_t j = 0; j < ny; j++)
        memcpy(values + j * nx, grid.values + (ptrdiff_t)j * samples.stride, nx * sizeof *values);
    made->ground = (esk_height_tree){.heights = values,
                                     .stride = grid.nx,
                                     .columns = samples.east,
                                     .rows = samples.north,
                                     .step = grid.step,
                                     .depth = ESK_GROUND_DEPTH};
    ESK_TRY(esk_build_height_tree(&made->ground, &made->arena, error));
    made->extent = esk_height_tree_extent(&made->ground);
    ESK_TRY(esk_check_length(ESK_MAX(made->extent.high.z, -made->extent.low.z), ESK_MAX_COLLIDER_SIZE,
                             "a ground's greatest height or depth", error));
    made->extent.low.z -= ESK_GROUND_DEPTH;
    return ESK_OK;
}

esk_status esk_ground_collider(const esk_height_grid *heights, const esk_allocator *allocator, esk_collider *collider,
                               esk_error *error) {
    ESK_RETURN_IN_MODE(make_geometry(make_ground_geometry, heights, 1, allocator, collider, error));
}

// Compounds.

static esk_extent compound_part_extent(const void *context, uint32_t item) {
    const esk_placed part = esk_place_shape(&((const esk_geometry *)context)->parts[item], esk_all_axes(0));
    return esk_placed_extent(&part, NULL);
}

static esk_status read_compound_part(const esk_posed *given, size_t number, esk_posed *part, esk_error *error) {
    ESK_TRY(esk_read_posed(given, part, error));
    if (!esk_is_convex(part->collider) && part->collider.geometry->kind != ESK_OF_MESH)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "part %zu is a compound or a ground, which a compound cannot hold",
                        number);
    return esk_check_length(esk_greatest(esk_absolute(part->pose.position)), ESK_MAX_COLLIDER_SIZE,
                            "a part's distance from the compound's origin", error);
}

static esk_status make_compound_geometry(geometry_maker *maker, const void *items, size_t count) {
    esk_error *error = maker->error;
    if (!items || count == 0)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "a compound needs at least one part");
    if (count > ESK_MAX_COLLIDER_ITEMS)
        return ESK_FAIL(error, ESK_ERROR_LIMIT, "%zu parts is past the limit of %d", count, ESK_MAX_COLLIDER_ITEMS);
    esk_posed *parts;
    ESK_TAKE(parts, count, &maker->scratch, error);
    for (size_t n = 0; n < count; n++)
        ESK_TRY(read_compound_part((const esk_posed *)items + n, n, &parts[n], error));
    esk_box_tree plan;
    ESK_TRY(
        esk_plan_box_tree(&plan, count, compound_part_extent, &(esk_geometry){.parts = parts}, &maker->scratch, error));
    ESK_TRY(begin_geometry(maker, ESK_OF_COMPOUND, count * sizeof *parts + esk_box_tree_bytes(&plan)));
    esk_geometry *made = maker->made;
    ESK_TAKE(made->parts, count, &made->arena, error);
    for (; made->count < count; made->count++) {
        made->parts[made->count] = parts[made->count];
        esk_collider_hold(parts[made->count].collider);
    }
    return fit_geometry_tree(maker, &plan, compound_part_extent);
}

esk_status esk_compound_collider(const esk_posed *parts, size_t count, const esk_allocator *allocator,
                                 esk_collider *collider, esk_error *error) {
    ESK_RETURN_IN_MODE(make_geometry(make_compound_geometry, parts, count, allocator, collider, error));
}
