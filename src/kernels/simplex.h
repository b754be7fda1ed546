// Simplex noise (Perlin, 2001) and OpenSimplex (Spencer's smooth variant, OpenSimplex2S), which differ only in how far
// a vertex reaches. Each vertex adds (reach - distance^2)^4 times its gradient's slope.
//
// The lattices are left unskewed, so that they separate. In 2D that is a sheet of triangles: rows of vertices one edge
// apart, every other row shifted by a half. Cells in x are half an edge wide, and a row has a vertex on each line of
// its own parity. In 3D the body-centred cubic lattice stands on its long diagonal, where it is three interleaved
// stacks of such sheets, each shifted from the last to the middle of a triangle.

/// A vector of coordinates, seen from the two nearest vertices in a row: the near one, then the far one.
typedef struct v_simplex_column {
    v_u32 hash[2];
    v_f32 offset[2];
} v_simplex_column;

/// Set where the lowest bit is.
V_INLINE v_u32 v_is_odd(v_u32 words) {
    return (v_u32)((v_i32)(words << 31) >> 31);
}

/// From a row that has a vertex on the coordinate's own line, or else is shifted. `x` has the four lines from -1.
V_INLINE v_simplex_column v_simplex_column_of(const v_lattice *x, int i, bool is_shifted) {
    const v_f32 offset = v_load(x->fraction + i) * 0.5f;
    if (is_shifted)
        return (v_simplex_column){{v_load_u32(x->hash[2] + i), v_load_u32(x->hash[0] + i)},
                                  {offset - 0.5f, offset + 0.5f}};
    return (v_simplex_column){{v_load_u32(x->hash[1] + i), v_load_u32(x->hash[3] + i)}, {offset, offset - 1.0f}};
}

/// From the row of this number, of which only the lowest bit counts.
V_INLINE v_simplex_column v_simplex_column_at(const v_lattice *x, int i, v_u32 row) {
    const v_u32 is_shifted = v_is_odd(v_load_u32(x->cell + i) ^ row);
    const v_simplex_column a = v_simplex_column_of(x, i, true), b = v_simplex_column_of(x, i, false);
    return (v_simplex_column){
        {v_select_u32(is_shifted, a.hash[0], b.hash[0]), v_select_u32(is_shifted, a.hash[1], b.hash[1])},
        {v_select(is_shifted, a.offset[0], b.offset[0]), v_select(is_shifted, a.offset[1], b.offset[1])}};
}

/// One sheet of triangles, seen from a vector of samples.
typedef struct v_sheet {
    v_u32 hash;
    v_f32 reach; ///< What is left of the reach in the sheet's plane.
    v_f32 rise;  ///< The height above the sheet, times the gain.
} v_sheet;

V_INLINE v_sheet v_sheet_at(float reach, v_f32 fraction, int side, v_u32 hash, float gain) {
    const v_f32 height = (fraction - (float)side) * ESK_SHEET_SPACING;
    return (v_sheet){hash, reach - height * height, height * gain};
}

/// What a vertex adds, less all that depends on y.
typedef struct v_vertex {
    v_f32 square, level, slope;
} v_vertex;

V_INLINE v_vertex v_vertex_of(const v_simplex_column *x, int which, v_u32 row, const v_sheet *sheet, float gain,
                              bool is_3d) {
    const v_gradient gradient = v_gradient_of(x->hash[which] * (is_3d ? row * sheet->hash : row), is_3d);
    const v_f32 offset = x->offset[which], level = gradient.x * (offset * gain);
    return (v_vertex){offset * offset, is_3d ? level + gradient.z * sheet->rise : level, gradient.y};
}

/// A row of vertices, seen from a vector of samples.
typedef struct v_simplex_row {
    v_f32 reach; ///< What is left of the reach along the row.
    v_f32 rise;  ///< The distance north of the row, times the gain.
} v_simplex_row;

/// `rows` is the distance north of the row, in rows.
V_INLINE v_simplex_row v_simplex_row_at(v_f32 reach, v_f32 rows, float gain) {
    const v_f32 distance = rows * ESK_ROW_SPACING;
    return (v_simplex_row){reach - distance * distance, distance * gain};
}

V_INLINE v_f32 v_falloff(v_f32 reach_left) {
    const v_f32 held = v_max(reach_left, v_splat(0)), square = held * held;
    return square * square;
}

V_INLINE v_f32 v_vertex_adds(v_vertex vertex, v_simplex_row row) {
    return v_falloff(row.reach - vertex.square) * (vertex.level + vertex.slope * row.rise);
}

