// Starts the loads of a loop ahead of the work that precedes them, across barriers and if need be
// in the iteration before, so that this work hides their latency.
#include "rewrite/batch.h"
#include "rewrite/rewrites.h"
#include "rewrite/tuning.h"

// Loads with no barrier and little work between them.
typedef struct {
    StepList loads;
    uint32_t first;     // the anchor of its first load
    uint32_t last_wait; // the step by which all have been waited for
    uint32_t words;
} Group;

typedef LIST(Group) GroupList;

static GroupList find_groups(Kernel *kernel, Chain *chain) {
    GroupList groups = {0};
    const Step *previous = NULL;
    foreach_item (step, chain->steps) {
        if (step->effect == EFFECT_BARRIER)
            previous = NULL;
        uint32_t index = index_of(chain, step);
        // A load that nothing in the iteration waits for is a prefetch already.
        if (!step->is_load || step->place == PLACE_NESTED || step->first_use == chain->steps.count)
            continue;
        if (!previous || step->work - previous->work >= LOAD_LATENCY)
            PUSH(kernel->arena, groups, (Group){.first = step->anchor});
        Group *group = &groups.items[groups.count - 1];
        PUSH(kernel->arena, group->loads, step);
        group->last_wait = MAX(group->last_wait, MAX(index, step->first_use));
        group->words += words_of(kernel, step->read.type);
        previous = step;
    }
    return groups;
}

static bool can_insert_before(const Step *step) {
    return step->place == PLACE_CHAIN && !LLVMIsAPHINode(step->instr);
}

static bool synchronises(const Step *step) {
    return step->effect == EFFECT_BARRIER || step->effect == EFFECT_FENCE;
}

typedef struct {
    uint32_t at;
    bool ahead;
    double cover; // the work that the move puts behind the loads
} Spot;

// Walks back from the group. Loads return in order, so it stays behind the waits for earlier ones.
// It ends right behind a barrier if it can, since the fence of the next may wait for all loads.
static Spot find_spot(const Chain *chain, const Group *group, const Group *before,
                      const Group *last) {
    const Step *steps = chain->steps.items;
    Spot spot = {group->first, false, 0};
    uint32_t index = group->first, limit = before ? before->last_wait + 1 : chain->start;
    bool ahead = false;
    for (double base = steps[index].work;; index--) {
        if (can_insert_before(&steps[index]) && index >= limit)
            spot = (Spot){index, ahead, base - steps[index].work};
        if (index <= limit) {
            if (before || ahead || !chain->latch || spot.cover >= 2 * LOAD_LATENCY)
                return spot;
            // What opens an iteration is mostly index arithmetic, which LLVM sinks to its uses.
            ahead = true;
            index = chain->steps.count;
            limit = last->last_wait + 1;
            base = steps[index - 1].work;
            continue;
        }
        const Step *crossed = &steps[index - 1];
        if (crossed->effect >= EFFECT_ORDERED ||
            (crossed->is_load && crossed->place == PLACE_NESTED) ||
            (synchronises(crossed) && spot.cover >= MIN_COVER))
            return spot;
    }
}

static const char *add_group(Kernel *kernel, Batch *batch, const Group *group) {
    if ((int)(batch->words + group->words) > kernel->allowance.prefetch_words)
        return "there are too few registers to hold it";
    const char *refusal = NULL;
    uint32_t before = batch->loads.count;
    foreach_item (load, group->loads) {
        const char *reason = add_to_batch(kernel, batch, *load);
        refusal = refusal ? refusal : reason;
    }
    return batch->loads.count > before ? NULL : refusal;
}

// The work that hides the group's latency as it is.
static double present_cover(const Chain *chain, const Group *group) {
    double least = LOAD_LATENCY;
    foreach_item (load, group->loads)
        least = MIN(least, work_between(chain, index_of(chain, *load), (*load)->first_use));
    return least;
}

static double plan_chain(Kernel *kernel, Chain *chain, BatchList *batches) {
    GroupList groups = find_groups(kernel, chain);
    Batch *batch = NULL;
    double promise = 0, total = work_between(chain, 0, chain->steps.count);
    bool meets = false; // at a barrier; otherwise the waves hide each other's loads
    foreach_item (index, chain->effects)
        meets |= chain->steps.items[*index].effect == EFFECT_BARRIER;
    foreach_item (group, groups) {
        double exposed = LOAD_LATENCY - present_cover(chain, group);
        Spot spot = find_spot(chain, group, group > groups.items ? group - 1 : NULL,
                              &groups.items[groups.count - 1]);
        // With no work of its own to hide behind, a group shares the trip of the one before.
        if (spot.cover >= MIN_COVER)
            batch = new_batch(kernel, chain, spot.at, spot.ahead);
        if (!batch || exposed < MIN_COVER ||
            (!meets && (chain->head->carried < WORDS_OF_FEW_WAVES ||
                        total < (double)LOAD_WORD_WORK * group->words))) {
            batch = NULL;
            continue;
        }
        uint32_t before = batch->loads.count;
        const char *refusal = add_group(kernel, batch, group);
        const SourceLoc *loc = location_of(kernel, group->loads.items[0]->instr);
        if (refusal) {
            remark(kernel->remarks, REMARK_MISSED, REWRITE_PASS, "Refused", loc,
                   "a load in a loop is not started early: {Reason:s}", refusal);
            batch = NULL;
            continue;
        }
        if (!before)
            PUSH(kernel->arena, *batches, batch);
        promise += (before ? exposed : MIN(exposed, spot.cover)) * chain->head->frequency;
        int loads = (int)(batch->loads.count - before);
        remark(kernel->remarks, REMARK_PASSED, REWRITE_PASS, "Prefetched", loc,
               "started {Loads:d} load(s) {When:s}", loads,
               batch->ahead ? "an iteration early" : "earlier in the loop");
    }
    return promise;
}

double prefetch_loads(Kernel *kernel) {
    ChainList chains = find_chains(kernel, true);
    BatchList batches = {0};
    double promise = 0;
    foreach_item (chain, chains)
        promise += plan_chain(kernel, *chain, &batches);
    if (promise > 0 && !kernel->dry_run)
        issue_batches(kernel, &batches);
    return promise;
}
