// A libFuzzer target for what the programs parse themselves: their words, points, flights, tables of opinions, tastes,
// and the server's requests. Any bytes are either refused with a message or give something sound.
//
// An input is a letter that picks the reader, and what that reads. Calls are read, and never run.

#include "../../apps/cli/call.h"
#include "../../apps/cli/flight.h"
#include "../../apps/cli/lines.h"
#include "../../apps/cli/opinions.h"
#include "../../apps/cli/points.h"
#include "../../apps/cli/taste_file.h"
#include "fuzz/harness.h"
#include "fuzz/requests.h"

#include <math.h>
#include <string.h>

enum { MOST_WORDS = 64, FRAMES = 7 };

static esk_world *base;

/// Cuts a text at its line ends. The list ends with NULL.
static size_t split_words(char *text, char *words[MOST_WORDS + 1]) {
    size_t count = 0;
    while (text && count < MOST_WORDS)
        words[count++] = strsep(&text, "\n");
    words[count] = NULL;
    return count;
}

static void try_call(char *text, size_t size) {
    (void)size;
    char *words[MOST_WORDS + 1];
    const size_t count = split_words(text, words);
    cli_call call;
    if (succeeded(read_call(count + 1, words, &call, &fault)) && !call.given[OPTION_HELP])
        REQUIRE(isfinite(call.window.step) && call.window.nx >= 0 && call.detail >= 0, "the window is unsound");
    release_call(&call);
}

static void try_request(char *text, size_t size) {
    (void)size;
    char *lines[MOST_WORDS + 1];
    if (split_words(text, lines) >= 2)
        send_request(lines[0], lines[1], lines + 2);
}

typedef struct point_stream {
    point_reader reader;
    line_cutter lines;
    size_t count;
    double sum;
} point_stream;

static esk_status take_point(void *user, char *line, esk_error *error) {
    point_stream *stream = user;
    double position[3];
    bool is_point;
    TRY(read_point_line(&stream->reader, stream->lines.lines_done + 1, line, position, &is_point, error));
    for (int axis = 0; is_point && axis < 3; axis++) {
        REQUIRE(fabs(position[axis]) <= ESK_MAX_COORDINATE, "a point lies at %g", position[axis]);
        stream->sum += position[axis];
    }
    stream->count += is_point;
    return ESK_OK;
}

/// They must be the same wherever a pipe happens to break the stream.
static void try_points(char *text, size_t size) { // NOLINT(readability-non-const-parameter): the readers' signature.
    static point_stream streams[2];
    bool is_read[2];
    for (size_t n = 0; n < 2; n++) {
        point_stream *stream = &streams[n];
        *stream = (point_stream){.reader.needs_z = size % 2, .lines = {.take = take_point, .user = stream}};
        const uint8_t *bytes = (const uint8_t *)text;
        const size_t cut = n * size / 3;
        is_read[n] = succeeded(cut_lines(&stream->lines, bytes, cut, &fault)) &&
                     succeeded(cut_lines(&stream->lines, bytes + cut, size - cut, &fault)) &&
                     succeeded(end_lines(&stream->lines, &fault)) &&
                     succeeded(check_title(&stream->reader.title, &fault));
    }
    REQUIRE(is_read[0] == is_read[1] && streams[0].count == streams[1].count && streams[0].sum == streams[1].sum,
            "the points depend on where the stream is cut");
}

static short_path saved(const char *text, size_t size) {
    const short_path path = in_folder("input");
    save_file(path.text, text, size);
    return path;
}

static void try_flight(char *text, size_t size) {
    flight way = {0};
    if (succeeded(read_flight(saved(text, size).text, &way, &fault)))
        for (size_t frame = 0; frame < FRAMES; frame++) {
            const camera_option at = camera_in_flight(&way, frame, FRAMES);
            REQUIRE(isfinite(at.position[0] + at.position[1] + at.position[2] + at.yaw) && fabs(at.pitch) <= 90,
                    "frame %zu is nowhere", frame);
        }
    free(way.cameras);
}

