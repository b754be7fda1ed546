// What a noise is, apart from the loops that compute it: its form, its octaves, and the lattice along one axis.
//
// Every noise hangs on lattices that are aligned with the axes. A lattice point's random word is the product of one
// hash per axis, so a grid finds cells and hashes once per row and column, not once per sample.
#ifndef ESK_KERNELS_NOISE_H
#define ESK_KERNELS_NOISE_H

#include "base/hash.h"

#include <string.h>

typedef enum esk_noise_kind {
    ESK_NOISE_VALUE,
    ESK_NOISE_PERLIN,
    ESK_NOISE_SIMPLEX,
    ESK_NOISE_OPENSIMPLEX,
    ESK_NOISE_WORLEY,
    ESK_NOISE_WAVELET,
} esk_noise_kind;

typedef enum esk_blend { ESK_BLEND_LINEAR, ESK_BLEND_COSINE, ESK_BLEND_CUBIC, ESK_BLEND_QUINTIC } esk_blend;
typedef enum esk_metric { ESK_METRIC_EUCLIDEAN, ESK_METRIC_MANHATTAN, ESK_METRIC_CHEBYSHEV } esk_metric;
typedef enum esk_worley_output { ESK_WORLEY_F1, ESK_WORLEY_F2, ESK_WORLEY_EDGE, ESK_WORLEY_CELL } esk_worley_output;

typedef struct esk_noise_form {
    esk_noise_kind kind;
    int dims;                 ///< 1 to 3; or 4 for Perlin and simplex noise, with time the fourth.
    esk_blend blend;          ///< For value noise.
    esk_metric metric;        ///< For Worley noise.
    esk_worley_output output; ///< For Worley noise.
} esk_noise_form;

/// A lattice along one axis: coordinate x lies at x * frequency + offset, in cells.
typedef struct esk_axis {
    double frequency;
    double offset; ///< Between -1 and 1, and a multiple of 2^-16.
    uint64_t key;
    double period; ///< The distance after which it repeats, or 0.
    int32_t cycle; ///< The cells in a period, up to ESK_MAX_CYCLE.
} esk_axis;

#define ESK_MAX_CYCLE 0x40000000

/// One octave: base + gain * (the raw noise).
typedef struct esk_octave {
    esk_axis axes[4];
    double time; ///< The coordinate along the fourth axis, which all samples share.
    float gain, base;
} esk_octave;

/// A sum of octaves.
typedef struct esk_fractal {
    esk_noise_form form;
    const esk_octave *octaves;
    int octave_count;
    float start; ///< What the sum starts from. When `fold` is 0 this stands in for the octaves' bases.
    float fold;  ///< 0 to add each octave; otherwise its absolute value times this is added.
} esk_fractal;

/// How the octaves so far weigh the next.
typedef enum esk_feedback { ESK_FEEDBACK_HYBRID, ESK_FEEDBACK_RIDGED, ESK_FEEDBACK_SLOPE } esk_feedback;

/// A sum of octaves whose weights vary from place to place. multifractal.h has the formulas.
typedef struct esk_multifractal {
    esk_noise_form form;
    esk_feedback feedback;
    float gain;                ///< How strongly the octaves act on one another.
    const esk_octave *octaves; ///< Each of amplitude 1.
    const float *shares;       ///< Their amplitudes, which sum to 1.
    int octave_count;
    int live_count; ///< The rest are too fine to matter, and `mean` stands in for their signals.
    float mean;
} esk_multifractal;

/// Amplitudes shrink by this, so that a sum of octaves stays within its range, rounding and all, without a clamp.
#define ESK_ROUNDING_ROOM (1 - 0x1p-14)

/// The octave of a form that has this wavelength, draws on `key`, and stays within -amplitude..amplitude.
esk_octave esk_octave_make(const esk_noise_form *form, double wavelength, double amplitude, uint64_t key);

/// A lattice that draws on `key`, with an offset of its own.
esk_axis esk_axis_make(double frequency, uint64_t key);

/// How many of a form's cells span a wavelength along an axis.
double esk_cells_per_wavelength(const esk_noise_form *form, int axis);

/// Makes a lattice repeat after `period`, by stretching it until that holds a whole multiple of `multiple` cells.
/// Returns false if they would be more than ESK_MAX_CYCLE. A period of 0 changes nothing.
bool esk_axis_repeat(esk_axis *axis, double period, int multiple);

/// How many cells a form's pattern of vertices takes to recur along an axis.
int esk_cells_per_pattern(const esk_noise_form *form, int axis);

