#include "export/batch_index.h"

#include "export/job.h"
#include "formats/system.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#define RESULT_COLUMNS "fingerprint,height_min,height_max,range_low,range_high,clipped,not_finite"

/// A spreadsheet runs a cell that begins so, unless it is a number.
static bool looks_like_formula(const char *text) {
    return *text && strchr("=+-@\t\r", *text) && text[1 + strspn(text + 1, "0123456789.")] != '\0';
}

/// `guard` goes before what would be taken for a formula.
static void say_cell(esk_text *csv, const char *text, const char *guard) {
    const char *quote = text[strcspn(text, ",;\"\r\n\t")] ? "\"" : "";
    esk_say(csv, ",%s%s", quote, looks_like_formula(text) ? guard : "");
    for (; *text; text++)
        esk_say(csv, "%c%s", *text, *text == '"' ? "\"" : "");
    esk_say(csv, "%s", quote);
}

static void say_interval(esk_text *csv, esk_interval interval) {
    if (isnan(interval.low))
        esk_say(csv, ",,");
    else
        esk_say(csv, ",%s,%s", esk_decimal_of(interval.low).text, esk_decimal_of(interval.high).text);
}

static void say_index_heading(esk_text *csv, const esk_batch_plan *plan) {
    esk_say(csv, "seed");
    for (size_t n = 0; n < plan->batch.sweep_count; n++)
        say_cell(csv, plan->batch.sweeps[n].name, "'");
    esk_say(csv, "," RESULT_COLUMNS ",path");
    for (size_t n = 1; n < plan->bake.output_count; n++)
        esk_say(csv, ",path_%zu", n + 1);
    esk_say(csv, "\n");
}

static esk_status write_index_row(const esk_batch_plan *plan, size_t index, const esk_batch_row *row,
                                  esk_output_file *file, esk_arena *scratch, esk_error *error) {
    esk_batch_choice choice;
    ESK_TRY(esk_choose_from_batch(plan, index, &choice, scratch, error));
    esk_text csv = {.arena = scratch, .error = error};
    esk_say(&csv, "%" PRIu64, choice.seed);
    for (size_t n = 0; n < plan->batch.sweep_count; n++)
        say_cell(&csv, choice.values[n].value, "'");
    esk_say(&csv, ",%s", row->fingerprint);
    say_interval(&csv, row->result.heights);
    say_interval(&csv, row->result.range);
    esk_say(&csv, ",%" PRIu64 ",%" PRIu64, row->result.clipped, row->result.not_finite);
    for (size_t n = 0; n < plan->bake.output_count; n++)
        say_cell(&csv, choice.outputs[n].path, "./");
    esk_say(&csv, "\n");
    return esk_flush_text(&csv, file);
}

static esk_status fill_index(const esk_batch_plan *plan, const esk_batch_row *rows, esk_output_file *file,
                             esk_arena *arena, esk_error *error) {
    ESK_TRY(esk_output_locate(file, plan->index, arena, error));
    ESK_TRY(esk_output_open(file, 0, arena, error));
    esk_text heading = {.arena = arena, .error = error};
    say_index_heading(&heading, plan);
    esk_status status = esk_flush_text(&heading, file);
    for (size_t index = 0; index < plan->count && status == ESK_OK; index++) {
        esk_arena scratch = {.memory = arena->memory};
        if (rows[index].is_finished)
            status = write_index_row(plan, index, &rows[index], file, &scratch, error);
        esk_arena_clear(&scratch);
    }
    return status == ESK_OK ? esk_output_commit(&file, 1, error) : status;
}

esk_status esk_write_batch_index(const esk_batch_plan *plan, const esk_batch_row *rows, esk_arena *arena,
                                 esk_error *error) {
    esk_output_file file = {0};
    const esk_status status = fill_index(plan, rows, &file, arena, error);
    esk_output_discard(&file);
    return status;
}

/// A spreadsheet may have saved it again, with other marks between the names.
static bool is_batch_index(const char *path) {
    char line[4096] = "";
    const int descriptor = esk_open_file(path, ESK_OPEN_READ);
    if (descriptor < 0)
        return false;
    (void)esk_read_some(descriptor, line, sizeof line - 1);
    close(descriptor);
    line[strcspn(line, "\n")] = '\0';
    return strstr(line, "fingerprint") && strstr(line, "height_min");
}

esk_status esk_check_batch_index(const esk_batch_plan *plan, esk_arena *arena, esk_error *error) {
    esk_output_file file;
    ESK_TRY(esk_output_locate(&file, plan->index, arena, error));
    if (file.is_stream)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the index '%s' must be a plain file, to keep a journal beside it",
                        plan->index);
    ESK_TRY(esk_spare_source(plan->world, &file, error));
    if (file.exists && !plan->batch.index && !is_batch_index(plan->index))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT,
                        "'%s' is not a batch's index, and would be replaced; move it, or give the index another path",
                        plan->index);
    return ESK_OK;
}
