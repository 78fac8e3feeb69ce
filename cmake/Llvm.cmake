# Finds LLVM, and makes the target spillway-llvm, which brings its headers and its code.
if(SPILLWAY_STATIC_LLVM)
  set(ZLIB_USE_STATIC_LIBS ON)
endif()
find_package(LLVM REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/llvm)
if(LLVM_VERSION_MAJOR LESS 21 OR LLVM_VERSION_MAJOR GREATER 23)
  message(FATAL_ERROR
          "Spillway needs LLVM 21, 22 or 23, but ${LLVM_DIR} holds LLVM ${LLVM_PACKAGE_VERSION}")
endif()

add_library(spillway-llvm INTERFACE)
target_include_directories(spillway-llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_include_directories(spillway-llvm INTERFACE "${PROJECT_SOURCE_DIR}/plugin") # for versions.h
if(NOT SPILLWAY_STATIC_LLVM)
  target_link_libraries(spillway-llvm INTERFACE LLVM)
  return()
endif()

get_target_property(system_libraries LLVMSupport INTERFACE_LINK_LIBRARIES)
list(TRANSFORM system_libraries REPLACE "libzstd_shared" "libzstd_static")
set_target_properties(LLVMSupport PROPERTIES INTERFACE_LINK_LIBRARIES "${system_libraries}")
target_link_libraries(spillway-llvm INTERFACE
                      LLVMAMDGPUCodeGen LLVMAMDGPUAsmParser LLVMAMDGPUDisassembler LLVMIRReader
                      LLVMPasses LLVMRemarks)
add_link_options(-static-libstdc++ -static-libgcc LINKER:--gc-sections)
add_compile_definitions($<$<COMPILE_LANGUAGE:C>:EM_AMDGPU=224>) # which glibc 2.17 lacks
