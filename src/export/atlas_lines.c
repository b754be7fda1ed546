// An atlas's rivers and roads, and from close by, its fields and buildings.
#include "export/atlas.h"
#include "scene/open_rivers.h"

#include <string.h>

/// In units.
#define THINNEST_RIVER 0.6
#define THICKEST_RIVER 2.7
#define RIVER_SPACING 85.0 ///< The least, on average.
#define ROAD_DASH 3.6
#define ROAD_DASH_GAP 2.6
#define WIDEST_SIGNED_TOWN 70.0

/// A river is left undrawn in water that is this many units from any shore.
#define OPEN_WATER 0.6

#define ROAD_INK 0x7c3420U

/// A layer's features on the page. If the world lacks the layer there are none.
typedef struct atlas_set {
    const esk_layer *layer;
    esk_features *found;
} atlas_set;

static esk_status find_atlas_set(const esk_atlas *atlas, const char *name, esk_shape shape, atlas_set *set) {
    const esk_map_subject *subject = &atlas->subject;
    *set = (atlas_set){esk_features_called(subject->world, name, shape), NULL};
    const esk_grid sought =
        strcmp(name, "rivers") == 0 ? subject->window : esk_grid_for_places(subject->world, subject->window);
    return set->layer ? esk_find_around_grid(subject->world, set->layer, &sought, 0, &set->found, atlas->art->error)
                      : ESK_OK;
}

static double atlas_attribute(const atlas_set *set, size_t n, const char *name, double usual) {
    return esk_layer_attribute_or(set->layer, esk_feature_at(set->found, n), name, usual);
}

typedef enum line_manner { LINE_WHOLE, LINE_DASHED, LINE_ON_LAND } line_manner;

/// Goes along a line, lifting and lowering the pen.
typedef struct line_walk {
    const esk_atlas *atlas;
    line_manner manner;
    bool is_down;
    double left; ///< Of this dash or gap, in pixels.
    bool is_gap;
} line_walk;

static void walk_stretch(line_walk *walk, esk_xy from, esk_xy to, bool is_drawn) {
    if (is_drawn && !walk->is_down)
        esk_move_to(walk->atlas->art, from);
    if (is_drawn)
        esk_line_to(walk->atlas->art, to);
    walk->is_down = is_drawn;
}

static void walk_segment(line_walk *walk, esk_xy from, esk_xy to) {
    const esk_atlas *atlas = walk->atlas;
    if (walk->manner == LINE_ON_LAND) {
        const int pieces = 1 + (int)(esk_xy_distance(from, to) / (3 * atlas->unit));
        for (int n = 0; n < pieces; n++) {
            const esk_xy start = esk_point_between(from, to, (double)n / pieces);
            walk_stretch(walk, start, esk_point_between(from, to, (n + 1.0) / pieces),
                         esk_atlas_value(atlas, atlas->land.shore, start) > -OPEN_WATER ||
                             esk_atlas_value(atlas, atlas->land.dryness, start) > 0.4);
        }
        return;
    }
    while (walk->manner == LINE_DASHED && esk_xy_distance(from, to) > walk->left) {
        const esk_xy end = esk_xy_moved(from, esk_xy_towards(from, to), walk->left);
        walk_stretch(walk, from, end, !walk->is_gap);
        walk->is_gap = !walk->is_gap, from = end;
        walk->left = (walk->is_gap ? ROAD_DASH_GAP : ROAD_DASH) * atlas->unit;
    }
    walk->left -= esk_xy_distance(from, to);
    walk_stretch(walk, from, to, !walk->is_gap);
}

/// Leaves out what is off the page, and vertices that are too near the last to show.
static void trace_atlas_line(const esk_atlas *atlas, const esk_feature *line, line_manner manner) {
    const esk_grid *window = &atlas->subject.window;
    line_walk walk = {atlas, manner, .left = ROAD_DASH * atlas->unit / 2};
    esk_xy last = esk_spot_on_page(window, line->vertices[0]);
    for (size_t n = 1; n < line->vertex_count; n++) {
        const esk_xy next = esk_spot_on_page(window, line->vertices[n]);
        if (n + 1 < line->vertex_count && esk_xy_distance(last, next) < atlas->unit)
            continue;
        esk_xy from = last, to = next;
        if (esk_cut_to_frame(atlas->room.page, &from, &to))
            walk_segment(&walk, from, to);
        walk.is_down &= to.x == next.x && to.y == next.y;
        last = next;
    }
}

/// The length on the page, in units, of the rivers that are at least so wide.
static double length_of_rivers(const esk_atlas *atlas, const atlas_set *rivers, double least) {
    double length = 0;
    for (size_t n = 0; n < esk_feature_count(rivers->found); n++) {
        const esk_feature *river = esk_feature_at(rivers->found, n);
        esk_xy from = esk_spot_on_page(&atlas->subject.window, river->vertices[0]);
        esk_xy to = esk_spot_on_page(&atlas->subject.window, river->vertices[river->vertex_count - 1]);
        if (atlas_attribute(rivers, n, "width", 0) >= least && esk_cut_to_frame(atlas->room.page, &from, &to))
            length += esk_xy_distance(from, to);
    }
    return length / atlas->unit;
}

