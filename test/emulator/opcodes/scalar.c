// Scalar integer arithmetic. What is the same as for vectors stands with those.
#include "emulator/alu.h"

// `flag` becomes scc. It sees the whole result as r, and the bits that are kept as `kept`.
#define SCALAR(names, letters, expression, flag, ...)                                              \
    NUMBERED_ALU(__COUNTER__, names, letters, const uint64_t r = result->u[lane] = (expression);   \
                 UNUSED const uint64_t kept = r & low_bits(in->operands[0].type.bits);             \
                 wave->scc = (flag), __VA_ARGS__)

#define OVERFLOWS ((int64_t)r != (int32_t)r)

INT("s_movk_i32", "ii", a, .flags = SIMM16);
INT("s_cmov_b??", "ttt", wave->scc ? a : b, .flags = ACCUMULATES);
INT("s_cmovk_i32", "iii", wave->scc ? a : b, .flags = ACCUMULATES | SIMM16);
INT("s_cselect_b??", "ttt", wave->scc ? a : b);

SCALAR("s_add_u32 s_add_co_u32", "uuu", a + b, r >> 32);
SCALAR("s_sub_u32 s_sub_co_u32", "uuu", a - b, r >> 32);
SCALAR("s_addc_u32 s_add_co_ci_u32", "uuu", a + b + wave->scc, r >> 32);
SCALAR("s_subb_u32 s_sub_co_ci_u32", "uuu", a - b - wave->scc, r >> 32);
SCALAR("s_add_i32 s_add_co_i32", "iii", a + b, OVERFLOWS);
SCALAR("s_sub_i32 s_sub_co_i32", "iii", a - b, OVERFLOWS);
SCALAR("s_addk_i32 s_addk_co_i32", "iii", a + b, OVERFLOWS, .flags = ACCUMULATES | SIMM16);
INT("s_mulk_i32", "iii", (a * b), .flags = ACCUMULATES | SIMM16);
SCALAR("s_lshl[1-4]_add_u32", "uuu", (a << (in->name[6] - '0')) + b, r >> 32);
SCALAR("s_min_[iu]32", "ttt", LEAST(sa, sb), sa < sb);
SCALAR("s_max_[iu]32", "ttt", MOST(sa, sb), sa > sb);
SCALAR("s_abs_i32", "ii", sa < 0 ? -a : a, kept);
SCALAR("s_absdiff_i32", "iii", (int32_t)(a - b) < 0 ? b - a : a - b, kept);

SCALAR("s_and_b??", "ttt", (a & b), kept);
SCALAR("s_or_b??", "ttt", a | b, kept);
SCALAR("s_xor_b??", "ttt", a ^ b, kept);
SCALAR("s_nand_b??", "ttt", ~(a &b), kept);
SCALAR("s_nor_b??", "ttt", ~(a | b), kept);
SCALAR("s_xnor_b??", "ttt", ~(a ^ b), kept);
SCALAR("s_andn2_b?? s_and_not1_b??", "ttt", (a & ~b), kept);
SCALAR("s_orn2_b?? s_or_not1_b??", "ttt", a | ~b, kept);
SCALAR("s_not_b??", "tt", ~a, kept);
SCALAR("s_lshl_b??", "ttu", a << b % bits, kept);
SCALAR("s_lshr_b??", "ttu", a >> b % bits, kept);
SCALAR("s_ashr_i??", "ttu", sa >> b % bits, kept);
SCALAR("s_bfe_u??", "ttu", extract_field(a, b % bits, b >> 16 & 127, false), kept);
SCALAR("s_bfe_i??", "ttu", extract_field(a, b % bits, b >> 16 & 127, true), kept);
SCALAR("s_bcnt1_i32_b??", "ut", __builtin_popcountll(a), kept);
SCALAR("s_bcnt0_i32_b??", "ut", bits - __builtin_popcountll(a), kept);
INT("s_bitset0_b??", "tut", (b & ~(1ull << a % bits)), .flags = ACCUMULATES);
INT("s_bitset1_b??", "tut", b | 1ull << a % bits, .flags = ACCUMULATES);
INT("s_bitcmp0_b??", "utu", ~a >> b % bits & 1, .flags = SETS_SCC);
INT("s_bitcmp1_b??", "utu", a >> b % bits & 1, .flags = SETS_SCC);
INT("s_sext_i32_i8 s_sext_i32_i16", "it", a);
INT("s_pack_[lh][lh]_b32_b16", "uuu",
    pack_halves(in->name[7] == 'h' ? a >> 16 : a, in->name[8] == 'h' ? b >> 16 : b));

static uint64_t whole_quads(uint64_t mask) {
    mask |= mask >> 1, mask |= mask >> 2;
    return (mask & 0x1111111111111111) * 15;
}

SCALAR("s_wqm_b??", "tt", whole_quads(a), kept);

static uint64_t replace_exec(Wave *wave, unsigned bits, uint64_t mask) {
    uint64_t old = sgpr_pair(wave, EXEC);
    write_scalar(wave, &(Operand){.kind = SGPR, .reg = EXEC, .count = bits / 32}, mask);
    wave->scc = (mask & low_bits(bits)) != 0;
    return old;
}

#define EXEC_NOW sgpr_pair(wave, EXEC)
#define SAVE_EXEC(names, expression) INT(names, "tt", replace_exec(wave, bits, expression))

SAVE_EXEC("s_and_saveexec_b??", (a & EXEC_NOW));
SAVE_EXEC("s_or_saveexec_b??", a | EXEC_NOW);
SAVE_EXEC("s_xor_saveexec_b??", a ^ EXEC_NOW);
SAVE_EXEC("s_andn2_saveexec_b?? s_and_not1_saveexec_b??", (a & ~EXEC_NOW));
SAVE_EXEC("s_orn2_saveexec_b?? s_or_not1_saveexec_b??", a | ~EXEC_NOW);
SAVE_EXEC("s_andn1_saveexec_b?? s_and_not0_saveexec_b??", (~a & EXEC_NOW));
INT("s_andn2_wrexec_b?? s_and_not1_wrexec_b??", "tt",
    (replace_exec(wave, bits, (a & ~EXEC_NOW)), EXEC_NOW));
