#include "codegen/write_back.h"

#include "ir/pointer_map.h"
#include "target/build.h"
#include "target/moves.h"

enum { AMDGPU_GFX_CONVENTION = 100 };

typedef LIST(MachineInst *) InstList;

// An instruction as LLVM had it. The debug instructions behind it go wherever it goes.
typedef struct {
    MachineInst *source;
    const Instr *instr;
    uint32_t index; // in Rewrite.all
    bool stays;     // in its region; any other appearance is a clone
    bool placed;
} Original;

struct Rewrite {
    Arena *arena;
    const Names *names;
    MachineFn *target;
    const Lowered *lowered;
    const Function *changed;
    unsigned convention; // by which it is called
    MachineInst **all; // as LLVM had them, debug instructions included, with NULL behind each block
    Original *originals;
    uint32_t original_count;
    InstList added, with_pair, for_vgprs;
    IdList slots;    // LLVM's indices of those that it adds to the stack
    unsigned *regs;  // LLVM's number for each of ours; 0 until needed
    bool *disturbed; // by register: a definition has moved or gone
};

// Whether LLVM's own instruction can serve for it, in its region.
static bool is_original(const Rewrite *rewrite, const Instr *instr) {
    return instr->origin != NO_ID && !instr->displaced &&
           same_operation(rewrite->originals[instr->origin].instr, instr);
}

static void list_originals(Rewrite *rewrite) {
    const Function *function = rewrite->lowered->function;
    rewrite->original_count = function_instr_count(function);
    Original *next = rewrite->originals = NEW(rewrite->arena, Original, rewrite->original_count);
    foreach_block (block, function) {
        foreach_instr (instr, block)
            rewrite->originals[instr->origin].instr = instr;
    }
    InstList all = {0};
    foreach_machine_block (source, rewrite->target) {
        foreach_machine_instr (instr, source) {
            if (!bridge_is_debug(instr)) {
                next->source = instr;
                next++->index = all.count;
            }
            PUSH(rewrite->arena, all, instr);
        }
        PUSH(rewrite->arena, all, NULL);
    }
    rewrite->all = DUPLICATE(rewrite->arena, MachineInst *, all.items, all.count);
    foreach_block (changed, rewrite->changed) {
        foreach_instr (instr, changed) {
            if (is_original(rewrite, instr))
                rewrite->originals[instr->origin].stays = true;
        }
    }
}

static unsigned llvm_reg(Rewrite *rewrite, uint32_t reg) {
    if (reg < rewrite->lowered->function->regs.count)
        return VIRTUAL_REG_BIT | (reg - rewrite->lowered->physical_count);
    const Reg *info = &rewrite->changed->regs.items[reg];
    if (!rewrite->regs[reg] &&
        info->origin >= rewrite->lowered->function->regs.count) // a select's mask
        rewrite->regs[reg] = bridge_add_reg(
            rewrite->target,
            rewrite->names->classes[reg_width(info) == 1 ? CLASS_MASK_32 : CLASS_MASK_64]);
    else if (!rewrite->regs[reg])
        rewrite->regs[reg] = bridge_add_reg_like(
            rewrite->target, VIRTUAL_REG_BIT | (info->origin - rewrite->lowered->physical_count));
    return rewrite->regs[reg];
}

// Changes an instruction that has the operands of `from` to those of `to`.
static void change_operands(Rewrite *rewrite, MachineInst *target, const Instr *from,
                            const Instr *to) {
    for (int i = 0; i < to->operand_count; i++) {
        const Operand *old = &from->operands[i], *new = &to->operands[i];
        if (old->reg == new->reg && old->flags == new->flags)
            continue;
        if (new->reg < rewrite->lowered->physical_count)
            continue;
        MachineOperandInfo info = bridge_describe_operand(target, new->slot);
        // Where the IR has no lanes, LLVM's mark on a definition stands.
        bool undef = (old->flags ^ new->flags) & OPERAND_UNDEF && info.def == is_def(new)
                         ? new->flags & OPERAND_UNDEF
                         : info.undef;
        bridge_set_operand(target, new->slot, llvm_reg(rewrite, new->reg), undef);
        if (old->reg == new->reg || old->reg >= rewrite->lowered->function->regs.count)
            continue;
        rewrite->disturbed[old->reg] = true;
        bridge_constrain_like(rewrite->target, llvm_reg(rewrite, new->reg),
                              llvm_reg(rewrite, old->reg));
    }
}

// Moves the debug instructions from `index` on, up to the next instruction that stays.
static void carry_debug_instrs(Rewrite *rewrite, MachineBlock *block, uint32_t index,
                               uint32_t origin) {
    for (; rewrite->all[index]; index++) {
        const Original *next =
            origin < rewrite->original_count ? &rewrite->originals[origin] : NULL;
        if (!next || next->index != index)
            bridge_move_to_end(block, rewrite->all[index]);
        else if (next->stays)
            return;
        else
            origin++;
    }
}

