#include "formats/files.h"

#include <sys/stat.h>

TEST(vector_tiles_that_list_no_layers_are_refused_as_damaged) {
    assert_int_equal(mkdir("part", 0777) | mkdir("part/0", 0777) | mkdir("part/0/0", 0777), 0);
    write_file("part/0/0/0.pbf", "");
    write_file("part/tiles.json", "{\"format\": \"pbf\", \"minzoom\": 0, \"maxzoom\": 0,"
                                  " \"esker\": {\"version\": 1, \"identity\": \"a\", \"metres\": [0, 0, 9, 9]}}");
    esk_error error;
    assert_int_equal(esk_merge_tiles((const char *const[]){"part"}, 1, "a.mbtiles", NULL, NULL, &error),
                     ESK_ERROR_READ);
    assert_contains(error.message, "the description of the tiles in 'part' is damaged");
    assert_folder_holds("part ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(vector_tiles_that_list_no_layers_are_refused_as_damaged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
