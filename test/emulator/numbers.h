// The types of operands, and floating-point formats under the mode register.
#ifndef SPILLWAY_EMULATOR_NUMBERS_H
#define SPILLWAY_EMULATOR_NUMBERS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum { UNSIGNED, SIGNED, FLOATING, BFLOAT, LANE_MASK } Kind;

typedef struct {
    uint8_t kind, bits;
} Type;

#define F16 ((Type){FLOATING, 16})
#define BF16 ((Type){BFLOAT, 16})
#define F32 ((Type){FLOATING, 32})
#define F64 ((Type){FLOATING, 64})

typedef enum { TO_NEAREST, UPWARD, DOWNWARD, TOWARD_ZERO } Rounding;

enum {
    MODE_ROUNDING = 0xf,
    MODE_DENORMALS = 0xf0, // all are kept
    MODE_FP16_OVERFLOW = 1 << 23
};

static inline bool is_floating(Type type) {
    return type.kind == FLOATING || type.kind == BFLOAT;
}

static inline Rounding rounding_of(Type type, uint32_t mode) {
    return mode >> (type.bits == 32 ? 0 : 2) & 3;
}

static inline uint64_t low_bits(unsigned count) {
    return count >= 64 ? ~0ull : (1ull << count) - 1;
}

static inline int64_t sign_extend(uint64_t value, unsigned bits) {
    return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

// Room for one value in each lane: integers extended to 64 bits, or any float as a double.
typedef union {
    uint64_t u[64];
    int64_t i[64];
    double f[64];
} Lanes;

// These convert in place. Every NaN is encoded alike: its payload depends on the order of the
// operands, which a compiler may swap. 32 bits are rounded in the host's current direction.
void decode_floats(Lanes *values, unsigned count, Type type, uint32_t mode);
void encode_floats(Lanes *values, unsigned count, Type type, uint32_t mode);

double decode_float(uint64_t bits, Type type, uint32_t mode);
uint64_t encode_float(double value, Type type, uint32_t mode);

// The bit that v_cmp_class tests for this encoding.
unsigned float_class(uint64_t encoding, unsigned bits);

#endif
