// A renderer: the picture is cut into patches, and each pass adds a few samples to every one. A pixel's samples are
// summed in their order, so neither the passes nor the threads change its bits.
#include "base/float_mode.h"
#include "base/progress.h"
#include "render/paths.h"
#include "render/settings.h"
#include "world/world.h"

#include <esker/materials.h>

enum { PATCH_SIDE = 16, MOST_PASS_SAMPLES = 8 };

/// Doublings of the light for each unit by which the sine of the sun's elevation is under this.
#define DUSK_SINE 0.55
#define DUSK_GAIN 1.5

struct esk_renderer {
    esk_vista vista;
    int columns, rows; ///< Of patches.
    int goal;          ///< The samples that each patch is to have after this pass.
    int *samples;      ///< That each has.
    bool *is_done;     ///< For each, in the pass under way.
    esk_film film;
};

/// One patch's pixels, up to but not including the last two.
typedef struct pixel_patch {
    int left, top, right, bottom;
} pixel_patch;

static size_t count_of_patches(const esk_renderer *renderer) {
    return (size_t)renderer->columns * (size_t)renderer->rows;
}

static pixel_patch patch_of_pixels(const esk_renderer *renderer, size_t item) {
    const int left = (int)item % renderer->columns * PATCH_SIDE, top = (int)item / renderer->columns * PATCH_SIDE;
    return (pixel_patch){left, top, ESK_MIN(left + PATCH_SIDE, renderer->vista.lens.width),
                         ESK_MIN(top + PATCH_SIDE, renderer->vista.lens.height)};
}

static esk_status set_up_renderer(esk_renderer *renderer, const esk_world *world, const esk_render_options *options,
                                  esk_progress progress, esk_error *error) {
    ESK_TRY(esk_make_vista(&renderer->vista, world, options, progress, error));
    renderer->columns = (options->width - 1) / PATCH_SIDE + 1, renderer->rows = (options->height - 1) / PATCH_SIDE + 1;
    ESK_TAKE(renderer->samples, count_of_patches(renderer), &renderer->vista.crew.arena, error);
    ESK_TAKE(renderer->is_done, count_of_patches(renderer), &renderer->vista.crew.arena, error);
    renderer->film.lens = &renderer->vista.lens;
    const size_t pixels = esk_film_index(&renderer->film, 0, options->height);
    ESK_TAKE(renderer->film.lights, pixels, &renderer->vista.crew.arena, error);
    if (options->samples > 0)
        ESK_TAKE(renderer->film.bounces, pixels, &renderer->vista.crew.arena, error);
    return ESK_OK;
}

static esk_status create_renderer(const esk_world *world, const esk_render_options *given, esk_progress progress,
                                  esk_renderer **renderer, esk_error *error) {
    esk_render_options options;
    ESK_TRY(esk_read_render_options(world, given, &options, error));
    esk_renderer *made = esk_allocate(esk_world_memory(world), 1, sizeof *made, error);
    if (!made)
        return ESK_ERROR_MEMORY;
    memset(made, 0, sizeof *made);
    esk_world_hold(world);
    const esk_status status = set_up_renderer(made, world, &options, progress, error);
    if (status == ESK_OK)
        *renderer = made;
    else
        esk_renderer_destroy(made);
    return status;
}

esk_status esk_renderer_create(const esk_world *world, const esk_render_options *options, const esk_progress *progress,
                               esk_renderer **renderer, esk_error *error) {
    if (!renderer)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the place for the renderer is NULL");
    *renderer = NULL;
    const esk_float_mode mode = esk_float_mode_enter();
    const esk_status status = create_renderer(world, options, esk_given_progress(progress), renderer, error);
    esk_float_mode_leave(mode);
    return status;
}

void esk_renderer_destroy(esk_renderer *renderer) {
    if (!renderer)
        return;
    const esk_world *world = renderer->vista.world;
    esk_clear_vista(&renderer->vista);
    esk_release(esk_world_memory(world), renderer);
    esk_world_let_go(world);
}

/// One task for every patch.
typedef struct patch_pass {
    esk_renderer *renderer;
    esk_task *task;
    void *context;
    esk_progress progress;
    atomic_size_t done;
} patch_pass;

