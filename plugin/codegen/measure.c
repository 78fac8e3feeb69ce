#include "codegen/measure.h"

#include "codegen/facts.h"
#include "codegen/graph.h"
#include "target/inline_asm.h"
#include "target/opcodes.h"

#include <string.h>

typedef enum {
    WORDS_UNSEEN,
    WORDS_IGNORED,
    WORDS_IN_FILE,
    WORDS_VCC,
    WORDS_FLAT_SCRATCH
} WordsKind;

// A physical register of LLVM's, as words of a trace.
struct NamedWords {
    Words words;
    WordsKind kind;
};

typedef struct {
    Session *session;
    const Target *target;
    MachineFn *function;
    Figures *figures;
    Trace *trace;   // or NULL
    Unit last_load; // if nothing but no-ops has come since
    bool nop_since_load;
    bool vcc, flat_scratch;
    bool skips_scratch;
} Meter;

void count_spills(Session *session, MachineFn *function, Figures *figures) {
    int scalar = 0, vector = 0;
    foreach_machine_block (block, function) {
        foreach_machine_instr (instr, block) {
            MachineInstInfo info = bridge_describe_instr(instr);
            if (!info.may_store)
                continue;
            const Opcode *opcode = &look_up_opcode(&session->opcodes, &info)->opcode;
            *(opcode->role == ROLE_SCALAR_SPILL ? &scalar : &vector) += opcode->spill_words;
        }
    }
    figures->sgpr_spills = MAX(figures->sgpr_spills, scalar);
    figures->vgpr_spills = MAX(figures->vgpr_spills, vector);
}

static struct NamedWords name_words(MachineFn *function, unsigned reg) {
    const char *name = bridge_reg_name(function, reg);
    if (!strncmp(name, "VCC", strlen("VCC")))
        return (struct NamedWords){{FILE_COUNT * REGS_IN_FILE, 1, false}, WORDS_VCC};
    if (!strncmp(name, "FLAT_SCR", strlen("FLAT_SCR")))
        return (struct NamedWords){{0}, WORDS_FLAT_SCRATCH};
    unsigned parts[2 * MAX_WORDS], count = bridge_reg_parts(function, reg, parts, COUNT_OF(parts));
    Reg first = {.file = FILE_NONE}, last = first;
    if (count) {
        first = amdgpu_isa.classify_physical_part(bridge_reg_name(function, parts[0])).whole;
        first.name = bridge_reg_name(function, parts[0]);
        last.name = bridge_reg_name(function, parts[count - 1]);
    }
    if (first.file == FILE_NONE || physical_place(&last) < physical_place(&first))
        return (struct NamedWords){{0}, WORDS_IGNORED};
    return (struct NamedWords){{first.file * REGS_IN_FILE + physical_place(&first),
                                (uint16_t)(physical_place(&last) - physical_place(&first) + 1),
                                false},
                               WORDS_IN_FILE};
}

