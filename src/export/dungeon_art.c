#include "export/dungeon_art.h"

#include "base/hash.h"
#include "export/outlines.h"
#include "formats/sprites.h"

#define PLAN_PAPER 0xefe5cdU
#define PLAN_FLOOR 0xfdfaf0U
#define PLAN_ROCK 0xd3c6a8U
#define PLAN_INK 0x261e18U
#define PLAN_WOOD 0xc08a4cU
#define WAY_IN_COLOR 0x2f7a48U
#define WAY_OUT_COLOR 0xb03a2aU

/// With fewer pixels a cell, or more cells, the rock is solid ink and the floor is bare.
#define LEAST_DETAILED_CELL 8
#define MOST_DETAILED_CELLS 160000

/// In cells: between tufts of hatching, and how far from the floor their middles may be.
#define HATCH_SPACING 0.55
#define HATCH_REACH 0.72

typedef struct plan_drawing {
    esk_artwork *art;
    const esk_dungeon *dungeon;
    double cell;
    esk_value_sheet open; ///< Above a half for floor.
    esk_outline_style style;
} plan_drawing;

/// From cells to pixels.
static esk_xy spot_on_plan(const plan_drawing *plan, double x, double y) {
    return (esk_xy){(x + ESK_PLAN_MARGIN) * plan->cell, (y + ESK_PLAN_MARGIN) * plan->cell};
}

static esk_frame frame_on_plan(const plan_drawing *plan, double x, double y, double half_width, double half_height) {
    const esk_xy low = spot_on_plan(plan, x - half_width, y - half_height);
    const esk_xy high = spot_on_plan(plan, x + half_width, y + half_height);
    return (esk_frame){low.x, low.y, high.x, high.y};
}

static void trace_on_plan(const plan_drawing *plan, double from_x, double from_y, double to_x, double to_y) {
    esk_move_to(plan->art, spot_on_plan(plan, from_x, from_y));
    esk_line_to(plan->art, spot_on_plan(plan, to_x, to_y));
}

static bool is_open_cell(const plan_drawing *plan, int x, int y) {
    const esk_floor_plan *cells = &plan->dungeon->plan;
    return x >= 0 && x < cells->width && y >= 0 && y < cells->height && cells->cells[y * cells->width + x];
}

static double distance_to_floor(const plan_drawing *plan, esk_xy at) {
    double least = 1;
    for (int y = (int)floor(at.y) - 1; y <= (int)floor(at.y) + 1; y++)
        for (int x = (int)floor(at.x) - 1; x <= (int)floor(at.x) + 1; x++)
            if (is_open_cell(plan, x, y))
                least = fmin(least, esk_xy_length((esk_xy){fmax(fabs(at.x - x - 0.5) - 0.5, 0),
                                                           fmax(fabs(at.y - y - 0.5) - 0.5, 0)}));
    return least;
}

/// A few parallel strokes on a patch of their own, which hides those under it so that the tufts interlock.
static void draw_hatch_tuft(const plan_drawing *plan, esk_xy middle, uint64_t key) {
    const esk_xy along = esk_xy_scaled(esk_xy_at_angle(180 * esk_unit_interval(key)), 0.36 * plan->cell);
    const esk_xy across = esk_xy_left(along);
    esk_begin_mark(plan->art, esk_fill_pen(PLAN_ROCK, 1));
    esk_trace_oval(plan->art, middle, 0.37 * plan->cell, 0.37 * plan->cell);
    esk_begin_mark(plan->art, esk_line_pen(PLAN_INK, 0.85F, 0.045 * plan->cell));
    for (uint64_t n = 0; n < 4; n++) {
        const esk_xy centre = esk_xy_moved(middle, across, ((double)n - 1.5) * 0.46);
        esk_move_to(plan->art, esk_xy_moved(centre, along, -0.75 - 0.3 * esk_unit_interval(esk_draw(key, n))));
        esk_line_to(plan->art, esk_xy_moved(centre, along, 0.75 + 0.3 * esk_unit_interval(esk_draw(~key, n))));
    }
}

/// In three passes over a lattice, so that no side of a tuft is always the hidden one.
static void hatch_rock(const plan_drawing *plan) {
    const int columns = (int)(plan->open.width / HATCH_SPACING) + 1,
              rows = (int)(plan->open.height / HATCH_SPACING) + 1;
    for (uint64_t pass = 0; pass < 3; pass++)
        for (int n = 0; n < columns * rows; n++) {
            const uint64_t key = esk_draw(plan->dungeon->options->seed, (uint64_t)n);
            const int row = n / columns;
            const esk_xy at = {(n % columns + 0.4 * esk_unit_interval(esk_draw(key, 8))) * HATCH_SPACING,
                               (row + 0.4 * esk_unit_interval(esk_draw(key, 9))) * HATCH_SPACING};
            if (key % 3 != pass || distance_to_floor(plan, at) > HATCH_REACH)
                continue;
            bool is_by_rock = false;
            for (int corner = 0; corner < 4; corner++)
                is_by_rock |= !is_open_cell(plan, (int)floor(at.x + (corner & 1 ? 0.4 : -0.4)),
                                            (int)floor(at.y + (corner & 2 ? 0.4 : -0.4)));
            if (is_by_rock)
                draw_hatch_tuft(plan, spot_on_plan(plan, at.x, at.y), key);
        }
}

