#include "link.h"

#include <esker/remote.h>

#include <SDL.h>
#include <ctype.h>
#include <curl/curl.h>
#include <inttypes.h>
#include <stdatomic.h>

#define LONGEST_URL 1024
#define MOST_REPLY_BYTES ((size_t)64 << 20)
#define MOST_IDLE_HANDLES 64

/// In seconds. A server holds a request for at most 30 before it says that it is busy.
#define CONNECTING_PATIENCE 10L
#define SILENCE_PATIENCE 40L

/// In milliseconds.
#define BRIEF_PATIENCE 30000
#define RETRY_PAUSE 300
#define CATALOG_PAUSE 1000
#define NAP 20

enum { HTTP_OK = 200, HTTP_GONE = 410, HTTP_BAD_GATEWAY = 502, HTTP_GATEWAY_TIMEOUT = 504 };

typedef struct reply {
    long status; ///< 0 if the server was not reached.
    char *bytes;
    size_t size;
    const char *failure; ///< Why not.
    bool is_too_long;
} reply;

/// One world of the server's.
typedef struct served_world {
    server_link *link;
    char identity[33];
    struct served_world *earlier;
} served_world;

struct server_link {
    char base[LONGEST_URL]; ///< With no last slash.
    bool is_patient;
    SDL_threadID owner;
    SDL_Thread *watcher;
    served_world *latest;
    atomic_bool is_cut, is_down;

    SDL_mutex *lock; ///< Guards all below.
    reply catalog;
    CURL *idle[MOST_IDLE_HANDLES]; ///< Each keeps its connection open.
    size_t idle_count;
};

typedef struct transfer {
    server_link *link;
    esk_progress pulse;
} transfer;

bool is_url(const char *source) {
    return SDL_strncasecmp(source, "http://", strlen("http://")) == 0 ||
           SDL_strncasecmp(source, "https://", strlen("https://")) == 0;
}

/// And all that follows it.
static const char *host_of(const char *url) {
    return strstr(url, "://") + strlen("://");
}

static bool is_wanted(const transfer *going) {
    return !going->link->is_cut && (!going->pulse.report || going->pulse.report(going->pulse.user, 0));
}

/// Returns whether the transfer is still wanted.
static bool pause_transfer(const transfer *going, int milliseconds) {
    for (; milliseconds > 0 && is_wanted(going); milliseconds -= NAP)
        SDL_Delay(NAP);
    return is_wanted(going);
}

static int check_transfer(void *going, curl_off_t to_get, curl_off_t got, curl_off_t to_send, curl_off_t sent) {
    (void)to_get, (void)got, (void)to_send, (void)sent;
    return !is_wanted(going);
}

static size_t add_to_reply(const char *bytes, size_t one, size_t count, void *user) {
    reply *got = user;
    got->is_too_long = one * count > MOST_REPLY_BYTES - got->size;
    if (got->is_too_long)
        return 0;
    got->bytes = resize(got->bytes, got->size + count, 1);
    memcpy(got->bytes + got->size, bytes, count);
    got->size += count;
    return count;
}

static CURL *take_handle(server_link *link) {
    SDL_LockMutex(link->lock);
    CURL *handle = link->idle_count > 0 ? link->idle[--link->idle_count] : NULL;
    SDL_UnlockMutex(link->lock);
    if (handle || !(handle = curl_easy_init()))
        return handle;
    curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(handle, CURLOPT_USERAGENT, "esker/" ESK_VERSION);
    curl_easy_setopt(handle, CURLOPT_ACCEPT_ENCODING, "gzip");
    curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, CONNECTING_PATIENCE);
    curl_easy_setopt(handle, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(handle, CURLOPT_LOW_SPEED_TIME, SILENCE_PATIENCE);
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, add_to_reply);
    curl_easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, check_transfer);
    curl_easy_setopt(handle, CURLOPT_NOPROGRESS, 0L);
    return handle;
}

static void put_handle_by(server_link *link, CURL *handle) {
    SDL_LockMutex(link->lock);
    if (link->idle_count < MOST_IDLE_HANDLES)
        link->idle[link->idle_count++] = handle;
    else
        curl_easy_cleanup(handle);
    SDL_UnlockMutex(link->lock);
}

/// The caller frees its bytes.
static reply get_from_server(transfer *going, const char *path) {
    char url[LONGEST_URL + 256];
    (void)snprintf(url, sizeof url, "%s/chunks/%s", going->link->base, path);
    reply got = {.failure = "out of memory"};
    CURL *handle = take_handle(going->link);
    if (!handle)
        return got;
    curl_easy_setopt(handle, CURLOPT_URL, url);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, &got);
    curl_easy_setopt(handle, CURLOPT_XFERINFODATA, going);
    const CURLcode result = curl_easy_perform(handle);
    if (result == CURLE_OK)
        curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &got.status);
    got.failure = curl_easy_strerror(result);
    put_handle_by(going->link, handle);
    return got;
}

static esk_status refuse_reply(const server_link *link, const reply *got, esk_error *error) {
    if (got->is_too_long)
        set_failure(error, ESK_ERROR_READ, "a reply from %s is past the limit of %zu MiB", link->base,
                    MOST_REPLY_BYTES >> 20);
    else if (got->status == 0)
        set_failure(error, ESK_ERROR_READ, "cannot reach %s: %s", link->base, got->failure);
    else if (got->status == HTTP_GONE)
        set_failure(error, ESK_ERROR_READ, "%s now serves another world", link->base);
    else
        set_failure(error, ESK_ERROR_READ, "%s gives no land, and answers with status %ld", link->base, got->status);
    return ESK_ERROR_READ;
}

