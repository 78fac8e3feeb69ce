#include "generator/statements.h"

Value address(Builder *b, const char *base, Space space, Value offset) {
    if (offset.text[0] == '%' && (space == GLOBAL || space == CONSTANT) && offset.type == I32)
        offset = cast(b, "zext", offset, I64);
    return emit(b, OTHER, "getelementptr inbounds i8, ptr addrspace(%d) %s, %s %s", space, base,
                type_of(offset), offset.text);
}

Value load(Builder *b, Type type, Space space, Value pointer, const char *metadata) {
    Type loaded = types[type].floating ? I32 : type;
    Value value =
        emit(b, loaded, "load %s, ptr addrspace(%d) %s, align %u%s", types[loaded].name, space,
             pointer.text, types[loaded].bits * types[loaded].elements / 8, metadata);
    return convert(b, value, type);
}

void store(Builder *b, Space space, Value pointer, Value value) {
    emit_void(b, "store %s %s, ptr addrspace(%d) %s", type_of(value), value.text, space,
              pointer.text);
}

Value input_offset(Builder *b, bool uniform) {
    if (!uniform && chance(&b->random, 50))
        return with_constant(b, "shl", binary(b, "add", named(I32, "%%id"), b->counter), 4);
    return with_constant(b, "and", operand(b, I32, uniform), 0x3ff0);
}

Value load_input(Builder *b, Type type, Value offset) {
    Space space = chance(&b->random, 35) ? CONSTANT : GLOBAL;
    Value pointer = address(b, space == CONSTANT ? "%table" : "%in", space, offset);
    return load(b, type, space, pointer, chance(&b->random, 25) ? ", !invariant.load !{}" : "");
}

void use_input(Builder *b) {
    static const Type loaded[] = {I32, I32, I32, I64, I16, V2I16, F32};
    Value offset = input_offset(b, chance(&b->random, 35));
    if (chance(&b->random, 85)) {
        consume(b, load_input(b, PICK(b, loaded), offset));
        return;
    }
    Value pointer = address(b, "%in", GLOBAL, with_constant(b, "or", offset, below(&b->random, 4)));
    Value byte = emit(b, OTHER, "load i8, ptr addrspace(1) %s", pointer.text);
    consume(b,
            emit(b, I32, "%s i8 %s to i32", chance(&b->random, 50) ? "sext" : "zext", byte.text));
}

static Value column(Builder *b, const char *base, unsigned index) {
    Value offset = with_constant(b, "shl", named(I32, "%%id"), 3);
    Value top = address(b, base, GLOBAL, offset);
    return address(b, top.text, GLOBAL, named(I32, "%u", ITEMS * (ROW_BYTES + index % 128 * 8)));
}

void store_result(Builder *b, Value value) {
    if (types[value.type].floating)
        value = convert(b, value, I32);
    unsigned place = b->stores++;
    if (b->seed % 4 == 0 || place >= ROW_BYTES / 8) {
        store(b, GLOBAL, column(b, "%out", place), value);
        return;
    }
    Value row = address(b, "%out", GLOBAL, with_constant(b, "mul", named(I32, "%%id"), ROW_BYTES));
    store(b, GLOBAL, address(b, row.text, GLOBAL, named(I32, "%u", 8 * place)), value);
}

// One of a few places, so that accesses often meet.
static Value small_offset(Builder *b, unsigned places, unsigned size) {
    if (chance(&b->random, 55))
        return named(I32, "%u", below(&b->random, places) * size);
    Value index = binary(b, "xor", operand(b, I32, chance(&b->random, 50)), b->counter);
    index = with_constant(b, places & (places - 1) ? "urem" : "and", index,
                          places - !(places & (places - 1)));
    return with_constant(b, "mul", index, size);
}

static void load_or_store(Builder *b, Space space, Value pointer, Type type) {
    bool loads = chance(&b->random, 65);
    if (loads)
        consume(b, load(b, type, space, pointer, ""));
    if (!loads || chance(&b->random, 40))
        store(b, space, pointer, operand(b, type, false));
}

static Value flat(Builder *b, Space space, Value pointer) {
    return emit(b, OTHER, "addrspacecast ptr addrspace(%d) %s to ptr", space, pointer.text);
}