static void try_opinions(char *text, size_t size) {
    opinion_table table;
    if (succeeded(read_opinions(saved(text, size).text, base, &table, &fault)))
        for (size_t n = 0; n < table.count; n++)
            REQUIRE(isfinite(table.rows[n].rating), "the rating of row %zu is %g", n, table.rows[n].rating);
    release_opinions(&table);
}

static void try_taste(char *text, size_t size) {
    esk_taste taste;
    if (succeeded(read_taste_file(saved(text, size).text, &taste, &fault)))
        REQUIRE(isfinite(esk_taste_score(&taste, &(esk_traits){0})), "the taste gives no score");
}

static void (*const readers[UINT8_MAX + 1])(char *text, size_t size) = {
    ['c'] = try_call,   ['r'] = try_request,  ['p'] = try_points,
    ['f'] = try_flight, ['o'] = try_opinions, ['t'] = try_taste,
};

static void write_seeds(void) {
    static const char *const texts[] = {
        "cbake\nisland\n-o\nheight:uint16=a{seed}{peak}.png\n--size=9x7\n--seed\n1..5,9\n--set\npeak=1km,[2,3]\n--json",
        "crender\n-e\nx\n--camera\n1,2,+3,90,-10\n--sun\n1,2\n--size\n64x48\n-oa.png",
        "ctiles\nalps\n--zoom\n3-9\n--bounds\n-1km,0,5,9\n--shard\n1/4\n--cache-limit\n2GiB",
        "rGET\n/map/0/0/0.png?v=1\nAccept-Encoding: br, gzip;q=0.5\nIf-None-Match: *",
        "rHEAD\n/layers/trees.json\nHost: a.example:80\nX-Forwarded-Proto: https\nAccept-Encoding: gzip",
        "rGET\n/layers/height/1/0/1.png\nContent-Length: 0",
        "rGET\n/chunks/0/20/-1/0?v=a",
        "rOPTIONS\n/chunks/catalog\nTransfer-Encoding: ",
        "rGET\n/style.json",
        "rGET\n/world.json",
        "rGET\n/metrics",
        "pSurvey\r\nid;X (km);northing_m;z\r\n1;-1,5;\"2\";3 # a\r\n",
        "p# x y\n1.5 km 2 km\n(3, 4)\n",
        "fFlight\nx,y,z,yaw (deg),pitch\n0,0,+50,350,-10\n1km,2,300,10deg,5\n",
        "f0;0,5;9;0;0\n5;5;9;90;0\n",
        "o#,seed,rise,Rating (1-5)\n1,7.0,\"0,5\",4\n2,8,1km,n/a\n",
        "oa;b;rise_a;right rise;choice\n1;input;2;;left\n3;4;1;2;tie\n",
        "oWinner\tLoser\n1\t2\n",
    };
    write_text_seeds(texts, COUNT(texts));
    char text[200];
    write_seed('t', text,
               (size_t)snprintf(text, sizeof text,
                                "{\"format\":\"esker taste\",\"version\":1,\"traits\":"
                                "{\"%s\":{\"mean\":1,\"spread\":0.5,\"slope\":-2,\"bend\":1e-3}}}",
                                esk_trait_name(0)));
    for (const cli_option *option = cli_options; option < cli_options + OPTION_COUNT; option++)
        write_seed('c', text, (size_t)snprintf(text, sizeof text, "%s\n1,2", option->name));
}

int LLVMFuzzerInitialize(int *argc, char ***argv) { // NOLINT(readability-non-const-parameter): libFuzzer's signature.
    (void)argc, (void)argv;
    static const char recipe[] =
        "extent = 200m; rise = 0.1; height = rise * x; trees = scatter(on: height, spacing: 25m)";
    SOUND(esk_world_create(recipe, NULL, &base, &fault));
    open_server(recipe);
    write_seeds();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size == 0 || !readers[bytes[0]] || !is_wanted(bytes[0]))
        return 0;
    char *text = memcpy(calloc(size, 1), bytes + 1, size - 1);
    readers[bytes[0]](text, size - 1);
    free(text);
    return 0;
}
