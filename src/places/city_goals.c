// A city's global goals: where people live, what their district is, and which way its roads should run.
//
// A pattern asks for a cross of directions. With its angle taken four times, a cross is one vector, and so patterns
// blend by adding (Chen and others, "Interactive procedural street modeling", 2008, does the like with tensors).
#include "places/city_plan.h"

#include "base/blends.h"

/// Water that is further than this many metres counts as no further.
#define FURTHEST_SHORE 400

/// Streets begin to line up with a shore this far from it.
#define SHORE_INFLUENCE 70

/// In a mixed city, the old town's radius as a share of the whole.
#define OLD_CORE 0.24

/// A smaller city has no towers unless it is told its population.
#define LEAST_DOWNTOWN_RADIUS 500

enum { NOISE_OF_OUTLINE, NOISE_OF_WORKS, NOISE_OF_LANES, NOISE_OF_WINDING = NOISE_OF_LANES + 2 };

/// 0 up to `low`, and 1 from `high`.
static double city_ramp(double value, double low, double high) {
    return esk_ease(esk_clamp((value - low) / (high - low), 0, 1));
}

/// Value noise, from -1 to 1.
static double city_noise(const esk_city *city, uint64_t purpose, esk_xy at, double wavelength) {
    const double x = at.x / wavelength + 0.37, y = at.y / wavelength + 0.61, west = floor(x), south = floor(y);
    const double east_share = city_ramp(x, west, west + 1), north_share = city_ramp(y, south, south + 1);
    const uint64_t key = esk_draw(city->site->key, purpose);
    double sum = 0;
    for (int j = 0; j < 2; j++)
        for (int i = 0; i < 2; i++)
            sum += (i ? east_share : 1 - east_share) * (j ? north_share : 1 - north_share) *
                   esk_unit_interval(esk_draw(key, (uint64_t)(((int64_t)south + j) * 65536 + (int64_t)west + i)));
    return 2 * sum - 1;
}

static double steepness_at(const esk_city *city, esk_xy at) {
    return esk_xy_length(esk_site_gradient(city->site, at));
}

/// From a node to the nearest wet one, in cells.
typedef struct shore_offset {
    int16_t i, j;
} shore_offset;

static int squared_offset(shore_offset offset) {
    return offset.i * offset.i + offset.j * offset.j;
}

