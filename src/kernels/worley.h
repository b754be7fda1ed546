// Cellular noise (Worley, 1996): distances to random points, one anywhere in each cell.
//
// Positions are whole numbers of 2^-24 cells, so a difference is exact however it is reached. The result is that of a
// search of every point; the loops leave out only those that provably cannot matter.

#define V_CELL 0x1000000U

/// What a search must keep track of.
typedef enum v_search { V_NEAREST, V_TWO_NEAREST, V_OWNER } v_search;

/// Calls `function(..., metric, search)` with both as constants, so that each pair gets a loop of its own.
#define V_WITH_METRIC(form, function, search, ...)                                                  \
    ((form)->metric == ESK_METRIC_EUCLIDEAN   ? function(__VA_ARGS__, ESK_METRIC_EUCLIDEAN, search) \
     : (form)->metric == ESK_METRIC_MANHATTAN ? function(__VA_ARGS__, ESK_METRIC_MANHATTAN, search) \
                                              : function(__VA_ARGS__, ESK_METRIC_CHEBYSHEV, search))
#define V_WITH_SEARCH(form, function, ...)                                                       \
    ((form)->output == ESK_WORLEY_F1     ? V_WITH_METRIC(form, function, V_NEAREST, __VA_ARGS__) \
     : (form)->output == ESK_WORLEY_CELL ? V_WITH_METRIC(form, function, V_OWNER, __VA_ARGS__)   \
                                         : V_WITH_METRIC(form, function, V_TWO_NEAREST, __VA_ARGS__))

/// How many cells away a winner can lie, given esk_noise_peak.
static int v_worley_reach(const esk_noise_form *form) {
    return form->dims == 3 && form->metric == ESK_METRIC_MANHATTAN ? 3 : 2;
}

/// A point's word, from the product of its cell's hashes.
V_INLINE v_u32 v_point_word(v_u32 product) {
    return product ^ product >> 16;
}

/// Where in its cell a point lies along one axis.
V_INLINE v_u32 v_jitter(v_u32 word, int axis) {
    return word << (11 * axis) >> 8;
}

/// One axis's share of a distance. Euclidean distances stay squared until the end.
V_INLINE v_f32 v_leg(v_f32 difference, esk_metric metric) {
    return metric == ESK_METRIC_EUCLIDEAN ? difference * difference : v_abs(difference);
}

/// Always in the order x + (y + z).
V_INLINE v_f32 v_join(v_f32 a, v_f32 b, esk_metric metric) {
    return metric == ESK_METRIC_CHEBYSHEV ? v_max(a, b) : a + b;
}

typedef struct v_nearest {
    v_f32 first, second;
    v_u32 owner; ///< The nearest point's word; of two equally near, the lesser.
} v_nearest;

V_INLINE v_nearest v_nothing_near(void) {
    return (v_nearest){v_splat(FLT_MAX), v_splat(FLT_MAX), v_splat_u32(0)};
}

V_INLINE void v_offer(v_nearest *nearest, v_f32 distance, v_u32 word, v_search search) {
    if (search == V_TWO_NEAREST)
        nearest->second = v_min(nearest->second, v_max(nearest->first, distance));
    if (search == V_OWNER) {
        const v_u32 wins_tie = V_MASK(distance == nearest->first) & V_MASK((v_i32)word < (v_i32)nearest->owner);
        nearest->owner = v_select_u32(V_MASK(distance < nearest->first) | wins_tie, word, nearest->owner);
    }
    nearest->first = v_min(nearest->first, distance);
}

V_INLINE v_f32 v_worley_adds(const v_nearest *nearest, bool is_edge, float gain, esk_metric metric, v_search search) {
    if (search == V_OWNER)
        return v_signed_unit(nearest->owner * ESK_HASH_LONE) * gain;
    const bool is_squared = metric == ESK_METRIC_EUCLIDEAN;
    v_f32 distance = search == V_NEAREST ? nearest->first : nearest->second;
    distance = is_squared ? v_sqrt(distance) : distance;
    if (search == V_TWO_NEAREST && is_edge)
        distance -= is_squared ? v_sqrt(nearest->first) : nearest->first;
    return distance * (gain * 0x1p-24f);
}

