// Finding how far each of a stream's chunks is from the observers, and adding the roots that they come near.
#include "scene/stream.h"

#include "base/list.h"
#include "base/maths.h"

#include <string.h>

/// The coarsest chunks are wanted this much farther than an observer's radius, so that they are there in time.
#define LEAD_SHARE 1.1

#define MOST_RADIUS_IN_ROOTS 32

static double gap_along(double coordinate, int64_t index, double width) {
    const double past = coordinate - (double)index * width;
    return past < 0 ? -past : ESK_MAX(past - width, 0);
}

static double distance_to_chunk(const esk_stream *stream, const esk_observer *observer, esk_chunk_key key,
                                double altitude) {
    const double width = esk_chunk_width(&stream->chunks, key.level);
    const double east = gap_along(observer->x, key.i, width), north = gap_along(observer->y, key.j, width);
    return sqrt(east * east + north * north + altitude * altitude);
}

bool esk_wants_children(const esk_stream *stream, const esk_stream_node *node, double distance) {
    const double width = esk_chunk_width(&stream->chunks, node->key.level), near = stream->options.nearness * width;
    return node->key.level > 0 && distance < near * (node->children ? ESK_KEEPING_SHARE : 1) &&
           gap_along(0, node->key.i, width) <= ESK_MAX_COORDINATE &&
           gap_along(0, node->key.j, width) <= ESK_MAX_COORDINATE;
}

static void observe_node(esk_stream *stream, const esk_observer *observer, esk_stream_node *node) {
    const double distance = distance_to_chunk(stream, observer, node->key, ESK_MAX(observer->altitude, 0));
    node->distance = node->seen == stream->polls ? ESK_MIN(node->distance, distance) : distance;
    node->seen = stream->polls;
    for (int k = 0; k < 4 && node->children && esk_wants_children(stream, node, distance); k++)
        observe_node(stream, observer, &node->children[k]);
}

static esk_status add_root(esk_stream *stream, esk_chunk_key key, esk_stream_node **root, esk_error *error) {
    esk_stream_list *roots = &stream->roots;
    void *room = esk_enlarge(stream->memory, (void *)roots->nodes, &stream->root_room, roots->count + 1,
                             sizeof(esk_stream_node *), error);
    if (!room)
        return ESK_ERROR_MEMORY;
    roots->nodes = (esk_stream_node **)room;
    if (!(*root = esk_allocate(stream->memory, 1, sizeof **root, error)))
        return ESK_ERROR_MEMORY;
    **root = (esk_stream_node){.key = key};
    const size_t place = esk_place_of_root(stream, key.i, key.j);
    memmove((void *)(roots->nodes + place + 1), (void *)(roots->nodes + place),
            (roots->count++ - place) * sizeof(esk_stream_node *));
    roots->nodes[place] = *root;
    stream->node_count++;
    return ESK_OK;
}

static int64_t root_index_at(double coordinate, double width) {
    return (int64_t)floor(esk_clamp(coordinate, -ESK_MAX_COORDINATE, ESK_MAX_COORDINATE) / width);
}

esk_status esk_observe(esk_stream *stream, const esk_observer *observer, esk_error *error) {
    const int level = stream->options.top_level;
    const double width = esk_chunk_width(&stream->chunks, level), lead = observer->radius * LEAD_SHARE,
                 kept = lead * ESK_KEEPING_SHARE;
    for (int64_t j = root_index_at(observer->y - kept, width); j <= root_index_at(observer->y + kept, width); j++) {
        for (int64_t i = root_index_at(observer->x - kept, width); i <= root_index_at(observer->x + kept, width); i++) {
            const double distance = distance_to_chunk(stream, observer, (esk_chunk_key){level, i, j}, 0);
            esk_stream_node *root = esk_find_root(stream, i, j);
            if (!root && distance <= lead)
                ESK_TRY(add_root(stream, (esk_chunk_key){level, i, j}, &root, error));
            if (root && distance <= kept)
                observe_node(stream, observer, root);
        }
    }
    return ESK_OK;
}

esk_status esk_check_observers(const esk_stream *stream, const esk_observer *observers, size_t count,
                               esk_error *error) {
    const double most = MOST_RADIUS_IN_ROOTS * esk_chunk_width(&stream->chunks, stream->options.top_level);
    if (count > 0 && !observers)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the observers are NULL");
    for (size_t k = 0; k < count; k++) {
        const esk_observer *observer = &observers[k];
        if (!(fabs(observer->x) <= ESK_MAX_COORDINATE && fabs(observer->y) <= ESK_MAX_COORDINATE &&
              fabs(observer->altitude) <= ESK_MAX_COORDINATE))
            return ESK_FAIL(error, ESK_ERROR_ARGUMENT,
                            "observer %zu must be within 1e9 m of the origin, and is at %g, %g, %g m up", k,
                            observer->x, observer->y, observer->altitude);
        if (!(observer->radius >= 0 && observer->radius <= most))
            return ESK_FAIL(error, ESK_ERROR_ARGUMENT,
                            "observer %zu's radius must be from 0 to %g m, and is %g: a higher top level allows more",
                            k, most, observer->radius);
    }
    return ESK_OK;
}
