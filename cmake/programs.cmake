# libesker-io and the command line: the parts that need other libraries.

find_package(PkgConfig REQUIRED)
pkg_check_modules(compression REQUIRED libdeflate zlib)
pkg_check_modules(freetype REQUIRED freetype2)
pkg_check_modules(images REQUIRED libtiff-4>=4.5 libpng OpenEXR>=3.1)
list(FILTER images_LDFLAGS EXCLUDE REGEX "^-l(OpenEXR(Util)?|Iex|IlmThread|Imath)-") # OpenEXRCore alone, which is C.
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(sqlite REQUIRED sqlite3)

esker_sources(io_sources formats export)
add_library(esker-io STATIC ${io_sources})
add_library(esker::io ALIAS esker-io)
set_target_properties(esker-io PROPERTIES EXPORT_NAME io)
target_include_directories(esker-io PRIVATE src ${compression_INCLUDE_DIRS})
target_include_directories(esker-io SYSTEM PRIVATE ${freetype_INCLUDE_DIRS} ${images_INCLUDE_DIRS} ${jansson_INCLUDE_DIRS}
                                                   ${sqlite_INCLUDE_DIRS})
target_compile_definitions(esker-io PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
# Plain linker flags, so that the installed target needs no other package found first.
target_link_libraries(esker-io PUBLIC esker PRIVATE ${compression_LDFLAGS} ${freetype_LDFLAGS} ${images_LDFLAGS}
                                                    ${jansson_LDFLAGS} ${sqlite_LDFLAGS} m)

file(GLOB cli_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/apps/cli/*.c)
list(FILTER cli_sources EXCLUDE REGEX "/main\\.c$")
add_library(esker-commands STATIC ${cli_sources}) # Which its companions share.
file(GLOB tile_page CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/apps/cli/page/*)
esker_embed_texts(tile_page.inc NAME ${tile_page})
target_include_directories(esker-commands PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(esker-commands PUBLIC esker::io PkgConfig::jansson m)
target_compile_options(esker-commands PRIVATE $<$<BOOL:${ESKER_FUZZ}>:-fsanitize=fuzzer-no-link>)
add_executable(esker-cli ${PROJECT_SOURCE_DIR}/apps/cli/main.c)
set_target_properties(esker-cli PROPERTIES OUTPUT_NAME esker)
target_link_libraries(esker-cli PRIVATE esker-commands)

if(WIN32)
  target_link_options(esker-cli PRIVATE LINKER:--stack,8388608) # As on Linux.
  set_target_properties(esker-cli PROPERTIES ARCHIVE_OUTPUT_NAME esker-cli) # Or its import library replaces the DLL's.
  if(ESKER_MPI OR ESKER_VIEWER)
    message(FATAL_ERROR "The viewer and esker-mpi are not available on Windows")
  endif()
  set(ESKER_SERVER OFF)
endif()
if(ESKER_SERVER)
  add_subdirectory(apps/serve)
endif()
if(ESKER_MPI)
  add_subdirectory(apps/mpi)
endif()
if(ESKER_VIEWER)
  enable_language(CXX)
  add_subdirectory(apps/view)
endif()
