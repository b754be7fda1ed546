#include "kept_input.h"

#include "system.h"

esk_status keep_off_input(const char *output, const char *input, const char *noun, esk_error *error) {
    const path_facts source = look_at(input);
    if (source.kind == FILE_IS_PLAIN && are_one_file(look_at(output), source))
        return REFUSE(error, "cannot write '%.200s': it is %s, which would be lost", output, noun);
    return ESK_OK;
}
