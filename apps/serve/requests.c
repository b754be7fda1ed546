// From a request to its response: the limits, conditional requests, compression and the headers.
#include "../cli/system.h"
#include "server.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define LONGEST_TARGET 1024
#define LONGEST_HOST 255

#define METHODS "GET, HEAD, OPTIONS"
#define KEEP_FOR_EVER "public, max-age=31536000, immutable"
#define ASK_EACH_TIME "no-cache"

/// The page may load nothing from elsewhere, and run no script that is written into it.
#define PAGE_POLICY "default-src 'self'; worker-src blob:; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'"

typedef struct request {
    server *host;
    customer asker;
    bool has_head, has_asked;
    const char *method, *version;
    document answer;                 ///< For a tile, its contents are the customer's until it is sent.
    const char *keeping;             ///< How a cache may keep the answer.
    char target[LONGEST_TARGET + 2]; ///< As it was sent, or one byte more than the limit of it.
} request;

static const char *header_of(const request *in, const char *name) {
    const char *value = MHD_lookup_connection_value(in->asker.connection, MHD_HEADER_KIND, name);
    return value ? value : "";
}

/// Whether the list has "gzip", and without a weight of 0.
static bool accepts_gzip(const char *list) {
    for (; *list; list += strcspn(list, ",")) {
        list += strspn(list, ", \t");
        if (strncasecmp(list, "gzip", 4) != 0 || !strchr(",; \t", list[4]))
            continue;
        list += 4 + strspn(list + 4, "; \t");
        return strncasecmp(list, "q=", 2) != 0 || strtod(list + 2, NULL) > 0;
    }
    return false;
}

static void add_headers(const request *in, unsigned status, struct MHD_Response *response) {
    const document *answer = &in->answer;
    const bool is_found = status == MHD_HTTP_OK || status == MHD_HTTP_NOT_MODIFIED;
    const bool is_page = answer->media_type && strncmp(answer->media_type, "text/html", strlen("text/html")) == 0;
    const bool is_preflight = status == MHD_HTTP_NO_CONTENT;
    const char *const headers[][2] = {
        {"Access-Control-Allow-Origin", "*"},
        {"Access-Control-Expose-Headers", "ETag, Retry-After"},
        {"X-Content-Type-Options", "nosniff"},
        {"Content-Type", answer->media_type},
        {"Cache-Control", is_found ? in->keeping : "no-store"},
        {"ETag", is_found ? answer->tag : NULL},
        {"Vary", is_found && *answer->tag == 'W' ? "Accept-Encoding" : NULL},
        {"Content-Security-Policy", is_page ? PAGE_POLICY : NULL},
        {"Retry-After", status == MHD_HTTP_SERVICE_UNAVAILABLE ? "1" : NULL},
        {"Allow", is_preflight || status == MHD_HTTP_METHOD_NOT_ALLOWED ? METHODS : NULL},
        {"Access-Control-Allow-Methods", is_preflight ? METHODS : NULL},
        {"Access-Control-Allow-Headers", is_preflight ? "*" : NULL},
    };
    for (size_t n = 0; n < COUNT(headers); n++)
        if (headers[n][1])
            MHD_add_response_header(response, headers[n][0], headers[n][1]);
}

/// Sends the request's answer, and lets go of its contents, which may be NULL.
static enum MHD_Result respond(request *in, unsigned status) {
    body *contents = in->answer.contents;
    in->answer.contents = NULL;
    const bool is_zipped = contents && contents->zipped_size > 0 && accepts_gzip(header_of(in, "Accept-Encoding"));
    const size_t size = !contents ? 0 : is_zipped ? contents->zipped_size : contents->size;
    struct MHD_Response *response = MHD_create_response_from_buffer_with_free_callback_cls(
        size, contents ? contents->bytes + (is_zipped ? contents->size : 0) : NULL, let_go_of_body, contents);
    if (!response) {
        let_go_of_body(contents);
        return MHD_NO;
    }
    add_headers(in, status, response);
    if (is_zipped)
        MHD_add_response_header(response, "Content-Encoding", "gzip");
    const enum MHD_Result result = MHD_queue_response(in->asker.connection, status, response);
    MHD_destroy_response(response);

    const size_t sent = strcmp(in->method, "HEAD") == 0 ? 0 : size;
    in->host->responses[status]++;
    in->host->bytes_sent += sent;
    log_request(&in->host->log, in->asker.connection,
                &(log_entry){in->method, in->target, in->version, status, sent, seconds_now() - in->asker.began});
    return result;
}

/// `why` is a line of our own, so nothing that a client sent comes back to it.
static enum MHD_Result refuse(request *in, unsigned status, const char *why) {
    in->answer = (document){.media_type = "text/plain; charset=utf-8", .contents = body_of(why, strlen(why), false)};
    return respond(in, status);
}

/// Tags are compared weakly, as RFC 9110 has it for If-None-Match.
static bool has_copy(const request *in) {
    const char *known = header_of(in, "If-None-Match");
    return strcmp(known, "*") == 0 || strstr(known, strchr(in->answer.tag, '"'));
}

static enum MHD_Result send_tile(request *in) {
    if (in->asker.status == MHD_HTTP_SERVICE_UNAVAILABLE)
        return refuse(in, in->asker.status, "The server is too busy for that tile just now.\n");
    if (in->asker.status != MHD_HTTP_OK)
        return refuse(in, in->asker.status, "That tile could not be made. The server's messages say why.\n");
    in->answer.contents = in->asker.tile, in->asker.tile = NULL;
    return respond(in, MHD_HTTP_OK);
}