/// A vector of points among their cells.
typedef struct v_worley_points_at {
    const v_lattice *lattices;
    int i, reach;
    v_u32 within[3];
} v_worley_points_at;

/// Offers the point of the cell that is `cells` away.
V_INLINE void v_offer_cell(v_nearest *nearest, const v_worley_points_at *at, const int cells[3], int dims,
                           esk_metric metric, v_search search) {
    v_u32 product = dims == 1 ? v_splat_u32(ESK_HASH_LONE) : v_splat_u32(1);
    V_UNROLL
    for (int axis = dims - 1; axis >= 0; axis--)
        product *= v_load_u32(at->lattices[axis].hash[at->reach + cells[axis]] + at->i);
    const v_u32 word = v_point_word(product);
    v_f32 distance = v_splat(0);
    V_UNROLL
    for (int axis = dims - 1; axis >= 0; axis--) {
        const v_u32 difference = v_jitter(word, axis) + ((uint32_t)cells[axis] * V_CELL - at->within[axis]);
        const v_f32 leg = v_leg(v_to_f32(difference), metric);
        distance = axis == dims - 1 ? leg : v_join(leg, distance, metric);
    }
    v_offer(nearest, distance, word, search);
}

/// Offers the cells whose greatest offset along an axis is `ring`; ring 1 includes the middle.
V_INLINE void v_offer_ring(v_nearest *nearest, const v_worley_points_at *at, int ring, int dims, esk_metric metric,
                           v_search search) {
    const int y_ring = dims > 1 ? ring : 0, z_ring = dims > 2 ? ring : 0;
    for (int z = -z_ring; z <= z_ring; z++) {
        for (int y = -y_ring; y <= y_ring; y++) {
            const bool is_whole_row = ring == 1 || y == ring || y == -ring || z == ring || z == -ring;
            for (int x = -ring; x <= ring; x += is_whole_row ? 1 : 2 * ring)
                v_offer_cell(nearest, at, (const int[]){x, y, z}, dims, metric, search);
        }
    }
}

V_INLINE void v_worley_run(const esk_noise_form *form, const v_lattice lattices[3], int count, float gain, float *sum,
                           int dims, esk_metric metric, v_search search) {
    V_EACH (i, count) {
        v_worley_points_at at = {.lattices = lattices, .i = i, .reach = v_worley_reach(form)};
        v_f32 to_wall = v_splat(1);
        V_UNROLL
        for (int axis = 0; axis < dims; axis++) {
            const v_f32 fraction = v_load(lattices[axis].fraction + i);
            at.within[axis] = v_to_u32(fraction * 0x1p24f);
            to_wall = v_min(to_wall, v_min(fraction, 1.0f - fraction));
        }
        v_nearest nearest = v_nothing_near();
        v_offer_ring(&nearest, &at, 1, dims, metric, search);
        for (int ring = 2; ring <= at.reach; ring++) {
            const v_f32 to_ring = v_leg((to_wall + (float)(ring - 1)) * 0x1p24f, metric);
            if (!v_bits(V_MASK(to_ring <= (search == V_TWO_NEAREST ? nearest.second : nearest.first))))
                break;
            v_offer_ring(&nearest, &at, ring, dims, metric, search);
        }
        v_add_to(sum + i, v_worley_adds(&nearest, form->output == ESK_WORLEY_EDGE, gain, metric, search));
    }
}

static void v_worley_points(const esk_noise_form *form, const esk_octave *octave, const v_run *run, float *sum) {
    const int reach = v_worley_reach(form);
    v_lattice lattices[3];
    for (int axis = 0; axis < form->dims; axis++)
        v_locate(&octave->axes[axis], &run->axes[axis], -reach, 2 * reach + 1, &lattices[axis]);
    switch (form->dims) {
    case 1: V_WITH_SEARCH(form, v_worley_run, form, lattices, run->count, octave->gain, sum, 1); break;
    case 2: V_WITH_SEARCH(form, v_worley_run, form, lattices, run->count, octave->gain, sum, 2); break;
    default: V_WITH_SEARCH(form, v_worley_run, form, lattices, run->count, octave->gain, sum, 3);
    }
}
