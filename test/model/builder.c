#include "builder.h"

Instr *emit(Builder *builder, Kind kind, const char *name, const Operand *operands, size_t count) {
    Function *function = builder->function;
    Instr *instr = instr_new(function->arena, name, (unsigned)count);
    for (size_t i = 0; i < count; i++)
        instr->operands[i] = operands[i];
    instr->flags = kind.flags;
    instr->unit = (uint8_t)kind.unit;
    instr->size = kind.unit == UNIT_NONE ? 0 : 4;
    instr->latency = instr->slots = kind.unit != UNIT_NONE;
    // Few shapes, so that there are instructions that look alike but for their operands.
    instr->shape = kind.flags & (INSTR_COPY | INSTR_WALL) ? 0 : below(&builder->random, 4);
    PUSH(function->arena, function->blocks.items[builder->block].instrs, instr);
    builder->budget--;
    return instr;
}

static Kind free_of_charge(const Builder *builder, Operand def, uint32_t flags) {
    flags |= is_vector(reg_of(builder->function, &def)) ? INSTR_PER_THREAD : 0;
    return (Kind){flags | INSTR_REPEATABLE, UNIT_NONE};
}

void emit_copy(Builder *builder, Operand def, Operand use) {
    EMIT(builder, free_of_charge(builder, def, INSTR_COPY), "COPY", def, use);
}

void emit_masking_and(Builder *builder, Operand result, Operand exec, Operand condition) {
    bool known = chance(&builder->random, 70); // to the lowering
    EMIT(builder, known ? ((Kind){0, UNIT_SALU}) : SALU, "S_AND_B64", def(result),
         def(builder->scc), exec, with(condition, known ? OPERAND_THREAD_MASK : 0));
}

void emit_undefined(Builder *builder, Operand value) {
    EMIT(builder, free_of_charge(builder, value, 0), "IMPLICIT_DEF", def(value))->shape = 0;
}

void emit_immediate(Builder *builder, Operand value, uint64_t number) {
    EMIT(builder, SALU, "S_MOV_IMM", def(value))->shape = number;
}

void emit_export(Builder *builder, Operand value) {
    EMIT(builder, ((Kind){INSTR_PER_THREAD | INSTR_ORDERED, UNIT_VMEM}), "EXP", value);
}

Operand fresh(Builder *builder, Sort sort, unsigned words) {
    Reg reg = {.lanes = lanes_of_words(words), .file = FILE_SGPR, .align = words > 1 ? 2 : 1};
    if (sort == VECTOR)
        reg.file = builder->has_agprs && chance(&builder->random, 8) ? FILE_AGPR : FILE_VGPR;
    return (Operand){.reg = add_reg(builder->function, reg), .lanes = reg.lanes};
}

void publish(Builder *builder, Sort sort, Operand whole) {
    PUSH(builder->function->arena, builder->scope,
         (Value){whole, whole.lanes, sort, .everywhere = !builder->divergence});
}

void publish_variable(Builder *builder, Sort sort, Operand whole) {
    PUSH(builder->function->arena, builder->scope,
         (Value){whole, whole.lanes, sort, .variable = true});
}

static void make_value(Builder *builder, Sort sort, unsigned words) {
    Operand value = fresh(builder, sort, words);
    if (sort == MASK) {
        Operand source = pick(builder, VECTOR, 1);
        EMIT(builder, VALU, "V_CMP", def(value), source);
    } else {
        EMIT(builder, sort == VECTOR ? VALU : SALU, sort == VECTOR ? "V_MOV" : "S_MOV", def(value));
    }
    publish(builder, sort, value);
}

Operand pick(Builder *builder, Sort sort, unsigned words) {
    Random *random = &builder->random;
    uint32_t unread_weight = chance(random, 60) ? 16 : 1;
    uint32_t total = 0;
    Value *chosen = NULL;
    foreach_item (value, builder->scope) {
        if (value->sort != sort || count_words(value->whole.lanes) < (int)words)
            continue;
        uint32_t weight = value->unread ? unread_weight : 1;
        total += weight;
        chosen = below(random, total) < weight ? value : chosen;
    }
    if (!chosen) {
        make_value(builder, sort, words);
        return pick(builder, sort, words);
    }
    unsigned first = words * below(random, (uint32_t)count_words(chosen->whole.lanes) / words);
    Operand part = words_of(chosen->whole, first, words);
    chosen->unread &= ~part.lanes;
    return part;
}

Value *find_value(Builder *builder, bool (*test)(const Value *value)) {
    uint32_t total = 0;
    Value *chosen = NULL;
    foreach_item (value, builder->scope) {
        if (test(value) && !below(&builder->random, ++total))
            chosen = value;
    }
    return chosen;
}

void close_scope(Builder *builder, uint32_t mark) {
    Operand sum = {0};
    for (uint32_t i = mark; i < builder->scope.count; i++) {
        const Value *value = &builder->scope.items[i];
        if (!(value->unread || value->variable) || chance(&builder->random, 6))
            continue;
        Operand term = with(value->whole, value->sort == MASK ? OPERAND_THREAD_MASK : 0);
        Operand next = fresh(builder, VECTOR, 1);
        emit(builder, VALU, "V_SUM", (Operand[]){def(next), term, sum}, sum.lanes ? 3 : 2);
        sum = next;
    }
    if (sum.lanes) {
        Kind store = {INSTR_PER_THREAD | INSTR_STORE, UNIT_VMEM};
        EMIT(builder, store, "GLOBAL_STORE", sum)->writes = 1;
    }
    builder->scope.count = mark;
}
