// Atomic operations, lane after lane. Their names come without the address space and "atomic_".
// An expression sees the old contents as a, and the data as b and c.
#include "emulator/alu.h"
#include "emulator/spaces.h"

#include <math.h>
#include <string.h>

static void prepare_atomic(Instruction *in, const Processor *processor) {
    assign_roles(in, processor, in->modifiers.returns || strstr(in->name, "_rtn"), true);
    in->bits = strstr(in->name, "_x2") || strstr(in->name, "64") ? 64 : 32;
}

static void run_atomic(Wave *wave, const Instruction *in) {
    static Lanes sources[4], result;
    count_scratch_access(wave, in);
    unsigned words = in->bits / 32;
    Operand first = *in->data, second = in->data2 ? *in->data2 : first;
    if (!in->data2 && first.count > words)
        second.reg += words;
    first.count = second.count = words;
    EACH_LANE(lane, exec_of(wave)) {
        Location location = locate(wave, in, lane);
        uint64_t old = 0;
        access_location(wave, location, lane, &old, 4 * words, false);
        sources[0].u[0] = old;
        sources[1].u[0] = read_operand(wave, &first, lane);
        sources[2].u[0] = read_operand(wave, &second, lane);
        in->opcode->compute(wave, in, &result, sources, 1);
        access_location(wave, location, lane, result.u, 4 * words, true);
        for (unsigned i = 0; in->result && i < words; i++)
            wave->v[in->result->reg + i][lane] = old >> 32 * i;
    }
}

#define ATOMIC(names, expression) NUMBERED_ATOMIC(__COUNTER__, names, expression)
#define NUMBERED_ATOMIC(...) DEFINE_ATOMIC(__VA_ARGS__)
#define DEFINE_ATOMIC(number, names, expression)                                                   \
    DEFINE_COMPUTE(update##number, result->u[lane] = (expression))                                 \
    OPCODE(names, .run = run_atomic, .prepare = prepare_atomic, .compute = update##number)

// The spellings of gfx9 and gfx10, then those of LDS and of later generations.
#define NAMES(old, new, type) old " " old "_x2 " new "_" type "?? " new "_rtn_" type "??"

ATOMIC(NAMES("add", "add", "u"), a + b);
ATOMIC(NAMES("sub", "sub", "u"), a - b);
ATOMIC(NAMES("and", "and", "b"), (a & b));
ATOMIC(NAMES("or", "or", "b"), a | b);
ATOMIC(NAMES("xor", "xor", "b"), a ^ b);
ATOMIC(NAMES("umin", "min", "u"), LEAST(a, b));
ATOMIC(NAMES("umax", "max", "u"), MOST(a, b));
ATOMIC(NAMES("smin", "min", "i"), LEAST(sign_extend(a, bits), sign_extend(b, bits)));
ATOMIC(NAMES("smax", "max", "i"), MOST(sign_extend(a, bits), sign_extend(b, bits)));
ATOMIC(NAMES("inc", "inc", "u"), a >= b ? 0 : a + 1);
ATOMIC(NAMES("dec", "dec", "u"), !a || a > b ? b : a - 1);
ATOMIC("swap swap_x2 swap_b?? wrxchg_rtn_b?? storexchg_rtn_b??", b);
ATOMIC("cmpswap cmpswap_x2 cmpswap_b?? cmpstore_b?? cmpstore_rtn_b??", a == c ? b : a);
ATOMIC("cmpst_b?? cmpst_rtn_b??", a == b ? c : a);

static double sum(double x, double y) {
    return x + y;
}

static uint64_t on_floats(double (*function)(double, double), uint64_t a, uint64_t b,
                          unsigned bits) {
    Type type = {FLOATING, bits};
    double x = decode_float(a, type, MODE_DENORMALS), y = decode_float(b, type, MODE_DENORMALS);
    return encode_float(function(x, y), type, MODE_DENORMALS);
}

ATOMIC("add_f?? add_rtn_f??", on_floats(sum, a, b, bits));
ATOMIC("fmin fmin_x2 min_f?? min_*_f??", on_floats(fmin, a, b, bits));
ATOMIC("fmax fmax_x2 max_f?? max_*_f??", on_floats(fmax, a, b, bits));
ATOMIC("pk_add_f16 pk_add_rtn_f16",
       pack_halves(on_floats(sum, a, b, 16), on_floats(sum, a >> 16, b >> 16, 16)));
