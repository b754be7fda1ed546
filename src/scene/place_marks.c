#include "scene/place_marks.h"

#include "base/hash.h"
#include "base/maths.h"

#include <esker/places.h>

#include <string.h>

/// In metres. With the next, they bound how far around a tile features are sought.
#define WIDEST_ROAD 60.0
#define LONGEST_SHADOW 24.0

/// In pixels: the most that casings, parapets and the like add.
#define PLACE_TRIMMINGS 12.0

/// Past this many metres a pixel, buildings and plots would not even tint a map, and are not sought.
#define COARSEST_TOWN_STEP 64.0

/// Nor are they past this in an endless world, where a map may hold any number of roads to route. There the roads are
/// then sought at this many times the map's detail.
#define COARSEST_ENDLESS_TOWN_STEP 40.0
#define ENDLESS_ROAD_DETAIL 4

/// What is a fraction of a pixel wide still tints it, so up to those steps places are sought at this share of the map's
/// detail.
#define PLACE_DETAIL 0.25

/// A building's shadow, as a share of its height, to the east and to the south.
#define SHADOW_LEAN 0.28

/// One layer's features, on their way into an artwork.
typedef struct place_batch {
    esk_artwork *art;
    const esk_grid *tile;
    const esk_layer *layer;
    const esk_features *found;
    bool is_lit;
} place_batch;

typedef struct road_look {
    uint32_t surface, casing;
    double usual_width;  ///< In metres.
    double least_pixels; ///< Its surface is drawn no thinner.
    double fading_step;  ///< From this many metres a pixel it is, in proportion.
} road_look;

static const road_look road_looks[] = {
    [ESK_ROAD_HIGHWAY] = {0xf2b566, 0x7a4a22, 9, 1.7, 400},
    [ESK_ROAD_COUNTRY] = {0xf7e7b0, 0x6e5a38, 6, 1.2, 100},
    [ESK_ROAD_STREET] = {0xf6f2ea, 0x77706a, 6, 0.8, 8},
    [ESK_ROAD_LANE] = {0xe6d6b2, 0x7d6a4a, 3, 0.8, 6},
};

static esk_interval side_with_margin(int64_t first, int count, double step, double offset, double margin) {
    return (esk_interval){ESK_MAX((double)(first - 1) * step + offset - margin, -ESK_MAX_COORDINATE),
                          ESK_MIN((double)(first + count) * step + offset + margin, ESK_MAX_COORDINATE)};
}

esk_status esk_find_around_grid(const esk_world *world, const esk_layer *layer, const esk_grid *grid, double margin,
                                esk_features **found, esk_error *error) {
    const esk_area_query query = {.size = sizeof query,
                                  .x = side_with_margin(grid->i0, grid->nx, grid->step, grid->x_offset, margin),
                                  .y = side_with_margin(grid->j0, grid->ny, grid->step, grid->y_offset, margin),
                                  .detail = grid->detail,
                                  .progress = grid->progress,
                                  .cached_only = grid->cached_only};
    return esk_find_features(world, layer->name, &query, found, error);
}

static bool shows_towns(const esk_world *world, const esk_grid *grid) {
    return grid->step <= (esk_world_describe(world)->has_extent ? COARSEST_TOWN_STEP : COARSEST_ENDLESS_TOWN_STEP);
}

esk_grid esk_grid_for_places(const esk_world *world, esk_grid grid) {
    if (!shows_towns(world, &grid) && !esk_world_describe(world)->has_extent)
        grid.detail *= ENDLESS_ROAD_DETAIL;
    return grid;
}

double esk_layer_attribute_or(const esk_layer *layer, const esk_feature *feature, const char *name, double usual) {
    for (size_t n = 0; n < layer->attribute_count; n++)
        if (strcmp(layer->attribute_names[n], name) == 0 && isfinite(feature->attributes[n]))
            return feature->attributes[n];
    return usual;
}

/// An attribute that picks one of `count` things. Any other value picks the usual one.
static size_t place_choice(const place_batch *batch, const esk_feature *feature, const char *name, size_t usual,
                           size_t count) {
    const double value = esk_layer_attribute_or(batch->layer, feature, name, -1);
    return value >= 0 && value < (double)count ? (size_t)value : usual;
}

