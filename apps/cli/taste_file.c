#include "taste_file.h"

#include "json.h"
#include "system.h"

#include <esker/io.h>

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TASTE_FORMAT "esker taste"
#define TASTE_VERSION 1

#define LARGEST_TASTE_FILE 65536

/// Far past what a fit gives, and small enough that no score overflows.
#define LARGEST_WEIGHT 1e12

json_t *json_likings(const esk_taste *taste) {
    json_t *likings = json_object();
    for (size_t n = 0; n < ESK_TRAITS; n++) {
        const esk_liking *each = &taste->likings[n];
        json_object_set_new(likings, esk_trait_name(n),
                            json_pack("{s:f, s:f, s:f, s:f}", "mean", each->mean, "spread", each->spread, "slope",
                                      each->slope, "bend", each->bend));
    }
    return likings;
}

esk_status write_taste_file(const char *path, const esk_taste *taste, esk_error *error) {
    json_t *document =
        json_pack("{s:s, s:i, s:o}", "format", TASTE_FORMAT, "version", TASTE_VERSION, "traits", json_likings(taste));
    char *text = json_as_text(document);
    const size_t length = strlen(text);
    text[length] = '\n';
    const esk_status status = esk_write_file(path, text, length + 1, error);
    free(text);
    json_decref(document);
    return status;
}

/// A trait that is left out counts for nothing.
static esk_status read_likings(json_t *traits, esk_taste *taste, esk_error *error) {
    const char *names[ESK_TRAITS], *name;
    for (size_t n = 0; n < ESK_TRAITS; n++)
        names[n] = esk_trait_name(n);
    *taste = (esk_taste){0};
    json_t *value;
    json_object_foreach(traits, name, value) {
        size_t n = 0;
        while (n < ESK_TRAITS && strcmp(name, names[n]) != 0)
            n++;
        if (n == ESK_TRAITS)
            return refuse_name(error, "trait", name, names, ESK_TRAITS, "'esker learn' lists them");
        esk_liking *liking = &taste->likings[n];
        if (json_unpack(value, "{s:F, s:F, s:F, s:F}", "mean", &liking->mean, "spread", &liking->spread, "slope",
                        &liking->slope, "bend", &liking->bend) != 0 ||
            liking->spread < 0 || fabs(liking->slope) + fabs(liking->bend) > LARGEST_WEIGHT)
            return REFUSE(error, "'%s' needs the numbers mean, spread of 0 or more, and slope and bend within %g", name,
                          LARGEST_WEIGHT);
    }
    return json_object_size(traits) > 0 ? ESK_OK : REFUSE(error, "it has no traits");
}

static esk_status read_taste(const char *text, esk_taste *taste, esk_error *error) {
    json_error_t mistake;
    json_t *document = json_loads(text, JSON_REJECT_DUPLICATES, &mistake);
    if (!document)
        return REFUSE(error, "it is not a model that 'esker learn' wrote: line %d: %s", mistake.line, mistake.text);
    const char *format = json_string_value(json_object_get(document, "format"));
    const double version = json_number_value(json_object_get(document, "version"));
    esk_status status;
    if (!format || strcmp(format, TASTE_FORMAT) != 0)
        status = REFUSE(error, "it is not a model that 'esker learn' wrote, whose format is \"%s\"", TASTE_FORMAT);
    else if (!json_is_number(json_object_get(document, "version")))
        status = REFUSE(error, "its version is missing, or is not a number");
    else if (version != TASTE_VERSION)
        status =
            REFUSE(error, "it is a model of version %g, and this program reads version %d", version, TASTE_VERSION);
    else
        status = read_likings(json_object_get(document, "traits"), taste, error);
    json_decref(document);
    return status;
}

esk_status read_taste_file(const char *path, esk_taste *taste, esk_error *error) {
    char *bytes = resize(NULL, LARGEST_TASTE_FILE + 1, 1), *text = resize(NULL, LARGEST_TASTE_FILE + 1, 3);
    FILE *file = open_to_read(path);
    const size_t size = file ? fread(bytes, 1, LARGEST_TASTE_FILE + 1, file) : 0;
    esk_status status;
    if (!file || ferror(file))
        set_failure(error, status = ESK_ERROR_READ, "cannot read it: %s", strerror(errno));
    else if (size > LARGEST_TASTE_FILE)
        status = REFUSE(error, "it is past the limit for a model of %d bytes", LARGEST_TASTE_FILE);
    else if (esk_decode_recipe(path, bytes, size, text, NULL) != ESK_OK)
        status = REFUSE(error, "it is not text, as a model that 'esker learn' wrote is");
    else
        status = read_taste(text, taste, error);
    if (file)
        (void)fclose(file);
    free(bytes);
    free(text);
    return status == ESK_OK ? ESK_OK : locate_failure(error, "%.300s", path);
}
