add_executable(spillway-llc main.c command.c compare.c)
target_link_libraries(spillway-llc PRIVATE spillway spillway-core spillway-llvm)
spillway_tool(spillway-llc)
