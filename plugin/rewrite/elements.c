#include "rewrite/elements.h"

#include "rewrite/tuning.h"

// Its bytes, for an operand that is a constant within the vector. Otherwise `whole` is NULL.
static Element indexed(const Kernel *kernel, LLVMValueRef instr, unsigned operand) {
    LLVMValueRef vector = LLVMGetOperand(instr, 0), index = LLVMGetOperand(instr, operand);
    LLVMTypeRef type = LLVMTypeOf(vector);
    if (!LLVMIsAConstantInt(index) || !holds_numbers(type) ||
        LLVMConstIntGetZExtValue(index) >= LLVMGetVectorSize(type))
        return (Element){0};
    uint32_t size = bytes_of(kernel, LLVMGetElementType(type));
    return (Element){vector, size * (uint32_t)LLVMConstIntGetZExtValue(index)};
}

static Element before_shuffle(const Kernel *kernel, Element part, uint32_t bytes) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(part.whole, 0));
    uint32_t size = bytes_of(kernel, LLVMGetElementType(type)), count = LLVMGetVectorSize(type);
    uint32_t first = part.offset / size, last = (part.offset + bytes - 1) / size;
    int from = LLVMGetMaskValue(part.whole, first);
    for (uint32_t i = first; i <= last; i++) {
        int own = LLVMGetMaskValue(part.whole, i);
        if (own < 0 || own - from != (int)(i - first) || own / (int)count != from / (int)count)
            return (Element){0};
    }
    return (Element){LLVMGetOperand(part.whole, (uint32_t)from / count),
                     (uint32_t)from % count * size + part.offset % size};
}

static Element before_insertion(const Kernel *kernel, Element part, uint32_t bytes) {
    Element place = indexed(kernel, part.whole, 2);
    LLVMValueRef inserted = LLVMGetOperand(part.whole, 1);
    uint32_t end = place.offset + bytes_of(kernel, LLVMTypeOf(inserted));
    if (part.offset >= end || part.offset + bytes <= place.offset)
        return (Element){place.whole, part.offset};
    bool within = place.whole && part.offset >= place.offset && part.offset + bytes <= end;
    return (Element){within ? inserted : NULL, part.offset - place.offset};
}

uint32_t element_bytes(const Kernel *kernel, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    return bytes_of(kernel,
                    LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type);
}

// A truncation, or a shift to the right by whole bytes.
static Element before_narrowing(const Kernel *kernel, Element part, uint32_t bytes) {
    LLVMValueRef source = LLVMGetOperand(part.whole, 0);
    uint32_t size = element_bytes(kernel, part.whole), index = part.offset / size;
    uint64_t bit = 8ULL * (part.offset % size);
    if (opcode_of(part.whole) == LLVMLShr) {
        LLVMValueRef distance = LLVMGetOperand(part.whole, 1);
        if (LLVMGetTypeKind(LLVMTypeOf(distance)) == LLVMVectorTypeKind &&
            LLVMIsAConstant(distance))
            distance = LLVMGetAggregateElement(distance, index);
        if (!distance || !LLVMIsAConstantInt(distance) || size > sizeof bit)
            return (Element){0};
        bit += MIN(LLVMConstIntGetZExtValue(distance), 64);
    }
    if (bit % 8 || bit / 8 + bytes > size)
        return (Element){0};
    return (Element){source, index * element_bytes(kernel, source) + (uint32_t)bit / 8};
}

static Element step_back(const Kernel *kernel, Element part, uint32_t bytes) {
    switch (opcode_of(part.whole)) {
    case LLVMBitCast:
        return (Element){LLVMGetOperand(part.whole, 0), part.offset};
    case LLVMExtractElement: {
        Element place = indexed(kernel, part.whole, 1);
        return (Element){place.whole, place.offset + part.offset};
    }
    case LLVMInsertElement:
        return before_insertion(kernel, part, bytes);
    case LLVMTrunc:
    case LLVMLShr:
        return before_narrowing(kernel, part, bytes);
    case LLVMShuffleVector:
        return before_shuffle(kernel, part, bytes);
    default:
        return (Element){0};
    }
}

Element trace_part(const Kernel *kernel, Element part, uint32_t bytes) {
    for (int steps = 0; part.whole && steps < MAX_SLICE; steps++) {
        Element earlier = step_back(kernel, part, bytes);
        if (!earlier.whole || !holds_numbers(LLVMTypeOf(earlier.whole)) || earlier.offset % bytes ||
            bytes_of(kernel, LLVMTypeOf(earlier.whole)) % bytes)
            break;
        part = earlier;
    }
    return part;
}

Element trace_element(const Kernel *kernel, LLVMValueRef instr) {
    if (opcode_of(instr) != LLVMExtractElement)
        return (Element){0};
    return trace_part(kernel, indexed(kernel, instr, 1), bytes_of(kernel, LLVMTypeOf(instr)));
}

LLVMValueRef build_element(Kernel *kernel, Element element, LLVMTypeRef type) {
    uint32_t bytes = bytes_of(kernel, type);
    uint32_t count = bytes_of(kernel, LLVMTypeOf(element.whole)) / bytes;
    LLVMValueRef cast = LLVMBuildBitCast(kernel->builder, element.whole,
                                         count > 1 ? LLVMVectorType(type, count) : type, "");
    LLVMValueRef index = constant_word(kernel, element.offset / bytes);
    return count > 1 ? LLVMBuildExtractElement(kernel->builder, cast, index, "") : cast;
}
