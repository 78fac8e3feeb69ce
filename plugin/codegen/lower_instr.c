#include "codegen/lowering.h"

#include "codegen/source.h"
#include "target/dual_issue.h"
#include "target/inline_asm.h"
#include "target/opcodes.h"

typedef struct {
    Lowering *lowering;
    Block *block;
    MachineInst *source;
    MachineInstInfo info;
    Opcode opcode;
    Timing timing;
    AsmEffects text; // of inline asm
    Instr instr;
    int clobber_mask; // the operand, or -1
    bool reads_exec_implicitly, reads_exec, writes_exec, reads_mode;
    bool vector_def, vector_use, names_physical, defines_fixed_reg;
} Draft;

static uint8_t operand_flags(const Draft *draft, const MachineOperandInfo *operand, unsigned slot) {
    bool mask =
        operand->implicit ? draft->opcode.masks_by_vcc : (int)slot == draft->opcode.mask_operand;
    if (operand->def)
        return OPERAND_DEF | (operand->early_clobber ? OPERAND_EARLY_CLOBBER : 0);
    return (operand->undef ? OPERAND_UNDEF : 0) | (operand->tied ? OPERAND_TIED : 0) |
           (mask ? OPERAND_THREAD_MASK : 0);
}

static void add_operand(Draft *draft, const Reg *reg, Operand operand) {
    if (is_vector(reg)) {
        *(is_def(&operand) ? &draft->vector_def : &draft->vector_use) = true;
        operand.flags &= (uint8_t)~OPERAND_THREAD_MASK;
    }
    PUSH(&draft->lowering->scratch, draft->lowering->operands, operand);
}

static void add_virtual(Draft *draft, const MachineOperandInfo *info, Operand operand) {
    const Reg *reg = lower_virtual(draft->lowering, info->reg);
    if (draft->instr.target != NO_ID && info->def && info->implicit && info->early_clobber) {
        draft->block->jump_pair = info->reg;
        return;
    }
    operand.reg = info->reg;
    operand.lanes =
        draft->lowering->isa->gpu && info->value ? info->value & reg->lanes : reg->lanes;
    if (info->def && info->undef && operand.lanes != reg->lanes)
        operand.flags |= OPERAND_UNDEF;
    add_operand(draft, reg, operand);
    if (draft->lowering->isa->gpu)
        return;
    // Without lanes, writing a part of a register reads the rest.
    mix_shape(&draft->instr, 0, info->value);
    if (info->def && info->value && !info->undef)
        add_operand(draft, reg,
                    (Operand){.lanes = reg->lanes,
                              .reg = info->reg,
                              .slot = operand.slot,
                              .flags = OPERAND_TIED});
}

static void add_physical(Draft *draft, const MachineOperandInfo *info, Operand operand) {
    if (!draft->info.copy && is_null_reg(bridge_reg_name(draft->lowering->source, info->reg))) {
        mix_shape(&draft->instr, operand.slot, info->reg);
        return;
    }
    const Physical *physical = lower_physical(draft->lowering, info->reg);
    draft->reads_mode |= info->reg == draft->lowering->request->session->names.regs[NAMED_MODE];
    if (physical->pins)
        draft->instr.flags |= INSTR_WALL;
    foreach_item (part, physical->parts) {
        const Reg *reg = &draft->lowering->result.function->regs.items[part->reg];
        if (reg->flags & REG_EXEC) {
            bool per_thread = info->implicit &&
                              (draft->info.copy || draft->opcode.unit == UNIT_VALU ||
                               draft->opcode.unit == UNIT_MATRIX ||
                               draft->opcode.unit == UNIT_VMEM || draft->opcode.unit == UNIT_LDS);
            if (!info->def && per_thread) {
                draft->reads_exec_implicitly = true;
                continue;
            }
            // LLVM lets the copy that saves exec for a branch "define" it, only to stop its
            // scheduler.
            if (info->def && info->implicit && draft->info.copy) {
                draft->instr.flags |= INSTR_WALL;
                continue;
            }
            *(info->def ? &draft->writes_exec : &draft->reads_exec) = true;
        }
        draft->names_physical = true;
        draft->defines_fixed_reg |= info->def && (!info->implicit || reg->file != FILE_NONE);
        operand.reg = part->reg;
        operand.lanes = part->lanes;
        add_operand(draft, reg, operand);
    }
}

