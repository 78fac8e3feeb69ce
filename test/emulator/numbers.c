#include "emulator/numbers.h"

#include <math.h>
#include <string.h>

static unsigned fraction_bits(Type type) {
    return type.kind == BFLOAT ? 7 : type.bits == 16 ? 10 : type.bits == 32 ? 23 : 52;
}

static uint64_t infinity_of(Type type) {
    return low_bits(type.bits - 1) & ~low_bits(fraction_bits(type));
}

static uint64_t flushed(uint64_t bits, Type type) {
    return bits & infinity_of(type) ? bits : bits & ~low_bits(type.bits - 1);
}

static bool keeps_denormals(Type type, uint32_t mode, bool output) {
    return type.kind == BFLOAT || mode >> ((type.bits == 32 ? 4 : 6) + output) & 1;
}

static double float_from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static double half_from_bits(uint32_t bits) {
    uint32_t sign = (bits & 0x8000) << 16, rest = (bits & 0x7fff) << 13;
    if ((bits & 0x7c00) == 0x7c00)
        return float_from_bits(sign | 0x7f800000 | rest);
    return float_from_bits(sign | rest) * 0x1p112;
}

static uint64_t round_to_16_bits(double value, Type type, uint32_t mode) {
    bool negative = signbit(value);
    uint64_t sign = (uint64_t)negative << 15, infinity = infinity_of(type);
    if (isinf(value) || value == 0)
        return sign | (value == 0 ? 0 : infinity);
    Rounding rounding = type.kind == BFLOAT ? TO_NEAREST : rounding_of(type, mode);
    bool away = rounding == (negative ? DOWNWARD : UPWARD);
    int fraction = (int)fraction_bits(type), least = type.kind == BFLOAT ? -126 : -14;
    int exponent = ilogb(value) < least ? least : ilogb(value);
    double scaled = ldexp(fabs(value), fraction - exponent);
    double rounded = rounding == TO_NEAREST ? roundeven(scaled)
                     : away                 ? ceil(scaled)
                                            : floor(scaled);
    uint64_t bits = ((uint64_t)(exponent - least) << fraction) + (uint64_t)rounded;
    if (bits < infinity)
        return sign | bits;
    bool saturates = (rounding != TO_NEAREST && !away) || mode & MODE_FP16_OVERFLOW;
    return sign | (infinity - saturates);
}

static inline double decode(uint64_t bits, Type type, bool keep_denormals) {
    if (!keep_denormals)
        bits = flushed(bits, type);
    if (type.bits == 32)
        return float_from_bits(bits);
    if (type.bits == 16)
        return type.kind == BFLOAT ? float_from_bits(bits << 16) : half_from_bits(bits);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint64_t encode(double value, Type type, uint32_t mode) {
    uint64_t bits = 0;
    if (isnan(value))
        return infinity_of(type) | 1ull << (fraction_bits(type) - 1);
    if (type.bits == 32)
        memcpy(&bits, &(float){(float)value}, sizeof(float));
    else if (type.bits == 64)
        memcpy(&bits, &value, sizeof value);
    else
        bits = round_to_16_bits(value, type, mode);
    return keeps_denormals(type, mode, true) ? bits : flushed(bits, type);
}

double decode_float(uint64_t bits, Type type, uint32_t mode) {
    return decode(bits & low_bits(type.bits), type, keeps_denormals(type, mode, false));
}

uint64_t encode_float(double value, Type type, uint32_t mode) {
    return encode(value, type, mode);
}

// In both, the common type has a loop of its own, which the compiler specializes.
void decode_floats(Lanes *values, unsigned count, Type type, uint32_t mode) {
    bool keep = keeps_denormals(type, mode, false);
    for (unsigned i = 0; i < count && type.bits == 32; i++)
        values->f[i] = decode(values->u[i], F32, keep);
    for (unsigned i = 0; i < count && type.bits != 32; i++)
        values->f[i] = decode(values->u[i], type, keep);
}

void encode_floats(Lanes *values, unsigned count, Type type, uint32_t mode) {
    for (unsigned i = 0; i < count && type.bits == 32; i++)
        values->u[i] = encode(values->f[i], F32, mode);
    for (unsigned i = 0; i < count && type.bits != 32; i++)
        values->u[i] = encode(values->f[i], type, mode);
}

unsigned float_class(uint64_t encoding, unsigned bits) {
    Type type = {FLOATING, bits};
    uint64_t magnitude = encoding & low_bits(bits - 1), infinity = infinity_of(type);
    if (magnitude > infinity)
        return magnitude >> (fraction_bits(type) - 1) & 1;
    unsigned rank = magnitude == infinity ? 3 : magnitude & infinity ? 2 : magnitude != 0;
    return (encoding & low_bits(bits)) != magnitude ? 5 - rank : 6 + rank;
}
