# Someone else's project, which builds esker as a part of itself and installs only its own program.

cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

if(FETCHES)
  include(FetchContent)
  FetchContent_Declare(esker GIT_REPOSITORY ${ESKER} GIT_TAG main)
  FetchContent_MakeAvailable(esker)
else()
  add_subdirectory(${ESKER} _deps/esker-build)
endif()

add_executable(island ../island.c)
target_link_libraries(island PRIVATE esker::esker)
install(TARGETS island)
