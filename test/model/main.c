// spillway-model FIRST_SEED COUNT: runs the passes on generated programs, and holds them and the
// checker against the interpreter.
#include "check/check.h"
#include "generate.h"
#include "interpret.h"
#include "ir/text.h"
#include "ir/validate.h"
#include "mutate.h"
#include "search/pipeline.h"
#include "target/build.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INPUTS = 4, MUTANTS = 16, MAX_BLOCKS_RUN = 100000, MAX_FAILURES = 10 };

typedef struct {
    unsigned programs, failures, with_selects;
    unsigned changed_alone[PASS_COUNT], changed_together[PASS_COUNT];
    unsigned invalid, accepted, harmless_refused, caught;
} Counts;

typedef struct {
    Arena *arena;
    Counts *counts;
    uint64_t seed;
    Random random;
    Options options;
    const Function *original;
    const Execution *expected[INPUTS];
} Experiment;

// The programs can be cut out with split-file and given to spillway-pass.
static bool fail(const Experiment *experiment, const Function *result, const char *what,
                 const char *detail) {
    Arena *arena = experiment->arena;
    printf("FAILED seed %ju: %s: %s\noptions:", (uintmax_t)experiment->seed, what, detail);
    const char *separator = " -spillway-passes=";
    for (Pass pass = 0; pass < PASS_COUNT; pass++) {
        if (has_pass(experiment->options.passes, pass)) {
            printf("%s%s", separator, pass_table[pass].name);
            separator = ",";
        }
    }
    printf(" -spillway-max-regs=%u -spillway-goal=%s\n", experiment->options.max_regs,
           experiment->options.goal == GOAL_SPEED ? "speed" : "occupancy");
    printf("//--- before.sw\n%s", print_function(arena, experiment->original));
    if (result)
        printf("//--- after.sw\n%s", print_function(arena, result));
    (void)fflush(stdout);
    return false;
}

static const char *find_difference(const Experiment *experiment, const Function *function,
                                   int inputs) {
    for (int input = 0; input < inputs; input++) {
        const Execution *expected = experiment->expected[input];
        const Execution *actual = interpret(experiment->arena, function,
                                            mix(experiment->seed, input), 2 * expected->blocks_run);
        const char *difference = compare_executions(experiment->arena, expected, actual);
        if (difference)
            return difference;
    }
    return NULL;
}

static bool run_original(Experiment *experiment) {
    const char *error = validate_function(experiment->arena, experiment->original);
    for (int input = 0; input < INPUTS && !error; input++) {
        experiment->expected[input] = interpret(experiment->arena, experiment->original,
                                                mix(experiment->seed, input), MAX_BLOCKS_RUN);
        error = experiment->expected[input]->fault;
    }
    return !error || fail(experiment, NULL, "the generated program is bad", error);
}

static PipelineResult run_passes(const Experiment *experiment) {
    return run_pipeline(&(Host){.options = &experiment->options}, experiment->original);
}

static bool judge_result(const Experiment *experiment, PipelineResult result) {
    Arena *arena = experiment->arena;
    const Function *after = result.function;
    const char *error = after ? validate_function(arena, after) : result.error;
    if (error)
        return fail(experiment, after, "the passes' result is not valid", error);
    if (!after)
        return true;
    if ((error = find_difference(experiment, after, INPUTS)))
        return fail(experiment, after, "the passes made wrong code", error);
    if ((error = check_function(arena, experiment->original, after)))
        return fail(experiment, after, "the checker refuses the passes' result", error);
    return true;
}

static bool repeats_itself(const Experiment *experiment, const Function *first) {
    const Function *second = run_passes(experiment).function;
    if (first && second ? !strcmp(print_function(experiment->arena, first),
                                  print_function(experiment->arena, second))
                        : first == second)
        return true;
    return fail(experiment, second, "the passes are not deterministic", "a second run differs");
}

static bool judge_mutant(Experiment *experiment, const Function *sound) {
    Arena *arena = experiment->arena;
    Counts *counts = experiment->counts;
    Function *mutant = function_copy(arena, sound);
    const char *damage = mutate(mutant, &experiment->random);
    // One mistake can hide another, or open the way for it.
    while (damage && chance(&experiment->random, 25)) {
        const char *more = mutate(mutant, &experiment->random);
        damage = more ? arena_format(arena, "%s; %s", damage, more) : damage;
    }
    if (!damage || validate_function(arena, mutant)) {
        counts->invalid++;
        return true;
    }
    bool refused = check_function(arena, experiment->original, mutant) != NULL;
    // For a refused mutant the interpreter only feeds the counts.
    const char *difference = find_difference(experiment, mutant, refused ? 1 : INPUTS);
    if (refused) {
        ++*(difference ? &counts->caught : &counts->harmless_refused);
        return true;
    }
    counts->accepted++;
    return !difference || fail(experiment, mutant, "the checker accepts wrong code",
                               arena_format(arena, "%s: %s", damage, difference));
}

