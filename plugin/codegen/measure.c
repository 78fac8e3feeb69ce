#include "codegen/measure.h"

#include "analysis/cost.h"
#include "codegen/lower.h"

#include <string.h>

// The hardware's counters are at most this wide.
enum { MOST_IN_FLIGHT = 64, REGS_IN_FILE = 256 };
// Each of these lies above the ones before: vcc, the XNACK mask, the base of flat scratch.
enum { SGPRS_WITH_VCC = 2, SGPRS_WITH_FLAT_SCRATCH = 6 };

typedef struct {
    int64_t arrivals[MOST_IN_FLIGHT]; // a ring
    uint64_t issued, retired;
} InFlight;

typedef struct {
    Wave wave;
    InFlight counters[COUNTER_COUNT];
} Walk;

typedef struct {
    const Target *target;
    Figures *figures;
    Walk walks[2];  // at full rate, and rated
    Unit last_load; // if nothing but no-ops has come since
    bool nop_since_load;
} Meter;

void count_spills(MachineFn *function, OpcodeCache *opcodes, Figures *figures) {
    int scalar = 0, vector = 0;
    foreach_machine_block (block, function) {
        foreach_machine_instr (instr, block) {
            MachineInstInfo info = bridge_describe_instr(instr);
            if (!info.may_store)
                continue;
            const Opcode *opcode = &look_up_opcode(opcodes, &info)->opcode;
            *(opcode->role == ROLE_SCALAR_SPILL ? &scalar : &vector) += opcode->spill_words;
        }
    }
    figures->sgpr_spills = MAX(figures->sgpr_spills, scalar);
    figures->vgpr_spills = MAX(figures->vgpr_spills, vector);
}

static void wait_for(Walk *walk, const int *limits) {
    for (int counter = 0; counter < COUNTER_COUNT; counter++) {
        InFlight *loads = &walk->counters[counter];
        while (limits[counter] >= 0 && loads->issued - loads->retired > (uint64_t)limits[counter])
            wave_wait_until(&walk->wave, loads->arrivals[loads->retired++ % MOST_IN_FLIGHT]);
    }
}

static void issue(Walk *walk, const MachineInstInfo *info, Unit unit, int slots) {
    const Target *target = walk->wave.target;
    wave_issue(&walk->wave, unit, slots);
    // From gfx10 on, stores have a counter of their own.
    if (!is_memory_unit(unit) ||
        (unit == UNIT_VMEM && !info->may_load && target->processor->family >= FAMILY_GFX10))
        return;
    InFlight *loads = &walk->counters[counter_of(target, unit)];
    loads->retired += loads->issued - loads->retired == MOST_IN_FLIGHT;
    loads->arrivals[loads->issued++ % MOST_IN_FLIGHT] =
        walk->wave.clock + memory_latency(target, unit);
}

static void watch_clauses(Meter *meter, const MachineInstInfo *info, const Opcode *opcode) {
    if (opcode->role == ROLE_NOP) {
        meter->nop_since_load = true;
        return;
    }
    bool load = info->may_load && !info->may_store && opcode->unit != UNIT_LDS;
    meter->figures->broken_clauses +=
        load && meter->nop_since_load && meter->last_load == opcode->unit;
    meter->last_load = load ? opcode->unit : UNIT_COUNT;
    meter->nop_since_load = false;
}

static void measure_instr(Meter *meter, OpcodeCache *opcodes, MachineInst *instr,
                          bool has_successor) {
    MachineInstInfo info = bridge_describe_instr(instr);
    if (info.meta || info.bundle)
        return;
    CachedOpcode *entry = look_up_opcode(opcodes, &info);
    const Opcode *opcode = &entry->opcode;
    watch_clauses(meter, &info, opcode);
    meter->figures->long_jumps += opcode->role == ROLE_JUMP && has_successor;
    int limits[COUNTER_COUNT] = {0};
    if (opcode->role == ROLE_WAIT)
        decode_wait(meter->target, info.name, bridge_describe_operand(instr, 0).value, limits);
    Unit unit = info.inline_asm && bridge_instr_size(instr) ? UNIT_VALU : opcode->unit;
    int slots =
        opcode->unit == UNIT_VALU ? issue_slots(meter->target, opcode_latency(entry, instr)) : 1;
    for (Walk *walk = meter->walks; walk < meter->walks + COUNT_OF(meter->walks); walk++) {
        if (opcode->role == ROLE_WAIT)
            wait_for(walk, limits);
        else if (opcode->role != ROLE_HINT)
            issue(walk, &info, unit, slots);
    }
}

int count_extra_sgprs(MachineFn *function, const Target *target) {
    bool vcc = false, flat_scratch = false;
    foreach_machine_block (block, function) {
        foreach_machine_instr (instr, block) {
            MachineInstInfo info = bridge_describe_instr(instr);
            vcc |= info.call;
            for (unsigned i = 0; i < info.operand_count && !bridge_is_debug(instr); i++) {
                MachineOperandInfo operand = bridge_describe_operand(instr, i);
                if (operand.kind != MACHINE_REG || !operand.reg || operand.reg & VIRTUAL_REG_BIT)
                    continue;
                const char *name = bridge_reg_name(function, operand.reg);
                vcc |= !strncmp(name, "VCC", strlen("VCC"));
                // Every flat access reads it, but it counts only where a prologue has set it up.
                flat_scratch |= operand.def && !strncmp(name, "FLAT_SCR", strlen("FLAT_SCR"));
            }
        }
    }
    if (flat_scratch && target->processor->family == FAMILY_GFX9)
        return SGPRS_WITH_FLAT_SCRATCH;
    return vcc || target->extra_sgprs > SGPRS_WITH_VCC ? target->extra_sgprs : 0;
}

static int waves_with_extra(const Target *target, Pressure used, int extra_sgprs) {
    used.regs[FILE_SGPR] += extra_sgprs - target->extra_sgprs;
    return occupancy(target, used);
}

static void count_registers(MachineFn *function, const Target *target, Figures *figures) {
    static const char *const classes[] = {"SGPR_32", "VGPR_32", "AGPR_32"};
    Pressure used;
    foreach_file (file)
        figures->regs[file] = used.regs[file] =
            (int)bridge_count_used(function, classes[file], REGS_IN_FILE);
    figures->waves = waves_with_extra(target, used, 0);
    if (waves_with_extra(target, used, SGPRS_WITH_FLAT_SCRATCH) < figures->waves)
        figures->waves = waves_with_extra(target, used, count_extra_sgprs(function, target));
}

void measure_code(MachineFn *function, OpcodeCache *opcodes, const Target *target,
                  Figures *figures) {
    count_registers(function, target, figures);
    Arena arena = {0};
    uint32_t *numbers;
    const Cfg *cfg = analyse_cfg(&arena, lower_graph(&arena, function, &numbers));
    Meter meter = {
        .target = target,
        .figures = figures,
        .walks = {{.wave = {.target = target}}, {.wave = {.target = target, .rated = true}}},
        .last_load = UNIT_COUNT};
    foreach_machine_block (block, function) {
        for (size_t i = 0; i < COUNT_OF(meter.walks); i++)
            wave_enter_block(&meter.walks[i].wave, cfg, numbers[bridge_block_number(block)]);
        foreach_machine_instr (instr, block)
            measure_instr(&meter, opcodes, instr, bridge_successor(block, 0));
    }
    figures->cycles = cycles_per_wave(&meter.walks[0].wave, figures->waves);
    figures->rated_cycles = cycles_per_wave(&meter.walks[1].wave, figures->waves);
    arena_free(&arena);
}
