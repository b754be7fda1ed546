// Bridges: a timber trestle for an earth road, stone arches for cobbles, and a concrete girder for asphalt.
#include "places/model_ribbon.h"

/// However long a bridge is, it has no more spans, posts or planks than this.
#define MOST_BRIDGE_PARTS 2000

/// In metres.
#define DECK_DEPTH 0.4
#define PARAPET_WIDTH 0.4
#define PARAPET_HEIGHT 1.0

typedef struct bridge_frame {
    esk_ribbon *ribbon;
    double half;  ///< From the middle to the outside of a parapet.
    double depth; ///< How far down the piers go.
    esk_coat coat;
} bridge_frame;

static int count_bridge_parts(const bridge_frame *bridge, double spacing) {
    return (int)esk_clamp(bridge->ribbon->length / spacing + 0.5, 1, MOST_BRIDGE_PARTS);
}

/// One on each side.
static void sweep_parapets(const bridge_frame *bridge, double width, esk_interval up) {
    const double out = bridge->half - (PARAPET_WIDTH - width) / 2;
    for (int side = 0; side < 2; side++)
        esk_sweep_beam(bridge->ribbon, (esk_interval){0, bridge->ribbon->length},
                       side ? (esk_interval){out - width, out} : (esk_interval){-out, width - out}, up, bridge->coat,
                       esk_shaded(bridge->coat, 1.12));
}

/// An upright box across the bridge.
static void stand_pier(const bridge_frame *bridge, esk_station station, double right, esk_interval up, double thickness,
                       double width) {
    esk_sketch_box(bridge->ribbon->sketch, esk_beside(station, right, up.low), esk_onward_from(station), thickness,
                   width, up.high - up.low, esk_shaded(bridge->coat, 0.88));
}

static void build_trestle(const bridge_frame *bridge) {
    esk_ribbon *ribbon = bridge->ribbon;
    const bool is_near = ribbon->sketch->level == ESK_MODEL_NEAR;
    const int bents = count_bridge_parts(bridge, 4), planks = is_near ? count_bridge_parts(bridge, 0.5) : 0;
    const double post = bridge->half - PARAPET_WIDTH / 2;
    if (ribbon->sketch->level != ESK_MODEL_SOLID)
        sweep_parapets(bridge, 0.14, (esk_interval){PARAPET_HEIGHT - 0.14, PARAPET_HEIGHT});
    if (is_near)
        sweep_parapets(bridge, 0.08, (esk_interval){0.4, 0.52});
    for (int n = 0; n < planks; n++) {
        const esk_coat wood = esk_shaded(bridge->coat, esk_vary(ribbon->line->id, (uint64_t)n, 1, 1.35));
        const esk_rib ribs[] = {{-bridge->half, 0, wood}, {bridge->half, 0, wood}};
        esk_sweep_ribs(ribbon, (esk_interval){ribbon->length * n / planks, ribbon->length * (n + 0.9) / planks}, ribs,
                       2, wood, 0);
    }
    for (int n = 0; n <= bents; n++) {
        const esk_station station = esk_station_at(ribbon, ribbon->length * n / bents);
        for (int way = -1; way <= 1; way += 2) {
            stand_pier(bridge, station, way * post, (esk_interval){-bridge->depth, PARAPET_HEIGHT + 0.15}, 0.28, 0.28);
            if (is_near)
                esk_sketch_bar(ribbon->sketch, esk_beside(station, way * post, -0.6),
                               esk_beside(station, -way * post, -3.4), 0.12, 0.2, bridge->coat);
        }
    }
}

/// A slice of an arch: its two faces, and its underside. `drops` are below the road.
static void build_arch_slice(const bridge_frame *bridge, const esk_station ends[2], const double drops[2],
                             double brightness) {
    esk_sketch *sketch = bridge->ribbon->sketch;
    const esk_coat stone = esk_shaded(bridge->coat, brightness);
    for (int side = 0; side < 2; side++) {
        const double right = side ? bridge->half : -bridge->half;
        esk_sketch_quad(sketch, esk_beside(ends[!side], right, -drops[!side]),
                        esk_beside(ends[side], right, -drops[side]), esk_beside(ends[side], right, -DECK_DEPTH),
                        esk_beside(ends[!side], right, -DECK_DEPTH), stone);
    }
    esk_sketch_quad(sketch, esk_beside(ends[0], -bridge->half, -drops[0]),
                    esk_beside(ends[1], -bridge->half, -drops[1]), esk_beside(ends[1], bridge->half, -drops[1]),
                    esk_beside(ends[0], bridge->half, -drops[0]), esk_shaded(stone, 0.8));
}

