// Value noise: a random number at each lattice point, blended along x, then z, then y.
//
// The cubic blend is the B-spline over four points a side, which is so near a Gaussian that it favours no direction.
// The others ease between two points.

/// The weights of the lattice lines around each coordinate.
typedef struct v_value_axis {
    v_lattice lattice;
    float weights[4][V_RUN] V_ALIGNED;
} v_value_axis;

V_INLINE void v_value_weights(esk_blend blend, v_f32 t, float gain, v_f32 weights[4]) {
    if (blend == ESK_BLEND_CUBIC) {
        const v_f32 rest = 1.0f - t, t_squared = t * t * gain, rest_squared = rest * rest * gain;
        weights[0] = rest_squared * (rest * (1.0f / 6));
        weights[1] = (2.0f / 3) * gain + t_squared * (0.5f * t - 1.0f);
        weights[2] = (2.0f / 3) * gain + rest_squared * (0.5f * rest - 1.0f);
        weights[3] = t_squared * (t * (1.0f / 6));
        return;
    }
    v_f32 eased = t;
    if (blend == ESK_BLEND_QUINTIC)
        eased = v_fade(t);
    else if (blend == ESK_BLEND_COSINE)
        eased = 0.5f - 0.5f * v_cos(t * 180.0f);
    weights[1] = eased * gain;
    weights[0] = gain - weights[1];
}

V_INLINE void v_value_locate(esk_blend blend, const esk_axis *axis, const v_span *span, float gain, int taps,
                             v_value_axis *located) {
    v_locate(axis, span, 1 - taps / 2, taps, &located->lattice);
    const int count = span->count;
    V_EACH (i, count) {
        v_f32 weights[4] = {0};
        v_value_weights(blend, v_load(located->lattice.fraction + i), gain, weights);
        V_UNROLL
        for (int tap = 0; tap < taps; tap++)
            v_store(located->weights[tap] + i, weights[tap]);
    }
}

/// The blend along the lattice line whose hash is `line`, for the coordinates from `i`.
V_INLINE v_f32 v_value_line(const v_value_axis *x, int i, v_u32 line, int taps) {
    v_f32 blend = v_to_f32(v_load_u32(x->lattice.hash[0] + i) * line) * v_load(x->weights[0] + i);
    V_UNROLL
    for (int tap = 1; tap < taps; tap++)
        blend += v_to_f32(v_load_u32(x->lattice.hash[tap] + i) * line) * v_load(x->weights[tap] + i);
    return blend;
}

/// The lattice lines in z around a vector of samples.
typedef struct v_value_depth {
    v_u32 hash[4];
    v_f32 weights[4];
} v_value_depth;

/// The blend over all the lines that share the hash `row` in y. `z` is NULL in 2D.
V_INLINE v_f32 v_value_row(const v_value_axis *x, int i, v_u32 row, const v_value_depth *z, int taps) {
    if (!z)
        return v_value_line(x, i, row, taps);
    v_f32 blend = v_value_line(x, i, row * z->hash[0], taps) * z->weights[0];
    V_UNROLL
    for (int tap = 1; tap < taps; tap++)
        blend += v_value_line(x, i, row * z->hash[tap], taps) * z->weights[tap];
    return blend;
}

/// Brings the lattice's signed words within -1..1, by way of the weights in x.
#define V_WORD_SCALE 0x1p-31f

