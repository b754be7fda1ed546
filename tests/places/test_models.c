// Models of buildings, roads and trees, judged by their triangles alone.
#include "base/maths.h"
#include "places/attributes.h"
#include "support/shells.h"

#include <string.h>

enum { KINDS = ESK_BUILDING_WORKS + 1, STYLES = ESK_STYLE_MODERN + 1, ROOFS = ESK_ROOF_BATTLEMENTS + 1, LEVELS = 4 };

typedef struct shape {
    size_t count;
    esk_vertex vertices[128];
} shape;

static const shape oblong = {4, {{0, 0, 0}, {14, 0, 0}, {14, 8, 0}, {0, 8, 0}}};

static esk_model *model_of(esk_model_kind kind, int level, const shape *outline, const double *attributes,
                           uint64_t id) {
    const esk_feature *feature = &(esk_feature){
        .id = id, .vertices = outline->vertices, .vertex_count = outline->count, .attributes = attributes};
    esk_model_options options = ESK_MODEL_OPTIONS_DEFAULT;
    options.kind = kind, options.level = (esk_model_level)level, options.origin = (const double[3]){0};
    options.attribute_names = kind == ESK_MODEL_ROAD ? esk_way_attributes : esk_house_attributes;
    options.attribute_count = kind == ESK_MODEL_ROAD ? (size_t)ESK_WAY_ATTRIBUTES : (size_t)ESK_HOUSE_ATTRIBUTES;
    esk_model *model;
    esk_error error;
    ASSERT_OK(esk_model_features(&feature, 1, &options, &model, &error), error);
    return model;
}

/// It has stayed within its arrays and its bounds, and its normals are of length 1.
static void assert_well_formed(const esk_model *model) {
    const esk_mesh *mesh = &model->mesh;
    assert_true(mesh->positions + 3 * mesh->vertex_count <= mesh->normals);
    assert_true((const uint8_t *)(mesh->indices + 3 * mesh->triangle_count) <= model->colors);
    bool is_good = true;
    for (size_t n = 0; n < 3 * mesh->triangle_count; n++)
        is_good &= mesh->indices[n] < mesh->vertex_count;
    for (size_t n = 0; n < mesh->vertex_count && mesh->triangle_count > 0; n++) {
        const float *at = mesh->positions + 3 * n, *normal = mesh->normals + 3 * n;
        const esk_interval bounds[] = {model->bounds.x, model->bounds.y, model->bounds.z};
        for (int axis = 0; axis < 3; axis++)
            is_good &=
                mesh->origin[axis] + at[axis] >= bounds[axis].low && mesh->origin[axis] + at[axis] <= bounds[axis].high;
        is_good &= fabsf(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2] - 1) < 1e-4F;
        is_good &= model->colors[4 * n + 3] <= ESK_FINISH_PAVING;
    }
    assert_true(is_good);
}

static shell_census survey_model(esk_model *model) {
    return survey_shell((esk_mesh *[]){&model->mesh}, 1, BY_POSITION, NULL);
}

/// What is straight above a point.
typedef struct overhead {
    int shells; ///< That hold the point: the faces that look up, less those that look down.
    double top; ///< Of the highest face that looks up.
} overhead;

static overhead look_up(const esk_model *model, double x, double y, double z) {
    overhead found = {0, -INFINITY};
    for (size_t n = 0; n < model->mesh.triangle_count; n++) {
        double shares[3], total = 0, height = 0;
        for (size_t k = 0; k < 3; k++) {
            const float *a = model->mesh.positions + 3 * (size_t)model->mesh.indices[3 * n + (k + 1) % 3];
            const float *b = model->mesh.positions + 3 * (size_t)model->mesh.indices[3 * n + (k + 2) % 3];
            total += shares[k] = (a[0] - x) * (b[1] - y) - (a[1] - y) * (b[0] - x);
            height += shares[k] * model->mesh.positions[3 * (size_t)model->mesh.indices[3 * n + k] + 2];
        }
        if (shares[0] * total > 0 && shares[1] * total > 0 && shares[2] * total > 0 && height / total > z)
            found = (overhead){found.shells + (total > 0 ? 1 : -1), fmax(found.top, total > 0 ? height / total : z)};
    }
    return found;
}

