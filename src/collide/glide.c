#include "collide/glide.h"

#include "collide/gap.h"

typedef struct glide_search {
    esk_approach approach;
    esk_glide *glide;
} glide_search;

/// How far a convex piece reaches in a direction of length 1.
static double reach_of_piece(const esk_placed *piece, esk_vector direction) {
    return esk_dot(esk_support(piece, direction), direction) + piece->collider.radius;
}

static void keep_glide_plane(esk_approach *approach, const esk_placed *a, const esk_placed *b) {
    esk_glide *glide = ((glide_search *)approach)->glide;
    if (a->is_over_other || b->is_over_other)
        return;
    const esk_convex_pair pair = {.a = a, .b = b};
    const double touch = a->collider.radius + b->collider.radius + ESK_TOUCH_DISTANCE;
    esk_gap gap = {.distance = 0};
    esk_find_gap(&pair, (esk_interval){0, touch}, &gap);
    if (gap.distance == 0)
        esk_find_depth(&pair, &gap);
    const esk_vector normal = esk_opposite(gap.normal);
    const double opening = esk_dot(glide->travel, normal);
    if (gap.distance > touch || opening < -ESK_LEAST_CLOSING * esk_length(glide->travel))
        return;

    const struct esk_glide_plane plane = {normal, reach_of_piece(b, normal), -reach_of_piece(a, gap.normal)};
    struct esk_glide_plane *steepest = glide->planes;
    for (struct esk_glide_plane *each = glide->planes; each < glide->planes + glide->count; each++) {
        if (esk_is_within(esk_minus(each->normal, normal), ESK_LEAST_CLOSING) && plane.surface <= each->surface &&
            plane.foot >= each->foot)
            return;
        steepest = esk_dot(glide->travel, each->normal) > esk_dot(glide->travel, steepest->normal) ? each : steepest;
    }
    if (glide->count < ESK_MOST_GLIDE_PLANES)
        glide->planes[glide->count++] = plane;
    else if (opening < esk_dot(glide->travel, steepest->normal))
        *steepest = plane;
}

void esk_find_glide_planes(esk_glide *glide, const esk_placed *a, const esk_placed *b) {
    glide_search search = {{.visit = keep_glide_plane}, glide};
    esk_visit_pieces(&search.approach, a, b);
}

bool esk_glides_over(const esk_glide *glide, const esk_placed *a, const esk_placed *b) {
    for (const struct esk_glide_plane *plane = glide->planes; plane < glide->planes + glide->count; plane++)
        if (reach_of_piece(b, plane->normal) <= plane->surface + ESK_TOUCH_DISTANCE &&
            -reach_of_piece(a, esk_opposite(plane->normal)) >= plane->foot - ESK_TOUCH_DISTANCE)
            return true;
    return false;
}
