#include "pose.h"

esk_vector pose_forward(const pose *at) {
    const double level = cos(at->pitch * DEGREE);
    return (esk_vector){level * sin(at->yaw * DEGREE), level * cos(at->yaw * DEGREE), sin(at->pitch * DEGREE)};
}

esk_vector pose_right(const pose *at) {
    return pose_forward(&(pose){.yaw = at->yaw + 90});
}

esk_vector pose_up(const pose *at) {
    return pose_forward(&(pose){.yaw = at->yaw, .pitch = at->pitch + 90});
}

pose pose_looking_at(esk_vector target, double distance, double yaw, double pitch) {
    pose looking = {.yaw = yaw, .pitch = pitch};
    looking.position = moved(target, pose_forward(&looking), -distance);
    return looking;
}

esk_vector pose_ray(const pose *at, double right, double up) {
    const double spread = tan(FIELD_OF_VIEW / 2 * DEGREE);
    const esk_vector ray = moved(moved(pose_forward(at), pose_right(at), spread * right), pose_up(at), spread * up);
    return moved((esk_vector){0}, ray, 1 / distance_between(ray, (esk_vector){0}));
}

esk_camera pose_camera(const pose *at, int width, int height) {
    const esk_vector axes[] = {at->position, pose_forward(at), pose_up(at)};
    esk_camera camera = ESK_CAMERA_DEFAULT;
    double *const places[] = {camera.position, camera.forward, camera.up};
    for (int n = 0; n < 3; n++)
        places[n][0] = axes[n].x, places[n][1] = axes[n].y, places[n][2] = axes[n].z;
    camera.field_of_view = FIELD_OF_VIEW;
    camera.width = width, camera.height = height;
    return camera;
}
