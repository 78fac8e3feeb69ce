#include "control.h"

#include "statements.h"

enum { MAX_DEPTH = 4 };

uint32_t new_block(Builder *builder) {
    return add_block(builder->function, 1);
}

void enter(Builder *builder, uint32_t block) {
    builder->block = block;
    builder->function->blocks.items[block].frequency = builder->frequency;
}

void branch(Builder *builder, const char *name, Operand condition, uint32_t target) {
    EMIT(builder, BRANCH, name, condition)->target = target;
    add_edge(builder->function, builder->block, target);
}

void jump(Builder *builder, uint32_t target) {
    if (target != builder->block + 1 || chance(&builder->random, 50))
        emit(builder, BRANCH, "S_BRANCH", NULL, 0)->target = target;
    add_edge(builder->function, builder->block, target);
}

void continue_in(Builder *builder, uint32_t block) {
    jump(builder, block);
    enter(builder, block);
}

void branch_uniformly(Builder *builder, uint32_t target) {
    Operand source = pick(builder, SCALAR, 1);
    EMIT(builder, SALU, "S_CMP", def(builder->scc), source);
    if (chance(&builder->random, 15)) {
        Operand mask = pick(builder, MASK, 2);
        emit_masking_and(builder, builder->vcc, builder->exec, mask);
        branch(builder, "S_CBRANCH_VCCNZ", builder->vcc, target);
    } else {
        branch(builder, "S_CBRANCH_SCC1", builder->scc, target);
    }
}

void add_arm(Builder *builder, Operand result) {
    uint32_t mark = builder->scope.count;
    add_statements(builder, 1, 4);
    if (result.lanes) {
        Operand source = pick(builder, VECTOR, 1);
        bool partial = result.lanes != lanes_of_words(1);
        Operand low = with(def(words_of(result, 0, 1)), partial ? OPERAND_UNDEF : 0);
        EMIT(builder, VALU, "V_ADD", low, source);
        if (partial)
            EMIT(builder, VALU, "V_MOV", def(words_of(result, 1, 1)));
    }
    close_scope(builder, mark);
}

Operand some_condition(Builder *builder) {
    return chance(&builder->random, 30) ? pick(builder, MASK, 2) : add_compare(builder);
}

Operand narrow(Builder *builder, Operand condition, bool keep_all, uint32_t arm, uint32_t join) {
    Operand saved = fresh(builder, MASK, 2);
    Operand taken = fresh(builder, MASK, 2);
    if (chance(&builder->random, 70))
        EMIT(builder, ((Kind){INSTR_COPY | INSTR_WALL, UNIT_NONE}), "COPY", def(saved),
             builder->exec);
    else
        emit_copy(builder, def(saved), builder->exec);
    emit_masking_and(builder, taken, saved, condition);
    if (!keep_all) {
        Operand others = fresh(builder, MASK, 2);
        EMIT(builder, SALU, "S_XOR_B64", def(others), def(builder->scc), taken, saved);
        saved = others;
    }
    EMIT(builder, NARROW, "S_MOV_B64_term", def(builder->exec), taken);
    branch(builder, "S_CBRANCH_EXECZ", builder->exec, join);
    jump(builder, arm);
    return saved;
}

void restore(Builder *builder, Operand saved) {
    for (int copies = 0; copies < 2 && chance(&builder->random, 15); copies++) {
        Operand copy = fresh(builder, MASK, 2);
        emit_copy(builder, def(copy), saved);
        saved = copy;
    }
    EMIT(builder, RESTORE, "S_OR_B64", def(builder->exec), def(builder->scc), builder->exec, saved);
}

Operand add_short_lived(Builder *builder) {
    Operand value = add_vector_load(builder, 1);
    Operand derived = fresh(builder, VECTOR, 1);
    EMIT(builder, VALU, "V_ADD", def(derived), value);
    publish(builder, VECTOR, derived);
    return value;
}

void add_statements(Builder *builder, uint32_t least, uint32_t most) {
    for (uint32_t count = between(&builder->random, least, most); count; count--) {
        if (builder->budget > 0 && builder->depth < MAX_DEPTH && chance(&builder->random, 22)) {
            builder->depth++;
            (chance(&builder->random, 33) ? add_loop : add_branching)(builder);
            builder->depth--;
        } else {
            (chance(&builder->random, 35) ? add_effect : add_arithmetic)(builder);
        }
    }
}

void add_program(Builder *builder) {
    add_statements(builder, 0, 4);
    if (chance(&builder->random, 80))
        add_loop(builder);
    do
        add_statements(builder, 1, 3);
    while (builder->budget > 0);
}
