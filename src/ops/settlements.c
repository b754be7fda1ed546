// Where people live: settlements that choose their own ground, and those that a recipe places.
#include "ops/settlements.h"

#include "base/maths.h"
#include "ops/drawn.h"

#define USUAL_SETTLEMENT_SPACING 1500
#define GIVEN_SETTLEMENT_SQUARE 4096

/// A rank is left out at a `detail` of more than its cell over this.
#define LEAST_SETTLEMENT_SAMPLES 32

enum {
    SETTLEMENTS_ON,
    SETTLEMENTS_WATER,
    SETTLEMENTS_SPACING,
    SETTLEMENTS_DENSITY,
    SETTLEMENTS_LARGEST,
    SETTLEMENTS_GIVEN,
    SETTLEMENTS_SALT
};

enum { SETTLEMENT_NAME, SETTLEMENT_AT, SETTLEMENT_RANK, SETTLEMENT_KIND, SETTLEMENT_RADIUS, SETTLEMENT_POPULATION };

static double settlement_square(const esk_settling *settling) {
    return settling->spacing > 0 ? 2 * settling->spacing : GIVEN_SETTLEMENT_SQUARE;
}

static int level_for_settlements(const void *data, double detail) {
    int level = 0;
    while (level < 24 && ldexp(settlement_square(data), level) < 2 * LEAST_SETTLEMENT_SAMPLES * detail)
        level++;
    return level;
}

static esk_status emit_settlement(const esk_settlement *settlement, const char *name, esk_feature_sink *sink,
                                  esk_error *error) {
    const esk_feature point = {.id = settlement->id,
                               .vertices = &settlement->at,
                               .vertex_count = 1,
                               .attributes = settlement->attributes,
                               .name = name ? name : settlement->name};
    return esk_emit_feature(sink, &point, error);
}

static esk_status list_given_settlements(const esk_settling *settling, const esk_work *work, esk_area area,
                                         esk_feature_sink *sink, esk_error *error) {
    const esk_area_query query = {.size = sizeof query, .x = area.x, .y = area.y};
    esk_features *found;
    ESK_TRY(esk_gather_features(work, settling->given, &query, &found, error));
    esk_status status = ESK_OK;
    for (size_t n = 0; status == ESK_OK && n < esk_feature_count(found); n++) {
        esk_settlement settlement;
        status = esk_complete_settlement(settling, work, esk_feature_at(found, n), &settlement, error);
        if (status == ESK_OK)
            status = emit_settlement(&settlement, esk_feature_at(found, n)->name, sink, error);
    }
    esk_features_destroy(found);
    return status;
}

static esk_status list_rank(const esk_settling *settling, const esk_work *work, esk_rank rank, esk_area area,
                            esk_feature_sink *sink, esk_error *error) {
    const esk_interval columns = esk_settlement_cells(settling, rank, area.x);
    const esk_interval rows = esk_settlement_cells(settling, rank, area.y);
    for (int64_t j = (int64_t)rows.low; j <= (int64_t)rows.high; j++) {
        for (int64_t i = (int64_t)columns.low; i <= (int64_t)columns.high; i++) {
            esk_settlement found;
            ESK_TRY(esk_fetch_settlement(settling, work, rank, i, j, &found, error));
            if (isfinite(found.score) && esk_area_owns(area, found.at.x, found.at.y))
                ESK_TRY(emit_settlement(&found, NULL, sink, error));
        }
    }
    return ESK_OK;
}

static esk_status list_settlements(const void *data, const esk_work *work, int64_t i, int64_t j, double detail,
                                   esk_feature_sink *sink, esk_error *error) {
    const esk_settling *settling = data;
    const double side = ldexp(settlement_square(settling), level_for_settlements(data, detail));
    const esk_area wanted = esk_grow_area(esk_wanted_area(sink), 1);
    const esk_area area = {esk_part_of_square(i, side, wanted.x), esk_part_of_square(j, side, wanted.y)};
    if (area.x.low >= area.x.high || area.y.low >= area.y.high || !esk_areas_meet(area, settling->limits.area))
        return ESK_OK;
    if (settling->given)
        ESK_TRY(list_given_settlements(settling, work, area, sink, error));
    for (esk_rank rank = ESK_RANK_HAMLET; settling->spacing > 0 && rank <= settling->largest; rank++)
        if (detail * LEAST_SETTLEMENT_SAMPLES <= esk_settlement_cell(settling, rank))
            ESK_TRY(list_rank(settling, work, rank, area, sink, error));
    return ESK_OK;
}

