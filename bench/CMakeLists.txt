# esker-bench. FastNoise2 and FastScape are found at run time; the other peers are built in if they are found.

find_package(PkgConfig REQUIRED)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(libpng REQUIRED IMPORTED_TARGET libpng)

file(GLOB bench_sources CONFIGURE_DEPENDS *.c)
list(FILTER bench_sources EXCLUDE REGEX "/(embree|ode)\\.c$")
add_executable(esker-bench ${bench_sources})
target_link_libraries(esker-bench PRIVATE esker::io PkgConfig::jansson PkgConfig::libpng m ${CMAKE_DL_LIBS})
add_dependencies(esker-bench esker-cli esker-python)
target_compile_definitions(esker-bench PRIVATE BENCH_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}"
                                               BENCH_ESKER="$<TARGET_FILE:esker-cli>"
                                               BENCH_JAVASCRIPT_PACKAGE="${PROJECT_BINARY_DIR}/web/package"
                                               BENCH_PYTHON="${ESKER_PYTHON}"
                                               BENCH_PYTHON_PACKAGE="${PROJECT_BINARY_DIR}/python")

if(ESKER_VIEWER)
  add_subdirectory(../apps/view/timing view-timing)
  add_dependencies(esker-bench esker-view-timing)
  target_compile_definitions(esker-bench PRIVATE BENCH_VIEW_TIMING="$<TARGET_FILE:esker-view-timing>")
endif()

include(CheckLanguage)
check_language(CXX)
find_path(LIBNOISE_INCLUDE_DIR libnoise/noise.h)
find_library(LIBNOISE_LIBRARY noise)
if(CMAKE_CXX_COMPILER AND LIBNOISE_INCLUDE_DIR AND LIBNOISE_LIBRARY)
  enable_language(CXX)
  target_sources(esker-bench PRIVATE libnoise.cpp)
  target_compile_definitions(esker-bench PRIVATE BENCH_HAS_LIBNOISE)
  target_include_directories(esker-bench SYSTEM PRIVATE ${LIBNOISE_INCLUDE_DIR})
  target_link_libraries(esker-bench PRIVATE ${LIBNOISE_LIBRARY})
else()
  message(STATUS "libnoise or a C++ compiler is missing, so esker-bench will run without that peer")
endif()

pkg_check_modules(collision_peers QUIET ode fcl bullet)
find_library(EMBREE_LIBRARY embree3)
if(CMAKE_CXX_COMPILER AND collision_peers_FOUND AND EMBREE_LIBRARY)
  enable_language(CXX)
  target_sources(esker-bench PRIVATE bullet.cpp embree.c fcl.cpp ode.c)
  set_target_properties(esker-bench PROPERTIES CXX_STANDARD 17)
  target_compile_definitions(esker-bench PRIVATE BENCH_HAS_COLLISION_PEERS)
  target_include_directories(esker-bench SYSTEM PRIVATE ${collision_peers_INCLUDE_DIRS})
  target_link_libraries(esker-bench PRIVATE ${collision_peers_LDFLAGS} ${EMBREE_LIBRARY})
else()
  message(STATUS "ODE, FCL, Bullet, Embree 3 or a C++ compiler is missing, so esker-bench will run without those peers")
endif()
