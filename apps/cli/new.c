// esker new
#include "call.h"
#include "json.h"
#include "output.h"

#include <stdlib.h>

static json_t *json_preset(const esk_preset *preset) {
    return json_pack("{s:o, s:o, s:o}", "name", json_text(preset->name), "summary", json_text(preset->summary), "text",
                     json_text(preset->text));
}

static void list_presets(void) {
    json_t *list = json_results() ? json_array() : NULL;
    const esk_preset *preset;
    for (size_t n = 0; (preset = esk_preset_at(n)); n++) {
        if (list)
            json_array_append_new(list, json_preset(preset));
        else
            print("%-12s %s\n", preset->name, preset->summary);
    }
    if (list)
        add_results(json_pack("{s:o}", "presets", list));
}

static esk_status refuse_preset(const char *name, esk_error *error) {
    const char **names = NULL;
    size_t count = 0;
    for (; esk_preset_at(count); count++) {
        names = resize(names, count + 1, sizeof *names);
        names[count] = esk_preset_at(count)->name;
    }
    const esk_status status = refuse_name(error, "preset", name, names, count, "'esker new' lists them");
    free(names);
    return status;
}

esk_status run_new(const cli_call *call, esk_error *error) {
    if (call->operand_count == 0) {
        list_presets();
        return ESK_OK;
    }
    const esk_preset *preset = esk_preset_find(call->operands[0]);
    if (!preset)
        return refuse_preset(call->operands[0], error);
    if (json_results())
        add_results(json_preset(preset));
    else
        print("%s", preset->text);
    return ESK_OK;
}
