// Compiles a module as a host of the C API does, and prints how many diagnostics its handler got.
//
// usage: test-host-handler MODULE [LIBRARY]
#include "bridge/versions.h"

#include <dlfcn.h>
#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <stdio.h>

static void count_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *count) {
    (void)diagnostic;
    ++*(int *)count;
}

int main(int argc, char **argv) {
    if (argc > 2 && !dlopen(argv[2], RTLD_NOW))
        return 1;
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmPrinter();
    int count = 0;
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(context, count_diagnostic, &count);
    const char *triple = "amdgcn-amd-amdhsa";
    LLVMMemoryBufferRef input, code;
    LLVMModuleRef module;
    LLVMTargetRef target;
    char *error;
    if (LLVMCreateMemoryBufferWithContentsOfFile(argv[1], &input, &error) ||
        parse_ir(context, input, &module, &error) ||
        LLVMGetTargetFromTriple(triple, &target, &error))
        return 1;
    LLVMTargetMachineRef machine =
        LLVMCreateTargetMachine(target, triple, "gfx942", "", LLVMCodeGenLevelAggressive,
                                LLVMRelocDefault, LLVMCodeModelDefault);
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMAssemblyFile, &error, &code))
        return 1;
    printf("%d diagnostics\n", count);
    return 0;
}
