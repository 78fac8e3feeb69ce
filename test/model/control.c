#include "control.h"

#include "statements.h"

enum { MAX_DEPTH = 4, MAX_LOOPS = 3, LOOP_WEIGHT = 8 };

#define NARROW ((Kind){INSTR_WALL | INSTR_TERMINATOR | INSTR_NARROWS_EXEC, UNIT_SALU})
#define RESTORE ((Kind){INSTR_WALL | INSTR_RESTORES_EXEC, UNIT_SALU})
#define OPAQUE ((Kind){INSTR_WALL, UNIT_SALU})

static void add_statements(Builder *builder, uint32_t least, uint32_t most);

// Blocks are laid out as they are made, so a join often lies ahead of its arms, as in LLVM.
static uint32_t new_block(Builder *builder) {
    return add_block(builder->function, 1);
}

static void enter(Builder *builder, uint32_t block) {
    builder->block = block;
    builder->function->blocks.items[block].frequency = builder->frequency;
}

static void branch(Builder *builder, const char *name, Operand condition, uint32_t target) {
    EMIT(builder, BRANCH, name, condition)->target = target;
    add_edge(builder->function, builder->block, target);
}

static void jump(Builder *builder, uint32_t target) {
    if (target != builder->block + 1 || chance(&builder->random, 50))
        emit(builder, BRANCH, "S_BRANCH", NULL, 0)->target = target;
    add_edge(builder->function, builder->block, target);
}

static void continue_in(Builder *builder, uint32_t block) {
    jump(builder, block);
    enter(builder, block);
}

static void branch_uniformly(Builder *builder, uint32_t target) {
    Operand source = pick(builder, SCALAR, 1);
    EMIT(builder, SALU, "S_CMP", def(builder->scc), source);
    if (chance(&builder->random, 15)) {
        Operand mask = pick(builder, MASK, 2);
        EMIT(builder, SALU, "S_AND_B64", def(builder->vcc), def(builder->scc), builder->exec, mask);
        branch(builder, "S_CBRANCH_VCCNZ", builder->vcc, target);
    } else {
        branch(builder, "S_CBRANCH_SCC1", builder->scc, target);
    }
}

