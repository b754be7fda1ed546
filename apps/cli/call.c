#include "call.h"

#include "batch.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/// A negative number is not an option, so that coordinates work as typed.
static bool is_option(const char *word) {
    return word[0] == '-' && word[1] != '\0' && word[1] != '.' && !isdigit((unsigned char)word[1]);
}

static bool spells(const char *word, size_t length, const char *name) {
    return name && strlen(name) == length && strncmp(word, name, length) == 0;
}

/// The option that a word names, and any value in the same word: "--size=9", "-ofile". OPTION_COUNT if none.
static int match_option(char *word, char **value) {
    const bool is_long = word[1] == '-';
    const size_t length = is_long ? strcspn(word, "=") : 2;
    *value = word[length] == '\0' ? NULL : word + length + (word[length] == '=');
    int option = 0;
    while (option < OPTION_COUNT && !spells(word, length, cli_options[option].name) &&
           !spells(word, length, cli_options[option].short_name))
        option++;
    return option;
}

/// Whether a word is a long option that lost a dash, which must not pass as a short one: "-origin" is not "-o rigin".
static bool lacks_a_dash(const char *word) {
    for (int option = 0; option < OPTION_COUNT; option++)
        if (spells(word, strcspn(word, "="), cli_options[option].name + 1))
            return true;
    return false;
}

static esk_status refuse_option(const cli_command *command, char *word, esk_error *error) {
    const char *names[OPTION_COUNT + 1] = {"--version"};
    size_t count = 1;
    for (int option = 0; option < OPTION_COUNT; option++)
        if (!command || takes_option(command, option))
            names[count++] = cli_options[option].name;
    word[strcspn(word, "=")] = '\0';

    // Nearness is judged without the dashes, which every option shares.
    for (size_t n = 0; n < count; n++)
        names[n] += 2;
    const char *nearest = esk_nearest_name(word + strspn(word, "-"), names, count);
    if (nearest)
        return REFUSE(error, "there is no option '%.200s'; did you mean '--%s'?", word, nearest);
    return REFUSE(error, "there is no option '%.200s'; 'esker %s --help' lists them", word,
                  command ? command->name : "COMMAND");
}

static esk_status store_option(cli_call *call, int id, char *value, esk_error *error) {
    const cli_option *option = &cli_options[id];
    if (option->value && !value)
        return REFUSE(error, "%s needs a value: %s", option->name, option->value);
    if (!option->value && value)
        return REFUSE(error, "%s takes no value", option->name);
    call->given[id] = true;
    if (value && option->read(call, value, error) != ESK_OK)
        return locate_failure(error, "%s", option->name);
    return ESK_OK;
}

/// Reads the option at `words[*next]`, and moves on past its value. The list ends with NULL.
static esk_status read_option(cli_call *call, char **words, size_t *next, esk_error *error) {
    char *word = words[(*next)++], *value;
    if (strcmp(word, "--version") == 0) {
        call->wants_version = true;
        return ESK_OK;
    }
    const int id = match_option(word, &value);
    if (id == OPTION_COUNT || lacks_a_dash(word))
        return refuse_option(call->command, word, error);
    // A value may begin with one dash, as "-x" or "-5,3" do, but with two it is the next option.
    if (cli_options[id].value && !value && words[*next] && strncmp(words[*next], "--", 2) != 0)
        value = words[(*next)++];
    return store_option(call, id, value, error);
}

static esk_status read_operand(cli_call *call, char *word, esk_error *error) {
    if (!call->command)
        return find_command(word, &call->command, error);
    call->operands[call->operand_count++] = word;
    return ESK_OK;
}

/// Goes on after a mistake, of which it keeps the first, since --json or --help may yet follow.
static esk_status read_words(cli_call *call, char **words, esk_error *error) {
    esk_status status = ESK_OK;
    bool options_ended = false;
    for (size_t next = 0; words[next];) {
        esk_error mistake;
        esk_status read = ESK_OK;
        if (!options_ended && strcmp(words[next], "--") == 0)
            options_ended = true, next++;
        else if (!options_ended && is_option(words[next]))
            read = read_option(call, words, &next, &mistake);
        else
            read = read_operand(call, words[next++], &mistake);
        if (status == ESK_OK && read != ESK_OK)
            status = read, *error = mistake;
    }
    return status;
}

