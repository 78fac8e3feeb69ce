add_executable(spillway-pass main.c script.c)
target_link_libraries(spillway-pass PRIVATE spillway-core)
spillway_tool(spillway-pass)
