// What an op is, and what it is given and gives back while a recipe compiles.
//
// To add an op, write its descriptor and functions in its family's file. Argument checks, messages, help and the
// reference all come from the descriptor, and the generic test finds it through the family's table.
#ifndef ESK_OPS_OP_H
#define ESK_OPS_OP_H

#include "graph/features.h"
#include "recipe/syntax.h"

#include <esker/ops.h>

typedef enum esk_value_type {
    ESK_VALUE_ABSENT,   ///< An optional argument that was left out; or an output that is lost, and `text` says why.
    ESK_VALUE_NUMBER,   ///< `number`, `dimension`
    ESK_VALUE_FIELD,    ///< `node`
    ESK_VALUE_CATEGORY, ///< `node`, and `count` of `classes`
    ESK_VALUE_COLOR,    ///< `node`; one written out also has its `text`, and its 0xRRGGBB in `number`.
    ESK_VALUE_FEATURES, ///< `node`, of esk_features_type
    ESK_VALUE_STRING,   ///< `text`
    ESK_VALUE_WORD,     ///< `text`; a keyword's index is in `number`.
    ESK_VALUE_LIST,     ///< `count` of `items`
    ESK_VALUE_GROUP,    ///< Outputs, and nothing of its own.
} esk_value_type;

/// What an expression stands for. Values never change, and share their parts freely.
typedef struct esk_value {
    esk_value_type type;
    esk_dimension dimension;
    double number;
    esk_node_id node;
    const char *text;
    const struct esk_value *items;
    const esk_class *classes; ///< In the graph's arena.
    size_t count;
    const struct esk_value *outputs; ///< What `.name` reaches.
    size_t output_count;
    const char *label; ///< Its name as an output or an argument.
    esk_span span;     ///< Where it was last written.
} esk_value;

#define ESK_MAX_PARAMETERS 16

/// One call of an op, with its arguments checked against the descriptor.
typedef struct esk_call {
    const esk_value *arguments; ///< By parameter, with defaults filled in.
    const esk_value *extras;    ///< Those of an ESK_REPEATED or ESK_ANY_NAMED parameter.
    size_t extra_count;
    const char *name; ///< The op's.
    esk_span span;

    // For randomness: see esk_call_key.
    uint64_t seed;
    esk_digest scope;      ///< Zero, but in a recipe that another uses.
    const char *line_name; ///< The name being defined.
    uint32_t ordinal;

    const double *extent; ///< The world's width and height; both 0 if it is endless.
    const esk_source *source;
    esk_graph *graph; ///< Nodes' data go in its `arena`, and values in its `scratch`.
    esk_table *memo;  ///< For whatever an op would rather not work out twice in one recipe.
    struct esk_inputs *inputs;
    esk_error *error;

    /// Compiles the recipe or preset called `name`, with the extras as its parameters.
    esk_status (*use_recipe)(const struct esk_call *call, const esk_value *name, esk_digest scope, esk_value *result);
    void *user;
} esk_call;

typedef struct esk_op {
    esk_op_info info;
    esk_op_parameter parameters[ESK_MAX_PARAMETERS + 1]; ///< Ends at one with no name.
    esk_op_output outputs[10];                           ///< Ends at one with no meaning.
    esk_status (*build)(const struct esk_op *op, const esk_call *call, esk_value *result);
    int variant; ///< Tells apart ops that share a `build`.
} esk_op;

/// The ops of one file, ending at NULL.
typedef const esk_op *const esk_op_family[];

extern esk_op_family esk_noise_ops, esk_subdivision_ops, esk_pattern_ops, esk_mound_ops, esk_wave_ops, esk_strata_ops,
    esk_polygon_ops, esk_designer_ops, esk_arithmetic_ops, esk_shaping_ops, esk_position_ops, esk_figure_ops,
    esk_earthwork_ops, esk_stamp_ops, esk_river_ops, esk_obstacle_ops, esk_domain_ops, esk_erosion_ops,
    esk_simulation_ops, esk_class_ops, esk_slope_ops, esk_raster_ops, esk_hydrology_ops, esk_climate_ops, esk_biome_ops,
    esk_scatter_ops, esk_join_ops, esk_settlement_ops, esk_road_ops, esk_city_ops, esk_street_plan_ops, esk_village_ops,
    esk_volume_ops, esk_cave_ops, esk_dungeon_ops, esk_metaball_ops, esk_image_ops, esk_shape_ops, esk_recipe_ops;

/// The op called `name`, or NULL.
const esk_op *esk_op_named(const char *name);

/// Builds another op as a part of this call. `arguments` has one for each of its parameters, and is not checked.
esk_status esk_build_op(const esk_call *call, const char *name, const esk_value *arguments, esk_value *result);

/// Records a mistake in the recipe at `span`, and yields ESK_ERROR_RECIPE.
#define ESK_REFUSE(call, span, ...) ESK_FAIL_AT((call)->error, ESK_ERROR_RECIPE, (call)->source, span, __VA_ARGS__)

static inline esk_value esk_number_value(double number) {
    return (esk_value){.type = ESK_VALUE_NUMBER, .number = number};
}

static inline bool esk_is_numeric(const esk_value *value) {
    return value->type == ESK_VALUE_NUMBER || value->type == ESK_VALUE_FIELD;
}

static inline bool esk_is_layer(const esk_value *value) {
    return esk_is_numeric(value) || value->type == ESK_VALUE_CATEGORY || value->type == ESK_VALUE_COLOR;
}

