// What a drag on the land does, besides moving the camera: brushes, a line for the profile, and an area to export.
#ifndef VIEW_TOOLS_H
#define VIEW_TOOLS_H

#include "pose.h"
#include "ui/ui.h"

typedef struct studio studio;

typedef enum tool {
    TOOL_NONE,
    TOOL_RAISE,
    TOOL_LOWER,
    TOOL_FLATTEN,
    TOOL_DIG,
    TOOL_PROFILE,
    TOOL_AREA,
} tool;

typedef struct toolbox {
    tool chosen;
    double radius;   ///< Of a brush, in metres.
    double strength; ///< From 0 to 1.
    double softness; ///< As for an edit.

    bool is_stroking;
    esk_vector start, last_dab;
    double last_time;
} toolbox;

static inline bool is_brush(tool chosen) {
    return chosen >= TOOL_RAISE && chosen <= TOOL_DIG;
}

/// Takes a tool up, or puts it down if it is in hand. A brush's first size suits the view.
void choose_tool(studio *app, tool chosen);

/// Does nothing unless a brush is in hand.
void resize_brush(toolbox *tools, double factor);

/// Follows the left button on the stage.
void use_tool(studio *app, const ui_touch *touch);

#endif
