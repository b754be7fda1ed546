// Ops that read a layer somewhere else. Each adds a node that yields new positions, and copies the layer's nodes there.
#include "ops/op.h"

#include "base/maths.h"

/// Stretches of stretches could overflow, so their positions are held to this, in metres.
#define FARTHEST_POSITION 1e15

/// What copying an output counts towards the limit on compiling.
#define OUTPUT_WORK 200

/// Features end up between this many times as large and as small.
#define MOST_FEATURE_SCALE 1e9

/// What a call does to all that it carries.
typedef struct relocation {
    esk_node_id domain;
    const esk_placement *placement; ///< NULL if features cannot follow; then `obstacle` says what they cannot.
    const char *obstacle;
} relocation;

/// Features that cannot follow become a value that says so wherever it is used.
static esk_status strand_features(const esk_call *call, const char *obstacle, esk_value *result) {
    result->type = ESK_VALUE_ABSENT;
    result->text =
        esk_arena_print(call->graph->scratch, call->error,
                        "features cannot follow %s\napply it first, to the fields that they are made from", obstacle);
    return result->text ? ESK_OK : ESK_ERROR_MEMORY;
}

static esk_status relocate_features(const esk_call *call, const relocation *how, esk_value *features) {
    if (!how->placement)
        return strand_features(call, how->obstacle, features);
    esk_node node = call->graph->nodes.items[features->node];
    esk_feature_source source = *(const esk_feature_source *)node.data;
    const esk_placement placement =
        source.placement ? esk_place_again(source.placement, how->placement) : *how->placement;
    if (placement.zoom > MOST_FEATURE_SCALE || esk_placement_scale(&placement) < 1 / MOST_FEATURE_SCALE)
        return strand_features(call, "stretches past the limits of 1e-09 and 1e+09 in all", features);
    source.placement = esk_arena_copy(call->graph->arena, &placement, sizeof placement, call->error);
    esk_digest_digest(&node.settings, call->graph->nodes.items[how->domain].digest);
    esk_value moved;
    ESK_TRY(source.placement ? esk_add_features(call, &node, &source, &moved) : ESK_ERROR_MEMORY);
    features->node = moved.node;
    return ESK_OK;
}

/// Outputs move too.
static esk_status relocate_value(const esk_call *call, const esk_value *value, const relocation *how,
                                 esk_value *result) {
    *result = *value;
    if (value->type == ESK_VALUE_FEATURES)
        ESK_TRY(relocate_features(call, how, result));
    else if (esk_is_layer(value) && value->type != ESK_VALUE_NUMBER)
        ESK_TRY(esk_graph_relocate(call->graph, value->node, how->domain, &result->node, call->error));
    if (value->output_count == 0)
        return ESK_OK;
    ESK_TRY(esk_graph_spend(call->graph, OUTPUT_WORK * value->output_count, call->error));
    esk_value *outputs;
    ESK_TAKE(outputs, value->output_count, call->graph->scratch, call->error);
    result->outputs = outputs;
    for (size_t i = 0; i < value->output_count; i++)
        ESK_TRY(relocate_value(call, &value->outputs[i], how, &outputs[i]));
    return ESK_OK;
}

/// Reads the call's first argument at the positions that `node` yields.
static esk_status read_in_domain(const esk_call *call, const esk_node *node, relocation how, esk_value *result) {
    ESK_TRY(esk_graph_add(call->graph, node, &how.domain, call->error));
    ESK_TRY(relocate_value(call, &call->arguments[0], &how, result));
    return result->type == ESK_VALUE_ABSENT ? ESK_REFUSE(call, call->arguments[0].span, "%s", result->text) : ESK_OK;
}

// Moving and stretching treat each axis by itself, so a grid stays a grid and keeps its speed.

typedef struct axis_map {
    double from[3], factor[3], to[3]; ///< p becomes (p - from) / factor + to.
} axis_map;

static double map_coordinate(const axis_map *map, int axis, double coordinate) {
    return esk_clamp((coordinate - map->from[axis]) / map->factor[axis] + map->to[axis], -FARTHEST_POSITION,
                     FARTHEST_POSITION);
}

static esk_status run_axis_map(const void *data, const esk_step *step, esk_error *error) {
    (void)error;
    const axis_map map = *(const axis_map *)data;
    const esk_positions *given = step->positions;
    *step->moved = *given;
    for (int axis = 0; axis < 3 && given->axes[axis]; axis++) {
        const int on_grid = axis == 0 ? given->columns : ESK_ROUND_UP(given->rows, ESK_LANES);
        const int count = given->columns > 0 ? on_grid : given->count;
        for (int i = 0; i < count; i++)
            step->room[axis][i] = map_coordinate(&map, axis, given->axes[axis][i]);
        step->moved->axes[axis] = step->room[axis];
    }
    step->moved->flat_z = map_coordinate(&map, 2, given->flat_z);
    // A feature counts while it is large enough in either direction across the map.
    step->moved->detail /= ESK_MAX(fabs(map.factor[0]), fabs(map.factor[1]));
    return ESK_OK;
}