static bool try_passes(Experiment *experiment, PassSet passes, unsigned *changed,
                       const Function **output) {
    Options *options = &experiment->options;
    *options = default_options();
    options->passes = passes;
    options->goal = chance(&experiment->random, 50) ? GOAL_SPEED : GOAL_OCCUPANCY;
    options->max_regs = between(&experiment->random, 2, chance(&experiment->random, 70) ? 12 : 32);
    PipelineResult result = run_passes(experiment);
    for (Pass pass = 0; pass < PASS_COUNT; pass++)
        changed[pass] += has_pass(result.changed, pass);
    *output = result.function;
    return judge_result(experiment, result);
}

static bool has_select(const Function *function) {
    foreach_block (block, function) {
        foreach_instr (instr, block) {
            if (is_select(instr))
                return true;
        }
    }
    return false;
}

static bool try_seed(Arena *arena, Counts *counts, uint64_t seed) {
    Experiment experiment = {
        arena, counts, seed, {~seed, 0}, default_options(), generate_function(arena, seed), {NULL}};
    const Function *outputs[3];
    if (!run_original(&experiment) ||
        !try_passes(&experiment, 1 << PASS_SINK, counts->changed_alone, &outputs[0]) ||
        !try_passes(&experiment, 1 << PASS_SCHEDULE, counts->changed_alone, &outputs[1]) ||
        !try_passes(&experiment, default_options().passes, counts->changed_together, &outputs[2]) ||
        !repeats_itself(&experiment, outputs[2]))
        return false;
    counts->with_selects += outputs[0] && has_select(outputs[0]);
    for (size_t i = 0; i < MUTANTS; i++) {
        const Function *sound = outputs[i % COUNT_OF(outputs)];
        if (!judge_mutant(&experiment, sound ? sound : experiment.original))
            return false;
    }
    return true;
}

static void print_counts(const Counts *counts) {
    printf("programs: %u\n", counts->programs);
    for (Pass pass = PASS_SINK; pass <= PASS_SCHEDULE; pass++)
        printf("changed by %s alone: %u\n", pass_table[pass].name, counts->changed_alone[pass]);
    printf("given selects by sink alone: %u\n", counts->with_selects);
    for (Pass pass = 0; pass < PASS_COUNT; pass++)
        printf("changed by %s among all passes: %u\n", pass_table[pass].name,
               counts->changed_together[pass]);
    printf("mutants skipped as not valid: %u\n", counts->invalid);
    printf("mutants accepted: %u\n", counts->accepted);
    printf("mutants refused with no difference seen: %u\n", counts->harmless_refused);
    printf("mutants refused and seen to differ: %u\n", counts->caught);
    printf("failures: %u\n", counts->failures);
}

// A run in which little happens proves little. A handful of seeds is too few to tell.
static bool did_enough(const Counts *counts) {
    enum { FAIR_SAMPLE = 100 };
    unsigned least = MIN(counts->changed_alone[PASS_SINK], counts->changed_alone[PASS_SCHEDULE]);
    if (counts->programs < FAIR_SAMPLE ||
        (2 * least >= counts->programs && counts->caught >= counts->programs))
        return true;
    puts("FAILED: sink and schedule must each change half of the programs, and there must be as "
         "many wrong mutants as programs");
    return false;
}

static bool parse_number(const char *text, uint64_t *number) {
    char *end;
    *number = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && !*end;
}

int main(int argc, char **argv) {
    uint64_t first;
    uint64_t count;
    if (argc != 3 || !parse_number(argv[1], &first) || !parse_number(argv[2], &count)) {
        (void)fputs("usage: spillway-model FIRST_SEED COUNT\n", stderr);
        return 2;
    }
    Arena arena = {0};
    Counts counts = {0};
    for (; counts.programs < count && counts.failures < MAX_FAILURES; counts.programs++) {
        counts.failures += !try_seed(&arena, &counts, first + counts.programs);
        arena_release(&arena, (ArenaMark){0});
    }
    arena_free(&arena);
    print_counts(&counts);
    return counts.failures || !did_enough(&counts);
}
