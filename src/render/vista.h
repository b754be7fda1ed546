// All that one view holds, and what a ray meets in it.
#ifndef ESK_RENDER_VISTA_H
#define ESK_RENDER_VISTA_H

#include "render/bedrock.h"
#include "render/clouds.h"
#include "render/eye_depths.h"
#include "render/grain.h"
#include "render/head_starts.h"
#include "render/props.h"

typedef struct esk_vista {
    const esk_world *world;
    esk_render_options options;
    esk_materials materials;
    esk_crew crew;
    esk_lens lens;

    bool has_relief; ///< Whether the world has a `height`.
    esk_relief_tree relief;
    esk_head_starts starts;
    esk_eye_depths eye_depths;
    esk_props props;
    esk_bedrock *bedrock; ///< NULL unless the world has a `solid`, which is then seen in place of the relief.
    float sea_level;      ///< Of the water where there is no relief.

    esk_air air;
    esk_cloud_layer clouds;
    esk_grain grain;

    bool is_submerged; ///< Whether the eye is under water, whose level there is the next.
    float eye_level;
    bool has_lamp; ///< Whether there is rock over the eye, and so a lamp at it.
} esk_vista;

/// Fills a zeroed vista from checked options. It needs esk_clear_vista even after a failure. From vista.c.
esk_status esk_make_vista(esk_vista *vista, const esk_world *world, const esk_render_options *options,
                          esk_progress progress, esk_error *error);

/// Finds the depths for rays through the middles of pixels, or the head starts for any others, unless that is done. It
/// is part of the cost of casting from the eye, and is paid there.
esk_status esk_ready_eye_rays(esk_vista *vista, bool are_central, esk_error *error);

void esk_clear_vista(esk_vista *vista);

// The rest is from strikes.c.

/// One thread's casting of rays. Making a brick can fail: rays then meet nothing there, and `status` keeps the first.
typedef struct esk_caster {
    const esk_vista *vista;
    esk_hand *hand;
    const esk_relief_tile *tile; ///< The last that was met, where the next ray is likely to begin.
    esk_status status;
    esk_error *error;
} esk_caster;

typedef enum esk_struck {
    ESK_STRUCK_NOTHING,
    ESK_STRUCK_RELIEF,
    ESK_STRUCK_ROCK,
    ESK_STRUCK_PROP,
    ESK_STRUCK_CUT,   ///< The side of a block.
    ESK_STRUCK_FLOOR, ///< What a block stands on.
} esk_struck;

/// What a beam meets, as if there were no water, and where it passed into any water on the way.
typedef struct esk_strike {
    esk_struck struck;
    double distance; ///< For nothing, to the end of the land.
    const esk_relief_tile *tile;
    const esk_rock_brick *brick;
    const esk_prop *prop;
    esk_triangle_hit triangle;

    double water_distance; ///< -1 for none.
    float level;           ///< Of that water.
    bool is_water_cut;     ///< Whether it passed in through the side of a block.
} esk_strike;

void esk_strike_along(esk_caster *caster, const esk_beam *beam, esk_strike *strike);

/// The same for a beam through pixel (x, y), once such rays are ready.
void esk_strike_from_eye(esk_caster *caster, const esk_beam *beam, int x, int y, bool is_central, esk_strike *strike);

/// Whether anything but water lies along a beam.
bool esk_is_beam_blocked(esk_caster *caster, const esk_beam *beam);

/// The level of the water at a place, which is at most that of the ground where it is dry.
float esk_water_level(esk_caster *caster, double x, double y);

/// The outward normal of the side of the block that a place is on.
esk_vector esk_block_side(const esk_lens *lens, esk_vector place);

#endif