static esk_xy corner_of(const place_batch *batch, const esk_feature *feature, size_t index) {
    return esk_spot_on_grid(batch->tile, feature->vertices[index]);
}

/// A line, or all of a polygon's rings.
static void mark_feature(const place_batch *batch, const esk_feature *feature, esk_pen pen) {
    esk_begin_mark(batch->art, pen);
    for (size_t n = 0, ring = 0; n < feature->vertex_count; n++) {
        const bool ends_ring = ring < feature->ring_count && n == feature->ring_ends[ring];
        ring += ends_ring;
        (n == 0 || ends_ring ? esk_move_to : esk_line_to)(batch->art, corner_of(batch, feature, n));
    }
}

/// Plots are translucent, so that the relief shows through. Each use has a few colours, and a fence or a hedge.
static void mark_plots(const place_batch *batch) {
    static const struct {
        uint32_t colors[4], edge;
        double edge_width; ///< In metres.
    } looks[] = {
        [ESK_PLOT_YARD] = {{0xb9c48c, 0xc3c795, 0xb0bf88, 0xc8c49c}, 0x6f6a4c, 0.4},
        [ESK_PLOT_FIELD] = {{0xe3cb78, 0xb99a66, 0xc9cc74, 0xd8b965}, 0x4a6234, 1.5},
        [ESK_PLOT_PASTURE] = {{0x9cc26c, 0x8fba68, 0xa8c878, 0x96b862}, 0x4a6234, 1.2},
        [ESK_PLOT_PARK] = {{0x6fb864, 0x6fb864, 0x76bb68, 0x76bb68}, 0x3d7440, 0.8},
        [ESK_PLOT_SQUARE] = {{0xf0e8d8, 0xf0e8d8, 0xe9e0ce, 0xe9e0ce}, 0x8a8072, 0.4},
    };
    const size_t usual = strcmp(batch->layer->name, "parks") == 0 ? ESK_PLOT_PARK : ESK_PLOT_YARD;
    for (size_t n = 0; n < esk_feature_count(batch->found); n++) {
        const esk_feature *plot = esk_feature_at(batch->found, n);
        const size_t use = place_choice(batch, plot, "use", usual, ESK_COUNT(looks));
        const double width = ESK_MIN(looks[use].edge_width / batch->tile->step, PLACE_TRIMMINGS);
        mark_feature(
            batch, plot,
            (esk_pen){.fill = {looks[use].colors[esk_mix(plot->id) % 4], use == ESK_PLOT_SQUARE ? 0.9F : 0.66F},
                      .line = {looks[use].edge, 0.7F},
                      .width = sqrt(width * ESK_MAX(width, 0.6))});
    }
}

/// A bridge's parapet, `aside` pixels to the right of its centre line, with ends that splay as on any map.
static void trace_parapet(const place_batch *batch, const esk_feature *road, double aside) {
    const double splay = esk_clamp(0.6 * fabs(aside), 1.2, PLACE_TRIMMINGS / 3);
    for (size_t n = 0, last = road->vertex_count - 1; n <= last; n++) {
        const esk_xy a = corner_of(batch, road, n - (n > 0)), b = corner_of(batch, road, n + (n < last));
        const esk_xy ahead = esk_xy_towards(a, b), middle = corner_of(batch, road, n);
        const esk_xy side = {middle.x - ahead.y * aside, middle.y + ahead.x * aside};
        const double along = n == 0 ? -splay : splay, out = aside < 0 ? -splay : splay;
        const esk_xy tip = {side.x + ahead.x * along - ahead.y * out, side.y + ahead.y * along + ahead.x * out};
        if (n == 0)
            esk_move_to(batch->art, tip);
        esk_line_to(batch->art, side);
        if (n == last)
            esk_line_to(batch->art, tip);
    }
}

typedef enum road_coat { ROAD_CASING, ROAD_SURFACE, ROAD_PARAPETS, ROAD_COATS } road_coat;

