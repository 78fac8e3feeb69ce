# It loads the library only when it meets a kernel, since that takes longer than all else it does.
add_executable(spillway-cc main.c words.c process.c jobs.c early.c link.c unit.c remarks.c)
target_include_directories(spillway-cc PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(spillway-cc PRIVATE spillway-core ${CMAKE_DL_LIBS})
add_dependencies(spillway-cc spillway)
spillway_tool(spillway-cc)

# Under these names it stands in for the linker. They are copies, since a wheel holds no links.
set_property(TARGET spillway-cc APPEND PROPERTY
             INSTALL_RPATH "$ORIGIN/../../lib" "$ORIGIN/../../${CMAKE_INSTALL_LIBDIR}")
foreach(name lld ld.lld)
  set(stand_in "${PROJECT_BINARY_DIR}/libexec/spillway/${name}")
  add_custom_command(TARGET spillway-cc POST_BUILD BYPRODUCTS "${stand_in}" VERBATIM
                     COMMAND "${CMAKE_COMMAND}" -E copy "$<TARGET_FILE:spillway-cc>" "${stand_in}")
  install(PROGRAMS "${stand_in}" DESTINATION libexec/spillway)
endforeach()
