// Reading ESRI's ASCII grid: a header of keys and numbers, and then the samples from the north-west. Text cannot be
// read in parts, so they are held.
#include "base/suggest.h"
#include "formats/stored_raster.h"
#include "formats/words.h"

#include <inttypes.h>
#include <math.h>

/// `dx` and `dy` are GDAL's, for cells that are not square.
enum { NCOLS, NROWS, XLLCORNER, YLLCORNER, XLLCENTER, YLLCENTER, DX, DY, CELLSIZE, NODATA_VALUE, ASC_KEYS };
static const char *const asc_keys[ASC_KEYS] = {"ncols",     "nrows", "xllcorner", "yllcorner", "xllcenter",
                                               "yllcenter", "dx",    "dy",        "cellsize",  "NODATA_value"};

typedef struct asc_header {
    bool has[ASC_KEYS];
    double values[ASC_KEYS];
} asc_header;

static esk_status read_asc_entry(esk_words *words, asc_header *header, esk_error *error) {
    const char *path = words->file->path;
    esk_suggestion suggestion = {.typed = words->word};
    int key = 0;
    for (; key < ASC_KEYS && !esk_same_but_for_case(words->word, asc_keys[key]); key++)
        esk_suggest(&suggestion, asc_keys[key]);
    if (key == ASC_KEYS) {
        esk_set_read_error(error, ESK_ERROR_READ, path, "line %zu has '%.40s', which is no key of an ASCII grid",
                           words->line, words->word);
        if (suggestion.best)
            esk_error_append(error, "; did you mean '%s'?", suggestion.best);
        return ESK_ERROR_READ;
    }
    if (header->has[key])
        return ESK_UNREADABLE(error, path, "line %zu gives '%s' a second time", words->line, asc_keys[key]);
    ESK_TRY(esk_next_word(words, error));
    header->has[key] = true;
    if (!esk_word_as_number(words, &header->values[key]))
        return ESK_UNREADABLE(error, path, "line %zu needs a number for '%s', and has '%.40s'", words->line,
                              asc_keys[key], words->word);
    return ESK_OK;
}

/// Leaves the first sample as the present word.
static esk_status read_asc_header(esk_words *words, asc_header *header, esk_error *error) {
    for (;;) {
        double sample;
        ESK_TRY(esk_next_word(words, error));
        if (!words->word[0] || esk_word_as_number(words, &sample) || esk_scan_signed(words->word, &sample) > 0)
            return ESK_OK;
        ESK_TRY(read_asc_entry(words, header, error));
    }
}

static esk_status apply_asc_header(esk_stored_raster *raster, const asc_header *header, esk_error *error) {
    const double *values = header->values;
    for (int axis = 0; axis < 2; axis++) {
        const bool has_own_cell = header->has[DX + axis], has_centre = header->has[XLLCENTER + axis];
        if (!header->has[NCOLS + axis] || !(has_own_cell || header->has[CELLSIZE]))
            return ESK_REFUSE_RASTER(raster, error, "its header has no '%s'",
                                     asc_keys[header->has[NCOLS + axis] ? CELLSIZE : NCOLS + axis]);
        raster->cell[axis] = values[has_own_cell ? DX + axis : CELLSIZE];
        raster->origin[axis] =
            has_centre ? values[XLLCENTER + axis] : values[XLLCORNER + axis] + raster->cell[axis] / 2;
        if (!(raster->cell[axis] > 0))
            return ESK_REFUSE_RASTER(raster, error, "its cells cannot be %g wide", raster->cell[axis]);
    }
    raster->has_nodata = header->has[NODATA_VALUE], raster->nodata = values[NODATA_VALUE];
    raster->form = (esk_number_form){ESK_FLOATING, sizeof(float), false};
    raster->bands = 1;
    return esk_set_raster_size(raster, values[NCOLS], values[NROWS], error);
}

/// Rows may be broken over lines anywhere.
static esk_status read_asc_samples(esk_stored_raster *raster, esk_words *words, esk_error *error) {
    const uint64_t count = esk_stored_pixel_count(raster);
    if (count > raster->file.size / 2)
        return ESK_REFUSE_RASTER(raster, error, "it is cut short: it is too small to hold %d by %d samples",
                                 raster->width, raster->height);
    ESK_TRY(esk_hold_raster(raster, error));
    const uint64_t width = (uint64_t)raster->width;
    float *row;
    ESK_TAKE(row, (size_t)width, &raster->arena, error);
    for (uint64_t n = 0, column = 0; n < count; n++) {
        double number;
        if (!words->word[0])
            return ESK_REFUSE_RASTER(raster, error, "it is cut short: it has %" PRIu64 " of its %d by %d samples", n,
                                     raster->width, raster->height);
        if (!esk_word_as_number(words, &number))
            return ESK_REFUSE_RASTER(raster, error, "line %zu has '%.40s', which is not a number", words->line,
                                     words->word);
        row[column++] = fabs(number) < FLT_MAX ? (float)number : NAN;
        if (column == width) {
            ESK_TRY(
                esk_spool_write(&raster->held, (n + 1 - width) * sizeof *row, row, (size_t)width * sizeof *row, error));
            column = 0;
        }
        ESK_TRY(esk_next_word(words, error));
    }
    if (words->word[0])
        return ESK_REFUSE_RASTER(raster, error, "line %zu has '%.40s' after the last of its %d by %d samples",
                                 words->line, words->word, raster->width, raster->height);
    return esk_check_commas(words, error);
}

esk_status esk_open_asc(esk_stored_raster *raster, esk_error *error) {
    esk_words *words;
    ESK_TAKE(words, 1, &raster->arena, error);
    words->file = &raster->file;
    asc_header header = {0};
    ESK_TRY(read_asc_header(words, &header, error));
    ESK_TRY(apply_asc_header(raster, &header, error));
    ESK_TRY(read_asc_samples(raster, words, error));
    ESK_TRY(esk_read_projection(raster->file.path, &raster->arena, &raster->coordinates, &raster->height_unit, error));
    return esk_recall_place_from_sidecar(raster, error);
}
