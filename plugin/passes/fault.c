#include "passes/fault.h"

static bool feeds(const Function *function, const Instr *first, const Instr *second) {
    foreach_def (def, first) {
        foreach_use (use, second) {
            if (def->reg == use->reg && def->lanes & use->effective &&
                !(reg_of(function, def)->flags & REG_PHYSICAL))
                return true;
        }
    }
    return false;
}

// A definition that adds lanes to a register which has others already.
static Operand *later_part(const Function *function, const Instr *instr) {
    foreach_def (def, instr) {
        const Reg *reg = reg_of(function, def);
        if (!(reg->flags & REG_PHYSICAL) && def->lanes != reg->lanes &&
            !(def->flags & OPERAND_UNDEF))
            return def;
    }
    return NULL;
}

static void move_instr(Block *block, uint32_t from, uint32_t to) {
    Instr **instrs = block->instrs.items, *moved = instrs[from];
    for (; from < to; from++)
        instrs[from] = instrs[from + 1];
    for (; from > to; from--)
        instrs[from] = instrs[from - 1];
    instrs[to] = moved;
}

// Runs a vector instruction of a join ahead of the restore of exec.
static bool cross_exec(const Function *function, Block *block, uint32_t restore) {
    Instr **instrs = block->instrs.items;
    for (uint32_t at = restore + 1; at < block->instrs.count; at++) {
        bool movable = instrs[at]->flags & INSTR_PER_THREAD && instrs[at]->flags & INSTR_REPEATABLE;
        for (uint32_t between = restore; movable && between < at; between++)
            movable = !feeds(function, instrs[between], instrs[at]);
        if (movable) {
            move_instr(block, at, restore);
            return true;
        }
    }
    return false;
}

static bool plant_at(Function *function, Block *block, uint32_t at, Fault fault) {
    Instr *instr = block->instrs.items[at];
    Operand *part = later_part(function, instr);
    if (fault == FAULT_EXEC)
        return instr->flags & INSTR_RESTORES_EXEC && cross_exec(function, block, at);
    if (fault == FAULT_UNDEF && part) {
        part->flags |= OPERAND_UNDEF;
        return true;
    }
    if (fault == FAULT_LANE && part && instr->flags & INSTR_REPEATABLE) {
        move_instr(block, at, --block->instrs.count);
        return true;
    }
    if (fault != FAULT_SWAP || !at ||
        (instr->flags | block->instrs.items[at - 1]->flags) & INSTR_WALL ||
        !feeds(function, block->instrs.items[at - 1], instr))
        return false;
    move_instr(block, at, at - 1);
    return true;
}

void plant_fault(Function *function, Fault fault) {
    foreach_block (block, function) {
        for (uint32_t at = 0; at < block->instrs.count; at++) {
            if (plant_at(function, block, at, fault))
                return;
        }
    }
}
