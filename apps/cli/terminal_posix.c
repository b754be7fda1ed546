// The terminal on Linux, macOS and the BSDs.
#include "terminal.h"

#ifndef _WIN32

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <termios.h>
#include <unistd.h>

/// How long after an escape the rest of an arrow key's bytes may take, in milliseconds.
#define ESCAPE_PATIENCE 60

static const int handled_signals[] = {SIGINT,  SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU,
                                      SIGABRT, SIGSEGV, SIGBUS, SIGFPE,  SIGILL,  SIGTSTP, SIGCONT, SIGWINCH};

static struct termios usual_modes, key_modes;
static struct sigaction usual_actions[COUNT(handled_signals)];
static volatile sig_atomic_t is_taken, needs_redrawing;

/// Safe in a signal handler.
static void set_terminal(const struct termios *modes, const char *codes) {
    (void)tcsetattr(STDIN_FILENO, TCSANOW, modes);
    const ssize_t written = write(STDOUT_FILENO, codes, strlen(codes));
    (void)written; // If the terminal has gone, there is nothing to restore.
}

static void handle_signal(int number, void (*handler)(int), int flags) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
    sigemptyset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

/// Lets the signal do as it would have, with the terminal as it was. If that was to suspend us, we go on afterwards.
static void on_signal(int number) {
    const int usual_errno = errno;
    if (number != SIGWINCH && number != SIGCONT) {
        set_terminal(&usual_modes, LEAVE_SCREEN);
        handle_signal(number, SIG_DFL, 0);
        (void)raise(number);
        handle_signal(number, on_signal, SA_NODEFER);
    }
    if (number != SIGWINCH)
        set_terminal(&key_modes, ENTER_SCREEN);
    needs_redrawing = true;
    errno = usual_errno;
}

esk_status take_terminal(esk_error *error) {
    if (tcgetattr(STDIN_FILENO, &usual_modes) != 0 || atexit(give_back_terminal) != 0) {
        set_failure(error, ESK_ERROR_WRITE, "cannot take over the terminal: %s", strerror(errno));
        return ESK_ERROR_WRITE;
    }
    key_modes = usual_modes;
    key_modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    key_modes.c_cc[VMIN] = 1, key_modes.c_cc[VTIME] = 0;
    for (size_t n = 0; n < COUNT(handled_signals); n++) {
        sigaction(handled_signals[n], NULL, &usual_actions[n]);
        if (usual_actions[n].sa_handler != SIG_IGN)
            handle_signal(handled_signals[n], on_signal, SA_NODEFER);
    }
    is_taken = true;
    set_terminal(&key_modes, ENTER_SCREEN);
    return ESK_OK;
}

void give_back_terminal(void) {
    if (!is_taken)
        return;
    is_taken = false;
    (void)fflush(stdout);
    set_terminal(&usual_modes, LEAVE_SCREEN);
    (void)tcflush(STDIN_FILENO, TCIFLUSH); // So that a key still held down does not reach the shell.
    for (size_t n = 0; n < COUNT(handled_signals); n++)
        sigaction(handled_signals[n], &usual_actions[n], NULL);
}

void measure_terminal(int *columns, int *rows) {
    struct winsize size = {0};
    const bool is_known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 && size.ws_row > 0;
    *columns = is_known ? size.ws_col : 80, *rows = is_known ? size.ws_row : 24;
}

/// Under a second. It selects, since macOS cannot poll a terminal.
static int next_byte(int milliseconds) {
    fd_set keyboard;
    FD_ZERO(&keyboard);
    FD_SET(STDIN_FILENO, &keyboard);
    if (select(STDIN_FILENO + 1, &keyboard, NULL, NULL,
               &(struct timeval){.tv_usec = (suseconds_t)milliseconds * 1000}) <= 0)
        return KEY_NONE;
    unsigned char byte;
    const ssize_t count = read(STDIN_FILENO, &byte, 1);
    if (count == 1)
        return byte;
    return count < 0 && (errno == EINTR || errno == EAGAIN) ? KEY_NONE : KEY_GONE;
}

/// False if a signal has spoilt the screen. They are held back until the wait begins, so that none slips by before it.
static bool wait_for_key(void) {
    sigset_t all, usual;
    fd_set keyboard;
    FD_ZERO(&keyboard);
    FD_SET(STDIN_FILENO, &keyboard);
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &usual);
    if (!needs_redrawing)
        (void)pselect(STDIN_FILENO + 1, &keyboard, NULL, NULL, NULL, &usual);
    const bool has_key = !needs_redrawing;
    needs_redrawing = false;
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return has_key;
}

int next_key(void) {
    const int first = wait_for_key() ? next_byte(0) : KEY_NONE;
    if (first != KEY_ESCAPE)
        return first == usual_modes.c_cc[VEOF] ? KEY_GONE : first;
    const int second = next_byte(ESCAPE_PATIENCE);
    if (second != '[' && second != 'O')
        return second == KEY_NONE ? KEY_ESCAPE : KEY_NONE;
    int last;
    do // Past any numbers, which say what else was held.
        last = next_byte(ESCAPE_PATIENCE);
    while (last >= ' ' && last < '@');
    return last >= 'A' && last <= 'D' ? KEY_UP + (last - 'A') : KEY_NONE;
}

#endif
