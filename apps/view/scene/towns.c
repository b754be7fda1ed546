#include "towns.h"

#include "meshes.h"

#include <stdlib.h>

/// By the level of the plot, which is 64 m wide on level 0.
static const esk_model_level model_levels[] = {ESK_MODEL_NEAR, ESK_MODEL_MIDDLE, ESK_MODEL_MIDDLE,
                                               ESK_MODEL_FAR,  ESK_MODEL_FAR,    ESK_MODEL_FAR};

/// How far from its centre line a road's triangles may lie, in metres.
#define ROAD_MARGIN 24.0

#define FINEST_WIDTH 64.0

/// A bit for each square of a finest plot, in rows, which says whether a road is over it.
enum { FOOTPRINT_SIDE = 32 };
typedef struct footprint {
    uint32_t rows[FOOTPRINT_SIDE];
} footprint;

typedef struct town {
    plot plot;
    mesh mesh;
    footprint covered;
    size_t buildings;
} town;

typedef struct town_job {
    plot_job base;
    mesh_draft draft;
    footprint covered;
    size_t buildings;
    bool is_occupied;
} town_job;

static bool is_in_plot(const town_job *work, double x, double y) {
    const esk_area_query *area = &work->base.area;
    return x >= area->x.low && x < area->x.high && y >= area->y.low && y < area->y.high;
}

/// The level of the water that a pier or a bridge stands in. It is never above the feature, which is not flooded.
static esk_status water_under(town_job *work, const esk_feature *feature, float *level) {
    const esk_vertex *middle = &feature->vertices[feature->vertex_count / 2];
    const double x = within_world(middle->x), y = within_world(middle->y);
    esk_points point = ESK_POINTS_DEFAULT;
    point.count = 1, point.x = &x, point.y = &y, point.progress = work->base.area.progress;
    *level = 0;
    if (work->base.job.land->materials.water)
        SCENE_TRY(esk_sample_points(work->base.job.world, "water", &point, level, &work->base.job.error));
    for (size_t n = 0; n < feature->vertex_count; n++)
        *level = fminf(*level, (float)feature->vertices[n].z - 0.2F);
    return ESK_OK;
}

/// Marks the squares under a triangle's bounds.
static void cover_triangle(footprint *covered, const esk_mesh *from, size_t triangle) {
    int first[2], last[2];
    for (size_t k = 0; k < 2; k++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t corner = 0; corner < 3; corner++) {
            const double at = from->positions[3 * (size_t)from->indices[3 * triangle + corner] + k];
            low = fmin(low, at), high = fmax(high, at);
        }
        first[k] = (int)clamp(floor(low * FOOTPRINT_SIDE / FINEST_WIDTH), 0, FOOTPRINT_SIDE);
        last[k] = (int)clamp(floor(high * FOOTPRINT_SIDE / FINEST_WIDTH), -1, FOOTPRINT_SIDE - 1);
    }
    for (int j = first[1]; j <= last[1]; j++)
        for (int i = first[0]; i <= last[0]; i++)
            covered->rows[j] |= 1U << i;
}

/// A road runs through many plots, and each keeps the triangles whose first corner is in it.
static esk_status add_triangles(town_job *work, const esk_model *model, size_t feature, bool is_road, float water_level,
                                uint32_t *renumbered) {
    const esk_mesh *from = &model->mesh;
    for (size_t n = feature > 0 ? model->triangle_ends[feature - 1] : 0; n < model->triangle_ends[feature]; n++) {
        const float *corner = &from->positions[3 * (size_t)from->indices[3 * n]];
        if (is_road && work->base.level == 0)
            cover_triangle(&work->covered, from, n);
        if (is_road && !is_in_plot(work, from->origin[0] + corner[0], from->origin[1] + corner[1]))
            continue;
        uint32_t *indices = list_add(&work->draft.indices, 3, sizeof *indices);
        for (size_t k = 0; k < 3; k++) {
            const size_t old = from->indices[3 * n + k];
            if (indices && renumbered[old] == 0) {
                mesh_vertex *vertex = draft_vertex(&work->draft, &from->positions[3 * old], &from->normals[3 * old],
                                                   &model->colors[4 * old]);
                if (vertex)
                    vertex->water_level = water_level, renumbered[old] = (uint32_t)work->draft.vertices.count;
            }
            if (!indices || renumbered[old] == 0)
                return out_of_memory(&work->base.job.error);
            indices[k] = renumbered[old] - 1;
        }
    }
    return ESK_OK;
}

