// polygon_map: its regions tile the extent, its water drains, and its fields and features tell one story.
#include "support/features.h"
#include "support/laws.h"

#include "geometry/rings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { REGION, SITE_X, SITE_Y, HEIGHT, MOISTURE, BIOME };
enum { SEA, LAKE, MARSH, ICE, BEACH };

/// Land to 1,300 m from the middle, but for a pond 250 m in radius.
#define ISLAND(arguments)                                                                                             \
    "extent = [4km, 3km]; shape = min(radial(radius: 1300m), -radial(radius: 250m, at: [500m, 0]))\n"                 \
    "map = polygon_map(shape, peak: 400m, " arguments "); height = map.height; water = map.water\n"                   \
    "region = map.region; biome = map.biome; moisture = map.moisture; regions = map.regions; borders = map.borders\n" \
    "rivers = map.rivers; lakes = map.lakes; all = height + water + moisture + region + (biome == forest)"

static const char island[] = ISLAND("regions: 1500, springs: 0.15");

static esk_features *find_all(const esk_world *world, const char *layer) {
    return find_features(world, layer, (esk_interval){-3000, 3000}, (esk_interval){-3000, 3000}, 0);
}

static bool holds(const esk_feature *polygon, double x, double y) {
    bool is_inside = false;
    for (const esk_vertex *v = polygon->vertices + 1; v < polygon->vertices + polygon->vertex_count; v++)
        is_inside ^= esk_edge_crosses_ray(x, y, v[-1].x, v[-1].y, v->x, v->y);
    return is_inside;
}

TEST(the_regions_tile_the_extent_and_agree_with_the_fields) {
    static const char *const maps[] = {island, ISLAND("regions: 16"),
                                       ISLAND("regions: 300, relaxation: 0, roughness: 1")};
    uint64_t random = 5;
    for (size_t m = 0; m < ESK_COUNT(maps); m++) {
        esk_world *world = make_world(maps[m], NULL);
        esk_features *regions = find_all(world, "regions");
        double total = 0;
        for (size_t n = 0; n < esk_feature_count(regions); n++) {
            const esk_feature *region = esk_feature_at(regions, n);
            const double *own = region->attributes;
            assert_true(area_of_ring(region, 0) > 0 && holds(region, own[SITE_X], own[SITE_Y]));
            assert_true(sample_at(world, "biome", own[SITE_X], own[SITE_Y], 0) == own[BIOME]);
            total += area_of_ring(region, 0);
        }
        assert_near(total, 12e6, 1e-3);
        int astray = 0;
        for (int trial = 0; trial < 1000; trial++) {
            const double x = random_between(&random, -2000, 2000), y = random_between(&random, -1500, 1500);
            esk_features *near =
                find_features(world, "regions", (esk_interval){x, x + 1e-6}, (esk_interval){y, y + 1e-6}, 0);
            int holders = 0;
            for (size_t n = 0; n < esk_feature_count(near); n++)
                if (holds(esk_feature_at(near, n), x, y)) {
                    holders++;
                    astray += esk_feature_at(near, n)->attributes[REGION] != sample_at(world, "region", x, y, 0);
                }
            assert_int_equal(holders, 1);
            esk_features_destroy(near);
        }
        assert_int_equal(astray, 0);
        esk_features_destroy(regions);
        esk_world_destroy(world);
    }
}

TEST(with_straight_borders_a_point_belongs_to_the_nearest_site) {
    esk_world *world = make_world(ISLAND("regions: 200, roughness: 0"), NULL);
    esk_features *regions = find_all(world, "regions");
    assert_int_equal(esk_feature_count(regions), 200);
    uint64_t random = 6;
    for (int trial = 0; trial < 500; trial++) {
        const double x = random_between(&random, -2000, 2000), y = random_between(&random, -1500, 1500);
        double least = INFINITY, nearest = -1;
        for (size_t n = 0; n < 200; n++) {
            const double *own = esk_feature_at(regions, n)->attributes,
                         distance = hypot(own[SITE_X] - x, own[SITE_Y] - y);
            if (distance < least)
                least = distance, nearest = own[REGION];
        }
        assert_true(sample_at(world, "region", x, y, 0) == nearest);
    }
    esk_features_destroy(regions);
    esk_world_destroy(world);
}

