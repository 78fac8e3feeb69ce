// The scalar values that go into and come out of a call.
#ifndef SPILLWAY_RUN_VALUE_H
#define SPILLWAY_RUN_VALUE_H

#include "ir/arena.h"

#include <stdbool.h>

// On a little-endian host a value's first bytes are the value at its own width.
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "values are kept in 64-bit words");

typedef enum { TYPE_VOID, TYPE_INTEGER, TYPE_REAL, TYPE_POINTER } TypeKind;

typedef struct {
    TypeKind kind;
    unsigned bits;
    bool is_unsigned; // an integer that is extended with zeros
} Type;

// An integer extended to 64 bits as its type says, the bits of a real, or an address.
typedef uint64_t Value;

// Of the smallest C type that holds it.
size_t type_bytes(Type type);
// Ignores whatever lies above the type's width.
Value value_from_bits(Type type, uint64_t bits);
// False unless all of `text` is a number that fits. An integer may be signed or unsigned.
bool parse_value(Type type, const char *text, Value *value);
char *format_value(Arena *arena, Type type, Value value);
// All NaNs count as one, because LLVM promises nothing about their bits.
bool same_value(Type type, Value a, Value b);

// Integers are below SEEDED_LIMIT, so that they can serve as counts and indices.
enum { SEEDED_LIMIT = 64 };
Value seeded_value(Type type, uint64_t *state);

#endif
