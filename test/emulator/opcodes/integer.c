// Integer arithmetic and bit operations.
#include "emulator/alu.h"

INT("[sv]_mov_b?? v_accvgpr_read_b32 v_accvgpr_write_b32 v_accvgpr_mov_b32", "tt", a);
INT("v_cndmask_b??", "tttm", c ? b : a, .flags = READS_VCC);

INT("v_add_u?? v_add_nc_[iu]?? v_add_i32 s_add_nc_u64", "ttt", a + b);
INT("v_sub_u?? v_sub_nc_[iu]?? v_sub_i32 s_sub_nc_u64", "ttt", a - b);
INT("v_add_i16", "ttt", a + b, .flags = KEEPS_HIGH);
INT("v_sub_i16", "ttt", a - b, .flags = KEEPS_HIGH);
INT("v_subrev_u?? v_subrev_nc_u32", "ttt", b - a);
INT("v_add_co_u32", "uuu", a + b, .flags = CARRY_OUT);
INT("v_sub_co_u32", "uuu", a - b, .flags = CARRY_OUT);
INT("v_subrev_co_u32", "uuu", b - a, .flags = CARRY_OUT);
INT("v_addc_co_u32 v_add_co_ci_u32", "uuum", a + b + c, .flags = CARRY_OUT);
INT("v_subb_co_u32 v_sub_co_ci_u32", "uuum", a - b - c, .flags = CARRY_OUT);
INT("v_subbrev_co_u32 v_subrev_co_ci_u32", "uuum", b - a - c, .flags = CARRY_OUT);
INT("v_add3_u32", "uuuu", a + b + c);
INT("v_xad_u32", "uuuu", (a ^ b) + c);
INT("v_lshl_add_u32", "uuuu", (a << b % 32) + c);
INT("v_lshl_add_u64", "UUuU", (a << b % 8) + c);
INT("v_add_lshl_u32", "uuuu", (a + b) << c % 32);

INT("v_mul_lo_u?? s_mul_i32 s_mul_u64", "ttt", (a * b));
INT("v_mul_[iu]32_[iu]24", "rtt", (a * b));
INT("[sv]_mul_hi_[iu]32 v_mul_hi_[iu]32_[iu]24", "utt", (a * b) >> 32);
INT("v_mad_[iu]32_[iu]24 v_mad_[iu]32_[iu]16", "rttr", (a * b) + c);
INT("v_mad_[iu]64_[iu]32 v_mad_co_[iu]64_[iu]32", "rttr", (a * b) + c, .flags = CARRY_OUT);
INT("v_mad_[iu]16", "tttt", (a * b) + c, .flags = KEEPS_HIGH);
INT("v_mad_legacy_[iu]16", "tttt", (a * b) + c);

INT("v_min_[iu]??", "ttt", LEAST(sa, sb));
INT("v_max_[iu]??", "ttt", MOST(sa, sb));
INT("v_min3_[iu]??", "tttt", LEAST(LEAST(sa, sb), sc), .flags = KEEPS_HIGH);
INT("v_max3_[iu]??", "tttt", MOST(MOST(sa, sb), sc), .flags = KEEPS_HIGH);
INT("v_med3_[iu]??", "tttt", saturate(sc, LEAST(sa, sb), MOST(sa, sb)), .flags = KEEPS_HIGH);
INT("v_minmax_[iu]32", "tttt", MOST(LEAST(sa, sb), sc));
INT("v_maxmin_[iu]32", "tttt", LEAST(MOST(sa, sb), sc));
INT("v_sad_u32", "uuuu", MOST(a, b) - LEAST(a, b) + c);

