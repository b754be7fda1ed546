// The terminal on Windows: a console that takes the same codes as any other, and gives keys as events.
#include "terminal.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <stdlib.h>
#include <string.h>

static DWORD usual_modes;
static volatile bool is_taken;

static void set_terminal(DWORD modes, const char *codes) {
    DWORD written;
    SetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), modes);
    WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), codes, (DWORD)strlen(codes), &written, NULL);
}

/// Lets Ctrl-C do as it would have, with the terminal as it was.
static BOOL WINAPI on_event(DWORD event) {
    (void)event;
    set_terminal(usual_modes, LEAVE_SCREEN);
    return FALSE;
}

esk_status take_terminal(esk_error *error) {
    if (!GetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), &usual_modes) || atexit(give_back_terminal) != 0) {
        set_failure(error, ESK_ERROR_WRITE, "cannot take over the terminal: Windows error %lu", GetLastError());
        return ESK_ERROR_WRITE;
    }
    SetConsoleCtrlHandler(on_event, TRUE);
    is_taken = true;
    set_terminal(ENABLE_PROCESSED_INPUT | ENABLE_WINDOW_INPUT, ENTER_SCREEN);
    return ESK_OK;
}

void give_back_terminal(void) {
    if (!is_taken)
        return;
    is_taken = false;
    (void)fflush(stdout);
    set_terminal(usual_modes, LEAVE_SCREEN);
    FlushConsoleInputBuffer(GetStdHandle(STD_INPUT_HANDLE)); // So that a key still held down does not reach the shell.
    SetConsoleCtrlHandler(on_event, FALSE);
}

void measure_terminal(int *columns, int *rows) {
    CONSOLE_SCREEN_BUFFER_INFO screen;
    const bool is_known = GetConsoleScreenBufferInfo(GetStdHandle(STD_OUTPUT_HANDLE), &screen);
    *columns = is_known ? screen.srWindow.Right - screen.srWindow.Left + 1 : 80;
    *rows = is_known ? screen.srWindow.Bottom - screen.srWindow.Top + 1 : 24;
}

static int key_of(const KEY_EVENT_RECORD *press) {
    switch (press->wVirtualKeyCode) {
    case VK_UP: return KEY_UP;
    case VK_DOWN: return KEY_DOWN;
    case VK_RIGHT: return KEY_RIGHT;
    case VK_LEFT: return KEY_LEFT;
    default:
        return press->uChar.UnicodeChar > 0 && press->uChar.UnicodeChar < 128 ? press->uChar.UnicodeChar : KEY_NONE;
    }
}

int next_key(void) {
    INPUT_RECORD event;
    for (DWORD count; ReadConsoleInputW(GetStdHandle(STD_INPUT_HANDLE), &event, 1, &count) && count == 1;) {
        if (event.EventType == WINDOW_BUFFER_SIZE_EVENT)
            return KEY_NONE;
        if (event.EventType == KEY_EVENT && event.Event.KeyEvent.bKeyDown)
            return key_of(&event.Event.KeyEvent);
    }
    return KEY_GONE;
}

#endif
