// Euclidean distance to the edge of a region, one axis at a time (Saito and Toriwaki, 1994).
//
// The edge is known where it crosses the lattice's lines. A crossing on a row has a whole y, so the nearest of those is
// found exactly by searching along each row and then across the rows. Likewise for those on columns.
#include "land/patch.h"

#include <math.h>

esk_status esk_find_crossings(const esk_patch *patch, esk_arena *arena, esk_crossings *crossings, esk_error *error) {
    const int width = esk_patch_width(patch);
    const float *sample = patch->samples;
    *crossings = (esk_crossings){0};
    for (int j = 0; j < width; j++) {
        for (int i = 0; i < width; i++, sample++) {
            const bool is_inside = *sample > 0;
            if (i + 1 < width && (sample[1] > 0) != is_inside)
                ESK_PUSH(*crossings, arena, error, (esk_crossing){i, j, 0, 0.5f});
            if (j + 1 < width && (sample[width] > 0) != is_inside)
                ESK_PUSH(*crossings, arena, error, (esk_crossing){i, j, 1, 0.5f});
        }
    }
    return ESK_OK;
}

/// For each line that runs along `axis`, the squared distance from each result's place to the line's nearest crossing.
static void search_along_lines(const esk_patch *patch, const esk_crossings *crossings, int axis, float *squares,
                               bool *is_crossed) {
    const int side = patch->side, halo = patch->halo;
    for (int n = 0; n < esk_patch_width(patch) * side; n++)
        squares[n] = (float)(halo * halo);
    for (int line = 0; line < esk_patch_width(patch); line++)
        is_crossed[line] = false;
    for (size_t c = 0; c < crossings->count; c++) {
        const esk_crossing crossing = crossings->items[c];
        if (crossing.axis != axis)
            continue;
        const int line = axis ? crossing.i : crossing.j, place = (axis ? crossing.j : crossing.i) - halo;
        float *along = squares + (ptrdiff_t)line * side;
        is_crossed[line] = true;
        for (int i = 0; i < side; i++) {
            const float gap = (float)(place - i) + crossing.share;
            along[i] = ESK_MIN(gap * gap, along[i]);
        }
    }
}

/// The squared distances from the results on one line to the nearest crossing on any.
static void search_across_lines(const esk_patch *patch, const float *restrict squares, const bool *is_crossed, int line,
                                float *restrict nearest) {
    const int side = patch->side, halo = patch->halo;
    for (int i = 0; i < side; i++)
        nearest[i] = (float)(halo * halo);
    for (int gap = -halo; gap <= halo; gap++) {
        const ptrdiff_t other = line + halo + gap;
        if (!is_crossed[other])
            continue;
        for (int i = 0; i < side; i++) {
            const float square = squares[other * side + i] + (float)(gap * gap);
            nearest[i] = ESK_MIN(square, nearest[i]);
        }
    }
}

esk_status esk_measure_distances(const esk_patch *patch, const esk_crossings *crossings, esk_arena *scratch, float *out,
                                 esk_error *error) {
    const int side = patch->side;
    const size_t width = (size_t)esk_patch_width(patch);
    float *squares, *nearest[2]; // By row, and by column.
    bool *is_crossed;
    ESK_TAKE(squares, width * (size_t)side, scratch, error);
    ESK_TAKE(is_crossed, width, scratch, error);
    for (int axis = 0; axis < 2; axis++) {
        ESK_TAKE(nearest[axis], (size_t)side * (size_t)side, scratch, error);
        search_along_lines(patch, crossings, axis, squares, is_crossed);
        for (int line = 0; line < side; line++)
            search_across_lines(patch, squares, is_crossed, line, nearest[axis] + (ptrdiff_t)line * side);
    }
    for (int j = 0; j < side; j++) {
        for (int i = 0; i < side; i++) {
            const float distance = sqrtf(ESK_MIN(nearest[0][j * side + i], nearest[1][i * side + j]));
            out[j * side + i] = *esk_patch_at(patch, i, j) > 0 ? -distance : distance;
        }
    }
    return ESK_OK;
}
