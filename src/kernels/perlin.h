// Gradient noise on a square lattice (Perlin, "Improving Noise", 2002).
//
// The blend separates. Along one lattice row, blending in x and z leaves a straight line in y for each column: a level,
// and a slope. A sample is then two such lines times four weights that its whole row shares.

/// The weights of the lattice lines before and after a coordinate, and each weight times the distance from its line.
typedef struct v_perlin_weights {
    v_f32 weight[2], moment[2];
} v_perlin_weights;

V_INLINE v_perlin_weights v_perlin_weigh(v_f32 t, float gain) {
    const v_f32 after = v_fade(t) * gain, before = gain - after;
    return (v_perlin_weights){{before, after}, {t * before, (t - 1.0f) * after}};
}

/// A vector of coordinates, between two lattice lines.
typedef struct v_perlin_axis {
    v_perlin_weights weights;
    v_u32 hash[2];
} v_perlin_axis;

V_INLINE v_perlin_axis v_perlin_axis_at(const v_lattice *lattice, int i, float gain) {
    return (v_perlin_axis){v_perlin_weigh(v_load(lattice->fraction + i), gain),
                           {v_load_u32(lattice->hash[0] + i), v_load_u32(lattice->hash[1] + i)}};
}

/// Along one lattice line: the noise on it in `x`, and its slopes across the line in `y` and `z`.
V_INLINE v_gradient v_perlin_line(const v_perlin_axis *x, v_u32 line, bool is_3d) {
    const v_gradient a = v_gradient_of(x->hash[0] * line, is_3d), b = v_gradient_of(x->hash[1] * line, is_3d);
    const v_f32 *weight = x->weights.weight, *moment = x->weights.moment;
    return (v_gradient){a.x * moment[0] + b.x * moment[1], a.y * weight[0] + b.y * weight[1],
                        a.z * weight[0] + b.z * weight[1]};
}

typedef struct v_perlin_row {
    v_f32 level, slope;
} v_perlin_row;

/// Blends the lines that share the hash `row` in y. `z` is NULL in 2D.
V_INLINE v_perlin_row v_perlin_blend_row(const v_perlin_axis *x, v_u32 row, const v_perlin_axis *z) {
    if (!z) {
        const v_gradient line = v_perlin_line(x, row, false);
        return (v_perlin_row){line.x, line.y};
    }
    const v_gradient a = v_perlin_line(x, row * z->hash[0], true), b = v_perlin_line(x, row * z->hash[1], true);
    const v_f32 *weight = z->weights.weight, *moment = z->weights.moment;
    return (v_perlin_row){(a.x * weight[0] + a.z * moment[0]) + (b.x * weight[1] + b.z * moment[1]),
                          a.y * weight[0] + b.y * weight[1]};
}

V_INLINE v_f32 v_perlin_between(v_perlin_row before, v_perlin_row after, const v_perlin_weights *y) {
    return (before.level * y->weight[0] + before.slope * y->moment[0]) +
           (after.level * y->weight[1] + after.slope * y->moment[1]);
}

V_INLINE v_f32 v_perlin_at(const v_lattice lattices[3], int i, float gain, int dims) {
    const v_perlin_axis x = v_perlin_axis_at(&lattices[0], i, dims == 1 ? gain : 1);
    if (dims == 1)
        return v_signed_unit(x.hash[0] * ESK_HASH_LONE) * x.weights.moment[0] +
               v_signed_unit(x.hash[1] * ESK_HASH_LONE) * x.weights.moment[1];
    const v_perlin_axis y = v_perlin_axis_at(&lattices[1], i, gain), z = v_perlin_axis_at(&lattices[dims - 1], i, 1);
    const v_perlin_axis *depth = dims == 3 ? &z : NULL;
    return v_perlin_between(v_perlin_blend_row(&x, y.hash[0], depth), v_perlin_blend_row(&x, y.hash[1], depth),
                            &y.weights);
}