static void add_operands(Draft *draft) {
    Lowering *lowering = draft->lowering;
    lowering->operands.count = lowering->immediates.count = 0;
    for (unsigned slot = 0; slot < draft->info.operand_count; slot++) {
        MachineOperandInfo info = bridge_describe_operand(draft->source, slot);
        if (info.kind == MACHINE_REG) {
            Operand operand = {.slot = (uint16_t)slot, .flags = operand_flags(draft, &info, slot)};
            if (info.reg)
                (info.reg & VIRTUAL_REG_BIT ? add_virtual : add_physical)(draft, &info, operand);
            continue;
        }
        if (info.kind == MACHINE_IMMEDIATE)
            PUSH(&lowering->scratch, lowering->immediates,
                 (Immediate){(int64_t)info.value, (uint16_t)slot});
        else if (info.kind != MACHINE_METADATA)
            mix_shape(&draft->instr, slot, info.value);
        if (info.kind == MACHINE_BLOCK && draft->info.terminator)
            draft->instr.target = lowering->block_numbers[info.value];
        else if (info.kind == MACHINE_FRAME_INDEX)
            draft->instr.flags |= INSTR_FRAME_INDEX;
        else if (info.kind == MACHINE_CLOBBERS)
            draft->clobber_mask = (int)slot;
        if (!info.global || !draft->info.call)
            continue;
        PUSH(lowering->arena, lowering->result.callees, info.global);
        draft->instr.callee = demand_of(lowering->request->session, info.global);
    }
}

static void add_hidden(Draft *draft, NamedReg named, bool def) {
    MachineOperandInfo info = {.kind = MACHINE_REG,
                               .reg = draft->lowering->request->session->names.regs[named],
                               .def = def,
                               .implicit = true};
    add_physical(
        draft, &info,
        (Operand){.slot = (uint16_t)draft->info.operand_count, .flags = def ? OPERAND_DEF : 0});
}

// What the hardware does and LLVM's description leaves out.
static void add_hidden_operands(Draft *draft) {
    if (!draft->lowering->isa->gpu)
        return;
    if ((draft->opcode.reads_mode || draft->info.inline_asm) && !draft->reads_mode)
        add_hidden(draft, NAMED_MODE, false);
    if (draft->text.writes_mode)
        add_hidden(draft, NAMED_MODE, true);
    if (draft->text.writes_exec)
        add_hidden(draft, NAMED_EXEC, true);
}

// One instruction of vector arithmetic is just that, but keeps its place among volatile asm.
static void read_asm(Draft *draft) {
    MachineInstInfo *info = &draft->info;
    draft->text = read_inline_asm(bridge_asm_text(draft->source));
    draft->text.plain &= !info->may_load && !info->may_store && !info->terminator;
    draft->lowering->counts_loads |= draft->text.counts_loads;
    if (!draft->text.plain)
        return;
    draft->timing = time_opcode(draft->lowering->request->target, draft->text.mnemonic);
    draft->opcode = (Opcode){.unit = UNIT_VALU, .known = true, .mask_operand = -1};
    draft->reads_exec_implicitly = true;
    draft->instr.writes = info->ordered ? ASM_ORDER : 0;
    info->ordered = false;
}

// Such a wait relies on the number of accesses between it and the one that it is for.
static bool is_counted_wait(const Draft *draft) {
    const Lowering *lowering = draft->lowering;
    if (draft->opcode.role != ROLE_WAIT || !lowering->immediates.count)
        return false;
    Timing timing = draft->timing;
    uint64_t count = (uint64_t)lowering->immediates.items[0].value;
    time_immediate(lowering->request->target, draft->info.name, count, &timing);
    return timing.waits[COUNTER_VMEM] > 0;
}

static bool holds_exec(const Lowering *lowering, const Operand *use) {
    if (use->reg & VIRTUAL_REG_BIT)
        return lowering->exec_copies[use->reg & ~VIRTUAL_REG_BIT] == lowering->exec_turn;
    return reg_of(lowering->result.function, use)->flags & REG_EXEC;
}

// A plain move into exec switches threads off only if its source was just anded with exec.
// GlobalISel ends a waterfall loop with the same opcode, to switch them all on again.
static void confirm_narrowing(Draft *draft) {
    const Lowering *lowering = draft->lowering;
    if (!draft->writes_exec || draft->reads_exec || draft->opcode.exec_flags != INSTR_NARROWS_EXEC)
        return;
    if (lowering->operands.count != 2 || lowering->masked_turn != lowering->exec_turn ||
        lowering->operands.items[1].reg != lowering->masked_reg)
        draft->opcode.exec_flags = 0;
}

