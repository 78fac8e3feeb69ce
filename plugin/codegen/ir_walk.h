// Walking LLVM IR.
#ifndef SPILLWAY_CODEGEN_IR_WALK_H
#define SPILLWAY_CODEGEN_IR_WALK_H

#include <llvm-c/Core.h>
#include <stdbool.h>
#include <stddef.h>

// Pass NULL for the first. Returns NULL behind the last.
static inline LLVMValueRef next_in_function(LLVMValueRef function, LLVMValueRef instr) {
    if (instr && LLVMGetNextInstruction(instr))
        return LLVMGetNextInstruction(instr);
    LLVMBasicBlockRef block = instr ? LLVMGetNextBasicBlock(LLVMGetInstructionParent(instr))
                                    : LLVMGetFirstBasicBlock(function);
    return block ? LLVMGetFirstInstruction(block) : NULL;
}

#define foreach_in_function(instr, function)                                                       \
    for (LLVMValueRef instr = NULL; ((instr) = next_in_function(function, instr));)

// What an instruction calls, unless that is an intrinsic or inline asm; otherwise NULL.
static inline LLVMValueRef real_callee(LLVMValueRef instr) {
    if (!LLVMIsACallInst(instr) || LLVMIsAIntrinsicInst(instr))
        return NULL;
    LLVMValueRef callee = LLVMGetCalledValue(instr);
    while (LLVMIsAGlobalAlias(callee))
        callee = LLVMAliasGetAliasee(callee);
    return LLVMIsAInlineAsm(callee) ? NULL : callee;
}

static inline bool is_defined_function(LLVMValueRef value) {
    return LLVMIsAFunction(value) && !LLVMIsDeclaration(value);
}

#endif
