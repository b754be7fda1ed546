// Pitched roofs. A plan is cut into convex parts, and each is roofed with the solid under the planes that rise from its
// eaves. A wing's roof runs on into its neighbour's, so that the two meet in valleys.
#include "places/model_house.h"

enum { MOST_ROOF_PARTS = 8, MOST_ROOF_PLANES = 2 * (ESK_FOOTPRINT_CORNERS + 8) + 1, MOST_TILE_COURSES = 10 };

/// A wide roof is flattened so as to rise no more than this, in metres; a church's, twice as much.
#define HIGHEST_ROOF 6.0

/// The steep, lower part of a mansard: its pitch and its height.
#define MANSARD_PITCH 3.0
#define MANSARD_HEIGHT 2.6

typedef struct roof_part {
    const esk_house *house;
    const esk_footprint *plan;
    double pitch, rise;
    esk_vertex ridge;
    size_t slope_count;
    /// The slopes, then a wall for each edge, and then the floor.
    esk_half_space planes[MOST_ROOF_PLANES + ESK_FOOTPRINT_CORNERS + 9];
    bool is_gable[ESK_FOOTPRINT_CORNERS + 8], is_joint[ESK_FOOTPRINT_CORNERS + 8];
} roof_part;

/// Whether all of an edge, moved out by `out`, lies within the whole building.
static bool edge_lies_within(const esk_house *house, const esk_wall *wall, double out) {
    return esk_footprint_holds(&house->plan, esk_on_wall(wall, 0.05 * wall->length, 0, out)) &&
           esk_footprint_holds(&house->plan, esk_on_wall(wall, 0.5 * wall->length, 0, out)) &&
           esk_footprint_holds(&house->plan, esk_on_wall(wall, 0.95 * wall->length, 0, out));
}

/// How far a part's roof may run on beyond a joint. It widens as its sides do, and must stay over the building.
static double run_on_from_joint(const roof_part *roof, size_t edge) {
    const size_t count = roof->plan->count;
    const esk_wall wall = esk_wall_of(roof->plan, edge);
    const esk_vertex before = esk_wall_of(roof->plan, (edge + count - 1) % count).along;
    const esk_vertex after = esk_wall_of(roof->plan, (edge + 1) % count).along;
    for (int halvings = 1; halvings <= 4; halvings++) {
        const double onward = wall.length / (1 << halvings);
        const double left = ESK_MIN(onward * esk_dot(before, wall.along) / esk_dot(before, wall.out), 0);
        const double right = ESK_MAX(onward * esk_dot(after, wall.along) / esk_dot(after, wall.out), 0);
        const esk_wall widened = {esk_on_wall(&wall, left, 0, 0), wall.along, wall.out, wall.length - left + right};
        if (edge_lies_within(roof->house, &widened, onward))
            return onward;
    }
    return 0;
}

static void add_roof_slope(roof_part *roof, const esk_wall *wall, double in, double z, double pitch) {
    roof->planes[roof->slope_count++] =
        esk_under_slope(esk_on_wall(wall, 0, roof->house->height + z, -in), wall->out, -pitch);
}

static void find_ridge(roof_part *roof, bool has_neighbours) {
    roof->ridge = esk_wall_of(roof->plan, esk_longest_wall(roof->plan)).along;
    for (size_t n = 0; n < roof->plan->count; n++) {
        const esk_wall wall = esk_wall_of(roof->plan, n);
        roof->is_joint[n] = has_neighbours && edge_lies_within(roof->house, &wall, 0.05);
        if (roof->is_joint[n])
            roof->ridge = wall.out;
    }
    const esk_interval span = esk_footprint_span(roof->plan, (esk_vertex){-roof->ridge.y, roof->ridge.x, 0});
    roof->rise = roof->pitch * (span.high - span.low) / 2;
}

