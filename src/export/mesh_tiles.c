// Meshing a window of heights tile by tile, from the south-west, so that memory does not grow with its area.
#include "export/mesh_bake.h"

#include "geometry/height_mesh.h"
#include "geometry/samples.h"
#include "scene/map_subject.h"
#include "scene/window.h"

#include <math.h>
#include <string.h>

/// A small window's texture has up to this many pixels to a cell, while it is no larger than a full tile's.
#define MOST_PIXELS_TO_A_CELL 8

/// A position within this share of a step of a sample was meant for it, and is off by rounding alone.
#define ON_A_SAMPLE 1e-3

#define NOT_ON_A_SAMPLE (-1)

typedef struct mesh_tiler {
    esk_mesh_bake *bake;
    esk_mesh_options options;
    bool has_ground, has_water, reads_water;
    int tile_cells[2];
    esk_map_style map_style;
    int pixels_to_a_cell;
    uint32_t *south_seam, *west_seam; ///< For a welded file, the vertex that earlier tiles left at each sample.

    // The tile in hand.
    esk_spot first; ///< In the window.
    esk_grid grid;
    esk_arena arena;
} mesh_tiler;

static double steps_of(const mesh_tiler *tiler, float position) {
    const double steps = position / tiler->grid.step;
    return fabs(steps - round(steps)) < ON_A_SAMPLE ? round(steps) : steps;
}

/// A map with no shading, since whatever shows the mesh lights it.
static esk_status color_tile(mesh_tiler *tiler, esk_mesh_part *part, esk_progress progress) {
    esk_error *error = tiler->bake->out.error;
    const int scale = tiler->pixels_to_a_cell;
    esk_grid grid = tiler->grid;
    grid.i0 *= scale, grid.nx = (grid.nx - 1) * scale + 1;
    grid.j0 *= scale, grid.ny = (grid.ny - 1) * scale + 1;
    grid.k0 *= scale, grid.step /= scale, grid.progress = progress;
    uint8_t *pixels, *colors = NULL;
    float *places = NULL;
    ESK_TAKE_RAW(pixels, (size_t)3 * (size_t)grid.nx * (size_t)grid.ny, &tiler->arena, error);
    ESK_TRY(esk_draw_map(tiler->bake->world, &grid, &tiler->map_style, pixels, error));

    const size_t count = part->mesh->vertex_count;
    if (tiler->bake->style.colors == ESK_COLORS_TEXTURE) {
        ESK_TAKE_RAW(places, 2 * count, &tiler->arena, error);
        part->texture = pixels, part->texture_sides[0] = grid.nx, part->texture_sides[1] = grid.ny;
    } else {
        ESK_TAKE_RAW(colors, 3 * count, &tiler->arena, error);
    }
    for (size_t vertex = 0; vertex < count; vertex++) {
        const double column = steps_of(tiler, part->mesh->positions[3 * vertex]) * scale;
        const double row = grid.ny - 1 - steps_of(tiler, part->mesh->positions[3 * vertex + 1]) * scale;
        if (colors) {
            memcpy(&colors[3 * vertex], &pixels[3 * (size_t)(row * grid.nx + column)], 3);
        } else {
            places[2 * vertex] = (float)((column + 0.5) / grid.nx);
            places[2 * vertex + 1] = (float)((row + 0.5) / grid.ny);
        }
    }
    part->colors = colors, part->texture_places = places;
    return ESK_OK;
}

/// Moves a vertex from the tile's terms to the file's, and returns the tile's sample that it is at.
static esk_spot place_tile_vertex(const mesh_tiler *tiler, float position[3]) {
    const double x = steps_of(tiler, position[0]), y = steps_of(tiler, position[1]);
    position[0] = esk_place_in_file(tiler->bake, 0, tiler->first.x + x);
    position[1] = esk_place_in_file(tiler->bake, 1, tiler->first.y + y);
    return x == floor(x) && y == floor(y) ? (esk_spot){(int)x, (int)y} : (esk_spot){NOT_ON_A_SAMPLE, NOT_ON_A_SAMPLE};
}

