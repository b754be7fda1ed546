// Simplex noise and OpenSimplex on a grid: a vertex's terms in x are found once per band, and its terms in y once per
// row. A vertex that cannot reach a band adds exactly 0, so leaving it out changes nothing.

/// A tile, seen from one sheet.
typedef struct v_simplex_tile {
    v_lattice x, y;
    v_bands bands;
    /// v_simplex_row for each row of samples, from the lattice row before it and the one after.
    float reach[2][ESK_MAX_BLOCK_SIDE] V_ALIGNED, rise[2][ESK_MAX_BLOCK_SIDE] V_ALIGNED;
    v_sheet sheet;
    int first_row; ///< Which of the hashes in y is the row before.
    uint32_t stack;
    float gain;
} v_simplex_tile;

/// A band shorter than this is not worth testing for vertices that it can do without.
#define V_LONG_BAND 8

V_INLINE v_simplex_row v_simplex_tile_row(const v_simplex_tile *tile, int side, int j) {
    return (v_simplex_row){v_splat(tile->reach[side][j]), v_splat(tile->rise[side][j])};
}

/// Adds the vertices `before` and `after` to rows first..end-1, with or without the far one of each.
V_INLINE void v_simplex_band(const v_simplex_tile *tile, const v_vertex before[2], const v_vertex after[2], int first,
                             int end, int stride, float *sum, bool far_before, bool far_after) {
    for (int j = first; j < end; j++) {
        const v_simplex_row south = v_simplex_tile_row(tile, 0, j), north = v_simplex_tile_row(tile, 1, j);
        v_f32 from_south = v_vertex_adds(before[0], south), from_north = v_vertex_adds(after[0], north);
        if (far_before)
            from_south += v_vertex_adds(before[1], south);
        if (far_after)
            from_north += v_vertex_adds(after[1], north);
        v_add_to(sum + j * stride, from_south + from_north);
    }
}

V_INLINE bool v_vertex_reaches(v_vertex vertex, const float *reach, int first, int end) {
    return v_bits(V_MASK(vertex.square < ESK_MAX(reach[first], reach[end - 1]))) != 0;
}

V_INLINE void v_simplex_vertices(const v_simplex_tile *tile, const v_simplex_column columns[2], int side, int j,
                                 v_vertex vertices[2], bool is_3d) {
    const v_simplex_column *column = &columns[(tile->y.cell[j] + tile->stack + (uint32_t)side) & 1];
    const v_u32 row = v_splat_u32(tile->y.hash[tile->first_row + side][j]);
    vertices[0] = v_vertex_of(column, 0, row, &tile->sheet, tile->gain, is_3d);
    vertices[1] = v_vertex_of(column, 1, row, &tile->sheet, tile->gain, is_3d);
}

V_INLINE void v_simplex_strip(const v_simplex_tile *tile, int i, int stride, float *sum, bool has_far, bool is_3d) {
    const v_simplex_column columns[2] = {v_simplex_column_at(&tile->x, i, v_splat_u32(0)),
                                         v_simplex_column_at(&tile->x, i, v_splat_u32(1))};
    v_vertex before[2], after[2] = {0};
    for (int band = 0, j = 0; band < tile->bands.count; j = tile->bands.end[band++]) {
        const int end = tile->bands.end[band];
        if (v_band_follows(&tile->y, j))
            before[0] = after[0], before[1] = after[1];
        else
            v_simplex_vertices(tile, columns, 0, j, before, is_3d);
        v_simplex_vertices(tile, columns, 1, j, after, is_3d);

        const bool is_long = end - j >= V_LONG_BAND;
        const bool far_before = has_far && (!is_long || v_vertex_reaches(before[1], tile->reach[0], j, end));
        const bool far_after = has_far && (!is_long || v_vertex_reaches(after[1], tile->reach[1], j, end));
        if (far_before && far_after)
            v_simplex_band(tile, before, after, j, end, stride, sum + i, true, true);
        else if (far_before)
            v_simplex_band(tile, before, after, j, end, stride, sum + i, true, false);
        else if (far_after)
            v_simplex_band(tile, before, after, j, end, stride, sum + i, false, true);
        else
            v_simplex_band(tile, before, after, j, end, stride, sum + i, false, false);
    }
}

