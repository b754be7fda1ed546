// All that libesker-io asks of the operating system: system_posix.c and system_windows.c each answer it.
//
// Paths are UTF-8 on Windows. A call that fails returns false or -1, and sets errno.
#ifndef ESK_FORMATS_SYSTEM_H
#define ESK_FORMATS_SYSTEM_H

#include "base/hash.h"

/// Bytes for a path, with its zero.
#define ESK_PATH_ROOM 4096

typedef struct esk_path {
    char text[ESK_PATH_ROOM];
} esk_path;

/// Words for an errno.
const char *esk_cause(int number);

// Paths as text.

bool esk_is_separator(char letter);

/// The length of the "/", "C:\" or "\\server\share\" that a path begins with; 0 if it is from the current folder.
size_t esk_root_length(const char *path);

/// What follows a path's folders.
static inline const char *esk_last_part(const char *path) {
    const char *part = path + esk_root_length(path);
    for (const char *at = part; *at; at++)
        part = esk_is_separator(*at) ? at + 1 : part;
    return part;
}

/// Equal for two names that the system takes for one.
esk_digest esk_digest_of_name(const char *name);

// What is at a path.

/// A stream is a pipe or a device.
typedef enum esk_file_kind { ESK_FILE_PLAIN = 1, ESK_FILE_FOLDER, ESK_FILE_STREAM } esk_file_kind;

typedef struct esk_file_facts {
    esk_file_kind kind;
    unsigned permissions;
    uint64_t disk, number; ///< Together they tell it from every other file.
    uint64_t size;
    uint64_t seconds, nanoseconds; ///< When it was last written to.
} esk_file_facts;

/// Follows symbolic links. Both zero the facts if they fail.
bool esk_look_at(const char *path, esk_file_facts *facts);
bool esk_look_at_open(int descriptor, esk_file_facts *facts);

static inline bool esk_path_exists(const char *path) {
    esk_file_facts facts;
    return esk_look_at(path, &facts);
}

static inline bool esk_are_one_file(const esk_file_facts *a, const esk_file_facts *b) {
    return a->disk == b->disk && a->number == b->number;
}

bool esk_may_write(const char *path);

/// Where a symbolic link points, as it says it; false for anything else.
bool esk_read_link(const char *path, esk_path *target);

/// The name from the root of something that exists.
bool esk_whole_path(const char *path, esk_path *whole);

/// Bytes that the disk of `folder` has free; UINT64_MAX if it does not say.
uint64_t esk_disk_room(const char *folder);

/// Whether a folder holds anything whose name passes a test, which gets each name in turn until one does.
bool esk_folder_has(const char *folder, bool (*passes)(void *context, const char *name), void *context);

/// TMPDIR, or else the system's folder.
esk_path esk_temporary_folder(void);

// Open files. All are binary, are closed with close(), and are kept from any program that the host starts.

typedef enum esk_opening {
    ESK_OPEN_READ,         ///< A pipe waits for its writer.
    ESK_OPEN_READ_AT_ONCE, ///< It does not.
    ESK_OPEN_READ_OWN,     ///< Nor is a link followed, in this or in those that create a file.
    ESK_OPEN_STREAM,       ///< To write to what exists.
    ESK_OPEN_NEW,          ///< To write to what does not.
    ESK_OPEN_OVER,         ///< To write to either, from its start.
    ESK_OPEN_APPEND,       ///< Or at its end, each write in one piece.
} esk_opening;

int esk_open_file(const char *path, esk_opening opening);

/// A new file to read and write in `folder`, which goes when it is closed.
int esk_open_temporary(const char *folder);

/// A new file to write in `folder`, which goes when it is closed, or the process killed, unless it has been kept. Both
/// calls take the same path, which it then has. Not every system or disk has such files.
int esk_open_provisional(const char *folder, const char *path);
bool esk_keep_provisional(int descriptor, const char *path);

/// Both may give fewer bytes, and give none at the end. The second is safe from several threads.
int64_t esk_read_some(int descriptor, void *bytes, size_t size);
int64_t esk_read_some_at(int descriptor, uint64_t offset, void *bytes, size_t size);

bool esk_write_all(int descriptor, const void *bytes, size_t size);
bool esk_write_all_at(int descriptor, uint64_t offset, const void *bytes, size_t size);

bool esk_set_file_size(int descriptor, uint64_t size);

/// Where the disk has any.
void esk_set_permissions(int descriptor, unsigned permissions);

// Names.

/// Puts a file in the place of any at `to`, in one step.
bool esk_rename_over(const char *from, const char *to);

/// Gives a file the name `to`, or fails with EEXIST. It may keep its old name too. Not every disk can.
bool esk_give_new_name(const char *from, const char *to);

void esk_remove_file(const char *path);

bool esk_make_folder(const char *path);

/// If it is empty.
void esk_remove_folder(const char *path);

// Clocks, from no particular start.

double esk_wall_seconds(void);

/// The processor time of this thread, or the wall's where that is only counted coarsely.
double esk_thread_seconds(void);

#endif
