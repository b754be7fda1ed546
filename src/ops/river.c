// A river that is asked for: the course of land/watercourse.h as a feature, and its channel cut into the ground.
// The whole course is one tile, made when it is first needed.
#include "base/maths.h"
#include "graph/cache.h"
#include "graph/evaluate.h"
#include "land/watercourse.h"
#include "ops/drawn.h"
#include "ops/fractals.h"
#include "ops/nearby.h"

/// Cells along the longer side of the area that is searched.
#define COURSE_CELLS 400

/// Lines are cut every half width, but into no more pieces than this in all.
#define MOST_COURSE_PIECES 200000

/// The water lies this share of its depth under the banks, and falls by at least this much a metre.
#define RIVER_INSET 0.4
#define LEAST_RIVER_GRADE 2e-4

/// The share of its width that a bank takes to rise out of the water.
#define RIVER_LIP 0.25

enum {
    RIVER_HEIGHT,
    RIVER_FROM,
    RIVER_TO,
    RIVER_ALONG,
    RIVER_WIDTH,
    RIVER_DEPTH,
    RIVER_FALLOFF,
    RIVER_WATER,
    RIVER_STRAY,
    RIVER_SALT
};

typedef struct river_settings {
    esk_digest key;
    esk_node_id ground, water, whims;
    const esk_feature_source *along; ///< NULL for a river that finds its own way.
    esk_vertex ends[2];
    esk_area searched;
    double attributes[2]; ///< Its width and depth.
    int64_t owner[2];     ///< Its square.
    esk_feature_limits limits;
} river_settings;

/// A tile is a list of these.
typedef struct course_vertex {
    esk_vertex at;
    uint64_t id;        ///< Of its line.
    uint64_t remaining; ///< In its line, itself included.
} course_vertex;

typedef struct river_survey {
    const river_settings *river;
    const esk_work *work;
    esk_arena arena;
    ESK_ARRAY(course_vertex) vertices;
    esk_error *error;
} river_survey;

/// What is not finite reads as 0.
static esk_status read_for_river(river_survey *survey, esk_node_id field, const esk_grid *grid,
                                 const esk_points *points, float **values) {
    const size_t count = grid ? (size_t)grid->nx * (size_t)grid->ny : points->count;
    ESK_TAKE_RAW(*values, count, &survey->arena, survey->error);
    const esk_request request = {survey->work, &(esk_target){field, *values}, 1};
    ESK_TRY(grid ? esk_evaluate_grid(&request, grid, survey->error)
                 : esk_evaluate_points(&request, points, survey->error));
    for (size_t n = 0; n < count; n++)
        (*values)[n] = isfinite((*values)[n]) ? (*values)[n] : 0;
    return ESK_OK;
}

/// Reads the ground on the line, and where the water ends to each side.
static esk_status survey_sections(river_survey *survey, esk_polyline line, esk_course_section **sections) {
    double *x, *y;
    ESK_TAKE(x, 3 * line.count, &survey->arena, survey->error);
    ESK_TAKE(y, 3 * line.count, &survey->arena, survey->error);
    for (size_t n = 0; n < line.count; n++) {
        const esk_vertex before = line.vertices[n - (n > 0)], after = line.vertices[n + (n + 1 < line.count)];
        const double scale =
            (0.5 + RIVER_LIP) * survey->river->attributes[0] / ESK_MAX(esk_vertex_distance(before, after), 1e-9);
        for (size_t side = 0; side < 3; side++) {
            const double shift = side == 2 ? -scale : (double)side * scale;
            x[side * line.count + n] = line.vertices[n].x + shift * (after.y - before.y);
            y[side * line.count + n] = line.vertices[n].y - shift * (after.x - before.x);
        }
    }
    float *ground, *water;
    esk_points points = {.size = sizeof points, .count = 3 * line.count, .x = x, .y = y};
    ESK_TRY(read_for_river(survey, survey->river->ground, NULL, &points, &ground));
    points.count = line.count;
    ESK_TRY(read_for_river(survey, survey->river->water, NULL, &points, &water));
    ESK_TAKE(*sections, line.count, &survey->arena, survey->error);
    for (size_t n = 0; n < line.count; n++) {
        const float bank = ESK_MIN(ground[line.count + n], ground[2 * line.count + n]);
        (*sections)[n] = (esk_course_section){ESK_MIN(ground[n], bank), water[n] > ground[n] ? water[n] : -INFINITY};
    }
    return ESK_OK;
}

