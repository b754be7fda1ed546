// What the steps that make one level from its parent share. refine.c runs them in order.
#ifndef ESK_LAND_REFINE_H
#define ESK_LAND_REFINE_H

#include "land/passes.h"

#define ESK_GRADING_PASSES 2

/// The margin of each step's result.
enum {
    ESK_INHERITED_MARGIN = 4, ///< A parent cell, and one each for smoothing profiles and drowning mouths.
    ESK_PLAIN_MARGIN = ESK_INHERITED_MARGIN + 3,
    ESK_GRADED_MARGIN = ESK_PLAIN_MARGIN + ESK_GRADING_PASSES - 1,
    ESK_FLOORED_MARGIN = ESK_GRADED_MARGIN + 2
};
_Static_assert(ESK_GRADED_MARGIN <= ESK_RIVER_MARGIN, "rivers are final once they are graded");

/// A cell that a parent's stream runs through.
typedef struct esk_stream_cell {
    int cell, below;
} esk_stream_cell;

typedef struct esk_refinement {
    esk_erosion erosion;
    esk_land parent, patch;
    esk_growth growth; ///< Until it is filled, the earlier steps borrow its planes.
    uint32_t *bits;
    float *base;        ///< The parent's surface, with the detail that the drawn heights add.
    float *steepness;   ///< The parent's slope.
    float *channel;     ///< The root of the parent's flow, in metres. Its lakes and sea count as rivers.
    float *lowness;     ///< Of two children, a stream takes the one where this is less.
    float *steepest;    ///< The rise of a cell that drains only itself.
    uint8_t *receivers; ///< Of the slopes alone.
    uint8_t *cells;     ///< How many each slope drains.
    esk_stream_cell *streams;
    int stream_count;
    int *columns; ///< Room for a row of parents.
    float cell;
    int side;
    int margin; ///< Of the growing so far.
} esk_refinement;

/// Pins the patch's sea, lakes and outside, and leaves the rest as slopes at ESK_UNREACHED. From waters.c.
void esk_mark_waters(const esk_refinement *work);

/// Hands the parent's streams down, and lists the cells that they run through. From streams.c.
void esk_inherit_streams(esk_refinement *work);

/// Spreads floodplains and beaches, and grades the streams that cross them. From plains.c.
void esk_lay_plains(const esk_refinement *work);

/// Sets how low each cell may go, which raises fans on the plains. From plains.c.
void esk_set_floors(const esk_refinement *work);

/// Sets the cover of the grown surface, in the planes of the growth. From soil.c.
void esk_lay_soil(const esk_refinement *work);

#define ESK_PLAIN_SLOPE 0.012f

ESK_WIDE_INLINE float esk_on_plain(const esk_refinement *work, int n) {
    return esk_hold(work->patch.plain[n] * (1 / work->cell) + 0.5f, 0, 1);
}

#endif
