// One run of the program: its words, read into what they ask for.
#ifndef CLI_CALL_H
#define CLI_CALL_H

#include "commands.h"
#include "compare_options.h"
#include "dungeon.h"
#include "render_options.h"
#include "search_options.h"
#include "view_options.h"
#include "web_options.h"

#include <esker/io.h>

struct cli_call {
    const char *program;        ///< As it was started.
    char *const *typed;         ///< The words after that, unchanged, and then NULL.
    const cli_command *command; ///< NULL if none was named.
    bool given[OPTION_COUNT];
    bool wants_version;
    char **operands;
    size_t operand_count;

    const char *source;     ///< A recipe file or a preset.
    const char *expression; ///< A recipe in its place, or NULL.
    esk_world_options world_options;
    esk_override *overrides;
    const char *edits_file;   ///< May be NULL.
    const char *cache_folder; ///< May be NULL.
    esk_store *store;         ///< In that folder.
    esk_world *world;         ///< Open by the time that a command which takes one runs.

    const char *layer; ///< The last that was given.
    char **layers;     ///< All that were.
    size_t layer_count;
    esk_window_request window;
    double detail;
    esk_interval range;
    esk_output *outputs;
    size_t output_count;
    esk_encoding encoding; ///< For the outputs that name none.
    esk_tiling tiling;
    esk_earth_place place;
    double contour_interval; ///< 0 to have it chosen.
    const char *font;
    const char *title; ///< May be NULL.
    const char *style; ///< May be NULL. Each command that takes one has its own.
    compare_options compare;
    dungeon_options dungeon;
    esk_target target;
    esk_mesh_style mesh;
    view_options view;
    web_options web;
    render_options render;
    search_options search;

    // A batch. The world that is opened is its first.
    bool is_batch;
    esk_seed_run *seeds;
    size_t seed_run_count;
    esk_sweep *sweeps; ///< Each owns its list of values.
    size_t sweep_count;
    const char *index; ///< May be NULL.
};

/// Reads the words after the program's name. Even when it fails, `given[OPTION_JSON]` is right.
esk_status read_call(size_t count, char **words, cli_call *call, esk_error *error);

/// In any letter case. `extension` has its dot.
bool has_extension(const char *path, const char *extension);

const char *kind_name(esk_kind kind);

/// Whether there is a layer of that name, and it is a set of features.
bool holds_features(const cli_call *call, const char *name);

/// Finds a layer that has a value at each position. For one of features, it says how to get them.
esk_status find_sampled_layer(const cli_call *call, const char *name, const esk_layer **layer, esk_error *error);

void release_call(cli_call *call);

#endif
