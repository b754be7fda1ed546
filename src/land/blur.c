// Gaussian blur, one axis at a time, normalised by the weight of the samples that are known (Knutsson and Westin,
// 1993).
//
// Sums are in doubles, so that a result never leaves the range of its samples.
#include "land/patch.h"

#include "base/maths.h"

typedef struct blur_room {
    double *weights; ///< From one end of the kernel to the other.
    double *line;    ///< One row of the patch.
    double *rows;    ///< Every row, blurred along itself.
} blur_room;

/// `out[i]` becomes the weighted sum of `in[i]`, `in[i + stride]` and so on.
static void convolve_line(const esk_patch *patch, const double *weights, const double *restrict in, ptrdiff_t stride,
                          double *restrict out) {
    for (int i = 0; i < patch->side; i++)
        out[i] = 0;
    for (int k = 0; k <= 2 * patch->halo; k++)
        for (int i = 0; i < patch->side; i++)
            out[i] += weights[k] * in[k * stride + i];
}

/// The weighted sums of the known samples, or with `counts` of a 1 for each.
static void sum_known_samples(const esk_patch *patch, const blur_room *room, bool counts, double *sums) {
    const ptrdiff_t width = esk_patch_width(patch), side = patch->side;
    for (int j = 0; j < width; j++) {
        for (int i = 0; i < width; i++) {
            const float sample = patch->samples[j * width + i];
            room->line[i] = isfinite(sample) ? (counts ? 1 : sample) : 0;
        }
        convolve_line(patch, room->weights, room->line, 1, room->rows + j * side);
    }
    for (int j = 0; j < side; j++)
        convolve_line(patch, room->weights, room->rows + j * side, side, sums + j * side);
}

/// What sum_known_samples counts where every sample is known, to the bit.
static double whole_weight(const double *weights, int count) {
    double row = 0, whole = 0;
    for (int k = 0; k < count; k++)
        row += weights[k];
    for (int k = 0; k < count; k++)
        whole += weights[k] * row;
    return whole;
}

static bool has_unknown_samples(const esk_patch *patch) {
    int unknown = 0;
    for (int n = 0; n < esk_patch_width(patch) * esk_patch_width(patch); n++)
        unknown |= !isfinite(patch->samples[n]);
    return unknown;
}

esk_status esk_blur_patch(const esk_patch *patch, double deviation, esk_arena *scratch, float *out, esk_error *error) {
    const size_t width = (size_t)esk_patch_width(patch), side = (size_t)patch->side;
    const int taps = 2 * patch->halo + 1;
    blur_room room;
    double *sums, *known = NULL;
    ESK_TAKE(room.weights, (size_t)taps, scratch, error);
    ESK_TAKE(room.line, width, scratch, error);
    ESK_TAKE(room.rows, width * side, scratch, error);
    ESK_TAKE(sums, side * side, scratch, error);
    for (int k = -patch->halo; k <= patch->halo; k++)
        room.weights[k + patch->halo] = k == 0 ? 1 : esk_exp2(-(k * k) / (2 * ESK_LN2 * deviation * deviation));

    sum_known_samples(patch, &room, false, sums);
    if (has_unknown_samples(patch)) {
        ESK_TAKE(known, side * side, scratch, error);
        sum_known_samples(patch, &room, true, known);
    }
    const double whole = whole_weight(room.weights, taps);
    for (size_t n = 0; n < side * side; n++) {
        const double weight = known ? known[n] : whole;
        out[n] = weight > 0 ? (float)(sums[n] / weight) : 0;
    }
    return ESK_OK;
}
