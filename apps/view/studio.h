// All that the viewer has open. The panels read it and change it, and studio_advance makes the rest follow.
#ifndef VIEW_STUDIO_H
#define VIEW_STUDIO_H

#include "../cli/call.h"
#include "boxes.h"
#include "breeder.h"
#include "canvas.h"
#include "editor.h"
#include "exporter.h"
#include "gauges.h"
#include "link.h"
#include "live_world.h"
#include "navigator.h"
#include "scene/scene.h"
#include "tools.h"
#include "walker.h"
#include "window.h"

typedef enum side_tab { TAB_CONTROLS, TAB_RECIPE, TAB_VIEW, TAB_TOOLS, TAB_BREED, TAB_EXPORT, TAB_COUNT } side_tab;

typedef enum dialog {
    DIALOG_NONE,
    DIALOG_KEYS,
    DIALOG_OPEN,
    DIALOG_SAVE_AS,
    DIALOG_REPLACE_RECIPE,
    DIALOG_REPLACE_EXPORT,
    DIALOG_UNSAVED,
    DIALOG_CONFLICT,
} dialog;

/// What the user wants to do that would end the work in hand.
typedef enum departure { DEPART_NOT, DEPART_TO_CLOSE, DEPART_TO_PRESET, DEPART_TO_FILE } departure;

typedef enum news_kind { NEWS_NONE, NEWS_GOOD, NEWS_BAD } news_kind;

/// The 3D view.
typedef struct land_view {
    scene *scene;
    scene_settings settings;
    scene_progress progress;
    esk_error problem; ///< Of the last update.
    canvas picture;
    int size[2];       ///< In pixels, at the last update.
    uint64_t digest;   ///< Of what the picture depended on then.
    bool is_stale;     ///< Whether it is to be drawn again.
    double drawn_time; ///< When it last was.
    bool has_world;
    esk_error absence;     ///< Why not.
    esk_edits *held_edits; ///< A list that the scene still reads, since it has not taken the next.
    double world_time;     ///< When the world was last set.
} land_view;

struct studio {
    const cli_call *call;
    view_window window;
    input input;
    int pixels[2];
    bool has_panels; ///< Whether Dear ImGui has been started.
    bool is_closing;
    bool wants_picture; ///< Of the next frame, in a file.

    // The work.
    document document;
    live_world live;
    server_link *link;            ///< NULL unless it was started with a URL.
    unsigned served_text_version; ///< Of the document, for as long as it stands for the server's world.
    bool is_server_away;
    double quiet_until;        ///< Typing is not compiled until it pauses.
    char edits_path[PATH_MAX]; ///< Empty until they have been read from a file or saved to one.
    char saved_edits[33];      ///< The fingerprint of the edited world then.
    file_watch edits_watch;    ///< Their file then.
    bool awaits_edits;         ///< Those beside the recipe are yet to be read, since it is not their world so far.
    esk_edits *opened_edits;   ///< As read, which owns any names in them.
    survey survey;
    bool must_survey; ///< The next good world is a new one, which the camera should take in.
    bool was_texture; ///< The last was flat, and so was shown as a map without being asked.
    bool lacked_land; ///< The same, for one that had no `height`.

    // Seeing it.
    navigator camera;
    walker *walker;
    land_view land;
    unsigned land_generation; ///< Of the live world that the scene was last given.
    charts flat_maps, small_maps;
    map_view small_map;
    double small_map_zoom;
    tint tint;
    bool shows_panels, shows_small_map, shows_heights, shows_contours;
    bool has_cursor;      ///< Whether the mouse is on the land,
    esk_vector cursor;    ///< and where, or where it last was.
    double cursor_detail; ///< The smallest feature that shows there.

    // Working on it.
    editor editor;
    toolbox tools;
    probe probe;
    profile profile;
    box_demo boxes;
    export_order order;
    exporter exporter;
    breeder brood;
    unsigned brood_document; ///< The number of the document that it was bred from.

    // The panels.
    side_tab tab;
    float side_widths[2]; ///< For most tabs, and for the recipe's and breeding's.
    float zoom;           ///< Of the panels, beyond the screen's density.
    float scale;          ///< The pixels in a point.
    dialog dialog;
    bool is_dialog_new;
    departure departure;
    char destination[PATH_MAX]; ///< Of the departure.
    char typed_path[PATH_MAX];  ///< In a dialog.
    news_kind news_kind;
    char news[1200];

    bool is_working;      ///< Something on the screen has yet to be finished.
    bool is_moving;       ///< The next frame should come at once.
    double shown_time;    ///< Of the last frame.
    double frame_seconds; ///< What frames of the scene have lately taken.
};

/// A recipe that has been opened or typed since the start takes the server's place.
static inline bool shows_served_world(const studio *app) {
    return app->link && app->document.text_version == app->served_text_version;
}

/// Opens the call's world and the window. `app` starts zeroed, and needs studio_release even after a failure.
esk_status studio_start(studio *app, const cli_call *call, esk_error *error);

void studio_release(studio *app);

/// Brings the world, the camera and all that is measured or drawn in the background up to date.
void studio_advance(studio *app, double seconds);

/// Makes the world at once from the document as it stands.
void studio_compile(studio *app);

/// Shows a line of news until the next.
void studio_say(studio *app, news_kind kind, const char *format, ...) PRINTF_LIKE(3);

void studio_ask(studio *app, dialog question);

/// Goes to a mode, or says why it cannot.
void studio_set_mode(studio *app, view_mode mode);

/// Of the land on the screen; NULL if there is none.
const esk_stream *studio_stream(const studio *app);

/// About how many metres a point of the stage covers, at the camera's focus.
double studio_point_size(const studio *app);

#endif
