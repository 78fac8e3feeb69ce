find_package(Threads REQUIRED)

add_executable(test-api-calls calls.c)
target_link_libraries(test-api-calls PRIVATE spillway spillway-llvm)

add_executable(test-api-threads threads.c)
target_link_libraries(test-api-threads PRIVATE spillway spillway-tool Threads::Threads)

add_executable(test-api-built built.c)
target_link_libraries(test-api-built PRIVATE spillway spillway-tool)

add_executable(test-api-guard guard.c)
target_link_libraries(test-api-guard PRIVATE spillway spillway-tool)