static void bound_axis_map(const void *data, const esk_interval positions[3], const esk_interval *inputs,
                           esk_interval out[3]) {
    (void)inputs;
    for (int axis = 0; axis < 3; axis++)
        out[axis] = esk_between(map_coordinate(data, axis, positions[axis].low),
                                map_coordinate(data, axis, positions[axis].high));
}

static const esk_node_type axis_map_type = {
    .name = "axis map", .yields_positions = true, .run = run_axis_map, .bound = bound_axis_map};

static esk_status read_mapped(const esk_call *call, const axis_map *map, esk_value *result) {
    esk_node node = {.type = &axis_map_type, .reads = {ESK_AXIS_X, ESK_AXIS_Y, ESK_AXIS_Z}, .cost = 20};
    node.data = esk_arena_copy(call->graph->arena, map, sizeof *map, call->error);
    for (int axis = 0; axis < 3; axis++) {
        esk_digest_number(&node.settings, map->from[axis]);
        esk_digest_number(&node.settings, map->factor[axis]);
        esk_digest_number(&node.settings, map->to[axis]);
    }
    const double *by = map->factor;
    const esk_placement placement = {
        {{{by[0], 0, map->from[0] - by[0] * map->to[0]}, {0, by[1], map->from[1] - by[1] * map->to[1]}}},
        ESK_MAX(fabs(by[0]), fabs(by[1]))};
    node.zoom = placement.zoom;
    return node.data ? read_in_domain(call, &node, (relocation){.placement = &placement}, result) : ESK_ERROR_MEMORY;
}

static esk_status build_move(const esk_op *op, const esk_call *call, esk_value *result) {
    (void)op;
    axis_map map = {.factor = {1, 1, 1}};
    esk_read_vector(&call->arguments[1], 0, map.from);
    return read_mapped(call, &map, result);
}

static esk_status build_stretch(const esk_op *op, const esk_call *call, esk_value *result) {
    (void)op;
    axis_map map;
    esk_read_vector(&call->arguments[1], 1, map.factor);
    esk_read_vector(&call->arguments[2], 0, map.from);
    esk_read_vector(&call->arguments[2], 0, map.to);
    for (int axis = 0; axis < 3; axis++)
        if (fabs(map.factor[axis]) < 1e-6)
            return ESK_REFUSE(call, call->arguments[1].span, "stretch's 'by' cannot be nearer to 0 than 1e-06");
    return read_mapped(call, &map, result);
}

/// Starts scattered positions that equal the step's on the axes that are not in `changed`.
static void scatter_positions(const esk_step *step, unsigned changed) {
    const esk_positions *given = step->positions;
    *step->moved = (esk_positions){.count = given->count, .flat_z = given->flat_z, .detail = given->detail};
    for (int axis = 0; axis < 3; axis++) {
        const bool is_changed = changed >> axis & 1;
        if (!is_changed && !given->axes[axis])
            continue;
        step->moved->axes[axis] = step->room[axis];
        if (!is_changed && step->kernels->coordinates(given, axis, step->room[axis]) != step->room[axis])
            memcpy(step->room[axis], given->axes[axis], (size_t)given->count * sizeof(double));
    }
}

typedef struct turn_settings {
    int axes[2]; ///< The plane of the turn, which carries the first towards the second.
    double centre[2], cosine, sine;
} turn_settings;

/// Turning a layer one way is reading it at positions turned the other.
static void turn_point(const turn_settings *turn, double u, double v, double *turned_u, double *turned_v) {
    u -= turn->centre[0];
    v -= turn->centre[1];
    *turned_u = (u * turn->cosine + v * turn->sine) + turn->centre[0];
    *turned_v = (v * turn->cosine - u * turn->sine) + turn->centre[1];
}

static esk_status run_turn(const void *data, const esk_step *step, esk_error *error) {
    (void)error;
    const turn_settings turn = *(const turn_settings *)data;
    scatter_positions(step, 1U << turn.axes[0] | 1U << turn.axes[1]);
    double *turned_u = step->room[turn.axes[0]], *turned_v = step->room[turn.axes[1]];
    const double *u = step->kernels->coordinates(step->positions, turn.axes[0], turned_u);
    const double *v = step->kernels->coordinates(step->positions, turn.axes[1], turned_v);
    for (int i = 0; i < step->count; i++)
        turn_point(&turn, u[i], v[i], &turned_u[i], &turned_v[i]);
    return ESK_OK;
}

