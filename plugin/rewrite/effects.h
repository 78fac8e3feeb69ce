// What an instruction means for a load from global memory that is to move across it.
#ifndef SPILLWAY_REWRITE_EFFECTS_H
#define SPILLWAY_REWRITE_EFFECTS_H

#include "rewrite/kernel.h"

typedef enum {
    EFFECT_NONE,
    EFFECT_PRIVATE, // a write of private memory, or volatile and sure to touch no other memory
    EFFECT_WRITE,   // a plain write that may reach global memory
    EFFECT_FENCE,   // orders memory within the work-group
    EFFECT_BARRIER, // of the work-group
    EFFECT_ORDERED, // atomic, volatile or the author's own schedule: nothing moves across it
    EFFECT_UNKNOWN, // the same, and there may be barriers in it
} Effect;

Effect effect_of(LLVMValueRef instr);

// Whether the author waits for loads by their number, which a moved load would change.
bool counts_loads_by_hand(const Kernel *kernel);

// Whether the function itself sets rounding, denormals or overflow. IR does not tie arithmetic to
// such a write, so on other IR, LLVM may move it to the write's other side.
bool writes_mode(LLVMValueRef function);

// A plain read of global memory: a load, a small memcpy, or a buffer load.
typedef struct {
    LLVMValueRef pointer;
    LLVMTypeRef type;
} Read;

bool is_global_read(const Kernel *kernel, LLVMValueRef instr, Read *read);

// Roughly, the issue slots that the instruction takes.
double work_of(const Kernel *kernel, LLVMValueRef instr);
// That of the whole kernel, by the frequencies of its blocks.
double total_work(const Kernel *kernel);

#endif
