// Searching a dungeon's seeds and options. One is quick to dig, so there is a single rung.
#include "base/float_mode.h"
#include "base/maths.h"
#include "base/threads.h"
#include "search/evolution.h"

#include <string.h>

enum { DIAL_ROOMS, DIAL_MIN_ROOM, DIAL_MAX_ROOM, DIAL_WIDTH, DIAL_HEIGHT, DIAL_LOOPS, DIAL_DOORS, DIAL_OPENNESS };

static const char *const dungeon_dial_names[] = {"rooms",  "min_room", "max_room", "width",
                                                 "height", "loops",    "doors",    "openness"};
static const char *const dungeon_figure_names[] = {"rooms", "open_cells", "doors", "path_length", "loops", "dead_ends"};

typedef struct dungeon_search {
    esk_quest quest;
    esk_dungeon_options start;
    size_t figures[ESK_MAX_GOALS], dials[ESK_MAX_VARIED]; ///< Indices of the names above.
} dungeon_search;

static esk_status find_dungeon_name(const char *noun, const char *name, const char *const *names, size_t count,
                                    size_t *index, esk_error *error) {
    for (*index = 0; *index < count; ++*index)
        if (strcmp(name, names[*index]) == 0)
            return ESK_OK;
    esk_error_set(error, ESK_ERROR_ARGUMENT, "a dungeon has no %s '%.80s'", noun, name);
    for (size_t n = 0; n < count; n++)
        esk_error_append(error, "%s%s", n == 0 ? "; it has " : ", ", names[n]);
    return ESK_ERROR_ARGUMENT;
}

static esk_status find_dungeon_figure(void *user, size_t index, const char *name, esk_figure *figure,
                                      esk_error *error) {
    dungeon_search *search = user;
    *figure = (esk_figure){name, ESK_UNIT_NONE, {0, INFINITY}, true, false};
    return find_dungeon_name("figure", name, dungeon_figure_names, ESK_COUNT(dungeon_figure_names),
                             &search->figures[index], error);
}

static esk_status find_dungeon_dial(void *user, esk_dial *dial, esk_error *error) {
    dungeon_search *search = user;
    const esk_dungeon_options *start = &search->start;
    const double values[] = {start->room_limit, start->min_room, start->max_room, start->width,
                             start->height,     start->loops,    start->doors,    start->openness};
    size_t *which = &search->dials[dial - search->quest.dials.items];
    ESK_TRY(find_dungeon_name("option", dial->name, dungeon_dial_names, ESK_COUNT(dungeon_dial_names), which, error));
    if (*which != DIAL_WIDTH && *which != DIAL_HEIGHT &&
        (*which == DIAL_OPENNESS) != (start->style == ESK_DUNGEON_CAVES))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "it has no effect on this style");
    dial->measure = ESK_UNIT_NONE, dial->start = values[*which];
    return ESK_OK;
}

static esk_status settle_dungeon(const dungeon_search *search, const esk_candidate *candidate,
                                 esk_dungeon_options *options, esk_error *error) {
    *options = search->start;
    options->seed = candidate->seed;
    int *const counts[] = {&options->room_limit, &options->min_room, &options->max_room, &options->width,
                           &options->height};
    double *const shares[] = {&options->loops, &options->doors, &options->openness};
    for (size_t d = 0; d < search->quest.dials.count; d++) {
        const esk_numeral numeral = esk_spell_dial(&search->quest.dials.items[d], candidate->genes[d]);
        double value;
        ESK_TRY(esk_parse_number(numeral.text, ESK_UNIT_NONE, &value, error));
        if (search->dials[d] < DIAL_LOOPS)
            *counts[search->dials[d]] = (int)esk_clamp(value, INT32_MIN, INT32_MAX);
        else
            *shares[search->dials[d] - DIAL_LOOPS] = value;
    }
    return ESK_OK;
}

