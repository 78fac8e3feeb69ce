// A pipelined loop may read all its operands from LDS, then branch around its guarded global loads,
// and only then multiply. If the operands do not fit, they go from LDS straight to scratch. Here
// their loads move down to the block that needs them, where the scheduler can take them in turn.
#include "rewrite/effects.h"
#include "rewrite/rewrites.h"
#include "rewrite/tuning.h"

typedef struct {
    LLVMValueRef instr;
    Node *to;
} Move;

typedef LIST(Move) MoveList;

static bool has_side_effects(const Node *node) {
    foreach_ir_instr (instr, node->block) {
        if (bridge_has_side_effects(instr))
            return true;
    }
    return false;
}

// Whether the few blocks from `node` on lead to `end`, and neither write, wait nor loop.
static bool only_reads_up_to(const Node *node, const Node *end, int *budget) {
    foreach_item (item, node->successors) {
        const Node *next = *item;
        if (next->index <= node->index || next->loop != end->loop ||
            (next != end &&
             (--*budget < 0 || has_side_effects(next) || !only_reads_up_to(next, end, budget))))
            return false;
    }
    return true;
}

// The blocks that run exactly when `first` does, and at whose top LDS is as it was at its end.
static NodeList find_destinations(Kernel *kernel, Node *first) {
    NodeList nodes = {0};
    for (Node *node = first, *next; (next = node->post_dominator); node = next) {
        if (next->dominator != node || next->loop != first->loop ||
            nodes.count == MAX_GUARDS_PASSED || (node != first && has_side_effects(node)) ||
            !only_reads_up_to(node, next, &(int){MAX_GUARD_BLOCKS}))
            break;
        PUSH(kernel->arena, nodes, next);
    }
    return nodes;
}

// The last destination that is ahead of all users, or NULL.
static Node *destination_of(const Kernel *kernel, LLVMValueRef instr, const NodeList *destinations,
                            const PointerMap *moved) {
    uint32_t count = destinations->count;
    foreach_use_of (use, instr) {
        LLVMValueRef user = LLVMGetUser(use);
        const Node *node = lookup(moved, user);
        node = node ? node : node_of(kernel, user);
        if (LLVMIsAPHINode(user))
            return NULL;
        while (count && !node_dominates(kernel, destinations->items[count - 1], node))
            count--;
    }
    return count && LLVMGetFirstUse(instr) ? destinations->items[count - 1] : NULL;
}

// Lists them from the last to the first. Returns the words that they load.
static uint32_t find_moves(Kernel *kernel, Node *node, MoveList *moves) {
    NodeList destinations = find_destinations(kernel, node);
    PointerMap moved = {0};
    uint32_t words = 0;
    for (LLVMValueRef instr = LLVMGetPreviousInstruction(node->terminator);
         instr && destinations.count && !bridge_has_side_effects(instr);
         instr = LLVMGetPreviousInstruction(instr)) {
        Node *to = is_lds_load(instr) || only_rearranges(instr)
                       ? destination_of(kernel, instr, &destinations, &moved)
                       : NULL;
        if (!to)
            continue;
        remember(kernel->arena, &moved, instr, to);
        PUSH(kernel->arena, *moves, (Move){instr, to});
        words += is_lds_load(instr) ? words_of(kernel, LLVMTypeOf(instr)) : 0;
    }
    return words;
}

static bool loads_from_lds(const Node *node) {
    foreach_ir_instr (instr, node->block) {
        if (is_lds_load(instr))
            return true;
    }
    return false;
}

double delay_lds_loads(Kernel *kernel) {
    double promise = 0;
    foreach_item (item, kernel->nodes) {
        Node *node = *item;
        if (!node->loop || node->successors.count == 1 || !loads_from_lds(node))
            continue;
        MoveList moves = {0};
        uint32_t words = find_moves(kernel, node, &moves);
        // About as many words again are on their way from global memory.
        if (words < MIN_WORDS_SAVED || !exceeds_registers(kernel, node->loop->carried + 2 * words))
            continue;
        promise += words * node->frequency;
        remark(kernel->remarks, REMARK_PASSED, REWRITE_PASS, "DelayedLoads",
               location_of(kernel, moves.items->instr),
               "loads {Registers:d} VGPRs from LDS behind the branches that they waited across",
               (int)words);
        for (uint32_t i = 0; !kernel->dry_run && i < moves.count; i++)
            bridge_speculate(moves.items[i].instr, first_non_phi(moves.items[i].to->block));
    }
    return promise;
}
