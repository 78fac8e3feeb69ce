// Lanes do not affect each other, so each is solved alone: put a merge at the top of every block
// that it is live into, then drop the merges that have only one input.
#include "check/sources.h"

// While a lane is solved, numbers from here on stand for the merge at the top of a block.
#define FIRST_TOP ((SourceId)1 << 31)

typedef struct {
    uint32_t top_turn, bottom_turn; // the lane for which `top` and `bottom` hold
    SourceId top, bottom;
} BlockValues;

typedef struct {
    Arena *arena;
    const Listing *listing;
    Sources *sources;
    BlockValues *blocks;
    uint32_t turn;
    SourceId at_entry;
    IdList live_in;
    LIST(SourceId *) exposed; // slots that hold a number from FIRST_TOP on
} Solver;

static SourceId top_of(Solver *solver, uint32_t block) {
    if (solver->blocks[block].top_turn != solver->turn) {
        solver->blocks[block].top_turn = solver->turn;
        solver->blocks[block].top = FIRST_TOP + block;
        PUSH(solver->arena, solver->live_in, block);
    }
    return FIRST_TOP + block;
}

static SourceId bottom_of(Solver *solver, uint32_t block) {
    const BlockValues *values = &solver->blocks[block];
    return values->bottom_turn == solver->turn ? values->bottom : top_of(solver, block);
}

static SourceId resolve(Solver *solver, SourceId id) {
    SourceId end = id;
    while (end >= FIRST_TOP && solver->blocks[end - FIRST_TOP].top != end)
        end = solver->blocks[end - FIRST_TOP].top;
    while (id != end) {
        SourceId next = solver->blocks[id - FIRST_TOP].top;
        solver->blocks[id - FIRST_TOP].top = end;
        id = next;
    }
    return end;
}

static void scan_mentions(Solver *solver, uint32_t reg, int bit) {
    const Listing *listing = solver->listing;
    Lanes lane = (Lanes)1 << bit;
    for (uint32_t i = listing->first[reg]; i < listing->first[reg + 1]; i++) {
        Mention mention = listing->mentions[i];
        const Line *line = &listing->lines[mention.line];
        const Operand *operand = mentioned(listing, mention);
        BlockValues *values = &solver->blocks[line->block];
        if (!is_def(operand)) {
            if (!(operand->lanes & lane) || operand->flags & OPERAND_UNDEF)
                continue;
            SourceId *slot = source_slot(solver->sources, mention, operand->lanes, bit);
            *slot = bottom_of(solver, line->block);
            if (*slot >= FIRST_TOP)
                PUSH(solver->arena, solver->exposed, slot);
        } else if (operand->lanes & lane) {
            values->bottom_turn = solver->turn;
            values->bottom = *source_slot(solver->sources, mention, 1, 0);
        } else if (ends_lane(line->instr, operand, lane)) {
            values->bottom_turn = solver->turn;
            values->bottom = SOURCE_UNDEFINED;
        }
    }
}

static bool drop_if_trivial(Solver *solver, uint32_t block) {
    SourceId self = FIRST_TOP + block, only = block ? self : solver->at_entry;
    if (solver->blocks[block].top != self)
        return false;
    foreach_item (from, solver->listing->function->blocks.items[block].predecessors) {
        SourceId input = resolve(solver, bottom_of(solver, *from));
        if (input != self && only != self && input != only)
            return false;
        only = input != self ? input : only;
    }
    solver->blocks[block].top = only == self ? SOURCE_UNDEFINED : only;
    return true;
}

