# The Python package lies under the library's prefix, in the build tree too, and finds it from there.
set(python_dir lib/python3/dist-packages)
foreach(file spillway.pth spillway/__init__.py spillway/_library.py spillway/triton.py
             spillway/py.typed)
  configure_file(${file} "${PROJECT_BINARY_DIR}/${python_dir}/${file}" COPYONLY)
  cmake_path(GET file PARENT_PATH folder)
  install(FILES ${file} DESTINATION "${python_dir}/${folder}")
endforeach()