// A branch ands its condition with a copy of exec, so the inactive threads' bits do not matter.
// That is true only here, so the AND counts as a read of exec.
static void track_exec(Draft *draft) {
    Lowering *lowering = draft->lowering;
    Operand *operands = lowering->operands.items;
    confirm_narrowing(draft);
    foreach_item (def, lowering->operands) {
        if (is_def(def) && def->reg == lowering->masked_reg)
            lowering->masked_turn = 0;
    }
    if (draft->opcode.role == ROLE_MASKING_AND && lowering->operands.count > 2 &&
        operands[1].slot == 1 && operands[2].slot == 2) {
        for (int i = 1; i <= 2; i++) {
            bool other_is_exec = holds_exec(lowering, &operands[3 - i]);
            operands[i].flags |= other_is_exec ? OPERAND_THREAD_MASK : 0;
            draft->reads_exec |= other_is_exec;
            if (other_is_exec) {
                lowering->masked_reg = operands[0].reg;
                lowering->masked_turn = lowering->exec_turn;
            }
        }
    }
    foreach_item (def, lowering->operands) {
        if (is_def(def) && def->reg & VIRTUAL_REG_BIT)
            lowering->exec_copies[def->reg & ~VIRTUAL_REG_BIT] =
                draft->info.copy && draft->reads_exec && !draft->vector_def &&
                        def->lanes == lowering->virtuals[def->reg & ~VIRTUAL_REG_BIT].lanes &&
                        count_words(def->lanes) * 32U == lowering->request->facts->wave_size
                    ? lowering->exec_turn
                    : 0;
    }
    lowering->exec_turn += draft->writes_exec;
}

static void add_thread_flags(Draft *draft) {
    const MachineInstInfo *info = &draft->info;
    // A copy into a vector register becomes a vector move, and reads exec without saying so.
    if (draft->reads_exec_implicitly ? !info->copy || draft->vector_def
                                     : info->copy && draft->vector_def)
        draft->instr.flags |= INSTR_PER_THREAD;
    bool ignores_exec =
        draft->vector_use && !(draft->instr.flags & INSTR_PER_THREAD) && !info->meta;
    if (info->convergent || info->inline_asm || ignores_exec)
        draft->instr.flags |= INSTR_CROSS_THREAD;
    if (draft->opcode.takes_derivatives && draft->lowering->pixel_shader)
        draft->instr.flags |= INSTR_WHOLE_WAVE;
    if (draft->writes_exec)
        draft->instr.flags |= INSTR_WALL | draft->opcode.exec_flags;
}

static void add_flags(Draft *draft) {
    const MachineInstInfo *info = &draft->info;
    Instr *instr = &draft->instr;
    const LowerRequest *request = draft->lowering->request;
    bool opaque_asm = info->inline_asm && !draft->text.plain;
    bool unknown = !draft->opcode.known && !info->copy && !info->meta;
    instr->flags |= draft->opcode.flags | (info->copy ? INSTR_COPY : 0) |
                    (info->terminator ? INSTR_TERMINATOR | INSTR_WALL : 0) |
                    (info->call ? INSTR_CALL | INSTR_WALL : 0) |
                    (opaque_asm ? INSTR_ASM | INSTR_WALL : 0) |
                    (unknown || bridge_is_boundary(draft->source) ? INSTR_WALL : 0);
    if (draft->lowering->isa->gpu)
        add_thread_flags(draft);
    bool defines = false, defines_result = false;
    foreach_item (operand, draft->lowering->operands) {
        defines |= is_def(operand);
        defines_result |= is_def(operand) && operand->slot < info->operand_count;
    }
    if (draft->text.may_load && defines_result)
        instr->flags |= INSTR_IN_FLIGHT;
    if (has_dual_issue(request->target)) {
        bool moves_one_word = info->copy && draft->vector_def &&
                              draft->lowering->operands.items[0].lanes ==
                                  word_bits(draft->lowering->operands.items[0].lanes) * 3 &&
                              count_words(draft->lowering->operands.items[0].lanes) == 1;
        const Lowering *lowering = draft->lowering;
        if (moves_one_word)
            instr->flags |= INSTR_DUAL_ISSUE;
        else if (draft->opcode.dual_flags &&
                 has_short_form(instr->name, lowering->operands.items, lowering->operands.count,
                                lowering->immediates.items, lowering->immediates.count))
            instr->flags |= draft->opcode.dual_flags;
    }
    if (!defines && draft->opcode.role == ROLE_KEEP_ALIVE)
        instr->flags |= INSTR_KEEP_ALIVE;
    bool pure = info->copy || (draft->opcode.pure && !info->meta);
    if (pure && defines && !instr->reads && !instr->writes && !draft->reads_exec &&
        !draft->defines_fixed_reg &&
        !(instr->flags & (INSTR_WALL | INSTR_CROSS_THREAD | INSTR_STORE | INSTR_FRAME_INDEX)))
        instr->flags |= INSTR_REPEATABLE;
}

