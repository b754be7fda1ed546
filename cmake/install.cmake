# What `make install` puts in place. Nothing installed names the prefix, so the whole tree can be moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/esker)
set(pc_dir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pc_to_libraries ${pc_dir} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH pc_to_headers ${pc_dir} ${CMAKE_INSTALL_FULL_INCLUDEDIR})

# Installs a library with its CMake targets and its pkg-config file. What a static one needs goes in the file's public
# fields, where a plain `pkg-config --libs` finds it.
function(esker_install_library pc_name description pc_requires pc_libs)
  install(TARGETS ${pc_name} EXPORT ${pc_name} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT ${pc_name} NAMESPACE esker:: FILE ${pc_name}-targets.cmake DESTINATION ${package_dir})
  configure_file(cmake/library.pc.in generated/${pc_name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/generated/${pc_name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

file(GLOB core_headers include/esker/*.h)
set(io_headers ${core_headers})
set(io_header_names "/(bake|batch|compare|files|io|results|tiles)\\.h$")
list(FILTER core_headers EXCLUDE REGEX ${io_header_names})
list(FILTER io_headers INCLUDE REGEX ${io_header_names})

install(FILES ${core_headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/esker)
if(ESKER_THREADS AND NOT WIN32)
  set(thread_flag -pthread)
endif()
# A plain -lesker would take the shared library, which hides what libesker-io needs.
if(APPLE)
  set(static_core "\${libdir}/libesker.a")
else()
  set(static_core -l:libesker.a)
endif()
esker_install_library(esker "${PROJECT_DESCRIPTION}" "" "${static_core} -lm ${thread_flag}")
if(TARGET esker-shared)
  if(NOT WIN32)
    set(search_path "-Wl,-rpath,\${libdir}")
  endif()
  esker_install_library(esker-shared "${PROJECT_DESCRIPTION}, as a shared library" "" "${search_path} -lesker")
endif()

if(ESKER_PROGRAMS)
  string(JOIN " " io_flags ${compression_LDFLAGS} ${freetype_LDFLAGS} ${images_LDFLAGS} ${jansson_LDFLAGS}
         ${sqlite_LDFLAGS})
  esker_install_library(esker-io "Files for the esker world engine" esker "-lesker-io ${io_flags}")
  install(FILES ${io_headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/esker)

  install(TARGETS esker-cli)
  if(ESKER_SERVER)
    install(TARGETS esker-serve)
    install(DIRECTORY ${PROJECT_BINARY_DIR}/share/esker DESTINATION ${CMAKE_INSTALL_BINDIR}/../share OPTIONAL)
  endif()
  if(ESKER_MPI)
    install(TARGETS esker-mpi)
  endif()
  if(ESKER_VIEWER)
    install(TARGETS esker-view)
  endif()
  install(FILES apps/cli/esker.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  set(share ${CMAKE_INSTALL_DATADIR})
  install(FILES apps/cli/completions/esker.bash DESTINATION ${share}/bash-completion/completions RENAME esker)
  install(FILES apps/cli/completions/_esker DESTINATION ${share}/zsh/site-functions)
  install(FILES apps/cli/completions/esker.fish DESTINATION ${share}/fish/vendor_completions.d)
  install(DIRECTORY editors/vim/ DESTINATION ${share}/vim/vimfiles)
  install(DIRECTORY editors/vscode DESTINATION ${share}/esker)
endif()
install(FILES LICENSE TYPE DOC)

configure_file(cmake/esker-config.cmake.in generated/esker-config.cmake @ONLY)
write_basic_package_version_file(generated/esker-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/generated/esker-config.cmake
              ${PROJECT_BINARY_DIR}/generated/esker-config-version.cmake DESTINATION ${package_dir})

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/package.cmake)
endif()
