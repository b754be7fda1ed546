// A list of edits, and the quadtrees that find those in an area.
//
// A stroke is listed in the smallest square that holds its middle and is as wide as it. Each node keeps the bounds and
// the newest index of all beneath it, so a search costs what it finds, however many edits lie elsewhere.
#include "world/edit_list.h"

#include "base/float_mode.h"
#include "graph/placement.h"

#include <stdlib.h>

#define ROOT_SIDE 0x1p32
#define LEAST_NODE_SIDE 32

/// A search that finds more than one stroke in so many, and more than a few, reads the whole list in order instead of
/// sorting them.
#define SCANNED_FOR_ONE_SORTED 32
#define LEAST_SCANNED 64

typedef struct esk_stroke_node {
    esk_area area;
    size_t end; ///< One past the newest index; 0 while there is none.
    const esk_stroke *newest;
    struct esk_stroke_node *parent, *children[4];
} esk_stroke_node;

/// NULL if the layer has no strokes.
static esk_stroke_node *root_for_layer(const esk_edits *edits, const esk_layer *layer) {
    for (size_t k = 0; k < edits->trees.count; k++)
        if (edits->trees.items[k].layer == layer)
            return edits->trees.items[k].root;
    return NULL;
}

static esk_status find_node_for(esk_edits *edits, esk_stroke *stroke, esk_error *error) {
    esk_stroke_node *node = root_for_layer(edits, stroke->layer);
    if (!node) {
        ESK_TAKE(node, 1, &edits->arena, error);
        ESK_PUSH(edits->trees, &edits->arena, error, (esk_stroke_tree){stroke->layer, node});
    }
    const esk_area area = stroke->area;
    const double width = ESK_MAX(area.x.high - area.x.low, area.y.high - area.y.low);
    double x = (area.x.low + area.x.high) / 2, y = (area.y.low + area.y.high) / 2, side = ROOT_SIDE;
    while (side / 2 >= ESK_MAX(width, LEAST_NODE_SIDE)) {
        esk_stroke_node **child = &node->children[(x >= 0) + 2 * (y >= 0)];
        if (!*child) {
            ESK_TAKE(*child, 1, &edits->arena, error);
            (*child)->parent = node;
        }
        node = *child;
        side /= 2;
        x -= x >= 0 ? side / 2 : -side / 2;
        y -= y >= 0 ? side / 2 : -side / 2;
    }
    stroke->node = node;
    return ESK_OK;
}

static void link_stroke(esk_stroke *stroke) {
    stroke->older = stroke->node->newest;
    stroke->node->newest = stroke;
    for (esk_stroke_node *node = stroke->node; node; node = node->parent) {
        const esk_area before = node->end > 0 ? node->area : stroke->area;
        node->area = (esk_area){esk_hull(before.x, stroke->area.x), esk_hull(before.y, stroke->area.y)};
        node->end = stroke->index + 1;
    }
}

static esk_digest removal_key(uint64_t id) {
    return (esk_digest){id, esk_mix(id)};
}

/// The index of the first edit that removes a feature, or SIZE_MAX. An addition that failed may have left a false
/// entry.
static size_t find_removal(const esk_edits *edits, uint64_t id) {
    uint32_t index;
    if (!esk_table_find(&edits->removals, removal_key(id), &index) || index >= edits->strokes.count)
        return SIZE_MAX;
    const esk_edit *edit = &edits->strokes.items[index]->edit;
    return edit->kind == ESK_EDIT_REMOVE && edit->id == id ? index : SIZE_MAX;
}

esk_digest esk_history_after(esk_digest before, const esk_edit *edit) {
    const double *const numbers[] = ESK_EDIT_NUMBERS(*edit);
    esk_digest_word(&before, 2 * (uint64_t)edit->kind + edit->is_square);
    for (size_t k = 0; k < ESK_COUNT(numbers); k++)
        esk_digest_number(&before, *numbers[k]);
    esk_digest_text(&before, edit->layer ? edit->layer : "");
    esk_digest_word(&before, edit->id);
    return before;
}

esk_digest esk_history_of(const esk_edits *edits, size_t count) {
    return count > 0 ? edits->strokes.items[count - 1]->history : edits->world->fingerprint;
}

