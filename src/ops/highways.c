// Roads that find their own way between settlements, and roads along drawn lines.
#include "ops/highways.h"

#include "ops/inputs.h"
#include "ops/nearby.h"

#define HIGHWAY_SQUARE 2048
#define MOST_POINTS_IN_HIGHWAY_SQUARE 1024
#define WIDEST_HIGHWAY 30

/// How far a road's banks reach, and the most that they move the ground, in metres.
#define ROAD_BANK_REACH 24

/// Highways are left out at a `detail` of more than this many cells.
#define COARSEST_HIGHWAY_CELLS 10

/// The lattice is made coarser, if it would otherwise have more cells than this within `reach`.
#define MOST_HIGHWAY_CELLS 320

/// Unless told, `reach` is this many times the settlements' spacing, within these limits in metres.
#define SPACINGS_IN_HIGHWAY_REACH 2
#define USUAL_HIGHWAY_REACH 3000
#define MOST_HIGHWAY_REACH 30000

/// A slow noise of up to about this toll keeps a road on a plain from being straight as a rule.
#define ROAD_WHIM 0.5
#define ROAD_WHIM_CELLS 50

/// Both ops' parameters begin alike.
enum { ROADS_ON, ROADS_GIVEN, ROADS_WATER, ROADS_GRADE, ROADS_WIDTH, ROADS_PAVING, ROADS_OWN };
enum { ROAD_CLASS = ROADS_OWN, ROAD_SALT };
enum { HIGHWAYS_TOLL = ROADS_OWN, HIGHWAYS_DETOUR, HIGHWAYS_BRIDGE, HIGHWAYS_REACH, HIGHWAYS_CELL, HIGHWAYS_SALT };

static int level_for_highways(const void *data, double detail) {
    const esk_road_plan *plan = data;
    int level = 0;
    while (level < 24 && ldexp(COARSEST_HIGHWAY_CELLS * plan->cell, level) < detail)
        level++;
    return level;
}

/// Emits what comes of one of the given features.
typedef esk_status road_emitter(const esk_road_plan *plan, const esk_feature *given, const esk_work *work,
                                esk_feature_sink *sink, esk_error *error);

static esk_status emit_roads_of(const esk_road_plan *plan, const esk_feature *given, const esk_work *work,
                                esk_feature_sink *sink, esk_error *error) {
    const esk_tile *tile;
    ESK_TRY(plan->given->shape == ESK_SHAPE_POINT
                ? esk_fetch_highways(plan, given, esk_wanted_area(sink), work, &tile, error)
                : esk_fetch_drawn_road(plan, given, work, &tile, error));
    if (!tile)
        return ESK_OK;
    const esk_status status = esk_emit_layout(tile->bytes, ESK_LAYOUT_ROADS, sink, error);
    esk_tile_release(work, tile);
    return status;
}

static esk_status emit_if_stranded(const esk_road_plan *plan, const esk_feature *given, const esk_work *work,
                                   esk_feature_sink *sink, esk_error *error) {
    const esk_tile *tile;
    ESK_TRY(esk_fetch_highways(plan, given, plan->world, work, &tile, error));
    const bool has_road = tile && ((const esk_site_tile *)tile->bytes)->ends[ESK_LAYOUT_ROADS] > 0;
    if (tile)
        esk_tile_release(work, tile);
    return has_road ? ESK_OK : esk_emit_feature(sink, given, error);
}

static esk_status emit_for_each_given(const esk_road_plan *plan, const esk_work *work, esk_area area,
                                      road_emitter *emit, esk_feature_sink *sink, esk_error *error) {
    const esk_area_query query = {.size = sizeof query, .x = area.x, .y = area.y};
    esk_features *found;
    ESK_TRY(esk_gather_features(work, plan->given, &query, &found, error));
    esk_status status = ESK_OK;
    if (plan->given->shape == ESK_SHAPE_POINT && esk_feature_count(found) > MOST_POINTS_IN_HIGHWAY_SQUARE)
        status = ESK_FAIL(error, ESK_ERROR_LIMIT, "highways joins up to %d points in a square of %d m, and one has %zu",
                          MOST_POINTS_IN_HIGHWAY_SQUARE, HIGHWAY_SQUARE, esk_feature_count(found));
    for (size_t n = 0; status == ESK_OK && n < esk_feature_count(found); n++)
        status = emit(plan, esk_feature_at(found, n), work, sink, error);
    esk_features_destroy(found);
    return status;
}

