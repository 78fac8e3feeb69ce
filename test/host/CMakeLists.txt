add_executable(test-host-handler handler.c)
target_link_libraries(test-host-handler PRIVATE spillway-llvm ${CMAKE_DL_LIBS})