static bool report_patches_done(void *user, double done) {
    (void)done;
    patch_pass *pass = user;
    return pass->progress.report(pass->progress.user, (double)pass->done / (double)count_of_patches(pass->renderer));
}

static esk_status visit_patch(void *context, size_t item, esk_hand *hand, esk_error *error) {
    patch_pass *pass = context;
    const esk_bedrock *rock = pass->renderer->vista.bedrock;
    if (pass->renderer->is_done[item] || (rock && esk_is_bedrock_full(rock)))
        return ESK_OK;
    ESK_TRY(pass->task(pass->context, item, hand, error));
    pass->renderer->is_done[item] = true, pass->done++;
    return ESK_OK;
}

/// No patch is begun while a volume's bricks are past their memory. They are then all dropped, and the rest go on.
static esk_status pass_over_patches(esk_renderer *renderer, esk_task *task, void *context, esk_progress progress,
                                    esk_error *error) {
    const size_t count = count_of_patches(renderer);
    patch_pass pass = {renderer, task, context, progress, 0};
    const esk_progress by_patches = {progress.report ? report_patches_done : NULL, &pass};
    memset(renderer->is_done, 0, count * sizeof *renderer->is_done);
    while (pass.done < count) {
        if (renderer->vista.bedrock && esk_is_bedrock_full(renderer->vista.bedrock))
            esk_empty_bedrock(renderer->vista.bedrock);
        ESK_TRY(esk_set_crew_to(&renderer->vista.crew, visit_patch, &pass, count, by_patches, error));
    }
    return ESK_OK;
}

typedef struct pixel_sums {
    esk_float4 light;
    esk_bounce_record bounced;
} pixel_sums;

static void add_pixel_sample(esk_caster *caster, int x, int y, int sample, pixel_sums *sums) {
    const esk_vista *vista = caster->vista;
    esk_bounce_record record = {{0}, {0}, {0}};
    const esk_light_path path = {caster, esk_sequence_of((uint64_t)y << 32 | (uint64_t)x, (uint32_t)sample), &record,
                                 .is_draft = vista->options.samples == 0};
    const esk_chances within = esk_path_chances(&path, ESK_FOR_PIXEL);
    const esk_beam beam = esk_lens_beam(&vista->lens, x + within.first, y + within.second);
    esk_strike strike;
    esk_strike_from_eye(caster, &beam, x, y, path.is_draft, &strike);
    const esk_float4 light = esk_light_to_eye(path, &beam, &strike);
    if (!isfinite(light[0] + light[1] + light[2]))
        return;
    sums->light += light;
    sums->bounced.light += record.light, sums->bounced.filter += record.filter, sums->bounced.shape += record.shape;
}

/// A patch keeps nothing of a pass that fails.
static esk_status draw_patch(void *context, size_t item, esk_hand *hand, esk_error *error) {
    esk_renderer *renderer = context;
    const esk_film *film = &renderer->film;
    const pixel_patch patch = patch_of_pixels(renderer, item);
    esk_caster caster = {.vista = &renderer->vista, .hand = hand, .error = error};
    pixel_sums all[PATCH_SIDE * PATCH_SIDE], *sums = all;
    for (int y = patch.top; y < patch.bottom; y++)
        for (int x = patch.left; x < patch.right; x++, sums++) {
            *sums = (pixel_sums){.light = film->lights[esk_film_index(film, x, y)]};
            if (film->bounces)
                sums->bounced = film->bounces[esk_film_index(film, x, y)];
            for (int sample = renderer->samples[item]; sample < renderer->goal; sample++)
                add_pixel_sample(&caster, x, y, sample, sums);
        }
    ESK_TRY(caster.status);
    sums = all;
    for (int y = patch.top; y < patch.bottom; y++)
        for (int x = patch.left; x < patch.right; x++, sums++) {
            film->lights[esk_film_index(film, x, y)] = sums->light;
            if (film->bounces)
                film->bounces[esk_film_index(film, x, y)] = sums->bounced;
        }
    renderer->samples[item] = ESK_MAX(renderer->samples[item], renderer->goal);
    return ESK_OK;
}

