#include "analysis/cost.h"

#include "analysis/liveness.h"

enum { ASSUMED_TRIPS = 8, DEEPEST_WEIGHED_LOOP = 3 };

void wave_enter_block(Wave *wave, const Cfg *cfg, uint32_t block) {
    wave->weight = 1;
    for (uint32_t depth = MIN(loop_of(cfg, block)->depth, DEEPEST_WEIGHED_LOOP); depth; depth--)
        wave->weight *= ASSUMED_TRIPS;
}

void wave_issue(Wave *wave, Unit unit, int slots) {
    static const int held_slots[UNIT_COUNT] = {[UNIT_SALU] = 1, [UNIT_VALU] = 1, [UNIT_MATRIX] = 8,
                                               [UNIT_SMEM] = 1, [UNIT_VMEM] = 4, [UNIT_LDS] = 2};
    if (unit == UNIT_NONE)
        return;
    int issue = wave->target->issue_cycles;
    int stay = wave->rated && unit == UNIT_VALU ? MAX(slots, 1) : 1;
    wave->demand[unit] += wave->weight * issue * stay * held_slots[unit];
    wave->slowness += wave->weight * issue * (stay - 1);
    wave_wait_until(wave, wave->clock + (int64_t)issue * stay);
}

// A reload sits next to its use, and no register is free to hold one that came earlier.
void wave_reload(Wave *wave, int count) {
    enum { RELOADS_IN_FLIGHT = 4 };
    for (; count > 0; count--) {
        wave_issue(wave, UNIT_VMEM, 1);
        wave_wait_until(wave,
                        wave->clock + memory_latency(wave->target, UNIT_VMEM) / RELOADS_IN_FLIGHT);
    }
}

Wave at_full_rate(const Wave *wave) {
    Wave plain = *wave;
    plain.alone -= wave->slowness;
    plain.demand[UNIT_VALU] -= wave->slowness;
    plain.slowness = 0;
    return plain;
}

void wave_wait_until(Wave *wave, int64_t clock) {
    if (clock > wave->clock) {
        wave->alone += wave->weight * (double)(clock - wave->clock);
        wave->clock = clock;
    }
}

// Mean-value analysis of a closed queueing network. With n waves, a wave stays at a unit for
// demand * (1 + the queue there with n - 1 waves), and is idle for as long as it is alone.
double cycles_per_wave(const Wave *wave, int waves) {
    double idle = wave->alone, queue[UNIT_COUNT] = {0}, cycles = 1;
    for (int unit = 0; unit < UNIT_COUNT; unit++)
        idle -= wave->demand[unit];
    for (int count = 1; count <= waves; count++) {
        double round = MAX(idle, 0);
        for (int unit = 0; unit < UNIT_COUNT; unit++) {
            queue[unit] = wave->demand[unit] * (1 + queue[unit]);
            round += queue[unit];
        }
        cycles = MAX(round, 1) / count;
        for (int unit = 0; unit < UNIT_COUNT; unit++)
            queue[unit] /= cycles;
    }
    return cycles;
}

typedef struct {
    int64_t clock;
    Lanes lanes;
    Unit unit;
} Arrival;

Wave estimate_wave(Arena *scratch, const Function *function, const Cfg *cfg, const Target *target,
                   bool rated) {
    ArenaMark mark = arena_mark(scratch);
    Wave wave = {.target = target, .rated = rated};
    Arrival *arrivals = NEW(scratch, Arrival, function->regs.count);
    int64_t last[UNIT_COUNT] = {0}, scalar_drained = 0;
    foreach_block (block, function) {
        wave_enter_block(&wave, cfg, block_id(function, block));
        foreach_instr (instr, block) {
            foreach_use (use, instr) {
                Arrival *arrival = &arrivals[use->reg];
                if (!(arrival->lanes & use->effective))
                    continue;
                // Scalar loads return out of order, so the wait for one is a wait for all.
                if (arrival->unit == UNIT_SMEM && arrival->clock > scalar_drained)
                    scalar_drained = arrival->clock = MAX(last[UNIT_SMEM], last[UNIT_LDS]);
                wave_wait_until(&wave, arrival->clock);
            }
            if (instr->flags & (INSTR_ORDERED | INSTR_CALL) && !is_memory_unit(instr->unit))
                wave_wait_until(&wave, MAX(last[UNIT_LDS], last[UNIT_VMEM]));
            wave_issue(&wave, instr->unit, instr->slots);
            if (!is_memory_unit(instr->unit))
                continue;
            last[instr->unit] = wave.clock + memory_latency(target, instr->unit);
            foreach_def (def, instr)
                arrivals[def->reg] = (Arrival){last[instr->unit], def->lanes, instr->unit};
        }
    }
    arena_release(scratch, mark);
    return wave;
}

void add_spill_traffic(Arena *scratch, const Function *function, const Cfg *cfg, Wave *wave) {
    ArenaMark mark = arena_mark(scratch);
    LiveWalk walk = live_walk_new(scratch, function, analyse_liveness(scratch, function));
    for (uint32_t block = function->blocks.count; block--;) {
        int peak = 0, reads = 0;
        live_walk_enter(&walk, block);
        foreach_instr_reverse (instr, &function->blocks.items[block]) {
            int here = live_walk_step(&walk, instr).regs[FILE_VGPR];
            peak = MAX(peak, here);
            reads += instr->unit != UNIT_SALU;
        }
        wave_enter_block(wave, cfg, block);
        wave_reload(wave, MIN(reads, peak - wave->target->allocatable.regs[FILE_VGPR]));
    }
    arena_release(scratch, mark);
}

Wave least_wave(const Function *function, const Cfg *cfg, const Target *target) {
    Wave wave = {.target = target, .rated = true};
    foreach_block (block, function) {
        wave_enter_block(&wave, cfg, block_id(function, block));
        double weight = wave.weight;
        foreach_instr (instr, block) {
            wave.weight = instr->flags & INSTR_DUAL_ISSUE ? weight / 2 : weight;
            if (instr->unit != UNIT_SALU && !(instr->flags & INSTR_COPY))
                wave_issue(&wave, instr->unit, instr->slots);
        }
    }
    return wave;
}

double cycle_floor(const Function *function, const Cfg *cfg, const Target *target) {
    Wave wave = least_wave(function, cfg, target);
    double floor = 1;
    for (int unit = 0; unit < UNIT_COUNT; unit++)
        floor = MAX(floor, wave.demand[unit]);
    return floor;
}