static void mark_road(const place_batch *batch, const esk_feature *road, const road_look *look, road_coat coat) {
    const double step = batch->tile->step, boldness = ESK_MIN(look->fading_step / step, 1);
    const double metres =
        esk_clamp(esk_layer_attribute_or(batch->layer, road, "width", look->usual_width), 0, WIDEST_ROAD);
    const double width = ESK_MAX(metres / step, look->least_pixels * boldness);
    if (coat == ROAD_CASING)
        mark_feature(batch, road, esk_line_pen(look->casing, 0.8F, width + 1.4 * boldness));
    if (coat == ROAD_SURFACE)
        mark_feature(batch, road, esk_line_pen(look->surface, 1, width));
    if (coat == ROAD_PARAPETS && esk_layer_attribute_or(batch->layer, road, "bridge", 0) != 0) {
        const double line = esk_clamp(0.7 / step, boldness, PLACE_TRIMMINGS / 3);
        esk_begin_mark(batch->art, esk_line_pen(0x2c2622, 1, line));
        trace_parapet(batch, road, (width + line) / 2);
        trace_parapet(batch, road, -(width + line) / 2);
    }
}

/// Every casing goes under every surface, so that junctions are open; and a greater road goes over a lesser.
static void mark_roads(const place_batch *batch) {
    for (int coat = 0; coat < ROAD_COATS; coat++)
        for (size_t rank = ESK_COUNT(road_looks); rank-- > 0;)
            for (size_t n = 0; n < esk_feature_count(batch->found); n++) {
                const esk_feature *road = esk_feature_at(batch->found, n);
                if (place_choice(batch, road, "class", ESK_ROAD_COUNTRY, ESK_COUNT(road_looks)) == rank)
                    mark_road(batch, road, &road_looks[rank], (road_coat)coat);
            }
}

/// The walls that face away from the sun, swept along its rays.
static void mark_shadow(const place_batch *batch, const esk_feature *building) {
    const double metres =
        esk_clamp(SHADOW_LEAN * esk_layer_attribute_or(batch->layer, building, "height", 6), 0, LONGEST_SHADOW);
    const double shift = metres / batch->tile->step;
    esk_begin_mark(batch->art, esk_fill_pen(0x141c30, 0.34F));
    for (size_t n = 1; n < building->ring_ends[0]; n++) {
        const esk_xy a = corner_of(batch, building, n - 1), b = corner_of(batch, building, n);
        if (b.x - a.x > b.y - a.y)
            esk_trace_ring(batch->art, (const esk_xy[]){a, b, {b.x + shift, b.y + shift}, {a.x + shift, a.y + shift}},
                           4);
    }
}

/// Lights or shades one face of a roof, by the way that its eaves, from the first spot to the second, look.
static void mark_roof_face(const place_batch *batch, const esk_xy face[4]) {
    const double dx = face[1].x - face[0].x, dy = face[1].y - face[0].y;
    const double sun = (dy - dx) / ESK_MAX(sqrt(2 * (dx * dx + dy * dy)), 1e-9);
    esk_begin_mark(batch->art, sun > 0 ? esk_fill_pen(0xfff0d8, (float)(0.3 * sun))
                                       : esk_fill_pen(0x1c1428, (float)(0.08 - 0.26 * sun)));
    esk_trace_ring(batch->art, face, 4);
}

/// For a footprint of four corners. The ridge runs along its longer sides.
static void mark_pitched_roof(const place_batch *batch, const esk_feature *building, size_t roof) {
    double sides[2];
    for (size_t n = 0; n < 2; n++)
        sides[n] = esk_xy_distance(corner_of(batch, building, n), corner_of(batch, building, n + 1));
    const size_t first = sides[1] > sides[0];
    if (sides[1 - first] < 1.5)
        return;
    esk_xy eaves[4];
    for (size_t n = 0; n < 4; n++)
        eaves[n] = corner_of(batch, building, (first + n) % 4);
    const double hip = roof == ESK_ROOF_SPIRE ? 0.5 : (roof == ESK_ROOF_HIPPED) * sides[1 - first] / (2 * sides[first]);
    const esk_xy near = esk_point_between(eaves[3], eaves[0], 0.5), far = esk_point_between(eaves[1], eaves[2], 0.5);
    const esk_xy start = esk_point_between(near, far, hip), end = esk_point_between(far, near, hip);
    const esk_xy ridge[] = {start, end, end, start};
    const size_t stride = hip > 0 ? 1 : 2; // A gable has no face.
    for (size_t n = 0; n < 4; n += stride)
        mark_roof_face(batch, (const esk_xy[]){eaves[n], eaves[(n + 1) % 4], ridge[(n + 1) % 4], ridge[n]});
}

