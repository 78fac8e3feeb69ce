#include "module.h"

#include "bridge/versions.h"
#include "common/crash.h"
#include "common/tool.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/TargetMachine.h>
#include <stdlib.h>
#include <string.h>

static void on_fatal_error(const char *reason) {
    tool_fail("%s", reason);
}

static const char *without_final_newline(char *message) {
    size_t length = strlen(message);
    if (length && message[length - 1] == '\n')
        message[length - 1] = '\0';
    return message;
}

static LLVMModuleRef parse_module(const char *path) {
    FileContents contents;
    if (!read_input(path, &contents))
        exit(EXIT_FAILURE);
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRangeCopy(contents.data, contents.size, input_name(path));
    free(contents.data);
    LLVMModuleRef module;
    char *message;
    if (parse_ir(LLVMContextCreate(), buffer, &module, &message))
        tool_fail("cannot read IR: %s", without_final_newline(message));
    if (LLVMVerifyModule(module, LLVMReturnStatusAction, &message))
        tool_fail("%s is not valid IR: %s", input_name(path), without_final_newline(message));
    LLVMDisposeMessage(message);
    return module;
}

static void require_host_target(LLVMModuleRef module, const char *name) {
    char *host = LLVMGetDefaultTargetTriple();
    if (!*LLVMGetTarget(module))
        LLVMSetTarget(module, host);
    const char *triple = LLVMGetTarget(module);
    size_t architecture = strcspn(host, "-");
    if (strcspn(triple, "-") != architecture || strncmp(triple, host, architecture) != 0)
        tool_fail("%s is for %s, and this machine runs %s", name, triple, host);
    LLVMDisposeMessage(host);
}

// LLVM-C cannot ask LLJIT to run them, and without them a result would be wrong.
static void refuse_constructors(LLVMModuleRef module, const char *name) {
    LLVMValueRef list = LLVMGetNamedGlobal(module, "llvm.global_ctors");
    if (list && LLVMGetArrayLength2(LLVMGlobalGetValueType(list)))
        tool_fail("%s has static constructors, which this tool cannot run", name);
}

LLVMModuleRef load_module(Arena *arena, const char *path) {
    const char *name = input_name(path);
    LLVMInstallFatalErrorHandler(on_fatal_error);
    report_crashes_as(arena_format(
        arena, "spillway-run: error: %s is damaged: LLVM crashed while reading it\n", name));
    LLVMModuleRef module = parse_module(path);
    report_crashes_as(
        arena_format(arena, "spillway-run: error: LLVM crashed while compiling %s\n", name));
    require_host_target(module, name);
    refuse_constructors(module, name);
    return module;
}
