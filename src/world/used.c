// A recipe that another uses: finding its text, and compiling it in a scope of its own.
#include "world/compiler.h"

static esk_status open_counted(esk_scope *scope, const char *name, const void *bytes, size_t size) {
    esk_compiler *compiler = scope->compiler;
    compiler->used_bytes += ESK_MIN(size, ESK_MAX_RECIPE_BYTES);
    if (compiler->used_bytes > ESK_MAX_USED_BYTES)
        return ESK_FAIL(compiler->error, ESK_ERROR_LIMIT, "the recipes used come to more than the limit of %zu bytes",
                        ESK_MAX_USED_BYTES);
    return esk_scope_open(scope, name, bytes, size);
}

static esk_status open_used_file(esk_scope *scope, const char *name) {
    esk_compiler *compiler = scope->compiler;
    const esk_loader *loader = &compiler->inputs->loader;
    if (!loader->open_text)
        return ESK_FAIL(compiler->error, ESK_ERROR_READ, "'%s' is not a preset, and this program reads no files", name);
    const char *path = esk_join_paths(compiler->arena, scope->user->recipe.source.name, name, compiler->error);
    if (!path)
        return ESK_ERROR_MEMORY;
    ESK_TRY(esk_add_line_once(&compiler->inputs->paths, path, compiler->graph->arena, compiler->error));
    esk_text_file file = {0};
    esk_error_set(compiler->error, ESK_ERROR_READ, "cannot read '%s'", path); // In case the loader gives no cause.
    const esk_status opened = loader->open_text(loader->user, path, &file, compiler->error);
    if (opened != ESK_OK)
        return compiler->error->status = opened;
    const esk_status status = open_counted(scope, path, file.bytes, file.size);
    if (loader->close_text)
        loader->close_text(loader->user, &file);
    return status;
}

static esk_status open_used(esk_scope *scope, const char *name) {
    const esk_preset *preset = esk_preset_find(name);
    if (preset)
        return open_counted(scope, preset->name, preset->text, strlen(preset->text));
    const esk_status status = open_used_file(scope, name);
    if (status == ESK_ERROR_READ) {
        esk_suggestion suggestion = {.typed = name};
        for (size_t i = 0; esk_preset_at(i); i++)
            esk_suggest(&suggestion, esk_preset_at(i)->name);
        esk_error_suggest(scope->compiler->error, &suggestion);
    }
    return status;
}

/// Comparing text finds a circle however its paths are spelt.
static esk_status check_users(const esk_scope *scope) {
    esk_error *error = scope->compiler->error;
    int depth = 0;
    for (const esk_scope *user = scope->user; user; user = user->user, depth++)
        if (strcmp(user->recipe.source.text, scope->recipe.source.text) == 0)
            return ESK_FAIL(error, ESK_ERROR_RECIPE, "'%s' uses itself", scope->recipe.source.name);
    if (depth > ESK_MAX_USE_DEPTH)
        return ESK_FAIL(error, ESK_ERROR_LIMIT, "recipes use one another deeper than the limit of %d",
                        ESK_MAX_USE_DEPTH);
    return ESK_OK;
}

/// The recipe's height, if it has one, with every name but the settings as an output.
static esk_status gather_outputs(const esk_scope *scope, esk_value *result) {
    esk_value *outputs;
    ESK_TAKE(outputs, scope->recipe.lines.count, scope->compiler->arena, scope->compiler->error);
    const esk_definition *height = esk_scope_find(scope, "height");
    *result = height ? height->value : (esk_value){.type = ESK_VALUE_GROUP};
    result->outputs = outputs;
    result->output_count = 0;
    for (size_t i = 0; i < scope->recipe.lines.count; i++) {
        const esk_definition *definition = &scope->definitions[i];
        if (esk_setting_named(definition->line->name) != ESK_NO_SETTING)
            continue;
        outputs[result->output_count] = definition->value;
        outputs[result->output_count++].label = definition->line->name;
    }
    return ESK_OK;
}

/// Adds where the recipe was used to an error within it.
static esk_status trace_use(const esk_call *call, esk_status status) {
    if (status != ESK_OK && status != ESK_ERROR_MEMORY && call->error->line > 0)
        esk_error_append(call->error, "\nused from %s:%d", call->source->name,
                         esk_line_number(call->source, call->span.begin));
    return status;
}

esk_status esk_compile_used(const esk_call *call, const esk_value *name, esk_digest salt, esk_value *result) {
    const esk_scope *user = call->user;
    esk_scope scope = {
        .compiler = user->compiler, .user = user, .salt = salt, .extent = {user->extent[0], user->extent[1]}};
    const esk_status opened = open_used(&scope, name->text);
    if (opened != ESK_OK)
        return esk_place_error(user, trace_use(call, opened), name->span);
    ESK_TRY(esk_place_error(user, check_users(&scope), name->span));
    for (size_t i = 0; i < call->extra_count; i++) {
        const esk_value *argument = &call->extras[i];
        ESK_TRY(esk_place_error(user, esk_scope_set(&scope, argument->label, argument), argument->span));
    }
    esk_definition *extent = esk_scope_find(&scope, "extent");
    if (extent)
        ESK_TRY(trace_use(call, esk_read_extent(&scope, extent, scope.extent)));
    ESK_TRY(trace_use(call, esk_scope_define_all(&scope)));
    return gather_outputs(&scope, result);
}