V_INLINE void v_simplex_sheet(v_simplex_tile *located, const v_tile *tile, float *sum, bool has_far, bool is_3d) {
    V_EACH (j, tile->rows) {
        V_UNROLL
        for (int side = 0; side < 2; side++) {
            const v_f32 rows = v_load(located->y.fraction + j) - (float)side;
            const v_simplex_row row = v_simplex_row_at(located->sheet.reach, rows, located->gain);
            v_store(located->reach[side] + j, row.reach);
            v_store(located->rise[side] + j, row.rise);
        }
    }
    const int columns = tile->columns;
    V_EACH (i, columns)
        v_simplex_strip(located, i, columns, sum, has_far, is_3d);
}

/// Adds what v_outer_row_adds does, to the rows of samples that an outer row reaches.
static void v_simplex_outer_rows(const v_simplex_tile *located, const v_tile *tile, float reach, float *sum) {
    const v_lattice *y = &located->y;
    const int columns = tile->columns;
    v_vertex vertices[ESK_MAX_BLOCK_SIDE / V_LANES];
    bool has_vertices = false;
    uint32_t last_cell = 0;
    for (int j = 0; j < tile->rows; j++) {
        const int tap = y->fraction[j] < 0.5f ? -1 : 2;
        const v_simplex_row row = v_simplex_row_at(v_splat(reach), v_splat(y->fraction[j] - (float)tap), located->gain);
        if (!v_bits(V_MASK(row.reach > 0.0f)))
            continue;
        const uint32_t cell = y->cell[j] + (uint32_t)tap;
        V_EACH (i, has_vertices && cell == last_cell ? 0 : columns) {
            const v_simplex_column column = v_simplex_column_at(&located->x, i, v_splat_u32(cell));
            vertices[i / V_LANES] =
                v_vertex_of(&column, 0, v_splat_u32(y->hash[tap + 1][j]), NULL, located->gain, false);
        }
        has_vertices = true;
        last_cell = cell;
        V_EACH (i, columns)
            v_add_to(sum + j * columns + i, v_vertex_adds(vertices[i / V_LANES], row));
    }
}

static void v_simplex_stack(const esk_noise_form *form, const v_level *level, v_simplex_tile *located,
                            const v_tile *tile, float *sum) {
    for (int side = 0; side < 2; side++) {
        located->sheet = v_sheet_at(esk_simplex_reach(form), v_splat(level->fraction), side,
                                    v_splat_u32(level->hash[side]), located->gain);
        if (!v_bits(V_MASK(located->sheet.reach > 0.0f)))
            continue;
        if (v_bits(V_MASK(located->sheet.reach > 0.25f))) // A far vertex is at least half an edge away.
            v_simplex_sheet(located, tile, sum, true, true);
        else
            v_simplex_sheet(located, tile, sum, false, true);
    }
}

static void v_simplex_grid(const esk_noise_form *form, const esk_octave *octave, const v_tile *tile, float *sum) {
    const bool has_outer_rows = form->dims == 2 && form->kind == ESK_NOISE_OPENSIMPLEX;
    v_simplex_tile located;
    located.first_row = has_outer_rows;
    located.gain = octave->gain;
    v_locate(&octave->axes[0], &tile->x, -1, 4, &located.x);
    for (int stack = 0; stack < (form->dims == 3 ? 3 : 1); stack++) {
        const esk_axis y_axis = form->dims == 3 ? v_stack_axis(&octave->axes[1], stack) : octave->axes[1];
        v_locate(&y_axis, &tile->y, -located.first_row, has_outer_rows ? 4 : 2, &located.y);
        v_find_bands(&located.y, tile->rows, &located.bands);
        located.stack = (uint32_t)stack;
        if (form->dims == 3) {
            const esk_axis z_axis = v_stack_axis(&octave->axes[2], stack);
            const v_level level = v_locate_level(&z_axis, tile->z, 0, 2);
            v_simplex_stack(form, &level, &located, tile, sum);
        } else {
            located.sheet = (v_sheet){.reach = v_splat(esk_simplex_reach(form))};
            v_simplex_sheet(&located, tile, sum, true, false);
        }
    }
    if (has_outer_rows)
        v_simplex_outer_rows(&located, tile, esk_simplex_reach(form), sum);
}
