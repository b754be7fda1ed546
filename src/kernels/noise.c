// Sizing an octave: how its lattice follows the wavelength, and how its raw values fit -1..1.
#include "kernels/noise.h"

#include "base/maths.h"

double esk_noise_peak(const esk_noise_form *form) {
    // Each vertex takes the gradient that favours the worst position. The noise tests find these again by search.
    static const double signed_peaks[][4] = {
        [ESK_NOISE_PERLIN] = {0.5, 0.69574, 0.86631, 0.86631},
        [ESK_NOISE_SIMPLEX] = {0.31641, 0.062462, 0.00041087, 0.00925},
        [ESK_NOISE_OPENSIMPLEX] = {16, 0.33972, 0.0038067},
    };
    // The farthest that the nearest point can be, then the second nearest, by metric and dimensions.
    static const double distance_peaks[2][3][3] = {
        {{1, ESK_SQRT2, ESK_SQRT3}, {1, 2, 3}, {1, 1, 1}},
        {{1.5, 1.5811388300841898, ESK_SQRT3}, {1.5, 2, 3}, {1.5, 1.5, 1.5}},
    };

    const int dims = form->dims - 1;
    if (form->kind == ESK_NOISE_VALUE || form->kind == ESK_NOISE_WAVELET)
        return 1;
    if (form->kind != ESK_NOISE_WORLEY)
        return signed_peaks[form->kind][dims];
    return form->output == ESK_WORLEY_CELL ? 1 : distance_peaks[form->output != ESK_WORLEY_F1][form->metric][dims];
}

static bool has_triangles(const esk_noise_form *form) {
    return (form->kind == ESK_NOISE_SIMPLEX || form->kind == ESK_NOISE_OPENSIMPLEX) && form->dims > 1;
}

double esk_cells_per_wavelength(const esk_noise_form *form, int axis) {
    if (form->kind == ESK_NOISE_WAVELET)
        return 2;
    if (!has_triangles(form))
        return 1;
    if (form->dims == 4)
        return axis < 3 ? 0.5 : 1.118033988749895; // The box that holds one repeat of the lattice; sqrt(5) / 2.
    // The triangles have the size that skewing a unit square or cube gives them. Cells are half an edge wide in x.
    const double edges = form->dims == 2 ? ESK_SQRT3 / ESK_SQRT2 : 1 / ESK_SQRT2;
    const double cell_sizes[4] = {0.5, ESK_ROW_SPACING, ESK_SHEET_SPACING, 1};
    return edges / cell_sizes[axis];
}

int esk_cells_per_pattern(const esk_noise_form *form, int axis) {
    return has_triangles(form) && form->dims < 4 && axis < 2 ? 2 : 1;
}

esk_axis esk_axis_make(double frequency, uint64_t key) {
    return (esk_axis){.frequency = frequency, .offset = (double)(esk_draw(key, 0) >> 48) * 0x1p-16, .key = key};
}

bool esk_axis_repeat(esk_axis *axis, double period, int multiple) {
    if (period == 0)
        return true;
    const double cycle = multiple * ESK_MAX(floor(period * axis->frequency / multiple + 0.5), 1);
    if (cycle > ESK_MAX_CYCLE)
        return false;
    axis->frequency = cycle / period;
    axis->period = period;
    axis->cycle = (int32_t)cycle;
    return true;
}

esk_octave esk_octave_make(const esk_noise_form *form, double wavelength, double amplitude, uint64_t key) {
    const double size = amplitude * ESK_ROUNDING_ROOM;
    const bool is_distance = form->kind == ESK_NOISE_WORLEY && form->output != ESK_WORLEY_CELL;
    esk_octave octave = {
        .gain = (float)((is_distance ? 2 * size : size) / esk_noise_peak(form)),
        .base = is_distance ? (float)-size : 0,
    };
    // Each octave is offset by itself, so that no two share a lattice line.
    for (int axis = 0; axis < 4; axis++)
        octave.axes[axis] =
            esk_axis_make(esk_cells_per_wavelength(form, axis) / wavelength, esk_draw(key, (uint64_t)axis));
    return octave;
}
