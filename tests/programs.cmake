# The tests of libesker-io and of the command line. Those labelled `check` are slow, or need an outside judge.

add_library(test-files STATIC formats/files.c)
target_link_libraries(test-files PUBLIC test-support esker-io)
target_compile_definitions(test-files PUBLIC _GNU_SOURCE _FILE_OFFSET_BITS=64)
esker_tests(formats test-files ${compression_LDFLAGS})
esker_tests(export test-files)

# Output files again, as they work on a disk that has no files without names.
add_executable(formats.output_file_named formats/test_output_file.c ${PROJECT_SOURCE_DIR}/src/formats/output_file.c)
target_compile_definitions(formats.output_file_named PRIVATE ESK_NO_UNNAMED_FILES)
target_link_libraries(formats.output_file_named PRIVATE test-files)
set_target_properties(formats.output_file_named PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME formats.output_file_named COMMAND formats.output_file_named)

# The system's Python comes first: it is the one that has the system's NumPy and Pillow.
find_program(ESKER_PYTHON python3 HINTS /usr/bin REQUIRED)
file(GLOB cli_tests CONFIGURE_DEPENDS cli/test_*.py cli/check_*.py)
foreach(script IN LISTS cli_tests)
  string(REGEX REPLACE ".*/(test|check)_(.*)\\.py" "cli.\\2" name ${script})
  add_test(NAME ${name} COMMAND ${ESKER_PYTHON} -B ${script})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT ESKER=$<TARGET_FILE:esker-cli>)
  if(script MATCHES "/check_[^/]*$")
    set_tests_properties(${name} PROPERTIES LABELS check)
  endif()
endforeach()

# Labelled `long` because Python cannot load a sanitized library.
if(TARGET esker-python)
  file(GLOB python_tests CONFIGURE_DEPENDS python/test_*.py promises/test_*.py)
  foreach(script IN LISTS python_tests)
    string(REGEX REPLACE ".*/(.*)/test_(.*)\\.py" "\\1.\\2" name ${script})
    add_test(NAME ${name} COMMAND ${ESKER_PYTHON} -B ${script})
    set_tests_properties(${name} PROPERTIES LABELS long TIMEOUT 300 ENVIRONMENT
                         "ESKER=$<TARGET_FILE:esker-cli>;PYTHONPATH=${PROJECT_BINARY_DIR}/python;CC=${CMAKE_C_COMPILER}")
  endforeach()
  set_property(TEST promises.surfaces APPEND PROPERTY ENVIRONMENT ESKER_LIBRARY=$<TARGET_FILE:esker-shared>)
endif()

if(NOT ESKER_SERVER)
  set_tests_properties(cli.serve cli.load cli.page PROPERTIES DISABLED ON)
endif()
if(NOT ESKER_MPI)
  set_tests_properties(cli.mpi PROPERTIES DISABLED ON)
endif()

if(ESKER_VIEWER)
  add_test(NAME view.window COMMAND ${ESKER_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/view/check_window.py)
  set_tests_properties(view.window PROPERTIES ENVIRONMENT ESKER=$<TARGET_FILE:esker-cli> LABELS check)
  add_test(NAME view.served COMMAND ${ESKER_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/view/check_served.py)
  set_tests_properties(view.served PROPERTIES ENVIRONMENT ESKER=$<TARGET_FILE:esker-cli> LABELS check)
  include(view/scene.cmake)
endif()


if(ESKER_JUDGES)
  pkg_check_modules(bullet REQUIRED IMPORTED_TARGET bullet-float64)
  enable_language(CXX)
  add_executable(collide.bullet collide/check_bullet.c collide/bullet_judge.cpp)
  target_link_libraries(collide.bullet PRIVATE test-support PkgConfig::bullet)
  set_target_properties(collide.bullet PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME collide.bullet COMMAND collide.bullet)
  set_tests_properties(collide.bullet PROPERTIES LABELS check)
endif()

add_executable(survey-floats land/survey_floats.c)
target_link_libraries(survey-floats PRIVATE test-support)
set_target_properties(survey-floats PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set_property(TEST cli.realism APPEND PROPERTY ENVIRONMENT ESKER_SURVEY=$<TARGET_FILE:survey-floats>)
set_property(TEST cli.mesh_judges APPEND PROPERTY ENVIRONMENT NODE_PATH=${PROJECT_BINARY_DIR}/judges/node_modules)

set_tests_properties(cli.manuals cli.edits cli.tutorials PROPERTIES LABELS long)

add_library(refusing-malloc MODULE cli/refusing_malloc.c)
set_property(TEST cli.no_memory APPEND PROPERTY ENVIRONMENT REFUSING_MALLOC=$<TARGET_FILE:refusing-malloc>)
