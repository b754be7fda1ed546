#include "option_values.h"

#include "fields.h"
#include "system.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/// Reads digits alone, where strtoull would also take spaces and a sign, and moves `*text` past them.
static bool take_whole_number(const char **text, uint64_t most, uint64_t *number) {
    if (!isdigit((unsigned char)**text))
        return false;
    char *end;
    errno = 0;
    *number = strtoull(*text, &end, 10);
    *text = end;
    return errno == 0 && *number <= most;
}

esk_status read_whole_number(const char *text, uint64_t most, uint64_t *number, esk_error *error) {
    const char *rest = text;
    if (!take_whole_number(&rest, most, number) || *rest != '\0')
        return REFUSE(error, "'%.200s' is not a whole number from 0 to %" PRIu64, text, most);
    return ESK_OK;
}

esk_status read_count(const char *text, int most, int *count, esk_error *error) {
    uint64_t number;
    if (read_whole_number(text, (uint64_t)most, &number, error) != ESK_OK || number == 0)
        return REFUSE(error, "'%.200s' is not a whole number from 1 to %d", text, most);
    *count = (int)number;
    return ESK_OK;
}

esk_status read_above_zero(const char *text, esk_unit unit, double *number, esk_error *error) {
    TRY(esk_parse_number(text, unit, number, error));
    return *number > 0 ? ESK_OK : REFUSE(error, "'%.200s' is not above 0", text);
}

esk_status read_numbers(char *text, esk_unit unit, size_t least, size_t most, const char *form, double *numbers,
                        size_t *count, esk_error *error) {
    field_list fields;
    TRY(split_fields(text, &fields, error));
    if (fields.count < least || fields.count > most)
        return REFUSE(error, "expected %s, with a point for any decimals, and found %zu value%s", form, fields.count,
                      fields.count == 1 ? "" : "s");
    for (*count = 0; *count < fields.count; ++*count)
        TRY(esk_parse_number(fields.items[*count], unit, &numbers[*count], error));
    return ESK_OK;
}

static esk_status find_encoding(const char *text, esk_encoding *encoding, esk_error *error) {
    const char *names[32];
    size_t count = 0, choice;
    for (; count < COUNT(names) && esk_encoding_name((esk_encoding)count); count++)
        names[count] = esk_encoding_name((esk_encoding)count);
    TRY(choose_name(text, "encoding", names, count, "'esker bake --help' lists them", &choice, error));
    *encoding = (esk_encoding)choice;
    return ESK_OK;
}

esk_status read_output(cli_call *call, char *text, esk_error *error) {
    // A path such as out/seed=3.png or C:\seed=3.png has no layer in it, and ./ makes any path one of those.
    const size_t length = strcspn(text, "=/\\");
    esk_output output = {.path = text};
    if (text[length] == '=' && length > 0) {
        text[length] = '\0';
        output.path = text + length + 1;
        char *colon = strchr(text, ':');
        if (colon) {
            *colon = '\0';
            TRY(find_encoding(colon + 1, &output.encoding, error));
        }
        output.layer = *text ? text : NULL;
    }
    if (output.path[0] == '\0')
        return REFUSE(error, "the file name is empty");
    call->outputs[call->output_count++] = output;
    return ESK_OK;
}

esk_status read_target(cli_call *call, char *text, esk_error *error) {
    const char *names[32];
    size_t count = 0, choice;
    for (; count < COUNT(names) && esk_target_name((esk_target)(count + 1)); count++)
        names[count] = esk_target_name((esk_target)(count + 1));
    TRY(choose_name(text, "target", names, count,
                    "they are unreal, unity, godot, blender, gazebo, mujoco, tiled and qgis", &choice, error));
    call->target = (esk_target)(choice + 1);
    return ESK_OK;
}

// NOLINTNEXTLINE(readability-non-const-parameter): every reader has one signature.
esk_status read_expression(cli_call *call, char *text, esk_error *error) {
    if (call->expression)
        return REFUSE(error, "it is given twice; put the whole recipe in one, with line breaks between its lines");
    call->expression = text;
    return ESK_OK;
}

esk_status read_style(cli_call *call, char *text, esk_error *error) {
    call->style = trim(text);
    return call->style[0] == '\0' ? REFUSE(error, "the name is empty") : ESK_OK;
}

