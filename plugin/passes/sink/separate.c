// Definitions of one register that no use joins get registers of their own. That frees the
// scheduler from the order among them, and LLVM wants each live range in one piece.
#include "passes/sink/round.h"

static uint32_t find_root(uint32_t *parents, uint32_t def) {
    while (parents[def] != def)
        def = parents[def] = parents[parents[def]];
    return def;
}

static uint32_t join(uint32_t *parents, uint32_t a, uint32_t b) {
    if (a == NO_ID)
        return b;
    a = find_root(parents, a);
    b = find_root(parents, b);
    return parents[MAX(a, b)] = MIN(a, b);
}

static bool has_clone(const Layout *layout, Accesses defs) {
    for (const Access *def = defs.begin; def < defs.end; def++) {
        if (layout->positions[def->at].instr->displaced)
            return true;
    }
    return false;
}

// Joins the definitions that the use reads or is tied to, and returns one of them or NO_ID.
static uint32_t join_sources(const Layout *layout, uint32_t reg, const Access *use,
                             uint32_t *parents) {
    Accesses defs = layout->defs[reg];
    uint32_t web = NO_ID;
    for (Lanes rest = use->operand->effective; rest;)
        web =
            join(parents, web, (uint32_t)(reaching_def(layout, reg, &rest, use->at) - defs.begin));
    for (const Access *def = access_from(defs, use->at);
         use->operand->flags & OPERAND_TIED && def < defs.end && def->at == use->at; def++)
        web = join(parents, web, (uint32_t)(def - defs.begin));
    return web;
}

typedef struct {
    Function *function;
    const Layout *layout;
    Instr **own; // by position: a copy that may be changed, once one is needed
} Renamer;

// Other versions share the instructions, and the scheduler knows a region by them.
static void rename_access(Renamer *renamer, const Access *access, uint32_t reg) {
    const Layout *layout = renamer->layout;
    const Position *position = &layout->positions[access->at];
    if (access->operand->reg == reg)
        return;
    if (!renamer->own[access->at]) {
        uint32_t start = layout->starts[layout->cfg->blocks[position->block].rank];
        renamer->function->blocks.items[position->block].instrs.items[access->at - start] =
            renamer->own[access->at] = instr_copy(renamer->function->arena, position->instr);
    }
    renamer->own[access->at]->operands[access->operand - position->instr->operands].reg = reg;
}

static void separate_reg(Arena *scratch, Renamer *renamer, uint32_t reg) {
    Function *function = renamer->function;
    const Layout *layout = renamer->layout;
    Accesses defs = layout->defs[reg], uses = layout->uses[reg];
    uint32_t def_count = (uint32_t)(defs.end - defs.begin);
    uint32_t use_count = (uint32_t)(uses.end - uses.begin);
    uint32_t *parents = NEW(scratch, uint32_t, def_count),
             *names = NEW(scratch, uint32_t, def_count);
    uint32_t *webs = NEW(scratch, uint32_t, use_count);
    for (uint32_t i = 0; i < def_count; i++)
        parents[i] = i;
    for (uint32_t i = 0; i < use_count; i++)
        webs[i] = join_sources(layout, reg, &uses.begin[i], parents);
    for (uint32_t i = 0; i < def_count; i++) {
        uint32_t root = find_root(parents, i);
        names[i] = root < i ? names[root] : i ? add_reg_like(function, reg) : reg;
        rename_access(renamer, &defs.begin[i], names[i]);
    }
    for (uint32_t i = 0; i < use_count; i++) {
        if (webs[i] != NO_ID)
            rename_access(renamer, &uses.begin[i], names[webs[i]]);
    }
}

void separate_clones(const Round *round) {
    Function *function = round->function;
    const Layout *layout = round->layout;
    Renamer renamer = {function, layout, NEW(round->arena, Instr *, layout->count)};
    for (uint32_t reg = 0, count = function->regs.count; reg < count; reg++) {
        Accesses defs = layout->defs[reg];
        if (defs.end - defs.begin > 1 && !(function->regs.items[reg].flags & REG_PHYSICAL) &&
            has_clone(layout, defs) && !merged_lanes(layout, reg))
            separate_reg(round->arena, &renamer, reg);
    }
}
