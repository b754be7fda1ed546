// The light that comes along a ray from the eye. A draft takes the same steps as a path, but casts only for the sun.
#ifndef ESK_RENDER_PATHS_H
#define ESK_RENDER_PATHS_H

#include "render/facets.h"
#include "render/film.h"
#include "render/sequence.h"

/// What each pair of a path's chances decides. Later bounces have these again, past the last.
enum { ESK_FOR_PIXEL, ESK_FOR_CLOUDS, ESK_FOR_WAVES, ESK_FOR_SUN, ESK_FOR_BOUNCE, ESK_FOR_SURVIVAL, ESK_PURPOSES };

typedef struct esk_light_path {
    esk_caster *caster;
    esk_sequence sequence;
    esk_bounce_record *record; ///< Starts zeroed, and gets the light that bounces onto what the eye sees.
    bool is_draft;
    unsigned bounces; ///< So far.
    double travelled; ///< From the eye, in metres.
} esk_light_path;

static inline esk_chances esk_path_chances(const esk_light_path *path, unsigned purpose) {
    return path->is_draft ? (esk_chances){0.5, 0.5}
                          : esk_chances_for(path->sequence, path->bounces * ESK_PURPOSES + purpose);
}

/// The share of light that water or glass mirrors (Schlick, 1994), given that square on and the cosine of the angle.
static inline float esk_mirrored_share(float least, double cosine) {
    const float grazing = (float)esk_clamp(1 - cosine, 0, 1), squared = grazing * grazing;
    return least + (1 - least) * squared * squared * grazing;
}

// From paths.c.

esk_float4 esk_light_to_eye(esk_light_path path, const esk_beam *beam, const esk_strike *strike);

/// For a beam that water has mirrored or bent into the air. If it meets nothing, it takes the sky towards `skyward`.
esk_float4 esk_light_to_water(esk_light_path path, const esk_beam *beam, esk_vector skyward);

/// The sun's light on white that faces it at a place, after any shadow.
esk_float4 esk_sunshine(const esk_light_path *path, esk_vector place);

// From water_light.c.

/// The light that leaves the water towards a beam which has struck it.
esk_float4 esk_light_from_water(esk_light_path path, const esk_beam *beam, const esk_strike *strike);

/// The light along a beam from an eye under water.
esk_float4 esk_light_under_water(esk_light_path path, const esk_beam *beam, const esk_strike *strike);

/// What stands for water in light that has bounced.
esk_float4 esk_matte_water(const esk_vista *vista, const esk_beam *beam, const esk_strike *strike);

#endif
