// The cycles that a SIMD spends for each wave that it finishes, under every combination of guesses
// for what a compiler cannot know. They rank versions of one function, and predict no running time.
#ifndef SPILLWAY_COST_PRICE_H
#define SPILLWAY_COST_PRICE_H

#include "cost/workload.h"

// For the loops whose trip count is no constant.
typedef enum {
    TRIPS_FEW,
    TRIPS_LIKELY, // what LLVM expects
    TRIPS_MANY,
    TRIPS_OUTER, // many for a loop that lies in no other of these, few for the rest
    TRIP_GUESSES
} TripGuess;

// Waves may fall into step and take turns at the busiest unit, or meet there at random.
typedef enum { OVERLAP_STEADY, OVERLAP_RANDOM, OVERLAP_GUESSES } OverlapGuess;

typedef struct {
    double cycles[TRIP_GUESSES][BRANCH_GUESSES][MEMORY_LEVELS][OVERLAP_GUESSES];
} Price;

Price price_workload(const Workload *workload, int waves);

// Under the middle guesses.
double likely_cycles(const Workload *workload, int waves);

// Of one price against another, over all guesses.
typedef struct {
    double mean, worst;
    struct {
        uint8_t trips, branches, level, overlap;
    } guess; // the worst
} Ratio;

// "many trips, both arms, data in DRAM"
char *describe_worst_guess(Arena *arena, Ratio ratio);

Ratio compare_prices(const Price *ours, const Price *theirs);

// The phase that takes most of the time under the middle guesses, with its share and busiest unit.
typedef struct {
    const Phase *phase;
    double share;
    Unit unit;
    double utilization; // of that unit
} HotSpot;

HotSpot find_hot_spot(const Workload *workload, int waves);

#endif