// Statements whose values stay inside. If `result` has lanes, they are defined at the end.
static void add_arm(Builder *builder, Operand result) {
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

static Operand some_condition(Builder *builder) {
    return chance(&builder->random, 30) ? pick(builder, MASK, 2) : add_compare(builder);
}

// Ends the block. Returns the threads to switch on again: all, or just those that were left out.
static Operand narrow(Builder *builder, Operand condition, bool keep_all, uint32_t arm,
                      uint32_t join) {
    Operand saved = fresh(builder, MASK, 2);
    Operand taken = fresh(builder, MASK, 2);
    emit_copy(builder, def(saved), builder->exec);
    EMIT(builder, SALU, "S_AND_B64", def(taken), def(builder->scc), saved, condition);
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

static void restore(Builder *builder, Operand saved) {
    for (int copies = 0; copies < 2 && chance(&builder->random, 15); copies++) {
        Operand copy = fresh(builder, MASK, 2);
        emit_copy(builder, def(copy), saved);
        saved = copy;
    }
    EMIT(builder, RESTORE, "S_OR_B64", def(builder->exec), def(builder->scc), builder->exec, saved);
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

// A value for one path alone, which LLVM ends on the other. `derived` is made from it beforehand,
// and so tempts a pass to read it where it is gone.
static Operand add_short_lived(Builder *builder) {
    Operand value = add_vector_load(builder, 1);
    Operand derived = fresh(builder, VECTOR, 1);
    EMIT(builder, VALU, "V_ADD", def(derived), value);
    publish(builder, VECTOR, derived);
    return value;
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

static void add_unreachable(Builder *builder) {
    uint32_t dead = new_block(builder);
    uint32_t next = new_block(builder);
    jump(builder, next);
    add_half_weight_arm(builder, dead, (Operand){0});
    continue_in(builder, next);
}

// Fills the preheader, and returns the counter.
static Operand prepare_loop(Builder *builder, Sort counter_sort) {
    Random *random = &builder->random;
    for (uint32_t count = between(random, builder->loops ? 0 : 2, 6); count; count--)
        add_invariant(builder);
    for (uint32_t count = below(random, 3); count; count--)
        add_variable(builder);
    Operand counter = fresh(builder, counter_sort, 1);
    Operand source = pick(builder, counter_sort, 1);
    if (counter_sort == VECTOR)
        EMIT(builder, VALU, "V_TRIPS", def(counter), source);
    else
        EMIT(builder, SALU, "S_TRIPS", def(counter), source);
    builder->loops++;
    builder->frequency *= LOOP_WEIGHT;
    return counter;
}

static void leave_loop(Builder *builder, uint32_t exit) {
    builder->loops--;
    builder->frequency /= LOOP_WEIGHT;
    enter(builder, exit);
}

static void add_loop_body(Builder *builder) {
    add_statements(builder, 2, 5);
    add_assignment(builder);
}

static void count_down(Builder *builder, Operand counter, const char *test, uint32_t target) {
    EMIT(builder, SALU, "S_DEC", def(counter), def(builder->scc), counter);
    branch(builder, test, builder->scc, target);
}

static void add_uniform_loop(Builder *builder) {
    Operand counter = prepare_loop(builder, SCALAR);
    uint32_t header = new_block(builder);
    uint32_t exit = new_block(builder);
    continue_in(builder, header);
    uint32_t mark = builder->scope.count;
    add_loop_body(builder);
    if (chance(&builder->random, 60))
        close_scope(builder, mark);
    if (chance(&builder->random, 65)) {
        count_down(builder, counter, "S_CBRANCH_SCC1", header);
        jump(builder, exit);
        leave_loop(builder, exit);
        return;
    }
    // The test is in the middle, and is followed by a break or by a second back edge.
    count_down(builder, counter, "S_CBRANCH_SCC0", exit);
    mark = builder->scope.count;
    continue_in(builder, new_block(builder));
    add_statements(builder, 0, 2);
    branch_uniformly(builder, chance(&builder->random, 50) ? exit : header);
    continue_in(builder, new_block(builder));
    add_statements(builder, 0, 2);
    close_scope(builder, mark);
    jump(builder, header);
    leave_loop(builder, exit);
}

static void add_irreducible_loop(Builder *builder) {
    Operand counter = prepare_loop(builder, SCALAR);
    uint32_t first = new_block(builder);
    uint32_t second = new_block(builder);
    uint32_t exit = new_block(builder);
    branch_uniformly(builder, second);
    continue_in(builder, first);
    add_arm(builder, (Operand){0});
    continue_in(builder, second);
    add_loop_body(builder);
    count_down(builder, counter, "S_CBRANCH_SCC1", first);
    jump(builder, exit);
    leave_loop(builder, exit);
}

// A mask from the last turn says nothing of the threads that left earlier.
static void forget_masks(Builder *builder, uint32_t mark) {
    uint32_t kept = mark;
    for (uint32_t i = mark; i < builder->scope.count; i++) {
        if (builder->scope.items[i].sort != MASK)
            builder->scope.items[kept++] = builder->scope.items[i];
    }
    builder->scope.count = kept;
}

// Each thread keeps what it made of a scalar in its own last turn.
static void add_read_of_changing_scalar(Builder *builder, Operand scalar) {
    Operand seen = fresh(builder, VECTOR, 1);
    EMIT(builder, SALU, "S_ADD", def(scalar), def(builder->scc), scalar);
    if (chance(&builder->random, 50))
        emit_copy(builder, def(seen), scalar);
    else
        EMIT(builder, VALU, "V_ADD", def(seen), scalar);
    publish(builder, VECTOR, seen);
}

static void break_when_done(Builder *builder, Operand counter, Operand left, uint32_t header) {
    Operand scc = def(builder->scc);
    Operand done = fresh(builder, MASK, 2);
    if (chance(&builder->random, 30)) {
        Operand early = fresh(builder, MASK, 2);
        Operand condition = some_condition(builder);
        EMIT(builder, SALU, "S_AND_B64", def(early), scc, builder->exec, condition);
        EMIT(builder, SALU, "S_OR_B64", def(left), scc, early, left);
    }
    EMIT(builder, VALU, "V_DEC", def(counter), counter);
    EMIT(builder, VALU, "V_CMP_ZERO", def(done), counter);
    EMIT(builder, SALU, "S_OR_B64", def(left), scc, done, left);
    EMIT(builder, NARROW, "S_ANDN2_B64_term", def(builder->exec), scc, builder->exec, left);
    branch(builder, "S_CBRANCH_EXECNZ", builder->exec, header);
}

static void add_divergent_loop(Builder *builder) {
    Operand counter = prepare_loop(builder, VECTOR);
    Operand left = fresh(builder, MASK, 2);
    Operand scalar = fresh(builder, SCALAR, 1);
    Operand last_test = chance(&builder->random, 20) ? fresh(builder, MASK, 2) : (Operand){0};
    emit_immediate(builder, left, 0);
    emit_immediate(builder, scalar, 1);
    if (last_test.lanes)
        emit_undefined(builder, last_test);
    uint32_t header = new_block(builder);
    uint32_t exit = new_block(builder);
    continue_in(builder, header);

    builder->divergence++;
    uint32_t mark = builder->scope.count;
    add_loop_body(builder);
    if (chance(&builder->random, 50))
        close_scope(builder, mark);
    if (chance(&builder->random, 60))
        add_read_of_changing_scalar(builder, scalar);
    if (last_test.lanes)
        merge_mask(builder, last_test, add_compare(builder));
    break_when_done(builder, counter, left, header);
    forget_masks(builder, mark);
    builder->divergence--;

    jump(builder, exit);
    leave_loop(builder, exit);
    restore(builder, left);
    if (last_test.lanes)
        emit_export(builder, with(last_test, OPERAND_THREAD_MASK));
}

// Each turn serves the threads that agree with the first active one.
static void add_waterfall(Builder *builder) {
    Operand index = prepare_loop(builder, VECTOR);
    Operand data = add_short_lived(builder);
    Operand saved = fresh(builder, MASK, 2);
    emit_copy(builder, def(saved), builder->exec);
    uint32_t header = new_block(builder);
    uint32_t body = new_block(builder);
    uint32_t exit = new_block(builder);
    continue_in(builder, header);

    Operand exec = builder->exec;
    Operand first = fresh(builder, SCALAR, 1);
    Operand same = fresh(builder, MASK, 2);
    Operand waiting = fresh(builder, MASK, 2);
    Kind across = {INSTR_PER_THREAD | INSTR_CROSS_THREAD, UNIT_VALU};
    EMIT(builder, across, "V_READFIRSTLANE", def(first), index);
    EMIT(builder, VALU, "V_CMP_EQ", def(same), first, index);
    EMIT(builder, OPAQUE, "S_AND_SAVEEXEC_B64", def(waiting), def(exec), def(builder->scc), same,
         exec);
    continue_in(builder, body);

    builder->divergence++;
    uint32_t mark = builder->scope.count;
    Operand result = fresh(builder, VECTOR, 1);
    Operand offset = pick(builder, VECTOR, 1);
    EMIT(builder, VALU, "V_INDEXED", def(result), first, data, offset);
    if (chance(&builder->random, 50))
        emit_undefined(builder, data);
    if (chance(&builder->random, 50))
        add_effect(builder);
    close_scope(builder, mark);
    builder->divergence--;
    EMIT(builder, BRANCH, "S_XOR_B64_term", def(exec), def(builder->scc), exec, waiting);
    branch(builder, "S_CBRANCH_EXECNZ", exec, header);

    jump(builder, exit);
    leave_loop(builder, exit);
    EMIT(builder, OPAQUE, "S_MOV_B64", def(exec), saved);
    publish(builder, VECTOR, result);
}

static void add_loop(Builder *builder) {
    static const Choice choices[] = {{add_uniform_loop, 10},
                                     {add_divergent_loop, 10},
                                     {add_waterfall, 2},
                                     {add_irreducible_loop, 1}};
    if (builder->loops < MAX_LOOPS)
        add_one_of(builder, choices, COUNT_OF(choices));
}

static void add_construct(Builder *builder) {
    static const Choice choices[] = {
        {add_loop, 16},         {add_if, 8},
        {add_if_else, 8},       {add_switch, 8},
        {add_late_consumer, 4}, {add_partly_undefined, 4},
        {add_unreachable, 1},
    };
    builder->depth++;
    add_one_of(builder, choices, COUNT_OF(choices));
    builder->depth--;
}

static void add_statements(Builder *builder, uint32_t least, uint32_t most) {
    for (uint32_t count = between(&builder->random, least, most); count; count--) {
        if (builder->budget > 0 && builder->depth < MAX_DEPTH && chance(&builder->random, 22))
            add_construct(builder);
        else if (chance(&builder->random, 35))
            add_effect(builder);
        else
            add_arithmetic(builder);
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
