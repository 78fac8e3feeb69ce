// Floating-point arithmetic and conversions. Where hardware approximates, the C library stands in.
#include "emulator/alu.h"

#include <math.h>

static double fused(double x, double y, double z, unsigned bits) {
    return bits == 32 ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z);
}

// Rounds the product, and flushes it if it is denormal.
static double unfused(double x, double y, double z, unsigned bits) {
    Type type = {FLOATING, bits};
    return decode_float(encode_float(x * y, type, 0), type, 0) + z;
}

FLOAT("[sv]_add_f??", "ttt", x + y);
FLOAT("[sv]_sub_f??", "ttt", x - y);
FLOAT("v_subrev_f??", "ttt", y - x);
FLOAT("[sv]_mul_f??", "ttt", (x * y));
FLOAT("v_mul_legacy_f32 v_mul_dx9_zero_f32", "fff", x == 0 || y == 0 ? 0 : x * y);
FLOAT("v_fma_f?? [sv]_fma[am]k_f??", "tttt", fused(x, y, z, bits), .flags = KEEPS_HIGH);
FLOAT("v_fma_legacy_f16", "tttt", fused(x, y, z, bits));
FLOAT("[sv]_fmac_f??", "tttt", fused(x, y, z, bits), .flags = ACCUMULATES);
FLOAT("v_mad_f?? v_mad[am]k_f?? v_mad_legacy_f16", "tttt", unfused(x, y, z, bits),
      .flags = KEEPS_HIGH);
FLOAT("v_mac_f??", "tttt", unfused(x, y, z, bits), .flags = ACCUMULATES | KEEPS_HIGH);
FLOAT("v_fma_mix_f32 v_fma_mix??_f16", "tfff", fused(x, y, z, 32), .flags = MIXED | KEEPS_HIGH);
FLOAT("v_mad_mix_f32 v_mad_mix??_f16", "tfff", unfused(x, y, z, 32), .flags = MIXED | KEEPS_HIGH);

// -0 is less than +0, and a number wins over a NaN.
static double least(double x, double y) {
    return x < y || isnan(y) || (x == y && signbit(x)) ? x : y;
}

static double most(double x, double y) {
    return -least(-x, -y);
}

static double median(double x, double y, double z) {
    if (isnan(x) || isnan(y) || isnan(z))
        return least(least(x, y), z);
    return most(least(x, y), least(most(x, y), z));
}

static double minimum(double x, double y) {
    return isunordered(x, y) ? NAN : least(x, y);
}

static double maximum(double x, double y) {
    return -minimum(-x, -y);
}

FLOAT("[sv]_min_f?? [sv]_min_num_f??", "ttt", least(x, y));
FLOAT("[sv]_max_f?? [sv]_max_num_f??", "ttt", most(x, y));
FLOAT("v_min3_f?? v_min3_num_f??", "tttt", least(least(x, y), z), .flags = KEEPS_HIGH);
FLOAT("v_max3_f?? v_max3_num_f??", "tttt", most(most(x, y), z), .flags = KEEPS_HIGH);
FLOAT("v_med3_f?? v_med3_num_f??", "tttt", median(x, y, z), .flags = KEEPS_HIGH);
FLOAT("v_minmax_f?? v_minmax_num_f??", "tttt", most(least(x, y), z));
FLOAT("v_maxmin_f?? v_maxmin_num_f??", "tttt", least(most(x, y), z));
FLOAT("[sv]_minimum_f??", "ttt", minimum(x, y));
FLOAT("[sv]_maximum_f??", "ttt", maximum(x, y));
FLOAT("v_minimum3_f??", "tttt", minimum(minimum(x, y), z));
FLOAT("v_maximum3_f??", "tttt", maximum(maximum(x, y), z));

FLOAT("[sv]_floor_f??", "tt", floor(x));
FLOAT("[sv]_ceil_f??", "tt", ceil(x));
FLOAT("[sv]_trunc_f??", "tt", trunc(x));
FLOAT("[sv]_rndne_f??", "tt", roundeven(x));
FLOAT("v_fract_f??", "tt",
      minimum(x - floor(x), 1 - (bits == 16   ? 0x1p-11
                                 : bits == 32 ? 0x1p-24
                                              : 0x1p-53)));