/// The part of square (i, j) that lies within `margin` of what is wanted.
static esk_area part_of_highway_square(int64_t i, int64_t j, double margin, const esk_feature_sink *sink) {
    const esk_area around = esk_grow_area(esk_wanted_area(sink), margin);
    return (esk_area){esk_part_of_square(i, HIGHWAY_SQUARE, around.x), esk_part_of_square(j, HIGHWAY_SQUARE, around.y)};
}

static esk_status list_for_points(const esk_road_plan *plan, const esk_work *work, esk_area area, double detail,
                                  road_emitter *emit, esk_feature_sink *sink, esk_error *error) {
    if (level_for_highways(plan, detail) > 0 || area.x.low >= area.x.high || area.y.low >= area.y.high)
        return ESK_OK;
    return emit_for_each_given(plan, work, area, emit, sink, error);
}

static esk_status list_highways(const void *data, const esk_work *work, int64_t i, int64_t j, double detail,
                                esk_feature_sink *sink, esk_error *error) {
    const esk_road_plan *plan = data;
    const esk_area area = part_of_highway_square(i, j, plan->reach + 1, sink);
    if (!esk_areas_meet(area, plan->limits.area))
        return ESK_OK;
    return list_for_points(plan, work, area, detail, emit_roads_of, sink, error);
}

/// Unlike roads, these may lie beyond the world's extent.
static esk_status list_stranded(const void *data, const esk_work *work, int64_t i, int64_t j, double detail,
                                esk_feature_sink *sink, esk_error *error) {
    return list_for_points(data, work, part_of_highway_square(i, j, 1, sink), detail, emit_if_stranded, sink, error);
}

/// Half of the longer side of an area, and at least a highway's square.
static double drawn_road_square(esk_area area) {
    return ESK_MAX(ESK_MAX(area.x.high - area.x.low, area.y.high - area.y.low) / 2, HIGHWAY_SQUARE);
}

/// The square at the middle of the lines owns all of their roads.
static esk_status list_drawn_roads(const void *data, const esk_work *work, int64_t i, int64_t j, double detail,
                                   esk_feature_sink *sink, esk_error *error) {
    (void)detail;
    const esk_road_plan *plan = data;
    const esk_area all = plan->limits.area, wanted = esk_grow_area(esk_wanted_area(sink), 1);
    const double side = drawn_road_square(all);
    if ((double)i != floor((all.x.low + all.x.high) / 2 / side) ||
        (double)j != floor((all.y.low + all.y.high) / 2 / side) || !esk_areas_meet(all, wanted))
        return ESK_OK;
    const esk_area area = {{ESK_MAX(wanted.x.low, all.x.low), ESK_MIN(wanted.x.high, all.x.high)},
                           {ESK_MAX(wanted.y.low, all.y.low), ESK_MIN(wanted.y.high, all.y.high)}};
    return emit_for_each_given(plan, work, area, emit_roads_of, sink, error);
}

