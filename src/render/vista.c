// Making all that one view holds.
#include "render/vista.h"

#include "base/progress.h"
#include "render/settings.h"
#include "scene/map_subject.h"
#include "world/world.h"

/// Trees stand one by one while the wanted step is under this many metres: in a draft, and in a traced picture.
#define DRAFT_TREE_STEP 5.0
#define TRACED_TREE_STEP 18.0

/// Each takes about 100 kB.
#define MOST_RELIEF_TILES 6000

/// How far a block goes down beneath its lowest ground, as a share of its width. One of a volume shows its caves.
#define BLOCK_FOOTING 0.045
#define VOLUME_FOOTING 0.2

static esk_status measure_block(esk_vista *vista, esk_progress pulse, esk_error *error) {
    const esk_interval x = vista->options.block_x, y = vista->options.block_y;
    const double span = ESK_MAX(x.high - x.low, y.high - y.low);
    esk_overview *overview;
    ESK_TRY(esk_check_block(&vista->options, error));
    ESK_TRY(esk_take_overview(vista->world, (esk_vector){(x.low + x.high) / 2, (y.low + y.high) / 2, 0}, span, pulse,
                              &overview, &vista->crew.arena, error));
    const double footing = span * (esk_solid_layer(vista->world) ? VOLUME_FOOTING : BLOCK_FOOTING);
    esk_frame_block(&vista->lens, &vista->options, overview, overview->lowest_ground - footing);
    return ESK_OK;
}

/// Judges by the world itself whether the eye is under water, since the relief's shape depends on that.
static esk_status sound_the_eye(esk_vista *vista, esk_error *error) {
    const esk_vector eye = vista->lens.is_block ? vista->lens.origin : vista->options.eye;
    const esk_points point = {.size = sizeof point, .count = 1, .x = &eye.x, .y = &eye.y};
    vista->eye_level = vista->has_relief ? 0 : -INFINITY;
    if (vista->materials.water)
        ESK_TRY(esk_sample_points(vista->world, "water", &point, &vista->eye_level, error));
    vista->sea_level = vista->has_relief || isnan(vista->eye_level) ? -INFINITY : vista->eye_level;
    vista->is_submerged = !vista->lens.is_block && eye.z < vista->eye_level;
    return ESK_OK;
}

static esk_status refuse_buried_eye(const esk_vista *vista, esk_error *error) {
    const esk_relief_tile *tile = esk_relief_tile_at(&vista->relief, NULL, 0, 0);
    const double ground = tile ? esk_value_at_place(tile->samples->heights, esk_place_in_tile(tile, 0, 0)) : -INFINITY;
    if (vista->lens.eye.z <= ground)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the camera is at z = %g, under the ground, which is at %.2f there",
                        vista->lens.eye.z, ground);
    return ESK_OK;
}

static esk_status look_up_from_the_eye(void *context, size_t item, esk_hand *hand, esk_error *error) {
    (void)item;
    esk_vista *vista = context;
    esk_rock_hit hit;
    const esk_vector eye = vista->options.eye;
    ESK_TRY(esk_cast_at_bedrock(vista->bedrock, &(esk_beam){vista->lens.eye, {0, 0, 1}},
                                (esk_ray_span){0, vista->lens.reach}, &hit, hand, error));
    vista->has_lamp = hit.distance > 0 && vista->options.sky != ESK_SKY_EVEN;
    if (hit.distance == 0)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the camera is inside rock, at %g,%g,%g", eye.x, eye.y, eye.z);
    return ESK_OK;
}

static esk_status make_ground(esk_vista *vista, esk_progress progress, esk_error *error) {
    const bool is_volume = esk_solid_layer(vista->world) != NULL;
    vista->relief = (esk_relief_tree){.world = vista->world,
                                      .lens = &vista->lens,
                                      .materials = vista->materials,
                                      .ground_step = vista->options.ground_step,
                                      .has_marks = !vista->options.is_bare,
                                      .is_hidden = is_volume,
                                      .hides_beds = !vista->is_submerged,
                                      .most_tiles = MOST_RELIEF_TILES};
    if (vista->has_relief)
        ESK_TRY(esk_make_relief(&vista->relief, &vista->crew, progress, error));
    if (is_volume) {
        ESK_TAKE(vista->bedrock, 1, &vista->crew.arena, error);
        esk_open_bedrock(vista->bedrock, vista->world, &vista->lens, vista->options.ground_step);
    }
    if (vista->lens.is_block)
        return ESK_OK;
    if (is_volume)
        return esk_set_crew_to(&vista->crew, look_up_from_the_eye, vista, 1, (esk_progress){0}, error);
    return refuse_buried_eye(vista, error);
}

static esk_status make_vista_props(esk_vista *vista, esk_progress progress, esk_error *error) {
    vista->props.relief = &vista->relief;
    vista->props.tree_step = vista->options.samples > 0 ? TRACED_TREE_STEP : DRAFT_TREE_STEP;
    if (vista->options.is_bare)
        return ESK_OK;
    vista->props.trees = vista->materials.trees;
    vista->props.buildings = esk_features_called(vista->world, "buildings", ESK_SHAPE_POLYGON);
    vista->props.roads = esk_features_called(vista->world, "roads", ESK_SHAPE_LINE);
    return esk_make_props(&vista->props, &vista->crew, progress, error);
}

esk_status esk_make_vista(esk_vista *vista, const esk_world *world, const esk_render_options *options,
                          esk_progress progress, esk_error *error) {
    vista->world = world, vista->options = *options;
    vista->materials = esk_materials_of(world), vista->has_relief = esk_has_heights(world);
    esk_stage stages[] = {esk_stage_of(progress, 0, 0, 2), esk_stage_of(progress, 0, 1, 2),
                          esk_stage_of(progress, 1, 1, 2)};
    ESK_TRY(esk_gather_crew(&vista->crew, esk_world_workers(world), esk_world_memory(world), error));
    vista->lens = esk_lens_of(options);
    if (options->is_block)
        ESK_TRY(measure_block(vista, esk_stage_progress(&stages[0]), error));
    ESK_TRY(sound_the_eye(vista, error));
    ESK_TRY(make_ground(vista, esk_stage_progress(&stages[1]), error));
    ESK_TRY(make_vista_props(vista, esk_stage_progress(&stages[2]), error));
    esk_fill_grain(&vista->grain);
    esk_fill_air(&vista->air, options);
    vista->clouds.air = &vista->air;
    if (options->samples == 0 || options->clouds == 0 || options->sky != ESK_SKY_AIR || options->is_block)
        return ESK_OK;
    return esk_make_clouds(&vista->clouds, world, &vista->lens, options->clouds, &vista->crew, error);
}

esk_status esk_ready_eye_rays(esk_vista *vista, bool are_central, esk_error *error) {
    if (vista->lens.is_block || vista->bedrock ||
        (are_central ? vista->eye_depths.nearnesses != NULL : vista->starts.depths != NULL))
        return ESK_OK;
    if (are_central)
        return esk_find_eye_depths(&vista->eye_depths, &vista->relief, &vista->crew, error);
    esk_head_starts starts;
    ESK_TRY(esk_find_head_starts(&starts, &vista->relief, &vista->crew, error));
    vista->starts = starts;
    return ESK_OK;
}

void esk_clear_vista(esk_vista *vista) {
    if (vista->bedrock)
        esk_close_bedrock(vista->bedrock);
    esk_dismiss_crew(&vista->crew);
}
