// The system layer on Linux, macOS and the BSDs.
#include "formats/system.h"

#ifndef _WIN32

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

_Static_assert(ESK_PATH_ROOM >= PATH_MAX, "realpath has room");

const char *esk_cause(int number) {
    return strerror(number);
}

bool esk_is_separator(char letter) {
    return letter == '/';
}

size_t esk_root_length(const char *path) {
    return path[0] == '/';
}

esk_digest esk_digest_of_name(const char *name) {
    return esk_digest_of(name);
}

static bool take_facts(int outcome, const struct stat *found, esk_file_facts *facts) {
    *facts = (esk_file_facts){0};
    if (outcome != 0)
        return false;
    facts->kind = S_ISREG(found->st_mode)   ? ESK_FILE_PLAIN
                  : S_ISDIR(found->st_mode) ? ESK_FILE_FOLDER
                                            : ESK_FILE_STREAM;
    facts->permissions = found->st_mode & 0777U;
    facts->disk = (uint64_t)found->st_dev, facts->number = (uint64_t)found->st_ino;
    facts->size = (uint64_t)found->st_size;
    facts->seconds = (uint64_t)found->st_mtim.tv_sec, facts->nanoseconds = (uint64_t)found->st_mtim.tv_nsec;
    return true;
}

bool esk_look_at(const char *path, esk_file_facts *facts) {
    struct stat found;
    return take_facts(stat(path, &found), &found, facts);
}

bool esk_look_at_open(int descriptor, esk_file_facts *facts) {
    struct stat found;
    return take_facts(fstat(descriptor, &found), &found, facts);
}

bool esk_may_write(const char *path) {
    return access(path, W_OK) == 0;
}

bool esk_read_link(const char *path, esk_path *target) {
    const ssize_t length = readlink(path, target->text, sizeof target->text - 1);
    target->text[length > 0 ? length : 0] = '\0';
    return length > 0;
}

bool esk_whole_path(const char *path, esk_path *whole) {
    return realpath(path, whole->text) != NULL;
}

uint64_t esk_disk_room(const char *folder) {
    struct statvfs disk;
    if (statvfs(folder, &disk) != 0 || disk.f_blocks == 0 || disk.f_frsize == 0)
        return UINT64_MAX;
    return (uint64_t)disk.f_bavail * disk.f_frsize;
}

bool esk_folder_has(const char *folder, bool (*passes)(void *context, const char *name), void *context) {
    DIR *listing = opendir(folder);
    if (!listing)
        return false;
    const struct dirent *entry;
    while ((entry = readdir(listing)) && !passes(context, entry->d_name))
        continue;
    const bool has_one = entry != NULL;
    closedir(listing);
    return has_one;
}

esk_path esk_temporary_folder(void) {
    const char *named = getenv("TMPDIR");
    esk_path folder;
    (void)snprintf(folder.text, sizeof folder.text, "%s", named && named[0] ? named : "/tmp");
    return folder;
}

int esk_open_file(const char *path, esk_opening opening) {
    static const int flags[] = {
        [ESK_OPEN_READ] = O_RDONLY,
        [ESK_OPEN_READ_AT_ONCE] = O_RDONLY | O_NONBLOCK,
        [ESK_OPEN_READ_OWN] = O_RDONLY | O_NONBLOCK | O_NOFOLLOW,
        [ESK_OPEN_STREAM] = O_WRONLY,
        [ESK_OPEN_NEW] = O_WRONLY | O_CREAT | O_EXCL,
        [ESK_OPEN_OVER] = O_WRONLY | O_CREAT | O_NOFOLLOW,
        [ESK_OPEN_APPEND] = O_WRONLY | O_CREAT | O_NOFOLLOW | O_APPEND,
    };
    return open(path, flags[opening] | O_NOCTTY | O_CLOEXEC, 0666);
}

int esk_open_temporary(const char *folder) {
    esk_path name;
    (void)snprintf(name.text, sizeof name.text, "%s/.esker-XXXXXX", folder);
    const int descriptor = mkostemp(name.text, O_CLOEXEC);
    if (descriptor >= 0)
        (void)unlink(name.text);
    return descriptor;
}

/// On Linux, a path to an open file, which works even if the file has no name.
typedef struct descriptor_path {
    char text[32];
} descriptor_path;

static descriptor_path path_of_descriptor(int descriptor) {
    descriptor_path path;
    (void)snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", descriptor);
    return path;
}

int esk_open_provisional(const char *folder, const char *path) {
#ifdef O_TMPFILE
    const int descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0 || access(path_of_descriptor(descriptor).text, F_OK) == 0)
        return descriptor;
    close(descriptor);
#endif
    (void)folder, (void)path;
    errno = ENOTSUP;
    return -1;
}

bool esk_keep_provisional(int descriptor, const char *path) {
    return linkat(AT_FDCWD, path_of_descriptor(descriptor).text, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

int64_t esk_read_some(int descriptor, void *bytes, size_t size) {
    ssize_t count;
    while ((count = read(descriptor, bytes, size)) < 0 && errno == EINTR)
        continue;
    return count;
}

int64_t esk_read_some_at(int descriptor, uint64_t offset, void *bytes, size_t size) {
    ssize_t count;
    while ((count = pread(descriptor, bytes, size, (off_t)offset)) < 0 && errno == EINTR)
        continue;
    return count;
}

/// Where the file stands, if `offset` is negative. The write that follows a short one says why that was short.
static bool write_in_pieces(int descriptor, off_t offset, const char *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t count = offset < 0 ? write(descriptor, bytes + done, size - done)
                                         : pwrite(descriptor, bytes + done, size - done, offset + (off_t)done);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool esk_write_all(int descriptor, const void *bytes, size_t size) {
    return write_in_pieces(descriptor, -1, bytes, size);
}

bool esk_write_all_at(int descriptor, uint64_t offset, const void *bytes, size_t size) {
    return write_in_pieces(descriptor, (off_t)offset, bytes, size);
}

bool esk_set_file_size(int descriptor, uint64_t size) {
    return ftruncate(descriptor, (off_t)size) == 0;
}

void esk_set_permissions(int descriptor, unsigned permissions) {
    (void)fchmod(descriptor, (mode_t)permissions);
}

bool esk_rename_over(const char *from, const char *to) {
    return rename(from, to) == 0;
}

bool esk_give_new_name(const char *from, const char *to) {
    return link(from, to) == 0;
}

void esk_remove_file(const char *path) {
    (void)unlink(path);
}

bool esk_make_folder(const char *path) {
    return mkdir(path, 0777) == 0;
}

void esk_remove_folder(const char *path) {
    (void)rmdir(path);
}

static double seconds_on(clockid_t watch) {
    struct timespec now = {0};
    (void)clock_gettime(watch, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double esk_wall_seconds(void) {
    return seconds_on(CLOCK_MONOTONIC);
}

double esk_thread_seconds(void) {
    return seconds_on(CLOCK_THREAD_CPUTIME_ID);
}

#endif
