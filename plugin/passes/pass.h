// What every pass is given.
#ifndef SPILLWAY_PASSES_PASS_H
#define SPILLWAY_PASSES_PASS_H

#include "analysis/cfg.h"
#include "cost/timing.h"
#include "passes/options.h"
#include "remarks/remarks.h"
#include "target/target.h"

typedef struct {
    const Options *options;
    const Target *target;
    const Cfg *cfg;
    const Rates *rates; // that the passes plan for
    Arena *scratch;     // a pass releases what it takes from here
    Remarks *remarks;
} PassContext;

// The first source line among the instructions, or NULL.
static inline const SourceLoc *first_loc(Instr *const *instrs, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (instrs[i]->loc && instrs[i]->loc->line)
            return instrs[i]->loc;
    }
    return NULL;
}

#endif
