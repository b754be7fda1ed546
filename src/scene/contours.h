// Contours, a pixel at a time: the distance to the nearest line is the value's distance from it over the slope.
#ifndef ESK_SCENE_CONTOURS_H
#define ESK_SCENE_CONTOURS_H

/// How much ink, 0..1, the pixel at `value` gets. Its neighbours are read too; rows are `pitch` apart.
float esk_contour_ink(const float *value, int pitch, double interval);

/// The least of 1, 2 or 5 times a power of ten that is at least `least`, which is held to 1e-30..1e30.
double esk_round_figure(double least);

#endif