static esk_status add_course(river_survey *survey, esk_polyline drawn, double spacing, uint64_t id) {
    const river_settings *river = survey->river;
    esk_polyline line;
    esk_course_section *sections;
    ESK_TRY(esk_divide_line(drawn, ESK_MAX(river->attributes[0] / 2, spacing), &survey->arena, &line, survey->error));
    ESK_TRY(survey_sections(survey, line, &sections));
    if (sections[0].ground < sections[line.count - 1].ground) {
        esk_reverse_line(line);
        ESK_TRY(survey_sections(survey, line, &sections));
    }
    esk_level_course(line, sections, RIVER_INSET * river->attributes[1], LEAST_RIVER_GRADE);
    for (size_t n = 0; n < line.count; n++) {
        line.vertices[n].z = esk_clamp(line.vertices[n].z, river->limits.z.low, river->limits.z.high);
        ESK_PUSH(survey->vertices, &survey->arena, survey->error,
                 (course_vertex){line.vertices[n], id, line.count - n});
    }
    return ESK_OK;
}

static double course_cell(const river_settings *river) {
    const esk_area area = river->searched;
    return ESK_MAX(area.x.high - area.x.low, area.y.high - area.y.low) / COURSE_CELLS;
}

static esk_status find_own_course(river_survey *survey) {
    const river_settings *river = survey->river;
    const esk_area area = river->searched;
    const double cell = course_cell(river);
    const esk_grid grid = {.size = sizeof grid,
                           .nx = (int)((area.x.high - area.x.low) / cell) + 2,
                           .ny = (int)((area.y.high - area.y.low) / cell) + 2,
                           .nz = 1,
                           .step = cell,
                           .x_offset = area.x.low,
                           .y_offset = area.y.low,
                           .detail = cell};
    float *ground, *whims;
    ESK_TRY(read_for_river(survey, river->ground, &grid, NULL, &ground));
    ESK_TRY(read_for_river(survey, river->whims, &grid, NULL, &whims));
    const esk_course_map map = {grid.nx, grid.ny, area.x.low, area.y.low, cell, ground, whims};
    esk_polyline course;
    ESK_TRY(esk_find_course(&map, river->ends[0], river->ends[1], &survey->arena, &course, survey->error));
    return add_course(survey, course, cell / 16, river->key.low);
}

static esk_status follow_drawn_lines(river_survey *survey, const esk_features *lines) {
    double length = 0;
    for (size_t k = 0; k < esk_feature_count(lines); k++)
        for (size_t n = 1; n < esk_feature_at(lines, k)->vertex_count; n++)
            length +=
                esk_vertex_distance(esk_feature_at(lines, k)->vertices[n - 1], esk_feature_at(lines, k)->vertices[n]);
    for (size_t k = 0; k < esk_feature_count(lines); k++) {
        const esk_feature *line = esk_feature_at(lines, k);
        const esk_polyline copy = {
            esk_arena_copy(&survey->arena, line->vertices, line->vertex_count * sizeof(esk_vertex), survey->error),
            line->vertex_count};
        ESK_TRY(copy.vertices ? add_course(survey, copy, length / MOST_COURSE_PIECES, line->id) : ESK_ERROR_MEMORY);
    }
    return ESK_OK;
}

static esk_status make_courses(const void *context, const esk_work *work, esk_tile *tile, esk_error *error) {
    const river_settings *river = context;
    esk_features *lines = NULL;
    if (river->along) {
        const esk_area_query all = {.size = sizeof all, .x = river->limits.area.x, .y = river->limits.area.y};
        ESK_TRY(esk_gather_features(work, river->along, &all, &lines, error));
    }
    river_survey survey = {.river = river, .work = work, .arena = {.memory = work->machine->memory}, .error = error};
    esk_status status = river->along ? follow_drawn_lines(&survey, lines) : find_own_course(&survey);
    const size_t size = survey.vertices.count * sizeof(course_vertex);
    if (status == ESK_OK)
        status = esk_tile_reserve(work, size, tile, error);
    if (status == ESK_OK && size > 0)
        memcpy(tile->bytes, survey.vertices.items, size);
    esk_arena_clear(&survey.arena);
    esk_features_destroy(lines);
    return status;
}

