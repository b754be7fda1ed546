// The properties of GeoJSON's features: those that are numbers or the classes of places become attributes, one may be a
// name, and any can choose the features.
#ifndef ESK_FORMATS_READ_PROPERTIES_H
#define ESK_FORMATS_READ_PROPERTIES_H

#include "formats/read_geojson.h"

#include <jansson.h>

/// The values that a message lists, when none is the one wanted.
#define ESK_LISTED_VALUES 8
#define ESK_LISTED_LENGTH 40

typedef struct esk_properties {
    esk_stored_shapes *shapes;
    const char *name, *value; ///< What a feature must have to be kept; or both NULL.
    bool has_shape;           ///< Whether the feature at hand has one `shape`, which says what words are its classes.
    esk_shape shape;
    bool has_matched, has_too_many;
    char others[ESK_LISTED_VALUES][ESK_LISTED_LENGTH + 1]; ///< The starts of other words that it had.
} esk_properties;

/// `where` is "name=value", or NULL.
esk_status esk_begin_properties(const char *where, esk_stored_shapes *shapes, esk_properties *properties,
                                esk_error *error);

// In these, `object` is one feature's properties, and may be NULL.

/// Adds to the shapes' attribute names, which stay in alphabetical order. It is called for every feature before any
/// attributes are read.
esk_status esk_learn_properties(esk_properties *properties, json_t *object, esk_error *error);

bool esk_properties_match(esk_properties *properties, json_t *object);

/// One that the feature lacks is NaN.
esk_status esk_read_attributes(const esk_properties *properties, json_t *object, const double **attributes,
                               esk_error *error);

/// The text of the property `name`, trimmed; NULL if there is none.
esk_status esk_read_shape_name(const esk_properties *properties, json_t *object, const char **name, esk_error *error);

/// Refuses a choice that kept no feature.
esk_status esk_finish_properties(const esk_properties *properties, const char *path, esk_error *error);

#endif
