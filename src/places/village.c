// The story of a village, and the customs of each kind.
#include "places/village_parts.h"

#define PEOPLE_A_HOUSE 5.0
#define MOST_VILLAGE_HOUSES 600

/// With no population to go by, a site has one house for this many square metres.
#define LAND_A_HOUSE 3600.0

// clang-format off
static const esk_customs village_customs[] = {
    [ESK_STYLE_FARMING] = {
        .weights = {[ESK_BY_COMPANY] = 1.2, [ESK_BY_WORSHIP] = 3, [ESK_BY_ACCESS] = 2, [ESK_BY_SLOPE] = 1.5,
                    [ESK_BY_WATER] = 0.3, [ESK_BY_SUN] = 0.3},
        .spread = 17, .steepest = 0.35, .pioneers = 0.12, .block = 36, .fork = 0.8,
        .setback = {1.2, 6}, .spacing = {1.8, 12}, .length = {9, 14}, .depth = {6, 7.5},
        .gable_ends = 0.25, .upper_storeys = 0.5, .wings = 0.5, .barns = 0.45,
        .yard_depth = 22, .tilled = 0.2, .farmed = 1, .street = ESK_PAVING_EARTH, .lane = ESK_PAVING_EARTH},
    [ESK_STYLE_FISHING] = {
        .weights = {[ESK_BY_COMPANY] = 1, [ESK_BY_WORSHIP] = 1.5, [ESK_BY_ACCESS] = 2, [ESK_BY_SLOPE] = 0.5,
                    [ESK_BY_WATER] = 4},
        .spread = 16, .steepest = 0.45, .pioneers = 0.14, .block = 25, .fork = 0.7,
        .setback = {0.9, 2.5}, .spacing = {1.2, 5}, .length = {7.5, 10.5}, .depth = {5.2, 6.5},
        .gable_ends = 0.6, .upper_storeys = 0.55, .wings = 0.1, .barns = 0,
        .yard_depth = 8, .tilled = 0.08, .farmed = 0.6, .street = ESK_PAVING_COBBLES, .lane = ESK_PAVING_EARTH},
    [ESK_STYLE_MOUNTAIN] = {
        .weights = {[ESK_BY_COMPANY] = 2, [ESK_BY_WORSHIP] = 2.5, [ESK_BY_ACCESS] = 2, [ESK_BY_SLOPE] = 1,
                    [ESK_BY_SUN] = 1.2},
        .spread = 16, .steepest = 0.62, .pioneers = 0.12, .block = 24, .fork = 0.5,
        .setback = {1.2, 2.5}, .spacing = {2.5, 9}, .length = {9, 12}, .depth = {7, 8.5},
        .gable_ends = 0.7, .upper_storeys = 0.8, .wings = 0, .barns = 0.3,
        .yard_depth = 9, .tilled = 0.12, .farmed = 0.75, .street = ESK_PAVING_COBBLES, .lane = ESK_PAVING_EARTH},
    [ESK_STYLE_FORTIFIED] = {
        .weights = {[ESK_BY_COMPANY] = 1.5, [ESK_BY_WORSHIP] = 2, [ESK_BY_ACCESS] = 2, [ESK_BY_SLOPE] = 0.5,
                    [ESK_BY_DOMINATION] = 2},
        .spread = 8.6, .steepest = 0.5, .pioneers = 0.15, .block = 20, .fork = 0.75,
        .setback = {0.8, 1}, .spacing = {0.3, 0.8}, .length = {7.5, 10.5}, .depth = {5.5, 7},
        .gable_ends = 0.55, .upper_storeys = 1, .wings = 0.15, .barns = 0,
        .yard_depth = 7, .tilled = 0.2, .farmed = 0.9, .street = ESK_PAVING_COBBLES, .lane = ESK_PAVING_COBBLES},
};
// clang-format on

static void choose_customs(esk_village *village, esk_village_brief brief) {
    const esk_site *site = village->site;
    const int kind = brief.kind >= 0 ? brief.kind : site->kind;
    village->kind = kind >= 0 ? (esk_style)kind : esk_kind_for_land(village);
    village->customs = &village_customs[village->kind];
    const double suited =
        site->population >= 0 ? site->population / PEOPLE_A_HOUSE : ESK_PI * site->radius * site->radius / LAND_A_HOUSE;
    village->houses_wanted = brief.houses > 0 ? brief.houses : (int)esk_clamp(suited, 4, MOST_VILLAGE_HOUSES);
    village->core = ESK_MIN(village->customs->spread * sqrt(village->houses_wanted + 12), 0.8 * site->radius);
    village->grade = brief.grade;
}

/// Each stands end on to the road, by the square.
static esk_status build_landmarks(esk_village *village) {
    const double scale = esk_clamp(0.6 + village->houses_wanted / 150.0, 0.7, 1.15);
    const esk_frontage keep = {ESK_BUILDING_KEEP, 15 * scale, 15 * scale, .setback = 3, .spacing = 3};
    const esk_frontage church = {ESK_BUILDING_CHURCH, 9 * scale, 23 * scale, .setback = 4, .spacing = 4};
    bool is_built = true;
    if (village->kind == ESK_STYLE_FORTIFIED)
        ESK_TRY(esk_build_near(village, village->heart, village->core / 2, &keep, &is_built));
    if (village->houses_wanted >= 16)
        ESK_TRY(esk_build_near(village, village->heart, village->core, &church, &is_built));
    return ESK_OK;
}

static bool has_a_house(const esk_village *village) {
    for (size_t n = 0; n < village->buildings.count; n++)
        if (village->buildings.items[n].kind == ESK_BUILDING_HOUSE)
            return true;
    return false;
}

esk_status esk_lay_out_village(const esk_site *site, esk_village_brief brief, esk_layout *layout) {
    esk_village village = {
        .site = site, .layout = layout, .arena = layout->arena, .error = layout->error, .dice.key = site->key};
    ESK_TRY(esk_read_village_land(&village));
    ESK_TRY(esk_begin_things(&village));
    ESK_TRY(esk_add_given_roads(&village));
    choose_customs(&village, brief);
    int32_t centre = -1;
    if (esk_find_heart(&village))
        ESK_TRY(esk_lay_first_streets(&village, &centre));
    if (centre < 0)
        return ESK_OK;

    if (village.kind == ESK_STYLE_FISHING)
        ESK_TRY(esk_build_harbour(&village));
    else
        ESK_TRY(esk_lay_village_square(&village, centre));
    if (village.kind == ESK_STYLE_FORTIFIED)
        ESK_TRY(esk_build_ramparts(&village));
    ESK_TRY(build_landmarks(&village));
    ESK_TRY(esk_grow_village(&village));
    if (!has_a_house(&village)) {
        layout->sets[ESK_LAYOUT_PLOTS].count = 0;
        return ESK_OK;
    }

    ESK_TRY(esk_lay_village_roads(&village));
    ESK_TRY(esk_lay_village_buildings(&village));
    return esk_lay_village_parcels(&village);
}
