#include "opinions.h"

#include "columns.h"
#include "lines.h"
#include "option_values.h"
#include "system.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define NO_COLUMN SIZE_MAX

// Lists of words end with NULL.
static const char *const world_words[] = {"seed", "world", "recipe", "file", NULL};
static const char *const rating_words[] = {"rating", "score", "stars", NULL};
static const char *const verdict_words[] = {"choice", "winner", "chosen", "preferred", NULL};
static const char *const lettered_words[2][4] = {{"a", "left", "first", NULL}, {"b", "right", "second", NULL}};
static const char *const ranked_words[2][4] = {{"winner", "chosen", "preferred", NULL},
                                               {"loser", "rejected", "other", NULL}};
static const char *const undecided_words[] = {"",  "tie", "draw", "neither", "both", "=",
                                              "-", "na",  "n/a",  "#n/a",    NULL};

/// The columns that tell of one world.
typedef struct world_columns {
    size_t world;
    size_t values[ESK_MAX_VARIED];
    const char *names[ESK_MAX_VARIED];
    size_t value_count;
} world_columns;

typedef struct opinion_reader {
    const char *path;
    const esk_world *base;
    opinion_table *table;
    line_cutter cutter;
    size_t titles;
    char separator; ///< 0 until the header is found.
    size_t column_count, verdict;
    world_columns sides[2];
    char record[LONGEST_LINE + 1]; ///< A row, whose quoted cells may run over several lines.
} opinion_reader;

static bool is_one_of(const char *word, const char *const *words) {
    while (*words && strcasecmp(word, *words) != 0)
        words++;
    return *words != NULL;
}

/// Whether a heading is `name` with one of `marks` before or after it, as in "seed_a" or "Left seed".
static bool is_marked(const char *heading, const char *name, const char *const *marks) {
    const size_t length = strlen(name), whole = strlen(heading);
    if (whole < length + 2)
        return false;
    if (strncasecmp(heading, name, length) == 0 && strchr("_ -.", heading[length]) &&
        is_one_of(heading + length + 1, marks))
        return true;
    char mark[16];
    (void)snprintf(mark, sizeof mark, "%.*s", (int)(whole - length - 1), heading);
    return strcasecmp(heading + whole - length, name) == 0 && strchr("_ -.", heading[whole - length - 1]) &&
           is_one_of(mark, marks);
}

/// The column headed by one of `names`; or with `marks`, by one of those, alone if `may_be_bare` or on such a name.
static esk_status find_column(const field_list *headings, const char *const *names, const char *const *marks,
                              bool may_be_bare, size_t *found, esk_error *error) {
    *found = NO_COLUMN;
    for (size_t n = 0; n < headings->count; n++) {
        const char *heading = headings->items[n];
        bool fits = marks ? may_be_bare && is_one_of(heading, marks) : is_one_of(heading, names);
        for (const char *const *name = names; marks && *name; name++)
            fits = fits || is_marked(heading, *name, marks);
        if (fits && *found != NO_COLUMN)
            return REFUSE(error, "the columns '%.40s' and '%.40s' both could be meant; rename one",
                          headings->items[*found], heading);
        *found = fits ? n : *found;
    }
    return ESK_OK;
}

static esk_status find_world_columns(const esk_world *base, const field_list *headings, const char *const *marks,
                                     world_columns *side, esk_error *error) {
    *side = (world_columns){0};
    TRY(find_column(headings, world_words, marks, true, &side->world, error));
    const esk_parameter *parameter;
    for (size_t n = 0; (parameter = esk_world_parameter_at(base, n)); n++) {
        const char *const names[] = {parameter->name, NULL};
        size_t found = NO_COLUMN;
        if (!is_one_of(parameter->name, world_words))
            TRY(find_column(headings, names, marks, false, &found, error));
        if (found != NO_COLUMN && side->value_count == ESK_MAX_VARIED)
            return REFUSE(error, "it is past the limit of %d parameters", ESK_MAX_VARIED);
        if (found != NO_COLUMN)
            side->names[side->value_count] = parameter->name, side->values[side->value_count++] = found;
    }
    return ESK_OK;
}

static bool tells_of_a_world(const world_columns *side) {
    return side->world != NO_COLUMN || side->value_count > 0;
}