int esk_renderer_samples(const esk_renderer *renderer) {
    if (!renderer)
        return 0;
    int fewest = ESK_MAX_RENDER_SAMPLES;
    for (size_t n = 0; n < count_of_patches(renderer); n++)
        fewest = ESK_MIN(fewest, renderer->samples[n]);
    return fewest;
}

esk_status esk_renderer_draw(esk_renderer *renderer, const esk_progress *progress, esk_error *error) {
    if (!renderer)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the renderer is NULL");
    ESK_TRY(esk_ready_eye_rays(&renderer->vista, renderer->vista.options.samples == 0, error));
    const int wanted = ESK_MAX(renderer->vista.options.samples, 1);
    for (int taken = esk_renderer_samples(renderer); taken < wanted; taken = renderer->goal) {
        const int more = ESK_MIN(ESK_MAX(taken, 1), MOST_PASS_SAMPLES);
        renderer->goal = ESK_MIN(taken + more, wanted);
        esk_stage stage = esk_stage_of(esk_given_progress(progress), taken, renderer->goal - taken, wanted);
        ESK_TRY(pass_over_patches(renderer, draw_patch, renderer, esk_stage_progress(&stage), error));
    }
    return ESK_OK;
}

/// Where a picture goes: one of the two.
typedef struct picture_print {
    const esk_renderer *renderer;
    float *light;
    uint8_t *pixels;
} picture_print;

/// A low sun is given more exposure, as a camera would give it. A little noise keeps the sky from showing bands.
static esk_status print_picture_row(void *context, size_t row, int lane, esk_error *error) {
    (void)lane, (void)error;
    const picture_print *print = context;
    const esk_renderer *renderer = print->renderer;
    const esk_vista *vista = &renderer->vista;
    const double dusk = vista->air.kind == ESK_SKY_AIR ? DUSK_GAIN * ESK_MAX(DUSK_SINE - vista->air.sun.z, 0) : 0;
    const float gain = (float)esk_exp2(vista->options.exposure + dusk);
    for (int x = 0, y = (int)row; x < vista->lens.width; x++) {
        const size_t pixel = esk_film_index(&renderer->film, x, y);
        const int samples = renderer->samples[y / PATCH_SIDE * renderer->columns + x / PATCH_SIDE];
        const esk_float4 light = esk_develop_pixel(&renderer->film, x, y, samples);
        if (print->light) {
            memcpy(&print->light[3 * pixel], &light, 3 * sizeof(float));
            continue;
        }
        const float scale = gain * (1 + 0.016F * ((float)(esk_draw(0, pixel) >> 56) / 255 - 0.5F));
        const uint32_t color = esk_display_color((const float[]){light[0] * scale, light[1] * scale, light[2] * scale});
        for (size_t k = 0; k < 3; k++)
            print->pixels[3 * pixel + k] = (uint8_t)(color >> (16 - 8 * k));
    }
    return ESK_OK;
}

/// If the host's job system fails, this thread does it all.
static void print_picture(picture_print print) {
    const esk_vista *vista = &print.renderer->vista;
    const esk_loop loop = {.count = (size_t)vista->lens.height, .body = print_picture_row, .context = &print};
    if (esk_run_loop(vista->crew.workers, &loop, NULL) != ESK_OK)
        (void)esk_run_loop(NULL, &loop, NULL);
}

// NOLINTBEGIN(readability-non-const-parameter): the loop's body writes through them.

void esk_renderer_light(const esk_renderer *renderer, float *rgb) {
    print_picture((picture_print){renderer, rgb, NULL});
}

void esk_renderer_pixels(const esk_renderer *renderer, uint8_t *rgb) {
    print_picture((picture_print){renderer, NULL, rgb});
}

// NOLINTEND(readability-non-const-parameter)

typedef struct first_hit_search {
    const esk_renderer *renderer;
    esk_first_hits hits;
} first_hit_search;

