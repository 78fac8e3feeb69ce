// Statements that touch memory, other threads or the state of the wave.
#include "statements.h"

// Two parts of global memory, one of LDS and one of the stack.
enum { GLOBAL = 3, LDS = 4, STACK = 8 };

static MemoryParts some_global_memory(Builder *builder) {
    return between(&builder->random, 1, GLOBAL);
}

static unsigned load_width(Builder *builder) {
    return 1U << below(&builder->random, 3);
}

static Instr *emit_vector_load(Builder *builder, Operand result, Operand address, bool invariant) {
    Kind kind = {INSTR_PER_THREAD | INSTR_LOAD | (invariant ? INSTR_REPEATABLE : 0), UNIT_VMEM};
    Instr *load = EMIT(builder, kind, "GLOBAL_LOAD", result, address);
    load->reads = invariant ? 0 : some_global_memory(builder);
    return load;
}

static void emit_scalar_load(Builder *builder, Operand result, Operand address, bool invariant) {
    Kind kind = {INSTR_LOAD | (invariant ? INSTR_REPEATABLE : 0), UNIT_SMEM};
    Instr *load = EMIT(builder, kind, "S_LOAD", result, address);
    load->reads = invariant ? 0 : some_global_memory(builder);
}

Operand add_vector_load(Builder *builder, unsigned words) {
    Operand result = fresh(builder, VECTOR, words);
    Operand address = pick(builder, VECTOR, between(&builder->random, 1, 2));
    emit_vector_load(builder, def(result), address, chance(&builder->random, 25));
    return result;
}

static void add_loads(Builder *builder, uint32_t count, bool invariant, uint32_t vector_percent) {
    Sort sort = chance(&builder->random, vector_percent) ? VECTOR : SCALAR;
    for (; count; count--) {
        Operand result = fresh(builder, sort, load_width(builder));
        Operand address = pick(builder, sort, sort == VECTOR ? between(&builder->random, 1, 2) : 2);
        if (sort == VECTOR)
            emit_vector_load(builder, def(result), address, invariant);
        else
            emit_scalar_load(builder, def(result), address, invariant);
        publish(builder, sort, result);
    }
}

void add_invariant_load(Builder *builder) {
    add_loads(builder, 1, true, 30);
}

static void add_load(Builder *builder) {
    add_loads(builder, 1, false, 85);
}

static void add_load_run(Builder *builder) {
    uint32_t count = between(&builder->random, 2, 4);
    add_loads(builder, count, chance(&builder->random, 30), 75);
}

// Loads that fill a tuple in parts, or that overwrite their own address.
static void add_coalesced_loads(Builder *builder) {
    Operand pair = fresh(builder, VECTOR, 2);
    Operand address = pick(builder, VECTOR, 2);
    bool invariant = chance(&builder->random, 40);
    emit_vector_load(builder, first_def(words_of(pair, 0, 1)), address, invariant);
    emit_vector_load(builder, def(words_of(pair, 1, 1)), address, invariant);
    if (chance(&builder->random, 40))
        emit_vector_load(builder, def(pair), pair, invariant);
    publish(builder, VECTOR, pair);
}

static void add_store(Builder *builder) {
    Operand address = pick(builder, VECTOR, 1);
    Operand data = pick(builder, VECTOR, load_width(builder));
    Kind kind = {INSTR_PER_THREAD | INSTR_STORE, UNIT_VMEM};
    Instr *store = EMIT(builder, kind, "GLOBAL_STORE", address, data);
    store->writes = some_global_memory(builder);
}

static void add_private_access(Builder *builder) {
    bool lds = chance(&builder->random, 75);
    Kind kind = {INSTR_PER_THREAD | (lds ? 0 : INSTR_FRAME_INDEX), lds ? UNIT_LDS : UNIT_VMEM};
    Operand base = lds ? builder->m0 : pick(builder, SCALAR, 1);
    Operand source = pick(builder, VECTOR, 1);
    if (chance(&builder->random, 50)) {
        kind.flags |= INSTR_STORE;
        Instr *store = EMIT(builder, kind, lds ? "DS_WRITE" : "SCRATCH_STORE", source, base);
        store->writes = lds ? LDS : STACK;
        return;
    }
    Operand result = fresh(builder, VECTOR, load_width(builder));
    kind.flags |= INSTR_LOAD;
    Instr *load = EMIT(builder, kind, lds ? "DS_READ" : "SCRATCH_LOAD", def(result), source, base);
    load->reads = lds ? LDS : STACK;
    publish(builder, VECTOR, result);
}

