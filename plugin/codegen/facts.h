// Reads what the host and the author fix about a function.
#ifndef SPILLWAY_CODEGEN_FACTS_H
#define SPILLWAY_CODEGEN_FACTS_H

#include "codegen/session.h"

// All but what depends on its calls.
Facts read_facts(Session *session, MachineFn *function);
// Parts of it, which need only the IR.
void read_limits(Arena *arena, LLVMValueRef ir, Facts *facts);
void read_dynamic_lds(Session *session, LLVMValueRef kernel, Facts *facts);

// The value of a string attribute of a function, or NULL.
const char *function_attribute(Arena *arena, LLVMValueRef function, const char *key);

#define foreach_member(reg, place, function, class_id)                                             \
    for (unsigned place = 0, reg;                                                                  \
         (place) < REGS_IN_FILE && ((reg) = bridge_class_member(function, class_id, place));       \
         (place)++)

#endif
