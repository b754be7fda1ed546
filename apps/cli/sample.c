// esker sample
#include "call.h"
#include "json.h"
#include "lines.h"
#include "numbers.h"
#include "output.h"
#include "points.h"
#include "system.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BATCH_POINTS 8192
#define READ_BYTES 65536
#define MOST_COLUMNS 64

typedef struct sampler {
    const cli_call *call;
    const esk_layer *layers[MOST_COLUMNS];
    size_t layer_count;
    json_t *json_values; ///< NULL when the results are text.
    size_t not_finite;
    line_cutter lines;
    point_reader reader;

    size_t count; ///< Points waiting in the batch.
    double x[BATCH_POINTS], y[BATCH_POINTS], z[BATCH_POINTS];
    float values[MOST_COLUMNS][BATCH_POINTS];
} sampler;

/// Adds it to the JSON list `row`, or without one prints it.
static void emit_value(sampler *run, size_t which, float value, json_t *row) {
    const esk_layer *layer = run->layers[which];
    const bool is_color = layer->kind == ESK_KIND_COLOR && value >= 0 && value <= 0xffffff;
    const bool is_class = value >= 0 && value < (float)layer->class_count;
    const short_text digits = is_color ? color_text((uint32_t)value) : float_text(value);
    const char *text = is_class ? layer->classes[(size_t)value].name : digits.text;
    if (!isfinite(value))
        run->not_finite++;
    if (row)
        json_array_append_new(row, is_color || is_class ? json_text(text) : json_float(value));
    else
        print("%s%c", text, which + 1 < run->layer_count ? ',' : '\n');
}

static void emit_point(sampler *run, size_t point) {
    json_t *row = run->json_values;
    if (row && run->layer_count > 1)
        json_array_append_new(run->json_values, row = json_array());
    for (size_t which = 0; which < run->layer_count; which++)
        emit_value(run, which, run->values[which][point], row);
}

static esk_status answer_batch(sampler *run, esk_error *error) {
    esk_points points = ESK_POINTS_DEFAULT;
    points.count = run->count, points.x = run->x, points.y = run->y, points.z = run->z;
    points.detail = run->call->detail;
    run->count = 0;
    esk_layer_buffer buffers[MOST_COLUMNS];
    for (size_t which = 0; which < run->layer_count; which++)
        buffers[which] = (esk_layer_buffer){run->layers[which]->name, run->values[which]};
    TRY(esk_sample_points_layers(run->call->world, buffers, run->layer_count, &points, error));
    for (size_t n = 0; n < points.count; n++)
        emit_point(run, n);
    return flush_results(error);
}

static esk_status add_point(sampler *run, const double position[3], esk_error *error) {
    run->x[run->count] = position[0], run->y[run->count] = position[1], run->z[run->count] = position[2];
    return ++run->count == BATCH_POINTS ? answer_batch(run, error) : ESK_OK;
}

static esk_status sample_operands(sampler *run, esk_error *error) {
    for (size_t n = 0; n < run->call->operand_count; n++) {
        char *text = run->call->operands[n], typed[64];
        (void)snprintf(typed, sizeof typed, "%s", text);
        double position[3];
        if (read_point(text, position, error) != ESK_OK)
            return locate_failure(error, "the point '%s'", typed);
        TRY(add_point(run, position, error));
    }
    return answer_batch(run, error);
}

static esk_status take_point_line(void *user, char *line, esk_error *error) {
    sampler *run = user;
    double position[3];
    bool is_point;
    TRY(read_point_line(&run->reader, run->lines.lines_done + 1, line, position, &is_point, error));
    return is_point ? add_point(run, position, error) : ESK_OK;
}

/// Answers all that has arrived before it waits for more, so that another program can hold a conversation with it.
static esk_status sample_input(sampler *run, esk_error *error) {
    if (is_terminal(stdin) && !run->call->given[OPTION_QUIET])
        tell("Type points as X,Y, one a line; %s ends.", end_of_input_keys);
    for (int64_t size = 1; size > 0;) {
        uint8_t bytes[READ_BYTES];
        size = read_input(bytes, sizeof bytes);
        if (size < 0)
            return REFUSE(error, "cannot read standard input: %s", strerror(errno));
        esk_error fault;
        const esk_status status =
            size > 0 ? cut_lines(&run->lines, bytes, (size_t)size, &fault) : end_lines(&run->lines, &fault);
        TRY(answer_batch(run, error));
        if (status != ESK_OK)
            return *error = fault, status;
    }
    return check_title(&run->reader.title, error);
}

static esk_status add_column(sampler *run, const char *name, esk_error *error) {
    if (run->layer_count == MOST_COLUMNS)
        return REFUSE(error, "--layer: it is past the limit of %d layers", MOST_COLUMNS);
    TRY(find_sampled_layer(run->call, name, &run->layers[run->layer_count], error));
    run->reader.needs_z |= run->layers[run->layer_count++]->is_volume;
    return ESK_OK;
}

static esk_status find_columns(sampler *run, esk_error *error) {
    const cli_call *call = run->call;
    for (size_t n = 0; n < call->layer_count; n++) {
        field_list names;
        TRY(split_fields(call->layers[n], &names, error));
        if (names.count == 0)
            return REFUSE(error, "--layer: the list is empty");
        for (size_t k = 0; k < names.count; k++)
            TRY(add_column(run, names.items[k], error));
    }
    return call->layer_count > 0 ? ESK_OK : add_column(run, call->layer, error);
}

static void add_sample_results(sampler *run) {
    json_t *names = json_array();
    for (size_t which = 0; which < run->layer_count; which++)
        json_array_append_new(names, json_text(run->layers[which]->name));
    add_results(json_pack("{s:O*, s:o, s:o, s:o}", "layer", run->layer_count == 1 ? json_array_get(names, 0) : NULL,
                          "layers", names, "seed", json_seed(esk_world_describe(run->call->world)->seed), "values",
                          run->json_values = json_array()));
}

static esk_status sample_all(sampler *run, esk_error *error) {
    TRY(find_columns(run, error));
    if (json_results())
        add_sample_results(run);
    return run->call->operand_count > 0 ? sample_operands(run, error) : sample_input(run, error);
}

esk_status run_sample(const cli_call *call, esk_error *error) {
    sampler *run = memset(resize(NULL, 1, sizeof *run), 0, offsetof(sampler, values));
    run->call = call;
    run->lines.take = take_point_line, run->lines.user = run;
    const esk_status status = sample_all(run, error);
    if (run->not_finite > 0)
        warn("%zu value%s NaN or infinite", run->not_finite, run->not_finite == 1 ? " is" : "s are");
    free(run);
    return status;
}