/// Does all that can fail, and nothing that a search would see.
static esk_status store_stroke(esk_edits *edits, const esk_stroke *given, esk_error *error) {
    esk_stroke *stroke;
    ESK_TAKE(stroke, 1, &edits->arena, error);
    *stroke = (esk_stroke){given->edit, given->layer, given->area, .index = edits->strokes.count,
                           .history = esk_history_after(esk_history_of(edits, edits->strokes.count), &given->edit)};
    if (stroke->layer)
        ESK_TRY(find_node_for(edits, stroke, error));
    else if (find_removal(edits, stroke->edit.id) == SIZE_MAX)
        ESK_TRY(esk_table_put(&edits->removals, removal_key(stroke->edit.id), (uint32_t)stroke->index, &edits->arena,
                              error));
    ESK_PUSH(edits->strokes, &edits->arena, error, stroke);
    return ESK_OK;
}

esk_status esk_append_strokes(esk_edits *edits, const esk_stroke *strokes, size_t count, esk_error *error) {
    const size_t first = edits->strokes.count;
    if (count > ESK_MAX_EDITS - first)
        return ESK_FAIL(error, ESK_ERROR_LIMIT, "there would be more than the limit of %d edits", ESK_MAX_EDITS);
    for (size_t k = 0; k < count; k++) {
        if (store_stroke(edits, &strokes[k], error) != ESK_OK) {
            edits->strokes.count = first;
            return ESK_ERROR_MEMORY;
        }
    }
    for (size_t k = first; k < first + count; k++)
        if (edits->strokes.items[k]->node)
            link_stroke(edits->strokes.items[k]);
    atomic_store(&edits->count, first + count);
    return ESK_OK;
}

typedef struct stroke_search {
    esk_edit_span span;
    const esk_layer *layer;
    esk_area area;
    size_t most;
    esk_strokes found;
    esk_arena *arena; ///< NULL to count only.
} stroke_search;

static esk_status search_strokes(stroke_search *search, const esk_stroke_node *node, esk_error *error) {
    if (!node || node->end <= search->span.first || !esk_areas_meet(node->area, search->area))
        return ESK_OK;
    for (const esk_stroke *stroke = node->newest;
         stroke && stroke->index >= search->span.first && search->found.count <= search->most; stroke = stroke->older) {
        if (stroke->index >= search->span.end || !esk_areas_meet(stroke->area, search->area))
            continue;
        if (search->arena)
            ESK_PUSH(search->found, search->arena, error, stroke);
        else
            search->found.count++;
    }
    for (int k = 0; k < 4 && search->found.count <= search->most; k++)
        ESK_TRY(search_strokes(search, node->children[k], error));
    return ESK_OK;
}

static esk_status run_search(stroke_search *search, esk_error *error) {
    if (search->span.first == search->span.end)
        return ESK_OK;
    esk_lock_edits(search->span.list);
    const esk_status status = search_strokes(search, root_for_layer(search->span.list, search->layer), error);
    esk_unlock_edits(search->span.list);
    return status;
}

static int compare_strokes(const void *first, const void *second) {
    const esk_stroke *a = *(const esk_stroke *const *)first, *b = *(const esk_stroke *const *)second;
    return (a->index > b->index) - (a->index < b->index);
}

static esk_status scan_strokes(stroke_search *search, esk_error *error) {
    search->found.count = 0;
    for (size_t k = search->span.first; k < search->span.end; k++) {
        const esk_stroke *stroke = search->span.list->strokes.items[k];
        if (stroke->layer == search->layer && esk_areas_meet(stroke->area, search->area))
            ESK_PUSH(search->found, search->arena, error, stroke);
    }
    return ESK_OK;
}

esk_status esk_find_strokes(esk_edit_span span, const esk_layer *layer, esk_area area, size_t most, esk_strokes *found,
                            esk_arena *arena, esk_error *error) {
    const size_t most_sorted = ESK_MAX((span.end - span.first) / SCANNED_FOR_ONE_SORTED, LEAST_SCANNED);
    stroke_search search = {span, layer, area, ESK_MIN(most, most_sorted), {found->items, 0, found->capacity}, arena};
    esk_status status = run_search(&search, error);
    if (status == ESK_OK && search.found.count > most_sorted && most > most_sorted) {
        esk_lock_edits(span.list);
        status = scan_strokes(&search, error);
        esk_unlock_edits(span.list);
    } else if (search.found.count > 1 && search.found.count <= most) {
        qsort((void *)search.found.items, search.found.count, sizeof(const esk_stroke *), compare_strokes);
    }
    *found = search.found;
    return status;
}

