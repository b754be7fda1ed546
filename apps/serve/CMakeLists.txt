# esker-serve. Its page is compiled in, but for MapLibre, which `make page` puts in share/esker.

pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.73)
find_package(Threads REQUIRED)

# Each file of the page becomes a row {"NAME", text} of page.inc.
set(common ${PROJECT_SOURCE_DIR}/apps/cli/page)
esker_embed_texts(page.inc NAME ${common}/index.html ${common}/page.css ${common}/common.js
                  ${CMAKE_CURRENT_SOURCE_DIR}/page.js)

file(GLOB serve_sources CONFIGURE_DEPENDS *.c)
list(FILTER serve_sources EXCLUDE REGEX "/main\\.c$")
add_library(esker-serving STATIC ${serve_sources}) # Which its fuzzer shares.
target_include_directories(esker-serving PRIVATE ${PROJECT_BINARY_DIR}/generated ${compression_INCLUDE_DIRS})
target_link_libraries(esker-serving PUBLIC esker-commands PkgConfig::microhttpd ${compression_LDFLAGS} Threads::Threads)
target_compile_options(esker-serving PRIVATE $<$<BOOL:${ESKER_FUZZ}>:-fsanitize=fuzzer-no-link>)
add_executable(esker-serve main.c)
target_link_libraries(esker-serve PRIVATE esker-serving)
