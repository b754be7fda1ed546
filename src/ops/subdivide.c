// Street plans and lots within polygons. Each polygon is cut up once, into the tile cache, and the square that holds
// its first vertex hands out the pieces.
#include "ops/nearby.h"
#include "ops/sites.h"
#include "places/street_plan.h"

/// Metres from a road within which the ground is cut and filled.
#define SUBDIVIDE_BANK_REACH 12

/// The ground is read at this many places at a time.
#define SUBDIVIDE_BATCH 1024

enum {
    SUBDIVIDE_AREA,
    SUBDIVIDE_ON,
    SUBDIVIDE_STEERS,
    SUBDIVIDE_WIDTH = SUBDIVIDE_STEERS + ESK_STEERS,
    SUBDIVIDE_SALT
};

typedef struct subdivide_settings {
    const esk_feature_source *polygons;
    esk_node_id ground, steers[ESK_STEERS];
    uint64_t key;
    double width, square;
    bool has_angle;
    esk_feature_limits limits;
    esk_digest digest;
} subdivide_settings;

typedef struct subdivide_layer {
    const subdivide_settings *settings;
    esk_layout_set set;
} subdivide_layer;

/// One polygon, which is cut in metres from its first vertex.
typedef struct subdivide_job {
    const subdivide_settings *settings;
    const esk_feature *polygon;
    const esk_work *work;
    esk_layout *layout;
} subdivide_job;

static esk_status read_in_polygon(const subdivide_job *job, const esk_xy *places, size_t count,
                                  const esk_target *targets, size_t target_count) {
    esk_arena scratch = {.memory = job->work->machine->memory};
    const esk_status status = esk_read_at_places(job->work, *job->polygon->vertices, places, count, targets,
                                                 target_count, &scratch, job->layout->error);
    esk_arena_clear(&scratch);
    return status;
}

static esk_status read_steers(void *context, const esk_xy *places, size_t count, float *const values[ESK_STEERS]) {
    const subdivide_job *job = context;
    esk_target targets[ESK_STEERS];
    for (int n = 0; n < ESK_STEERS; n++)
        targets[n] = (esk_target){job->settings->steers[n], values[n]};
    return read_in_polygon(job, places, count, targets, ESK_STEERS);
}

static esk_status read_plan_ground(void *context, esk_vertex *places, size_t count) {
    const subdivide_job *job = context;
    for (esk_vertex *batch = places; count > 0;) {
        const size_t held = ESK_MIN(count, SUBDIVIDE_BATCH);
        esk_xy flat[SUBDIVIDE_BATCH];
        float heights[SUBDIVIDE_BATCH];
        ESK_TRY(esk_check_pulse(&job->work->pulse, job->layout->error));
        for (size_t n = 0; n < held; n++)
            flat[n] = esk_xy_of(batch[n]);
        ESK_TRY(read_in_polygon(job, flat, held, &(esk_target){job->settings->ground, heights}, 1));
        for (size_t n = 0; n < held; n++)
            batch[n].z = isfinite(heights[n]) ? heights[n] : 0;
        batch += held, count -= held;
    }
    return ESK_OK;
}

