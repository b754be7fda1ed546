// Settlements and the roads between them, held to their promises on several sorts of land. With a number, it tries that
// many seeds on each; with a second, it starts from that one.
#include "geometry/plane.h"
#include "geometry/polylines.h"
#include "places/attributes.h"
#include "support/features.h"
#include "support/laws.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_ROADS 1024
#define EVERYWHERE ((esk_interval){-2e4, 2e4})

#define NETWORK                                                                         \
    "\ntowns = settlements(on: land, water: water, spacing: 600m)\n"                    \
    "net = highways(on: land, water: water, between: towns, reach: 1200m, grade: 9%)\n" \
    "roads = net.roads; height = net.height\n"

/// Dry hills, steep ones with lakes, and an eroded island with rivers.
static const char *const lands[] = {
    "water = 0; land = 200m + 50m * perlin(wavelength: 1500m, octaves: 4)",
    "water = 0; land = 60m + 190m * perlin(wavelength: 1600m, octaves: 4)",
    ("worn = erode(260m * radial(2200m) - 30m, cell: 16m, hardness: 0.2, catchment: 250m)\n"
     "water = worn.water; land = worn.height"),
};

static size_t seeds = 1, first_seed = 0;

typedef struct network {
    esk_world *world;
    esk_features *towns, *roads;
} network;

static network make_network(const char *text) {
    esk_world *world = make_world(text, NULL);
    return (network){world, find_features(world, "towns", EVERYWHERE, EVERYWHERE, 0),
                     find_features(world, "roads", EVERYWHERE, EVERYWHERE, 0)};
}

static void destroy_network(network made) {
    esk_features_destroy(made.towns), esk_features_destroy(made.roads), esk_world_destroy(made.world);
}

static esk_vertex end_of(const esk_feature *road, size_t end) {
    return road->vertices[end * (road->vertex_count - 1)];
}