/// For messages: "a field", "a length", "a list".
const char *esk_value_name(const esk_value *value);

/// Refuses `value`, where `subject` needs `wanted`, with a hint if one suits.
esk_status esk_refuse_kind(const esk_call *call, const esk_value *value, const char *subject, const char *wanted);

/// The node that yields a layer's samples.
esk_status esk_value_node(const esk_call *call, const esk_value *value, esk_node_id *node);

/// Adds a node, and makes it the field `result`.
esk_status esk_add_field(const esk_call *call, const esk_node *node, esk_value *result);

/// Adds numbers to a node's settings.
void esk_digest_numbers(esk_digest *digest, const double *numbers, size_t count);

/// The `bound` of a node that lies anywhere within -1..1.
void esk_bound_to_unit(const void *data, const esk_interval positions[3], const esk_interval *inputs,
                       esk_interval out[3]);

/// Makes `result` the first of `count` values, and names them all as the op's outputs. They are copied.
esk_status esk_give_outputs(const esk_op *op, const esk_call *call, const esk_value *values, size_t count,
                            esk_value *result);

/// Lets `node` evaluate a flat field by itself, wherever it likes: the field joins its settings and its nesting, and
/// stays put when the node is warped. Refuses a field that varies with z.
esk_status esk_capture_field(const esk_call *call, const esk_value *field, esk_node *node, esk_node_id *captured);

/// Bounds a captured field over an area, at any detail.
esk_status esk_bound_captured(const esk_call *call, esk_node_id captured, esk_area area, esk_interval *bounds);

/// Adds a set of features, whose settings are those of `node`. `source` is copied.
esk_status esk_add_features(const esk_call *call, const esk_node *node, const esk_feature_source *source,
                            esk_value *result);

/// Refuses a call in an endless world.
esk_status esk_require_extent(const esk_call *call);

/// A string, or a colour if it has the form "#rrggbb" or "#rgb".
esk_status esk_string_value(esk_graph *graph, const char *text, esk_value *result, esk_error *error);

/// A vector argument's coordinates. Axes that it leaves out get `rest`, and a lone number stands for all three.
void esk_read_vector(const esk_value *value, double rest, double vector[3]);

/// Reads item `index` of a list, which must itself list `least` to `most` lengths; any more are 0. `form` shows how.
esk_status esk_read_lengths(const esk_call *call, const esk_value *list, size_t index, size_t least, size_t most,
                            const char *form, double *lengths);

/// Checks an argument against its parameter.
esk_status esk_check_argument(const esk_call *call, const esk_op_parameter *parameter, const esk_value *value);

/// What a parameter has when it is left out.
esk_status esk_default_argument(const esk_call *call, const esk_op_parameter *parameter, esk_value *value);

/// The index of `word` among a parameter's keywords, or -1.
int esk_keyword_index(const esk_op_parameter *parameter, const char *word);

/// Sets this call apart from every other: its scope, its op, and `salt` or else the default salt.
esk_digest esk_call_salt(const esk_call *call, const esk_value *salt);

/// The call's source of randomness: its salt and the seed.
uint64_t esk_call_key(const esk_call *call, const esk_value *salt);

// clang-format off
#define ESK_SALT_PARAMETER                                                  \
    {.name = "salt", .takes = ESK_TAKES_STRING, .presence = ESK_OPTIONAL,   \
     .meaning = "Replaces the line's name as the source of randomness, so that a renamed line keeps its world."}

#define ESK_OPTIONAL_LENGTH(label, what, usual, least, most)                                \
    {.name = (label), .meaning = (what), .takes = ESK_TAKES_NUMBER, .presence = ESK_OPTIONAL, \
     .unit = ESK_UNIT_LENGTH, .default_text = (usual), .low = (least), .high = (most)}

#define ESK_AT_PARAMETER(what)                                                              \
    {.name = "at", .meaning = (what), .takes = ESK_TAKES_VECTOR, .presence = ESK_OPTIONAL,  \
     .unit = ESK_UNIT_LENGTH, .default_text = "[0, 0]", .low = -1e12, .high = 1e12}
// clang-format on

// Arithmetic on values, from formulas.c.

/// Applies a formula to as many values as it takes. Numbers fold in doubles, and keep their units.
esk_status esk_apply(const esk_call *call, esk_formula formula, const esk_value *operands, esk_value *result);

/// Applies a formula of two values. `result` may be either.
esk_status esk_apply_2(const esk_call *call, esk_formula formula, esk_value a, esk_value b, esk_value *result);

/// The `build` of an op that is the formula in its `variant`.
esk_status esk_build_formula(const esk_op *op, const esk_call *call, esk_value *result);

/// Applies an operator of the language, checking the operands' kinds.
esk_status esk_apply_operator(const esk_call *call, esk_token_kind symbol, esk_value a, esk_value b, esk_value *result);

/// The field that is the coordinate along an axis, less `origin`; from position.c.
esk_status esk_coordinate_field(const esk_call *call, int axis, double origin, esk_value *result);

/// A fractal of 2D Perlin noise with the usual settings; from fractals.c.
esk_status esk_plain_noise(const esk_call *call, double wavelength, int octaves, uint64_t key, esk_value *result);

/// How far a field falls from `radius` before each position to `radius` after, along an axis; from slopes.c.
esk_status esk_fall_along(const esk_call *call, esk_value field, int axis, double radius, esk_value *result);

/// The index of the class called `name`, or -1; from classes.c.
int esk_class_index(const esk_value *category, const char *name);

#endif