// An instruction that the folder target has built.
static MachineInst *build(Rewrite *rewrite, MachineBlock *block, const Instr *instr) {
    MachineInst *built = bridge_append_instr(block, built_opcode(rewrite->names, instr->name));
    const Immediate *next = instr->immediates, *end = next + instr->immediate_count;
    foreach_operand (operand, instr) {
        for (; next < end && next->slot < operand->slot; next++)
            bridge_add_immediate(built, next->value);
        bridge_add_operand(built, llvm_reg(rewrite, operand->reg), operand->lanes, is_def(operand),
                           operand->flags & OPERAND_UNDEF);
    }
    for (; next < end; next++)
        bridge_add_immediate(built, next->value);
    if (is_select(instr) || clears_pair(instr))
        PUSH(rewrite->arena, rewrite->for_vgprs, built);
    return built;
}

static MachineInst *build_spill_code(Rewrite *rewrite, MachineBlock *block, const Instr *instr) {
    const Operand *value = spilled_value(instr), *slot = spill_slot(instr);
    if (!rewrite->regs[slot->reg]) {
        int index = bridge_add_spill_slot(rewrite->target, (unsigned)count_words(slot->lanes));
        rewrite->regs[slot->reg] = (unsigned)index + 1;
        PUSH(rewrite->arena, rewrite->slots, (uint32_t)index);
    }
    return bridge_append_spill_code(
        block, instr->flags & INSTR_STORE, (int)rewrite->regs[slot->reg] - 1,
        llvm_reg(rewrite, value->reg), value->lanes, value->flags & OPERAND_UNDEF);
}

static void append_new(Rewrite *rewrite, MachineBlock *block, const Instr *instr) {
    const Original *original = instr->origin == NO_ID ? NULL : &rewrite->originals[instr->origin];
    MachineInst *added;
    if (is_spill_code(instr)) {
        added = build_spill_code(rewrite, block, instr);
    } else if (!original || !same_operation(original->instr, instr)) {
        added = build(rewrite, block, instr);
    } else {
        added = bridge_append_clone(block, original->source);
        change_operands(rewrite, added, original->instr, instr);
    }
    PUSH(rewrite->arena, rewrite->added, added);
}

// The long jump can take a pair only if the function may overwrite it without saving it.
static void hold_pair(Rewrite *rewrite, MachineInst *branch) {
    NamedClass pairs = rewrite->changed->facts.kernel                 ? CLASS_PAIR
                       : rewrite->convention == AMDGPU_GFX_CONVENTION ? CLASS_CLOBBERED_GFX_PAIR
                                                                      : CLASS_CLOBBERED_PAIR;
    bridge_add_scratch_def(branch, bridge_add_reg(rewrite->target, rewrite->names->classes[pairs]));
    PUSH(rewrite->arena, rewrite->with_pair, branch);
}

static void write_block(Rewrite *rewrite, MachineBlock *target, const Block *block,
                        bool needs_pair) {
    const Original *last = NULL; // whose debug instructions are still to come
    foreach_instr (instr, block) {
        // LLVM drops a keep-alive only if it stands right behind its loads.
        if (last && !(instr->flags & INSTR_KEEP_ALIVE)) {
            carry_debug_instrs(rewrite, target, last->index + 1, last->instr->origin + 1);
            last = NULL;
        }
        Original *original = instr->origin == NO_ID ? NULL : &rewrite->originals[instr->origin];
        if (!is_original(rewrite, instr) || original->placed) {
            append_new(rewrite, target, instr);
            continue;
        }
        original->placed = true;
        bridge_move_to_end(target, original->source);
        if (last)
            carry_debug_instrs(rewrite, target, last->index + 1, last->instr->origin + 1);
        last = original;
        if (needs_pair && instr->target != NO_ID) {
            hold_pair(rewrite, original->source);
            needs_pair = false;
        }
    }
    if (last)
        carry_debug_instrs(rewrite, target, last->index + 1, last->instr->origin + 1);
}

// Originals change last, because clones are made from them.
static void change_originals(Rewrite *rewrite, bool undo) {
    foreach_block (block, rewrite->changed) {
        foreach_instr (instr, block) {
            if (!is_original(rewrite, instr))
                continue;
            const Original *original = &rewrite->originals[instr->origin];
            change_operands(rewrite, original->source, undo ? instr : original->instr,
                            undo ? original->instr : instr);
        }
    }
}

