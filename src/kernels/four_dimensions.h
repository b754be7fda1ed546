// Perlin noise (Perlin, "Improving Noise", 2002) and simplex noise (Perlin, "Noise Hardware", 2001) in four dimensions.
// The fourth is time, which all samples share.

/// At one time, 4D Perlin noise is a sum over the two lattice lines in time. On each, the gradients' parts in space
/// make 3D Perlin noise, and their parts in time make 3D value noise. So it keeps the speed of those on a grid.
///
/// Its worst case is too rare to scale by. It has the scale of the 3D noise, and so its contrast, and is clamped.
static void v_perlin_4d(const esk_octave *octave, const v_tile *tile, const v_run *run, float *sum) {
    static const esk_noise_form in_space = {.kind = ESK_NOISE_PERLIN, .dims = 3};
    static const esk_noise_form in_time = {.kind = ESK_NOISE_VALUE, .dims = 3, .blend = ESK_BLEND_QUINTIC};
    const v_level now = v_locate_level(&octave->axes[3], octave->time, 0, 2);
    const v_perlin_weights weights = v_perlin_weigh(v_splat(now.fraction), octave->gain);
    const int count = run ? run->count : tile->columns * tile->rows;
    float noise[ESK_MAX_BLOCK_SIDE * ESK_MAX_BLOCK_SIDE] V_ALIGNED;
    v_fill(noise, count, 0);
    for (int side = 0; side < 2; side++) {
        esk_octave space = *octave, time = *octave;
        space.axes[2].key = esk_draw(octave->axes[2].key, now.hash[side]);
        time.axes[2].key = esk_draw(space.axes[2].key, 0);
        space.gain = v_least(weights.weight[side]);
        time.gain = v_least(weights.moment[side]) * ESK_GRADIENT_IN_TIME;
        if (run) {
            v_perlin_points(&in_space, &space, run, noise);
            v_value_points(&in_time, &time, run, noise);
        } else {
            v_perlin_grid(&in_space, &space, tile, noise);
            v_value_grid(&in_time, &time, tile, noise);
        }
    }
    const v_f32 most = v_splat(octave->gain * (float)esk_noise_peak(&in_space));
    V_EACH (i, count)
        v_add_to(sum + i, v_clamp(v_load(noise + i), -most, most));
}

// The 4D simplex lattice is turned so that its long diagonal is time. Then it repeats in boxes, which are the cells of
// the four axes, and each vertex lies a whole number of quarter cells along every one.

/// Quarter cells along each axis, for a step along each edge of the skewed cube.
static const int v_simplex_steps[4][4] = {{1, 1, 1, 1}, {1, -1, -1, 1}, {-1, 1, -1, 1}, {-1, -1, 1, 1}};

/// A vector of points among their cells.
typedef struct v_place_4d {
    v_f32 quarters[4];
    v_u32 hash[4][3]; ///< Of the cell before, their own, and the cell after.
} v_place_4d;

/// What the vertex adds that is `steps` along the edges from the cells' corner.
V_INLINE v_f32 v_vertex_adds_4d(const v_place_4d *at, const v_u32 steps[4]) {
    static const float quarter_sizes[4] = {0.5f, 0.5f, 0.5f, 0.2236068f};
    v_u32 word = v_splat_u32(1), within = v_splat_u32(0);
    v_f32 offsets[4], reach = v_splat(0.5f);
    V_UNROLL
    for (int axis = 0; axis < 4; axis++) {
        v_u32 quarter = v_splat_u32(0);
        V_UNROLL
        for (int edge = 0; edge < 4; edge++)
            quarter += steps[edge] * (uint32_t)v_simplex_steps[edge][axis];
        word *= v_select_u32(V_MASK((v_i32)quarter < 0), at->hash[axis][0],
                             v_select_u32(V_MASK((v_i32)quarter < 4), at->hash[axis][1], at->hash[axis][2]));
        within = within << 2 | (quarter & 3);
        offsets[axis] = (at->quarters[axis] - v_to_f32(quarter)) * quarter_sizes[axis];
        reach -= offsets[axis] * offsets[axis];
    }
    word = v_hash_cells(word + within * ESK_HASH_LONE, 0, 0);
    const v_gradient gradient = v_gradient_of(word, true);
    const v_f32 in_space = (gradient.x * offsets[0] + gradient.y * offsets[1]) + gradient.z * offsets[2];
    const v_f32 in_time = v_as_f32(v_as_u32(offsets[3]) ^ (word << 3 & 0x80000000U));
    return v_falloff(reach) * (in_space * 0.8660254f + in_time * 0.5f);
}

V_INLINE v_f32 v_simplex_4d_at(const v_place_4d *at) {
    v_f32 rests[4];
    v_u32 first[4], ranks[4] = {0};
    V_UNROLL
    for (int edge = 0; edge < 4; edge++) {
        v_f32 skewed = v_splat(0);
        V_UNROLL
        for (int axis = 0; axis < 4; axis++)
            skewed += at->quarters[axis] * (0.25f * (float)v_simplex_steps[edge][axis]);
        const v_f32 whole = v_floor(skewed);
        first[edge] = v_to_u32(whole);
        rests[edge] = skewed - whole;
        V_UNROLL
        for (int other = 0; other < edge; other++) {
            const v_u32 leads = V_MASK(rests[edge] > rests[other]) & 1;
            ranks[other] += leads;
            ranks[edge] += 1 - leads;
        }
    }
    // The simplex's corners are reached by stepping along the edges, from that of the greatest remainder down.
    v_f32 total = v_splat(0);
    for (int corner = 0; corner <= 4; corner++) {
        v_u32 steps[4];
        V_UNROLL
        for (int edge = 0; edge < 4; edge++)
            steps[edge] = first[edge] + (V_MASK((v_i32)ranks[edge] < corner) & 1);
        total += v_vertex_adds_4d(at, steps);
    }
    return total;
}

static void v_simplex_4d(const esk_octave *octave, const v_run *run, float *sum) {
    v_lattice lattices[3];
    for (int axis = 0; axis < 3; axis++)
        v_locate(&octave->axes[axis], &run->axes[axis], -1, 3, &lattices[axis]);
    const v_level now = v_locate_level(&octave->axes[3], octave->time, -1, 3);
    V_EACH (i, run->count) {
        v_place_4d at;
        V_UNROLL
        for (int axis = 0; axis < 4; axis++) {
            at.quarters[axis] = 4.0f * (axis < 3 ? v_load(lattices[axis].fraction + i) : v_splat(now.fraction));
            V_UNROLL
            for (int tap = 0; tap < 3; tap++)
                at.hash[axis][tap] = axis < 3 ? v_load_u32(lattices[axis].hash[tap] + i) : v_splat_u32(now.hash[tap]);
        }
        v_add_to(sum + i, v_simplex_4d_at(&at) * octave->gain);
    }
}

static void v_timed_points(const esk_noise_form *form, const esk_octave *octave, const v_run *run, float *sum) {
    if (form->kind == ESK_NOISE_PERLIN)
        v_perlin_4d(octave, NULL, run, sum);
    else
        v_simplex_4d(octave, run, sum);
}

static void v_timed_grid(const esk_noise_form *form, const esk_octave *octave, const v_tile *tile, float *sum) {
    if (form->kind == ESK_NOISE_PERLIN)
        v_perlin_4d(octave, tile, NULL, sum);
    else
        v_as_points(v_timed_points, form, octave, tile, (v_rectangle){0, 0, tile->columns, tile->rows}, sum);
}