static void outline_floor(const plan_drawing *plan, esk_pen pen) {
    esk_begin_mark(plan->art, pen);
    esk_trace_outlines(plan->art, &plan->open, 0.5F, plan->style);
}

/// A grid between open cells, and here and there a pebble.
static void pave_floor(const plan_drawing *plan) {
    const uint64_t rarity = plan->style == ESK_OUTLINE_SQUARE ? 30 : 7;
    for (int y = 0; y < plan->open.height; y++) {
        esk_begin_mark(plan->art, esk_line_pen(PLAN_INK, 0.2F, 0.04 * plan->cell));
        for (int x = 0; x < plan->open.width; x++) {
            if (is_open_cell(plan, x, y) && is_open_cell(plan, x + 1, y))
                trace_on_plan(plan, x + 1, y + 0.12, x + 1, y + 0.88);
            if (is_open_cell(plan, x, y) && is_open_cell(plan, x, y + 1))
                trace_on_plan(plan, x + 0.12, y + 1, x + 0.88, y + 1);
        }
        esk_begin_mark(plan->art,
                       (esk_pen){.fill = {PLAN_ROCK, 1}, .line = {PLAN_INK, 0.7F}, .width = 0.04 * plan->cell});
        for (int x = 0, cell = y * plan->open.width; x < plan->open.width; x++, cell++) {
            const uint64_t key = esk_draw(~plan->dungeon->options->seed, (uint64_t)cell);
            const double size = (0.05 + 0.08 * esk_unit_interval(key)) * plan->cell;
            if (plan->dungeon->plan.cells[cell] == ESK_CELL_FLOOR && key % rarity == 0)
                esk_trace_oval(plan->art,
                               spot_on_plan(plan, x + 0.3 + 0.4 * esk_unit_interval(esk_draw(key, 0)),
                                            y + 0.3 + 0.4 * esk_unit_interval(esk_draw(key, 1))),
                               size, 0.75 * size);
        }
    }
}

static void draw_door(const plan_drawing *plan, double x, double y, bool is_side_door, bool is_open) {
    const double wide = is_side_door ? 0 : 1, tall = 1 - wide;
    esk_begin_mark(plan->art, esk_fill_pen(PLAN_INK, 1));
    for (int side = -1; side <= 1; side += 2)
        esk_trace_frame(plan->art, frame_on_plan(plan, x + 0.4 * side * wide, y + 0.4 * side * tall, 0.1, 0.1));
    if (is_open)
        return;
    esk_begin_mark(plan->art, (esk_pen){.fill = {PLAN_WOOD, 1}, .line = {PLAN_INK, 1}, .width = 0.07 * plan->cell});
    esk_trace_frame(plan->art, frame_on_plan(plan, x, y, 0.16 + 0.16 * wide, 0.16 + 0.16 * tall));
}

/// Steps in a disc. They narrow as they go down: towards the top for the way in, and the bottom for the way out.
static void draw_stairs(const plan_drawing *plan, double x, double y, double radius, bool is_way_in) {
    esk_begin_mark(plan->art, (esk_pen){.fill = {is_way_in ? WAY_IN_COLOR : WAY_OUT_COLOR, 1},
                                        .line = {PLAN_INK, 1},
                                        .width = 0.07 * plan->cell});
    esk_trace_oval(plan->art, spot_on_plan(plan, x, y), radius * plan->cell, radius * plan->cell);
    esk_begin_mark(plan->art, esk_line_pen(PLAN_FLOOR, 1, 0.15 * radius * plan->cell));
    for (int n = 0; n < 4; n++) {
        const double down = radius * (0.31 * n - 0.42) * (is_way_in ? -1 : 1), half = radius * (0.56 - 0.15 * n);
        trace_on_plan(plan, x - half, y + down, x + half, y + down);
    }
}

static void furnish_plan(const plan_drawing *plan) {
    const esk_floor_plan *cells = &plan->dungeon->plan;
    for (int y = 0, n = 0; y < cells->height; y++)
        for (int x = 0; x < cells->width; x++, n++) {
            const uint8_t cell = cells->cells[n];
            if (cell == ESK_CELL_DOOR || cell == ESK_CELL_OPEN_DOOR)
                draw_door(plan, x + 0.5, y + 0.5, esk_is_side_door(cells, x, y), cell == ESK_CELL_OPEN_DOOR);
            if (cell == ESK_CELL_ENTRANCE || cell == ESK_CELL_EXIT)
                draw_stairs(plan, x + 0.5, y + 0.5, fmax(0.8, 6 / plan->cell), cell == ESK_CELL_ENTRANCE);
        }
}