static void raise_roof_planes(roof_part *roof) {
    const esk_house *house = roof->house;
    const size_t edges = roof->plan->count;
    roof->slope_count = 0;
    for (size_t n = 0; n < edges; n++) {
        const esk_wall wall = esk_wall_of(roof->plan, n);
        roof->is_gable[n] =
            roof->is_joint[n] || (house->roof == ESK_ROOF_GABLED && fabs(esk_dot(wall.along, roof->ridge)) < 0.5);
        if (!roof->is_gable[n] && house->look.is_mansard) {
            add_roof_slope(roof, &wall, 0, 0, MANSARD_PITCH);
            add_roof_slope(roof, &wall, MANSARD_HEIGHT / MANSARD_PITCH, MANSARD_HEIGHT, 0.3 * roof->pitch);
        } else if (!roof->is_gable[n]) {
            add_roof_slope(roof, &wall, 0, 0, roof->pitch);
        } else if (house->look.is_half_hipped && !roof->is_joint[n]) {
            add_roof_slope(roof, &wall, 0, 0.62 * roof->rise, roof->pitch);
        }
    }
    // A lid, for a part that has eaves on only one side.
    roof->planes[roof->slope_count++] =
        esk_under_level(house->height + 1.25 * roof->rise + MANSARD_HEIGHT * house->look.is_mansard);
    for (size_t n = 0; n < edges; n++) {
        const esk_wall wall = esk_wall_of(roof->plan, n);
        const double onward = roof->is_joint[n] ? run_on_from_joint(roof, n) : 0;
        roof->planes[roof->slope_count + n] = (esk_half_space){wall.out, esk_dot(wall.out, wall.start) + onward};
    }
    roof->planes[roof->slope_count + edges] = (esk_half_space){{0, 0, -1}, -house->height};
}

static double roof_height_at(const roof_part *roof, esk_vertex at) {
    double height = INFINITY;
    for (size_t n = 0; n < roof->slope_count; n++) {
        const double z = esk_on_slope(roof->planes[n], esk_xy_of(at)).z;
        height = ESK_MIN(height, z);
    }
    return height;
}

/// The closed solid; or only its gables, if a covering will hide the rest.
static void sketch_attic(const roof_part *roof) {
    const esk_house *house = roof->house;
    const size_t count = roof->slope_count + roof->plan->count + 1;
    esk_half_space planes[ESK_COUNT(roof->planes)];
    memcpy(planes, roof->planes, count * sizeof *planes);
    for (size_t edge = 0; edge < roof->plan->count; edge++) // A wall along the eaves would only graze them.
        planes[roof->slope_count + edge].limit += !roof->is_gable[edge];
    esk_facet facet;
    for (size_t n = 0; n < count; n++) {
        const bool is_wall = n >= roof->slope_count && n + 1 < count,
                   is_gable = is_wall && roof->is_gable[n - roof->slope_count];
        if (!is_gable && (is_wall || esk_is_dressed(house)))
            continue;
        esk_hull_facet(planes, count, n, &facet);
        esk_sketch_face(house->sketch, facet.corners, facet.count, is_gable ? house->look.wall : house->look.roof);
        if (is_gable && esk_is_dressed(house) && !roof->is_joint[n - roof->slope_count]) {
            const esk_wall wall = esk_wall_of(roof->plan, n - roof->slope_count);
            esk_clad_gable(house, &wall, &facet);
        }
    }
}

/// Each course darkens towards the next, which overlaps it.
static void lay_tile_courses(const roof_part *roof, const esk_facet *slope, esk_vertex normal) {
    const esk_house *house = roof->house;
    esk_interval span = {INFINITY, -INFINITY};
    for (size_t n = 0; n < slope->count; n++)
        span = (esk_interval){ESK_MIN(span.low, slope->corners[n].z), ESK_MAX(span.high, slope->corners[n].z)};
    const double depth = span.high - span.low, length = depth / sqrt(1.0001 - normal.z * normal.z);
    const bool is_tiled = esk_is_near(house) && house->look.roof.finish == ESK_FINISH_ROOFING;
    const int courses = is_tiled ? (int)esk_clamp(length / 0.55, 1, MOST_TILE_COURSES) : 1;
    if (courses == 1) {
        esk_sketch_graded_face(house->sketch, slope->corners, slope->count, esk_shaded(house->look.roof, 0.88),
                               span.low, 0.2 / (depth + 0.1));
        return;
    }
    esk_facet above, course;
    for (int n = 0; n < courses; n++) {
        if (esk_sketch_counted(house->sketch, slope->count + 2))
            continue;
        const double low = span.low + depth * n / courses;
        esk_clip_facet(slope, (esk_half_space){{0, 0, -1}, n > 0 ? -low : INFINITY}, &above);
        esk_clip_facet(&above, esk_under_level(n + 1 < courses ? low + depth / courses : INFINITY), &course);
        esk_sketch_graded_face(house->sketch, course.corners, course.count,
                               esk_shaded(house->look.roof, esk_vary(house->key, 700 + (uint64_t)n, 1.02, 1.1)), low,
                               -0.16 * courses / depth);
    }
}

