#include "quality.h"

#include "scene.h"
#include "support.h"

#include <string.h>

static const quality qualities[SCENE_BEST_QUALITY + 1] = {
    {0.5, 0, false, 12, 64, 0, 300, 0, 5000, 0.4},       {0.625, 0, false, 9, 64, 512, 450, 25, 7000, 0.5},
    {0.8, 0, false, 6, 128, 1024, 700, 40, 8000, 0.7},   {1, 0, true, 4, 128, 1024, 1100, 70, 9000, 1},
    {1, 4, true, 2.5, 256, 2048, 1800, 120, 10000, 1.4}, {1, 4, true, 1.5, 256, 2048, 2800, 180, 12000, 1.8},
};

/// The seconds that drawing may take: for 10 frames a second in software, and for 60 otherwise, with some left over.
#define SOFTWARE_BUDGET 0.08
#define HARDWARE_BUDGET 0.013

/// A quality costs up to this many times as much as the one below.
#define STEP_IN_COST 1.7

enum { SLOW_FRAMES_TO_FALL = 4, FIRST_PATIENCE = 12, MOST_PATIENCE = 1536 };

const quality *quality_numbered(int number) {
    return &qualities[(int)clamp(number, 0, SCENE_BEST_QUALITY)];
}

void governor_open(governor *opened) {
    static const char *const software_renderers[] = {"llvmpipe", "softpipe", "SwiftShader", "Software", "Basic Render"};
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    *opened = (governor){.patience = FIRST_PATIENCE};
    for (size_t n = 0; renderer && n < COUNT_OF(software_renderers); n++)
        opened->is_software |= strstr(renderer, software_renderers[n]) != NULL;
    opened->number = opened->is_software ? 1 : SCENE_BEST_QUALITY - 1;
    glGenQueries(1, &opened->query);
}

void governor_close(governor *closed) {
    glDeleteQueries(1, &closed->query);
}

void governor_judge(governor *timer, double seconds) {
    const double budget = timer->is_software ? SOFTWARE_BUDGET : HARDWARE_BUDGET;
    if (seconds > budget)
        timer->lean = (timer->lean < 0 ? timer->lean : 0) - 1;
    else if (seconds * STEP_IN_COST < budget)
        timer->lean = (timer->lean > 0 ? timer->lean : 0) + 1;
    else
        timer->lean = 0;

    if (timer->lean <= -SLOW_FRAMES_TO_FALL && timer->number > 0) {
        timer->number--, timer->lean = 0;
        timer->patience = timer->patience < MOST_PATIENCE ? 2 * timer->patience : MOST_PATIENCE;
    } else if (timer->lean >= timer->patience && timer->number < SCENE_BEST_QUALITY) {
        timer->number++, timer->lean = 0;
    }
}

/// A graphics card is never waited for: its answer is read some frames later.
static void read_query(governor *timer) {
    GLint is_ready = 0;
    glGetQueryObjectiv(timer->query, GL_QUERY_RESULT_AVAILABLE, &is_ready);
    if (!is_ready)
        return;
    GLuint64 nanoseconds = 0;
    glGetQueryObjectui64v(timer->query, GL_QUERY_RESULT, &nanoseconds);
    governor_judge(timer, 1e-9 * (double)nanoseconds);
    timer->is_awaited = false;
}

void governor_begin(governor *timer) {
    timer->started = wall_seconds();
    if (timer->is_awaited)
        read_query(timer);
    timer->is_timing = !timer->is_software && !timer->is_awaited;
    if (timer->is_timing)
        glBeginQuery(GL_TIME_ELAPSED, timer->query);
}

void governor_end(governor *timer) {
    if (timer->is_software) {
        glFinish();
        governor_judge(timer, wall_seconds() - timer->started);
    } else if (timer->is_timing) {
        glEndQuery(GL_TIME_ELAPSED);
        timer->is_awaited = true;
    }
}
