// The peers of the collide group. Each is built in only if it is installed.
#ifndef BENCH_COLLIDE_PEERS_H
#define BENCH_COLLIDE_PEERS_H

#include <esker/colliders.h>

ESK_BEGIN_C

/// Pairs of boxes by index, the lower in the high half, in any order.
typedef struct pair_list {
    uint64_t *keys;
    size_t count, room;
} pair_list;

static inline void list_pair(pair_list *pairs, uint64_t a, uint64_t b) {
    if (pairs->count < pairs->room)
        pairs->keys[pairs->count++] = a < b ? a << 32 | b : b << 32 | a;
}

typedef struct box_scene {
    size_t count;
    const esk_vector *halves;
    const esk_pose *poses; ///< At the start.
} box_scene;

/// A library that is told where every box now is, and lists the pairs that touch.
typedef struct pair_finder {
    void *(*create)(const box_scene *scene);
    void (*step)(void *state, const esk_pose *poses, pair_list *pairs);
    void (*destroy)(void *state);
} pair_finder;

extern const pair_finder ode_finder, fcl_finder, bullet_finder;

/// Two hulls, each the points of a convex polyhedron, and the second one's poses.
typedef struct hull_scene {
    const esk_vector *points[2];
    size_t point_count, count;
    const esk_pose *poses;
    double *distances; ///< The results.
} hull_scene;

typedef struct fcl_hulls fcl_hulls;

/// FCL has two solvers, its own and libccd.
fcl_hulls *fcl_hulls_create(const hull_scene *scene, bool uses_libccd);
void fcl_hulls_run(const void *hulls);
void fcl_hulls_destroy(fcl_hulls *hulls);

typedef struct bullet_terrain bullet_terrain;

/// It borrows the heights. Sample (0, 0) is at the origin.
bullet_terrain *bullet_terrain_create(const float *heights, int side, double step);
bool bullet_terrain_blocks(const bullet_terrain *terrain, esk_ray ray);
void bullet_terrain_destroy(bullet_terrain *terrain);

ESK_END_C

#endif
