// A function's instructions on one line, in the order of Cfg, with each register's accesses.
//
// In that order, whatever can run between a point and one that it dominates lies between the two,
// or in a loop around the second alone. So questions about values need no SSA form.
#ifndef SPILLWAY_ANALYSIS_LAYOUT_H
#define SPILLWAY_ANALYSIS_LAYOUT_H

#include "analysis/cfg.h"
#include "analysis/liveness.h"

// A position holds an instruction. Each block has one more, without one, at its end.
typedef struct {
    Instr *instr;
    uint32_t block;
    Pressure pressure;
    uint64_t flags_live; // ahead of it: the Layout.flag_bits of scc, vcc and their like
} Position;

typedef struct {
    Operand *operand;
    Lanes last; // of a use: the lanes that nothing reads again; of a def: those that are never read
    uint32_t at;
} Access;

typedef struct {
    Access *begin, *end;
} Accesses;

// Code may go ahead of the positions from `first` to `last`: behind the restore of exec at a join,
// and ahead of the block's terminators. Every thread that passes through the block is active there.
typedef struct {
    uint32_t first, last;
    bool open; // false if there is no such place
    bool hand_scheduled;
} Body;

typedef struct {
    const Function *function;
    const Cfg *cfg;
    uint32_t count;
    Position *positions;
    uint32_t *starts;      // by rank, and one more
    Body *bodies;          // by block
    Accesses *defs, *uses; // by register, in order
    uint64_t *flag_bits;   // by register; 0 unless it is physical, not reserved and in no file
    IdList flag_regs;      // those that have a bit
    bool opaque_exec;      // exec is written other than by structured control flow
} Layout;

// Answers about values hold only if the CFG is regular.
Layout *lay_out(Arena *arena, const Function *function, const Cfg *cfg);

static inline uint32_t block_at(const Layout *layout, uint32_t at) {
    return layout->positions[at].block;
}

// Whether the instruction at `at` runs for every thread that passes through its block.
static inline bool runs_in_body(const Layout *layout, uint32_t at) {
    const Body *body = &layout->bodies[block_at(layout, at)];
    return body->first <= at && at < body->last;
}

static inline uint32_t loop_end(const Layout *layout, const Loop *loop) {
    return layout->starts[loop->last + 1] - 1;
}

// Whether every path to `later` passes `earlier` first.
static inline bool precedes(const Layout *layout, uint32_t earlier, uint32_t later) {
    return earlier < later &&
           dominates(layout->cfg, block_at(layout, earlier), block_at(layout, later));
}

// How far a value made at `def` must live for a read at `use`: to the end of a loop, if need be.
uint32_t live_until(const Layout *layout, uint32_t def, uint32_t use);

// The first access at `at` or behind it.
Access *access_from(Accesses accesses, uint32_t at);

// Whether the lanes hold the same ahead of `to` as they did ahead of `from`, which precedes it.
bool holds_still(const Layout *layout, uint32_t reg, Lanes lanes, uint32_t from, uint32_t to);

// The last definition of any of `*lanes` ahead of `at`, if it alone provides the lanes that it
// writes; those are then taken out of `*lanes`. NULL where definitions merge, or there is none.
const Access *reaching_def(const Layout *layout, uint32_t reg, Lanes *lanes, uint32_t at);

// The last position, up to `at`, at which the lanes are live. A branch that does not lead to a
// later use counts as if it did.
uint32_t last_live(const Layout *layout, uint32_t reg, Lanes lanes, uint32_t at);

// The lanes of a register that some use gets from more than one definition, as from a phi.
Lanes merged_lanes(const Layout *layout, uint32_t reg);

// Whether some use of a vector register may see the values of other threads.
bool has_cross_thread_reader(const Layout *layout, uint32_t reg);

uint32_t peak_position(const Layout *layout, RegFile file);
// What is live there, by register.
const Lanes *lanes_at_peak(Arena *arena, const Layout *layout, uint32_t peak, RegFile file);

// The source line that a value is for, or NULL. LLVM takes the line off what it hoists, so this is
// often the line of the first instruction that the value leads to.
const SourceLoc *source_of_value(const Layout *layout, const Access *def);

#endif
