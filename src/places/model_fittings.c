// What a bay of a wall can become: windows, doors, balconies and shop fronts.
#include "places/model_house.h"

/// The rise and the tread of a doorstep, in metres, and the most that a door has.
#define DOORSTEP_RISE 0.22
#define DOORSTEP_TREAD 0.28
enum { MOST_DOORSTEPS = 5 };

/// From the wall at `back` to `out`, where it is at `front`. It faces up if `left` is less than `right`.
static void sketch_shelf(esk_sketch *sketch, const esk_wall *wall, double left, double right, double back, double front,
                         double out, esk_coat coat) {
    if (!esk_sketch_counted(sketch, 4))
        esk_sketch_quad(sketch, esk_on_wall(wall, left, front, out), esk_on_wall(wall, right, front, out),
                        esk_on_wall(wall, right, back, 0), esk_on_wall(wall, left, back, 0), coat);
}

void esk_sketch_block(esk_sketch *sketch, const esk_wall *wall, esk_panel panel, double out, esk_coat coat) {
    const esk_vertex in = {-wall->out.x, -wall->out.y, 0}, back = {-wall->along.x, -wall->along.y, 0};
    const esk_panel end = {0, out, panel.bottom, panel.top};
    esk_sketch_panel(sketch, wall, panel, out, coat);
    esk_sketch_panel(sketch, &(esk_wall){esk_on_wall(wall, panel.left, 0, 0), wall->out, back, out}, end, 0, coat);
    esk_sketch_panel(sketch, &(esk_wall){esk_on_wall(wall, panel.right, 0, out), in, wall->along, out}, end, 0, coat);
    sketch_shelf(sketch, wall, panel.left, panel.right, panel.top, panel.top, out, coat);
    if (panel.bottom > 0)
        sketch_shelf(sketch, wall, panel.right, panel.left, panel.bottom, panel.bottom, out, esk_shaded(coat, 0.8));
}

void esk_sketch_brace(esk_sketch *sketch, const esk_wall *wall, esk_panel panel, double width, double out,
                      esk_coat coat) {
    if (!esk_sketch_counted(sketch, 4))
        esk_sketch_quad(sketch, esk_on_wall(wall, panel.left - width / 2, panel.bottom, out),
                        esk_on_wall(wall, panel.left + width / 2, panel.bottom, out),
                        esk_on_wall(wall, panel.right + width / 2, panel.top, out),
                        esk_on_wall(wall, panel.right - width / 2, panel.top, out), coat);
}

void esk_sketch_arch(esk_sketch *sketch, const esk_wall *wall, esk_panel panel, double point, double out,
                     esk_coat coat) {
    const double half = (panel.right - panel.left) / 2, middle = panel.left + half, height = panel.top - panel.bottom;
    const double head = ESK_MIN(half * point, 0.9 * height), spring = panel.top - head;
    const bool is_circle = fabs(height - 2 * half) < 1e-6;
    esk_vertex corners[2 * ESK_COUNT(esk_half_circle)];
    size_t count = 0;
    for (size_t n = 0; n < ESK_COUNT(esk_half_circle); n++) {
        const double rise =
            point > 1 ? esk_half_circle[n].y * (1 - 0.2 * fabs(esk_half_circle[n].x)) : esk_half_circle[n].y;
        corners[count++] = esk_on_wall(wall, middle + half * esk_half_circle[n].x, spring + head * rise, out);
    }
    for (size_t n = 1; is_circle && n + 1 < ESK_COUNT(esk_half_circle); n++)
        corners[count++] =
            esk_on_wall(wall, middle - half * esk_half_circle[n].x, spring - head * esk_half_circle[n].y, out);
    for (size_t n = 0; !is_circle && n < 2; n++)
        corners[count++] = esk_on_wall(wall, n ? panel.right : panel.left, panel.bottom, out);
    if (half > 0.01 && height > 0.01)
        esk_sketch_face(sketch, corners, count, coat);
}

