// An unrolled matrix product updates all its accumulators in each step. If they do not fit, each
// step spills. In tiles, a part of them takes all steps while the others wait, and loads its
// operands from LDS again.
#include "rewrite/effects.h"
#include "rewrite/elements.h"
#include "rewrite/rewrites.h"
#include "rewrite/tuning.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

// A set of a stretch's results, by their numbers.
typedef struct {
    uint64_t bits[MAX_TILED_RESULTS / 64];
} Results;

// A load from LDS, or what is computed from one.
typedef struct {
    LLVMValueRef instr;
    Element element; // if it only takes a part of another value
    Results feeds;
    LLVMValueRef clone; // in the tile that is being built
} Member;

// A part of a block in which nothing writes memory or waits for other waves.
typedef struct {
    LIST(Member *) members;
    PointerMap member_of;
    LIST(Member *) results; // that something else needs
    LLVMValueRef end;       // the instruction behind it
} Stretch;

// The loads that feed the same results: in a matrix product, a row or a column.
typedef struct {
    Results feeds;
    uint32_t words;
} Stripe;

typedef LIST(Stripe) StripeList;

static Results combined(Results a, Results b, char operation) {
    for (size_t i = 0; i < COUNT_OF(a.bits); i++)
        a.bits[i] = operation == '|'   ? a.bits[i] | b.bits[i]
                    : operation == '&' ? a.bits[i] & b.bits[i]
                                       : a.bits[i] & ~b.bits[i];
    return a;
}

static bool are_equal(Results a, Results b) {
    return !memcmp(&a, &b, sizeof a);
}

static bool overlap(Results a, Results b) {
    return !are_equal(combined(a, b, '&'), (Results){0});
}

static bool contains(Results set, uint32_t number) {
    return set.bits[number / 64] >> number % 64 & 1;
}

static uint32_t words_in(const Kernel *kernel, const Stretch *stretch, Results set) {
    uint32_t words = 0;
    for (uint32_t i = 0; i < stretch->results.count; i++) {
        if (contains(set, i))
            words += words_of(kernel, LLVMTypeOf(stretch->results.items[i]->instr));
    }
    return words;
}

static StripeList find_stripes(Kernel *kernel, const Stretch *stretch, Results whole) {
    StripeList stripes = {0};
    foreach_item (member, stretch->members) {
        Results feeds = combined((*member)->feeds, whole, '&');
        if (!is_lds_load((*member)->instr) || !overlap(feeds, whole))
            continue;
        uint32_t i = 0;
        while (i < stripes.count && !are_equal(stripes.items[i].feeds, feeds))
            i++;
        if (i == MAX_STRIPES)
            return (StripeList){0};
        if (i == stripes.count)
            PUSH(kernel->arena, stripes, (Stripe){feeds, 0});
        stripes.items[i].words += words_of(kernel, LLVMTypeOf((*member)->instr));
    }
    return stripes;
}

// About half of `whole`, with the fewest loads that both halves need. Empty if there is none.
static Results bisect(Kernel *kernel, const Stretch *stretch, Results whole) {
    StripeList stripes = find_stripes(kernel, stretch, whole);
    uint32_t all = words_in(kernel, stretch, whole), fewest = UINT32_MAX;
    Results best = {0};
    for (uint32_t first = 0; first < stripes.count; first++) {
        Results half = {0};
        uint32_t words = 0, shared = 0;
        for (uint32_t i = first; i < stripes.count && 2 * words < all; i++) {
            if (!overlap(half, stripes.items[i].feeds)) {
                half = combined(half, stripes.items[i].feeds, '|');
                words += words_in(kernel, stretch, stripes.items[i].feeds);
            }
        }
        foreach_item (stripe, stripes) {
            if (overlap(stripe->feeds, half) && overlap(stripe->feeds, combined(whole, half, '-')))
                shared += stripe->words;
        }
        if (3 * words >= all && 3 * words <= 2 * all && shared < fewest) {
            best = half;
            fewest = shared;
        }
    }
    return best;
}

