#include "bridge/diagnostics.h"
#include "bridge/hooks.h"
#include "codegen/facts.h"

#include <llvm-c/TargetMachine.h>
#include <string.h>

// Each function is compiled for its own processor anyway; this one labels the file.
static const char *first_processor(Arena *arena, LLVMModuleRef module) {
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        const char *processor = function_attribute(arena, function, "target-cpu");
        if (processor && !LLVMIsDeclaration(function))
            return processor;
    }
    return "";
}

void compile_copy(LLVMModuleRef module) {
    const char *triple = LLVMGetTarget(module);
    if (strncmp(triple, "amdgcn", strlen("amdgcn")) != 0)
        return;
    Arena arena = {0};
    LLVMTargetRef target;
    char *error = NULL;
    if (!LLVMGetTargetFromTriple(triple, &target, &error)) {
        LLVMTargetMachineRef machine = LLVMCreateTargetMachine(
            target, triple, first_processor(&arena, module), "", LLVMCodeGenLevelDefault,
            LLVMRelocDefault, LLVMCodeModelDefault);
        LLVMModuleRef copy = LLVMCloneModule(module);
        LLVMMemoryBufferRef code = NULL;
        LLVMTargetMachineEmitToMemoryBuffer(machine, copy, LLVMAssemblyFile, &error, &code);
        LLVMDisposeMemoryBuffer(code);
        LLVMDisposeModule(copy);
        LLVMDisposeTargetMachine(machine);
    }
    if (error)
        bridge_report_error(LLVMGetModuleContext(module),
                            arena_format(&arena, "spillway: %s", error));
    LLVMDisposeMessage(error);
    arena_free(&arena);
}
