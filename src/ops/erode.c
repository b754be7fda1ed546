// The op `erode`. src/land/drainage.h has the method.
#include "ops/erosion.h"

#include "base/maths.h"

/// An endless world's top level is this many levels up, so its rivers find outlets within 1,536 cells.
#define ENDLESS_TOP_LEVEL 6
#define MOST_LEVELS 20

/// Detail finer than a cell goes down to about this wavelength, in metres.
#define WALKER_SCALE 0.25

enum {
    ERODE_HEIGHTS,
    ERODE_CELL,
    ERODE_STRENGTH,
    ERODE_HARDNESS,
    ERODE_RAINFALL,
    ERODE_LAKES,
    ERODE_STRATA,
    ERODE_CATCHMENT,
    ERODE_SALT
};

typedef struct eroded_output {
    const esk_eroded *eroded;
    esk_surface_output output;
} eroded_output;

/// Where a coordinate lies among the surfaces of a level.
typedef struct surface_place {
    int64_t tile;
    int cell;
    float fraction;
    bool is_past_erosion;
} surface_place;

/// A coarse cell stands at the middle of the finest cells that it covers.
static surface_place place_on_level(const esk_eroded *eroded, int level, int axis, double coordinate) {
    const double scale = (double)((int64_t)1 << level),
                 cells = (esk_clamp(coordinate, -4e9, 4e9) / eroded->cell + 0.5) / scale - 0.5;
    const int64_t whole = (int64_t)cells - ((double)(int64_t)cells > cells),
                  tile = esk_floor_divide(whole, ESK_SURFACE_CELLS);
    return (surface_place){tile, (int)(whole - tile * ESK_SURFACE_CELLS), (float)(cells - (double)whole),
                           esk_is_past_erosion(eroded, axis, coordinate, 0)};
}

/// The surfaces that a block is reading: up to four, one for each parity, so that a block astride a corner keeps all.
typedef struct held_surfaces {
    const esk_tile *tiles[4];
    int64_t i[4], j[4];
} held_surfaces;

static esk_status sample_eroded(const eroded_output *wanted, const esk_step *step, int level, held_surfaces *held,
                                esk_error *error) {
    const esk_eroded *eroded = wanted->eroded;
    const esk_positions *positions = step->positions;
    const float cell = (float)esk_cell_of_level(eroded, level);
    surface_place columns[ESK_MAX_BLOCK_SIDE], y = {0};
    for (int i = 0; i < positions->columns; i++)
        columns[i] = place_on_level(eroded, level, 0, positions->axes[0][i]);
    for (int n = 0, i = 0, j = 0; n < step->count; n++) {
        const surface_place x =
            positions->columns > 0 ? columns[i] : place_on_level(eroded, level, 0, positions->axes[0][n]);
        if (i == 0)
            y = place_on_level(eroded, level, 1, positions->axes[1][j++]);
        i = i + 1 < positions->columns ? i + 1 : 0;
        if (x.is_past_erosion || y.is_past_erosion) {
            step->values[n] = 0;
            continue;
        }
        const int slot = (int)((x.tile & 1) + 2 * (y.tile & 1));
        if (!held->tiles[slot] || held->i[slot] != x.tile || held->j[slot] != y.tile) {
            esk_tile_release(step->work, held->tiles[slot]);
            held->i[slot] = x.tile;
            held->j[slot] = y.tile;
            ESK_TRY(esk_fetch_surface(eroded, step->work, level, x.tile, y.tile, &held->tiles[slot], error));
        }
        step->values[n] =
            esk_sample_surface(held->tiles[slot]->bytes, cell, wanted->output, x.cell, y.cell, x.fraction, y.fraction);
    }
    return ESK_OK;
}

static esk_status run_eroded(const void *data, const esk_step *step, esk_error *error) {
    const eroded_output *wanted = data;
    const int level = esk_level_for_detail(wanted->eroded, step->positions->detail);
    held_surfaces held = {0};
    const esk_status status = sample_eroded(wanted, step, level, &held, error);
    for (int slot = 0; slot < 4; slot++)
        esk_tile_release(step->work, held.tiles[slot]);
    return status;
}