static void sketch_flowers(const esk_house *house, const esk_wall *wall, double left, double right, double z,
                           double out) {
    static const uint32_t blooms[] = {0xc83c38, 0xd4587c, 0xc83c38, 0xdc9c3c};
    const esk_coat bloom = esk_coat_of(blooms[house->key % ESK_COUNT(blooms)], ESK_FINISH_MATTE);
    esk_sketch_graded_panel(house->sketch, wall, (esk_panel){left, right, z - 0.22, z + 0.1}, out,
                            esk_coat_of(0x3c6434, ESK_FINISH_MATTE), bloom);
    sketch_shelf(house->sketch, wall, left, right, z + 0.1, z + 0.1, out, bloom);
}

void esk_sketch_window(const esk_house *house, const esk_wall *wall, esk_panel opening, uint64_t key) {
    esk_sketch *sketch = house->sketch;
    const esk_look *look = &house->look;
    const esk_coat low = esk_shaded(look->glass, 1 + (double)(key % 8) / 12), high = esk_shaded(look->glass, 0.62);
    esk_sketch_graded_panel(sketch, wall, opening, ESK_LAYER_PANE, low, high);
    if (!esk_is_near(house))
        return;
    const double middle = (opening.left + opening.right) / 2, width = opening.right - opening.left;
    const esk_panel frame = esk_panel_grown(opening, 0.08);
    esk_sketch_panel(sketch, wall, frame, ESK_LAYER_FRAME, look->frame);
    if (house->storeys > 8)
        return;
    esk_sketch_panel(sketch, wall, (esk_panel){middle - 0.03, middle + 0.03, opening.bottom, opening.top},
                     ESK_LAYER_BAR, look->frame);
    if (house->style != ESK_STYLE_MODERN) {
        const double transom = opening.bottom + 0.62 * (opening.top - opening.bottom);
        esk_sketch_panel(sketch, wall, esk_panel_around(middle, width, transom, 0.05), ESK_LAYER_BAR, look->frame);
    }
    if (look->has_shutters)
        esk_sketch_panel(sketch, wall,
                         esk_panel_around(middle, 1.9 * width + 0.16, opening.bottom, opening.top - opening.bottom),
                         ESK_LAYER_TIMBER, look->shutter);
    if (look->has_flowers && key / 8 % 3 > 0)
        sketch_flowers(house, wall, frame.left, frame.right, frame.bottom, 0.26);
    else
        esk_sketch_panel(sketch, wall, esk_panel_around(middle, width + 0.34, frame.bottom - 0.09, 0.1), ESK_LAYER_BAR,
                         look->trim);
}

static void sketch_doorsteps(const esk_house *house, const esk_wall *wall, esk_panel opening) {
    const double drop = opening.bottom - esk_ground_by(house, wall, (opening.left + opening.right) / 2);
    const int steps = (int)esk_clamp(drop / DOORSTEP_RISE + 1, 1, MOST_DOORSTEPS);
    for (int n = 0; n < steps; n++) {
        const double top = opening.bottom - n * DOORSTEP_RISE,
                     bottom = n + 1 < steps ? top - DOORSTEP_RISE : -house->base;
        if (top > bottom + 0.02 && bottom >= -house->base)
            esk_sketch_block(house->sketch, wall, (esk_panel){opening.left - 0.25, opening.right + 0.25, bottom, top},
                             0.2 + (n + 1) * DOORSTEP_TREAD, esk_shaded(house->look.plinth, 1.1));
    }
}

void esk_sketch_door(const esk_house *house, const esk_wall *wall, esk_panel opening) {
    esk_sketch *sketch = house->sketch;
    const esk_look *look = &house->look;
    esk_sketch_graded_panel(sketch, wall, opening, ESK_LAYER_BAR, look->door, esk_shaded(look->door, 0.8));
    if (!esk_is_near(house))
        return;
    const double middle = (opening.left + opening.right) / 2, width = opening.right - opening.left;
    esk_sketch_panel(sketch, wall,
                     esk_panel_around(middle, width + 0.3, opening.bottom, opening.top - opening.bottom + 0.15),
                     ESK_LAYER_PANE, look->trim);
    esk_sketch_panel(sketch, wall, esk_panel_around(middle, 0.55 * width, opening.top - 0.65, 0.45),
                     ESK_LAYER_BAR + 0.02, look->glass);
    if (house->key % 3 == 0 && house->height > opening.top + 1)
        esk_sketch_block(sketch, wall, esk_panel_around(middle, width + 0.7, opening.top + 0.15, 0.12), 0.6,
                         look->roof);
    sketch_doorsteps(house, wall, opening);
}

