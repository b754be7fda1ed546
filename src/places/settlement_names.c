// Names in the English manner: a stem, and an ending that says what sort of place it is.
#include "places/settlement_ground.h"

#include "base/hash.h"
#include "base/maths.h"

#include <stdio.h>
#include <string.h>

static const char *const name_stems[] = {
    "Ashen",   "Alder",  "Amber",  "Apple",  "Aspen",  "Barley", "Bram",   "Birch",  "Black",  "Bracken", "Briar",
    "Bright",  "Broad",  "Buck",   "Calder", "Cam",    "Chal",   "Cherry", "Clay",   "Clover", "Cold",    "Copper",
    "Corn",    "Crane",  "Crow",   "Dar",    "Deep",   "Dove",   "Dun",    "Eagle",  "Elder",  "Elm",     "Ember",
    "Even",    "Fair",   "Fallow", "Farn",   "Fern",   "Flax",   "Flint",  "Fox",    "Frost",  "Glim",    "Gold",
    "Gorse",   "Green",  "Grey",   "Hallow", "Hare",   "Hart",   "Hawk",   "Hay",    "Hazel",  "Heather", "Heron",
    "Holly",   "Honey",  "Iron",   "Ivy",    "Ken",    "Kings",  "Lang",   "Larch",  "Lark",   "Linden",  "Long",
    "Lyn",     "Maple",  "Marl",   "Mel",    "Merry",  "Mill",   "Moss",   "Nettle", "New",    "Oak",     "Otter",
    "Pen",     "Pine",   "Queens", "Raven",  "Red",    "Reed",   "Rook",   "Rose",   "Rowan",  "Rush",    "Rye",
    "Sal",     "Sedge",  "Shel",   "Silver", "Sorrel", "Star",   "Stone",  "Summer", "Swan",   "Tam",     "Teal",
    "Thistle", "Thorn",  "Tor",    "Wal",    "Wen",    "Wheat",  "Whit",   "Willow", "Wind",   "Winter",  "Wolf",
    "Wren",    "Yarrow", "Yew"};
_Static_assert(ESK_COUNT(name_stems) == ESK_NAME_SLOTS, "a stem for each slot, whose number is prime");

enum { NAME_ENDINGS = 8, ENDINGS_BY_WATER = ESK_STYLE_FORTIFIED + 1, ENDINGS_OF_TOWNS };

static const char *const name_endings[][NAME_ENDINGS] = {
    [ESK_STYLE_FARMING] = {"field", "ley", "stead", "thorpe", "cote", "ham", "by", "worth"},
    [ESK_STYLE_FISHING] = {"haven", "wick", "strand", "ness", "hythe", "cove", "shore", " Quay"},
    [ESK_STYLE_MOUNTAIN] = {"fell", "crag", "dale", "combe", "ridge", "cliff", "garth", " Edge"},
    [ESK_STYLE_FORTIFIED] = {"bury", "gate", "hold", "wall", "guard", "watch", "burgh", " Keep"},
    [ENDINGS_BY_WATER] = {"ford", "brook", "bourne", "beck", "well", "bridge", "mead", "water"},
    [ENDINGS_OF_TOWNS] = {"ton", "minster", "chester", "borough", "stow", "mark", " Market", " Cross"},
};

/// Whether they would name a well-known place in somebody's fiction.
static bool is_name_taken(const char *stem, const char *ending) {
    static const char *const taken[][2] = {{"Winter", "fell"}, {"Winter", "hold"}, {"Frost", "fell"},
                                           {"Red", "wall"},    {"Dun", "wall"},    {"Bright", "wall"}};
    for (size_t n = 0; n < ESK_COUNT(taken); n++)
        if (strcmp(stem, taken[n][0]) == 0 && strcmp(ending, taken[n][1]) == 0)
            return true;
    return false;
}

/// A doubled letter where the two meet is hard to read, as is an h that makes another sound of the letter before.
static bool reads_well(const char *stem, const char *ending) {
    const char last = stem[strlen(stem) - 1];
    return last != ending[0] && !(ending[0] == 'h' && strchr("cpst", last)) && !(ending[0] == 's' && last == 'h') &&
           !(ending[0] == ' ' && strlen(stem) < 4) && strncmp(stem + 1, ending + 1, 2) != 0;
}

void esk_name_settlement(uint64_t dialect, esk_name_slot slot, uint64_t key, esk_rank rank,
                         const esk_site_setting *setting, char name[ESK_NAME_ROOM]) {
    const uint64_t stride = 1 + esk_draw(dialect, 0) % (ESK_NAME_SLOTS - 1);
    const char *stem = name_stems[(slot.stem * stride + esk_draw(dialect, 1) % ESK_NAME_SLOTS) % ESK_NAME_SLOTS];
    int sort = (int)setting->kind;
    if (sort == ESK_STYLE_FARMING && rank >= ESK_RANK_TOWN)
        sort = ENDINGS_OF_TOWNS;
    else if (sort == ESK_STYLE_FARMING && setting->has_water && esk_draw(key, 0) % 3 > 0)
        sort = ENDINGS_BY_WATER;
    const char *endings[NAME_ENDINGS];
    int64_t count = 0;
    for (int n = 0; n < NAME_ENDINGS; n++)
        if (reads_well(stem, name_endings[sort][n]) && !is_name_taken(stem, name_endings[sort][n]))
            endings[count++] = name_endings[sort][n];
    const int64_t turn = slot.ending + (int64_t)(esk_draw(dialect, 2 + slot.stem) % NAME_ENDINGS);
    (void)snprintf(name, ESK_NAME_ROOM, "%s%s", stem,
                   count > 0 ? endings[turn - count * esk_floor_divide(turn, count)] : "");
}
