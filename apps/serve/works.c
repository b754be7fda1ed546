#include "works.h"

#include "../cli/output.h"
#include "../cli/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

typedef struct tile_job {
    tile_order order; ///< It holds the offering.
    customer *customers;
    bool is_running;
    atomic_bool is_wanted;
    struct tile_job *next;
} tile_job;

/// Once it is resumed, a customer may be freed at any moment.
static void answer_first(customer **line, unsigned status, body *tile) {
    customer *first = *line;
    *line = first->next;
    first->status = status, first->tile = tile ? hold_body(tile) : NULL;
    MHD_resume_connection(first->connection);
}

static void remove_job(works *shop, tile_job *job) {
    tile_job **link = &shop->jobs;
    while (*link != job)
        link = &(*link)->next;
    *link = job->next;
    shop->figures.queued -= !job->is_running;
    let_go_of_offering(job->order.from);
    free(job);
}

static void count_making(works_figures *figures, double seconds) {
    figures->made++, figures->making_seconds += seconds;
    for (int bin = 0; bin < MAKING_TIME_BINS; bin++)
        figures->within[bin] += seconds <= QUICKEST_MAKING * (1 << 2 * bin);
}

static void finish_job(works *shop, tile_job *job, esk_status status, body *tile) {
    if (status == ESK_ERROR_CANCELLED && job->customers) { // Somebody came after the last had left.
        job->is_running = false, shop->figures.queued++;
        return;
    }
    if (status == ESK_OK)
        shelf_add(&shop->tiles, job->order.tag, tile);
    else
        *(status == ESK_ERROR_CANCELLED ? &shop->figures.cancelled : &shop->figures.failed) += 1;
    const unsigned failure = status == ESK_ERROR_MEMORY ? MHD_HTTP_SERVICE_UNAVAILABLE : MHD_HTTP_INTERNAL_SERVER_ERROR;
    while (job->customers)
        answer_first(&job->customers, status == ESK_OK ? MHD_HTTP_OK : failure, tile);
    remove_job(shop, job);
}

static bool is_job_wanted(void *job, double done) {
    (void)done;
    return ((tile_job *)job)->is_wanted;
}

/// It is called with the lock, and gives that up meanwhile.
static void run_job(works *shop, tile_job *job) {
    job->is_running = true, shop->figures.queued--;
    pthread_mutex_unlock(&shop->lock);
    const double began = seconds_now();
    body *tile = NULL;
    esk_error error;
    const esk_status status = make_tile(&job->order, (esk_progress){is_job_wanted, job}, &tile, &error);
    if (status != ESK_OK && status != ESK_ERROR_CANCELLED)
        tell("esker: cannot make the tile %s: %s", job->order.tag, error.message);
    pthread_mutex_lock(&shop->lock);
    if (status == ESK_OK)
        count_making(&shop->figures, seconds_now() - began);
    finish_job(shop, job, status, tile);
    let_go_of_body(tile);
}

static void *work_through_jobs(void *user) {
    works *shop = user;
    pthread_mutex_lock(&shop->lock);
    while (!shop->is_closed) {
        tile_job *job = shop->jobs;
        while (job && job->is_running)
            job = job->next;
        if (job)
            run_job(shop, job);
        else
            pthread_cond_wait(&shop->has_job, &shop->lock);
    }
    pthread_mutex_unlock(&shop->lock);
    return NULL;
}

esk_status works_open(works *shop, int threads, size_t most_queued, size_t shelf_bytes, esk_error *error) {
    *shop = (works){.threads = resize(NULL, (size_t)threads, sizeof *shop->threads), .most_queued = most_queued};
    pthread_mutex_init(&shop->lock, NULL);
    pthread_cond_init(&shop->has_job, NULL);
    shelf_begin(&shop->tiles, shelf_bytes);
    while (shop->thread_count < threads &&
           pthread_create(&shop->threads[shop->thread_count], NULL, work_through_jobs, shop) == 0)
        shop->thread_count++;
    if (shop->thread_count > 0)
        return ESK_OK;
    set_failure(error, ESK_ERROR_MEMORY, "cannot start a thread to make tiles");
    return ESK_ERROR_MEMORY;
}

/// The job for a tile, which is queued if need be; NULL if there is no room for it.
static tile_job *job_for(works *shop, const tile_order *order) {
    tile_job **link = &shop->jobs;
    while (*link && strcmp((*link)->order.tag, order->tag) != 0)
        link = &(*link)->next;
    shop->figures.joined += *link != NULL;
    if (*link || shop->figures.queued >= shop->most_queued)
        return *link;
    *link = resize(NULL, 1, sizeof **link);
    **link = (tile_job){.order = *order};
    hold_offering(order->from);
    shop->figures.queued++;
    pthread_cond_signal(&shop->has_job);
    return *link;
}

bool ask_for_tile(works *shop, const tile_order *order, customer *asker) {
    pthread_mutex_lock(&shop->lock);
    body *tile = shelf_find(&shop->tiles, order->tag);
    tile_job *job = tile || shop->is_closed ? NULL : job_for(shop, order);
    if (job) {
        asker->next = job->customers, job->customers = asker, job->is_wanted = true;
        MHD_suspend_connection(asker->connection); // Within the lock, so that it cannot be resumed first.
    } else {
        *(tile ? &shop->figures.hits : &shop->figures.refused) += 1;
        asker->status = tile ? MHD_HTTP_OK : MHD_HTTP_SERVICE_UNAVAILABLE, asker->tile = tile ? hold_body(tile) : NULL;
    }
    pthread_mutex_unlock(&shop->lock);
    return !job;
}

/// The library does not watch a connection while it is suspended.
static bool has_hung_up(const customer *asker) {
    char byte;
    const int descriptor = MHD_get_connection_info(asker->connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    const ssize_t count = recv(descriptor, &byte, 1, MSG_PEEK | MSG_DONTWAIT);
    return count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR);
}

void drop_lost_customers(works *shop) {
    const double now = seconds_now();
    pthread_mutex_lock(&shop->lock);
    for (tile_job *job = shop->jobs, *next; job; job = next) {
        next = job->next;
        for (customer **link = &job->customers; *link;) {
            if (shop->is_closed || now - (*link)->began > MOST_WAITING_SECONDS || has_hung_up(*link))
                answer_first(link, MHD_HTTP_SERVICE_UNAVAILABLE, NULL);
            else
                link = &(*link)->next;
        }
        job->is_wanted = job->customers != NULL;
        if (!job->customers && !job->is_running)
            finish_job(shop, job, ESK_ERROR_CANCELLED, NULL);
    }
    pthread_mutex_unlock(&shop->lock);
}

works_figures describe_works(works *shop) {
    pthread_mutex_lock(&shop->lock);
    works_figures figures = shop->figures;
    figures.shelved = shop->tiles.count, figures.shelved_bytes = shop->tiles.bytes;
    pthread_mutex_unlock(&shop->lock);
    return figures;
}

void works_close(works *shop) {
    pthread_mutex_lock(&shop->lock);
    shop->is_closed = true;
    pthread_cond_broadcast(&shop->has_job);
    pthread_mutex_unlock(&shop->lock);
    drop_lost_customers(shop);
    while (shop->thread_count > 0)
        pthread_join(shop->threads[--shop->thread_count], NULL);
}

void works_release(works *shop) {
    shelf_release(&shop->tiles);
    pthread_cond_destroy(&shop->has_job);
    pthread_mutex_destroy(&shop->lock);
    free(shop->threads);
}
