# esker-serve. Its page is compiled in, but for MapLibre, which `make page` puts in share/esker.

pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.73)
find_package(Threads REQUIRED)

# Each file of the page becomes a row {"NAME", text} of page.inc.
file(GLOB page_files CONFIGURE_DEPENDS page/*)
esker_embed_texts(page.inc NAME ${page_files})

file(GLOB serve_sources CONFIGURE_DEPENDS *.c)
list(FILTER serve_sources EXCLUDE REGEX "/main\\.c$")
add_library(esker-serving STATIC ${serve_sources}) # Which its fuzzer shares.
target_include_directories(esker-serving PRIVATE ${PROJECT_BINARY_DIR}/generated ${compression_INCLUDE_DIRS})
target_link_libraries(esker-serving PUBLIC esker-commands PkgConfig::microhttpd ${compression_LDFLAGS} Threads::Threads)
target_compile_options(esker-serving PRIVATE $<$<BOOL:${ESKER_FUZZ}>:-fsanitize=fuzzer-no-link>)
add_executable(esker-serve main.c)
target_link_libraries(esker-serve PRIVATE esker-serving)
