file(GLOB sources CONFIGURE_DEPENDS *.c opcodes/*.c)
find_package(PkgConfig REQUIRED)
pkg_search_module(MSGPACK REQUIRED msgpack-c msgpack) # it was renamed in version 6
pkg_check_modules(EMULATOR_LIBRARIES REQUIRED IMPORTED_TARGET json-c ${MSGPACK_MODULE_NAME})

add_executable(spillway-emulate ${sources})
target_compile_options(spillway-emulate PRIVATE -frounding-math -fno-math-errno)
target_include_directories(spillway-emulate PRIVATE ..)
target_link_libraries(spillway-emulate PRIVATE spillway-tool PkgConfig::EMULATOR_LIBRARIES
                      spillway-llvm m ${CMAKE_DL_LIBS})