/// Boards around the roof's rim, and a cap along its ridge.
static void edge_slope(const roof_part *roof, const esk_facet *slope, const esk_half_space *rim, size_t rim_count) {
    const esk_look *look = &roof->house->look;
    const esk_coat board = look->roof.finish == ESK_FINISH_MATTE ? esk_shaded(look->roof, 0.75) : look->trim;
    for (size_t n = 0; n < slope->count; n++) {
        const esk_vertex a = slope->corners[n], b = slope->corners[(n + 1) % slope->count],
                         middle = esk_vertex_between(a, b, 0.5);
        bool is_rim = false;
        for (size_t edge = 0; edge < rim_count; edge++)
            is_rim = is_rim || esk_dot(rim[edge].normal, middle) > rim[edge].limit - 0.005;
        if (is_rim)
            esk_sketch_quad(roof->house->sketch, esk_raised(a, -look->roof_thickness),
                            esk_raised(b, -look->roof_thickness), b, a, board);
        else if (esk_is_near(roof->house) && fabs(a.z - b.z) < 0.3 && esk_dot(esk_minus(b, a), roof->ridge) > 0.5)
            esk_sketch_bar(roof->house->sketch, a, b, 1.3 * look->roof_thickness, 0.16, esk_shaded(look->roof, 0.82));
    }
}

/// The slopes again, thick and overhanging.
static void cover_roof(const roof_part *roof) {
    const esk_look *look = &roof->house->look;
    size_t count = roof->slope_count + roof->plan->count;
    esk_half_space planes[ESK_COUNT(roof->planes) + 2]; // No convex plan has more sharp corners.
    for (size_t n = 0; n < roof->slope_count; n++)
        planes[n] = (esk_half_space){roof->planes[n].normal,
                                     roof->planes[n].limit + look->roof_thickness * roof->planes[n].normal.z};
    for (size_t edge = 0; edge < roof->plan->count; edge++) {
        const double overhang = roof->is_gable[edge] ? look->verge : ESK_MIN(look->eaves, 0.7 / roof->pitch);
        planes[roof->slope_count + edge] = roof->planes[roof->slope_count + edge];
        planes[roof->slope_count + edge].limit += roof->is_joint[edge] ? 0 : overhang;
        const esk_half_space own = roof->planes[roof->slope_count + edge];
        const esk_half_space next = roof->planes[roof->slope_count + (edge + 1) % roof->plan->count];
        const esk_vertex out = esk_plus(own.normal, next.normal);
        if (esk_dot(out, out) < 0.9) // The overhang would make a spike of so sharp a corner, and is cut off.
            planes[count++] =
                (esk_half_space){esk_direction(out), (own.limit + next.limit) / esk_length(out) + look->eaves};
    }
    esk_facet slope, under;
    for (size_t n = 0; n < roof->slope_count; n++) {
        esk_hull_facet(planes, count, n, &slope);
        if (slope.count == 0)
            continue;
        lay_tile_courses(roof, &slope, planes[n].normal);
        edge_slope(roof, &slope, planes + roof->slope_count, count - roof->slope_count);
        for (size_t k = 0; k < slope.count; k++)
            under.corners[k] = esk_raised(slope.corners[slope.count - 1 - k], -look->roof_thickness);
        esk_sketch_face(roof->house->sketch, under.corners, slope.count, esk_shaded(look->trim, 0.7));
    }
}

/// A small gabled house, whose back is buried in the slope.
static void sketch_dormer(const roof_part *roof, const esk_wall *wall, double along) {
    const esk_house *house = roof->house;
    const double in = house->look.is_mansard ? 0.12 : 0.7, half = 0.62, cap = half + 0.16;
    const double foot = roof_height_at(roof, esk_on_wall(wall, along, 0, -in)), eaves = foot + 1.45, top = eaves + 0.45;
    const double depth = house->look.is_mansard ? 0.9 : (top - house->height) / roof->pitch;
    for (int way = -1; way <= 1; way += 2) {
        const esk_vertex back = esk_on_wall(wall, along + way * cap, 0, -depth);
        if (!esk_footprint_holds(roof->plan, back) || roof_height_at(roof, back) < top - 0.01)
            return;
    }
    const esk_wall face = {esk_on_wall(wall, along, 0, -in), wall->along, wall->out, 0};
    const esk_vertex front[] = {esk_on_wall(&face, -half, foot, 0), esk_on_wall(&face, half, foot, 0),
                                esk_on_wall(&face, half, eaves, 0), esk_on_wall(&face, 0, top, 0),
                                esk_on_wall(&face, -half, eaves, 0)};
    esk_sketch_face(house->sketch, front, ESK_COUNT(front), house->look.wall);
    for (int way = -1; way <= 1; way += 2) { // Each face is listed backwards on the left.
        const double ahead = way > 0 ? 0.18 : in - depth, behind = way > 0 ? in - depth : 0.18;
        const esk_vertex cheek[] = {esk_on_wall(&face, way * half, way > 0 ? foot : eaves, 0),
                                    esk_on_wall(&face, way * half, eaves, in - depth),
                                    esk_on_wall(&face, way * half, way > 0 ? eaves : foot, 0)};
        esk_sketch_face(house->sketch, cheek, ESK_COUNT(cheek), esk_shaded(house->look.roof, 0.8));
        esk_sketch_quad(house->sketch, esk_on_wall(&face, way * cap, eaves - 0.08, ahead),
                        esk_on_wall(&face, way * cap, eaves - 0.08, behind), esk_on_wall(&face, 0, top + 0.04, behind),
                        esk_on_wall(&face, 0, top + 0.04, ahead), house->look.roof);
    }
    esk_sketch_panel(house->sketch, &face, esk_panel_around(0, 0.9, foot + 0.4, 1), ESK_LAYER_CLADDING,
                     house->look.frame);
    for (int way = -1; way <= 1; way += 2)
        esk_sketch_panel(house->sketch, &face, esk_panel_around(0.2 * way, 0.34, foot + 0.48, 0.84), ESK_LAYER_FRAME,
                         house->look.glass);
}

