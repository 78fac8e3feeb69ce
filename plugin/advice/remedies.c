#include "advice/remedies.h"

#include "bridge/aside.h"
#include "bridge/versions.h"
#include "codegen/ir_walk.h"
#include "codegen/source.h"

#include <string.h>

#define FUNCTION_INDEX ((LLVMAttributeIndex)LLVMAttributeFunctionIndex)

enum { MOST_NAMED = 4 };

// A NULL value removes it. LLVM would hand the kernel's limits on to its own callees.
static void set_limit(LLVMValueRef kernel, const char *key, const char *value) {
    for (LLVMValueRef function = LLVMGetFirstFunction(LLVMGetGlobalParent(kernel)); function;
         function = LLVMGetNextFunction(function)) {
        if (function != kernel && LLVMGetLinkage(function) != LLVMInternalLinkage)
            continue;
        LLVMRemoveStringAttributeAtIndex(function, FUNCTION_INDEX, key, (unsigned)strlen(key));
        if (value)
            LLVMAddTargetDependentFunctionAttr(function, key, value);
    }
}

static void set_group_size(Diagnosis *diagnosis, const Remedy *remedy, LLVMValueRef kernel) {
    const Facts *facts = &diagnosis->facts;
    LLVMContextRef context = LLVMGetValueContext(kernel);
    int least = MIN((int)facts->min_group_size, remedy->value);
    set_limit(kernel, ATTRIBUTE_GROUP_SIZE,
              arena_format(&diagnosis->arena, "%d,%d", least, remedy->value));
    if (remedy->drops_waves || (LLVM_INFERS_WAVES && diagnosis->reach.floor == FLOOR_GROUP))
        set_limit(kernel, ATTRIBUTE_WAVES, NULL);
    if (!diagnosis->opencl || least != remedy->value)
        return;
    static const char name[] = "reqd_work_group_size";
    LLVMMetadataRef sizes[3];
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        sizes[i] = LLVMValueAsMetadata(
            LLVMConstInt(LLVMInt32TypeInContext(context), i ? 1 : (unsigned)remedy->value, false));
    LLVMGlobalSetMetadata(kernel, LLVMGetMDKindIDInContext(context, name, strlen(name)),
                          LLVMMDNodeInContext2(context, sizes, COUNT_OF(sizes)));
}

static unsigned attribute_kind(const char *name) {
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

typedef LIST(LLVMValueRef) Functions;

// A reserved name is a library's, which the author cannot mark.
static void mark_callees(Arena *arena, LLVMValueRef caller, Functions *marked) {
    unsigned always = attribute_kind("alwaysinline"), never = attribute_kind("noinline");
    foreach_in_function (instr, caller) {
        LLVMValueRef callee = real_callee(instr);
        size_t length;
        if (!callee || !is_defined_function(callee) ||
            !strncmp(LLVMGetValueName2(callee, &length), "__", 2) ||
            LLVMGetEnumAttributeAtIndex(callee, FUNCTION_INDEX, attribute_kind("optnone")))
            continue;
        LLVMRemoveCallSiteEnumAttribute(instr, FUNCTION_INDEX, never);
        if (LLVMGetEnumAttributeAtIndex(callee, FUNCTION_INDEX, always))
            continue;
        LLVMRemoveEnumAttributeAtIndex(callee, FUNCTION_INDEX, never);
        LLVMAddAttributeAtIndex(callee, FUNCTION_INDEX,
                                LLVMCreateEnumAttribute(LLVMGetValueContext(callee), always, 0));
        PUSH(arena, *marked, callee);
    }
}

// Instances of one template share a short name.
static const char *list_names(Arena *arena, Functions functions) {
    const char *list = "", *names[MOST_NAMED];
    int count = 0;
    foreach_item (function, functions) {
        const char *name = short_name(arena, *function);
        bool listed = false;
        for (int i = 0; i < count; i++)
            listed |= !strcmp(names[i], name);
        if (listed)
            continue;
        if (count == MOST_NAMED)
            return arena_format(arena, "%s and all other callees", list);
        list = arena_format(arena, "%s%s%s", list, count ? ", " : "", name);
        names[count++] = name;
    }
    return list;
}

// One call that stays keeps the whole calling convention, so all go at once.
static bool inline_callees(const Session *session, Arena *arena, Remedy *remedy,
                           LLVMValueRef kernel) {
    Functions marked = {0};
    mark_callees(arena, kernel, &marked);
    for (uint32_t i = 0; i < marked.count; i++)
        mark_callees(arena, marked.items[i], &marked);
    remedy->callees = list_names(arena, marked);
    return marked.count &&
           bridge_optimize_aside(session->machine, LLVMGetGlobalParent(kernel), "default<O3>");
}

static bool is_schedule_directive(LLVMValueRef instr) {
    size_t length;
    const char *name =
        LLVMIsAIntrinsicInst(instr) ? LLVMGetValueName2(LLVMGetCalledValue(instr), &length) : "";
    return !strcmp(name, "llvm.amdgcn.sched.barrier") ||
           !strcmp(name, "llvm.amdgcn.sched.group.barrier") ||
           !strcmp(name, "llvm.amdgcn.iglp.opt");
}

static bool drop_schedule(LLVMValueRef kernel) {
    bool any = false;
    for (LLVMValueRef instr = next_in_function(kernel, NULL), next; instr; instr = next) {
        next = next_in_function(kernel, instr);
        if (is_schedule_directive(instr)) {
            LLVMInstructionEraseFromParent(instr);
            any = true;
        }
    }
    return any;
}

bool apply_remedy(const Session *session, Diagnosis *diagnosis, Remedy *remedy, LLVMValueRef copy,
                  Options *options) {
    Arena *arena = &diagnosis->arena;
    switch (remedy->kind) {
    case REMEDY_GROUP_SIZE:
        set_group_size(diagnosis, remedy, copy);
        break;
    case REMEDY_WAVES:
        set_limit(copy, ATTRIBUTE_WAVES, arena_format(arena, "%d", remedy->value));
        break;
    case REMEDY_NUM_VGPR:
        set_limit(copy, ATTRIBUTE_VGPRS, NULL);
        break;
    case REMEDY_INLINE:
        return inline_callees(session, arena, remedy, copy);
    case REMEDY_UNSCHEDULE:
        return drop_schedule(copy);
    case REMEDY_GOAL:
        options->goal = (Goal)remedy->value;
        break;
    case REMEDY_TRIALS:
        options->trials = (unsigned)remedy->value;
        break;
    default:
        options->passes = ALL_PASSES;
    }
    return true;
}
