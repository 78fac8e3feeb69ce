// The steps of spillway_guard, and its remarks.
#include "guard/guard.h"

#include "api/job.h"
#include "remarks/remarks.h"

typedef struct {
    Job *job;
    const SpillwayBaseline *baseline;
    Guard guard;
    unsigned producer;
    SpillwayResult *compiled;
} Guarding;

static bool choose_kernels(Guarding *g) {
    Guard *guard = &g->guard;
    foreach_item (theirs, guard->theirs.kernels) {
        GuardedKernel kernel = {.theirs = theirs};
        if (theirs->summary.figures.waves == SPILLWAY_UNKNOWN)
            decide(&kernel, RULING_FAILED, "Spillway has no table for this processor");
        else if (!selects_function(&guard->options, kernel_name(&kernel)))
            decide(&kernel, RULING_EXCLUDED, "-spillway-only or -spillway-skip says so");
        else if (!is_short_of_registers(theirs))
            decide(&kernel, RULING_HAS_ROOM, "it is not short of registers");
        PUSH(guard->arena, guard->kernels, kernel);
    }
    return overrule(guard, RULING_OPEN, RULING_EXCLUDED,
                    g->job->request.opt_level == SPILLWAY_O0 ? "it is not optimised" : NULL);
}

// "gfx90a:sramecc+:xnack-" gives "+sramecc,-xnack".
static const char *target_features(Arena *arena, const char *requested, const char *target) {
    const char *features = requested ? requested : "";
    for (const char *colon = strchr(target, ':'); colon; colon = strchr(colon + 1, ':')) {
        int length = (int)strcspn(colon + 1, "+-");
        features = arena_format(arena, "%s%s%.1s%.*s", features, *features ? "," : "",
                                colon + 1 + length, length, colon + 1);
    }
    return features;
}

static bool prepare(void *context, Job *job, LLVMModuleRef module, LLVMTargetMachineRef machine) {
    Guarding *g = context;
    if (!g->guard.whole_file)
        bridge_separate_sections(machine);
    const char *obstacle = adapt_module(&g->guard, module, machine, g->producer);
    return !obstacle || job_fail(job, "%s", obstacle);
}

// Returns why there is no code, or NULL.
static const char *compile_ours(Guarding *g) {
    Guard *guard = &g->guard;
    SpillwayBytes ir = g->baseline->ir;
    const char *error =
        g->baseline->make_ir ? g->baseline->make_ir(g->baseline->context, &ir) : NULL;
    if (error)
        return error;
    g->producer = bridge_bitcode_producer(ir);

    SpillwayRequest request = g->job->request;
    request.processor = guard->theirs.processor;
    request.features = target_features(guard->arena, request.features, guard->theirs.target);
    request.want_kernels = false;
    request.record_format = NULL;
    Job *job = job_new(&request);
    job->name = "the compiler's IR";
    job->prepare = prepare;
    job->prepare_context = g;
    g->compiled = job_run(job, compile_bytes, &ir);
    if (g->compiled->error)
        return arena_string(guard->arena, g->compiled->error, strcspn(g->compiled->error, "\n"));

    SpillwayBytes object = g->compiled->code;
    if (request.file_type == SPILLWAY_ASSEMBLY)
        error = bridge_assemble(guard->arena, g->compiled->code, request.processor,
                                request.features, &object);
    return error ? error : read_code_object(guard->arena, object, &guard->ours);
}

// Returns why our file cannot stand for theirs, or NULL.
static const char *judge_whole_file(Guard *guard) {
    const char *obstacle = compare_symbols(guard);
    foreach_item (kernel, guard->kernels) {
        GuardedKernel copy = *kernel;
        if (!obstacle && copy.ruling == RULING_HAS_ROOM)
            compare_kernel(guard, &copy);
        if (!obstacle && copy.ruling != RULING_TAKEN && copy.ruling != RULING_NO_BETTER)
            obstacle = arena_format(guard->arena, "the file goes as a whole, and for %s %s",
                                    kernel_name(&copy), copy.reason);
    }
    if (obstacle)
        return obstacle;
    foreach_item (kernel, guard->kernels) {
        if (kernel->ruling == RULING_HAS_ROOM)
            compare_kernel(guard, kernel);
        kernel->ruling = RULING_TAKEN;
    }
    return NULL;
}

static SpillwayBytes choose_code(Guarding *g) {
    Guard *guard = &g->guard;
    if (!choose_kernels(g) || !overrule(guard, RULING_OPEN, RULING_FAILED, compile_ours(g)) ||
        !overrule(guard, RULING_OPEN, RULING_DIFFERENT, compare_files(guard)))
        return (SpillwayBytes){0};
    if (!guard->whole_file)
        adopt_launch_settings(guard);
    bool whole_file = guard->whole_file;
    foreach_item (kernel, guard->kernels) {
        if (kernel->ruling == RULING_OPEN)
            compare_kernel(guard, kernel);
        whole_file |= kernel->tied && kernel->ruling == RULING_TAKEN;
    }
    if (!overrule(guard, RULING_TAKEN, RULING_INSEPARABLE, NULL))
        return (SpillwayBytes){0};
    const char *obstacle = whole_file ? judge_whole_file(guard) : NULL;
    if (whole_file && !obstacle)
        return g->compiled->code;
    foreach_item (kernel, guard->kernels) {
        if (kernel->ruling == RULING_TAKEN && (kernel->tied || guard->whole_file))
            decide(kernel, RULING_INSEPARABLE, obstacle);
    }
    return guard->whole_file ? (SpillwayBytes){0} : mix_objects(guard);
}

