// Making one settlement: reading its ground and its roads, laying it out, and storing the result.
#include "ops/sites.h"

#include "base/maths.h"
#include "graph/evaluate.h"

/// A site that its neighbours leave less than this radius stays empty.
#define LEAST_SITE_RADIUS 20

/// The planes reach this many nodes beyond the radius.
#define SITE_PLANE_MARGIN 3

/// For given roads that do not say, and at most.
#define USUAL_GIVEN_WIDTH 5
#define WIDEST_GIVEN_ROAD 30

typedef struct site_making {
    const esk_site_plan *plan;
    const esk_feature *point;
    const esk_work *work;
    esk_arena *arena;
    esk_error *error;
} site_making;

double esk_radius_of_site(const esk_site_plan *plan, const esk_feature *point) {
    const double given = plan->numbers[ESK_SITES_RADIUS];
    const double own = esk_attribute_or(plan->sites, point, "radius", plan->planner->usual_radius);
    return esk_clamp(isnan(given) ? own : given, 0, plan->radius_limit);
}

static esk_status gather_around_site(const site_making *job, const esk_feature_source *source, double reach,
                                     esk_features **found) {
    const esk_vertex *middle = job->point->vertices;
    const esk_area_query query = {
        .size = sizeof query, .x = {middle->x - reach, middle->x + reach}, .y = {middle->y - reach, middle->y + reach}};
    return esk_gather_features(job->work, source, &query, found, job->error);
}

/// Two discs that would overlap both shrink, in proportion. It heeds the sites within `reach`.
static esk_status find_site_radius(const site_making *job, double reach, double *radius) {
    const double own = *radius = esk_radius_of_site(job->plan, job->point);
    esk_features *found;
    ESK_TRY(gather_around_site(job, job->plan->sites, reach, &found));
    for (size_t n = 0; n < esk_feature_count(found); n++) {
        const esk_feature *other = esk_feature_at(found, n);
        const double both = own + esk_radius_of_site(job->plan, other);
        const double apart = esk_vertex_distance(*job->point->vertices, *other->vertices);
        if (other->id != job->point->id && apart < both)
            *radius = ESK_MIN(*radius, own * apart / both);
    }
    esk_features_destroy(found);
    return ESK_OK;
}

static void replace_non_finite(float *values, size_t count, float stand_in) {
    for (size_t n = 0; n < count; n++)
        values[n] = isfinite(values[n]) ? (float)esk_clamp(values[n], ESK_SITE_ABYSS, -ESK_SITE_ABYSS) : stand_in;
}

static esk_status survey_site(const esk_site *site, const esk_xy *places, size_t count, float *ground, float *water,
                              esk_error *error) {
    const site_making *job = site->context;
    const esk_target targets[] = {{job->plan->ground, ground}, {job->plan->water, water}};
    ESK_TRY(esk_read_at_places(job->work, *job->point->vertices, places, count, targets, 2, job->arena, error));
    replace_non_finite(ground, count, ESK_SITE_ABYSS);
    replace_non_finite(water, count, 0);
    return ESK_OK;
}

static esk_status read_site_planes(const site_making *job, esk_site *site) {
    const esk_site_plan *plan = job->plan;
    site->cell = ESK_MAX(plan->planner->cell, site->radius / plan->planner->most_half);
    site->half = (int)ceil(site->radius / site->cell) + SITE_PLANE_MARGIN;
    site->side = 2 * site->half + 1;
    const size_t nodes = (size_t)site->side * (size_t)site->side;
    esk_target targets[2 + ESK_MOST_SITE_FIELDS] = {{.node = plan->ground}, {.node = plan->water}};
    size_t count = 2;
    for (int n = 0; n < ESK_MOST_SITE_FIELDS; n++)
        if (plan->has_field[n])
            targets[count++].node = plan->fields[n];
    for (size_t n = 0; n < count; n++)
        ESK_TAKE_RAW(targets[n].values, nodes, job->arena, job->error);

    esk_grid grid = ESK_GRID_DEFAULT;
    grid.i0 = grid.j0 = -site->half, grid.nx = grid.ny = site->side, grid.step = site->cell;
    grid.x_offset = job->point->vertices->x, grid.y_offset = job->point->vertices->y;
    ESK_TRY(esk_evaluate_grid(&(esk_request){job->work, targets, count}, &grid, job->error));
    for (size_t n = 0; n < count; n++)
        replace_non_finite(targets[n].values, nodes, n == 0 ? ESK_SITE_ABYSS : 0);
    site->ground = targets[0].values, site->water = targets[1].values;
    for (int n = 0, next = 2; n < ESK_MOST_SITE_FIELDS; n++)
        site->fields[n] = plan->has_field[n] ? targets[next++].values : NULL;
    return ESK_OK;
}

/// The shares of the way from `a` to `b` that lie within `radius` of the origin; backwards if none does.
static esk_interval shares_in_disc(esk_vertex a, esk_vertex b, double radius) {
    const double length = esk_vertex_distance(a, b);
    if (length == 0)
        return (esk_interval){1, 0};
    const double ux = (b.x - a.x) / length, uy = (b.y - a.y) / length;
    const double along = -(a.x * ux + a.y * uy), aside = a.x * uy - a.y * ux;
    if (fabs(aside) >= radius)
        return (esk_interval){1, 0};
    const double half = sqrt(radius * radius - aside * aside);
    return (esk_interval){ESK_MAX((along - half) / length, 0), ESK_MIN((along + half) / length, 1)};
}

