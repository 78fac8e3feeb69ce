// Compiles the IR on standard input, and prints each kernel's figures and Spillway's decisions.
// usage: explain [PROCESSOR] < kernel.bc
#include <spillway/spillway.h>

#include <stdio.h>
#include <stdlib.h>

static void print_result(const SpillwayResult *result) {
    printf("%zu bytes of code\n", result->code.size);
    for (size_t i = 0; i < result->kernel_count; i++) {
        const SpillwayKernel *kernel = &result->kernels[i];
        printf("%s: %d waves, %d VGPRs, %d spills\n", kernel->name, kernel->waves, kernel->vgprs,
               kernel->vgpr_spills + kernel->sgpr_spills);
    }
    for (size_t i = 0; i < result->remark_count; i++) {
        const SpillwayRemark *remark = &result->remarks[i];
        if (remark->file)
            printf("%s:%u: ", remark->file, remark->line);
        printf("[%s %s] %s\n", remark->pass, remark->name, remark->message);
    }
}

int main(int argc, char **argv) {
    static char input[1 << 24];
    size_t size = fread(input, 1, sizeof input, stdin);
    if (!feof(stdin)) {
        fputs("explain: cannot read the input, or it is over 16 MiB\n", stderr);
        return EXIT_FAILURE;
    }

    SpillwayRequest request = {.processor = argc > 1 ? argv[1] : NULL,
                               .opt_level = SPILLWAY_O3,
                               .file_type = SPILLWAY_OBJECT,
                               .want_kernels = true,
                               .want_remarks = true};
    SpillwayResult *result = spillway_compile_buffer(input, size, "<stdin>", &request);
    fputs(result->log, stderr);
    int status = result->error ? EXIT_FAILURE : EXIT_SUCCESS;
    if (result->error)
        fprintf(stderr, "explain: %s\n", result->error);
    else
        print_result(result);
    spillway_free_result(result);
    return status;
}
