#include "ir/ir.h"

#include <string.h>

Function *function_new(Arena *arena, const char *name) {
    Function *function = NEW(arena, Function, 1);
    function->arena = arena;
    function->name = name;
    return function;
}

#define UNSHARE(arena, Type, list)                                                                 \
    ((list).items = DUPLICATE(arena, Type, (list).items, (list).count),                            \
     (list).capacity = (list).count)

Function *function_share(Arena *arena, const Function *function) {
    Function *copy = DUPLICATE(arena, Function, function, 1);
    copy->arena = arena;
    copy->regs.capacity = copy->regs.count; // so that adding one makes a list of its own
    UNSHARE(arena, Block, copy->blocks);
    foreach_block (block, copy) {
        block->successors.capacity = block->successors.count;
        block->predecessors.capacity = block->predecessors.count;
        UNSHARE(arena, Instr *, block->instrs);
    }
    return copy;
}

void function_own_regs(Function *function) {
    UNSHARE(function->arena, Reg, function->regs);
}

Function *function_copy(Arena *arena, const Function *function) {
    Function *copy = function_share(arena, function);
    foreach_block (block, copy) {
        foreach_item (instr, block->instrs)
            *instr = instr_copy(copy->arena, *instr);
    }
    return copy;
}

uint32_t function_instr_count(const Function *function) {
    uint32_t count = 0;
    foreach_block (block, function)
        count += block->instrs.count;
    return count;
}

uint32_t *number_words(Arena *arena, const Function *function) {
    uint32_t *first = NEW(arena, uint32_t, function->regs.count + 1);
    for (uint32_t reg = 0; reg < function->regs.count; reg++)
        first[reg + 1] = first[reg] + (uint32_t)reg_width(&function->regs.items[reg]);
    return first;
}

bool function_has(const Function *function, uint32_t flags) {
    foreach_block (block, function) {
        foreach_instr (instr, block) {
            if (instr->flags & flags)
                return true;
        }
    }
    return false;
}

void function_reset_origins(Function *function) {
    uint32_t next = 0;
    foreach_block (block, function) {
        foreach_instr (instr, block) {
            instr->origin = next++;
            instr->displaced = false;
        }
    }
}

uint32_t add_reg(Function *function, Reg reg) {
    reg.origin = function->regs.count;
    PUSH(function->arena, function->regs, reg);
    return reg.origin;
}

uint32_t add_reg_like(Function *function, uint32_t model) {
    Reg reg = function->regs.items[model];
    PUSH(function->arena, function->regs, reg);
    return function->regs.count - 1;
}

uint32_t add_block(Function *function, double frequency) {
    PUSH(function->arena, function->blocks, (Block){.frequency = frequency, .jump_pair = NO_ID});
    return function->blocks.count - 1;
}

void add_edge(Function *function, uint32_t from, uint32_t to) {
    PUSH(function->arena, function->blocks.items[from].successors, to);
    PUSH(function->arena, function->blocks.items[to].predecessors, from);
}

Instr *instr_new(Arena *arena, const char *name, unsigned operand_count) {
    Instr *instr = NEW(arena, Instr, 1);
    instr->name = name;
    instr->operands = NEW(arena, Operand, operand_count);
    instr->operand_count = (uint16_t)operand_count;
    instr->origin = NO_ID;
    instr->target = NO_ID;
    return instr;
}

Instr *instr_copy(Arena *arena, const Instr *instr) {
    Instr *copy = DUPLICATE(arena, Instr, instr, 1);
    copy->operands = DUPLICATE(arena, Operand, instr->operands, instr->operand_count);
    return copy;
}

Instr *instr_renamed(Arena *arena, Instr *instr, const uint32_t *names) {
    Instr *renamed = instr;
    for (int i = 0; i < instr->operand_count; i++) {
        if (!names[instr->operands[i].reg])
            continue;
        renamed = renamed == instr ? instr_copy(arena, instr) : renamed;
        renamed->operands[i].reg = names[instr->operands[i].reg] - 1;
    }
    return renamed;
}

bool same_operation(const Instr *a, const Instr *b) {
    if ((a->name != b->name && strcmp(a->name, b->name) != 0) || a->shape != b->shape ||
        a->immediate_count != b->immediate_count)
        return false;
    for (int i = 0; i < a->immediate_count; i++) {
        if (a->immediates[i].value != b->immediates[i].value ||
            a->immediates[i].slot != b->immediates[i].slot)
            return false;
    }
    return true;
}

bool writes_exec(const Function *function, const Instr *instr) {
    foreach_def (def, instr) {
        if (reg_of(function, def)->flags & REG_EXEC)
            return true;
    }
    return false;
}

const char *file_name(RegFile file) {
    static const char *const names[] = {"SGPR", "VGPR", "AGPR", "none"};
    return names[file];
}

const SourceLoc *copy_loc(Arena *arena, const SourceLoc *loc) {
    if (!loc)
        return NULL;
    SourceLoc *copy = DUPLICATE(arena, SourceLoc, loc, 1);
    copy->file = loc->file ? arena_string(arena, loc->file, strlen(loc->file)) : NULL;
    copy->caller = copy_loc(arena, loc->caller);
    return copy;
}

bool same_line(const SourceLoc *a, const SourceLoc *b) {
    if (!a || !b)
        return a == b;
    return a->line == b->line && !strcmp(a->file ? a->file : "", b->file ? b->file : "") &&
           same_line(a->caller, b->caller);
}
