#include "output.h"

#include "json.h"
#include "system.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define LINE_WIDTH 80

enum { EXIT_DONE = 0, EXIT_RUN_FAILED = 1, EXIT_WRONG_INPUT = 2 };

static bool is_json, has_fallen_short;
static json_t *results, *warnings;
static int write_failure; ///< The errno of the first result that could not be written.

/// Without memory, jansson may drop a digit from a number that it reads, and say nothing.
static void *allocate_for_json(size_t size) {
    return resize(NULL, size, 1);
}

void begin_output(bool as_json) {
    is_json = as_json;
    json_set_alloc_funcs(allocate_for_json, free);
    if (!as_json)
        return;
    results = json_pack("{s:b}", "ok", true);
    warnings = json_array();
}

void withhold_results(void) {
    json_decref(results);
    json_decref(warnings);
    results = warnings = NULL, is_json = false;
}

json_t *json_results(void) {
    return results;
}

void add_results(json_t *members) {
    json_object_update_new(results, members);
}

void print(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (vprintf(format, arguments) < 0 && !write_failure)
        write_failure = errno;
    va_end(arguments);
}

void print_wrapped(const char *text, int column, int indent) {
    for (bool is_first = true; *text; is_first = false) {
        const int length = (int)strcspn(text, " ");
        if (!is_first && column + 1 + length > LINE_WIDTH) {
            print("\n%*s", indent, "");
            column = indent;
        } else if (!is_first) {
            print(" ");
            column++;
        }
        print("%.*s", length, text);
        column += length;
        text += length + (text[length] == ' ');
    }
    print("\n");
}

esk_status flush_results(esk_error *error) {
    if (fflush(stdout) != 0 && !write_failure)
        write_failure = errno;
    if (!write_failure)
        return ESK_OK;
    set_failure(error, ESK_ERROR_WRITE, "cannot write to standard output: %s", strerror(write_failure));
    return ESK_ERROR_WRITE;
}

/// Control characters in a name or a file must not reach the terminal as commands.
static void print_message(const char *prefix, const char *message) {
    const size_t size = strlen(prefix) + strlen(message) + 2;
    char *shown = resize(NULL, size, 1), *end = shown + snprintf(shown, size, "%s", prefix);
    for (; *message; message++)
        *end++ = (char)((unsigned char)*message < ' ' && *message != '\n' && *message != '\t' ? '?' : *message);
    *end++ = '\n';
    (void)fwrite(shown, 1, (size_t)(end - shown), stderr); // In one piece, which fprintf does not promise.
    free(shown);
}

esk_status keep_off_json(const char *path, esk_error *error) {
    if (json_results() && look_at_output().kind != FILE_IS_DEVICE && are_one_file(look_at(path), look_at_output()))
        return REFUSE(error, "cannot write '%s': it is standard output, which --json needs", path);
    return ESK_OK;
}

void tell(const char *format, ...) {
    char message[4096];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    print_message("", message);
}

void warn(const char *format, ...) {
    char message[4096];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    print_message("esker: ", message);
    if (is_json)
        json_array_append_new(warnings, json_text(message));
}

void fall_short(void) {
    has_fallen_short = true;
    if (is_json)
        json_object_set_new(results, "ok", json_false());
}

static int exit_status_of(esk_status status) {
    switch (status) {
    case ESK_OK: return has_fallen_short ? EXIT_RUN_FAILED : EXIT_DONE;
    case ESK_ERROR_ARGUMENT:
    case ESK_ERROR_RECIPE:
    case ESK_ERROR_LIMIT:
    case ESK_ERROR_READ: return EXIT_WRONG_INPUT;
    default: return EXIT_RUN_FAILED;
    }
}

static json_t *json_failure(esk_status status, const esk_error *error) {
    static const char *const kinds[] = {
        [ESK_ERROR_ARGUMENT] = "argument", [ESK_ERROR_RECIPE] = "recipe",       [ESK_ERROR_LIMIT] = "limit",
        [ESK_ERROR_MEMORY] = "memory",     [ESK_ERROR_CANCELLED] = "cancelled", [ESK_ERROR_READ] = "read",
        [ESK_ERROR_WRITE] = "write",
    };
    json_t *cause = json_pack("{s:s, s:o}", "kind", (size_t)status < COUNT(kinds) ? kinds[status] : "other", "message",
                              json_text(error->message));
    if (error->line > 0)
        json_object_update_new(cause, json_pack("{s:i, s:i}", "line", error->line, "column", error->column));
    return json_pack("{s:b, s:o}", "ok", false, "error", cause);
}

static void print_document(esk_status status, const esk_error *error) {
    if (status != ESK_OK) {
        json_decref(results);
        results = json_failure(status, error);
    }
    json_object_set_new(results, "warnings", warnings);
    char *text = json_as_text(results);
    print("%s\n", text);
    free(text);
    json_decref(results);
    results = warnings = NULL;
}

int end_output(esk_status status, esk_error *error) {
    if (is_json)
        print_document(status, error);
    esk_error flushing;
    if (flush_results(&flushing) != ESK_OK && status == ESK_OK) {
        *error = flushing;
        status = flushing.status;
    }
    // A recipe's mistake begins with its place, where editors look for it.
    if (status != ESK_OK)
        print_message(error->line > 0 ? "" : "esker: ", error->message);
    return exit_status_of(status);
}

void exit_out_of_memory(void) {
    if (is_json)
        print("{\"ok\": false, \"error\": {\"kind\": \"memory\", \"message\": \"out of memory\"}, \"warnings\": []}\n");
    (void)fputs("esker: out of memory\n", stderr);
    exit(EXIT_RUN_FAILED);
}
