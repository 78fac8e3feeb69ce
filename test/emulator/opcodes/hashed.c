// Matrix and image operations. Their results are hashes of all that they read, which shows a wrong
// input as well as the true result would.
#include "emulator/alu.h"
#include "model/random.h"

#include <string.h>

static uint64_t hash_name(const char *name) {
    uint64_t hash = 0;
    for (; *name; name++)
        hash = mix(hash, *name);
    return hash;
}

static uint32_t word_of(const Wave *wave, const Operand *operand, unsigned index, unsigned lane) {
    return operand->kind == VGPR   ? wave->v[operand->reg + index][lane]
           : operand->kind == SGPR ? wave->s[operand->reg + index]
                                   : operand->value;
}

static uint64_t hash_operand(const Wave *wave, const Operand *operand, unsigned lane,
                             uint64_t hash) {
    for (unsigned i = 0; i < MOST(operand->count, 1u); i++)
        hash = mix(hash, word_of(wave, operand, i, lane));
    return hash;
}

static void prepare_matrix(Instruction *in, const Processor *processor) {
    (void)processor;
    for (unsigned i = 1; i < in->operand_count; i++)
        assign_type(in, &in->operands[i], 'u');
}

// Every result depends on all lanes of both factors, and on its own word of the addend. Exec does
// not matter.
static void multiply_matrices(Wave *wave, const Instruction *in) {
    uint64_t factors = hash_name(in->name);
    for (unsigned lane = 0; lane < wave->size; lane++) {
        factors += hash_operand(wave, &in->operands[2], lane,
                                hash_operand(wave, &in->operands[1], lane, lane));
    }
    const Operand *result = &in->operands[0];
    bool integer = strstr(in->name, "_i32_"); // code may rely on how small such products are
    uint32_t words[32][64];
    for (unsigned i = 0; i < result->count; i++) {
        for (unsigned lane = 0; lane < wave->size; lane++) {
            uint64_t addend = word_of(wave, &in->operands[3], i, lane);
            uint64_t hash = mix(factors, addend << 16 | i << 8 | lane);
            words[i][lane] = integer ? addend + (int16_t)hash : moderate_floats(hash);
        }
    }
    for (unsigned i = 0; i < result->count; i++)
        memcpy(wave->v[result->reg + i], words[i], wave->size * sizeof(uint32_t));
}

OPCODE("v_mfma_[fi]* v_wmma_*", .run = multiply_matrices, .prepare = prepare_matrix);

enum { READS, SAMPLES, WRITES };

static void prepare_image(Instruction *in, const Processor *processor) {
    int kind = in->opcode->parameter;
    // gfx9 does not encode how many coordinates there are. Nearly all images have two.
    if (processor->generation == 9 && !strstr(in->name, "resinfo"))
        in->operands[1].count = 2;
    if (kind != WRITES)
        in->result = &in->operands[0];
    if (kind != WRITES || processor->generation == 9)
        in->queues =
            1 << (kind == SAMPLES && processor->generation >= 12 ? SAMPLE_QUEUE : VECTOR_QUEUE);
}

static void access_image(Wave *wave, const Instruction *in) {
    const Operand *data = &in->operands[0];
    EACH_LANE(lane, exec_of(wave)) {
        uint64_t texel = 0;
        for (unsigned i = 1; i < in->operand_count; i++)
            texel = hash_operand(wave, &in->operands[i], lane, texel);
        int channels = in->modifiers.dmask;
        for (unsigned i = 0; i < data->count; i++, channels &= channels - 1) {
            uint32_t *reg = &wave->v[data->reg + i][lane], channel = __builtin_ffs(channels);
            if (in->result)
                *reg = moderate_floats(mix(texel, channel)) & INT32_MAX;
            else
                access_memory(&wave->run->memory,
                              wave->run->texels + (texel >> 32) * 32 + 4 * channel, reg,
                              sizeof *reg, true);
        }
    }
}

#define IMAGE(names, kind)                                                                         \
    OPCODE(names, .run = access_image, .prepare = prepare_image, .parameter = kind)

IMAGE("image_load image_load_mip image_get_resinfo", READS);
IMAGE("image_sample* image_gather4*", SAMPLES);
IMAGE("image_store image_store_mip", WRITES);
