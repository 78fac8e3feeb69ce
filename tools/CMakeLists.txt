add_subdirectory(common)

file(GLOB tool_lists CONFIGURE_DEPENDS spillway-*/CMakeLists.txt)
foreach(tool_list IN LISTS tool_lists)
  cmake_path(GET tool_list PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