void use_own_memory(Builder *b) {
    static const Type stored[] = {I32, I32, I32, I64, I16, V2I16};
    Type type = PICK(b, stored);
    unsigned kind = below(&b->random, 10);
    if (kind < 2)
        store_result(b, operand(b, type, false));
    else if (kind < 4)
        load_or_store(b, GLOBAL, column(b, "%io", below(&b->random, 4)), type);
    else
        load_or_store(b, GLOBAL, address(b, "%row", GLOBAL, small_offset(b, 8, 8)), type);
}

void use_private_array(Builder *b) {
    if (!b->private_words)
        return;
    Value pointer = address(b, "%array", PRIVATE, small_offset(b, b->private_words, 4));
    // An array that nothing but its own loads and stores reach can live in registers.
    if (b->seed % 3 || chance(&b->random, 60)) {
        load_or_store(b, PRIVATE, pointer, b->seed % 3 || chance(&b->random, 70) ? I32 : I16);
        return;
    }
    Value private = flat(b, PRIVATE, pointer), global = flat(b, GLOBAL, named(OTHER, "%%row"));
    Value test = condition(b, false);
    load_or_store(
        b, FLAT,
        emit(b, OTHER, "select i1 %s, ptr %s, ptr %s", test.text, private.text, global.text), I32);
}

#define BUFFER_EXTENT_BITS (LLVM_VERSION_MAJOR < 22 ? 32 : 64)

// The row again, through a buffer descriptor, which LLVM cannot tell apart from other accesses.
void use_buffer(Builder *b) {
    Value offset = with_constant(b, "mul", named(I32, "%%id"), ROW_BYTES);
    offset = binary(b, "add", offset, small_offset(b, 8, 8));
    Value buffer = emit(b, OTHER,
                        "call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) "
                        "%%io, i16 0, i%d %d, i32 159744)",
                        BUFFER_EXTENT_BITS, BUFFER_BYTES);
    if (chance(&b->random, 50))
        consume(b, emit(b, I32,
                        "call i32 @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %s, i32 %s, "
                        "i32 0, i32 0)",
                        buffer.text, offset.text));
    else
        emit_void(b,
                  "call void @llvm.amdgcn.raw.ptr.buffer.store(i32 %s, ptr addrspace(8) %s, i32 "
                  "%s, i32 0, i32 0)",
                  operand(b, I32, false).text, buffer.text, offset.text);
}

void atomic_update(Builder *b) {
    static const char *const operations[] = {"add", "xor", "umax", "min", "or", "sub", "xchg"};
    Value value = operand(b, I32, false);
    // All work-items add into one word behind the first row's last result, and none looks.
    bool shared = chance(&b->random, 40);
    Value pointer = shared ? address(b, "%io", GLOBAL, named(I32, "%d", ROW_BYTES - 4))
                           : address(b, "%row", GLOBAL, small_offset(b, 8, 8));
    Value old = emit(b, I32, "atomicrmw %s ptr addrspace(1) %s, i32 %s %s monotonic, align 4",
                     shared ? "add" : PICK(b, operations), pointer.text, value.text,
                     b->module->host ? "" : "syncscope(\"agent\")");
    if (!shared)
        consume(b, old);
}

void call(Builder *b) {
    if (!b->callees)
        return;
    Value callee = named(OTHER, "@f%u.%u", b->seed, below(&b->random, b->callees));
    if (b->callees > 1 && chance(&b->random, 30)) {
        Value test = condition(b, chance(&b->random, 70));
        callee =
            emit(b, OTHER, "select i1 %s, ptr @f%u.0, ptr @f%u.1", test.text, b->seed, b->seed);
    }
    Value word = operand(b, I32, false), pair = operand(b, I64, false);
    consume(
        b, emit(b, I32,
                "call i32 %s(ptr addrspace(1) %%out, ptr addrspace(1) %%io, ptr addrspace(1) %%in, "
                "ptr addrspace(4) %%table, i32 %%id, i32 %%item, i32 %%n, i32 %s, i64 %s)",
                callee.text, word.text, pair.text));
}
