// What each instruction costs on each processor. The sources of all numbers are in timing.c.
#ifndef SPILLWAY_COST_TIMING_H
#define SPILLWAY_COST_TIMING_H

#include "target/target.h"

// The hardware counts accesses in flight, and a wait names the count to get down to.
typedef enum { COUNTER_VMEM, COUNTER_LDS, COUNTER_SMEM, COUNTER_COUNT } Counter;

typedef enum {
    STEP_PLAIN,   // on its unit; with UNIT_NONE it takes no time at all
    STEP_STORE,   // an access to memory that returns nothing
    STEP_PAIRED,  // issues together with the vector instruction ahead of it
    STEP_IDLE,    // holds the wave for `slots`
    STEP_WAIT,    // for Timing.waits
    STEP_BRANCH,  // the wave waits for the next instruction to be fetched
    STEP_BARRIER, // for the other waves of the group
    STEP_CALL,
} Step;

typedef struct {
    uint8_t unit;                // a Unit
    uint8_t step;                // a Step
    uint8_t slots;               // as Instr.slots
    bool scratch;                // it accesses the wave's own stack, which stays in the caches
    uint16_t latency;            // as Instr.latency
    int8_t waits[COUNTER_COUNT]; // of STEP_WAIT: what may stay in flight, or -1 for any number
} Timing;

// Where a kernel's data lies.
typedef enum { MEMORY_L1, MEMORY_L2, MEMORY_DRAM, MEMORY_LEVELS } MemoryLevel;

// In cycles, for one processor, wave size and memory level.
typedef struct {
    int slot, vector_slot; // between two instructions of one wave: any, and vector ones
    int branch;
    int latency[UNIT_COUNT];  // of an access to memory
    int per_word[UNIT_COUNT]; // for which it takes a SIMD's share of the bandwidth
    int scratch_latency, scratch_per_word;
    uint8_t counters[UNIT_COUNT]; // the Counter of each memory unit
    int most_in_flight[COUNTER_COUNT];
    bool counts_stores;        // vector stores are on the counter of the loads
    bool matrix_holds_vectors; // the matrix unit is the vector ALU itself
} Rates;

Rates rates_for(const Target *target, MemoryLevel level);

// For ordering code: loads take long, and do not stand in each other's way.
Rates planning_rates(const Target *target);

// By the name of LLVM's opcode, or by a mnemonic in capitals; of a dual instruction, by its first.
Timing time_opcode(const Target *target, const char *name);
// Completes the timing of a wait or a no-op, which depend on the first immediate.
void time_immediate(const Target *target, const char *name, uint64_t value, Timing *timing);
Timing time_copy(const Target *target, bool vector, int words);
// Of code that has no wait instructions yet.
Timing time_instr(const Target *target, const Instr *instr);

#endif