static void describe(Remarks *remarks, const Guard *guard, const GuardedKernel *kernel) {
    static const char *const names[] = {[RULING_HAS_ROOM] = "HasRoom",
                                        [RULING_EXCLUDED] = "Excluded",
                                        [RULING_FAILED] = "Failed",
                                        [RULING_DIFFERENT] = "Different",
                                        [RULING_WORSE] = "Worse",
                                        [RULING_NO_BETTER] = "NoBetter",
                                        [RULING_INSEPARABLE] = "Inseparable",
                                        [RULING_TAKEN] = "Taken"};
    bool taken = kernel->ruling == RULING_TAKEN;
    remark(remarks, taken ? REMARK_PASSED : REMARK_MISSED, "spillway-guard", names[kernel->ruling],
           NULL, "{Name:s} on {Target:s} ", bridge_demangle(remarks->arena, kernel_name(kernel)),
           guard->theirs.target);
    if (taken)
        remark_more(remarks, "gets Spillway's code");
    else
        remark_more(remarks, "keeps its compiler's code: {Reason:s}", kernel->reason);
    if (kernel->ruling < RULING_WORSE)
        return;
    const SpillwayKernel *theirs = &kernel->theirs->summary.figures,
                         *ours = &kernel->ours->summary.figures;
    remark_more(remarks,
                " (waves {OldWaves:d} -> {Waves:d}, VGPR spills {OldVGPRSpills:d} -> "
                "{VGPRSpills:d}, SGPR spills {OldSGPRSpills:d} -> {SGPRSpills:d}, scratch "
                "{OldScratchBytes:d} -> {ScratchBytes:d}, modelled time {Time:f})",
                kernel->their_waves, kernel->our_waves, theirs->vgpr_spills, ours->vgpr_spills,
                theirs->sgpr_spills, ours->sgpr_spills, theirs->scratch_bytes, ours->scratch_bytes,
                kernel->time);
}

static void report_verdict(Job *job, const Guard *guard, const GuardedKernel *kernel) {
    Remarks remarks = {.arena = guard->arena};
    describe(&remarks, guard, kernel);
    const Remark *made = remarks.list.items;
    LIST(SpillwayArgument) arguments = {0};
    foreach_item (argument, made->arguments)
        PUSH(guard->arena, arguments, (SpillwayArgument){argument->key, argument->value});
    keep_remark(job, &(SpillwayRemark){.kind = made->kind == REMARK_PASSED ? SPILLWAY_PASSED
                                                                           : SPILLWAY_MISSED,
                                       .pass = made->pass,
                                       .name = made->name,
                                       .function = kernel_name(kernel),
                                       .message = remark_message(guard->arena, made),
                                       .arguments = arguments.items,
                                       .argument_count = arguments.count});
}

static void report(Guarding *g) {
    const Guard *guard = &g->guard;
    // What the passes say of a kernel holds only if their code is taken.
    for (size_t i = 0; g->compiled && i < g->compiled->remark_count; i++) {
        const ObjectKernel *theirs = find_kernel(&guard->theirs, g->compiled->remarks[i].function);
        if (theirs &&
            guard->kernels.items[theirs - guard->theirs.kernels.items].ruling == RULING_TAKEN)
            keep_remark(g->job, &g->compiled->remarks[i]);
    }
    foreach_item (kernel, guard->kernels) {
        report_verdict(g->job, guard, kernel);
        SpillwayKernel figures =
            (kernel->ruling == RULING_TAKEN ? kernel->ours : kernel->theirs)->summary.figures;
        figures.name = job_string(g->job, figures.name);
        PUSH(&g->job->arena, g->job->kernels, figures);
    }
}

static bool read_baseline(Guarding *g) {
    const char *error = read_code_object(g->guard.arena, g->baseline->object, &g->guard.theirs);
    if (!error && !g->guard.theirs.elf.relocatable)
        error = "it is linked already";
    return !error || job_fail(g->job, "cannot use the compiler's object: %s", error);
}

static void run_guard(Job *job, const void *input) {
    Arena arena = {0};
    Guarding g = {
        .job = job,
        .baseline = input,
        .guard = {.arena = &arena, .whole_file = job->request.file_type == SPILLWAY_ASSEMBLY}};
    if (!input)
        job_fail(job, "the baseline is NULL");
    else if (check_request(job, &g.guard.options) && read_baseline(&g)) {
        SpillwayBytes code = choose_code(&g);
        if (code.data)
            job->result.code =
                (SpillwayBytes){arena_string(&job->arena, code.data, code.size), code.size};
        report(&g);
    }
    spillway_free_result(g.compiled);
    arena_free(&arena);
}

SpillwayResult *spillway_guard(const SpillwayBaseline *baseline, const SpillwayRequest *request) {
    return job_run(job_new(request), run_guard, baseline);
}