V_INLINE void v_perlin_points_as(const esk_octave *octave, const v_run *run, float *sum, int dims) {
    const int count = run->count;
    const float gain = octave->gain;
    v_lattice lattices[3];
    for (int axis = 0; axis < dims; axis++)
        v_locate(&octave->axes[axis], &run->axes[axis], 0, 2, &lattices[axis]);
    V_EACH (i, count)
        v_add_to(sum + i, v_perlin_at(lattices, i, gain, dims));
}

static void v_perlin_points(const esk_noise_form *form, const esk_octave *octave, const v_run *run, float *sum) {
    switch (form->dims) {
    case 1: v_perlin_points_as(octave, run, sum, 1); break;
    case 2: v_perlin_points_as(octave, run, sum, 2); break;
    default: v_perlin_points_as(octave, run, sum, 3);
    }
}

typedef struct v_perlin_tile {
    v_lattice x, y;
    float weight[2][ESK_MAX_BLOCK_SIDE] V_ALIGNED, moment[2][ESK_MAX_BLOCK_SIDE] V_ALIGNED; ///< Of each row.
    v_bands bands;
} v_perlin_tile;

V_INLINE void v_perlin_strip(int column, int vectors, const v_perlin_tile *tile, const v_perlin_axis *z, int stride,
                             float *sum) {
    v_perlin_axis x[V_STRIP];
    v_perlin_row before[V_STRIP], after[V_STRIP] = {0};
    V_UNROLL
    for (int v = 0; v < vectors; v++)
        x[v] = v_perlin_axis_at(&tile->x, column + v * V_LANES, 1);
    sum += column;
    for (int band = 0, j = 0; band < tile->bands.count; band++) {
        const bool follows = v_band_follows(&tile->y, j);
        V_UNROLL
        for (int v = 0; v < vectors; v++) {
            before[v] = follows ? after[v] : v_perlin_blend_row(&x[v], v_splat_u32(tile->y.hash[0][j]), z);
            after[v] = v_perlin_blend_row(&x[v], v_splat_u32(tile->y.hash[1][j]), z);
        }
        for (const int end = tile->bands.end[band]; j < end; j++) {
            const v_perlin_weights y = {{v_splat(tile->weight[0][j]), v_splat(tile->weight[1][j])},
                                        {v_splat(tile->moment[0][j]), v_splat(tile->moment[1][j])}};
            V_UNROLL
            for (int v = 0; v < vectors; v++)
                v_add_to(sum + j * stride + v * V_LANES, v_perlin_between(before[v], after[v], &y));
        }
    }
}

static void v_perlin_grid(const esk_noise_form *form, const esk_octave *octave, const v_tile *tile, float *sum) {
    v_perlin_tile located;
    v_locate(&octave->axes[0], &tile->x, 0, 2, &located.x);
    v_locate(&octave->axes[1], &tile->y, 0, 2, &located.y);
    v_find_bands(&located.y, tile->rows, &located.bands);
    V_EACH (j, tile->rows) {
        const v_perlin_weights y = v_perlin_weigh(v_load(located.y.fraction + j), octave->gain);
        V_UNROLL
        for (int side = 0; side < 2; side++) {
            v_store(located.weight[side] + j, y.weight[side]);
            v_store(located.moment[side] + j, y.moment[side]);
        }
    }
    if (form->dims == 2) {
        V_STRIPS(tile->columns, v_perlin_strip, &located, NULL, tile->columns, sum);
        return;
    }
    const v_level level = v_locate_level(&octave->axes[2], tile->z, 0, 2);
    const v_perlin_axis z = {v_perlin_weigh(v_splat(level.fraction), 1),
                             {v_splat_u32(level.hash[0]), v_splat_u32(level.hash[1])}};
    V_STRIPS(tile->columns, v_perlin_strip, &located, &z, tile->columns, sum);
}