/// Leaves the separator 0 if the line is no header.
static esk_status read_opinion_header(opinion_reader *reader, field_list *headings, esk_error *error) {
    for (size_t n = 0; n < headings->count; n++) { // "Rating (1-5)" is "Rating".
        headings->items[n][strcspn(headings->items[n], "([")] = '\0';
        headings->items[n] = trim(headings->items[n]);
    }
    world_columns *sides = reader->sides;
    bool is_header = false;
    for (int form = 0; form < 2 && !is_header; form++) {
        for (int n = 0; n < 2; n++)
            TRY(find_world_columns(reader->base, headings, form == 0 ? lettered_words[n] : ranked_words[n], &sides[n],
                                   error));
        reader->verdict = NO_COLUMN;
        if (form == 0)
            TRY(find_column(headings, verdict_words, NULL, false, &reader->verdict, error));
        is_header =
            tells_of_a_world(&sides[0]) && tells_of_a_world(&sides[1]) && (form == 1 || reader->verdict != NO_COLUMN);
    }
    reader->table->has_ratings = !is_header;
    if (!is_header) {
        TRY(find_world_columns(reader->base, headings, NULL, &sides[0], error));
        TRY(find_column(headings, rating_words, NULL, false, &reader->verdict, error));
        is_header = tells_of_a_world(&sides[0]) && reader->verdict != NO_COLUMN;
    }
    // A title such as "Seed rating" is words, and not columns.
    if (is_header && headings->separator != ' ')
        reader->separator = headings->separator, reader->column_count = headings->count;
    return ESK_OK;
}

static char *cell_at(const field_list *cells, size_t index) {
    static char empty[1];
    return index < cells->count ? cells->items[index] : empty;
}

/// Makes a decimal comma a point, and checks that a number is left.
static esk_status read_cell_number(char *cell, double *number, esk_error *error) {
    char *comma = strchr(cell, ',');
    const char *digits = cell + strspn(cell, "+-");
    if (comma && comma - digits <= 3 && *digits != '0' && strspn(comma + 1, "0123456789") == 3 && !strchr(cell, '.'))
        return REFUSE(error, "the comma in '%.40s' could mark thousands or decimals; write it with neither, or a point",
                      cell);
    if (comma && !strchr(cell, '.') && !strchr(comma + 1, ','))
        *comma = '.';
    return esk_parse_number(cell, ESK_UNIT_ANY, number, error);
}

/// A file is looked for beside the table.
static esk_status name_judged_world(const opinion_reader *reader, char *cell, judged_world *world, esk_error *error) {
    char *fraction = cell + strspn(cell, "0123456789");
    if (fraction > cell && (*fraction == '.' || *fraction == ',') && strlen(fraction) <= 3 &&
        !fraction[1 + strspn(fraction + 1, "0")])
        *fraction = '\0';
    if (!*cell)
        return REFUSE(error, "a seed is missing");
    if (!*fraction) {
        world->has_seed = true;
        return read_whole_number(cell, UINT64_MAX, &world->seed, error);
    }
    const int folder = is_from_root(cell) ? 0 : (int)(last_part(reader->path) - reader->path);
    const size_t size = (size_t)folder + strlen(cell) + 1;
    world->file = resize(NULL, size, 1);
    (void)snprintf(world->file, size, "%.*s%s", folder, reader->path, cell);
    if (look_at(world->file).kind != FILE_IS_MISSING)
        return ESK_OK;
    return REFUSE(error, "'%.200s' is neither a seed nor a recipe file%s", cell,
                  fraction > cell ? "; a spreadsheet rounds or groups a long seed unless its column is text" : "");
}

static esk_status read_judged_world(const opinion_reader *reader, const world_columns *side, const field_list *cells,
                                    judged_world *world, esk_error *error) {
    if (side->world != NO_COLUMN)
        TRY(name_judged_world(reader, cell_at(cells, side->world), world, error));
    for (size_t n = 0; n < side->value_count; n++) {
        char *cell = cell_at(cells, side->values[n]);
        double number;
        if (!*cell && world->file)
            continue;
        if (!*cell)
            return REFUSE(error, "%s is empty; give the value that the world had", side->names[n]);
        if (read_cell_number(cell, &number, error) != ESK_OK)
            return locate_failure(error, "%s", side->names[n]);
        world->values[world->value_count++] =
            (esk_override){side->names[n], memcpy(resize(NULL, strlen(cell) + 1, 1), cell, strlen(cell) + 1)};
    }
    return ESK_OK;
}

/// Which of the two was chosen: by its letter, or by its own seed or file.
static esk_status read_verdict(const opinion_reader *reader, const field_list *cells, int *chosen, esk_error *error) {
    const char *verdict = cell_at(cells, reader->verdict);
    const char *const worlds[] = {cell_at(cells, reader->sides[0].world), cell_at(cells, reader->sides[1].world)};
    for (*chosen = 0; *chosen < 2; ++*chosen)
        if (is_one_of(verdict, lettered_words[*chosen]) ||
            (strcmp(verdict, worlds[*chosen]) == 0 && strcmp(worlds[0], worlds[1]) != 0))
            return ESK_OK;
    return REFUSE(error, "the choice is '%.40s', and must be a, b, left, right, tie, or one of the row's two worlds",
                  verdict);
}

