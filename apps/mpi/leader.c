// Rank 0.
#include "ranks.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct leader {
    const esk_tileset *set;
    esk_tile_job *job; ///< NULL while dismissing.
    esk_progress progress;
    atomic_bool is_stopping;
    esk_error own_failure, first_failure; ///< Of the thread that makes tiles, and of the one that talks.
} leader;

static bool has_led;

static bool report_all_ranks(void *user, double done) {
    (void)done;
    leader *lead = user;
    const esk_tile_report report = esk_tile_job_describe(lead->job);
    return lead->progress.report(lead->progress.user, (double)(report.made + report.kept) / (double)report.tiles) &&
           !atomic_load(&lead->is_stopping);
}

static void *make_own_blocks(void *user) {
    leader *lead = user;
    esk_tile_block block = {.count = 1};
    esk_status status = ESK_OK;
    while (status == ESK_OK && block.count > 0) {
        status = esk_tile_job_next(lead->job, &block, &lead->own_failure);
        if (status == ESK_OK && block.count > 0)
            status = esk_tileset_make_block(lead->set, &block, &(esk_progress){report_all_ranks, lead},
                                            esk_tile_job_put, lead->job, &lead->own_failure);
    }
    if (status != ESK_OK)
        atomic_store(&lead->is_stopping, true);
    return NULL;
}

static esk_status write_bundle(const leader *lead, const char *bundle, size_t size, esk_error *error) {
    tile_head head;
    for (size_t at = 0; at < size; at += sizeof head + head.size) {
        memcpy(&head, bundle + at, sizeof head);
        TRY(esk_tile_job_put(lead->job, head.tile, bundle + at + sizeof head, head.size, error));
    }
    return ESK_OK;
}

static void note_failure(leader *lead, const esk_error *error) {
    if (lead->first_failure.status == ESK_OK)
        lead->first_failure = *error;
    atomic_store(&lead->is_stopping, true);
}

/// The next block goes out before the last is written, so that the rank does not wait for the disk. Returns whether the
/// rank goes on.
static bool answer_rank(leader *lead, int rank, const char *bundle, size_t size) {
    esk_tile_block block = {.count = 0};
    esk_error error;
    if (!atomic_load(&lead->is_stopping) && esk_tile_job_next(lead->job, &block, &error) != ESK_OK)
        note_failure(lead, &error), block.count = 0;
    MPI_Send(&block, sizeof block, MPI_BYTE, rank, TAG_BLOCK, MPI_COMM_WORLD);
    if (write_bundle(lead, bundle, size, &error) != ESK_OK)
        note_failure(lead, &error);
    return block.count > 0;
}

static void answer_ranks(leader *lead) {
    int ranks;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    has_led = true;
    for (int working = ranks - 1; working > 0;) {
        MPI_Status found;
        const int size = await_message(MPI_ANY_SOURCE, &found);
        void *message = resize(NULL, (size_t)size, 1);
        MPI_Recv(message, size, MPI_BYTE, found.MPI_SOURCE, found.MPI_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (found.MPI_TAG == TAG_FAILURE) {
            locate_failure(message, "rank %d", found.MPI_SOURCE);
            note_failure(lead, message);
        }
        working -= found.MPI_TAG == TAG_FAILURE || !answer_rank(lead, found.MPI_SOURCE, message, (size_t)size);
        free(message);
    }
}

esk_status lead_ranks(const esk_tileset *set, esk_tile_job *job, esk_progress progress, esk_error *error) {
    leader lead = {.set = set, .job = job, .progress = progress};
    pthread_t maker;
    const bool is_making = pthread_create(&maker, NULL, make_own_blocks, &lead) == 0;
    answer_ranks(&lead);
    if (is_making)
        pthread_join(maker, NULL);
    else
        make_own_blocks(&lead); // Which are all of them, if there is no other rank.
    *error = lead.first_failure.status != ESK_OK ? lead.first_failure : lead.own_failure;
    return error->status;
}

void dismiss_ranks(void) {
    if (!has_led)
        answer_ranks(&(leader){.is_stopping = true});
}
