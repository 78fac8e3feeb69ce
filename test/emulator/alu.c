#include "emulator/alu.h"

#include <fenv.h>
#include <math.h>

typedef struct {
    Lanes values;
    uint64_t written, carries; // a bit for each lane
} Result;

static void read_registers(const Wave *wave, const Operand *operand, Lanes *values,
                           unsigned count) {
    const uint32_t *low = wave->v[operand->reg];
    for (unsigned lane = 0; lane < count; lane++)
        values->u[lane] = low[lane];
    for (unsigned lane = 0; operand->count > 1 && lane < count; lane++)
        values->u[lane] |= (uint64_t)wave->v[operand->reg + 1][lane] << 32;
}

static void narrow(Lanes *values, unsigned count, unsigned shift, unsigned width, bool sign) {
    uint64_t mask = low_bits(width), sign_bit = (uint64_t)sign << (width - 1);
    for (unsigned lane = 0; lane < count; lane++)
        values->u[lane] = ((values->u[lane] >> shift & mask) ^ sign_bit) - sign_bit;
}

static void interpret(const Wave *wave, const Operand *operand, Lanes *values, unsigned count) {
    Type type = operand->type;
    if (operand->width)
        narrow(values, count, operand->shift, operand->width, operand->sext);
    if (operand->neg || operand->abs) {
        uint64_t sign = 1ull << (type.bits - 1);
        uint64_t kept = operand->abs ? ~sign : ~0ull, flipped = operand->neg ? sign : 0;
        for (unsigned lane = 0; lane < count; lane++)
            values->u[lane] = (values->u[lane] & kept) ^ flipped;
    }
    if (type.bits != 32 || type.kind == SIGNED || operand->kind != VGPR || operand->sext)
        narrow(values, count, 0, type.bits, type.kind == SIGNED);
    if (is_floating(type))
        decode_floats(values, count, type, wave->mode);
}

// Moves the values between lanes, and returns the lanes that may write.
static uint64_t apply_dpp(const Wave *wave, const Modifiers *modifiers, Lanes *values) {
    const Lanes before = *values;
    uint64_t enabled = 0, readable = modifiers->fi ? low_bits(wave->size) : exec_of(wave);
    for (unsigned lane = 0; lane < wave->size; lane++) {
        int from = (int)modifiers->dpp_lanes[lane];
        bool valid = from >= 0 && readable >> from & 1;
        values->u[lane] = valid ? before.u[from] : 0;
        if (modifiers->row_mask >> lane / 16 & modifiers->bank_mask >> lane / 4 % 4 & 1)
            enabled |= (uint64_t)(valid || modifiers->bound_ctrl) << lane;
    }
    return enabled;
}

static const Operand *indexed(Wave *wave, const Operand *operand, unsigned bit, Operand *moved) {
    if (!(wave->indexed >> bit & 1) || operand->kind != VGPR)
        return operand;
    *moved = relative_operand(wave, operand, wave->s[M0] & 0xff);
    return moved;
}

// Returns the lanes that DPP lets write.
static uint64_t read_source(Wave *wave, const Instruction *in, unsigned index, Lanes *values,
                            unsigned count) {
    Operand moved;
    const Operand *operand = indexed(wave, &in->operands[in->first_source + index], index, &moved);
    uint64_t enabled = ~0ull;
    if (operand->kind == VGPR) {
        read_registers(wave, operand, values, count);
        if (!index && in->modifiers.dpp)
            enabled = apply_dpp(wave, &in->modifiers, values);
        interpret(wave, operand, values, count);
        return enabled;
    }
    uint64_t value = values->u[0] = read_operand(wave, operand, 0);
    if (operand->type.kind == LANE_MASK) {
        for (unsigned lane = 0; lane < count; lane++)
            values->u[lane] = value >> lane & 1;
        return enabled;
    }
    interpret(wave, operand, values, 1);
    value = values->u[0];
    for (unsigned lane = 1; lane < count; lane++)
        values->u[lane] = value;
    return enabled;
}

