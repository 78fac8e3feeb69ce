#include "ir/validate.h"

#include "ir/syntax.h"
#include "ir/text.h"

#include <math.h>
#include <string.h>

typedef struct {
    Arena *arena; // for the message
    const Function *function;
    bool *is_jump_pair;       // by register
    const Instr **defined_by; // by register: the last instruction seen to define it
    uint32_t *successor_of;   // by block: 1 + the last block seen to lead to it
} Validator;

static const char *check_facts(Arena *arena, const Facts *facts) {
    for (const NumericFact *fact = numeric_facts; fact->word; fact++) {
        if (FACT(const uint32_t, facts, fact->offset) > fact->most)
            return arena_format(arena, "%s is at most %u", fact->word, fact->most);
    }
    if (facts->wave_size > 1 && facts->wave_size != 32 && facts->wave_size != 64)
        return "wave-size is 32 or 64, or 1 on the host";
    return NULL;
}

static const char *check_reg(const Function *function, const Reg *reg) {
    if (reg->file > FILE_NONE)
        return "it is in no known file";
    if (reg->origin >= function->regs.count)
        return "it is like a register that does not exist";
    if (reg->flags & REG_EXEC && !(reg->flags & REG_RESERVED))
        return "the exec register must be reserved";
    if (reg->flags & REG_PHYSICAL)
        return reg->name ? NULL : "a physical register needs a name";
    if (reg->flags & REG_RESERVED)
        return "only a physical register can be reserved";
    if (!reg->align || reg->align > MAX_WORDS || reg->align & (reg->align - 1))
        return "its alignment must be a power of two, up to 32";
    return NULL;
}

static const char *check_regs(Arena *arena, const Function *function) {
    bool seen_virtual = false, seen_exec = false;
    for (uint32_t id = 0; id < function->regs.count; id++) {
        const Reg *reg = &function->regs.items[id];
        if (!reg->lanes)
            continue;
        const char *broken = check_reg(function, reg);
        if (seen_virtual && reg->flags & REG_PHYSICAL)
            broken = "physical registers must come before virtual ones";
        if (seen_exec && reg->flags & REG_EXEC)
            broken = "there is an exec register already";
        if (broken)
            return arena_format(arena, "%s: %s", print_reg(arena, function, id), broken);
        seen_virtual |= !(reg->flags & REG_PHYSICAL);
        seen_exec |= (reg->flags & REG_EXEC) != 0;
    }
    return NULL;
}

static const char *check_block(Validator *validator, const Block *block) {
    const Function *function = validator->function;
    if (!isfinite(block->frequency) || block->frequency < 0)
        return "its frequency must be finite and not negative";
    foreach_item (successor, block->successors) {
        if (*successor >= function->blocks.count)
            return "a successor does not exist";
    }
    foreach_item (predecessor, block->predecessors) {
        if (*predecessor >= function->blocks.count)
            return "a predecessor does not exist";
    }
    if (block->jump_pair == NO_ID)
        return NULL;
    if (block->jump_pair >= function->regs.count)
        return "its jump pair does not exist";
    const Reg *pair = &function->regs.items[block->jump_pair];
    if (pair->flags & REG_PHYSICAL || pair->file != FILE_SGPR || pair->lanes != lanes_of_words(2))
        return "its jump pair must be a virtual SGPR of two words";
    validator->is_jump_pair[block->jump_pair] = true;
    return NULL;
}

// The first block whose predecessors are not the blocks that lead to it, or NO_ID.
static uint32_t find_wrong_predecessors(Arena *scratch, const Function *function) {
    IdList *sources = NEW(scratch, IdList, function->blocks.count);
    foreach_block (block, function) {
        foreach_item (successor, block->successors)
            PUSH(scratch, sources[*successor], block_id(function, block));
    }
    uint32_t *unmatched = NEW(scratch, uint32_t, function->blocks.count);
    foreach_block (block, function) {
        uint32_t id = block_id(function, block);
        if (sources[id].count != block->predecessors.count)
            return id;
        foreach_item (source, sources[id])
            unmatched[*source]++;
        foreach_item (predecessor, block->predecessors) {
            if (!unmatched[*predecessor]--)
                return id;
        }
    }
    return NO_ID;
}