static bool is_same_vertex(esk_vertex a, esk_vertex b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static void check_towns(network made) {
    for (size_t n = 0; n < esk_feature_count(made.towns); n++) {
        const esk_feature *town = esk_feature_at(made.towns, n);
        const esk_vertex at = town->vertices[0];
        assert_near(at.z, sample_at(made.world, "land", at.x, at.y, 0), 0);
        assert_true(sample_at(made.world, "water", at.x, at.y, 0) <= at.z);
        for (size_t k = 0; k < n; k++) {
            const esk_feature *other = esk_feature_at(made.towns, k);
            assert_true(esk_vertex_distance(at, other->vertices[0]) >=
                        town->attributes[ESK_SITE_RADIUS] + other->attributes[ESK_SITE_RADIUS]);
            assert_string_not_equal(town->name, other->name);
        }
    }
}

/// Returns the number of bridges.
static int check_surfaces(network made, double grade) {
    int bridges = 0;
    for (size_t n = 0; n < esk_feature_count(made.roads); n++) {
        const esk_feature *road = esk_feature_at(made.roads, n);
        const bool is_bridge = road->attributes[ESK_WAY_BRIDGE] != 0;
        bridges += is_bridge;
        for (const esk_vertex *v = road->vertices + 1; v < road->vertices + road->vertex_count; v++) {
            assert_true(fabs(v->z - v[-1].z) <= grade * esk_vertex_distance(v[-1], *v) + 1e-6);
            if (v + 1 < road->vertices + road->vertex_count)
                assert_true(esk_xy_dot(esk_xy_towards(esk_xy_of(v[-1]), esk_xy_of(*v)),
                                       esk_xy_towards(esk_xy_of(*v), esk_xy_of(v[1]))) > 0.5);
            const esk_vertex at = esk_vertex_between(v[-1], *v, 0.5);
            const float water = sample_at(made.world, "water", at.x, at.y, 0);
            assert_true(at.z > water);
            if (is_bridge)
                continue;
            assert_true(sample_at(made.world, "land", at.x, at.y, 0) >= water);
            assert_near(sample_at(made.world, "height", at.x, at.y, 0), at.z,
                        grade * 4); // As two that meet may differ at their edges.
        }
    }
    return bridges;
}

/// Fails if two roads come near, other than just where they meet.
static void check_apart(const esk_feature *a, const esk_feature *b, const esk_features *all) {
    for (size_t m = 1; m < a->vertex_count; m++) {
        for (size_t n = a == b ? m + 8 : 1; n < b->vertex_count; n++) {
            const esk_vertex *p = &a->vertices[m], *q = &b->vertices[n];
            if (fabs(p->x - q->x) > 20 || fabs(p->y - q->y) > 20)
                continue;
            const double gap =
                esk_gap_between_segments(esk_xy_of(p[-1]), esk_xy_of(*p), esk_xy_of(q[-1]), esk_xy_of(*q));
            bool is_by_end = false;
            for (size_t k = 0; gap < 7 && k < 2 * esk_feature_count(all); k++)
                is_by_end |= esk_vertex_distance(*p, end_of(esk_feature_at(all, k / 2), k % 2)) < 24;
            if (gap < 7 && !is_by_end)
                fail_msg("two roads are %g m apart at %g, %g", gap, p->x, p->y);
            assert_true(gap > 0 || ((m == 1 || m + 1 == a->vertex_count) && (n == 1 || n + 1 == b->vertex_count)));
        }
    }
}

static size_t root_of(const size_t *parents, size_t n) {
    while (parents[n] != n)
        n = parents[n];
    return n;
}

static bool is_at_town(network made, esk_vertex at) {
    for (size_t n = 0; n < esk_feature_count(made.towns); n++)
        if (esk_vertex_distance(at, esk_feature_at(made.towns, n)->vertices[0]) == 0)
            return true;
    return false;
}

/// Every road ends at another's end or at a settlement. Returns how many settlements the first road is joined to.
static size_t check_junctions(network made) {
    const size_t count = esk_feature_count(made.roads);
    size_t parents[MOST_ROADS], joined = 0;
    assert_in_range(count, 1, MOST_ROADS);
    for (size_t n = 0; n < count; n++)
        parents[n] = n;
    for (size_t m = 0; m < 2 * count; m++) {
        const esk_vertex at = end_of(esk_feature_at(made.roads, m / 2), m % 2);
        bool goes_on = false;
        for (size_t n = 0; n < 2 * count; n++) {
            if (m == n || !is_same_vertex(at, end_of(esk_feature_at(made.roads, n / 2), n % 2)))
                continue;
            parents[root_of(parents, m / 2)] = root_of(parents, n / 2);
            goes_on = true;
        }
        assert_true(goes_on || is_at_town(made, at));
        for (size_t n = m / 2; m % 2 == 0 && n < count; n++)
            check_apart(esk_feature_at(made.roads, m / 2), esk_feature_at(made.roads, n), made.roads);
    }
    for (size_t k = 0; k < esk_feature_count(made.towns); k++) {
        bool is_joined = false;
        for (size_t n = 0; n < 2 * count; n++)
            is_joined |= root_of(parents, n / 2) == root_of(parents, 0) &&
                         esk_vertex_distance(end_of(esk_feature_at(made.roads, n / 2), n % 2),
                                             esk_feature_at(made.towns, k)->vertices[0]) == 0;
        joined += is_joined;
    }
    return joined;
}

/// A world's seed also picks its land. Returns the number of bridges.
static int check_network(size_t seed) {
    char text[600];
    (void)snprintf(text, sizeof text, "seed = %zu; extent = 3km; %s%s", seed, lands[seed % ESK_COUNT(lands)], NETWORK);
    const network made = make_network(text);
    check_towns(made);
    const int bridges = check_surfaces(made, 0.09);
    assert_true(check_junctions(made) >= (seed % ESK_COUNT(lands) == 0 ? esk_feature_count(made.towns) : 2));
    destroy_network(made);
    return bridges;
}

TEST(roads_keep_their_grade_stay_dry_and_meet_only_at_junctions) {
    int bridges = 0;
    for (size_t n = first_seed * ESK_COUNT(lands); n < (first_seed + seeds) * ESK_COUNT(lands); n++)
        bridges += check_network(n);
    assert_true(bridges > 0);
}

/// Each has a gate that is 26 m or more below or above its settlement, and about 200 m away. The first has a stream
/// between.
TEST(a_road_takes_the_long_way_where_short_cuts_leave_too_much_to_climb) {
    check_network(143), check_network(221);
}

TEST(a_gate_beside_a_steep_stream_is_high_enough_to_bridge_it) {
    esk_world *world = make_world("seed = 184; extent = 3km; hills = 200m + 110m * perlin(1500m, 3)\n"
                                  "across = abs(perlin(700m)); land = hills - smoothstep(0.012, 0, across)\n"
                                  "water = select(across < 0.006, hills - 0.5m, 0)" NETWORK,
                                  NULL);
    esk_features *roads = find_features(world, "roads", (esk_interval){-580, -570}, (esk_interval){-910, -900}, 0);
    double clearance = INFINITY;
    for (size_t n = 0; n < esk_feature_count(roads); n++) {
        const esk_feature *road = esk_feature_at(roads, n);
        for (size_t k = 1; k < road->vertex_count; k++) {
            const esk_vertex at = esk_vertex_between(road->vertices[k - 1], road->vertices[k], 0.5);
            clearance = fmin(clearance, at.z - sample_at(world, "water", at.x, at.y, 0));
        }
    }
    assert_true(clearance > 0.3 && clearance < 2);
    esk_features_destroy(roads);
    esk_world_destroy(world);
}

/// A stream runs north along the edge of a terrace, with its water 3.5 m above the plain to the west.
#define TERRACE                                                                           \
    "extent = 1200m; land = 20m + 4m * smoothstep(-30m, -6m, x) - 1.5m * (abs(x) < 3m)\n" \
    "water = 23.5m * (abs(x) < 5m); roads = net.roads; height = net.height\n"

TEST(a_road_goes_round_to_bridge_a_river_that_stands_above_its_settlement) {
    for (int away = 16; away <= 34; away += 6) {
        char text[600];
        (void)snprintf(text, sizeof text,
                       TERRACE "towns = points([[-%d, %d], [500, 0]]); net = highways(land, towns, water: water)", away,
                       3 * away);
        const network made = make_network(text);
        assert_int_equal(check_surfaces(made, 0.1), 1);
        assert_int_equal(check_junctions(made), 2);
        destroy_network(made);
    }
}

TEST(a_drawn_road_grows_steeper_rather_than_pass_under_a_river) {
    const network made = make_network(TERRACE "towns = points([[-24, 0], [500, 0]])\n"
                                              "net = road(on: land, water: water, along: line([[-24, 0], [500, 0]]))");
    assert_int_equal(check_surfaces(made, 3.6 / 15), 1); // The last vertex before the water is 15 m or more along.
    destroy_network(made);
}

TEST(a_road_that_ends_on_a_pad_or_crosses_one_leaves_it_level) {
    static const char *const nets[] = {"road(land, line([[-900, 0], [0, 0]]))",
                                       "road(land, line([[0, 0], [700, 300]]))",
                                       "road(land, line([[-900, 20], [900, -20]]))"};
    for (size_t n = 0; n < 2 * ESK_COUNT(nets); n++) {
        const int level = n % 2 ? 88 : 125; // Sunk, or raised.
        char text[600];
        (void)snprintf(text, sizeof text,
                       "land = flatten(100m + 4m * perlin(300m), box([200, 140], at: [0, 0, %d]), falloff: 60m)\n"
                       "water = 0; towns = points([[0, 0]]); net = %s; roads = net.roads; height = net.height",
                       level, nets[n / 2]);
        const network made = make_network(text);
        check_surfaces(made, 0.1);
        for (int x = -100; x <= 100; x += 5)
            for (int y = -70; y <= 70; y += 5)
                assert_near(sample_at(made.world, "height", x, y, 0), level, 0.02);
        destroy_network(made);
    }
}

TEST(settlements_seek_level_ground_by_the_water_and_suit_it) {
    // From west to east: sea, a plain, a hillside, and a cliff.
    esk_world *world = make_world("extent = 12km; towns = settlements(on: land, spacing: 600m)\n"
                                  "land = max(0.01 * x, 20m + 0.2 * (x - 2km), 420m + x - 4km)",
                                  NULL);
    esk_features *towns = find_features(world, "towns", EVERYWHERE, EVERYWHERE, 0);
    int ranks[4] = {0}, kinds[4] = {0};
    for (size_t n = 0; n < esk_feature_count(towns); n++) {
        const esk_feature *town = esk_feature_at(towns, n);
        const double x = town->vertices->x, radius = town->attributes[ESK_SITE_RADIUS];
        const int kind = (int)town->attributes[ESK_SITE_KIND], rank = (int)town->attributes[ESK_SITE_RANK];
        assert_true(x > 0 && x < (rank >= ESK_RANK_TOWN ? 2000 + radius : 4000));
        assert_true(kind != ESK_STYLE_FISHING || x < radius);
        assert_true(kind == ESK_STYLE_MOUNTAIN ? x > 2000 - radius : x < 2000 + radius);
        ranks[rank]++, kinds[kind]++;
    }
    assert_true(ranks[0] > ranks[1] && ranks[1] > ranks[2] && ranks[2] > 0 && ranks[3] > 0);
    assert_true(kinds[0] > 0 && kinds[1] >= 8 && kinds[2] > 0 && kinds[3] > 0);
    esk_features_destroy(towns), esk_world_destroy(world);
}

#define TWO_PLACES                                                                                                  \
    "\ntowns = settlements(on: land, given: join(settlement(\"Åby\", at: [-500m, 0m], rank: town, kind: fishing)," \
    " settlement(\"\", at: [500m, 0m])))\n"                                                                         \
    "roads = net.roads; height = net.height; water = 0; extent = 1600m\n"

static double length_of(const esk_features *roads) {
    double length = 0;
    for (size_t n = 0; n < esk_feature_count(roads); n++)
        for (size_t k = 1; k < esk_feature_at(roads, n)->vertex_count; k++)
            length +=
                esk_vertex_distance(esk_feature_at(roads, n)->vertices[k - 1], esk_feature_at(roads, n)->vertices[k]);
    return length;
}

TEST(a_steep_slope_is_climbed_by_hairpins_between_places_that_keep_their_names) {
    const network made = make_network("land = 400m + 0.35 * x; net = highways(on: land, between: towns)" TWO_PLACES);
    check_towns(made), check_surfaces(made, 0.1);
    assert_int_equal(check_junctions(made), 2);
    assert_in_range(length_of(made.roads), 3500, 5000);
    esk_features *found;
    esk_error error;
    esk_near_query query = ESK_NEAR_QUERY_DEFAULT;
    query.x = -100, query.count = 2;
    ASSERT_OK(esk_find_nearest(made.world, "towns", &query, &found, &error), error);
    assert_string_equal(esk_feature_at(found, 0)->name, "Åby");
    assert_true(esk_feature_at(found, 0)->attributes[ESK_SITE_KIND] == ESK_STYLE_FISHING);
    assert_true(esk_feature_at(found, 1)->attributes[ESK_SITE_KIND] == ESK_STYLE_MOUNTAIN);
    esk_features_destroy(found), destroy_network(made);
}

TEST(a_road_crosses_at_a_pass_or_a_narrows_and_goes_round_a_toll) {
    static const char *const texts[] = {
        "land = 5m + 200m * smoothstep(250m, 0m, abs(x)) * smoothstep(30m, 200m, abs(y - 400m))\n"
        "net = highways(on: land, between: towns)" TWO_PLACES,
        "land = clamp(abs(x) - 10m - abs(y - 400m) / 3, -3m, 2m); net = highways(on: land, between: towns)" TWO_PLACES,
        "land = 5m; net = highways(on: land, between: towns, toll: 50 * (abs(x) < 99m) * (abs(y - 400m) > "
        "40m))" TWO_PLACES,
    };
    for (size_t n = 0; n < ESK_COUNT(texts); n++) {
        const network made = make_network(texts[n]);
        assert_int_equal(check_surfaces(made, 0.1) > 0, n == 1);
        assert_int_equal(check_junctions(made), 2);
        esk_features *found;
        esk_error error;
        const esk_near_query query = {.size = sizeof query, .y = 400, .radius = 60, .count = 1};
        ASSERT_OK(esk_find_nearest(made.world, "roads", &query, &found, &error), error);
        assert_int_equal(esk_feature_count(found), 1);
        esk_features_destroy(found), destroy_network(made);
    }
}

TEST(a_drawn_road_keeps_to_its_line_and_its_grade_and_bridges_a_river) {
    const network made = make_network(
        "land = min(12m + 9m * perlin(wavelength: 90m), abs(x) - 15m); water = 0; towns = points([[-400, 0], [400, "
        "300]])\n"
        "net = road(on: land, along: line([[-400, 0], [400, 0], [400, 0], [400, 300]], width: 9m), grade: 5%, class: "
        "lane)\n"
        "roads = net.roads; height = net.height");
    assert_int_equal(check_surfaces(made, 0.05), 1);
    assert_int_equal(check_junctions(made), 2);
    assert_in_range(length_of(made.roads), 1085, 1099);
    assert_true(esk_feature_at(made.roads, 0)->attributes[ESK_WAY_WIDTH] == 9);
    assert_true(esk_feature_at(made.roads, 0)->attributes[ESK_WAY_CLASS] == ESK_ROAD_LANE);
    assert_true(sample_at(made.world, "height", 14, 0, 0) < 0 && sample_at(made.world, "height", -14, 0, 0) < 0);
    assert_near(sample_at(made.world, "height", -200, 30, 0), sample_at(made.world, "land", -200, 30, 0), 0);
    destroy_network(made);
}

/// Each piece comes from a world of its own, so that nothing is shared through the cache.
TEST(pieces_of_an_endless_world_equal_the_whole) {
    char text[600];
    (void)snprintf(text, sizeof text, "%s%s", lands[1], NETWORK);
    const double edges[] = {-7e8 - 900, -7e8 + 130, -7e8 + 900};
    const esk_interval side = {edges[0], edges[2]};
    esk_world *world = make_world(text, NULL), *pieces[] = {make_world(text, NULL), make_world(text, NULL)};
    for (int set = 0; set < 2; set++) {
        const char *layer = set == 0 ? "roads" : "towns";
        esk_features *whole = find_features(world, layer, side, side, 0), *parts[2];
        size_t found[2] = {0};
        for (int k = 0; k < 2; k++)
            parts[k] = find_features(pieces[k], layer, (esk_interval){edges[k], edges[k + 1]}, side, 0);
        for (size_t n = 0; n < esk_feature_count(whole); n++) {
            const esk_feature *own = esk_feature_at(whole, n);
            assert_true(feature_with_id(parts[0], own->id) || feature_with_id(parts[1], own->id));
            for (int k = 0; k < 2; k++)
                if (feature_with_id(parts[k], own->id))
                    assert_features_equal(own, feature_with_id(parts[k], own->id), ESK_WAY_ATTRIBUTES), found[k]++;
        }
        for (int k = 0; k < 2; k++) {
            assert_true(found[k] > 0 && found[k] == esk_feature_count(parts[k]));
            esk_features_destroy(parts[k]);
        }
        esk_features_destroy(whole);
    }
    esk_world_destroy(world), esk_world_destroy(pieces[0]), esk_world_destroy(pieces[1]);
}

TEST(the_roads_of_settlements_that_are_far_apart_reach_further) {
    const network made = make_network(
        "extent = [9km, 600m]; land = 5m; water = 0; roads = highways(on: land, between: towns, cell: 100m)\n"
        "towns = settlements(on: land, spacing: 7km, density: 0, given: points([[-4km, 0], [4km, 0]]))");
    assert_in_range(length_of(made.roads), 8000, 8800);
    destroy_network(made);
}

TEST(where_nothing_can_be_built_there_is_nothing) {
    static const struct {
        const char *text;
        size_t towns;
    } cases[] = {
        {"extent = 5km; water = 0; land = -5m" NETWORK, 0},
        {"extent = 5km; water = 0; land = 9km + x" NETWORK, 0},
        {"extent = 20m; water = 0; land = 5m" NETWORK, 0},
        {"extent = 5km; water = 0; land = 1e30 * (x + 9km) * 1e30" NETWORK, 0},
        {"land = -5m; net = highways(on: land, between: towns)" TWO_PLACES, 2},
        {"land = 5m + 900m * (x > 9m); net = highways(on: land, between: towns)" TWO_PLACES, 2},
        {"land = 5m; net = highways(on: land, between: towns, reach: 400m)" TWO_PLACES, 2},
        {"towns = points([[5, 5], [5, 5], [6, 5]]); roads = highways(on: 5m, between: towns, reach: 300m)", 3},
        {"towns = points([[5, 5]]); roads = road(on: 5m, along: line([[5, 5], [5, 5]]))", 1},
    };
    for (size_t n = 0; n < ESK_COUNT(cases); n++) {
        const network made = make_network(cases[n].text);
        assert_int_equal(esk_feature_count(made.towns), cases[n].towns);
        assert_int_equal(esk_feature_count(made.roads), 0);
        destroy_network(made);
    }
}

TEST(the_places_that_no_road_reaches_are_listed_as_they_were_given) {
    // One is on a cliff, and one is out of reach.
    const network made = make_network(
        "land = 5m + 900m * (y > 300m); net = highways(on: land, between: towns, reach: 600m); roads = net.roads\n"
        "towns = move(join(settlement(\"Low\", [-300, 0]), settlement(\"Ford\", [300, 0]),"
        " settlement(\"Crag\", [0, 700], rank: town), settlement(\"Far\", [4096, 0])), [0, -50])");
    esk_features *stranded = find_features(made.world, "net.stranded", EVERYWHERE, EVERYWHERE, 0);
    assert_int_equal(check_junctions(made), 2);
    assert_int_equal(esk_feature_count(stranded), 2);
    for (size_t n = 0; n < 2; n++) {
        const esk_feature *place = esk_feature_at(stranded, n);
        assert_string_equal(place->name, place->vertices->x > 0 ? "Far" : "Crag");
        assert_features_equal(place, feature_with_id(made.towns, place->id), ESK_SITE_ATTRIBUTES);
    }
    esk_features_destroy(stranded), destroy_network(made);
}

TEST(points_beyond_the_extent_are_stranded_whichever_rectangle_asks) {
    esk_world *world =
        make_world("extent = 1km; towns = scatter(5m, 300m); net = highways(5m, towns, reach: 500m)", NULL);
    const esk_interval beyond = {600, 1500}, astride = {0, 1500};
    esk_features *towns = find_features(world, "towns", beyond, astride, 0);
    assert_true(esk_feature_count(towns) > 0);
    for (int k = 0; k < 2; k++) {
        esk_features *stranded = find_features(world, "net.stranded", k == 0 ? beyond : astride, astride, 0);
        for (size_t n = 0; n < esk_feature_count(towns); n++)
            assert_non_null(feature_with_id(stranded, esk_feature_at(towns, n)->id));
        esk_features_destroy(stranded);
    }
    esk_features_destroy(towns), esk_world_destroy(world);
}

TEST(no_name_comes_again_within_fourteen_spacings) {
    esk_world *world = make_world("towns = settlements(on: 5m, spacing: 400m)", NULL);
    const esk_interval side = {-4000, 4000};
    esk_features *towns = find_features(world, "towns", side, side, 0);
    assert_true(esk_feature_count(towns) > 113); // There are no more stems than that.
    for (size_t n = 0; n < esk_feature_count(towns); n++)
        for (size_t k = 0; k < n; k++) {
            const esk_feature *a = esk_feature_at(towns, n), *b = esk_feature_at(towns, k);
            if (esk_vertex_distance(*a->vertices, *b->vertices) < 14 * 400)
                assert_string_not_equal(a->name, b->name);
        }
    esk_features_destroy(towns), esk_world_destroy(world);
}

TEST(points_too_thick_to_build_at_are_refused) {
    assert_refused("a = highways(on: 5, between: scatter(5, 5m))", ESK_ERROR_LIMIT, "further apart");
    assert_refused("a = village(on: 5, at: join(scatter(5, 1km), scatter(5, 5cm)))", ESK_ERROR_LIMIT, "further apart");
    esk_world *world = make_world("roads = highways(on: 5, between: scatter(5, 25m))", NULL);
    const esk_area_query query = {.size = sizeof query, .x = {3001, 3002}, .y = {3001, 3002}};
    esk_features *found;
    esk_error error;
    assert_int_equal(esk_find_features(world, "roads", &query, &found, &error), ESK_ERROR_LIMIT);
    assert_non_null(strstr(error.message, "up to 1024 points"));
    esk_world_destroy(world);
}

TEST(mistakes_are_named) {
    assert_refused("a = highways(on: 0, between: circle(5))", ESK_ERROR_RECIPE, "'between' needs points");
    assert_refused("a = road(on: 0, along: points([[0, 0]]))", ESK_ERROR_RECIPE, "'along' needs lines");
    assert_refused("a = settlements(on: 0, given: scatter(0, 1m))", ESK_ERROR_RECIPE, "typed or read from a file");
    assert_refused("a = highways(on: 0, between: points([[0, 0]]), grade: 10)", ESK_ERROR_RECIPE, "grade");
}

TEST(running_out_of_memory_is_reported_and_leaks_nothing) {
    assert_survives_any_refusal(
        "extent = 500m; home = settlement(\"A\", [-60m, 0m], radius: 30m)\n"
        "height = mask(settlements(on: 5m, given: home, spacing: 400m, largest: hamlet), falloff: 9m)");
    assert_survives_any_refusal(
        "height = highways(on: 5m, between: points([[20, 30], [100, 39]]), reach: 100m, cell: 12m).height");
    assert_survives_any_refusal("height = road(on: 5m, along: line([[30, -50], [30, 50]])).height");
}

int main(int count, char **arguments) {
    seeds = count > 1 ? strtoul(arguments[1], NULL, 10) : seeds;
    first_seed = count > 2 ? strtoul(arguments[2], NULL, 10) : first_seed;
    if (count > 1)
        cmocka_set_test_filter("roads_keep_their_grade*");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(roads_keep_their_grade_stay_dry_and_meet_only_at_junctions),
        cmocka_unit_test(a_road_takes_the_long_way_where_short_cuts_leave_too_much_to_climb),
        cmocka_unit_test(a_gate_beside_a_steep_stream_is_high_enough_to_bridge_it),
        cmocka_unit_test(a_road_goes_round_to_bridge_a_river_that_stands_above_its_settlement),
        cmocka_unit_test(a_drawn_road_grows_steeper_rather_than_pass_under_a_river),
        cmocka_unit_test(a_road_that_ends_on_a_pad_or_crosses_one_leaves_it_level),
        cmocka_unit_test(settlements_seek_level_ground_by_the_water_and_suit_it),
        cmocka_unit_test(a_steep_slope_is_climbed_by_hairpins_between_places_that_keep_their_names),
        cmocka_unit_test(a_road_crosses_at_a_pass_or_a_narrows_and_goes_round_a_toll),
        cmocka_unit_test(a_drawn_road_keeps_to_its_line_and_its_grade_and_bridges_a_river),
        cmocka_unit_test(pieces_of_an_endless_world_equal_the_whole),
        cmocka_unit_test(the_roads_of_settlements_that_are_far_apart_reach_further),
        cmocka_unit_test(where_nothing_can_be_built_there_is_nothing),
        cmocka_unit_test(the_places_that_no_road_reaches_are_listed_as_they_were_given),
        cmocka_unit_test(points_beyond_the_extent_are_stranded_whichever_rectangle_asks),
        cmocka_unit_test(no_name_comes_again_within_fourteen_spacings),
        cmocka_unit_test(points_too_thick_to_build_at_are_refused),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(running_out_of_memory_is_reported_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
