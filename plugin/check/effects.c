#include "check/proof.h"
#include "target/build.h"
#include "target/moves.h"

enum { KEEP_ALIVE_SEARCH = 4096 };

static bool is_same_operand(const Proof *proof, const Operand *old, const Operand *new) {
    const Reg *was = reg_of(proof->before.function, old), *is = reg_of(proof->after.function, new);
    return old->lanes == new->lanes && !((old->flags ^ new->flags) & ~OPERAND_UNDEF) &&
           was->lanes == is->lanes && was->file == is->file && was->align == is->align &&
           was->flags == is->flags && (!(was->flags & REG_PHYSICAL) || old->reg == new->reg);
}

// A tie must hold, and operands must not come to overlap where the order of access matters.
static bool keeps_constraints(const Instr *old, const Instr *new) {
    for (int def = 0; def < old->operand_count; def++) {
        const Operand *result = &new->operands[def];
        for (int i = 0; is_def(result) && i < old->operand_count; i++) {
            const Operand *other = &new->operands[i];
            bool did = old->operands[def].reg == old->operands[i].reg,
                 does = result->reg == other->reg;
            if (did && !does && other->flags & OPERAND_TIED)
                return false;
            if (does && !did && (is_def(other) || result->flags & OPERAND_EARLY_CLOBBER))
                return false;
        }
    }
    return true;
}

static bool is_faithful(const Proof *proof, const Instr *old, const Instr *new) {
    if (!same_operation(old, new) || (old->flags ^ new->flags) & ~INSTR_DUAL_ISSUE ||
        old->target != new->target || old->reads != new->reads || old->writes != new->writes ||
        old->operand_count != new->operand_count)
        return false;
    for (int i = 0; i < old->operand_count; i++) {
        if (!is_same_operand(proof, &old->operands[i], &new->operands[i]))
            return false;
    }
    return keeps_constraints(old, new);
}

// An added read is harmless only if its region has just read the same.
static bool repeats_a_read(const Listing *listing, uint32_t line, const Operand *use) {
    Lanes missing = use->flags & OPERAND_UNDEF ? 0 : use->lanes;
    uint32_t region = listing->lines[line].region;
    for (uint32_t at = line; missing && at && line - at < KEEP_ALIVE_SEARCH;) {
        if (listing->lines[--at].region != region)
            break;
        foreach_operand (operand, listing->lines[at].instr) {
            if (operand->reg == use->reg && !is_def(operand) && !(operand->flags & OPERAND_UNDEF))
                missing &= ~operand->lanes;
        }
    }
    return !missing;
}

static const char *prove_keep_alive(const Proof *proof, uint32_t line) {
    const Instr *instr = proof->after.lines[line].instr;
    if (!(instr->flags & INSTR_KEEP_ALIVE) || instr->flags & INSTR_WALL || instr->reads ||
        instr->writes)
        return object_to(proof, line, "is new, and is more than a keep-alive");
    foreach_operand (operand, instr) {
        if (is_def(operand) || !repeats_a_read(&proof->after, line, operand))
            return object_to(proof, line, "keeps alive what its region does not read");
    }
    return NULL;
}

static const char *prove_spill_code(const Proof *proof, uint32_t line) {
    const Function *function = proof->after.function;
    const Instr *instr = proof->after.lines[line].instr;
    const Operand *value = spilled_value(instr), *slot = spill_slot(instr);
    const Reg *reg = reg_of(function, value);
    bool plain = is_def(instr->operands) && !(instr->operands[1].flags & ~OPERAND_UNDEF) &&
                 instr->flags & INSTR_PER_THREAD && !(instr->flags & INSTR_WALL) && !instr->reads &&
                 !instr->writes;
    if (!plain || reg->file != FILE_VGPR || reg->flags & REG_PHYSICAL ||
        !is_stack_slot(reg_of(function, slot)) || slot->lanes != reg_of(function, slot)->lanes ||
        __builtin_ctzll(value->lanes) % 2 ||
        value->lanes >> __builtin_ctzll(value->lanes) != slot->lanes)
        return object_to(proof, line,
                         "is new, and is more than a move between a VGPR and a stack slot");
    return NULL;
}

