// Beds of rock, weathered into benches, slopes and cliffs.
//
// Heights are remapped bed by bed, after the layered terrain of Benes and Forsbach (2001): in each, soft rock wears
// back to a hollow slope under a hard cap, which stands as a cliff.
#include "base/blends.h"
#include "ops/fractals.h"

#include "base/maths.h"

enum { STRATA_GROUND, STRATA_THICKNESS, STRATA_STRENGTH, STRATA_LIFT, STRATA_SALT };

typedef enum strata_output { STRATA_CHANGE, STRATA_BED, STRATA_CLIFF, STRATA_OUTPUTS } strata_output;

/// How far the base of a bed strays from an even spacing, in thicknesses.
#define BED_STRAY 0.4f

/// Floats cannot tell beds apart past this many from 0.
#define FARTHEST_BED 0x1p22f

typedef struct strata_data {
    strata_output output;
    float thickness;
    uint32_t key;
} strata_data;

/// One of a bed's random numbers, within 0..1.
static inline float bed_number(uint32_t key, int32_t bed, uint32_t which) {
    uint32_t word = ((uint32_t)bed * 4 + which) * ESK_HASH_STRIDE + key;
    word = (word ^ word >> 16) * ESK_HASH_MULTIPLIER;
    word = (word ^ word >> 15) * ESK_HASH_LONE;
    return (float)(int32_t)(word >> 8) * 0x1p-24f;
}

/// From the level `from`, in thicknesses.
static inline float bed_base(uint32_t key, int32_t bed, int32_t from) {
    return (float)(bed - from) + BED_STRAY * (2 * bed_number(key, bed, 0) - 1);
}

static inline float weather_bed(const strata_data *strata, float height) {
    const float levels = ESK_MIN(ESK_MAX(height / strata->thickness, -FARTHEST_BED), FARTHEST_BED);
    const int32_t near = (int32_t)(levels + (levels < 0 ? -0.5f : 0.5f));
    const float level = levels - (float)near;
    const int32_t bed = near - (level < bed_base(strata->key, near, near));
    const float base = bed_base(strata->key, bed, near), size = bed_base(strata->key, bed + 1, near) - base;

    const float hardness = bed_number(strata->key, bed, 1), t = (level - base) / size;
    const float cap = ESK_MAX(1 - (1 - t) / (0.3f - 0.15f * hardness), 0), cliff = 0.25f + 0.45f * hardness;
    const float risen = (1 - cliff) * t * t + cliff * (float)esk_ease(cap);
    const float results[STRATA_OUTPUTS] = {[STRATA_CHANGE] = (risen - t) * size * strata->thickness,
                                           [STRATA_BED] = 2 * bed_number(strata->key, bed, 2) - 1,
                                           [STRATA_CLIFF] = ESK_MAX(ESK_MIN(4 * cap * (1 - cap), 1), 0)};
    return results[strata->output];
}

static esk_status run_strata(const void *data, const esk_step *step, esk_error *error) {
    (void)error;
    const strata_data strata = *(const strata_data *)data;
    for (int n = 0; n < step->count; n++)
        step->values[n] = weather_bed(&strata, step->inputs[0].values[n & step->inputs[0].mask]);
    return ESK_OK;
}

static void bound_strata(const void *data, const esk_interval positions[3], const esk_interval *inputs,
                         esk_interval out[3]) {
    (void)positions, (void)inputs;
    const strata_data *strata = data;
    const double most = strata->output == STRATA_CHANGE ? (1 + 2 * BED_STRAY) * strata->thickness : 1;
    out[0] = (esk_interval){strata->output == STRATA_CLIFF ? 0 : -most, most};
}

static const esk_node_type strata_type = {.name = "strata", .run = run_strata, .bound = bound_strata};

static esk_status build_strata(const esk_op *op, const esk_call *call, esk_value *result) {
    const esk_value *given = call->arguments;
    esk_value level, strength, outputs[STRATA_OUTPUTS];
    ESK_TRY(esk_apply_2(call, ESK_FORMULA_SUBTRACT, given[STRATA_GROUND], given[STRATA_LIFT], &level));
    for (strata_output output = 0; output < STRATA_OUTPUTS; output++) {
        const strata_data data = {output, (float)given[STRATA_THICKNESS].number,
                                  (uint32_t)esk_call_key(call, &given[STRATA_SALT])};
        esk_node node = {.type = &strata_type, .input_count = 1, .cost = 60};
        node.data = esk_arena_copy(call->graph->arena, &data, sizeof data, call->error);
        esk_digest_numbers(&node.settings, (const double[]){output, data.thickness, data.key}, 3);
        ESK_TRY(node.data ? esk_value_node(call, &level, &node.inputs[0]) : ESK_ERROR_MEMORY);
        ESK_TRY(esk_add_field(call, &node, &outputs[output]));
    }
    const esk_value limits[] = {given[STRATA_STRENGTH], esk_number_value(0), esk_number_value(1)};
    ESK_TRY(esk_apply(call, ESK_FORMULA_CLAMP, limits, &strength));
    ESK_TRY(esk_apply_2(call, ESK_FORMULA_MULTIPLY, outputs[0], strength, &outputs[0]));
    ESK_TRY(esk_apply_2(call, ESK_FORMULA_ADD, given[STRATA_GROUND], outputs[0], &outputs[0]));
    return esk_give_outputs(op, call, outputs, STRATA_OUTPUTS, result);
}

static const esk_op strata_op = {
    .info = {.name = "strata",
             .family = "Landforms",
             .summary = "Uneven beds of rock, weathered into benches, slopes and cliffs.",
             .notes =
                 "A height stays within its bed. With level beds, higher ground stays higher, so land that drained "
                 "still does.",
             .example =
                 "height = strata(600m + 700m * perlin(wavelength: 3km, octaves: 6), thickness: 70m, lift: 0.03 * x)"},
    .parameters = {{.name = "height", .meaning = "The ground.", .unit = ESK_UNIT_LENGTH},
                   {.name = "thickness",
                    .meaning = "That of a bed, on average.",
                    .takes = ESK_TAKES_NUMBER,
                    .unit = ESK_UNIT_LENGTH,
                    .low = 1e-6,
                    .high = 1e9},
                   {.name = "strength",
                    .meaning = "How far they are weathered: 0 leaves the ground as it is.",
                    .presence = ESK_OPTIONAL,
                    .unit = ESK_UNIT_NONE,
                    .default_text = "0.8",
                    .high = 1},
                   {.name = "lift",
                    .meaning = "How far the beds are raised: a slope tilts them, and noise folds them.",
                    .presence = ESK_OPTIONAL,
                    .unit = ESK_UNIT_LENGTH,
                    .default_text = "0"},
                   ESK_SALT_PARAMETER},
    .outputs = {{.name = "height", .meaning = "The weathered ground."},
                {.name = "bed", .meaning = "A random value for each bed, to colour it by.", .low = -1, .high = 1},
                {.name = "cliff", .meaning = "1 on the face of a bed's hard cap.", .high = 1}},
    .build = build_strata,
};

const esk_op *const esk_strata_ops[] = {&strata_op, NULL};
