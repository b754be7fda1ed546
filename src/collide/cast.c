// When rays and sliding shapes first touch. Convex shapes advance to the plane that parts them, again and again, which
// can never pass the touch (Mirtich, 1996; van den Bergen, 2004).
#include "collide/gap.h"
#include "collide/glide.h"
#include "collide/mode.h"

enum { MOST_ADVANCES = 64 };

/// A slide stops this far short, where the normal is still sure, and is over once it is within twice that.
#define CAST_SHORTFALL (ESK_TOUCH_DISTANCE / 4)

static bool take_hit(esk_hit *hit, double share, esk_vector point, esk_vector normal, uint32_t part) {
    if (!(share >= 0 && (share < hit->share || (share == hit->share && !hit->is_hit))))
        return false;
    *hit = (esk_hit){.is_hit = true, .share = share, .point = point, .normal = normal, .part = part};
    return true;
}

bool esk_cast_convex(const esk_convex_pair *start, esk_vector travel, double gap, esk_hit *hit) {
    const double b_radius = start->b->collider.radius,
                 goal = start->a->collider.radius + b_radius + gap + CAST_SHORTFALL;
    const double speed = esk_length(travel);
    esk_gap found = {.distance = 0};
    double share = 0;
    for (int step = 0;; step++) {
        const esk_convex_pair pair = {start->a, start->b, esk_along(start->shift, travel, -share)};
        const double reach = goal + CAST_SHORTFALL + speed * (hit->share - share);
        const esk_vector last_normal = found.normal;
        esk_find_gap(&pair, (esk_interval){0, reach}, &found);
        if (found.distance > reach)
            return false;
        if (found.distance == 0 && step == 0)
            esk_find_depth(&pair, &found);
        else if (found.distance == 0)
            found.normal = last_normal;
        const double closing = esk_dot(travel, found.normal), left = found.distance - goal;
        const bool has_arrived = left <= CAST_SHORTFALL || step == MOST_ADVANCES;
        if (closing <= ESK_LEAST_CLOSING * speed && (step == 0 || !has_arrived))
            return false;
        if (has_arrived) {
            const esk_vector on_b =
                esk_along(esk_along(found.on_a, found.normal, found.distance - b_radius), travel, share);
            return take_hit(hit, share, on_b, esk_opposite(found.normal), start->b->part);
        }
        if (left > closing * (hit->share - share) + CAST_SHORTFALL)
            return false;
        share = ESK_MIN(share + left / closing, hit->share);
    }
}

typedef struct slide_search {
    esk_approach approach;
    const esk_glide *glide;
    esk_hit *hit;
    bool has_found;
} slide_search;

static void slide_pieces(esk_approach *approach, const esk_placed *a, const esk_placed *b) {
    slide_search *search = (slide_search *)approach;
    if (a->is_over_other || b->is_over_other) {
        const esk_vector *corners = a->is_over_other ? a->corners : b->corners;
        const esk_vector up = esk_direction(esk_triangle_normal(corners[0], corners[1], corners[2]));
        const esk_vector normal = a->is_over_other ? esk_opposite(up) : up;
        if (esk_dot(approach->travel, normal) < 0)
            search->has_found |= take_hit(search->hit, 0, esk_inner_point(a->is_over_other ? b : a), normal, b->part);
    } else if (!search->glide || !esk_glides_over(search->glide, a, b)) {
        search->has_found |=
            esk_cast_convex(&(esk_convex_pair){.a = a, .b = b}, approach->travel, approach->margin, search->hit);
    }
    approach->limit = search->hit->share;
}

bool esk_cast_shape(const esk_placed *a, const esk_placed *b, esk_vector travel, double gap, const esk_glide *glide,
                    esk_hit *hit) {
    slide_search search = {{true, travel, gap, hit->share, slide_pieces}, glide, hit, false};
    esk_visit_pieces(&search.approach, a, b);
    return search.has_found;
}

// Rays.

static bool take_ray_hit(esk_hit *hit, esk_vector travel, double share, esk_vector normal, uint32_t part) {
    return take_hit(hit, share, esk_times(travel, share), esk_direction(normal), part);
}

static bool ray_at_box(const esk_placed *box, esk_vector travel, esk_hit *hit) {
    const esk_vector origin = esk_place_in(&box->axes, esk_all_axes(0)), own = esk_turn_in(&box->axes, travel);
    const esk_vector half = esk_plus(box->collider.half, esk_all_axes(ESK_CORE_CONTACT));
    const esk_ray_span in =
        esk_ray_in_extent((esk_extent){esk_opposite(half), half}, origin, esk_slowness(own), hit->share);
    if (in.enter > in.leave)
        return false;
    const esk_vector at = esk_along(origin, own, in.enter), out = esk_minus(esk_absolute(at), half);
    esk_vector normal = esk_times(box->axes.z, at.z);
    if (out.x == esk_greatest(out) || out.y == esk_greatest(out))
        normal = out.x >= out.y ? esk_times(box->axes.x, at.x) : esk_times(box->axes.y, at.y);
    return take_ray_hit(hit, travel, in.enter, normal, box->part);
}

static bool ray_at_sphere(const esk_placed *sphere, esk_vector travel, esk_hit *hit) {
    const esk_vector centre = sphere->axes.origin;
    const double radius = sphere->collider.radius, squared = esk_dot(travel, travel), ahead = esk_dot(centre, travel);
    if (esk_dot(centre, centre) <= radius * radius)
        return take_ray_hit(hit, travel, 0, esk_opposite(centre), sphere->part);
    if (ahead <= 0 || squared == 0)
        return false;
    const esk_vector aside = esk_along(centre, travel, -ahead / squared);
    const double inside = radius * radius - esk_dot(aside, aside);
    if (inside < 0)
        return false;
    const double share = ESK_MAX(ahead / squared - sqrt(inside / squared), 0);
    return take_ray_hit(hit, travel, share, esk_minus(esk_times(travel, share), centre), sphere->part);
}