static void bound_turn(const void *data, const esk_interval positions[3], const esk_interval *inputs,
                       esk_interval out[3]) {
    (void)inputs;
    const turn_settings *turn = data;
    const esk_interval u = positions[turn->axes[0]], v = positions[turn->axes[1]];
    memcpy(out, positions, 3 * sizeof *out);
    for (int corner = 0; corner < 4; corner++) {
        double turned[2];
        turn_point(turn, corner & 1 ? u.high : u.low, corner & 2 ? v.high : v.low, &turned[0], &turned[1]);
        for (int k = 0; k < 2; k++) {
            const esk_interval point = {turned[k], turned[k]};
            out[turn->axes[k]] = corner == 0 ? point : esk_hull(out[turn->axes[k]], point);
        }
    }
}

static const esk_node_type turn_type = {.name = "turn", .yields_positions = true, .run = run_turn, .bound = bound_turn};

static esk_placement placement_of_turn(const turn_settings *turn) {
    const double c = turn->cosine, s = turn->sine, x = turn->centre[0], y = turn->centre[1];
    return (esk_placement){{{{c, -s, x - (c * x - s * y)}, {s, c, y - (s * x + c * y)}}}, 1};
}

static esk_status build_rotate(const esk_op *op, const esk_call *call, esk_value *result) {
    (void)op;
    const double angle = call->arguments[1].number;
    const int about = (int)call->arguments[3].number, u = (about + 1) % 3, v = (about + 2) % 3;
    double centre[3];
    esk_read_vector(&call->arguments[2], 0, centre);
    const turn_settings turn = {{u, v}, {centre[u], centre[v]}, esk_cos(angle), esk_sin(angle)};

    esk_node node = {.type = &turn_type, .cost = 15};
    node.data = esk_arena_copy(call->graph->arena, &turn, sizeof turn, call->error);
    node.reads[about] = (uint8_t)(1 << about);
    node.reads[u] = node.reads[v] = (uint8_t)(1 << u | 1 << v);
    const double settings[] = {about, centre[u], centre[v], turn.cosine, turn.sine};
    esk_digest_numbers(&node.settings, settings, ESK_COUNT(settings));
    const esk_placement placement = placement_of_turn(&turn);
    const relocation how = {.placement = about == 2 ? &placement : NULL, .obstacle = "a turn about x or y"};
    return node.data ? read_in_domain(call, &node, how, result) : ESK_ERROR_MEMORY;
}

/// A warp's data: how many axes it moves.
static const int warped_axes[2] = {2, 3};

static esk_status run_warp(const void *data, const esk_step *step, esk_error *error) {
    (void)error;
    const int axes = *(const int *)data;
    scatter_positions(step, (1U << axes) - 1);
    for (int axis = 0; axis < axes; axis++) {
        const double *coordinates = step->kernels->coordinates(step->positions, axis, step->room[axis]);
        step->kernels->displace(coordinates, step->inputs[axis], step->count, step->room[axis]);
    }
    return ESK_OK;
}

static void bound_warp(const void *data, const esk_interval positions[3], const esk_interval *inputs,
                       esk_interval out[3]) {
    memcpy(out, positions, 3 * sizeof *out);
    for (int axis = 0; axis < *(const int *)data; axis++) {
        out[axis].low += esk_clamp(inputs[axis].low, -ESK_MAX_SHIFT, ESK_MAX_SHIFT);
        out[axis].high += esk_clamp(inputs[axis].high, -ESK_MAX_SHIFT, ESK_MAX_SHIFT);
    }
}

static const esk_node_type warp_type = {.name = "warp", .yields_positions = true, .run = run_warp, .bound = bound_warp};

static esk_status build_warp(const esk_op *op, const esk_call *call, esk_value *result) {
    (void)op;
    const esk_value *shifts = &call->arguments[1];
    if (shifts[0].type == ESK_VALUE_NUMBER && shifts[1].type == ESK_VALUE_NUMBER &&
        shifts[2].type == ESK_VALUE_NUMBER) {
        const axis_map move = {.factor = {1, 1, 1}, .to = {shifts[0].number, shifts[1].number, shifts[2].number}};
        return read_mapped(call, &move, result);
    }
    const bool moves_z = shifts[2].type != ESK_VALUE_NUMBER || shifts[2].number != 0;
    esk_node node = {.type = &warp_type,
                     .data = &warped_axes[moves_z],
                     .reads = {ESK_AXIS_X, ESK_AXIS_Y, ESK_AXIS_Z},
                     .input_count = (uint8_t)warped_axes[moves_z],
                     .cost = 10};
    for (int axis = 0; axis < node.input_count; axis++)
        ESK_TRY(esk_value_node(call, &shifts[axis], &node.inputs[axis]));
    return read_in_domain(call, &node, (relocation){.obstacle = "a warp by fields"}, result);
}