esk_page esk_draw_dungeon(const esk_dungeon *dungeon, int cell, esk_artwork *art) {
    const int width = dungeon->plan.width, height = dungeon->plan.height;
    const bool is_detailed = cell >= LEAST_DETAILED_CELL && width * height <= MOST_DETAILED_CELLS;
    const bool is_rough = dungeon->options->style == ESK_DUNGEON_CAVES && is_detailed;
    const esk_page page = {(width + 2 * ESK_PLAN_MARGIN) * cell, (height + 2 * ESK_PLAN_MARGIN) * cell,
                           is_detailed ? PLAN_PAPER : PLAN_INK};
    float *open = esk_arena_take(art->arena, (size_t)width * (size_t)height, sizeof *open, art->error);
    if (!open) {
        art->status = ESK_ERROR_MEMORY;
        return page;
    }
    for (int n = 0; n < width * height; n++) { // A cave's walls wander, since its values differ.
        const float margin = is_rough ? 0.12F + 0.38F * (float)esk_unit_interval(esk_mix((uint64_t)n)) : 0.5F;
        open[n] = dungeon->plan.cells[n] ? 0.5F + 1.3F * margin : 0.5F - margin;
    }
    plan_drawing plan = {
        art, dungeon, cell, {open, width, height, {0, 0}, cell}, is_rough ? ESK_OUTLINE_ROUND : ESK_OUTLINE_SQUARE};
    plan.open.origin = spot_on_plan(&plan, 0.5, 0.5);
    if (is_detailed) {
        esk_begin_mark(art, (esk_pen){.fill = {0xb89a62, 0.22F}, .grain = 7.0 * cell});
        esk_trace_frame(art, (esk_frame){0, 0, page.width, page.height});
        hatch_rock(&plan);
    }
    outline_floor(&plan, esk_fill_pen(PLAN_FLOOR, 1));
    if (is_detailed) {
        pave_floor(&plan);
        plan_drawing shadow = plan;
        shadow.open.origin = spot_on_plan(&plan, 0.62, 0.62);
        outline_floor(&shadow, esk_line_pen(0x50402c, 0.2F, 0.3 * cell));
        outline_floor(&plan, esk_line_pen(PLAN_INK, 1, 0.16 * cell));
    }
    furnish_plan(&plan);
    return page;
}

/// Courses of stones, each a shade of its own, with the mortar showing between.
static void lay_stones(esk_artwork *art, int tile, uint32_t mortar, uint32_t stone, int across, int courses) {
    const double left = tile * ESK_SPRITE_SIDE, right = left + ESK_SPRITE_SIDE;
    const double width = (double)ESK_SPRITE_SIDE / across, height = (double)ESK_SPRITE_SIDE / courses;
    esk_begin_mark(art, esk_fill_pen(mortar, 1));
    esk_trace_frame(art, (esk_frame){left, 0, right, ESK_SPRITE_SIDE});
    for (int course = 0; course < courses; course++)
        for (int n = 0; n <= across; n++) {
            const double x = left + (n - course % 2 * 0.5) * width;
            const double shade = esk_unit_interval(esk_draw((uint64_t)course, (uint64_t)(n % across)));
            if (x >= right)
                continue;
            esk_begin_mark(art, esk_fill_pen(stone, (float)(0.6 + 0.4 * shade)));
            esk_trace_frame(art, (esk_frame){fmax(x, left), course * height, fmin(x + width - 1, right),
                                             (course + 1) * height - 1});
        }
}

esk_page esk_draw_dungeon_tiles(esk_artwork *art) {
    const plan_drawing sheet = {.art = art, .cell = ESK_SPRITE_SIDE};
    for (int tile = 0; tile < ESK_DUNGEON_TILES; tile++) {
        const double x = tile + 0.5 - ESK_PLAN_MARGIN, y = 0.5 - ESK_PLAN_MARGIN;
        const bool is_stairs = tile == ESK_CELL_ENTRANCE || tile == ESK_CELL_EXIT;
        if (tile == ESK_CELL_WALL)
            lay_stones(art, tile, 0x1e1b24, 0x26232e, 1, 2);
        else if (tile == ESK_TILE_WALL_FACE)
            lay_stones(art, tile, 0x26232e, 0x5c5668, 2, 4);
        else if (tile == ESK_CELL_FLOOR || is_stairs)
            lay_stones(art, tile, 0xa89c84, 0xd2c8b0, 2, 2);
        else
            lay_stones(art, tile, 0x94866c, 0xbcae90, 4, 4);
        if (is_stairs)
            draw_stairs(&sheet, x, y, 0.44, tile == ESK_CELL_ENTRANCE);
    }
    static const int doors[] = {ESK_CELL_DOOR, ESK_CELL_OPEN_DOOR, ESK_TILE_SIDE_DOOR};
    for (size_t n = 0; n < ESK_COUNT(doors); n++)
        draw_door(&sheet, doors[n] + 0.5 - ESK_PLAN_MARGIN, 0.5 - ESK_PLAN_MARGIN, doors[n] == ESK_TILE_SIDE_DOOR,
                  doors[n] == ESK_CELL_OPEN_DOOR);
    return (esk_page){ESK_DUNGEON_TILES * ESK_SPRITE_SIDE, ESK_SPRITE_SIDE, 0};
}
