configure_file(lit/lit.site.cfg.py.in lit/lit.site.cfg.py @ONLY)
include(sanitized.cmake)

file(GLOB test_lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(test_list IN LISTS test_lists)
  cmake_path(GET test_list PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