TEST(water_is_sea_if_it_reaches_the_edge_and_otherwise_a_level_lake) {
    esk_world *world = make_world(island, NULL);
    esk_features *regions = find_all(world, "regions"), *lakes = find_all(world, "lakes");
    const double level = sample_at(world, "water", 500, 0, 0);
    size_t lake_regions = 0;
    for (size_t n = 0; n < esk_feature_count(regions); n++) {
        const double *own = esk_feature_at(regions, n)->attributes, x = own[SITE_X], y = own[SITE_Y];
        const bool is_sea = hypot(x, y) > 1300, is_lake = hypot(x - 500, y) < 250;
        assert_true((own[BIOME] == SEA) == is_sea && (own[BIOME] > SEA && own[BIOME] < BEACH) == is_lake);
        assert_true(sample_at(world, "water", x, y, 0) == (is_lake ? level : 0));
        assert_true((sample_at(world, "water", x, y, 0) > sample_at(world, "height", x, y, 0)) == (is_sea || is_lake));
        lake_regions += is_lake;
    }
    assert_true(level > 20 && esk_feature_count(lakes) == lake_regions &&
                esk_feature_at(lakes, 0)->attributes[0] == level);
    esk_features_destroy(regions);
    esk_features_destroy(lakes);
    esk_world_destroy(world);
}

TEST(shallows_at_the_edge_deepen_beyond_it) {
    esk_world *world = make_world("extent = 3km; height = polygon_map(1, regions: 400, peak: 400m)", NULL);
    for (int y = -1000; y <= 1000; y += 100) {
        const double edge = sample_at(world, "height", 1500, y, 0);
        assert_true(edge > -50 && sample_at(world, "height", 6000, y, 0) < -100);
        assert_near(sample_at(world, "height", 1501, y, 0), edge, 0.5);
    }
    esk_world_destroy(world);
}

TEST(land_rises_from_the_coast_to_its_peak_without_a_step) {
    static const esk_grid line = {
        .size = sizeof line, .i0 = -20000, .j0 = 700, .nx = 40000, .ny = 1, .nz = 1, .step = 0.1};
    esk_world *world = make_world("extent = 4km; map = polygon_map(radial(radius: 1700m), peak: 400m, springs: 0)\n"
                                  "height = map.height; borders = map.borders",
                                  NULL);
    for (int bearing = 0; bearing < 6; bearing++)
        for (int out = 400; out <= 2000; out += 400)
            assert_true(sample_at(world, "height", out * cos(bearing), out * sin(bearing), 0) <
                        sample_at(world, "height", (out - 400) * cos(bearing), (out - 400) * sin(bearing), 0));
    assert_near(sample_at(world, "height", 0, 0, 0), 400, 40);
    float *heights = sample_grid(world, "height", &line);
    for (int n = 1; n < line.nx; n++)
        assert_near(heights[n], heights[n - 1], 0.3);
    free(heights);

    esk_features *borders = find_all(world, "borders");
    double coast = 0;
    for (size_t n = 0; n < esk_feature_count(borders); n++) {
        const esk_feature *border = esk_feature_at(borders, n);
        for (size_t k = 1; k < border->vertex_count && border->attributes[2] == 1; k++) {
            const esk_vertex *v = &border->vertices[k];
            assert_near(sample_at(world, "height", v->x, v->y, 0), 0, 1e-3);
            coast += hypot(v->x - v[-1].x, v->y - v[-1].y);
        }
    }
    assert_in_range(coast, 10681, 2 * 10681); // From the circle's length.
    esk_features_destroy(borders);
    esk_world_destroy(world);
}

/// The springs of the river that starts at a point, or 0.
static double springs_leaving(const esk_features *rivers, const esk_vertex *point) {
    for (size_t n = 0; n < esk_feature_count(rivers); n++)
        if (esk_feature_at(rivers, n)->vertices->x == point->x && esk_feature_at(rivers, n)->vertices->y == point->y)
            return esk_feature_at(rivers, n)->attributes[1];
    return 0;
}

