// Each round chooses moves by an estimate, and the next measures what they did. A round that did
// not lower the excess is taken back.
#include "passes/sink/round.h"

enum {
    MOST_ROUNDS = 12,
    DEEPEST_NEST = 32, // a value is planned for each depth, and each plan climbs the nest
};

// Rounds stop when one gains less than this share of the excess that it leaves.
#define LEAST_PROGRESS 0.03

typedef struct {
    const PassContext *context;
    Function *function;
    Pressure budget;
    SinkState *state;
    ArenaMark mark; // of the scratch arena, ahead of the round
    Round round;
} Sinker;

static void restart_round(Sinker *sinker) {
    arena_release(sinker->context->scratch, sinker->mark);
    sinker->round = round_begin(sinker->context, sinker->function, sinker->budget);
}

// Returns by how much the excess fell. Leaves a fresh round behind.
static int64_t try_round(Sinker *sinker, bool hoisting) {
    Round *round = &sinker->round;
    Function *function = sinker->function;
    const PassContext *context = sinker->context;
    SinkState state = *sinker->state;
    int64_t before = round_excess(round);
    SinkMoves *moves = &state.moves;
    moves->items = DUPLICATE(function->arena, SinkMove, moves->items, moves->count);
    moves->capacity = moves->count;
    round->moves = context->remarks ? moves : NULL;
    if (hoisting)
        hoist_consumers(round);
    else
        rematerialize(round, &state);
    if (!round->insertions.count)
        return 0; // nothing has touched the round

    // Instructions are never changed by a round, so their lists are all there is to save.
    Arena saved = {0};
    const Function *unchanged = function_share(&saved, function);
    round_commit(round);
    restart_round(sinker);
    int64_t gain = before - round_excess(round);
    if (gain <= 0) {
        foreach_block (block, function) {
            block->instrs.count = 0;
            foreach_instr (instr, &unchanged->blocks.items[block_id(function, block)])
                PUSH(function->arena, block->instrs, instr);
        }
        function->liveness = unchanged->liveness;
        restart_round(sinker);
    } else {
        *sinker->state = state;
    }
    arena_free(&saved);
    return MAX(gain, 0);
}

// Returns whether the excess fell.
static bool run_rounds(Sinker *sinker) {
    // Each kind of move can open the way for the other.
    bool changed = false, hoists = true;
    for (int count = 0; count < MOST_ROUNDS && round_excess(&sinker->round); count++) {
        int64_t gain = hoists ? try_round(sinker, true) : 0;
        hoists = gain > 0;
        if (round_excess(&sinker->round))
            gain += try_round(sinker, false);
        changed |= gain > 0;
        if ((double)gain <= LEAST_PROGRESS * (double)round_excess(&sinker->round))
            break;
    }
    return changed;
}

// Selects free nothing themselves, so they stay only if the rounds behind them get further.
static bool run_rounds_with_selects(Sinker *sinker) {
    Function *function = sinker->function, *unchanged = function_share(function->arena, function);
    SinkState state = *sinker->state;
    int64_t before = round_excess(&sinker->round);
    sinker->round.moves = sinker->context->remarks ? &sinker->state->moves : NULL;
    select_merged_copies(&sinker->round);
    if (!sinker->round.insertions.count)
        return false;
    round_commit(&sinker->round);
    restart_round(sinker);
    if (run_rounds(sinker) && round_excess(&sinker->round) < before)
        return true;
    *function = *unchanged;
    *sinker->state = state;
    restart_round(sinker);
    return false;
}

static const char *reason_to_stand_down(const PassContext *context, const Function *function) {
    if (!context->cfg->regular)
        return "the control flow is irreducible, or has unreachable blocks";
    if (function_has(function, INSTR_WHOLE_WAVE))
        return "whole-wave or whole-quad code runs with threads that are inactive here";
    foreach_item (loop, context->cfg->loops) {
        if (loop->depth > DEEPEST_NEST)
            return "its loops are nested more than 32 deep";
    }
    return NULL;
}

Function *sink(const PassContext *context, const Function *input, Pressure budget, SinkState *state,
               Pressure *peak) {
    Function *function = function_share(input->arena, input);
    const char *reason = reason_to_stand_down(context, function);
    if (reason) {
        remark(context->remarks, REMARK_MISSED, SINK_PASS, "LeftAlone", NULL,
               "moved nothing: {Reason:s}", reason);
        *peak = peak_pressure(context->scratch, input);
        return NULL;
    }
    Sinker sinker = {context, function, budget, state, arena_mark(context->scratch), {0}};
    restart_round(&sinker);
    bool changed = (!state->started && run_rounds_with_selects(&sinker)) || run_rounds(&sinker);
    state->started |= changed;
    foreach_file (file)
        peak->regs[file] = budget.regs[file] +
                           range_max(&sinker.round.excess[file], 0, sinker.round.layout->count);
    if (context->remarks)
        remark_on_refusals(&sinker.round, state);
    if (changed)
        separate_clones(&sinker.round);
    arena_release(context->scratch, sinker.mark);
    if (!changed)
        return NULL;
    remember_liveness(context->scratch, function);
    return function;
}