static esk_status emit_courses(const river_settings *river, const esk_tile *tile, esk_arena *arena,
                               esk_feature_sink *sink, esk_error *error) {
    const course_vertex *all = tile->bytes;
    const size_t count = tile->size / sizeof *all;
    esk_vertex *vertices;
    ESK_TAKE_RAW(vertices, count, arena, error);
    for (size_t n = 0; n < count; n++)
        vertices[n] = all[n].at;
    for (size_t n = 0; n < count; n += (size_t)all[n].remaining) {
        const esk_feature line = {.id = all[n].id,
                                  .vertices = vertices + n,
                                  .vertex_count = (size_t)all[n].remaining,
                                  .attributes = river->attributes};
        ESK_TRY(esk_emit_feature(sink, &line, error));
    }
    return ESK_OK;
}

static esk_status list_courses(const void *data, const esk_work *work, int64_t i, int64_t j, double detail,
                               esk_feature_sink *sink, esk_error *error) {
    (void)detail;
    const river_settings *river = data;
    if (i != river->owner[0] || j != river->owner[1])
        return ESK_OK;
    const esk_tile *tile;
    ESK_TRY(
        esk_tile_fetch(work, &(esk_tile_order){esk_tile_key(river->key, 0, 0, 0), make_courses, river}, &tile, error));
    esk_arena arena = {.memory = work->machine->memory};
    const esk_status status = emit_courses(river, tile, &arena, sink, error);
    esk_arena_clear(&arena);
    esk_tile_release(work, tile);
    return status;
}

static esk_status plan_found_course(const esk_call *call, river_settings *river, esk_node *node) {
    const esk_value *given = call->arguments;
    for (int end = 0; end < 2; end++) {
        double at[3];
        esk_read_vector(&given[RIVER_FROM + end], 0, at);
        river->ends[end] = (esk_vertex){at[0], at[1], 0};
        esk_digest_numbers(&node->settings, at, 2);
    }
    const esk_vertex a = river->ends[0], b = river->ends[1];
    const double apart = esk_vertex_distance(a, b);
    if (apart < river->attributes[0])
        return ESK_REFUSE(call, given[RIVER_TO].span,
                          "river's 'from' and 'to' are %gm apart, which is less than its width", apart);
    const double stray = given[RIVER_STRAY].type == ESK_VALUE_ABSENT ? apart / 2 : given[RIVER_STRAY].number;
    esk_digest_number(&node->settings, stray);
    river->searched = esk_grow_area((esk_area){esk_between(a.x, b.x), esk_between(a.y, b.y)}, stray);
    river->limits.area = esk_grow_area(river->searched, 3 * course_cell(river));
    esk_value whims;
    ESK_TRY(esk_plain_noise(call, ESK_MAX(14 * river->attributes[0], 14 * course_cell(river)), 2,
                            esk_call_key(call, &given[RIVER_SALT]), &whims));
    return esk_capture_field(call, &whims, node, &river->whims);
}

static esk_status plan_drawn_course(const esk_call *call, river_settings *river, esk_node *node) {
    const esk_value *along = &call->arguments[RIVER_ALONG];
    const esk_node *set = &call->graph->nodes.items[along->node];
    river->along = set->data;
    if (river->along->shape != ESK_SHAPE_LINE || !river->along->limits)
        return ESK_REFUSE(call, along->span, "river's 'along' needs lines that were drawn, in the recipe or in a file");
    esk_digest_digest(&node->settings, set->digest);
    node->nesting = (uint8_t)(set->nesting + 1);
    river->limits.area = esk_grow_area(esk_area_of_source(river->along), 1);
    return ESK_OK;
}

/// The level lies within what the ground and the water may be, less a fall over far more than any likely length.
static esk_status bound_river_level(const esk_call *call, river_settings *river, double span) {
    const esk_area area = esk_grow_area(river->limits.area, river->attributes[0]);
    esk_interval ground, water;
    ESK_TRY(esk_bound_captured(call, river->ground, area, &ground));
    ESK_TRY(esk_bound_captured(call, river->water, area, &water));
    const double lowest = ground.low - RIVER_INSET * river->attributes[1] - 50 * span * LEAST_RIVER_GRADE;
    river->limits.z =
        (esk_interval){esk_clamp(lowest, -ESK_MAX_COORDINATE, ESK_MAX_COORDINATE),
                       esk_clamp(ESK_MAX(ground.high, water.high), -ESK_MAX_COORDINATE, ESK_MAX_COORDINATE)};
    return ESK_OK;
}