static bool ray_at_convex(const esk_placed *shape, esk_vector travel, esk_hit *hit) {
    const esk_collider collider = shape->collider;
    if (!collider.geometry && collider.radius == 0)
        return ray_at_box(shape, travel, hit);
    if (!collider.geometry && esk_greatest(collider.half) == 0)
        return ray_at_sphere(shape, travel, hit);
    const esk_placed point = {.corners = &(esk_vector){0}, .corner_count = 1};
    esk_contact contact;
    if (esk_measure_shapes(shape, &point, 0, esk_all_axes(0), false, &contact) && contact.distance <= 0)
        return take_ray_hit(hit, travel, 0, contact.normal, shape->part);
    return esk_cast_convex(&(esk_convex_pair){.a = &point, .b = shape}, travel, 0, hit);
}

static bool ray_at_ground(const esk_placed *ground, esk_vector travel, esk_hit *hit) {
    const esk_height_tree *tree = &ground->collider.geometry->ground;
    const esk_vector origin = esk_place_in(&ground->axes, esk_all_axes(0)), own = esk_turn_in(&ground->axes, travel);
    const double share = esk_ray_heights(tree, origin, own, hit->share);
    if (share < 0)
        return false;
    esk_vector corners[3];
    uint32_t triangle;
    esk_height_at(tree, origin.x + own.x * share, origin.y + own.y * share, &triangle);
    esk_height_triangle(tree, triangle, corners);
    const esk_vector normal = esk_turn_out(&ground->axes, esk_triangle_normal(corners[0], corners[1], corners[2]));
    return take_ray_hit(hit, travel, share, normal, triangle);
}

typedef struct tree_ray {
    const esk_placed *shape;
    esk_vector travel;
    esk_ray_view view;
    esk_hit *hit;
    double limit;
    bool wants_any, has_found;
} tree_ray;

static void ray_at_item(void *context, uint32_t item) {
    tree_ray *ray = context;
    const esk_placed *shape = ray->shape;
    if (shape->collider.geometry->kind == ESK_OF_COMPOUND) {
        const esk_placed part = esk_place_part(shape, item);
        ray->has_found |= esk_cast_ray(&part, ray->travel, ray->hit);
    } else {
        esk_vector corners[3];
        esk_mesh_triangle(shape->collider.geometry, item, corners);
        const double share = esk_ray_triangle(&ray->view, corners);
        if (share < 0 || share > ray->limit)
            return;
        const esk_vector normal = esk_turn_out(&shape->axes, esk_triangle_normal(corners[0], corners[1], corners[2]));
        ray->has_found |=
            take_ray_hit(ray->hit, ray->travel, share, esk_dot(normal, ray->travel) > 0 ? esk_opposite(normal) : normal,
                         shape->is_part ? shape->part : item);
    }
    ray->limit = ray->wants_any && ray->has_found ? -1 : ray->hit->share;
}

static bool ray_at_tree(const esk_placed *shape, esk_vector travel, bool wants_any, esk_hit *hit) {
    const esk_vector origin = esk_place_in(&shape->axes, esk_all_axes(0)), own = esk_turn_in(&shape->axes, travel);
    tree_ray ray = {shape, travel, esk_view_along(origin, own), hit, hit->share, wants_any, false};
    const esk_probe probe = {
        origin, esk_all_axes(ESK_TOUCH_DISTANCE), true, own, esk_slowness(own), &ray.limit, ray_at_item, &ray};
    esk_probe_box_tree(&shape->collider.geometry->tree, &probe);
    return ray.has_found;
}

bool esk_cast_ray(const esk_placed *shape, esk_vector travel, esk_hit *hit) {
    if (esk_is_convex(shape->collider))
        return ray_at_convex(shape, travel, hit);
    return esk_is_ground(shape->collider) ? ray_at_ground(shape, travel, hit) : ray_at_tree(shape, travel, false, hit);
}

bool esk_shape_blocks(const esk_placed *shape, esk_vector travel) {
    if (esk_is_ground(shape->collider))
        return esk_heights_block(&shape->collider.geometry->ground, esk_place_in(&shape->axes, esk_all_axes(0)),
                                 esk_turn_in(&shape->axes, travel), 1);
    return esk_is_convex(shape->collider) ? ray_at_convex(shape, travel, &ESK_NO_HIT)
                                          : ray_at_tree(shape, travel, true, &ESK_NO_HIT);
}

static esk_status cast_given_ray(const esk_posed *given, esk_ray ray, esk_hit *hit, esk_error *error) {
    ESK_NEED(hit, error);
    esk_posed shape;
    ESK_TRY(esk_read_posed(given, &shape, error));
    ESK_TRY(esk_check_ray(ray, error));
    const esk_placed placed = esk_place_shape(&shape, ray.origin);
    *hit = ESK_NO_HIT;
    if (esk_cast_ray(&placed, ray.travel, hit))
        hit->point = esk_plus(hit->point, ray.origin);
    return ESK_OK;
}

esk_status esk_shape_ray(const esk_posed *shape, esk_ray ray, esk_hit *hit, esk_error *error) {
    ESK_RETURN_IN_MODE(cast_given_ray(shape, ray, hit, error));
}
