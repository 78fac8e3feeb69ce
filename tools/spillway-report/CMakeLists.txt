find_package(json-c REQUIRED CONFIG)

# Turns each part of the page into a list of bytes that html.c includes.
foreach(part page.css plot.js detail.js table.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "page/${part}")
  file(READ "page/${part}" bytes HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
  file(CONFIGURE OUTPUT "${part}.inc" CONTENT "@bytes@\n" @ONLY)
endforeach()

add_executable(spillway-report
               built.c collect.c compare.c html.c inputs.c json.c main.c names.c pairs.c parse.c
               record.c saved.c terminal.c text.c)
target_include_directories(spillway-report PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(spillway-report PRIVATE spillway spillway-core spillway-llvm
                      json-c::json-c$<$<BOOL:${SPILLWAY_STATIC_LLVM}>:-static>)
set_target_properties(spillway-report PROPERTIES LINKER_LANGUAGE CXX) # for __cxa_demangle
spillway_tool(spillway-report)
