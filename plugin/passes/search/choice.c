#include "passes/search/choice.h"

#include "analysis/lanes.h"

// LLVM's later passes grow faster than the code, and its scheduler with each pair of memory
// accesses that it must order. The limit is in instructions.
enum { LARGEST_TRIAL = 24000, PAIRS_PER_INSTRUCTION = 100 };

static uint64_t trial_size(const Function *function) {
    uint64_t pairs = 0;
    foreach_block (block, function) {
        uint64_t accesses = 0, stores = 0;
        foreach_instr (instr, block) {
            accesses += instr->reads || instr->writes;
            stores += instr->writes != 0;
            pairs += instr->writes ? accesses : instr->reads ? stores : 0;
            if (instr->flags & (INSTR_WALL | INSTR_ORDERED))
                accesses = stores = 0;
        }
    }
    return function_instr_count(function) + pairs / PAIRS_PER_INSTRUCTION;
}

Evidence evidence_for(const Pipeline *pipeline, const PassContext *context, const Function *input) {
    if (!pipeline->compile || !context->options->trials || is_host(context->target))
        return BY_ESTIMATE;
    return trial_size(input) <= LARGEST_TRIAL ? BY_TRIAL : BY_PROOF;
}

static RegisterCap cap_for(const Target *target, const Version *version) {
    const int *budget = version->budget.regs;
    RegisterCap cap = {0};
    // Whole-wave values need registers that nothing else uses, and LLVM crashes if there are none.
    if (function_has(version->function, INSTR_WHOLE_WAVE))
        return cap;
    int footprint = vgprs_for_waves(target, version->waves);
    if (footprint < vector_footprint(target, target->allocatable) &&
        version->waves > target->min_waves) {
        cap.vgprs = (uint32_t)footprint;
        cap.agprs = (uint32_t)budget[FILE_AGPR];
    }
    if (budget[FILE_SGPR] < target->allocatable.regs[FILE_SGPR])
        cap.sgprs = (uint32_t)budget[FILE_SGPR];
    return cap;
}

Choice choice_of(const PassContext *context, Version *version, bool capped) {
    Trial trial = {version->function, has_pass(context->options->passes, PASS_CLAUSE),
                   capped ? cap_for(context->target, version) : (RegisterCap){0}};
    return (Choice){.version = version, .trial = trial, .figures = version->estimate};
}

void measure_choice(const Pipeline *pipeline, const PassContext *context, Evidence evidence,
                    Choice *choice) {
    if (choice->measured || evidence != BY_TRIAL)
        return;
    Arena arena = {0};
    Trial trial = choice->trial;
    if (trial.function) {
        Function *marked = function_copy(&arena, trial.function);
        refresh_undef_marks(context->scratch, marked);
        trial.function = marked;
    }
    Figures figures;
    choice->measured = pipeline->compile(pipeline->context, &trial, &figures);
    if (choice->measured)
        choice->figures = figures;
    arena_free(&arena);
}
