file(GLOB sources CONFIGURE_DEPENDS *.c)

add_executable(spillway-generate ${sources})
target_include_directories(spillway-generate PRIVATE ..)
target_link_libraries(spillway-generate PRIVATE spillway-tool)
target_compile_definitions(spillway-generate PRIVATE LLVM_VERSION_MAJOR=${LLVM_VERSION_MAJOR})
