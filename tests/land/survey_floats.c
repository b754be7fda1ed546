// Prints the realism of a map of floats on standard input, as JSON, so that a script can judge maps that are no recipe.
//
// usage: survey-floats WIDTH HEIGHT STEP
#include "land/survey.h"

#include <stdio.h>
#include <stdlib.h>

static esk_status print_realism(esk_survey map, esk_arena *arena, esk_error *error) {
    const size_t count = (size_t)esk_survey_count(&map);
    float *heights;
    ESK_TAKE(heights, count, arena, error);
    if (fread(heights, sizeof *heights, count, stdin) != count)
        return ESK_FAIL(error, ESK_ERROR_READ, "the map is cut short");
    map.heights = heights;
    esk_realism_stats realism = {0};
    ESK_TRY(esk_survey_realism(&map, &realism, arena, error));
    printf("{\"depression_pct\": %f, \"concavity\": %f, \"hack_exponent\": %f, \"curvature_skew\": %f, "
           "\"grid_bias_4\": %f}\n",
           realism.depression_pct, realism.concavity, realism.hack_exponent, realism.curvature_skew,
           realism.grid_bias_4);
    return ESK_OK;
}

int main(int count, char **words) {
    if (count != 4)
        return fputs("usage: survey-floats WIDTH HEIGHT STEP\n", stderr), 2;
    const esk_survey map = {NULL, (int)strtol(words[1], NULL, 10), (int)strtol(words[2], NULL, 10),
                            strtod(words[3], NULL)};
    esk_memory memory;
    esk_memory_init(&memory, NULL, 0);
    esk_arena arena = {.memory = &memory};
    esk_error error;
    const esk_status status = print_realism(map, &arena, &error);
    esk_arena_clear(&arena);
    return status == ESK_OK ? 0 : (fputs(error.message, stderr), 1);
}