esk_status read_layer(cli_call *call, char *text, esk_error *error) {
    call->layers = resize(call->layers, call->layer_count + 1, sizeof *call->layers);
    call->layer = call->layers[call->layer_count++] = trim(text);
    return call->layer[0] == '\0' ? REFUSE(error, "the name is empty") : ESK_OK;
}

bool read_sides(const char *text, size_t most, int *sides) {
    for (size_t count = 0; count < most; count++, text++) {
        uint64_t side;
        if (!take_whole_number(&text, ESK_MAX_FILE_SIDE, &side) || side == 0)
            return false;
        sides[count] = sides[count == 0 ? 1 : count] = (int)side;
        if (*text != 'x' && *text != 'X')
            return *text == '\0';
    }
    return false;
}

esk_status read_size(cli_call *call, char *text, esk_error *error) {
    int sides[3] = {0};
    if (!read_sides(text, COUNT(sides), sides))
        return REFUSE(error, "'%.200s' is not N, WxH or WxHxD, in whole numbers from 1 to the limit of %d", text,
                      ESK_MAX_FILE_SIDE);
    call->window.nx = sides[0], call->window.ny = sides[1], call->window.nz = sides[2];
    return ESK_OK;
}

esk_status read_step(cli_call *call, char *text, esk_error *error) {
    return read_above_zero(text, ESK_UNIT_LENGTH, &call->window.step, error);
}

esk_status read_origin(cli_call *call, char *text, esk_error *error) {
    size_t count;
    TRY(read_numbers(text, ESK_UNIT_LENGTH, 2, 3, "X,Y or X,Y,Z", call->window.origin, &count, error));
    call->window.origin_axes = (int)count;
    return ESK_OK;
}

esk_status read_detail(cli_call *call, char *text, esk_error *error) {
    TRY(esk_parse_number(text, ESK_UNIT_LENGTH, &call->detail, error));
    if (call->detail < 0)
        return REFUSE(error, "'%.200s' is below 0", text);
    return ESK_OK;
}

esk_status read_range(cli_call *call, char *text, esk_error *error) {
    double ends[2] = {0};
    size_t count;
    TRY(read_numbers(text, ESK_UNIT_ANY, 2, 2, "LO,HI", ends, &count, error));
    if (!(ends[0] < ends[1]))
        return REFUSE(error, "the low end, %g, is not below the high end, %g", ends[0], ends[1]);
    call->range = (esk_interval){ends[0], ends[1]};
    return ESK_OK;
}

esk_status read_encoding(cli_call *call, char *text, esk_error *error) {
    return find_encoding(text, &call->encoding, error);
}

esk_status read_tiles(cli_call *call, char *text, esk_error *error) {
    int sides[2];
    if (!read_sides(text, COUNT(sides), sides))
        return REFUSE(error, "'%.200s' is not N or CxR, the number of tiles a side", text);
    call->tiling.columns = sides[0], call->tiling.rows = sides[1];
    return ESK_OK;
}

esk_status read_crs(cli_call *call, char *text, esk_error *error) {
    static const char authority[] = "EPSG:";
    const char *digits = text + (strncasecmp(text, authority, strlen(authority)) == 0 ? strlen(authority) : 0);
    uint64_t code;
    if (read_whole_number(digits, INT32_MAX, &code, error) != ESK_OK || code == 0)
        return REFUSE(error, "'%.200s' is not EPSG: and a code, such as EPSG:32633", text);
    call->place.epsg = (int)code;
    return ESK_OK;
}

esk_status read_offset(cli_call *call, char *text, esk_error *error) {
    double offset[2] = {0};
    size_t count;
    TRY(read_numbers(text, ESK_UNIT_LENGTH, 2, 2, "EASTING,NORTHING", offset, &count, error));
    call->place.easting = offset[0], call->place.northing = offset[1];
    return ESK_OK;
}

esk_status read_contours(cli_call *call, char *text, esk_error *error) {
    call->contour_interval = 0;
    if (strcasecmp(text, "auto") == 0)
        return ESK_OK;
    if (esk_parse_number(text, ESK_UNIT_ANY, &call->contour_interval, NULL) != ESK_OK || !(call->contour_interval > 0))
        return REFUSE(error, "'%.200s' is neither an interval above 0, such as 50m, nor auto", text);
    return ESK_OK;
}

esk_status read_path(const char *text, const char **path, esk_error *error) {
    *path = text;
    return text[0] == '\0' ? REFUSE(error, "the path is empty") : ESK_OK;
}

