#include "search/state.h"

void trace_step(const Search *search, const Candidate *candidate, const char *format, ...) {
    if (!search->context->options->trace || !search->host->print)
        return;
    Arena arena = {0};
    va_list arguments;
    va_start(arguments, format);
    const char *step = arena_vformat(&arena, format, arguments), *who = "";
    va_end(arguments);
    if (candidate) {
        const Figures *figures = &candidate->figures;
        const int *used = figures->used.regs;
        const Target *target = search->context->target;
        who = arena_format(
            &arena, "%s [waves %d, s%d v%d a%d, spills s%d v%d] ",
            candidate == &search->stock ? "LLVM" : arena_format(&arena, "#%d", candidate->number),
            waves_of_tier(target, figures->tier), used[FILE_SGPR], used[FILE_VGPR], used[FILE_AGPR],
            figures->sgpr_spills, figures->vgpr_spills);
    }
    search->host->print(
        arena_format(&arena, "spillway: %s: %s%s\n", search->generator.input->name, who, step));
    arena_free(&arena);
}