bool esk_edits_touch(esk_edit_span span, const esk_layer *layer, esk_interval x, esk_interval y) {
    stroke_search search = {span, layer, {x, y}, .most = 0};
    return run_search(&search, NULL) == ESK_OK && search.found.count > 0;
}

bool esk_is_removed(esk_edit_span span, uint64_t id) {
    if (span.first == span.end)
        return false;
    esk_lock_edits(span.list);
    const size_t index = find_removal(span.list, id);
    esk_unlock_edits(span.list);
    return index < span.end;
}

const esk_world *esk_world_under(const esk_edits *edits) {
    return edits->world;
}

const esk_world *esk_unedited_world(const esk_world *world) {
    return world->edits.list ? world->edits.list->world : world;
}

static esk_status begin_edits(esk_edits *edits, esk_edit_span given, esk_error *error) {
    for (size_t k = 0; k < given.end; k++)
        ESK_TRY(esk_edits_add(edits, esk_edits_at(given.list, k), error));
    return ESK_OK;
}

esk_status esk_edits_create(const esk_world *world, esk_edits **edits, esk_error *error) {
    if (edits)
        *edits = NULL;
    if (!world || !edits)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the world or the place for its edits is NULL");
    esk_edits *made = esk_allocate(&world->runtime->memory, 1, sizeof *made, error);
    if (!made)
        return ESK_ERROR_MEMORY;
    *made = (esk_edits){.world = esk_unedited_world(world), .holders = 1, .arena = {.memory = &world->runtime->memory}};
    esk_world_hold(made->world);
    esk_lock_init(&made->lock);
    const esk_status status = begin_edits(made, world->edits, error);
    if (status == ESK_OK)
        *edits = made;
    else
        esk_edits_destroy(made);
    return status;
}

void esk_edits_hold(const esk_edits *edits) {
    atomic_fetch_add(&((esk_edits *)edits)->holders, 1);
}

void esk_edits_destroy(esk_edits *edits) {
    if (!edits || atomic_fetch_sub(&edits->holders, 1) > 1)
        return;
    const esk_world *world = edits->world;
    esk_lock_destroy(&edits->lock);
    esk_arena_clear(&edits->arena);
    esk_release(&world->runtime->memory, edits);
    esk_world_let_go(world);
}

static esk_status add_edit(esk_edits *edits, const esk_edit *edit, esk_error *error) {
    esk_stroke stroke;
    ESK_TRY(esk_prepare_stroke(edits->world, edit, &stroke, error));
    esk_lock_edits(edits);
    const esk_status status = esk_append_strokes(edits, &stroke, 1, error);
    esk_unlock_edits(edits);
    return status;
}

esk_status esk_edits_add(esk_edits *edits, const esk_edit *edit, esk_error *error) {
    esk_edit settled = ESK_EDIT_DEFAULT;
    if (!edits || !edit)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the list of edits or the edit is NULL");
    ESK_TRY(esk_read_sized(edit, &settled, sizeof settled, "esk_edit", error));
    const esk_float_mode mode = esk_float_mode_enter();
    const esk_status status = add_edit(edits, &settled, error);
    esk_float_mode_leave(mode);
    return status;
}

size_t esk_edits_count(const esk_edits *edits) {
    return edits ? atomic_load(&((esk_edits *)edits)->count) : 0;
}

const esk_edit *esk_edits_at(const esk_edits *edits, size_t index) {
    if (!edits)
        return NULL;
    esk_lock_edits(edits);
    const esk_edit *edit = index < edits->strokes.count ? &edits->strokes.items[index]->edit : NULL;
    esk_unlock_edits(edits);
    return edit;
}

bool esk_edits_are_for(const esk_edits *edits, const esk_world *world) {
    return strcmp(esk_world_describe(edits->world)->fingerprint,
                  esk_world_describe(esk_unedited_world(world))->fingerprint) == 0;
}

esk_status esk_edited_world(const esk_edits *edits, esk_world **world, esk_error *error) {
    if (world)
        *world = NULL;
    if (!edits || !world)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the list of edits or the place for its world is NULL");
    esk_lock_edits(edits);
    const esk_edit_span span = {edits, 0, edits->strokes.count};
    const esk_digest history = esk_history_of(edits, span.end);
    esk_unlock_edits(edits);
    return esk_lay_edits_over(edits->world, span, history, world, error);
}
