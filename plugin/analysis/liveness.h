// Which lanes are live where, and the pressure that they make. Reads operands' effective lanes.
#ifndef SPILLWAY_ANALYSIS_LIVENESS_H
#define SPILLWAY_ANALYSIS_LIVENESS_H

#include "target/target.h"

typedef struct {
    Lanes lanes;
    uint32_t reg;
} LiveReg;

// Registers that live across blocks are laid side by side, in their order, into bundles of
// MAX_WORDS words. One mask then stands for many of them.
typedef struct {
    Lanes lanes;
    uint32_t bundle;
} LiveBundle;

typedef LIST(LiveBundle) LiveList; // in the order of the bundles

// A register's place in its bundle.
typedef struct {
    Lanes lanes;
    uint32_t reg, shift;
} BundleSlot;

// Reserved registers are in no list.
typedef struct Liveness {
    LiveList *in, *out;      // by block
    const BundleSlot *slots; // by word of all bundles
} Liveness;

typedef struct {
    const BundleSlot *slots;
    const LiveBundle *next;
    uint32_t left; // bundles, with `next`
    Lanes seen;    // of `next`
    LiveReg live;
} LiveCursor;

LiveCursor live_cursor(const Liveness *liveness, const LiveList *list);
// Puts the next register into `cursor->live`. Returns false if there is none.
bool next_live(LiveCursor *cursor);

Liveness analyse_liveness(Arena *arena, const Function *function);
// Makes analyse_liveness free for the function and its copies. Whoever then changes what is live
// between blocks sets function->liveness to NULL.
void remember_liveness(Arena *scratch, Function *function);

// The live lanes at one point, for walking a block from its end to its start.
typedef struct {
    const Function *function;
    Liveness liveness;
    Lanes *lanes; // by register
    Pressure pressure;
    int halves;    // 16-bit registers, which `pressure` counts two to a VGPR
    int paired[2]; // VGPRs of aligned tuples, by whether they must be even or odd
    uint32_t block;
} LiveWalk;

LiveWalk live_walk_new(Arena *arena, const Function *function, Liveness liveness);
// Moves to the end of a block. The walk before it must have reached the start of its own.
void live_walk_enter(LiveWalk *walk, uint32_t block);
// For a walk that has passed over instructions: at the start of its block, takes up what the
// analysis found live there. Returns whether that is more than the walk had.
bool live_walk_catch_up(LiveWalk *walk);
// Steps from behind an instruction to ahead of it. Returns the registers that it needs while it
// runs: the larger of what is live ahead of it, and what is live behind it or defined by it.
Pressure live_walk_step(LiveWalk *walk, const Instr *instr);

// VGPRs that alignment leaves unusable: live halves of pairs that outnumber all that could go
// beside them.
static inline int alignment_waste(const LiveWalk *walk) {
    return MAX(0, 2 * MAX(walk->paired[0], walk->paired[1]) - walk->pressure.regs[FILE_VGPR]);
}

// What live lanes add to a sum over registers. Every other 16-bit one adds nothing, which `shared`
// keeps track of.
static inline int words_in_sum(const Reg *reg, Lanes lanes, bool *shared) {
    if (!lanes || !is_half(reg))
        return count_words(lanes);
    *shared = !*shared;
    return *shared;
}

// Only for callees that are known: the convention alone lets a small function pass any call.
static inline int vgprs_lost_to_calls(const Facts *facts) {
    int clobbered = 0;
    for (size_t i = 0; i < COUNT_OF(facts->clobbered_vgprs.bits); i++)
        clobbered += __builtin_popcountll(facts->clobbered_vgprs.bits[i]);
    return MIN(clobbered, (int)facts->callee_vgprs);
}

Pressure peak_pressure(Arena *scratch, const Function *function);

#endif
