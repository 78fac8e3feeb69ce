// Work-items that share data, and loads that are worth starting early. A load that starts although
// its guard is false, or in an iteration that never comes, leaves its buffer.
#include "generator/statements.h"

enum { SHARED_START = 768 }; // the part of a row that other work-items read

static Value cell(Builder *b, Space space, Value item, unsigned word, bool interleaved) {
    if (space == GLOBAL) {
        Value distance =
            with_constant(b, "mul", binary(b, "sub", item, named(I32, "%%item")), ROW_BYTES);
        return address(
            b, "%row", GLOBAL,
            cast(b, "sext", with_constant(b, "add", distance, SHARED_START + 4 * word), I64));
    }
    Value offset = with_constant(b, "mul", item, interleaved ? 4 : 4 * LDS_WORDS_EACH);
    Value first = address(b, named(OTHER, "@lds%u", b->seed).text, LOCAL, offset);
    return address(b, first.text, LOCAL,
                   named(I32, "%u", 4 * word * (interleaved ? b->group_size : 1)));
}

static Value own_cell(Builder *b, Space space, unsigned word, bool interleaved) {
    return cell(b, space, named(I32, "%%item"), word, interleaved);
}

static void read_neighbour(Builder *b, Space space, unsigned words, bool interleaved,
                           Value *values) {
    Value other =
        with_constant(b, "xor", named(I32, "%%item"), between(&b->random, 1, b->group_size - 1));
    for (unsigned i = 0; i < words; i++) {
        Type type = chance(&b->random, 80) ? I32 : I16;
        values[i] = load(b, type, space, cell(b, space, other, i, interleaved), "");
    }
}

static void write_cells(Builder *b, Space space, unsigned words, bool interleaved) {
    for (unsigned i = 0; i < words; i++) {
        Value value = operand(b, I32, false);
        bool pads = i / 2 == 1 && words > 4; // a pair of zeros, which a wide store takes
        store(b, space, own_cell(b, space, i, interleaved), pads ? named(I32, "0") : value);
    }
}

// The values wait while their places change, so they must not be loaded again.
void exchange(Builder *b) {
    Space space = chance(&b->random, 70) ? LOCAL : GLOBAL;
    unsigned words = between(&b->random, 1, LDS_WORDS_EACH);
    bool interleaved = chance(&b->random, 50);
    Value values[LDS_WORDS_EACH];
    write_cells(b, space, words, interleaved);
    barrier(b);
    read_neighbour(b, space, words, interleaved, values);
    barrier(b);
    if (chance(&b->random, 50)) {
        write_cells(b, space, words, interleaved);
        statements(b, 12);
    }
    for (unsigned i = 0; i < words; i++)
        consume(b, values[i]);
}

enum { MOST_SIDE = LDS_WORDS_EACH, PRODUCT_STEPS = 3 };

// A neighbour's words: one by one, or in pairs that pass through one wide vector.
static void load_side(Builder *b, unsigned count, bool in_pairs, Value *values) {
    Value other = binary(b, "xor", named(I32, "%%item"), b->counter);
    other = with_constant(b, "xor", other, below(&b->random, b->group_size));
    Value wide = named(OTHER, "poison");
    for (unsigned i = 0; i < count; i += 1 + in_pairs) {
        Value place = cell(b, LOCAL, other, i, false);
        values[i] = emit(b, in_pairs ? I64 : I32, "load %s, ptr addrspace(3) %s, align 4",
                         in_pairs ? "i64" : "i32", place.text);
        if (in_pairs)
            wide = emit(b, OTHER, "insertelement <4 x i64> %s, i64 %s, i32 %u", wide.text,
                        values[i].text, i / 2);
    }
    if (!in_pairs)
        return;
    wide = emit(b, OTHER, "bitcast <4 x i64> %s to <8 x i32>", wide.text);
    wide = emit(b, OTHER,
                "shufflevector <8 x i32> %s, <8 x i32> poison, <8 x i32> <i32 1, i32 0, "
                "i32 2, i32 3, i32 6, i32 7, i32 4, i32 5>",
                wide.text);
    for (unsigned i = 0; i < count; i++)
        values[i] = emit(b, I32, "extractelement <8 x i32> %s, i32 %u", wide.text, i);
}

