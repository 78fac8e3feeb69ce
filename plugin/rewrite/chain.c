#include "rewrite/chain.h"

#include "rewrite/tuning.h"

#include <stdlib.h>

typedef struct {
    Kernel *kernel;
    bool *claimed;  // by a chain that can move its loads
    uint32_t *seen; // in the search for this region
    uint32_t search;
    bool *has_load;
    bool loops_only;
    int64_t budget;
} Finder;

static int by_index(const void *a, const void *b) {
    uint32_t left = (*(Node *const *)a)->index, right = (*(Node *const *)b)->index;
    return (left > right) - (left < right);
}

// The next block that runs exactly when `node` does, and the region in between; or NULL.
static Node *next_in_chain(Finder *finder, Node *node, NodeList *region) {
    Kernel *kernel = finder->kernel;
    Node *next = node->post_dominator;
    while (next && next->loop != node->loop && is_in_loop(next, node->loop) && finder->budget-- > 0)
        next = next->post_dominator;
    if (!next || next->loop != node->loop || !node_dominates(kernel, node, next))
        return NULL;
    finder->search++;
    region->count = 0;
    for (uint32_t i = 0; i <= region->count; i++) {
        const Node *from = i ? region->items[i - 1] : node;
        foreach_item (successor, from->successors) {
            if (*successor == next || finder->seen[(*successor)->index] == finder->search)
                continue;
            if ((*successor)->index <= node->index || finder->budget-- <= 0)
                return NULL;
            finder->seen[(*successor)->index] = finder->search;
            PUSH(kernel->arena, *region, *successor);
        }
    }
    if (region->count)
        qsort((void *)region->items, region->count, sizeof(Node *), by_index);
    return next;
}

static Place place_of(const Node *before, const NodeList *region) {
    if (region->count > MAX_GUARD_BLOCKS || !bridge_is_branch(before->terminator))
        return PLACE_NESTED;
    foreach_item (node, *region) {
        if ((*node)->loop != before->loop || !bridge_is_branch((*node)->terminator))
            return PLACE_NESTED;
    }
    return PLACE_GUARDED;
}

static bool is_vector_load(Kernel *kernel, LLVMValueRef instr, Read *read) {
    if (!is_global_read(kernel, instr, read))
        return false;
    LLVMValueRef address = LLVMIsAMemCpyInst(instr) ? read->pointer : instr;
    return !bridge_is_uniform(kernel->analyses, address);
}

static void add_steps(Finder *finder, Chain *chain, Node *node, Place place, double *work) {
    Kernel *kernel = finder->kernel;
    bool may_not_end = place == PLACE_NESTED && node->loop == node &&
                       !bridge_loop_ends(kernel->analyses, node->block);
    foreach_ir_instr (instr, node->block) {
        uint32_t index = chain->steps.count;
        Step step = {.instr = instr,
                     .node = node,
                     .place = place,
                     .effect = may_not_end ? EFFECT_ORDERED : effect_of(instr),
                     .anchor = place == PLACE_CHAIN ? index : chain->steps.items[index - 1].anchor,
                     .work = *work};
        step.is_load = finder->has_load[node->index] && is_vector_load(kernel, instr, &step.read);
        *work += work_of(kernel, instr) * node->frequency / chain->head->frequency;
        if (step.is_load && place != PLACE_NESTED)
            PUSH(kernel->arena, chain->loads, index);
        if (step.effect != EFFECT_NONE)
            PUSH(kernel->arena, chain->effects, index);
        if (node == chain->head && (LLVMIsAPHINode(instr) || LLVMIsAAllocaInst(instr)))
            chain->start = index + 1;
        PUSH(kernel->arena, chain->steps, step);
        finder->budget--;
    }
}

static bool only_renames(LLVMValueRef instr) {
    LLVMOpcode opcode = opcode_of(instr);
    return opcode == LLVMPHI || opcode == LLVMBitCast || opcode == LLVMExtractElement ||
           opcode == LLVMInsertElement || opcode == LLVMShuffleVector || opcode == LLVMFreeze;
}

