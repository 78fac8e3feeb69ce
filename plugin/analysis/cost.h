// A model of the cycles that one SIMD spends for each wave that it finishes. It knows no cache and
// no trip count, so it can rank versions of one function but predicts no running time.
#ifndef SPILLWAY_ANALYSIS_COST_H
#define SPILLWAY_ANALYSIS_COST_H

#include "analysis/cfg.h"
#include "target/target.h"

// One wave, walked through the code in layout order.
typedef struct {
    const Target *target;
    bool rated;    // slow ALU instructions count at their own rate
    double weight; // of the current block
    int64_t clock;
    double alone; // weighted cycles of the wave, if it had the SIMD to itself

    double demand[UNIT_COUNT]; // weighted cycles for which it holds each unit
    double slowness;           // the part of both that comes from instructions below full rate
} Wave;

void wave_enter_block(Wave *wave, const Cfg *cfg, uint32_t block);
void wave_issue(Wave *wave, Unit unit, int slots);
void wave_wait_until(Wave *wave, int64_t clock);
void wave_reload(Wave *wave, int count);
Wave at_full_rate(const Wave *wave);
double cycles_per_wave(const Wave *wave, int waves);

// Walks code that has no wait instructions yet, waiting where a loaded value is first read.
Wave estimate_wave(Arena *scratch, const Function *function, const Cfg *cfg, const Target *target,
                   bool rated);

// Adds a reload for each VGPR by which a block is over the limit, as far as the block has reads.
void add_spill_traffic(Arena *scratch, const Function *function, const Cfg *cfg, Wave *wave);

// A rated wave that never waits, and is rid of all that LLVM may yet remove or pair up: copies,
// scalar instructions, half of those fit for dual issue.
Wave least_wave(const Function *function, const Cfg *cfg, const Target *target);
// Rated cycles for each wave that no order and no number of waves gets below: the busiest unit's.
double cycle_floor(const Function *function, const Cfg *cfg, const Target *target);

#endif
