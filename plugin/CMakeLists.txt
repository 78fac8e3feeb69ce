# The core sees no LLVM header, so it can be tested and fuzzed on its own.
file(GLOB SPILLWAY_CORE_SOURCES CONFIGURE_DEPENDS
     ir/*.c analysis/*.c target/*.c cost/*.c search/*.c explain/*.c passes/*.c passes/*/*.c check/*.c remarks/*.c)
set(SPILLWAY_CORE_SOURCES "${SPILLWAY_CORE_SOURCES}" PARENT_SCOPE)
add_library(spillway-core STATIC ${SPILLWAY_CORE_SOURCES})
target_include_directories(spillway-core PUBLIC .)
target_link_libraries(spillway-core PUBLIC m)

file(GLOB llvm_sources CONFIGURE_DEPENDS advice/*.c api/*.c codegen/*.c driver/*.c object/*.c guard/*.c rewrite/*.c bridge/*.cpp)
add_library(spillway SHARED ${llvm_sources})
target_include_directories(spillway PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_link_libraries(spillway PRIVATE spillway-core spillway-llvm)

if(SPILLWAY_STATIC_LLVM)
  target_compile_definitions(spillway PRIVATE SPILLWAY_STATIC_LLVM)
  # Globals are constructed in the order of the link. LLVM's list of callbacks must come ahead of
  # our entry in it, or Spillway would silently never run.
  target_link_options(spillway PRIVATE
                      "LINKER:--whole-archive,$<TARGET_FILE:LLVMTarget>,--no-whole-archive")
else()
  set(plugin_entry "llvmGetPassPluginInfo;")
endif()
configure_file(exports.map exports.map @ONLY)
# LLVM keeps pointers to our hooks, so the library must never be unloaded.
target_link_options(spillway PRIVATE -Wl,-z,nodelete
                    "-Wl,--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map")

# The layout of LLVM's classes depends on NDEBUG, so the bridge follows LLVM in every build type.
target_compile_options(spillway PRIVATE
  "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;$<IF:$<BOOL:${LLVM_ENABLE_ASSERTIONS}>,-UNDEBUG,-DNDEBUG>>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>>:-fno-rtti>")