/// The greatest size that a form's raw noise can have, whatever the lattice's random words. Wavelet noise and 4D Perlin
/// noise are held to it.
double esk_noise_peak(const esk_noise_form *form);

// The lattice along an axis, in plain C. lattice.h does the same on vectors.

/// Adding this to a number of cells leaves the fraction in the double's low word, and the cell in its high word.
#define ESK_CELL_MAGIC 0x1.8p20
#define ESK_CELL_MAGIC_HIGH 0x41380000U

typedef struct esk_place {
    int64_t cell;
    uint32_t fraction; ///< In units of 2^-32; noises use the top 24 bits.
} esk_place;

/// Adding and subtracting this rounds a double to a whole number.
#define ESK_WHOLE_MAGIC 0x1.8p52

/// On an axis that repeats, the place is within the period around 0.
static inline esk_place esk_axis_locate(const esk_axis *axis, double coordinate) {
    if (axis->cycle)
        coordinate -= ((coordinate / axis->period + ESK_WHOLE_MAGIC) - ESK_WHOLE_MAGIC) * axis->period;
    const double cells = ESK_MIN(ESK_MAX(coordinate * axis->frequency, -0x1p62), 0x1p62);
    const int64_t whole = (int64_t)cells;
    const double split = (cells - (double)whole) + (ESK_CELL_MAGIC + axis->offset);
    uint64_t bits;
    memcpy(&bits, &split, sizeof bits);
    return (esk_place){whole + ((int64_t)(bits >> 32) - ESK_CELL_MAGIC_HIGH), (uint32_t)bits};
}

/// Vectors hold only a cell's low word. The rest is its era, 2^32 cells long, which picks the keys for its hash.
static inline uint64_t esk_cell_era(int64_t cell) {
    return ((uint64_t)cell + 0x80000000U) >> 32;
}

static inline uint64_t esk_axis_keys(const esk_axis *axis, int64_t cell) {
    return esk_mix(axis->key + esk_cell_era(cell));
}

#define ESK_HASH_STRIDE 0x9e3779b1U
#define ESK_HASH_MULTIPLIER 0x21f0aaadU

/// Always odd, so that a product of them loses nothing.
static inline uint32_t esk_axis_hash(const esk_axis *axis, int64_t cell) {
    if (axis->cycle)
        cell = cell % axis->cycle + (cell % axis->cycle < 0 ? axis->cycle : 0);
    const uint64_t keys = esk_axis_keys(axis, cell);
    uint32_t word = (uint32_t)cell * ESK_HASH_STRIDE + (uint32_t)keys;
    word = (word ^ word >> 16 ^ (uint32_t)(keys >> 32)) * ESK_HASH_MULTIPLIER;
    return (word ^ word >> 15) | 1;
}

// Gradients. Bits 15 and 16 of a lattice point's word pick one of four directions, and bits 31, 30 and 29 flip its x, y
// and z: 16 directions in 2D and 32 in 3D, none along an axis. The flips take the top bits because only those depend on
// all of each hash; lower ones would recur from row to row. An entry read as a float is x; shifted up by 16, it is y.
// clang-format off
#define ESK_GRADIENTS_2D   {0x3f7b3e48U, 0x3f543f0eU, 0x3f0e3f55U, 0x3e473f7bU}
#define ESK_GRADIENTS_3D   {0x3f133f14U, 0x3f5c3ef1U, 0x3ef03e4dU, 0x3e4c3f5cU}
#define ESK_GRADIENTS_3D_Z {0x3f13cd3aU, 0x3e4cbfb3U, 0x3f5c1ae0U, 0x3ef09472U}
// clang-format on

/// In 4D Perlin noise, the most that a gradient has in time. More would show the lattice; with less, contrast would
/// throb.
#define ESK_GRADIENT_IN_TIME 0.7f

/// In 1D and in a Worley cell there is no second hash to multiply by; this stands in.
#define ESK_HASH_LONE 0x735a2d97U

// The simplex lattices, measured in edges of their triangles.
#define ESK_ROW_SPACING 0.8660254f   ///< Between rows of triangles: sqrt(3) / 2.
#define ESK_SHEET_SPACING 0.6123724f ///< In 3D, between sheets of triangles that lie straight above one another.

/// The square of the distance at which a vertex of a simplex or OpenSimplex lattice stops counting.
static inline float esk_simplex_reach(const esk_noise_form *form) {
    static const float reaches[2][3] = {{1.0f, 0.75f, 0.25f}, {2.25f, 1.0f, 0.375f}};
    return reaches[form->kind == ESK_NOISE_OPENSIMPLEX][form->dims - 1];
}

#endif