static Value guarded_input(Builder *b) {
    unsigned from = b->block, guarded = new_block(b), join = new_block(b);
    Value inside = emit(b, I1, "icmp ugt i32 %%item, %s", b->counter.text);
    emit_void(b, "br i1 %s, label %%b%u, label %%b%u", inside.text, guarded, join);
    start_block(b, guarded);
    Value loaded = load_input(b, I32, input_offset(b, false));
    emit_void(b, "br label %%b%u", join);
    start_block(b, join);
    return emit(b, I32, "phi i32 [0, %%b%u], [%s, %%b%u]", from, loaded.text, guarded);
}

static void multiply_tiles(Builder *b, unsigned rows, unsigned columns, Value *sums) {
    Value left[PRODUCT_STEPS][MOST_SIDE] = {0}, right[PRODUCT_STEPS][MOST_SIDE] = {0};
    for (unsigned step = 0; step < PRODUCT_STEPS; step++) {
        load_side(b, rows, false, left[step]);
        load_side(b, columns, chance(&b->random, 50), right[step]);
    }
    if (chance(&b->random, 50))
        sums[0] = binary(b, "add", sums[0], guarded_input(b));
    for (unsigned step = 0; step < PRODUCT_STEPS; step++) {
        for (unsigned i = 0; i < rows * columns; i++)
            sums[i] = binary(b, step % 2 ? "xor" : "add", sums[i],
                             binary(b, "mul", left[step][i / columns], right[step][i % columns]));
    }
}

// A loop with nearly as many accumulators as the kernel may have VGPRs, or more.
void outer_product(Builder *b) {
    unsigned columns = 4 << below(&b->random, 2), rows = b->vgpr_limit / columns;
    if (rows < 2 || rows > MOST_SIDE)
        return;
    write_cells(b, LOCAL, LDS_WORDS_EACH, false);
    barrier(b);
    unsigned entry = b->block, loop = new_block(b), latch = new_block(b), exit = new_block(b);
    unsigned count = rows * columns;
    Value sums[MOST_SIDE * MOST_SIDE] = {0}, outer_counter = b->counter;
    emit_void(b, "br label %%b%u", loop);
    start_block(b, loop);
    for (unsigned i = 0; i <= count; i++) {
        Value phi = emit(b, I32, "phi i32 [0, %%b%u], [%%sum%u.%u, %%b%u]", entry, loop, i, latch);
        *(i < count ? &sums[i] : &b->counter) = phi;
    }
    multiply_tiles(b, rows, columns, sums);
    for (unsigned i = 0; i <= count; i++)
        emit_void(b, "%%sum%u.%u = add i32 %s, %u", loop, i,
                  i < count ? sums[i].text : b->counter.text, i == count);
    emit_void(b, "br label %%b%u", latch);
    start_block(b, latch);
    Value again = emit(b, I1, "icmp ult i32 %%sum%u.%u, %%n", loop, count);
    emit_void(b, "br i1 %s, label %%b%u, label %%b%u", again.text, loop, exit);
    start_block(b, exit);
    b->counter = outer_counter;
    barrier(b);
    for (unsigned i = 0; i < count; i++)
        consume(b, named(I32, "%%sum%u.%u", loop, i));
}

typedef struct {
    const char *base;
    Value offset, target;
    Space space;
} Copy;

static void copy_word(Builder *b, void *context) {
    const Copy *copy = context;
    Value word = load(b, I32, GLOBAL, address(b, copy->base, GLOBAL, copy->offset), "");
    store(b, copy->space, copy->target,
          chance(&b->random, 70) ? word : with_constant(b, "mul", word, 3));
}

static void clear_word(Builder *b, void *context) {
    const Copy *copy = context;
    store(b, copy->space, copy->target, named(I32, "0"));
}

