# The Python package, put together in python/esker of the build folder, from where it can be imported as it is.

find_program(ESKER_PYTHON python3 HINTS /usr/bin REQUIRED)
set(package ${PROJECT_BINARY_DIR}/python/esker)

file(GLOB modules CONFIGURE_DEPENDS esker/*.py esker/*.pyi esker/py.typed)
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/esker/*.h glue.h)
add_custom_command(
  OUTPUT ${package}/_c.py
  COMMAND ${CMAKE_COMMAND} -E make_directory ${package}
  COMMAND ${CMAKE_COMMAND} -E copy ${modules} ${package}
  COMMAND ${ESKER_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/write_ctypes.py ${package}/_c.py
  DEPENDS write_ctypes.py ${modules} ${headers}
  VERBATIM)
add_custom_target(esker-python-modules DEPENDS ${package}/_c.py)

# One library with all of both of ours in it, so that the package needs no other file of esker's.
add_library(esker-python MODULE glue.c $<TARGET_OBJECTS:esker> $<TARGET_OBJECTS:esker-io>)
add_dependencies(esker-python esker-python-modules)
target_link_libraries(esker-python PRIVATE esker::io)
target_link_options(esker-python PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-Bsymbolic>) # A host may have another esker.
set_target_properties(esker-python PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package} SUFFIX .so SKIP_BUILD_RPATH ON)
