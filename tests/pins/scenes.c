// The pins of the rest: maps, pictures, statistics, edits, records, dungeons and searches.
#include "pins.h"

#include <stdlib.h>

static const char shore[] = "peak = 30m\n"
                            "height = peak * perlin(wavelength: 150m, octaves: 4) + 6m\n"
                            "trees = scatter(on: height, spacing: 20m, density: height > 2m)";
static const char crags[] = "solid = 14m * perlin(wavelength: 30m, dims: 3) + 20m - z";

static void pin_map(const esk_world *world) {
    enum { SIDE = 90 };
    const esk_grid window = centred_grid(SIDE, 3.7);
    esk_map_style style = ESK_MAP_STYLE_DEFAULT;
    style.has_contours = true;
    uint8_t rgb[3 * SIDE * SIDE];
    must(esk_fit_map_style(world, &window, &style, &failure));
    must(esk_draw_map(world, &window, &style, rgb, &failure));
    pin_bytes(rgb, sizeof rgb);
}

static void pin_picture(const esk_world *world, int samples) {
    enum { WIDTH = 48, HEIGHT = 30, PIXELS = WIDTH * HEIGHT };
    esk_render_options view = ESK_RENDER_OPTIONS_DEFAULT;
    view.width = WIDTH, view.height = HEIGHT, view.samples = samples, view.reach = 600;
    view.eye = (esk_vector){10, 20, 50}, view.yaw = 40, view.pitch = -8;
    esk_renderer *renderer;
    must(esk_renderer_create(world, &view, NULL, &renderer, &failure));
    must(esk_renderer_draw(renderer, NULL, &failure));
    float light[3 * PIXELS], depths[PIXELS];
    uint8_t classes[PIXELS];
    esk_renderer_light(renderer, light);
    esk_first_hits hits = ESK_FIRST_HITS_DEFAULT;
    hits.depths = depths, hits.classes = classes;
    must(esk_renderer_first_hits(renderer, &hits, NULL, &failure));
    pin_floats(light, COUNT(light)), pin_floats(depths, PIXELS), pin_bytes(classes, PIXELS);
    esk_renderer_destroy(renderer);
}

static void pin_draft(const esk_world *world) {
    pin_picture(world, 0);
}

static void pin_traced(const esk_world *world) {
    pin_picture(world, 2);
}

static void pin_figures(const esk_world *world) {
    const esk_grid window = centred_grid(129, 4);
    esk_appraisal *appraisal;
    must(esk_appraise(world, &window, &appraisal, &failure));
    for (size_t n = 0; esk_figure_at(n); n++) {
        double value;
        must(esk_appraisal_figure(appraisal, esk_figure_at(n)->name, &value, &failure));
        pin_number(value);
    }
    esk_appraisal_destroy(appraisal);
}

/// A save, and a chunk of the world that it gives.
static void pin_edits(const esk_world *world) {
    enum { ROOM = 1 << 17 };
    esk_edits *edits;
    must(esk_edits_create(world, &edits, &failure));
    for (esk_edit_kind kind = ESK_EDIT_RAISE; kind <= ESK_EDIT_FLATTEN; kind++) {
        esk_edit edit = ESK_EDIT_DEFAULT;
        edit.kind = kind, edit.is_square = kind == ESK_EDIT_DIG;
        edit.x = 30.0 * (int)kind, edit.y = 40.1, edit.dx = 25, edit.dy = 13, edit.dz = 2, edit.radius = 17,
        edit.amount = 3;
        must(esk_edits_add(edits, &edit, &failure));
    }
    uint8_t *bytes = room_for(ROOM, 1);
    pin_bytes(bytes, esk_edits_save(edits, 0, bytes, ROOM));

    esk_world *edited;
    must(esk_edited_world(edits, &edited, &failure));
    esk_chunk_options options = ESK_CHUNK_OPTIONS_DEFAULT;
    options.layers = &(esk_chunk_choice){"trees", 0}, options.layer_count = 1;
    const esk_chunk *chunk;
    must(esk_chunk_make(edited, &options, (esk_chunk_key){0, 0, 0}, &chunk, &failure));
    pin_bytes(bytes, esk_chunk_encode(chunk, 0, bytes, ROOM));
    pin_bytes(bytes, esk_chunk_encode(chunk, 0.01, bytes, ROOM));
    esk_chunk_let_go(chunk);
    esk_world_destroy(edited);
    esk_edits_destroy(edits);
    free(bytes);
}

static esk_status pin_received(void *user, const void *bytes, size_t size, esk_error *error) {
    (void)user, (void)error;
    pin_bytes(bytes, size);
    return ESK_OK;
}

static void pin_pieces(const esk_world *world) {
    const esk_receiver receiver = {pin_received, NULL};
    must(esk_write_catalog(world, receiver, &failure));
    for (int part = 0; part < 2; part++)
        must(esk_write_piece(world, (esk_piece_key){part, 1, 0, 0}, NULL, receiver, &failure));
}

static void pin_search(const esk_world *world) {
    const esk_grid window = centred_grid(33, 12);
    esk_search_options options = ESK_SEARCH_OPTIONS_DEFAULT;
    options.goals = (const char *[]){"land_pct = 60..70", "max walkable_pct"}, options.goal_count = 2;
    options.varied = (const char *[]){"peak = 10m..90m"}, options.varied_count = 1;
    options.budget = 32;
    esk_findings *findings;
    must(esk_search(world, &window, &options, &findings, &failure));
    pin_text(findings->items->recipe);
    esk_findings_destroy(findings);
}

static void pin_dungeons(void) {
    esk_dungeon_options options = ESK_DUNGEON_OPTIONS_DEFAULT;
    for (options.style = ESK_DUNGEON_ROOMS; esk_dungeon_style_name(options.style); options.style++) {
        if (!begin_pin("dungeon", esk_dungeon_style_name(options.style)))
            continue;
        esk_dungeon *dungeon;
        must(esk_dungeon_create(&options, &dungeon, &failure));
        pin_bytes(dungeon->plan.cells, (size_t)options.width * (size_t)options.height);
        esk_dungeon_destroy(dungeon);
        end_pin();
    }
}

void pin_scenes(void) {
    static const struct {
        const char *name, *recipe;
        void (*pin)(const esk_world *world);
    } scenes[] = {
        {"map", shore, pin_map},         {"draft", shore, pin_draft},
        {"traced", shore, pin_traced},   {"traced volume", crags, pin_traced},
        {"figures", shore, pin_figures}, {"edits", shore, pin_edits},
        {"pieces", shore, pin_pieces},   {"search", shore, pin_search},
    };
    for (size_t n = 0; n < COUNT(scenes); n++) {
        if (!begin_pin("scene", scenes[n].name))
            continue;
        esk_world *world = world_of(scenes[n].recipe);
        scenes[n].pin(world);
        esk_world_destroy(world);
        end_pin();
    }
    pin_dungeons();
}