static esk_status take_world(cli_call *call, esk_error *error) {
    if (call->expression)
        return ESK_OK;
    if (call->operand_count == 0)
        return REFUSE(error, "%s needs a world: a recipe file, a preset such as '%s', an elevation file, or -e TEXT",
                      call->command->name, esk_preset_at(0)->name);
    call->source = call->operands[0];
    memmove(call->operands, call->operands + 1, --call->operand_count * sizeof *call->operands);
    return ESK_OK;
}

static esk_status check_call(cli_call *call, esk_error *error) {
    const cli_command *command = call->command;
    for (int option = 0; option < OPTION_COUNT; option++)
        if (call->given[option] && !takes_option(command, option))
            return REFUSE(error, "%s does not take %s; 'esker %s --help' lists what it does", command->name,
                          cli_options[option].name, command->name);
    call->tiling.shares_edges = call->given[OPTION_SHARED_EDGE];
    if (call->tiling.shares_edges && !call->given[OPTION_TILES])
        return REFUSE(error, "--shared-edge needs --tiles");
    if (call->target && (call->given[OPTION_ENCODING] || call->given[OPTION_SOUTH_FIRST]))
        return REFUSE(error, "--for settles the encodings and the row order itself");
    if (call->given[OPTION_NO_FEATURES] && !call->target)
        return REFUSE(error, "--no-features needs --for");
    for (size_t n = 0; command->writes_no_layers && n < call->output_count; n++)
        if (call->outputs[n].layer || call->outputs[n].encoding)
            return REFUSE(error, "%s writes no layers; put ./ before a name with '=' in it", command->name);
    TRY(find_batch(call, error));
    if (command->takes_world)
        TRY(take_world(call, error));
    if (call->operand_count > command->most_operands)
        return REFUSE(error, "'%.200s' is one word too many%s; the form is: esker %s %s",
                      call->operands[command->most_operands], call->expression ? ", since -e is the world" : "",
                      command->name, command->usage);
    return ESK_OK;
}

esk_status read_call(size_t count, char **words, cli_call *call, esk_error *error) {
    *call = (cli_call){
        .operands = resize(NULL, count, sizeof *call->operands),
        .overrides = resize(NULL, count, sizeof *call->overrides),
        .outputs = resize(NULL, count, sizeof *call->outputs),
        .world_options = ESK_WORLD_OPTIONS_DEFAULT,
        .window = ESK_WINDOW_REQUEST_DEFAULT,
        .layer = "height",
        .dungeon = DUNGEON_OPTIONS_DEFAULT,
        .web = WEB_OPTIONS_DEFAULT,
        .render.picture = ESK_RENDER_OPTIONS_DEFAULT,
        .tiling = {1, 1, false},
    };
    call->world_options.overrides = call->overrides;
    const esk_status status = read_words(call, words, error);
    if (call->command && call->given[OPTION_HELP])
        return ESK_OK;
    TRY(status);
    return call->command && !call->wants_version ? check_call(call, error) : ESK_OK;
}

bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

const char *kind_name(esk_kind kind) {
    static const char *const names[] = {
        [ESK_KIND_CONSTANT] = "constant", [ESK_KIND_FIELD] = "field",       [ESK_KIND_CATEGORY] = "category",
        [ESK_KIND_COLOR] = "color",       [ESK_KIND_FEATURES] = "features",
    };
    return names[kind];
}

bool holds_features(const cli_call *call, const char *name) {
    const esk_layer *layer = esk_world_find_layer(call->world, name, NULL);
    return layer && layer->kind == ESK_KIND_FEATURES;
}

esk_status find_sampled_layer(const cli_call *call, const char *name, const esk_layer **layer, esk_error *error) {
    *layer = esk_world_find_layer(call->world, name, error);
    if (!*layer)
        return ESK_ERROR_ARGUMENT;
    if ((*layer)->kind == ESK_KIND_FEATURES)
        return REFUSE(error,
                      "'%.80s' is a set of features, and %s needs a value at each position; "
                      "'esker bake' writes features, with: -o %.80s=%.80s.geojson",
                      name, call->command->name, name, name);
    return ESK_OK;
}

void release_call(cli_call *call) {
    esk_world_destroy(call->world);
    esk_folder_store_close(call->store);
    free(call->operands);
    free(call->overrides);
    free(call->outputs);
    free(call->layers);
    free(call->seeds);
    for (size_t n = 0; n < call->sweep_count; n++)
        free((void *)call->sweeps[n].values);
    free(call->sweeps);
}
