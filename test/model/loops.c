#include "control.h"
#include "statements.h"

enum { MAX_LOOPS = 3, LOOP_WEIGHT = 8 };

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

// It has no preheader and no exit block of its own: the guard's two edges serve as those.
static void add_guarded_loop(Builder *builder) {
    Operand counter = prepare_loop(builder, SCALAR);
    uint32_t header = new_block(builder);
    uint32_t join = new_block(builder);
    bool divergent = chance(&builder->random, 50);
    Operand saved = {0};
    if (divergent) {
        saved = narrow(builder, some_condition(builder), true, header, join);
    } else {
        branch_uniformly(builder, join);
        jump(builder, header);
    }
    enter(builder, header);
    builder->divergence += divergent;
    uint32_t mark = builder->scope.count;
    add_loop_body(builder);
    close_scope(builder, mark);
    builder->divergence -= divergent;
    count_down(builder, counter, "S_CBRANCH_SCC1", header);
    jump(builder, join);
    leave_loop(builder, join);
    if (divergent)
        restore(builder, saved);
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
        emit_masking_and(builder, early, builder->exec, condition);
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
    // The lowering cannot tell these two writes of exec from a branch's, but knows the last for
    // opaque.
    uint32_t narrows = chance(&builder->random, 70) ? INSTR_NARROWS_EXEC : 0;
    EMIT(builder, ((Kind){INSTR_WALL | narrows, UNIT_SALU}), "S_AND_SAVEEXEC_B64", def(waiting),
         def(exec), def(builder->scc), same, exec);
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
    EMIT(builder, BRANCH, "S_XOR_B64_term", def(exec), def(builder->scc), exec, waiting)->flags |=
        narrows;
    branch(builder, "S_CBRANCH_EXECNZ", exec, header);

    jump(builder, exit);
    leave_loop(builder, exit);
    if (chance(&builder->random, 50)) {
        EMIT(builder, OPAQUE, "S_MOV_B64", def(exec), saved);
    } else { // as GlobalISel has it
        EMIT(builder, BRANCH, "S_MOV_B64_term", def(exec), saved);
        continue_in(builder, new_block(builder));
    }
    publish(builder, VECTOR, result);
}

void add_loop(Builder *builder) {
    static const Choice choices[] = {{add_uniform_loop, 10},
                                     {add_divergent_loop, 10},
                                     {add_guarded_loop, 3},
                                     {add_waterfall, 2},
                                     {add_irreducible_loop, 1}};
    if (builder->loops < MAX_LOOPS)
        add_one_of(builder, choices, COUNT_OF(choices));
}
