// One round of sink: a view of the function, the pressure that the moves so far will leave, and
// the edits that carry them out when the round ends.
#ifndef SPILLWAY_PASSES_SINK_ROUND_H
#define SPILLWAY_PASSES_SINK_ROUND_H

#include "analysis/layout.h"
#include "analysis/range_max.h"
#include "passes/sink.h"

#define SINK_PASS "spillway-sink"

typedef enum { STAGE_COPIES = 1, STAGE_CHEAP, STAGE_ALL } Stage;

typedef enum {
    REFUSED_NOTHING,
    REFUSED_MEMORY,
    REFUSED_EFFECTS,
    REFUSED_THREADS,
    REFUSED_PHI,
    REFUSED_OVERWRITTEN,
    REFUSED_FLAGS,
    REFUSED_DIVERGENT_LOOP,
    REFUSED_PROLOGUE,
    REFUSED_HAND_SCHEDULED,
    REFUSED_NO_GAIN,
    REFUSED_COPY_LIMIT,
    REFUSAL_COUNT
} Refusal;

// Positions at which a value is no longer live.
typedef struct {
    uint32_t begin, end;
} Hole;

typedef struct {
    LIST(Hole) holes; // that the moves of this round leave in it
    IdList new_reads; // sites at which the moves of this round read it
    Lanes merged;     // see merged_lanes
    uint32_t end;     // the last position at which it is live, as the round began
    Lanes kept_lanes; // that moves of this round keep alive, and over which positions
    uint32_t kept_from, kept_until;
    float sharers;   // how many values would keep it alive if they were made again
    bool has_merged; // `merged` is known
    bool local;      // a clone defines it that must not be read in another block
} RegState;

typedef struct {
    uint32_t site, order; // it goes ahead of `site`; the lower `order` first
    Instr *instr;
} Insertion;

typedef struct {
    const PassContext *context;
    Arena *arena; // until the round ends
    Function *function;
    const Layout *layout;
    Pressure budget;
    RangeMax excess[FILE_COUNT]; // pressure less the budget
    int64_t *area[FILE_COUNT];   // sums of the excess up to each position, as the round began
    RegState *regs;
    LIST(Insertion) insertions;
    uint32_t *twins;  // by position: the register that a second run of its instruction writes, or 0
    bool *removed;    // by position
    SinkMoves *moves; // NULL if nobody asked
} Round;

Round round_begin(const PassContext *context, Function *function, Pressure budget);
// The excess summed over all positions as the round began. 0 if the function fits.
int64_t round_excess(const Round *round);
void round_insert(Round *round, uint32_t site, Instr *instr);
// Carries out the edits, and deletes what they leave unread.
void round_commit(Round *round);

void record_move(Round *round, SinkMove move);

Lanes round_merged_lanes(Round *round, uint32_t reg);
// Whether a use sees nothing of the result made at `def_at` but what the active threads got.
bool reads_own_thread(const Round *round, const Operand *use, uint32_t at, uint32_t def_at);
// In issue slots, with a share of the wait for a load.
double instr_cost(const PassContext *context, const Instr *instr);

static inline bool overflows(const Round *round, RegFile file, uint32_t begin, uint32_t end) {
    // The sums rule out most ranges without a look at the tree.
    return begin < end && round->area[file][end] > round->area[file][begin] &&
           range_max(&round->excess[file], begin, end) > 0;
}

static inline double frequency_at(const Round *round, uint32_t at) {
    return round->function->blocks.items[block_at(round->layout, at)].frequency;
}

// The moves. Each adds edits to the round.
void select_merged_copies(Round *round);
void hoist_consumers(Round *round);
void rematerialize(Round *round, SinkState *state);
// Changes nothing, and says why the values that cross an overflow are not made again.
void remark_on_refusals(Round *round, const SinkState *state);

// Clones write the register of their original. This gives each its own, and so ends a round that
// has made no move.
void separate_clones(const Round *round);

#endif
