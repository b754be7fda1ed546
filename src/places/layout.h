// What a village or a city is given, and what it gives back.
//
// A layout works in metres from the middle of its site, so that it is as exact far from the origin as near it. All that
// it makes lies within the site's radius.
#ifndef ESK_PLACES_LAYOUT_H
#define ESK_PLACES_LAYOUT_H

#include "geometry/polylines.h"
#include "geometry/predicates.h"
#include "places/attributes.h"

#define ESK_MOST_SITE_FIELDS 6

/// Ground that is not finite is given as this low, and so as under water.
#define ESK_SITE_ABYSS (-1e9F)

/// Given roads are cut off this far beyond the radius, and their vertices are at most ESK_SITE_ROAD_STEP apart.
#define ESK_SITE_ROAD_MARGIN 16
#define ESK_SITE_ROAD_STEP 8

/// A road, a footprint or a plot. A ring runs anticlockwise, and its last vertex repeats its first.
typedef struct esk_laid {
    esk_polyline line;
    const double *attributes; ///< Those of its set, in the order of attributes.h.
} esk_laid;

typedef ESK_ARRAY(esk_laid) esk_laid_set;

typedef struct esk_site {
    uint64_t key; ///< The source of all its randomness.
    double radius;
    double population; ///< Negative if the site does not say; as is the next.
    int kind;

    /// The planes have `side` = 2 * `half` + 1 nodes each way, the south row first, and reach beyond the radius. Node
    /// (i, j) lies at ((i - half) * cell, (j - half) * cell).
    int half, side;
    double cell;
    const float *ground;
    const float *water;                        ///< Its surface: a place is wet where this is above the ground.
    const float *fields[ESK_MOST_SITE_FIELDS]; ///< The op's own, with NaN as 0. NULL for one that was left out.

    esk_laid_set roads; ///< Those that are there already.

    /// Reads the ground and the water exactly, where the planes are too coarse. Many places at once cost least.
    esk_status (*survey)(const struct esk_site *site, const esk_xy *places, size_t count, float *ground, float *water,
                         esk_error *error);
    const void *context; ///< For `survey`.
    esk_progress pulse;  ///< For esk_check_pulse, in long work.
} esk_site;

typedef enum esk_layout_set {
    ESK_LAYOUT_ROADS,
    ESK_LAYOUT_BUILDINGS,
    ESK_LAYOUT_PLOTS,
    ESK_LAYOUT_PARKS,
    ESK_LAYOUT_SETS
} esk_layout_set;

typedef struct esk_layout {
    esk_arena *arena; ///< Holds the sets, and any working memory. It is cleared once they have been stored.
    esk_error *error;
    esk_laid_set sets[ESK_LAYOUT_SETS];
} esk_layout;

/// One of a site's planes, between its nodes. Beyond them it keeps the value at the edge.
double esk_site_value(const esk_site *site, const float *plane, esk_xy at);

/// How fast the ground rises to the east and to the north, over `reach` either way.
esk_xy esk_broad_gradient(const esk_site *site, esk_xy at, double reach);

static inline esk_xy esk_site_gradient(const esk_site *site, esk_xy at) {
    return esk_broad_gradient(site, at, site->cell);
}

// These copy what they are given. Corners may run either way, and the first is not repeated.

esk_status esk_lay_road(esk_layout *layout, esk_polyline line, const double attributes[ESK_WAY_ATTRIBUTES]);

esk_status esk_lay_building(esk_layout *layout, const esk_xy *corners, size_t count, double floor_level,
                            const double attributes[ESK_HOUSE_ATTRIBUTES]);

/// Each corner lies on the ground.
esk_status esk_lay_plot(esk_layout *layout, esk_layout_set set, const esk_site *site, const esk_xy *corners,
                        size_t count, esk_plot_use use);

#endif