// From the last step to the first, so that each user is known.
static void find_first_uses(Chain *chain) {
    for (uint32_t index = chain->steps.count; index-- > 0;) {
        Step *step = &chain->steps.items[index];
        step->first_use = LLVMIsAMemCpyInst(step->instr) ? index : chain->steps.count;
        if (!step->is_load && !only_renames(step->instr))
            continue;
        foreach_use_of (use, step->instr) {
            const Step *user = step_of(chain, LLVMGetUser(use));
            if (user && user > step)
                step->first_use =
                    MIN(step->first_use,
                        only_renames(user->instr) ? user->first_use : index_of(chain, user));
        }
    }
}

static bool is_whole_loop(const Node *head, const Node *last) {
    return entry_of(head) && bridge_is_branch(last->terminator) && last->successors.count == 2 &&
           (last->successors.items[0] == head || last->successors.items[1] == head);
}

typedef struct {
    Node *node;
    Place place;
} Link;

typedef LIST(Link) LinkList;

// Returns whether any of their loads can move.
static bool find_links(Finder *finder, Node *head, LinkList *links) {
    Arena *arena = finder->kernel->arena;
    NodeList region = {0};
    for (Node *node = head, *next; node; node = next) {
        PUSH(arena, *links, (Link){node, PLACE_CHAIN});
        if (!(next = next_in_chain(finder, node, &region)))
            break;
        Place place = place_of(node, &region);
        foreach_item (inner, region)
            PUSH(arena, *links, (Link){*inner, place});
    }
    bool has_load = false;
    foreach_item (link, *links) {
        finder->claimed[link->node->index] |= link->place != PLACE_NESTED;
        has_load |= link->place != PLACE_NESTED && finder->has_load[link->node->index];
    }
    return has_load;
}

static Chain *build_chain(Finder *finder, Node *head) {
    Arena *arena = finder->kernel->arena;
    LinkList links = {0};
    if (!find_links(finder, head, &links) || (finder->loops_only && !head->loop))
        return NULL;
    Chain *chain = NEW(arena, Chain, 1);
    chain->head = head;
    double work = 0;
    foreach_item (link, links)
        add_steps(finder, chain, link->node, link->place, &work);
    Node *node = links.items[links.count - 1].node;
    foreach_item (step, chain->steps)
        remember(arena, &chain->step_of, step->instr, step);
    find_first_uses(chain);
    chain->latch = is_whole_loop(head, node) ? node : NULL;
    return chain;
}

ChainList find_chains(Kernel *kernel, bool loops_only) {
    Finder finder = {.kernel = kernel,
                     .claimed = NEW(kernel->arena, bool, kernel->nodes.count),
                     .seen = NEW(kernel->arena, uint32_t, kernel->nodes.count),
                     .has_load = NEW(kernel->arena, bool, kernel->nodes.count),
                     .loops_only = loops_only,
                     .budget = (int64_t)MAX_NESTING * kernel->size};
    ChainList chains = {0};
    if (counts_loads_by_hand(kernel))
        return chains;
    foreach_item (node, kernel->nodes) {
        foreach_ir_instr (instr, (*node)->block) {
            if ((finder.has_load[(*node)->index] = is_vector_load(kernel, instr, &(Read){0})))
                break;
        }
    }
    foreach_item (node, kernel->nodes) {
        Chain *chain = finder.claimed[(*node)->index] || finder.budget <= 0
                           ? NULL
                           : build_chain(&finder, *node);
        if (chain)
            PUSH(kernel->arena, chains, chain);
    }
    return chains;
}

Step *step_of(const Chain *chain, LLVMValueRef value) {
    return lookup(&chain->step_of, value);
}

double work_between(const Chain *chain, uint32_t from, uint32_t to) {
    const Step *steps = chain->steps.items;
    uint32_t last = chain->steps.count - 1;
    return steps[MIN(to, last)].work - steps[MIN(from, last)].work;
}
