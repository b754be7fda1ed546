// Taking over the terminal: a screen of our own, and keys one at a time. It is put back however the program ends or
// is suspended, short of SIGKILL.
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include "failure.h"
#include "system.h"

/// The other screen with no cursor; and back, in plain colours.
#define ENTER_SCREEN "\033[?1049h\033[?25l"
#define LEAVE_SCREEN "\033[0m\033[?25h\033[?1049l"

/// What next_key gives besides bytes.
enum { KEY_GONE = -1, KEY_NONE = 256, KEY_UP, KEY_DOWN, KEY_RIGHT, KEY_LEFT, KEY_ESCAPE = 27 };

static inline bool has_terminal(void) {
    return is_terminal(stdin) && is_terminal(stdout);
}

esk_status take_terminal(esk_error *error);
void give_back_terminal(void);

void measure_terminal(int *columns, int *rows);

/// Waits for a key. KEY_NONE means that the screen may need drawing again, and KEY_GONE that no more will come.
int next_key(void);

#endif