/// A server that is busy or starting again, or a proxy that cannot reach it, will soon do better.
static bool is_worth_asking_again(const server_link *link, const reply *got, Uint64 began) {
    const bool is_owner = SDL_ThreadID() == link->owner;
    const bool may_pass = got->status == 0 ? !is_owner && !got->is_too_long
                                           : got->status >= HTTP_BAD_GATEWAY && got->status <= HTTP_GATEWAY_TIMEOUT;
    return may_pass && ((link->is_patient && !is_owner) || SDL_GetTicks64() - began < BRIEF_PATIENCE);
}

static esk_status fetch_piece(void *user, esk_piece_key piece, esk_progress pulse, esk_receiver receiver,
                              esk_error *error) {
    const served_world *world = user;
    transfer going = {world->link, pulse};
    char path[128];
    (void)snprintf(path, sizeof path, "%d/%d/%" PRId64 "/%" PRId64 "?v=%s", piece.part, piece.level, piece.i, piece.j,
                   world->identity);
    const Uint64 began = SDL_GetTicks64();
    reply got = get_from_server(&going, path);
    while (is_worth_asking_again(world->link, &got, began) && pause_transfer(&going, RETRY_PAUSE)) {
        free(got.bytes);
        got = get_from_server(&going, path);
    }
    esk_status status = ESK_ERROR_CANCELLED;
    if (got.status == HTTP_OK)
        status = receiver.take(receiver.user, got.bytes, got.size, error);
    else if (is_wanted(&going))
        status = refuse_reply(world->link, &got, error);
    else
        set_failure(error, status, "cancelled");
    free(got.bytes);
    return status;
}

static esk_status fetch_catalog(server_link *link, esk_error *error) {
    reply got = get_from_server(&(transfer){.link = link}, "catalog");
    link->is_down = got.status != HTTP_OK;
    const esk_status status = got.status == HTTP_OK ? ESK_OK : refuse_reply(link, &got, error);
    if (status == ESK_OK) {
        SDL_LockMutex(link->lock);
        const reply last = link->catalog;
        link->catalog = got, got = last;
        SDL_UnlockMutex(link->lock);
    }
    free(got.bytes);
    return status;
}

static int watch_catalog(void *link) {
    esk_error unused;
    while (pause_transfer(&(transfer){.link = link}, CATALOG_PAUSE))
        (void)fetch_catalog(link, &unused);
    return 0;
}

/// The address of the server's page will do, with whatever view it keeps.
esk_status link_open(const char *url, bool is_patient, server_link **link, esk_error *error) {
    server_link *made = *link = resize(NULL, 1, sizeof *made);
    *made = (server_link){.is_patient = is_patient, .owner = SDL_ThreadID(), .lock = SDL_CreateMutex()};
    curl_global_init(CURL_GLOBAL_DEFAULT);
    if (strcspn(host_of(url), "/?#") == 0) // Or curl would take the first folder of the path for one.
        return REFUSE(error, "'%.200s' names no server, as http://127.0.0.1:8080 does", url);
    size_t length = strcspn(url, "?#");
    while (url[length - 1] == '/')
        length--;
    if (length >= sizeof made->base)
        return REFUSE(error, "the URL is past the limit of %d bytes", LONGEST_URL - 1);
    memcpy(made->base, url, length);
    TRY(fetch_catalog(made, error));
    made->watcher = SDL_CreateThread(watch_catalog, "catalog", made);
    return ESK_OK;
}

void link_cut(server_link *link) {
    if (link)
        link->is_cut = true;
}

void link_close(server_link *link) {
    if (!link)
        return;
    link_cut(link);
    SDL_WaitThread(link->watcher, NULL);
    while (link->idle_count > 0)
        curl_easy_cleanup(link->idle[--link->idle_count]);
    for (served_world *world = link->latest, *earlier; world; world = earlier) {
        earlier = world->earlier;
        free(world);
    }
    SDL_DestroyMutex(link->lock);
    free(link->catalog.bytes);
    free(link);
    curl_global_cleanup();
}

/// Of the catalog in hand; empty if that is damaged. The caller has the lock.
static const char *identity_of(const server_link *link) {
    const char *identity = esk_catalog_identity(link->catalog.bytes, link->catalog.size);
    return identity ? identity : "";
}

/// Files are saved under a world's name, so that is the URL with only its letters and digits.
esk_status link_world(server_link *link, const esk_world_options *options, esk_world **world, esk_error *error) {
    char name[64];
    SDL_strlcpy(name, host_of(link->base), sizeof name);
    for (char *at = name; *at; at++)
        *at = (char)(isalnum((unsigned char)*at) ? *at : '-');
    esk_world_options named = *options;
    named.name = name;
    served_world *served = resize(NULL, 1, sizeof *served);
    *served = (served_world){link, "", link->latest};
    link->latest = served;
    SDL_LockMutex(link->lock);
    SDL_strlcpy(served->identity, identity_of(link), sizeof served->identity);
    const esk_status status = esk_remote_world(link->catalog.size > 0 ? link->catalog.bytes : "", link->catalog.size,
                                               (esk_fetcher){fetch_piece, served}, &named, world, error);
    SDL_UnlockMutex(link->lock);
    return status == ESK_OK ? ESK_OK : locate_failure(error, "%.150s", link->base);
}

bool link_has_new_world(server_link *link) {
    SDL_LockMutex(link->lock);
    const bool is_new = strcmp(identity_of(link), link->latest->identity) != 0;
    SDL_UnlockMutex(link->lock);
    return is_new;
}

bool link_is_down(server_link *link) {
    return link->is_down;
}
