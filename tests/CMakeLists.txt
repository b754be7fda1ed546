# Each FOLDER/test_NAME.c is one cmocka program, which CTest knows as FOLDER.NAME.

find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test-support STATIC ${support_sources})
target_include_directories(test-support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(test-support PUBLIC ESKER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test-support PUBLIC esker PkgConfig::cmocka m)

# Adds the tests of one folder; further arguments are libraries that they link.
function(esker_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/test_*.c)
  foreach(source IN LISTS sources)
    string(REGEX REPLACE ".*/test_(.*)\\.c" "${folder}.\\1" name ${source})
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test-support ${ARGN})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    add_test(NAME ${name} COMMAND ${name})
  endforeach()
endfunction()

foreach(folder base kernels geometry recipe graph land places collide ops world scene render search)
  esker_tests(${folder})
endforeach()

# These erode, fly or fit a great deal, which is too slow for the unoptimised and sanitized builds.
set_tests_properties(ops.erode scene.flight scene.lod search.taste PROPERTIES LABELS long)

# Whole countries, and more seeds than the usual tests have time for.
add_test(NAME ops.roads_seeds COMMAND ops.roads 10 1)
add_test(NAME ops.village_seeds COMMAND ops.village 8)
set_tests_properties(ops.country ops.roads_seeds ops.village_seeds PROPERTIES LABELS check)

# Thousands of small worlds, against random search.
set_tests_properties(search.efficiency PROPERTIES LABELS check)

if(ESKER_PROGRAMS)
  include(programs.cmake)
endif()