static const char *check_operand(const Validator *validator, const Instr *instr,
                                 const Operand *operand) {
    const Reg *reg = reg_of(validator->function, operand);
    if (!operand->lanes || operand->lanes & ~reg->lanes)
        return "an operand needs some lanes, and only those that its register has";
    if (validator->is_jump_pair[operand->reg])
        return "no operand may name a jump pair";
    if (!is_def(operand)) {
        if (operand->flags & OPERAND_EARLY_CLOBBER)
            return "only a def can be early-clobber";
        if (operand->flags & OPERAND_TIED && validator->defined_by[operand->reg] != instr)
            return "a tied use needs a def of the same register";
        return NULL;
    }
    if (operand->flags & (OPERAND_TIED | OPERAND_THREAD_MASK))
        return "only a use can be tied or a mask";
    if (instr->flags & INSTR_KEEP_ALIVE)
        return "a keep-alive has only uses";
    if (instr->flags & INSTR_REPEATABLE && reg->flags & REG_RESERVED)
        return "a repeatable instruction defines no reserved register";
    if (reg->flags & REG_EXEC && !(instr->flags & INSTR_WALL))
        return "a write of exec must be a wall";
    return NULL;
}

static const char *check_operands(Validator *validator, const Instr *instr) {
    const Function *function = validator->function;
    foreach_operand (operand, instr) {
        if (operand->reg >= function->regs.count)
            return "an operand names a register that does not exist";
        if (is_def(operand))
            validator->defined_by[operand->reg] = instr;
    }
    foreach_operand (operand, instr) {
        const char *broken = check_operand(validator, instr, operand);
        if (broken)
            return arena_format(validator->arena, "%s: %s",
                                print_reg(validator->arena, function, operand->reg), broken);
    }
    return NULL;
}

static const char *check_instr(Validator *validator, uint32_t block, const Instr *instr) {
    uint32_t flags = instr->flags;
    if (!instr->name)
        return "it has no name";
    if (instr->unit >= UNIT_COUNT)
        return "it runs on no known unit";
    if (flags & (INSTR_TERMINATOR | INSTR_CALL | INSTR_ASM) && !(flags & INSTR_WALL))
        return "a terminator, a call or inline asm must be a wall";
    if (flags & INSTR_REPEATABLE && flags & (INSTR_WALL | INSTR_ORDERED | INSTR_CROSS_THREAD))
        return "a repeatable instruction is not a wall, ordered or cross-thread";
    if (flags & INSTR_REPEATABLE && (instr->reads || instr->writes))
        return "a repeatable instruction reads and writes no memory part";
    if (instr->target != NO_ID && (instr->target >= validator->function->blocks.count ||
                                   validator->successor_of[instr->target] != block + 1))
        return "its target must be a successor of its block";
    return check_operands(validator, instr);
}

static const char *check_code(Validator *validator, const Block *block) {
    uint32_t id = block_id(validator->function, block);
    foreach_item (successor, block->successors)
        validator->successor_of[*successor] = id + 1;
    bool terminated = false;
    for (uint32_t i = 0; i < block->instrs.count; i++) {
        const Instr *instr = block->instrs.items[i];
        const char *broken = terminated && !(instr->flags & INSTR_TERMINATOR)
                                 ? "only a terminator may follow a terminator"
                                 : check_instr(validator, id, instr);
        if (broken)
            return arena_format(validator->arena, "bb%u, instruction %u (%s): %s", id, i,
                                instr->name ? instr->name : "?", broken);
        terminated = instr->flags & INSTR_TERMINATOR;
    }
    return NULL;
}

static const char *check_blocks(Arena *arena, Arena *scratch, const Function *function) {
    Validator validator = {arena, function, NEW(scratch, bool, function->regs.count),
                           NEW(scratch, const Instr *, function->regs.count),
                           NEW(scratch, uint32_t, function->blocks.count)};
    foreach_block (block, function) {
        const char *broken = check_block(&validator, block);
        if (broken)
            return arena_format(arena, "bb%u: %s", block_id(function, block), broken);
    }
    uint32_t wrong = find_wrong_predecessors(scratch, function);
    if (wrong != NO_ID)
        return arena_format(arena, "bb%u: its predecessors are not the blocks that lead to it",
                            wrong);
    foreach_block (block, function) {
        const char *broken = check_code(&validator, block);
        if (broken)
            return broken;
    }
    return NULL;
}

static const Reg *physical_reg(const Function *function, uint32_t id) {
    bool physical = id < function->regs.count && function->regs.items[id].flags & REG_PHYSICAL;
    return physical ? &function->regs.items[id] : NULL;
}

bool same_physical_regs(const Function *before, const Function *after) {
    for (uint32_t id = 0;; id++) {
        const Reg *a = physical_reg(before, id), *b = physical_reg(after, id);
        if (!a || !b)
            return a == b;
        if (strcmp(a->name, b->name) != 0 || a->lanes != b->lanes || a->flags != b->flags)
            return false;
    }
}

const char *validate_function(Arena *arena, const Function *function) {
    if (!function->blocks.count)
        return "a function needs at least one block";
    const char *broken = check_facts(arena, &function->facts);
    if (!broken)
        broken = check_regs(arena, function);
    if (!broken) {
        Arena scratch = {0};
        broken = check_blocks(arena, &scratch, function);
        arena_free(&scratch);
    }
    return broken;
}
