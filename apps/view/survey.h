// A quick, coarse look over a world: how large its land is, and a good place to see it from.
#ifndef VIEW_SURVEY_H
#define VIEW_SURVEY_H

#include "pose.h"

typedef struct survey {
    esk_vector middle; ///< Of what is worth looking at.
    double span;       ///< Metres across the extent, or across several of an endless world's largest features.
    bool is_texture;   ///< It is next to flat, and so is best seen as a map.
    pose overlook;
    double distance; ///< From the overlook to the middle.
} survey;

/// A world without heights is taken to be flat.
survey survey_world(const esk_world *world);

/// The height of the ground, or of any water over it, from the recipe itself; 0 if that cannot be had.
double surface_height(const esk_world *world, double x, double y, double detail);

#endif
