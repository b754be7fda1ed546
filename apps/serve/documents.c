// All that is served but tiles: the page, and the descriptions of the world.
#include "../cli/companion.h"
#include "../cli/json.h"
#include "../cli/numbers.h"
#include "../cli/system.h"
#include "server.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define JSON_TYPE "application/json"

/// Of world.json.
#define DESCRIPTION_VERSION 1

/// Takes over `contents`, which may be NULL.
static document document_of(const char *media_type, body *contents) {
    document made = {.media_type = media_type, .contents = contents};
    if (contents)
        tag_body(contents, made.tag);
    return made;
}

// The page.

static void add_page_file(server *host, const char *path, const void *bytes, size_t size) {
    const char *extension = strrchr(path, '.');
    const char *type = strcmp(extension, ".html") == 0  ? "text/html; charset=utf-8"
                       : strcmp(extension, ".css") == 0 ? "text/css; charset=utf-8"
                                                        : "text/javascript; charset=utf-8";
    host->page[host->page_count++] = (struct page_file){path, document_of(type, body_of(bytes, size, true))};
}

static bool add_shared_file(server *host, const cli_call *call, const char *path) {
    size_t size;
    char *bytes = read_shared_file(call, path, &size);
    if (!bytes)
        return false;
    add_page_file(host, path, bytes, size);
    free(bytes);
    return true;
}

bool load_page(server *host, const cli_call *call) {
    const struct {
        const char *path, *text;
    } own[] = {
#include "page.inc"
    };
    _Static_assert(COUNT(own) + 2 <= MOST_PAGE_FILES, "there is room for MapLibre too");
    for (size_t n = 0; n < COUNT(own); n++)
        add_page_file(host, own[n].path, own[n].text, strlen(own[n].text));
    return add_shared_file(host, call, "maplibre-gl.js") && add_shared_file(host, call, "maplibre-gl.css");
}

void release_page(server *host) {
    while (host->page_count > 0)
        let_go_of_body(host->page[--host->page_count].whole.contents);
}

// Descriptions.

static json_t *describe_layers(const esk_world *world) {
    json_t *layers = json_array();
    const esk_layer *layer;
    for (size_t n = 0; (layer = esk_world_layer_at(world, n)); n++) {
        json_t *classes = json_array();
        for (size_t k = 0; k < layer->class_count; k++)
            json_array_append_new(classes, json_pack("{s:o, s:s}", "name", json_text(layer->classes[k].name), "color",
                                                     color_text(layer->classes[k].color).text));
        json_array_append_new(layers, json_pack("{s:o, s:s, s:o}", "name", json_text(layer->name), "kind",
                                                kind_name(layer->kind), "classes", classes));
    }
    return layers;
}

/// Anybody may read it, so it has neither the recipe's folder nor its text.
static body *describe_world(const server *host, const esk_world *world) {
    const esk_world_info *info = esk_world_describe(world);
    const int line = host->live.broken_line;
    json_t *whole =
        json_pack("{s:i, s:o, s:s, s:o, s:o?, s:o?, s:o}", "version", DESCRIPTION_VERSION, "name",
                  json_text(last_part(info->name)), "fingerprint", info->fingerprint, "seed", json_seed(info->seed),
                  "extent", info->has_extent ? json_pair(info->extent[0], info->extent[1]) : NULL, "mistake",
                  line != 0 ? json_pack("{s:o?}", "line", line > 0 ? json_integer(line) : NULL) : NULL, "layers",
                  describe_layers(world));
    char *text = json_as_text(whole);
    body *made = body_of(text, strlen(text), true);
    free(text);
    json_decref(whole);
    return made;
}

document tilejson_of(const esk_tileset *set, const char *path, const char *base) {
    const esk_tileset_info *info = esk_tileset_describe(set);
    char address[2048];
    (void)snprintf(address, sizeof address, "%s%.*s/{z}/{x}/{y}.%s?v=%s", base, (int)(strlen(path) - strlen(".json")),
                   path, info->extension, info->identity);
    body *made = NULL;
    (void)esk_tileset_json(set, address, (esk_receiver){take_zipped_body, (void *)&made}, NULL);
    return document_of(JSON_TYPE, made);
}

document find_document(server *host, const offering *from, const char *path, const char *base) {
    for (const struct page_file *file = host->page; file < host->page + host->page_count; file++)
        if (strcmp(path[1] ? path + 1 : "index.html", file->path) == 0)
            return hold_body(file->whole.contents), file->whole;
    if (strcmp(path, "/healthz") == 0)
        return document_of("text/plain", body_of("ok\n", 3, false));
    if (strcmp(path, "/metrics") == 0)
        return document_of("text/plain; version=0.0.4", write_metrics(host, from));
    if (strcmp(path, "/world.json") == 0)
        return document_of(JSON_TYPE, describe_world(host, from->world));
    if (strcmp(path, "/chunks/catalog") == 0 && from->catalog)
        return document_of("application/octet-stream", hold_body(from->catalog));
    body *made = NULL;
    if (strcmp(path, "/style.json") == 0)
        (void)esk_web_style(from->world, base, (esk_receiver){take_zipped_body, (void *)&made}, NULL);
    return document_of(JSON_TYPE, made);
}