static esk_status read_opinion_row(opinion_reader *reader, const field_list *cells, esk_error *error) {
    opinion_table *table = reader->table;
    if (cells->count > reader->column_count)
        return REFUSE(error, "it has %zu cells, and the header %zu%s", cells->count, reader->column_count,
                      reader->separator == ',' ? "; between commas, a decimal comma needs quotes" : "");
    if (reader->verdict != NO_COLUMN && is_one_of(cell_at(cells, reader->verdict), undecided_words)) {
        table->undecided++;
        return ESK_OK;
    }
    if (table->count == ESK_MAX_OPINIONS)
        return REFUSE(error, "it is past the limit of %d rows", ESK_MAX_OPINIONS);
    if ((table->count & (table->count + 1)) == 0)
        table->rows = resize(table->rows, 2 * table->count + 1, sizeof *table->rows);
    opinion_row *row = &table->rows[table->count++];
    *row = (opinion_row){.line = reader->cutter.lines_done + 1};
    int chosen = 0;
    if (table->has_ratings && read_cell_number(cell_at(cells, reader->verdict), &row->rating, error) != ESK_OK)
        return locate_failure(error, "the rating");
    if (!table->has_ratings && reader->verdict != NO_COLUMN)
        TRY(read_verdict(reader, cells, &chosen, error));
    for (int n = 0; n < (table->has_ratings ? 1 : 2); n++)
        TRY(read_judged_world(reader, &reader->sides[n ^ chosen], cells, &row->worlds[n], error));
    return ESK_OK;
}

static esk_status read_opinion_record(opinion_reader *reader, esk_error *error) {
    // Once the separator is known, the others are only text, as in a column of remarks.
    for (char *at = reader->record; reader->separator && (at = strpbrk(at, ";\t|")); at++)
        *at = (char)(*at == reader->separator ? *at : ' ');
    field_list cells;
    TRY(split_fields(reader->record, &cells, error));
    if (cells.count == 0)
        return ESK_OK;
    if (!reader->separator)
        return reader->titles++ > MOST_TITLE_LINES ? ESK_OK : read_opinion_header(reader, &cells, error);
    if (cells.count > 1 && cells.separator != reader->separator)
        return REFUSE(error, "its cells are not parted as the header's are");
    return read_opinion_row(reader, &cells, error);
}

static esk_status take_opinion_line(void *user, char *line, esk_error *error) {
    opinion_reader *reader = user;
    const size_t held = strlen(reader->record);
    // A header may begin with a column of row numbers, headed "#".
    const bool may_be_header = !reader->separator && line[0] == '#' && line[1] && strchr(",;\t", line[1]);
    if (held == 0 && !may_be_header && past_comment_mark(line))
        return ESK_OK;
    if (held + strlen(line) > LONGEST_LINE)
        return REFUSE(error, "line %zu: a quote is not closed", reader->cutter.lines_done + 1);
    memcpy(reader->record + held, line, strlen(line) + 1);
    bool is_quoted = false;
    for (const char *at = reader->record; *at; at++)
        is_quoted ^= *at == '"';
    if (is_quoted)
        return ESK_OK;
    const esk_status status = read_opinion_record(reader, error);
    reader->record[0] = '\0';
    return status == ESK_OK ? ESK_OK : locate_failure(error, "line %zu", reader->cutter.lines_done + 1);
}

static esk_status read_opinion_file(opinion_reader *reader, FILE *file, esk_error *error) {
    uint8_t bytes[4096];
    for (size_t size;
         file && reader->titles <= MOST_TITLE_LINES + 1 && (size = fread(bytes, 1, sizeof bytes, file)) > 0;)
        TRY(cut_lines(&reader->cutter, bytes, size, error));
    if (!file || ferror(file)) {
        set_failure(error, ESK_ERROR_READ, "cannot read it: %s", strerror(errno));
        return ESK_ERROR_READ;
    }
    TRY(end_lines(&reader->cutter, error));
    if (reader->record[0])
        return REFUSE(error, "a quote is not closed, in the row that begins '%.40s'", reader->record);
    if (!reader->separator)
        return REFUSE(error, "it needs a header with the columns seed,rating; or winner,loser; or a,b,choice");
    return ESK_OK;
}

esk_status read_opinions(const char *path, const esk_world *base, opinion_table *table, esk_error *error) {
    *table = (opinion_table){0};
    opinion_reader *reader = memset(resize(NULL, 1, sizeof *reader), 0, sizeof *reader);
    reader->path = path, reader->base = base, reader->table = table;
    reader->cutter.take = take_opinion_line, reader->cutter.user = reader;
    FILE *file = open_to_read(path);
    const esk_status status = read_opinion_file(reader, file, error);
    if (file)
        (void)fclose(file);
    free(reader);
    return status == ESK_OK ? ESK_OK : locate_failure(error, "%.300s", path);
}

void release_opinions(opinion_table *table) {
    for (size_t n = 0; n < 2 * table->count; n++) {
        judged_world *world = &table->rows[n / 2].worlds[n % 2];
        free(world->file);
        for (size_t each = 0; each < world->value_count; each++)
            free((void *)world->values[each].value);
    }
    free(table->rows);
}
