#include "statements.h"

static unsigned some_width(Builder *builder) {
    static const unsigned widths[] = {1, 1, 1, 1, 1, 1, 2, 2, 2, 4};
    return widths[below(&builder->random, COUNT_OF(widths))];
}

static Sort vector_or_scalar(Builder *builder, uint32_t vector_percent) {
    return chance(&builder->random, vector_percent) ? VECTOR : SCALAR;
}

static Operand vector_source(Builder *builder) {
    Sort sort = vector_or_scalar(builder, 70);
    return pick(builder, sort, chance(&builder->random, 15) ? 2 : 1);
}

static void emit_vector_op(Builder *builder, Operand result) {
    static const char *const names[] = {"V_ADD", "V_MUL", "V_LSHL", "V_FMA"};
    Random *random = &builder->random;
    Operand operands[5] = {result};
    size_t count = 1;
    for (uint32_t sources = between(random, 1, 3); sources; sources--)
        operands[count++] = vector_source(builder);
    if (chance(random, 20))
        operands[count++] = builder->mode;
    Instr *instr = emit(builder, VALU, names[below(random, COUNT_OF(names))], operands, count);
    if (chance(random, 10))
        instr->latency = instr->slots = 4;
}

static void emit_scalar_op(Builder *builder, Operand result) {
    Operand a = pick(builder, SCALAR, chance(&builder->random, 15) ? 2 : 1);
    Operand b = chance(&builder->random, 50) ? a : pick(builder, SCALAR, 1);
    if (chance(&builder->random, 35))
        EMIT(builder, SALU, "S_MUL", result, a, b);
    else
        EMIT(builder, SALU, "S_ADD", result, def(builder->scc), a, b);
}

static void emit_op(Builder *builder, Sort sort, Operand result) {
    (sort == VECTOR ? emit_vector_op : emit_scalar_op)(builder, result);
}

static void emit_constant(Builder *builder, Sort sort, Operand result) {
    EMIT(builder, sort == VECTOR ? VALU : SALU, sort == VECTOR ? "V_MOV" : "S_MOV", result);
}

static void emit_some_copy(Builder *builder, Sort sort, Operand result) {
    Sort from = sort == VECTOR ? vector_or_scalar(builder, 50) : SCALAR;
    emit_copy(builder, result, pick(builder, from, (unsigned)count_words(result.lanes)));
}

static void emit_any(Builder *builder, Sort sort, Operand result) {
    static void (*const emitters[])(Builder *, Sort, Operand) = {emit_op, emit_op, emit_constant,
                                                                 emit_some_copy};
    emitters[below(&builder->random, COUNT_OF(emitters))](builder, sort, result);
}

static void add_made_by(Builder *builder, void (*emitter)(Builder *, Sort, Operand)) {
    Sort sort = vector_or_scalar(builder, 70);
    Operand result = fresh(builder, sort, some_width(builder));
    emitter(builder, sort, def(result));
    publish(builder, sort, result);
}

static void add_op(Builder *builder) {
    add_made_by(builder, emit_op);
}

static void add_constant(Builder *builder) {
    add_made_by(builder, emit_constant);
}

static void add_copy(Builder *builder) {
    add_made_by(builder, emit_some_copy);
}

// Each link reads only the one before it, so the whole chain can be made again.
static void add_chain(Builder *builder) {
    Sort sort = vector_or_scalar(builder, 50);
    Operand link = pick(builder, sort, 1);
    for (uint32_t left = between(&builder->random, 1, 3); left; left--) {
        sort = sort == VECTOR ? VECTOR : vector_or_scalar(builder, 50);
        Operand next = fresh(builder, sort, 1);
        if (chance(&builder->random, 15)) {
            emit_copy(builder, def(next), link);
            link = next; // the link is coalesced with its result
        }
        if (sort == VECTOR)
            EMIT(builder, VALU, "V_ADD", def(next), link);
        else
            EMIT(builder, SALU, "S_ADD", def(next), def(builder->scc), link);
        link = next;
    }
    publish(builder, sort, link);
}

// Its words come in any order, and the first one may be in use before the others exist.
static void add_tuple(Builder *builder) {
    Random *random = &builder->random;
    Sort sort = vector_or_scalar(builder, 65);
    unsigned words = chance(random, 70) ? 2 : 4;
    unsigned start = below(random, words);
    bool constant = chance(random, 40);
    Operand tuple = fresh(builder, sort, words);
    Operand first = words_of(tuple, start, 1);
    (constant ? emit_constant : emit_any)(builder, sort, first_def(first));
    if (chance(random, 25)) {
        publish(builder, sort, first);
        add_op(builder);
    }
    for (unsigned i = 1; i < words; i++) {
        Operand word = def(words_of(tuple, (start + i) % words, 1));
        if (chance(random, 20))
            emit_copy(builder, word, first);
        else
            (constant ? emit_constant : emit_any)(builder, sort, word);
    }
    publish(builder, sort, tuple);
}

