// A grid of candidates, from which the user picks the parents of the next.
#include "panels/panels.h"

#define PICKED_BORDER 3.0F

/// What the command line set is written in, since a child is a recipe alone.
static void breed_from_document(studio *app) {
    live_world *live = &app->live;
    esk_outline *outline;
    esk_error error;
    esk_status status = esk_outline_create(document_now(&app->document)->text, NULL, &outline, &error);
    for (size_t n = 0; status == ESK_OK && n < live->options.override_count; n++)
        status = esk_outline_set_line(outline, live->overrides[n].name, live->overrides[n].value, &error);
    char seed[24];
    (void)snprintf(seed, sizeof seed, "%" SDL_PRIu64, esk_world_describe(live->base)->seed);
    if (status == ESK_OK)
        status = esk_outline_set_line(outline, "seed", seed, &error);
    if (status == ESK_OK)
        breeder_begin(&app->brood, esk_outline_text(outline), app->survey.span);
    else
        studio_say(app, NEWS_BAD, "Mend the recipe's mistake first.");
    esk_outline_destroy(outline);
}

static void adopt_candidate(studio *app, size_t index) {
    live_world_drop_override(&app->live, NULL);
    document_end_step(&app->document);
    document_change(&app->document, app->brood.recipes[index], 0);
    studio_say(app, NEWS_GOOD, "Candidate %zu is now the recipe. Ctrl+Z takes it back.", index + 1);
}

static void show_candidate(studio *app, size_t index, float side) {
    breeder *brood = &app->brood;
    char name[24];
    (void)snprintf(name, sizeof name, "candidate %zu", index + 1);
    const ui_touch touch = ui_area(name, side, side);
    const ui_box box = touch.box;
    if (index >= brood->born) {
        ui_fill(box, COLOR_WELL, UI_ROUNDING);
        return;
    }
    if (is_clicked(touch))
        brood->is_picked[index] = touch.is_double || !brood->is_picked[index];
    if (is_clicked(touch) && touch.is_double)
        adopt_candidate(app, index);
    const bool is_picked = brood->is_picked[index];
    register_add(name, box, is_picked ? "on" : "off");
    hint_for(touch, "Click to pick it as a parent; double-click to make it the recipe");
    if (is_picked || touch.is_hovered)
        ui_fill(box, is_picked ? COLOR_ACCENT : COLOR_DIM, UI_ROUNDING);
    ui_image(brood->textures[index], (ui_box){box.x + PICKED_BORDER, box.y + PICKED_BORDER, side - 2 * PICKED_BORDER,
                                              side - 2 * PICKED_BORDER});
}

void show_breeding(studio *app) {
    breeder *brood = &app->brood;
    if (shows_served_world(app)) {
        paragraph(FACE_PLAIN, COLOR_DIM, "Breeding needs a recipe of your own, and this world is a server's.");
        return;
    }
    if (app->brood_document != app->document.number)
        breeder_release(brood), app->brood_document = app->document.number;
    if (brood->generation == 0 && app->live.problem.status == ESK_OK && app->survey.span > 0)
        breed_from_document(app);
    const ui_box room = ui_room();
    const size_t picked = count_picked(brood);
    const float half = floorf((room.width - UI_GAP) / 2);
    if (button("Breed the picked", picked > 0 && picked < LITTER_SIZE ? BUTTON_MAIN : BUTTON_DISABLED, half))
        breeder_begin(brood, NULL, app->survey.span);
    hint("The next candidates mix the seeds and the numbers of those picked, which stay in the grid");
    ui_beside(UI_GAP);
    if (button("Start afresh", BUTTON_PLAIN, half))
        breed_from_document(app);
    hint("From the recipe as it stands");

    const float side = floorf((room.width - (LITTER_COLUMNS - 1) * UI_GAP) / LITTER_COLUMNS);
    for (size_t n = 0; n < LITTER_SIZE; n++) {
        if (n % LITTER_COLUMNS > 0)
            ui_beside(UI_GAP);
        show_candidate(app, n, side);
    }
    figure("Generation", "%u", brood->generation);
    if (brood->problem.status != ESK_OK)
        paragraph(FACE_PLAIN, COLOR_ERROR, "%s", brood->problem.message);
}
