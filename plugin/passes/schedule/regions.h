// Stage 0: the regions of a function, each with its graph and the orders found for it.
//
// A region is known by its instructions and by which of their registers are live behind it. So what
// was found for it serves every later version in which sink has not touched that region.
#ifndef SPILLWAY_PASSES_SCHEDULE_REGIONS_H
#define SPILLWAY_PASSES_SCHEDULE_REGIONS_H

#include "cost/workload.h"
#include "ir/pointer_map.h"
#include "passes/schedule/least_order.h"
#include "passes/schedule/throughput.h"

typedef struct {
    Order order;
    Demand demand;
} TimedOrder;

// An order for throughput, and what it was made from.
typedef struct {
    const uint32_t *reference;
    RoomRange range;
    TimedOrder timed;
} QuickOrder;

typedef struct {
    Graph *graph;
    Attempts attempts;      // the first is the order as it was found
    LIST(TimedOrder) timed; // some of those
    LIST(QuickOrder) quick;
    bool hand_scheduled;
} RegionPlans;

typedef struct {
    uint32_t block, begin;
    RegionPlans *plans;
} Region;

typedef struct RegionCache {
    Arena arena;
    PointerMap plans;
    uint64_t nodes; // of all graphs in the arena
    const Function *function;
    LIST(Region) regions; // of `function`, last first
    Pressure fixed;       // its peak outside all regions
} RegionCache;

// Makes `function` the cache's own, in one walk of each block.
void find_regions(RegionCache *cache, const PassContext *context, const Function *function);

#endif
