// What all noises share: finding coordinates on a lattice, hashing its lines, and walking a grid by bands of rows.
//
// Each noise has two loops that do the same arithmetic in the same order. The one for points takes a run of positions;
// the one for grids takes a tile. Both add one octave to `sum`.

/// Points are taken this many at a time, through several short loops: one long loop waits on its own latency.
#define V_RUN 256

/// The most lattice lines along one axis that a sample reads: four to each side of its cell's own.
#define V_MOST_TAPS 9

/// Coordinates along one axis, and bounds on them.
typedef struct v_span {
    const double *at;
    int count;
    double low, high;
} v_span;

/// Up to V_RUN scattered points.
typedef struct v_run {
    v_span axes[3];
    int count;
} v_run;

/// A grid block. The span in y is padded.
typedef struct v_tile {
    v_span x, y;
    double z;
    int columns, rows;
} v_tile;

/// A span's place on a lattice.
typedef struct v_lattice {
    float fraction[V_RUN] V_ALIGNED;
    uint32_t hash[V_MOST_TAPS][V_RUN] V_ALIGNED; ///< Of consecutive lines around each coordinate's cell.
    uint32_t cell[V_RUN + ESK_LANES] V_ALIGNED;  ///< The low word. The last is repeated once.
    uint64_t keys;                               ///< For v_hash_cells.
} v_lattice;

/// esk_axis_hash, of the lines `tap` on from `cells`.
V_INLINE v_u32 v_hash_cells(v_u32 cells, uint64_t keys, int tap) {
    v_u32 word = cells * ESK_HASH_STRIDE + ((uint32_t)keys + (uint32_t)tap * ESK_HASH_STRIDE);
    word = (word ^ word >> 16 ^ (uint32_t)(keys >> 32)) * ESK_HASH_MULTIPLIER;
    return (word ^ word >> 15) | 1;
}

/// Which lines around each coordinate's cell to hash.
typedef struct v_taps {
    int first, count;
} v_taps;

V_INLINE void v_store_places(v_lattice *lattice, int i, v_u32 cell, v_u32 fraction) {
    v_store_u32(lattice->cell + i, cell);
    v_store(lattice->fraction + i, v_to_f32(fraction >> 8) * 0x1p-24f);
}

/// Places the vector of coordinates from `i`, and returns their cells. Within 2^19 cells of `base`, one addition splits
/// cell from fraction, and it rounds the same whatever the base.
V_INLINE v_u32 v_place_near(const esk_axis *axis, const double *at, int i, int64_t base, v_lattice *lattice) {
    const double magic = (ESK_CELL_MAGIC - (double)base) + axis->offset;
    v_part split[V_PARTS];
    V_UNROLL
    for (int part = 0; part < V_PARTS; part++)
        split[part] = v_load_doubles(at + i, part) * axis->frequency + magic;
    const v_words words = v_unzip(split);
    const v_u32 cells = words.high + ((uint32_t)base - ESK_CELL_MAGIC_HIGH);
    v_store_places(lattice, i, cells, words.low);
    return cells;
}

/// Splits a vector of `cells`, however far apart, by first finding each a base of its own.
V_INLINE v_words v_split_cells(const v_part cells[V_PARTS], double offset) {
    v_part base[V_PARTS], split[V_PARTS];
    V_UNROLL
    for (int part = 0; part < V_PARTS; part++) {
        base[part] = cells[part] + ESK_WHOLE_MAGIC;
        split[part] = (cells[part] - (base[part] - ESK_WHOLE_MAGIC)) + (ESK_CELL_MAGIC + offset);
    }
    const v_words words = v_unzip(split);
    return (v_words){words.low, v_unzip(base).low + (words.high - ESK_CELL_MAGIC_HIGH)};
}

V_INLINE void v_place_spread(const esk_axis *axis, const double *at, int i, v_lattice *lattice) {
    v_part cells[V_PARTS];
    V_UNROLL
    for (int part = 0; part < V_PARTS; part++)
        cells[part] = v_load_doubles(at + i, part) * axis->frequency;
    const v_words words = v_split_cells(cells, axis->offset);
    v_store_places(lattice, i, words.high, words.low);
}

/// Cells count on from one period to the next, as the grid loops need, and only their hashes repeat.
static void v_locate_repeating(const esk_axis *axis, const v_span *span, v_taps taps, v_lattice *lattice) {
    const uint32_t cycle = (uint32_t)axis->cycle;
    lattice->keys = esk_axis_keys(axis, 0);
    V_EACH (i, span->count) {
        v_part turns[V_PARTS], cells[V_PARTS];
        V_UNROLL
        for (int part = 0; part < V_PARTS; part++) {
            const v_part at = v_load_doubles(span->at + i, part);
            turns[part] = at / axis->period + ESK_WHOLE_MAGIC;
            cells[part] = (at - (turns[part] - ESK_WHOLE_MAGIC) * axis->period) * axis->frequency;
        }
        const v_words words = v_split_cells(cells, axis->offset);
        v_store_places(lattice, i, words.high + v_unzip(turns).low * cycle, words.low);

        v_u32 line = words.high + (uint32_t)taps.first;
        do
            line += cycle & V_MASK((v_i32)line < 0);
        while (v_bits(V_MASK((v_i32)line < 0)));
        for (int tap = 0; tap < taps.count; tap++, line += 1) {
            line -= cycle & V_MASK((v_i32)line >= axis->cycle);
            v_store_u32(lattice->hash[tap] + i, v_hash_cells(line, lattice->keys, 0));
        }
    }
}

