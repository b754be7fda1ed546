#include "breeder.h"

#include "canvas.h"
#include "document.h"

#include <esker/io.h>
#include <esker/search.h>

#include <epoxy/gl.h>

/// A child may have a number that an op refuses. This many are tried for each place in a litter.
#define MOST_CONCEPTIONS 16

// On the errand's thread.

static esk_status draw_portrait(const esk_world *world, struct birth *job, esk_progress progress, esk_error *error) {
    esk_grid window = ESK_GRID_DEFAULT;
    window.nx = window.ny = PORTRAIT_PIXELS, window.i0 = window.j0 = -PORTRAIT_PIXELS / 2;
    window.step = job->span / PORTRAIT_PIXELS, window.detail = 2 * window.step, window.progress = progress;
    if (job->index == 0) {
        job->style = (esk_map_style)ESK_MAP_STYLE_DEFAULT;
        job->style.is_bare = true;
        if (!esk_world_find_layer(world, "height", NULL) && esk_world_find_layer(world, "color", NULL))
            job->style.layer = "color";
        TRY(esk_fit_map_style(world, &window, &job->style, error));
    }
    return esk_draw_map(world, &window, &job->style, job->pixels, error);
}

static esk_status conceive(struct birth *job, esk_error *error) {
    esk_outline *child = NULL;
    if (job->index >= job->parent_count)
        TRY(esk_breed((const char *const *)job->parents, job->parent_count, job->draw++, job->takes_new_seed, NULL,
                      &child, error));
    free(job->recipe);
    job->recipe = copy_with_plain_line_ends(child ? esk_outline_text(child) : job->parents[job->index]);
    esk_outline_destroy(child);
    return ESK_OK;
}

static esk_status give_birth(void *user, const esk_world *world, esk_progress progress, esk_error *error) {
    struct birth *job = user;
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.name = esk_world_describe(world)->name;
    options.loader = esk_file_loader(); // The world's own lists the files to watch, and is for the window's thread.
    esk_world *child = NULL;
    esk_status status = ESK_ERROR_RECIPE;
    for (int tries = 0; status == ESK_ERROR_RECIPE && tries < MOST_CONCEPTIONS; tries++) {
        TRY(conceive(job, error));
        status = esk_world_derive(world, job->recipe, &options, &child, error);
    }
    if (status == ESK_OK)
        status = draw_portrait(child, job, progress, error);
    esk_world_destroy(child);
    return status;
}

// On the window's thread.

size_t count_picked(const breeder *brood) {
    size_t count = 0;
    for (size_t n = 0; n < brood->born; n++)
        count += brood->is_picked[n];
    return count;
}

static void forget_parents(struct birth *job) {
    while (job->parent_count > 0)
        free(job->parents[--job->parent_count]);
}

void breeder_begin(breeder *brood, const char *recipe, double span) {
    struct birth *job = &brood->job;
    errand_recall(&brood->runner);
    forget_parents(job);
    if (recipe)
        job->parents[job->parent_count++] = copy_with_plain_line_ends(recipe);
    for (size_t n = 0; n < brood->born; n++) {
        if (!recipe && brood->is_picked[n])
            job->parents[job->parent_count++] = brood->recipes[n];
        else
            free(brood->recipes[n]);
        brood->is_picked[n] = false;
    }
    job->span = span;
    brood->generation = recipe ? 1 : brood->generation + 1;
    brood->born = 0, brood->problem.status = ESK_OK;
}

static void take_in_newborn(breeder *brood) {
    upload_picture(&brood->textures[brood->born], brood->job.pixels, PORTRAIT_PIXELS, false);
    brood->recipes[brood->born++] = brood->job.recipe, brood->job.recipe = NULL;
}

bool breeder_advance(breeder *brood, shared_world *world) {
    if (errand_is_back(&brood->runner)) {
        brood->problem = brood->runner.error;
        if (brood->problem.status == ESK_OK)
            take_in_newborn(brood);
    }
    const bool is_due = brood->generation > 0 && brood->born < LITTER_SIZE && brood->problem.status == ESK_OK;
    if (is_due && !brood->runner.is_out) {
        // A first litter is nearly all new seeds. Later, only the last row is, so that the picked ones can be refined.
        brood->job.index = brood->born;
        brood->job.takes_new_seed =
            brood->born >= (brood->generation == 1 ? LITTER_COLUMNS : LITTER_SIZE - LITTER_COLUMNS);
        errand_send(&brood->runner, world, give_birth, &brood->job);
    }
    return is_due;
}

void breeder_release(breeder *brood) {
    errand_recall(&brood->runner);
    forget_parents(&brood->job);
    free(brood->job.recipe);
    for (size_t n = 0; n < LITTER_SIZE; n++) {
        if (n < brood->born)
            free(brood->recipes[n]);
        if (brood->textures[n])
            glDeleteTextures(1, &brood->textures[n]);
    }
    memset(brood, 0, sizeof *brood);
}