static esk_status read_settling(const esk_call *call, esk_node *node, esk_settling *settling) {
    const esk_value *given = call->arguments, *points = &given[SETTLEMENTS_GIVEN];
    ESK_TRY(esk_capture_field(call, &given[SETTLEMENTS_ON], node, &settling->ground));
    ESK_TRY(esk_capture_field(call, &given[SETTLEMENTS_WATER], node, &settling->water));
    ESK_TRY(esk_capture_field(call, &given[SETTLEMENTS_DENSITY], node, &settling->density));
    if (points->type != ESK_VALUE_ABSENT)
        ESK_TRY(esk_capture_features(call, points, "given", ESK_SHAPE_POINT, node, &settling->given));
    if (settling->given && !settling->given->limits)
        return ESK_REFUSE(call, points->span, "%s's 'given' needs points that are typed or read from a file",
                          call->name);
    settling->key = esk_call_key(call, &given[SETTLEMENTS_SALT]);
    settling->largest = (esk_rank)given[SETTLEMENTS_LARGEST].number;
    settling->spacing = given[SETTLEMENTS_SPACING].type != ESK_VALUE_ABSENT ? given[SETTLEMENTS_SPACING].number
                        : settling->given                                   ? 0
                                                                            : USUAL_SETTLEMENT_SPACING;
    settling->limits =
        (esk_feature_limits){esk_area_of_world(call), {-ESK_MAX_COORDINATE, ESK_MAX_COORDINATE}, .has_z = true};
    esk_digest_word(&node->settings, settling->key);
    const double numbers[] = {settling->spacing, settling->largest, call->extent[0], call->extent[1]};
    for (size_t n = 0; n < ESK_COUNT(numbers); n++)
        esk_digest_number(&node->settings, numbers[n]);
    settling->settings = node->settings;
    return ESK_OK;
}

static esk_status build_settlements(const esk_op *op, const esk_call *call, esk_value *result) {
    esk_settling *settling;
    ESK_TAKE(settling, 1, call->graph->arena, call->error);
    esk_node node = {.settings = esk_digest_of(op->info.name)};
    ESK_TRY(read_settling(call, &node, settling));
    const esk_feature_source source = {.shape = ESK_SHAPE_POINT,
                                       .attribute_names = esk_site_attributes,
                                       .attribute_count = ESK_SITE_ATTRIBUTES,
                                       .square = settlement_square(settling),
                                       .list = list_settlements,
                                       .data = settling,
                                       .level_for = level_for_settlements,
                                       .limits = call->extent[0] > 0 ? &settling->limits : NULL,
                                       .has_names = true,
                                       .spacing = settling->spacing};
    return esk_add_features(call, &node, &source, result);
}

static double number_or_nan(const esk_value *value) {
    return value->type == ESK_VALUE_ABSENT ? NAN : value->number;
}

static esk_status build_settlement(const esk_op *op, const esk_call *call, esk_value *result) {
    (void)op;
    const esk_value *given = call->arguments;
    struct {
        esk_feature point;
        esk_vertex at;
        double attributes[ESK_SITE_ATTRIBUTES];
    } * kept;
    ESK_TAKE(kept, 1, call->graph->arena, call->error);
    const char *name = esk_arena_print(call->graph->arena, call->error, "%s", given[SETTLEMENT_NAME].text);
    if (!name)
        return ESK_ERROR_MEMORY;
    double at[3];
    esk_read_vector(&given[SETTLEMENT_AT], 0, at);
    kept->at = (esk_vertex){at[0], at[1], 0};
    kept->attributes[ESK_SITE_RANK] = given[SETTLEMENT_RANK].number;
    kept->attributes[ESK_SITE_KIND] = number_or_nan(&given[SETTLEMENT_KIND]);
    kept->attributes[ESK_SITE_RADIUS] = number_or_nan(&given[SETTLEMENT_RADIUS]);
    kept->attributes[ESK_SITE_POPULATION] = number_or_nan(&given[SETTLEMENT_POPULATION]);
    kept->point = (esk_feature){.id = esk_digest_of(name).low,
                                .vertices = &kept->at,
                                .vertex_count = 1,
                                .attributes = kept->attributes,
                                .name = name[0] ? name : NULL};
    return esk_add_drawing(
        call, &(esk_drawing){ESK_SHAPE_POINT, &kept->point, 1, esk_site_attributes, ESK_SITE_ATTRIBUTES, false},
        result);
}

