#include "fuzz/requests.h"

// Whether this takes a pointer to const varies with the library's version, so its declaration is put aside.
#define MHD_create_response_from_buffer_with_free_callback_cls unused_declaration
#include "../../apps/serve/server.h"
#undef MHD_create_response_from_buffer_with_free_callback_cls

#include "fuzz/harness.h"

#include <netinet/in.h>
#include <string.h>
#include <strings.h>

struct MHD_Connection {
    const char *target;
    char *const *headers;
    int answers;
};

struct MHD_Response {
    MHD_ContentReaderFreeCallback release;
    void *contents;
};

static server host = {.authority = "localhost:1"};

static bool is_plain_text(const char *text, size_t size) {
    while (size > 0 && *text >= ' ' && *text <= '~')
        text++, size--;
    return size == 0;
}

// In place of libmicrohttpd.

const char *MHD_lookup_connection_value(struct MHD_Connection *connection, enum MHD_ValueKind kind, const char *key) {
    if (kind == MHD_GET_ARGUMENT_KIND)
        return strchr(connection->target, '=') ? strchr(connection->target, '=') + 1 : NULL;
    for (char *const *header = connection->headers; *header; header++)
        if (strncasecmp(*header, key, strlen(key)) == 0)
            return *header + strlen(key) + strspn(*header + strlen(key), ": ");
    return NULL;
}

const union MHD_ConnectionInfo *MHD_get_connection_info(struct MHD_Connection *connection,
                                                        enum MHD_ConnectionInfoType info_type, ...) {
    (void)connection, (void)info_type;
    static struct sockaddr_in client = {.sin_family = AF_INET};
    static const union MHD_ConnectionInfo info = {.client_addr = (struct sockaddr *)&client};
    return &info;
}

struct MHD_Response *MHD_create_response_from_buffer_with_free_callback_cls(size_t size, const void *buffer,
                                                                            MHD_ContentReaderFreeCallback crfc,
                                                                            void *crfc_cls);

struct MHD_Response *MHD_create_response_from_buffer_with_free_callback_cls(size_t size, const void *buffer,
                                                                            MHD_ContentReaderFreeCallback crfc,
                                                                            void *crfc_cls) {
    static struct MHD_Response response;
    if (size > 0) // For AddressSanitizer to see.
        (void)((const volatile char *)buffer)[size - 1];
    response = (struct MHD_Response){crfc, crfc_cls};
    return &response;
}

enum MHD_Result MHD_add_response_header(struct MHD_Response *response, const char *header, const char *content) {
    (void)response;
    REQUIRE(is_plain_text(content, strlen(content)), "%s is '%s'", header, content);
    return MHD_YES;
}

enum MHD_Result MHD_queue_response(struct MHD_Connection *connection, unsigned int status_code,
                                   struct MHD_Response *response) {
    (void)response;
    REQUIRE(status_code < MHD_HTTP_INTERNAL_SERVER_ERROR, "the status is %u", status_code);
    connection->answers++;
    return MHD_YES;
}

void MHD_destroy_response(struct MHD_Response *response) {
    response->release(response->contents);
}

// In place of works.c.

static bool cancel(void *user, double done) {
    (void)user, (void)done;
    return false;
}

/// A tile that has been routed must be one that can be made. It is begun, and its tag stands for it.
bool ask_for_tile(works *shop, const tile_order *order, customer *asker) {
    (void)shop;
    body *made = NULL;
    const esk_status status = make_tile(order, (esk_progress){cancel, NULL}, &made, &fault);
    REQUIRE(status == ESK_OK || status == ESK_ERROR_CANCELLED, "%s: %s", order->tag, fault.message);
    let_go_of_body(made);
    asker->status = MHD_HTTP_OK, asker->tile = body_of(order->tag, strlen(order->tag), true);
    return true;
}

works_figures describe_works(works *shop) {
    return shop->figures;
}

// The client.

void open_server(const char *recipe) {
    static cli_call call = {.world_options = ESK_WORLD_OPTIONS_DEFAULT};
    call.expression = recipe, call.world_options.threads = 1, call.world_options.loader = esk_file_loader();
    SOUND(live_offering_begin(&host.live, &call, &fault));
    SOUND(open_access_log(&host.log, NULL, false, &fault)); // Which is never flushed.
}

void send_request(const char *method, const char *target, char *const *headers) {
    struct MHD_Connection connection = {target, headers, 0};
    void *state = begin_request(&host, target, &connection);
    for (int call = 0; call < 2 && connection.answers == 0; call++)
        REQUIRE(handle_request(&host, &connection, target, method, "HTTP/1.1", NULL, &(size_t){0}, &state) == MHD_YES,
                "the connection was dropped");
    end_request(&host, &connection, &state, MHD_REQUEST_TERMINATED_COMPLETED_OK);
    REQUIRE(connection.answers == 1 && host.requests_in_hand == 0, "there were %d answers", connection.answers);
    REQUIRE(is_plain_text(host.log.gathering, host.log.gathering_size - 1), "the log has more than a line of text");
    host.log.gathering_size = 0;
}
