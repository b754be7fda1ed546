#include "places/layout.h"

#include "geometry/plane.h"

double esk_site_value(const esk_site *site, const float *plane, esk_xy at) {
    const double x = esk_clamp(at.x / site->cell + site->half, 0, site->side - 1);
    const double y = esk_clamp(at.y / site->cell + site->half, 0, site->side - 1);
    const int i = ESK_MIN((int)x, site->side - 2), j = ESK_MIN((int)y, site->side - 2);
    const float *south = plane + (ptrdiff_t)j * site->side + i, *north = south + site->side;
    const double low = south[0] + (x - i) * ((double)south[1] - south[0]);
    const double high = north[0] + (x - i) * ((double)north[1] - north[0]);
    return low + (y - j) * (high - low);
}

esk_xy esk_broad_gradient(const esk_site *site, esk_xy at, double reach) {
    const double east = esk_site_value(site, site->ground, (esk_xy){at.x + reach, at.y});
    const double west = esk_site_value(site, site->ground, (esk_xy){at.x - reach, at.y});
    const double north = esk_site_value(site, site->ground, (esk_xy){at.x, at.y + reach});
    const double south = esk_site_value(site, site->ground, (esk_xy){at.x, at.y - reach});
    return (esk_xy){(east - west) / (2 * reach), (north - south) / (2 * reach)};
}

static esk_status add_laid(esk_layout *layout, esk_layout_set set, esk_polyline line, const double *attributes,
                           size_t count) {
    const esk_laid laid = {line, esk_arena_copy(layout->arena, attributes, count * sizeof *attributes, layout->error)};
    if (!laid.attributes)
        return ESK_ERROR_MEMORY;
    ESK_PUSH(layout->sets[set], layout->arena, layout->error, laid);
    return ESK_OK;
}

esk_status esk_lay_road(esk_layout *layout, esk_polyline line, const double attributes[ESK_WAY_ATTRIBUTES]) {
    line.vertices = esk_arena_copy(layout->arena, line.vertices, line.count * sizeof *line.vertices, layout->error);
    return line.vertices ? add_laid(layout, ESK_LAYOUT_ROADS, line, attributes, ESK_WAY_ATTRIBUTES) : ESK_ERROR_MEMORY;
}

static esk_status ring_of_corners(esk_layout *layout, const esk_xy *corners, size_t count, double z,
                                  esk_polyline *ring) {
    ring->count = count + 1;
    ESK_TAKE(ring->vertices, ring->count, layout->arena, layout->error);
    for (size_t n = 0; n <= count; n++)
        ring->vertices[n] = esk_at_height(corners[n < count ? n : 0], z);
    esk_turn_ring(*ring, true);
    return ESK_OK;
}

esk_status esk_lay_building(esk_layout *layout, const esk_xy *corners, size_t count, double floor_level,
                            const double attributes[ESK_HOUSE_ATTRIBUTES]) {
    esk_polyline ring;
    ESK_TRY(ring_of_corners(layout, corners, count, floor_level, &ring));
    return add_laid(layout, ESK_LAYOUT_BUILDINGS, ring, attributes, ESK_HOUSE_ATTRIBUTES);
}

esk_status esk_lay_plot(esk_layout *layout, esk_layout_set set, const esk_site *site, const esk_xy *corners,
                        size_t count, esk_plot_use use) {
    esk_polyline ring;
    ESK_TRY(ring_of_corners(layout, corners, count, 0, &ring));
    for (esk_vertex *v = ring.vertices; v < ring.vertices + ring.count; v++)
        v->z = esk_site_value(site, site->ground, esk_xy_of(*v));
    return add_laid(layout, set, ring, (const double[]){use}, ESK_PLOT_ATTRIBUTES);
}