static void bound_eroded(const void *data, const esk_interval positions[3], const esk_interval *inputs,
                         esk_interval out[3]) {
    (void)positions, (void)inputs;
    const esk_surface_output output = ((const eroded_output *)data)->output;
    out[0] = (esk_interval){output == ESK_SURFACE_HEIGHT ? -1e9 : 0, output == ESK_SURFACE_FLOW ? 1e30 : 1e9};
}

static const esk_node_type eroded_type = {.name = "eroded", .run = run_eroded, .bound = bound_eroded};

static esk_status settle_eroded(const esk_call *call, esk_eroded *eroded, esk_node *node) {
    static const int arguments[ESK_EROSION_INPUTS] = {ERODE_HEIGHTS, ERODE_HARDNESS, ERODE_STRENGTH, ERODE_RAINFALL,
                                                      ERODE_LAKES};
    const esk_value *given = call->arguments;
    *eroded = (esk_eroded){.cell = given[ERODE_CELL].number,
                           .extent = {call->extent[0], call->extent[1]},
                           .top_level = ENDLESS_TOP_LEVEL,
                           .river_flow = (float)(given[ERODE_CATCHMENT].number * given[ERODE_CATCHMENT].number),
                           .strata = (float)given[ERODE_STRATA].number,
                           .key = esk_call_key(call, &given[ERODE_SALT])};
    if (eroded->extent[0] > 0) {
        eroded->top_level = 0;
        while (ESK_MAX(eroded->extent[0], eroded->extent[1]) >
               ESK_MOST_TOP_CELLS * esk_cell_of_level(eroded, eroded->top_level))
            eroded->top_level++;
    }
    if (eroded->top_level > MOST_LEVELS)
        return ESK_FAIL_AT(call->error, ESK_ERROR_LIMIT, call->source, given[ERODE_CELL].span,
                           "the extent is past the limit of %d cells across: use a larger cell, or no extent",
                           ESK_MOST_TOP_CELLS << MOST_LEVELS);
    *node = (esk_node){.type = &eroded_type,
                       .reads = {ESK_AXIS_X | ESK_AXIS_Y},
                       .cost = 200,
                       .cell = eroded->cell,
                       .settings = esk_digest_of("erode")};
    for (int input = 0; input < ESK_EROSION_INPUTS; input++)
        ESK_TRY(esk_capture_field(call, &given[arguments[input]], node, &eroded->inputs[input]));
    const double numbers[] = {eroded->cell, eroded->extent[0], eroded->extent[1], eroded->river_flow, eroded->strata};
    for (size_t i = 0; i < ESK_COUNT(numbers); i++)
        esk_digest_number(&node->settings, numbers[i]);
    esk_digest_word(&node->settings, eroded->key);
    eroded->settings = node->settings;
    return ESK_OK;
}

static esk_status add_surface_fields(const esk_call *call, const esk_eroded *eroded, esk_node node, esk_value *fields) {
    eroded_output *outputs;
    ESK_TAKE(outputs, ESK_SURFACE_ROUGHNESS + 1, call->graph->arena, call->error);
    for (int output = 0; output <= ESK_SURFACE_ROUGHNESS; output++) {
        outputs[output] = (eroded_output){eroded, (esk_surface_output)output};
        node.data = &outputs[output];
        node.settings = eroded->settings;
        esk_digest_word(&node.settings, (uint64_t)output);
        ESK_TRY(esk_add_field(call, &node, &fields[output]));
    }
    return ESK_OK;
}

