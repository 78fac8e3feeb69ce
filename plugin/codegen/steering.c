#include "codegen/steering.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FUNCTION_INDEX ((LLVMAttributeIndex)LLVMAttributeFunctionIndex)

static void set_attribute(Steering *steering, const char *key, uint32_t number) {
    char value[sizeof "4294967295"];
    unsigned length = (unsigned)snprintf(value, sizeof value, "%u", number);
    unsigned key_length = (unsigned)strlen(key);
    LLVMValueRef function = steering->function;
    steering->keys[steering->count] = key;
    steering->before[steering->count++] =
        LLVMGetStringAttributeAtIndex(function, FUNCTION_INDEX, key, key_length);
    LLVMAddAttributeAtIndex(
        function, FUNCTION_INDEX,
        LLVMCreateStringAttribute(LLVMGetValueContext(function), key, key_length, value, length));
}

// A cap reserves the registers above it, which must not be any that arguments or asm name.
static bool names_register_from(const Function *lowered, RegFile file, uint32_t first) {
    foreach_item (reg, lowered->regs) {
        if (!(reg->flags & REG_PHYSICAL))
            break;
        if (reg->file == file && strtoul(reg->name + strlen("vgpr"), NULL, 10) >= first)
            return true;
    }
    return false;
}

Steering steer(LLVMValueRef function, const Function *lowered, const Target *target,
               bool own_clauses, RegisterCap cap) {
    Steering steering = {.function = function};
    if (own_clauses && lowered->facts.xnack)
        set_attribute(&steering, "amdgpu-max-memory-clause", 1);
    bool unified = target->processor->agprs == AGPRS_UNIFIED;
    if (cap.vgprs &&
        !names_register_from(lowered, FILE_VGPR, cap.vgprs - (unified ? cap.agprs : 0)) &&
        !names_register_from(lowered, FILE_AGPR, cap.agprs)) {
        // LLVM doubles the number for a unified file, and splits it evenly unless told otherwise.
        set_attribute(&steering, "amdgpu-num-vgpr", unified ? cap.vgprs / 2 : cap.vgprs);
        if (unified)
            set_attribute(&steering, "amdgpu-agpr-alloc", cap.agprs);
    }
    if (cap.sgprs && !names_register_from(lowered, FILE_SGPR, cap.sgprs))
        set_attribute(&steering, "amdgpu-num-sgpr", cap.sgprs + (uint32_t)target->extra_sgprs);
    return steering;
}

void stop_steering(Steering *steering) {
    while (steering->count) {
        const char *key = steering->keys[--steering->count];
        LLVMRemoveStringAttributeAtIndex(steering->function, FUNCTION_INDEX, key,
                                         (unsigned)strlen(key));
        if (steering->before[steering->count])
            LLVMAddAttributeAtIndex(steering->function, FUNCTION_INDEX,
                                    steering->before[steering->count]);
    }
}
