// Works out once what each operand of an arithmetic instruction means.
#include "emulator/alu.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// The last type in the name, such as f32 or i24, or the one `back` places before it.
static Type type_in_name(const char *name, unsigned back) {
    for (const char *at = name + strlen(name); at-- > name;) {
        if (*at != '_')
            continue;
        bool bfloat = !strncmp(at, "_bf16", 5);
        if (!bfloat && !(at[1] && strchr("buif", at[1]) && isdigit(at[2])))
            continue;
        if (!back--)
            return bfloat ? BF16
                          : (Type){at[1] == 'f'   ? FLOATING
                                   : at[1] == 'i' ? SIGNED
                                                  : UNSIGNED,
                                   strtoul(at + 2, NULL, 10)};
    }
    return (Type){UNSIGNED, 32};
}

static Type type_of_letter(const Instruction *in, char letter) {
    static const char letters[] = "uiUIwshfdm";
    static const Type types[] = {{UNSIGNED, 32}, {SIGNED, 32},   {UNSIGNED, 64}, {SIGNED, 64},
                                 {UNSIGNED, 16}, {SIGNED, 16},   {FLOATING, 16}, {FLOATING, 32},
                                 {FLOATING, 64}, {LANE_MASK, 64}};
    const char *fixed = strchr(letters, letter);
    return fixed ? types[fixed - letters] : type_in_name(in->name, letter == 'r');
}

void assign_type(Instruction *in, Operand *operand, char letter) {
    Type type = type_of_letter(in, letter);
    if (operand->kind == REAL) {
        // Where integers of 16 bits are read, the constant is that of a float of 32.
        Type format = is_floating(type) ? type : type.bits == 64 ? F64 : F32;
        if (letter == 'u' && strstr(in->name, "dot2") && type_in_name(in->name, 0).kind == FLOATING)
            format = F16;
        operand->value = encode_float(operand->real, format, MODE_DENORMALS);
    } else if (operand->kind == LITERAL && in->opcode->flags & SIMM16) {
        operand->value = type.kind == SIGNED ? (uint64_t)(int16_t)operand->value : operand->value;
    } else if (operand->kind == LITERAL && type.bits == 64 && operand->value <= UINT32_MAX) {
        operand->value = type.kind == FLOATING ? operand->value << 32
                         : type.kind == SIGNED ? (uint64_t)(int32_t)operand->value
                                               : operand->value;
    }
    operand->type = letter == 'T' ? (Type){UNSIGNED, type.bits} : type;
}

static void insert_operand(Instruction *in, unsigned at, Operand operand) {
    memmove(&in->operands[at + 1], &in->operands[at], (in->operand_count++ - at) * sizeof operand);
    in->operands[at] = operand;
}

static void add_implicit_operands(Instruction *in, const Processor *processor) {
    unsigned flags = in->opcode->flags, wanted = strlen(in->opcode->types) + !!(flags & CARRY_OUT);
    in->writes_exec = !strncmp(in->name, "v_cmpx_", 7);
    if (in->writes_exec && processor->generation >= 10)
        insert_operand(in, 0, (Operand){.kind = ABSENT});
    if (flags & SETS_SCC && in->scalar)
        insert_operand(in, 0, (Operand){.kind = SCC});
    if (flags & ACCUMULATES)
        insert_operand(in, in->operand_count, in->operands[0]);
    if (flags & READS_VCC && in->operand_count < wanted)
        insert_operand(in, in->operand_count,
                       (Operand){.kind = SGPR, .reg = VCC, .count = in->wave_size / 32});
}

static void select_half(Operand *operand, bool high) {
    if (operand->type.bits == 32 && operand->count == 2)
        operand->reg += high, operand->count = 1;
    else if (operand->type.bits == 32)
        operand->value = high ? operand->value >> 32 : operand->value;
    else
        operand->width = 16, operand->shift = 16 * high;
}

// A packed instruction becomes two, one for each half.
static void split_packed(Instruction *in) {
    in->partner = memcpy(allocate(1, sizeof *in), in, sizeof *in);
    const Modifiers *modifiers = &in->modifiers;
    for (int high = 0; high < 2; high++) {
        Instruction *part = high ? in->partner : in;
        select_half(&part->operands[0], high);
        for (unsigned i = 0; i + 1 < in->operand_count; i++) {
            Operand *source = &part->operands[i + 1];
            select_half(source, (high ? modifiers->op_sel_hi : modifiers->op_sel) >> i & 1);
            source->neg = (high ? modifiers->neg_hi : modifiers->neg_lo) >> i & 1;
        }
    }
}

static void select_sdwa(Operand *operand, int selection) {
    if (selection)
        operand->width = selection & 0xff, operand->shift = selection >> 8;
}

static void select_parts(Instruction *in, const Processor *processor) {
    Modifiers *modifiers = &in->modifiers;
    Operand *result = &in->operands[0], *sources = &in->operands[in->first_source];
    unsigned count = in->operand_count - in->first_source, flags = in->opcode->flags;
    if (modifiers->sdwa) {
        select_sdwa(result, modifiers->dst_sel);
        select_sdwa(&sources[0], modifiers->src0_sel);
        select_sdwa(&sources[1], modifiers->src1_sel);
        return;
    }
    for (unsigned i = 0; i < count; i++) {
        if (sources[i].type.bits == 16 && modifiers->op_sel >> i & 1)
            select_half(&sources[i], true);
    }
    if (result->type.bits != 16 || result->kind != VGPR)
        return;
    bool high = result->shift || strstr(in->name, "mixhi") || modifiers->op_sel >> count & 1;
    if (high || processor->generation > 9 || flags & KEEPS_HIGH)
        select_half(result, high);
}

void prepare_alu(Instruction *in, const Processor *processor) {
    const Opcode *opcode = in->opcode;
    in->scalar = in->name[0] == 's' || !strncmp(in->name, "v_s_", 4);
    in->bits = type_in_name(in->name, 0).bits;
    in->first_source = opcode->flags & CARRY_OUT ? 2 : 1;
    add_implicit_operands(in, processor);
    assign_type(in, &in->operands[0], opcode->types[0]);
    for (unsigned i = 0; opcode->types[i + 1]; i++) {
        bool half = opcode->flags & MIXED && in->modifiers.op_sel_hi != -1 &&
                    in->modifiers.op_sel_hi >> i & 1;
        assign_type(in, &in->operands[in->first_source + i], half ? 'h' : opcode->types[i + 1]);
    }
    if (in->packed)
        split_packed(in);
    else
        select_parts(in, processor);
}
