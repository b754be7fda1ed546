// The op `erode`. src/land/drainage.h has the method.
#include "ops/erosion.h"

#include "base/maths.h"
#include "ops/fractals.h"

/// In an endless world, the largest valleys are carved on this level at most.
#define ENDLESS_CARVING_LEVEL 6

/// Unless `reach` says otherwise, an endless world's top level is this one.
#define USUAL_TOP_LEVEL 7

#define MOST_LEVELS 20
#define MOST_ENDLESS_LEVELS 12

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
    ERODE_REACH,
    ERODE_SALT
};

typedef struct eroded_output {
    const esk_eroded *eroded;
    esk_surface_output output;
} eroded_output;

/// Where a block's columns, or its rows, lie among the surfaces of a level.
typedef struct surface_axis {
    int64_t tiles[ESK_MAX_BLOCK_SIDE]; ///< PAST_EROSION for none.
    esk_surface_place places[ESK_MAX_BLOCK_SIDE];
} surface_axis;

#define PAST_EROSION INT64_MAX

/// A coarse cell stands at the middle of the finest cells that it covers. Both surfaces give the same on an edge that
/// they share, so a chunk that ends there does without the next.
static void place_on_level(const esk_eroded *eroded, int level, int axis, const double *coordinates, int count,
                           surface_axis *placed) {
    const double scale = (double)((int64_t)1 << level);
    for (int k = 0; k < count; k++) {
        const double cells = (esk_clamp(coordinates[k], -4e9, 4e9) / eroded->cell + 0.5) / scale - 0.5;
        const int64_t whole = (int64_t)cells - ((double)(int64_t)cells > cells);
        int64_t tile = esk_floor_divide(whole, ESK_SURFACE_CELLS);
        if (k > 0 && placed->tiles[k - 1] == tile - 1 && cells == (double)(tile * ESK_SURFACE_CELLS))
            tile--;
        placed->tiles[k] = esk_is_past_erosion(eroded, axis, coordinates[k], 0) ? PAST_EROSION : tile;
        placed->places[k] =
            (esk_surface_place){(int)(whole - tile * ESK_SURFACE_CELLS), (float)(cells - (double)whole)};
    }
}

/// A block being sampled. It holds up to four surfaces, one for each parity, so that one astride a corner keeps all.
typedef struct surface_reading {
    eroded_output wanted;
    const esk_work *work;
    int level;
    const esk_tile *tiles[4];
    int64_t i[4], j[4];
} surface_reading;

static esk_status hold_surface(surface_reading *reading, int64_t i, int64_t j, const esk_surface **surface,
                               esk_error *error) {
    const int slot = (int)((i & 1) + 2 * (j & 1));
    if (!reading->tiles[slot] || reading->i[slot] != i || reading->j[slot] != j) {
        esk_tile_release(reading->work, reading->tiles[slot]);
        reading->i[slot] = i;
        reading->j[slot] = j;
        ESK_TRY(esk_fetch_surface(reading->wanted.eroded, reading->work, reading->level, i, j, &reading->tiles[slot],
                                  error));
    }
    *surface = reading->tiles[slot]->bytes;
    return ESK_OK;
}

static esk_status sample_eroded_grid(surface_reading *reading, const double *xs, int columns, const double *ys,
                                     int rows, float *values, esk_error *error) {
    const esk_eroded *eroded = reading->wanted.eroded;
    const float cell = (float)esk_cell_of_level(eroded, reading->level);
    surface_axis x, y;
    place_on_level(eroded, reading->level, 0, xs, columns, &x);
    place_on_level(eroded, reading->level, 1, ys, rows, &y);
    for (int first = 0, end = 0; first < columns; first = end) {
        while (end < columns && x.tiles[end] == x.tiles[first])
            end++;
        for (int j = 0; j < rows; j++) {
            const esk_surface *surface;
            float *run = values + (ptrdiff_t)j * columns + first;
            if (x.tiles[first] == PAST_EROSION || y.tiles[j] == PAST_EROSION) {
                memset(run, 0, (size_t)(end - first) * sizeof *run);
                continue;
            }
            ESK_TRY(hold_surface(reading, x.tiles[first], y.tiles[j], &surface, error));
            esk_sample_surface(surface, cell, reading->wanted.output, x.places + first, end - first, y.places[j], run);
        }
    }
    return ESK_OK;
}

static esk_status sample_eroded(surface_reading *reading, const esk_step *step, esk_error *error) {
    const esk_positions *at = step->positions;
    if (at->columns > 0)
        return sample_eroded_grid(reading, at->axes[0], at->columns, at->axes[1], at->rows, step->values, error);
    for (int n = 0; n < step->count; n++)
        ESK_TRY(sample_eroded_grid(reading, at->axes[0] + n, 1, at->axes[1] + n, 1, step->values + n, error));
    return ESK_OK;
}

static esk_status run_eroded(const void *data, const esk_step *step, esk_error *error) {
    const eroded_output *wanted = data;
    surface_reading reading = {*wanted, step->work,
                               .level = esk_level_for_detail(wanted->eroded, step->positions->detail)};
    const esk_status status = sample_eroded(&reading, step, error);
    for (int slot = 0; slot < 4; slot++)
        esk_tile_release(step->work, reading.tiles[slot]);
    return status;
}

