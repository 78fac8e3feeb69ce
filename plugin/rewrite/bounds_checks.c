// Unrolled code compares one limit with many offsets from one index. With their difference at
// hand, each comparison takes its offset as a constant, and the sums need neither work nor VGPRs.
#include "rewrite/rewrites.h"
#include "rewrite/tuning.h"

// It compares `limit` with `index + offset`, a sum that does not wrap.
typedef struct {
    LLVMValueRef compare, limit, index, offset;
    unsigned side; // the operand that is the sum
    bool is_signed;
} Check;

typedef struct Group {
    LIST(Check) checks;
    struct Group *next; // with the same index
} Group;

typedef LIST(Group *) GroupList;

static bool is_only_compared(LLVMValueRef sum) {
    foreach_use_of (use, sum) {
        if (opcode_of(LLVMGetUser(use)) != LLVMICmp)
            return false;
    }
    return true;
}

// The difference saturates, so it tells offsets apart only strictly between its extremes.
static bool read_check(const Kernel *kernel, LLVMValueRef compare, unsigned side, Check *check) {
    LLVMValueRef sum = LLVMGetOperand(compare, side);
    LLVMOpcode opcode = opcode_of(sum);
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(compare);
    if ((opcode != LLVMAdd && opcode != LLVMOr) || predicate < LLVMIntUGT || !is_word(sum))
        return false;
    *check = (Check){
        compare, LLVMGetOperand(compare, !side), LLVMGetOperand(sum, 0), LLVMGetOperand(sum, 1),
        side,    predicate >= LLVMIntSGT};
    long long offset =
        LLVMIsAConstantInt(check->offset) ? LLVMConstIntGetSExtValue(check->offset) : 0;
    bool exact = opcode == LLVMOr   ? LLVMGetIsDisjoint(sum)
                 : check->is_signed ? LLVMGetNSW(sum)
                                    : LLVMGetNUW(sum);
    return exact && offset > (check->is_signed ? INT32_MIN : 0) && offset && offset < INT32_MAX &&
           is_only_compared(sum) && !bridge_is_uniform(kernel->analyses, sum);
}

static void add_check(Arena *arena, GroupList *groups, PointerMap *by_index, Check check) {
    Group *first = lookup(by_index, check.index), *group = first;
    for (int tried = 0; group; group = ++tried < OPEN_BOUNDS ? group->next : NULL) {
        const Check *other = group->checks.items;
        if (other->limit == check.limit && other->is_signed == check.is_signed)
            break;
    }
    if (!group) {
        group = NEW(arena, Group, 1);
        group->next = first;
        remember(arena, by_index, check.index, group);
        PUSH(arena, *groups, group);
    }
    PUSH(arena, group->checks, check);
}

static void share_difference(Kernel *kernel, const Group *group) {
    const Check *first = group->checks.items;
    LLVMTypeRef type = LLVMTypeOf(first->index);
    build_before(kernel, first->compare);
    LLVMValueRef difference =
        build_intrinsic(kernel, first->is_signed ? "llvm.ssub.sat" : "llvm.usub.sat", &type, 1,
                        (LLVMValueRef[]){first->limit, first->index}, 2);
    foreach_item (check, group->checks) {
        LLVMValueRef operands[2];
        operands[check->side] = check->offset;
        operands[!check->side] = difference;
        replace_instr(check->compare, LLVMBuildICmp(build_before(kernel, check->compare),
                                                    LLVMGetICmpPredicate(check->compare),
                                                    operands[0], operands[1], ""));
    }
}

double share_bounds_checks(Kernel *kernel) {
    GroupList groups = {0};
    foreach_item (node, kernel->nodes) {
        PointerMap by_index = {0};
        foreach_ir_instr (instr, (*node)->block) {
            Check check;
            if (opcode_of(instr) == LLVMICmp &&
                (read_check(kernel, instr, 0, &check) || read_check(kernel, instr, 1, &check)))
                add_check(kernel->arena, &groups, &by_index, check);
        }
    }
    double promise = 0;
    foreach_item (item, groups) {
        const Group *group = *item;
        if (group->checks.count < MIN_BOUNDS_CHECKS)
            continue;
        LLVMValueRef first = group->checks.items->compare;
        promise += (group->checks.count - 1) * node_of(kernel, first)->frequency;
        remark(kernel->remarks, REMARK_PASSED, REWRITE_PASS, "BoundsChecks",
               location_of(kernel, first),
               "{Checks:d} comparisons with offsets from one index share one difference",
               (int)group->checks.count);
        if (!kernel->dry_run)
            share_difference(kernel, group);
    }
    return promise;
}
