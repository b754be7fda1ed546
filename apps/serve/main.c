// esker-serve, which `esker serve` starts. It reads its options with the command line's own code.
#include "../cli/json.h"
#include "../cli/output.h"
#include "../cli/program.h"
#include "../cli/system.h"
#include "server.h"

#include <errno.h>
#include <netdb.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define MOST_CONNECTIONS 4096
#define IDLE_SECONDS 20

/// Of a connection, which must hold its request's line and headers, and those of the response.
#define CONNECTION_BYTES 16384

/// Descriptors that are left for the files which a recipe reads, and the like.
#define SPARE_DESCRIPTORS 320

/// Sending is far less work than making tiles.
#define MOST_NETWORK_THREADS 8

/// How often the log is written, and lost clients and saved files are looked for.
#define ROUND_MILLISECONDS 50

/// After a signal, how long the requests in hand have to end by themselves; and then, to be told that they cannot.
#define GRACE_SECONDS 3.0
#define FAREWELL_SECONDS 0.5

static esk_status name_own_address(server *host, int descriptor, esk_error *error) {
    struct sockaddr_storage address = {0};
    socklen_t size = sizeof address;
    char name[128], port[16];
    if (getsockname(descriptor, (struct sockaddr *)&address, &size) != 0 ||
        getnameinfo((struct sockaddr *)&address, size, name, sizeof name, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0)
        return REFUSE(error, "cannot tell the server's own address");
    (void)snprintf(host->authority, sizeof host->authority, address.ss_family == AF_INET6 ? "[%s]:%s" : "%s:%s", name,
                   port);
    return ESK_OK;
}

static esk_status start_listening(server *host, const web_options *options, int *descriptor, esk_error *error) {
    char port[16];
    (void)snprintf(port, sizeof port, "%d", options->port);
    struct addrinfo *found;
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICHOST | AI_NUMERICSERV};
    if (getaddrinfo(options->host, port, &hints, &found) != 0)
        return REFUSE(error, "--host: '%.200s' is not an address, such as 127.0.0.1, 0.0.0.0 or ::1", options->host);
    const int own = *descriptor = socket(found->ai_family, SOCK_STREAM, 0);
    const bool is_listening = own >= 0 && setsockopt(own, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
                              bind(own, found->ai_addr, found->ai_addrlen) == 0 && listen(own, SOMAXCONN) == 0;
    const int cause = errno;
    freeaddrinfo(found);
    if (is_listening)
        return name_own_address(host, own, error);
    set_failure(error, ESK_ERROR_WRITE, "cannot listen on %.200s port %s: %s%s", options->host, port, strerror(cause),
                cause == EADDRINUSE ? "; --port 0 takes any that is free" : "");
    return ESK_ERROR_WRITE;
}

static unsigned make_room_for_connections(void) {
    const rlim_t wanted = MOST_CONNECTIONS + SPARE_DESCRIPTORS;
    struct rlimit files = {0};
    if (getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur < wanted) {
        files.rlim_cur = files.rlim_max < wanted ? files.rlim_max : wanted;
        (void)setrlimit(RLIMIT_NOFILE, &files);
    }
    return files.rlim_cur >= wanted ? MOST_CONNECTIONS : (unsigned)(files.rlim_cur * 3 / 4);
}

static struct MHD_Daemon *start_daemon(server *host, int descriptor, int threads) {
    const unsigned pool = (unsigned)(threads < MOST_NETWORK_THREADS ? threads : MOST_NETWORK_THREADS);
    return MHD_start_daemon(MHD_USE_AUTO_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, handle_request,
                            host, MHD_OPTION_LISTEN_SOCKET, descriptor,                   //
                            MHD_OPTION_URI_LOG_CALLBACK, begin_request, host,             //
                            MHD_OPTION_NOTIFY_COMPLETED, end_request, host,               //
                            MHD_OPTION_CONNECTION_LIMIT, make_room_for_connections(),     //
                            MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,        //
                            MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_BYTES, //
                            MHD_OPTION_SIGPIPE_HANDLED_BY_APP, 1,                         //
                            MHD_OPTION_THREAD_POOL_SIZE, pool, MHD_OPTION_END);
}

static void make_round(server *host) {
    (void)poll(NULL, 0, ROUND_MILLISECONDS);
    drop_lost_customers(&host->shop);
    flush_access_log(&host->log);
}

static void wait_for_requests(server *host, double seconds) {
    for (const double end = seconds_now() + seconds; host->requests_in_hand > 0 && seconds_now() < end;)
        make_round(host);
}

/// The address is the command's result. A JSON document comes only at the end, so then it is news instead.
static esk_status announce(const server *host, const cli_call *call, bool has_maplibre, esk_error *error) {
    if (!call->given[OPTION_QUIET])
        tell("serving %s until Ctrl-C%s", esk_world_describe(host->live.current->world)->name,
             has_maplibre ? "" : "; the page is flat until 'make page' fetches MapLibre");
    (json_results() ? tell : print)("http://%s/%s", host->authority, json_results() ? "" : "\n");
    return flush_results(error);
}

static esk_status serve_until_stopped(server *host, const cli_call *call, int descriptor, esk_error *error) {
    const bool has_maplibre = load_page(host, call);
    struct MHD_Daemon *daemon = start_daemon(host, descriptor, host->shop.thread_count);
    if (!daemon) {
        set_failure(error, ESK_ERROR_MEMORY, "cannot start the server's threads");
        return ESK_ERROR_MEMORY;
    }
    const esk_status status = announce(host, call, has_maplibre, error);
    while (status == ESK_OK && !was_interrupted()) {
        make_round(host);
        follow_saves(&host->live);
    }
    (void)MHD_quiesce_daemon(daemon);
    (void)shutdown(descriptor, SHUT_RDWR); // So that a new client is refused at once, and does not wait for the exit.
    wait_for_requests(host, GRACE_SECONDS);
    works_close(&host->shop);
    wait_for_requests(host, FAREWELL_SECONDS);
    MHD_stop_daemon(daemon);
    if (json_results())
        add_results(json_pack("{s:s, s:I, s:I}", "address", host->authority, "tiles_made",
                              (json_int_t)describe_works(&host->shop).made, "bytes_sent",
                              (json_int_t)host->bytes_sent));
    return status;
}

static esk_status serve_world(server *host, const cli_call *call, esk_error *error) {
    const web_options *options = &call->web;
    int descriptor = -1;
    const int threads = esk_world_describe(host->live.current->world)->threads;
    esk_status status = works_open(&host->shop, threads, (size_t)options->queue, options->tile_cache, error);
    if (status == ESK_OK)
        status = start_listening(host, options, &descriptor, error);
    if (status == ESK_OK) {
        status = open_access_log(&host->log, options->log, call->given[OPTION_QUIET], error);
        status = status == ESK_OK ? serve_until_stopped(host, call, descriptor, error) : status;
        close_access_log(&host->log);
    }
    works_close(&host->shop);
    works_release(&host->shop);
    release_page(host);
    if (descriptor >= 0)
        close(descriptor);
    return status;
}

static esk_status run_server(const cli_call *call, esk_error *error) {
    survive_broken_pipes();
    server *host = memset(resize(NULL, 1, sizeof *host), 0, sizeof *host);
    esk_status status = live_offering_begin(&host->live, call, error);
    if (status == ESK_OK) {
        catch_interruptions();
        status = serve_world(host, call, error);
    }
    live_offering_release(&host->live);
    free(host);
    return status;
}

int main(int count, char **words) {
    return run_companion("serve", count, words, run_server);
}