/// The width of the least rivers that can be drawn without crowding the land.
static double least_river_width(const esk_atlas *atlas, const atlas_set *rivers, double widest) {
    const esk_value_sheet *sheet = &atlas->land.sheet;
    double area = 0, low = 0, high = widest;
    for (int n = 0; n < sheet->width * sheet->height; n++)
        area += atlas->land.dryness[n];
    const double most = area * (sheet->step / atlas->unit) * (sheet->step / atlas->unit) / RIVER_SPACING;
    if (length_of_rivers(atlas, rivers, 0) <= most)
        return 0;
    for (int halvings = 0; halvings < 12; halvings++)
        *(length_of_rivers(atlas, rivers, (low + high) / 2) > most ? &low : &high) = (low + high) / 2;
    return high;
}

/// Joins up pieces from `*next` on, as far as they follow one another. `vertices` has room for two a piece.
static esk_feature join_river_pieces(const esk_river_pieces *pieces, size_t *next, esk_vertex *vertices) {
    const esk_river_piece *piece = &pieces->items[*next];
    size_t last = 1;
    vertices[0] = piece->from, vertices[1] = piece->to;
    for (piece++; ++*next < pieces->count && piece->river == piece[-1].river; piece++) {
        if (piece->from.x != piece[-1].to.x || piece->from.y != piece[-1].to.y)
            break;
        last += piece->segment != piece[-1].segment;
        vertices[last] = piece->to;
    }
    return (esk_feature){.vertices = vertices, .vertex_count = last + 1};
}

/// The widest in view is the thickest, and none is thinner than it truly is.
static esk_status ink_open_rivers(esk_atlas *atlas, const atlas_set *rivers, esk_arena *scratch) {
    const esk_grid *window = &atlas->subject.window;
    esk_river_pieces pieces;
    esk_vertex *vertices;
    ESK_TRY(esk_cut_open_rivers(atlas->subject.world, rivers->found, window, 1, scratch, &pieces, atlas->art->error));
    ESK_TAKE_RAW(vertices, 2 * pieces.count, scratch, atlas->art->error);
    double widest = DBL_MIN;
    for (size_t n = 0; n < esk_feature_count(rivers->found); n++)
        widest = ESK_MAX(widest, atlas_attribute(rivers, n, "width", 0));
    const double narrowest = widest > DBL_MIN ? least_river_width(atlas, rivers, widest) : 0;
    for (size_t next = 0; next < pieces.count;) {
        const double metres = ESK_MAX(esk_layer_attribute_or(rivers->layer, pieces.items[next].river, "width", 0), 0);
        const esk_feature run = join_river_pieces(&pieces, &next, vertices);
        if (metres < narrowest)
            continue;
        const double least = THINNEST_RIVER + (THICKEST_RIVER - THINNEST_RIVER) * metres / widest;
        const double width = esk_clamp(metres / window->step, least * atlas->unit, 2 * THICKEST_RIVER * atlas->unit);
        esk_begin_mark(atlas->art, esk_line_pen(ESK_ATLAS_RIVER, 1, width));
        trace_atlas_line(atlas, &run, LINE_ON_LAND);
        esk_claim_feature(&atlas->room, window, &run);
    }
    return ESK_OK;
}

esk_status esk_ink_atlas_rivers(esk_atlas *atlas) {
    atlas_set rivers;
    ESK_TRY(find_atlas_set(atlas, "rivers", ESK_SHAPE_LINE, &rivers));
    esk_arena scratch = {.memory = atlas->art->arena->memory};
    const esk_status status = ink_open_rivers(atlas, &rivers, &scratch);
    esk_arena_clear(&scratch);
    esk_features_destroy(rivers.found);
    return status;
}

static esk_status ink_atlas_outlines(const esk_atlas *atlas, const char *name, esk_pen pen) {
    atlas_set set;
    ESK_TRY(find_atlas_set(atlas, name, ESK_SHAPE_POLYGON, &set));
    const esk_grid *window = &atlas->subject.window;
    for (size_t n = 0; n < esk_feature_count(set.found); n++) {
        const esk_feature *polygon = esk_feature_at(set.found, n);
        esk_pen own = pen;
        own.fill.opacity *= atlas_attribute(&set, n, "use", -1) == ESK_PLOT_FIELD ? 2.5F : 1;
        esk_begin_mark(atlas->art, own);
        esk_frame bounds = {DBL_MAX, DBL_MAX, -DBL_MAX, -DBL_MAX};
        for (size_t k = 0, ring = 0; k < polygon->vertex_count; k++) {
            const bool ends_ring = k == polygon->ring_ends[ring];
            const esk_xy at = esk_spot_on_page(window, polygon->vertices[k]);
            (k == 0 || ends_ring ? esk_move_to : esk_line_to)(atlas->art, at);
            bounds = esk_frame_around(bounds, (esk_frame){at.x, at.y, at.x, at.y}), ring += ends_ring;
        }
        esk_claim_room(&atlas->room, bounds, ESK_ROOM_FOOT | ESK_ROOM_BODY);
    }
    esk_features_destroy(set.found);
    return ESK_OK;
}

