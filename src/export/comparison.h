// What the parts of esk_compare share.
#ifndef ESK_EXPORT_COMPARISON_H
#define ESK_EXPORT_COMPARISON_H

#include "export/spectrum.h"
#include "formats/text.h"

#include <esker/io.h>

/// One octave's spectrum is taken with this many wavelengths across a window.
#define ESK_OCTAVE_CYCLES 32

#define ESK_PICTURE_SIDE 192
typedef enum esk_picture {
    ESK_PICTURE_VALUES,
    ESK_PICTURE_RELIEF,
    ESK_PICTURE_SPECTRUM,
    ESK_PICTURE_COUNT
} esk_picture;

typedef struct esk_compared {
    esk_noise_result result;
    esk_world *world;
    double *seconds;
    const struct esk_compared *first_alike; ///< The first case of the same noise, which alone has what follows.
    esk_noise_quality quality;
    double rings[ESK_SPECTRUM_RINGS]; ///< Of one octave.
    double sectors[ESK_SPECTRUM_SECTORS];
    uint8_t (*pictures)[ESK_PICTURE_SIDE * ESK_PICTURE_SIDE]; ///< Grey, the north row first; NULL without a report.
} esk_compared;

/// A case as a recipe would call it.
typedef struct esk_noise_call {
    char text[200];
} esk_noise_call;

esk_noise_call esk_call_of_case(const esk_noise_case *settings);

/// Fills in its quality, rings, sectors and any pictures.
esk_status esk_judge_noise(esk_compared *compared, const esk_world_options *options, esk_arena *scratch,
                           esk_error *error);

esk_status esk_write_comparison(const esk_comparison *comparison, const esk_compared *all, esk_output_file *file,
                                esk_arena *arena, esk_error *error);

#endif