static esk_status add_river_course(const esk_call *call, esk_value *course) {
    static const char *const names[] = {"width", "depth"};
    const esk_value *given = call->arguments;
    const bool is_drawn = given[RIVER_ALONG].type != ESK_VALUE_ABSENT;
    if ((given[RIVER_FROM].type != ESK_VALUE_ABSENT) == is_drawn ||
        (given[RIVER_TO].type != ESK_VALUE_ABSENT) == is_drawn)
        return ESK_REFUSE(call, call->span, "river needs either 'from' and 'to', or a line to go 'along'");
    if (is_drawn && given[RIVER_STRAY].type != ESK_VALUE_ABSENT)
        return ESK_REFUSE(call, given[RIVER_STRAY].span, "a river that goes 'along' a line cannot 'stray' from it");
    river_settings *river;
    ESK_TAKE(river, 1, call->graph->arena, call->error);
    river->attributes[0] = given[RIVER_WIDTH].number;
    river->attributes[1] =
        given[RIVER_DEPTH].type == ESK_VALUE_ABSENT ? river->attributes[0] / 6 : given[RIVER_DEPTH].number;
    river->limits = (esk_feature_limits){.widest = river->attributes[0], .has_z = true};
    esk_node node = {.settings = esk_digest_of(call->name)};
    esk_digest_numbers(&node.settings, river->attributes, 2);
    ESK_TRY((is_drawn ? plan_drawn_course : plan_found_course)(call, river, &node));
    ESK_TRY(esk_capture_field(call, &given[RIVER_HEIGHT], &node, &river->ground));
    ESK_TRY(esk_capture_field(call, &given[RIVER_WATER], &node, &river->water));
    river->key = node.settings;

    const esk_area area = river->limits.area;
    const double span = ESK_MAX(area.x.high - area.x.low, area.y.high - area.y.low);
    const double square = ESK_MAX(span / 2, ESK_LEAST_DRAWN_SQUARE);
    ESK_TRY(bound_river_level(call, river, span));
    river->owner[0] = (int64_t)floor((area.x.low + area.x.high) / 2 / square);
    river->owner[1] = (int64_t)floor((area.y.low + area.y.high) / 2 / square);
    const esk_feature_source source = {ESK_SHAPE_LINE, names,        ESK_COUNT(names), square,
                                       span / 2 + 1,   list_courses, .data = river,    .limits = &river->limits};
    return esk_add_features(call, &node, &source, course);
}

/// The bed over the water's level, by the distance from the water's edge: a parabola, and then a lip of dry bank.
static esk_status shape_channel(const esk_call *call, const river_settings *river, esk_value distance, esk_value *bed) {
    const double width = river->attributes[0], depth = river->attributes[1];
    const esk_value zero = esk_number_value(0), one = esk_number_value(1);
    esk_value inward, rest, lip;
    ESK_TRY(esk_apply_2(call, ESK_FORMULA_MULTIPLY, distance, esk_number_value(-2 / width), &inward));
    ESK_TRY(esk_apply(call, ESK_FORMULA_CLAMP, (const esk_value[]){inward, zero, one}, &inward));
    ESK_TRY(esk_apply_2(call, ESK_FORMULA_SUBTRACT, inward, esk_number_value(2), &rest));
    ESK_TRY(esk_apply_2(call, ESK_FORMULA_MULTIPLY, inward, rest, bed));
    ESK_TRY(
        esk_apply_2(call, ESK_FORMULA_MULTIPLY, distance, esk_number_value(RIVER_INSET / (RIVER_LIP * width)), &lip));
    ESK_TRY(esk_apply(call, ESK_FORMULA_CLAMP, (const esk_value[]){lip, zero, esk_number_value(RIVER_INSET)}, &lip));
    ESK_TRY(esk_apply_2(call, ESK_FORMULA_ADD, *bed, lip, bed));
    return esk_apply_2(call, ESK_FORMULA_MULTIPLY, *bed, esk_number_value(depth), bed);
}