static void add_load_into_lds(Builder *builder) {
    Operand address = pick(builder, VECTOR, 1);
    Kind kind = {INSTR_PER_THREAD | INSTR_LOAD | INSTR_STORE, UNIT_VMEM};
    Instr *load = EMIT(builder, kind, "GLOBAL_LOAD_LDS", address, builder->m0);
    load->reads = GLOBAL;
    load->writes = LDS;
}

static void add_atomic_or_volatile(Builder *builder) {
    Operand result = fresh(builder, VECTOR, 1);
    Instr *load = emit_vector_load(builder, def(result), pick(builder, VECTOR, 1), false);
    load->flags |= INSTR_ORDERED;
    if (chance(&builder->random, 50)) {
        load->name = "GLOBAL_ATOMIC";
        load->flags |= INSTR_STORE;
        load->writes = load->reads;
    }
    publish(builder, VECTOR, result);
}

static void add_barrier(Builder *builder) {
    Instr *barrier = emit(builder, (Kind){INSTR_ORDERED, UNIT_SALU}, "S_BARRIER", NULL, 0);
    barrier->reads = barrier->writes = ALL_MEMORY;
}

static void add_call(Builder *builder) {
    Operand result = fresh(builder, VECTOR, 1);
    Operand callee = pick(builder, SCALAR, 2);
    emit_copy(builder, def(builder->vgpr0), pick(builder, VECTOR, 1));
    Kind kind = {INSTR_CALL | INSTR_WALL | INSTR_ORDERED | INSTR_PER_THREAD, UNIT_SALU};
    Instr *call = EMIT(builder, kind, "SI_CALL", def(builder->vgpr0), def(builder->scc),
                       def(builder->vcc), callee, builder->vgpr0, builder->mode);
    call->reads = call->writes = ALL_MEMORY;
    emit_copy(builder, def(result), builder->vgpr0);
    publish(builder, VECTOR, result);
}

static void add_asm(Builder *builder) {
    Operand result = fresh(builder, VECTOR, 1);
    Operand source = pick(builder, VECTOR, 1);
    Kind kind = {INSTR_ASM | INSTR_WALL | INSTR_ORDERED | INSTR_PER_THREAD, UNIT_VALU};
    Instr *text = EMIT(builder, kind, "INLINEASM", def(result), source);
    text->reads = text->writes = chance(&builder->random, 50) ? ALL_MEMORY : 0;
    publish(builder, VECTOR, result);
}

static void add_mode_write(Builder *builder) {
    Operand source = pick(builder, SCALAR, 1);
    Kind kind = {chance(&builder->random, 50) ? INSTR_WALL : 0, UNIT_SALU};
    do
        EMIT(builder, kind, "S_SETREG", def(builder->mode), source);
    while (chance(&builder->random, 25));
}

static void add_m0_write(Builder *builder) {
    emit_copy(builder, def(builder->m0), pick(builder, SCALAR, 1));
}

static bool is_vector_everywhere(const Value *value) {
    return value->sort == VECTOR && value->everywhere;
}

// Only a value that all threads have is read from inactive ones.
static void add_cross_thread(Builder *builder) {
    Sort sort = chance(&builder->random, 50) ? VECTOR : SCALAR;
    Operand result = fresh(builder, sort, 1);
    Kind kind = {INSTR_CROSS_THREAD | INSTR_PER_THREAD, UNIT_VALU};
    const Value *everywhere = find_value(builder, is_vector_everywhere);
    if (everywhere && chance(&builder->random, 50)) {
        if (sort == SCALAR)
            kind.flags = INSTR_CROSS_THREAD;
        EMIT(builder, kind, sort == VECTOR ? "V_PERMLANE" : "V_READLANE", def(result),
             words_of(everywhere->whole, 0, 1));
    } else {
        Operand source = pick(builder, VECTOR, 1);
        EMIT(builder, kind, sort == VECTOR ? "V_MOV_DPP" : "V_READFIRSTLANE", def(result), source);
    }
    publish(builder, sort, result);
}

void add_effect(Builder *builder) {
    static const Choice choices[] = {
        {add_load, 12},         {add_invariant_load, 4},
        {add_load_run, 6},      {add_coalesced_loads, 2},
        {add_store, 12},        {add_private_access, 8},
        {add_load_into_lds, 1}, {add_atomic_or_volatile, 3},
        {add_barrier, 3},       {add_call, 1},
        {add_asm, 1},           {add_mode_write, 2},
        {add_m0_write, 2},      {add_cross_thread, 6},
    };
    add_one_of(builder, choices, COUNT_OF(choices));
}
