#include "bridge/loops.h"
#include "bridge/unwrap.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ValueMap.h>

using namespace llvm;

struct TripCounts {
    ValueMap<const BasicBlock *, LoopTrips> byHeader;
};

TripCounts *bridge_count_trips(LLVMModuleRef module) {
    auto *counts = new TripCounts;
    TargetLibraryInfoImpl known(unwrap(module)->getTargetTriple());
    TargetLibraryInfo library(known);
    for (Function &function : *unwrap(module)) {
        if (function.size() < 2)
            continue;
        DominatorTree dominators(function);
        LoopInfo loops(dominators);
        if (loops.empty())
            continue;
        AssumptionCache assumptions(function);
        ScalarEvolution evolution(function, library, assumptions, dominators, loops);
        for (Loop *loop : loops.getLoopsInPreorder())
            counts->byHeader[loop->getHeader()] = {nullptr,
                                                   evolution.getSmallConstantTripCount(loop),
                                                   evolution.getSmallConstantMaxTripCount(loop),
                                                   wrap(loop->getStartLoc().getAsMDNode())};
    }
    return counts;
}

void bridge_free_trip_counts(TripCounts *counts) {
    delete counts;
}

LoopTrips bridge_trips_of(const TripCounts *counts, MachineBlock *block) {
    const BasicBlock *source = unwrap(block)->getBasicBlock();
    auto found = counts->byHeader.find(source);
    if (found == counts->byHeader.end())
        return {};
    return {wrap(source), found->second.exact, found->second.most, found->second.start};
}
