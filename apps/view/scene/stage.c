#include "stage.h"

#include "forest.h"
#include "towns.h"

#include <stdlib.h>

/// From high up land is drawn this many times as far as the camera is high, but for no more than this many of the
/// coarsest chunks.
#define REACH_IN_ALTITUDES 9.0
#define MOST_ROOTS_AWAY 7.0

esk_status stage_create(workshop *shop, const esk_world *world, const esk_edits *edits, const land_options *options,
                        stage **made, esk_error *error) {
    land *on;
    *made = NULL;
    SCENE_TRY(land_create(world, edits, options, &on, error));
    if (!(*made = calloc(1, sizeof **made))) {
        land_let_go(on);
        return out_of_memory(error);
    }
    (*made)->commission = (commission){shop, on, edits};
    (*made)->forest.kind = &forest_plots, (*made)->towns.kind = &town_plots;
    return ESK_OK;
}

void stage_destroy(stage *destroyed) {
    if (!destroyed)
        return;
    esk_stream_poll(destroyed->commission.land->stream, NULL, 0, NULL);
    tiles_close(&destroyed->tiles);
    plots_close(&destroyed->forest);
    plots_close(&destroyed->towns);
    land_let_go(destroyed->commission.land);
    free(destroyed);
}

/// A block is observed from its nearest point, as if from higher up, so that no land is made beside it.
static esk_observer observer_at(const land *on, const double eye[3]) {
    const double *extent = esk_world_describe(on->world)->extent;
    const double x = on->is_cut_out ? clamp(eye[0], -extent[0] / 2, extent[0] / 2) : within_world(eye[0]);
    const double y = on->is_cut_out ? clamp(eye[1], -extent[1] / 2, extent[1] / 2) : within_world(eye[1]);
    esk_ground ground;
    const double above = eye[2] - (esk_stream_ground(on->stream, x, y, &ground) ? ground.height : 0);
    const double altitude = within_world(hypot(fmax(above, 0), hypot(eye[0] - x, eye[1] - y)));
    if (on->is_cut_out)
        return (esk_observer){x, y, 0.75 * on->reach, altitude};
    const double most = MOST_ROOTS_AWAY * land_chunk_width(on, on->top_level);
    return (esk_observer){x, y, fmin(fmax(on->reach, REACH_IN_ALTITUDES * altitude), most), altitude};
}

esk_status stage_poll(stage *of, const double eye[3], const false_colors *falsely, atlas *slots, esk_error *error) {
    land *on = of->commission.land;
    const esk_layer *layer = esk_world_find_layer(on->world, falsely->layer, NULL);
    const bool can_show = layer && layer->kind != ESK_KIND_FEATURES;
    esk_status status = tiles_recolor(&of->tiles, &of->commission, can_show ? falsely : &(false_colors){0}, error);
    of->began = of->began > 0 ? of->began : wall_seconds();
    of->observer = observer_at(on, eye);
    keep_failure(&status, esk_stream_poll(on->stream, &of->observer, 1, error));
    workshop_attend(of->commission.shop, on);
    keep_failure(&status, tiles_follow(&of->tiles, &of->commission, slots, error));
    // Chunks that have just come may show the ground to be nearer, and so call for more.
    of->pending = esk_stream_describe(on->stream).pending + (esk_stream_event_at(on->stream, 0) != NULL);
    return status;
}

size_t stage_unfinished(const stage *of) {
    return of->pending + of->tiles.unfinished + of->forest.unfinished + of->towns.unfinished;
}
