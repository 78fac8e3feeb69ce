// Inlines the small functions that LLVM left as calls. Around a call, values must fit the few
// registers that a callee preserves, and whatever the callee gets by reference lives in scratch.
#include "codegen/source.h"
#include "rewrite/rewrites.h"
#include "rewrite/tuning.h"

typedef struct {
    uint32_t instrs;
    bool calls;
} Size;

static Size size_of(LLVMValueRef function) {
    Size size = {0};
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block)) {
        foreach_ir_instr (instr, block) {
            size.instrs++;
            size.calls |= is_real_call(instr);
        }
    }
    return size;
}

static bool passes_stack_object(LLVMValueRef call) {
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        if (LLVMIsAAllocaInst(LLVMIsAAddrSpaceCastInst(argument) ? LLVMGetOperand(argument, 0) : argument))
            return true;
    }
    return false;
}

// A single call that stays keeps the whole calling convention. So unless all can go, only those
// count that keep something in scratch.
static ValueList find_calls(Kernel *kernel, bool all) {
    ValueList calls = {0};
    uint32_t total = 0, most = MAX(MAX_INLINED, size_of(kernel->function).instrs * MAX_INLINED_PERCENT / 100);
    foreach_item (node, kernel->nodes) {
        foreach_ir_instr (instr, (*node)->block) {
            if (!is_real_call(instr) || (!all && !passes_stack_object(instr)))
                continue;
            LLVMValueRef callee = LLVMGetCalledValue(instr);
            Size size = LLVMIsAFunction(callee) ? size_of(callee) : (Size){.calls = true};
            if (size.calls || (total += size.instrs) > most || !bridge_can_inline(kernel->analyses, instr))
                return (ValueList){0};
            PUSH(kernel->arena, calls, instr);
        }
    }
    return calls;
}

double inline_calls(Kernel *kernel) {
    ValueList calls = find_calls(kernel, true);
    calls = calls.count ? calls : find_calls(kernel, false);
    if (kernel->dry_run)
        return calls.count;
    foreach_item (call, calls) {
        LLVMValueRef callee = LLVMGetCalledValue(*call);
        const char *name = short_name(kernel->arena, callee);
        const SourceLoc *loc = location_of(kernel, *call);
        if (bridge_inline(*call))
            remark(kernel->remarks, REMARK_PASSED, REWRITE_PASS, "Inlined", loc,
                   "inlined a call of {Callee:s}", name);
        if (LLVMGetLinkage(callee) == LLVMInternalLinkage && !LLVMGetFirstUse(callee))
            LLVMDeleteFunction(callee);
    }
    if (calls.count)
        bridge_simplify(kernel->analyses);
    return calls.count;
}
