// Choosing pins, hashing them, and holding them to the table.
//
// usage: pins [--simd NAME] [--print] [PREFIX...]
//
// `--print` writes the rows of table.inc in place of checking them.
#include "pins.h"

#include "support/stand_ins.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    uint64_t hash;
} table[] = {
#include "table.inc"
};

esk_error failure;

static struct {
    esk_simd simd;
    bool prints;
    char **prefixes; ///< Ends with NULL.
    char name[128];
    uint64_t hash;
    int passed, failed;
    bool was_checked[COUNT(table)];
} run;

void must(esk_status status) {
    if (status != ESK_OK) {
        (void)fprintf(stderr, "%s: %s\n", run.name, failure.message);
        exit(1);
    }
}

void *room_for(size_t count, size_t size) {
    void *room = calloc(count, size);
    if (!room)
        abort();
    return room;
}

esk_simd chosen_simd(void) {
    return run.simd;
}

esk_status try_world(const char *text, esk_world **world) {
    const esk_loader loader = stand_in_loader();
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.loader = &loader, options.simd = run.simd;
    return esk_world_create(text, &options, world, &failure);
}

esk_world *world_of(const char *text) {
    esk_world *world;
    must(try_world(text, &world));
    return world;
}

esk_grid centred_grid(int side, double step) {
    esk_grid grid = ESK_GRID_DEFAULT;
    grid.i0 = grid.j0 = -side / 2;
    grid.nx = grid.ny = side;
    grid.step = step;
    return grid;
}

/// With the finaliser of SplitMix64 (Steele, Lea and Flood).
void pin_word(uint64_t word) {
    word += run.hash + 0x9e3779b97f4a7c15U;
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9U;
    word = (word ^ word >> 27) * 0x94d049bb133111ebU;
    run.hash = word ^ word >> 31;
}

/// Only samples promise one NaN, so here every NaN is alike.
void pin_number(double number) {
    uint64_t bits = UINT64_MAX;
    if (!isnan(number))
        memcpy(&bits, &number, sizeof bits);
    pin_word(bits);
}

void pin_vector(esk_vector vector) {
    pin_number(vector.x), pin_number(vector.y), pin_number(vector.z);
}

void pin_floats(const float *values, size_t count) {
    for (size_t n = 0; n < count; n++) {
        uint32_t bits;
        memcpy(&bits, values + n, sizeof bits);
        pin_word(bits);
    }
}

void pin_bytes(const void *bytes, size_t size) {
    pin_word(size);
    for (size_t n = 0; n < size; n++)
        pin_word(((const uint8_t *)bytes)[n]);
}

void pin_text(const char *text) {
    pin_bytes(text, text ? strlen(text) : 0);
}

void pin_mesh(const esk_mesh *mesh) {
    pin_vector((esk_vector){mesh->origin[0], mesh->origin[1], mesh->origin[2]});
    pin_number(mesh->max_error);
    pin_floats(mesh->positions, 3 * mesh->vertex_count);
    pin_floats(mesh->normals, 3 * mesh->vertex_count);
    for (size_t n = 0; n < 3 * mesh->triangle_count; n++)
        pin_word(mesh->indices[n]);
}

void pin_feature(const esk_feature *feature, size_t attribute_count) {
    pin_word(feature->id);
    pin_text(feature->name);
    for (size_t n = 0; n < feature->vertex_count; n++)
        pin_vector(feature->vertices[n]);
    for (size_t n = 0; n < feature->ring_count; n++)
        pin_word(feature->ring_ends[n]);
    for (size_t n = 0; n < attribute_count; n++)
        pin_number(feature->attributes[n]);
}

static bool is_wanted(const char *name) {
    for (char **prefix = run.prefixes; *prefix; prefix++)
        if (strncmp(name, *prefix, strlen(*prefix)) == 0)
            return true;
    return !*run.prefixes;
}

bool begin_pin(const char *group, const char *name) {
    (void)snprintf(run.name, sizeof run.name, "%s/%s", group, name);
    run.hash = 0;
    return is_wanted(run.name);
}

void end_pin(void) {
    size_t row = 0;
    while (row < COUNT(table) && strcmp(table[row].name, run.name) != 0)
        row++;
    const bool is_known = row < COUNT(table), is_equal = is_known && table[row].hash == run.hash;
    if (is_known)
        run.was_checked[row] = true;
    if (run.prints || !is_equal)
        printf("%s{\"%s\", 0x%016" PRIx64 "},\n",
               run.prints ? ""
               : is_known ? "changed: "
                          : "new: ",
               run.name, run.hash);
    ++*(is_equal ? &run.passed : &run.failed);
}

static void report_lost_pins(void) {
    for (size_t row = 0; row < COUNT(table); row++) {
        if (!run.was_checked[row] && is_wanted(table[row].name)) {
            printf("lost: %s\n", table[row].name);
            run.failed++;
        }
    }
}

static bool read_arguments(char **argument) {
    for (; *argument && **argument == '-'; argument++) {
        if (strcmp(*argument, "--print") == 0) {
            run.prints = true;
        } else if (strcmp(*argument, "--simd") == 0 && *++argument) {
            while (esk_simd_name(run.simd) && strcmp(esk_simd_name(run.simd), *argument) != 0)
                run.simd++;
        } else {
            return false;
        }
    }
    run.prefixes = argument;
    return esk_simd_name(run.simd) != NULL;
}

int main(int argc, char **argv) {
    if (argc < 1 || !read_arguments(argv + 1)) {
        (void)fputs("usage: pins [--simd NAME] [--print] [PREFIX...]\n", stderr);
        return 2;
    }
    if (run.prints)
        puts("// Made by `pins --print`. Only the rows of maps, renders and searches may change after a release.");
    pin_recipes();
    pin_meshes();
    pin_collisions();
    pin_scenes();
    if (run.prints)
        return 0;

    report_lost_pins();
    esk_world *world = world_of("0");
    printf("%s: %d passed, %d failed\n", esk_simd_name(esk_world_describe(world)->simd), run.passed, run.failed);
    esk_world_destroy(world);
    return run.failed > 0 || run.passed == 0;
}
