// From the operands of a memory instruction to the bytes, in each address space.
#ifndef SPILLWAY_EMULATOR_SPACES_H
#define SPILLWAY_EMULATOR_SPACES_H

#include "emulator/wave.h"

// Where the scratch of the first wave seems to lie. No access goes there as to global memory.
#define SCRATCH_ADDRESS (0xffffull << 32)

typedef struct {
    Space space; // GLOBAL, LDS or SCRATCH
    uint64_t address;
    uint64_t room; // the bytes that a buffer's descriptor allows from there on
} Location;

// Names the operands by their roles. The first one is the result, if there is one.
void assign_roles(Instruction *in, const Processor *processor, bool has_result, bool has_data);

Location locate(Wave *wave, const Instruction *in, unsigned lane);
void access_location(Wave *wave, Location location, unsigned lane, void *data, unsigned size,
                     bool write);

// Counts the instruction if it reaches scratch, before it changes any register.
void count_scratch_access(Wave *wave, const Instruction *in);

#endif