/// Of five families in turn: oblongs, Ls, Us, round towers and ragged stars. Each is turned at random, and holds the
/// origin.
static shape random_footprint(uint64_t *stream, int family) {
    const double a = random_between(stream, 3, 7), b = random_between(stream, 3, 12), c = random_between(stream, 3, 9);
    const shape plans[] = {{4, {{-a, -b, 0}, {a, -b, 0}, {a, b, 0}, {-a, b, 0}}},
                           {6, {{-a, -b, 0}, {a + c, -b, 0}, {a + c, 1, 0}, {a, 1, 0}, {a, b, 0}, {-a, b, 0}}},
                           {8,
                            {{-a - c, -b, 0},
                             {a + c, -b, 0},
                             {a + c, b, 0},
                             {a, b, 0},
                             {a, 1, 0},
                             {-a, 1, 0},
                             {-a, b, 0},
                             {-a - c, b, 0}}},
                           {.count = 12},
                           {.count = (size_t)b + 2}};
    shape plan = plans[family];
    const double angle = random_between(stream, 0, 360);
    for (size_t n = 0; n < plan.count; n++) {
        esk_vertex at = plan.vertices[n];
        if (family >= 3) {
            const double turn = 360.0 * (double)n / (double)plan.count;
            const double radius = family == 3 ? a : random_between(stream, 5, 12);
            at = (esk_vertex){radius * esk_cos(turn), radius * esk_sin(turn), 0};
        }
        plan.vertices[n] = (esk_vertex){at.x * esk_cos(angle) - at.y * esk_sin(angle),
                                        at.x * esk_sin(angle) + at.y * esk_cos(angle), 0};
    }
    return plan;
}

TEST(every_kind_style_and_roof_has_four_levels_of_which_the_solid_is_closed) {
    uint64_t stream = 1;
    size_t totals[LEVELS] = {0};
    for (int n = 0; n < 3 * KINDS * STYLES * ROOFS; n++) {
        const int kind = n % KINDS, style = n / KINDS % STYLES, roof = n / (KINDS * STYLES) % ROOFS;
        const int storeys = n % 29 == 0 ? 20 : 1 + n % 4;
        const shape plan = random_footprint(&stream, (int)random_between(&stream, 0, 5));
        const double attributes[] = {kind, style, storeys, 3.2 * storeys, 2, roof, 7.0 * n, n % 3, 11.0 * n};
        for (int level = 0; level < LEVELS; level++) {
            esk_model *model = model_of(ESK_MODEL_BUILDING, level, &plan, attributes, (uint64_t)n);
            assert_well_formed(model);
            totals[level] += model->mesh.triangle_count;
            const esk_box box = model->bounds;
            if (kind != ESK_BUILDING_PIER && !(box.z.low <= -2 && box.z.high > 3.2 * storeys - 1e-3))
                fail_msg("building %d runs from %g to %g m at level %d", n, box.z.low, box.z.high, level);
            if (fmax(fmax(-box.x.low, box.x.high), fmax(-box.y.low, box.y.high)) > 24 || box.z.high > 130)
                fail_msg("building %d, of kind %d with roof %d, is too large at level %d", n, kind, roof, level);
            if (level == ESK_MODEL_SOLID && survey_model(model).open_edges > 0)
                fail_msg("building %d, of kind %d with roof %d and %zu corners, is open", n, kind, roof, plan.count);
            if (level == ESK_MODEL_SOLID && kind != ESK_BUILDING_GATE && kind != ESK_BUILDING_CHURCH)
                assert_true(look_up(model, 0.013, 0.027, -0.1).shells > 0);
            esk_model_destroy(model);
        }
    }
    assert_true(totals[ESK_MODEL_NEAR] > 2 * totals[ESK_MODEL_MIDDLE]);
    assert_true(totals[ESK_MODEL_MIDDLE] > 3 * totals[ESK_MODEL_FAR]);
}

