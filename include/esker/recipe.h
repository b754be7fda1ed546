// The recipe language from outside: its limits, units and presets.
#ifndef ESKER_RECIPE_H
#define ESKER_RECIPE_H

#include <esker/base.h>

ESK_BEGIN_C

/// The newest `edition` of the language that this library reads.
#define ESK_EDITION 1

/// The largest recipe file, in bytes as saved.
#define ESK_MAX_RECIPE_BYTES 1048576

/// What a number measures. A number written without a unit suits any of these.
typedef enum esk_unit {
    ESK_UNIT_ANY = 0,       ///< Whatever the recipe means by it.
    ESK_UNIT_NONE = 1,      ///< A count or a ratio; `%` is allowed.
    ESK_UNIT_LENGTH = 2,    ///< Metres.
    ESK_UNIT_ANGLE = 3,     ///< Degrees.
    ESK_UNIT_FREQUENCY = 4, ///< Per metre.
} esk_unit;

/// Reads one signed number with an optional unit, such as "-2.5km", as a recipe would and whatever the locale.
/// Fails with ESK_ERROR_ARGUMENT on anything else, or on a unit that does not suit `unit`.
ESK_API esk_status esk_parse_number(const char *text, esk_unit unit, double *value, esk_error *error);

/// The one of `count` names that `name` most likely misspells, or NULL if none is near.
ESK_API const char *esk_nearest_name(const char *name, const char *const *names, size_t count);

/// A recipe compiled into the library.
typedef struct esk_preset {
    const char *name;
    const char *summary; ///< One line.
    const char *text;
} esk_preset;

/// The presets in alphabetical order; NULL past the last.
ESK_API const esk_preset *esk_preset_at(size_t index);

/// The preset called `name`, or NULL.
ESK_API const esk_preset *esk_preset_find(const char *name);

ESK_END_C

#endif
