// Compiles a module and calls one function, in a child process, which the code is free to wreck.
#ifndef SPILLWAY_RUN_CALL_H
#define SPILLWAY_RUN_CALL_H

#include "arguments.h"
#include "jit.h"

typedef struct {
    LLVMModuleRef module;
    Signature signature;
    Argument *arguments;
} Call;

typedef enum { CALL_RETURNED, CALL_EXITED, CALL_CRASHED, CALL_TIMED_OUT } Ending;

typedef struct {
    Compilation compilation;
    Ending ending;
    int code;             // the exit status, or the signal
    double seconds;       // after which it timed out
    Value result;         // if it returned
    const char **buffers; // by parameter: the contents afterwards, or NULL
    const char *output;   // what it wrote to its standard output
    size_t output_size;
} Outcome;

// Ends the tool if the module does not compile. `seconds` limits the call; 0 is no limit.
Outcome make_call(Arena *arena, const Call *call, const JitSettings *settings, double seconds);

#endif
