#include "companion.h"

#include "system.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// Several times the size of MapLibre.
#define MOST_SHARED_BYTES ((size_t)16 << 20)

/// Sets `path` to `name` as seen from the folder that holds this program. Returns false if that cannot be found.
static bool path_beside_program(const cli_call *call, const char *name, char path[PATH_MAX]) {
    char *own = path_of_program(call->program);
    const bool is_found = own && snprintf(path, PATH_MAX, "%.*s%s", (int)(last_part(own) - own), own, name) < PATH_MAX;
    free(own);
    return is_found;
}

char *read_shared_file(const cli_call *call, const char *name, size_t *size) {
    char shared[64], path[PATH_MAX];
    (void)snprintf(shared, sizeof shared, "../share/esker/%s", name);
    FILE *file = path_beside_program(call, shared, path) ? open_to_read(path) : NULL;
    if (!file)
        return NULL;
    char *bytes = resize(NULL, MOST_SHARED_BYTES, 1);
    *size = fread(bytes, 1, MOST_SHARED_BYTES, file);
    if (!feof(file))
        free(bytes), bytes = NULL;
    (void)fclose(file);
    return bytes;
}

esk_status start_companion(const cli_call *call, const char *name, const char *command_to_build, const char *instead,
                           esk_error *error) {
    if (!has_companions) {
        set_failure(error, ESK_ERROR_WRITE, "%s is not available on Windows: run it on Linux, or under WSL\n%s", name,
                    instead);
        return error->status;
    }
    size_t count = 0;
    while (call->typed[count])
        count++;
    char **words = resize(NULL, count + 2, sizeof *words), **next = words;
    *next++ = (char *)name;
    bool has_passed_command = false;
    for (size_t n = 0; n < count; n++) {
        if (!has_passed_command && strcmp(call->typed[n], call->command->name) == 0)
            has_passed_command = true;
        else
            *next++ = call->typed[n];
    }
    *next = NULL;
    char path[PATH_MAX];
    if (path_beside_program(call, name, path))
        become_program(path, words);
    become_program(name, words);
    set_failure(error, ESK_ERROR_WRITE, "cannot start %s: %s\n'%s' builds it; %s", name, strerror(errno),
                command_to_build, instead);
    free(words);
    return error->status;
}

esk_status run_view(const cli_call *call, esk_error *error) {
    return start_companion(call, "esker-view", "make view", "'esker map' draws a world without it", error);
}

esk_status run_serve(const cli_call *call, esk_error *error) {
    return start_companion(call, "esker-serve", "make", "'esker tiles' writes tiles without it", error);
}
