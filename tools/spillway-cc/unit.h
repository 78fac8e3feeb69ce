// One object that the user's compiler has made, and its way through the guard.
#ifndef SPILLWAY_CC_UNIT_H
#define SPILLWAY_CC_UNIT_H

#include "words.h"

typedef struct {
    const char *object;
    Words command;       // the compiler job or the link that generated its code
    const char *bitcode; // what the linker compiled; NULL: the job must run again
    const char *better;  // the object that replaces it, or NULL
    const char *remarks; // a file for print_remarks, or NULL
} Unit;

// Far cheaper than loading the library to ask.
bool has_kernels(Arena *arena, const char *object);

// Sets `better` and `remarks`.
void guard_unit(Arena *arena, Unit *unit);

// Replaces a file in one step by a copy of another.
bool replace_file(Arena *arena, const char *path, const char *model);

#endif
