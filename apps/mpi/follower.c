// Every rank but 0.
#include "ranks.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/// A block's tiles, as they are sent.
typedef struct bundle {
    pthread_mutex_t lock;
    char *bytes;
    size_t size;
} bundle;

static esk_status add_to_bundle(void *user, esk_web_tile tile, const void *bytes, size_t size, esk_error *error) {
    bundle *made = user;
    const tile_head head = {tile, (uint32_t)size};
    pthread_mutex_lock(&made->lock);
    const bool fits = made->size + sizeof head + size <= INT_MAX;
    if (fits) {
        made->bytes = resize(made->bytes, made->size + sizeof head + size, 1);
        memcpy(made->bytes + made->size, &head, sizeof head);
        memcpy(made->bytes + made->size + sizeof head, bytes, size);
        made->size += sizeof head + size;
    }
    pthread_mutex_unlock(&made->lock);
    return fits ? ESK_OK : REFUSE(error, "a block of tiles is past the limit of 2 GiB for one message");
}

void follow_leader(const esk_tileset *set) {
    bundle made = {.lock = PTHREAD_MUTEX_INITIALIZER};
    for (;;) {
        MPI_Request sending;
        MPI_Isend(made.bytes, (int)made.size, MPI_BYTE, 0, TAG_TILES, MPI_COMM_WORLD, &sending);
        esk_tile_block block;
        MPI_Status found;
        MPI_Recv(&block, await_message(0, &found), MPI_BYTE, 0, TAG_BLOCK, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Wait(&sending, MPI_STATUS_IGNORE);
        made.size = 0;
        if (block.count == 0)
            break;
        esk_error error;
        if (esk_tileset_make_block(set, &block, NULL, add_to_bundle, &made, &error) != ESK_OK) {
            MPI_Send(&error, sizeof error, MPI_BYTE, 0, TAG_FAILURE, MPI_COMM_WORLD);
            break;
        }
    }
    free(made.bytes);
}