Rewrite *write_back(Arena *arena, const Names *names, MachineFn *target, const Lowered *lowered,
                    const Function *changed) {
    Rewrite *rewrite = NEW(arena, Rewrite, 1);
    *rewrite = (Rewrite){.arena = arena,
                         .names = names,
                         .target = target,
                         .lowered = lowered,
                         .changed = changed,
                         .convention = LLVMGetFunctionCallConv(bridge_describe_function(target).ir),
                         .regs = NEW(arena, unsigned, changed->regs.count),
                         .disturbed = NEW(arena, bool, lowered->function->regs.count)};
    list_originals(rewrite);
    uint32_t id = 0, index = 0, origin = 0;
    foreach_machine_block (block, target) {
        const Block *old = &lowered->function->blocks.items[id],
                    *new = &changed->blocks.items[id++];
        carry_debug_instrs(rewrite, block, index, origin);
        write_block(rewrite, block, new, new->jump_pair != NO_ID && old->jump_pair == NO_ID);
        origin += old->instrs.count;
        while (rewrite->all[index++])
            continue;
    }
    change_originals(rewrite, false);
    for (Original *original = rewrite->originals;
         original < rewrite->originals + rewrite->original_count; original++) {
        if (!original->placed)
            bridge_detach(original->source);
    }
    return rewrite;
}

// LLVM's instruction names its slot by an index, which is all that its shape holds.
static Instr *as_spill_code(Function *written, PointerMap *slots, const Instr *instr) {
    const Operand *value = instr->operands;
    if (!(instr->flags & INSTR_FRAME_INDEX) || !instr->operand_count || value->slot ||
        is_def(value) != !(instr->flags & INSTR_STORE))
        return NULL;
    uint32_t *slot = map_get(slots, instr->shape);
    if (!slot) {
        *(slot = NEW(written->arena, uint32_t, 1)) =
            add_stack_slot(written, count_words(value->lanes));
        map_put(written->arena, slots, instr->shape, slot);
    }
    return new_spill_code(written, !is_def(value), *slot, *value);
}

static void copy_origins(const Function *written, Instr *instr, const Function *changed,
                         const Instr *meant) {
    instr->origin = meant->origin;
    for (int i = 0; i < MIN(instr->operand_count, meant->operand_count) && !is_spill_code(meant);
         i++)
        reg_of(written, &instr->operands[i])->origin = reg_of(changed, &meant->operands[i])->origin;
}

const char *match_written(Function *written, const Function *changed) {
    PointerMap slots = {0};
    foreach_block (block, written) {
        const Block *meant = &changed->blocks.items[block_id(written, block)];
        if (block->instrs.count != meant->instrs.count)
            return "the write-back has lost or added an instruction";
        for (uint32_t i = 0; i < block->instrs.count; i++) {
            Instr **instr = &block->instrs.items[i];
            copy_origins(written, *instr, changed, meant->instrs.items[i]);
            if (is_spill_code(meant->instrs.items[i]) &&
                !(*instr = as_spill_code(written, &slots, *instr)))
                return "the write-back has made something else of spill code";
        }
    }
    return NULL;
}

void keep_rewrite(Rewrite *rewrite) {
    for (Original *original = rewrite->originals;
         original < rewrite->originals + rewrite->original_count; original++) {
        if (original->placed)
            continue;
        bridge_delete(rewrite->target, original->source);
        foreach_def (def, original->instr)
            rewrite->disturbed[def->reg] = true;
    }
    // A copy takes a register that may be an AGPR too, and what stands for it does not.
    foreach_item (built, rewrite->for_vgprs)
        bridge_constrain_operands(*built);
    for (uint32_t reg = 0; reg < rewrite->changed->regs.count; reg++) {
        const Reg *info = &rewrite->changed->regs.items[reg];
        if (info->hint)
            bridge_prefer(rewrite->target, llvm_reg(rewrite, reg),
                          bridge_class_member(rewrite->target, rewrite->names->classes[info->file],
                                              info->hint - 1U),
                          info->high);
    }
    // A debugger had better show no value than another one.
    for (uint32_t reg = rewrite->lowered->physical_count;
         reg < rewrite->lowered->function->regs.count; reg++) {
        if (rewrite->disturbed[reg])
            bridge_forget_debug_values(rewrite->target, llvm_reg(rewrite, reg));
    }
}

void undo_rewrite(Rewrite *rewrite) {
    foreach_item (added, rewrite->added) {
        bridge_detach(*added);
        bridge_delete(rewrite->target, *added);
    }
    foreach_item (slot, rewrite->slots)
        bridge_remove_spill_slot(rewrite->target, (int)*slot);
    foreach_item (branch, rewrite->with_pair)
        bridge_drop_last_operand(*branch);
    MachineInst **next = rewrite->all;
    foreach_machine_block (block, rewrite->target) {
        for (; *next; next++)
            bridge_move_to_end(block, *next);
        next++;
    }
    change_originals(rewrite, true);
}
