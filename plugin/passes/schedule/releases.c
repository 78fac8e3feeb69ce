// A region is ordered on its own, but may start with loads in flight: a prefetch, or a load under a
// guard. One walk of the function on the cost model's clock tells their readers when they arrive.
#include "cost/engine.h"
#include "passes/schedule.h"

typedef struct {
    int64_t time;
    uint32_t region; // of the load
} Arrival;

typedef struct {
    const PassContext *context;
    Function *function;
    const uint32_t *first_word; // by register
    Arrival *arrivals;          // by word
    Wave wave;
    uint32_t region;
    int64_t region_start;
} Walker;

static Arrival *arrival_of(const Walker *walker, const Operand *operand, Lanes bit) {
    return &walker->arrivals[walker->first_word[operand->reg] + bit / 2];
}

static void start_region(Walker *walker) {
    walker->region++;
    walker->region_start = walker->wave.clock;
}

static void walk_instr(Walker *walker, Instr *instr) {
    int64_t ready = 0, release = 0;
    foreach_use (use, instr) {
        foreach_word (bit, use->effective) {
            const Arrival *arrival = arrival_of(walker, use, bit);
            ready = MAX(ready, arrival->time);
            if (arrival->region != walker->region)
                release = MAX(release, arrival->time - walker->region_start);
        }
    }
    instr->release = (uint16_t)MIN(release, UINT16_MAX);
    int64_t done = wave_issue(&walker->wave, time_instr(walker->context->target, instr), ready);
    bool loads = is_memory_unit(instr->unit);
    foreach_def (def, instr) {
        foreach_word (bit, def->lanes)
            *arrival_of(walker, def, bit) = (Arrival){loads ? done : 0, walker->region};
    }
    if (instr->flags & INSTR_WALL)
        start_region(walker);
}

static void walk_blocks(Walker *walker, uint32_t first, uint32_t last) {
    for (uint32_t rank = first; rank <= last; rank++) {
        start_region(walker);
        foreach_instr (instr, &walker->function->blocks.items[walker->context->cfg->order[rank]])
            walk_instr(walker, instr);
    }
}

static bool is_innermost(const Cfg *cfg, const Loop *loop) {
    for (uint32_t rank = loop->first; rank <= loop->last; rank++) {
        if (loop_of(cfg, cfg->order[rank]) != loop)
            return false;
    }
    return true;
}

void find_releases(const PassContext *context, Function *function) {
    const Cfg *cfg = context->cfg;
    ArenaMark mark = arena_mark(context->scratch);
    Rates rates = *context->rates; // a wait that can be put off for nothing should allow for DRAM
    rates.latency[UNIT_VMEM] = rates_for(context->target, MEMORY_DRAM).latency[UNIT_VMEM];
    Walker walker = {context, function, number_words(context->scratch, function),
                     .wave = {.rates = &rates}};
    walker.arrivals = NEW(context->scratch, Arrival, walker.first_word[function->regs.count]);
    for (uint32_t rank = 0; cfg->regular && rank < function->blocks.count; rank++) {
        const Loop *loop = loop_of(cfg, cfg->order[rank]);
        // The trip before leaves loads in flight too.
        if (loop->depth && rank == loop->first && is_innermost(cfg, loop))
            walk_blocks(&walker, loop->first, loop->last);
        walk_blocks(&walker, rank, rank);
    }
    arena_release(context->scratch, mark);
}
