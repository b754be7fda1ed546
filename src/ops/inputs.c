#include "ops/inputs.h"

#include <math.h>

/// No sample may be larger, so that sums of a few stay finite.
#define LARGEST_RASTER_VALUE 1e30

const char *const esk_file_unit_words[] = {"metres", "feet", "degrees", NULL};

char *esk_join_paths(esk_arena *arena, const char *from, const char *path, esk_error *error) {
    const bool is_absolute = path[0] == '/' || path[0] == '\\' || (path[0] && path[1] == ':');
    size_t folder = is_absolute ? 0 : strlen(from);
    while (folder > 0 && from[folder - 1] != '/' && from[folder - 1] != '\\')
        folder--;
    char *joined = esk_arena_print(arena, error, "%.*s%s", (int)folder, from, path);
    for (char *at = joined ? strchr(joined + folder, '\\') : NULL; at; at = strchr(at, '\\'))
        *at = '/';
    return joined;
}

esk_status esk_add_line_once(esk_lines *lines, const char *line, esk_arena *arena, esk_error *error) {
    for (size_t n = 0; n < lines->count; n++)
        if (strcmp(lines->items[n], line) == 0)
            return ESK_OK;
    const char *kept = esk_arena_copy(arena, line, strlen(line), error);
    if (!kept)
        return ESK_ERROR_MEMORY;
    ESK_PUSH(*lines, arena, error, kept);
    return ESK_OK;
}

esk_status esk_notify(const esk_call *call, const char *path, const char *format, ...) {
    esk_error notice;
    esk_error_set(&notice, ESK_OK, "%s: ", path);
    va_list arguments;
    va_start(arguments, format);
    esk_error_append_list(&notice, format, arguments);
    va_end(arguments);
    return esk_add_line_once(&call->inputs->notices, notice.message, call->graph->arena, call->error);
}

static esk_status pass_on_notices(const esk_call *call, const char *path, const char *lines) {
    for (const char *end; lines && (end = strchr(lines, '\n')); lines = end + 1)
        ESK_TRY(esk_notify(call, path, "%.*s", (int)(end - lines), lines));
    return ESK_OK;
}

static void *allocate_for_loader(void *memory, size_t size) {
    return esk_allocate(memory, size, 1, NULL);
}

static void release_for_loader(void *memory, void *block, size_t size) {
    (void)size;
    esk_release(memory, block);
}

static esk_allocator loader_allocator(const esk_call *call) {
    return (esk_allocator){allocate_for_loader, release_for_loader, call->graph->arena->memory};
}

/// Also leaves a message in place, in case the loader fails and gives no cause.
static esk_status address_request(const esk_call *call, const esk_value *name, bool can_open,
                                  esk_file_request *request) {
    request->path = esk_join_paths(call->graph->scratch, call->source->name, name->text, call->error);
    if (!request->path)
        return ESK_ERROR_MEMORY;
    ESK_TRY(esk_add_line_once(&call->inputs->paths, request->path, call->graph->arena, call->error));
    esk_error_set(call->error, ESK_ERROR_READ, "cannot read '%s'%s", request->path,
                  can_open ? "" : ": this program reads no such files");
    return can_open ? ESK_OK : ESK_ERROR_READ;
}

static esk_digest digest_raster_request(const esk_file_request *request) {
    const double parts[] = {request->units,      request->has_anchor, request->anchor[0], request->anchor[1],
                            request->is_sized,   request->channel,    request->has_range, request->has_nodata,
                            request->range[0],   request->range[1],   request->nodata,    request->height_units,
                            request->byte_order, request->first_row,  request->code,      request->columns};
    esk_digest digest = esk_digest_of(request->path);
    esk_digest_numbers(&digest, parts, ESK_COUNT(parts));
    return digest;
}

static esk_open_raster *find_open_raster(const esk_inputs *inputs, esk_digest asked) {
    for (size_t n = 0; inputs && n < inputs->rasters.count; n++)
        if (esk_digest_equal(inputs->rasters.items[n]->asked, asked))
            return inputs->rasters.items[n];
    return NULL;
}

static void free_open_raster(esk_open_raster *raster) {
    esk_arena_clear(&raster->arena);
    esk_release(raster->arena.memory, raster);
}

static esk_status open_new_raster(const esk_call *call, esk_file_request request, esk_open_raster **opened) {
    esk_memory *memory = call->graph->arena->memory;
    esk_open_raster *raster = esk_allocate(memory, 1, sizeof *raster, call->error);
    if (!raster)
        return ESK_ERROR_MEMORY;
    *raster = (esk_open_raster){.loader = call->inputs->loader,
                                .asked = digest_raster_request(&request),
                                .allocator = loader_allocator(call),
                                .arena = {.memory = memory}};
    request.allocator = &raster->allocator;
    request.path = raster->path = esk_arena_copy(&raster->arena, request.path, strlen(request.path), call->error);
    const esk_status status =
        raster->path ? raster->loader.open_raster(raster->loader.user, &request, &raster->file, call->error)
                     : ESK_ERROR_MEMORY;
    if (status == ESK_OK) {
        *opened = raster;
        return ESK_OK;
    }
    free_open_raster(raster);
    return call->error->status = status;
}