static void sketch_dormers(const roof_part *roof) {
    for (size_t n = 0; n < roof->plan->count; n++) {
        const esk_wall wall = esk_wall_of(roof->plan, n);
        const int bays = roof->is_gable[n] ? 0 : esk_count_bays(roof->house, &wall);
        for (int bay = 0; bay < bays; bay++)
            if (roof->house->look.is_mansard || ESK_MIN(bay, bays - 1 - bay) % 2 == (bays > 2))
                sketch_dormer(roof, &wall, esk_bay_along(&wall, bays, bay + 0.5));
    }
}

static void sketch_chimney(const roof_part *roof) {
    const esk_house *house = roof->house;
    const esk_interval span = esk_footprint_span(roof->plan, roof->ridge);
    const esk_vertex middle = esk_at_height(esk_polygon_centre(esk_polygon_of(roof->plan)), 0);
    const double share = esk_vary(house->key, 710, -1, 1) * (house->roof == ESK_ROOF_GABLED ? 0.36 : 0.15);
    esk_vertex foot = esk_along(middle, roof->ridge, share * (span.high - span.low));
    foot = esk_along(foot, (esk_vertex){-roof->ridge.y, roof->ridge.x, 0}, esk_vary(house->key, 711, -0.8, 0.8));
    if (!esk_footprint_holds(roof->plan, foot))
        return;
    const esk_coat masonry = house->look.wall.finish == ESK_FINISH_STONE || house->key % 2
                                 ? house->look.plinth
                                 : esk_coat_of(0x96583f, ESK_FINISH_STONE);
    const double top = roof_height_at(roof, foot) + 1.6, length = house->storeys > 2 ? 1.3 : 0.75;
    esk_sketch_box(house->sketch, esk_raised(foot, top - 2.3), roof->ridge, 0.6, length, 2.3, masonry);
    if (esk_is_near(house))
        esk_sketch_box(house->sketch, esk_raised(foot, top), roof->ridge, 0.76, length + 0.16, 0.14,
                       esk_shaded(masonry, 0.6));
}

double esk_sketch_pitched_roof(const esk_house *house) {
    esk_footprint parts[MOST_ROOF_PARTS];
    const size_t count = esk_convex_parts(&house->plan, parts, MOST_ROOF_PARTS);
    size_t widest = 0;
    double width = 0, top = 0;
    for (size_t n = 0; n < count; n++) {
        const double own = parts[n].count > 0 ? esk_footprint_width(&parts[n]) : 0;
        if (own > width)
            width = own, widest = n;
    }
    const bool is_spire = house->roof == ESK_ROOF_SPIRE;
    const double highest = is_spire ? 6 * HIGHEST_ROOF : HIGHEST_ROOF * (1 + (house->kind == ESK_BUILDING_CHURCH));
    const double pitch = house->look.pitch * (is_spire ? 2.4 : 1);
    roof_part roof = {.house = house, .pitch = ESK_MIN(pitch, 2 * highest / width)};
    for (size_t n = 0; n < count; n++) {
        roof.plan = &parts[n];
        if (roof.plan->count == 0)
            continue;
        find_ridge(&roof, count > 1);
        raise_roof_planes(&roof);
        sketch_attic(&roof);
        top = ESK_MAX(top, house->height + roof.rise);
        if (!esk_is_dressed(house))
            continue;
        cover_roof(&roof);
        if (house->look.has_dormers && !is_spire && esk_is_near(house))
            sketch_dormers(&roof);
        if (house->look.has_chimney && !is_spire && n == widest && width > 3)
            sketch_chimney(&roof);
    }
    return top;
}
