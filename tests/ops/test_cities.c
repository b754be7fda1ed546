// The ops city and subdivide, over many seeds and kinds of land.
#include "geometry/plane.h"
#include "support/laws.h"
#include "support/settlements.h"

#include <stdio.h>
#include <stdlib.h>

#define CITY_LAYERS \
    "\nheight = town.height\nroads = town.roads\nbuildings = town.buildings\nplots = join(town.lots, town.parks)"

#define RIVER_VALLEY                                                                                \
    "valley = river(20m + 14m * perlin(wavelength: 1500m, octaves: 3) + 0.005 * y, width: 45m,\n"   \
    "               along: spline([[0m, 1500m], [-150m, 300m], [-120m, -100m], [200m, -1500m]]))\n" \
    "land = valley.height\nwater = valley.water\n"

#define FLAT_LAND "land = 10m\nwater = 0m\n"

/// `land` defines that name and `water`. The recipe lasts until the next call.
static settlement open_city(const char *land, const char *arguments, int seed) {
    static char text[1024];
    snprintf(text, sizeof text, "seed = %d\n%s town = city(on: land, water: water, %s)" CITY_LAYERS, seed, land,
             arguments);
    return open_settlement(text, 2000);
}

/// Its lots stand for both the plots and the buildings.
static settlement open_plan(const char *area, const char *arguments, int seed) {
    static char text[1024];
    snprintf(
        text, sizeof text,
        "seed = %d\nsite = %s\nplan = subdivide(site, %s)\nroads = plan.roads\nplots = plan.lots\nbuildings = plots",
        seed, area, arguments);
    return open_settlement(text, 2000);
}

/// More seeds are tried if ESKER_SEEDS says how many.
static int seeds_to_try(int usual) {
    const char *asked = getenv("ESKER_SEEDS");
    return asked ? (int)strtol(asked, NULL, 10) : usual;
}

TEST(a_city_is_sound_on_any_land_and_in_any_pattern) {
    static const char *const lands[] = {
        RIVER_VALLEY,
        "land = 80m + 75m * perlin(wavelength: 1100m, octaves: 4)\nwater = 0m\n",
        "land = 5m + 24m * perlin(wavelength: 900m, octaves: 4)\nwater = 0m\n",
    };
    static const char *const kinds[] = {"style: mixed", "style: old_town, grade: 8%", "style: modern, block: 55m",
                                        "organic: 1, contour: 1, population: 0.5 + x / 700m",
                                        "grid: smoothstep(-99m, 99m, x), radial: 0.5"};
    size_t buildings = 0;
    const int seeds = seeds_to_try(15);
    for (int seed = 0; seed < seeds; seed++) {
        char arguments[128];
        snprintf(arguments, sizeof arguments, "radius: 420m, %s", kinds[seed % 5]);
        settlement made = open_city(lands[seed % 3], arguments, seed);
        assert_roads_are_one_network(&made);
        assert_roads_lie_well(&made, seed % 5 == 1 ? 0.08 : 0.12);
        assert_plots_are_apart(&made);
        assert_buildings_stand_well(&made);
        assert_buildings_reach_roads(&made, 30);
        buildings += esk_feature_count(made.buildings);
        close_settlement(&made);
    }
    assert_true(buildings > 400 * (size_t)seeds);
}

TEST(streets_join_the_roads_that_are_given_and_build_on_none) {
    static const char land[] =
        "land = 40m + 25m * perlin(wavelength: 1200m, octaves: 3)\nwater = 0m\n"
        "given = join(spline([[-600m, -200m], [-100m, 60m], [200m, 0m], [600m, 300m]], width: 9m),\n"
        "           line([[-200m, -600m], [30m, 600m]], width: 22m))\n";
    for (int seed = 0; seed < seeds_to_try(3); seed++) {
        settlement made = open_city(land, "radius: 420m, roads: given", seed);
        assert_true(esk_feature_count(made.roads) > 40);
        assert_roads_are_one_network(&made);
        assert_plots_are_apart(&made);
        assert_buildings_stand_well(&made);
        close_settlement(&made);
    }
}