/// A map may show tiles of two worlds for a moment, but a piece is of no use without the parent that it refines.
static enum MHD_Result answer_for_tile(request *in, const tile_order *order) {
    const char *wanted = MHD_lookup_connection_value(in->asker.connection, MHD_GET_ARGUMENT_KIND, "v");
    const bool is_current = wanted && strcmp(wanted, version_of(order)) == 0;
    if (wanted && !is_current && !order->set)
        return refuse(in, MHD_HTTP_GONE, "That world is no longer served. /chunks/catalog has the one that is.\n");
    in->answer.media_type = media_type_of(order);
    memcpy(in->answer.tag, order->tag, sizeof order->tag);
    in->keeping = is_current ? KEEP_FOR_EVER : ASK_EACH_TIME;
    if (has_copy(in))
        return respond(in, MHD_HTTP_NOT_MODIFIED);
    in->has_asked = true;
    return ask_for_tile(&in->host->shop, order, &in->asker) ? send_tile(in) : MHD_YES;
}

static bool is_sound_host(const char *host) {
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_:[]";
    return strlen(host) <= LONGEST_HOST && host[strspn(host, allowed)] == '\0';
}

/// `set` is NULL unless the path is that of its TileJSON.
static enum MHD_Result answer_for_document(request *in, const offering *from, const esk_tileset *set,
                                           const char *path) {
    const char *host = header_of(in, "Host");
    if (!is_sound_host(host))
        return refuse(in, MHD_HTTP_BAD_REQUEST, "The Host header is not a host's name.\n");
    char base[sizeof in->host->authority + 16];
    (void)snprintf(base, sizeof base, "http%s://%s",
                   strcmp(header_of(in, "X-Forwarded-Proto"), "https") == 0 ? "s" : "",
                   *host ? host : in->host->authority);
    in->answer = set ? tilejson_of(set, path, base) : find_document(in->host, from, path, base);
    if (!in->answer.contents)
        return refuse(in, MHD_HTTP_NOT_FOUND, "There is nothing at that path. /world.json lists the layers.\n");
    in->keeping = ASK_EACH_TIME;
    if (!has_copy(in))
        return respond(in, MHD_HTTP_OK);
    let_go_of_body(in->answer.contents);
    in->answer.contents = NULL;
    return respond(in, MHD_HTTP_NOT_MODIFIED);
}

/// The path is read as it was sent, with nothing unescaped, since none of ours has an escape.
static enum MHD_Result answer_for_path(request *in, offering *from) {
    char path[sizeof in->target];
    memcpy(path, in->target, strlen(in->target) + 1);
    path[strcspn(path, "?")] = '\0';
    tile_order order = {.from = from};
    switch (find_route(path, &order)) {
    case ROUTE_MALFORMED:
        return refuse(in, MHD_HTTP_BAD_REQUEST, "That path is malformed. A tile's is like /map/12/2048/2047.png.\n");
    case ROUTE_MISSING:
        return refuse(in, MHD_HTTP_NOT_FOUND, "There is no such tile. Each set's TileJSON has its bounds and zooms.\n");
    case ROUTE_TILE: return answer_for_tile(in, &order);
    default: return answer_for_document(in, from, order.set, path);
    }
}

/// An answer that comes before the whole request also closes the connection, so no body is ever read.
static enum MHD_Result check_head(request *in) {
    if (strlen(in->target) > LONGEST_TARGET)
        return refuse(in, MHD_HTTP_URI_TOO_LONG, "The path and its query are past the limit of 1024 bytes.\n");
    if (strcmp(in->method, "GET") != 0 && strcmp(in->method, "HEAD") != 0 && strcmp(in->method, "OPTIONS") != 0)
        return refuse(in, MHD_HTTP_METHOD_NOT_ALLOWED, "The methods are " METHODS ".\n");
    const char *length = header_of(in, "Content-Length");
    if (length[strspn(length, "0")] != '\0' || *header_of(in, "Transfer-Encoding"))
        return refuse(in, MHD_HTTP_CONTENT_TOO_LARGE, "A request may have no body.\n");
    return MHD_YES;
}

void *begin_request(void *user, const char *target, struct MHD_Connection *connection) {
    request *in = calloc(1, sizeof *in);
    if (!in)
        return NULL;
    in->host = user, in->asker = (customer){.connection = connection, .began = seconds_now()};
    if (target)
        memcpy(in->target, target, strnlen(target, sizeof in->target - 1));
    in->host->requests_in_hand++;
    return in;
}

// NOLINTBEGIN(readability-non-const-parameter): the library sets the signature.

/// It is called once for the head, again at the request's end, and once more if it was suspended.
enum MHD_Result handle_request(void *user, struct MHD_Connection *connection, const char *path, const char *method,
                               const char *version, const char *upload, size_t *upload_size, void **state) {
    (void)user, (void)connection, (void)path, (void)upload;
    request *in = *state;
    if (!in || *upload_size > 0)
        return MHD_NO;
    in->method = method, in->version = version;
    if (!in->has_head)
        return in->has_head = true, check_head(in);
    if (in->has_asked)
        return send_tile(in);
    if (strcmp(method, "OPTIONS") == 0)
        return respond(in, MHD_HTTP_NO_CONTENT);
    offering *from = current_offering(&in->host->live);
    const enum MHD_Result result = answer_for_path(in, from);
    let_go_of_offering(from);
    return result;
}

// NOLINTEND(readability-non-const-parameter)

void end_request(void *user, struct MHD_Connection *connection, void **state, enum MHD_RequestTerminationCode why) {
    (void)user, (void)connection, (void)why;
    request *in = *state;
    if (!in)
        return;
    in->host->requests_in_hand--;
    let_go_of_body(in->asker.tile);
    free(in);
    *state = NULL;
}
