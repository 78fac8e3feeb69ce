#include "codegen/facts.h"

#include "bridge/diagnostics.h"
#include "target/opcodes.h"

#include <stdlib.h>
#include <string.h>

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
           is_lds_space(LLVMGetPointerAddressSpace(type));
}

// Directly or in a constant expression. For what its callees use, LLVM has added a use of its own.
static void note_users(Session *session, LLVMValueRef value) {
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAConstantExpr(user))
            note_users(session, user);
        if (!LLVMIsAInstruction(user))
            continue;
        LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(user));
        map_put(&session->arena, &session->lds_users, (uintptr_t)function, function);
    }
}

// OpenCL passes it as an argument; HIP and Triton declare an array of no size.
static bool has_dynamic_lds(Session *session, LLVMValueRef function) {
    for (LLVMValueRef argument = LLVMGetFirstParam(function); argument;
         argument = LLVMGetNextParam(argument)) {
        if (is_lds_pointer(argument))
            return true;
    }
    for (LLVMValueRef global = LLVMGetFirstGlobal(LLVMGetGlobalParent(function));
         global && !session->has_lds_users; global = LLVMGetNextGlobal(global)) {
        if (is_lds_pointer(global) && LLVMIsDeclaration(global))
            note_users(session, global);
    }
    session->has_lds_users = true;
    return map_get(&session->lds_users, (uintptr_t)function);
}

// A size for this kernel by name wins over the attribute, and that over a size for all kernels.
void read_dynamic_lds(Session *session, LLVMValueRef kernel, Facts *facts) {
    Arena *arena = &session->arena;
    size_t length;
    const char *name = LLVMGetValueName2(kernel, &length);
    name = arena_string(arena, name, length);
    const char *attribute = function_attribute(arena, kernel, ATTRIBUTE_DYNAMIC_LDS);
    if (dynamic_lds_of(&session->options, name, &facts->dynamic_lds_bytes) ||
        (attribute && parse_lds_bytes(attribute, &facts->dynamic_lds_bytes)))
        return;
    if (attribute)
        bridge_report_error(session->context,
                            arena_format(arena,
                                         "spillway: \"" ATTRIBUTE_DYNAMIC_LDS
                                         "\" of '%s': expected a number of bytes, not '%s'",
                                         name, attribute));
    facts->dynamic_lds = has_dynamic_lds(session, kernel) &&
                         !dynamic_lds_of(&session->options, NULL, &facts->dynamic_lds_bytes);
}

enum { LARGEST_GROUP = 1024, MOST_WAVES = 64, MOST_REGS = 1024 };

void read_limits(Arena *arena, LLVMValueRef ir, Facts *facts) {
    read_numbers(function_attribute(arena, ir, ATTRIBUTE_GROUP_SIZE), &facts->min_group_size,
                 &facts->max_group_size);
    if (!facts->min_group_size || facts->min_group_size > facts->max_group_size ||
        facts->max_group_size > LARGEST_GROUP) {
        facts->min_group_size = 1;
        facts->max_group_size = is_graphics_shader(ir) ? facts->wave_size : LARGEST_GROUP;
    }
    read_numbers(function_attribute(arena, ir, ATTRIBUTE_WAVES), &facts->min_waves,
                 &facts->max_waves);
    // LLVM ignores what makes no sense.
    if (facts->min_waves > MOST_WAVES || facts->max_waves > MOST_WAVES || !facts->min_waves ||
        (facts->max_waves && facts->min_waves > facts->max_waves))
        facts->min_waves = facts->max_waves = 0;
    read_numbers(function_attribute(arena, ir, ATTRIBUTE_VGPRS), &facts->num_vgpr, NULL);
    facts->num_vgpr = MIN(facts->num_vgpr, MOST_REGS);
    read_numbers(function_attribute(arena, ir, ATTRIBUTE_VGPR_BLOCK), &facts->vgpr_block, NULL);
    facts->vgpr_block = facts->vgpr_block == 16 || facts->vgpr_block == 32 ? facts->vgpr_block : 0;
}

static void read_longest_clause(Session *session, LLVMValueRef ir, Facts *facts) {
    const char *clause = function_attribute(&session->arena, ir, ATTRIBUTE_CLAUSE);
    read_numbers(clause, &facts->max_clause, NULL);
    if (!clause)
        facts->max_clause = session->names.longest_clause;
    facts->max_clause = MAX(1, MIN(facts->max_clause, MOST_REGS));
}

static uint32_t find_branch_reach(MachineFn *function) {
    uint32_t reach = 4;
    // An offset counts from the next instruction.
    while (reach < 1U << 30 && bridge_branch_reaches(function, 4 - 2 * (int64_t)reach))
        reach *= 2;
    return reach;
}

static void read_registers(const Names *names, MachineFn *function, Facts *facts) {
    foreach_file (file) {
        foreach_member (reg, place, function, names->classes[file])
            facts->allocatable[file] += !bridge_is_reserved(function, reg);
    }
    foreach_member (reg, place, function, names->classes[CLASS_VGPR]) {
        for (const uint16_t *saved = bridge_callee_saved(function); !facts->kernel && *saved;
             saved++) {
            if (*saved == reg)
                mask_add(&facts->saved_vgprs, place);
        }
    }
}

Facts read_facts(Session *session, MachineFn *function) {
    Arena *arena = &session->arena;
    MachineFnInfo info = bridge_describe_function(function);
    if (!info.amdgpu)
        return (Facts){.processor = "x86-64"};
    const char *features = arena_string(arena, info.features, info.features_length);
    unsigned convention = LLVMGetFunctionCallConv(info.ir);
    Facts facts = {
        .processor = arena_string(arena, info.processor, info.processor_length),
        .wave_size = bridge_has_features(function, "+" FEATURE_WAVE_64) ? 64 : 32,
        .branch_reach = find_branch_reach(function),
        .kernel = is_graphics_shader(info.ir) || convention == LLVMAMDGPUKERNELCallConv ||
                  convention == LLVMAMDGPUCSCallConv || convention == LLVMSPIRKERNELCallConv,
        .xnack = bridge_has_features(function, "+" FEATURE_XNACK) && !strstr(features, "-xnack"),
        .cu_mode = bridge_has_features(function, "+" FEATURE_CU_MODE),
    };
    read_registers(&session->names, function, &facts);
    read_limits(&session->arena, info.ir, &facts);
    read_longest_clause(session, info.ir, &facts);
    char *own = bridge_target_info(function, false);
    facts.lds_bytes = MIN(info_number(own, INFO_LDS_SIZE), 1U << 30);
    LLVMDisposeMessage(own);
    if (facts.kernel)
        read_dynamic_lds(session, info.ir, &facts);
    return facts;
}
