// Short ways to find and compare features, and law 1 for a layer of them.
#ifndef ESK_TESTS_FEATURES_H
#define ESK_TESTS_FEATURES_H

#include "support/support.h"

/// Fails the test if the library does.
esk_features *find_features(const esk_world *world, const char *layer, esk_interval x, esk_interval y, double detail);

/// The feature with an id, or NULL. `features` is in order of id.
const esk_feature *feature_with_id(const esk_features *features, uint64_t id);

/// Of one of a polygon's rings: positive if it is anticlockwise.
double area_of_ring(const esk_feature *polygon, size_t ring);

/// Less any holes.
double area_of_polygon(const esk_feature *polygon);

void assert_features_equal(const esk_feature *a, const esk_feature *b, size_t attribute_count);

/// Turns a layer of features into the given lines, each with the one attribute `width`. `lines` ends at one with no
/// vertices, and must outlive the world. They may stray 200 m from their first vertex, and squares are 10 m across.
void replace_with_lines(esk_world *world, const char *layer, const esk_feature *lines);

bool is_feature_layer(const char *text, const char *layer);

/// Fails unless parts of a few areas, near and far, find what the wholes do, on every instruction set and with one
/// thread or several.
void assert_same_features(const char *text, const char *layer);

#endif