static esk_status build_river(const esk_op *op, const esk_call *call, esk_value *result) {
    const esk_value *given = call->arguments, ground = given[RIVER_HEIGHT];
    esk_value outputs[3], *height = &outputs[0], *water = &outputs[1], distance, level, mask, bed, is_near;
    ESK_TRY(add_river_course(call, &outputs[2]));
    const river_settings *river = ((const esk_feature_source *)call->graph->nodes.items[outputs[2].node].data)->data;
    const double width = river->attributes[0], lip = RIVER_LIP * width;
    const double falloff = given[RIVER_FALLOFF].type == ESK_VALUE_ABSENT ? 4 * width : given[RIVER_FALLOFF].number;
    ESK_TRY(esk_measure_features(call, &outputs[2], ESK_MAX(falloff, 2 * lip), -1, NULL, &distance, &level));
    ESK_TRY(esk_fall_off(call, distance, falloff, &mask));
    ESK_TRY(shape_channel(call, river, distance, &bed));
    ESK_TRY(esk_apply_2(call, ESK_FORMULA_ADD, level, bed, &bed));
    ESK_TRY(esk_apply(call, ESK_FORMULA_MIX, (const esk_value[]){ground, bed, mask}, height));
    ESK_TRY(esk_apply_2(call, ESK_FORMULA_MIN, ground, *height, height));

    // The water runs on under the lip, so that a mesh of it has no gap at the bank.
    ESK_TRY(esk_apply_2(call, ESK_FORMULA_LESS, distance, esk_number_value(lip), &is_near));
    ESK_TRY(esk_apply_2(call, ESK_FORMULA_MAX, level, given[RIVER_WATER], water));
    ESK_TRY(esk_apply(call, ESK_FORMULA_SELECT, (const esk_value[]){is_near, *water, given[RIVER_WATER]}, water));
    return esk_give_outputs(op, call, outputs, ESK_COUNT(outputs), result);
}

// clang-format off
#define RIVER_END(label, what)                                                                   \
    {.name = (label), .meaning = (what), .takes = ESK_TAKES_VECTOR, .presence = ESK_OPTIONAL,    \
     .unit = ESK_UNIT_LENGTH, .low = -ESK_MAX_COORDINATE, .high = ESK_MAX_COORDINATE}
// clang-format on

static const esk_op river_op = {
    .info = {.name = "river",
             .family = ESK_SHAPES,
             .summary = "A river between two points or along a line, cut in so that it descends all the way.",
             .notes = "Between points it keeps to the hollows and climbs as little as it can. It flows from whichever "
                      "end is higher, and cuts a gorge through any ground that rises. For a tributary, give a second "
                      "river the first one's `height` and `water`.",
             .reach = "The whole course, and `stray` around its ends.",
             .example = "land   = 130m + 110m * perlin(wavelength: 1200m, octaves: 6) - 0.07 * x\n"
                        "stream = river(land, from: [-1100m, 400m], to: [1100m, -300m], width: 25m)\n"
                        "water  = stream.water\n"
                        "height = stream.height"},
    .parameters = {[RIVER_HEIGHT] = {.name = "height", .meaning = "The ground.", .unit = ESK_UNIT_LENGTH},
                   [RIVER_FROM] = RIVER_END("from", "Its source."),
                   [RIVER_TO] = RIVER_END("to", "Its mouth."),
                   [RIVER_ALONG] = {.name = "along",
                                    .meaning =
                                        "Drawn lines to follow, in place of `from` and `to`. Their z is not read.",
                                    .takes = ESK_TAKES_FEATURES,
                                    .presence = ESK_OPTIONAL},
                   [RIVER_WIDTH] = ESK_OPTIONAL_LENGTH("width", "That of the water.", "12m", 0.01, 1e5),
                   [RIVER_DEPTH] =
                       ESK_OPTIONAL_LENGTH("depth", "In the middle: a sixth of `width` unless given.", NULL, 1e-3, 1e4),
                   [RIVER_FALLOFF] = ESK_OPTIONAL_LENGTH(
                       "falloff", "How far from the water the banks are cut back: four widths unless given.", NULL, 0,
                       1e7),
                   [RIVER_WATER] = {.name = "water",
                                    .meaning = "The level of the water that is there already, such as the sea.",
                                    .presence = ESK_OPTIONAL,
                                    .unit = ESK_UNIT_LENGTH,
                                    .default_text = "0"},
                   [RIVER_STRAY] = ESK_OPTIONAL_LENGTH(
                       "stray", "How far it may go outside the box around its ends: half their distance unless given.",
                       NULL, 0, 1e7),
                   [RIVER_SALT] = ESK_SALT_PARAMETER},
    .outputs = {{.name = "height", .meaning = "The ground, with the channel cut."},
                {.name = "water", .meaning = "The water's level, with the river added."},
                {.name = "course",
                 .meaning = "Its line, downstream at the water's level, with a `width` and a `depth`."}},
    .build = build_river,
};

const esk_op *const esk_river_ops[] = {&river_op, NULL};
