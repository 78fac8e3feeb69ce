#include "generator/builder.h"

#include <stdarg.h>

const TypeInfo types[] = {[I32] = {"i32", "i32", 32, 1, false},
                          [I64] = {"i64", "i64", 64, 1, false},
                          [I16] = {"i16", "i16", 16, 1, false},
                          [V2I16] = {"<2 x i16>", "i16", 16, 2, false},
                          [F32] = {"float", "float", 32, 1, true},
                          [F64] = {"double", "double", 64, 1, true},
                          [F16] = {"half", "half", 16, 1, true},
                          [V2F32] = {"<2 x float>", "float", 32, 2, true},
                          [V2F16] = {"<2 x half>", "half", 16, 2, true},
                          [V4F32] = {"<4 x float>", "float", 32, 4, true},
                          [I1] = {"i1", "i1", 1, 1, false},
                          [OTHER] = {"", "", 0, 0, false}};

static void finish_line(Builder *b, const char *format, va_list arguments) {
    vfprintf(b->out, format, arguments);
    b->instructions++;
    if (b->module->debug_info)
        fprintf(b->out, ", !dbg !DILocation(line: %u, scope: !%u)", 1 + b->instructions / 3,
                b->scope);
    fputc('\n', b->out);
}

Value emit(Builder *b, Type type, const char *format, ...) {
    Value value = named(type, "%%v%u", b->names++);
    fprintf(b->out, "  %s = ", value.text);
    va_list arguments;
    va_start(arguments, format);
    finish_line(b, format, arguments);
    va_end(arguments);
    return value;
}

void emit_void(Builder *b, const char *format, ...) {
    fputs("  ", b->out);
    va_list arguments;
    va_start(arguments, format);
    finish_line(b, format, arguments);
    va_end(arguments);
}

Value named(Type type, const char *format, ...) {
    Value value = {.type = type};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value.text, sizeof value.text, format, arguments);
    va_end(arguments);
    return value;
}

unsigned new_block(Builder *b) {
    return b->names++;
}

void start_block(Builder *b, unsigned block) {
    fprintf(b->out, "b%u:\n", b->block = block);
}

Value binary(Builder *b, const char *opcode, Value left, Value right) {
    return emit(b, left.type, "%s %s %s, %s", opcode, type_of(left), left.text, right.text);
}

static Value splat(Type type, Value element) {
    if (types[type].elements == 1)
        return named(type, "%s", element.text);
    return named(type, "splat (%s %s)", types[type].element, element.text);
}

Value with_constant(Builder *b, const char *opcode, Value left, int64_t right) {
    Value element = named(OTHER, "%lld%s", (long long)right, types[left.type].floating ? ".0" : "");
    return binary(b, opcode, left, splat(left.type, element));
}

Value cast(Builder *b, const char *opcode, Value value, Type type) {
    return emit(b, type, "%s %s %s to %s", opcode, type_of(value), value.text, types[type].name);
}

Value intrinsic(Builder *b, const char *name, unsigned count, const Value *arguments) {
    char list[4 * sizeof(Value)] = "";
    for (unsigned i = 0, used = 0; i < count; i++)
        used += snprintf(list + used, sizeof list - used, "%s%s %s", i ? ", " : "",
                         type_of(arguments[i]), arguments[i].text);
    return emit(b, arguments->type, "call %s @llvm.%s(%s)", type_of(*arguments), name, list);
}

Value choose(Builder *b, Value condition, Value one, Value other) {
    return emit(b, one.type, "select i1 %s, %s %s, %s %s", condition.text, type_of(one), one.text,
                type_of(one), other.text);
}

Value constant(Builder *b, Type type) {
    bool inlined = chance(&b->random, 40);
    int64_t number = (int64_t)mix(b->seed, below(&b->random, 1 << 30));
    if (types[type].floating) // exact in every format
        return splat(type,
                     named(OTHER, "%.8f",
                           inlined ? (number & 1 ? 0.5 : -1) : (double)((number >> 55) | 1) / 256));
    unsigned bits = inlined ? 5 : types[type].bits;
    return splat(type, named(OTHER, "%lld", (long long)(number >> (64 - bits) | 1)));
}

static Value element_of(Builder *b, Value vector, unsigned index) {
    return emit(b, vector.type == V2F16 ? F16 : F32, "extractelement %s %s, i32 %u",
                type_of(vector), vector.text, index);
}