static void emit_wide_add(Builder *builder, Sort sort, Operand sum, Operand a, unsigned flags) {
    Operand b = pick(builder, sort == VECTOR ? vector_or_scalar(builder, 50) : SCALAR, 2);
    Operand low = with(def(words_of(sum, 0, 1)), flags);
    Operand high = def(words_of(sum, 1, 1));
    if (sort == SCALAR) {
        Operand scc = builder->scc;
        EMIT(builder, SALU, "S_ADD_U32", low, def(scc), words_of(a, 0, 1), words_of(b, 0, 1));
        EMIT(builder, SALU, "S_ADDC_U32", high, def(scc), words_of(a, 1, 1), words_of(b, 1, 1),
             scc);
        return;
    }
    bool in_vcc = chance(&builder->random, 20);
    Operand carry = in_vcc ? builder->vcc : fresh(builder, MASK, 2);
    Operand carry_out = in_vcc ? builder->vcc : fresh(builder, MASK, 2);
    EMIT(builder, VALU, "V_ADD_CO", low, def(carry), words_of(a, 0, 1), words_of(b, 0, 1));
    if (chance(&builder->random, 25))
        add_op(builder);
    EMIT(builder, VALU, "V_ADDC", high, def(carry_out), words_of(a, 1, 1), words_of(b, 1, 1),
         with(carry, OPERAND_THREAD_MASK));
    if (!in_vcc && chance(&builder->random, 15))
        publish(builder, MASK, carry_out);
}

static void add_carry_pair(Builder *builder) {
    Sort sort = vector_or_scalar(builder, 60);
    Operand sum = fresh(builder, sort, 2);
    emit_wide_add(builder, sort, sum, pick(builder, sort, 2), OPERAND_UNDEF);
    publish(builder, sort, sum);
}

static void add_halves(Builder *builder) {
    Operand word = fresh(builder, VECTOR, 1);
    unsigned first = below(&builder->random, 2);
    Operand source = half_of(pick(builder, VECTOR, 1), first);
    EMIT(builder, VALU, "V_CVT_F16", first_def(half_of(word, first)), source);
    source = chance(&builder->random, 30) ? half_of(word, first) : pick(builder, VECTOR, 1);
    EMIT(builder, VALU, "V_CVT_F16", def(half_of(word, !first)), source);
    publish(builder, VECTOR, word);
}

static void add_half_undefined_read(Builder *builder) {
    Operand pair = fresh(builder, VECTOR, 2);
    Operand result = fresh(builder, VECTOR, 2);
    emit_any(builder, VECTOR, first_def(words_of(pair, 0, 1)));
    if (chance(&builder->random, 70)) {
        EMIT(builder, VALU, "V_PK_LOW", def(result), pair);
    } else {
        Operand nothing = with(fresh(builder, VECTOR, 1), OPERAND_UNDEF);
        EMIT(builder, VALU, "V_PK_LOW", def(result), pair, nothing);
    }
    publish(builder, VECTOR, result);
}

static void emit_tied(Builder *builder, Operand sum) {
    Operand factor = vector_source(builder);
    EMIT(builder, VALU, "V_FMAC", def(sum), factor, with(sum, OPERAND_TIED));
}

static void add_tied(Builder *builder) {
    Operand sum = fresh(builder, VECTOR, some_width(builder));
    emit_any(builder, VECTOR, def(sum));
    if (chance(&builder->random, 30)) {
        Operand earlier = fresh(builder, VECTOR, 1);
        EMIT(builder, VALU, "V_ADD", def(earlier), sum);
        publish(builder, VECTOR, earlier);
    }
    emit_tied(builder, sum);
    publish(builder, VECTOR, sum);
}

static void add_early_clobber(Builder *builder) {
    Operand product = fresh(builder, VECTOR, 2);
    Operand carry = fresh(builder, MASK, 2);
    Operand source = vector_source(builder);
    EMIT(builder, VALU, "V_MAD_U64", with(def(product), OPERAND_EARLY_CLOBBER), def(carry), source);
    publish(builder, VECTOR, product);
}

Operand add_compare(Builder *builder) {
    Operand mask = fresh(builder, MASK, 2);
    Operand a = pick(builder, VECTOR, 1);
    Operand b = vector_source(builder);
    EMIT(builder, VALU, "V_CMP", def(mask), a, b);
    return mask;
}

static void add_mask(Builder *builder) {
    publish(builder, MASK, add_compare(builder));
}

static void add_mask_logic(Builder *builder) {
    static const char *const names[] = {"S_AND_B64", "S_OR_B64", "S_XOR_B64"};
    Operand mask = fresh(builder, MASK, 2);
    Operand a = pick(builder, MASK, 2);
    Operand b = chance(&builder->random, 30) ? builder->exec : pick(builder, MASK, 2);
    const char *name = names[below(&builder->random, COUNT_OF(names))];
    EMIT(builder, SALU, name, def(mask), def(builder->scc), a, b);
    publish(builder, MASK, mask);
}