V_INLINE void v_value_points_as(const esk_noise_form *form, const esk_octave *octave, const v_run *run, float *sum,
                                int taps) {
    const int dims = form->dims, count = run->count;
    const float gains[3] = {V_WORD_SCALE, octave->gain, 1};
    v_value_axis axes[3];
    for (int axis = 0; axis < dims; axis++)
        v_value_locate(form->blend, &octave->axes[axis], &run->axes[axis], gains[axis], taps, &axes[axis]);
    if (dims == 1) {
        V_EACH (i, count)
            v_add_to(sum + i, v_value_line(&axes[0], i, v_splat_u32(ESK_HASH_LONE), taps) * octave->gain);
        return;
    }
    V_EACH (i, count) {
        v_value_depth z = {0};
        for (int tap = 0; dims == 3 && tap < taps; tap++) {
            z.hash[tap] = v_load_u32(axes[2].lattice.hash[tap] + i);
            z.weights[tap] = v_load(axes[2].weights[tap] + i);
        }
        v_f32 total = v_load(sum + i);
        V_UNROLL
        for (int tap = 0; tap < taps; tap++) {
            const v_u32 row = v_load_u32(axes[1].lattice.hash[tap] + i);
            total += v_value_row(&axes[0], i, row, dims == 3 ? &z : NULL, taps) * v_load(axes[1].weights[tap] + i);
        }
        v_store(sum + i, total);
    }
}

static void v_value_points(const esk_noise_form *form, const esk_octave *octave, const v_run *run, float *sum) {
    if (form->blend == ESK_BLEND_CUBIC)
        v_value_points_as(form, octave, run, sum, 4);
    else
        v_value_points_as(form, octave, run, sum, 2);
}

typedef struct v_value_tile {
    v_value_axis x, y;
    v_bands bands;
} v_value_tile;

V_INLINE void v_value_strip(int column, int vectors, const v_value_tile *tile, const v_value_depth *z, int stride,
                            float *sum, int taps) {
    const v_value_axis *y = &tile->y;
    v_f32 rows[4][V_STRIP] = {0};
    sum += column;
    for (int band = 0, j = 0; band < tile->bands.count; band++) {
        const bool follows = v_band_follows(&y->lattice, j);
        V_UNROLL
        for (int tap = 0; tap < taps; tap++) {
            const v_u32 row = v_splat_u32(y->lattice.hash[tap][j]);
            V_UNROLL
            for (int v = 0; v < vectors; v++)
                rows[tap][v] = follows && tap + 1 < taps ? rows[tap + 1][v]
                                                         : v_value_row(&tile->x, column + v * V_LANES, row, z, taps);
        }
        for (const int end = tile->bands.end[band]; j < end; j++) {
            v_f32 totals[V_STRIP];
            V_UNROLL
            for (int v = 0; v < vectors; v++) {
                totals[v] = v_load(sum + j * stride + v * V_LANES);
                V_UNROLL
                for (int tap = 0; tap < taps; tap++)
                    totals[v] += rows[tap][v] * y->weights[tap][j];
            }
            V_UNROLL
            for (int v = 0; v < vectors; v++)
                v_store(sum + j * stride + v * V_LANES, totals[v]);
        }
    }
}

V_INLINE void v_value_grid_as(const esk_noise_form *form, const esk_octave *octave, const v_tile *tile, float *sum,
                              int taps) {
    v_value_tile located;
    v_value_locate(form->blend, &octave->axes[0], &tile->x, V_WORD_SCALE, taps, &located.x);
    v_value_locate(form->blend, &octave->axes[1], &tile->y, octave->gain, taps, &located.y);
    v_find_bands(&located.y.lattice, tile->rows, &located.bands);
    if (form->dims == 2) {
        V_STRIPS(tile->columns, v_value_strip, &located, NULL, tile->columns, sum, taps);
        return;
    }
    const v_level level = v_locate_level(&octave->axes[2], tile->z, 1 - taps / 2, taps);
    v_value_depth z = {0};
    v_value_weights(form->blend, v_splat(level.fraction), 1, z.weights);
    for (int tap = 0; tap < taps; tap++)
        z.hash[tap] = v_splat_u32(level.hash[tap]);
    V_STRIPS(tile->columns, v_value_strip, &located, &z, tile->columns, sum, taps);
}

static void v_value_grid(const esk_noise_form *form, const esk_octave *octave, const v_tile *tile, float *sum) {
    if (form->blend == ESK_BLEND_CUBIC)
        v_value_grid_as(form, octave, tile, sum, 4);
    else
        v_value_grid_as(form, octave, tile, sum, 2);
}