static esk_status add_models(town_job *work, const esk_layer *layer, esk_model_kind kind,
                             const esk_feature *const *features, size_t count) {
    esk_model_options options = ESK_MODEL_OPTIONS_DEFAULT;
    options.kind = kind, options.level = model_levels[work->base.level], options.origin = work->draft.origin;
    options.attribute_names = layer->attribute_names, options.attribute_count = layer->attribute_count;
    esk_model *model;
    SCENE_TRY(esk_model_features(features, count, &options, &model, &work->base.job.error));
    uint32_t *renumbered = calloc(model->mesh.vertex_count + 1, sizeof *renumbered);
    esk_status status = renumbered ? ESK_OK : out_of_memory(&work->base.job.error);
    for (size_t n = 0; n < count && status == ESK_OK; n++) {
        float level;
        status = water_under(work, features[n], &level);
        if (status == ESK_OK)
            status = add_triangles(work, model, n, kind == ESK_MODEL_ROAD, level, renumbered);
    }
    free(renumbered);
    esk_model_destroy(model);
    return status;
}

static esk_status add_layer(town_job *work, const esk_layer *layer, esk_model_kind kind) {
    esk_area_query area = work->base.area;
    const double margin = kind == ESK_MODEL_ROAD ? ROAD_MARGIN : 0;
    area.x = (esk_interval){within_world(area.x.low - margin), within_world(area.x.high + margin)};
    area.y = (esk_interval){within_world(area.y.low - margin), within_world(area.y.high + margin)};
    esk_features *found;
    SCENE_TRY(esk_find_features(work->base.job.world, layer->name, &area, &found, &work->base.job.error));
    const esk_feature **owned = (const esk_feature **)calloc(esk_feature_count(found) + 1, sizeof(esk_feature *));
    size_t count = 0;
    const esk_feature *feature;
    for (size_t n = 0; owned && (feature = esk_feature_at(found, n)); n++)
        if (kind == ESK_MODEL_ROAD || is_in_plot(work, feature->vertices->x, feature->vertices->y))
            owned[count++] = feature;
    esk_status status = owned ? ESK_OK : out_of_memory(&work->base.job.error);
    if (count > 0)
        status = add_models(work, layer, kind, owned, count);
    work->is_occupied |= count > 0;
    work->buildings += kind == ESK_MODEL_BUILDING ? count : 0;
    free((void *)owned);
    esk_features_destroy(found);
    return status;
}

static esk_status run_town_job(job *running) {
    town_job *work = (town_job *)running;
    work->draft.origin[0] = work->base.area.x.low, work->draft.origin[1] = work->base.area.y.low;
    if (running->land->buildings)
        SCENE_TRY(add_layer(work, running->land->buildings, ESK_MODEL_BUILDING));
    return running->land->roads ? add_layer(work, running->land->roads, ESK_MODEL_ROAD) : ESK_OK;
}

static void clean_town_job(job *cleaned) {
    draft_free(&((town_job *)cleaned)->draft);
}

static void take_town(plot *to, job *from) {
    const town_job *work = (town_job *)from;
    town *made = (town *)to;
    mesh_upload(&made->mesh, &work->draft);
    made->covered = work->covered;
    made->buildings = work->buildings, to->is_occupied = work->is_occupied, to->bytes = made->mesh.bytes;
}

static void empty_town(plot *emptied) {
    mesh_free(&((town *)emptied)->mesh);
}

const plot_kind town_plots = {
    FINEST_WIDTH, COUNT_OF(model_levels) - 1, sizeof(town), sizeof(town_job), run_town_job, clean_town_job, take_town,
    empty_town};

bool towns_pave(const plots *all, double x, double y) {
    const int64_t i = (int64_t)floor(x / FINEST_WIDTH), j = (int64_t)floor(y / FINEST_WIDTH);
    const town *found = pieces_find(&all->table, (esk_chunk_key){0, i, j});
    const int column = (int)((x / FINEST_WIDTH - (double)i) * FOOTPRINT_SIDE);
    const int row = (int)((y / FINEST_WIDTH - (double)j) * FOOTPRINT_SIDE);
    return found && found->covered.rows[row] >> column & 1;
}

void towns_draw(const plots *all, double reach, pass *in) {
    const GLuint program = all->shown.count > 0 ? programs_use(in->programs, PROGRAM_MODEL, in->options) : 0;
    if (!program)
        return;
    const GLint reach_place = glGetUniformLocation(program, "per_town_reach");
    glUniform1f(reach_place, reach > 0 ? (float)(1 / reach) : 0);
    for (size_t n = 0; n < all->shown.count; n++) {
        const town *shown = plot_shown(all, n);
        in->buildings +=
            mesh_draw(&shown->mesh, shown->plot.piece.unfolded, shown->plot.share, in) ? shown->buildings : 0;
    }
    glUniform1f(reach_place, 0);
}
