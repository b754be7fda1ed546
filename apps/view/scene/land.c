#include "land.h"

#include "support.h"

#include <esker/map.h>

#include <stdlib.h>
#include <string.h>

/// In metres. Land that is settled without end costs more to make than the wild does, and caves far more.
#define LAND_REACH 100e3
#define SETTLED_REACH 30e3
#define CAVES_REACH 3e3

/// Chunks of caves are smaller, and are refined this much less far off.
#define MOST_CAVE_CELLS 16
#define CAVES_NEARNESS_SHARE 0.7

/// Caves are meshed from this far below the lowest ground near the origin, or the lowest carving, to this far above
/// the highest ground; but no deeper than the third. In metres.
#define CAVES_BELOW 90.0
#define CAVES_ABOVE 30.0
#define DEEPEST_CAVES 4000.0

/// A world no wider than this, in metres, is a model to be seen whole, unless things grow or stand on it.
#define WIDEST_TABLETOP 4096.0

/// An endless world's colours are fitted to the heights in a square this many metres wide.
#define ENDLESS_SURVEY 16e3

/// Larger chunks than these are refined less far off, or the atlas could not hold them.
#define USUAL_CELLS 64.0

#define MOST_CHUNK_BYTES ((size_t)768 << 20)

#define USUAL_GROUND_STEP 2.0
#define STEPS_ACROSS_EXTENT 1024

static double longer_side(const esk_world_info *info) {
    return fmax(info->extent[0], info->extent[1]);
}

static double fitting_step(const esk_world_info *info) {
    const double step = info->has_extent ? exp2(floor(log2(longer_side(info) / STEPS_ACROSS_EXTENT))) : INFINITY;
    return fmin(step, USUAL_GROUND_STEP);
}

static const esk_layer *features_called(const esk_world *world, const char *name, esk_shape shape) {
    const esk_layer *layer = esk_world_find_layer(world, name, NULL);
    return layer && layer->kind == ESK_KIND_FEATURES && layer->shape == shape ? layer : NULL;
}

/// The range of the heights in a square about the origin, from a few coarse samples.
static esk_status survey_heights(const esk_world *world, double side, esk_interval *heights, esk_error *error) {
    enum { SAMPLES = 32 };
    esk_grid window = ESK_GRID_DEFAULT;
    window.i0 = window.j0 = -SAMPLES / 2, window.nx = window.ny = SAMPLES + 1;
    window.step = side / SAMPLES, window.detail = window.step / 4;
    esk_map_style style = ESK_MAP_STYLE_DEFAULT;
    SCENE_TRY(esk_fit_map_style(world, &window, &style, error));
    *heights = style.range;
    return ESK_OK;
}

/// Leaves `value` alone unless the layer is one number.
static esk_status read_constant(const esk_world *world, const char *name, esk_interval limits, double *value,
                                esk_error *error) {
    const esk_layer *layer = esk_world_find_layer(world, name, NULL);
    if (!layer || layer->kind != ESK_KIND_CONSTANT)
        return ESK_OK;
    float sample;
    SCENE_TRY(esk_sample_grid(world, name, &(esk_grid)ESK_GRID_DEFAULT, &sample, error));
    *value = clamp(sample, limits.low, limits.high);
    return ESK_OK;
}

static double lowest_carving(const esk_edits *edits) {
    double lowest = INFINITY;
    const esk_edit *edit;
    for (size_t n = 0; edits && (edit = esk_edits_at(edits, n)); n++)
        if (edit->kind == ESK_EDIT_CARVE)
            lowest = fmin(lowest, edit->z + fmin(edit->dz, 0) - edit->radius);
    return lowest;
}

bool land_holds_edits(const land *of, const esk_edits *edits) {
    return !of->has_caves || lowest_carving(edits) > of->floor;
}

