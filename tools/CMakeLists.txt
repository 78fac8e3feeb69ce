add_subdirectory(common)
add_subdirectory(triton)

file(GLOB tool_lists CONFIGURE_DEPENDS spillway-*/CMakeLists.txt)
if(SPILLWAY_STATIC_LLVM) # which leaves out the host's code generator
  list(FILTER tool_lists EXCLUDE REGEX "/spillway-run/CMakeLists.txt$")
endif()
foreach(tool_list IN LISTS tool_lists)
  cmake_path(GET tool_list PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
