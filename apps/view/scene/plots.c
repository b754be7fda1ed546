#include "plots.h"

#include <stdlib.h>

/// Jobs are queued this many at a time, so that the order can follow the camera.
enum { MOST_JOBS = 48 };

/// A plot is kept this much farther than it is first wanted.
#define KEEPING_SHARE 1.12

typedef struct plot_search {
    const plot_request *request;
    size_t running;
    esk_status status;
} plot_search;

static double plot_width(const plots *all, int level) {
    return ldexp(all->kind->width, level);
}

static double distance_to_plot(const plots *all, const esk_observer *observer, esk_chunk_key key) {
    const double across = distance_to_square(observer->x, observer->y, key.i, key.j, plot_width(all, key.level));
    return sqrt(across * across + observer->altitude * observer->altitude);
}

static void note_plot(list *in, plot *noted, plot_search *search) {
    plot **place = list_add(in, 1, sizeof(plot *));
    if (place)
        *place = noted;
    else
        search->status = ESK_ERROR_MEMORY;
}

static void want_plot(plots *all, esk_chunk_key key, float share, plot_search *search) {
    plot *wanted = pieces_find(&all->table, key);
    if (!wanted && !(wanted = pieces_add(&all->table, key, all->kind->plot_size))) {
        search->status = ESK_ERROR_MEMORY;
        return;
    }
    wanted->seen = all->updates, wanted->distance = distance_to_plot(all, search->request->observer, key);
    search->running += wanted->piece.job != NULL;
    if (!wanted->piece.job && (!wanted->piece.is_ready || wanted->is_stale))
        note_plot(&all->waiting, wanted, search);
    if (!wanted->is_occupied)
        return;
    const bool was_split = key.level > 0 && pieces_find(&all->table, child_key(key, 0));
    const double near = search->request->nearness * plot_width(all, key.level) * (was_split ? KEEPING_SHARE : 1);
    const bool is_split = key.level > 0 && wanted->distance < near;
    if (key.level == all->kind->top_level) {
        all->is_fading |= wanted->share < 1;
        share = (float)fmin(wanted->share + search->request->seconds / PIECE_FADE_SECONDS, 1);
    }
    all->is_fading |= pieces_unfold(&all->table, &wanted->piece, is_split, search->request->seconds);
    const float unfolded = wanted->piece.unfolded;
    wanted->share = share;
    if (unfolded < share)
        note_plot(&all->shown, wanted, search);
    for (int child = 0; child < 4 && (is_split || unfolded > 0); child++)
        want_plot(all, child_key(key, child), fminf(share, unfolded), search);
}

static void remove_plot(plots *all, plot *removed) {
    all->bytes -= removed->bytes;
    all->kind->empty(removed);
    pieces_remove(&all->table, &removed->piece);
}

static void mark_edited(plots *all, const esk_edits *edits) {
    for (const esk_edit *edit; edits && (edit = esk_edits_at(edits, all->edit_count)); all->edit_count++) {
        const double reach = M_SQRT2 * edit->radius + hypot(edit->dx, edit->dy);
        for (size_t n = 0; n < all->table.all.count; n++) {
            plot *marked = piece_at(&all->table, n);
            const esk_chunk_key key = marked->piece.key;
            marked->is_stale |= edit->kind == ESK_EDIT_REMOVE ||
                                distance_to_square(edit->x, edit->y, key.i, key.j, plot_width(all, key.level)) <= reach;
        }
    }
}

/// The nearest first.
static int compare_plots(const void *a, const void *b) {
    const plot *first = *(plot *const *)a, *second = *(plot *const *)b;
    if (first->distance != second->distance)
        return first->distance > second->distance ? 1 : -1;
    return (first->piece.index > second->piece.index) - (first->piece.index < second->piece.index);
}

static esk_status order_plot(const plots *all, const commission *by, plot *ordered, esk_error *error) {
    plot_job *work = calloc(1, all->kind->job_size);
    if (!work)
        return out_of_memory(error);
    const esk_chunk_key key = ordered->piece.key;
    const double width = plot_width(all, key.level), x = (double)key.i * width, y = (double)key.j * width;
    work->job.run = all->kind->run, work->job.clean = all->kind->clean, work->job.is_slow = true;
    work->level = key.level;
    work->area = (esk_area_query){.size = sizeof work->area,
                                  .x = {within_world(x), within_world(x + width)},
                                  .y = {within_world(y), within_world(y + width)},
                                  .progress = job_progress(&work->job)};
    SCENE_TRY(workshop_add(by, &work->job, error));
    ordered->piece.job = &work->job, ordered->is_stale = false;
    return ESK_OK;
}

esk_status plots_update(plots *all, const commission *by, const plot_request *request, esk_error *error) {
    const esk_observer *observer = request->observer;
    const double reach = request->reach;
    plot_search search = {request, 0, ESK_OK};
    all->updates++, all->waiting.count = all->shown.count = 0, all->is_fading = false;
    mark_edited(all, by->edits);
    const int top = all->kind->top_level;
    const square_span span = squares_around(observer->x, observer->y, reach * KEEPING_SHARE, plot_width(all, top));
    for (int64_t j = span.first[1]; j <= span.last[1]; j++)
        for (int64_t i = span.first[0]; i <= span.last[0]; i++) {
            const esk_chunk_key key = {top, i, j};
            const double distance = distance_to_plot(all, observer, key);
            if (distance < reach || (distance < reach * KEEPING_SHARE && pieces_find(&all->table, key)))
                want_plot(all, key, 1, &search);
        }
    for (size_t n = all->table.all.count; n-- > 0;)
        if (((plot *)piece_at(&all->table, n))->seen != all->updates)
            remove_plot(all, piece_at(&all->table, n));

    plot **waiting = all->waiting.items;
    all->unfinished = search.running + all->waiting.count;
    if (all->waiting.count > 1)
        qsort((void *)waiting, all->waiting.count, sizeof(plot *), compare_plots);
    if (all->shown.count > 1)
        qsort(all->shown.items, all->shown.count, sizeof(plot *), compare_plots);
    for (size_t n = 0; n < all->waiting.count && search.running + n < MOST_JOBS; n++)
        SCENE_TRY(order_plot(all, by, waiting[n], error));
    return search.status == ESK_OK ? ESK_OK : out_of_memory(error);
}

esk_status plots_receive(plots *all, double deadline, size_t *taken, esk_error *error) {
    esk_status status = ESK_OK;
    for (size_t n = 0; n < all->table.all.count && all->unfinished > 0; n++) {
        plot *found = piece_at(&all->table, n);
        if (!piece_has_result(&found->piece))
            continue;
        if (found->piece.job->status == ESK_OK) {
            all->bytes -= found->bytes;
            all->kind->empty(found);
            all->kind->take(found, found->piece.job);
            all->bytes += found->bytes, *taken += 1;
        }
        keep_failure(&status, piece_finish(&found->piece, error));
        if (wall_seconds() > deadline)
            break;
    }
    return status;
}

void plots_close(plots *closed) {
    while (closed->table.all.count > 0)
        remove_plot(closed, piece_at(&closed->table, closed->table.all.count - 1));
    list_free(&closed->table.all);
    list_free(&closed->waiting);
    list_free(&closed->shown);
}
