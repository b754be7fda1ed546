// Heights to a mesh: choosing the method, and turning the samples that it picks into vertices.
#include "geometry/height_mesh.h"

#include "geometry/greedy.h"
#include "geometry/ground.h"
#include "geometry/hierarchy.h"

/// The normal is from the samples on either side, or at an edge with no margin, from the one there is.
static void place_ground_vertex(const esk_samples *samples, esk_spot spot, esk_mesh *mesh, size_t index) {
    const float *here = esk_sample_at(samples, spot);
    const int west = spot.x > -samples->margin, east = spot.x < samples->east + samples->margin;
    const int south = spot.y > -samples->margin, north = spot.y < samples->north + samples->margin;
    const double rise[2] = {((double)here[east] - here[-west]) * (east && west ? 0.5 : 1),
                            ((double)here[north * samples->stride] - here[-south * samples->stride]) *
                                (north && south ? 0.5 : 1)};
    esk_normal_of_rise(rise, samples->step, &mesh->normals[3 * index]);
    mesh->positions[3 * index] = (float)(spot.x * samples->step);
    mesh->positions[3 * index + 1] = (float)(spot.y * samples->step);
    mesh->positions[3 * index + 2] = *here;
}

static esk_status mesh_every_cell(const esk_samples *samples, esk_progress progress, esk_memory *memory,
                                  esk_mesh **mesh, esk_error *error) {
    const uint32_t columns = (uint32_t)samples->east + 1, rows = (uint32_t)samples->north + 1;
    ESK_TRY(esk_mesh_create(memory, (size_t)columns * rows, (size_t)2 * (columns - 1) * (rows - 1), mesh, error));
    uint32_t *index = (*mesh)->indices, vertex = 0;
    for (int y = 0; y <= samples->north; y++) {
        const esk_status status = esk_tell_progress(progress, (double)y / rows, error);
        if (status != ESK_OK) {
            esk_mesh_destroy(*mesh);
            *mesh = NULL;
            return status;
        }
        for (int x = 0; x <= samples->east; x++, vertex++) {
            place_ground_vertex(samples, (esk_spot){x, y}, *mesh, vertex);
            const uint32_t corners[4] = {vertex, vertex + 1, vertex + columns, vertex + columns + 1};
            for (int k = 0; k < 6 && x < samples->east && y < samples->north; k++)
                *index++ = corners[esk_ground_triangles[k / 3][k % 3]];
        }
    }
    return ESK_OK;
}

/// Written out, since the compiler's own is a call where the processor may lack the instruction.
static uint32_t count_set_bits(uint64_t word) {
    word -= word >> 1 & 0x5555555555555555;
    word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333);
    return (uint32_t)(((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

/// Makes a mesh of triangles whose indices are packed spots. A vertex's index is the number of used samples before it.
static esk_status number_vertices(const esk_samples *samples, const esk_mesh *spots, esk_arena *arena, esk_mesh **mesh,
                                  esk_error *error) {
    esk_spot_set used;
    uint32_t *before, count = 0;
    ESK_TRY(esk_spot_set_init(&used, samples, arena, error));
    ESK_TAKE_RAW(before, used.word_count, arena, error);
    for (size_t i = 0; i < 3 * spots->triangle_count; i++)
        esk_spot_set_add(&used, esk_unpack_spot(spots->indices[i]));
    for (size_t word = 0; word < used.word_count; word++) {
        before[word] = count;
        count += count_set_bits(used.words[word]);
    }

    ESK_TRY(esk_mesh_create(arena->memory, count, spots->triangle_count, mesh, error));
    size_t vertex = 0;
    for (esk_spot at = {0, 0}; at.y <= samples->north; at.y++)
        for (at.x = 0; at.x <= samples->east; at.x += 64)
            for (uint64_t bits = used.words[esk_spot_word(&used, at)]; bits; bits &= bits - 1)
                place_ground_vertex(samples, (esk_spot){at.x + __builtin_ctzll(bits), at.y}, *mesh, vertex++);
    for (size_t i = 0; i < 3 * spots->triangle_count; i++) {
        const esk_spot spot = esk_unpack_spot(spots->indices[i]);
        const size_t word = esk_spot_word(&used, spot);
        (*mesh)->indices[i] = before[word] + count_set_bits(used.words[word] & (((uint64_t)1 << (spot.x & 63)) - 1));
    }
    return ESK_OK;
}

static esk_status pick_triangles(const esk_samples *samples, const esk_mesh_options *options, esk_arena *arena,
                                 esk_mesh_builder *spots, esk_error *error) {
    const bool is_fast = options->method == ESK_MESH_FAST && options->max_triangles == 0;
    esk_greedy greedy = {samples,        options->max_error, options->max_triangles,
                         .arena = arena, .error = error,     .progress = options->progress};
    esk_spot_set on_sides;
    if (is_fast || options->matches_edges) {
        ESK_TRY(esk_spot_set_init(&on_sides, samples, arena, error));
        esk_keep_sides(samples, options->max_error, &on_sides);
        greedy.on_sides = &on_sides;
    }
    spots->mesh.max_error = options->max_error;
    if (is_fast)
        return esk_hierarchy_mesh(samples, options->max_error, &on_sides, options->progress, arena, spots, error);
    const esk_spot corners[] = {{0, 0}, {samples->east, 0}, {samples->east, samples->north}, {0, samples->north}};
    ESK_TRY(esk_greedy_mesh(&greedy, corners, 4, spots));
    spots->mesh.max_error = greedy.reached;
    return ESK_OK;
}

static esk_status mesh_picked_samples(const esk_samples *samples, const esk_mesh_options *options, esk_memory *memory,
                                      esk_mesh **mesh, esk_error *error) {
    esk_arena arena = {.memory = memory};
    esk_mesh_builder spots = {.memory = memory};
    esk_status status = pick_triangles(samples, options, &arena, &spots, error);
    esk_arena_clear(&arena);
    if (status == ESK_OK)
        status = number_vertices(samples, &spots.mesh, &arena, mesh, error);
    if (status == ESK_OK)
        (*mesh)->max_error = spots.mesh.max_error;
    esk_arena_clear(&arena);
    esk_builder_clear(&spots);
    return status;
}

esk_status esk_triangulate_heights(const esk_height_grid *heights, const esk_mesh_options *options, esk_memory *memory,
                                   esk_mesh **mesh, esk_error *error) {
    *mesh = NULL;
    esk_samples samples;
    ESK_TRY(esk_view_samples(heights, heights->values, "height", options, &samples, error));
    const size_t every = 2 * (size_t)samples.east * (size_t)samples.north;
    if (options->max_error == 0 && (options->max_triangles == 0 || options->max_triangles >= every))
        ESK_TRY(mesh_every_cell(&samples, options->progress, memory, mesh, error));
    else
        ESK_TRY(mesh_picked_samples(&samples, options, memory, mesh, error));
    (*mesh)->origin[0] = heights->origin[0], (*mesh)->origin[1] = heights->origin[1];
    return ESK_OK;
}