static const char *prove_copies(const Proof *proof) {
    bool *seen = NEW(proof->arena, bool, proof->before.count);
    for (uint32_t line = 0; line < proof->after.count; line++) {
        const Instr *instr = proof->after.lines[line].instr;
        if (is_split_copy(proof->after.function, instr))
            continue; // prove_values follows what it holds
        if (instr->origin == NO_ID) {
            const char *objection =
                (is_spill_code(instr) ? prove_spill_code : prove_keep_alive)(proof, line);
            if (objection)
                return objection;
            continue;
        }
        if (instr->origin >= proof->before.count ||
            !is_faithful(proof, proof->before.lines[instr->origin].instr, instr))
            return object_to(proof, line, "differs from the instruction that it stands for");
        if (instr->flags & INSTR_REPEATABLE)
            continue;
        if (seen[instr->origin])
            return object_to(proof, line, "is repeated, though it has effects");
        seen[instr->origin] = true;
        const Line *was = &proof->before.lines[instr->origin];
        bool moved = has_left_region(proof, line) || proof->after.lines[line].block != was->block;
        if (moved && !is_matrix_product(was->instr)) // prove_values holds those to their exec
            return object_to(proof, line, "has crossed a write of exec or another wall");
    }
    for (uint32_t line = 0; line < proof->before.count; line++) {
        if (!seen[line] && !(proof->before.lines[line].instr->flags & INSTR_REPEATABLE))
            return arena_format(proof->arena, "%s is gone, though it has effects",
                                name_line(proof->arena, &proof->before, line));
    }
    return NULL;
}

// An access that the changed function has made, and the latest origin of any up to it.
typedef struct {
    uint32_t origin, latest;
} Access;

typedef LIST(Access) Accesses;

static bool may_conflict(const Instr *a, const Instr *b) {
    return (a->writes & (b->reads | b->writes) || a->reads & b->writes) &&
           ((a->flags | b->flags) & INSTR_ORDERED || !are_disjoint(a->address, b->address));
}

static bool was_overtaken(const Listing *before, const Accesses *earlier, uint32_t origin) {
    for (uint32_t i = earlier->count; i && earlier->items[i - 1].latest > origin; i--) {
        uint32_t other = earlier->items[i - 1].origin;
        if (other > origin && may_conflict(before->lines[other].instr, before->lines[origin].instr))
            return true;
    }
    return false;
}

static const char *prove_memory_order(const Proof *proof) {
    Accesses reads = {0}, writes = {0};
    for (uint32_t line = 0; line < proof->after.count; line++) {
        const Instr *instr = proof->after.lines[line].instr;
        if (!instr->reads && !instr->writes)
            continue;
        if (was_overtaken(&proof->before, &writes, instr->origin) ||
            (instr->writes && was_overtaken(&proof->before, &reads, instr->origin)))
            return object_to(proof, line, "has changed places with an access to the same memory");
        Accesses *own = instr->writes ? &writes : &reads;
        uint32_t latest = own->count ? own->items[own->count - 1].latest : 0;
        PUSH(proof->arena, *own, (Access){instr->origin, MAX(latest, instr->origin)});
    }
    return NULL;
}

static const char *prove_reserved_order(const Proof *proof) {
    const Listing *after = &proof->after;
    for (uint32_t reg = 0; reg < after->function->regs.count; reg++) {
        if (!(after->function->regs.items[reg].flags & REG_RESERVED))
            continue;
        uint32_t last = 0;
        for (uint32_t i = after->first[reg]; i < after->first[reg + 1]; i++) {
            uint32_t line = after->mentions[i].line, origin = after->lines[line].instr->origin;
            if (!is_def(mentioned(after, after->mentions[i])))
                continue;
            if (origin < last)
                return object_to(proof, line,
                                 "has changed places with a write of the same register");
            last = origin;
        }
    }
    return NULL;
}

const char *prove_effects(const Proof *proof) {
    const char *objection = prove_copies(proof);
    if (!objection)
        objection = prove_memory_order(proof);
    return objection ? objection : prove_reserved_order(proof);
}
