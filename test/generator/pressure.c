// The shapes that Spillway's transformations look for. Most make values, keep them waiting through
// other statements, and then use them.
#include "generator/statements.h"

enum { MOST = 24 };

typedef struct {
    Value values[MOST];
    unsigned count, instructions;
} Group;

static Group new_group(Builder *b, unsigned least, unsigned instructions) {
    unsigned most = least + instructions / 4;
    return (Group){.count = between(&b->random, least, most < MOST ? most : MOST),
                   .instructions = instructions};
}

static void consume_all(Builder *b, void *context) {
    const Group *group = context;
    for (unsigned i = 0; i < group->count; i++)
        consume(b, group->values[i]);
}

static void work_then_consume(Builder *b, void *context) {
    statements(b, ((Group *)context)->instructions / 2);
    consume_all(b, context);
}

static void consume_in_loop(Builder *b, Group *group) {
    uint64_t carried = some_variables(b, 60);
    emit_loop(b, carried, chance(&b->random, 75), (Body){work_then_consume, group});
}

// A first use keeps LLVM from sinking the values itself.
static void use_twice(Builder *b, Group *group) {
    unsigned kind = below(&b->random, 10);
    if (kind < 3) {
        consume_in_loop(b, group);
        return;
    }
    consume_all(b, group);
    if (kind < 8)
        loop(b, group->instructions);
    else
        statements(b, group->instructions);
    if (chance(&b->random, 25)) {
        bool uniform = chance(&b->random, 50);
        emit_if(b, condition(b, uniform), uniform, (Body){consume_all, group}, (Body){0});
    } else {
        consume_all(b, group);
    }
}

// Values that are cheap to make again: from one source, each from the one before, or by a load.
void waiting_values(Builder *b, unsigned instructions) {
    static const char *const opcodes[] = {"add", "xor", "mul"};
    static const Type kinds[] = {I32, I32, I32, I32, I64, F32, F32, F64, I16, V2F32, V2F16};
    Group group = new_group(b, 5, instructions);
    unsigned kind = below(&b->random, 10);
    bool uniform = chance(&b->random, 25);
    Type type = PICK(b, kinds);
    const char *opcode = types[type].floating ? "fadd" : PICK(b, opcodes);
    Value source = kind < 3 ? input_offset(b, uniform) : operand(b, type, uniform);
    Value step = operand(b, type, true);
    Space space = chance(&b->random, 40) ? CONSTANT : GLOBAL;
    if (kind < 3)
        source = address(b, space == CONSTANT ? "%table" : "%in", space, source);
    for (unsigned i = 0, stride = 8 << below(&b->random, 7); i < group.count; i++) {
        Value *value = &group.values[i];
        if (kind < 3)
            *value = load(b, types[type].floating ? I32 : type, space,
                          address(b, source.text, space, named(I32, "%u", i * stride)), "");
        else if (kind < 5)
            *value = source = binary(b, types[type].floating ? "fadd" : "add", source, step);
        else if (kind < 9)
            *value = binary(b, opcode, source, constant(b, type));
        else
            *value = expression(b, source, uniform);
    }
    use_twice(b, &group);
}

// Pairs of values that wait only to become one.
void late_consumers(Builder *b, unsigned instructions) {
    Group group = new_group(b, 8, instructions);
    for (unsigned i = 0; i < group.count; i++)
        group.values[i] =
            load(b, I32, GLOBAL, address(b, "%row", GLOBAL, named(I32, "%u", 4 * i)), "");
    use_own_memory(b);
    loop(b, instructions);
    for (unsigned i = 0; i + 1 < group.count; i += 2)
        consume(b, binary(b, "mul", group.values[i], group.values[i + 1]));
}

// A chain of matrix products, whose factors are loaded ahead of a branch.
void late_products(Builder *b, unsigned instructions) {
    const Target *target = b->module->target;
    if (!target->matrices && target->generation < 11) {
        late_consumers(b, instructions);
        return;
    }
    unsigned halves = target->generation == 11 ? 16 : 256 / target->wave_size;
    unsigned words = 256 / target->wave_size;
    Group group = new_group(b, 3, 12);
    for (unsigned i = 0; i < group.count; i++)
        group.values[i] = emit(b, OTHER, "load <%u x half>, ptr addrspace(1) %s, align 4", halves,
                               address(b, "%row", GLOBAL, named(I32, "%u", 32 * i)).text);
    store(b, GLOBAL, address(b, "%row", GLOBAL, named(I32, "4")), operand(b, I32, false));
    branch(b, instructions);
    Value sum = named(OTHER, "zeroinitializer");
    for (unsigned i = 1; i < group.count; i++)
        sum = emit(b, OTHER,
                   "call <%u x float> @llvm.amdgcn.%s(<%u x half> %s, <%u x half> %s, "
                   "<%u x float> %s%s)",
                   words, target->matrices ? "mfma.f32.16x16x16f16" : "wmma.f32.16x16x16.f16",
                   halves, group.values[i].text, halves, group.values[0].text, words, sum.text,
                   target->matrices ? ", i32 0, i32 0, i32 0" : "");
    for (unsigned i = 0; i < words; i += 3)
        consume(b, emit(b, F32, "extractelement <%u x float> %s, i32 %u", words, sum.text, i));
}

