// The attributes of places that are classes. A file of text spells them as words, and everything else as numbers.
#ifndef ESK_FORMATS_ATTRIBUTE_WORDS_H
#define ESK_FORMATS_ATTRIBUTE_WORDS_H

#include <esker/world.h>

/// The word for a value of one of a layer's attributes; NULL if it has none. Only a layer with all the attributes of
/// settlements, roads or buildings has words, or one with just those of plots: another's `kind` may mean anything.
const char *esk_attribute_word(const esk_layer *layer, size_t attribute, double value);

/// Whether a word, in any case, is one of those of the attribute called `name` in places of that shape. If so it sets
/// `value`.
bool esk_read_attribute_word(esk_shape shape, const char *name, const char *word, double *value);

#endif