/// Each node learns from those that a sweep has passed (Danielsson, 1980). `way` is 1 or -1.
static void sweep_shore(shore_offset *nearest, int side, int way) {
    static const int passed[4][2] = {{-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    for (int row = 1; row < side; row++)
        for (int column = 1; column < side - 1; column++) {
            shore_offset *here = nearest + (way > 0 ? row * side + column : side * side - 1 - row * side - column);
            for (int n = 0; n < 4; n++) {
                const int i = way * passed[n][0], j = way * passed[n][1];
                const shore_offset theirs = here[j * side + i],
                                   ours = {(int16_t)(theirs.i + i), (int16_t)(theirs.j + j)};
                if (squared_offset(ours) < squared_offset(*here))
                    *here = ours;
            }
        }
}

static esk_status measure_shore(esk_city *city) {
    const esk_site *site = city->site;
    const size_t count = (size_t)site->side * (size_t)site->side;
    shore_offset *nearest;
    ESK_TAKE_RAW(nearest, count, city->arena, city->error);
    ESK_TAKE_RAW(city->shore, count, city->arena, city->error);
    for (size_t n = 0; n < count; n++)
        nearest[n] = site->water[n] > site->ground[n] ? (shore_offset){0, 0} : (shore_offset){20000, 20000};
    for (int sweep = 0; sweep < 3; sweep++)
        sweep_shore(nearest, site->side, sweep % 2 ? -1 : 1);
    for (size_t n = 0; n < count; n++)
        city->shore[n] = (float)esk_clamp(site->cell * sqrt(squared_offset(nearest[n])), 0, FURTHEST_SHORE);
    return ESK_OK;
}

esk_xy esk_city_inland(const esk_city *city, esk_xy at) {
    esk_xy sum = {0, 0};
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++) {
            const esk_xy way = {i, j};
            sum = esk_xy_moved(sum, way, esk_city_shore(city, esk_xy_moved(at, way, 0.7 * ESK_CITY_BANK)));
        }
    return esk_xy_unit(sum);
}

/// The dry, gentle place that is nearest to `distance` from `from`, and near the middle.
static esk_xy find_good_ground(const esk_city *city, esk_xy from, double distance) {
    const esk_site *site = city->site;
    const float *population = site->fields[ESK_CITY_POPULATION];
    enum { STEPS = 24 };
    esk_xy best = {NAN, NAN};
    double best_score = -INFINITY;
    for (int j = -STEPS; j <= STEPS; j++)
        for (int i = -STEPS; i <= STEPS; i++) {
            const esk_xy at = {i * site->radius / STEPS, j * site->radius / STEPS};
            const double shore = esk_city_shore(city, at), out = esk_xy_length(at) / site->radius;
            const double people = population ? esk_clamp(esk_site_value(site, population, at), 0, 1) : 1;
            if (out > 0.9 || shore < 2 * ESK_CITY_BANK || people < ESK_LEAST_CITY_POPULATION)
                continue;
            const double score = people + 0.3 * city_ramp(shore, 0, 130) - 0.2 * out -
                                 city_ramp(steepness_at(city, at), 0.5 * city->rules.grade, 3 * city->rules.grade) -
                                 2 * fabs(esk_xy_distance(at, from) - distance) / site->radius +
                                 (distance > 0 ? 0.1 * city_noise(city, NOISE_OF_WORKS, at, site->radius) : 0);
            if (score > best_score)
                best_score = score, best = at;
        }
    return best;
}

esk_status esk_survey_city(esk_city *city) {
    ESK_TRY(measure_shore(city));
    city->downtown = city->heart = find_good_ground(city, (esk_xy){0, 0}, 0);
    if (city->rules.style == ESK_CITY_MIXED && !isnan(city->heart.x))
        city->downtown = find_good_ground(city, city->heart, (OLD_CORE + 0.14) * city->site->radius);
    return ESK_OK;
}

double esk_city_population(const esk_city *city, esk_xy at) {
    const esk_site *site = city->site;
    const double out = esk_xy_length(at) / site->radius;
    if (out >= 1)
        return 0;
    if (site->fields[ESK_CITY_POPULATION])
        return esk_clamp(esk_site_value(site, site->fields[ESK_CITY_POPULATION], at), 0, 1);
    const double ragged = 1.14 + 0.3 * city_noise(city, NOISE_OF_OUTLINE, at, 0.45 * site->radius) +
                          0.12 * city_noise(city, NOISE_OF_OUTLINE, at, 0.17 * site->radius);
    const double spread = ragged * (out + esk_xy_distance(at, city->heart) / site->radius) / 2;
    const double homes = 0.68 * esk_clamp(1.15 * (1 - spread), 0, 1) * (1 - city_ramp(out, 0.8, 1));
    if (city->rules.style == ESK_CITY_OLD_TOWN || site->radius < LEAST_DOWNTOWN_RADIUS)
        return homes;
    const double work = 1 - city_ramp(esk_xy_distance(at, city->downtown) / site->radius, 0, 0.34);
    return homes + (1 - homes) * work;
}

/// How old a mixed city's streets are by default: 1 in its core, and 0 outside.
static double share_of_core(const esk_city *city, esk_xy at) {
    return 1 - city_ramp(esk_xy_distance(at, city->heart) / city->site->radius, OLD_CORE - 0.02, OLD_CORE + 0.02);
}

bool esk_is_old_town(const esk_city *city, esk_xy at) {
    if (city->rules.style != ESK_CITY_MIXED)
        return city->rules.style == ESK_CITY_OLD_TOWN;
    return share_of_core(city, at) > 0.5;
}

esk_district esk_city_district(const esk_city *city, esk_xy at) {
    const double people = esk_city_population(city, at);
    if (esk_is_old_town(city, at))
        return people > 0.27 ? ESK_DISTRICT_OLD_TOWN : ESK_DISTRICT_COTTAGES;
    if (people > 0.48)
        return people > 0.74 ? ESK_DISTRICT_DOWNTOWN : ESK_DISTRICT_TENEMENTS;
    const double draw =
        city_noise(city, NOISE_OF_WORKS, at, 450) + 0.6 * (1 - city_ramp(esk_city_shore(city, at), 80, 300));
    if (draw > 0.75 && people < 0.42 && steepness_at(city, at) < 0.05)
        return ESK_DISTRICT_WORKS;
    return people > 0.35 ? ESK_DISTRICT_TERRACES : ESK_DISTRICT_SUBURB;
}

/// The vector with four times a unit vector's angle.
static esk_xy cross_of_axis(esk_xy axis) {
    const esk_xy doubled = esk_xy_turned(axis, axis);
    return esk_xy_turned(doubled, doubled);
}

static esk_xy halve_angle(esk_xy unit) {
    return (esk_xy){sqrt(esk_clamp((1 + unit.x) / 2, 0, 1)), copysign(sqrt(esk_clamp((1 - unit.x) / 2, 0, 1)), unit.y)};
}

/// False if the recipe gave none, and these are the usual ones.
static bool weigh_patterns(const esk_city *city, esk_xy at, bool is_highway, double weights[ESK_CITY_FIELDS]) {
    const esk_site *site = city->site;
    bool is_given = false;
    for (int n = ESK_CITY_GRID; n < ESK_CITY_FIELDS; n++) {
        weights[n] = site->fields[n] ? esk_clamp(esk_site_value(site, site->fields[n], at), 0, INFINITY) : 0;
        is_given |= site->fields[n] != NULL;
    }
    if (is_given)
        return true;
    const double old = city->rules.style == ESK_CITY_MIXED ? share_of_core(city, at) : esk_is_old_town(city, at);
    const double leafy =
        (1 - old) *
        city_ramp(city_noise(city, NOISE_OF_WINDING, at, 600) - 3 * esk_city_population(city, at), -0.7, -0.5);
    const bool is_planned = is_highway && city->rules.style == ESK_CITY_MODERN;
    weights[ESK_CITY_ORGANIC] = is_highway ? 0.4 * (old + leafy) : 0.55 * old + 0.6 * leafy;
    weights[ESK_CITY_RADIAL] = is_highway ? !is_planned : 0.45 * old;
    weights[ESK_CITY_GRID] = is_highway ? is_planned : (1 - old) * (1 - 0.6 * leafy);
    weights[ESK_CITY_CONTOUR] = 4 * city_ramp(steepness_at(city, at), 0.6 * city->rules.grade, 1.6 * city->rules.grade);
    return false;
}

esk_city_pattern esk_city_pattern_at(const esk_city *city, esk_xy at, esk_xy grid, bool is_highway) {
    double weights[ESK_CITY_FIELDS], total = 1e-9;
    const bool is_given = weigh_patterns(city, at, is_highway, weights);
    esk_xy axes[ESK_CITY_FIELDS] = {
        [ESK_CITY_GRID] = grid, [ESK_CITY_RADIAL] = esk_xy_left(esk_xy_towards(city->heart, at))};
    if (weights[ESK_CITY_CONTOUR] > 0)
        for (int corner = 0; corner < 4; corner++) { // The lie of the land over a block, and not each of its bumps.
            const esk_xy near = {at.x + (corner % 2 ? 14 : -14), at.y + (corner < 2 ? 14 : -14)};
            axes[ESK_CITY_CONTOUR] =
                esk_xy_moved(axes[ESK_CITY_CONTOUR], esk_xy_left(esk_site_gradient(city->site, near)), 1);
        }
    if (weights[ESK_CITY_ORGANIC] > 0 && !is_highway) // A highway's freedom goes to seeking people.
        axes[ESK_CITY_ORGANIC] = (esk_xy){0.35 + city_noise(city, NOISE_OF_LANES, at, 4.5 * city->rules.block),
                                          0.6 * city_noise(city, NOISE_OF_LANES + 1, at, 3.5 * city->rules.block)};

    esk_xy cross = {0, 0}, strongest = grid;
    double most = 0;
    for (int n = ESK_CITY_GRID; n < ESK_CITY_FIELDS; n++) {
        total += weights[n];
        if (weights[n] == 0 || esk_xy_dot(axes[n], axes[n]) == 0)
            continue;
        cross = esk_xy_moved(cross, cross_of_axis(esk_xy_unit(axes[n])), weights[n]);
        if (weights[n] > most)
            most = weights[n], strongest = axes[n];
    }
    const double shore = esk_city_shore(city, at);
    if (!is_given && shore < SHORE_INFLUENCE)
        cross =
            esk_xy_moved(cross, cross_of_axis(esk_city_inland(city, at)), 0.8 * total * (1 - shore / SHORE_INFLUENCE));
    const esk_xy axis = halve_angle(halve_angle(esk_xy_unit(esk_xy_moved(cross, cross_of_axis(grid), 1e-9))));
    const bool is_across = fabs(esk_xy_cross(axis, strongest)) > fabs(esk_xy_dot(axis, strongest));
    return (esk_city_pattern){is_across ? esk_xy_left(axis) : axis, weights[ESK_CITY_ORGANIC] / total,
                              weights[ESK_CITY_RADIAL] / total};
}
