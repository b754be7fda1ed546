// A mesh's triangles, as seen from above.
#ifndef ESK_TESTS_TRIANGLES_H
#define ESK_TESTS_TRIANGLES_H

#include "support/support.h"

/// The position of a triangle's corner `k`, which counts on around it.
static inline const float *corner_of(const esk_mesh *mesh, size_t triangle, size_t k) {
    const size_t vertex = mesh->indices[3 * triangle + k % 3];
    assert_true(vertex < mesh->vertex_count);
    return mesh->positions + 3 * vertex;
}

/// Of the triangle from `a` to `b` to (x, y): positive if that is anticlockwise.
static inline double twice_area(const float *a, const float *b, double x, double y) {
    return ((double)b[0] - a[0]) * (y - a[1]) - ((double)b[1] - a[1]) * (x - a[0]);
}

#endif
