#include "libnoise.h"

#include <libnoise/noise.h>

// libnoise has 3D noise only, so a plane is a slice of it. Its default interpolation is cubic, cheaper than our
// quintic.
void libnoise_run(const void *context) {
    const auto *self = static_cast<const libnoise_sampler *>(context);
    noise::module::Perlin perlin;
    perlin.SetFrequency(1 / self->wavelength);
    perlin.SetOctaveCount(self->octaves);

    float *value = self->values;
    for (int j = 0; j < self->side; j++)
        for (int i = 0; i < self->side; i++)
            *value++ = static_cast<float>(perlin.GetValue(i, j, 0));
}
