// Fractals of the noises in src/kernels, as nodes; and the parameters that other ops share with the noise ops.
#ifndef ESK_OPS_FRACTALS_H
#define ESK_OPS_FRACTALS_H

#include "ops/op.h"

/// In the order of the `fractal` parameter's keywords.
typedef enum esk_fractal_shape {
    ESK_FRACTAL_FBM,
    ESK_FRACTAL_RIDGED,
    ESK_FRACTAL_BILLOW,
    ESK_FRACTAL_HYBRID,
    ESK_FRACTAL_RIDGED_MULTI,
    ESK_FRACTAL_DAMPED,
} esk_fractal_shape;

/// All that decides a noise's values.
typedef struct esk_noise_settings {
    esk_noise_form form;
    esk_fractal_shape shape;
    int first_octave, octave_count;
    double wavelength, lacunarity, persistence; ///< The wavelength is octave 0's.
    double feedback;                            ///< For a multifractal; 1 is usual.
    double period[3];                           ///< 0 along an axis that does not repeat.
    bool has_time;                              ///< Whether the form's last axis is time.
    double time, loop;                          ///< In wavelengths. A loop of 0 is none.
    uint64_t key;
} esk_noise_settings;

static inline bool esk_is_multifractal(esk_fractal_shape shape) {
    return shape >= ESK_FRACTAL_HYBRID;
}

/// 2D Perlin noise, summed in the usual way.
esk_noise_settings esk_usual_noise(double wavelength, int octaves, uint64_t key);

esk_status esk_add_noise(const esk_call *call, const esk_noise_settings *settings, esk_value *result);

/// Takes whichever of the two arguments was given, and refuses both or neither.
esk_status esk_read_wavelength(const esk_call *call, const esk_value *wavelength, const esk_value *frequency,
                               double *result);

/// esk_axis_repeat, with a refusal where that fails.
esk_status esk_repeat_lattice(const esk_call *call, esk_axis *axis, double period, int multiple);

// clang-format off
#define ESK_PERIOD_PARAMETER                                                                                    \
    {.name = "period", .meaning = "The distance after which it repeats, with no seam; 0 along an axis for never.", \
     .takes = ESK_TAKES_SCALE, .presence = ESK_OPTIONAL, .unit = ESK_UNIT_LENGTH, .low = 0, .high = 1e12}

#define ESK_FREQUENCY_PARAMETER                                                                                    \
    {.name = "frequency", .meaning = "1 / wavelength; give one or the other.",                                     \
     .takes = ESK_TAKES_NUMBER, .presence = ESK_OPTIONAL, .unit = ESK_UNIT_FREQUENCY, .low = 1e-12, .high = 1e6}

#define ESK_WAVELENGTH_PARAMETER(what) \
    {.name = "wavelength", .meaning = (what), .takes = ESK_TAKES_NUMBER, .unit = ESK_UNIT_LENGTH, \
     .low = 1e-6, .high = 1e12}

#define ESK_OCTAVES_PARAMETER(what, usual, most)                                                   \
    {.name = "octaves", .meaning = (what), .takes = ESK_TAKES_INTEGER, .presence = ESK_OPTIONAL,   \
     .unit = ESK_UNIT_NONE, .default_text = (usual), .low = 1, .high = (most)}

/// An optional constant without a unit.
#define ESK_RATIO_PARAMETER(label, what, usual, least, most)                                       \
    {.name = (label), .meaning = (what), .takes = ESK_TAKES_NUMBER, .presence = ESK_OPTIONAL,      \
     .unit = ESK_UNIT_NONE, .default_text = (usual), .low = (least), .high = (most)}

#define ESK_GROUND_PARAMETER                                                                       \
    {.name = "on", .meaning = "The ground that they are added to.", .presence = ESK_OPTIONAL,      \
     .unit = ESK_UNIT_LENGTH, .default_text = "0"}
// clang-format on

#endif
