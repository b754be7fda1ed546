#include "formats/scratch_file.h"

#include <errno.h>
#include <unistd.h>

esk_status esk_scratch_open(esk_output_file *scratch, const esk_output_file *output, esk_error *error) {
    const esk_path temporary = esk_temporary_folder();
    const char *folder = output->is_stream ? temporary.text : output->folder;
    const int descriptor = esk_open_temporary(*folder ? folder : ".");
    *scratch = (esk_output_file){.path = output->path, .stream = descriptor >= 0 ? fdopen(descriptor, "w+b") : NULL};
    if (scratch->stream)
        return ESK_OK;
    esk_error_set(error, ESK_ERROR_WRITE, "cannot write '%s': it needs a temporary file in '%s': %s", output->path,
                  folder, esk_cause(errno));
    if (descriptor >= 0)
        close(descriptor);
    return ESK_ERROR_WRITE;
}

esk_status esk_scratch_copy(esk_output_file *scratch, esk_output_file *output, esk_error *error) {
    ESK_TRY(esk_output_seek(scratch, 0, error));
    char bytes[16384];
    for (uint64_t left = scratch->size; left > 0;) {
        const size_t size = (size_t)ESK_MIN(left, sizeof bytes);
        if (fread(bytes, 1, size, scratch->stream) != size)
            return ESK_FAIL(error, ESK_ERROR_WRITE, "cannot write '%s': its temporary file cannot be read back",
                            output->path);
        ESK_TRY(esk_output_write(output, bytes, size, error));
        left -= size;
    }
    return ESK_OK;
}
