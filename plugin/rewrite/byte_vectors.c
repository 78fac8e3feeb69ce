// The vectoriser gathers bytes into a vector with packed shifts, to convert them together. There is
// no such conversion, so LLVM takes the vector apart again. Here each byte comes from its word.
#include "rewrite/elements.h"
#include "rewrite/rewrites.h"

static bool converts_shifted_bytes(const Kernel *kernel, LLVMValueRef instr) {
    LLVMOpcode opcode = opcode_of(instr);
    if (opcode != LLVMSIToFP && opcode != LLVMUIToFP)
        return false;
    LLVMValueRef bytes = LLVMGetOperand(instr, 0);
    LLVMTypeRef type = LLVMTypeOf(bytes);
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind || opcode_of(bytes) != LLVMTrunc ||
        LLVMGetElementType(type) != LLVMInt8TypeInContext(kernel->context) ||
        opcode_of(LLVMGetOperand(bytes, 0)) != LLVMLShr)
        return false;
    for (uint32_t i = 0; i < LLVMGetVectorSize(type); i++) {
        LLVMValueRef word = trace_part(kernel, (Element){bytes, i}, 1).whole;
        if (LLVMGetTypeKind(LLVMTypeOf(word)) != LLVMIntegerTypeKind)
            return false;
    }
    return true;
}

static void convert_singly(Kernel *kernel, LLVMValueRef instr) {
    LLVMBuilderRef builder = build_before(kernel, instr);
    LLVMValueRef bytes = LLVMGetOperand(instr, 0), result = LLVMGetPoison(LLVMTypeOf(instr));
    for (uint32_t i = 0; i < LLVMGetVectorSize(LLVMTypeOf(instr)); i++) {
        Element part = trace_part(kernel, (Element){bytes, i}, 1);
        LLVMValueRef distance = LLVMConstInt(LLVMTypeOf(part.whole), 8ULL * part.offset, false);
        LLVMValueRef value = build_binary(kernel, LLVMLShr, part.whole, distance);
        value = LLVMBuildTrunc(builder, value, LLVMInt8TypeInContext(kernel->context), "");
        value = LLVMBuildCast(builder, opcode_of(instr), value,
                              LLVMGetElementType(LLVMTypeOf(instr)), "");
        result = LLVMBuildInsertElement(builder, result, value, constant_word(kernel, i), "");
    }
    replace_instr(instr, result);
}

double split_byte_vectors(Kernel *kernel) {
    ValueList conversions = {0};
    double promise = 0;
    foreach_item (node, kernel->nodes) {
        foreach_ir_instr (instr, (*node)->block) {
            if (!converts_shifted_bytes(kernel, instr))
                continue;
            PUSH(kernel->arena, conversions, instr);
            promise += LLVMGetVectorSize(LLVMTypeOf(instr)) * (*node)->frequency;
        }
    }
    if (conversions.count)
        remark(kernel->remarks, REMARK_PASSED, REWRITE_PASS, "ByteVectors",
               location_of(kernel, conversions.items[0]),
               "converts the bytes of {Vectors:d} vector(s) straight from their words",
               (int)conversions.count);
    for (uint32_t i = 0; !kernel->dry_run && i < conversions.count; i++)
        convert_singly(kernel, conversions.items[i]);
    return promise;
}
