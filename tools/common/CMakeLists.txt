add_library(spillway-tool STATIC tool.c input.c output.c crash.c)
target_include_directories(spillway-tool PUBLIC ..)
target_include_directories(spillway-tool PRIVATE "${PROJECT_SOURCE_DIR}/plugin")

# Links a tool with the library above, and installs it.
function(spillway_tool target)
  target_link_libraries(${target} PRIVATE spillway-tool)
  install(TARGETS ${target})
endfunction()
