// The system layer on Windows. Paths go to the system as UTF-16, whatever the code page, and may be of any length that
// fits ESK_PATH_ROOM. The names /dev/stdin, /dev/stdout, /dev/stderr and /dev/null mean what they do elsewhere.
#include "formats/system.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

/// As on POSIX, holding a file open keeps nobody from it.
#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

/// From this length on, a folder's path needs the prefix that lifts the limit of 260.
#define LONG_PATH 248

/// The most bytes in one call.
#define LARGEST_TRANSFER ((size_t)1 << 30)

/// A virus scanner holds a new file for a moment, so renaming is tried again after 1, 2, 4... milliseconds, up to this.
#define LONGEST_PAUSE 256

/// The disk of what lies on none.
#define NO_DISK UINT64_MAX

/// Sets errno from the system's last error, and returns false.
static bool fail(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_DELETE_PENDING: errno = ENOENT; break;
    case ERROR_ACCESS_DENIED: errno = EACCES; break;
    case ERROR_WRITE_PROTECT: errno = EROFS; break;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE: errno = EBUSY; break;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: errno = EEXIST; break;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: errno = ENOSPC; break;
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME:
    case ERROR_NO_UNICODE_TRANSLATION: errno = EILSEQ; break;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER: errno = ENAMETOOLONG; break;
    case ERROR_DIRECTORY: errno = ENOTDIR; break;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA: errno = EPIPE; break;
    case ERROR_TOO_MANY_OPEN_FILES: errno = EMFILE; break;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY: errno = ENOMEM; break;
    default: errno = EIO;
    }
    return false;
}

const char *esk_cause(int number) {
    if (number == EILSEQ)
        return "Windows does not allow that name";
    return number == EBUSY ? "another program has it open" : strerror(number);
}

typedef struct wide_path {
    wchar_t text[ESK_PATH_ROOM + 8];
} wide_path;

static bool is_device_path(const wchar_t *path) {
    return wcsncmp(path, L"\\\\.\\", 4) == 0;
}

/// From the root, with backslashes. A device such as NUL becomes \\.\NUL.
static bool widen(const char *path, wide_path *wide) {
    wchar_t typed[ESK_PATH_ROOM], whole[ESK_PATH_ROOM];
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, strcmp(path, "/dev/null") == 0 ? "NUL" : path, -1, typed,
                             ESK_PATH_ROOM))
        return fail();
    const DWORD length = GetFullPathNameW(typed, ESK_PATH_ROOM, whole, NULL);
    if (length == 0 || length >= ESK_PATH_ROOM) {
        errno = length == 0 ? ENOENT : ENAMETOOLONG;
        return false;
    }
    const bool needs_prefix = length >= LONG_PATH && whole[2] != L'?' && !is_device_path(whole);
    const bool is_share = needs_prefix && whole[0] == L'\\';
    wcscat(wcscpy(wide->text, is_share ? L"\\\\?\\UNC" : needs_prefix ? L"\\\\?\\" : L""), whole + is_share);
    return true;
}

static bool narrow(const wchar_t *wide, esk_path *path) {
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, path->text, ESK_PATH_ROOM, NULL, NULL) || fail();
}

bool esk_is_separator(char letter) {
    return letter == '/' || letter == '\\';
}

size_t esk_root_length(const char *path) {
    if (path[0] && path[1] == ':')
        return 2 + (size_t)esk_is_separator(path[2]);
    if (!esk_is_separator(path[0]) || !esk_is_separator(path[1]))
        return esk_is_separator(path[0]);
    size_t length = 2;
    for (int part = 0; part < 2; part++) { // A server and its share.
        length += strcspn(path + length, "/\\");
        length += path[length] != '\0';
    }
    return length;
}

esk_digest esk_digest_of_name(const char *name) {
    wide_path typed, capitals;
    esk_path folded;
    const bool is_folded =
        MultiByteToWideChar(CP_UTF8, 0, name, -1, typed.text, ESK_PATH_ROOM) &&
        LCMapStringW(LOCALE_INVARIANT, LCMAP_UPPERCASE, typed.text, -1, capitals.text, ESK_PATH_ROOM) &&
        narrow(capitals.text, &folded);
    return esk_digest_of(is_folded ? folded.text : name);
}

static HANDLE handle_of(int descriptor) {
    return (HANDLE)_get_osfhandle(descriptor); // NOLINT(performance-no-int-to-ptr): the C library gives a number.
}