/// Drops the vertices that the tiles to the west and south have written, and counts the indices through the file.
static esk_status weld_tile(mesh_tiler *tiler, esk_mesh *mesh, uint8_t *colors, const esk_spot *spots) {
    const esk_mesh_file *out = &tiler->bake->out;
    if (out->vertex_count + mesh->vertex_count > INT32_MAX)
        return esk_refuse_large_mesh(out, "2147483647 vertices");
    uint32_t *numbers, *south_seam = &tiler->south_seam[tiler->first.x];
    ESK_TAKE_RAW(numbers, mesh->vertex_count, &tiler->arena, out->error);
    size_t kept = 0;
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        if (spots[vertex].x == 0 && tiler->first.x > 0) {
            numbers[vertex] = tiler->west_seam[spots[vertex].y];
        } else if (spots[vertex].y == 0 && tiler->first.y > 0) {
            numbers[vertex] = south_seam[spots[vertex].x];
        } else {
            memmove(&mesh->positions[3 * kept], &mesh->positions[3 * vertex], 3 * sizeof(float));
            memmove(&mesh->normals[3 * kept], &mesh->normals[3 * vertex], 3 * sizeof(float));
            if (colors)
                memmove(&colors[3 * kept], &colors[3 * vertex], 3);
            numbers[vertex] = (uint32_t)(out->vertex_count + kept++);
        }
    }
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        if (spots[vertex].x == tiler->grid.nx - 1)
            tiler->west_seam[spots[vertex].y] = numbers[vertex];
        if (spots[vertex].y == tiler->grid.ny - 1)
            south_seam[spots[vertex].x] = numbers[vertex];
    }
    for (size_t n = 0; n < 3 * mesh->triangle_count; n++)
        mesh->indices[n] = numbers[mesh->indices[n]];
    mesh->vertex_count = kept;
    return ESK_OK;
}

static esk_status write_tile_part(mesh_tiler *tiler, esk_mesh *mesh, esk_part_kind kind, esk_progress progress) {
    esk_mesh_bake *bake = tiler->bake;
    esk_mesh_part part = {.kind = kind, .mesh = mesh};
    if (kind == ESK_PART_GROUND && bake->style.colors != ESK_COLORS_NONE)
        ESK_TRY(color_tile(tiler, &part, progress));
    esk_spot *spots;
    ESK_TAKE_RAW(spots, mesh->vertex_count, &tiler->arena, bake->out.error);
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        spots[vertex] = place_tile_vertex(tiler, &mesh->positions[3 * vertex]);
    if (bake->format->is_welded)
        ESK_TRY(weld_tile(tiler, mesh, (uint8_t *)part.colors, spots));
    bake->report->max_error = fmax(bake->report->max_error, mesh->max_error);
    if (kind == ESK_PART_WATER && tiler->has_ground)
        bake->report->water_triangle_count += mesh->triangle_count;
    return esk_add_mesh_part(bake, &part);
}

/// The ground, or with `water` its surface.
static esk_status mesh_tile_part(mesh_tiler *tiler, const esk_height_grid *heights, const float *water,
                                 esk_progress progress) {
    esk_mesh_options options = tiler->options;
    options.max_error = fmax(options.max_error, tiler->bake->report->max_error); // What a budget came to.
    esk_stage meshing = {progress, 0, 0.5}, coloring = {progress, 0.5, 1};
    options.progress = esk_stage_progress(&meshing);
    esk_mesh *mesh;
    ESK_TRY(water ? esk_triangulate_water(heights, water, &options, tiler->arena.memory, &mesh, tiler->bake->out.error)
                  : esk_triangulate_heights(heights, &options, tiler->arena.memory, &mesh, tiler->bake->out.error));
    const esk_status status =
        write_tile_part(tiler, mesh, water ? ESK_PART_WATER : ESK_PART_GROUND, esk_stage_progress(&coloring));
    esk_mesh_destroy(mesh);
    return status;
}

static esk_status write_mesh_tile(mesh_tiler *tiler, esk_progress progress) {
    const esk_mesh_bake *bake = tiler->bake;
    esk_stage sampling = {progress, 0, 0.7}, meshing = {progress, 0.7, 1};
    esk_grid *grid = &tiler->grid;
    *grid = *bake->window;
    grid->i0 += tiler->first.x, grid->nx = ESK_MIN(grid->nx - tiler->first.x, tiler->tile_cells[0] + 1);
    grid->j0 += tiler->first.y, grid->ny = ESK_MIN(grid->ny - tiler->first.y, tiler->tile_cells[1] + 1);
    grid->progress = esk_stage_progress(&sampling);

    const size_t count = esk_margined_count(grid);
    float *values;
    ESK_TAKE(values, tiler->has_water ? 2 * count : count, &tiler->arena, bake->out.error);
    const esk_layer_buffer buffers[] = {{tiler->has_ground ? bake->layer->name : "height", values},
                                        {"water", values + count}};
    esk_height_grid heights;
    ESK_TRY(esk_sample_heights(bake->world, buffers, tiler->reads_water ? 2 : 1, grid, &heights, bake->out.error));
    if (tiler->has_ground)
        ESK_TRY(mesh_tile_part(tiler, &heights, NULL, esk_stage_progress(&meshing)));
    return tiler->has_water ? mesh_tile_part(tiler, &heights, heights.values + count, (esk_progress){0}) : ESK_OK;
}

