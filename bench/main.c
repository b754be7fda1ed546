// esker-bench: times the library, through its public API, against its peers and its targets.

#include "bench.h"

#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PARTS = 4 };

static const struct group {
    const char *name;
    const char *summary;
    bench_cases *parts[MOST_PARTS];
} groups[] = {
    {"noise", "noise and recipes, against FastNoise2 and libnoise; two threads against two processes", {bench_noise}},
    {"land", "erosion, against FastScape: a whole map, chunks of an endless world, and a larger map", {bench_land}},
    {"files", "16-bit PNG against libpng, in time and size; the memory of exports of 16384x16384", {bench_files}},
    {"mesh",
     "meshes, against martini, delatin and scikit-image",
     {bench_height_meshes, bench_volume_meshes, bench_streaming, bench_levels_of_detail}},
    {"toolbox",
     "filling depressions, against RichDEM; simulated erosion, against our scalar kernels; a million shapes",
     {bench_simulations, bench_shapes}},
    {"collide",
     "moving boxes, hulls and lines of sight, against ODE, FCL, Bullet and Embree",
     {bench_crowds, bench_hulls, bench_sight}},
    {"places",
     "roads, villages, cities and dungeons, against the times in their papers",
     {bench_roads, bench_villages, bench_cities, bench_dungeons}},
    {"render", "a draft and a final picture against their budgets; first hits against Embree", {bench_render}},
    {"search", "three goals on the island preset, against a budget", {bench_search}},
    {"view", "the viewer in software: its first picture, a slider, and the frames of a flight", {bench_view}},
    {"serve",
     "cached tiles against nginx; pieces against PNG; MPI ranks against shards; a tile's cost",
     {bench_serve, bench_pieces}},
    {"bindings", "Python against C; WebAssembly against fastnoise-lite", {bench_bindings}},
};

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("esker-bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void require(esk_status status, const esk_error *error) {
    if (status != ESK_OK)
        fail("%s", error->message);
}

esk_world *one_thread_world(const char *recipe, esk_simd simd) {
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.threads = 1, options.simd = simd;
    esk_world *world;
    esk_error error;
    require(esk_world_create(recipe, &options, &world, &error), &error);
    return world;
}

void *allocate(size_t count, size_t item_size) {
    void *block = calloc(count, item_size);
    if (!block)
        fail("out of memory");
    return block;
}

static void print_help(void) {
    puts("usage: esker-bench [GROUP] [--json] [--case TEXT] [--simd NAME]\n"
         "\n"
         "  --json       print one JSON list, with an object for each case\n"
         "  --case TEXT  run only the cases whose name holds TEXT\n"
         "  --simd NAME  time only this instruction set: scalar, sse2, avx2, avx512 or neon\n"
         "\n"
         "FASTNOISE2_LIB is the path of FastNoise2's shared library.\n"
         "FASTSCAPE_PYTHON is a Python that has FastScape (fastscapelib-f2py).\n"
         "JS_PEERS is a node_modules folder that has fastnoise-lite.\n"
         "MESH_PEERS is a node_modules folder that has @mapbox/martini and delatin.\n"
         "RICHDEM_PYTHON is a Python that has RichDEM.\n"
         "\n"
         "groups:");
    for (size_t i = 0; i < COUNT(groups); i++)
        printf("  %-11s  %s\n", groups[i].name, groups[i].summary);
    puts("\n"
         "example: esker-bench noise --simd avx2 --case worley");
}

/// Says what is wrong with the call, and returns the exit status for that.
static int misuse(const char *problem, const char *word) {
    fprintf(stderr, "esker-bench: %s '%s'; see esker-bench --help\n", problem, word);
    return 2;
}

static bool find_simd(const char *name, esk_simd *simd) {
    for (*simd = ESK_SIMD_SCALAR; esk_simd_name(*simd); ++*simd)
        if (strcmp(esk_simd_name(*simd), name) == 0)
            return true;
    return false;
}

static const struct group *find_group(const char *name) {
    for (size_t i = 0; i < COUNT(groups); i++)
        if (strcmp(groups[i].name, name) == 0)
            return &groups[i];
    return NULL;
}

int main(int argc, char **argv) {
    static const struct option options[] = {
        {"json", no_argument, NULL, 'j'},
        {"case", required_argument, NULL, 'c'},
        {"simd", required_argument, NULL, 's'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    bench run = {0};
    bool as_json = false;
    for (int option; (option = getopt_long(argc, argv, ":h", options, NULL)) != -1;) {
        switch (option) {
        case 'j': as_json = true; break;
        case 'c': run.case_text = optarg; break;
        case 's':
            if (!find_simd(optarg, &run.simd))
                return misuse("no instruction set is called", optarg);
            break;
        case 'h': print_help(); return EXIT_SUCCESS;
        case ':': return misuse("a value must follow", argv[optind - 1]);
        default: return misuse("there is no option", argv[optind - 1]);
        }
    }
    if (argc - optind > 1)
        return misuse("name one group or none, and not also", argv[optind + 1]);
    const struct group *only = optind < argc ? find_group(argv[optind]) : NULL;
    if (optind < argc && !only)
        return misuse("no group is called", argv[optind]);

    report_begin(&run, as_json);
    for (size_t i = 0; i < COUNT(groups); i++) {
        run.group = groups[i].name;
        for (size_t k = 0; k < MOST_PARTS && groups[i].parts[k] && (!only || only == &groups[i]); k++)
            groups[i].parts[k](&run);
    }
    report_end(&run);
    return run.case_text && run.rows == 0 ? misuse("no case's name holds", run.case_text) : EXIT_SUCCESS;
}
