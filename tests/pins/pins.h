// One table of hashes, which every platform must reproduce. It needs only the core's public headers, so it runs
// wherever the library does. A pin guards against change; that a result is right is for the other tests to show.
#ifndef ESK_TESTS_PINS_H
#define ESK_TESTS_PINS_H

#include <esker/esker.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/// Every call here is given this, and the program ends with its message unless `call` succeeds.
extern esk_error failure;
void must(esk_status status);

/// Zeroed memory, which the caller frees.
void *room_for(size_t count, size_t size);

/// A world on the chosen instruction set, whose files are stand-ins.
esk_status try_world(const char *text, esk_world **world);
esk_world *world_of(const char *text);
esk_simd chosen_simd(void);

/// Begins the pin "group/name", and returns false if it was not asked for. Otherwise `end_pin` must follow.
bool begin_pin(const char *group, const char *name);
void end_pin(void);

// These add to the pin that is under way, by value, so that neither padding nor the size of a word matters.
void pin_word(uint64_t word);
void pin_number(double number);
void pin_vector(esk_vector vector);
void pin_floats(const float *values, size_t count);
void pin_bytes(const void *bytes, size_t size);
void pin_text(const char *text);
void pin_mesh(const esk_mesh *mesh);
void pin_feature(const esk_feature *feature, size_t attribute_count);

/// A square grid of `side` samples, centred on the origin.
esk_grid centred_grid(int side, double step);

void pin_recipes(void);
void pin_meshes(void);
void pin_collisions(void);
void pin_scenes(void);

#endif