static esk_status begin_road_plan(const esk_op *op, const esk_call *call, esk_shape shape, esk_node *node,
                                  esk_road_plan **made) {
    const esk_value *given = call->arguments;
    ESK_TAKE(*made, 1, call->graph->arena, call->error);
    esk_road_plan *plan = *made;
    *node = (esk_node){.settings = esk_digest_of(op->info.name)};
    ESK_TRY(esk_capture_field(call, &given[ROADS_ON], node, &plan->ground));
    ESK_TRY(esk_capture_field(call, &given[ROADS_WATER], node, &plan->water));
    ESK_TRY(shape == ESK_SHAPE_POINT
                ? esk_capture_places(call, &given[ROADS_GIVEN], "between", node, &plan->given)
                : esk_capture_features(call, &given[ROADS_GIVEN], "along", shape, node, &plan->given));
    plan->key = esk_call_key(call, &given[shape == ESK_SHAPE_POINT ? HIGHWAYS_SALT : ROAD_SALT]);
    plan->grade = given[ROADS_GRADE].number, plan->width = given[ROADS_WIDTH].number;
    plan->paving = esk_choice_of(&given[ROADS_PAVING]) - 1;
    plan->limits = (esk_feature_limits){.z = {-ESK_MAX_COORDINATE, ESK_MAX_COORDINATE}, .has_z = true};
    return ESK_OK;
}

static esk_status add_stranded(const esk_call *call, const esk_road_plan *plan, esk_node node, esk_value *result) {
    const esk_feature_source *given = plan->given;
    esk_feature_source source = {.shape = ESK_SHAPE_POINT,
                                 .attribute_names = given->attribute_names,
                                 .attribute_count = given->attribute_count,
                                 .square = HIGHWAY_SQUARE,
                                 .list = list_stranded,
                                 .data = plan,
                                 .level_for = level_for_highways,
                                 .has_names = given->has_names,
                                 .widest = esk_widest_of_source(given),
                                 .spacing = given->spacing};
    if (given->limits) {
        const esk_feature_limits limits = {esk_area_of_source(given), given->limits->z, source.widest,
                                           given->limits->has_z};
        source.limits = esk_arena_copy(call->graph->arena, &limits, sizeof limits, call->error);
        if (!source.limits)
            return ESK_ERROR_MEMORY;
    }
    esk_digest_text(&node.settings, "stranded");
    return esk_add_features(call, &node, &source, result);
}

static esk_status finish_road_plan(const esk_op *op, const esk_call *call, esk_road_plan *plan, esk_node node,
                                   esk_feature_source source, esk_value *result) {
    const double numbers[] = {plan->grade,          plan->width,  plan->paving,       plan->cell,        plan->reach,
                              plan->longest_bridge, plan->detour, plan->world.x.high, plan->world.y.high};
    for (size_t n = 0; n < ESK_COUNT(numbers); n++)
        esk_digest_number(&node.settings, numbers[n]);
    esk_digest_word(&node.settings, plan->key);
    plan->settings = node.settings;
    source.shape = ESK_SHAPE_LINE, source.data = plan, source.limits = &plan->limits;
    source.attribute_names = esk_way_attributes, source.attribute_count = ESK_WAY_ATTRIBUTES;
    esk_value outputs[3];
    ESK_TRY(esk_add_features(call, &node, &source, &outputs[0]));
    ESK_TRY(esk_grade_by_water(call, &call->arguments[ROADS_ON], &call->arguments[ROADS_WATER], &outputs[0],
                               ROAD_BANK_REACH, &outputs[1]));
    const bool joins_points = plan->given->shape == ESK_SHAPE_POINT;
    if (joins_points)
        ESK_TRY(add_stranded(call, plan, node, &outputs[2]));
    return esk_give_outputs(op, call, outputs, joins_points ? 3 : 2, result);
}

static esk_status capture_road_toll(const esk_call *call, esk_node *node, esk_road_plan *plan) {
    esk_value whim, toll;
    ESK_TRY(esk_plain_noise(call, ROAD_WHIM_CELLS * plan->cell, 2, plan->key, &whim));
    ESK_TRY(esk_apply_2(call, ESK_FORMULA_ADD, whim, esk_number_value(ROAD_WHIM), &whim));
    ESK_TRY(esk_apply_2(call, ESK_FORMULA_ADD, call->arguments[HIGHWAYS_TOLL], whim, &toll));
    toll.span = call->arguments[HIGHWAYS_TOLL].span;
    return esk_capture_field(call, &toll, node, &plan->toll);
}

