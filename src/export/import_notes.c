#include "export/import_notes.h"

#include <stdio.h>
#include <string.h>

#define TYPED_DIGITS 12
#define SETTING_NAME_WIDTH 24

esk_decimal esk_typed(double number) {
    return esk_decimal_to(number, TYPED_DIGITS);
}

static esk_status keep_setting(esk_import_notes *notes, esk_import_setting setting) {
    esk_text *text = &notes->text;
    setting.text = esk_arena_copy(text->arena, setting.text, strlen(setting.text), text->error);
    if (!setting.text)
        return ESK_ERROR_MEMORY;
    ESK_PUSH(notes->settings, text->arena, text->error, setting);
    return ESK_OK;
}

static void add_setting(esk_import_notes *notes, esk_import_setting setting) {
    esk_say(&notes->text, "    %-*s %s\n", SETTING_NAME_WIDTH, setting.name, setting.text);
    if (notes->text.status == ESK_OK)
        notes->text.status = keep_setting(notes, setting);
}

void esk_note_words(esk_import_notes *notes, const char *name, const char *words) {
    add_setting(notes, (esk_import_setting){.name = name, .text = words});
}

void esk_note_numbers(esk_import_notes *notes, const char *name, const double *numbers, int count) {
    esk_import_setting setting = {.name = name, .number_count = count};
    char text[ESK_COUNT(setting.numbers) * (sizeof(esk_decimal) + 2)], *end = text;
    for (int n = 0; n < count; n++) {
        setting.numbers[n] = numbers[n] == 0 ? 0 : numbers[n];
        end += snprintf(end, (size_t)(text + sizeof text - end), "%s%s", n > 0 ? ", " : "", esk_typed(numbers[n]).text);
    }
    setting.text = text;
    add_setting(notes, setting);
}
