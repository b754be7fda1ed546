#include "example_file.h"

#include "system.h"

#include <esker/io.h>

#include <stdio.h>
#include <string.h>

/// Where a PNG says how many bits a sample has.
#define PNG_DEPTH_BYTE 24

static bool is_shallow_png(const char *path) {
    unsigned char head[PNG_DEPTH_BYTE + 1];
    FILE *file = open_to_read(path);
    const bool is_read = file && fread(head, sizeof head, 1, file) == 1;
    if (file)
        (void)fclose(file);
    return is_read && memcmp(head, "\x89PNG", 4) == 0 && head[PNG_DEPTH_BYTE] <= 8;
}

/// The user wrote no recipe, so a fault of the file's is told without the place in one, or its line.
static void leave_out_place(const char *path, esk_error *error) {
    const esk_error placed = *error;
    const char *cause = placed.message + strnlen(placed.message, strlen(path));
    cause += strspn(cause, ":0123456789 ");
    set_failure(error, placed.status, "%.*s", (int)strcspn(cause, "\n"), cause);
}

static esk_status open_sketch(const char *path, const esk_world_options *given, esk_world **example, esk_error *error) {
    const char *name = last_part(path);
    if (strpbrk(name, "\"\\\n") || strlen(name) > FILENAME_MAX)
        return REFUSE(error, "a recipe cannot spell the name '%.200s'; rename the file", name);
    char recipe[FILENAME_MAX + 80];
    (void)snprintf(recipe, sizeof recipe, "extent = 1km\nheight = image(\"%s\", size: [1km, 1km])\n", name);
    esk_world_options options = *given;
    options.name = path, options.loader = esk_file_loader();
    const esk_status status = esk_world_create(recipe, &options, example, error);
    if (status != ESK_OK && error->line > 0)
        leave_out_place(path, error);
    return status;
}

/// A file that is opened as a world advises --set, which here would reach the world that is searched.
static void advise_a_recipe(esk_error *error) {
    const esk_error advised = *error;
    const char *advice = strstr(advised.message, "\nfor a file that is the whole world");
    if (advice)
        set_failure(error, advised.status,
                    "%.*s\nsay so in a recipe with an extent and height = heightmap(\"FILE\", ...), and give that",
                    (int)(advice - advised.message), advised.message);
}

esk_status open_example(const char *text, esk_world **example, esk_resemblance *resemblance, esk_error *error) {
    const bool says_sketch = strncmp(text, "sketch=", strlen("sketch=")) == 0;
    const bool says_heights = strncmp(text, "heights=", strlen("heights=")) == 0;
    const char *path = says_sketch || says_heights ? strchr(text, '=') + 1 : text;
    const bool is_sketch = says_sketch || (!says_heights && is_shallow_png(path));
    const esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    *resemblance = is_sketch ? ESK_LIKE_LAYOUT : ESK_LIKE_STATISTICS;
    const esk_status status =
        is_sketch ? open_sketch(path, &options, example, error) : esk_world_open(path, &options, example, error);
    if (status != ESK_OK)
        advise_a_recipe(error);
    return status == ESK_OK || error->line > 0 ? status : locate_failure(error, "--like");
}