TEST(a_solid_has_the_volume_of_its_walls_and_its_roof) {
    for (int roof = ESK_ROOF_FLAT; roof <= ESK_ROOF_HIPPED; roof++) {
        const double attributes[] = {ESK_BUILDING_HOUSE, ESK_STYLE_MODERN, 2, 6, 1, roof, NAN, NAN, NAN};
        esk_model *model = model_of(ESK_MODEL_BUILDING, ESK_MODEL_SOLID, &oblong, attributes, 1);
        const double rise = model->bounds.z.high - 6;
        const double attics[] = {0, 14 * 8 * rise / 2, 6 * 8 * rise / 2 + 8 * 8 * rise / 3};
        assert_true((rise > 1) == (roof != ESK_ROOF_FLAT));
        assert_near(survey_model(model).volume, 14 * 8 * 7 + attics[roof], 0.2);
        esk_model_destroy(model);
    }
}

TEST(a_gate_can_be_walked_through) {
    const double attributes[] = {ESK_BUILDING_GATE, ESK_STYLE_FORTIFIED, 2, 10, 1, NAN, 90, NAN, NAN};
    esk_model *model = model_of(ESK_MODEL_BUILDING, ESK_MODEL_SOLID, &oblong, attributes, 1);
    for (int step = 0; step < 8; step++) {
        const double y = step + 0.37;
        assert_true(look_up(model, 5.1, y, 2.5).shells == 0 && look_up(model, 8.9, y, 0.1).shells == 0);
        assert_true(look_up(model, 1.1, y, 2).shells == 1 && look_up(model, 7.1, y, 9).shells == 1);
    }
    esk_model_destroy(model);
}

/// The lowest glass of the wall whose normal has this x.
static double lowest_window(const esk_model *model, float east) {
    double lowest = INFINITY;
    for (size_t n = 0; n < model->mesh.vertex_count; n++)
        if (model->colors[4 * n + 3] == ESK_FINISH_GLASS && model->mesh.normals[3 * n] == east)
            lowest = fmin(lowest, model->mesh.positions[3 * n + 2]);
    return lowest;
}

TEST(a_house_on_a_slope_has_no_window_under_the_ground) {
    const double attributes[] = {ESK_BUILDING_HOUSE, ESK_STYLE_MOUNTAIN, 3, 8.4, 1.5, ESK_ROOF_GABLED, 180, 3, 0};
    for (uint64_t id = 0; id < 20; id++) {
        esk_model *model = model_of(ESK_MODEL_BUILDING, ESK_MODEL_NEAR, &oblong, attributes, id);
        assert_in_range(10 * lowest_window(model, 1), 30, 50);
        assert_in_range(10 * lowest_window(model, -1), 5, 15);
        esk_model_destroy(model);
    }
}

TEST(a_road_covers_its_width_and_only_a_bridge_is_solid) {
    static const shape line = {5, {{0, 0, 5}, {20, 0, 5}, {20, 0, 5}, {40, 5, 6}, {60, 25, 7}}};
    for (int n = 0; n < 4 * 3 * 2 * LEVELS; n++) {
        const int class = n % 4, paving = n / 4 % 3, is_bridge = n / 12 % 2, level = n / 24;
        esk_model *model = model_of(ESK_MODEL_ROAD, level, &line, (const double[]){8, class, is_bridge, paving}, 1);
        assert_well_formed(model);
        if (level == ESK_MODEL_SOLID && is_bridge) {
            assert_int_equal(survey_model(model).open_edges, 0);
            assert_true(look_up(model, 9.1, 0.3, 4.99).shells == 1 && look_up(model, 9.1, 0.3, 5.01).shells == 0);
            assert_int_equal(look_up(model, 0.05, paving == ESK_PAVING_EARTH ? 4.21 : 0.3, -9).shells,
                             1); // The first pier.
            assert_true(look_up(model, 9.1, 4.2, 5.8).shells == 1 && look_up(model, 9.1, -4.2, 5.8).shells == 1);
        } else if (level == ESK_MODEL_SOLID) {
            assert_int_equal(model->mesh.triangle_count, 0);
        } else {
            for (int across = -3; across <= 3; across++)
                assert_near(look_up(model, 9.13, 1.17 * across + 0.01, 0).top, 5.35, 0.45);
            assert_int_equal(look_up(model, 9.13, 5.3, 0).shells, 0);
            assert_true((model->bounds.z.low < 0) == is_bridge);
        }
        esk_model_destroy(model);
    }
}

