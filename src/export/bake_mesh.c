#include "export/bake_mesh.h"

#include "export/bake.h"
#include "export/feature_patches.h"
#include "export/mesh_bake.h"
#include "formats/raster.h"
#include "geometry/height_mesh.h"
#include "scene/map_subject.h"
#include "scene/window.h"
#include "world/world.h"

#include <math.h>
#include <string.h>

/// Unless told: the error in steps, and the base as a share of the window's longer side.
#define USUAL_ERROR_STEPS 0.125
#define USUAL_BASE_SHARE 0.02

/// A window this many steps from the origin, and further than it is wide, is too far for floats to place it well.
#define FAR_STEPS 8192

/// The share of the progress that each kind of model beside the ground stands for.
#define MODELS_SHARE 0.125

static esk_mesh_style settle_mesh_style(const esk_file_job *job, const esk_mesh_format *format) {
    esk_mesh_style style = job->request.mesh;
    if (!style.has_max_error)
        style.max_error = style.max_triangles ? 0 : USUAL_ERROR_STEPS * job->window.step;
    if (style.colors == ESK_COLORS_USUAL)
        style.colors = format->usual_colors;
    if (style.base == 0)
        style.base = USUAL_BASE_SHARE * esk_longer_side(&job->window);
    style.omits_water |= !format->add_tree;
    for (int kind = 0; kind < ESK_MODEL_KINDS; kind++)
        style.omits_models[kind] |= !format->add_tree || job->request.omits_features;
    return style;
}

#define REFUSE_MESH(status, words, ...) ESK_FAIL(error, status, "cannot write '%s': " words, path, __VA_ARGS__)

static esk_status check_sheet(const esk_grid *window, const esk_mesh_style *style, const char *path, esk_error *error) {
    if (style->max_triangles && ESK_MAX(window->nx, window->ny) > ESK_MAX_BUDGET_SIDE)
        return REFUSE_MESH(ESK_ERROR_LIMIT,
                           "a budget of triangles needs the whole window at once, and is limited to %d samples a side; "
                           "give an error instead",
                           ESK_MAX_BUDGET_SIDE);
    const esk_mesh_options options = {.max_error = style->max_error, .max_triangles = style->max_triangles};
    return esk_check_mesh_request(ESK_MIN(window->nx, ESK_MAX_BUDGET_SIDE), ESK_MIN(window->ny, ESK_MAX_BUDGET_SIDE),
                                  &options, error);
}

static esk_status check_mesh_output(const esk_file_job *job, size_t output, const esk_mesh_format *format,
                                    esk_error *error) {
    const esk_mesh_style style = settle_mesh_style(job, format);
    const esk_layer *layer = job->layers[output];
    const char *path = job->files[output].path;
    esk_model_kind kind;
    const bool is_modelled = esk_is_modelled(layer, &kind);
    if (!esk_holds_amounts(layer) && !is_modelled)
        return REFUSE_MESH(ESK_ERROR_ARGUMENT,
                           "a mesh needs a field, or the features named buildings, roads or trees, and '%s' is neither",
                           layer->name);
    if (job->request.outputs[output].encoding != ESK_ENCODING_USUAL)
        return REFUSE_MESH(ESK_ERROR_ARGUMENT, "%s is for rasters",
                           esk_encoding_name(job->request.outputs[output].encoding));
    ESK_TRY(esk_check_square_cells(&job->window, "a mesh", error));
    if (!esk_mesh_colors_name(style.colors))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "there is no way of colouring %d", (int)style.colors);
    if (style.colors != ESK_COLORS_NONE && !format->takes_colors)
        return REFUSE_MESH(ESK_ERROR_ARGUMENT, "%s holds no colours", format->extension);
    if (style.colors == ESK_COLORS_TEXTURE && !format->add_tree)
        return REFUSE_MESH(ESK_ERROR_ARGUMENT, "%s holds no texture; .glb does", format->extension);
    if (style.has_model_level && (unsigned)style.model_level > ESK_MODEL_SOLID)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "there is no level of model %d", (int)style.model_level);
    if (!(style.base >= 0 && isfinite(style.base)))
        return REFUSE_MESH(ESK_ERROR_ARGUMENT, "its base is %g, and must be a length", style.base);
    if (layer->is_volume && (style.has_max_error || style.max_triangles))
        return REFUSE_MESH(ESK_ERROR_ARGUMENT,
                           "'%s' is a volume, whose triangles follow the step, not an error or a budget", layer->name);
    if (layer->is_volume != (job->window.nz > 1))
        return REFUSE_MESH(ESK_ERROR_ARGUMENT, "'%s' %s with z, and the window is %d deep", layer->name,
                           layer->is_volume ? "varies" : "does not vary", job->window.nz);
    if (is_modelled)
        return esk_check_feature_window(job->world, layer, &job->window, error);
    return layer->is_volume ? ESK_OK : check_sheet(&job->window, &style, path, error);
}