static void mark_building(const place_batch *batch, const esk_feature *building) {
    static const uint32_t colors[][2] = {
        [ESK_BUILDING_HOUSE] = {0xc0603f, 0xb5573e},      [ESK_BUILDING_BARN] = {0x9c7448, 0x8f6b45},
        [ESK_BUILDING_HUT] = {0xb08d52, 0xa5834e},        [ESK_BUILDING_CHURCH] = {0x56607c, 0x56607c},
        [ESK_BUILDING_TOWER] = {0x6c6a68, 0x6c6a68},      [ESK_BUILDING_WALL] = {0x85817a, 0x85817a},
        [ESK_BUILDING_GATE] = {0x5c5854, 0x5c5854},       [ESK_BUILDING_KEEP] = {0x66646a, 0x66646a},
        [ESK_BUILDING_PIER] = {0x8a6840, 0x8a6840},       [ESK_BUILDING_SHOP] = {0xcf7d48, 0xc4704a},
        [ESK_BUILDING_APARTMENTS] = {0xb88a76, 0xab8272}, [ESK_BUILDING_OFFICE] = {0x93a3b4, 0x8594a8},
        [ESK_BUILDING_WORKS] = {0xa39ca6, 0x98939a},
    };
    const size_t kind = place_choice(batch, building, "kind", ESK_BUILDING_HOUSE, ESK_COUNT(colors));
    mark_feature(batch, building,
                 (esk_pen){.fill = {colors[kind][esk_mix(building->id) % 2], 1},
                           .line = {0x40261e, 0.8F},
                           .width = ESK_MIN(0.5 / batch->tile->step, 1.2)});
    const size_t roof = place_choice(batch, building, "roof", ESK_ROOF_GABLED, ESK_ROOF_BATTLEMENTS + 1);
    if (batch->is_lit && building->vertex_count == 5 && roof != ESK_ROOF_FLAT && roof != ESK_ROOF_BATTLEMENTS)
        mark_pitched_roof(batch, building, roof);
}

static void mark_buildings(const place_batch *batch) {
    for (size_t n = 0; batch->is_lit && n < esk_feature_count(batch->found); n++)
        mark_shadow(batch, esk_feature_at(batch->found, n));
    for (size_t n = 0; n < esk_feature_count(batch->found); n++)
        mark_building(batch, esk_feature_at(batch->found, n));
}

esk_status esk_mark_places(const esk_map_subject *subject, const esk_grid *tile, esk_artwork *art) {
    static const struct {
        const char *name;
        esk_shape shape;
        void (*mark)(const place_batch *batch);
    } layers[] = {{"parcels", ESK_SHAPE_POLYGON, mark_plots},
                  {"lots", ESK_SHAPE_POLYGON, mark_plots},
                  {"parks", ESK_SHAPE_POLYGON, mark_plots},
                  {"roads", ESK_SHAPE_LINE, mark_roads},
                  {"buildings", ESK_SHAPE_POLYGON, mark_buildings}};
    const bool has_towns = shows_towns(subject->world, tile);
    esk_grid sought = esk_grid_for_places(subject->world, *tile);
    sought.detail *= has_towns ? PLACE_DETAIL : 1;
    const double margin = ESK_MAX(WIDEST_ROAD / 2, LONGEST_SHADOW) + PLACE_TRIMMINGS * tile->step;
    for (size_t n = 0; n < ESK_COUNT(layers) && art->status == ESK_OK; n++) {
        const esk_layer *layer = esk_features_called(subject->world, layers[n].name, layers[n].shape);
        if (!layer || (subject->style.is_bare && layers[n].mark != mark_plots) ||
            (layers[n].shape == ESK_SHAPE_POLYGON && !has_towns))
            continue;
        esk_features *found;
        ESK_TRY(esk_find_around_grid(subject->world, layer, &sought, margin, &found, art->error));
        layers[n].mark(&(place_batch){art, tile, layer, found, subject->style.exaggeration > 0});
        esk_features_destroy(found);
    }
    return art->status;
}
