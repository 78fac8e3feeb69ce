#include "control.h"
#include "statements.h"

static void add_half_weight_arm(Builder *builder, uint32_t block, Operand result) {
    builder->frequency /= 2;
    enter(builder, block);
    add_arm(builder, result);
    builder->frequency *= 2;
}

static void add_divergent_arm(Builder *builder, uint32_t block, Operand result) {
    builder->divergence++;
    add_half_weight_arm(builder, block, result);
    builder->divergence--;
}

static Operand maybe_result(Builder *builder) {
    if (chance(&builder->random, 50))
        return (Operand){0};
    return fresh(builder, VECTOR, between(&builder->random, 1, 2));
}

static void publish_result(Builder *builder, Operand result) {
    if (result.lanes)
        publish_variable(builder, VECTOR, result);
}

static void add_guarded(Builder *builder, Operand condition, Operand result, Operand wide) {
    uint32_t arm = new_block(builder);
    uint32_t join = new_block(builder);
    Operand saved = narrow(builder, condition, chance(&builder->random, 70), arm, join);
    uint32_t mark = builder->scope.count;
    builder->block = arm;
    for (int word = 0; word < count_words(wide.lanes); word += 2) {
        Operand sum = fresh(builder, VECTOR, 1);
        EMIT(builder, VALU, "V_ADD", def(sum), words_of(wide, word, 1),
             words_of(wide, word + 1, 1));
        publish_variable(builder, VECTOR, sum);
    }
    add_divergent_arm(builder, arm, result);
    close_scope(builder, mark);
    continue_in(builder, join);
    restore(builder, saved);
}

static void add_if(Builder *builder) {
    add_guarded(builder, some_condition(builder), (Operand){0}, (Operand){0});
}

static void add_late_consumer(Builder *builder) {
    Operand wide = add_vector_load(builder, chance(&builder->random, 50) ? 4 : 8);
    add_statements(builder, 1, 3);
    add_guarded(builder, some_condition(builder), (Operand){0}, wide);
}

// The threads that skip the arm have no value, and either pass that on or do not select it.
static void add_partly_undefined(Builder *builder) {
    Operand value = fresh(builder, VECTOR, 1);
    Operand derived = fresh(builder, VECTOR, 1);
    Operand condition = add_compare(builder);
    if (chance(&builder->random, 70))
        emit_undefined(builder, value);
    add_guarded(builder, condition, value, (Operand){0});
    if (chance(&builder->random, 50)) {
        EMIT(builder, VALU, "V_ADD", def(derived), value);
        add_statements(builder, 0, 2);
        emit_export(builder, derived);
        return;
    }
    add_statements(builder, 0, 2);
    Operand other = pick(builder, VECTOR, 1);
    EMIT(builder, VALU, "V_CNDMASK", def(derived), other, value,
         with(condition, OPERAND_THREAD_MASK));
    publish(builder, VECTOR, derived);
}

static void add_if_else(Builder *builder) {
    uint32_t flow = new_block(builder);
    uint32_t second = new_block(builder);
    uint32_t first = new_block(builder);
    uint32_t join = new_block(builder);
    Operand result = maybe_result(builder);
    Operand for_second = chance(&builder->random, 40) ? add_short_lived(builder) : (Operand){0};
    if (result.lanes && chance(&builder->random, 70))
        emit_undefined(builder, result);
    Operand others = narrow(builder, some_condition(builder), false, first, flow);
    add_divergent_arm(builder, first, result);
    if (for_second.lanes)
        emit_undefined(builder, for_second);

    continue_in(builder, flow);
    Operand done = fresh(builder, MASK, 2);
    EMIT(builder, RESTORE, "S_OR_SAVEEXEC_B64", def(done), def(builder->exec), def(builder->scc),
         others, builder->exec);
    if (chance(&builder->random, 30))
        add_invariant(builder);
    EMIT(builder, NARROW, "S_XOR_B64_term", def(builder->exec), def(builder->scc), builder->exec,
         done);
    branch(builder, "S_CBRANCH_EXECZ", builder->exec, join);
    continue_in(builder, second);
    if (for_second.lanes)
        emit_export(builder, for_second);
    add_divergent_arm(builder, second, result);

    continue_in(builder, join);
    restore(builder, done);
    publish_result(builder, result);
}

// A chain of uniform tests. With one case it is an if, with or without an else.
static void add_switch(Builder *builder) {
    uint32_t join = new_block(builder);
    Operand result = maybe_result(builder);
    for (uint32_t cases = chance(&builder->random, 60) ? 1 : 3; cases; cases--) {
        uint32_t arm = new_block(builder);
        uint32_t next = new_block(builder);
        uint32_t mark = builder->scope.count;
        branch_uniformly(builder, next);
        builder->scope.count = mark;
        jump(builder, arm);
        add_half_weight_arm(builder, arm, result);
        jump(builder, join);
        enter(builder, next);
    }
    if (result.lanes || chance(&builder->random, 50))
        add_arm(builder, result);
    continue_in(builder, join);
    publish_result(builder, result);
}

