add_library(spillway-tool STATIC tool.c files.c)
target_include_directories(spillway-tool PUBLIC ..)

# Links a tool with the library above, and installs it.
function(spillway_tool target)
  target_link_libraries(${target} PRIVATE spillway-tool)
  install(TARGETS ${target})
endfunction()
