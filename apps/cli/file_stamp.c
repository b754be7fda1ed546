#include "file_stamp.h"

#include "system.h"

#include <string.h>

static file_stamp stamp_of(const char *path) {
    const path_facts found = look_at(path);
    return (file_stamp){found.number, found.size, found.seconds, found.nanoseconds};
}

static bool are_alike(file_stamp a, file_stamp b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

void watch_begin(file_watch *watch, const char *path) {
    watch->known = watch->glimpsed = stamp_of(path);
}

bool watch_look(file_watch *watch, const char *path) {
    const file_stamp before = watch->glimpsed;
    watch->glimpsed = stamp_of(path);
    return are_alike(watch->glimpsed, before) && !are_alike(before, watch->known);
}

bool watch_is_stale(const file_watch *watch, const char *path) {
    return !are_alike(stamp_of(path), watch->known);
}

bool file_exists(const char *path) {
    return !are_alike(stamp_of(path), (file_stamp){0});
}
