#include "compare.h"

#include "ir/arena.h"

static void print_figure(FILE *out, int figure) {
    if (figure == SPILLWAY_UNKNOWN)
        fprintf(out, " %10s", "?");
    else
        fprintf(out, " %10d", figure);
}

static void print_row(FILE *out, const char *label, int stock, int ours) {
    fprintf(out, "  %-14s", label);
    print_figure(out, stock);
    print_figure(out, ours);
    if (stock != ours && stock != SPILLWAY_UNKNOWN && ours != SPILLWAY_UNKNOWN)
        fprintf(out, " %+8d", ours - stock);
    fputc('\n', out);
}

static void print_kernel(FILE *out, const SpillwayKernel *stock, const SpillwayKernel *ours) {
    fprintf(out, "%s\n  %-14s %10s %10s %8s\n", ours->name, "", "stock LLVM", "Spillway", "change");
    print_row(out, "waves per SIMD", stock->waves, ours->waves);
    print_row(out, "VGPRs", stock->vgprs, ours->vgprs);
    if (stock->agprs || ours->agprs)
        print_row(out, "AGPRs", stock->agprs, ours->agprs);
    print_row(out, "SGPRs", stock->sgprs, ours->sgprs);
    print_row(out, "VGPR spills", stock->vgpr_spills, ours->vgpr_spills);
    print_row(out, "SGPR spills", stock->sgpr_spills, ours->sgpr_spills);
    print_row(out, "scratch bytes", stock->scratch_bytes, ours->scratch_bytes);
}

void print_comparison(FILE *out, const SpillwayResult *stock, const SpillwayResult *ours) {
    size_t count = MIN(stock->kernel_count, ours->kernel_count);
    if (!count)
        fputs("The module has no AMD GPU kernel to compare.\n", out);
    for (size_t i = 0; i < count; i++) {
        if (i)
            fputc('\n', out);
        print_kernel(out, &stock->kernels[i], &ours->kernels[i]);
    }
}