static esk_status study_world(land *made, const land_options *options, esk_error *error) {
    const esk_world_info *info = esk_world_describe(made->world);
    const esk_layer *solid = esk_world_find_layer(made->world, "solid", NULL);
    made->materials = esk_materials_of(made->world);
    made->roads = features_called(made->world, "roads", ESK_SHAPE_LINE);
    made->buildings = features_called(made->world, "buildings", ESK_SHAPE_POLYGON);
    made->has_caves = solid && solid->kind == ESK_KIND_FIELD && solid->is_volume;
    const bool is_lifelike = made->materials.trees || made->materials.biome || made->buildings;
    made->is_tabletop = info->has_extent && longer_side(info) <= WIDEST_TABLETOP && !is_lifelike;
    made->is_cut_out = made->is_tabletop || (info->has_extent && info->own_grid);
    made->cells = made->has_caves && options->cells > MOST_CAVE_CELLS ? MOST_CAVE_CELLS : options->cells;
    made->ground_step = options->ground_step > 0 ? options->ground_step : fitting_step(info);
    const double share = made->has_caves ? CAVES_NEARNESS_SHARE : fmin(USUAL_CELLS / made->cells, 1);
    made->nearness = options->nearness * share;
    made->reach = made->has_caves ? CAVES_REACH : made->buildings && !info->has_extent ? SETTLED_REACH : LAND_REACH;
    if (made->is_cut_out)
        made->reach = 2 * longer_side(info);
    const double levels = ceil(log2(made->reach / 2 / land_chunk_width(made, 0)));
    made->top_level = (int)clamp(levels, 1, ESK_MAX_CHUNK_LEVEL - 1);

    const esk_interval anywhere = {-ESK_MAX_COORDINATE, ESK_MAX_COORDINATE};
    made->air = 1;
    SCENE_TRY(read_constant(made->world, "water", anywhere, &made->sea_level, error));
    SCENE_TRY(read_constant(made->world, "air", (esk_interval){0, 1}, &made->air, error));
    if (!made->materials.cover && !info->has_height_range)
        return survey_heights(made->world, info->has_extent ? longer_side(info) : ENDLESS_SURVEY,
                              &made->materials.heights, error);
    return ESK_OK;
}

static esk_status open_stream(land *made, const esk_edits *edits, esk_error *error) {
    const esk_materials *materials = &made->materials;
    const esk_layer *biome = materials->trees && materials->biome != materials->cover ? materials->biome : NULL;
    enum { LAYER_COUNT = 4 };
    const esk_layer *wanted[LAYER_COUNT] = {materials->cover, biome, materials->sediment, materials->rivers};
    esk_chunk_choice choices[LAYER_COUNT];
    esk_chunk_options chunks = ESK_CHUNK_OPTIONS_DEFAULT;
    chunks.cells = made->cells, chunks.ground_step = made->ground_step, chunks.layers = choices;
    for (size_t n = 0; n < LAYER_COUNT && !made->has_caves; n++)
        if (wanted[n] && !wanted[n]->is_volume)
            choices[chunks.layer_count++] = (esk_chunk_choice){wanted[n]->name, ESK_MAX_CHUNK_LEVEL};
    if (made->has_caves) {
        const double side = fmin(made->reach / 4, land_chunk_width(made, made->top_level));
        const double scale = made->ground_step / USUAL_GROUND_STEP;
        SCENE_TRY(survey_heights(made->world, side, &chunks.solid_z, error));
        made->floor = fmin(chunks.solid_z.low, lowest_carving(edits)) - CAVES_BELOW * scale;
        chunks.solid_z.low = fmax(made->floor, chunks.solid_z.low - DEEPEST_CAVES * scale);
        chunks.solid_z.high += CAVES_ABOVE * scale;
    }
    esk_stream_options options = ESK_STREAM_OPTIONS_DEFAULT;
    options.chunks = &chunks, options.top_level = made->top_level, options.nearness = made->nearness;
    options.threads = 0, options.edits = edits, options.memory_limit = MOST_CHUNK_BYTES;
    return esk_stream_create(made->world, &options, &made->stream, error);
}

static esk_status fill_land(land *made, const esk_world *world, const esk_edits *edits, const land_options *options,
                            esk_error *error) {
    SCENE_TRY(esk_edits_create(world, &made->no_edits, error));
    SCENE_TRY(esk_edited_world(made->no_edits, &made->world, error));
    SCENE_TRY(study_world(made, options, error));
    return open_stream(made, edits, error);
}

esk_status land_create(const esk_world *world, const esk_edits *edits, const land_options *options, land **made,
                       esk_error *error) {
    if (!(*made = calloc(1, sizeof **made)))
        return out_of_memory(error);
    atomic_init(&(*made)->holders, 1);
    const esk_status status = fill_land(*made, world, edits, options, error);
    if (status != ESK_OK) {
        land_let_go(*made);
        *made = NULL;
    }
    return status;
}

land *land_hold(land *held_land) {
    if (held_land)
        atomic_fetch_add(&held_land->holders, 1);
    return held_land;
}

void land_let_go(land *held_land) {
    if (!held_land || atomic_fetch_sub(&held_land->holders, 1) > 1)
        return;
    esk_stream_destroy(held_land->stream);
    esk_world_destroy(held_land->world);
    esk_edits_destroy(held_land->no_edits);
    free(held_land);
}

double land_chunk_width(const land *of, int level) {
    return ldexp(of->cells * of->ground_step, level);
}

const esk_chunk_layer *land_chunk_layer(const esk_chunk *chunk, const esk_layer *layer) {
    for (size_t n = 0; layer && n < chunk->layer_count; n++)
        if (strcmp(chunk->layers[n].name, layer->name) == 0)
            return &chunk->layers[n];
    return NULL;
}
