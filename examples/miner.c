// A game with no window. A miner walks east, and tunnels through the hill that is in the way. Each blow is added to the
// save as it is struck, so the game may be killed at any time, and a later one finds the tunnel open.
//
// usage: miner [SAVE_FILE]. docs/tutorials/game.md goes through it.

#include <esker/esker.h>

#include <stdio.h>
#include <stdlib.h>

enum { FRAMES_A_SECOND = 30, MOST_FRAMES = 60 * FRAMES_A_SECOND, MOST_SAVE_BYTES = 1 << 20 };
static const double start = -40, goal = 40; // Metres east.
static const double pace = 4, gravity = 9.8, arm = 1.5, rock_step = 0.5;

static const char recipe[] =
    "height = 30m * smoothstep(0, 0.4, radial(25m)) + 1m + perlin(wavelength: 40m, octaves: 3)\n"
    "solid  = solid(height)\n";

typedef struct game {
    esk_edits *edits;
    esk_stream *stream;
    esk_space *space;
    esk_scenery *scenery;
    esk_character miner;
    double climb;     ///< Metres a second.
    size_t triangles; ///< Stands in for what a renderer would have uploaded.
} game;

static esk_error error;

static void require(esk_status status) {
    if (status != ESK_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

static void require_file(bool is_sound) {
    if (!is_sound) {
        perror("the save");
        exit(1);
    }
}

static game begin_game(void) {
    game begun = {.miner = ESK_CHARACTER_DEFAULT};
    begun.miner.position = (esk_vector){start, 0, 3};
    esk_world *world;
    require(esk_world_create(recipe, NULL, &world, &error));
    require(esk_edits_create(world, &begun.edits, &error));

    esk_chunk_options chunks = ESK_CHUNK_OPTIONS_DEFAULT;
    chunks.ground_step = rock_step, chunks.cells = 16, chunks.solid_z = (esk_interval){-8, 40};
    esk_stream_options drawn = ESK_STREAM_OPTIONS_DEFAULT;
    drawn.chunks = &chunks, drawn.top_level = 3, drawn.edits = begun.edits;
    require(esk_stream_create(world, &drawn, &begun.stream, &error));

    esk_scenery_options felt = ESK_SCENERY_OPTIONS_DEFAULT;
    felt.ground_step = rock_step, felt.edits = begun.edits;
    require(esk_space_create(NULL, &begun.space, &error));
    require(esk_scenery_create(world, begun.space, &felt, &begun.scenery, &error));
    esk_world_destroy(world); // The others keep it.
    return begun;
}

static void end_game(game *played) {
    esk_scenery_destroy(played->scenery);
    esk_space_destroy(played->space);
    esk_stream_destroy(played->stream);
    esk_edits_destroy(played->edits);
}

static void update_land(game *played) {
    const esk_vector feet = played->miner.position;
    require(esk_stream_poll(played->stream, &(esk_observer){.x = feet.x, .y = feet.y, .radius = 100}, 1, &error));
    const esk_stream_event *event;
    for (size_t n = 0; (event = esk_stream_event_at(played->stream, n)); n++)
        if (event->change != ESK_CHUNK_GONE)
            played->triangles += event->chunk->solid->triangle_count;

    require(esk_scenery_update(played->scenery, &(esk_zone){feet, 4}, 1, &error));
    require(esk_space_update(played->space, &error));
}

static void walk(game *played) {
    played->climb = (played->miner.is_grounded ? 0 : played->climb) - gravity / FRAMES_A_SECOND;
    const esk_vector travel = {pace / FRAMES_A_SECOND, 0, played->climb / FRAMES_A_SECOND};
    require(esk_character_move(played->space, &played->miner, travel, &error));
}

/// Carves out the rock before the miner's chest, if there is any within reach.
static bool strike(game *played) {
    const esk_vector feet = played->miner.position;
    esk_hit hit;
    require(esk_space_ray(played->space, (esk_ray){{feet.x, feet.y, feet.z + 1.5}, {arm, 0, 0}}, NULL, &hit, &error));
    if (!hit.is_hit)
        return false;
    esk_edit blow = ESK_EDIT_DEFAULT;
    blow.kind = ESK_EDIT_CARVE, blow.radius = 1.5;
    blow.x = feet.x, blow.y = feet.y, blow.z = hit.point.z, blow.dx = 2 * arm;
    require(esk_edits_add(played->edits, &blow, &error));
    return true;
}

static void save_last_edit(const game *played, FILE *save) {
    char blob[256];
    const size_t size = esk_edits_save(played->edits, esk_edits_count(played->edits) - 1, blob, sizeof blob);
    require_file(size <= sizeof blob && fwrite(blob, 1, size, save) == size && fflush(save) == 0);
}

/// Leaves the file where the next edit belongs.
static void load(game *played, FILE *save) {
    static char bytes[MOST_SAVE_BYTES];
    require_file(fseek(save, 0, SEEK_SET) == 0);
    const size_t size = esk_edits_whole_size(bytes, fread(bytes, 1, sizeof bytes, save));
    require_file(feof(save) && fseek(save, (long)size, SEEK_SET) == 0);
    require(esk_edits_load(played->edits, bytes, size, &error));
}

/// Returns the number of blows, or -1 if the miner never got through.
static int play(FILE *save) {
    game played = begin_game();
    load(&played, save);
    int blows = 0, frame = 0;
    for (; frame < MOST_FRAMES && played.miner.position.x < goal; frame++) {
        update_land(&played);
        walk(&played);
        if (strike(&played))
            blows++, save_last_edit(&played, save);
    }
    printf("%d blows in %.1f s; %zu triangles streamed\n", blows, (double)frame / FRAMES_A_SECOND, played.triangles);
    end_game(&played);
    return frame < MOST_FRAMES ? blows : -1;
}

int main(int count, char **words) {
    FILE *save = count > 1 ? fopen(words[1], "r+b") : tmpfile();
    if (!save && count > 1)
        save = fopen(words[1], "w+bx");
    require_file(save);
    const int first = play(save), second = play(save);
    require_file(fclose(save) == 0);
    return first >= 0 && second == 0 ? 0 : 1;
}