TEST(a_tree_keeps_within_its_cylinder_at_every_level_and_no_two_are_alike) {
    static const char *const names[] = {"species"};
    for (int species = 0; species < ESK_SPECIES_COUNT; species++) {
        double heights[ESK_TREE_VARIATIONS] = {0};
        for (uint64_t id = 0, seen = 0; seen < ESK_TREE_VARIATIONS; id++) {
            const esk_tree tree = esk_tree_of(&(esk_feature){.id = id, .attributes = &(double){species}}, names, 1);
            if (heights[tree.variation] > 0)
                continue;
            for (int other = 0; other < ESK_TREE_VARIATIONS; other++)
                assert_true(heights[other] != tree.height);
            heights[tree.variation] = tree.height, seen++;
            for (size_t level = 0, finer = SIZE_MAX; level < LEVELS; level++) {
                esk_model *model;
                esk_error error;
                ASSERT_OK(esk_model_tree(tree.species, tree.variation, (esk_model_level)level, NULL, &model, &error),
                          error);
                assert_well_formed(model);
                for (size_t n = 0; n < model->mesh.vertex_count; n++)
                    assert_true(hypotf(model->mesh.positions[3 * n], model->mesh.positions[3 * n + 1]) <
                                tree.radius + 1e-3);
                if (level == ESK_MODEL_SOLID) {
                    assert_int_equal(survey_model(model).open_edges, 0);
                    assert_near(model->bounds.z.high, tree.trunk_height, 1e-3);
                } else {
                    assert_near(model->bounds.z.high, 0.85 * tree.height, 0.15 * tree.height + 1e-3);
                    assert_in_range(model->mesh.triangle_count, 4, finer / 2);
                }
                finer = model->mesh.triangle_count;
                esk_model_destroy(model);
            }
        }
    }
}

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t n = 0; n < size; n++)
        hash = (hash ^ ((const uint8_t *)bytes)[n]) * 0x100000001b3;
    return hash;
}

static uint64_t hash_triangles(uint64_t hash, const esk_model *model) {
    for (const uint32_t *at = model->mesh.indices; at < model->mesh.indices + 3 * model->mesh.triangle_count; at++) {
        hash = hash_bytes(hash, model->mesh.positions + 3 * (size_t)*at, 3 * sizeof(float));
        hash = hash_bytes(hash, model->mesh.normals + 3 * (size_t)*at, 3 * sizeof(float));
        hash = hash_bytes(hash, model->colors + 4 * (size_t)*at, 4);
    }
    return hash;
}

TEST(models_made_one_by_one_equal_those_made_at_once) {
    enum { COUNT = 2 * KINDS };
    static const char *const names[] = {"kind", "style", "species", "paved", "bridge"};
    uint64_t stream = 2;
    shape plans[COUNT];
    double attributes[COUNT][ESK_COUNT(names)];
    esk_feature features[COUNT];
    const esk_feature *list[COUNT];
    for (int n = 0; n < COUNT; n++) {
        plans[n] = random_footprint(&stream, n % 5);
        memcpy(attributes[n], (const double[]){n % KINDS, n % STYLES, n % 9, n % 3, n % 2}, sizeof *attributes);
        features[n] = (esk_feature){
            .id = stream, .vertices = plans[n].vertices, .vertex_count = plans[n].count, .attributes = attributes[n]};
        list[n] = &features[n];
    }
    for (int n = 0; n < 3 * LEVELS; n++) {
        const esk_model_options options = {.size = sizeof options,
                                           .kind = (esk_model_kind)(n % 3),
                                           .level = (esk_model_level)(n / 3),
                                           .attribute_names = names,
                                           .attribute_count = ESK_COUNT(names),
                                           .origin = (const double[]){9, 9, 9}};
        esk_model *whole, *piece;
        assert_int_equal(esk_model_features(list, COUNT, &options, &whole, NULL), ESK_OK);
        uint64_t pieces = 0;
        for (size_t k = 0, end = 0; k < COUNT; k++) {
            assert_int_equal(esk_model_features(list + k, 1, &options, &piece, NULL), ESK_OK);
            assert_int_equal(whole->triangle_ends[k], end += piece->mesh.triangle_count);
            pieces = hash_triangles(pieces, piece);
            esk_model_destroy(piece);
        }
        assert_int_equal(hash_triangles(0, whole), pieces);
        esk_model_destroy(whole);
    }
}

