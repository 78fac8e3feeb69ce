// The few opcodes that mean something to the interpreter. All others hash their inputs.
#ifndef SPILLWAY_MODEL_MEANING_H
#define SPILLWAY_MODEL_MEANING_H

#include <stdint.h>

typedef enum {
    MEANS_HASH,
    MEANS_COPY, // or, with no source, the setting of a select's mask
    MEANS_UNDEFINED,
    MEANS_IMMEDIATE, // the shape
    MEANS_AND,       // these four also set a second result, scc, to "not zero"
    MEANS_AND_NOT,
    MEANS_OR,
    MEANS_XOR,
    MEANS_AND_SAVE_EXEC, // results: the old exec, the new exec, scc
    MEANS_OR_SAVE_EXEC,
    MEANS_TRIP_COUNT, // 1, 2 or 3
    MEANS_DECREMENT,
    MEANS_IS_ZERO,
    MEANS_EQUAL,
    MEANS_SELECT,
    MEANS_LOW_WORD,      // a hash that ignores all but the first word of its first source
    MEANS_FIRST_THREAD,  // the first active thread's value
    MEANS_ACTIVE_OTHERS, // a hash across threads that leaves the inactive ones out
    MEANS_JUMP,
    MEANS_JUMP_IF_ZERO,
    MEANS_JUMP_IF_NOT_ZERO,
    MEANS_JUMP_IF_ODD,
    MEANS_JUMP_IF_EVEN,
} Meaning;

typedef struct {
    const char *name;
    Meaning meaning;
    uint64_t hash; // of the name
} Opcode;

Opcode decode(const char *name);

#endif