static const esk_op settlements_op = {
    .info = {.name = "settlements",
             .family = ESK_PLACES,
             .summary = "Named sites for hamlets, villages, towns and cities, on flat, dry ground near water.",
             .notes = "Larger ones are rarer, and need flatter ground. No two discs overlap, and land that will not do "
                      "stays empty. `village` and `city` build on them, and `highways` joins them. A `detail` of more "
                      "than 1/32 of `spacing` leaves out hamlets, and then larger ones in turn.",
             .reach = "About 8 times `spacing`, most of it at a coarse detail.",
             .example = "height = 40m + 90m * perlin(wavelength: 3km, octaves: 4)\n"
                        "towns  = settlements(on: height, spacing: 700m)"},
    .parameters = {[SETTLEMENTS_ON] = {.name = "on", .meaning = "The ground.", .unit = ESK_UNIT_LENGTH},
                   [SETTLEMENTS_WATER] = ESK_PLACE_WATER_PARAMETER,
                   [SETTLEMENTS_SPACING] = ESK_OPTIONAL_LENGTH(
                       "spacing", "The usual distance between neighbours: 1500m, or if any are given, no others.", NULL,
                       400, 1e5),
                   [SETTLEMENTS_DENSITY] = {.name = "density",
                                            .meaning = "The share of the good sites that are settled, from 0 to 1.",
                                            .presence = ESK_OPTIONAL,
                                            .default_text = "1"},
                   [SETTLEMENTS_LARGEST] = {.name = "largest",
                                            .meaning = "The greatest rank to choose ground for.",
                                            .takes = ESK_TAKES_KEYWORD,
                                            .presence = ESK_OPTIONAL,
                                            .default_text = "city",
                                            .keywords = esk_rank_words},
                   [SETTLEMENTS_GIVEN] = {.name = "given",
                                          .meaning = "Points to settle as they are, and keep others from. Any name or "
                                                     "attribute that one lacks is chosen for it.",
                                          .takes = ESK_TAKES_FEATURES,
                                          .presence = ESK_OPTIONAL},
                   [SETTLEMENTS_SALT] = ESK_SALT_PARAMETER},
    .outputs = {{.meaning = "Points, each with a name, a `rank`, a `population`, a `radius` and a `kind`."}},
    .build = build_settlements,
};

static const esk_op settlement_op = {
    .info = {.name = "settlement",
             .family = ESK_PLACES,
             .summary = "One named site, placed by hand.",
             .notes = "Give it, or several joined, to `settlements`, which chooses whatever is left out here.",
             .example = "height = 30m + 20m * perlin(wavelength: 900m)\n"
                        "home   = settlement(\"Ashby\", at: [200m, -300m], rank: town)\n"
                        "towns  = join(home, settlement(\"Gull Point\", at: [-700m, 600m], kind: fishing))"},
    .parameters = {[SETTLEMENT_NAME] = {.name = "name", .meaning = "What it is called.", .takes = ESK_TAKES_STRING},
                   [SETTLEMENT_AT] = {.name = "at",
                                      .meaning = "Its middle.",
                                      .takes = ESK_TAKES_VECTOR,
                                      .unit = ESK_UNIT_LENGTH,
                                      .low = -ESK_MAX_COORDINATE,
                                      .high = ESK_MAX_COORDINATE},
                   [SETTLEMENT_RANK] = {.name = "rank",
                                        .meaning = "How large it is.",
                                        .takes = ESK_TAKES_KEYWORD,
                                        .presence = ESK_OPTIONAL,
                                        .default_text = "village",
                                        .keywords = esk_rank_words},
                   [SETTLEMENT_KIND] = {.name = "kind",
                                        .meaning = "What it lives by.",
                                        .takes = ESK_TAKES_KEYWORD,
                                        .presence = ESK_OPTIONAL,
                                        .keywords = esk_site_kind_words},
                   [SETTLEMENT_RADIUS] = ESK_OPTIONAL_LENGTH("radius", "All of it lies this near its middle.", NULL, 30,
                                                             ESK_GREATEST_GIVEN_RADIUS),
                   [SETTLEMENT_POPULATION] = {.name = "population",
                                              .meaning = "How many live there.",
                                              .takes = ESK_TAKES_INTEGER,
                                              .presence = ESK_OPTIONAL,
                                              .low = 0,
                                              .high = 1e8}},
    .outputs = {{.meaning = "A point, whose attributes are NaN where they were left out."}},
    .build = build_settlement,
};

const esk_op *const esk_settlement_ops[] = {&settlements_op, &settlement_op, NULL};