TEST(rivers_run_downhill_in_wet_beds_to_the_sea_or_a_lake) {
    esk_world *world = make_world(island, NULL);
    esk_features *rivers = find_all(world, "rivers");
    const double lake = sample_at(world, "water", 500, 0, 0);
    assert_true(esk_feature_count(rivers) > 100);
    for (size_t n = 0; n < esk_feature_count(rivers); n++) {
        const esk_feature *river = esk_feature_at(rivers, n);
        const esk_vertex *middle = &river->vertices[river->vertex_count / 2],
                         *end = &river->vertices[river->vertex_count - 1];
        for (const esk_vertex *v = river->vertices; v < end; v++)
            assert_true(v[1].z <= v->z);
        assert_true(springs_leaving(rivers, end) >= river->attributes[1] || end->z == 0 || end->z == lake);
        assert_true(sample_at(world, "water", middle->x, middle->y, 0) >
                    sample_at(world, "height", middle->x, middle->y, 0));
        assert_near(sample_at(world, "water", middle->x, middle->y, 0), middle->z, 1e-2);
    }
    esk_features_destroy(rivers);
    esk_world_destroy(world);
}

static const char *biome_named(const esk_world *world, double index) {
    return esk_world_find_layer(world, "biome", NULL)->classes[(int)index].name;
}

TEST(moisture_falls_from_fresh_water_and_with_height_sets_the_biome) {
    esk_world *world = make_world(ISLAND("regions: 1500, springs: 0"), NULL);
    for (int x = 0; x > -1000; x -= 300)
        assert_true(sample_at(world, "moisture", x, 0, 0) > sample_at(world, "moisture", x - 300, 0, 0));
    esk_world_destroy(world);

    world = make_world(island, NULL);
    esk_features *regions = find_all(world, "regions");
    int land = 0, dry = 0, deserts = 0, forests = 0;
    for (size_t n = 0; n < esk_feature_count(regions); n++) {
        const double *own = esk_feature_at(regions, n)->attributes;
        const bool is_desert = strcmp(biome_named(world, own[BIOME]), "desert") == 0,
                   is_forest = strcmp(biome_named(world, own[BIOME]), "forest") == 0;
        assert_true(!is_desert || (own[MOISTURE] < 1.0 / 6 && own[HEIGHT] < 0.31 * 400));
        assert_true(!is_forest || (own[MOISTURE] >= 0.5 && own[HEIGHT] > 0.3 * 400));
        land += own[BIOME] != SEA, dry += own[BIOME] != SEA && own[MOISTURE] < 0.5;
        deserts += is_desert, forests += is_forest;
    }
    assert_near((double)dry / land, 0.5, 0.07);
    assert_true(deserts > 0 && forests > 0);
    esk_features_destroy(regions);
    esk_world_destroy(world);
}

TEST(every_output_has_the_same_bits_everywhere) {
    static const char small[] = ISLAND("regions: 200, springs: 0.5");
    static const esk_grid grid = {.size = sizeof grid, .i0 = -45, .j0 = -30, .nx = 90, .ny = 70, .nz = 1, .step = 51};
    static const char *const sets[] = {"regions", "borders", "rivers", "lakes"};
    uint64_t random = 0;
    assert_same_bits(small, "all", &grid, &random);
    for (size_t n = 0; n < ESK_COUNT(sets); n++)
        assert_same_features(small, sets[n]);
}

TEST(odd_maps_are_made_or_refused) {
    assert_true(evaluate("extent = 1km; height = polygon_map(-1, regions: 50)", 0, 0) < -100);
    assert_true(evaluate("extent = 1km; height = polygon_map(1, regions: 50)", 0, 0) > 100);
    assert_true(evaluate("extent = [100km, 1km]; height = polygon_map(1, regions: 16)", 9e8, 0) < 0);
    assert_refused("polygon_map(1)", ESK_ERROR_RECIPE, "extent = 8km");
    assert_refused("extent = [1km, 1m]; height = polygon_map(1)", ESK_ERROR_LIMIT, "as long as it is wide");
    assert_survives_any_refusal("extent = 1km; height = polygon_map(1, regions: 16, relaxation: 1)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_regions_tile_the_extent_and_agree_with_the_fields),
        cmocka_unit_test(with_straight_borders_a_point_belongs_to_the_nearest_site),
        cmocka_unit_test(water_is_sea_if_it_reaches_the_edge_and_otherwise_a_level_lake),
        cmocka_unit_test(shallows_at_the_edge_deepen_beyond_it),
        cmocka_unit_test(land_rises_from_the_coast_to_its_peak_without_a_step),
        cmocka_unit_test(rivers_run_downhill_in_wet_beds_to_the_sea_or_a_lake),
        cmocka_unit_test(moisture_falls_from_fresh_water_and_with_height_sets_the_biome),
        cmocka_unit_test(every_output_has_the_same_bits_everywhere),
        cmocka_unit_test(odd_maps_are_made_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