esk_status esk_add_mesh_output(esk_file_job *job, size_t output, esk_error *error) {
    const esk_mesh_format *format = esk_mesh_format_for(&job->files[output], error);
    ESK_TRY(format ? check_mesh_output(job, output, format, error) : ESK_ERROR_ARGUMENT);
    esk_file_report *report = &job->reports[output];
    *report = (esk_file_report){
        .path = report->path, .layer = report->layer, .contents = ESK_CONTENTS_MESH, .encoding = format->encoding};
    return esk_claim_file(job, &job->files[output], report, error);
}

float esk_place_in_file(const esk_mesh_bake *bake, int axis, double steps) {
    const esk_vertex origin = esk_window_origin(bake->window);
    const double from[3] = {origin.x, origin.y, origin.z};
    return (float)(from[axis] - bake->out.anchor[axis] + steps * bake->window->step);
}

esk_status esk_add_mesh_part(esk_mesh_bake *bake, const esk_mesh_part *part) {
    if (part->mesh->triangle_count == 0)
        return ESK_OK;
    if (part->kind != ESK_PART_TREE || !bake->format->add_tree) {
        bake->out.vertex_count += part->mesh->vertex_count;
        bake->out.triangle_count += part->mesh->triangle_count;
    }
    return bake->format->add(&bake->out, part);
}

static void anchor_mesh(esk_mesh_bake *bake) {
    const esk_grid *window = bake->window;
    const esk_vertex origin = esk_window_origin(window);
    const double from[3] = {origin.x, origin.y, bake->layer->is_volume ? origin.z : 0};
    const double distance = fmax(fmax(fabs(from[0]), fabs(from[1])), fabs(from[2]));
    if (distance > fmax(FAR_STEPS * window->step, esk_longer_side(window)))
        memcpy(bake->out.anchor, from, sizeof from);
    if (!bake->format->has_anchor)
        memcpy(bake->report->moved_from, bake->out.anchor, sizeof from);
    for (int axis = 0; axis < 2; axis++) {
        bake->out.sides[axis][0] = esk_place_in_file(bake, axis, 0);
        bake->out.sides[axis][1] = esk_place_in_file(bake, axis, (axis ? window->ny : window->nx) - 1);
    }
}

static esk_status refuse_empty_mesh(const esk_mesh_bake *bake) {
    return ESK_FAIL(bake->out.error, ESK_ERROR_ARGUMENT, "cannot write '%s': '%s' has no surface in this window",
                    bake->out.file->path, bake->layer->name);
}

static esk_status write_models_alone(esk_mesh_bake *bake, esk_model_kind kind, esk_progress progress) {
    bake->out.has_colors = bake->style.colors != ESK_COLORS_NONE;
    ESK_TRY(esk_write_mesh_models(bake, kind, progress));
    bake->report->triangle_count = bake->out.triangle_count;
    const bool has_copies = kind == ESK_MODEL_TREE && bake->report->model_counts[kind] > 0;
    return bake->out.triangle_count > 0 || has_copies ? ESK_OK : refuse_empty_mesh(bake);
}

