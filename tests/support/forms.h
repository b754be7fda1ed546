// Every form of noise, for tests that cover them all.
#ifndef ESK_TESTS_FORMS_H
#define ESK_TESTS_FORMS_H

#include "kernels/noise.h"

typedef struct named_form {
    esk_noise_form form;
    char call[96];  ///< Its op and arguments up to the wavelength's value: `worley(dims: 2, ..., wavelength: `.
    char output[8]; ///< What follows the call: "" or ".f2".
    char name[48];
} named_form;

/// Fills `named` with the `index`th form, and returns false past the last.
bool noise_form_at(int index, named_form *named);

#endif
