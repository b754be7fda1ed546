// The command line's system layer on Windows.
#include "system.h"

#ifdef _WIN32

#include "failure.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

/// In UTF-16 units.
#define LONGEST_PATH 4096

/// The C library's own reading of the command line, which it exports but does not declare.
int __wgetmainargs(int *count, wchar_t ***words, wchar_t ***environment, int expands_wildcards, int *new_mode);

const bool has_companions = false;
const char *const end_of_input_keys = "Ctrl-Z and Enter";

static atomic_bool has_caught_interruption;
static UINT usual_code_page;
static DWORD usual_screen_mode;
static HANDLE screen;

static char *narrow(const wchar_t *wide) {
    const int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = resize(NULL, (size_t)size, 1);
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

/// Wildcards stay as they are, since an expression may hold them.
char **words_of_program(char **given) {
    int count;
    wchar_t **wide, **environment;
    if (__wgetmainargs(&count, &wide, &environment, false, &(int){0}) != 0)
        return given;
    char **words = resize(NULL, (size_t)count + 1, sizeof *words);
    for (int n = 0; n <= count; n++)
        words[n] = n < count ? narrow(wide[n]) : NULL;
    return words;
}

static HANDLE handle_of(FILE *stream) {
    return GetStdHandle(stream == stdin ? STD_INPUT_HANDLE : stream == stdout ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

/// The console outlives the program.
static void restore_console(void) {
    (void)fflush(stdout);
    SetConsoleOutputCP(usual_code_page);
    SetConsoleMode(screen, usual_screen_mode);
}

static BOOL WINAPI restore_console_and_end(DWORD event) {
    (void)event;
    SetConsoleOutputCP(usual_code_page);
    SetConsoleMode(screen, usual_screen_mode);
    return FALSE;
}

void prepare_process(void) {
    if (!is_terminal(stdin))
        (void)_setmode(_fileno(stdin), _O_BINARY);
    (void)_setmode(_fileno(stdout), _O_BINARY);
    (void)_setmode(_fileno(stderr), _O_BINARY);
    screen = handle_of(is_terminal(stderr) ? stderr : stdout);
    if (!GetConsoleMode(screen, &usual_screen_mode) || atexit(restore_console) != 0)
        return;
    usual_code_page = GetConsoleOutputCP();
    SetConsoleCtrlHandler(restore_console_and_end, TRUE);
    SetConsoleOutputCP(CP_UTF8);
    SetConsoleMode(screen, usual_screen_mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

void survive_broken_pipes(void) {}

/// Runs on a thread of its own. If the window was closed, returning would end the program before it had cleaned up.
static BOOL WINAPI catch_event(DWORD event) {
    atomic_store(&has_caught_interruption, true);
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    return TRUE;
}

void catch_interruptions(void) {
    SetConsoleCtrlHandler(catch_event, FALSE);
    SetConsoleCtrlHandler(catch_event, TRUE);
}

bool was_interrupted(void) {
    return atomic_load(&has_caught_interruption);
}

void pass_on_interruption(void) {
    if (was_interrupted())
        exit((int)CONTROL_C_EXIT);
}

double seconds_now(void) {
    return (double)GetTickCount64() / 1000;
}

char *path_of_program(const char *called) {
    (void)called;
    wchar_t path[LONGEST_PATH];
    const DWORD length = GetModuleFileNameW(NULL, path, LONGEST_PATH);
    return length > 0 && length < LONGEST_PATH ? narrow(path) : NULL;
}

void become_program(const char *name, char *const *words) {
    (void)name, (void)words;
    errno = ENOSYS;
}

/// _isatty would take NUL for one.
bool is_terminal(FILE *stream) {
    DWORD mode;
    return GetConsoleMode(handle_of(stream), &mode);
}

int64_t read_input(void *bytes, size_t room) {
    return _read(_fileno(stdin), bytes, (unsigned)room);
}

static bool has_drive(const char *path) {
    return path[0] && path[1] == ':';
}

const char *last_part(const char *path) {
    path += has_drive(path) ? 2 : 0;
    for (const char *mark; (mark = strpbrk(path, "/\\"));)
        path = mark + 1;
    return path;
}

bool is_from_root(const char *path) {
    return path[0] == '/' || path[0] == '\\' || has_drive(path);
}

/// A path from the root, behind the prefix that lifts the limit of 260 characters. The caller frees it.
static wchar_t *unlimited_path(const char *path) {
    wchar_t typed[LONGEST_PATH] = L"", whole[LONGEST_PATH] = L"";
    if (MultiByteToWideChar(CP_UTF8, 0, path, -1, typed, LONGEST_PATH))
        GetFullPathNameW(typed, LONGEST_PATH, whole, NULL);
    const bool is_share = whole[0] == L'\\' && whole[2] != L'.' && whole[2] != L'?';
    const wchar_t *prefix = is_share ? L"\\\\?\\UNC" : whole[0] && whole[1] == L':' ? L"\\\\?\\" : L"";
    wchar_t *wide = resize(NULL, wcslen(prefix) + wcslen(whole) + 1, sizeof *wide);
    return wcscat(wcscpy(wide, prefix), whole + is_share);
}

FILE *open_to_read(const char *path) {
    if (strcmp(path, "/dev/stdin") == 0)
        return _fdopen(_dup(_fileno(stdin)), "rb");
    if (look_at(path).kind == FILE_IS_FOLDER) {
        errno = EISDIR;
        return NULL;
    }
    wchar_t *wide = unlimited_path(path);
    FILE *file = _wfopen(wide, L"rb");
    free(wide);
    return file;
}

static path_facts facts_of(HANDLE file) {
    const DWORD type = GetFileType(file);
    if (type == FILE_TYPE_CHAR || type == FILE_TYPE_PIPE)
        return (path_facts){.kind = type == FILE_TYPE_CHAR ? FILE_IS_DEVICE : FILE_IS_OTHER, .number = (uintptr_t)file};
    BY_HANDLE_FILE_INFORMATION place;
    FILE_BASIC_INFO times;
    if (!GetFileInformationByHandle(file, &place) ||
        !GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times))
        return (path_facts){0};
    return (path_facts){.kind = place.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_IS_FOLDER : FILE_IS_PLAIN,
                        .disk = place.dwVolumeSerialNumber,
                        .number = (uint64_t)place.nFileIndexHigh << 32 | place.nFileIndexLow,
                        .size = (uint64_t)place.nFileSizeHigh << 32 | place.nFileSizeLow,
                        .seconds = (uint64_t)times.ChangeTime.QuadPart / 10000000,
                        .nanoseconds = (uint64_t)times.ChangeTime.QuadPart % 10000000 * 100};
}

path_facts look_at(const char *path) {
    if (strcmp(path, "/dev/stdout") == 0)
        return look_at_output();
    wchar_t *wide = unlimited_path(path);
    const bool is_device = wcsncmp(wide, L"\\\\.\\", 4) == 0; // To open a named pipe would use it up.
    HANDLE file = is_device ? INVALID_HANDLE_VALUE
                            : CreateFileW(wide, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                                          OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    free(wide);
    if (file == INVALID_HANDLE_VALUE)
        return (path_facts){.kind = is_device ? FILE_IS_DEVICE : FILE_IS_MISSING};
    const path_facts facts = facts_of(file);
    CloseHandle(file);
    return facts;
}

path_facts look_at_output(void) {
    const path_facts facts = facts_of(handle_of(stdout)); // Which fails if it is open only for writing.
    return facts.kind != FILE_IS_MISSING ? facts : (path_facts){.kind = FILE_IS_OTHER};
}

#endif
