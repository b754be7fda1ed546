#include "meadow.h"

#include "towns.h"

/// shaders/grass.glsl has the same: the side of a square and the farthest blade, in metres, and how many blades a
/// square gains as the square of the distance halves from that.
#define SQUARE_SIDE 2.0
#define GRASS_REACH 30.0
#define BLADES_AT_REACH 18.0

#define MOST_BLADES 900
#define TALLEST_BLADE 0.6F

/// Finds the heights of a square's corners, from the eye. Returns false if it is out of sight, or has no ground.
static bool find_corners(const esk_stream *stream, const lens *view, const double origin[3], float heights[4]) {
    float low = INFINITY, high = -INFINITY;
    for (int n = 0; n < 4; n++) {
        esk_ground ground;
        if (!esk_stream_ground(stream, origin[0] + SQUARE_SIDE * (n & 1), origin[1] + SQUARE_SIDE * (n >> 1), &ground))
            return false;
        heights[n] = (float)(ground.height - origin[2]);
        low = fminf(low, heights[n]), high = fmaxf(high, heights[n]);
    }
    return lens_sees(view, origin, (float[]){0, 0, low}, (float[]){SQUARE_SIDE, SQUARE_SIDE, high + TALLEST_BLADE});
}

static int count_blades(const lens *view, int64_t i, int64_t j) {
    const double away = distance_to_square(view->eye[0], view->eye[1], i, j, SQUARE_SIDE);
    return (int)clamp(ceil(BLADES_AT_REACH * (GRASS_REACH * GRASS_REACH / (away * away + 1e-3) - 1)), 0, MOST_BLADES);
}

void meadow_draw(const stage *on, GLuint no_vertices, pass *in) {
    const land *of = on->commission.land;
    if (!in->quality->is_fine || of->is_tabletop || of->has_caves || of->ground_step > SQUARE_SIDE ||
        on->observer.altitude > GRASS_REACH || on->tiles.falsely.layer[0])
        return;
    const GLuint program = programs_use(in->programs, PROGRAM_GRASS, in->options);
    if (!program)
        return;
    const GLint square_place = glGetUniformLocation(program, "square");
    const GLint heights_place = glGetUniformLocation(program, "heights");
    const double *eye = in->view.eye;
    const square_span span = squares_around(eye[0], eye[1], GRASS_REACH, SQUARE_SIDE);
    glBindVertexArray(no_vertices);
    for (int64_t j = span.first[1]; j <= span.last[1]; j++)
        for (int64_t i = span.first[0]; i <= span.last[0]; i++) {
            const double origin[3] = {(double)i * SQUARE_SIDE, (double)j * SQUARE_SIDE, eye[2]};
            const int blades = count_blades(&in->view, i, j);
            float heights[4];
            if (blades == 0 || towns_pave(&on->towns, origin[0] + SQUARE_SIDE / 2, origin[1] + SQUARE_SIDE / 2) ||
                !find_corners(of->stream, &in->view, origin, heights))
                continue;
            glUniform3f(square_place, (float)(origin[0] - eye[0]), (float)(origin[1] - eye[1]),
                        (float)((i & 127) + 128 * (j & 127)));
            glUniform4fv(heights_place, 1, heights);
            glDrawArrays(GL_TRIANGLES, 0, 3 * blades);
            in->triangles += (size_t)blades;
        }
}