/// Where the keys change within a span, it goes one coordinate at a time.
static void v_locate_singly(const esk_axis *axis, const v_span *span, v_taps taps, v_lattice *lattice) {
    for (int i = 0; i < span->count; i++) {
        const esk_place place = esk_axis_locate(axis, span->at[i]);
        lattice->cell[i] = (uint32_t)place.cell;
        lattice->fraction[i] = (float)(place.fraction >> 8) * 0x1p-24f;
        for (int tap = 0; tap < taps.count; tap++)
            lattice->hash[tap][i] = esk_axis_hash(axis, place.cell + taps.first + tap);
    }
}

/// Whether a span and the lines around it have one set of keys. Then a cell's low word identifies it, which the grid
/// loops need in y.
V_INLINE bool v_has_one_key(const esk_axis *axis, const v_span *span) {
    const double low = span->low * axis->frequency - V_MOST_TAPS, high = span->high * axis->frequency + V_MOST_TAPS;
    return low > -0x1p50 && high < 0x1p50 && esk_cell_era((int64_t)low) == esk_cell_era((int64_t)high);
}

/// Close together, as under a warp, coordinates share four cells from `first`, which are hashed once.
V_INLINE void v_locate_close(const esk_axis axis, const v_span span, int64_t first, v_taps taps, v_lattice *lattice) {
    uint32_t few[V_MOST_TAPS][ESK_LANES] V_ALIGNED; // By the cell's lowest two bits.
    V_EACH (i, 4) {
        const v_u32 cells = ((v_counting() + (uint32_t)(i - first)) & 3) + (uint32_t)first;
        V_UNROLL
        for (int tap = 0; tap < taps.count; tap++)
            v_store_u32(few[tap] + i, v_hash_cells(cells, lattice->keys, taps.first + tap));
    }
    V_EACH (i, span.count) {
        const v_u32 cells = v_place_near(&axis, span.at, i, first, lattice);
        V_UNROLL
        for (int tap = 0; tap < taps.count; tap++)
            v_store_u32(lattice->hash[tap] + i, v_pick(few[tap], cells));
    }
}

/// The axis and the span are copies, which the loops' stores cannot change.
V_INLINE void v_locate_taps(const esk_axis axis, const v_span span, v_taps taps, v_lattice *lattice) {
    // The ends are widened by more than rounding can move them.
    const double low = span.low * axis.frequency + axis.offset - 0x1p-10,
                 high = span.high * axis.frequency + axis.offset + 0x1p-10;
    const int64_t first_cell = (int64_t)low - ((double)(int64_t)low > low);
    const uint64_t keys = lattice->keys = esk_axis_keys(&axis, first_cell);
    if (high - low > 0x1p19 - 4 || low < -0x1p35 || low > 0x1p35) {
        V_EACH (i, span.count)
            v_place_spread(&axis, span.at, i, lattice);
    } else if (high >= (double)first_cell + 4 || span.count <= ESK_MAX_BLOCK_SIDE) {
        V_EACH (i, span.count)
            v_place_near(&axis, span.at, i, first_cell, lattice);
    } else {
        v_locate_close(axis, span, first_cell, taps, lattice);
        return;
    }
    V_EACH (i, span.count) { // Hashing is quicker in a loop of its own.
        const v_u32 cells = v_load_u32(lattice->cell + i);
        V_UNROLL
        for (int tap = 0; tap < taps.count; tap++)
            v_store_u32(lattice->hash[tap] + i, v_hash_cells(cells, keys, taps.first + tap));
    }
}

/// Finds each coordinate's cell and fraction, and hashes `taps` lines, starting `first_tap` cells on.
static void v_locate(const esk_axis *axis, const v_span *span, int first_tap, int taps, v_lattice *lattice) {
    if (!v_has_one_key(axis, span))
        v_locate_singly(axis, span, (v_taps){first_tap, taps}, lattice);
    else if (axis->cycle)
        v_locate_repeating(axis, span, (v_taps){first_tap, taps}, lattice);
    else if (taps == 2) // The usual counts get loops of their own.
        v_locate_taps(*axis, *span, (v_taps){first_tap, 2}, lattice);
    else if (taps == 4)
        v_locate_taps(*axis, *span, (v_taps){first_tap, 4}, lattice);
    else
        v_locate_taps(*axis, *span, (v_taps){first_tap, taps}, lattice);
    lattice->cell[span->count] = lattice->cell[span->count - 1];
}