/// From close by a road has its true width between two lines, all of which go under all of the surfaces.
static void ink_close_roads(const esk_atlas *atlas, const atlas_set *roads) {
    for (int coat = 0; coat < 2; coat++) {
        for (size_t n = 0; n < esk_feature_count(roads->found); n++) {
            const double width = esk_clamp(atlas_attribute(roads, n, "width", 5) / atlas->subject.window.step,
                                           atlas->unit, 40 * atlas->unit);
            esk_begin_mark(atlas->art, coat == 0 ? esk_line_pen(ESK_ATLAS_INK, 1, width + 1.2 * atlas->unit)
                                                 : esk_line_pen(0xf8efd6, 1, width));
            trace_atlas_line(atlas, esk_feature_at(roads->found, n), LINE_WHOLE);
        }
    }
}

/// The town whose sign stands for all that is at a vertex; or NULL.
static const esk_town_label *sign_over(const esk_atlas *atlas, const esk_town_labels *towns, esk_vertex vertex) {
    const esk_xy at = esk_spot_on_page(&atlas->subject.window, vertex);
    for (size_t n = 0; n < towns->count; n++) {
        const esk_town_label *town = &towns->items[n];
        if (town->rank >= ESK_RANK_TOWN && town->radius < WIDEST_SIGNED_TOWN * atlas->unit &&
            esk_xy_distance(at, town->at) <= town->radius)
            return town;
    }
    return NULL;
}

/// A town's own roads are left to its sign, and those that end in it run on to that.
static void ink_far_road(const esk_atlas *atlas, const esk_town_labels *towns, const esk_feature *road,
                         bool is_highway) {
    const esk_vertex ends[] = {road->vertices[0], road->vertices[road->vertex_count - 1]};
    const esk_town_label *signs[] = {sign_over(atlas, towns, ends[0]), sign_over(atlas, towns, ends[1])};
    if (signs[0] && signs[0] == signs[1])
        return;
    const line_manner manner = is_highway ? LINE_WHOLE : LINE_DASHED;
    esk_begin_mark(atlas->art, esk_line_pen(ROAD_INK, 1, (is_highway ? 1.45 : 1.15) * atlas->unit));
    trace_atlas_line(atlas, road, manner);
    for (int end = 0; end < 2; end++)
        if (signs[end])
            walk_segment(&(line_walk){.atlas = atlas, .manner = manner},
                         esk_spot_on_page(&atlas->subject.window, ends[end]), signs[end]->at);
}

/// From afar a highway is a line, a country road is dashes, and there are no streets.
static void ink_far_roads(const esk_atlas *atlas, const esk_town_labels *towns, const atlas_set *roads) {
    for (size_t n = 0; n < esk_feature_count(roads->found); n++) {
        const double road_class = atlas_attribute(roads, n, "class", ESK_ROAD_COUNTRY);
        if (road_class < ESK_ROAD_STREET)
            ink_far_road(atlas, towns, esk_feature_at(roads->found, n), road_class == ESK_ROAD_HIGHWAY);
    }
}

esk_status esk_ink_atlas_roads(esk_atlas *atlas, const esk_town_labels *towns, bool is_close) {
    static const char *const plots[] = {"parcels", "lots", "parks"};
    const esk_pen plot = {.fill = {0xc0a048, 0.14F}, .line = {ESK_ATLAS_SHADE, 0.7F}, .width = 0.55 * atlas->unit};
    const esk_pen building = {.fill = {ESK_ATLAS_RED, 1}, .line = {ESK_ATLAS_INK, 1}, .width = 0.55 * atlas->unit};
    for (size_t n = 0; is_close && n < ESK_COUNT(plots); n++)
        ESK_TRY(ink_atlas_outlines(atlas, plots[n], plot));
    atlas_set roads;
    ESK_TRY(find_atlas_set(atlas, "roads", ESK_SHAPE_LINE, &roads));
    if (is_close)
        ink_close_roads(atlas, &roads);
    else
        ink_far_roads(atlas, towns, &roads);
    for (size_t n = 0; n < esk_feature_count(roads.found); n++)
        esk_claim_feature(&atlas->room, &atlas->subject.window, esk_feature_at(roads.found, n));
    esk_features_destroy(roads.found);
    return is_close ? ink_atlas_outlines(atlas, "buildings", building) : ESK_OK;
}
