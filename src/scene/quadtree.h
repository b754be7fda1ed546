// A quadtree of patches: a restricted quadtree (Von Herzen and Barr, 1987) whose leaves are grids, chosen by their
// error on the screen as in chunked level of detail (Ulrich, 2002). quadtree.c shapes the tree, and quadtree_patches.c
// keeps the vertices of its leaves.
//
// One root covers the whole world, so land comes and goes without any join of its own. Leaves that touch differ by at
// most a level, and a leaf whose chunk is not ready lies on coarser land. Where levels meet, the finer leaf keeps to
// the coarser one's edge, and the coarser is fanned to meet it.
//
// The tree changes only when that leaves the surface as it is: new vertices start on the old triangles and then morph,
// and four leaves morph to their parent's triangles before they merge.
#ifndef ESK_SCENE_QUADTREE_H
#define ESK_SCENE_QUADTREE_H

#include "geometry/grid_indices.h"
#include "scene/lod.h"

typedef struct esk_quad {
    esk_step_area area;
    int level;
    struct esk_quad *parent;
    struct esk_quad *children; ///< Four, by rows from the south-west; or NULL.

    // What the land says, unless `is_stale`.
    bool is_stale;
    bool has_finer_land;
    float error;            ///< Metres, at most, between its triangles and the finest land's samples.
    esk_height_span ground; ///< Empty without land, and above the top level.

    bool is_merging; ///< Its children are leaves, and morphing to its triangles.
    double due;      ///< Nothing in it needs a look until the camera has travelled so far.
    uint64_t tried;  ///< The last try at a split that came to it.

    bool is_touched;       ///< It, or a leaf in it, must be aimed afresh.
    uint64_t born;         ///< The update in which it gained land.
    int slot;              ///< Of a leaf with land; otherwise -1.
    unsigned fans;         ///< A bit for each side with finer leaves.
    uint64_t rests;        ///< When its last morph ends.
    esk_height_span drawn; ///< Holds all that is drawn in it.
    size_t triangles;
} esk_quad;

typedef struct esk_quadtree {
    esk_lod *lod;
    int cells, vertices; ///< Of a patch.
    esk_quad root;
    esk_quad *spare_quads; ///< Fours, linked by the first one's `children`.
    ESK_ARRAY(int) spare_slots;
    int slot_count;
    size_t first_index[(1 << ESK_SIDES) + 1]; ///< By a leaf's fans.
    esk_relief *fine, *coarse, *refined;      ///< Scratch for a patch each.
    uint64_t updates, tries;
    size_t tried_leaves; ///< In the last try.
    bool has_changed;

    size_t most_patches;
    double most_detail; ///< What the budget holds the camera's `detail` to.
    bool is_short;      ///< The budget has stopped a split since that was last looked at.
    double short_at;    ///< How far the camera had travelled when it last fell.
    double patience;    ///< Ticks until it may change again.
} esk_quadtree;

/// Neighbours are numbered as sides are, and then as children are for the corners.
enum { ESK_QUAD_NEIGHBOURS = ESK_SIDES + 4 };

/// The quad beside one on its level, or else the leaf there, or NULL past the edge of the world. From quadtree.c.
esk_quad *esk_quad_beside(const esk_quad *quad, int direction);

// The rest is from quadtree_patches.c.

esk_status esk_open_patches(esk_quadtree *tree, esk_error *error);

/// Brings a stale quad's error up to date.
void esk_measure_quad(esk_quadtree *tree, esk_quad *quad);

/// Gives a leaf a patch or takes it away, as its land has come or gone.
esk_status esk_suit_patch_to_land(esk_quadtree *tree, esk_quad *leaf, esk_error *error);

/// How far a leaf's fans stand from the middles of their edges, in metres. That much would pop if it were split.
float esk_bend_of_fans(const esk_quadtree *tree, const esk_quad *leaf);

/// Hands a quad's surface to its new children, and fans its neighbours.
esk_status esk_divide_patch(esk_quadtree *tree, esk_quad *quad, esk_error *error);

/// Takes it back from them.
esk_status esk_unite_patches(esk_quadtree *tree, esk_quad *quad, esk_error *error);

/// Aims the vertices of every leaf that was touched, and brings the bounds above them up to date.
void esk_aim_patches(esk_quadtree *tree, esk_quad *quad);

#endif
