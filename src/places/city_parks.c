// The blocks of a city that stay open: a square at its heart, parks spread among its homes, and greens on the scraps
// that are too small to build on.
#include "places/city_plan.h"

/// No block with more corners than this, once its straight sides are single, stays open.
#define MOST_PARK_CORNERS 64

/// A corner that is within this many metres of the line past it is none.
#define PARK_SLACK 0.25

/// In square metres.
#define LARGEST_GREEN 1100

/// The blocks between parks, and between squares, at least.
#define PARK_SPACING 4.0
#define SQUARE_SPACING 4.2

typedef struct block_facts {
    double widest; ///< Of the roads around it.
    bool is_unfit; ///< It has a bridge for a side, or a dead end.
} block_facts;

typedef ESK_ARRAY(esk_xy) open_places;

static esk_polygon simplify_block(esk_polygon block, esk_xy room[MOST_PARK_CORNERS]) {
    size_t count = 0;
    for (size_t from = 0, to; from < block.count; from = to) {
        if (count == MOST_PARK_CORNERS)
            return (esk_polygon){room, 0};
        room[count++] = block.corners[from];
        bool is_straight = true;
        for (to = from + 1; to < block.count && is_straight; to += is_straight)
            for (size_t n = from + 1; n <= to; n++)
                is_straight &= esk_distance_to_segment(block.corners[n], block.corners[from],
                                                       esk_corner_after(block, to)) < PARK_SLACK;
    }
    return (esk_polygon){room, count};
}

static bool is_off_the_roads(esk_city *city, esk_polygon plot) {
    const esk_bucket_finds near = esk_search_buckets(&city->edges_near, plot.corners, plot.count, city->widest / 2);
    for (size_t n = 0; n < near.count; n++) {
        const esk_city_span span = esk_city_span_of(city, near.items[n]);
        if (esk_polygon_gap_to_segment(plot, span.a, span.b) < city->edges.items[near.items[n]].way.width / 2)
            return false;
    }
    return true;
}

static esk_status open_block(esk_city *city, size_t block, double widest, esk_plot_use use) {
    esk_xy corners[MOST_PARK_CORNERS], room[2 * MOST_PARK_CORNERS];
    const esk_polygon outline = simplify_block(city->blocks.outlines[block], corners);
    const esk_polygon plot = esk_offset_polygon(outline, -(widest / 2 + 2 * PARK_SLACK), room);
    city->is_open[block] = plot.count > 0 && is_off_the_roads(city, plot);
    if (!city->is_open[block])
        return ESK_OK;
    return esk_lay_plot(city->layout, ESK_LAYOUT_PARKS, city->site, plot.corners, plot.count, use);
}

static bool is_apart_from(const open_places *places, esk_xy at, double distance) {
    for (size_t n = 0; n < places->count; n++)
        if (esk_xy_distance(at, places->items[n]) < distance)
            return false;
    return true;
}

/// The block of middling size that is nearest to the heart; or past the last, if there is none.
static size_t find_main_square(const esk_city *city, const block_facts *facts) {
    size_t best = city->blocks.count;
    double least = 3 * city->rules.block;
    for (size_t n = 0; n < city->blocks.count; n++) {
        const esk_polygon outline = city->blocks.outlines[n];
        const double size = sqrt(esk_polygon_area(outline));
        const double cost = esk_xy_distance(esk_polygon_centre(outline), city->heart) + 2 * fabs(size - 75);
        if (!facts[n].is_unfit && cost < least)
            least = cost, best = n;
    }
    return best;
}

/// Gives the middle of the main square to a church, as large as leaves room to walk round it.
static esk_status keep_lot_for_church(esk_city *city, size_t block) {
    const esk_polygon outline = city->blocks.outlines[block];
    esk_rectangle nave = {.centre = esk_polygon_centre(outline), .along = esk_oriented_bounds(outline).along};
    for (int length = 54; length >= 24; length -= 3) {
        esk_city_lot lot = {.count = 4, .district = ESK_DISTRICT_OLD_TOWN, .is_church = true};
        nave.length = length + 4, nave.width = 0.38 * length + 4;
        if (!esk_polygon_contains(outline, nave.centre) ||
            !is_off_the_roads(city, esk_rectangle_polygon(nave, lot.corners)))
            continue;
        nave.length -= 4, nave.width -= 4;
        esk_rectangle_polygon(nave, lot.corners);
        lot.front = esk_point_between(lot.corners[3], lot.corners[0], 0.5);
        lot.along = esk_xy_towards(lot.corners[3], lot.corners[0]);
        lot.road_level = esk_site_value(city->site, city->site->ground, nave.centre);
        ESK_PUSH(city->lots, city->arena, city->error, lot);
        break;
    }
    return ESK_OK;
}

esk_status esk_choose_city_parks(esk_city *city) {
    const esk_faces *blocks = &city->blocks;
    block_facts *facts;
    ESK_TAKE(facts, blocks->count, city->arena, city->error);
    ESK_TAKE(city->is_open, blocks->count, city->arena, city->error);
    for (size_t half = 0; half < 2 * city->edges.count; half++) {
        const esk_city_way way = city->edges.items[half / 2].way;
        const int32_t block = blocks->left_of[half];
        if (block < 0)
            continue;
        facts[block].widest = ESK_MAX(facts[block].widest, way.width);
        facts[block].is_unfit |= way.is_bridge || block == blocks->left_of[half ^ 1];
    }

    open_places parks = {0}, squares = {0};
    const size_t main_square = find_main_square(city, facts);
    if (main_square < blocks->count) {
        ESK_TRY(open_block(city, main_square, facts[main_square].widest, ESK_PLOT_SQUARE));
        if (city->is_open[main_square] && esk_is_old_town(city, city->heart))
            ESK_TRY(keep_lot_for_church(city, main_square));
        ESK_PUSH(squares, city->arena, city->error, city->heart);
    }
    uint64_t stream = esk_mix(city->site->key);
    const double usual_area = city->rules.block * city->rules.block;
    for (size_t n = 0; n < blocks->count; n++) {
        const double area = esk_polygon_area(blocks->outlines[n]), chance = esk_city_roll(&stream, 0, 1);
        const esk_xy at = esk_polygon_centre(blocks->outlines[n]);
        const bool is_square = esk_is_old_town(city, at)
                                   ? area < 0.6 * usual_area
                                   : esk_city_district(city, at) == ESK_DISTRICT_DOWNTOWN && area < usual_area;
        open_places *others = is_square ? &squares : &parks;
        const bool is_chosen =
            area < 12 * usual_area && chance < (is_square ? 0.5 : 0.12 * area / usual_area) &&
            esk_city_population(city, at) > 0.2 && esk_city_shore(city, at) > 0 &&
            is_apart_from(others, at, (is_square ? SQUARE_SPACING : PARK_SPACING) * city->rules.block);
        if (n == main_square || facts[n].is_unfit || !(is_chosen || area < LARGEST_GREEN))
            continue;
        ESK_TRY(open_block(city, n, facts[n].widest, is_square ? ESK_PLOT_SQUARE : ESK_PLOT_PARK));
        if (is_chosen && city->is_open[n])
            ESK_PUSH(*others, city->arena, city->error, at);
    }
    return ESK_OK;
}
