// Compares the two codes of one kernel.
#include "guard/guard.h"
#include "search/judge.h"

// Firmware that preloads a kernel's arguments starts it this far in.
enum { PRELOAD_HEADER = 256 };

// Without trip counts the model sees less than in a trial, so time alone must gain more here.
#define LEAST_GAIN_IN_TIME 0.98

typedef struct {
    const Guard *guard;
    GuardedKernel *kernel;
    Arena *scratch;
    LLVMDisasmContextRef disassembler;
    Target target;
    Figures theirs, ours;
} Comparison;

bool is_short_of_registers(const ObjectKernel *kernel) {
    Target target;
    const SpillwayKernel *figures = &kernel->summary.figures;
    return figures->vgpr_spills || figures->sgpr_spills ||
           (kernel_target(kernel, (Facts){0}, &target) &&
            tier_of(&target, claimed_registers(kernel, &target)) < target.top_tier);
}

static Figures read_figures(const ObjectKernel *kernel, const Target *target) {
    const SpillwayKernel *figures = &kernel->summary.figures;
    Pressure used = claimed_registers(kernel, target);
    return (Figures){.used = used,
                     .tier = tier_of(target, used),
                     .vgpr_spills = figures->vgpr_spills,
                     .sgpr_spills = figures->sgpr_spills,
                     .scratch = figures->scratch_bytes};
}

static bool list_function(Comparison *c, const CodeObject *object, const char *name,
                          CodeListing *listing) {
    return disassemble(c->scratch, c->disassembler, symbol_bytes(object, find_symbol(object, name)),
                       listing);
}

static uint32_t entry_offset(const ObjectKernel *kernel) {
    return kernel && kernel->descriptor.kernarg_preload ? PRELOAD_HEADER : 0;
}

// Gives both figures the workload of this function. Returns false if that decides the kernel.
static bool measure_function(Comparison *c, const char *name) {
    const Guard *guard = c->guard;
    CodeListing theirs, ours;
    if (!list_function(c, &guard->theirs, name, &theirs) ||
        !list_function(c, &guard->ours, name, &ours)) {
        decide(c->kernel, RULING_FAILED, "it has instructions that Spillway's LLVM does not know");
        return false;
    }
    const char *difference = compare_atomics(guard->arena, theirs, ours);
    if (difference) {
        decide(c->kernel, RULING_DIFFERENT, difference);
        return false;
    }
    c->theirs.workload = measure_listing(c->scratch, &c->target, theirs,
                                         entry_offset(find_kernel(&guard->theirs, name)));
    c->ours.workload = measure_listing(c->scratch, &c->target, ours,
                                       entry_offset(find_kernel(&guard->ours, name)));
    if (!c->theirs.workload || !c->ours.workload)
        decide(c->kernel, RULING_FAILED, "the cost model cannot follow its control flow");
    return c->theirs.workload && c->ours.workload;
}

static bool gains_in_counts(const Comparison *c) {
    return c->ours.tier > c->theirs.tier || c->ours.vgpr_spills < c->theirs.vgpr_spills ||
           c->ours.sgpr_spills < c->theirs.sgpr_spills || c->ours.scratch < c->theirs.scratch;
}

static void compare_bodies(Comparison *c) {
    GuardedKernel *kernel = c->kernel;
    const Guard *guard = c->guard;
    if (!measure_function(c, kernel_name(kernel)))
        return;
    Verdict verdict = judge(&c->target, guard->options.goal, &c->ours, &c->theirs);
    kernel->their_waves = waves_of_tier(&c->target, c->theirs.tier);
    kernel->our_waves = waves_of_tier(&c->target, c->ours.tier);
    kernel->time = verdict.time.mean;
    if (kernel->ours->descriptor.lds_bytes > kernel->theirs->descriptor.lds_bytes)
        decide(kernel, RULING_WORSE, "with Spillway's, it needs more LDS");
    else if (verdict.harm)
        decide(kernel, RULING_WORSE,
               arena_format(guard->arena, "with Spillway's, %s", verdict.harm));
    else if (c->ours.sgpr_spills > c->theirs.sgpr_spills) // as the report's gate has it
        decide(kernel, RULING_WORSE, "with Spillway's, it spills more SGPRs");
    else if (!is_better(verdict) || (!gains_in_counts(c) && verdict.time.mean > LEAST_GAIN_IN_TIME))
        decide(kernel, RULING_NO_BETTER, "Spillway's gains too little");
    else
        decide(kernel, RULING_TAKEN, NULL);
}

// How often a callee runs is not known, so each must do no harm by itself.
static void compare_callees(Comparison *c) {
    const Guard *guard = c->guard;
    foreach_item (callee, c->kernel->callees) {
        if (c->kernel->ruling != RULING_TAKEN && c->kernel->ruling != RULING_NO_BETTER)
            return;
        if (!find_symbol(&guard->theirs, *callee) && !find_symbol(&guard->ours, *callee))
            continue; // both back ends have inlined it
        if (measure_function(c, *callee) &&
            judge(&c->target, guard->options.goal, &c->ours, &c->theirs).harm)
            decide(c->kernel, RULING_WORSE,
                   arena_format(guard->arena, "with Spillway's, %s takes more modelled time",
                                bridge_demangle(guard->arena, *callee)));
    }
}

void compare_kernel(const Guard *guard, GuardedKernel *kernel) {
    kernel->ours = find_kernel(&guard->ours, kernel_name(kernel));
    if (!kernel->ours || !kernel->ours->entry) {
        decide(kernel, RULING_FAILED, "it is not in the IR");
        return;
    }
    const char *difference = compare_interfaces(guard, kernel);
    if (difference) {
        decide(kernel, RULING_DIFFERENT, difference);
        return;
    }
    Arena scratch = {0};
    Comparison c = {guard, kernel, &scratch,
                    .disassembler = new_disassembler(guard->theirs.processor,
                                                     kernel->theirs->summary.wave_size)};
    kernel_target(kernel->theirs, kernel->launch, &c.target);
    c.theirs = read_figures(kernel->theirs, &c.target);
    c.ours = read_figures(kernel->ours, &c.target);
    compare_bodies(&c);
    compare_callees(&c);
    LLVMDisasmDispose(c.disassembler);
    arena_free(&scratch);
}