// Returns how many tiles there are.
static uint32_t choose_tiles(Kernel *kernel, const Stretch *stretch, Results all, Results *tiles) {
    uint32_t count = 1;
    for (tiles[0] = all; 2 * count <= (uint32_t)kernel->allowance.tiles; count *= 2) {
        Results halves[MAX_TILES];
        for (size_t i = 0; i < count; i++) {
            halves[2 * i] = bisect(kernel, stretch, tiles[i]);
            halves[2 * i + 1] = combined(tiles[i], halves[2 * i], '-');
            if (!overlap(halves[2 * i], all))
                return count;
        }
        memcpy(tiles, halves, sizeof *tiles * 2 * count);
    }
    return count;
}

// Only loads and what rearranges them may be repeated: that is cheap, and gives the same bits.
static bool can_repeat(LLVMValueRef instr) {
    return is_lds_load(instr) || only_rearranges(instr) || LLVMIsACastInst(instr) ||
           opcode_of(instr) == LLVMFNeg;
}

static bool can_separate(const Stretch *stretch, const Results *tiles, uint32_t count) {
    foreach_item (member, stretch->members) {
        uint32_t fed = 0;
        for (uint32_t i = 0; i < count; i++)
            fed += overlap((*member)->feeds, tiles[i]);
        if (fed > 1 && !can_repeat((*member)->instr))
            return false;
    }
    return true;
}

static LLVMValueRef in_tile(const Stretch *stretch, LLVMValueRef value) {
    const Member *member = lookup(&stretch->member_of, value);
    return member ? member->clone : value;
}

static LLVMValueRef build_clone(Kernel *kernel, const Stretch *stretch, const Member *member) {
    LLVMSetCurrentDebugLocation2(kernel->builder, LLVMInstructionGetDebugLoc(member->instr));
    Element element = member->element;
    if (element.whole)
        return build_element(kernel, (Element){in_tile(stretch, element.whole), element.offset},
                             LLVMTypeOf(member->instr));
    LLVMValueRef clone = LLVMInstructionClone(member->instr);
    for (int i = 0; i < LLVMGetNumOperands(clone); i++)
        LLVMSetOperand(clone, i, in_tile(stretch, LLVMGetOperand(clone, i)));
    LLVMInsertIntoBuilder(kernel->builder, clone);
    return clone;
}

// The fence becomes no instruction, and keeps LLVM from taking one tile's loads for the next.
static void build_tiles(Kernel *kernel, const Stretch *stretch, const Results *tiles,
                        uint32_t count) {
    LLVMValueRef *values = NEW(kernel->arena, LLVMValueRef, stretch->results.count);
    for (uint32_t tile = 0; tile < count; tile++) {
        LLVMBuilderRef builder = build_before(kernel, stretch->end);
        if (tile)
            LLVMBuildFence(builder, LLVMAtomicOrderingAcquireRelease, true, "");
        foreach_item (item, stretch->members) {
            if (overlap((*item)->feeds, tiles[tile]))
                (*item)->clone = build_clone(kernel, stretch, *item);
        }
        for (uint32_t i = 0; i < stretch->results.count; i++)
            values[i] = contains(tiles[tile], i) ? stretch->results.items[i]->clone : values[i];
    }
    for (uint32_t i = 0; i < stretch->results.count; i++)
        LLVMReplaceAllUsesWith(stretch->results.items[i]->instr, values[i]);
}

static void feed(const Stretch *stretch, LLVMValueRef value, Results results) {
    Member *source = lookup(&stretch->member_of, value);
    if (source)
        source->feeds = combined(source->feeds, results, '|');
}

static bool is_result(const Stretch *stretch, LLVMValueRef instr) {
    foreach_use_of (use, instr) {
        if (!lookup(&stretch->member_of, LLVMGetUser(use)))
            return true;
    }
    return false;
}

