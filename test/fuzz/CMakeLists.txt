spillway_sanitized_program(spillway-fuzz FUZZER SOURCES fuzz.c mutate.c)