static esk_status cut_up_polygon(subdivide_job *job, esk_tile *tile) {
    const esk_feature *polygon = job->polygon;
    const subdivide_settings *settings = job->settings;
    esk_layout *layout = job->layout;
    if (polygon->vertex_count - polygon->ring_count > ESK_MOST_SUBDIVIDED_CORNERS)
        return ESK_FAIL(layout->error, ESK_ERROR_LIMIT, "subdivide takes polygons of up to %d corners, and one has %zu",
                        ESK_MOST_SUBDIVIDED_CORNERS, polygon->vertex_count - polygon->ring_count);
    esk_xy *corners;
    esk_polygon *rings;
    ESK_TAKE(corners, polygon->vertex_count, layout->arena, layout->error);
    ESK_TAKE(rings, polygon->ring_count, layout->arena, layout->error);
    for (size_t n = 0; n < polygon->vertex_count; n++)
        corners[n] =
            (esk_xy){polygon->vertices[n].x - polygon->vertices->x, polygon->vertices[n].y - polygon->vertices->y};
    for (size_t n = 0, start = 0; n < polygon->ring_count; start = polygon->ring_ends[n++])
        rings[n] = (esk_polygon){corners + start, polygon->ring_ends[n] - start - 1};
    const esk_street_rules subdivision = {.key = esk_draw(settings->key, polygon->id),
                                          .rings = rings,
                                          .ring_count = polygon->ring_count,
                                          .width = settings->width,
                                          .has_angle = settings->has_angle,
                                          .steer = read_steers,
                                          .ground = read_plan_ground,
                                          .context = job,
                                          .pulse = job->work->pulse};
    ESK_TRY(esk_plan_streets(&subdivision, layout));
    return esk_store_layout(job->work, layout, *polygon->vertices, settings->limits.z, subdivision.key, tile);
}

static esk_status make_plan_tile(const void *context, const esk_work *work, esk_tile *tile, esk_error *error) {
    esk_arena arena = {.memory = work->machine->memory};
    esk_layout layout = {.arena = &arena, .error = error};
    subdivide_job job = *(const subdivide_job *)context;
    job.work = work, job.layout = &layout;
    const esk_status status = cut_up_polygon(&job, tile);
    esk_arena_clear(&arena);
    return status;
}

static esk_status list_plan(const subdivide_layer *layer, const esk_feature *polygon, const esk_work *work,
                            esk_feature_sink *sink, esk_error *error) {
    esk_digest key = layer->settings->digest;
    esk_digest_word(&key, polygon->id);
    const subdivide_job job = {.settings = layer->settings, .polygon = polygon};
    const esk_tile *tile;
    ESK_TRY(esk_tile_fetch(work, &(esk_tile_order){key, make_plan_tile, &job}, &tile, error));
    const esk_status status = esk_emit_layout(tile->bytes, layer->set, sink, error);
    esk_tile_release(work, tile);
    return status;
}

static esk_status list_plans(const void *data, const esk_work *work, int64_t i, int64_t j, double detail,
                             esk_feature_sink *sink, esk_error *error) {
    const subdivide_layer *layer = data;
    const double side = layer->settings->square;
    const esk_area square = {{(double)i * side, (double)(i + 1) * side}, {(double)j * side, (double)(j + 1) * side}};
    const esk_area wanted = esk_grow_area(esk_wanted_area(sink), 1), near = esk_grow_area(square, side);
    const esk_area_query query = {.size = sizeof query,
                                  .x = {ESK_MAX(wanted.x.low, near.x.low), ESK_MIN(wanted.x.high, near.x.high)},
                                  .y = {ESK_MAX(wanted.y.low, near.y.low), ESK_MIN(wanted.y.high, near.y.high)}};
    if (query.x.low >= query.x.high || query.y.low >= query.y.high)
        return ESK_OK;
    esk_features *found;
    ESK_TRY(esk_gather_features(work, layer->settings->polygons, &query, &found, error));
    esk_status status = ESK_OK;
    for (size_t n = 0; status == ESK_OK && n < esk_feature_count(found); n++) {
        const esk_feature *polygon = esk_feature_at(found, n);
        const esk_area area = esk_feature_area(NULL, polygon);
        const double size = ESK_MAX(area.x.high - area.x.low, area.y.high - area.y.low);
        if (size >= detail * ESK_LEAST_SITE_SAMPLES && floor(polygon->vertices->x / side) == (double)i &&
            floor(polygon->vertices->y / side) == (double)j)
            status = list_plan(layer, polygon, work, sink, error);
    }
    esk_features_destroy(found);
    return status;
}