TEST(no_highway_runs_on_into_open_country) {
    settlement made = open_city(FLAT_LAND, "radius: 900m, population: 0.4 * (radial(250m) > 0)", 1);
    assert_true(count_having(made.roads, ESK_WAY_CLASS, ESK_ROAD_HIGHWAY) > 0);
    for (size_t n = 0; n < esk_feature_count(made.roads); n++) {
        const esk_feature *road = esk_feature_at(made.roads, n);
        for (size_t k = 0; k < road->vertex_count; k++)
            assert_true(esk_xy_length(esk_xy_of(road->vertices[k])) < 400);
    }
    close_settlement(&made);
}

TEST(a_river_is_bridged_and_both_banks_are_built_on) {
    settlement made = open_city(RIVER_VALLEY, "radius: 600m", 1);
    int west = 0;
    for (size_t n = 0; n < esk_feature_count(made.buildings); n++)
        west += esk_feature_at(made.buildings, n)->vertices->x < -220;
    assert_in_range(count_having(made.roads, ESK_WAY_BRIDGE, 1), 2, 7);
    assert_in_range(west, 60, esk_feature_count(made.buildings) / 2);
    close_settlement(&made);
}

static esk_xy towards_30_degrees(esk_xy at) {
    (void)at;
    return esk_xy_at_angle(30);
}

static esk_xy outwards(esk_xy at) {
    return esk_xy_unit(at);
}

static esk_xy up_the_ramp(esk_xy at) {
    (void)at;
    return esk_xy_unit((esk_xy){1, 3});
}

/// The share of the length of the roads to one side of a meridian that runs within 6 degrees of an axis, or of square.
static double share_along(const char *arguments, esk_xy (*axis)(esk_xy), esk_interval x) {
    settlement made = open_city("land = 99m + 0.005 * (x + 3 * y)\nwater = 0m\n", arguments, 1);
    double along = 0, total = 0;
    for (size_t n = 0; n < esk_feature_count(made.roads); n++) {
        const esk_feature *road = esk_feature_at(made.roads, n);
        for (const esk_vertex *v = road->vertices; v + 1 < road->vertices + road->vertex_count; v++) {
            const esk_xy a = {v[0].x, v[0].y}, b = {v[1].x, v[1].y};
            const double angle = esk_xy_angle(esk_xy_from_to(a, b)) - esk_xy_angle(axis(esk_point_between(a, b, 0.5)));
            const double length = a.x > x.low && a.x < x.high ? esk_xy_distance(a, b) : 0;
            total += length, along += fabs(remainder(angle, 90)) < 6 ? length : 0;
        }
    }
    close_settlement(&made);
    return along / total;
}

TEST(each_pattern_steers_the_roads_where_it_has_weight) {
    const esk_interval all = {-999, 999}, east = {150, 999}, west = {-999, -150};
    assert_true(share_along("radius: 500m, style: modern, grid: 1, angle: 30deg", towards_30_degrees, all) > 0.95);
    assert_true(share_along("radius: 500m, radial: 1", outwards, all) > 0.7);
    assert_true(share_along("radius: 500m, contour: 1", up_the_ramp, all) > 0.8);
    assert_true(share_along("radius: 500m, organic: 1, angle: 30deg", towards_30_degrees, all) < 0.35);
    static const char halves[] = "radius: 600m, angle: 30deg, grid: x > 0, radial: x < 0";
    assert_true(share_along(halves, towards_30_degrees, east) > 0.7 && share_along(halves, outwards, east) < 0.35);
    assert_true(share_along(halves, outwards, west) > 0.7 && share_along(halves, towards_30_degrees, west) < 0.35);
}

