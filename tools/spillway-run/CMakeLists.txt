find_path(LIBFFI_INCLUDE_DIR ffi.h REQUIRED)
find_library(LIBFFI_LIBRARY ffi REQUIRED)

# LLVM-C does not say which pass a remark is from, and the library does not export its bridge.
add_executable(spillway-run arguments.c call.c jit.c main.c module.c results.c signature.c value.c
               "${PROJECT_SOURCE_DIR}/plugin/bridge/driver.cpp")
target_compile_options(spillway-run PRIVATE "$<TARGET_PROPERTY:spillway,COMPILE_OPTIONS>")
target_include_directories(spillway-run SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS} "${LIBFFI_INCLUDE_DIR}")
# The plugin joins LLJIT's code generator by being loaded, whether or not anything calls it.
target_link_options(spillway-run PRIVATE LINKER:--no-as-needed)
target_link_libraries(spillway-run PRIVATE spillway spillway-core LLVM "${LIBFFI_LIBRARY}")
spillway_tool(spillway-run)
