// Searching: for worlds and dungeons that meet goals, and for places that meet conditions. docs/search.md has the
// goals' grammar and the method.
//
// With a count for its budget, a search gives the same answer on every machine and any number of threads.
#ifndef ESKER_SEARCH_H
#define ESKER_SEARCH_H

#include <esker/dungeon.h>
#include <esker/outline.h>
#include <esker/taste.h>

ESK_BEGIN_C

#define ESK_MAX_GOALS 16
#define ESK_MAX_VARIED 16
#define ESK_MAX_FINDINGS 36

/// The most steps from its start that a place is looked for.
#define ESK_MAX_PLACE_STEPS 16384

/// What the figure `likeness` compares, from 0 to 100.
typedef enum esk_resemblance {
    ESK_LIKE_STATISTICS = 0, ///< The share of land, and how its heights and slopes are distributed.
    ESK_LIKE_LAYOUT = 1,     ///< Where it is high and low; or if the example has only two levels, land and sea.
} esk_resemblance;

typedef struct esk_search_options {
    size_t size;              ///< sizeof(esk_search_options)
    const char *const *goals; ///< Such as "land_pct = 35..45", "lakes >= 3" and "max walkable_pct".
    size_t goal_count;
    const char *const *varied; ///< Such as "peak = 600m..2km". "seed = 1..500" limits the seeds.
    size_t varied_count;
    bool keeps_seed; ///< Otherwise it tries the world's own, and then those that follow.
    int wanted;      ///< How many to find, all different.
    /// The most candidates to try; 0 for 200, or 80 with a `max` or `min`, or 2,000 dungeons of up to 10,000 cells.
    /// Without a `max` or `min` it stops once the goals are met.
    size_t budget;
    /// A further budget, such as one of time: returns the share of it that is used up. It is called between
    /// generations, with `user`, and the last checks come after it has reached 1. May be NULL.
    double (*spent)(void *user);
    void *user;
    esk_progress progress;

    // For worlds alone. Each adds its figure, and unless a goal names that, the goal of making it greatest.
    const esk_world *like; ///< For `likeness`: an example, which has an extent. May be NULL.
    esk_resemblance resemblance;
    const esk_taste *taste; ///< For `taste`. May be NULL.

    int threads; ///< For dungeons alone; 0 for one per processor.
} esk_search_options;

// clang-format off
#define ESK_SEARCH_OPTIONS_DEFAULT \
    {sizeof(esk_search_options), NULL, 0, NULL, 0, false, 1, 0, NULL, NULL, {NULL, NULL}, \
     NULL, ESK_LIKE_STATISTICS, NULL, 0}
// clang-format on

/// How a finding stands to a goal, in the whole window and at its detail.
typedef struct esk_outcome {
    const char *goal, *figure;
    double value; ///< NaN if the finding does not have that figure.
    bool is_met;  ///< A `max` or `min` is met by any value.
} esk_outcome;

typedef struct esk_finding {
    uint64_t seed;
    const esk_override *values; ///< Of the parameters that were varied.
    size_t value_count;
    const esk_outcome *outcomes;
    size_t outcome_count;
    bool meets_goals;
    const char *recipe; ///< Of a world: its own, comments and all, with these numbers and any overrides written in.
    const esk_dungeon_options *dungeon; ///< Of a dungeon; otherwise NULL.
} esk_finding;

/// Only a search makes one. It may outlast the world.
typedef struct esk_findings {
    const esk_finding *items; ///< The best first.
    size_t count;             ///< At least 1; fewer than were wanted if the rest were too like these.
    size_t tried;             ///< Candidates.
    size_t checked;           ///< Those that were measured in full.
    size_t refused;           ///< Those whose numbers the recipe or the dungeon would not take,
    const char *refusal;      ///< and why, for the first of them; or NULL.
} esk_findings;

/// Searches the seeds and parameters of a world, on its threads, for figures measured in `window`. Goals that it cannot
/// meet are no failure, but goals that no world could meet are refused. On failure `*findings` is NULL.
ESK_API esk_status esk_search(const esk_world *world, const esk_grid *window, const esk_search_options *options,
                              esk_findings **findings, esk_error *error);

/// The same for dungeons. The figures are `rooms` and those of esk_dungeon_figures; what may vary is `rooms`,
/// `min_room`, `max_room`, `loops`, `doors`, `openness`, `width` and `height`. `start` may be NULL.
ESK_API esk_status esk_search_dungeons(const esk_dungeon_options *start, const esk_search_options *options,
                                       esk_findings **findings, esk_error *error);

/// NULL is allowed.
ESK_API void esk_findings_destroy(esk_findings *findings);

/// Breeds a recipe from one or more that differ only in their numbers. The child has the first's text, each parameter
/// from one parent or another and often a little changed, and a parent's seed unless `takes_new_seed`. Each `draw`
/// gives another child, which may have a number that an op refuses. `allocator` may be NULL.
ESK_API esk_status esk_breed(const char *const *parents, size_t parent_count, uint64_t draw, bool takes_new_seed,
                             const esk_allocator *allocator, esk_outline **child, esk_error *error);

/// Where to look for a place, and what must hold there.
typedef struct esk_place_query {
    size_t size; ///< sizeof(esk_place_query)
    /// Layers or expressions, which hold where they are above 0; "A and B" is two. They are tried in order, so the
    /// cheap ones should come first. An edited world takes only layers.
    const char *const *conditions;
    size_t condition_count; ///< At most ESK_MAX_GOALS.
    double x, y;
    double radius; ///< How far to look, in metres; 0 for the whole extent, or 10 km. It never leaves an extent.
    double step;   ///< Between the points that are tried; 0 for the erosion's cell or 4 m, or more in a wide radius.
    double detail; ///< As for a grid.
    esk_progress progress;
} esk_place_query;

// clang-format off
#define ESK_PLACE_QUERY_DEFAULT {sizeof(esk_place_query), NULL, 0, 0.0, 0.0, 0.0, 0.0, 0.0, {NULL, NULL}}
// clang-format on

typedef struct esk_found_place {
    bool is_found;
    esk_vector position; ///< z is `height` there, or 0 in a world without one.
    double distance;     ///< Across the map.
    double radius, step; ///< Those that were used.
} esk_found_place;

/// Finds the nearest point that meets the conditions, of those a whole number of steps east and north of the start. Of
/// several as near it is the southernmost, and then the westernmost. Finding none is no failure.
ESK_API esk_status esk_find_place(const esk_world *world, const esk_place_query *query, esk_found_place *place,
                                  esk_error *error);

ESK_END_C

#endif
