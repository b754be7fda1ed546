// esker tiles and esker merge
#include "tiles.h"

#include "companion.h"
#include "json.h"
#include "numbers.h"
#include "output.h"
#include "progress.h"
#include "tile_page.h"
#include "window.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/// Seconds spent on an estimate: when one is asked for, and otherwise before a job of at least so many tiles.
#define THOROUGH_TRIAL 5.0
#define BRIEF_TRIAL 1.0
#define LEAST_TILES_TO_TRY 2000

static esk_status find_destination(const cli_call *call, const char **path, esk_error *error) {
    if (call->output_count != 1)
        return REFUSE(error, "%s needs one folder or file to write, such as: -o tiles, or -o world.mbtiles",
                      call->command->name);
    if (strcmp(call->outputs->path, "-") == 0)
        return REFUSE(error, "tiles cannot go to standard output; give a folder or a .mbtiles file");
    *path = call->outputs->path;
    return ESK_OK;
}

/// An endless world has no area of its own, so it gets that of any other command's window.
static esk_status bound_endless_tiles(const cli_call *call, esk_tileset_options *options, esk_error *error) {
    esk_grid window;
    TRY(plan_window(call, options->kind == ESK_TILES_FEATURES ? NULL : call->layer, &window, error));
    const double west = (double)window.i0 * window.step + window.x_offset;
    const double south = (double)window.j0 * window.step + window.y_offset;
    options->has_bounds = true;
    options->x = (esk_interval){west, west + (window.nx - 1) * window.step};
    options->y = (esk_interval){south, south + (window.ny - 1) * window.step};
    return ESK_OK;
}

esk_status plan_tiles(const cli_call *call, esk_tileset **set, esk_error *error) {
    esk_tileset_options options = call->web.tiles;
    options.layer = call->given[OPTION_LAYER] ? call->layer : NULL;
    if (!call->given[OPTION_KIND] && strcmp(call->layer, "height") != 0)
        options.kind = holds_features(call, call->layer) ? ESK_TILES_FEATURES : ESK_TILES_MAP;
    options.has_range = call->given[OPTION_RANGE], options.range = call->range;
    if (!options.has_bounds && !esk_world_describe(call->world)->has_extent)
        TRY(bound_endless_tiles(call, &options, error));
    return esk_tileset_create(call->world, &options, set, error);
}

static short_text duration_text(double seconds) {
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"s", 1}, {"minutes", 60}, {"hours", 3600}, {"days", 86400}};
    size_t unit = 0;
    while (unit + 1 < COUNT(units) && seconds >= 2 * units[unit + 1].seconds)
        unit++;
    const double count = seconds / units[unit].seconds;
    short_text text;
    (void)snprintf(text.text, sizeof text.text, "%.*f %s", count < 10, count, units[unit].name);
    return text;
}

static void report_plan(const cli_call *call, const esk_tileset_info *info, const esk_tile_estimate *estimate) {
    if (json_results()) {
        add_results(json_pack("{s:s, s:[i,i], s:[f,f,f,f], s:s, s:I}", "kind", esk_tile_kind_name(info->kind), "zoom",
                              info->min_zoom, info->max_zoom, "bounds", info->x.low, info->y.low, info->x.high,
                              info->y.high, "identity", info->identity, "tiles", (json_int_t)estimate->tiles));
        if (estimate->measured > 0)
            add_results(json_pack("{s:{s:f, s:I, s:I}}", "estimate", "seconds", estimate->seconds, "bytes",
                                  (json_int_t)estimate->bytes, "tiles_measured", (json_int_t)estimate->measured));
        return;
    }
    char line[512];
    const int length =
        snprintf(line, sizeof line, "%" PRIu64 " %s tile%s at zooms %d to %d, from %.9g,%.9g to %.9g,%.9g",
                 estimate->tiles, esk_tile_kind_name(info->kind), estimate->tiles == 1 ? "" : "s", info->min_zoom,
                 info->max_zoom, info->x.low, info->y.low, info->x.high, info->y.high);
    if (estimate->measured > 0)
        (void)snprintf(line + length, sizeof line - (size_t)length, ": about %s and %s, going by %" PRIu64 " of them",
                       duration_text(estimate->seconds).text, bytes_text((uint64_t)estimate->bytes).text,
                       estimate->measured);
    if (call->given[OPTION_ESTIMATE])
        print("%s\n", line);
    else if (!call->given[OPTION_QUIET])
        tell("%s", line);
}

