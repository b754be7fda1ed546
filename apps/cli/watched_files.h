// The files that a world was made from, watched for saves.
#ifndef CLI_WATCHED_FILES_H
#define CLI_WATCHED_FILES_H

#include "file_stamp.h"

#include <esker/loader.h>

/// Starts zeroed.
typedef struct watched_files {
    struct watched_file {
        char *path;
        file_watch watch;
    } * items;
    size_t count;
} watched_files;

/// Call it before reading the file.
void watch_file(watched_files *files, const char *path);

/// The file loader, but watching each file that it opens.
esk_loader watching_loader(watched_files *files);

/// Whether any has been saved since it was first watched.
bool have_files_changed(watched_files *files);

void forget_watched_files(watched_files *files);

#endif
