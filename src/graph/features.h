// Features, as the graph sees them: each is owned by one square of a lattice, so any rectangle can be asked for alone.
#ifndef ESK_GRAPH_FEATURES_H
#define ESK_GRAPH_FEATURES_H

#include "graph/placement.h"

#include <esker/features.h>

/// The most squares that one query may cover.
#define ESK_MAX_QUERY_SQUARES 100000000

/// Collects the features that meet a rectangle.
typedef struct esk_feature_sink esk_feature_sink;

/// Offers a feature, which is copied if it is wanted.
esk_status esk_emit_feature(esk_feature_sink *sink, const esk_feature *feature, esk_error *error);

/// A rectangle that holds every point that is wanted, edges included, in the source's own coordinates.
esk_area esk_wanted_area(const esk_feature_sink *sink);

/// What is known beforehand of a set that has an end.
typedef struct esk_feature_limits {
    esk_area area; ///< Holds every vertex.
    esk_interval z;
    double widest; ///< Of the attribute `width`.
    bool has_z;    ///< If not, every z is 0, and the features lie on whatever ground they are put on.
} esk_feature_limits;

/// A set of features. It is the data of a node of esk_features_type, whose settings stand for all that decides it.
typedef struct esk_feature_source {
    esk_shape shape;
    const char *const *attribute_names;
    size_t attribute_count;
    double square;   ///< Square (i, j) runs from (i, j) times this many metres.
    double overhang; ///< How far a feature may stray beyond its owner.
    /// Emits every feature that a square owns, but for those too small for `detail`. Called from many threads at once.
    esk_status (*list)(const void *data, const esk_work *work, int64_t i, int64_t j, double detail,
                       esk_feature_sink *sink, esk_error *error);
    const void *data;
    /// For features that a coarse `detail` simplifies: how many times it doubles the squares and the overhang. May be
    /// NULL.
    int (*level_for)(const void *data, double detail);
    const esk_feature_limits *limits; ///< NULL for a set that may be endless.
    /// NULL, or where the set has been carried to. All above is in the features' own coordinates.
    const esk_placement *placement;
    /// NULL, or the last word on each feature: whether it is kept, and for a point, where it stands.
    const struct esk_feature_reviser *reviser;
    bool has_names; ///< Whether any feature may have one.
    double widest;  ///< Of the attribute `width`, in a set with no `limits`; 0 stands for twice the overhang.
    /// For a set that is others together, in place of `list`.
    const struct esk_feature_part *parts;
    size_t part_count;
    double spacing; ///< For settlements, the usual distance between neighbours; otherwise 0.
} esk_feature_source;

typedef struct esk_feature_part {
    const esk_feature_source *source; ///< It has no parts itself.
    const int *columns;               ///< For each attribute of the whole, its index in the part, or -1.
} esk_feature_part;

typedef struct esk_feature_reviser {
    bool (*keeps)(const void *context, uint64_t id);
    esk_status (*moves)(const void *context, esk_vertex *point, esk_error *error);
    const void *context;
} esk_feature_reviser;

/// The side of a source's squares in the world, in metres; roughly, if it has been stretched.
double esk_placed_square(const esk_feature_source *source);

/// Holds all of a source's features, where they lie in the world.
esk_area esk_area_of_source(const esk_feature_source *source);

/// At least the attribute `width` of any of its features, once placed.
double esk_widest_of_source(const esk_feature_source *source);

/// A feature's bounding box, once placed. `placement` may be NULL.
esk_area esk_feature_area(const esk_placement *placement, const esk_feature *feature);

/// The index of the attribute called `name`, or -1.
int esk_attribute_index(const esk_feature_source *source, const char *name);

/// `usual` if the features have no such attribute, or this one has no finite value for it.
double esk_attribute_or(const esk_feature_source *source, const esk_feature *feature, const char *name, double usual);

extern const esk_node_type esk_features_type;

// These trust their queries, and may be called while making a tile.

/// How many squares a query would work through; infinity if it is past the limit.
double esk_count_query_squares(const esk_feature_source *source, const esk_area_query *query);

esk_status esk_gather_features(const esk_work *work, const esk_feature_source *source, const esk_area_query *query,
                               esk_features **found, esk_error *error);
esk_status esk_gather_nearest(const esk_work *work, const esk_feature_source *source, const esk_near_query *query,
                              esk_features **found, esk_error *error);

#endif