void esk_sketch_arched_door(const esk_house *house, const esk_wall *wall, esk_panel opening) {
    const esk_coat oak = esk_coat_of(0x54392a, ESK_FINISH_WOOD);
    const double point = house->kind == ESK_BUILDING_CHURCH ? 1.35 : 1, middle = (opening.left + opening.right) / 2;
    esk_sketch_arch(house->sketch, wall, opening, point, ESK_LAYER_BAR, oak);
    if (!esk_is_near(house))
        return;
    esk_sketch_arch(house->sketch, wall,
                    (esk_panel){opening.left - 0.35, opening.right + 0.35, opening.bottom, opening.top + 0.4}, point,
                    ESK_LAYER_PANE, house->look.trim);
    esk_sketch_panel(house->sketch, wall, (esk_panel){middle - 0.03, middle + 0.03, opening.bottom, opening.top - 0.05},
                     ESK_LAYER_BAR + 0.02, esk_shaded(oak, 0.5));
    sketch_doorsteps(house, wall, opening);
}

void esk_sketch_barn_door(const esk_house *house, const esk_wall *wall, esk_panel opening) {
    esk_sketch *sketch = house->sketch;
    const esk_coat trim = house->look.trim;
    const double middle = (opening.left + opening.right) / 2;
    esk_sketch_panel(sketch, wall, esk_panel_grown(opening, 0.16), ESK_LAYER_PANE, trim);
    for (int leaf = 0; leaf < 2; leaf++) {
        const esk_panel part = {leaf ? middle + 0.08 : opening.left, leaf ? opening.right : middle - 0.08,
                                opening.bottom, opening.top};
        esk_sketch_panel(sketch, wall, part, ESK_LAYER_BAR, house->look.door);
        if (!esk_is_near(house))
            continue;
        esk_sketch_brace(sketch, wall, part, 0.16, ESK_LAYER_BAR + 0.02, trim);
        esk_sketch_brace(sketch, wall, (esk_panel){part.right, part.left, part.bottom, part.top}, 0.16,
                         ESK_LAYER_BAR + 0.02, trim);
    }
}

/// Seen from both sides.
static void sketch_screen(esk_sketch *sketch, const esk_wall *rail, esk_panel panel, esk_coat coat) {
    const esk_wall reverse = {
        rail->start, {-rail->along.x, -rail->along.y, 0}, {-rail->out.x, -rail->out.y, 0}, rail->length};
    esk_sketch_panel(sketch, rail, panel, 0, coat);
    esk_sketch_panel(sketch, &reverse, (esk_panel){-panel.right, -panel.left, panel.bottom, panel.top}, 0, coat);
}

void esk_sketch_balcony(const esk_house *house, const esk_wall *wall, esk_panel panel) {
    esk_sketch *sketch = house->sketch;
    const esk_look *look = &house->look;
    const double depth = house->style == ESK_STYLE_OLD_TOWN ? 0.6 : 1.1;
    if (house->style == ESK_STYLE_MODERN || !esk_is_near(house)) {
        const esk_coat face = house->style == ESK_STYLE_MODERN && house->key % 3 == 0 ? look->shutter : look->trim;
        esk_sketch_block(sketch, wall, (esk_panel){panel.left, panel.right, panel.bottom - 0.15, panel.top}, depth,
                         face);
        return;
    }
    const esk_coat coat = look->has_gallery ? esk_shaded(look->wall, 1.2) : esk_coat_of(0x34363a, ESK_FINISH_METAL);
    esk_sketch_block(sketch, wall, (esk_panel){panel.left, panel.right, panel.bottom - 0.15, panel.bottom}, depth,
                     look->trim);
    const esk_vertex ends[] = {esk_on_wall(wall, panel.left, 0, 0), esk_on_wall(wall, panel.left, 0, depth),
                               esk_on_wall(wall, panel.right, 0, depth), esk_on_wall(wall, panel.right, 0, 0)};
    for (size_t side = 0; side < 3; side++) {
        const esk_wall rail = esk_wall_between(esk_xy_of(ends[side]), esk_xy_of(ends[side + 1]));
        const int posts = (int)ESK_MIN(rail.length / 0.36, 40);
        sketch_screen(sketch, &rail, (esk_panel){0, rail.length, panel.top - 0.08, panel.top}, coat);
        for (int n = 0; n < posts; n++)
            sketch_screen(sketch, &rail,
                          esk_panel_around(rail.length * (n + 0.5) / posts, look->has_gallery ? 0.24 : 0.05,
                                           panel.bottom, panel.top - panel.bottom - 0.08),
                          coat);
    }
    if (look->has_gallery) {
        const esk_wall rail = {esk_on_wall(wall, 0, 0, depth), wall->along, wall->out, wall->length};
        sketch_flowers(house, &rail, panel.left + 0.2, panel.right - 0.2, panel.top - 0.08, 0.15);
    }
}

