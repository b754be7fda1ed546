# The table of pinned hashes. With BUILD_SHARED_LIBS it tests the shared library.

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(pins ${sources} ../support/stand_ins.c)
target_include_directories(pins PRIVATE ..)
target_link_libraries(pins PRIVATE esker::esker m)
add_test(NAME pins COMMAND pins op/ keyword/ noise/ mesh/ collision/ scene/ dungeon/)
add_test(NAME pins.scalar COMMAND pins --simd scalar noise/ mesh/ collision/ scene/)
add_test(NAME pins.presets COMMAND pins preset/ land/)
set_tests_properties(pins.presets PROPERTIES LABELS long)