/// The lattice of one of the three stacks in 3D. Stack s lies s thirds of a cell on in y and z.
static esk_axis v_stack_axis(const esk_axis *axis, int stack) {
    static const double thirds[3] = {0, 0x5555p-16, 0xaaabp-16};
    esk_axis shifted = *axis;
    shifted.offset -= thirds[stack];
    shifted.key = esk_draw(axis->key, (uint64_t)stack + 1);
    return shifted;
}

/// The two rows around each of a vector of points: first the one that is not shifted.
typedef struct v_row_pair {
    v_u32 hash[2];
    v_f32 rows[2]; ///< The distance north of each.
} v_row_pair;

/// `first_row` is which of the hashes in y is the row before.
V_INLINE v_row_pair v_rows_around(const v_lattice *x, const v_lattice *y, int first_row, int i, uint32_t stack) {
    const v_u32 swaps = v_is_odd(v_load_u32(x->cell + i) ^ (v_load_u32(y->cell + i) + stack));
    const v_u32 before = v_load_u32(y->hash[first_row] + i), after = v_load_u32(y->hash[first_row + 1] + i);
    const v_u32 change = (before ^ after) & swaps;
    const v_f32 fraction = v_load(y->fraction + i);
    return (v_row_pair){{before ^ change, after ^ change},
                        {fraction - v_where(swaps, v_splat(1)), fraction - v_where(~swaps, v_splat(1))}};
}

/// What the near and far vertices of the two rows add.
V_INLINE v_f32 v_sheet_adds(const v_lattice *x, int i, const v_row_pair *pair, const v_sheet *sheet, float gain,
                            bool is_3d) {
    v_f32 adds[2];
    V_UNROLL
    for (int k = 0; k < 2; k++) {
        const v_simplex_column column = v_simplex_column_of(x, i, k == 1);
        const v_simplex_row row = v_simplex_row_at(sheet->reach, pair->rows[k], gain);
        adds[k] = v_vertex_adds(v_vertex_of(&column, 0, pair->hash[k], sheet, gain, is_3d), row) +
                  v_vertex_adds(v_vertex_of(&column, 1, pair->hash[k], sheet, gain, is_3d), row);
    }
    return adds[0] + adds[1];
}

static void v_simplex_points_1d(float reach, const esk_octave *octave, const v_run *run, float *sum) {
    v_lattice x;
    v_locate(&octave->axes[0], &run->axes[0], -1, 4, &x);
    V_EACH (i, run->count) {
        v_f32 total = v_splat(0);
        V_UNROLL
        for (int tap = 0; tap < 4; tap++) {
            const v_f32 offset = v_load(x.fraction + i) - (float)(tap - 1);
            const v_f32 slope = v_signed_unit(v_load_u32(x.hash[tap] + i) * ESK_HASH_LONE);
            total += v_falloff(reach - offset * offset) * (slope * offset);
        }
        v_add_to(sum + i, total * octave->gain);
    }
}

/// OpenSimplex in 2D also reaches the near vertex of one outer row: row -1 or row 2 of the four that `y` has.
V_INLINE v_f32 v_outer_row_adds(const v_lattice *x, const v_lattice *y, int i, float reach, float gain) {
    const v_f32 fraction = v_load(y->fraction + i);
    const v_u32 is_south = V_MASK(fraction < 0.5f);
    const v_u32 hash = v_select_u32(is_south, v_load_u32(y->hash[0] + i), v_load_u32(y->hash[3] + i));
    const v_simplex_column column = v_simplex_column_at(x, i, v_load_u32(y->cell + i) + is_south);
    const v_f32 rows = fraction - v_select(is_south, v_splat(-1), v_splat(2));
    return v_vertex_adds(v_vertex_of(&column, 0, hash, NULL, gain, false),
                         v_simplex_row_at(v_splat(reach), rows, gain));
}

static void v_simplex_points_2d(float reach, bool is_open, const esk_octave *octave, const v_run *run, float *sum) {
    const int count = run->count;
    const float gain = octave->gain;
    const v_sheet sheet = {.reach = v_splat(reach)};
    v_lattice x, y;
    v_locate(&octave->axes[0], &run->axes[0], -1, 4, &x);
    v_locate(&octave->axes[1], &run->axes[1], -is_open, is_open ? 4 : 2, &y);
    V_EACH (i, count) {
        const v_row_pair pair = v_rows_around(&x, &y, is_open, i, 0);
        v_add_to(sum + i, v_sheet_adds(&x, i, &pair, &sheet, gain, false));
    }
    V_EACH (i, is_open ? count : 0)
        v_add_to(sum + i, v_outer_row_adds(&x, &y, i, reach, gain));
}

