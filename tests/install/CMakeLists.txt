# Someone else's project, in C or in C++, that finds an installed esker.

cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES ${LANGUAGE})
set_source_files_properties(chunk.c bake.c PROPERTIES LANGUAGE ${LANGUAGE})

find_package(esker REQUIRED)
add_executable(chunk chunk.c)
target_link_libraries(chunk PRIVATE esker::esker)

add_executable(chunk-shared chunk.c)
target_link_libraries(chunk-shared PRIVATE esker::shared)

find_package(esker REQUIRED COMPONENTS io)
add_executable(bake bake.c)
target_link_libraries(bake PRIVATE esker::io)
