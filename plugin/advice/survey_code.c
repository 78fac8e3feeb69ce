// Reads off the final code where the time goes, and where the spills' traffic is.
#include "advice/advice.h"

#include "codegen/graph.h"
#include "codegen/measure.h"
#include "codegen/source.h"
#include "cost/weights.h"
#include "explain/problem.h"

#include <stdlib.h>

enum { WORD_BYTES = 4 };

typedef struct {
    const SourceLoc *loc;
    double weight;
} LineTraffic;

typedef struct {
    Traffic traffic;
    LIST(LineTraffic) lines;
} LoopTraffic;

static int spill_words(MachineInst *instr, const MachineInstInfo *info) {
    if (!info->memory_count || info->bundle)
        return 0;
    MachineMemoryInfo memory = bridge_describe_memory(instr, 0);
    return memory.spill ? (int)((memory.bytes + WORD_BYTES - 1) / WORD_BYTES) : 0;
}

static void charge_line(Arena *scratch, LoopTraffic *loop, const SourceLoc *loc, double weight) {
    foreach_item (line, loop->lines) {
        if (same_line(line->loc, loc)) {
            line->weight += weight;
            return;
        }
    }
    PUSH(scratch, loop->lines, (LineTraffic){loc, weight});
}

// Spill code mostly has no line of its own, and then counts toward the next one.
static void count_block(Arena *scratch, LoopTraffic *loop, MachineBlock *block, double frequency) {
    int unplaced = 0;
    LLVMMetadataRef last = NULL;
    foreach_machine_instr (instr, block) {
        MachineInstInfo info = bridge_describe_instr(instr);
        int words = spill_words(instr, &info);
        *(info.may_store ? &loop->traffic.stores : &loop->traffic.reloads) += words;
        loop->traffic.share += words * frequency;
        unplaced += words;
        last = info.location ? info.location : last;
        const SourceLoc *loc = unplaced ? source_place(scratch, info.location) : NULL;
        if (loc) {
            charge_line(scratch, loop, loc, unplaced * frequency);
            unplaced = 0;
        }
    }
    const SourceLoc *loc = unplaced ? source_place(scratch, last) : NULL;
    if (loc)
        charge_line(scratch, loop, loc, unplaced * frequency);
}

static int compare_traffic(const void *left, const void *right) {
    const Traffic *a = left, *b = right;
    return (a->share < b->share) - (a->share > b->share);
}

static void find_traffic(Diagnosis *diagnosis, const Function *graph, const Cfg *cfg,
                         MachineFn *function) {
    Arena *arena = &diagnosis->arena;
    LoopTraffic *loops = NEW(graph->arena, LoopTraffic, cfg->loops.count);
    uint32_t id = 0;
    foreach_machine_block (block, function) {
        count_block(graph->arena, &loops[cfg->blocks[id].loop], block,
                    graph->blocks.items[id].frequency);
        id++;
    }
    double total = 0;
    for (id = 0; id < cfg->loops.count; id++)
        total += loops[id].traffic.share;
    for (id = 0; id < cfg->loops.count; id++) {
        Traffic traffic = loops[id].traffic;
        if (traffic.share <= 0)
            continue;
        const LineTraffic *most = loops[id].lines.items;
        foreach_item (line, loops[id].lines)
            most = line->weight > most->weight ? line : most;
        traffic.share /= total;
        traffic.loc = most ? copy_loc(arena, most->loc) : NULL;
        traffic.depth = cfg->loops.items[id].depth;
        if (traffic.depth)
            traffic.loop_loc =
                copy_loc(arena, graph->blocks.items[cfg->loops.items[id].header].loop_loc);
        PUSH(arena, diagnosis->traffic, traffic);
    }
    if (diagnosis->traffic.count)
        qsort(diagnosis->traffic.items, diagnosis->traffic.count, sizeof(Traffic), compare_traffic);
}

void survey_code(Session *session, const Record *record, MachineFn *function) {
    Diagnosis *diagnosis = record->diagnosis;
    const Workload *workload = record->figures.workload;
    if (!diagnosis || !workload || !diagnosis->has_peaks)
        return;
    Arena scratch = {0};
    uint32_t *numbers;
    Function *graph = lower_graph(&scratch, function, &numbers);
    const Cfg *cfg = analyse_cfg(&scratch, graph);
    lower_weights(graph, cfg, function, session->trips);
    apply_trip_counts(&scratch, graph, cfg);
    place_loops(graph, cfg, function, session->trips);

    int waves = waves_of_tier(&record->target, record->figures.tier);
    diagnosis->hot_spot = find_hot_spot(workload, waves);
    const Phase *hottest = diagnosis->hot_spot.phase;
    if (hottest->parent != NO_ID)
        diagnosis->hot_loc =
            copy_loc(&diagnosis->arena, graph->blocks.items[hottest->header].loop_loc);
    if (record->figures.scratch) {
        find_traffic(diagnosis, graph, cfg, function);
        const Workload *without = measure_without_scratch(session, record, function, &scratch);
        diagnosis->scratch_cost = 1 - time_ratio(without, waves, workload, waves);
    }
    arena_free(&scratch);
}