static void apply_output_modifiers(const Instruction *in, Lanes *values, unsigned count) {
    const Modifiers *modifiers = &in->modifiers;
    Type type = in->operands[0].type;
    for (unsigned lane = 0; lane < count; lane++) {
        if (is_floating(type)) {
            double value = values->f[lane] * (modifiers->div ? 0.5 : MOST(modifiers->mul, 1));
            values->f[lane] = !modifiers->clamp ? value : value > 0 ? fmin(value, 1) : 0;
        } else if (modifiers->clamp && type.bits <= 32) {
            int64_t most = (int64_t)low_bits(type.bits - (type.kind == SIGNED));
            values->i[lane] = saturate(values->i[lane], type.kind == SIGNED ? -most - 1 : 0, most);
        }
    }
}

static uint64_t gather_bit(const Lanes *values, unsigned count, unsigned bit) {
    uint64_t mask = 0;
    for (unsigned lane = 0; lane < count; lane++)
        mask |= (values->u[lane] >> bit & 1) << lane;
    return mask;
}

static void evaluate(Wave *wave, const Instruction *in, Result *result) {
    static const int directions[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    static Lanes sources[4];
    unsigned count = in->scalar ? 1 : wave->size;
    result->written = in->scalar ? 1 : exec_of(wave);
    for (unsigned i = 0; in->first_source + i < in->operand_count; i++)
        result->written &= read_source(wave, in, i, &sources[i], count);

    Type type = in->operands[0].type;
    Rounding rounding = is_floating(type) ? rounding_of(type, wave->mode) : TO_NEAREST;
    if (rounding)
        fesetround(directions[rounding]);
    in->opcode->compute(wave, in, &result->values, sources, count);
    // Of the wider results, none has a carry that compiled code reads.
    bool carries = in->opcode->flags & CARRY_OUT && type.bits == 32 && !is_floating(type);
    result->carries = carries ? gather_bit(&result->values, count, 32) : 0;
    if (in->modifiers.clamp || in->modifiers.mul || in->modifiers.div)
        apply_output_modifiers(in, &result->values, count);
    if (is_floating(type))
        encode_floats(&result->values, count, type, wave->mode);
    if (rounding)
        fesetround(FE_TONEAREST);
}

static void write_part(uint32_t *reg, const Operand *operand, Unused unused, const Result *result) {
    uint32_t mask = low_bits(operand->width) << operand->shift;
    uint64_t type_mask = low_bits(operand->type.bits);
    EACH_LANE(lane, result->written) {
        uint64_t value = result->values.u[lane] & type_mask;
        reg[lane] = unused == UNUSED_SEXT
                        ? (uint64_t)sign_extend(value, operand->width) << operand->shift
                        : (value << operand->shift & mask) | (unused ? 0 : reg[lane] & ~mask);
    }
}

static void write_registers(Wave *wave, const Instruction *in, const Result *result) {
    Operand moved;
    const Operand *operand = indexed(wave, &in->operands[0], 3, &moved);
    if (operand->width) {
        write_part(wave->v[operand->reg], operand, in->modifiers.dst_unused, result);
        return;
    }
    uint32_t mask = low_bits(operand->type.bits);
    for (unsigned i = 0; i < operand->count; i++) {
        uint32_t *reg = wave->v[operand->reg + i];
        if (result->written == low_bits(wave->size)) {
            for (unsigned lane = 0, count = wave->size; lane < count; lane++)
                reg[lane] = result->values.u[lane] >> 32 * i & mask;
        } else {
            EACH_LANE(lane, result->written) {
                reg[lane] = result->values.u[lane] >> 32 * i & mask;
            }
        }
    }
}

static void commit(Wave *wave, const Instruction *in, const Result *result) {
    const Operand *operand = &in->operands[0];
    if (in->scalar) {
        write_scalar(wave, operand, result->values.u[0] & low_bits(operand->type.bits));
    } else if (operand->type.kind == LANE_MASK) {
        uint64_t mask = gather_bit(&result->values, wave->size, 0) & result->written;
        write_scalar(wave, operand, mask);
        if (in->writes_exec)
            write_scalar(wave, &(Operand){.kind = SGPR, .reg = EXEC, .count = wave->size / 32},
                         mask);
    } else {
        write_registers(wave, in, result);
    }
    if (in->opcode->flags & CARRY_OUT)
        write_scalar(wave, &in->operands[1], result->carries & result->written);
}

// Both halves of a pair read before either writes.
void run_alu(Wave *wave, const Instruction *in) {
    Result first, second;
    evaluate(wave, in, &first);
    if (in->partner) {
        evaluate(wave, in->partner, &second);
        commit(wave, in->partner, &second);
    }
    commit(wave, in, &first);
}
