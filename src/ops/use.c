// Using one recipe in another. The compiler does the work.
#include "ops/op.h"

static esk_status build_use(const esk_op *op, const esk_call *call, esk_value *result) {
    (void)op;
    return call->use_recipe(call, &call->arguments[0], esk_call_salt(call, &call->arguments[1]), result);
}

static const esk_op use_op = {
    .info = {.name = "use",
             .family = "Recipes",
             .summary = "Another recipe or a preset, as an op.",
             .notes = "It follows this world's seed, with salts of its own for each line that uses it. Its settings do "
                      "not reach this world, but its `extent` still bounds its own erosion.",
             .example = "isle   = use(\"island\", peak: 500m)\n"
                        "height = stretch(isle.drawn, by: 0.25)"},
    .parameters = {{.name = "recipe",
                    .meaning = "A preset's name, or a path from this recipe's folder.",
                    .takes = ESK_TAKES_STRING},
                   ESK_SALT_PARAMETER,
                   {.name = "parameter",
                    .meaning = "One of the recipe's parameters and its new value.",
                    .presence = ESK_ANY_NAMED}},
    .outputs = {{.meaning = "Its `height`. Every name in it is an output too, as in `isle.color`."}},
    .build = build_use,
};

const esk_op *const esk_recipe_ops[] = {&use_op, NULL};
