// The library's version, presets and ops; and reading and rewriting a recipe's lines.
#include "bridge.h"

EXPORT(describe_library) {
    reply_text("version", esk_version());
    begin_list("presets");
    const esk_preset *preset;
    for (size_t n = 0; (preset = esk_preset_at(n)); n++) {
        begin_object(NULL);
        reply_text("name", preset->name);
        reply_text("summary", preset->summary);
        reply_text("text", preset->text);
        end_nested();
    }
    end_nested();
    return ESK_OK;
}

static void reply_op_parameter(const esk_op_parameter *parameter) {
    begin_object(NULL);
    reply_text("name", parameter->name);
    reply_text("meaning", parameter->meaning);
    reply_text("takes", esk_takes_name(parameter->takes));
    reply_flag("isRequired", parameter->presence == ESK_REQUIRED);
    reply_text("defaultText", parameter->default_text);
    begin_list("keywords");
    for (const char *const *keyword = parameter->keywords; keyword && *keyword; keyword++)
        reply_text(NULL, *keyword);
    end_nested();
    end_nested();
}

EXPORT(describe_ops) {
    begin_list("ops");
    const esk_op_info *op;
    for (size_t n = 0; (op = esk_op_at(n)); n++) {
        begin_object(NULL);
        reply_text("name", op->name);
        reply_text("family", op->family);
        reply_text("summary", op->summary);
        reply_text("example", op->example);
        begin_list("parameters");
        for (size_t k = 0; esk_op_parameter_at(op, k); k++)
            reply_op_parameter(esk_op_parameter_at(op, k));
        end_nested();
        end_nested();
    }
    end_nested();
    return ESK_OK;
}

EXPORT(list_lines) {
    esk_outline *outline;
    TRY(esk_outline_create(ask_address("text"), NULL, &outline, error));
    begin_list("lines");
    const esk_term *line;
    for (size_t n = 0; (line = esk_outline_line_at(outline, n)); n++) {
        begin_object(NULL);
        reply_text("name", line->name);
        if (line->is_number)
            reply_number("value", line->value);
        else
            reply_text("value", NULL);
        reply_text("unit", line->unit);
        end_nested();
    }
    end_nested();
    esk_outline_destroy(outline);
    return ESK_OK;
}

EXPORT(set_line) {
    esk_outline *outline;
    TRY(esk_outline_create(ask_address("text"), NULL, &outline, error));
    const esk_status status = esk_outline_set_line(outline, ask_address("name"), ask_address("value"), error);
    reply_text("text", esk_outline_text(outline));
    esk_outline_destroy(outline);
    return status;
}
