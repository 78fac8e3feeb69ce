cmake_minimum_required(VERSION 3.20)
project(Spillway VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "An LLVM plugin for AMD GPU kernels that run short of registers")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(SPILLWAY_STATIC_LLVM "Link LLVM into the library, which no compiler can then load" OFF)
include(cmake/Llvm.cmake)

file(WRITE "${PROJECT_BINARY_DIR}/llvm-bin-dir" "${LLVM_TOOLS_BINARY_DIR}") # for tools/dev

set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
add_compile_options(-Wall -Wextra -ffp-contract=off)
add_compile_definitions(_GNU_SOURCE SPILLWAY_VERSION="${PROJECT_VERSION}")

set(CMAKE_INSTALL_LIBDIR lib CACHE STRING "Folder for libraries, under the prefix")
include(GNUInstallDirs)
# One relative search path serves the build tree and the installed one, wherever they are moved.
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib" "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

add_subdirectory(plugin)
add_subdirectory(tools)
if(NOT SPILLWAY_STATIC_LLVM)
  add_subdirectory(test)
endif()
include(cmake/Package.cmake)