typedef void v_points_loop(const esk_noise_form *form, const esk_octave *octave, const v_run *run, float *sum);
typedef void v_grid_loop(const esk_noise_form *form, const esk_octave *octave, const v_tile *tile, float *sum);

typedef struct v_rectangle {
    int i, j, columns, rows;
} v_rectangle;

/// Adds one octave to part of a tile by the loop for points, a row at a time.
static void v_as_points(v_points_loop *loop, const esk_noise_form *form, const esk_octave *octave, const v_tile *tile,
                        v_rectangle part, float *sum) {
    double y[ESK_MAX_BLOCK_SIDE], z[ESK_MAX_BLOCK_SIDE];
    const int count = part.columns;
    v_fill_doubles(z, count, tile->z);
    for (int j = part.j; j < part.j + part.rows; j++) {
        v_fill_doubles(y, count, tile->y.at[j]);
        const v_run run = {{{tile->x.at + part.i, count, tile->x.low, tile->x.high},
                            {y, count, tile->y.at[j], tile->y.at[j]},
                            {z, count, tile->z, tile->z}},
                           count};
        loop(form, octave, &run, sum + j * tile->columns + part.i);
    }
}

/// A tile's one z, on its lattice.
typedef struct v_level {
    float fraction;
    uint32_t hash[V_MOST_TAPS];
} v_level;

static v_level v_locate_level(const esk_axis *axis, double z, int first_tap, int taps) {
    const esk_place place = esk_axis_locate(axis, z);
    v_level level = {.fraction = (float)(place.fraction >> 8) * 0x1p-24f};
    for (int tap = 0; tap < taps; tap++)
        level.hash[tap] = esk_axis_hash(axis, place.cell + first_tap + tap);
    return level;
}

/// A tile's rows, in runs that lie in one cell and so read the same lattice lines.
typedef struct v_bands {
    int count;
    int end[ESK_MAX_BLOCK_SIDE];
} v_bands;

V_INLINE void v_find_bands(const v_lattice *y, int rows, v_bands *bands) {
    int count = 0;
    V_EACH (j, rows) {
        unsigned changes = v_bits(V_MASK(v_load_u32(y->cell + j) != v_load_u32(y->cell + j + 1)));
        for (; changes; changes &= changes - 1)
            bands->end[count++] = j + __builtin_ctz(changes) + 1;
    }
    bands->end[count] = rows;
    bands->count = count + 1;
}

/// Whether the band that starts at row `j` lies one cell on from the band before, so that they share lattice lines.
V_INLINE bool v_band_follows(const v_lattice *y, int j) {
    return j > 0 && y->cell[j] == y->cell[j - 1] + 1;
}

/// A strip is as many vectors of columns as can keep their terms in registers while a loop runs down the rows.
#define V_STRIP (V_LANES == 16 ? 4 : 2)

/// Calls `strip(first column, vectors, ...)` across a tile.
#define V_STRIPS(columns, strip, ...)                                                  \
    do {                                                                               \
        int column = 0;                                                                \
        for (; column + V_STRIP * V_LANES <= (columns); column += V_STRIP * V_LANES)   \
            strip(column, V_STRIP, __VA_ARGS__);                                       \
        for (; V_STRIP * V_LANES > ESK_LANES && column < (columns); column += V_LANES) \
            strip(column, 1, __VA_ARGS__);                                             \
    } while (0)

/// Perlin's quintic, which rises from 0 to 1 with no slope or curvature at either end.
V_INLINE v_f32 v_fade(v_f32 t) {
    return (t * t * t) * (t * (t * 6.0f - 15.0f) + 10.0f);
}

/// A lattice point's word as a number within -1..1.
V_INLINE v_f32 v_signed_unit(v_u32 word) {
    return v_to_f32(word) * 0x1p-31f;
}

typedef struct v_gradient {
    v_f32 x, y, z;
} v_gradient;

V_INLINE v_gradient v_gradient_of(v_u32 word, bool is_3d) {
    static const uint32_t flat[4] = ESK_GRADIENTS_2D, solid[4] = ESK_GRADIENTS_3D, heights[4] = ESK_GRADIENTS_3D_Z;
    const v_u32 spread = (v_u32)((v_i32)word >> 15); // Keeps bit 31, and brings bit 30 to 15 and bit 15 to 0.
    const v_u32 xy = v_pick(is_3d ? solid : flat, spread) ^ (spread & 0x80008000U);
    const v_u32 z = is_3d ? v_pick(heights, spread) ^ (word << 2 & 0x80000000U) : v_splat_u32(0);
    return (v_gradient){v_as_f32(xy), v_as_f32(xy << 16), v_as_f32(z)};
}
