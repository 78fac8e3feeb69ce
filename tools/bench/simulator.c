// One SIMD with several waves, event by event. Each wave runs the trace again and again, and of
// those that can issue first, the oldest does.
#include <stdbool.h>
#include <stdlib.h>

enum { COUNTERS = 3, REGISTERS = 1024, UNITS = 16, NO_UNIT = 0, WARM_UP_ROUNDS = 2 };
// The accesses that a counter can hold. The first counter is that of vector memory.
enum { VECTOR_IN_FLIGHT = 63, OTHERS_IN_FLIGHT = 15, RING = VECTOR_IN_FLIGHT + 1 };

// The fields of timing.py's Timing, and then where its registers are.
typedef struct {
    int unit, busy, second_unit, second_busy, issue, result, counter, latency, waits[COUNTERS];
    int is_barrier, is_matrix;
    int first_operand, uses, defs;
} Instr;

typedef struct {
    long completes_at[RING], issued, retired;
} Counter;

typedef struct {
    long next_issue; // by the instruction ahead
    long ready;      // by that, the operands and the waits
    long age;
    long written_at[REGISTERS], forwarded_at[REGISTERS]; // to a matrix instruction
    Counter counters[COUNTERS];
    int pc;
    bool at_barrier;
} Wave;

typedef struct {
    const Instr *code;
    const int *operands, *trace;
    int length;
    Wave *waves;
    int wave_count, group_size;
    long now, next_age, free_at[UNITS];
    unsigned seed;
} Simd;

static long later(long a, long b) {
    return a > b ? a : b;
}

static const Instr *next_instr(const Simd *simd, const Wave *wave) {
    return simd->code + simd->trace[wave->pc];
}

static void await_operands(const Simd *simd, Wave *wave) {
    const Instr *instr = next_instr(simd, wave);
    long ready = wave->next_issue;
    for (int c = 0; c < COUNTERS; c++) {
        Counter *counter = &wave->counters[c];
        int allowed = instr->waits[c];
        if (allowed < 0 && instr->counter == c)
            allowed = c ? OTHERS_IN_FLIGHT : VECTOR_IN_FLIGHT;
        while (allowed >= 0 && counter->issued - counter->retired > allowed)
            ready = later(ready, counter->completes_at[counter->retired++ % RING]);
    }
    const long *available_at = instr->is_matrix ? wave->forwarded_at : wave->written_at;
    for (int k = 0; k < instr->uses; k++)
        ready = later(ready, available_at[simd->operands[instr->first_operand + k]]);
    wave->ready = ready;
}

// Moves the clock to the next issue. Returns NULL if all waves wait at barriers.
static Wave *choose_wave(Simd *simd) {
    Wave *chosen = NULL;
    for (Wave *wave = simd->waves; wave < simd->waves + simd->wave_count; wave++) {
        const Instr *instr = next_instr(simd, wave);
        long at = later(wave->ready,
                        later(simd->free_at[instr->unit], simd->free_at[instr->second_unit]));
        if (!wave->at_barrier &&
            (!chosen || at < simd->now || (at == simd->now && wave->age < chosen->age))) {
            chosen = wave;
            simd->now = at;
        }
    }
    return chosen;
}

// By an eighth either way, so that waves do not fall into step.
static long vary(Simd *simd, int latency) {
    simd->seed = simd->seed * 1664525 + 1013904223;
    return latency * (224 + (simd->seed >> 26)) / 256;
}

static void issue(Simd *simd, Wave *wave, const Instr *instr) {
    long now = simd->now;
    simd->free_at[instr->unit] = now + instr->busy;
    simd->free_at[instr->second_unit] = now + instr->second_busy;
    simd->free_at[NO_UNIT] = 0;
    wave->next_issue = now + instr->issue;
    for (int k = 0; k < instr->defs; k++) {
        int reg = simd->operands[instr->first_operand + instr->uses + k];
        wave->written_at[reg] = now + instr->result;
        wave->forwarded_at[reg] = now + (instr->is_matrix ? instr->busy : instr->result);
    }
    if (instr->counter >= 0) {
        Counter *counter = &wave->counters[instr->counter];
        counter->completes_at[counter->issued++ % RING] = now + vary(simd, instr->latency);
    }
    if (++wave->pc == simd->length) {
        wave->pc = 0;
        wave->age = simd->next_age++;
    }
}

static void arrive_at_barrier(const Simd *simd, Wave *wave) {
    int first = (int)(wave - simd->waves) / simd->group_size * simd->group_size;
    int end =
        first + simd->group_size < simd->wave_count ? first + simd->group_size : simd->wave_count;
    wave->at_barrier = true;
    for (int k = first; k < end; k++) {
        if (!simd->waves[k].at_barrier)
            return;
    }
    for (int k = first; k < end; k++) {
        simd->waves[k].at_barrier = false;
        simd->waves[k].next_issue = wave->next_issue;
        await_operands(simd, &simd->waves[k]);
    }
}

static void run(Simd *simd, int rounds) {
    Wave *wave;
    for (long left = (long)rounds * simd->wave_count * simd->length;
         left && (wave = choose_wave(simd)); left--) {
        const Instr *instr = next_instr(simd, wave);
        issue(simd, wave, instr);
        if (instr->is_barrier)
            arrive_at_barrier(simd, wave);
        else
            await_operands(simd, wave);
    }
}

// `trace` indexes `code`. `group_size` waves meet at a barrier, and divide `wave_count`. Returns
// the cycles for each finished trace.
// NOLINTNEXTLINE(misc-use-internal-linkage): simulation.py calls it
double simulate(const Instr *code, const int *operands, const int *trace, int length,
                int wave_count, int group_size, int rounds) {
    Simd simd = {code,       operands,   trace,    length, calloc(wave_count, sizeof(Wave)),
                 wave_count, group_size, .seed = 1};
    if (!simd.waves)
        abort();
    for (int k = 0; k < wave_count; k++) { // groups start spread out, as in a long launch
        simd.waves[k].pc = (long)length * (k / group_size) / (wave_count / group_size);
        simd.waves[k].age = simd.next_age++;
    }
    run(&simd, WARM_UP_ROUNDS);
    long start = simd.now;
    run(&simd, rounds);
    free(simd.waves);
    return (double)(simd.now - start) / rounds / wave_count;
}
