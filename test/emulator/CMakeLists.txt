file(GLOB sources CONFIGURE_DEPENDS *.c opcodes/*.c)
find_package(PkgConfig REQUIRED)
pkg_check_modules(EMULATOR_LIBRARIES REQUIRED IMPORTED_TARGET json-c msgpack)

add_executable(spillway-emulate ${sources})
target_compile_options(spillway-emulate PRIVATE -frounding-math -fno-math-errno)
target_include_directories(spillway-emulate PRIVATE ..)
target_include_directories(spillway-emulate SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(spillway-emulate PRIVATE spillway-tool PkgConfig::EMULATOR_LIBRARIES LLVM m
                      ${CMAKE_DL_LIBS})
