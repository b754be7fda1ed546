#include "file_reports.h"

#include "json.h"
#include "numbers.h"
#include "output.h"

#include <inttypes.h>
#include <string.h>

static const char *const model_names[ESK_MODEL_KINDS] = {
    [ESK_MODEL_BUILDING] = "buildings", [ESK_MODEL_ROAD] = "roads", [ESK_MODEL_TREE] = "trees"};

bool has_chosen_range(const esk_file_report *report) {
    return report->range_source != ESK_RANGE_UNUSED && report->range_source != ESK_RANGE_FIXED;
}

/// A range that was measured holds floats, and needs only their digits.
static short_text range_end_text(const esk_file_report *report, double end) {
    return report->range_source == ESK_RANGE_MEASURED ? float_text((float)end) : double_text(end);
}

static json_t *json_file(const esk_file_report *report) {
    static const char *const sources[] = {[ESK_RANGE_GIVEN] = "given",
                                          [ESK_RANGE_RECIPE] = "recipe",
                                          [ESK_RANGE_MEASURED] = "measured",
                                          [ESK_RANGE_FIXED] = "encoding"};
    const bool has_range = report->range_source != ESK_RANGE_UNUSED;
    json_t *file = json_pack("{s:o, s:o, s:s, s:I, s:o?, s:s?}", "path", json_text(report->path), "layer",
                             json_text(report->layer), "encoding", report->encoding, "bytes", (json_int_t)report->bytes,
                             "range", has_range ? json_pair(report->range.low, report->range.high) : NULL,
                             "range_source", sources[report->range_source]);
    if (report->contour_interval > 0)
        json_object_set_new(file, "contour_interval", json_number(report->contour_interval));
    if (report->sidecar)
        json_object_set_new(file, "sidecar", json_text(report->sidecar));
    for (int kind = 0; kind < ESK_MODEL_KINDS && report->contents == ESK_CONTENTS_MESH; kind++)
        json_object_set_new(file, model_names[kind], json_integer((json_int_t)report->model_counts[kind]));
    if (report->contents == ESK_CONTENTS_FEATURES)
        json_object_set_new(file, "features", json_integer((json_int_t)report->feature_count));
    else if (report->contents == ESK_CONTENTS_MESH)
        json_object_update_new(
            file, json_pack("{s:I, s:I, s:f, s:[f, f, f]}", "triangles", (json_int_t)report->triangle_count,
                            "water_triangles", (json_int_t)report->water_triangle_count, "max_error", report->max_error,
                            "moved_from", report->moved_from[0], report->moved_from[1], report->moved_from[2]));
    else if (report->contents == ESK_CONTENTS_RASTER)
        json_object_update_new(file, json_pack("{s:o, s:o, s:I, s:I}", "min", json_number(report->values.low), "max",
                                               json_number(report->values.high), "clipped", (json_int_t)report->clipped,
                                               "not_finite", (json_int_t)report->not_finite));
    return file;
}

static void warn_about_file(file_reports *run, const esk_file_report *report) {
    // In full, since this range is there to be passed to another bake, which must then write the same bytes.
    if (report->range_source == ESK_RANGE_MEASURED && !run->call->target &&
        (report->range.low != run->announced.low || report->range.high != run->announced.high)) {
        run->announced = report->range;
        warn("%s: the range was measured in this window; separate bakes need one range, so give each "
             "--range %s,%s or wider, or set height_range",
             report->path, double_text(report->range.low).text, double_text(report->range.high).text);
    }
    if (report->clipped > 0)
        warn("%s: %" PRIu64 " sample%s clipped to the range %s,%s; the values run from %s to %s", report->path,
             report->clipped, report->clipped == 1 ? " was" : "s were", double_text(report->range.low).text,
             double_text(report->range.high).text, float_text((float)report->values.low).text,
             float_text((float)report->values.high).text);
    if (report->not_finite > 0)
        warn("%s: %" PRIu64 " sample%s NaN or infinite%s", report->path, report->not_finite,
             report->not_finite == 1 ? " is" : "s are",
             report->range_source == ESK_RANGE_UNUSED ? ""
                                                      : "; infinities became the range's ends, and NaN its low end");
}

