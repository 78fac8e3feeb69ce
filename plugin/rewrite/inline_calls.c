// Inlines the small functions that LLVM left as calls. Around a call, values must fit the few
// registers that a callee preserves, and whatever the callee gets by reference lives in scratch.
#include "codegen/source.h"
#include "rewrite/rewrites.h"
#include "rewrite/tuning.h"

// More than MAX_INLINED if it is too large, or calls other functions.
static uint32_t size_of_leaf(LLVMValueRef function) {
    uint32_t size = 0;
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block && size <= MAX_INLINED;
         block = LLVMGetNextBasicBlock(block)) {
        foreach_ir_instr (instr, block)
            size += real_callee(instr) ? MAX_INLINED + 1 : 1;
    }
    return size;
}

double inline_calls(Kernel *kernel) {
    ValueList calls = {0};
    uint32_t total = 0;
    // A single call that stays keeps the whole calling convention, so it is all or none.
    foreach_item (node, kernel->nodes) {
        foreach_ir_instr (instr, (*node)->block) {
            if (!real_callee(instr))
                continue;
            LLVMValueRef callee = LLVMGetCalledValue(instr);
            if (!LLVMIsAFunction(callee) || (total += size_of_leaf(callee)) > MAX_INLINED ||
                !bridge_can_inline(kernel->analyses, instr))
                return 0;
            PUSH(kernel->arena, calls, instr);
        }
    }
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