esk_status read_title(cli_call *call, char *text, esk_error *error) {
    call->title = trim(text);
    return call->title[0] == '\0' ? REFUSE(error, "the title is empty") : ESK_OK;
}

esk_status read_font(cli_call *call, char *text, esk_error *error) {
    return read_path(text, &call->font, error);
}

esk_status read_edits(cli_call *call, char *text, esk_error *error) {
    return read_path(text, &call->edits_file, error);
}

esk_status read_cache(cli_call *call, char *text, esk_error *error) {
    const path_kind kind = look_at(text).kind;
    if (kind != FILE_IS_MISSING && kind != FILE_IS_FOLDER)
        return REFUSE(error, "'%.200s' is not a folder", text);
    return read_path(text, &call->cache_folder, error);
}

esk_status read_byte_size(const char *text, size_t *size, esk_error *error) {
    static const struct {
        const char *name;
        double bytes;
    } units[] = {{"B", 1},      {"kB", 1e3},   {"MB", 1e6},     {"GB", 1e9},     {"TB", 1e12},    {"K", 0x1p10},
                 {"M", 0x1p20}, {"G", 0x1p30}, {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30}, {"TiB", 0x1p40}};
    char *unit;
    const double count = strtod(text, &unit);
    for (size_t n = 0; n < COUNT(units); n++) {
        const double bytes = count * units[n].bytes;
        if (strcasecmp(unit + (*unit == ' '), units[n].name) == 0 && bytes >= 1 && bytes < (double)SIZE_MAX) {
            *size = (size_t)bytes;
            return ESK_OK;
        }
    }
    return REFUSE(error, "'%.200s' is not a size above 0 with its unit, such as 500MB or 2GiB", text);
}

esk_status read_cache_limit(cli_call *call, char *text, esk_error *error) {
    return read_byte_size(text, &call->world_options.cache_limit, error);
}

esk_status read_index(cli_call *call, char *text, esk_error *error) {
    return read_path(text, &call->index, error);
}

static bool take_seed_run(const char **text, esk_seed_run *run) {
    if (!take_whole_number(text, UINT64_MAX, &run->first))
        return false;
    run->last = run->first;
    if (strncmp(*text, "..", 2) != 0)
        return true;
    *text += 2;
    return take_whole_number(text, UINT64_MAX, &run->last) && run->first <= run->last;
}

// NOLINTNEXTLINE(readability-non-const-parameter): every reader has one signature.
esk_status read_seed(cli_call *call, char *text, esk_error *error) {
    call->seeds = resize(call->seeds, strlen(text) / 2 + 1, sizeof *call->seeds);
    call->seed_run_count = 0;
    for (const char *rest = text; take_seed_run(&rest, &call->seeds[call->seed_run_count]); rest += strspn(rest, " ")) {
        call->seed_run_count++;
        call->world_options.has_seed = true, call->world_options.seed = call->seeds[0].first;
        if (*rest == '\0')
            return ESK_OK;
        if (*rest++ != ',')
            break;
    }
    return REFUSE(error, "'%.200s' is not a whole number from 0 to %" PRIu64 ", or several as in 1..500,777", text,
                  UINT64_MAX);
}

esk_status read_set(cli_call *call, char *text, esk_error *error) {
    char *equals = strchr(text, '=');
    if (!equals || equals == text)
        return REFUSE(error, "'%.200s' is not NAME=VALUE", text);
    *equals = '\0';
    call->overrides[call->world_options.override_count++] = (esk_override){trim(text), trim(equals + 1)};
    return ESK_OK;
}

esk_status read_threads(cli_call *call, char *text, esk_error *error) {
    uint64_t count;
    TRY(read_whole_number(text, ESK_MAX_THREADS, &count, error));
    call->world_options.threads = (int)count;
    return ESK_OK;
}

esk_status read_simd(cli_call *call, char *text, esk_error *error) {
    const char *names[16];
    size_t count = 0, choice;
    for (; count < COUNT(names) && esk_simd_name((esk_simd)count); count++)
        names[count] = esk_simd_name((esk_simd)count);
    TRY(choose_name(text, "instruction set", names, count, "they are scalar, sse2, avx2, avx512 and neon", &choice,
                    error));
    call->world_options.simd = (esk_simd)choice;
    return ESK_OK;
}
