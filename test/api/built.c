// Prints what spillway_read_built finds in each file.
#include "common/tool.h"
#include "spillway/spillway.h"

#include <stdio.h>
#include <stdlib.h>

static void print_kernel(const SpillwayBuiltKernel *kernel) {
    const SpillwayKernel *f = &kernel->figures;
    printf("%s %s (%s) member=%s object=%zu waves=%d/%d vgprs=%d agprs=%d sgprs=%d spills=%d+%d "
           "scratch=%d lds=%d group=%d wave=%d code=%zu\n",
           f->name, kernel->processor, kernel->target, kernel->member ? kernel->member : "none",
           kernel->code_object, f->waves, kernel->max_waves, f->vgprs, f->agprs, f->sgprs,
           f->vgpr_spills, f->sgpr_spills, f->scratch_bytes, f->lds_bytes, kernel->group_size,
           kernel->wave_size, kernel->code_bytes);
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        FileContents file;
        if (!read_input(argv[i], &file))
            return EXIT_FAILURE;
        SpillwayResult *result = spillway_read_built(file.data, file.size, argv[i]);
        printf("%s: built=%d objects=%zu bitcode=%zu error=%s\n", argv[i],
               spillway_is_built(file.data, file.size), result->code_object_count,
               result->bitcode_count, result->error ? result->error : "none");
        free(file.data);
        for (size_t k = 0; k < result->built_kernel_count; k++)
            print_kernel(&result->built_kernels[k]);
        spillway_free_result(result);
    }
    return EXIT_SUCCESS;
}