static esk_status judge_dungeon(const void *subject, esk_candidate *candidate, int rung, esk_progress pulse,
                                esk_error *error) {
    const dungeon_search *search = subject;
    esk_dungeon_options options;
    ESK_TRY(settle_dungeon(search, candidate, &options, error));
    options.progress = pulse;
    esk_dungeon *dungeon;
    esk_status status = esk_dungeon_create(&options, &dungeon, error);
    ESK_TRY(status == ESK_ERROR_ARGUMENT || status == ESK_ERROR_LIMIT ? ESK_ERROR_RECIPE : status);
    esk_dungeon_figures of = ESK_DUNGEON_FIGURES_DEFAULT;
    status = esk_measure_dungeon(dungeon, &of, error);
    const int values[] = {(int)dungeon->room_count, of.open_cells, of.doors, of.path_length, of.loops, of.dead_ends};
    for (size_t g = 0; g < search->quest.goals.count; g++)
        candidate->measured[rung][g] = values[search->figures[g]];
    const esk_floor_plan *plan = &dungeon->plan;
    for (int y = 0; y < plan->height; y++)
        for (int x = 0; x < plan->width; x++)
            esk_portray(candidate, x, y, plan->width, plan->height, plan->cells[y * plan->width + x] != ESK_CELL_WALL);
    esk_dungeon_destroy(dungeon);
    return status;
}

static esk_status note_found_dungeon(const void *subject, const esk_candidate *candidate, esk_finding *finding,
                                     esk_arena *arena, esk_error *error) {
    esk_dungeon_options *options;
    ESK_TAKE(options, 1, arena, error);
    ESK_TRY(settle_dungeon(subject, candidate, options, error));
    options->allocator = NULL, options->progress = (esk_progress){0};
    finding->dungeon = options;
    return ESK_OK;
}

/// Up to this size, a dungeon is dug and measured in under a millisecond.
#define MOST_CHEAP_DUNGEON_CELLS 10000

static esk_status search_dungeons(dungeon_search *search, esk_findings **findings, esk_arena *arena, esk_error *error) {
    esk_quest *quest = &search->quest;
    quest->rung_count = 1, quest->judge = judge_dungeon, quest->subject = search;
    quest->is_cheap = (double)search->start.width * search->start.height <= MOST_CHEAP_DUNGEON_CELLS;
    quest->goals.find_figure = find_dungeon_figure, quest->goals.user = search;
    for (size_t n = 0; n < quest->options.goal_count; n++)
        ESK_TRY(esk_add_goal(&quest->goals, quest->options.goals[n], arena, error));
    ESK_TRY(
        esk_read_dials(&quest->options, search->start.seed, find_dungeon_dial, search, &quest->dials, arena, error));
    for (size_t d = 0; d < quest->dials.count; d++)
        if (search->dials[d] < DIAL_LOOPS)
            ESK_TRY(esk_make_dial_whole(&quest->dials.items[d], error));
    const int threads = quest->options.threads > 0 ? quest->options.threads : esk_processor_count();
    ESK_TRY(esk_workers_create(ESK_MIN(threads, ESK_BROOD), NULL, arena->memory, &quest->workers, error));
    ESK_TRY(esk_pursue_quest(quest, arena, error));
    return esk_report_findings(quest, note_found_dungeon, search->start.allocator, findings, error);
}

esk_status esk_search_dungeons(const esk_dungeon_options *start, const esk_search_options *options,
                               esk_findings **findings, esk_error *error) {
    dungeon_search search = {.start = ESK_DUNGEON_OPTIONS_DEFAULT};
    ESK_TRY(esk_read_search_options(options, &search.quest.options, findings, error));
    ESK_TRY(esk_read_sized(start, &search.start, sizeof search.start, "esk_dungeon_options", error));
    ESK_TRY(esk_check_allocator(search.start.allocator, error));
    if (search.quest.options.like || search.quest.options.taste)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "an example and a taste are for worlds, and not for dungeons");
    esk_memory memory;
    esk_memory_init(&memory, search.start.allocator, 0);
    esk_arena arena = {.memory = &memory};
    const esk_float_mode mode = esk_float_mode_enter();
    const esk_status status = search_dungeons(&search, findings, &arena, error);
    esk_float_mode_leave(mode);
    esk_workers_destroy(search.quest.workers);
    esk_arena_clear(&arena);
    return status;
}
