#include "workshop.h"

#include "support.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

/// Threads beyond those that one land may keep at slow work. They do the quick jobs, and start on a new land while the
/// last one's work winds down.
enum { SPARE_THREADS = 2, MOST_THREADS = 16 };

typedef struct job_queue {
    job *first, *last;
} job_queue;

struct workshop {
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    pthread_t threads[MOST_THREADS];
    int thread_count, threads_per_land;
    job_queue quick, slow;
    int slow_jobs_running;
    land *attended;
    uint64_t polls, exhausted_poll; ///< They are equal while the stream has no chunk to make.
    bool is_ending;
};

static job *take_first(job_queue *queue) {
    job *first = queue->first;
    queue->first = first->next;
    return first;
}

static bool is_wanted(void *running, double done) {
    (void)done;
    return atomic_load(&((job *)running)->holders) > 1;
}

esk_progress job_progress(job *running) {
    return (esk_progress){is_wanted, running};
}

void job_let_go(job *held_job) {
    if (!held_job || atomic_fetch_sub(&held_job->holders, 1) > 1)
        return;
    held_job->clean(held_job);
    esk_world_destroy(held_job->world);
    land_let_go(held_job->land);
    free(held_job);
}

// These two are called with the lock, and give it up meanwhile.

static void do_first_job(workshop *shop, job_queue *queue) {
    job *taken = take_first(queue);
    shop->slow_jobs_running += taken->is_slow, taken->land->workers += taken->is_slow;
    pthread_mutex_unlock(&shop->lock);
    taken->status = is_wanted(taken, 0) ? taken->run(taken) : ESK_ERROR_CANCELLED;
    atomic_store(&taken->is_done, true);
    pthread_mutex_lock(&shop->lock);
    shop->slow_jobs_running -= taken->is_slow, taken->land->workers -= taken->is_slow;
    pthread_mutex_unlock(&shop->lock);
    job_let_go(taken);
    pthread_mutex_lock(&shop->lock);
}

static void make_chunk(workshop *shop) {
    land *on = land_hold(shop->attended);
    const uint64_t poll = shop->polls;
    on->workers++;
    pthread_mutex_unlock(&shop->lock);
    const bool has_worked = esk_stream_work(on->stream);
    pthread_mutex_lock(&shop->lock);
    on->workers--;
    if (!has_worked && poll == shop->polls)
        shop->exhausted_poll = poll;
    pthread_mutex_unlock(&shop->lock);
    land_let_go(on);
    pthread_mutex_lock(&shop->lock);
}

static void *serve(void *served) {
    workshop *shop = served;
    pthread_mutex_lock(&shop->lock);
    while (!shop->is_ending) {
        const bool has_chunks =
            shop->attended && shop->exhausted_poll != shop->polls && shop->attended->workers < shop->threads_per_land;
        const job *slow = shop->slow.first;
        if (shop->quick.first)
            do_first_job(shop, &shop->quick);
        else if (slow && slow->land->workers < shop->threads_per_land && !(has_chunks && shop->slow_jobs_running > 0))
            do_first_job(shop, &shop->slow);
        else if (has_chunks)
            make_chunk(shop);
        else
            pthread_cond_wait(&shop->has_work, &shop->lock);
    }
    pthread_mutex_unlock(&shop->lock);
    return NULL;
}

esk_status workshop_create(workshop **made, esk_error *error) {
    workshop *shop = *made = calloc(1, sizeof *shop);
    if (!shop)
        return out_of_memory(error);
    pthread_mutex_init(&shop->lock, NULL);
    pthread_cond_init(&shop->has_work, NULL);
    shop->threads_per_land = (int)clamp((double)sysconf(_SC_NPROCESSORS_ONLN) - 1, 2, MOST_THREADS - SPARE_THREADS);
    while (shop->thread_count < shop->threads_per_land + SPARE_THREADS &&
           pthread_create(&shop->threads[shop->thread_count], NULL, serve, shop) == 0)
        shop->thread_count++;
    if (shop->thread_count > 0)
        return ESK_OK;
    workshop_destroy(shop);
    *made = NULL;
    return scene_fail(error, ESK_ERROR_MEMORY, "the system gives no thread to make land on");
}

void workshop_destroy(workshop *shop) {
    if (!shop)
        return;
    pthread_mutex_lock(&shop->lock);
    shop->is_ending = true;
    pthread_cond_broadcast(&shop->has_work);
    pthread_mutex_unlock(&shop->lock);
    for (int n = 0; n < shop->thread_count; n++)
        pthread_join(shop->threads[n], NULL);
    while (shop->quick.first)
        job_let_go(take_first(&shop->quick));
    while (shop->slow.first)
        job_let_go(take_first(&shop->slow));
    land_let_go(shop->attended);
    pthread_cond_destroy(&shop->has_work);
    pthread_mutex_destroy(&shop->lock);
    free(shop);
}

void workshop_attend(workshop *shop, land *attended) {
    pthread_mutex_lock(&shop->lock);
    land *before = shop->attended;
    shop->attended = land_hold(attended);
    shop->polls++;
    if (attended && esk_stream_describe(attended->stream).pending > 0)
        pthread_cond_broadcast(&shop->has_work);
    pthread_mutex_unlock(&shop->lock);
    land_let_go(before);
}

esk_status workshop_add(const commission *by, job *added, esk_error *error) {
    workshop *shop = by->shop;
    added->land = land_hold(by->land);
    atomic_init(&added->holders, 1);
    const esk_status status = esk_edited_world(by->edits ? by->edits : by->land->no_edits, &added->world, error);
    if (status != ESK_OK) {
        job_let_go(added);
        return status;
    }
    atomic_store(&added->holders, 2);
    job_queue *queue = added->is_slow ? &shop->slow : &shop->quick;
    pthread_mutex_lock(&shop->lock);
    *(queue->first ? &queue->last->next : &queue->first) = added;
    queue->last = added;
    pthread_cond_signal(&shop->has_work);
    pthread_mutex_unlock(&shop->lock);
    return ESK_OK;
}
