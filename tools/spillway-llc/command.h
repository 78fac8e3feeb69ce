// The command line of spillway-llc.
#ifndef SPILLWAY_LLC_COMMAND_H
#define SPILLWAY_LLC_COMMAND_H

#include "ir/arena.h"
#include "spillway/spillway.h"

typedef struct {
    SpillwayRequest request;
    const char *input;
    const char *output; // NULL: the code is dropped
    const char *record; // NULL: no remarks are recorded
    bool compare;
    LIST(const char *) llvm_arguments; // the program's name first
} Command;

// Exits after --help, --version or a mistake.
Command parse_command(Arena *arena, int argc, char **argv);

#endif
