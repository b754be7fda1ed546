// A road knows nothing of those that it meets. Its ends are round and plain, so that any that share a vertex make a
// junction; and the better road lies a little higher, so that no two flicker.
#include "places/model_ribbon.h"

/// However long a road is, it has no more dashes or cobbles than this.
#define MOST_ROAD_MARKS 20000

/// In metres: how far paint lies above paving, a kerb's height, and how far a road's edges go down into the ground.
#define PAINT_LIFT 0.02
#define KERB_HEIGHT 0.1
#define ROAD_SKIRT 0.6

/// The least widths with footways, in metres. A highway so wide is an avenue in a town.
#define NARROWEST_KERBED_STREET 7
#define NARROWEST_AVENUE 16

/// Kerbs and paint keep this many metres from a street's ends, in case an avenue crosses there.
#define AVENUE_CLEARANCE 9

typedef struct road_surface {
    esk_ribbon ribbon;
    uint64_t key;
    esk_road_class class;
    esk_paving paving;
    double half;    ///< Of the width that is driven on.
    double footway; ///< The width of each, beyond that.
    bool is_bridge;
    esk_coat coat;
} road_surface;

/// A half disc of paving, with a skirt.
static void round_road_end(road_surface *road, bool is_last) {
    esk_sketch *sketch = road->ribbon.sketch;
    const esk_station end = esk_station_at(&road->ribbon, is_last ? road->ribbon.length : 0);
    const double radius = is_last ? road->half : -road->half;
    esk_vertex rim[ESK_COUNT(esk_half_circle)], foot[ESK_COUNT(esk_half_circle)];
    for (size_t n = 0; n < ESK_COUNT(esk_half_circle); n++) {
        rim[n] = esk_along(esk_beside(end, radius * esk_half_circle[n].x, 0), esk_onward_from(end),
                           radius * esk_half_circle[n].y);
        foot[n] = esk_raised(esk_vertex_between(end.at, rim[n], 1 + ROAD_SKIRT / road->half), -ROAD_SKIRT);
        if (n > 0 && sketch->level == ESK_MODEL_NEAR)
            esk_sketch_quad(sketch, foot[n - 1], foot[n], rim[n], rim[n - 1], road->coat);
    }
    esk_sketch_face(sketch, rim, ESK_COUNT(rim), road->coat);
}

/// Wheels wear two tracks: pale in earth, where grass may grow between them, and dark on paving.
static void pave_road(road_surface *road) {
    const double half = road->half, length = road->ribbon.length, fade = ESK_MIN(4 * half, length / 2);
    const esk_coat plain = road->coat, grass = esk_coat_of(0x7c8c50, ESK_FINISH_PAVING);
    const bool is_earth = road->paving == ESK_PAVING_EARTH;
    const esk_coat track = esk_shaded(plain, is_earth ? 1.1 : 0.94);
    const esk_coat crown =
        is_earth ? esk_tinted(plain, grass, road->class == ESK_ROAD_LANE ? 0.55 : 0.15) : esk_shaded(plain, 1.05);
    const esk_coat edge = is_earth ? esk_tinted(plain, grass, 0.45) : plain;
    const double skirt = road->is_bridge ? 0 : ROAD_SKIRT;
    const esk_rib worn[] = {{-half - skirt, -skirt, edge}, {-half, 0, edge}, {-half / 2, 0, track},       {0, 0, crown},
                            {half / 2, 0, track},          {half, 0, edge},  {half + skirt, -skirt, edge}};
    const esk_rib level[] = {
        {-half - skirt, -skirt, plain}, {-half, 0, plain}, {half, 0, plain}, {half + skirt, -skirt, plain}};
    const double cuts[] = {0, fade, length - fade, length};
    const bool is_far = road->ribbon.sketch->level == ESK_MODEL_FAR;
    if (road->ribbon.sketch->level != ESK_MODEL_NEAR)
        esk_sweep_ribs(&road->ribbon, (esk_interval){0, length}, level + is_far, is_far ? 2 : 4, plain, 0);
    for (size_t n = 0; n < 3 && road->ribbon.sketch->level == ESK_MODEL_NEAR; n++)
        esk_sweep_ribs(&road->ribbon, (esk_interval){cuts[n], cuts[n + 1]}, worn, ESK_COUNT(worn), plain, fade);
    for (int end = 0; end < 2 && !road->is_bridge; end++)
        round_road_end(road, end);
}

