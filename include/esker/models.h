// Models: coloured triangles for buildings, roads, bridges and trees. docs/models.md describes them.
//
// A model depends on one feature (its vertices, attributes and id) and a level, and is the same on every machine. All
// of these calls are safe from several threads.
#ifndef ESKER_MODELS_H
#define ESKER_MODELS_H

#include <esker/features.h>
#include <esker/mesh.h>

ESK_BEGIN_C

/// What features are modelled as.
typedef enum esk_model_kind {
    ESK_MODEL_BUILDING = 0, ///< From a footprint, whose lowest z is the floor.
    ESK_MODEL_ROAD = 1,     ///< From a centre line, whose z is the surface.
    ESK_MODEL_TREE = 2,     ///< From a point.
} esk_model_kind;

#define ESK_MODEL_KINDS 3

typedef enum esk_model_level {
    ESK_MODEL_NEAR = 0,   ///< Everything. For buildings and roads within about 200 m, and trees within 60 m.
    ESK_MODEL_MIDDLE = 1, ///< For buildings and roads within about 1 km, and trees within 250 m.
    ESK_MODEL_FAR = 2,
    /// What to collide with, as closed shells that may overlap: a building's walls and roof, with the way through a
    /// gate; a bridge's deck, parapets, arches and piers; a tree's trunk. A road on the ground has none.
    ESK_MODEL_SOLID = 3,
} esk_model_level;

/// What a surface is made of, for a renderer that wants more than its colour.
typedef enum esk_finish {
    ESK_FINISH_MATTE = 0,
    ESK_FINISH_STONE = 1,
    ESK_FINISH_WOOD = 2,
    ESK_FINISH_ROOFING = 3,
    ESK_FINISH_GLASS = 4, ///< Opaque, and reflects the sky.
    ESK_FINISH_METAL = 5,
    ESK_FINISH_FOLIAGE = 6, ///< Its normals lean out of the crown, so that a tree is shaded as a whole.
    ESK_FINISH_PAVING = 7,
} esk_finish;

/// The models of some features, as one mesh. Whatever is seen from both sides has two faces, so backs may be culled.
typedef struct esk_model {
    esk_mesh mesh;   ///< Part of the model: not for esk_mesh_destroy.
    uint8_t *colors; ///< Four bytes for each vertex: red, green and blue in sRGB, and an esk_finish.
    esk_box bounds;  ///< In the world. All zero if there are no triangles.
    size_t feature_count;
    size_t *triangle_ends; ///< For each feature, where its triangles end. One that cannot be modelled has none.
} esk_model;

/// NULL is allowed. A model may outlive the features and the world that it was made from.
ESK_API void esk_model_destroy(esk_model *model);

typedef struct esk_model_options {
    size_t size; ///< sizeof(esk_model_options)
    esk_model_kind kind;
    esk_model_level level;
    /// The features' layer's. <esker/places.h> has their meanings; one that is missing or NaN gets a default, and an
    /// absurd one is held to its range.
    const char *const *attribute_names;
    size_t attribute_count;
    /// x, y and z to measure positions from, or NULL for the first vertex. Floats keep a millimetre within 8 km of it.
    const double *origin;
    const esk_allocator *allocator; ///< NULL for malloc and free.
} esk_model_options;

// clang-format off
#define ESK_MODEL_OPTIONS_DEFAULT {sizeof(esk_model_options), ESK_MODEL_BUILDING, ESK_MODEL_NEAR, NULL, 0, NULL, NULL}
// clang-format on

// In the calls below, on failure `*model` is NULL.

/// Models `count` features, in their order. `options` may be NULL.
ESK_API esk_status esk_model_features(const esk_feature *const *features, size_t count,
                                      const esk_model_options *options, esk_model **model, esk_error *error);

/// A tree's `species`.
typedef enum esk_species {
    ESK_SPECIES_SPRUCE = 0,
    ESK_SPECIES_PINE = 1,
    ESK_SPECIES_OAK = 2,
    ESK_SPECIES_BIRCH = 3,
    ESK_SPECIES_PALM = 4,
    ESK_SPECIES_ACACIA = 5,
    ESK_SPECIES_CACTUS = 6,
    ESK_SPECIES_SHRUB = 7,
    ESK_SPECIES_KAPOK = 8,
} esk_species;

#define ESK_SPECIES_COUNT 9

/// How many shapes each species has.
#define ESK_TREE_VARIATIONS 6

/// "spruce", "pine" and so on; NULL past the last.
ESK_API const char *esk_species_name(esk_species species);

/// A tree as a copy of one of a few models: scale that by `size`, turn it by `rotation`, and move it to `at`.
typedef struct esk_tree {
    esk_vertex at;
    esk_species species;
    int variation; ///< Chosen by the id.
    double size;
    double rotation;                   ///< Degrees anticlockwise, seen from above.
    double height, radius;             ///< Of an upright cylinder on `at` that holds the tree, `size` included.
    double trunk_height, trunk_radius; ///< Likewise, to collide with. Both are 0 for a shrub.
} esk_tree;

/// Reads a point's `species`, `size` and `rotation`, given its layer's attribute names. It cannot fail: what is missing
/// gets a default.
ESK_API esk_tree esk_tree_of(const esk_feature *point, const char *const *attribute_names, size_t attribute_count);

/// The model that trees of one species and variation are copies of. It stands on its origin, and its trunk runs on a
/// little way below, for slopes. `allocator` may be NULL.
ESK_API esk_status esk_model_tree(esk_species species, int variation, esk_model_level level,
                                  const esk_allocator *allocator, esk_model **model, esk_error *error);

ESK_END_C

#endif
