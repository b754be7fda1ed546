// The names of settlements, over every stem and sort of place.
#include "places/settlement_ground.h"
#include "support/support.h"

#include <string.h>

enum { TURNS = 12, SORTS = 6 };

/// Sorts past the four kinds are a farming town, and a farming village by water.
static void name_in_turn(unsigned stem, int sort, char names[TURNS][ESK_NAME_ROOM]) {
    const esk_site_setting setting = {.kind = sort < 4 ? (esk_style)sort : ESK_STYLE_FARMING, .has_water = sort == 5};
    for (int turn = 0; turn < TURNS; turn++)
        esk_name_settlement(7, (esk_name_slot){stem, turn - 3}, 1, sort == 4 ? ESK_RANK_TOWN : ESK_RANK_VILLAGE,
                            &setting, names[turn]);
}

TEST(no_name_is_famous_in_fiction) {
    int wintry = 0;
    for (int n = 0; n < ESK_NAME_SLOTS * SORTS; n++) {
        char names[TURNS][ESK_NAME_ROOM];
        name_in_turn((unsigned)n / SORTS, n % SORTS, names);
        for (int turn = 0; turn < TURNS; turn++) {
            assert_string_not_equal(names[turn], "Winterfell");
            assert_string_not_equal(names[turn], "Redwall");
            wintry += strncmp(names[turn], "Winter", 6) == 0;
        }
    }
    assert_int_equal(wintry, TURNS * SORTS);
}

TEST(slots_whose_endings_are_up_to_three_apart_have_different_names) {
    for (int n = 0; n < ESK_NAME_SLOTS * SORTS; n++) {
        char names[TURNS][ESK_NAME_ROOM];
        name_in_turn((unsigned)n / SORTS, n % SORTS, names);
        for (int turn = 3; turn < TURNS; turn++)
            for (int back = 1; back <= 3; back++)
                assert_string_not_equal(names[turn], names[turn - back]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_name_is_famous_in_fiction),
        cmocka_unit_test(slots_whose_endings_are_up_to_three_apart_have_different_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