#define DOMAINS "Warping and placing"
#define MOVED_LAYER \
    { .name = "field", .meaning = "What to read. If it has outputs, they all follow.", .takes = ESK_TAKES_LAYER }

static const esk_op warp_op = {
    .info = {.name = "warp",
             .family = DOMAINS,
             .summary = "A layer read at positions moved by two or three fields.",
             .notes = "The result at (x, y, z) is `field` at (x + dx, y + dy, z + dz). A warp by fields leaves the "
                      "grid, so noise under it runs at the speed of scattered points. Features cannot follow it: warp "
                      "the fields that they are made from.",
             .reach = "As far as the shifts go.",
             .example = "dx     = 300m * perlin(wavelength: 1500m, octaves: 2)\n"
                        "dy     = 300m * perlin(wavelength: 1500m, octaves: 2)\n"
                        "height = warp(400m * perlin(wavelength: 1km, octaves: 5), dx, dy)"},
    .parameters =
        {MOVED_LAYER,
         {.name = "dx", .meaning = "How far east to read.", .unit = ESK_UNIT_LENGTH, .low = -1e12, .high = 1e12},
         {.name = "dy", .meaning = "How far north to read.", .unit = ESK_UNIT_LENGTH, .low = -1e12, .high = 1e12},
         {.name = "dz",
          .meaning = "How far up to read.",
          .presence = ESK_OPTIONAL,
          .unit = ESK_UNIT_LENGTH,
          .default_text = "0",
          .low = -1e12,
          .high = 1e12}},
    .outputs = {{.meaning = "The warped layer."}},
    .build = build_warp,
};

static const esk_op move_op = {
    .info = {.name = "move",
             .family = DOMAINS,
             .summary = "A layer carried to another place.",
             .reach = "As far as it is moved.",
             .example = "height = move(500m * radial(radius: 1km), by: [800m, -400m])"},
    .parameters = {MOVED_LAYER,
                   {.name = "by",
                    .meaning = "Where what was at the origin ends up.",
                    .takes = ESK_TAKES_VECTOR,
                    .unit = ESK_UNIT_LENGTH,
                    .low = -1e12,
                    .high = 1e12}},
    .outputs = {{.meaning = "The moved layer."}},
    .build = build_move,
};

static const esk_op rotate_op = {
    .info = {.name = "rotate",
             .family = DOMAINS,
             .summary = "A layer turned about a point.",
             .notes = "It leaves the grid, so noise under it runs at the speed of scattered points. Features follow a "
                      "turn about z, and no other.",
             .reach = "To the turned position.",
             .example = "ridges = stretch(perlin(wavelength: 500m, octaves: 4), by: [4, 1])\n"
                        "height = 120m * rotate(ridges, 30deg)"},
    .parameters = {MOVED_LAYER,
                   {.name = "angle",
                    .meaning = "Anticlockwise, seen from the positive end of the axis.",
                    .takes = ESK_TAKES_NUMBER,
                    .unit = ESK_UNIT_ANGLE},
                   ESK_AT_PARAMETER("The point that stays still."),
                   {.name = "axis",
                    .meaning = "The axis of the turn.",
                    .takes = ESK_TAKES_KEYWORD,
                    .presence = ESK_OPTIONAL,
                    .default_text = "z",
                    .keywords = (const char *const[]){"x", "y", "z", NULL}}},
    .outputs = {{.meaning = "The turned layer."}},
    .build = build_rotate,
};

static const esk_op stretch_op = {
    .info = {.name = "stretch",
             .family = DOMAINS,
             .summary = "A layer made wider or narrower along each axis.",
             .notes = "Its values stay as they are, and so do features' heights and attributes, but for `width`. The "
                      "request's `detail` is scaled by the larger of the factors in x and y.",
             .reach = "To the scaled position.",
             .example = "height = 120m * stretch(perlin(wavelength: 500m, octaves: 4), by: [4, 1])"},
    .parameters = {MOVED_LAYER,
                   {.name = "by",
                    .meaning = "How many times as wide; a negative factor mirrors.",
                    .takes = ESK_TAKES_SCALE,
                    .unit = ESK_UNIT_NONE,
                    .low = -1e6,
                    .high = 1e6},
                   ESK_AT_PARAMETER("The point that stays still.")},
    .outputs = {{.meaning = "The stretched layer."}},
    .build = build_stretch,
};

const esk_op *const esk_domain_ops[] = {&warp_op, &move_op, &rotate_op, &stretch_op, NULL};