static void record_merges(Solver *solver) {
    Sources *sources = solver->sources;
    uint32_t first = sources->table.count;
    foreach_item (block, solver->live_in) {
        if (solver->blocks[*block].top != FIRST_TOP + *block)
            continue;
        solver->blocks[*block].top = sources->table.count;
        PUSH(solver->arena, sources->table,
             (Source){.block = *block, .from_entry = solver->at_entry});
    }
    for (Source *merge = sources->table.items + first;
         merge < sources->table.items + sources->table.count; merge++) {
        const IdList *from = &solver->listing->function->blocks.items[merge->block].predecessors;
        merge->inputs = NEW(solver->arena, SourceId, from->count);
        for (uint32_t i = 0; i < from->count; i++)
            merge->inputs[i] = resolve(solver, bottom_of(solver, from->items[i]));
    }
}

static void solve_lane(Solver *solver, uint32_t reg, int bit) {
    const Function *function = solver->listing->function;
    solver->turn++;
    solver->live_in.count = solver->exposed.count = 0;
    solver->at_entry =
        function->regs.items[reg].flags & REG_PHYSICAL ? SOURCE_ENTRY : SOURCE_UNDEFINED;
    scan_mentions(solver, reg, bit);
    for (uint32_t i = 0; i < solver->live_in.count; i++) {
        foreach_item (from, function->blocks.items[solver->live_in.items[i]].predecessors)
            bottom_of(solver, *from);
    }
    for (bool dropped = true; dropped;) {
        dropped = false;
        for (uint32_t i = solver->live_in.count; i--;)
            dropped |= drop_if_trivial(solver, solver->live_in.items[i]);
    }
    record_merges(solver);
    foreach_item (slot, solver->exposed)
        **slot = resolve(solver, **slot);
}

static void make_slots(Arena *arena, const Listing *listing, Sources *sources) {
    uint32_t operands = 0, slots = 0;
    sources->first_operand = NEW(arena, uint32_t, listing->count);
    sources->first_lane = NEW(arena, uint32_t, listing->first[listing->function->regs.count]);
    for (uint32_t line = 0; line < listing->count; line++) {
        sources->first_operand[line] = operands;
        foreach_operand (operand, listing->lines[line].instr) {
            int span = 63 - __builtin_clzll(operand->lanes) - __builtin_ctzll(operand->lanes);
            sources->first_lane[operands++] = slots;
            slots += 1 + (is_def(operand) ? 0 : (uint32_t)(span / sources->step));
        }
    }
    sources->found = NEW(arena, SourceId, slots);
    PUSH(arena, sources->table, (Source){0}); // SOURCE_UNDEFINED
    PUSH(arena, sources->table, (Source){0}); // SOURCE_ENTRY
    for (uint32_t line = 0; line < listing->count; line++) {
        const Instr *instr = listing->lines[line].instr;
        foreach_def (def, instr) {
            Mention mention = {line, (uint32_t)(def - instr->operands)};
            *source_slot(sources, mention, 1, 0) = sources->table.count;
            PUSH(arena, sources->table,
                 (Source){.block = listing->lines[line].block, .def = mention});
        }
    }
}

Sources find_sources(Arena *arena, const Listing *listing, int step) {
    const Function *function = listing->function;
    Sources sources = {.step = step};
    make_slots(arena, listing, &sources);
    Solver solver = {.arena = arena,
                     .listing = listing,
                     .sources = &sources,
                     .blocks = NEW(arena, BlockValues, function->blocks.count)};
    for (uint32_t reg = 0; reg < function->regs.count; reg++) {
        // A lane that nothing defines stays undefined, through whatever merges.
        const Reg *info = &function->regs.items[reg];
        Lanes lanes = 0;
        for (uint32_t i = listing->first[reg]; i < listing->first[reg + 1]; i++) {
            const Operand *operand = mentioned(listing, listing->mentions[i]);
            lanes |= info->flags & REG_PHYSICAL ? info->lanes
                     : is_def(operand)          ? operand->lanes
                                                : 0;
        }
        for (int bit = 0; bit < 64 && lanes >> bit; bit += step) {
            if (lanes >> bit & 1)
                solve_lane(&solver, reg, bit);
        }
    }
    return sources;
}