static void sketch_awning(esk_sketch *sketch, const esk_wall *wall, esk_panel under, esk_coat coat, bool is_striped) {
    const int stripes = is_striped ? 2 * (int)esk_clamp((under.right - under.left) / 0.9, 1, 12) + 1 : 1;
    const double width = (under.right - under.left) / stripes, front = under.top - 0.45;
    sketch_shelf(sketch, wall, under.right, under.left, under.top, front, 1.1, esk_shaded(coat, 0.8));
    for (int n = 0; n < stripes; n++) {
        const esk_coat stripe = n % 2 ? esk_coat_of(0xeee8da, ESK_FINISH_MATTE) : coat;
        const double left = under.left + n * width;
        sketch_shelf(sketch, wall, left, left + width, under.top, front, 1.1, stripe);
        esk_sketch_panel(sketch, wall, (esk_panel){left, left + width, front - 0.16, front}, 1.1, stripe);
    }
}

void esk_sketch_shop_front(const esk_house *house, const esk_wall *wall, double height) {
    static const uint32_t paints[] = {0x2c5440, 0x8c2c2a, 0x2c4468, 0x34302e, 0xc08a30, 0x38747c};
    esk_sketch *sketch = house->sketch;
    const int shops = (int)esk_clamp(wall->length / 6.5, 1, 12);
    const double head = ESK_MIN(height - 0.6, 3.2);
    for (int shop = 0; shop < shops; shop++) {
        const uint64_t key = esk_draw(house->key, 50 + (uint64_t)shop);
        const esk_coat paint = esk_coat_of(paints[key % ESK_COUNT(paints)], ESK_FINISH_WOOD);
        const double left = esk_bay_along(wall, shops, shop) + 0.1, right = esk_bay_along(wall, shops, shop + 1) - 0.1;
        const int panes = (int)esk_clamp((right - left) / 1.4, 2, 6), door = (int)(key / 8 % (uint64_t)panes);
        const double pane = (right - left - 0.2) / panes;
        esk_sketch_panel(sketch, wall, (esk_panel){left, right, 0, head + 0.55}, ESK_LAYER_PANE, paint);
        for (int n = 0; n < panes; n++)
            esk_sketch_graded_panel(
                sketch, wall,
                (esk_panel){left + 0.17 + n * pane, left + 0.03 + (n + 1) * pane, n == door ? 0.12 : 0.65, head - 0.1},
                ESK_LAYER_PANE + 0.05, esk_coat_of(n == door ? 0x4c5860 : 0x94a4a4, ESK_FINISH_GLASS),
                house->look.glass);
        if (!esk_is_near(house))
            continue;
        for (int word = -1; word <= 1; word++) // Lettering, as it looks from across the street.
            esk_sketch_panel(sketch, wall,
                             esk_panel_around((left + right) / 2 + 0.6 * word * pane,
                                              pane * esk_vary(key, (uint64_t)word, 0.3, 0.52), head + 0.18, 0.2),
                             ESK_LAYER_BAR, esk_coat_of(0xe8d8a8, ESK_FINISH_MATTE));
        if (esk_happens(key, 2, 0.65))
            sketch_awning(sketch, wall, (esk_panel){left, right, 0, head + 0.08}, esk_shaded(paint, 1.3),
                          esk_happens(key, 3, 0.6));
    }
}
