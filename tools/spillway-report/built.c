// Takes the kernels' figures from what was built, whichever compiler built it.
#include "report.h"
#include "text.h"

#include <spillway/spillway.h>
#include <string.h>

_Static_assert((int)UNKNOWN == (int)SPILLWAY_UNKNOWN, "figures are taken as they are");

static const char *take_text(Arena *arena, const char *text) {
    return printable(arena, text, strlen(text), "");
}

// A file can hold namesakes in several members, and for several features of one processor.
static Record origin(Arena *arena, Record file, const SpillwayBuiltKernel *kernel) {
    const char *features = strchr(kernel->target, ':');
    if (kernel->member) {
        const char *member = take_text(arena, kernel->member);
        file.name = arena_format(arena, "%s:%s", file.name, member);
        file.relative = arena_format(arena, "%s/%s", file.relative, member);
    }
    if (features) {
        file.name = arena_format(arena, "%s%s", file.name, take_text(arena, features));
        file.relative = arena_format(arena, "%s/%s", file.relative, features);
    }
    return file;
}

static Subject take_kernel(Arena *arena, Record file, const SpillwayBuiltKernel *kernel) {
    const SpillwayKernel *figures = &kernel->figures;
    Subject subject =
        new_subject(arena, origin(arena, file, kernel), take_text(arena, figures->name));
    subject.processor = take_text(arena, kernel->processor);
    subject.has_summary = subject.is_kernel = true;
    subject.stack = kernel->dynamic_stack ? STACK_DYNAMIC : STACK_FIXED;
    subject.figures = (Figures){{[WAVES] = figures->waves,
                                 [MAX_WAVES] = kernel->max_waves,
                                 [VGPRS] = figures->vgprs,
                                 [AGPRS] = figures->agprs,
                                 [SGPRS] = figures->sgprs,
                                 [VGPR_SPILLS] = figures->vgpr_spills,
                                 [SGPR_SPILLS] = figures->sgpr_spills,
                                 [SCRATCH_BYTES] = figures->scratch_bytes}};
    return subject;
}

bool read_built(Arena *arena, Record file, const char *data, size_t size, Report *report) {
    SpillwayResult *result = spillway_read_built(data, size, input_name(file.path));
    bool done = !result->error;
    if (result->error)
        tool_error("%s", take_text(arena, result->error));
    else if (result->bitcode_count && !result->code_object_count && !file.in_folder)
        done = refuse_record(arena, file.path,
                             "its GPU code is still bitcode, as with -fgpu-rdc or -flto; name the "
                             "library or program that it is linked into");
    for (size_t i = 0; done && i < result->built_kernel_count; i++)
        PUSH(arena, *report, take_kernel(arena, file, &result->built_kernels[i]));
    spillway_free_result(result);
    return done;
}