/// The descriptor of the standard stream that a path names, or -1.
static int standard_stream(const char *path) {
    static const char *const names[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
    for (int stream = 0; stream < 3; stream++)
        if (strcmp(path, names[stream]) == 0)
            return stream;
    return -1;
}

static esk_file_facts facts_of_stream(HANDLE stream) {
    return (esk_file_facts){.kind = ESK_FILE_STREAM, .disk = NO_DISK, .number = (uintptr_t)stream};
}

static bool look_at_handle(HANDLE file, esk_file_facts *facts) {
    *facts = (esk_file_facts){0};
    BY_HANDLE_FILE_INFORMATION found;
    if (GetFileType(file) != FILE_TYPE_DISK) {
        *facts = facts_of_stream(file);
        return true;
    }
    if (!GetFileInformationByHandle(file, &found))
        return fail();
    const uint64_t ticks = (uint64_t)found.ftLastWriteTime.dwHighDateTime << 32 | found.ftLastWriteTime.dwLowDateTime;
    facts->kind = found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? ESK_FILE_FOLDER : ESK_FILE_PLAIN;
    facts->disk = found.dwVolumeSerialNumber,
    facts->number = (uint64_t)found.nFileIndexHigh << 32 | found.nFileIndexLow;
    facts->size = (uint64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow;
    facts->seconds = ticks / 10000000, facts->nanoseconds = ticks % 10000000 * 100;
    return true;
}

bool esk_look_at_open(int descriptor, esk_file_facts *facts) {
    return look_at_handle(handle_of(descriptor), facts);
}

static HANDLE open_to_look(const wide_path *path) {
    return CreateFileW(path->text, 0, SHARE_ALL, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

bool esk_look_at(const char *path, esk_file_facts *facts) {
    *facts = (esk_file_facts){0};
    if (standard_stream(path) >= 0) { // A stream even if it leads to a file, which the shell holds open.
        HANDLE stream = handle_of(standard_stream(path));
        if (!look_at_handle(stream, facts)) // It may be open only for writing.
            *facts = facts_of_stream(stream);
        facts->kind = ESK_FILE_STREAM;
        return true;
    }
    wide_path wide;
    esk_path device;
    if (!widen(path, &wide))
        return false;
    if (is_device_path(wide.text) && narrow(wide.text, &device)) { // To open a named pipe would use it up.
        *facts =
            (esk_file_facts){.kind = ESK_FILE_STREAM, .disk = NO_DISK, .number = esk_digest_of_name(device.text).low};
        return true;
    }
    HANDLE file = open_to_look(&wide);
    if (file == INVALID_HANDLE_VALUE)
        return fail();
    const bool is_seen = look_at_handle(file, facts);
    CloseHandle(file);
    return is_seen;
}

static bool has_attribute(const wide_path *path, DWORD attribute) {
    const DWORD attributes = is_device_path(path->text) ? 0 : GetFileAttributesW(path->text);
    return attributes != INVALID_FILE_ATTRIBUTES && attributes & attribute;
}

bool esk_may_write(const char *path) {
    wide_path wide;
    if (!widen(path, &wide))
        return false;
    const bool is_read_only = standard_stream(path) < 0 && has_attribute(&wide, FILE_ATTRIBUTE_READONLY);
    errno = is_read_only ? EACCES : errno;
    return !is_read_only;
}

/// It gives the end of a chain at once. Other things than links, such as a cloud's files, end where they are.
bool esk_read_link(const char *path, esk_path *target) {
    wide_path wide, end;
    HANDLE file = widen(path, &wide) && has_attribute(&wide, FILE_ATTRIBUTE_REPARSE_POINT) ? open_to_look(&wide)
                                                                                           : INVALID_HANDLE_VALUE;
    if (file == INVALID_HANDLE_VALUE)
        return false;
    const DWORD length = GetFinalPathNameByHandleW(file, end.text, ESK_PATH_ROOM, 0);
    CloseHandle(file);
    return length > 0 && length < ESK_PATH_ROOM && narrow(end.text, target) && strcmp(target->text, path) != 0;
}

bool esk_whole_path(const char *path, esk_path *whole) {
    wide_path wide;
    return widen(path, &wide) && narrow(wide.text, whole);
}

uint64_t esk_disk_room(const char *folder) {
    wide_path wide;
    ULARGE_INTEGER room, size;
    const bool is_said =
        widen(folder, &wide) && GetDiskFreeSpaceExW(wide.text, &room, &size, NULL) && size.QuadPart > 0;
    return is_said ? room.QuadPart : UINT64_MAX;
}

bool esk_folder_has(const char *folder, bool (*passes)(void *context, const char *name), void *context) {
    esk_path name;
    wide_path pattern;
    WIN32_FIND_DATAW entry;
    (void)snprintf(name.text, sizeof name.text, "%s/*", folder);
    HANDLE listing = widen(name.text, &pattern) ? FindFirstFileW(pattern.text, &entry) : INVALID_HANDLE_VALUE;
    if (listing == INVALID_HANDLE_VALUE)
        return false;
    bool has_one;
    do // Explorer leaves hidden files of its own.
        has_one = !(entry.dwFileAttributes & FILE_ATTRIBUTE_HIDDEN) && narrow(entry.cFileName, &name) &&
                  passes(context, name.text);
    while (!has_one && FindNextFileW(listing, &entry));
    FindClose(listing);
    return has_one;
}

esk_path esk_temporary_folder(void) {
    wide_path wide;
    DWORD length = GetEnvironmentVariableW(L"TMPDIR", wide.text, ESK_PATH_ROOM);
    length = length > 0 ? length : GetTempPathW(ESK_PATH_ROOM, wide.text);
    esk_path folder;
    return length > 0 && length < ESK_PATH_ROOM && narrow(wide.text, &folder) ? folder : (esk_path){"."};
}

/// Takes over a handle that was just made, or reports why there is none.
static int descriptor_of(HANDLE file) {
    if (file == INVALID_HANDLE_VALUE) {
        (void)fail();
        return -1;
    }
    const int descriptor = _open_osfhandle((intptr_t)file, _O_NOINHERIT);
    if (descriptor < 0)
        CloseHandle(file);
    return descriptor;
}

static int create_file(const char *path, DWORD access, DWORD creation, DWORD flags) {
    wide_path wide;
    if (!widen(path, &wide))
        return -1;
    const int descriptor = descriptor_of(CreateFileW(wide.text, access, SHARE_ALL, NULL, creation, flags, NULL));
    if (descriptor < 0 && has_attribute(&wide, FILE_ATTRIBUTE_DIRECTORY))
        errno = EISDIR;
    return descriptor;
}

int esk_open_file(const char *path, esk_opening opening) {
    static const struct {
        DWORD access, creation, flags;
    } ways[] = {
        [ESK_OPEN_READ] = {GENERIC_READ, OPEN_EXISTING, 0},
        [ESK_OPEN_READ_AT_ONCE] = {GENERIC_READ, OPEN_EXISTING, 0},
        [ESK_OPEN_READ_OWN] = {GENERIC_READ, OPEN_EXISTING, 0},
        [ESK_OPEN_STREAM] = {GENERIC_WRITE, OPEN_EXISTING, 0},
        [ESK_OPEN_NEW] = {GENERIC_WRITE, CREATE_NEW, 0},
        [ESK_OPEN_OVER] = {GENERIC_WRITE, OPEN_ALWAYS, FILE_FLAG_OPEN_REPARSE_POINT},
        [ESK_OPEN_APPEND] = {FILE_APPEND_DATA, OPEN_ALWAYS, FILE_FLAG_OPEN_REPARSE_POINT},
    };
    if (standard_stream(path) < 0)
        return create_file(path, ways[opening].access, ways[opening].creation, ways[opening].flags);
    HANDLE self = GetCurrentProcess(), copy;
    const bool is_copied =
        DuplicateHandle(self, handle_of(standard_stream(path)), self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS);
    return descriptor_of(is_copied ? copy : INVALID_HANDLE_VALUE);
}

int esk_open_temporary(const char *folder) {
    const uint64_t owner = esk_draw(GetCurrentThreadId(), (uint64_t)(esk_wall_seconds() * 1e9));
    int descriptor = -1;
    errno = EEXIST;
    for (uint64_t attempt = 0; attempt < 8 && descriptor < 0 && errno == EEXIST; attempt++) {
        esk_path name;
        (void)snprintf(name.text, sizeof name.text, "%s/.esker-%016llx", folder, esk_draw(owner, attempt));
        descriptor = create_file(name.text, GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                                 FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
    }
    return descriptor;
}

/// Unlike the flag that a file may be opened with, this can be undone.
static bool delete_on_closing(int descriptor, bool is_wanted) {
    FILE_DISPOSITION_INFO fate = {is_wanted};
    return SetFileInformationByHandle(handle_of(descriptor), FileDispositionInfo, &fate, sizeof fate) || fail();
}

int esk_open_provisional(const char *folder, const char *path) {
    (void)folder;
    const int descriptor = create_file(path, GENERIC_WRITE | DELETE, CREATE_NEW, 0);
    if (descriptor < 0 || delete_on_closing(descriptor, true))
        return descriptor;
    _close(descriptor);
    esk_remove_file(path);
    return -1;
}

bool esk_keep_provisional(int descriptor, const char *path) {
    (void)path;
    return delete_on_closing(descriptor, false);
}

static DWORD one_transfer(size_t size) {
    return (DWORD)(size < LARGEST_TRANSFER ? size : LARGEST_TRANSFER);
}

static OVERLAPPED place_at(uint64_t offset) {
    return (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
}

static int64_t read_from(int descriptor, OVERLAPPED *place, void *bytes, size_t size) {
    DWORD count = 0;
    const bool is_read = ReadFile(handle_of(descriptor), bytes, one_transfer(size), &count, place) ||
                         GetLastError() == ERROR_HANDLE_EOF || GetLastError() == ERROR_BROKEN_PIPE || fail();
    return is_read ? (int64_t)count : -1;
}

int64_t esk_read_some(int descriptor, void *bytes, size_t size) {
    return read_from(descriptor, NULL, bytes, size);
}

int64_t esk_read_some_at(int descriptor, uint64_t offset, void *bytes, size_t size) {
    OVERLAPPED place = place_at(offset);
    return read_from(descriptor, &place, bytes, size);
}

/// Where the file stands, if `offset` is NULL.
static bool write_in_pieces(int descriptor, const uint64_t *offset, const char *bytes, size_t size) {
    DWORD count = 0;
    for (size_t done = 0; done < size; done += count) {
        OVERLAPPED place = place_at(offset ? *offset + done : 0);
        if (!WriteFile(handle_of(descriptor), bytes + done, one_transfer(size - done), &count, offset ? &place : NULL))
            return fail();
    }
    return true;
}

bool esk_write_all(int descriptor, const void *bytes, size_t size) {
    return write_in_pieces(descriptor, NULL, bytes, size);
}

bool esk_write_all_at(int descriptor, uint64_t offset, const void *bytes, size_t size) {
    return write_in_pieces(descriptor, &offset, bytes, size);
}

bool esk_set_file_size(int descriptor, uint64_t size) {
    FILE_END_OF_FILE_INFO end = {.EndOfFile.QuadPart = (LONGLONG)size};
    return SetFileInformationByHandle(handle_of(descriptor), FileEndOfFileInfo, &end, sizeof end) || fail();
}

/// A file takes its folder's.
void esk_set_permissions(int descriptor, unsigned permissions) {
    (void)descriptor, (void)permissions;
}

static bool move_file(const char *from, const char *to, DWORD flags) {
    wide_path source, target;
    if (!widen(from, &source) || !widen(to, &target))
        return false;
    for (DWORD pause = 1; !MoveFileExW(source.text, target.text, flags); pause *= 2) {
        (void)fail();
        if (errno == EACCES && has_attribute(&target, FILE_ATTRIBUTE_DIRECTORY))
            errno = EISDIR;
        else if (errno == EACCES && !has_attribute(&target, FILE_ATTRIBUTE_READONLY))
            errno = EBUSY; // Windows will not replace a file that is open, and gives only this reason.
        if (errno != EBUSY || pause > LONGEST_PAUSE)
            return false;
        Sleep(pause);
    }
    return true;
}

bool esk_rename_over(const char *from, const char *to) {
    return move_file(from, to, MOVEFILE_REPLACE_EXISTING);
}

/// A second link could not be removed again while another program held the file, so this moves it.
bool esk_give_new_name(const char *from, const char *to) {
    return move_file(from, to, 0);
}

void esk_remove_file(const char *path) {
    wide_path wide;
    (void)(widen(path, &wide) && DeleteFileW(wide.text));
}

bool esk_make_folder(const char *path) {
    wide_path wide;
    return widen(path, &wide) && (CreateDirectoryW(wide.text, NULL) || fail());
}

void esk_remove_folder(const char *path) {
    wide_path wide;
    (void)(widen(path, &wide) && RemoveDirectoryW(wide.text));
}

double esk_wall_seconds(void) {
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart / (double)rate.QuadPart;
}

double esk_thread_seconds(void) {
    return esk_wall_seconds();
}

#endif
