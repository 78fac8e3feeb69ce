#include "common/tool.h"
#include "generator/statements.h"

#include <stdlib.h>
#include <string.h>

static void emit_statements(Builder *b, void *instructions) {
    statements(b, *(unsigned *)instructions);
}

Body plain_body(unsigned *instructions) {
    return (Body){emit_statements, instructions};
}

typedef struct {
    State state;
    unsigned block;
} Edge;

static Edge edge_from_here(const Builder *b) {
    return (Edge){b->state, b->block};
}

static void join(Builder *b, unsigned block, const Edge *one, const Edge *other) {
    start_block(b, block);
    b->state = one->state;
    for (unsigned i = 0; i < b->variable_count + b->hidden_variables; i++) {
        const Value *first = &one->state.values[i], *second = &other->state.values[i];
        if (strcmp(first->text, second->text) != 0)
            b->state.values[i] =
                emit(b, first->type, "phi %s [%s, %%b%u], [%s, %%b%u]", type_of(*first),
                     first->text, one->block, second->text, other->block);
    }
}

void emit_if(Builder *b, Value test, bool uniform, Body then, Body otherwise) {
    const Body bodies[] = {then, otherwise};
    unsigned end = new_block(b), arms[] = {new_block(b), end};
    if (otherwise.emit)
        arms[1] = new_block(b);
    emit_void(b, "br i1 %s, label %%b%u, label %%b%u", test.text, arms[0], arms[1]);
    Edge edges[] = {edge_from_here(b), edge_from_here(b)};
    bool was_divergent = b->divergent;
    b->divergent |= !uniform;
    for (int i = 0; i < 2 && bodies[i].emit; i++) {
        start_block(b, arms[i]);
        b->state = edges[i].state;
        bodies[i].emit(b, bodies[i].context);
        emit_void(b, "br label %%b%u", end);
        edges[i] = edge_from_here(b);
    }
    b->divergent = was_divergent;
    join(b, end, &edges[0], &edges[1]);
}

// Leaves the loop in its middle, at times. Returns whether it may.
static bool emit_break(Builder *b, bool uniform, unsigned exit, Edge *edge) {
    if (!chance(&b->random, 20))
        return false;
    Value test = condition(b, uniform);
    unsigned rest = new_block(b);
    emit_void(b, "br i1 %s, label %%b%u, label %%b%u", test.text, exit, rest);
    *edge = edge_from_here(b);
    start_block(b, rest);
    update(b);
    return true;
}

void emit_loop(Builder *b, uint64_t carried, bool uniform, Body body) {
    Value trips = named(I32, b->loop_depth < 2 ? "%%n" : "2");
    if (!uniform)
        trips = with_constant(b, "and",
                              binary(b, "xor", operand(b, I32, false), named(I32, "%%item")), 3);
    unsigned entry = b->block, header = new_block(b), exit = new_block(b);
    emit_void(b, "br label %%b%u", header);
    start_block(b, header);
    // The phis come first, but their operands are known last.
    const Builder outside = *b;
    char *text;
    size_t size;
    if (!(b->out = open_memstream(&text, &size)))
        tool_fail("out of memory");
    b->divergent |= !uniform, b->loop_depth++;
    b->writable &= carried & ~(b->divergent ? b->uniform : 0);
    for (unsigned i = 0; i < b->variable_count + b->hidden_variables; i++) {
        if (b->writable >> i & 1)
            b->state.values[i] = named(b->state.values[i].type, "%%l%u.%u", header, i);
    }
    b->counter = named(I32, "%%i%u", header);
    body.emit(b, body.context);
    Edge early;
    bool breaks = emit_break(b, uniform, exit, &early);
    Value next = with_constant(b, "add", b->counter, 1);
    Value again = emit(b, I1, "icmp ult i32 %s, %s", next.text, trips.text);
    emit_void(b, "br i1 %s, label %%b%u, label %%b%u", again.text, header, exit);
    fclose(b->out);

    b->out = outside.out;
    fprintf(b->out, "  %s = phi i32 [0, %%b%u], [%s, %%b%u]\n", b->counter.text, entry, next.text,
            b->block);
    for (unsigned i = 0; i < b->variable_count + b->hidden_variables; i++) {
        if (b->writable >> i & 1)
            fprintf(b->out, "  %%l%u.%u = phi %s [%s, %%b%u], [%s, %%b%u]\n", header, i,
                    type_of(b->state.values[i]), outside.state.values[i].text, entry,
                    b->state.values[i].text, b->block);
    }
    fputs(text, b->out);
    free(text);
    Edge late = edge_from_here(b);
    join(b, exit, &late, breaks ? &early : &late);
    Value counter = b->counter;
    b->divergent = outside.divergent, b->loop_depth--;
    b->writable = outside.writable, b->counter = outside.counter;
    if (chance(&b->random, 40)) // a scalar, of which each lane may have seen another last value
        consume(b, with_constant(b, "mul", counter, 77));
}

uint64_t some_variables(Builder *b, unsigned percent) {
    uint64_t mask = 1ull << writable_variable(b);
    for (unsigned i = 0; i < b->variable_count; i++)
        mask |= (uint64_t)chance(&b->random, percent) << i;
    return mask;
}

void branch(Builder *b, unsigned instructions) {
    bool uniform = chance(&b->random, 45), both = chance(&b->random, 50);
    Value test = condition(b, uniform);
    instructions /= 1 + both;
    emit_if(b, test, uniform, plain_body(&instructions),
            both ? plain_body(&instructions) : (Body){0});
}

void loop(Builder *b, unsigned instructions) {
    uint64_t carried = some_variables(b, between(&b->random, 20, 80));
    emit_loop(b, carried, chance(&b->random, 65), plain_body(&instructions));
}

// Most words of a wide scalar load are dead, but still in flight where a long jump needs a pair.
void load_across_branch(Builder *b, unsigned instructions) {
    Value pointer = address(b, "%table", CONSTANT, input_offset(b, true));
    Value words = emit(b, OTHER, "load <16 x i32>, ptr addrspace(4) %s, align 16", pointer.text);
    Value test = emit(b, I1, "icmp ult i32 %%item, %u", below(&b->random, 64));
    emit_if(b, test, false, plain_body(&instructions), (Body){0});
    for (unsigned i = 0; i < 16; i += 15)
        consume(b, emit(b, I32, "extractelement <16 x i32> %s, i32 %u", words.text, i));
}