static void see_operands(Meter *meter, MachineInst *instr, const MachineInstInfo *info) {
    for (unsigned i = 0; i < info->operand_count; i++) {
        MachineOperandInfo operand = bridge_describe_operand(instr, i);
        if (operand.kind != MACHINE_REG || !operand.reg || operand.reg & VIRTUAL_REG_BIT)
            continue;
        struct NamedWords *named = &meter->session->physical_words[operand.reg];
        if (named->kind == WORDS_UNSEEN)
            *named = name_words(meter->function, operand.reg);
        meter->vcc |= named->kind == WORDS_VCC;
        // Every flat access reads it, but it counts only where a prologue has set it up.
        meter->flat_scratch |= operand.def && named->kind == WORDS_FLAT_SCRATCH;
        // Implicit operands of whole tuples only keep LLVM's liveness right.
        bool real = named->kind == WORDS_VCC || (named->kind == WORDS_IN_FILE && !operand.implicit);
        if (meter->trace && real && !operand.undef)
            trace_operand(meter->trace,
                          (Words){named->words.first, named->words.count, operand.def});
    }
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

static Timing time_final(const Meter *meter, MachineInst *instr, const MachineInstInfo *info,
                         Timing timing) {
    if (info->inline_asm) {
        AsmEffects text = read_inline_asm(bridge_asm_text(instr));
        if (text.statements == 1 && text.mnemonic[0] == 'V')
            return time_opcode(meter->target, text.mnemonic);
        return (Timing){.unit = text.statements ? UNIT_VALU : UNIT_NONE,
                        .slots = (uint8_t)MIN(text.statements, UINT8_MAX)};
    }
    if ((timing.step == STEP_WAIT || timing.step == STEP_IDLE) && info->operand_count)
        time_immediate(meter->target, info->name, bridge_describe_operand(instr, 0).value, &timing);
    if (timing.unit == UNIT_VMEM && info->memory_count && info->name[0] == 'B')
        timing.scratch = is_scratch_space(bridge_describe_memory(instr, 0).address_space);
    return timing;
}

static void measure_instr(Meter *meter, MachineInst *instr, MachineBlock *block, uint32_t id) {
    MachineInstInfo info = bridge_describe_instr(instr);
    if (info.meta || info.bundle)
        return;
    const CachedOpcode *entry = look_up_opcode(&meter->session->opcodes, &info);
    watch_clauses(meter, &info, &entry->opcode);
    meter->figures->long_jumps += entry->opcode.role == ROLE_JUMP && bridge_successor(block, 0);
    meter->vcc |= info.call;
    if (meter->trace) {
        Timing timing = time_final(meter, instr, &info, entry->timing);
        if (timing.scratch && meter->skips_scratch)
            return;
        trace_instr(meter->trace, id, timing);
        for (unsigned i = 0; info.call && i < info.operand_count; i++) {
            MachineOperandInfo operand = bridge_describe_operand(instr, i);
            if (operand.global)
                trace_callee(meter->trace, demand_of(meter->session, operand.global));
        }
    }
    see_operands(meter, instr, &info);
}

static int extra_sgprs(const Meter *meter) {
    const Target *target = meter->target;
    if (meter->flat_scratch && target->processor->family == FAMILY_GFX9)
        return SGPRS_WITH_FLAT_SCRATCH;
    return meter->vcc || target->extra_sgprs > SGPRS_WITH_VCC ? target->extra_sgprs : 0;
}

static Pressure count_used(const Names *names, MachineFn *function) {
    Pressure used = {0};
    foreach_file (file) {
        for (unsigned count = REGS_IN_FILE, reg; count && !used.regs[file]; count--) {
            if ((reg = bridge_class_member(function, names->classes[file], count - 1)) &&
                bridge_is_used(function, reg))
                used.regs[file] = (int)count;
        }
    }
    return used;
}

// With an arena, it also measures the workload.
static void run_meter(Meter *meter, Arena *arena) {
    Session *session = meter->session;
    MachineFn *function = meter->function;
    if (!session->physical_words)
        session->physical_words = NEW(&session->arena, struct NamedWords,
                                      bridge_describe_function(function).physical_regs);
    Arena scratch = {0};
    uint32_t *numbers, id = 0;
    Function *graph = lower_graph(&scratch, function, &numbers);
    Trace trace = trace_new(&scratch, graph);
    meter->trace = arena ? &trace : NULL;
    foreach_machine_block (block, function) {
        foreach_machine_instr (instr, block)
            measure_instr(meter, instr, block, id);
        id++;
    }
    if (arena) {
        const Cfg *cfg = analyse_cfg(&scratch, graph);
        lower_weights(graph, cfg, function, session->trips);
        meter->figures->workload = measure_workload(arena, meter->target, &trace, cfg, false);
    }
    meter->trace = NULL;
    arena_free(&scratch);
}

const Workload *measure_without_scratch(Session *session, const Record *record, MachineFn *function,
                                        Arena *arena) {
    Figures figures = {0};
    Meter meter = {session,  &record->target,         function,
                   &figures, .last_load = UNIT_COUNT, .skips_scratch = true};
    run_meter(&meter, arena);
    return figures.workload;
}

void measure_code(Session *session, const Record *record, MachineFn *function, Arena *arena,
                  Figures *figures) {
    Meter meter = {session, &record->target, function, figures, .last_load = UNIT_COUNT};
    run_meter(&meter, arena);
    const Names *names = &session->names;
    Pressure used = count_used(names, function);
    used.regs[FILE_SGPR] += extra_sgprs(&meter) - record->target.extra_sgprs;
    figures->used = record->calls ? pressure_max(used, record->callee_used) : used;
    figures->callable = !record->facts.kernel;
    figures->tier = tier_of(&record->target, figures->used);
    figures->scratch = (int)MIN(bridge_stack_size(function) + record->callee_scratch, INT32_MAX);
    figures->vgpr_spills += (int)(bridge_count_saved(function, names->classes[CLASS_VGPR]) +
                                  bridge_count_saved(function, names->classes[CLASS_AGPR]));
}