static esk_status write_surface_and_models(esk_mesh_bake *bake, esk_progress progress) {
    const bool is_ground = strcmp(bake->layer->name, "height") == 0 && !bake->layer->is_volume;
    esk_stage stage = {progress, 0, 1};
    for (int kind = 0; kind < ESK_MODEL_KINDS && is_ground; kind++)
        stage.end -= bake->style.omits_models[kind] ? 0 : MODELS_SHARE;
    ESK_TRY((bake->layer->is_volume ? esk_write_mesh_volume : esk_write_mesh_tiles)(bake, esk_stage_progress(&stage)));
    if (bake->out.triangle_count == 0)
        return refuse_empty_mesh(bake);
    bake->report->triangle_count = bake->out.triangle_count - bake->report->water_triangle_count;
    for (int kind = 0; kind < ESK_MODEL_KINDS && is_ground; kind++)
        if (!bake->style.omits_models[kind]) {
            stage = (esk_stage){progress, stage.end, stage.end + MODELS_SHARE};
            ESK_TRY(esk_write_mesh_models(bake, (esk_model_kind)kind, esk_stage_progress(&stage)));
        }
    return ESK_OK;
}

static esk_status write_mesh(esk_mesh_bake *bake, esk_progress progress) {
    anchor_mesh(bake);
    ESK_TRY(bake->format->begin(&bake->out));
    esk_model_kind kind;
    ESK_TRY(esk_is_modelled(bake->layer, &kind) ? write_models_alone(bake, kind, progress)
                                                : write_surface_and_models(bake, progress));
    return bake->format->end ? bake->format->end(&bake->out) : ESK_OK;
}

esk_status esk_write_mesh_output(esk_file_job *job, size_t output, esk_progress progress, esk_error *error) {
    const esk_mesh_format *format = esk_mesh_format_for(&job->files[output], error);
    const esk_mesh_style style = settle_mesh_style(job, format);
    esk_arena arena = {.memory = job->arena.memory};
    esk_mesh_bake bake = {
        .world = job->world,
        .window = &job->window,
        .layer = job->layers[output],
        .style = style,
        .format = format,
        .out = {.file = &job->files[output],
                .name = job->layers[output]->name,
                .base = style.base,
                .workers = esk_world_workers(job->world),
                .arena = &arena,
                .error = error},
        .report = &job->reports[output],
    };
    const esk_status status = write_mesh(&bake, progress);
    for (size_t n = 0; n < ESK_COUNT(bake.out.waiting); n++)
        esk_output_discard(&bake.out.waiting[n]);
    esk_arena_clear(&arena);
    return status;
}

const char *esk_mesh_colors_name(esk_mesh_colors colors) {
    static const char *const names[] = {"usual", "texture", "vertices", "none"};
    return (size_t)colors < ESK_COUNT(names) ? names[colors] : NULL;
}

static esk_status bake_meshes_alone(esk_file_job *job, esk_error *error) {
    for (size_t n = 0; n < job->request.output_count; n++)
        if (!esk_mesh_format_for(&job->files[n], error))
            return ESK_ERROR_ARGUMENT;
    return esk_bake_outputs(job, error);
}

esk_status esk_bake_meshes(const esk_world *world, const esk_grid *window, const esk_bake_request *request,
                           esk_error *error) {
    esk_bake_request settled = ESK_BAKE_REQUEST_DEFAULT;
    ESK_TRY(esk_read_sized(request, &settled, sizeof settled, "esk_bake_request", error));
    if (settled.target == ESK_TARGET_BLENDER)
        return esk_bake(world, window, request, error);
    if (settled.target != ESK_TARGET_NONE)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT,
                        "only the target blender has a mesh; the others are baked as heights");
    return esk_run_file_job(world, window, request, bake_meshes_alone, NULL, error);
}
