#include "cost/price.h"

#include <math.h>

#define FEW_TRIPS 4.0
#define MANY_TRIPS 1000.0
// Latencies vary, so even waves that have fallen into step queue for this share of the time.
#define STEADY_QUEUES 0.3

typedef struct {
    double by_overlap[OVERLAP_GUESSES];
} Cycles;

static Cycles phase_cycles(const Demand *demand, int group_waves, int waves) {
    double alone = demand->alone, customers = waves, busy[UNIT_COUNT];
    int party = demand->together > 0 ? MIN(group_waves, waves) : 1;
    if (party > 1) {
        alone = demand->together;
        customers /= party;
    }
    for (int unit = 0; unit < UNIT_COUNT; unit++)
        busy[unit] = party * demand->busy[unit];
    double perfect = MAX(busiest_cycles(busy), alone / customers);
    double random = shared_cycles(alone, busy, customers);
    return (Cycles){{[OVERLAP_STEADY] = (perfect + (random - perfect) * STEADY_QUEUES) / party,
                     [OVERLAP_RANDOM] = random / party}};
}

typedef struct {
    double trips; // in all, for each run of the function
    double later; // those that are not the first of their loop
    bool in_uncounted;
} Runs;

static void count_runs(const Workload *workload, TripGuess guess, BranchGuess branches,
                       Runs *runs) {
    runs[0] = (Runs){1, 1, false};
    for (uint32_t id = 1; id < workload->phases.count; id++) {
        const Phase *phase = &workload->phases.items[id];
        const Runs *parent = &runs[phase->parent];
        bool many = guess == TRIPS_MANY || (guess == TRIPS_OUTER && !parent->in_uncounted);
        double trips = phase->counted          ? phase->trips
                       : guess == TRIPS_LIKELY ? MAX(phase->trips, 2 * FEW_TRIPS)
                       : many                  ? MANY_TRIPS
                                               : FEW_TRIPS;
        double entries = parent->trips * (branches == BRANCHES_LIKELY ? phase->entered : 1);
        runs[id] =
            (Runs){entries * trips, entries * (trips - 1), parent->in_uncounted || !phase->counted};
    }
}

Price price_workload(const Workload *workload, int waves) {
    Arena scratch = {0};
    uint32_t count = workload->phases.count;
    Runs *runs = NEW(&scratch, Runs, (size_t)TRIP_GUESSES * count);
    Price price = {0};
    for (int branches = 0; branches < BRANCH_GUESSES; branches++) {
        for (int trips = 0; trips < TRIP_GUESSES; trips++)
            count_runs(workload, trips, branches, runs + (size_t)trips * count);
        for (uint32_t id = 0; id < count; id++) {
            for (int level = 0; level < MEMORY_LEVELS; level++) {
                Cycles cycles = phase_cycles(&workload->phases.items[id].demands[level][branches],
                                             workload->group_waves, waves);
                for (int guess = 0; guess < TRIP_GUESSES * OVERLAP_GUESSES; guess++) {
                    int trips = guess / OVERLAP_GUESSES, overlap = guess % OVERLAP_GUESSES;
                    price.cycles[trips][branches][level][overlap] +=
                        cycles.by_overlap[overlap] * runs[(size_t)trips * count + id].later;
                }
            }
        }
    }
    arena_free(&scratch);
    return price;
}

double likely_cycles(const Workload *workload, int waves) {
    return price_workload(workload, waves)
        .cycles[TRIPS_LIKELY][BRANCHES_LIKELY][MEMORY_L2][OVERLAP_RANDOM];
}

Ratio compare_prices(const Price *ours, const Price *theirs) {
    enum { PER_TRIPS = BRANCH_GUESSES * MEMORY_LEVELS * OVERLAP_GUESSES };
    enum { GUESSES = TRIP_GUESSES * PER_TRIPS };
    double logs = 0;
    Ratio all = {0};
    for (int guess = 0; guess < GUESSES; guess++) {
        int trips = guess / PER_TRIPS, branches = guess % BRANCH_GUESSES;
        int level = guess / BRANCH_GUESSES % MEMORY_LEVELS;
        int overlap = guess % PER_TRIPS / (BRANCH_GUESSES * MEMORY_LEVELS);
        // Starting a wave takes a few cycles too, which also keeps empty functions alike.
        double ratio = (ours->cycles[trips][branches][level][overlap] + 1) /
                       (theirs->cycles[trips][branches][level][overlap] + 1);
        logs += log(ratio);
        if (ratio > all.worst)
            all = (Ratio){
                0, ratio, {(uint8_t)trips, (uint8_t)branches, (uint8_t)level, (uint8_t)overlap}};
    }
    all.mean = exp(logs / GUESSES);
    return all;
}

char *describe_worst_guess(Arena *arena, Ratio ratio) {
    static const char *const trips[] = {"few", "likely", "many", "many outer"};
    static const char *const levels[] = {"L1", "L2", "DRAM"};
    return arena_format(arena, "%s trips, %s, data in %s, %s overlap", trips[ratio.guess.trips],
                        ratio.guess.branches == BRANCHES_BOTH ? "both arms" : "likely arms",
                        levels[ratio.guess.level],
                        ratio.guess.overlap == OVERLAP_STEADY ? "steady" : "random");
}

HotSpot find_hot_spot(const Workload *workload, int waves) {
    Arena scratch = {0};
    Runs *runs = NEW(&scratch, Runs, workload->phases.count);
    count_runs(workload, TRIPS_LIKELY, BRANCHES_LIKELY, runs);
    HotSpot hottest = {0};
    double total = 0;
    for (uint32_t id = 0; id < workload->phases.count; id++) {
        const Phase *phase = &workload->phases.items[id];
        const Demand *demand = &phase->demands[MEMORY_L2][BRANCHES_LIKELY];
        double trip = phase_cycles(demand, workload->group_waves, waves).by_overlap[OVERLAP_RANDOM];
        total += trip * runs[id].later;
        if (hottest.phase && trip * runs[id].later <= hottest.share)
            continue;
        hottest = (HotSpot){phase, trip * runs[id].later, UNIT_SALU, 0};
        for (Unit unit = UNIT_SALU; unit < UNIT_COUNT; unit++)
            hottest.unit = demand->busy[unit] > demand->busy[hottest.unit] ? unit : hottest.unit;
        hottest.utilization = trip > 0 ? demand->busy[hottest.unit] / trip : 0;
    }
    hottest.share = total > 0 ? hottest.share / total : 1;
    arena_free(&scratch);
    return hottest;
}