FLOAT("v_rcp_f?? v_rcp_iflag_f32 v_s_rcp_f??", "tt", 1 / x);
FLOAT("v_sqrt_f?? v_s_sqrt_f??", "tt", sqrt(x));
FLOAT("v_rsq_f?? v_s_rsq_f??", "tt", 1 / sqrt(x));
FLOAT("v_exp_f?? v_s_exp_f??", "tt", exp2(x));
FLOAT("v_log_f?? v_s_log_f??", "tt", log2(x));
FLOAT("v_sin_f??", "tt", sin(2 * M_PI * x));
FLOAT("v_cos_f??", "tt", cos(2 * M_PI * x));
FLOAT("v_ldexp_f32 v_ldexp_f64", "tti", ldexp(x, (int)sb));
FLOAT("v_ldexp_f16", "tts", ldexp(x, (int)sb));
FLOAT("v_frexp_mant_f??", "tt", frexp(x, &(int){0}));
INT("v_frexp_exp_i??_f??", "rt", isfinite(x) && x != 0 ? ilogb(x) + 1 : 0);

// Division never scales here, so quotients at the ends of the range are less exact than on
// hardware. A stray bit in vcc still changes the result.
static double fix_quotient(double quotient, double divisor, double dividend) {
    double exact = dividend / divisor;
    bool special = !isfinite(divisor) || !isfinite(exact) || exact == 0 || isnan(quotient);
    return special ? exact : copysign(quotient, exact);
}

FLOAT("v_div_scale_f??", "tttt", y == 0 || z == 0 ? NAN : x, .flags = CARRY_OUT);
FLOAT("v_div_fmas_f??", "ttttm", fused(x, y, z, bits) * (e ? 0x1p64 : 1), .flags = READS_VCC);
FLOAT("v_div_fixup_f?? v_div_fixup_legacy_f16", "tttt", fix_quotient(x, y, z), .flags = KEEPS_HIGH);

static int64_t to_integer(double value, Type type) {
    double most_value = (double)low_bits(type.bits - (type.kind == SIGNED));
    double least_value = type.kind == SIGNED ? -most_value - 1 : 0;
    return isnan(value) ? 0 : (int64_t)fmax(least_value, fmin(value, most_value));
}

static uint64_t pack_floats(double low, double high, Type type, uint32_t mode) {
    return pack_halves(encode_float(low, type, mode), encode_float(high, type, mode));
}

FLOAT("[sv]_cvt_f??_f?? v_cvt_f32_bf16", "rt", x);
FLOAT("s_cvt_hi_f32_f16", "fu", decode_float(a >> 16, F16, wave->mode));
FLOAT("[sv]_cvt_f??_[iu]??", "rt", (double)sa);
FLOAT("v_cvt_f32_ubyte[0-3]", "fu", (double)(a >> 8 * (in->name[15] - '0') & 0xff));
INT("[sv]_cvt_[iu]??_f??", "rt", to_integer(x, in->operands[0].type));
INT("v_cvt_flr_i32_f32 v_cvt_floor_i32_f32", "if", to_integer(floor(x), in->operands[0].type));
INT("v_cvt_rpi_i32_f32 v_cvt_nearest_i32_f32", "if",
    to_integer(floor(x + 0.5), in->operands[0].type));
INT("v_cvt_pk_f16_f32", "uff", pack_floats(x, y, F16, wave->mode));
INT("v_cvt_pk_bf16_f32", "uff", pack_floats(x, y, BF16, wave->mode));
INT("v_cvt_pkrtz_f16_f32 [sv]_cvt_pk_rtz_f16_f32", "uff",
    pack_floats(x, y, F16, wave->mode | MODE_ROUNDING));
INT("v_pack_b32_f16", "uTT", pack_halves(a, b));

static double dot_product(const Instruction *in, uint64_t a, uint64_t b, Type type) {
    double sum = 0;
    for (int high = 0; high < 2; high++) {
        int halves = high ? in->modifiers.op_sel_hi : in->modifiers.op_sel;
        int signs = high ? in->modifiers.neg_hi : in->modifiers.neg_lo;
        double product = decode_float(a >> (halves & 1) * 16, type, MODE_DENORMALS) *
                         decode_float(b >> (halves & 2) * 8, type, MODE_DENORMALS);
        sum += (signs ^ signs >> 1) & 1 ? -product : product;
    }
    return sum;
}

FLOAT("v_dot2_f32_f16", "fuuf", dot_product(in, a, b, F16) + (in->modifiers.neg_lo & 4 ? -z : z));
FLOAT("v_dot2_f32_bf16", "fuuf", dot_product(in, a, b, BF16) + (in->modifiers.neg_lo & 4 ? -z : z));
FLOAT("v_dot2c_f32_f16 v_dot2acc_f32_f16", "fuuf", dot_product(in, a, b, F16) + z,
      .flags = ACCUMULATES);
