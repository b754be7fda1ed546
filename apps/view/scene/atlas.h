// The textures that hold every chunk's painting, each in a slot, and the pages by which a shader finds a place's slot.
#ifndef ESKER_VIEW_ATLAS_H
#define ESKER_VIEW_ATLAS_H

#include "painting.h"
#include "pass.h"

enum { NO_SLOT = -1, PAGES = 32 };

/// Where a chunk's own samples begin in the atlas, and their span, which is 0 for none.
typedef struct atlas_page {
    float u, v, span;
    float source; ///< The chunk's level, plus half of how far it has faded in.
} atlas_page;

/// All zeros is one that has no slots.
typedef struct atlas {
    GLuint colors, shapes, waters, page_texture;
    int cells, slots_a_side;
    list free_slots;
    int levels;
    /// Each level has a square of pages around the observer, which begins at this key.
    int64_t corners[PAGE_LEVELS][2];
    atlas_page pages[PAGE_LEVELS][PAGES][PAGES];
} atlas;

/// Empties every slot, and makes room for what a land's stream is likely to hold.
esk_status atlas_reset(atlas *of, const land *to, esk_error *error);

void atlas_close(atlas *closed);

size_t atlas_bytes(const atlas *of);

/// Returns NO_SLOT if it is full.
int atlas_take_slot(atlas *from);
void atlas_give_slot(atlas *to, int slot);

void atlas_upload(const atlas *to, int slot, const painting *work);

/// Centres the pages on a place, and says whether they have moved, and so have to be written again.
bool atlas_centre(atlas *of, const land *on, double x, double y);

/// To write the pages: clear them, set each chunk that has a slot, fill the gaps from coarser levels, and upload.
void atlas_clear_pages(atlas *of);
void atlas_set_page(atlas *of, esk_chunk_key key, int slot, double fade);
void atlas_fill_pages(atlas *of);
void atlas_upload_pages(const atlas *of);

/// Binds its textures, and tells shaders where the eye is among the pages.
void atlas_bind(const atlas *of, const land *on, const double eye[3], frame_block *block);

#endif
