// The attributes of the features that places are made of, in the order that they are stored; and the
// words for those that are classes, in the order of <esker/places.h>.
#ifndef ESK_PLACES_ATTRIBUTES_H
#define ESK_PLACES_ATTRIBUTES_H

#include <esker/places.h>

enum { ESK_SITE_RANK, ESK_SITE_POPULATION, ESK_SITE_RADIUS, ESK_SITE_KIND, ESK_SITE_ATTRIBUTES };
static const char *const esk_site_attributes[ESK_SITE_ATTRIBUTES] = {"rank", "population", "radius", "kind"};

enum { ESK_WAY_WIDTH, ESK_WAY_CLASS, ESK_WAY_BRIDGE, ESK_WAY_PAVED, ESK_WAY_ATTRIBUTES };
static const char *const esk_way_attributes[ESK_WAY_ATTRIBUTES] = {"width", "class", "bridge", "paved"};

enum {
    ESK_HOUSE_KIND,
    ESK_HOUSE_STYLE,
    ESK_HOUSE_STOREYS,
    ESK_HOUSE_HEIGHT, ///< From the floor to the eaves.
    ESK_HOUSE_BASE,   ///< How far below the floor the walls go, to reach the lowest ground under them.
    ESK_HOUSE_ROOF,
    ESK_HOUSE_FACING, ///< From the middle towards the door, in degrees anticlockwise from east.
    ESK_HOUSE_RISE,   ///< How far above the floor the ground is, on the high side.
    ESK_HOUSE_UPHILL, ///< Towards that side.
    ESK_HOUSE_ATTRIBUTES
};
static const char *const esk_house_attributes[ESK_HOUSE_ATTRIBUTES] = {"kind", "style",  "storeys", "height", "base",
                                                                       "roof", "facing", "rise",    "uphill"};

enum { ESK_PLOT_USE, ESK_PLOT_ATTRIBUTES };
static const char *const esk_plot_attributes[ESK_PLOT_ATTRIBUTES] = {"use"};

static const char *const esk_rank_words[] = {"hamlet", "village", "town", "city", NULL};
static const char *const esk_site_kind_words[] = {"farming", "fishing", "mountain", "fortified", NULL};
static const char *const esk_road_class_words[] = {"highway", "country", "street", "lane", NULL};
static const char *const esk_paving_words[] = {"earth", "cobbles", "asphalt", NULL};
static const char *const esk_house_kind_words[] = {"house", "barn", "hut",  "church",     "tower",  "wall",  "gate",
                                                   "keep",  "pier", "shop", "apartments", "office", "works", NULL};
static const char *const esk_house_style_words[] = {"farming",  "fishing", "mountain", "fortified",
                                                    "old_town", "modern",  NULL};
static const char *const esk_roof_words[] = {"flat", "gabled", "hipped", "spire", "battlements", NULL};
static const char *const esk_plot_use_words[] = {"yard", "field", "pasture", "park", "square", NULL};

#endif
