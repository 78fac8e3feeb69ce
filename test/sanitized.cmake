# Programs that run the core under AddressSanitizer and UBSan. LLVM's own clang builds them,
# whatever compiler builds the rest, and only when the target `sanitized` is asked for.
#
#   spillway_sanitized_program(NAME [FUZZER] SOURCES file.c...)
#
# makes bin/NAME. With FUZZER, libFuzzer supplies main.

set(sanitizing_compiler "${LLVM_TOOLS_BINARY_DIR}/clang")
set(sanitizing_flags -std=gnu17 -O1 -g -Wall -Wextra -ffp-contract=off -fno-omit-frame-pointer
    -fsanitize=address,undefined -fno-sanitize-recover=all -D_GNU_SOURCE -DSPILLWAY_POISON_ARENA
    -DSPILLWAY_ASSERTIONS
    "-I${PROJECT_SOURCE_DIR}/plugin")

# Sets `objects` in the caller's scope.
function(spillway_sanitized_objects folder flags)
  set(objects "")
  file(MAKE_DIRECTORY "${folder}")
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE name)
    string(MAKE_C_IDENTIFIER "${name}" stem)
    set(object "${folder}/${stem}.o")
    add_custom_command(OUTPUT "${object}"
      COMMAND "${sanitizing_compiler}" ${sanitizing_flags} ${flags} -MD -MF "${object}.d"
              -c "${source}" -o "${object}"
      DEPENDS "${source}" DEPFILE "${object}.d" COMMENT "Building ${name} with sanitizers" VERBATIM)
    list(APPEND objects "${object}")
  endforeach()
  set(objects "${objects}" PARENT_SCOPE)
endfunction()

# One build of the core serves all programs, so it carries libFuzzer's counters too.
spillway_sanitized_objects("${CMAKE_CURRENT_BINARY_DIR}/sanitized-core" -fsanitize=fuzzer-no-link
                           ${SPILLWAY_CORE_SOURCES})
set(sanitized_core_objects "${objects}")
add_custom_target(sanitized-core-objects DEPENDS ${sanitized_core_objects})
add_custom_target(sanitized)

function(spillway_sanitized_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg FUZZER "" SOURCES)
  set(flags "")
  if(arg_FUZZER)
    set(flags -fsanitize=fuzzer)
  endif()
  spillway_sanitized_objects("${CMAKE_CURRENT_BINARY_DIR}/${name}.dir" "${flags}" ${arg_SOURCES})
  set(program "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name}")
  add_custom_command(OUTPUT "${program}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
    COMMAND "${sanitizing_compiler}" ${sanitizing_flags} ${flags} ${objects}
            ${sanitized_core_objects} -lm -o "${program}"
    DEPENDS ${objects} ${sanitized_core_objects} COMMENT "Linking ${name}" VERBATIM)
  add_custom_target(${name}-program DEPENDS "${program}")
  add_dependencies(${name}-program sanitized-core-objects)
  add_dependencies(sanitized ${name}-program)

  # Never built: it puts the sources into compile_commands.json, where clang-tidy looks.
  add_library(${name}-lint OBJECT EXCLUDE_FROM_ALL ${arg_SOURCES})
  target_link_libraries(${name}-lint PRIVATE spillway-core)
endfunction()
