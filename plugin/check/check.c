#include "check/check.h"

#include "check/proof.h"

#include <string.h>

const char *object_to(const Proof *proof, uint32_t line, const char *complaint) {
    return arena_format(proof->arena, "%s %s", name_line(proof->arena, &proof->after, line),
                        complaint);
}

void exchange_instrs(Proof *proof, Instr *const *replacements) {
    Function *exchanged = function_share(proof->arena, proof->before.function);
    foreach_block (block, exchanged) {
        foreach_item (instr, block->instrs) {
            *instr = *replacements ? *replacements : *instr;
            replacements++;
        }
    }
    proof->before = list_function(proof->arena, exchanged);
}

static bool is_same_list(IdList a, IdList b) {
    return a.count == b.count && (!a.count || !memcmp(a.items, b.items, a.count * sizeof *a.items));
}

static bool is_same_graph(const Function *before, const Function *after) {
    if (before->blocks.count != after->blocks.count)
        return false;
    foreach_block (old, before) {
        const Block *new = &after->blocks.items[block_id(before, old)];
        if (!is_same_list(old->successors, new->successors) ||
            !is_same_list(old->predecessors, new->predecessors))
            return false;
    }
    return true;
}

const char *check_function(Arena *arena, const Function *before, const Function *after) {
    if (!is_same_graph(before, after))
        return "the control flow has changed";
    Arena scratch = {0};
    Proof proof = {&scratch, list_function(&scratch, before), list_function(&scratch, after)};
    propagate_sums(&proof);
    const char *objection = prove_pairs(&proof);
    if (!objection)
        objection = prove_logic(&proof);
    if (!objection)
        objection = prove_selects(&proof);
    if (!objection)
        objection = prove_effects(&proof);
    if (!objection)
        objection = prove_values(&proof);
    if (objection)
        objection = arena_string(arena, objection, strlen(objection));
    arena_free(&scratch);
    return objection;
}
