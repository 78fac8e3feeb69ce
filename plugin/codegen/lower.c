#include "codegen/lowering.h"

#include "codegen/facts.h"
#include "codegen/source.h"

#include <ctype.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { MOST_PARTS = 2 * MAX_WORDS };

static uint32_t physical_reg(Lowering *lowering, unsigned part, const PhysicalPart *kind,
                             const char *name) {
    Function *function = lowering->result.function;
    for (uint32_t id = 0; id < function->regs.count; id++) {
        const char *known = function->regs.items[id].name;
        if (!strncasecmp(known, name, kind->length) && !known[kind->length])
            return id;
    }
    char *own_name = arena_string(lowering->arena, name, kind->length);
    for (char *letter = own_name; *letter; letter++)
        *letter = (char)tolower(*letter);
    Reg reg = kind->whole;
    reg.name = own_name;
    PUSH(lowering->arena, lowering->result.physical_parts, part);
    return add_reg(function, reg);
}

const Physical *lower_physical(Lowering *lowering, unsigned reg) {
    if (lowering->physicals[reg])
        return lowering->physicals[reg];
    Physical *physical = lowering->physicals[reg] = NEW(&lowering->scratch, Physical, 1);
    physical->reserved = bridge_is_reserved(lowering->source, reg);
    physical->pins =
        !lowering->isa->may_move_around(bridge_reg_name(lowering->source, reg), physical->reserved);
    unsigned parts[MOST_PARTS], count = bridge_reg_parts(lowering->source, reg, parts, MOST_PARTS);
    for (unsigned i = 0; i < count; i++) {
        const char *name = bridge_reg_name(lowering->source, parts[i]);
        PhysicalPart kind = lowering->isa->classify_physical_part(name);
        uint32_t id = physical_reg(lowering, parts[i], &kind, name);
        if (physical->reserved) {
            lowering->result.function->regs.items[id].flags |= REG_RESERVED;
            lowering->result.function->regs.items[id].file = FILE_NONE;
        }
        if (!physical->parts.count || physical->parts.items[physical->parts.count - 1].reg != id)
            PUSH(&lowering->scratch, physical->parts, (LiveReg){.reg = id});
        physical->parts.items[physical->parts.count - 1].lanes |= kind.lanes;
    }
    return physical;
}

Reg *lower_virtual(Lowering *lowering, unsigned reg) {
    Reg *info = &lowering->virtuals[reg & ~VIRTUAL_REG_BIT];
    if (info->lanes)
        return info;
    uint64_t lanes;
    const char *variable = info->name, *name = bridge_class_name(lowering->source, reg, &lanes);
    if (name)
        *info = lowering->isa->classify_reg_class(name, lanes);
    else
        lowering->result.refusal = "a register has no class yet";
    info->name = variable;
    return info;
}

static void note_variable(Lowering *lowering, MachineInst *debug) {
    size_t length;
    const char *name = bridge_variable_name(debug, &length);
    for (unsigned i = 0, count = bridge_describe_instr(debug).operand_count; length && i < count;
         i++) {
        MachineOperandInfo operand = bridge_describe_operand(debug, i);
        if (operand.kind != MACHINE_REG || !(operand.reg & VIRTUAL_REG_BIT))
            continue;
        Reg *reg = &lowering->virtuals[operand.reg & ~VIRTUAL_REG_BIT];
        if (!reg->name)
            reg->name = arena_string(lowering->arena, name, length);
    }
}

static void note_clobbers(const Lowering *lowering, const Call *call) {
    const unsigned *classes = lowering->request->session->names.classes;
    Facts *facts = &lowering->result.function->facts;
    uint32_t sgprs = 0;
    foreach_member (reg, place, lowering->source, classes[CLASS_SGPR])
        sgprs += !bridge_is_reserved(lowering->source, reg) &&
                 bridge_clobbers(call->source, call->mask, reg);
    facts->call_clobbers = MAX(facts->call_clobbers, sgprs);
    foreach_member (reg, place, lowering->source, classes[CLASS_VGPR]) {
        if (bridge_clobbers(call->source, call->mask, reg))
            mask_add(&facts->clobbered_vgprs, place);
    }
}

// A call writes every physical register that it does not promise to keep. It does keep exec.
static void add_clobbers(Lowering *lowering, const Call *call) {
    const Lowered *result = &lowering->result;
    Instr *instr = call->instr;
    Operand *operands =
        NEW(lowering->arena, Operand, instr->operand_count + result->physical_count);
    memcpy(operands, instr->operands, instr->operand_count * sizeof *operands);
    instr->operands = operands;
    for (uint32_t id = 0; id < result->physical_count; id++) {
        const Reg *reg = &result->function->regs.items[id];
        bool named = false;
        foreach_def (def, instr)
            named |= def->reg == id && def->lanes == reg->lanes;
        if (!named && !(reg->flags & REG_EXEC) &&
            bridge_clobbers(call->source, call->mask, result->physical_parts.items[id]))
            operands[instr->operand_count++] = (Operand){
                .lanes = reg->lanes, .reg = id, .slot = (uint16_t)call->mask, .flags = OPERAND_DEF};
    }
}

