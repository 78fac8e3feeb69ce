// Issues together the loads that branches keep apart, so that they share one trip to memory.
#include "rewrite/batch.h"
#include "rewrite/rewrites.h"
#include "rewrite/tuning.h"

// The trips that the batch saves. Within one block the scheduler does the same, so that is none.
static uint32_t trips_saved(const Batch *batch) {
    uint32_t saved = 0, first_wait = UINT32_MAX;
    const Step *previous = NULL;
    foreach_item (item, batch->loads) {
        const Step *load = *item;
        if (previous && index_of(batch->chain, load) > first_wait) {
            saved += load->node != previous->node;
            first_wait = UINT32_MAX;
        }
        first_wait = MIN(first_wait, load->first_use);
        previous = load;
    }
    return saved;
}

static bool has_room(const Kernel *kernel, const Batch *batch, const Step *load) {
    return (int)(batch->words + words_of(kernel, load->read.type)) <=
               kernel->allowance.batch_words &&
           work_between(batch->chain, batch->at, index_of(batch->chain, load)) <= MAX_BATCH_SPAN;
}

// A load would hold its registers all through a loop, or through the work behind a barrier.
static bool ends_batches(const Step *step) {
    return step->effect == EFFECT_BARRIER ||
           (step->place == PLACE_NESTED && (step->is_load || step->node->loop == step->node));
}

static BatchList form_batches(Kernel *kernel, Chain *chain) {
    BatchList batches = {0};
    uint32_t oldest = 0;
    bool reported = false;
    foreach_item (step, chain->steps) {
        if (ends_batches(step))
            oldest = batches.count;
        if (!step->is_load || step->place == PLACE_NESTED)
            continue;
        const char *refusal = NULL;
        for (uint32_t i = oldest; i < batches.count && !step->batch; i++) {
            if (has_room(kernel, batches.items[i], step))
                refusal = add_to_batch(kernel, batches.items[i], step);
        }
        if (step->batch)
            continue;
        if (refusal && step->place == PLACE_GUARDED && !reported) {
            remark(kernel->remarks, REMARK_MISSED, REWRITE_PASS, "Refused",
                   location_of(kernel, step->instr),
                   "a load does not join the loads ahead of it: {Reason:s}", refusal);
            reported = true;
        }
        Batch *batch = new_batch(kernel, chain, MAX(step->anchor, chain->start), false);
        if (batch->at <= index_of(chain, step) && !add_to_batch(kernel, batch, step))
            PUSH(kernel->arena, batches, batch);
        oldest += batches.count - oldest > OPEN_BATCHES;
    }
    return batches;
}

double batch_loads(Kernel *kernel) {
    ChainList chains = find_chains(kernel, false);
    BatchList kept = {0};
    double promise = 0;
    foreach_item (chain, chains) {
        BatchList batches = form_batches(kernel, *chain);
        foreach_item (item, batches) {
            Batch *batch = *item;
            uint32_t saved = trips_saved(batch);
            if (!saved && !batch->needed) {
                cancel_batch(batch);
                continue;
            }
            PUSH(kernel->arena, kept, batch);
            promise += saved * LOAD_LATENCY * EXPOSED_SHARE * (*chain)->head->frequency;
            if (saved)
                remark(kernel->remarks, REMARK_PASSED, REWRITE_PASS, "BatchedLoads",
                       location_of(kernel, batch->loads.items[0]->instr),
                       "issued {Loads:d} loads together, in place of {Trips:d} trips to memory",
                       (int)batch->loads.count, (int)saved + 1);
        }
    }
    if (promise > 0 && !kernel->dry_run)
        issue_batches(kernel, &kept);
    return promise;
}
