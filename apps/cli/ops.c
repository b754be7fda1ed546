// esker ops
#include "call.h"
#include "json.h"
#include "op_pages.h"
#include "output.h"

#include <stdlib.h>

#define OP_NAME_WIDTH 12

static json_t *json_range(double low, double high) {
    return low != 0 || high != 0 ? json_pair(low, high) : json_null();
}

static json_t *json_op_parameter(const esk_op_parameter *parameter) {
    static const char *const presences[] = {[ESK_REQUIRED] = "required",
                                            [ESK_OPTIONAL] = "optional",
                                            [ESK_REPEATED] = "repeated",
                                            [ESK_ANY_NAMED] = "any_named"};
    static const char *const units[] = {
        [ESK_UNIT_LENGTH] = "m", [ESK_UNIT_ANGLE] = "deg", [ESK_UNIT_FREQUENCY] = "1/m"};
    json_t *keywords = parameter->keywords ? json_array() : NULL;
    for (const char *const *keyword = parameter->keywords; keyword && *keyword; keyword++)
        json_array_append_new(keywords, json_string(*keyword));
    return json_pack("{s:s, s:s, s:s, s:s, s:s?, s:s?, s:o, s:o?}", "name", parameter->name, "meaning",
                     parameter->meaning, "takes", esk_takes_name(parameter->takes), "presence",
                     presences[parameter->presence], "unit", units[parameter->unit], "default", parameter->default_text,
                     "range", json_range(parameter->low, parameter->high), "keywords", keywords);
}

static json_t *json_op(const esk_op_info *op) {
    json_t *parameters = json_array(), *outputs = json_array();
    for (size_t n = 0; esk_op_parameter_at(op, n); n++)
        json_array_append_new(parameters, json_op_parameter(esk_op_parameter_at(op, n)));
    const esk_op_output *output;
    for (size_t n = 0; (output = esk_op_output_at(op, n)); n++)
        json_array_append_new(outputs, json_pack("{s:s?, s:s, s:o}", "name", output->name, "meaning", output->meaning,
                                                 "range", json_range(output->low, output->high)));
    return json_pack("{s:s, s:s, s:s, s:s?, s:o, s:o, s:s?, s:s}", "name", op->name, "family", op->family, "summary",
                     op->summary, "notes", op->notes, "parameters", parameters, "outputs", outputs, "reach", op->reach,
                     "example", op->example);
}

static void add_ops_results(void) {
    json_t *ops = json_array();
    for (size_t n = 0; esk_op_at(n); n++)
        json_array_append_new(ops, json_op(esk_op_at(n)));
    add_results(json_pack("{s:o}", "ops", ops));
}

static void list_ops(void) {
    const esk_op_info *op;
    for (size_t n = 0; (op = esk_op_at(n)); n++) {
        if (begins_family(n))
            print("%s%s\n", n > 0 ? "\n" : "", op->family);
        print("  %-*s ", OP_NAME_WIDTH, op->name);
        print_wrapped(op->summary, OP_NAME_WIDTH + 3, OP_NAME_WIDTH + 3);
    }
    print("\n'esker ops NAME' shows one in full.\n");
}

static esk_status refuse_op(const char *name, esk_error *error) {
    const char **names = NULL;
    size_t count = 0;
    for (; esk_op_at(count); count++) {
        names = resize(names, count + 1, sizeof *names);
        names[count] = esk_op_at(count)->name;
    }
    const esk_status status = refuse_name(error, "op", name, names, count, "'esker ops' lists them");
    free(names);
    return status;
}

static esk_status show_op(const char *name, esk_error *error) {
    const esk_op_info *op = esk_op_find(name);
    if (!op)
        return refuse_op(name, error);
    if (json_results())
        add_results(json_op(op));
    else
        print_op_page(op);
    return ESK_OK;
}

esk_status run_ops(const cli_call *call, esk_error *error) {
    if (call->given[OPTION_MARKDOWN] && (call->operand_count > 0 || json_results()))
        return REFUSE(error, "--markdown prints the whole reference, so it goes with neither a name nor --json");
    if (call->operand_count > 0)
        return show_op(call->operands[0], error);
    if (call->given[OPTION_MARKDOWN])
        print_ops_markdown();
    else if (json_results())
        add_ops_results();
    else
        list_ops();
    return ESK_OK;
}