static void note_first_hit(const first_hit_search *search, esk_caster *caster, const esk_beam *beam, int x, int y) {
    const esk_vista *vista = caster->vista;
    esk_strike strike;
    esk_strike_from_eye(caster, beam, x, y, true, &strike);
    if (vista->is_submerged) {
        const double to_surface = (vista->eye_level - beam->origin.z) / beam->direction.z;
        strike.water_distance = beam->direction.z > 0 && to_surface < strike.distance ? to_surface : -1;
    }
    const size_t pixel = esk_film_index(&search->renderer->film, x, y);
    const bool is_water = strike.water_distance >= 0;
    const bool is_sky = !is_water && (strike.struck == ESK_STRUCK_NOTHING || strike.struck == ESK_STRUCK_FLOOR);
    const double distance = is_water ? strike.water_distance : strike.distance;
    if (search->hits.depths)
        search->hits.depths[pixel] =
            is_sky ? INFINITY : (float)(distance * esk_dot(beam->direction, vista->lens.forward));
    if (!search->hits.normals && !search->hits.classes)
        return;
    esk_lit_facet facet = {.outward = {0, 0, is_water}, .seen = is_water ? ESK_SEEN_WATER : ESK_SEEN_SKY};
    if (strike.is_water_cut)
        facet.outward = esk_block_side(&vista->lens, esk_along(beam->origin, beam->direction, distance));
    if (!is_water && !is_sky)
        esk_facet_of(caster, beam, &strike, INFINITY, &facet);
    for (int axis = 0; search->hits.normals && axis < 3; axis++)
        search->hits.normals[3 * pixel + (size_t)axis] = (float)esk_on_axis(facet.outward, axis) + 0.0F;
    if (search->hits.classes)
        search->hits.classes[pixel] = (uint8_t)facet.seen;
}

static esk_status search_patch(void *context, size_t item, esk_hand *hand, esk_error *error) {
    const first_hit_search *search = context;
    const pixel_patch patch = patch_of_pixels(search->renderer, item);
    esk_caster caster = {.vista = &search->renderer->vista, .hand = hand, .error = error};
    for (int y = patch.top; y < patch.bottom; y++) {
        esk_beam beams[PATCH_SIDE]; // Found together, so that their roots and divisions overlap.
        for (int n = 0; n < PATCH_SIDE; n++)
            beams[n] = esk_lens_beam(&caster.vista->lens, patch.left + n + 0.5, y + 0.5);
        for (int x = patch.left; x < patch.right; x++)
            note_first_hit(search, &caster, &beams[x - patch.left], x, y);
    }
    return caster.status;
}

esk_status esk_renderer_first_hits(esk_renderer *renderer, const esk_first_hits *hits, const esk_progress *progress,
                                   esk_error *error) {
    if (!renderer || !hits)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the renderer or the room for its hits is NULL");
    first_hit_search search = {renderer, ESK_FIRST_HITS_DEFAULT};
    ESK_TRY(esk_read_sized(hits, &search.hits, sizeof search.hits, "esk_first_hits", error));
    ESK_TRY(esk_ready_eye_rays(&renderer->vista, true, error));
    return pass_over_patches(renderer, search_patch, &search, esk_given_progress(progress), error);
}

void esk_renderer_ray(const esk_renderer *renderer, double x, double y, esk_vector *origin, esk_vector *direction) {
    const esk_float_mode mode = esk_float_mode_enter();
    const esk_lens *lens = &renderer->vista.lens;
    const esk_beam beam = esk_lens_beam(lens, x, y);
    *origin = esk_plus(beam.origin, lens->origin);
    *direction = esk_times(beam.direction, 1 / esk_dot(beam.direction, lens->forward));
    esk_float_mode_leave(mode);
}

const esk_render_options *esk_renderer_options_of(const esk_renderer *renderer) {
    return renderer ? &renderer->vista.options : NULL;
}

esk_class esk_seen_class(const esk_world *world, int seen) {
    static const esk_class classes[ESK_SEEN_BIOMES] = {{"sky", 0x9cc8f0},  {"ground", 0xa08c64},   {"water", 0x2a5aa0},
                                                       {"tree", 0x1e5a28}, {"building", 0xc83c28}, {"road", 0x505050}};
    const esk_layer *biome = esk_materials_of(world).biome;
    if (seen >= 0 && seen < ESK_SEEN_BIOMES)
        return classes[seen];
    const bool is_biome =
        biome && seen > 0 && seen <= UINT8_MAX && (size_t)(seen - ESK_SEEN_BIOMES) < biome->class_count;
    return is_biome ? biome->classes[seen - ESK_SEEN_BIOMES] : (esk_class){NULL, 0};
}