// LLVM merges the load of a field that never changes with that of a field which does.
void half_invariant_records(Builder *b, unsigned instructions) {
    enum { FIRST = 256, RECORD_BYTES = 32 };
    Group group = new_group(b, 6, instructions);
    Value counts[MOST];
    group.count &= ~1u;
    for (unsigned i = 0; i < group.count; i += 2) {
        Value key = address(b, "%row", GLOBAL, named(I32, "%u", FIRST + i / 2 * RECORD_BYTES));
        counts[i] = address(b, key.text, GLOBAL, named(I32, "8"));
        group.values[i] =
            emit(b, I64, "load i64, ptr addrspace(1) %s, align 16, !invariant.load !{}", key.text);
        group.values[i + 1] =
            emit(b, I32, "load i32, ptr addrspace(1) %s, align 8", counts[i].text);
    }
    for (unsigned i = 0; i < group.count; i += 2) {
        Value word = cast(b, "trunc", with_constant(b, "lshr", group.values[i], 7), I32);
        emit_void(b, "store i32 %s, ptr addrspace(1) %s, align 8", word.text, counts[i].text);
    }
    loop(b, instructions);
    consume_all(b, &group);
}

// A uniform branch whose sides only choose among a few values.
void uniform_choices(Builder *b, unsigned instructions) {
    Group group = new_group(b, 8, instructions);
    Value sources[4];
    for (unsigned i = 0; i < COUNT(sources); i++)
        sources[i] = binary(b, "add", operand(b, I32, false), named(I32, "%%item"));
    Value test = condition(b, true);
    unsigned head = b->block, arm = new_block(b), end = new_block(b);
    emit_void(b, "br i1 %s, label %%b%u, label %%b%u", test.text, arm, end);
    start_block(b, arm);
    store_result(b, sources[0]);
    emit_void(b, "br label %%b%u", end);
    start_block(b, end);
    for (unsigned i = 0; i < group.count; i++)
        group.values[i] = emit(b, I32, "phi i32 [%s, %%b%u], [%s, %%b%u]", sources[i % 4].text,
                               head, sources[(i + 1 + i / 4 % 3) % 4].text, arm);
    use_twice(b, &group);
}

// The same in every lane, but made by the vector unit.
void uniform_floats(Builder *b, unsigned instructions) {
    Group group = new_group(b, 6, instructions / 2);
    Value scale = operand(b, F32, true),
          first = address(b, "%table", CONSTANT, input_offset(b, true));
    bool divide = chance(&b->random, 25);
    for (unsigned i = 0; i < group.count; i++) {
        Value raw =
            load(b, F32, CONSTANT, address(b, first.text, CONSTANT, named(I32, "%u", 4 * i)), "");
        group.values[i] = binary(b, divide ? "fdiv" : "fmul", scale, raw);
    }
    consume_in_loop(b, &group);
}

// Pointers off one base that all move by one uniform step.
void row_addresses(Builder *b, unsigned instructions) {
    Group group = new_group(b, 8, instructions / 2);
    Value step = cast(b, "zext", input_offset(b, true), I64);
    Value starts = address(b, "%in", GLOBAL, input_offset(b, false));
    for (unsigned i = 0; i < group.count; i++) {
        Value start =
            load(b, I32, GLOBAL, address(b, starts.text, GLOBAL, named(I32, "%u", 1024 * i)), "");
        group.values[i] = address(b, "%in", GLOBAL, with_constant(b, "and", start, 0xfffc));
    }
    unsigned entry = b->block, body = new_block(b), exit = new_block(b);
    emit_void(b, "br label %%b%u", body);
    start_block(b, body);
    fprintf(b->out, "  %%i%u = phi i32 [0, %%b%u], [%%j%u, %%b%u]\n", body, entry, body, body);
    for (unsigned i = 0; i < group.count; i++) {
        fprintf(b->out, "  %%p%u.%u = phi ptr addrspace(1) [%s, %%b%u], [%%q%u.%u, %%b%u]\n", body,
                i, group.values[i].text, entry, body, i, body);
        fprintf(b->out, "  %%s%u.%u = phi i32 [%u, %%b%u], [%%t%u.%u, %%b%u]\n", body, i, i, entry,
                body, i, body);
    }
    for (unsigned i = 0; i < group.count; i++) {
        Value word = load(b, I32, GLOBAL, named(OTHER, "%%p%u.%u", body, i), "");
        emit_void(b, "%%t%u.%u = add i32 %%s%u.%u, %s", body, i, body, i, word.text);
        emit_void(b, "%%q%u.%u = getelementptr inbounds i8, ptr addrspace(1) %%p%u.%u, i64 %s",
                  body, i, body, i, step.text);
        group.values[i] = named(I32, "%%t%u.%u", body, i);
    }
    emit_void(b, "%%j%u = add nuw i32 %%i%u, 1", body, body);
    Value again = emit(b, I1, "icmp ult i32 %%j%u, %%n", body);
    emit_void(b, "br i1 %s, label %%b%u, label %%b%u", again.text, body, exit);
    start_block(b, exit);
    consume_all(b, &group);
}