/// They stand on kerbs; but near the ends they dip under the paving, which any road that crosses there then covers.
static void lay_footways(road_surface *road) {
    const esk_coat slabs = esk_coat_of(0xa8a59e, ESK_FINISH_PAVING), kerb = esk_shaded(slabs, 1.12);
    const double length = road->ribbon.length, in = road->half, out = in + road->footway;
    const double clear = road->is_bridge ? 0 : ESK_MIN(ESK_MAX(out, AVENUE_CLEARANCE), length / 2);
    const bool is_near = road->ribbon.sketch->level == ESK_MODEL_NEAR;
    for (int side = 0; side < 2; side++) {
        const esk_interval across = side ? (esk_interval){in, out} : (esk_interval){-out, -in};
        const esk_rib dipped[] = {{across.low - 0.1, -ROAD_SKIRT, slabs},
                                  {across.low, -0.05, slabs},
                                  {across.high, -0.05, slabs},
                                  {across.high + 0.1, -ROAD_SKIRT, slabs}};
        esk_sweep_ribs(&road->ribbon, (esk_interval){0, is_near ? clear : length}, dipped, ESK_COUNT(dipped), slabs, 0);
        if (!is_near)
            continue;
        if (length - 2 * clear > 0.1)
            esk_sweep_beam(&road->ribbon, (esk_interval){clear, length - clear}, across,
                           (esk_interval){-ROAD_SKIRT, KERB_HEIGHT}, kerb, slabs);
        esk_sweep_ribs(&road->ribbon, (esk_interval){length - clear, length}, dipped, ESK_COUNT(dipped), slabs, 0);
    }
}

static void paint_road(road_surface *road, esk_interval along, double right, double width, esk_coat coat) {
    const esk_rib ribs[] = {{right - width / 2, PAINT_LIFT, coat}, {right + width / 2, PAINT_LIFT, coat}};
    esk_sweep_ribs(&road->ribbon, along, ribs, ESK_COUNT(ribs), coat, 0);
}

/// A dashed line between each two lanes; lines along the edges in the country, and crossings in town.
static void mark_asphalt(road_surface *road) {
    const esk_coat white = esk_coat_of(0xdcdcd4, ESK_FINISH_PAVING);
    const double length = road->ribbon.length, crossed = road->footway > 0 ? AVENUE_CLEARANCE : 0;
    const double junction = road->is_bridge ? 0 : ESK_MAX(road->half + road->footway, crossed) + 1;
    const bool has_crossings = road->footway > 0 && !road->is_bridge && length > 2 * junction + 25;
    const double clear = junction + (has_crossings ? 4.5 : 0), marked = length - 2 * clear;
    const int stripes = has_crossings ? (int)(2 * road->half - 0.5) : 0, lanes = road->half > 5.2 ? 4 : 2;
    if (marked < 4 || road->half < 2.2)
        return;
    for (int n = 0; n < 2 * stripes; n++) {
        const double start = n < stripes ? junction : length - junction - 2.6;
        paint_road(road, (esk_interval){start, start + 2.6}, n % stripes - (stripes - 1) / 2.0, 0.5, white);
    }
    for (int way = -1; way <= 1 && road->footway == 0; way += 2)
        paint_road(road, (esk_interval){clear, length - clear}, way * (road->half - 0.35), 0.14, white);
    const int dashes = (int)esk_clamp(marked / 8, 1, MOST_ROAD_MARKS);
    for (int line = 1; line < lanes; line++) {
        const double right = road->half * (2.0 * line / lanes - 1);
        if (lanes > 2 && right == 0)
            paint_road(road, (esk_interval){clear, length - clear}, 0, 0.25, esk_coat_of(0xd8b848, ESK_FINISH_PAVING));
        for (int n = 0; n < dashes && (lanes == 2 || right != 0); n++) {
            const double middle = clear + marked * (n + 0.5) / dashes;
            paint_road(road, (esk_interval){middle - 1.6, middle + 1.6}, right, 0.15, white);
        }
    }
}

