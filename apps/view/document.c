#include "document.h"

#include "../cli/system.h"

#include <esker/io.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_MARK "\xef\xbb\xbf"

char *copy_with_plain_line_ends(const char *text) {
    char *copy = resize(NULL, strlen(text) + 1, 1), *end = copy;
    for (; *text; text++)
        if (text[0] != '\r' || text[1] != '\n')
            *end++ = (char)(*text == '\r' ? '\n' : *text);
    *end = '\0';
    return copy;
}

static void mark_saved(document *work, const char *text) {
    free(work->saved_text);
    work->saved_text = copy_with_plain_line_ends(text);
}

static void drop_steps_after(document *work, size_t count) {
    while (work->step_count > count)
        free(work->steps[--work->step_count].text);
}

void document_release(document *work) {
    drop_steps_after(work, 0);
    free(work->saved_text);
    free(work->edits);
}

void document_begin(document *work, const char *name, const char *text) {
    document fresh = {.step_count = 1,
                      .number = work->number + 1,
                      .text_version = work->text_version + 1,
                      .edit_version = work->edit_version + 1};
    (void)snprintf(fresh.name, sizeof fresh.name, "%s", name);
    fresh.steps[0].text = copy_with_plain_line_ends(text);
    mark_saved(&fresh, text);
    document_release(work);
    *work = fresh;
}

/// A file's text, which the reader frees, and how it was written.
typedef struct recipe_file {
    char *text;
    bool has_returns, has_byte_mark;
} recipe_file;

static esk_status read_recipe_file(const char *path, recipe_file *read, esk_error *error) {
    const esk_loader *loader = esk_file_loader();
    esk_text_file file = {0};
    TRY(loader->open_text(loader->user, path, &file, error));
    char *decoded = resize(NULL, 3 * file.size + 1, 1);
    const esk_status status = esk_decode_recipe(path, file.bytes, file.size, decoded, error);
    if (status == ESK_OK)
        *read = (recipe_file){copy_with_plain_line_ends(decoded), strstr(decoded, "\r\n") != NULL,
                              file.size >= 3 && memcmp(file.bytes, BYTE_MARK, 3) == 0};
    free(decoded);
    loader->close_text(loader->user, &file);
    return status;
}

esk_status document_open(document *work, const char *path, esk_error *error) {
    file_watch watch;
    watch_begin(&watch, path);
    recipe_file file;
    TRY(read_recipe_file(path, &file, error));
    document_begin(work, path, file.text);
    free(file.text);
    work->has_file = look_at(path).kind == FILE_IS_PLAIN, work->watch = watch;
    work->has_returns = file.has_returns, work->has_byte_mark = file.has_byte_mark;
    return ESK_OK;
}

/// The step that a change goes in.
static document_step *open_step(document *work) {
    if (!work->is_step_open) {
        drop_steps_after(work, work->current + 1);
        if (work->step_count == MOST_UNDO_STEPS) {
            free(work->steps[0].text);
            memmove(work->steps, work->steps + 1, --work->step_count * sizeof *work->steps);
        }
        work->current = work->step_count++;
        work->steps[work->current] = work->steps[work->current - 1];
        work->steps[work->current].text = copy_with_plain_line_ends(work->steps[work->current].text);
        work->is_step_open = true;
    }
    return &work->steps[work->current];
}

void document_change(document *work, const char *text, size_t caret) {
    if (strcmp(text, document_now(work)->text) == 0)
        return;
    char *copy = copy_with_plain_line_ends(text);
    document_step *step = open_step(work);
    free(step->text);
    step->text = copy, step->caret = caret;
    work->text_version++;
}

void document_add_edit(document *work, const esk_edit *edit) {
    document_step *step = open_step(work);
    if (step->edit_count == work->edit_room) {
        work->edit_room = 2 * work->edit_room + 64;
        work->edits = resize(work->edits, work->edit_room, sizeof *work->edits);
    }
    work->edits[step->edit_count++] = *edit;
}

void document_end_step(document *work) {
    work->is_step_open = false;
}

bool document_travel(document *work, int direction) {
    if (direction < 0 ? work->current == 0 : work->current + 1 == work->step_count)
        return false;
    const document_step *from = document_now(work);
    work->current = direction < 0 ? work->current - 1 : work->current + 1;
    work->is_step_open = false;
    work->text_version += strcmp(from->text, document_now(work)->text) != 0;
    work->edit_version += from->edit_count != document_now(work)->edit_count;
    return true;
}

void document_forget_history(document *work) {
    const document_step present = *document_now(work);
    work->steps[work->current].text = NULL;
    drop_steps_after(work, 0);
    work->steps[0] = present;
    work->step_count = 1, work->current = 0, work->is_step_open = false;
}

bool document_is_unsaved(const document *work) {
    const bool is_gone = work->has_file && work->watch.known.inode == 0;
    return is_gone || strcmp(work->saved_text, document_now(work)->text) != 0;
}

esk_status document_save(document *work, const char *path, esk_error *error) {
    const char *text = document_now(work)->text;
    char *bytes = resize(NULL, 2 * strlen(text) + sizeof BYTE_MARK, 1);
    char *end = stpcpy(bytes, work->has_byte_mark ? BYTE_MARK : "");
    for (const char *at = text; *at; *end++ = *at++)
        if (*at == '\n' && work->has_returns)
            *end++ = '\r';
    const esk_status status = esk_write_file(path, bytes, (size_t)(end - bytes), error);
    free(bytes);
    TRY(status);
    if (path != work->name) {
        (void)snprintf(work->name, sizeof work->name, "%s", path);
        work->text_version++; // Its files may now be others.
    }
    work->has_file = true;
    watch_begin(&work->watch, path);
    mark_saved(work, text);
    document_end_step(work);
    return ESK_OK;
}

esk_status document_reload(document *work, bool may_replace, file_news *news, esk_error *error) {
    watch_begin(&work->watch, work->name);
    *news = file_exists(work->name) ? FILE_UNCHANGED : FILE_GONE;
    if (*news == FILE_GONE)
        return ESK_OK;
    recipe_file file;
    TRY(read_recipe_file(work->name, &file, error));
    const bool is_new = strcmp(file.text, document_now(work)->text) != 0;
    if (is_new && (may_replace || strcmp(file.text, work->saved_text) != 0))
        *news = may_replace || !document_is_unsaved(work) ? FILE_RELOADED : FILE_CONFLICTS;
    if (*news == FILE_RELOADED) {
        document_end_step(work);
        document_change(work, file.text, 0);
        document_end_step(work);
    }
    mark_saved(work, file.text);
    work->has_returns = file.has_returns, work->has_byte_mark = file.has_byte_mark;
    free(file.text);
    return ESK_OK;
}
