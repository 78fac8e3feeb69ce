// Runs spillway_guard, prints its verdicts, and writes its code, if any. An output that ends in
// ".s" asks for assembly.
// usage: test-api-guard OBJECT IR OUTPUT [OPTIONS]
#include "common/tool.h"
#include "spillway/spillway.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *make_ir(void *context, SpillwayBytes *ir) {
    const FileContents *file = context;
    puts("asked for the IR");
    *ir = (SpillwayBytes){file->data, file->size};
    return NULL;
}

int main(int argc, char **argv) {
    FileContents object = {0}, ir = {0};
    if (argc < 4 || !read_input(argv[1], &object) || !read_input(argv[2], &ir))
        tool_fail("expected an object, its IR and an output");
    const char *suffix = strrchr(argv[3], '.');
    SpillwayRequest request = {.opt_level = SPILLWAY_O3,
                               .file_type = suffix && !strcmp(suffix, ".s") ? SPILLWAY_ASSEMBLY
                                                                            : SPILLWAY_OBJECT,
                               .options = argv[4]};
    SpillwayBaseline baseline = {{object.data, object.size}, .make_ir = make_ir, .context = &ir};
    SpillwayResult *result = spillway_guard(&baseline, &request);
    free(object.data);
    free(ir.data);
    for (size_t i = 0; i < result->remark_count; i++)
        printf("%s: %s; it has %d spills\n", result->remarks[i].name, result->remarks[i].message,
               result->kernels[i].vgpr_spills);
    printf("code=%s error=%s\n", result->code.data ? "yes" : "no",
           result->error ? result->error : "none");
    bool saved = !result->code.data || write_output(argv[3], result->code.data, result->code.size);
    spillway_free_result(result);
    return saved ? EXIT_SUCCESS : EXIT_FAILURE;
}
