#include "support/forms.h"

#include <stdio.h>

bool noise_form_at(int index, named_form *named) {
    static const char *const kinds[] = {"value", "perlin", "simplex", "opensimplex", "worley"};
    static const char *const blends[] = {"linear", "cosine", "cubic", "quintic"};
    static const char *const metrics[] = {"euclidean", "manhattan", "chebyshev"};
    static const char *const outputs[] = {".f1", ".f2", ".edge", ".cell"};
    enum { BLENDS = 4, GRADIENTS = 3, CELLULAR = 12, STYLES = BLENDS + GRADIENTS + CELLULAR };

    const int style = index / 3, cellular = style - BLENDS - GRADIENTS;
    *named = (named_form){.form = {.dims = index % 3 + 1}};
    esk_noise_form *form = &named->form;
    const char *label = "", *word = "";
    if (style < BLENDS) {
        form->blend = (esk_blend)style;
        label = "interpolation: ", word = blends[style];
    } else if (cellular < 0) {
        form->kind = (esk_noise_kind)(ESK_NOISE_PERLIN + style - BLENDS);
    } else if (style < STYLES) {
        form->kind = ESK_NOISE_WORLEY;
        form->metric = (esk_metric)(cellular / 4);
        form->output = (esk_worley_output)(cellular % 4);
        label = "metric: ", word = metrics[form->metric];
        (void)snprintf(named->output, sizeof named->output, "%s", outputs[form->output]);
    }
    const char *kind = kinds[form->kind];
    (void)snprintf(named->call, sizeof named->call, "%s(dims: %d, %s%s%swavelength: ", kind, form->dims, label, word,
                   *word ? ", " : "");
    (void)snprintf(named->name, sizeof named->name, "%s%s %dD%s%s", kind, named->output, form->dims, *word ? " " : "",
                   word);
    return style < STYLES;
}
