// Reads what the host and the author fix about a function.
#ifndef SPILLWAY_CODEGEN_FACTS_H
#define SPILLWAY_CODEGEN_FACTS_H

#include "bridge/machine.h"
#include "ir/ir.h"

// All but `callee_vgprs`.
Facts read_facts(Arena *arena, MachineFn *function);

// The value of a string attribute of a function, or NULL.
const char *function_attribute(Arena *arena, LLVMValueRef function, const char *key);

#endif
