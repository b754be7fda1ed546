// Caves by a cellular automaton (Johnson, Yannakakis and Togelius, 2010): noise, in which each cell follows the
// majority of its neighbourhood a few times over. The pockets that this leaves are then joined where the rock is
// thinnest.
#include "places/dungeon.h"

#include <string.h>

/// Even, so that the last generation lands in the dig's own cells.
#define CAVE_GENERATIONS 6

/// A smaller pocket is filled in. The clearing that is made in the middle is this large, so one always remains.
#define LEAST_POCKET 9

/// What `owners` holds for a cell that no pocket has reached, and for the edge, which none may.
enum { UNCLAIMED_CELL = -1, EDGE_CELL = -2 };

static void sow_cave_noise(esk_dig *dig) {
    const uint64_t threshold = (uint64_t)(dig->options->openness * 65536);
    for (int y = 1; y < dig->height - 1; y++) {
        uint8_t *row = dig->cells + (ptrdiff_t)y * dig->width;
        for (int x = 1; x < dig->width - 1;)
            for (uint64_t word = esk_roll_word(&dig->dice), part = 0; part < 4 && x < dig->width - 1;
                 part++, word >>= 16)
                row[x++] = (word & 0xffff) < threshold;
    }
}

static void follow_majority(const uint8_t *restrict before, uint8_t *restrict after, int width, int height) {
    for (ptrdiff_t y = 1; y < height - 1; y++) {
        const uint8_t *here = before + y * width, *north = here - width, *south = here + width;
        for (int x = 1; x < width - 1; x++)
            after[y * width + x] = (uint8_t)(north[x - 1] + north[x] + north[x + 1] + here[x - 1] + here[x] +
                                             here[x + 1] + south[x - 1] + south[x] + south[x + 1]) >= 5;
    }
}

/// Gives each pocket's cells its number. Returns how many pockets there are.
static int32_t claim_pockets(const esk_dig *dig) {
    const int32_t sides[] = {1, -1, dig->width, -dig->width};
    uint8_t *cells = dig->cells;
    int32_t *owners = dig->owners, *queue = dig->queue, pockets = 0;
    for (int32_t seed = 0; seed < dig->width * dig->height; seed++) {
        if (!(cells[seed] & (owners[seed] == UNCLAIMED_CELL)))
            continue;
        int32_t end = 0;
        owners[seed] = pockets, queue[end++] = seed;
        for (int32_t n = 0; n < end; n++)
            for (size_t side = 0; side < ESK_COUNT(sides); side++) {
                const int32_t next = queue[n] + sides[side];
                if (cells[next] & (owners[next] == UNCLAIMED_CELL))
                    owners[next] = pockets, queue[end++] = next;
            }
        if (end >= LEAST_POCKET)
            pockets++;
        else
            for (; end > 0; end--)
                cells[queue[end - 1]] = ESK_CELL_WALL, owners[queue[end - 1]] = UNCLAIMED_CELL;
    }
    return pockets;
}

/// Queues the open cells that are beside rock, and returns how many. Their order, row by row, suits the cache.
static int32_t queue_pocket_rims(const esk_dig *dig) {
    const uint8_t *cells = dig->cells;
    int32_t *queue = dig->queue, end = 0;
    for (int32_t width = dig->width, cell = width, last = width * (dig->height - 1); cell < last; cell++) {
        queue[end] = cell;
        end += cells[cell] > (cells[cell - 1] & cells[cell + 1] & cells[cell - width] & cells[cell + width]);
    }
    return end;
}

/// Digs from a cell back to the pocket that claimed it. `came_by` is 0 in a pocket, and else a side, counted from 1.
static void dig_back_to_pocket(esk_dig *dig, const uint8_t *came_by, int32_t cell) {
    const int32_t sides[] = {1, -1, dig->width, -dig->width};
    for (; came_by[cell]; cell -= sides[came_by[cell] - 1]) {
        dig->cells[cell] = ESK_CELL_FLOOR;
        for (size_t side = 0; side < ESK_COUNT(sides); side++)
            if (dig->owners[cell + sides[side]] != EDGE_CELL && esk_roll_chance(&dig->dice, 0.7))
                dig->cells[cell + sides[side]] = ESK_CELL_FLOOR;
    }
}

/// All pockets spread through the rock at one pace, and a passage is dug wherever two that are still apart meet.
static void join_pockets(esk_dig *dig, uint8_t *came_by, int32_t pockets) {
    const int32_t sides[] = {1, -1, dig->width, -dig->width};
    int32_t *owners = dig->owners, *queue = dig->queue;
    for (int32_t n = 0, end = queue_pocket_rims(dig); n < end && pockets > 1; n++) {
        const int32_t cell = queue[n], owner = owners[cell];
        for (size_t side = 0; side < ESK_COUNT(sides); side++) {
            const int32_t next = cell + sides[side], other = owners[next];
            if (other == owner || other == EDGE_CELL)
                continue;
            if (other == UNCLAIMED_CELL) {
                owners[next] = owner, came_by[next] = (uint8_t)(side + 1), queue[end++] = next;
            } else if (esk_join_owners(dig, owner, other)) {
                dig_back_to_pocket(dig, came_by, cell);
                dig_back_to_pocket(dig, came_by, next);
                pockets--;
            }
        }
    }
}

esk_status esk_grow_caves(esk_dig *dig) {
    const int width = dig->width, height = dig->height;
    const size_t count = (size_t)width * (size_t)height;
    uint8_t *spare;
    ESK_TAKE(spare, count, dig->scratch, dig->error);
    sow_cave_noise(dig);
    for (int generation = 0; generation < CAVE_GENERATIONS; generation += 2) {
        follow_majority(dig->cells, spare, width, height);
        follow_majority(spare, dig->cells, width, height);
    }
    for (int n = 0; n < LEAST_POCKET; n++)
        dig->cells[(height / 2 + n / 3 - 1) * width + width / 2 + n % 3 - 1] = ESK_CELL_FLOOR;

    for (int y = 0; y < height; y++) {
        int32_t *row = dig->owners + (ptrdiff_t)y * width;
        for (int x = 0; x < width; x++)
            row[x] = y == 0 || y == height - 1 ? EDGE_CELL : UNCLAIMED_CELL;
        row[0] = row[width - 1] = EDGE_CELL;
    }
    ESK_TRY(esk_tell_digging(dig, 0.1));
    const int32_t pockets = claim_pockets(dig);
    ESK_TRY(esk_tell_digging(dig, 0.4));
    ESK_TRY(esk_part_owners(dig, (size_t)pockets));
    memset(spare, 0, count);
    join_pockets(dig, spare, pockets);
    return ESK_OK;
}
