# The core on Windows: esker.dll, with its import library and a list of its exports, from which MSVC's lib makes one.

set(ESKER_NOTICES "" CACHE PATH "A folder with the licences of the libraries inside esker.exe, to install with it")

# The static library has the same objects, so they are marked for export only where the DLL is built.
if(PROJECT_IS_TOP_LEVEL OR ESKER_INSTALL OR BUILD_SHARED_LIBS)
  target_compile_definitions(esker PRIVATE ESK_MAKING_DLL)
endif()
target_compile_definitions(esker-shared INTERFACE ESK_DLL)
set_target_properties(esker-shared PROPERTIES PREFIX "")
target_link_options(esker-shared PRIVATE $<$<C_COMPILER_ID:GNU>:-static-libgcc>
                                         LINKER:--output-def,${PROJECT_BINARY_DIR}/lib/esker.def)
if(ESKER_INSTALL)
  install(FILES ${PROJECT_BINARY_DIR}/lib/esker.def TYPE LIB)
  if(ESKER_NOTICES)
    install(DIRECTORY ${ESKER_NOTICES}/ DESTINATION share/doc/esker/notices)
  endif()
endif()
