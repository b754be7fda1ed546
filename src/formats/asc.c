// .asc: Esri's ASCII grid. Each sample is the centre of a cell, and has enough digits to restore its float.
#include "formats/raster.h"
#include "formats/text.h"
#include "world/world.h"

#include <float.h>
#include <math.h>
#include <string.h>

/// About the lowest float. The customary -9999 is a depth that a world may well have.
#define ASC_NO_DATA (-3.4e38)

/// Rows are spelt in runs of this many samples, several runs at once.
#define ASC_RUN_SAMPLES 4096
#define ASC_RUNS 32
#define ASC_SAMPLE_BYTES sizeof "-1.23456789e-38"

typedef struct asc_writer {
    const esk_raster *raster;
    size_t first_sample, end_sample; ///< Of the runs in hand, counted through the strip from the north.
    char text[ASC_RUNS][ASC_RUN_SAMPLES * ASC_SAMPLE_BYTES];
    size_t sizes[ASC_RUNS];
} asc_writer;

static esk_status begin_asc(esk_raster *raster, esk_arena *arena, esk_error *error) {
    asc_writer *writer;
    ESK_TAKE(writer, 1, arena, error);
    writer->raster = raster;
    raster->state = writer;

    const esk_grid *window = raster->window;
    const esk_vertex origin = esk_window_origin(window);
    esk_text header = {.arena = arena, .error = error};
    esk_say(&header, "ncols %d\nnrows %d\nxllcorner %s\nyllcorner %s\n", window->nx, window->ny,
            esk_decimal_of(raster->place.easting + origin.x - window->step / 2).text,
            esk_decimal_of(raster->place.northing + origin.y - esk_row_step(window) / 2).text);
    if (window->y_step > 0) // As GDAL writes it.
        esk_say(&header, "dx %s\ndy %s\n", esk_decimal_of(window->step).text, esk_decimal_of(window->y_step).text);
    else
        esk_say(&header, "cellsize %s\n", esk_decimal_of(window->step).text);
    esk_say(&header, "NODATA_value %s\n", esk_decimal_to(ASC_NO_DATA, FLT_DECIMAL_DIG).text);
    return esk_flush_text(&header, raster->file);
}

/// Nine significant digits, many times as fast as printf. No float is near enough below a power of ten to round up
/// to it. Returns the end of the text.
static char *spell_sample(char *end, float value) {
    double digits = fabs((double)value);
    if (!(digits >= 1 && digits < 1e9)) {
        const esk_decimal spelt = esk_decimal_to(isfinite(value) ? value : ASC_NO_DATA, FLT_DECIMAL_DIG);
        const size_t length = strlen(spelt.text);
        return (char *)memcpy(end, spelt.text, length + 1) + length;
    }
    int whole = FLT_DECIMAL_DIG;
    for (; digits < 1e8; whole--)
        digits *= 10; // Exact: 24 bits and eight factors of 5 fit in a double.
    if (value < 0)
        *end++ = '-';
    uint32_t rest = (uint32_t)(digits + 0.5);
    for (int n = FLT_DECIMAL_DIG - 1; n >= 0; n--, rest /= 10)
        end[n + (n >= whole)] = (char)('0' + rest % 10);
    end[whole] = '.';
    char *last = end + FLT_DECIMAL_DIG;
    while (*last == '0')
        last--;
    return last + (*last != '.');
}

static esk_status spell_asc_run(void *context, size_t run, int lane, esk_error *error) {
    (void)lane, (void)error;
    asc_writer *writer = context;
    const size_t width = (size_t)writer->raster->window->nx, last_row = (size_t)writer->raster->rows - 1;
    const size_t first = writer->first_sample + run * ASC_RUN_SAMPLES;
    char *end = writer->text[run];
    for (size_t n = first; n < ESK_MIN(first + ASC_RUN_SAMPLES, writer->end_sample); n++) {
        const float value = writer->raster->samples[0][(last_row - n / width) * width + n % width];
        end = spell_sample(end, value);
        *end++ = (n + 1) % width == 0 ? '\n' : ' ';
    }
    writer->sizes[run] = (size_t)(end - writer->text[run]);
    return ESK_OK;
}

static esk_status write_asc_samples(esk_raster *raster, esk_error *error) {
    asc_writer *writer = raster->state;
    const size_t count = (size_t)raster->window->nx * (size_t)raster->rows;
    for (writer->first_sample = 0; writer->first_sample < count; writer->first_sample = writer->end_sample) {
        writer->end_sample = ESK_MIN(writer->first_sample + (size_t)ASC_RUNS * ASC_RUN_SAMPLES, count);
        const size_t runs = (writer->end_sample - writer->first_sample - 1) / ASC_RUN_SAMPLES + 1;
        const esk_loop loop = {.count = runs, .body = spell_asc_run, .context = writer};
        ESK_TRY(esk_run_loop(esk_world_workers(raster->world), &loop, error));
        for (size_t run = 0; run < runs; run++)
            ESK_TRY(esk_output_write(raster->file, writer->text[run], writer->sizes[run], error));
    }
    return ESK_OK;
}

const esk_raster_format esk_asc_format = {
    .extensions = {".asc"},
    .name = "Esri ASCII grid",
    .pixels = ESK_HOLDS(FLOAT32),
    .begin = begin_asc,
    .write_strip = write_asc_samples,
};