static esk_status capture_subdivide(const esk_call *call, esk_node *node, subdivide_settings *settings) {
    const esk_value *given = call->arguments;
    ESK_TRY(esk_capture_features(call, &given[SUBDIVIDE_AREA], "area", ESK_SHAPE_POLYGON, node, &settings->polygons));
    ESK_TRY(esk_capture_field(call, &given[SUBDIVIDE_ON], node, &settings->ground));
    esk_value steers[ESK_STEERS];
    for (int n = 0; n < ESK_STEERS; n++)
        steers[n] =
            given[SUBDIVIDE_STEERS + n].type == ESK_VALUE_ABSENT ? esk_number_value(0) : given[SUBDIVIDE_STEERS + n];
    const esk_value *least = &steers[ESK_STEER_LEAST], *greatest = &steers[ESK_STEER_GREATEST];
    if (greatest->type == ESK_VALUE_NUMBER && !(greatest->number > 0))
        return ESK_REFUSE(call, greatest->span, "subdivide's 'greatest' needs an area above 0");
    if (least->type == ESK_VALUE_NUMBER && greatest->type == ESK_VALUE_NUMBER && least->number > greatest->number)
        return ESK_REFUSE(call, least->span, "subdivide's 'least' is more than its 'greatest'");
    for (int n = 0; n < ESK_STEERS; n++)
        ESK_TRY(esk_capture_field(call, &steers[n], node, &settings->steers[n]));
    settings->key = esk_call_key(call, &given[SUBDIVIDE_SALT]);
    settings->width = given[SUBDIVIDE_WIDTH].number;
    settings->has_angle = given[SUBDIVIDE_STEERS + ESK_STEER_ANGLE].type != ESK_VALUE_ABSENT;
    esk_digest_word(&node->settings, settings->key);
    esk_digest_word(&node->settings, settings->has_angle);
    esk_digest_number(&node->settings, settings->width);
    settings->digest = node->settings;
    return ESK_OK;
}

static esk_status bound_subdivide(const esk_call *call, subdivide_settings *settings) {
    const esk_feature_source *polygons = settings->polygons;
    const esk_area area = esk_area_of_source(polygons);
    esk_interval z;
    ESK_TRY(esk_bound_captured(call, settings->ground, area, &z));
    z = (esk_interval){esk_clamp(z.low, -ESK_MAX_COORDINATE, ESK_MAX_COORDINATE),
                       -esk_clamp(-z.high, -ESK_MAX_COORDINATE, ESK_MAX_COORDINATE)};
    settings->limits =
        (esk_feature_limits){.area = esk_grow_area(area, 1), .z = z, .widest = settings->width, .has_z = true};
    // No polygon reaches further than this from its first vertex, however it has been turned or stretched.
    const double own = polygons->square + 2 * polygons->overhang;
    const esk_vertex corners[] = {{0, 0, 0}, {own, 0, 0}, {0, own, 0}, {own, own, 0}};
    const esk_area placed =
        esk_feature_area(polygons->placement, &(esk_feature){.vertices = corners, .vertex_count = 4});
    settings->square = 1 + ESK_MAX(placed.x.high - placed.x.low, placed.y.high - placed.y.low);
    return ESK_OK;
}

static esk_status add_subdivide_layer(const esk_call *call, const subdivide_settings *settings, esk_node node,
                                      esk_layout_set set, esk_value *result) {
    subdivide_layer *layer;
    ESK_TAKE(layer, 1, call->graph->arena, call->error);
    *layer = (subdivide_layer){settings, set};
    esk_feature_source source = esk_source_of_layout(set);
    source.square = source.overhang = settings->square;
    source.list = list_plans, source.data = layer, source.limits = &settings->limits;
    esk_digest_word(&node.settings, set);
    return esk_add_features(call, &node, &source, result);
}