/// A few stones, lighter or darker, stand for them all.
static void scatter_cobbles(road_surface *road) {
    const int rows = (int)ESK_MIN(road->ribbon.length / 0.4, MOST_ROAD_MARKS);
    for (int n = 0; n < rows && road->half > 1; n++) {
        const double start = road->ribbon.length * n / rows;
        esk_station_at(&road->ribbon, start);
        const esk_ribbon at_start = road->ribbon; // To go back to it would take a walk from the road's first vertex.
        for (int way = -1; way <= 1; way += 2) {
            const uint64_t key = esk_draw(road->key, 2 * (uint64_t)n + (way > 0));
            road->ribbon = at_start;
            paint_road(road, (esk_interval){start, start + 0.26}, way * esk_vary(key, 0, 0.25, road->half - 0.3),
                       esk_vary(key, 1, 0.28, 0.5), esk_shaded(road->coat, esk_vary(key, 2, 0.78, 1.18)));
        }
    }
}

/// Coarser ground strays further from the road, so coarser roads lie higher.
static double lift_of_road(const road_surface *road, esk_model_level level) {
    static const double lifts[] = {
        [ESK_MODEL_NEAR] = 1, [ESK_MODEL_MIDDLE] = 2.5, [ESK_MODEL_FAR] = 5, [ESK_MODEL_SOLID] = 0};
    return lifts[level] * (0.07 + 0.025 * (int)road->paving + 0.008 * (int)(ESK_ROAD_LANE - road->class) +
                           esk_vary(road->key, 0, 0, 0.006));
}

void esk_sketch_road(esk_sketch *sketch, const esk_feature *feature, const double *attributes) {
    static const uint32_t colors[] = {
        [ESK_PAVING_EARTH] = 0xa08a68, [ESK_PAVING_COBBLES] = 0x8e887e, [ESK_PAVING_ASPHALT] = 0x54565a};
    static const double usual_widths[] = {8, 6, 7, 3}, shortest[] = {0, 3, 10, 0};
    road_surface road = {
        .key = esk_mix(feature->id),
        .class = (esk_road_class)esk_attribute_choice(attributes[ESK_WAY_CLASS], ESK_ROAD_COUNTRY, ESK_ROAD_LANE + 1),
        .paving = (esk_paving)esk_attribute_choice(attributes[ESK_WAY_PAVED], ESK_PAVING_EARTH, ESK_PAVING_ASPHALT + 1),
        .is_bridge = attributes[ESK_WAY_BRIDGE] > 0};
    const double width = esk_attribute_within(attributes[ESK_WAY_WIDTH], usual_widths[road.class], 0.5, 100);
    if (!esk_lay_ribbon(&road.ribbon, sketch, feature, shortest[sketch->level], lift_of_road(&road, sketch->level)))
        return;
    if (road.is_bridge)
        esk_sketch_bridge(&road.ribbon, width, road.paving);
    if (sketch->level == ESK_MODEL_SOLID || (road.is_bridge && road.paving == ESK_PAVING_EARTH))
        return;
    const bool is_in_town = road.class == ESK_ROAD_STREET ? width >= NARROWEST_KERBED_STREET
                                                          : road.class == ESK_ROAD_HIGHWAY && width >= NARROWEST_AVENUE;
    const bool has_footways = is_in_town && road.paving == ESK_PAVING_ASPHALT && sketch->level != ESK_MODEL_FAR;
    road.footway = has_footways ? ESK_MIN(0.17 * width, 2.5) : 0;
    road.half = width / 2 - road.footway;
    road.coat = esk_coat_of(colors[road.paving], ESK_FINISH_PAVING);
    pave_road(&road);
    if (has_footways)
        lay_footways(&road);
    if (sketch->level == ESK_MODEL_NEAR && road.paving == ESK_PAVING_ASPHALT)
        mark_asphalt(&road);
    if (sketch->level == ESK_MODEL_NEAR && road.paving == ESK_PAVING_COBBLES)
        scatter_cobbles(&road);
}