// Numbers the results, and finds those that each member feeds. Empty if there are too many.
static Results find_results(Kernel *kernel, Stretch *stretch) {
    Results all = {0};
    for (uint32_t i = stretch->members.count; i-- > 0;) {
        Member *member = stretch->members.items[i];
        uint32_t number = stretch->results.count;
        if (is_result(stretch, member->instr)) {
            if (number == MAX_TILED_RESULTS)
                return (Results){0};
            PUSH(kernel->arena, stretch->results, member);
            member->feeds.bits[number / 64] |= (uint64_t)1 << number % 64;
            all = combined(all, member->feeds, '|');
        }
        member->element = trace_element(kernel, member->instr);
        feed(stretch, member->element.whole, member->feeds);
        for (int k = 0; !member->element.whole && k < LLVMGetNumOperands(member->instr); k++)
            feed(stretch, LLVMGetOperand(member->instr, k), member->feeds);
    }
    return all;
}

// Returns the work of the stretch, if that is tiled.
static double tile_stretch(Kernel *kernel, Stretch *stretch) {
    Results all = find_results(kernel, stretch), tiles[MAX_TILES];
    uint32_t words = words_in(kernel, stretch, all);
    if (!exceeds_registers(kernel, words))
        return 0;
    double work = 0;
    foreach_item (member, stretch->members)
        work += is_lds_load((*member)->instr) ? 0 : work_of(kernel, (*member)->instr);
    if (work < (double)MIN_TILED_STEPS * words)
        return 0;
    uint32_t count = choose_tiles(kernel, stretch, all, tiles);
    if (count == 1)
        return 0;
    const SourceLoc *loc = location_of(kernel, stretch->results.items[0]->instr);
    if (!can_separate(stretch, tiles, count)) {
        remark(kernel->remarks, REMARK_MISSED, REWRITE_PASS, "Refused", loc,
               "the accumulators are not updated in tiles: {Reason:s}",
               "they share more work than their loads from LDS");
        return 0;
    }
    remark(kernel->remarks, REMARK_PASSED, REWRITE_PASS, "TiledAccumulators", loc,
           "updates {Registers:d} VGPRs of accumulators in {Tiles:d} tiles, one after another, "
           "since they do not fit",
           (int)words, (int)count);
    if (!kernel->dry_run)
        build_tiles(kernel, stretch, tiles, count);
    return work;
}

static bool uses_member(const Stretch *stretch, LLVMValueRef instr) {
    for (int i = 0; i < LLVMGetNumOperands(instr); i++) {
        if (lookup(&stretch->member_of, LLVMGetOperand(instr, i)))
            return true;
    }
    return false;
}

static double tile_block(Kernel *kernel, LLVMBasicBlockRef block) {
    double promise = 0;
    Stretch stretch = {0};
    foreach_ir_instr (instr, block) {
        if (bridge_has_side_effects(instr) || LLVMIsATerminatorInst(instr) ||
            (bridge_reads_memory(instr) && !is_lds_load(instr) && uses_member(&stretch, instr))) {
            stretch.end = instr;
            promise += stretch.members.count ? tile_stretch(kernel, &stretch) : 0;
            stretch = (Stretch){0};
        } else if (is_lds_load(instr) || (stretch.members.count && uses_member(&stretch, instr))) {
            Member *member = NEW(kernel->arena, Member, 1);
            member->instr = instr;
            PUSH(kernel->arena, stretch.members, member);
            remember(kernel->arena, &stretch.member_of, instr, member);
        }
    }
    return promise;
}

double tile_accumulators(Kernel *kernel) {
    double promise = 0;
    foreach_item (node, kernel->nodes) {
        if ((*node)->loop && exceeds_registers(kernel, (*node)->loop->carried))
            promise += tile_block(kernel, (*node)->block);
    }
    return promise;
}