static void add_timing(Draft *draft) {
    const Lowering *lowering = draft->lowering;
    Instr *instr = &draft->instr;
    Timing timing = draft->timing;
    if (draft->info.meta) {
        timing = (Timing){.slots = 1};
    } else if (draft->info.copy) {
        // After coalescing, a copy between virtual registers is there to stay.
        int words = MAX(1, count_words(lowering->operands.items[0].lanes));
        timing = time_copy(lowering->request->target, draft->vector_def, words);
        timing.unit = draft->names_physical ? UNIT_NONE : timing.unit;
    } else if (lowering->isa->gpu) {
        instr->size = bridge_instr_size(draft->source);
        // A step that holds no unit is told by the instruction's flags; see time_instr.
        if (timing.unit == UNIT_NONE || draft->opcode.unit == UNIT_NONE ||
            (timing.unit == UNIT_SALU) != (draft->opcode.unit == UNIT_SALU) ||
            is_memory_unit(timing.unit) != is_memory_unit(draft->opcode.unit))
            timing = (Timing){.unit = (uint8_t)draft->opcode.unit, .slots = 1, .latency = 1};
    }
    instr->unit = timing.unit;
    instr->slots = timing.slots;
    instr->latency = timing.unit == UNIT_NONE || is_memory_unit(timing.unit) ? 0 : timing.latency;
}

Instr *lower_instr(Lowering *lowering, Block *block, MachineInst *source) {
    Draft draft = {.lowering = lowering,
                   .block = block,
                   .source = source,
                   .info = bridge_describe_instr(source),
                   .instr = {.target = NO_ID},
                   .clobber_mask = -1};
    const CachedOpcode *entry = look_up_opcode(&lowering->request->session->opcodes, &draft.info);
    draft.opcode = entry->opcode;
    draft.timing = entry->timing;
    draft.instr.name = draft.info.name;
    if (draft.info.inline_asm && lowering->isa->gpu)
        read_asm(&draft);
    add_operands(&draft);
    add_hidden_operands(&draft);
    lowering->counts_loads |= is_counted_wait(&draft);
    if (draft.info.bundle)
        lowering->result.refusal = "it has instruction bundles";
    if (MAX(lowering->operands.count, draft.info.operand_count) > UINT16_MAX / 2)
        lowering->result.refusal = "an instruction has too many operands";
    track_exec(&draft);
    lower_memory_effect(lowering, source, &draft.info, &draft.instr);
    add_flags(&draft);
    if (!lowering->request->earlier)
        add_timing(&draft);

    Instr *instr = DUPLICATE(lowering->arena, Instr, &draft.instr, 1);
    instr->loc =
        lowering->request->with_sources ? source_place(lowering->arena, draft.info.location) : NULL;
    instr->operand_count = (uint16_t)lowering->operands.count;
    instr->operands =
        DUPLICATE(lowering->arena, Operand, lowering->operands.items, instr->operand_count);
    instr->immediate_count = (uint16_t)lowering->immediates.count;
    instr->immediates =
        DUPLICATE(lowering->arena, Immediate, lowering->immediates.items, instr->immediate_count);
    if (draft.opcode.role == ROLE_WAIT)
        PUSH(&lowering->scratch, lowering->waits, instr);
    if (draft.clobber_mask >= 0)
        PUSH(&lowering->scratch, lowering->calls,
             (Call){instr, source, (unsigned)draft.clobber_mask});
    return instr;
}
