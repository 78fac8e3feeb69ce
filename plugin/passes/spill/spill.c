#include "passes/spill.h"

#include "analysis/liveness.h"
#include "passes/spill/pieces.h"
#include "target/build.h"

#include <stdlib.h>

#define PASS (pass_table[PASS_SPILL].remark_name)

typedef LIST(Instr *) InstrList;

typedef struct {
    Arena *scratch;
    Function *function;
    InstrList *ahead, *behind; // by the time at which an instruction reads
    int values, stored, reloaded;
    double traffic; // in words, for each run of the function
} Emitter;

static int compare_hulls(const void *left, const void *right) {
    const Piece *a = left, *b = right;
    if (a->hull.begin != b->hull.begin)
        return a->hull.begin < b->hull.begin ? -1 : 1;
    if (a->reg != b->reg)
        return a->reg < b->reg ? -1 : 1;
    return a->lanes < b->lanes ? -1 : 1;
}

// Pieces of one size share a slot if their lives do not overlap.
static void give_slots(Emitter *emitter, Pieces *pieces) {
    LIST(const Piece *) holders = {0};
    qsort(pieces->pieces.items, pieces->pieces.count, sizeof(Piece), compare_hulls);
    foreach_item (piece, pieces->pieces) {
        if (!piece->spilled)
            continue;
        piece->slot = NO_ID;
        for (uint32_t i = 0; i < holders.count && piece->slot == NO_ID; i++) {
            const Piece *holder = holders.items[i];
            if (holder->hull.end < piece->hull.begin &&
                count_words(holder->lanes) == count_words(piece->lanes)) {
                piece->slot = holder->slot;
                holders.items[i] = piece;
            }
        }
        if (piece->slot == NO_ID) {
            piece->slot = add_stack_slot(emitter->function, count_words(piece->lanes));
            PUSH(emitter->scratch, holders, piece);
        }
    }
}

static void emit(Emitter *emitter, const Piece *piece, const Stay *stay, bool store) {
    Operand value = {piece->lanes, piece->lanes, piece->reg, 0, 0};
    PUSH(emitter->scratch, *(store ? &emitter->behind[stay->store] : &emitter->ahead[stay->first]),
         new_spill_code(emitter->function, store, piece->slot, value));
    *(store ? &emitter->stored : &emitter->reloaded) += count_words(piece->lanes);
    emitter->traffic +=
        count_words(piece->lanes) * emitter->function->blocks.items[stay->block].frequency;
}

static void emit_for_piece(Emitter *emitter, const Piece *piece) {
    foreach_item (stay, piece->stays) {
        if (stay->reloads)
            emit(emitter, piece, stay, false);
        if (stay->store)
            emit(emitter, piece, stay, true);
    }
    emitter->values += count_words(piece->lanes);
}

static void insert_code(const Emitter *emitter) {
    Function *function = emitter->function;
    uint32_t time = 0;
    foreach_block (block, function) {
        Block old = *block;
        block->instrs.items = NULL;
        block->instrs.count = block->instrs.capacity = 0;
        time++;
        foreach_instr (instr, &old) {
            foreach_item (reload, emitter->ahead[time])
                PUSH(function->arena, block->instrs, *reload);
            PUSH(function->arena, block->instrs, instr);
            foreach_item (store, emitter->behind[time])
                PUSH(function->arena, block->instrs, *store);
            time += 2;
        }
    }
}

static void rename_in(Function *function, Instr **place, uint32_t reg, uint32_t fresh) {
    *place = instr_copy(function->arena, *place);
    foreach_operand (operand, *place)
        operand->reg = operand->reg == reg ? fresh : operand->reg;
}

// Each stay in a register that begins and ends within a block may be in another register.
static void rename_local_ranges(Arena *scratch, Function *function, const bool *spilled) {
    typedef struct {
        LIST(Instr **) places;
        uint32_t block; // 1 + the one in which the range ends
    } Range;
    const Function before = *function; // the walk knows only these registers
    Range *ranges = NEW(scratch, Range, before.regs.count);
    LiveWalk walk = live_walk_new(scratch, &before, analyse_liveness(scratch, &before));
    for (uint32_t id = 0; id < function->blocks.count; id++) {
        live_walk_enter(&walk, id);
        foreach_instr_reverse (instr, &function->blocks.items[id]) {
            foreach_operand (operand, instr) {
                Range *range = &ranges[operand->reg];
                if (!spilled[operand->reg])
                    continue;
                if (!walk.lanes[operand->reg] && range->block != id + 1)
                    *range = (Range){.block = id + 1};
                if (range->block == id + 1)
                    PUSH(scratch, range->places, instr_at);
            }
            live_walk_step(&walk, instr);
            foreach_operand (operand, instr) {
                Range *range = &ranges[operand->reg];
                if (range->block != id + 1 || walk.lanes[operand->reg])
                    continue;
                uint32_t fresh = add_reg_like(function, operand->reg);
                foreach_item (place, range->places)
                    rename_in(function, *place, operand->reg, fresh);
                range->block = 0;
            }
        }
    }
}

Function *spill(const PassContext *context, const Function *input, int vgprs, int *stored_words) {
    Arena *scratch = context->scratch;
    ArenaMark mark = arena_mark(scratch);
    Pieces pieces = find_pieces(scratch, input);
    if (!pieces.pieces.count || function_has(input, INSTR_WHOLE_WAVE | INSTR_IN_FLIGHT) ||
        !choose_spills(scratch, input, &pieces, vgprs)) {
        remark(context->remarks, REMARK_MISSED, PASS, "Pinned", NULL,
               "left the spills to LLVM: more than {Budget:d} VGPRs hold operands of one "
               "instruction, or values that inactive threads need too",
               vgprs);
        arena_release(scratch, mark);
        return NULL;
    }
    Function *function = function_share(input->arena, input);
    Emitter emitter = {scratch, function, NEW(scratch, InstrList, pieces.end),
                       .behind = NEW(scratch, InstrList, pieces.end)};
    plan_stays(scratch, &pieces);
    give_slots(&emitter, &pieces);
    bool *spilled = NEW(scratch, bool, function->regs.count);
    foreach_item (piece, pieces.pieces) {
        if (piece->spilled)
            emit_for_piece(&emitter, piece);
        spilled[piece->reg] |= piece->spilled;
    }
    insert_code(&emitter);
    function->liveness = NULL;
    rename_local_ranges(scratch, function, spilled);
    arena_release(scratch, mark);
    remember_liveness(scratch, function);
    remark(
        context->remarks, REMARK_PASSED, PASS, "Spilled", NULL,
        "keeps {Values:d} VGPRs' values in scratch while they wait, chosen by next use: the code "
        "stores {Stores:d} words and reloads {Reloads:d}, and one run moves about {Traffic:d}",
        emitter.values, emitter.stored, emitter.reloaded, (int)MIN(emitter.traffic, INT32_MAX));
    *stored_words = emitter.stored;
    return function;
}