static void copy_if_inside(Builder *b, Copy *copy, bool uniform, bool clears) {
    Value outside =
        with_constant(b, "and", binary(b, "add", operand(b, I32, uniform), b->counter), 4);
    copy->offset = binary(b, "add", copy->offset, with_constant(b, "mul", outside, BUFFER_BYTES));
    Value inside = emit(b, I1, "icmp eq i32 %s, 0", outside.text);
    emit_if(b, inside, uniform, (Body){copy_word, copy}, (Body){clears ? clear_word : NULL, copy});
}

static void copy_if_also_inside(Builder *b, void *context) {
    copy_if_inside(b, context, false, chance(&b->random, 50));
}

// A run of copies into the work-item's own row, some of them from there.
void guarded_copies(Builder *b, unsigned instructions) {
    bool uniform = chance(&b->random, 25), clears = chance(&b->random, 50),
         own = chance(&b->random, 30), nested = chance(&b->random, 25);
    Value first = input_offset(b, false);
    for (unsigned i = 0; i < 2 + instructions / 16 && i < 8; i++) {
        Copy copy = {own ? "%row" : "%in",
                     own ? named(I32, "%u", 4 * below(&b->random, 8))
                         : with_constant(b, "add", first, 256 * i),
                     .space = GLOBAL};
        copy.target = address(b, "%row", GLOBAL, named(I32, "%u", 4 * i));
        if (nested)
            emit_if(b, condition(b, uniform), uniform, (Body){copy_if_also_inside, &copy},
                    (Body){0});
        else
            copy_if_inside(b, &copy, uniform, clears);
    }
}

typedef enum { PLAIN, GUARDED, WIDE, FROM_OWN_ROW } Staging;

static void stage_tile(Builder *b, Staging staging, unsigned words) {
    enum { TILE_BYTES = ITEMS * 16 };
    // The last tile ends where the buffer does.
    Value offset =
        with_constant(b, "mul", binary(b, "sub", b->counter, named(I32, "%%n")), TILE_BYTES);
    offset = binary(b, "add", offset, with_constant(b, "shl", named(I32, "%%id"), 4));
    offset = with_constant(b, "add", offset, BUFFER_BYTES);
    if (staging == WIDE) {
        Value from = address(b, "%in", GLOBAL, offset), to = own_cell(b, LOCAL, 0, false);
        emit_void(b,
                  "call void @llvm.memcpy(ptr addrspace(3) align 16 %s, ptr addrspace(1) align 16 "
                  "%s, i64 16, i1 false)",
                  to.text, from.text);
        return;
    }
    for (unsigned i = 0; i < words; i++) {
        Copy copy = {"%row", named(I32, "%u", 8 * i), own_cell(b, LOCAL, i, true), LOCAL};
        if (staging != FROM_OWN_ROW)
            copy.base = "%in",
            copy.offset = with_constant(b, "add", offset, 4 * i - (int)(i * TILE_BYTES * 5));
        if (staging == GUARDED)
            copy_if_inside(b, &copy, false, true);
        else
            copy_word(b, &copy);
    }
}

static void work_on_tile(Builder *b, void *context) {
    unsigned words = between(&b->random, 1, 4);
    Staging staging = below(&b->random, FROM_OWN_ROW + 1);
    stage_tile(b, staging, words);
    barrier(b);
    Value values[4];
    read_neighbour(b, LOCAL, words, staging != WIDE, values);
    for (unsigned i = 0; i < words; i++)
        consume(b, values[i]);
    for (unsigned end = b->instructions + 50 + *(unsigned *)context / 2; b->instructions < end;)
        update(b);
    for (unsigned stores = below(&b->random, 3); stores--;)
        use_own_memory(b);
    barrier(b);
}

// The loop of a matrix product: global memory to LDS, a barrier, work, and a barrier.
void tile_loop(Builder *b, unsigned instructions) {
    emit_loop(b, some_variables(b, 70), true, (Body){work_on_tile, &instructions});
}
