#include "jit.h"

#include "bridge/driver.h"
#include "common/tool.h"

#include <llvm-c/LLJIT.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    Arena *arena;
    Compilation *compilation;
    const char *last_changed[PASS_COUNT]; // a function's remarks come together
} Listener;

// PASS_COUNT if the remarks under this name are no pass's of ours.
static Pass pass_of_remarks(const char *name) {
    static const char prefix[] = "spillway-";
    if (strncmp(name, prefix, strlen(prefix)) != 0)
        return PASS_COUNT;
    Pass pass = 0;
    while (pass < PASS_COUNT && strcmp(name + strlen(prefix), pass_table[pass].name) != 0)
        pass++;
    return pass;
}

static bool wants_remarks(void *context, const char *pass) {
    (void)context;
    return pass_of_remarks(pass) != PASS_COUNT;
}

static void on_remark(void *context, const SpillwayRemark *remark) {
    Listener *listener = context;
    Pass pass = pass_of_remarks(remark->pass);
    if (pass == PASS_COUNT || remark->kind != SPILLWAY_PASSED)
        return;
    const char **last = &listener->last_changed[pass];
    if (*last && strcmp(*last, remark->function) == 0)
        return;
    *last = arena_string(listener->arena, remark->function, strlen(remark->function));
    listener->compilation->changed[pass]++;
}

static void on_diagnostic(void *context, LLVMDiagnosticSeverity severity, const char *text) {
    Listener *listener = context;
    if (severity == LLVMDSError)
        tool_fail("%s", text);
    if (severity != LLVMDSWarning)
        return;
    (void)fprintf(stderr, "warning: %s\n", text);
    if (strstr(text, "spillway: "))
        listener->compilation->warnings++;
}

static void require_success(LLVMErrorRef error) {
    if (error)
        tool_fail("cannot compile the module: %s", LLVMGetErrorMessage(error));
}

// The cause, such as a missing symbol, arrives here. The lookup itself says only that it failed.
static void on_session_error(void *context, LLVMErrorRef error) {
    (void)context;
    require_success(error);
}

static void attach_options(LLVMModuleRef module, const char *options) {
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMMetadataRef text = LLVMMDStringInContext2(context, options, strlen(options));
    LLVMAddNamedMetadataOperand(
        module, "spillway.options",
        LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, &text, 1)));
}

Code compile_function(Arena *arena, LLVMModuleRef module, const char *name,
                      const JitSettings *settings, Compilation *compilation) {
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    LLVMInitializeNativeAsmParser();
    LLVMSetLinkage(LLVMGetNamedFunction(module, name), LLVMExternalLinkage);
    attach_options(module, settings->options);

    LLVMContextRef context = LLVMGetModuleContext(module);
    Listener *listener = NEW(arena, Listener, 1);
    *listener = (Listener){.arena = arena, .compilation = compilation};
    bridge_listen(context, &(DiagnosticListener){listener, settings->count_changes, wants_remarks,
                                                 on_remark, on_diagnostic});

    LLVMOrcLLJITRef jit;
    require_success(LLVMOrcCreateLLJIT(&jit, NULL));
    LLVMOrcExecutionSessionSetErrorReporter(LLVMOrcLLJITGetExecutionSession(jit), on_session_error,
                                            NULL);
    LLVMOrcThreadSafeModuleRef owned = LLVMOrcCreateNewThreadSafeModule(
        module, LLVMOrcCreateNewThreadSafeContextFromLLVMContext(context));
    require_success(LLVMOrcLLJITAddLLVMIRModule(jit, LLVMOrcLLJITGetMainJITDylib(jit), owned));
    LLVMOrcExecutorAddress address;
    require_success(LLVMOrcLLJITLookup(jit, &address, name));
    return (Code)address; // NOLINT(performance-no-int-to-ptr): LLJIT gives addresses as integers
}