static void bound_eroded(const void *data, const esk_interval positions[3], const esk_interval *inputs,
                         esk_interval out[3]) {
    (void)positions, (void)inputs;
    const esk_surface_output output = ((const eroded_output *)data)->output;
    out[0] = (esk_interval){output == ESK_SURFACE_HEIGHT ? -1e9 : 0, output == ESK_SURFACE_FLOW ? 1e30 : 1e9};
}

static const esk_node_type eroded_type = {.name = "eroded", .run = run_eroded, .bound = bound_eroded};

static esk_status choose_levels(const esk_call *call, esk_eroded *eroded) {
    const bool is_bounded = eroded->extent[0] > 0;
    const double reach = call->arguments[ERODE_REACH].number,
                 usual = ESK_TRUNK_REACH * esk_cell_of_level(eroded, USUAL_TOP_LEVEL);
    const double span = is_bounded ? ESK_MAX(eroded->extent[0], eroded->extent[1]) : reach > 0 ? reach : usual;
    const int cells = is_bounded ? ESK_MOST_TOP_CELLS : ESK_TRUNK_REACH,
              most = is_bounded ? MOST_LEVELS : MOST_ENDLESS_LEVELS;
    while (span > cells * esk_cell_of_level(eroded, eroded->top_level))
        eroded->top_level++;
    eroded->carving_level = is_bounded ? eroded->top_level : ESK_MIN(eroded->top_level, ENDLESS_CARVING_LEVEL);
    if (eroded->top_level <= most)
        return ESK_OK;
    return ESK_FAIL_AT(
        call->error, ESK_ERROR_LIMIT, call->source, call->arguments[is_bounded ? ERODE_CELL : ERODE_REACH].span,
        "the %s is past the limit of %d cells: use a larger cell", is_bounded ? "extent" : "reach", cells << most);
}

static esk_status settle_eroded(const esk_call *call, esk_eroded *eroded, esk_node *node) {
    static const int arguments[ESK_EROSION_INPUTS] = {ERODE_HEIGHTS, ERODE_HARDNESS, ERODE_STRENGTH, ERODE_RAINFALL,
                                                      ERODE_LAKES};
    const esk_value *given = call->arguments;
    const double catchment = given[ERODE_CATCHMENT].number;
    *eroded = (esk_eroded){.cell = given[ERODE_CELL].number,
                           .extent = {call->extent[0], call->extent[1]},
                           .river_flow = esk_river_flow_on(given[ERODE_CELL].number, (float)(catchment * catchment)),
                           .strata = (float)given[ERODE_STRATA].number,
                           .key = esk_call_key(call, &given[ERODE_SALT])};
    ESK_TRY(choose_levels(call, eroded));
    *node = (esk_node){.type = &eroded_type,
                       .reads = {ESK_AXIS_X | ESK_AXIS_Y},
                       .cost = 200,
                       .cell = eroded->cell,
                       .settings = esk_digest_of("erode")};
    for (int input = 0; input < ESK_EROSION_INPUTS; input++)
        ESK_TRY(esk_capture_field(call, &given[arguments[input]], node, &eroded->inputs[input]));
    const double numbers[] = {eroded->cell,       eroded->extent[0], eroded->extent[1],
                              eroded->river_flow, eroded->strata,    eroded->top_level};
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

/// Simplex noise, since the octaves of Perlin's line up into a weave.
static esk_status add_walker_noise(const esk_call *call, const esk_eroded *eroded, esk_value *noise) {
    esk_noise_settings settings = esk_usual_noise(1.5 * eroded->cell, 1, eroded->key);
    settings.form.kind = ESK_NOISE_SIMPLEX;
    settings.lacunarity = 3.1;
    settings.persistence = 0.33;
    while (settings.wavelength > WALKER_SCALE * esk_pow(settings.lacunarity, settings.octave_count))
        settings.octave_count++;
    return esk_add_noise(call, &settings, noise);
}

/// Adds detail finer than a cell, and fades to the drawn land.
static esk_status finish_fields(const esk_call *call, const esk_eroded *eroded, esk_value *fields) {
    esk_value *height = &fields[ESK_SURFACE_HEIGHT], *water = &fields[ESK_SURFACE_WATER], detail, share;
    ESK_TRY(add_walker_noise(call, eroded, &detail));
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
             "Without one, a deep basin that is out of `reach` of the sea ends in a lake with no outlet. "
             "Heights that are not numbers count as 0.",
         .reach = "The whole extent; in an endless world, about nine times `reach`.",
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
         {.name = "reach",
          .meaning = "Without an `extent`, how far water finds a way to the sea; 0 for 2,048 cells. Lakes are about a "
                     "sixteenth as wide, or more.",
          .takes = ESK_TAKES_NUMBER,
          .presence = ESK_OPTIONAL,
          .unit = ESK_UNIT_LENGTH,
          .default_text = "0",
          .low = 0,
          .high = 1e7},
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
