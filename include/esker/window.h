// Windows: choosing the grid that shows a world, as the command line does.
#ifndef ESKER_WINDOW_H
#define ESKER_WINDOW_H

#include <esker/sample.h>

ESK_BEGIN_C

/// The most samples that are chosen for a side.
#define ESK_MAX_WINDOW_SIDE 1048576

/// As much of a window as the user cares to say.
typedef struct esk_window_request {
    size_t size;    ///< sizeof(esk_window_request)
    int nx, ny, nz; ///< Samples a side; 0 to have them chosen, `nx` and `ny` together.
    double step;    ///< Metres between samples; 0 to have it chosen.
    double origin[3];
    int origin_axes;   ///< How much of `origin`, the lowest south-west sample, is given: 0, 2 or 3 numbers.
    const char *layer; ///< Sets the scale of an endless world that has no `height`. May be NULL.
} esk_window_request;

// clang-format off
#define ESK_WINDOW_REQUEST_DEFAULT {sizeof(esk_window_request), 0, 0, 0, 0.0, {0.0, 0.0, 0.0}, 0, NULL}
// clang-format on

/// Sets the position, size and step of `window`, choosing what `request` leaves open so as to show the whole extent,
/// the file that a world is, or several of an endless world's largest features. The choice never depends on the seed.
/// An origin that is a whole number of steps, to within rounding, gets no offset, so that windows at one step share
/// their samples to the bit.
ESK_API esk_status esk_plan_window(const esk_world *world, const esk_window_request *request, esk_grid *window,
                                   esk_error *error);

ESK_END_C

#endif