/// Tiles are alike in size, and begin where a side has a vertex in any case, so that the window's own sides are those
/// of one mesh.
static int cells_in_a_tile(int cells) {
    const int tiles = (cells + ESK_MESH_TILE_CELLS - 1) / ESK_MESH_TILE_CELLS;
    return ESK_MIN(ESK_ROUND_UP((cells + tiles - 1) / tiles, ESK_SIDE_SPAN), cells);
}

static bool has_amounts(const esk_world *world, const char *name) {
    const esk_layer *layer = esk_world_find_layer(world, name, NULL);
    return layer && esk_holds_amounts(layer);
}

static esk_status plan_tile_colors(mesh_tiler *tiler) {
    esk_mesh_bake *bake = tiler->bake;
    esk_grid window = *bake->window;
    window.progress = (esk_progress){0};
    bake->out.has_colors = true;
    tiler->map_style.layer = bake->layer->name;
    ESK_TRY(esk_fit_map_style(bake->world, &window, &tiler->map_style, bake->out.error));
    tiler->map_style.exaggeration = 0, tiler->map_style.is_bare = true;
    const int cells = ESK_MAX(window.nx, window.ny) - 1;
    while (bake->style.colors == ESK_COLORS_TEXTURE && tiler->pixels_to_a_cell < MOST_PIXELS_TO_A_CELL &&
           2 * tiler->pixels_to_a_cell * cells <= ESK_MESH_TILE_CELLS)
        tiler->pixels_to_a_cell *= 2;
    return ESK_OK;
}

esk_status esk_write_mesh_tiles(esk_mesh_bake *bake, esk_progress progress) {
    const esk_mesh_style *style = &bake->style;
    const int cells[2] = {bake->window->nx - 1, bake->window->ny - 1};
    const bool is_water = strcmp(bake->layer->name, "water") == 0 && has_amounts(bake->world, "height");
    const bool has_water = is_water || (strcmp(bake->layer->name, "height") == 0 && !style->omits_water);
    mesh_tiler tiler = {
        .bake = bake,
        .options = {.method = style->is_fast ? ESK_MESH_FAST : ESK_MESH_GREEDY,
                    .max_error = style->max_error,
                    .max_triangles = style->max_triangles,
                    .matches_edges = style->max_triangles == 0},
        .has_ground = !is_water,
        .has_water = has_water,
        .reads_water = has_water && has_amounts(bake->world, "water"),
        .map_style = ESK_MAP_STYLE_DEFAULT,
        .pixels_to_a_cell = 1,
        .arena.memory = bake->out.arena->memory,
    };
    for (int axis = 0; axis < 2; axis++)
        tiler.tile_cells[axis] = style->max_triangles ? cells[axis] : cells_in_a_tile(cells[axis]);
    bake->out.is_sheet = tiler.has_ground;
    if (tiler.has_ground && style->colors != ESK_COLORS_NONE)
        ESK_TRY(plan_tile_colors(&tiler));
    ESK_TAKE(tiler.south_seam, (size_t)cells[0] + 1, bake->out.arena, bake->out.error);
    ESK_TAKE(tiler.west_seam, (size_t)tiler.tile_cells[1] + 1, bake->out.arena, bake->out.error);

    const int across = (cells[0] - 1) / tiler.tile_cells[0] + 1,
              count = across * ((cells[1] - 1) / tiler.tile_cells[1] + 1);
    for (int tile = 0; tile < count; tile++) {
        esk_stage stage = esk_stage_of(progress, tile, 1, count);
        tiler.first = (esk_spot){tile % across * tiler.tile_cells[0], tile / across * tiler.tile_cells[1]};
        const esk_status status = write_mesh_tile(&tiler, esk_stage_progress(&stage));
        esk_arena_clear(&tiler.arena);
        ESK_TRY(status);
    }
    return ESK_OK;
}