static void add_select(Builder *builder) {
    Operand result = fresh(builder, VECTOR, 1);
    Operand a = pick(builder, VECTOR, 1);
    Operand b = pick(builder, VECTOR, 1);
    Operand mask = pick(builder, MASK, 2);
    if (chance(&builder->random, 15)) {
        EMIT(builder, VALU, "V_CMP", def(builder->vcc), a);
        add_op(builder);
        mask = builder->vcc;
    }
    EMIT(builder, VALU, "V_CNDMASK", def(result), a, b, with(mask, OPERAND_THREAD_MASK));
    publish(builder, VECTOR, result);
}

// Reads all of a mask, the inactive threads' bits too.
static void add_ballot(Builder *builder) {
    Sort sort = vector_or_scalar(builder, 40);
    Operand count = fresh(builder, sort, 1);
    Operand mask = chance(&builder->random, 20) ? builder->exec : pick(builder, MASK, 2);
    if (sort == VECTOR)
        EMIT(builder, VALU, "V_MBCNT", def(count), mask);
    else
        EMIT(builder, SALU, "S_BCNT", def(count), def(builder->scc), mask);
    publish(builder, sort, count);
}

// Without a compare of its own it reads whatever scc holds, which keeps scc live from far away.
static void add_scalar_select(Builder *builder) {
    Operand result = fresh(builder, SCALAR, 1);
    Operand source = pick(builder, SCALAR, 1);
    if (chance(&builder->random, 50))
        EMIT(builder, SALU, "S_CMP", def(builder->scc), source);
    if (chance(&builder->random, 50)) {
        Operand between = fresh(builder, VECTOR, 1);
        emit_vector_op(builder, def(between));
        publish(builder, VECTOR, between);
    }
    EMIT(builder, SALU, "S_CSELECT", def(result), source, builder->scc);
    publish(builder, SCALAR, result);
}

void merge_mask(Builder *builder, Operand mask, Operand bits) {
    Operand kept = fresh(builder, MASK, 2);
    Operand taken = fresh(builder, MASK, 2);
    EMIT(builder, SALU, "S_ANDN2_B64", def(kept), def(builder->scc), mask, builder->exec);
    emit_masking_and(builder, taken, builder->exec, bits);
    EMIT(builder, SALU, "S_OR_B64", def(mask), def(builder->scc), kept, taken);
}

void add_variable(Builder *builder) {
    Sort sort = chance(&builder->random, 10) ? MASK : vector_or_scalar(builder, 65);
    Operand variable = fresh(builder, sort, sort == MASK ? 2 : some_width(builder));
    if (sort == MASK)
        emit_immediate(builder, variable, 0);
    else
        emit_any(builder, sort, def(variable));
    publish_variable(builder, sort, variable);
}

static bool is_variable(const Value *value) {
    return value->variable;
}

void add_assignment(Builder *builder) {
    Random *random = &builder->random;
    const Value *found = find_value(builder, is_variable);
    if (!found) {
        add_variable(builder);
        return;
    }
    Sort sort = found->sort;
    Operand target = found->whole;
    unsigned words = (unsigned)count_words(target.lanes);
    if (sort == MASK) {
        merge_mask(builder, target, add_compare(builder));
    } else if (words == 2 && chance(random, 30)) {
        emit_wide_add(builder, sort, target, target, 0);
    } else if (words == 2 && chance(random, 20)) {
        // The old value is read first and is then dead, so the first part is written `undef`.
        Operand old = fresh(builder, sort, 2);
        emit_copy(builder, def(old), target);
        emit_copy(builder, first_def(words_of(target, 0, 1)), words_of(old, 1, 1));
        emit_constant(builder, sort, def(words_of(target, 1, 1)));
    } else if (sort == VECTOR && chance(random, 30)) {
        emit_tied(builder, target);
    } else if (sort == VECTOR && chance(random, 10)) {
        emit_vector_op(builder, def(half_of(target, below(random, 2 * words))));
    } else {
        bool partial = chance(random, 50);
        emit_any(builder, sort, def(partial ? words_of(target, below(random, words), 1) : target));
    }
}

void add_invariant(Builder *builder) {
    static const Choice choices[] = {
        {add_constant, 6}, {add_chain, 5},      {add_op, 3},
        {add_copy, 3},     {add_tuple, 3},      {add_invariant_load, 3},
        {add_mask, 2},     {add_carry_pair, 3}, {add_arithmetic, 3},
    };
    add_one_of(builder, choices, COUNT_OF(choices));
}

void add_arithmetic(Builder *builder) {
    static const Choice choices[] = {
        {add_op, 20},
        {add_constant, 2},
        {add_copy, 3},
        {add_tuple, 3},
        {add_carry_pair, 3},
        {add_halves, 1},
        {add_half_undefined_read, 2},
        {add_tied, 2},
        {add_early_clobber, 1},
        {add_mask, 2},
        {add_mask_logic, 1},
        {add_select, 4},
        {add_ballot, 2},
        {add_scalar_select, 2},
        {add_variable, 1},
        {add_assignment, 8},
    };
    add_one_of(builder, choices, COUNT_OF(choices));
}
