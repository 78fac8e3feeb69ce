// Chooses the target machine for a request and a module.
#include "api/job.h"
#include "bridge/versions.h"

#include <llvm-c/Core.h>
#include <string.h>

#define foreach_function(function, module)                                                         \
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;                           \
         function = LLVMGetNextFunction(function))

static bool is_set(const char *text) {
    return text && *text;
}

static const char *take_string(Job *job, char *from_llvm) {
    const char *copy = job_string(job, from_llvm);
    LLVMDisposeMessage(from_llvm);
    return copy;
}

// Returns NULL if the function has no such attribute.
static const char *get_attribute(Job *job, LLVMValueRef function, const char *key) {
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, strlen(key));
    if (!attribute)
        return NULL;
    unsigned length;
    const char *value = LLVMGetStringAttributeValue(attribute, &length);
    return length ? arena_string(&job->arena, value, length) : "";
}

static void set_attribute(LLVMValueRef function, const char *key, const char *value) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    LLVMAddAttributeAtIndex(
        function, LLVMAttributeFunctionIndex,
        LLVMCreateStringAttribute(context, key, strlen(key), value, strlen(value)));
}

static const char *choose_triple(Job *job, LLVMModuleRef module) {
    if (is_set(job->request.triple))
        return take_string(job, LLVMNormalizeTargetTriple(job->request.triple));
    const char *own = LLVMGetTarget(module);
    return is_set(own) ? own : take_string(job, LLVMGetDefaultTargetTriple());
}

static bool check_processor(Job *job, LLVMTargetRef target, const char *triple, const char *name) {
    return bridge_target_has_processor(target, triple, name) ||
           job_fail(job, "unknown processor '%s' for target '%s'", name, triple);
}

// LLVM compiles each function for its own processor, yet labels a GPU's code object with one.
static const char *choose_processor(Job *job, LLVMModuleRef module, LLVMTargetRef target,
                                    const char *triple) {
    bool requested = is_set(job->request.processor);
    const char *chosen = requested ? job->request.processor : NULL, *other = NULL;
    if (chosen && !check_processor(job, target, triple, chosen))
        return NULL;
    foreach_function (function, module) {
        const char *own = get_attribute(job, function, "target-cpu");
        if (LLVMIsDeclaration(function) || !is_set(own) || (chosen && !strcmp(own, chosen)))
            continue;
        if (!check_processor(job, target, triple, own))
            return NULL;
        if (chosen)
            other = own;
        else
            chosen = own;
    }
    if (!chosen)
        job_fail(job, "%s names no processor: give one, such as -mcpu=gfx942", job->name);
    if (!other || strcmp(LLVMGetTargetName(target), AMDGPU_TARGET_NAME) != 0)
        return chosen;
    if (requested)
        job_fail(job, "%s has functions for %s, which cannot be compiled for %s", job->name, other,
                 chosen);
    else
        job_fail(job, "%s names two processors, %s and %s, but a code object has one", job->name,
                 chosen, other);
    return NULL;
}

LLVMTargetMachineRef create_machine(Job *job, LLVMModuleRef module) {
    static const LLVMCodeGenOptLevel levels[] = {[SPILLWAY_O_DEFAULT] = LLVMCodeGenLevelDefault,
                                                 [SPILLWAY_O0] = LLVMCodeGenLevelNone,
                                                 [SPILLWAY_O1] = LLVMCodeGenLevelLess,
                                                 [SPILLWAY_O2] = LLVMCodeGenLevelDefault,
                                                 [SPILLWAY_O3] = LLVMCodeGenLevelAggressive};
    const char *triple = choose_triple(job, module);
    LLVMTargetRef target;
    if (LLVMGetTargetFromTriple(triple, &target, NULL)) {
        job_fail(job, "unknown target '%s'", triple);
        return NULL;
    }
    const char *processor = choose_processor(job, module, target, triple);
    if (!processor)
        return NULL;
    const char *features = job->request.features ? job->request.features : "";
    LLVMTargetMachineRef machine =
        LLVMCreateTargetMachine(target, triple, processor, features, levels[job->request.opt_level],
                                LLVMRelocDefault, LLVMCodeModelDefault);
    LLVMSetTargetMachineAsmVerbosity(machine, true);
    bridge_use_llc_defaults(machine, module);
    if (job->request.fuse_fp)
        bridge_fuse_all_fp(machine);
    return machine;
}

void retarget_module(Job *job, LLVMModuleRef module, LLVMTargetMachineRef machine) {
    LLVMSetTarget(module, take_string(job, LLVMGetTargetMachineTriple(machine)));
    const char *processor = take_string(job, LLVMGetTargetMachineCPU(machine));
    const char *features = job->request.features;
    foreach_function (function, module) {
        if (!get_attribute(job, function, "target-cpu"))
            set_attribute(function, "target-cpu", processor);
        if (!is_set(features))
            continue;
        const char *own = get_attribute(job, function, "target-features");
        set_attribute(function, "target-features",
                      is_set(own) ? arena_format(&job->arena, "%s,%s", own, features) : features);
    }
}
