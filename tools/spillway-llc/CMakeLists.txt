add_executable(spillway-llc main.c command.c compare.c)
target_include_directories(spillway-llc SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(spillway-llc PRIVATE spillway spillway-core LLVM)
spillway_tool(spillway-llc)