TEST(buildings_follow_the_population_and_the_style) {
    settlement made = open_city(
        FLAT_LAND, "radius: 600m, style: modern, population: select(x < -200m, 0, select(x < 150m, 0.2, 1))", 1);
    double storeys[2] = {0}, counts[2] = {0};
    for (size_t n = 0; n < esk_feature_count(made.buildings); n++) {
        const esk_feature *building = esk_feature_at(made.buildings, n);
        const double x = building->vertices->x;
        assert_true(x > -280);
        if (fabs(x - 150) > 90)
            storeys[x > 150] += building->attributes[ESK_HOUSE_STOREYS], counts[x > 150]++;
    }
    assert_true(storeys[0] / counts[0] < 2 && storeys[1] / counts[1] > 12);
    assert_int_equal(count_having(made.buildings, ESK_HOUSE_STYLE, ESK_STYLE_MODERN),
                     esk_feature_count(made.buildings));
    assert_int_equal(count_having(made.roads, ESK_WAY_PAVED, ESK_PAVING_ASPHALT), esk_feature_count(made.roads));
    assert_true(count_having(made.plots, ESK_PLOT_USE, ESK_PLOT_PARK) > 0);
    close_settlement(&made);

    settlement old = open_city(FLAT_LAND, "radius: 300m, style: old_town", 1);
    assert_int_equal(count_having(old.buildings, ESK_HOUSE_STYLE, ESK_STYLE_OLD_TOWN),
                     esk_feature_count(old.buildings));
    assert_int_equal(count_having(old.buildings, ESK_HOUSE_ROOF, ESK_ROOF_FLAT), 0);
    assert_true(count_having(old.buildings, ESK_HOUSE_KIND, ESK_BUILDING_CHURCH) > 0);
    assert_true(count_having(old.plots, ESK_PLOT_USE, ESK_PLOT_SQUARE) > 0);
    close_settlement(&old);
}

TEST(where_no_city_can_stand_there_is_none) {
    static const char *const cases[][2] = {{"land = -5m\nwater = 0m\n", "radius: 1km"},
                                           {"land = sqrt(x - 1e6) / 0\nwater = 1e30\n", "radius: 300m"},
                                           {"land = 9999m + 3 * x + 3 * abs(y)\nwater = 0m\n", "radius: 300m"},
                                           {FLAT_LAND, "radius: 300m, population: 0"}};
    for (size_t n = 0; n < ESK_COUNT(cases); n++) {
        settlement made = open_city(cases[n][0], cases[n][1], 1);
        assert_int_equal(esk_feature_count(made.buildings), 0);
        assert_true(n == 2 || esk_feature_count(made.roads) == 0);
        close_settlement(&made);
    }
}

TEST(cities_at_points_are_the_same_in_pieces) {
    static const char text[] = "water = 0m\ntown = city(on: 20m + 9m * perlin(wavelength: 900m), radius: 220m,\n"
                               "            at: points([[-190m, 20m], [230m, -40m]]))" CITY_LAYERS;
    assert_same_features(text, "roads");
    assert_same_features(text, "buildings");
    settlement both = open_settlement(text, 2000);
    assert_true(esk_feature_count(both.buildings) > 150);
    assert_buildings_stand_well(&both);
    close_settlement(&both);
}

static bool has_notch(const esk_feature *lot) {
    const size_t count = lot->vertex_count - 1;
    bool is_notched = false;
    for (size_t n = 0; n < count; n++) {
        const esk_vertex a = lot->vertices[n], b = lot->vertices[n + 1], c = lot->vertices[(n + 2) % count];
        is_notched |= (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x) < -1e-6;
    }
    return is_notched;
}

TEST(subdivided_lots_fill_their_polygon_and_keep_within_their_areas) {
    static const char *const sites[] = {
        "box([500m, 300m], angle: 25deg)", "polygon([[-300, 0], [300, 0], [0, 200]])",
        "polygon([[0, 0], [400, 0], [400, 400], [300, 400], [300, 100], [100, 100], [100, 400], [0, 400]])",
        "shapes(\"a square with a hole.geojson\").polygons", "circle(200m)"};
    for (int seed = 0; seed < seeds_to_try(30); seed++) {
        const int width = seed % 2 * 6;
        char arguments[128];
        snprintf(arguments, sizeof arguments, "least: 900, greatest: 2000, skew: %d, width: %d", seed % 3 * 15, width);
        settlement made = open_plan(sites[seed % 5], arguments, seed);
        assert_roads_are_one_network(&made);
        assert_plots_are_apart(&made);
        esk_features *site = find_features(made.world, "site", (esk_interval){-999, 999}, (esk_interval){-999, 999}, 0);
        const double whole = area_of_polygon(esk_feature_at(site, 0));
        assert_in_range(esk_feature_count(made.plots), whole / 2000, whole / 900);
        double total = 0;
        for (size_t n = 0; n < esk_feature_count(made.plots); n++) {
            const double area = area_of_polygon(esk_feature_at(made.plots, n));
            if (area < (width ? 0 : 899.999) || area > (has_notch(esk_feature_at(made.plots, n)) ? 3000 : 2000))
                fail_msg("a lot has %g square metres in:\n%s", area, made.text);
            total += area;
        }
        assert_near(total, width ? 0.7 * whole : whole, width ? 0.1 * whole : 1e-3);
        esk_features_destroy(site);
        close_settlement(&made);
    }
}

