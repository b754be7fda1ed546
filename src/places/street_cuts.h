// A street plan between its cutting and its drawing. Every side of a part lies on a straight line of road, which keeps
// the junctions along it.
#ifndef ESK_PLACES_STREET_CUTS_H
#define ESK_PLACES_STREET_CUTS_H

#include "base/dice.h"
#include "places/street_plan.h"

typedef struct esk_plan_junction {
    esk_xy at;
    double along;        ///< Grows along its line.
    int32_t next;        ///< Further along, or -1.
    int32_t branches[2]; ///< Before it and after it, in a search tree that cutting by halves keeps shallow; or -1.
} esk_plan_junction;

typedef struct esk_plan_line {
    esk_xy from, to;
    int32_t first_junction, root_junction;
    bool is_continued; ///< The next line carries on from it, round a bend of a ring.
} esk_plan_line;

typedef struct esk_plan_part {
    esk_polygon outline;
    int32_t *lines; ///< Of its sides.
} esk_plan_part;

typedef ESK_ARRAY(esk_plan_part) esk_plan_parts;

typedef struct esk_street_plan {
    const esk_street_rules *rules;
    esk_layout *layout;
    esk_arena *arena; ///< For the cutting alone. Its pages are freed in time for the tile to use.
    esk_error *error;
    // These two are lists, which leave no old copies.
    ESK_ARRAY(esk_plan_line) lines;
    ESK_ARRAY(esk_plan_junction) junctions;
    esk_plan_parts finished;
    esk_dice dice;
} esk_street_plan;

/// Puts a finished plan's roads and lots in its layout. From street_drawing.c.
esk_status esk_lay_street_plan(const esk_street_plan *plan);

#endif