static esk_status build_subdivide(const esk_op *op, const esk_call *call, esk_value *result) {
    subdivide_settings *settings;
    ESK_TAKE(settings, 1, call->graph->arena, call->error);
    esk_node node = {.settings = esk_digest_of(op->info.name)};
    ESK_TRY(capture_subdivide(call, &node, settings));
    ESK_TRY(bound_subdivide(call, settings));
    esk_value outputs[3];
    ESK_TRY(add_subdivide_layer(call, settings, node, ESK_LAYOUT_ROADS, &outputs[0]));
    ESK_TRY(add_subdivide_layer(call, settings, node, ESK_LAYOUT_PLOTS, &outputs[1]));
    ESK_TRY(esk_grade_ground(call, &call->arguments[SUBDIVIDE_ON], &outputs[0], SUBDIVIDE_BANK_REACH, &outputs[2]));
    return esk_give_outputs(op, call, outputs, ESK_COUNT(outputs), result);
}

static const esk_op subdivide_op = {
    .info =
        {.name = "subdivide",
         .family = ESK_PLACES,
         .summary = "A plan of streets and lots, made by cutting polygons in two again and again.",
         .notes =
             "Rudzicz and Verbrugge's iterated subdivision. Each part reads the fields at its centre. Areas are in "
             "square metres, between the roads' centre lines. A part is never cut below `least`, so it may stay over "
             "`greatest` if that is less than twice `least`, or if it has a notch. None is cut where `greatest` is 0. "
             "Roads lie on the ground, however steep or wet it is. "
             "One polygon may have 2,000 corners and give 250,000 lots.",
         .reach = "It cuts up a whole polygon for the first request that meets it.",
         .example = "extent = 1200m\n"
                    "plan = subdivide(circle(550m), least: 900, greatest: 14000 - 12000 * radial(550m), skew: 8deg)\n"
                    "height = plan.height\n"
                    "roads = plan.roads"},
    .parameters =
        {[SUBDIVIDE_AREA] = {.name = "area", .meaning = "Polygons, which may have holes.", .takes = ESK_TAKES_FEATURES},
         [SUBDIVIDE_ON] = {.name = "on",
                           .meaning = "The ground.",
                           .presence = ESK_OPTIONAL,
                           .unit = ESK_UNIT_LENGTH,
                           .default_text = "0"},
         [SUBDIVIDE_STEERS + ESK_STEER_LEAST] = {.name = "least",
                                                 .meaning = "No cut leaves a part with less area.",
                                                 .presence = ESK_OPTIONAL,
                                                 .default_text = "0"},
         [SUBDIVIDE_STEERS + ESK_STEER_GREATEST] = {.name = "greatest",
                                                    .meaning = "A part with more area is cut.",
                                                    .presence = ESK_OPTIONAL,
                                                    .default_text = "10000"},
         [SUBDIVIDE_STEERS + ESK_STEER_SKEW] = {.name = "skew",
                                                .meaning = "The most that a cut is out of square, up to 45 degrees.",
                                                .presence = ESK_OPTIONAL,
                                                .unit = ESK_UNIT_ANGLE,
                                                .default_text = "0"},
         [SUBDIVIDE_STEERS + ESK_STEER_ANGLE] = {.name = "angle",
                                                 .meaning = "Cuts run this way or across it, anticlockwise from east. "
                                                            "Unless given, they are square to a part's own sides.",
                                                 .presence = ESK_OPTIONAL,
                                                 .unit = ESK_UNIT_ANGLE},
         [SUBDIVIDE_WIDTH] = ESK_OPTIONAL_LENGTH("width", "Of the roads. With 0, the lots touch.", "8m", 0, 100),
         [SUBDIVIDE_SALT] = ESK_SALT_PARAMETER},
    .outputs = {{.name = "roads", .meaning = "Centre lines from junction to junction, the outline among them."},
                {.name = "lots", .meaning = "The land between the roads' edges."},
                {.name = "height",
                 .meaning = "The ground, cut and filled so that the roads are level from side to side."}},
    .build = build_subdivide,
};

const esk_op *const esk_street_plan_ops[] = {&subdivide_op, NULL};