TEST(fields_steer_subdivision) {
    settlement made =
        open_plan("box([800m, 400m])", "on: 0.1 * y, greatest: select(x < 0, 500, 4000), angle: 30deg, width: 0", 1);
    const esk_features *roads = made.roads, *lots = made.plots;
    int counts[2] = {0};
    for (size_t n = 0; n < esk_feature_count(lots); n++)
        counts[esk_feature_at(lots, n)->vertices->x > 0]++;
    assert_true(counts[0] > 5 * counts[1] && counts[1] > 40);
    for (size_t n = 0; n < esk_feature_count(roads); n++) {
        const esk_vertex *v = esk_feature_at(roads, n)->vertices;
        const double angle = esk_atan2(v[1].y - v[0].y, v[1].x - v[0].x);
        assert_near(remainder(angle - (fabs(remainder(angle, 90)) < 1e-6 ? 0 : 30), 90), 0, 1e-4);
        assert_near(v->z, 0.1 * v->y, 1e-4);
    }
    close_settlement(&made);
}

TEST(lots_of_lots_are_the_same_in_pieces_wherever_they_are_moved) {
    assert_same_features("blocks = subdivide(rotate(move(box([900m, 700m]), [99m, 0m]), 40deg), greatest: 40000).lots\n"
                         "lots = subdivide(blocks, greatest: 4000, width: 0).lots",
                         "lots");
}

TEST(what_cannot_be_subdivided_is_refused) {
    assert_refused("p = subdivide(line([[0, 0], [9, 9]]))", ESK_ERROR_RECIPE, "needs polygons");
    assert_refused("p = subdivide(circle(99m), least: 9, greatest: 8)", ESK_ERROR_RECIPE, "more than its 'greatest'");
    assert_refused("p = subdivide(circle(99m), greatest: 0)", ESK_ERROR_RECIPE, "above 0");
    esk_world *world = make_world("lots = subdivide(box([9km, 9km]), greatest: 1).lots", NULL);
    esk_features *found;
    esk_error error;
    const esk_area_query query = {.size = sizeof query, .x = {0, 1}, .y = {0, 1}};
    assert_int_equal(esk_find_features(world, "lots", &query, &found, &error), ESK_ERROR_LIMIT);
    assert_contains(error.message, "250000 lots");
    esk_world_destroy(world);
}

TEST(any_allocation_may_fail) {
    assert_survives_any_refusal("height = city(on: 9m, radius: 110m, roads: line([[-99m, 0m], [99m, 9m]])).height");
    assert_survives_any_refusal("height = subdivide(box([99m, 99m]), greatest: 2000).height");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_city_is_sound_on_any_land_and_in_any_pattern),
        cmocka_unit_test(streets_join_the_roads_that_are_given_and_build_on_none),
        cmocka_unit_test(no_highway_runs_on_into_open_country),
        cmocka_unit_test(a_river_is_bridged_and_both_banks_are_built_on),
        cmocka_unit_test(each_pattern_steers_the_roads_where_it_has_weight),
        cmocka_unit_test(buildings_follow_the_population_and_the_style),
        cmocka_unit_test(where_no_city_can_stand_there_is_none),
        cmocka_unit_test(cities_at_points_are_the_same_in_pieces),
        cmocka_unit_test(subdivided_lots_fill_their_polygon_and_keep_within_their_areas),
        cmocka_unit_test(fields_steer_subdivision),
        cmocka_unit_test(lots_of_lots_are_the_same_in_pieces_wherever_they_are_moved),
        cmocka_unit_test(what_cannot_be_subdivided_is_refused),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
