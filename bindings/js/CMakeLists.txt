# The npm package, in package/ of the build folder, and the playground that uses it, in playground/.

file(GLOB bridge_sources CONFIGURE_DEPENDS wasm/*.c)
add_executable(esker-js ${bridge_sources})
target_link_libraries(esker-js PRIVATE esker::esker)
# Within 2 GiB, every address is a positive number to JavaScript.
target_link_options(esker-js PRIVATE -mexec-model=reactor LINKER:--export=malloc,--export=free
                    LINKER:--max-memory=2147483648 $<$<CONFIG:Release>:LINKER:--strip-all>)
set_target_properties(esker-js PROPERTIES OUTPUT_NAME esker)

configure_file(package.json.in package.json @ONLY)

# The module has parts of the C library in it, whose notices go with it.
find_file(ESKER_WASI_NOTICES copyright PATHS /usr/share/doc/wasi-libc NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH REQUIRED
          DOC "The licences of wasi-libc")

set(package ${PROJECT_BINARY_DIR}/package)
set(playground ${PROJECT_BINARY_DIR}/playground)
add_custom_target(
  web ALL
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${package} ${playground}
  COMMAND ${CMAKE_COMMAND} -E copy_directory src ${package}/src
  COMMAND ${CMAKE_COMMAND} -E copy_directory types ${package}/types
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:esker-js> ${CMAKE_CURRENT_BINARY_DIR}/package.json README.md
          ${PROJECT_SOURCE_DIR}/LICENSE ${package}
  COMMAND ${CMAKE_COMMAND} -E copy ${ESKER_WASI_NOTICES} ${package}/NOTICES
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/apps/playground ${playground}
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${package} ${playground}/esker
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMENT "Gathering the npm package and the playground"
  VERBATIM)