static Value to_word(Builder *b, Value value) {
    const TypeInfo *info = &types[value.type];
    if (info->floating && info->elements > 1) {
        Value word = to_word(b, element_of(b, value, 0));
        for (unsigned i = 1; i < info->elements; i++) {
            Value scaled = with_constant(b, "shl", word, 1);
            word = binary(b, "add", scaled, to_word(b, element_of(b, value, i)));
        }
        return word;
    }
    if (info->floating) {
        Value plain = emit(b, I1, "fcmp one %s %s, 0.0", info->name, value.text);
        value = choose(b, plain, value, named(value.type, "0.0"));
        value = cast(b, "bitcast", value, info->bits == 16 ? I16 : info->bits == 32 ? I32 : I64);
    }
    if (value.type == I64)
        return cast(b, "trunc", binary(b, "add", value, with_constant(b, "lshr", value, 32)), I32);
    if (value.type == I32)
        return value;
    return cast(b,
                value.type == V2I16      ? "bitcast"
                : chance(&b->random, 50) ? "sext"
                                         : "zext",
                value, I32);
}

static Value vector_of(Builder *b, Type type, Value word) {
    Value vector = named(type, "poison");
    for (unsigned i = 0; i < types[type].elements; i++) {
        Value element = convert(b, i ? with_constant(b, "lshr", word, 3 * i) : word, F32);
        vector = emit(b, type, "insertelement %s %s, float %s, i32 %u", type_of(vector),
                      vector.text, element.text, i);
    }
    return vector;
}

static Value from_word(Builder *b, Value word, Type type) {
    switch (type) {
    case I64:
        return cast(b, chance(&b->random, 50) ? "sext" : "zext", word, I64);
    case I16:
        return cast(b, "trunc", word, I16);
    case V2I16:
        return cast(b, "bitcast", word, V2I16);
    case F32:
        word = with_constant(b, "and", word, (int32_t)0x80ffffff);
        return cast(b, "bitcast", with_constant(b, "or", word, 0x3f000000), F32);
    case F64:
        return binary(b, "fmul", cast(b, "sitofp", word, F64), named(F64, "0x3E10000000000000"));
    case F16:
        return cast(b, "fptrunc", from_word(b, word, F32), F16);
    case V2F16:
        word = with_constant(b, "and", word, (int32_t)0x87ff87ff);
        return cast(b, "bitcast", with_constant(b, "or", word, 0x38003800), V2F16);
    case V2F32:
    case V4F32:
        return vector_of(b, type, word);
    default:
        return word;
    }
}

Value convert(Builder *b, Value value, Type type) {
    const TypeInfo *from = &types[value.type], *to = &types[type];
    if (value.type == type)
        return value;
    if (from->floating && to->floating && from->elements == to->elements &&
        from->bits + to->bits != 80)
        return cast(b, from->bits < to->bits ? "fpext" : "fptrunc", value, type);
    return from_word(b, to_word(b, value), type);
}

Value combine(Builder *b, Value into, Value value) {
    value = convert(b, value, into.type);
    if (!types[into.type].floating)
        return binary(b, chance(&b->random, 50) ? "add" : "xor", into, value);
    return intrinsic(b, "fma", 3, (Value[]){into, constant(b, into.type), value});
}

// One of the variables in the mask, of the given type if there is one.
static unsigned pick_variable(Builder *b, uint64_t mask, Type type) {
    unsigned start = below(&b->random, b->variable_count), any = start;
    for (unsigned i = b->variable_count; i--;) {
        unsigned variable = (start + i) % b->variable_count;
        if (mask >> variable & 1 && b->state.values[any = variable].type == type)
            break;
    }
    return any;
}

Value operand(Builder *b, Type type, bool uniform) {
    return convert(b, b->state.values[pick_variable(b, uniform ? b->uniform : ~0ull, type)], type);
}

unsigned writable_variable(Builder *b) {
    return pick_variable(b, b->writable & ~b->uniform, OTHER);
}

void assign(Builder *b, unsigned variable, Value value) {
    b->state.values[variable] = value;
    if (b->module->debug_info)
        fprintf(b->out,
                "    #dbg_value(%s %s, !DILocalVariable(name: \"x%u\", scope: !%u, type: !3), "
                "!DIExpression(), !DILocation(line: 1, scope: !%u))\n",
                type_of(value), value.text, variable, b->scope, b->scope);
}

void consume(Builder *b, Value value) {
    unsigned variable = pick_variable(b, b->writable & ~b->uniform, value.type);
    assign(b, variable, combine(b, b->state.values[variable], value));
}
