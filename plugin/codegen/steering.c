#include "codegen/steering.h"

#include "codegen/names.h"
#include "target/opcodes.h"

#include <stdio.h>
#include <string.h>

#define FUNCTION_INDEX ((LLVMAttributeIndex)LLVMAttributeFunctionIndex)

static void set_attribute(Steering *steering, const char *key, uint32_t number, uint32_t second) {
    char value[sizeof "4294967295,4294967295"];
    unsigned length =
        (unsigned)snprintf(value, sizeof value, second ? "%u,%u" : "%u", number, second);
    ASSERT(steering->count < MOST_STEERED);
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
        if (reg->file == file && physical_place(reg) >= first)
            return true;
    }
    return false;
}

Steering steer(LLVMValueRef function, const Function *lowered, const Target *target,
               const Orders *orders) {
    Steering steering = {.function = function};
    if (orders->own_clauses && lowered->facts.xnack)
        set_attribute(&steering, ATTRIBUTE_CLAUSE, 1, 0);
    if (orders->min_waves)
        set_attribute(&steering, ATTRIBUTE_WAVES, orders->min_waves, lowered->facts.max_waves);
    bool unified = target->processor->agprs == AGPRS_UNIFIED;
    if (orders->vgprs &&
        !names_register_from(lowered, FILE_VGPR, orders->vgprs - (unified ? orders->agprs : 0)) &&
        !names_register_from(lowered, FILE_AGPR, orders->agprs)) {
        // LLVM doubles the number for a unified file, and splits it evenly unless told otherwise.
        set_attribute(&steering, ATTRIBUTE_VGPRS, unified ? orders->vgprs / 2 : orders->vgprs, 0);
        if (unified)
            set_attribute(&steering, ATTRIBUTE_AGPRS, orders->agprs, 0);
    }
    if (orders->sgprs && !names_register_from(lowered, FILE_SGPR, orders->sgprs))
        set_attribute(&steering, ATTRIBUTE_SGPRS, orders->sgprs + (uint32_t)target->extra_sgprs, 0);
    return steering;
}

void skip_optional_passes(Steering *steering, bool skip) {
    if (skip == steering->skipping)
        return;
    steering->skipping = skip;
    LLVMValueRef function = steering->function;
    unsigned kind = LLVMGetEnumAttributeKindForName("optnone", strlen("optnone"));
    if (skip)
        LLVMAddAttributeAtIndex(function, FUNCTION_INDEX,
                                LLVMCreateEnumAttribute(LLVMGetValueContext(function), kind, 0));
    else
        LLVMRemoveEnumAttributeAtIndex(function, FUNCTION_INDEX, kind);
}

void stop_steering(Steering *steering) {
    skip_optional_passes(steering, false);
    while (steering->count) {
        const char *key = steering->keys[--steering->count];
        LLVMRemoveStringAttributeAtIndex(steering->function, FUNCTION_INDEX, key,
                                         (unsigned)strlen(key));
        if (steering->before[steering->count])
            LLVMAddAttributeAtIndex(steering->function, FUNCTION_INDEX,
                                    steering->before[steering->count]);
    }
}
