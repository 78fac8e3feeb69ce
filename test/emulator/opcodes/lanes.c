// Moves between lanes, and between registers that are chosen at run time.
#include "emulator/alu.h"

static void prepare_words(Instruction *in, const Processor *processor) {
    (void)processor;
    for (unsigned i = 0; i < in->operand_count; i++)
        assign_type(in, &in->operands[i], 'u');
    if (in->space == LDS)
        in->result = &in->operands[0], in->queues = 1 << LDS_QUEUE;
}

#define MOVE(names, function, ...)                                                                 \
    OPCODE(names, .run = function, .prepare = prepare_words, __VA_ARGS__)

static uint32_t word_of(const Wave *wave, const Instruction *in, unsigned operand, unsigned lane) {
    return read_operand(wave, &in->operands[operand], lane);
}

static void read_first_lane(Wave *wave, const Instruction *in) {
    uint64_t exec = exec_of(wave);
    write_scalar(wave, &in->operands[0], word_of(wave, in, 1, exec ? __builtin_ctzll(exec) : 0));
}

static void read_lane(Wave *wave, const Instruction *in) {
    write_scalar(wave, &in->operands[0],
                 word_of(wave, in, 1, word_of(wave, in, 2, 0) % wave->size));
}

static void write_lane(Wave *wave, const Instruction *in) {
    wave->v[in->operands[0].reg][word_of(wave, in, 2, 0) % wave->size] = word_of(wave, in, 1, 0);
}

MOVE("v_readfirstlane_b32", read_first_lane);
MOVE("v_readlane_b32", read_lane);
MOVE("v_writelane_b32", write_lane);

static void write_lanes(Wave *wave, unsigned reg, const uint32_t *values, uint64_t lanes) {
    EACH_LANE(lane, lanes) {
        wave->v[reg][lane] = values[lane];
    }
}

// The lane that LDS's address selects. From gfx10 on, it is in the same half of the wave.
static unsigned addressed_lane(const Wave *wave, const Instruction *in, unsigned lane) {
    unsigned other = (word_of(wave, in, 1, lane) + in->modifiers.offset) / 4;
    int generation = wave->run->processor->generation;
    return generation == 10 || generation == 11 ? (lane & 32) | other % 32 : other % wave->size;
}

static unsigned swizzled_lane(Wave *wave, const Instruction *in, unsigned lane) {
    unsigned pattern = in->words[0] & 0xffff;
    if (pattern >= 0xc000)
        stop_run(&wave->run->stop, UNSUPPORTED, "unknown swizzle 0x%x", pattern);
    if (pattern & 0x8000)
        return (lane & ~3) | bit_field(pattern, lane % 4 * 2, 2);
    return (lane & 32) |
           (((lane & pattern & 31) | bit_field(pattern, 5, 5)) ^ bit_field(pattern, 10, 5));
}

enum { PULL, PUSH, SWIZZLE };

static void permute_through_lds(Wave *wave, const Instruction *in) {
    uint32_t values[64] = {0};
    uint64_t exec = exec_of(wave);
    int kind = in->opcode->parameter;
    EACH_LANE(lane, exec) {
        unsigned other =
            kind == SWIZZLE ? swizzled_lane(wave, in, lane) : addressed_lane(wave, in, lane);
        if (kind == PUSH)
            values[other] = word_of(wave, in, 2, lane);
        else if (exec >> other & 1)
            values[lane] = word_of(wave, in, kind == SWIZZLE ? 1 : 2, other);
    }
    write_lanes(wave, in->operands[0].reg, values, exec);
}

MOVE("bpermute_b32", permute_through_lds, .parameter = PULL);
MOVE("permute_b32", permute_through_lds, .parameter = PUSH);
MOVE("swizzle_b32", permute_through_lds, .parameter = SWIZZLE, .flags = RAW_IMMEDIATE);

// The parameter says in which other row or half a lane reads. op_sel holds fi and bound_ctrl.
static void permute_rows(Wave *wave, const Instruction *in) {
    uint32_t values[64] = {0};
    uint64_t exec = exec_of(wave), written = exec;
    uint64_t selectors = word_of(wave, in, 2, 0) | (uint64_t)word_of(wave, in, 3, 0) << 32;
    bool halves = in->opcode->parameter == 32;
    if (halves && wave->size == 32)
        return;
    EACH_LANE(lane, exec) {
        unsigned other = halves ? lane : (lane & ~15) | bit_field(selectors, lane % 16 * 4, 4);
        other ^= in->opcode->parameter;
        if (halves || exec >> other & 1 || in->modifiers.op_sel & 1)
            values[lane] = word_of(wave, in, 1, other);
        else if (!(in->modifiers.op_sel & 2))
            written &= ~(1ull << lane);
    }
    write_lanes(wave, in->operands[0].reg, values, written);
}

MOVE("v_permlane16_b32", permute_rows, .parameter = 0);
MOVE("v_permlanex16_b32", permute_rows, .parameter = 16);
MOVE("v_permlane64_b32", permute_rows, .parameter = 32);

// Exchanges the two operands. With a parameter, the upper rows of the first go with the lower ones
// of the second.
static void swap(Wave *wave, const Instruction *in) {
    const Operand *first = &in->operands[0], *second = &in->operands[1];
    unsigned distance = in->opcode->parameter;
    uint32_t mask = low_bits(first->width ? first->width : 32);
    EACH_LANE(lane, exec_of(wave)) {
        if (lane & distance)
            continue;
        uint32_t *one = &wave->v[first->reg][lane + distance], *other = &wave->v[second->reg][lane];
        uint32_t difference = (*one >> first->shift ^ *other >> second->shift) & mask;
        *one ^= difference << first->shift;
        *other ^= difference << second->shift;
    }
}

MOVE("v_swap_b32 v_swap_b16", swap);
MOVE("v_permlane16_swap_b32", swap, .parameter = 16);
MOVE("v_permlane32_swap_b32", swap, .parameter = 32);

static void move_pair(Wave *wave, const Instruction *in) {
    EACH_LANE(lane, exec_of(wave)) {
        uint32_t words[2];
        for (int i = 0; i < 2; i++)
            words[i] = read_operand(wave, &in->operands[1 + i], lane) >>
                       (in->modifiers.op_sel >> i & 1) * 32;
        for (int i = 0; i < 2; i++)
            wave->v[in->operands[0].reg + i][lane] = words[i];
    }
}

MOVE("v_pk_mov_b32", move_pair);

// The parameter has a bit for each operand that m0 offsets.
static void move_relative(Wave *wave, const Instruction *in) {
    Operand operands[2];
    for (int i = 0; i < 2; i++) {
        operands[i] = in->opcode->parameter >> i & 1
                          ? relative_operand(wave, &in->operands[i], wave->s[M0])
                          : in->operands[i];
    }
    if (operands[0].kind == SGPR) {
        write_scalar(wave, &operands[0], read_operand(wave, &operands[1], 0));
        return;
    }
    EACH_LANE(lane, exec_of(wave)) {
        wave->v[operands[0].reg][lane] = read_operand(wave, &operands[1], lane);
    }
}

MOVE("[sv]_movreld_b??", move_relative, .parameter = 1);
MOVE("[sv]_movrels_b??", move_relative, .parameter = 2);
MOVE("v_movrelsd_b32", move_relative, .parameter = 3);
