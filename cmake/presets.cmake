# Turns worlds/*.esk into presets.inc, the rows of the table in src/world/presets.c. A preset's summary is its first line.

file(GLOB preset_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/worlds/*.esk)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${preset_files})

function(esker_c_characters variable hex)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," characters "${hex}")
  set(${variable} "(const char[]){${characters}0}" PARENT_SCOPE)
endfunction()

set(preset_rows "")
foreach(preset_file IN LISTS preset_files)
  get_filename_component(preset_name ${preset_file} NAME_WE)
  file(READ ${preset_file} preset_text)
  string(REGEX MATCH "^# ([^\n]*)" first_line "${preset_text}")
  string(HEX "${CMAKE_MATCH_1}" summary_hex)
  string(HEX "${preset_text}" text_hex)
  esker_c_characters(preset_summary "${summary_hex}")
  esker_c_characters(preset_text "${text_hex}")
  string(APPEND preset_rows "{\"${preset_name}\", ${preset_summary}, ${preset_text}},\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/presets.inc CONTENT "${preset_rows}" @ONLY)