INT("v_and_b??", "ttt", (a & b));
INT("v_or_b??", "ttt", a | b);
INT("v_xor_b??", "ttt", a ^ b);
INT("v_xnor_b32", "ttt", ~(a ^ b));
INT("v_not_b??", "tt", ~a);
INT("v_or3_b32", "uuuu", a | b | c);
INT("v_xor3_b32", "uuuu", a ^ b ^ c);
INT("v_and_or_b32", "uuuu", (a & b) | c);
INT("v_lshl_or_b32", "uuuu", a << b % 32 | c);
INT("v_bfi_b32", "uuuu", (a & b) | (~a & c));
INT("v_lshlrev_b16", "www", b << a % 16);
INT("v_lshrrev_b16", "www", b >> a % 16);
INT("v_ashrrev_i16", "sws", sb >> a % 16);
INT("v_lshlrev_b32 v_lshlrev_b64", "tut", b << (a & (bits - 1)));
INT("v_lshrrev_b32 v_lshrrev_b64", "tut", b >> (a & (bits - 1)));
INT("v_ashrrev_i32 v_ashrrev_i64", "tut", sb >> (a & (bits - 1)));
INT("v_alignbit_b32", "uuuu", (a << 32 | b) >> c % 32);
INT("v_alignbyte_b32", "uuuu", (a << 32 | b) >> c % 4 * 8);
INT("v_bfe_u32", "uuuu", extract_field(a, b % 32, c % 32, false));
INT("v_bfe_i32", "iiuu", extract_field(a, b % 32, c % 32, true));
INT("[sv]_bfm_b??", "tuu", low_bits(a % bits) << b % bits);
INT("v_bcnt_u32_b32", "uuu", __builtin_popcountll(a) + b);
INT("v_mbcnt_lo_u32_b32", "uuu", __builtin_popcountll(a &low_bits(lane)) + b);
INT("v_mbcnt_hi_u32_b32", "uuu", __builtin_popcountll(a << 32 & low_bits(lane)) + b);
INT("v_cvt_u32_u16 v_cvt_i32_i16", "rt", a);
INT("v_cvt_pk_u16_u32", "uuu", pack_halves(LEAST(a, 0xffff), LEAST(b, 0xffff)));
INT("v_cvt_pk_i16_i32", "uii",
    pack_halves(saturate(sa, INT16_MIN, INT16_MAX), saturate(sb, INT16_MIN, INT16_MAX)));

static int64_t leading_zeros(uint64_t value, unsigned bits) {
    return value ? __builtin_clzll(value) - (64 - (int)bits) : -1;
}

INT("v_ffbh_u32 [sv]_clz_i32_u?? s_flbit_i32_b??", "ut", leading_zeros(a, bits));
INT("v_ffbh_i32 s_flbit_i32 s_flbit_i32_i64 [sv]_cls_i32*", "ut",
    leading_zeros(sa < 0 ? ~a : a, bits));
INT("v_ffbl_b32 [sv]_ctz_i32_b?? s_ff1_i32_b??", "ut", __builtin_ffsll(sa) - 1);

static uint64_t reverse_bits(uint64_t value) {
    value = (value & 0x5555555555555555) << 1 | (value >> 1 & 0x5555555555555555);
    value = (value & 0x3333333333333333) << 2 | (value >> 2 & 0x3333333333333333);
    value = (value & 0x0f0f0f0f0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f0f0f0f0f);
    return __builtin_bswap64(value);
}

INT("v_bfrev_b32 s_brev_b??", "tt", reverse_bits(a) >> (64 - bits));

static uint32_t permute_bytes(uint64_t bytes, uint32_t selectors) {
    uint32_t word = 0;
    for (unsigned at = 0; at < 32; at += 8) {
        unsigned select = selectors >> at & 0xff;
        uint32_t byte = select < 8    ? bytes >> 8 * select
                        : select < 12 ? -(bytes >> (16 * (select - 8) + 15) & 1)
                                      : -(uint64_t)(select > 12);
        word |= (byte & 0xff) << at;
    }
    return word;
}

INT("v_perm_b32", "uuuu", permute_bytes(a << 32 | b, c));

static uint64_t truth_table(unsigned table, uint64_t a, uint64_t b, uint64_t c) {
    uint64_t word = 0;
    for (unsigned row = 0; row < 8; row++) {
        if (table >> row & 1)
            word |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    }
    return word;
}

INT("v_bitop3_b??", "tttt", truth_table(in->modifiers.bitop3, a, b, c), .flags = KEEPS_HIGH);

// `signs` has a bit for each source whose elements are signed.
static uint64_t dot_product(uint64_t a, uint64_t b, unsigned width, unsigned signs) {
    uint64_t sum = 0;
    for (unsigned at = 0; at < 32; at += width)
        sum += extract_field(a, at, width, signs & 1) * extract_field(b, at, width, signs & 2);
    return sum;
}

INT("v_dot[248]_u32_u*", "uuuu", dot_product(a, b, bits, 0) + c);
INT("v_dot[248]_i32_i[0-9]*", "iuui", dot_product(a, b, bits, 3) + c);
INT("v_dot[248]c_i32_i*", "iuui", dot_product(a, b, bits, 3) + c, .flags = ACCUMULATES);
INT("v_dot4_i32_iu8", "iuui", dot_product(a, b, 8, in->modifiers.neg_lo) + c);
INT("v_dot8_i32_iu4", "iuui", dot_product(a, b, 4, in->modifiers.neg_lo) + c);
