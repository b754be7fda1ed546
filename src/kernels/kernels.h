// The vector loops, as one table of functions per instruction set. Every table gives the same bits.
//
// The loops are written once, in the headers that loops.h lists, and compiled by a file for each instruction set.
#ifndef ESK_KERNELS_KERNELS_H
#define ESK_KERNELS_KERNELS_H

#include "kernels/landforms.h"
#include "kernels/stencils.h"

#include <esker/base.h>

/// Every array that a kernel reads or writes has a multiple of this many items, so that no loop has a tail.
#define ESK_LANES 16

/// The most columns or rows in a grid block.
#define ESK_MAX_BLOCK_SIDE 80

/// Where a block's samples lie: on a grid, whose neighbours share most of their work, or anywhere. All are finite.
typedef struct esk_positions {
    int count;         ///< Samples, padding included.
    int columns, rows; ///< Both 0 for scattered points. Sample (i, j) of a grid is item j * columns + i.
    /// x, y and z. Scattered, each has `count` items. On a grid x has one for each column and y one for each row, in
    /// rising or falling order, with the last repeated as padding. z is NULL when all lie at `flat_z`, as a grid's do.
    const double *axes[3];
    double flat_z;
    double detail; ///< The smallest feature that matters, in these coordinates.
} esk_positions;

/// Copies one coordinate of ESK_LANES samples, from one whose index is a multiple of that.
static inline void esk_read_lanes(const esk_positions *positions, int axis, int first, double lanes[ESK_LANES]) {
    const double *given = positions->axes[axis];
    const int columns = positions->columns;
    if (given && (columns == 0 || axis == 0)) {
        memcpy(lanes, given + (columns == 0 ? first : first % columns), ESK_LANES * sizeof *lanes);
        return;
    }
    const double shared = given ? given[first / columns] : positions->flat_z;
    for (int i = 0; i < ESK_LANES; i++)
        lanes[i] = shared;
}

/// A kernel's input: a block of values, or one vector of a constant.
typedef struct esk_operand {
    const float *values;
    int mask; ///< Sample i is `values[i & mask]`: -1 for a block, 0 for a constant.
} esk_operand;

/// Functions of up to three values at one position. pointwise.h defines each, with its edge cases.
typedef enum esk_formula {
    ESK_FORMULA_ADD,
    ESK_FORMULA_SUBTRACT,
    ESK_FORMULA_MULTIPLY,
    ESK_FORMULA_DIVIDE,
    ESK_FORMULA_LESS,
    ESK_FORMULA_AT_MOST,
    ESK_FORMULA_EQUAL,
    ESK_FORMULA_UNEQUAL,
    ESK_FORMULA_ABS,
    ESK_FORMULA_MIN,
    ESK_FORMULA_MAX,
    ESK_FORMULA_FLOOR,
    ESK_FORMULA_SQRT,
    ESK_FORMULA_POW,
    ESK_FORMULA_SIN,
    ESK_FORMULA_COS,
    ESK_FORMULA_CLAMP,
    ESK_FORMULA_MIX,
    ESK_FORMULA_MIX_COLORS,
    ESK_FORMULA_SELECT,
    ESK_FORMULA_SMOOTHSTEP,
    ESK_FORMULA_TERRACE,
    ESK_FORMULA_COUNT
} esk_formula;

/// One piece of a curve or a ramp, which holds from `start` to the next piece's. The first also holds before its start.
typedef struct esk_piece {
    float start;
    float scale; ///< t = (value - start) * scale, held to 0..1.
    /// A curve is the cubic in t with these coefficients, lowest power first. A ramp blends the first two, as colours.
    float terms[4];
} esk_piece;

typedef void esk_formula_kernel(const esk_operand *operands, int count, float *out);
typedef void esk_piecewise_kernel(esk_operand in, const esk_piece *pieces, int piece_count, int count, float *out);

/// No output may overlap an input, unless its function says so.
typedef struct esk_kernels {
    esk_simd simd;

    /// `scratch` has room for one block of values.
    void (*fractal)(const esk_fractal *fractal, const esk_positions *positions, float *scratch, float *out);
    void (*multifractal)(const esk_multifractal *fractal, const esk_positions *positions, float *out);

    /// Their relief; or, with `wants_ejecta`, how much fresh ejecta covers the ground.
    void (*craters)(const esk_mounds *craters, bool wants_ejecta, const esk_positions *positions, float *out);
    void (*hills)(const esk_mounds *hills, const esk_positions *positions, float *out);
    /// What to add to ground whose slopes in x and y are the two inputs. `out` may be either.
    void (*gullies)(const esk_gullies *gullies, const esk_positions *positions, const esk_operand *inputs, float *out);
    /// The inputs are the wind's bearing, the height, and a shift downwind in wavelengths. `out` may be any of them.
    void (*dunes)(const esk_dunes *dunes, const esk_positions *positions, const esk_operand *inputs, float *out);

    esk_formula_kernel *formulas[ESK_FORMULA_COUNT];
    esk_piecewise_kernel *curve, *ramp;

    /// One coordinate of every sample: the positions' own array if they have one, or else `room`, filled.
    const double *(*coordinates)(const esk_positions *positions, int axis, double *room);
    /// Adds `shifts`, held to ESK_MAX_SHIFT with NaN as 0. `out` may be `coordinates`.
    void (*displace)(const double *coordinates, esk_operand shifts, int count, double *out);
    /// Rounds `coordinates - origin` to floats.
    void (*narrow)(const double *coordinates, double origin, int count, float *out);

    /// Copies a rectangle of values to a caller's buffer, with one NaN and one zero. `out` needs no padding.
    void (*deliver)(esk_operand in, int in_stride, int columns, int rows, float *out, size_t out_stride);

    /// Sets what `count` nodes from `first` on give their neighbours, and then moves the ground in the row below.
    void (*slide)(const esk_slide *slide, int first, int count);
    void (*runoff)(const esk_runoff *step, int first, int count);
} esk_kernels;

/// The farthest that a warp moves a position, in metres.
#define ESK_MAX_SHIFT 1e12f

/// The kernels for an instruction set, or NULL if this build or this processor lacks it.
const esk_kernels *esk_kernels_for(esk_simd simd);

// For dispatch.c.
extern const esk_kernels esk_scalar_kernels, esk_sse2_kernels, esk_avx2_kernels, esk_avx512_kernels, esk_neon_kernels,
    esk_simd128_kernels;

#endif
