// bindings/js/src/shapes.js reads the same words.
#include "formats/attribute_words.h"

#include "base/compiler.h"
#include "base/suggest.h"
#include "places/attributes.h"

#include <string.h>

typedef struct place_set {
    esk_shape shape;
    const char *const *names;
    size_t count;
} place_set;

static const place_set sites = {ESK_SHAPE_POINT, esk_site_attributes, ESK_SITE_ATTRIBUTES},
                       ways = {ESK_SHAPE_LINE, esk_way_attributes, ESK_WAY_ATTRIBUTES},
                       houses = {ESK_SHAPE_POLYGON, esk_house_attributes, ESK_HOUSE_ATTRIBUTES},
                       plots = {ESK_SHAPE_POLYGON, esk_plot_attributes, ESK_PLOT_ATTRIBUTES};

static const struct worded_attribute {
    const place_set *set;
    int index;
    const char *const *words;
} worded_attributes[] = {
    {&sites, ESK_SITE_RANK, esk_rank_words},         {&sites, ESK_SITE_KIND, esk_site_kind_words},
    {&ways, ESK_WAY_CLASS, esk_road_class_words},    {&ways, ESK_WAY_PAVED, esk_paving_words},
    {&houses, ESK_HOUSE_KIND, esk_house_kind_words}, {&houses, ESK_HOUSE_STYLE, esk_house_style_words},
    {&houses, ESK_HOUSE_ROOF, esk_roof_words},       {&plots, ESK_PLOT_USE, esk_plot_use_words},
};

static bool is_place_set(const esk_layer *layer, const place_set *set) {
    size_t shared = 0;
    for (size_t n = 0; n < set->count; n++)
        for (size_t k = 0; k < layer->attribute_count; k++)
            shared += strcmp(layer->attribute_names[k], set->names[n]) == 0;
    return layer->shape == set->shape && shared == (set == &plots ? layer->attribute_count : set->count);
}

const char *esk_attribute_word(const esk_layer *layer, size_t attribute, double value) {
    for (size_t n = 0; n < ESK_COUNT(worded_attributes); n++) {
        const struct worded_attribute *own = &worded_attributes[n];
        if (strcmp(layer->attribute_names[attribute], own->set->names[own->index]) != 0 ||
            !is_place_set(layer, own->set))
            continue;
        for (int k = 0; own->words[k]; k++)
            if (value == k)
                return own->words[k];
    }
    return NULL;
}

bool esk_read_attribute_word(esk_shape shape, const char *name, const char *word, double *value) {
    for (size_t n = 0; n < ESK_COUNT(worded_attributes); n++) {
        const struct worded_attribute *own = &worded_attributes[n];
        if (shape != own->set->shape || strcmp(name, own->set->names[own->index]) != 0)
            continue;
        for (int k = 0; own->words[k]; k++)
            if (esk_same_but_for_case(word, own->words[k]))
                return *value = k, true;
    }
    return false;
}