static Value multiply_and_add(Builder *b, Value sum, Value factor) {
    if (sum.type != V4F32 || !b->module->target->matrices || b->module->portable || b->divergent)
        return combine(b, sum, factor);
    // The emulator hashes the bits, so those must not be the compiler's choice.
    Value other = convert(b, operand(b, I32, false), F32);
    return emit(b, V4F32,
                "call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %s, float %s, <4 x float> "
                "%s, i32 0, i32 0, i32 0)",
                convert(b, convert(b, factor, I32), F32).text, other.text, sum.text);
}

static void update_accumulators(Builder *b, void *context) {
    (void)context;
    Value factor = load_input(b, I32, input_offset(b, false)), converted[I1] = {0};
    for (unsigned i = 0; i < b->variable_count; i++) {
        Value sum = b->state.values[i], *term = &converted[sum.type];
        if (!((b->writable & ~b->uniform) >> i & 1))
            continue;
        if (!term->text[0])
            *term = sum.type == V4F32 && b->module->target->matrices ? factor
                                                                     : convert(b, factor, sum.type);
        assign(b, i, multiply_and_add(b, sum, *term));
    }
    if (chance(&b->random, 50))
        use_own_memory(b);
}

static void update_on_either_side(Builder *b, void *context) {
    Body arm = {update_accumulators, context};
    emit_if(b, condition(b, true), true, arm, arm);
}

// Both sides of a uniform branch in a loop update the same variables.
void accumulators(Builder *b, unsigned instructions) {
    uint64_t carried = some_variables(b, instructions);
    emit_loop(b, carried, true, (Body){update_on_either_side, NULL});
}

static void consume_between_walls(Builder *b, void *context) {
    const Group *group = context;
    bool grouped = chance(&b->random, 25);
    for (unsigned i = 0; i < group->count; i++) {
        consume(b, load(b, I32, GLOBAL, address(b, "%in", GLOBAL, group->values[i]), ""));
        if (i % 3 != 2)
            continue;
        if (grouped)
            emit_void(b, "call void @llvm.amdgcn.sched.group.barrier(i32 %u, i32 2, i32 0)",
                      i % 2 ? 2 : 32);
        else
            emit_void(b, "call void @llvm.amdgcn.sched.barrier(i32 0)");
    }
    use_own_memory(b);
}

// A loop with the author's own order, whose offsets are made ahead of it.
void scheduled_by_hand(Builder *b, unsigned instructions) {
    Group group = new_group(b, 6, instructions);
    Value first = input_offset(b, false);
    for (unsigned i = 0; i < group.count; i++)
        group.values[i] = with_constant(b, "xor", first, 16 * (i + 1));
    emit_loop(b, some_variables(b, 50), true, (Body){consume_between_walls, &group});
}

// Accesses off one base that overlap now and then, in whole or in part.
void loads_among_stores(Builder *b, unsigned instructions) {
    static const Type sizes[] = {I32, I32, I32, I64, I16};
    Group group = new_group(b, 6, instructions);
    Value base = named(OTHER, "%%row");
    if (chance(&b->random, 40))
        base = address(b, "%row", GLOBAL,
                       with_constant(b, "shl", with_constant(b, "and", b->counter, 3), 3));
    for (unsigned i = 0; i < group.count; i++) {
        for (int writes = 0; writes <= chance(&b->random, 40) && writes < 2; writes++) {
            Type type = PICK(b, sizes);
            unsigned offset = below(&b->random, 96) & -(types[type].bits / 8);
            Value pointer = address(b, base.text, GLOBAL, named(I32, "%u", offset));
            if (!writes)
                group.values[i] = load(b, type, GLOBAL, pointer, "");
            else
                emit_void(b, "store %s %s, ptr addrspace(1) %s", types[type].name,
                          operand(b, type, false).text, pointer.text);
        }
    }
    consume_all(b, &group);
}