static void warn_about_mesh(const file_reports *run, const esk_file_report *report) {
    const double *from = report->moved_from;
    if (from[0] != 0 || from[1] != 0 || from[2] != 0)
        warn("%s: the format's floats are too coarse so far out, so its positions are from %.15g,%.15g,%.15g",
             report->path, from[0], from[1], from[2]);
    for (int kind = 0; kind < ESK_MODEL_KINDS; kind++)
        if (report->lacks_models[kind])
            warn("%s: the window is too wide for its %s, which were left out", report->path, model_names[kind]);
    if (run->call->mesh.has_max_error && report->max_error > run->call->mesh.max_error)
        warn("%s: the budget of triangles ran out at an error of %.3g m", report->path, report->max_error);
}

static void describe_mesh(const esk_file_report *report, char *text, size_t size) {
    char within[48] = "", water[48] = "", models[ESK_MODEL_KINDS][40] = {""}, triangles[40] = "";
    if (report->max_error > 0)
        (void)snprintf(within, sizeof within, " within %.4g m", report->max_error);
    if (report->water_triangle_count > 0)
        (void)snprintf(water, sizeof water, ", %" PRIu64 " of water", report->water_triangle_count);
    if (report->triangle_count > 0)
        (void)snprintf(triangles, sizeof triangles, ", %" PRIu64 " triangles", report->triangle_count);
    for (int kind = 0; kind < ESK_MODEL_KINDS; kind++)
        if (report->model_counts[kind] > 0)
            (void)snprintf(models[kind], sizeof *models, ", %" PRIu64 " %.*s", report->model_counts[kind],
                           (int)strlen(model_names[kind]) - (report->model_counts[kind] == 1), model_names[kind]);
    (void)snprintf(text, size, "%s%s%s%s%s%s", triangles, within, water, models[0], models[1], models[2]);
}

/// Whether a map shows the land in its own colours, and not on a scale of heights.
static bool is_painted_map(const esk_world *world, const esk_file_report *report) {
    return report->contents == ESK_CONTENTS_MAP && strcmp(report->layer, "height") == 0 &&
           (esk_world_find_layer(world, "color", NULL) || esk_world_find_layer(world, "biome", NULL));
}

static void tell_of_file(const esk_world *world, const esk_file_report *report) {
    char range[160] = "", contents[192] = "";
    if (has_chosen_range(report) && !is_painted_map(world, report))
        (void)snprintf(range, sizeof range, "%s from %s to %s",
                       report->contents == ESK_CONTENTS_MAP ? ", on a colour scale" : "",
                       range_end_text(report, report->range.low).text, range_end_text(report, report->range.high).text);
    if (report->contour_interval > 0)
        (void)snprintf(contents, sizeof contents, ", contours every %s", double_text(report->contour_interval).text);
    if (report->contents == ESK_CONTENTS_FEATURES)
        (void)snprintf(contents, sizeof contents, ", %" PRIu64 " feature%s", report->feature_count,
                       report->feature_count == 1 ? "" : "s");
    if (report->contents == ESK_CONTENTS_MESH)
        describe_mesh(report, contents, sizeof contents);
    tell("wrote %s: %s%s%s, %s, %s", report->path, report->layer, range, contents, report->encoding,
         bytes_text(report->bytes).text);
}

static json_t *json_setting(const esk_import_setting *setting) {
    if (setting->number_count < 2)
        return setting->number_count == 0 ? json_text(setting->text) : json_number(setting->numbers[0]);
    json_t *numbers = json_array();
    for (int n = 0; n < setting->number_count; n++)
        json_array_append_new(numbers, json_number(setting->numbers[n]));
    return numbers;
}

static void show_instructions(const esk_file_report *report) {
    if (!json_results()) {
        print("%s", report->instructions);
        return;
    }
    json_t *settings = json_object();
    for (size_t n = 0; n < report->setting_count; n++)
        json_object_set_new(settings, report->settings[n].name, json_setting(&report->settings[n]));
    add_results(json_pack("{s:o}", "settings", settings));
}

void report_file(void *user, const esk_file_report *report) {
    file_reports *run = user;
    end_progress(&run->bar);
    run->used_range |= has_chosen_range(report);
    if (run->json_files)
        json_array_append_new(run->json_files, json_file(report));
    else if (!run->call->given[OPTION_QUIET])
        tell_of_file(run->call->world, report);
    if (report->contents == ESK_CONTENTS_RASTER)
        warn_about_file(run, report);
    if (report->contents == ESK_CONTENTS_MESH)
        warn_about_mesh(run, report);
    if (report->instructions)
        show_instructions(report);
    if (report->lacks_font)
        warn("%s: no font was found, so the map has no words; name one with --font", report->path);
}