/// How much of the eroded land shows: none where the strength is 0, or past a bounded world's margin.
static esk_status find_eroded_share(const esk_call *call, const esk_eroded *eroded, esk_value *share) {
    const esk_value fade[] = {esk_number_value(0), esk_number_value(0.1), call->arguments[ERODE_STRENGTH]};
    ESK_TRY(esk_apply(call, ESK_FORMULA_SMOOTHSTEP, fade, share));
    const double top_cell = esk_cell_of_level(eroded, eroded->top_level);
    for (int axis = 0; axis < 2 && eroded->extent[axis] > 0; axis++) {
        const double edge = eroded->extent[axis] / 2;
        esk_value within[] = {esk_number_value(edge + 2 * top_cell), esk_number_value(edge + top_cell), {0}}, inside;
        ESK_TRY(esk_coordinate_field(call, axis, 0, &within[2]));
        ESK_TRY(esk_apply_2(call, ESK_FORMULA_ABS, within[2], within[2], &within[2]));
        ESK_TRY(esk_apply(call, ESK_FORMULA_SMOOTHSTEP, within, &inside));
        ESK_TRY(esk_apply_2(call, ESK_FORMULA_MIN, *share, inside, share));
    }
    return ESK_OK;
}

/// Adds detail finer than a cell, and fades to the drawn land.
static esk_status finish_fields(const esk_call *call, const esk_eroded *eroded, esk_value *fields) {
    esk_value *height = &fields[ESK_SURFACE_HEIGHT], *water = &fields[ESK_SURFACE_WATER], detail, share;
    int octaves = 1;
    while (octaves < 12 && eroded->cell > WALKER_SCALE * (1 << octaves))
        octaves++;
    ESK_TRY(esk_plain_noise(call, eroded->cell, octaves, eroded->key, &detail));
    ESK_TRY(esk_apply_2(call, ESK_FORMULA_MULTIPLY, detail, fields[ESK_SURFACE_ROUGHNESS], &detail));
    ESK_TRY(esk_apply_2(call, ESK_FORMULA_ADD, *height, detail, height));
    ESK_TRY(find_eroded_share(call, eroded, &share));
    if (share.type == ESK_VALUE_NUMBER && share.number == 1)
        return ESK_OK;
    ESK_TRY(
        esk_apply(call, ESK_FORMULA_MIX, (const esk_value[]){call->arguments[ERODE_HEIGHTS], *height, share}, height));
    return esk_apply(call, ESK_FORMULA_SELECT, (const esk_value[]){share, *water, esk_number_value(0)}, water);
}

static esk_status build_erode(const esk_op *op, const esk_call *call, esk_value *result) {
    enum { WEAR = ESK_SURFACE_ROUGHNESS, RIVERS, LAKES, OUTPUTS };
    esk_eroded *eroded;
    esk_value *outputs;
    esk_node node;
    ESK_TAKE(eroded, 1, call->graph->arena, call->error);
    ESK_TAKE(outputs, OUTPUTS, call->graph->scratch, call->error);
    ESK_TRY(settle_eroded(call, eroded, &node));
    ESK_TRY(add_surface_fields(call, eroded, node, outputs));
    ESK_TRY(finish_fields(call, eroded, outputs));
    ESK_TRY(esk_apply_2(call, ESK_FORMULA_SUBTRACT, call->arguments[ERODE_HEIGHTS], outputs[ESK_SURFACE_HEIGHT],
                        &outputs[WEAR]));
    ESK_TRY(esk_apply_2(call, ESK_FORMULA_MAX, outputs[WEAR], esk_number_value(0), &outputs[WEAR]));
    const esk_feature_source sources[] = {esk_rivers_of(eroded), esk_lakes_of(eroded)};
    for (int k = 0; k < 2; k++) {
        esk_digest_word(&node.settings, sources[k].shape);
        ESK_TRY(esk_add_features(call, &node, &sources[k], &outputs[RIVERS + k]));
    }
    for (int k = 0; k < OUTPUTS; k++)
        outputs[k].label = op->outputs[k].name;
    *result = outputs[ESK_SURFACE_HEIGHT];
    result->outputs = outputs;
    result->output_count = OUTPUTS;
    return ESK_OK;
}

