#include "base/workers.h"

#include "base/float_mode.h"
#include "base/progress.h"
#include "base/threads.h"

#include <string.h>

/// The most items that a lane takes at once.
#define LONGEST_RUN 16

/// A loop under way. Each lane takes items from it until none is left.
typedef struct running_loop {
    const esk_loop *loop;
    int lanes;
    atomic_size_t next_item;
    atomic_int status;
    atomic_bool reporting;
    double reported;  ///< Guarded by `reporting`.
    esk_error *error; ///< Written only by the lane that sets `status`.

    // Guarded by the pool's lock.
    int next_lane, helpers;
    struct running_loop *later;
} running_loop;

struct esk_workers {
    esk_memory *memory;
    esk_jobs jobs;
    int count;

    esk_lock lock; ///< Guards all below.
    esk_signal work_arrived, helper_left;
    running_loop *loops;
    bool closing;
    int started;
    esk_thread threads[];
};

static void stop_loop(running_loop *running, esk_status status, const esk_error *error) {
    int expected = ESK_OK;
    if (atomic_compare_exchange_strong(&running->status, &expected, (int)status) && running->error)
        *running->error = *error;
}

/// Tells the host, unless another lane is doing so.
static esk_status report_progress(running_loop *running, size_t items_begun, esk_error *error) {
    const esk_progress *progress = &running->loop->progress;
    if (!progress->report || atomic_exchange(&running->reporting, true))
        return ESK_OK;
    running->reported = ESK_MAX(running->reported, (double)items_begun / (double)running->loop->count);
    ESK_TRY(esk_tell_progress(*progress, running->reported, error)); // If it cancels, it hears no more.
    atomic_store(&running->reporting, false);
    return ESK_OK;
}

/// Repeats the last report from within an item.
static bool is_loop_alive(void *loop, double done) {
    (void)done;
    running_loop *running = loop;
    esk_error error;
    if (atomic_load(&running->status) == ESK_OK && report_progress(running, 0, &error) != ESK_OK)
        stop_loop(running, ESK_ERROR_CANCELLED, &error);
    return atomic_load(&running->status) == ESK_OK;
}

esk_status esk_check_pulse(const esk_progress *pulse, esk_error *error) {
    return esk_tell_progress(*pulse, 0, error);
}

static void run_lane(void *work, int lane) {
    running_loop *running = work;
    const esk_loop *loop = running->loop;
    const esk_float_mode mode = esk_float_mode_enter();
    esk_error error;
    while (atomic_load(&running->status) == ESK_OK) {
        // Long runs keep lanes on their own cache lines and pages; they shrink so that all lanes end together.
        const size_t left = loop->count - ESK_MIN(atomic_load(&running->next_item), loop->count);
        const size_t share = left / (4 * (size_t)running->lanes), run = ESK_MIN(share + 1, LONGEST_RUN);
        const size_t first = atomic_fetch_add(&running->next_item, run);
        if (first >= loop->count)
            break;
        const size_t end = ESK_MIN(first + run, loop->count);
        for (size_t item = first; item < end && atomic_load(&running->status) == ESK_OK; item++) {
            esk_status status = report_progress(running, item, &error);
            if (status == ESK_OK)
                status = loop->body(loop->context, item, lane, &error);
            if (status != ESK_OK)
                stop_loop(running, status, &error);
        }
    }
    esk_float_mode_leave(mode);
}

static void *help_with_loops(void *pool) {
    esk_workers *workers = pool;
    esk_lock_take(&workers->lock);
    while (!workers->closing) {
        running_loop *running = workers->loops;
        while (running && running->next_lane == running->lanes)
            running = running->later;
        if (!running) {
            esk_signal_wait(&workers->work_arrived, &workers->lock);
            continue;
        }
        const int lane = running->next_lane++;
        running->helpers++;
        esk_lock_give(&workers->lock);
        run_lane(running, lane);
        esk_lock_take(&workers->lock);
        running->helpers--;
        esk_signal_all(&workers->helper_left);
    }
    esk_lock_give(&workers->lock);
    return NULL;
}

static void run_on_pool(esk_workers *workers, running_loop *running) {
    esk_lock_take(&workers->lock);
    // A thread that the system refuses is no failure: the others do its share.
    while (workers->started < running->lanes - 1 &&
           esk_thread_start(&workers->threads[workers->started], help_with_loops, workers))
        workers->started++;
    running->next_lane = 1;
    running->later = workers->loops;
    workers->loops = running;
    esk_lock_give(&workers->lock);
    esk_signal_all(&workers->work_arrived);

    run_lane(running, 0);

    esk_lock_take(&workers->lock);
    running_loop **link = &workers->loops;
    while (*link != running)
        link = &(*link)->later;
    *link = running->later;
    while (running->helpers > 0)
        esk_signal_wait(&workers->helper_left, &workers->lock);
    esk_lock_give(&workers->lock);
}

int esk_loop_lanes(const esk_workers *workers, size_t count) {
    return workers ? (int)ESK_MIN((size_t)workers->count, ESK_MAX(count, 1)) : 1;
}

esk_status esk_run_loop(esk_workers *workers, const esk_loop *loop, esk_error *error) {
    running_loop running = {.loop = loop, .lanes = esk_loop_lanes(workers, loop->count), .error = error};
    if (loop->pulse && loop->progress.report)
        *loop->pulse = (esk_progress){is_loop_alive, &running};
    if (running.lanes == 1)
        run_lane(&running, 0);
    else if (workers->jobs.run)
        workers->jobs.run(workers->jobs.user, run_lane, &running, running.lanes);
    else
        run_on_pool(workers, &running);
    const esk_status status = (esk_status)atomic_load(&running.status);
    if (status == ESK_OK && atomic_load(&running.next_item) < loop->count)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the host's job system returned without running its jobs");
    return status == ESK_OK && loop->count > 0 ? report_progress(&running, loop->count, error) : status;
}

esk_status esk_workers_create(int count, const esk_jobs *jobs, esk_memory *memory, esk_workers **workers,
                              esk_error *error) {
    esk_workers *made = esk_allocate(memory, 1, sizeof *made + (size_t)count * sizeof made->threads[0], error);
    if (!made)
        return ESK_ERROR_MEMORY;
    memset(made, 0, sizeof *made);
    made->memory = memory;
    made->count = count;
    if (jobs)
        made->jobs = *jobs;
    esk_lock_init(&made->lock);
    esk_signal_init(&made->work_arrived);
    esk_signal_init(&made->helper_left);
    *workers = made;
    return ESK_OK;
}

void esk_workers_destroy(esk_workers *workers) {
    if (!workers)
        return;
    esk_lock_take(&workers->lock);
    workers->closing = true;
    esk_lock_give(&workers->lock);
    esk_signal_all(&workers->work_arrived);
    for (int i = 0; i < workers->started; i++)
        esk_thread_join(workers->threads[i]);
    esk_signal_destroy(&workers->helper_left);
    esk_signal_destroy(&workers->work_arrived);
    esk_lock_destroy(&workers->lock);
    esk_release(workers->memory, workers);
}
