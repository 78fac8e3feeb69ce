#include "codegen/facts.h"

#include <stdlib.h>
#include <string.h>

enum { SPACE_LDS = 3 };

const char *function_attribute(Arena *arena, LLVMValueRef function, const char *key) {
    LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(
        function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex, key, (unsigned)strlen(key));
    unsigned length = 0;
    const char *value = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
    return attribute ? arena_string(arena, value, length) : NULL;
}

// "1,256", or "4". What is missing is 0.
static void read_numbers(const char *text, uint32_t *first, uint32_t *second) {
    char *end = NULL;
    *first = text ? (uint32_t)strtoul(text, &end, 0) : 0;
    if (second)
        *second = end && *end == ',' ? (uint32_t)strtoul(end + 1, NULL, 0) : 0;
}

static uint32_t info_number(const char *info, const char *key) {
    const char *found = strstr(info, key);
    return found ? (uint32_t)strtoul(found + strlen(key), NULL, 10) : 0;
}

static bool is_graphics_shader(LLVMValueRef function) {
    unsigned convention = LLVMGetFunctionCallConv(function);
    return convention == LLVMAMDGPUVSCallConv || convention == LLVMAMDGPUGSCallConv ||
           convention == LLVMAMDGPUPSCallConv || convention == LLVMAMDGPUHSCallConv ||
           convention == LLVMAMDGPULSCallConv || convention == LLVMAMDGPUESCallConv;
}

static bool is_lds_pointer(LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind &&
           LLVMGetPointerAddressSpace(type) == SPACE_LDS;
}

// Directly or in a constant expression. For what its callees use, LLVM has added a use of its own.
static bool is_used_in(LLVMValueRef value, LLVMValueRef function) {
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAInstruction(user)
                ? LLVMGetBasicBlockParent(LLVMGetInstructionParent(user)) == function
                : LLVMIsAConstantExpr(user) && is_used_in(user, function))
            return true;
    }
    return false;
}

// OpenCL passes it as an argument; HIP and Triton declare an array of no size.
static bool has_dynamic_lds(LLVMValueRef function) {
    for (LLVMValueRef argument = LLVMGetFirstParam(function); argument;
         argument = LLVMGetNextParam(argument)) {
        if (is_lds_pointer(argument))
            return true;
    }
    for (LLVMValueRef global = LLVMGetFirstGlobal(LLVMGetGlobalParent(function)); global;
         global = LLVMGetNextGlobal(global)) {
        if (is_lds_pointer(global) && LLVMIsDeclaration(global) && is_used_in(global, function))
            return true;
    }
    return false;
}

static void read_limits(Arena *arena, LLVMValueRef ir, Facts *facts) {
    enum { LARGEST_GROUP = 1024, MOST_WAVES = 64, MOST_REGS = 1024 };
    read_numbers(function_attribute(arena, ir, "amdgpu-flat-work-group-size"),
                 &facts->min_group_size, &facts->max_group_size);
    if (!facts->min_group_size || facts->min_group_size > facts->max_group_size ||
        facts->max_group_size > LARGEST_GROUP) {
        facts->min_group_size = 1;
        facts->max_group_size = is_graphics_shader(ir) ? facts->wave_size : LARGEST_GROUP;
    }
    read_numbers(function_attribute(arena, ir, "amdgpu-waves-per-eu"), &facts->min_waves,
                 &facts->max_waves);
    // LLVM ignores what makes no sense.
    if (facts->min_waves > MOST_WAVES || facts->max_waves > MOST_WAVES || !facts->min_waves ||
        (facts->max_waves && facts->min_waves > facts->max_waves))
        facts->min_waves = facts->max_waves = 0;
    read_numbers(function_attribute(arena, ir, "amdgpu-num-vgpr"), &facts->num_vgpr, NULL);
    facts->num_vgpr = MIN(facts->num_vgpr, MOST_REGS);
    const char *clause = function_attribute(arena, ir, "amdgpu-max-memory-clause");
    read_numbers(clause, &facts->max_clause, NULL);
    if (!clause)
        facts->max_clause = bridge_number_option("amdgpu-max-memory-clause");
    facts->max_clause = MAX(1, MIN(facts->max_clause, MOST_REGS));
}

static uint32_t find_branch_reach(MachineFn *function) {
    uint32_t reach = 4;
    // An offset counts from the next instruction.
    while (reach < 1U << 30 && bridge_branch_reaches(function, 4 - 2 * (int64_t)reach))
        reach *= 2;
    return reach;
}

Facts read_facts(Arena *arena, MachineFn *function) {
    MachineFnInfo info = bridge_describe_function(function);
    if (!info.amdgpu)
        return (Facts){.processor = "x86-64"};
    const char *features = arena_string(arena, info.features, info.features_length);
    Facts facts = {
        .processor = arena_string(arena, info.processor, info.processor_length),
        .wave_size = bridge_has_features(function, "+wavefrontsize64") ? 64 : 32,
        .allocatable = {bridge_count_allocatable(function, "SGPR_32"),
                        bridge_count_allocatable(function, "VGPR_32"),
                        bridge_count_allocatable(function, "AGPR_32")},
        .branch_reach = find_branch_reach(function),
        .xnack = bridge_has_features(function, "+xnack-support") && !strstr(features, "-xnack"),
        .cu_mode = bridge_has_features(function, "+cumode"),
    };
    read_limits(arena, info.ir, &facts);
    char *own = bridge_target_info(function);
    facts.lds_bytes = info_number(own, "ldsSize:");
    LLVMDisposeMessage(own);
    unsigned convention = LLVMGetFunctionCallConv(info.ir);
    facts.kernel = is_graphics_shader(info.ir) || convention == LLVMAMDGPUKERNELCallConv ||
                   convention == LLVMAMDGPUCSCallConv || convention == LLVMSPIRKERNELCallConv;
    facts.dynamic_lds = facts.kernel && has_dynamic_lds(info.ir);
    return facts;
}