TEST(absurd_features_give_bounded_models_or_none) {
    static const double values[] = {NAN, INFINITY, -1e300, 1e300, -1, 0, 0.01, 1, 2, 3, 5, 6, 7, 8, 11, 12, 900};
    static const double scales[] = {1e-9, 0.3, 2, 9, 40, 1500, 1e9, NAN};
    uint64_t stream = 3;
    for (int n = 0; n < 640; n++) {
        shape scrawl = {.count = (size_t)random_between(&stream, 0, n % 7 ? 9 : 128)};
        for (size_t k = 0; k < scrawl.count; k++) {
            scrawl.vertices[k].x = scales[n % 8] * floor(random_between(&stream, -4, 5)) / 4;
            scrawl.vertices[k].y = scales[n % 8] * floor(random_between(&stream, -4, 5)) / 4;
        }
        double attributes[ESK_HOUSE_ATTRIBUTES];
        for (size_t k = 0; k < ESK_HOUSE_ATTRIBUTES; k++)
            attributes[k] = values[(size_t)random_between(&stream, 0, 1e6) % ESK_COUNT(values)];
        esk_model *model =
            model_of(n % 5 ? ESK_MODEL_BUILDING : ESK_MODEL_ROAD, n / 8 % LEVELS, &scrawl, attributes, stream);
        assert_well_formed(model);
        assert_in_range(model->mesh.triangle_count, 0, 400000);
        esk_model_destroy(model);
    }
}

TEST(a_wrong_call_or_a_refused_allocation_gives_an_error_and_no_model) {
    test_allocator counts = {.refuse = 1};
    const esk_allocator allocator = counting_allocator(&counts);
    const struct {
        esk_model_options options;
        const char *cause;
    } cases[] = {{{.size = sizeof(esk_model_options), .kind = (esk_model_kind)3}, "kind of model 3"},
                 {{.size = sizeof(esk_model_options), .level = (esk_model_level)4}, "level of model 4"},
                 {{.size = sizeof(esk_model_options), .origin = (const double[]){0, NAN, 0}}, "origin"},
                 {{.size = sizeof(esk_model_options), .allocator = &allocator}, "memory"},
                 {{.size = 0}, "size"}};
    const esk_feature *house = &(esk_feature){.vertices = oblong.vertices, .vertex_count = 4};
    esk_model *model;
    esk_error error;
    for (size_t n = 0; n < ESK_COUNT(cases); n++) {
        assert_int_not_equal(esk_model_features(&house, 1, &cases[n].options, &model, &error), ESK_OK);
        assert_null(model);
        assert_contains(error.message, cases[n].cause);
    }
    assert_int_equal(esk_model_tree(ESK_SPECIES_OAK, 6, ESK_MODEL_FAR, NULL, &model, &error), ESK_ERROR_ARGUMENT);
    assert_contains(error.message, "variation");
    ASSERT_OK(esk_model_tree(ESK_SPECIES_OAK, 5, ESK_MODEL_FAR, &allocator, &model, &error), error);
    assert_true(counts.bytes_held > 0);
    esk_model_destroy(model);
    assert_int_equal(counts.bytes_held, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_style_and_roof_has_four_levels_of_which_the_solid_is_closed),
        cmocka_unit_test(a_solid_has_the_volume_of_its_walls_and_its_roof),
        cmocka_unit_test(a_gate_can_be_walked_through),
        cmocka_unit_test(a_house_on_a_slope_has_no_window_under_the_ground),
        cmocka_unit_test(a_road_covers_its_width_and_only_a_bridge_is_solid),
        cmocka_unit_test(a_tree_keeps_within_its_cylinder_at_every_level_and_no_two_are_alike),
        cmocka_unit_test(models_made_one_by_one_equal_those_made_at_once),
        cmocka_unit_test(absurd_features_give_bounded_models_or_none),
        cmocka_unit_test(a_wrong_call_or_a_refused_allocation_gives_an_error_and_no_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