/// The top of a slice, and the ends of a whole row of them, which only a solid needs.
static void close_arch_slice(const bridge_frame *bridge, const esk_station ends[2], const double drops[2],
                             const bool is_end[2]) {
    esk_sketch *sketch = bridge->ribbon->sketch;
    const double half = bridge->half;
    esk_sketch_quad(sketch, esk_beside(ends[0], half, -DECK_DEPTH), esk_beside(ends[1], half, -DECK_DEPTH),
                    esk_beside(ends[1], -half, -DECK_DEPTH), esk_beside(ends[0], -half, -DECK_DEPTH), bridge->coat);
    for (int end = 0; end < 2; end++) {
        const double right = end ? -half : half;
        if (is_end[end])
            esk_sketch_quad(sketch, esk_beside(ends[end], -right, -drops[end]),
                            esk_beside(ends[end], right, -drops[end]), esk_beside(ends[end], right, -DECK_DEPTH),
                            esk_beside(ends[end], -right, -DECK_DEPTH), bridge->coat);
    }
}

static void build_arches(const bridge_frame *bridge) {
    esk_ribbon *ribbon = bridge->ribbon;
    const int spans = count_bridge_parts(bridge, ribbon->length > 100 ? 18 : 11),
              slices = ribbon->sketch->level == ESK_MODEL_NEAR ? 10 : 4;
    const double span = ribbon->length / spans, rise = ESK_MIN(0.3 * span, 6), step = 180.0 / slices;
    esk_station ends[2] = {esk_station_at(ribbon, 0)};
    double drops[2] = {0.7 + rise};
    for (int n = 0; n <= spans; n++) {
        stand_pier(bridge, ends[0], 0, (esk_interval){-bridge->depth, -0.45}, ESK_MIN(0.16 * span, 3),
                   2 * bridge->half + 0.9);
        for (int slice = 1; slice <= slices && n < spans; slice++) {
            ends[1] = esk_station_at(ribbon, span * (n + 0.5 - esk_cos(step * slice) / 2));
            drops[1] = 0.7 + rise * (1 - esk_sin(step * slice));
            build_arch_slice(bridge, ends, drops, slice % 2 ? 0.94 : 1);
            if (ribbon->sketch->level == ESK_MODEL_SOLID)
                close_arch_slice(bridge, ends, drops,
                                 (const bool[]){n == 0 && slice == 1, n + 1 == spans && slice == slices});
            ends[0] = ends[1], drops[0] = drops[1];
        }
    }
}

static void build_girder(const bridge_frame *bridge) {
    esk_ribbon *ribbon = bridge->ribbon;
    const int spans = count_bridge_parts(bridge, 26);
    const esk_coat steel = esk_coat_of(0x5c7484, ESK_FINISH_METAL);
    esk_sweep_beam(ribbon, (esk_interval){0, ribbon->length}, (esk_interval){-0.72 * bridge->half, 0.72 * bridge->half},
                   (esk_interval){-1.6, -DECK_DEPTH}, steel, steel);
    for (int n = 0; n <= spans; n++) {
        const esk_station station = esk_station_at(ribbon, ribbon->length * n / spans);
        const bool is_abutment = n == 0 || n == spans;
        stand_pier(bridge, station, 0, (esk_interval){-2.5, is_abutment ? -0.45 : -1.6}, 1.9, 1.8 * bridge->half);
        stand_pier(bridge, station, 0, (esk_interval){-bridge->depth, -2.5}, 1.4,
                   (is_abutment ? 1.8 : 0.9) * bridge->half);
    }
}

void esk_sketch_bridge(esk_ribbon *ribbon, double width, esk_paving paving) {
    static const struct {
        void (*build)(const bridge_frame *bridge);
        uint32_t color;
        esk_finish finish;
    } kinds[] = {[ESK_PAVING_EARTH] = {build_trestle, 0x7a6248, ESK_FINISH_WOOD},
                 [ESK_PAVING_COBBLES] = {build_arches, 0xaaa18e, ESK_FINISH_STONE},
                 [ESK_PAVING_ASPHALT] = {build_girder, 0xbcbab4, ESK_FINISH_MATTE}};
    // The ground is unknown, but a longer bridge is likely to cross a deeper valley.
    const bridge_frame bridge = {ribbon, width / 2 + PARAPET_WIDTH, esk_clamp(0.6 * ribbon->length, 8, 120),
                                 esk_coat_of(kinds[paving].color, kinds[paving].finish)};
    const bool is_solid = ribbon->sketch->level == ESK_MODEL_SOLID;
    esk_sweep_beam(ribbon, (esk_interval){0, ribbon->length}, (esk_interval){-bridge.half, bridge.half},
                   (esk_interval){-DECK_DEPTH, is_solid ? 0 : -0.08}, bridge.coat, bridge.coat);
    if (is_solid || paving != ESK_PAVING_EARTH)
        sweep_parapets(&bridge, PARAPET_WIDTH, (esk_interval){-0.08, PARAPET_HEIGHT});
    kinds[paving].build(&bridge);
}