enum { MOST_CHOSEN = 6, CHOICE_SOURCES = 3 };

typedef struct {
    Operand results[MOST_CHOSEN], sources[CHOICE_SOURCES];
    uint32_t count;
} Choices;

static void add_copies(Builder *builder, const Choices *choices) {
    uint32_t mark = builder->scope.count;
    for (uint32_t i = 0; i < choices->count; i++)
        emit_copy(builder, def(choices->results[i]),
                  choices->sources[below(&builder->random, CHOICE_SOURCES)]);
    if (chance(&builder->random, 15))
        emit_export(builder, choices->results[0]);
    if (chance(&builder->random, 15))
        EMIT(builder, VALU, "V_ADD", def(words_of(choices->sources[0], 0, 1)),
             words_of(choices->sources[1], 0, 1));
    if (chance(&builder->random, 20))
        add_statements(builder, 1, 1);
    close_scope(builder, mark);
}

// Many results that a branch takes from a few sources. Sink makes selects of them where it can.
static void add_chosen_copies(Builder *builder) {
    Choices choices = {.count = between(&builder->random, 4, MOST_CHOSEN)};
    unsigned words = between(&builder->random, 1, 2);
    for (uint32_t i = 0; i < CHOICE_SOURCES; i++) {
        Operand address = pick(builder, VECTOR, 1);
        choices.sources[i] = fresh(builder, VECTOR, words);
        EMIT(builder, ((Kind){INSTR_PER_THREAD, UNIT_VALU}), "V_MIX", def(choices.sources[i]),
             address);
    }
    for (uint32_t i = 0; i < choices.count; i++)
        choices.results[i] = fresh(builder, VECTOR, words);
    bool has_else = chance(&builder->random, 40),
         divergent = !has_else && chance(&builder->random, 15);
    if (!has_else)
        add_copies(builder, &choices);
    uint32_t arm = new_block(builder), join = new_block(builder);
    uint32_t other = has_else ? new_block(builder) : join, mark = builder->scope.count;
    Operand saved = {0};
    if (divergent) {
        saved = narrow(builder, some_condition(builder), true, arm, join);
    } else {
        branch_uniformly(builder, other);
        jump(builder, arm);
    }
    builder->scope.count = mark;
    builder->divergence += divergent;
    enter(builder, arm);
    add_copies(builder, &choices);
    builder->divergence -= divergent;
    if (has_else) {
        jump(builder, join);
        enter(builder, other);
        add_copies(builder, &choices);
    }
    continue_in(builder, join);
    if (divergent)
        restore(builder, saved);
    add_statements(builder, 1, 3);
    for (uint32_t i = 0; i < choices.count; i++) {
        if (chance(&builder->random, 50))
            emit_export(builder, choices.results[i]);
        else
            publish_result(builder, choices.results[i]);
    }
}

static void add_unreachable(Builder *builder) {
    uint32_t dead = new_block(builder);
    uint32_t next = new_block(builder);
    jump(builder, next);
    add_half_weight_arm(builder, dead, (Operand){0});
    continue_in(builder, next);
}

// Exec changes twice within a block, and may be zero in between.
static void add_masked_run(Builder *builder) {
    bool opaque = chance(&builder->random, 50);
    Kind narrowing = {INSTR_WALL | (opaque ? 0 : INSTR_NARROWS_EXEC), UNIT_SALU};
    Operand condition = some_condition(builder);
    Operand saved = fresh(builder, MASK, 2);
    EMIT(builder, narrowing, "S_AND_SAVEEXEC_B64", def(saved), def(builder->exec),
         def(builder->scc), condition, builder->exec);
    builder->divergence++;
    uint32_t mark = builder->scope.count;
    publish(builder, VECTOR, add_vector_load(builder, 1));
    add_invariant_load(builder);
    publish(builder, MASK, add_compare(builder));
    close_scope(builder, mark);
    builder->divergence--;
    if (opaque)
        EMIT(builder, OPAQUE, "S_MOV_B64", def(builder->exec), saved);
    else
        restore(builder, saved);
}

void add_branching(Builder *builder) {
    static const Choice choices[] = {
        {add_if, 8},
        {add_if_else, 8},
        {add_switch, 8},
        {add_late_consumer, 4},
        {add_partly_undefined, 4},
        {add_chosen_copies, 4},
        {add_masked_run, 2},
        {add_unreachable, 1},
    };
    add_one_of(builder, choices, COUNT_OF(choices));
}
