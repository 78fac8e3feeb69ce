// Classifying an opcode by its name is slow, and a module uses few of them.
#ifndef SPILLWAY_CODEGEN_OPCODE_CACHE_H
#define SPILLWAY_CODEGEN_OPCODE_CACHE_H

#include "bridge/machine.h"
#include "cost/timing.h"
#include "target/isa.h"

enum { OPCODE_CACHE_SIZE = 1021 };

// It holds only what follows from the name, so no function's code depends on those before it.
typedef struct {
    const char *name; // LLVM has one copy of each
    Opcode opcode;
    Timing timing;
} CachedOpcode;

typedef struct {
    const Isa *isa;
    Target target; // only its processor and wave size matter
    CachedOpcode entries[OPCODE_CACHE_SIZE];
} OpcodeCache;

// The entry holds until the next look-up.
static inline const CachedOpcode *look_up_opcode(OpcodeCache *cache, const MachineInstInfo *info) {
    CachedOpcode *entry = &cache->entries[info->opcode % OPCODE_CACHE_SIZE];
    if (entry->name == info->name)
        return entry;
    Opcode opcode = cache->isa->classify_opcode(info->name, info->target_flags,
                                                info->may_load || info->may_store);
    Timing plain = {.unit = (uint8_t)opcode.unit, .slots = 1, .latency = 1};
    bool timed = cache->isa->gpu && cache->target.processor;
    *entry =
        (CachedOpcode){info->name, opcode, timed ? time_opcode(&cache->target, info->name) : plain};
    return entry;
}

#endif