static esk_status hold_raster(const esk_call *call, const esk_file_request *request, esk_open_raster **raster) {
    esk_inputs *inputs = call->inputs;
    if (inputs->rasters.count == ESK_MAX_RASTERS)
        return ESK_FAIL(call->error, ESK_ERROR_LIMIT, "the recipe reads more than the limit of %d rasters",
                        ESK_MAX_RASTERS);
    // The place is made first, so that nothing can fail between opening a raster and listing it.
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers.
    ESK_PUSH(inputs->rasters, call->graph->arena, call->error, NULL);
    inputs->rasters.count--;
    *raster = find_open_raster(inputs->inherited, digest_raster_request(request));
    if (!*raster)
        ESK_TRY(open_new_raster(call, *request, raster));
    atomic_fetch_add(&(*raster)->holders, 1);
    inputs->rasters.items[inputs->rasters.count++] = *raster;
    return ESK_OK;
}

static bool is_sound_raster(const esk_raster_file *file) {
    return ESK_MIN(file->width, file->height) > 0 && ESK_MAX(file->width, file->height) <= ESK_MAX_RASTER_SIDE &&
           ESK_MIN(file->block_width, file->block_height) > 0 &&
           (int64_t)file->block_width * file->block_height <= ESK_MAX_BLOCK_SAMPLES &&
           -LARGEST_RASTER_VALUE <= file->low && file->low <= file->high && file->high <= LARGEST_RASTER_VALUE &&
           file->quantum >= 0 && file->quantum <= 2 * LARGEST_RASTER_VALUE &&
           isfinite(file->anchor[0] + file->anchor[1]);
}

esk_status esk_open_raster_input(const esk_call *call, const esk_value *name, esk_file_request request,
                                 const esk_open_raster **raster) {
    const esk_loader *loader = &call->inputs->loader;
    ESK_TRY(address_request(call, name, loader->open_raster && loader->read_raster, &request));
    esk_open_raster *found = find_open_raster(call->inputs, digest_raster_request(&request));
    if (!found)
        ESK_TRY(hold_raster(call, &request, &found));
    *raster = found;
    if (!is_sound_raster(&found->file))
        return ESK_FAIL(call->error, ESK_ERROR_LIMIT, "cannot read '%s': its size or its values are past the limits",
                        found->path);
    return pass_on_notices(call, found->path, found->file.notices);
}

void esk_close_inputs(esk_inputs *inputs) {
    for (size_t n = 0; n < inputs->rasters.count; n++) {
        esk_open_raster *raster = inputs->rasters.items[n];
        if (atomic_fetch_sub(&raster->holders, 1) > 1)
            continue;
        if (raster->loader.close_raster)
            raster->loader.close_raster(raster->loader.user, &raster->file);
        free_open_raster(raster);
    }
}

esk_status esk_read_shape_input(const esk_call *call, const esk_value *name, esk_file_request request,
                                esk_status (*take)(void *context, const esk_shape_file *file), void *context) {
    const esk_loader *loader = &call->inputs->loader;
    const esk_allocator allocator = loader_allocator(call);
    request.allocator = &allocator;
    ESK_TRY(address_request(call, name, loader->open_shapes != NULL, &request));
    esk_shape_file file = {0};
    esk_status status = loader->open_shapes(loader->user, &request, &file, call->error);
    if (status != ESK_OK)
        return call->error->status = status;
    status = pass_on_notices(call, request.path, file.notices);
    if (status == ESK_OK)
        status = take(context, &file);
    if (loader->close_shapes)
        loader->close_shapes(loader->user, &file);
    return status;
}

esk_status esk_read_pair(const esk_call *call, const esk_value *list, const char *subject, esk_unit unit,
                         bool *is_given, double pair[2]) {
    *is_given = list->type != ESK_VALUE_ABSENT;
    for (size_t n = 0; *is_given && n < 2; n++) {
        if (list->count != 2 || list->items[n].type != ESK_VALUE_NUMBER ||
            !esk_dimension_suits(list->items[n].dimension, unit))
            return ESK_REFUSE(call, list->span, "%s's '%s' needs a list of two %s, in brackets", call->name, subject,
                              unit == ESK_UNIT_LENGTH ? "lengths" : "numbers");
        pair[n] = list->items[n].number;
    }
    return ESK_OK;
}

esk_status esk_pair_output(const esk_call *call, const char *label, const double pair[2], bool is_length,
                           esk_value *result) {
    esk_value *items;
    ESK_TAKE(items, 2, call->graph->scratch, call->error);
    for (int n = 0; n < 2; n++)
        items[n] = (esk_value){.type = ESK_VALUE_NUMBER,
                               .dimension = {.length = (int8_t)is_length},
                               .number = pair[n],
                               .span = call->span};
    *result = (esk_value){.type = ESK_VALUE_LIST, .items = items, .count = 2, .label = label, .span = call->span};
    return ESK_OK;
}
