// A raster as its file has it. A format's reader describes the samples and fetches them; stored_raster.c turns them
// into numbers, census.c finds their range and their voids, and read_raster.c settles what they mean.
#ifndef ESK_FORMATS_STORED_RASTER_H
#define ESK_FORMATS_STORED_RASTER_H

#include "formats/geography.h"
#include "formats/spool.h"

typedef enum esk_number_kind { ESK_UNSIGNED, ESK_SIGNED, ESK_FLOATING } esk_number_kind;

typedef struct esk_number_form {
    esk_number_kind kind;
    int bytes;          ///< 1, 2, 4 or 8.
    bool is_big_endian; ///< Which the machine never is.
} esk_number_form;

typedef struct esk_stored_raster esk_stored_raster;

struct esk_stored_raster {
    esk_input_file file;
    esk_file_request said; ///< By the recipe, or else by a sidecar.
    bool has_sidecar, has_world_file;
    esk_memory memory;
    esk_arena arena;
    esk_notices notices;

    // The rest is the reader's to fill in, and starts zeroed.

    int width, height; ///< See esk_set_raster_size.
    bool starts_in_south;
    esk_number_form form;
    int bands;                  ///< In a pixel, from 1 to 4: one or three of colour, and then perhaps alpha.
    bool alpha_marks_voids;     ///< In a heightmap.
    bool white_is_zero;         ///< In a picture.
    const uint16_t *palette[3]; ///< For a picture of one band: the red, green and blue of each number.
    double full_scale;          ///< The number for white; 0 if that is the greatest that `form` holds.

    bool has_nodata;
    double nodata;
    double scale, offset; ///< Height is number * scale + offset, if `scale` is not 0.
    double height_unit;   ///< Metres in one of its heights; 0 if it does not say.

    double cell[2], origin[2]; ///< In its own coordinates, if `cell` is not 0; `origin` is the south-west sample.
    esk_coordinates coordinates;
    bool is_ours;           ///< Whether it was exported from a world,
    double world_origin[2]; ///< and if so where that world's 0,0 lies in its coordinates.

    /// Writes a window's pixels, with its rows counted in the file's order. Called from several threads at once. NULL
    /// if they lie one after another, in `held` or else in the file from byte `start`.
    esk_status (*fetch)(esk_stored_raster *raster, esk_raster_window window, unsigned char *pixels, esk_error *error);
    int block_width, block_height; ///< What `fetch` decodes at a time.
    esk_spool held;                ///< See esk_hold_raster.
    uint64_t start;
    bool is_by_column; ///< Whether they lie in the file column by column.

    void (*close)(esk_stored_raster *raster); ///< Called even if opening fails. May be NULL.
    void *reader;
};

#define ESK_REFUSE_RASTER(raster, error, ...) ESK_UNREADABLE(error, (raster)->file.path, __VA_ARGS__)

/// Refuses a size that is empty or past the limits, or that differs from one that a sidecar has set.
esk_status esk_set_raster_size(esk_stored_raster *raster, double width, double height, esk_error *error);

/// `steps` are from one column and one row to the next, and `first` is where the file's first sample lies.
esk_status esk_place_raster(esk_stored_raster *raster, const double steps[2], const double first[2], esk_error *error);

#define ESK_TURNED_GRID "its grid is turned from north; gdalwarp can straighten it"

static inline size_t esk_stored_pixel_size(const esk_stored_raster *raster) {
    return (size_t)raster->bands * (size_t)raster->form.bytes;
}

static inline uint64_t esk_stored_pixel_count(const esk_stored_raster *raster) {
    return (uint64_t)raster->width * (uint64_t)raster->height;
}

/// Makes room in `held` for all the pixels, for a format that cannot be read in parts.
esk_status esk_hold_raster(esk_stored_raster *raster, esk_error *error);

/// Refuses a file that does not end where its pixels do, when they lie one after another from `start`.
esk_status esk_check_flat_size(const esk_stored_raster *raster, esk_error *error);

/// The number for white.
double esk_full_scale(const esk_stored_raster *raster);

/// Reads `count` numbers that lie `stride` bytes apart.
void esk_unpack_numbers(esk_number_form form, const unsigned char *bytes, size_t stride, int count, double *numbers);

/// Part of a row, as the numbers of the channel that was asked for. Those that the file marks as void are NaN.
typedef struct esk_number_run {
    int column, row, count; ///< Rows count from the north.
    const double *numbers;
    bool has_color, has_clear; ///< Whether any pixel is not grey, and whether any is wholly transparent.
} esk_number_run;

/// Calls `visit` with each run of a window. Safe from several threads.
esk_status esk_visit_numbers(esk_stored_raster *raster, esk_raster_window window,
                             void (*visit)(void *context, const esk_number_run *run), void *context, esk_error *error);

// The readers.
esk_status esk_open_png(esk_stored_raster *raster, esk_error *error);
esk_status esk_open_tiff(esk_stored_raster *raster, esk_error *error);
esk_status esk_open_exr(esk_stored_raster *raster, esk_error *error);
esk_status esk_open_asc(esk_stored_raster *raster, esk_error *error);
esk_status esk_open_npy(esk_stored_raster *raster, esk_error *error);
esk_status esk_open_hgt(esk_stored_raster *raster, esk_error *error);
esk_status esk_open_raw(esk_stored_raster *raster, esk_error *error);
esk_status esk_open_r16(esk_stored_raster *raster, esk_error *error);
esk_status esk_open_f32(esk_stored_raster *raster, esk_error *error);

/// Reads FILE.json, if it is one of ours, before the file itself.
esk_status esk_read_sidecar(esk_stored_raster *raster, esk_error *error);

/// Places an open raster by the world file and the .prj beside it, if it has the first.
esk_status esk_read_world_file(esk_stored_raster *raster, esk_error *error);

// For a file that says by itself where it lies. These mark it as ours if a sidecar agrees: `text`, or FILE.json.
esk_status esk_recall_description(const char *text, esk_stored_raster *raster, esk_error *error);
esk_status esk_recall_place_from_sidecar(esk_stored_raster *raster, esk_error *error);

#endif
