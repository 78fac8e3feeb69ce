// The state of one wave, and of the run that it belongs to.
#ifndef SPILLWAY_EMULATOR_WAVE_H
#define SPILLWAY_EMULATOR_WAVE_H

#include "emulator/instruction.h"
#include "emulator/memory.h"

typedef struct {
    uint64_t instructions;     // one for each wave that executes it
    uint64_t scratch_accesses; // the instructions among them that reach scratch
    uint64_t reached;          // different instructions
} Counts;

typedef struct {
    Stop stop;
    Memory memory;
    const Processor *processor;
    Decoder *decoder;
    unsigned number; // of this run, from 1
    uint64_t limit;
    bool strict_lds; // an address outside LDS is a fault; hardware reads 0 and drops the write
    FILE *trace;

    unsigned sgpr_count, vgpr_count, agpr_count; // as the descriptor allocates them
    uint32_t scratch_bytes;                      // for each lane
    bool scratch_enabled;
    uint8_t *lds;
    uint32_t lds_bytes;
    uint64_t texels; // a buffer that holds what is written to images

    Counts counts;
    const Instruction *current;
    uint64_t current_address;
} Run;

// Accesses are numbered in each queue, from 1. A register waits for the number that writes it.
typedef struct {
    uint32_t issued[QUEUE_COUNT], returned[QUEUE_COUNT];
    uint32_t unordered[QUEUE_COUNT]; // the last access that may overtake others
    uint32_t awaited[2 * (SGPR_COUNT + VGPR_COUNT)][QUEUE_COUNT]; // for each half register
} InFlight;

typedef enum { RUNNING, SLEEPING, AT_BARRIER, ENDED } WaveState;

struct Wave {
    Run *run;
    WaveState state;
    unsigned size;
    uint64_t pc; // already behind the instruction that runs
    bool scc;
    uint32_t mode;
    unsigned indexed;         // gfx9: a bit for each source that m0 offsets, and 8 for the result
    uint64_t scratch_address; // what the prologue must set up
    uint8_t *scratch;         // lane after lane
    uint32_t s[SGPR_COUNT];
    InFlight in_flight;
    uint32_t v[VGPR_COUNT][64];
};

#define FAULT_IN(wave, ...) stop_run(&(wave)->run->stop, FAULT, __VA_ARGS__)
#define EACH_LANE(lane, mask)                                                                      \
    for (uint64_t left = (mask), lane; left && (lane = __builtin_ctzll(left), true);               \
         left &= left - 1)

static inline uint64_t sgpr_pair(const Wave *wave, unsigned reg) {
    return wave->s[reg] | (uint64_t)wave->s[reg + 1] << 32;
}

static inline uint64_t exec_of(const Wave *wave) {
    return sgpr_pair(wave, EXEC) & low_bits(wave->size);
}

// Up to 64 bits of any operand. A missing one is 0.
static inline uint64_t read_operand(const Wave *wave, const Operand *operand, unsigned lane) {
    if (!operand)
        return 0;
    if (operand->kind == SGPR)
        return operand->count > 1 ? sgpr_pair(wave, operand->reg) : wave->s[operand->reg];
    if (operand->kind != VGPR)
        return operand->kind == SCC ? wave->scc : operand->value;
    uint64_t high = operand->count > 1 ? wave->v[operand->reg + 1][lane] : 0;
    return wave->v[operand->reg][lane] | high << 32;
}

static inline void write_scalar(Wave *wave, const Operand *operand, uint64_t value) {
    if (operand->kind == SCC)
        wave->scc = value & 1;
    for (unsigned i = 0; operand->kind == SGPR && i < operand->count && i < 2; i++)
        wave->s[operand->reg + i] = value >> 32 * i;
}

// Runs until the wave ends, sleeps or reaches a barrier.
void run_wave(Wave *wave);

// Faults if the register is not allocated, or awaits a load from a queue that is not in `queues`.
void check_operand(Wave *wave, const Operand *operand, unsigned queues);
// The operand `offset` registers further on, checked.
Operand relative_operand(Wave *wave, const Operand *operand, uint32_t offset);

void enter_queues(Wave *wave, const Instruction *in);
void wait_for_queue(Wave *wave, Queue queue, unsigned left);

#endif
