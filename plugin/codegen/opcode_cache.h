// Classifying an opcode by its name is slow, and a module uses few of them.
#ifndef SPILLWAY_CODEGEN_OPCODE_CACHE_H
#define SPILLWAY_CODEGEN_OPCODE_CACHE_H

#include "bridge/machine.h"
#include "target/opcodes.h"

enum { OPCODE_CACHE_SIZE = 1021 };

typedef struct {
    const char *name; // LLVM has one copy of each
    Opcode opcode;
    int latency; // -1 until somebody has asked
} CachedOpcode;

// For one processor, because latencies differ.
typedef struct {
    CachedOpcode entries[OPCODE_CACHE_SIZE];
} OpcodeCache;

// The entry holds until the next look-up.
static inline CachedOpcode *look_up_opcode(OpcodeCache *cache, const MachineInstInfo *info) {
    CachedOpcode *entry = &cache->entries[info->opcode % OPCODE_CACHE_SIZE];
    if (entry->name != info->name)
        *entry = (CachedOpcode){info->name, classify_opcode(info->name, info->target_flags), -1};
    return entry;
}

static inline int opcode_latency(CachedOpcode *entry, MachineInst *instr) {
    if (entry->latency < 0)
        entry->latency = (int)MIN(bridge_instr_latency(instr), UINT8_MAX);
    return entry->latency;
}

#endif
