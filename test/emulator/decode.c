#include "common/tool.h"
#include "emulator/instruction.h"
#include "emulator/memory.h"

#include <inttypes.h>
#include <llvm-c/Disassembler.h>
#include <llvm-c/Target.h>
#include <stdlib.h>
#include <string.h>

struct Decoder {
    const CodeObject *object;
    unsigned wave_size;
    LLVMDisasmContextRef disassembler;
    Instruction **decoded; // for each word of the text
    bool *inside;          // whether the word is a later one of a decoded instruction
};

Decoder *create_decoder(const CodeObject *object, unsigned wave_size) {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUDisassembler();
    char features[64];
    snprintf(features, sizeof features, "+wavefrontsize%u%s", wave_size,
             object->processor.generation >= 11 ? ",+real-true16" : "");
    size_t words = (object->text_end - object->text_start) / 4 + 8;
    Decoder *decoder = allocate(1, sizeof *decoder);
    *decoder = (Decoder){object, wave_size,
                         LLVMCreateDisasmCPUFeatures("amdgcn-amd-amdhsa", object->processor.name,
                                                     features, NULL, 0, NULL, NULL),
                         allocate(words, sizeof(Instruction *)), allocate(words, sizeof(bool))};
    if (!decoder->disassembler)
        tool_fail("LLVM has no disassembler for %s", object->processor.name);
    return decoder;
}

static bool cut(char *name, const char *part) {
    char *found = strstr(name, part);
    if (found)
        memmove(found, found + strlen(part), strlen(found + strlen(part)) + 1);
    return found;
}

// Takes from the name what does not change the operation, so that one entry serves all forms.
static const Opcode *identify(Instruction *in) {
    static const char *const forms[] = {"_e32", "_e64", "_sdwa", "_dpp", "dual_", "atomic_"};
    static const struct {
        const char *start, *prefix;
        Space space;
    } spaces[] = {{"global_", "global_", GLOBAL},
                  {"flat_", "flat_", FLAT},
                  {"scratch_", "scratch_", SCRATCH},
                  {"buffer_", "buffer_", BUFFER},
                  {"ds_", "ds_", LDS},
                  {"s_load_", "s_", SCALAR_MEMORY},
                  {"s_buffer_", "s_buffer_", SCALAR_BUFFER}};
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++)
        cut(in->name, forms[i]);
    for (size_t i = 0; i < sizeof spaces / sizeof *spaces && !in->space; i++) {
        if (!strncmp(in->name, spaces[i].start, strlen(spaces[i].start)))
            cut(in->name, spaces[i].prefix), in->space = spaces[i].space;
    }
    const Opcode *opcode = find_opcode(in->name);
    if (opcode || strncmp(in->name, "v_pk_", 5) != 0)
        return opcode;
    in->packed = cut(in->name, "pk_");
    return find_opcode(in->name);
}

static Instruction *parse_instruction(const Decoder *decoder, char *text, Stop *stop) {
    char *second = strstr(text, " :: ");
    if (second)
        *second = 0;
    Instruction first = {.wave_size = decoder->wave_size};
    int length = (int)strcspn(text, " ");
    snprintf(first.name, sizeof first.name, "%.*s", length, text);
    if (!(first.opcode = identify(&first)))
        stop_run(stop, UNSUPPORTED, "unknown opcode %.*s", length, text);
    const char *unknown = parse_operands(text + length, &first);
    if (unknown)
        stop_run(stop, UNSUPPORTED, "unknown operand %s of %.*s", unknown, length, text);
    if (second)
        first.partner = parse_instruction(decoder, second + 4, stop);
    Instruction *in = memcpy(allocate(1, sizeof first), &first, sizeof first);
    if (in->opcode->prepare)
        in->opcode->prepare(in, &decoder->object->processor);
    return in;
}

Instruction *instruction_at(Decoder *decoder, uint64_t address, Stop *stop) {
    const CodeObject *object = decoder->object;
    uint64_t offset = address - IMAGE_ADDRESS, word = (offset - object->text_start) / 4;
    if (offset < object->text_start || offset >= object->text_end || offset % 4 ||
        decoder->inside[word])
        stop_run(stop, FAULT, "wild jump to 0x%" PRIx64, address);
    if (decoder->decoded[word])
        return decoder->decoded[word];

    char line[256], scratch[sizeof line];
    size_t size = LLVMDisasmInstruction(decoder->disassembler, object->image + offset,
                                        object->text_end - offset, offset, line, sizeof line);
    if (!size)
        stop_run(stop, FAULT, "no instruction at 0x%" PRIx64, offset);
    const char *text = line + strspn(line, " \t");
    snprintf(scratch, sizeof scratch, "%s", text);
    Instruction *in = parse_instruction(decoder, scratch, stop);
    in->text = strdup(text), in->size = size;
    memcpy(in->words, object->image + offset, size < sizeof in->words ? size : sizeof in->words);
    for (size_t i = 1; i < size / 4; i++)
        decoder->inside[word + i] = true;
    return decoder->decoded[word] = in;
}
