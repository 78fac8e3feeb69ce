#include "value.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef union {
    Value bits;
    float single;
    double wide;
} RealBits;

static Value value_of_real(Type type, double real) {
    RealBits value = {0};
    if (type.bits == 32)
        value.single = (float)real;
    else
        value.wide = real;
    return value.bits;
}

static double real_of_value(Type type, Value value) {
    RealBits real = {value};
    return type.bits == 32 ? real.single : real.wide;
}

size_t type_bytes(Type type) {
    size_t bytes = 1;
    while (8 * bytes < type.bits)
        bytes *= 2;
    return bytes;
}

Value value_from_bits(Type type, uint64_t bits) {
    if (type.kind == TYPE_VOID)
        return 0;
    uint64_t mask = UINT64_MAX >> (64 - type.bits);
    bool negative = type.kind == TYPE_INTEGER && !type.is_unsigned && bits >> (type.bits - 1) & 1;
    return negative ? bits | ~mask : bits & mask;
}

static bool parse_integer(Type type, const char *text, Value *value) {
    if (type.bits == 1 && (!strcmp(text, "true") || !strcmp(text, "false"))) {
        *value = value_from_bits(type, *text == 't');
        return true;
    }
    bool negative = *text == '-';
    const char *digits = text + (negative || *text == '+');
    if (*digits < '0' || *digits > '9')
        return false;
    char *end;
    errno = 0;
    uint64_t magnitude = strtoull(digits, &end, strncmp(digits, "0x", 2) == 0 ? 16 : 10);
    uint64_t most = negative ? UINT64_C(1) << (type.bits - 1) : UINT64_MAX >> (64 - type.bits);
    *value = value_from_bits(type, negative ? -magnitude : magnitude);
    return !errno && !*end && magnitude <= most;
}

bool parse_value(Type type, const char *text, Value *value) {
    if (type.kind == TYPE_INTEGER)
        return parse_integer(type, text, value);
    char *end;
    errno = 0;
    double real = type.bits == 32 ? strtof(text, &end) : strtod(text, &end);
    *value = value_of_real(type, real);
    return end != text && !*end && !(errno == ERANGE && isinf(real));
}

// With the fewest digits that give the same value back, but six at least, as printf has.
static char *format_real(Arena *arena, Type type, Value value) {
    double real = real_of_value(type, value);
    if (isnan(real))
        return arena_format(arena, "nan");
    for (int digits = 6;; digits++) {
        char *text = arena_format(arena, "%.*g", digits, real);
        Value again;
        if (digits == 17 || (parse_value(type, text, &again) && again == value))
            return text;
    }
}

char *format_value(Arena *arena, Type type, Value value) {
    if (type.kind == TYPE_REAL)
        return format_real(arena, type, value);
    if (type.bits == 1)
        return arena_format(arena, "%s", value ? "true" : "false");
    return type.is_unsigned ? arena_format(arena, "%" PRIu64, value)
                            : arena_format(arena, "%" PRId64, (int64_t)value);
}

bool same_value(Type type, Value a, Value b) {
    return a == b || (type.kind == TYPE_REAL && isnan(real_of_value(type, a)) &&
                      isnan(real_of_value(type, b)));
}

Value seeded_value(Type type, uint64_t *state) {
    // A linear congruential step, folded so that neighbouring seeds part at once.
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    uint32_t random = (uint32_t)((*state ^ *state >> 29) * 6364136223846793005U >> 32);
    if (type.kind == TYPE_REAL)
        return value_of_real(type, random / 2147483648.0 - 1);
    return value_from_bits(type, random % SEEDED_LIMIT);
}
