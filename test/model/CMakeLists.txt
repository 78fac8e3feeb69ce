file(GLOB sources CONFIGURE_DEPENDS *.c)

add_executable(spillway-model ${sources})
target_link_libraries(spillway-model PRIVATE spillway-core)

spillway_sanitized_program(spillway-model-sanitized SOURCES ${sources})