static esk_status estimate_tiles(const cli_call *call, const esk_tileset *set, int workers, esk_error *error) {
    esk_tile_estimate estimate;
    TRY(esk_estimate_tiles(set, call->web.shard, 0, NULL, &estimate, error));
    const bool is_asked = call->given[OPTION_ESTIMATE];
    if (is_asked || (estimate.tiles >= LEAST_TILES_TO_TRY && !call->given[OPTION_QUIET] && !json_results())) {
        progress_bar bar;
        const esk_progress progress = begin_progress(&bar, "estimating", call->given[OPTION_QUIET]);
        const esk_status status = esk_estimate_tiles(set, call->web.shard, is_asked ? THOROUGH_TRIAL : BRIEF_TRIAL,
                                                     &progress, &estimate, error);
        end_progress(&bar);
        TRY(status);
    }
    estimate.seconds /= workers;
    report_plan(call, esk_tileset_describe(set), &estimate);
    return ESK_OK;
}

/// Also gives a folder its page.
static esk_status finish_tiles(const cli_call *call, const char *path, const esk_tile_report *report, esk_status status,
                               esk_error *error) {
    if (status != ESK_OK && was_interrupted()) {
        set_failure(error, ESK_ERROR_CANCELLED,
                    "interrupted; the finished tiles are kept, and the same command goes on");
        return ESK_ERROR_CANCELLED;
    }
    TRY(status);
    if (json_results())
        add_results(json_pack("{s:o, s:I, s:I, s:I, s:I}", "path", json_text(path), "tiles", (json_int_t)report->tiles,
                              "made", (json_int_t)report->made, "kept", (json_int_t)report->kept, "bytes",
                              (json_int_t)report->bytes));
    else if (!call->given[OPTION_QUIET])
        tell("wrote %s: %" PRIu64 " tile%s, %s; %" PRIu64 " kept from before", path, report->made,
             report->made == 1 ? "" : "s", bytes_text(report->bytes).text, report->kept);
    return look_at(path).kind == FILE_IS_FOLDER ? add_tile_page(call, path, error) : ESK_OK;
}

esk_status write_tiles(const cli_call *call, const esk_tileset *set, tile_filler *fill, int workers, esk_error *error) {
    if (call->given[OPTION_ESTIMATE])
        return estimate_tiles(call, set, workers, error);
    const char *path;
    esk_tile_job *job;
    TRY(find_destination(call, &path, error));
    TRY(esk_tile_job_open(set, path, call->web.shard, &job, error));
    esk_status status = estimate_tiles(call, set, workers, error);
    if (status == ESK_OK) {
        progress_bar bar;
        status = fill(set, job, begin_progress(&bar, "tiling", call->given[OPTION_QUIET]), error);
        end_progress(&bar);
    }
    const esk_tile_report report = esk_tile_job_describe(job);
    const esk_status closed = esk_tile_job_close(job, status == ESK_OK ? error : NULL);
    return finish_tiles(call, path, &report, status == ESK_OK ? closed : status, error);
}

static esk_status fill_alone(const esk_tileset *set, esk_tile_job *job, esk_progress progress, esk_error *error) {
    (void)set;
    return esk_tile_job_run(job, &progress, error);
}

/// Open MPI sets the first of these, and MPICH the second.
static bool is_one_of_several_ranks(void) {
    const char *size = getenv("OMPI_COMM_WORLD_SIZE");
    size = size ? size : getenv("PMI_SIZE");
    return size && strtol(size, NULL, 10) > 1;
}

esk_status run_tiles(const cli_call *call, esk_error *error) {
    if (is_one_of_several_ranks() && !call->given[OPTION_SHARD])
        return start_companion(call, "esker-mpi", "make mpi", "--shard shares out the work without it", error);
    esk_tileset *set;
    TRY(plan_tiles(call, &set, error));
    const esk_status status = write_tiles(call, set, fill_alone, 1, error);
    esk_tileset_destroy(set);
    return status;
}

esk_status run_merge(const cli_call *call, esk_error *error) {
    const char *path;
    if (call->operand_count == 0)
        return REFUSE(error, "merge needs the folders or the .mbtiles files to merge");
    TRY(find_destination(call, &path, error));
    progress_bar bar;
    esk_tile_report report = {0};
    const esk_progress progress = begin_progress(&bar, "merging", call->given[OPTION_QUIET]);
    const esk_status status =
        esk_merge_tiles((const char *const *)call->operands, call->operand_count, path, &progress, &report, error);
    end_progress(&bar);
    return finish_tiles(call, path, &report, status, error);
}
