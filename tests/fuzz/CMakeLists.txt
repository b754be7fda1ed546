# The fuzzers. Without ESKER_FUZZ they are compiled but not linked, so that every compiler and the linter see them.

add_executable(fuzz-seeds seeds.c)
target_link_libraries(fuzz-seeds PRIVATE esker::esker)

# Further arguments are its sources.
function(esker_fuzzer name library)
  if(ESKER_FUZZ)
    add_executable(${name} harness.c ${ARGN})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT harness.c ${ARGN})
  endif()
  target_include_directories(${name} PRIVATE .. ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(${name} PRIVATE _GNU_SOURCE)
  target_link_libraries(${name} PRIVATE ${library})
endfunction()

esker_fuzzer(fuzz-recipe esker::esker fuzz_recipe.c recipe_mutator.c ../support/stand_ins.c)
if(ESKER_PROGRAMS)
  esker_fuzzer(fuzz-files esker::io fuzz_files.c)
  esker_fuzzer(fuzz-records esker::io fuzz_records.c)
  target_include_directories(fuzz-records SYSTEM PRIVATE ${sqlite_INCLUDE_DIRS})
endif()
if(TARGET esker-serve)
  esker_fuzzer(fuzz-programs esker-commands fuzz_programs.c requests.c)
  target_include_directories(fuzz-programs SYSTEM PRIVATE ${microhttpd_INCLUDE_DIRS})
  target_link_libraries(fuzz-programs PRIVATE esker-serving)
endif()