static esk_status add_given_stretch(const site_making *job, const esk_feature *road, esk_polyline stretch,
                                    esk_site *site) {
    const esk_feature_source *source = job->plan->roads;
    const double width = esk_attribute_or(source, road, "width", 0);
    double *attributes;
    ESK_TAKE(attributes, ESK_WAY_ATTRIBUTES, job->arena, job->error);
    attributes[ESK_WAY_WIDTH] = width > 0 ? ESK_MIN(width, WIDEST_GIVEN_ROAD) : USUAL_GIVEN_WIDTH;
    attributes[ESK_WAY_CLASS] = esk_attribute_or(source, road, "class", ESK_ROAD_COUNTRY);
    attributes[ESK_WAY_BRIDGE] = esk_attribute_or(source, road, "bridge", 0);
    attributes[ESK_WAY_PAVED] = esk_attribute_or(source, road, "paved", ESK_PAVING_EARTH);
    esk_laid laid = {.attributes = attributes};
    ESK_TRY(esk_divide_line(stretch, ESK_SITE_ROAD_STEP, job->arena, &laid.line, job->error));
    if (source->limits && !source->limits->has_z)
        for (esk_vertex *v = laid.line.vertices; v < laid.line.vertices + laid.line.count; v++)
            v->z = esk_site_value(site, site->ground, (esk_xy){v->x, v->y});
    ESK_PUSH(site->roads, job->arena, job->error, laid);
    return ESK_OK;
}

/// A road may come and go several times.
static esk_status add_given_road(const site_making *job, const esk_feature *road, esk_site *site) {
    const esk_vertex *middle = job->point->vertices;
    esk_polyline stretch = {0};
    ESK_TAKE_RAW(stretch.vertices, road->vertex_count, job->arena, job->error);
    for (const esk_vertex *to = road->vertices + 1; to < road->vertices + road->vertex_count; to++) {
        const esk_vertex a = {to[-1].x - middle->x, to[-1].y - middle->y, to[-1].z};
        const esk_vertex b = {to->x - middle->x, to->y - middle->y, to->z};
        const esk_interval shares = shares_in_disc(a, b, site->radius + ESK_SITE_ROAD_MARGIN);
        if (shares.low < shares.high) {
            if (stretch.count == 0)
                stretch.vertices[stretch.count++] = esk_vertex_between(a, b, shares.low);
            stretch.vertices[stretch.count++] = shares.high < 1 ? esk_vertex_between(a, b, shares.high) : b;
        }
        const bool leaves = shares.high < 1 && esk_vertex_distance(a, b) > 0;
        if (stretch.count > 0 && (leaves || to + 1 == road->vertices + road->vertex_count)) {
            ESK_TRY(add_given_stretch(job, road, stretch, site));
            stretch.count = 0;
        }
    }
    return ESK_OK;
}

static esk_status read_given_roads(const site_making *job, esk_site *site) {
    if (!job->plan->roads)
        return ESK_OK;
    esk_features *found;
    ESK_TRY(gather_around_site(job, job->plan->roads, site->radius + ESK_SITE_ROAD_MARGIN, &found));
    esk_status status = ESK_OK;
    for (size_t n = 0; status == ESK_OK && n < esk_feature_count(found); n++)
        status = add_given_road(job, esk_feature_at(found, n), site);
    esk_features_destroy(found);
    return status;
}

static esk_status lay_out_site(const site_making *job, esk_tile *tile) {
    const esk_site_plan *plan = job->plan;
    esk_site site = {.key = esk_draw(plan->key, job->point->id),
                     .population = esk_attribute_or(plan->sites, job->point, "population", -1),
                     .kind =
                         (int)esk_clamp(esk_attribute_or(plan->sites, job->point, "kind", -1), -1, ESK_STYLE_FORTIFIED),
                     .survey = survey_site,
                     .context = job,
                     .pulse = job->work->pulse};
    esk_layout layout = {.arena = job->arena, .error = job->error};
    // A near look first, since in a crowd that is enough to leave a site empty.
    ESK_TRY(find_site_radius(job, 2 * LEAST_SITE_RADIUS, &site.radius));
    if (site.radius >= LEAST_SITE_RADIUS)
        ESK_TRY(find_site_radius(job, esk_radius_of_site(plan, job->point) + plan->greatest_radius, &site.radius));
    if (site.radius >= LEAST_SITE_RADIUS) {
        ESK_TRY(read_site_planes(job, &site));
        ESK_TRY(read_given_roads(job, &site));
        ESK_TRY(plan->planner->lay_out(&site, plan->numbers, &layout));
    }
    return esk_store_layout(job->work, &layout, *job->point->vertices, plan->limits.z, site.key, tile);
}

static esk_status make_site_tile(const void *context, const esk_work *work, esk_tile *tile, esk_error *error) {
    esk_arena arena = {.memory = work->machine->memory};
    site_making job = *(const site_making *)context;
    job.work = work, job.arena = &arena, job.error = error;
    const esk_status status = lay_out_site(&job, tile);
    esk_arena_clear(&arena);
    return status;
}

esk_status esk_fetch_site(const esk_site_plan *plan, const esk_feature *point, const esk_work *work,
                          const esk_tile **tile, esk_error *error) {
    esk_digest key = plan->settings;
    esk_digest_word(&key, point->id);
    esk_digest_number(&key, point->vertices->x);
    esk_digest_number(&key, point->vertices->y);
    const site_making job = {.plan = plan, .point = point};
    return esk_tile_fetch(work, &(esk_tile_order){key, make_site_tile, &job}, tile, error);
}
