// The esker command. It uses the public headers alone, so whatever it does, another program can do.
#include "program.h"
#include "system.h"

int main(int count, char **given) {
    char **words = words_of_program(given);
    return run_program(count > 0 ? words[0] : "esker", words + (count > 0), NULL);
}
