#include "passes/long_branch.h"

#include "analysis/liveness.h"

#define PASS "spillway-long-branch"

// Allocation and block placement move a distance by less than this factor, as a rule.
#define DOUBT 2.0

enum {
    DEFAULT_REACH = 128 * 1024,
    WORD_BYTES = 4,
    CALLER_SAVED_SGPRS = 26, // the fewest that any convention lets a callable function overwrite
    SPILL_BYTES = 12,        // a scratch access and its wait, or a lane access and its hazard
};

typedef struct {
    uint32_t block;
    const Instr *instr;
    double distance; // in bytes, scaled; as far as a backward branch of the same reach would go
    bool crowded;    // so many SGPRs are live that each pair may hold one
} Branch;

typedef struct {
    LIST(Branch) branches;
    double longest, total; // scaled
} Estimate;

static uint32_t reach_of(const Function *function) {
    return function->facts.branch_reach ? function->facts.branch_reach : DEFAULT_REACH;
}

// With the code that LLVM will add for it: moves, a wait for a load, and spills. Where a file is
// over its limit by some share, that share of the operands is taken to be spilled.
static double final_size(const PassContext *context, const Function *function, const Instr *instr,
                         Pressure pressure) {
    double size = instr->size;
    if (instr->flags & INSTR_LOAD)
        size += WORD_BYTES / 2.0;
    foreach_operand (operand, instr) {
        RegFile file = reg_of(function, operand)->file;
        int words = count_words(operand->effective);
        if (instr->flags & INSTR_COPY && !instr->size && is_def(operand))
            size += WORD_BYTES * words;
        if (file == FILE_NONE || (instr->unit == UNIT_NONE && !instr->size))
            continue;
        int excess = pressure.regs[file] - context->target->allocatable.regs[file];
        if (excess > 0)
            size += (double)SPILL_BYTES * words * excess / pressure.regs[file];
    }
    return size;
}

static Estimate estimate_branches(const PassContext *context, const Function *function) {
    Arena *scratch = context->scratch;
    LiveWalk walk = live_walk_new(scratch, function, analyse_liveness(scratch, function));
    double *to_end = NEW(scratch, double, function->blocks.count); // from each block's start
    int usable =
        function->facts.kernel ? context->target->allocatable.regs[FILE_SGPR] : CALLER_SAVED_SGPRS;
    Estimate estimate = {0};
    for (uint32_t block = function->blocks.count; block--;) {
        live_walk_enter(&walk, block);
        foreach_instr_reverse (instr, &function->blocks.items[block]) {
            if (instr->target != NO_ID) // an offset counts from the next instruction
                PUSH(scratch, estimate.branches,
                     (Branch){block, instr, estimate.total,
                              walk.pressure.regs[FILE_SGPR] >= usable / 2});
            estimate.total += final_size(context, function, instr, live_walk_step(&walk, instr));
        }
        to_end[block] = estimate.total;
    }
    double factor = context->options->long_branch_factor;
    foreach_item (branch, estimate.branches) {
        double offset = branch->distance - to_end[branch->instr->target];
        branch->distance = factor * (offset < 0 ? -offset : offset + WORD_BYTES);
        estimate.longest = MAX(estimate.longest, branch->distance);
    }
    estimate.total *= factor;
    return estimate;
}

// No island can go inside inline asm, so a branch across that much of it must be a long jump.
static bool leaves_no_room_for_islands(const Function *function) {
    foreach_block (block, function) {
        foreach_instr (instr, block) {
            if (instr->flags & INSTR_ASM && instr->size > reach_of(function) / 2)
                return true;
        }
    }
    return false;
}

// Most functions are far too short to be worth a look at their pressure.
static bool is_surely_short(const PassContext *context, const Function *function) {
    double bytes = 0;
    foreach_block (block, function) {
        foreach_instr (instr, block)
            bytes += instr->size + WORD_BYTES + (double)SPILL_BYTES * instr->operand_count;
    }
    return bytes * DOUBT * context->options->long_branch_factor < reach_of(function);
}

bool long_jumps_in_doubt(const PassContext *context, const Function *function) {
    // Another factor says that the user wants the estimate, scaled, to decide.
    if (context->options->long_branch_factor != 1 || is_surely_short(context, function) ||
        leaves_no_room_for_islands(function))
        return false;
    ArenaMark mark = arena_mark(context->scratch);
    Estimate estimate = estimate_branches(context, function);
    arena_release(context->scratch, mark);
    double reach = reach_of(function);
    return estimate.branches.count && estimate.total * DOUBT > reach &&
           estimate.longest < reach * DOUBT;
}

bool secure_jump_pairs(const PassContext *context, Function *function, JumpEvidence evidence) {
    bool everywhere = leaves_no_room_for_islands(function);
    if (!everywhere && is_surely_short(context, function))
        return false;
    ArenaMark mark = arena_mark(context->scratch);
    Estimate estimate = estimate_branches(context, function);
    double reach = reach_of(function);
    bool needed = everywhere ||
                  (evidence == JUMPS_UNKNOWN ? estimate.longest > reach : evidence == JUMPS_SOME);
    bool changed = false;
    for (uint32_t i = estimate.branches.count; i--;) {
        const Branch *branch = &estimate.branches.items[i];
        Block *block = &function->blocks.items[branch->block];
        int bytes = (int)MIN(branch->distance, INT32_MAX);
        if (!needed && branch->distance == estimate.longest && branch->distance * DOUBT > reach)
            remark(context->remarks, REMARK_MISSED, PASS, "InRange", branch->instr->loc,
                   branch->distance > reach
                       ? "secured no SGPR pair: the longest branch was estimated at {Distance:d} "
                         "bytes, but on trial it stayed within its reach of {Reach:d}"
                       : "secured no SGPR pair: the longest branch goes an estimated {Distance:d} "
                         "bytes and stays within its reach of {Reach:d}",
                   bytes, (int)reach);
        // Where there are long jumps, block placement can make one of any branch. That does no harm
        // unless it then finds no free pair.
        bool far = branch->distance > reach || branch->distance == estimate.longest;
        if (!needed || !(everywhere || far || branch->crowded) || block->jump_pair != NO_ID)
            continue;
        block->jump_pair =
            add_reg(function, (Reg){.lanes = lanes_of_words(2), .file = FILE_SGPR, .align = 2});
        changed = true;
        remark(context->remarks, REMARK_PASSED, PASS, "Secured", branch->instr->loc,
               "secured an SGPR pair at the branch from block {From:d} to block {To:d}, which goes "
               "an estimated {Distance:d} bytes and reaches {Reach:d}",
               (int)branch->block, (int)branch->instr->target, bytes, (int)reach);
    }
    arena_release(context->scratch, mark);
    return changed;
}