/// In 3D simplex noise the reaches of a sheet's vertices only touch, so one of them is all that adds anything.
typedef struct v_lone_vertices {
    uint32_t hash[V_RUN] V_ALIGNED; ///< In x and y.
    float offset[V_RUN] V_ALIGNED, rows[V_RUN] V_ALIGNED;
} v_lone_vertices;

/// Returns false if rounding lets two reach some point, which is all but never.
V_INLINE bool v_find_lone_vertices(const v_lattice *x, const v_lattice *y, int count, uint32_t stack, float reach,
                                   v_lone_vertices *lone) {
    v_u32 overlaps = v_splat_u32(0);
    V_EACH (i, count) {
        const v_row_pair pair = v_rows_around(x, y, 0, i, stack);
        const v_simplex_column a = v_simplex_column_of(x, i, false), b = v_simplex_column_of(x, i, true);
        const v_u32 is_a = V_MASK(v_simplex_row_at(v_splat(reach), pair.rows[0], 1).reach > a.offset[0] * a.offset[0]);
        const v_u32 is_b = V_MASK(v_simplex_row_at(v_splat(reach), pair.rows[1], 1).reach > b.offset[0] * b.offset[0]);
        overlaps |= is_a & is_b;
        v_store_u32(lone->hash + i, v_select_u32(is_a, a.hash[0] * pair.hash[0], b.hash[0] * pair.hash[1]));
        v_store(lone->offset + i, v_select(is_a, a.offset[0], b.offset[0]));
        v_store(lone->rows + i, v_select(is_a, pair.rows[0], pair.rows[1]));
    }
    return !v_bits(overlaps);
}

V_INLINE v_sheet v_sheet_of_points(float reach, const v_lattice *z, int i, int side, float gain) {
    return v_sheet_at(reach, v_load(z->fraction + i), side, v_load_u32(z->hash[side] + i), gain);
}

V_INLINE void v_add_lone_vertices(const v_lone_vertices *lone, const v_lattice *z, int count, float reach, float gain,
                                  float *sum) {
    V_EACH (i, count) {
        const v_simplex_column column = {{v_load_u32(lone->hash + i)}, {v_load(lone->offset + i)}};
        v_f32 total = v_load(sum + i);
        V_UNROLL
        for (int side = 0; side < 2; side++) {
            const v_sheet sheet = v_sheet_of_points(reach, z, i, side, gain);
            total += v_vertex_adds(v_vertex_of(&column, 0, v_splat_u32(1), &sheet, gain, true),
                                   v_simplex_row_at(sheet.reach, v_load(lone->rows + i), gain));
        }
        v_store(sum + i, total);
    }
}

static void v_simplex_points_3d(float reach, bool is_open, const esk_octave *octave, const v_run *run, float *sum) {
    const int count = run->count;
    const float gain = octave->gain;
    v_lattice x, y, z;
    v_lone_vertices lone;
    v_locate(&octave->axes[0], &run->axes[0], -1, 4, &x);
    for (int stack = 0; stack < 3; stack++) {
        const esk_axis y_axis = v_stack_axis(&octave->axes[1], stack), z_axis = v_stack_axis(&octave->axes[2], stack);
        v_locate(&y_axis, &run->axes[1], 0, 2, &y);
        v_locate(&z_axis, &run->axes[2], 0, 2, &z);
        if (!is_open && v_find_lone_vertices(&x, &y, count, (uint32_t)stack, reach, &lone)) {
            v_add_lone_vertices(&lone, &z, count, reach, gain, sum);
            continue;
        }
        for (int side = 0; side < 2; side++) {
            V_EACH (i, count) {
                const v_row_pair pair = v_rows_around(&x, &y, 0, i, (uint32_t)stack);
                const v_sheet sheet = v_sheet_of_points(reach, &z, i, side, gain);
                v_add_to(sum + i, v_sheet_adds(&x, i, &pair, &sheet, gain, true));
            }
        }
    }
}

static void v_simplex_points(const esk_noise_form *form, const esk_octave *octave, const v_run *run, float *sum) {
    const bool is_open = form->kind == ESK_NOISE_OPENSIMPLEX;
    const float reach = esk_simplex_reach(form);
    if (form->dims == 1)
        v_simplex_points_1d(reach, octave, run, sum);
    else if (form->dims == 2)
        v_simplex_points_2d(reach, is_open, octave, run, sum);
    else
        v_simplex_points_3d(reach, is_open, octave, run, sum);
}