static void number_registers(Lowering *lowering, unsigned virtual_count) {
    Function *function = lowering->result.function;
    uint32_t first = lowering->result.physical_count = function->regs.count;
    for (unsigned index = 0; index < virtual_count; index++)
        add_reg(function, lowering->virtuals[index]);
    foreach_block (block, function) {
        if (block->jump_pair != NO_ID)
            block->jump_pair = first + (block->jump_pair & ~VIRTUAL_REG_BIT);
        foreach_instr (instr, block) {
            foreach_operand (operand, instr) {
                if (operand->reg & VIRTUAL_REG_BIT)
                    operand->reg = first + (operand->reg & ~VIRTUAL_REG_BIT);
                else if (is_def(operand) && reg_of(function, operand)->flags & REG_RESERVED)
                    instr->flags &= ~INSTR_REPEATABLE;
            }
        }
    }
    foreach_item (call, lowering->calls) {
        add_clobbers(lowering, call);
        if (lowering->isa->gpu)
            note_clobbers(lowering, call);
    }
}

static const SourceLoc *function_loc(Arena *arena, LLVMValueRef function) {
    unsigned length;
    const char *file = LLVMGetDebugLocFilename(function, &length);
    if (!length)
        return NULL;
    SourceLoc loc = {.file = arena_string(arena, file, length),
                     .line = LLVMGetDebugLocLine(function)};
    return DUPLICATE(arena, SourceLoc, &loc, 1);
}

static void lower_blocks(Lowering *lowering) {
    const LowerRequest *request = lowering->request;
    Block *block = lowering->result.function->blocks.items;
    foreach_machine_block (source, lowering->source) {
        lowering->exec_turn++;
        foreach_machine_instr (instr, source) {
            if (!bridge_is_debug(instr))
                PUSH(lowering->arena, block->instrs, lower_instr(lowering, block, instr));
            else if (request->with_sources)
                note_variable(lowering, instr);
            if (lowering->result.refusal)
                return;
        }
        block++;
    }
}

static void respect_waits(const Lowering *lowering) {
    Function *function = lowering->result.function;
    if (lowering->counts_loads)
        pin_vector_loads(function);
    // No operand ties the reader of what asm loads to the wait for it.
    if (lowering->waits.count && function_has(function, INSTR_IN_FLIGHT)) {
        foreach_item (wait, lowering->waits)
            (*wait)->flags |= INSTR_WALL;
    }
}

Lowered lower_function(MachineFn *source, const LowerRequest *request) {
    MachineFnInfo info = bridge_describe_function(source);
    if (bridge_has_abnormal_edges(source) || !bridge_next_block(source, NULL))
        return (Lowered){.refusal = "it has no blocks, or edges that no branch shows"};
    Lowering lowering = {.source = source,
                         .request = request,
                         .arena = request->arena,
                         .isa = request->session->opcodes.isa,
                         .pixel_shader = LLVMGetFunctionCallConv(info.ir) == LLVMAMDGPUPSCallConv};
    lowering.physicals = NEW(&lowering.scratch, Physical *, info.physical_regs);
    lowering.virtuals = NEW(&lowering.scratch, Reg, info.virtual_regs);
    lowering.exec_copies = NEW(&lowering.scratch, uint32_t, info.virtual_regs);
    Function *function = lower_graph(request->arena, source, &lowering.block_numbers);
    lowering.result.function = function;
    function->facts = *request->facts;
    function->loc = request->with_sources ? function_loc(request->arena, info.ir) : NULL;
    for (uint32_t id = 0; request->earlier && id < request->earlier->physical_count; id++) {
        add_reg(function, request->earlier->function->regs.items[id]);
        PUSH(request->arena, lowering.result.physical_parts,
             request->earlier->physical_parts.items[id]);
    }
    const Cfg *cfg = request->earlier ? NULL : analyse_cfg(&lowering.scratch, function);
    if (cfg)
        lower_weights(function, cfg, source, request->session->trips);
    if (cfg && request->with_sources)
        place_loops(function, cfg, source, request->session->trips);
    lower_blocks(&lowering);
    if (lowering.result.refusal) {
        lowering.result.function = NULL;
    } else {
        number_registers(&lowering, info.virtual_regs);
        respect_waits(&lowering);
        function_reset_origins(function);
    }
    arena_free(&lowering.scratch);
    return lowering.result;
}