static const esk_op erode_op = {
    .info =
        {.name = "erode",
         .family = "Erosion",
         .summary = "Land worn by water: valleys, rivers, floodplains and lakes.",
         .notes =
             "Coasts, ridges and summits stay about as drawn, and valleys are cut between them. Whatever lies below 0 "
             "is sea. "
             "With an `extent`, all land drains to the sea or over the edge, and beyond the edge is left as drawn. "
             "Without one, a basin that is deep or far from any outlet ends in a lake of its own. "
             "Heights that are not numbers count as 0.",
         .reach = "The whole extent; in an endless world, about 16,000 cells.",
         .example =
             "extent = 3km\n"
             "land   = erode(400m * (radial(radius: 1300m) + 0.4 * perlin(wavelength: 1km, octaves: 4)), cell: 20m)\n"
             "height = land.height"},
    .parameters =
        {{.name = "heights", .meaning = "The land as drawn.", .unit = ESK_UNIT_LENGTH},
         {.name = "cell",
          .meaning = "The size of the smallest gullies. Halving it takes four times as long.",
          .takes = ESK_TAKES_NUMBER,
          .presence = ESK_OPTIONAL,
          .unit = ESK_UNIT_LENGTH,
          .default_text = "8m",
          .low = 0.01,
          .high = 1e4},
         {.name = "strength",
          .meaning = "How deeply valleys are cut; 0 leaves the land as drawn.",
          .presence = ESK_OPTIONAL,
          .unit = ESK_UNIT_NONE,
          .default_text = "1",
          .low = 0,
          .high = ESK_MOST_STRENGTH},
         {.name = "hardness",
          .meaning = "From soft, rounded ground with wide floodplains to cliffs and gorges. Vegetation can raise it.",
          .presence = ESK_OPTIONAL,
          .unit = ESK_UNIT_NONE,
          .default_text = "0.5",
          .low = 0,
          .high = 1},
         {.name = "rainfall",
          .meaning = "How much water each place gives, against the usual.",
          .presence = ESK_OPTIONAL,
          .unit = ESK_UNIT_NONE,
          .default_text = "1",
          .low = 0,
          .high = ESK_MOST_RAINFALL},
         {.name = "lakes",
          .meaning = "1 over a basin and its rim keeps it full to the brim, however shallow.",
          .presence = ESK_OPTIONAL,
          .unit = ESK_UNIT_NONE,
          .default_text = "0",
          .low = 0,
          .high = 1},
         {.name = "strata",
          .meaning = "The height from one band of cliffs to the next; 0 for none.",
          .takes = ESK_TAKES_NUMBER,
          .presence = ESK_OPTIONAL,
          .unit = ESK_UNIT_LENGTH,
          .default_text = "0",
          .low = 0,
          .high = 1e4},
         {.name = "catchment",
          .meaning = "A stream is a river once it drains a square this wide, and at least 65 cells.",
          .takes = ESK_TAKES_NUMBER,
          .presence = ESK_OPTIONAL,
          .unit = ESK_UNIT_LENGTH,
          .default_text = "700m",
          .low = 0,
          .high = 1e9},
         ESK_SALT_PARAMETER},
    .outputs =
        {{.name = "height", .meaning = "The ground, with river beds and detail down to a walker's scale."},
         {.name = "water", .meaning = "The surface of the sea, lakes and rivers; below the ground where it is dry."},
         {.name = "flow", .meaning = "The area that drains through each place, times its rainfall, in square metres."},
         {.name = "sediment", .meaning = "The depth of loose ground in floodplains, fans and beaches, in metres."},
         {.name = "wear", .meaning = "How far the ground lies below the drawn land, in metres."},
         {.name = "rivers",
          .meaning = "Lines that run downstream at the water's height, with `width`, `depth`, `order` and `flow`."},
         {.name = "lakes", .meaning = "Polygons with a `level`. A large lake comes in pieces that meet edge to edge."}},
    .build = build_erode,
};

const esk_op *const esk_erosion_ops[] = {&erode_op, NULL};
