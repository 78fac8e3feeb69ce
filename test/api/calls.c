// Calls the public API as a host would, and prints what comes back for FileCheck to judge.
// usage: test-api-calls KERNEL.ll
#include "bridge/versions.h"
#include "spillway/spillway.h"

#include <llvm-c/Core.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GPU_KERNEL(body)                                                                           \
    "target triple = \"amdgcn-amd-amdhsa\"\n"                                                      \
    "define amdgpu_kernel void @k(ptr addrspace(1) %p) {\n" body "\nret void\n}\n"

static const char *yes_or_no(bool answer) {
    return answer ? "yes" : "no";
}

static void show(const char *title, SpillwayResult *result) {
    printf("%s: code=%s remarks=%zu kernels=%zu error=%s\n", title, yes_or_no(result->code.data),
           result->remark_count, result->kernel_count, result->error ? result->error : "none");
    spillway_free_result(result);
}

static void show_text(const char *title, const char *text, SpillwayRequest request) {
    request.processor = "gfx906";
    show(title, spillway_compile_buffer(text, strlen(text), "in.ll", &request));
}

static void try_errors(void) {
    const SpillwayRequest plain = {0};
    show("empty", spillway_compile_buffer(NULL, 0, NULL, NULL));
    show("no module", spillway_compile_module(NULL, NULL));
    show_text("syntax", GPU_KERNEL("nonsense"), plain);
    show_text("invalid", GPU_KERNEL("%x = add i32 %x, 1"), plain);
    show_text("option", GPU_KERNEL(""), (SpillwayRequest){.options = "-spillway-goal=fame"});
    show_text("format", GPU_KERNEL(""), (SpillwayRequest){.record_format = "xml"});
    show_text("diagnostic", GPU_KERNEL("call void asm sideeffect \"no_such_op\", \"\"()"),
              (SpillwayRequest){.file_type = SPILLWAY_OBJECT});
    show_text("fatal",
              GPU_KERNEL("%x = call i32 @llvm.r600.read.tgid.x()\n"
                         "store i32 %x, ptr addrspace(1) %p"),
              plain);
    show_text("afterwards", GPU_KERNEL(""), plain);
}

static void try_dynamic_lds(void) {
    static const char text[] = GPU_KERNEL("store i32 1, ptr addrspace(3) @lds") //
        "@lds = external addrspace(3) global [0 x i32]";
    static const char *const options[] = {"", "-spillway-dynamic-lds=65536",
                                          "-spillway-dynamic-lds=other=65536",
                                          "-spillway-dynamic-lds=k=65536"};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        SpillwayRequest request = {
            .processor = "gfx90a", .options = options[i], .want_remarks = true};
        SpillwayResult *result = spillway_compile_buffer(text, strlen(text), "in.ll", &request);
        for (size_t k = 0; k < result->remark_count; k++) {
            if (!strcmp(result->remarks[k].name, "Summary"))
                printf("with '%s': %s waves\n", options[i],
                       spillway_remark_value(&result->remarks[k], "Waves"));
        }
        spillway_free_result(result);
    }
}

static void count_diagnostic(LLVMDiagnosticInfoRef info, void *count) {
    (void)info;
    ++*(int *)count;
}

static void print_details(const SpillwayResult *result) {
    for (size_t i = 0; i < result->kernel_count; i++)
        printf("kernel %s: waves=%d vgprs=%d\n", result->kernels[i].name, result->kernels[i].waves,
               result->kernels[i].vgprs);
    for (size_t i = 0; i < result->remark_count; i++) {
        const SpillwayRemark *remark = &result->remarks[i];
        if (strcmp(remark->name, "Summary") != 0)
            continue;
        printf("summary of %s: pass=%s analysis=%s at=%s:%u waves=%s vgprs=%s other=%s\n",
               remark->function, remark->pass, yes_or_no(remark->kind == SPILLWAY_ANALYSIS),
               remark->file, remark->line, spillway_remark_value(remark, "Waves"),
               spillway_remark_value(remark, "VGPRs"),
               yes_or_no(spillway_remark_value(remark, "NoSuchKey")));
    }
}

static void try_module(LLVMMemoryBufferRef text) {
    LLVMContextRef context = LLVMContextCreate();
    int diagnostics = 0;
    LLVMContextSetDiagnosticHandler(context, count_diagnostic, &diagnostics);
    LLVMModuleRef module;
    LLVMMemoryBufferRef copy = LLVMCreateMemoryBufferWithMemoryRangeCopy(
        LLVMGetBufferStart(text), LLVMGetBufferSize(text), "");
    if (parse_ir(context, copy, &module, NULL))
        abort();
    char *before = LLVMPrintModuleToString(module);

    SpillwayRequest request = {
        .options = "-spillway-goal=occupancy", .want_remarks = true, .want_kernels = true};
    SpillwayResult *result = spillway_compile_module(module, &request);
    SpillwayResult *from_text =
        spillway_compile_buffer(LLVMGetBufferStart(text), LLVMGetBufferSize(text), "", &request);
    if (result->error || from_text->error)
        abort();
    char *after = LLVMPrintModuleToString(module);
    printf("module unchanged: %s\n", yes_or_no(!strcmp(before, after)));
    printf("handler unchanged: %s, called %d times\n",
           yes_or_no(LLVMContextGetDiagnosticHandler(context) == count_diagnostic), diagnostics);
    printf("same code as from text: %s\n",
           yes_or_no(!strcmp(result->code.data, from_text->code.data)));
    LLVMDisposeMessage(before);
    LLVMDisposeMessage(after);
    LLVMContextDispose(context);
    print_details(result); // it must outlive the module
    spillway_free_result(result);
    spillway_free_result(from_text);
}

int main(int argc, char **argv) {
    LLVMMemoryBufferRef text;
    char *message;
    if (argc != 2 || LLVMCreateMemoryBufferWithContentsOfFile(argv[1], &text, &message))
        return EXIT_FAILURE;
    try_errors();
    try_dynamic_lds();
    try_module(text);
    LLVMDisposeMemoryBuffer(text);
    return EXIT_SUCCESS;
}