static double reach_of_highways(const esk_value *given, const esk_feature_source *places) {
    if (given->type != ESK_VALUE_ABSENT)
        return given->number;
    double spacing = places->spacing;
    for (size_t n = 0; n < places->part_count; n++)
        spacing = ESK_MAX(spacing, places->parts[n].source->spacing);
    return esk_clamp(SPACINGS_IN_HIGHWAY_REACH * spacing, USUAL_HIGHWAY_REACH, MOST_HIGHWAY_REACH);
}

static esk_status build_highways(const esk_op *op, const esk_call *call, esk_value *result) {
    const esk_value *given = call->arguments;
    esk_road_plan *plan;
    esk_node node;
    ESK_TRY(begin_road_plan(op, call, ESK_SHAPE_POINT, &node, &plan));
    plan->reach = reach_of_highways(&given[HIGHWAYS_REACH], plan->given), plan->detour = given[HIGHWAYS_DETOUR].number;
    plan->cell = ESK_MAX(given[HIGHWAYS_CELL].number, ceil(plan->reach / MOST_HIGHWAY_CELLS));
    plan->longest_bridge = given[HIGHWAYS_BRIDGE].number;
    plan->world = esk_area_of_world(call);
    plan->limits.area = plan->given->limits ? esk_grow_area(esk_area_of_source(plan->given), plan->reach) : plan->world;
    plan->limits.widest = plan->width + 0.1;
    ESK_TRY(capture_road_toll(call, &node, plan));
    const esk_feature_source source = {
        .square = HIGHWAY_SQUARE, .overhang = plan->reach + 1, .list = list_highways, .level_for = level_for_highways};
    return finish_road_plan(op, call, plan, node, source, result);
}

static esk_status build_road(const esk_op *op, const esk_call *call, esk_value *result) {
    esk_road_plan *plan;
    esk_node node;
    ESK_TRY(begin_road_plan(op, call, ESK_SHAPE_LINE, &node, &plan));
    if (!plan->given->limits)
        return ESK_REFUSE(call, call->arguments[ROADS_GIVEN].span,
                          "%s's 'along' needs lines that are typed or read from a file", call->name);
    plan->class = (esk_road_class)call->arguments[ROAD_CLASS].number;
    esk_digest_word(&node.settings, plan->class);
    plan->limits.area = esk_grow_area(esk_area_of_source(plan->given), 1);
    plan->limits.widest = esk_clamp(esk_widest_of_source(plan->given), plan->width, WIDEST_HIGHWAY);
    const double side = drawn_road_square(plan->limits.area);
    const esk_feature_source source = {.square = side, .overhang = side, .list = list_drawn_roads};
    return finish_road_plan(op, call, plan, node, source, result);
}

// clang-format off
#define ROAD_NUMBER(label, what, usual, least, most)                                          \
    {.name = (label), .meaning = (what), .takes = ESK_TAKES_NUMBER, .presence = ESK_OPTIONAL, \
     .default_text = (usual), .low = (least), .high = (most)}

#define ROAD_PARAMETERS(given, given_meaning, width_meaning, usual_width, paving_meaning)                   \
    [ROADS_ON] = {.name = "on", .meaning = "The ground.", .unit = ESK_UNIT_LENGTH},                         \
    [ROADS_GIVEN] = {.name = (given), .meaning = (given_meaning), .takes = ESK_TAKES_FEATURES},             \
    [ROADS_WATER] = ESK_PLACE_WATER_PARAMETER,                                                              \
    [ROADS_GRADE] = ROAD_NUMBER("grade", "The steepest rise over run.", "10%", 0.02, 0.5),                  \
    [ROADS_WIDTH] = ESK_OPTIONAL_LENGTH("width", width_meaning, usual_width, 1, WIDEST_HIGHWAY),               \
    [ROADS_PAVING] = {.name = "paving", .meaning = (paving_meaning), .takes = ESK_TAKES_KEYWORD,            \
                      .presence = ESK_OPTIONAL, .keywords = esk_paving_words}

