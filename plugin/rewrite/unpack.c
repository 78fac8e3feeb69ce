// Undoes the packing of 32-bit values into pairs where the pairs must be put together from single
// values. Such a value is held twice, alone and in its pair, and a pair is spilled as a whole.
#include "rewrite/rewrites.h"
#include "rewrite/tuning.h"

static bool is_pair(const Kernel *kernel, LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind && LLVMGetVectorSize(type) == 2 &&
           bytes_of(kernel, type) == 8;
}

static bool is_assembled_pair(const Kernel *kernel, LLVMValueRef instr) {
    LLVMOpcode opcode = opcode_of(instr);
    if (!is_pair(kernel, LLVMTypeOf(instr)))
        return false;
    if (opcode == LLVMInsertElement)
        return !LLVMIsAConstant(LLVMGetOperand(instr, 0));
    // A packed instruction can swap or repeat the halves of one pair by itself.
    return opcode == LLVMShuffleVector && !LLVMIsAConstant(LLVMGetOperand(instr, 1));
}

static bool is_held(LLVMValueRef pair) {
    foreach_use_of (use, pair) {
        if (opcode_of(LLVMGetUser(use)) != LLVMStore)
            return true;
    }
    return false;
}

double unpack_vectors(Kernel *kernel) {
    uint32_t words = 0;
    LLVMValueRef first = NULL;
    foreach_item (node, kernel->nodes) {
        foreach_ir_instr (instr, (*node)->block) {
            // Matrix operands and indexed vectors must stay whole.
            if (LLVMIsAPHINode(instr) && words_of(kernel, LLVMTypeOf(instr)) > 4)
                return 0;
            if (is_assembled_pair(kernel, instr) && is_held(instr)) {
                first = first ? first : instr;
                words += 2;
            }
        }
    }
    if (words < 4 * MIN_WORDS_SAVED)
        return 0;
    remark(kernel->remarks, REMARK_PASSED, REWRITE_PASS, "Unpacked", location_of(kernel, first),
           "split packed operations, for which {Registers:d} VGPRs were put together in pairs",
           (int)words);
    if (!kernel->dry_run)
        bridge_scalarize(kernel->analyses);
    return words;
}
