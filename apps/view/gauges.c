#include "gauges.h"

#include "../cli/numbers.h"

static void put_in_words(const esk_layer *layer, float value, reading *read) {
    (void)snprintf(read->layer, sizeof read->layer, "%s", layer->name);
    if (layer->kind == ESK_KIND_CATEGORY && value >= 0 && value < (float)layer->class_count)
        (void)snprintf(read->value, sizeof read->value, "%s", layer->classes[(size_t)value].name);
    else if (layer->kind == ESK_KIND_COLOR && value >= 0 && value <= 0xffffff)
        (void)snprintf(read->value, sizeof read->value, "%s", color_text((uint32_t)value).text);
    else
        (void)snprintf(read->value, sizeof read->value, fabsf(value) < 1e5F ? "%.5g" : "%.4g", (double)value);
}

static esk_status read_layers(void *user, const esk_world *world, esk_progress progress, esk_error *error) {
    probe_result *job = user;
    esk_layer_buffer buffers[MOST_READINGS];
    float values[MOST_READINGS];
    const esk_layer *layer;
    size_t count = 0;
    for (size_t n = 0; count < MOST_READINGS && (layer = esk_world_layer_at(world, n)); n++)
        if (layer->kind != ESK_KIND_FEATURES && (layer->kind != ESK_KIND_CONSTANT || !strcmp(layer->name, "height"))) {
            buffers[count] = (esk_layer_buffer){layer->name, &values[count]};
            count++;
        }
    esk_points point = ESK_POINTS_DEFAULT;
    point.count = 1, point.x = &job->place.x, point.y = &job->place.y, point.z = &job->place.z;
    point.detail = job->detail, point.progress = progress;
    TRY(esk_sample_points_layers(world, buffers, count, &point, error));
    for (size_t n = 0; n < count; n++)
        put_in_words(esk_world_find_layer(world, buffers[n].layer, NULL), values[n], &job->readings[n]);
    job->count = count;
    return ESK_OK;
}

bool probe_advance(probe *gauge, shared_world *world, esk_vector place, double detail) {
    errand *runner = &gauge->runner;
    if (errand_is_back(runner)) {
        gauge->last = gauge->job;
        gauge->last.count *= runner->error.status == ESK_OK;
    }
    if (!runner->is_out && (runner->version != world->version || distance_between(place, gauge->last.place) > 0)) {
        gauge->job.place = place, gauge->job.detail = detail;
        errand_send(runner, world, read_layers, &gauge->job);
    }
    return runner->is_out;
}

const char *probe_value(const probe *gauge, const char *layer) {
    for (size_t n = 0; n < gauge->last.count; n++)
        if (strcmp(gauge->last.readings[n].layer, layer) == 0)
            return gauge->last.readings[n].value;
    return NULL;
}

static esk_status read_line(void *user, const esk_world *world, esk_progress progress, esk_error *error) {
    profile_result *job = user;
    const ground_line *line = &job->line;
    double xs[PROFILE_POINTS], ys[PROFILE_POINTS];
    for (int n = 0; n < PROFILE_POINTS; n++) {
        xs[n] = line->from[0] + (line->to[0] - line->from[0]) * n / (PROFILE_POINTS - 1);
        ys[n] = line->from[1] + (line->to[1] - line->from[1]) * n / (PROFILE_POINTS - 1);
    }
    job->length = hypot(line->to[0] - line->from[0], line->to[1] - line->from[1]);
    esk_points points = ESK_POINTS_DEFAULT;
    points.count = PROFILE_POINTS, points.x = xs, points.y = ys;
    points.detail = job->length / PROFILE_POINTS, points.progress = progress;
    TRY(esk_sample_points(world, "height", &points, job->heights, error));
    if (esk_sample_points(world, "water", &points, job->water, NULL) != ESK_OK)
        memcpy(job->water, job->heights, sizeof job->water);
    return ESK_OK;
}

static bool are_one_line(const ground_line *a, const ground_line *b) {
    return a->from[0] == b->from[0] && a->from[1] == b->from[1] && a->to[0] == b->to[0] && a->to[1] == b->to[1];
}

bool profile_advance(profile *gauge, shared_world *world) {
    errand *runner = &gauge->runner;
    if (errand_is_back(runner)) {
        gauge->last = gauge->job;
        gauge->last.length *= runner->error.status == ESK_OK;
    }
    if (gauge->is_shown && !runner->is_out &&
        (runner->version != world->version || !are_one_line(&gauge->line, &gauge->last.line))) {
        gauge->job.line = gauge->line;
        errand_send(runner, world, read_line, &gauge->job);
    }
    return runner->is_out;
}