#define ROAD_OUTPUTS                                                                                        \
    {.name = "roads", .meaning = "Centre lines, each with a `width`, a `class`, `bridge` and `paved`."},    \
    {.name = "height", .meaning = "The ground, cut and filled to them."}
// clang-format on

static const esk_op highways_op = {
    .info = {.name = "highways",
             .family = ESK_PLACES,
             .summary = "Roads that join settlements by the cheapest ways, within a grade.",
             .notes = "They follow valleys, climb by hairpins, branch from one another and bridge rivers. A settlement "
                      "that no road can reach is in `stranded`. A `detail` of more than ten cells leaves both out.",
             .reach = "Its fields, 3 times `reach`; the settlements, 5 times.",
             .example = "land   = 70m + 130m * perlin(wavelength: 2500m, octaves: 4)\n"
                        "net    = highways(on: land, between: settlements(on: land, spacing: 900m), reach: 1km)\n"
                        "height = net.height\n"
                        "roads  = net.roads"},
    .parameters =
        {ROAD_PARAMETERS("between", "Points, such as settlements. Their `rank` decides each road's class.",
                         "That of a highway. Lesser roads are narrower.", "7m",
                         "That of every road. Unless given, highways are cobbled and the rest are earth."),
         [HIGHWAYS_TOLL] = {.name = "toll",
                            .meaning = "What a metre costs here, beyond the 1 of open, level ground.",
                            .presence = ESK_OPTIONAL,
                            .default_text = "0"},
         [HIGHWAYS_DETOUR] = ROAD_NUMBER(
             "detour", "Two get no road of their own if a way by a third costs less than this many times as much.",
             "1.7", 1, 2),
         [HIGHWAYS_BRIDGE] =
             ESK_OPTIONAL_LENGTH("bridge", "The widest water that a road sets out to cross.", "200m", 0, 1e4),
         [HIGHWAYS_REACH] = ESK_OPTIONAL_LENGTH(
             "reach",
             "How far a settlement's roads go to meet a neighbour's. Two that are twice this apart are not joined. "
             "Unless given, twice the `spacing` of `settlements`, and at least 3km.",
             NULL, 100, MOST_HIGHWAY_REACH),
         [HIGHWAYS_CELL] = ESK_OPTIONAL_LENGTH(
             "cell", "Of the search, and about the width of a hairpin. It is at least `reach` over 320.", "16m", 8,
             200),
         [HIGHWAYS_SALT] = ESK_SALT_PARAMETER},
    .outputs = {ROAD_OUTPUTS, {.name = "stranded", .meaning = "The points of `between` that have no road."}},
    .build = build_highways,
};

static const esk_op road_op = {
    .info = {.name = "road",
             .family = ESK_PLACES,
             .summary = "A road along each of some drawn lines, with its corners rounded, a grade and bridges.",
             .notes =
                 "It follows the lines' heights if they have any, and otherwise the ground. Its ends stay where they "
                 "are, so it is steeper than `grade` if it is too short for the climb between them, or up to a bridge.",
             .reach = "The whole of each line.",
             .example = "land   = 40m + 90m * perlin(wavelength: 900m, octaves: 5)\n"
                        "way    = spline([[-1500m, -900m], [-300m, 200m], [500m, 0m], [1400m, 1100m]])\n"
                        "height = road(on: land, along: way, width: 30m, grade: 6%).height"},
    .parameters = {ROAD_PARAMETERS("along", "Lines. Their own `width`, `class` and `paved` are kept.",
                                   "For lines that have none.", "5m", "That of every road."),
                   [ROAD_CLASS] = {.name = "class",
                                   .meaning = "For lines that have none.",
                                   .takes = ESK_TAKES_KEYWORD,
                                   .presence = ESK_OPTIONAL,
                                   .default_text = "country",
                                   .keywords = esk_road_class_words},
                   [ROAD_SALT] = ESK_SALT_PARAMETER},
    .outputs = {ROAD_OUTPUTS},
    .build = build_road,
};

const esk_op *const esk_road_ops[] = {&highways_op, &road_op, NULL};
