// Statements that only a GPU has.
#include "generator/statements.h"

void barrier(Builder *b) {
    emit_void(b, "fence syncscope(\"workgroup\") release");
    emit_void(b, "call void @llvm.amdgcn.s.barrier()");
    emit_void(b, "fence syncscope(\"workgroup\") acquire");
}

static Value shift_lanes(Builder *b, Value old, Value value) {
    static const unsigned everywhere[] = {0xb1,  0x1b,  0x101, 0x104, 0x111,
                                          0x112, 0x118, 0x123, 0x140, 0x141};
    static const unsigned on_gfx9[] = {0x130, 0x138, 0x13c, 0x142, 0x143}, later[] = {0x153, 0x165};
    static const unsigned masks[] = {15, 15, 15, 10, 7};
    unsigned control = chance(&b->random, 70)               ? PICK(b, everywhere)
                       : b->module->target->generation == 9 ? PICK(b, on_gfx9)
                                                            : PICK(b, later);
    unsigned rows = PICK(b, masks), banks = PICK(b, masks);
    return emit(b, I32,
                "call i32 @llvm.amdgcn.update.dpp(i32 %s, i32 %s, i32 %u, i32 %u, i32 %u, i1 %u)",
                old.text, value.text, control, rows, banks, below(&b->random, 2));
}

static Value read_lane(Builder *b, Value value) {
    Value lane = with_constant(b, "and", operand(b, I32, true), b->module->target->wave_size - 1);
    return intrinsic(b, "amdgcn.readlane", 2, (Value[]){value, lane});
}

void cross_lanes(Builder *b) {
    const Target *target = b->module->target;
    // The first three are defined whichever lanes are active.
    unsigned kind = below(&b->random, b->divergent ? 3 : target->generation == 9 ? 8 : 10);
    if (kind == 0) {
        Type mask = target->wave_size == 32 ? I32 : I64;
        Value test = condition(b, false);
        consume(b,
                emit(b, mask, "call %s @llvm.amdgcn.ballot(i1 %s)", types[mask].name, test.text));
        return;
    }
    Value value = operand(b, I32, false), other = operand(b, I32, false);
    if (kind == 1)
        value = intrinsic(b, "amdgcn.readfirstlane", 1, &value);
    else if (kind == 2)
        value = intrinsic(b, "amdgcn.mbcnt.lo", 2, (Value[]){value, named(I32, "0")});
    else if (kind < 5)
        value = shift_lanes(b, kind == 3 ? other : named(I32, "0"), value);
    else if (kind == 5)
        value = read_lane(b, value);
    else if (kind == 6)
        value = intrinsic(b, "amdgcn.ds.bpermute", 2,
                          (Value[]){with_constant(b, "and", other, 124), value});
    else if (kind == 7)
        value = intrinsic(b, "amdgcn.ds.swizzle", 2,
                          (Value[]){value, named(I32, "%u", below(&b->random, 0x8100))});
    else if (kind == 8)
        value = intrinsic(b, "amdgcn.mov.dpp8", 2,
                          (Value[]){value, named(I32, "%u", below(&b->random, 1 << 24))});
    else
        value = emit(
            b, I32,
            "call i32 @llvm.amdgcn.permlanex16(i32 %s, i32 %s, i32 %u, i32 19088743, i1 0, i1 0)",
            other.text, value.text, below(&b->random, 1u << 31));
    consume(b, value);
}

// A scan in which the inactive lanes take part.
void whole_wave(Builder *b) {
    if (!b->whole_wave)
        return;
    Value zero = named(I32, "0");
    Value sum = intrinsic(b, "amdgcn.set.inactive", 2, (Value[]){operand(b, I32, false), zero});
    for (unsigned steps = between(&b->random, 1, 3); steps--;)
        sum = binary(b, "add", sum, shift_lanes(b, zero, sum));
    if (chance(&b->random, 50)) // a computed index would be computed from inactive lanes
        sum = intrinsic(b, "amdgcn.readlane", 2, (Value[]){sum, named(I32, "31")});
    consume(b, intrinsic(b, "amdgcn.strict.wwm", 1, &sum));
}

static Value pin(Builder *b, Value value) {
    return emit(b, I32, "call i32 asm sideeffect \"\", \"=v,0\"(i32 %s)", value.text);
}

void inline_asm(Builder *b) {
    unsigned kind = below(&b->random, 4);
    Value x = operand(b, I32, false), y = operand(b, I32, false);
    if (kind == 0)
        x = pin(b, x);
    else if (kind == 1)
        x = emit(b, I32, "call i32 asm \"v_xor_b32 $0, $1, $2\", \"=v,v,v\"(i32 %s, i32 %s)",
                 x.text, y.text);
    else if (kind == 2)
        x = emit(b, I32,
                 "call i32 asm \"v_not_b32 $0, $1\\0Av_mov_b32 v7, 0\\0Av_or_b32 $0, $0, $2\", "
                 "\"=&v,v,v,~{v7}\"(i32 %s, i32 %s)",
                 x.text, y.text);
    else
        x = emit(b, I32,
                 "call i32 asm sideeffect \"s_mov_b32 vcc_lo, 3\\0As_add_u32 $0, vcc_lo, 9\", "
                 "\"=s,~{vcc},~{scc}\"()");
    consume(b, x);
}

// Products under another rounding, or conversions whose overflows saturate. The rounding of 16 and
// 64 bits stays: LLVM resets that wherever it likes.
void write_mode(Builder *b, unsigned instructions) {
    enum { MODE = 1, ROUNDING = MODE | 1 << 11, FP16_OVERFLOW = MODE | 23 << 6, MOST = 12 };
    if (!b->mode_writes)
        return;
    unsigned field = chance(&b->random, 50) ? ROUNDING : FP16_OVERFLOW,
             count = between(&b->random, 2, MOST);
    Value values[MOST];
    for (unsigned i = 0; i < count; i++)
        values[i] = with_constant(b, "fmul", operand(b, i % 2 ? F32 : V2F32, false), 60000);
    if (chance(&b->random, 70)) { // the sources wait, and would take less room converted
        for (unsigned i = 0; i < count; i++)
            store_result(b, convert(b, values[i], I32));
        loop(b, instructions);
    }
    emit_void(b, "call void @llvm.amdgcn.s.setreg(i32 %u, i32 %u)", field,
              field == ROUNDING ? between(&b->random, 1, 3) : 1);
    for (unsigned i = 0; i < count; i++)
        store_result(b, field == ROUNDING ? with_constant(b, "fmul", values[i], 77)
                                          : convert(b, values[i], i % 2 ? F16 : V2F16));
    emit_void(b, "call void @llvm.amdgcn.s.setreg(i32 %u, i32 0)", field);
}

static void wait_in_asm(Builder *b) {
    emit_void(b, "call void asm sideeffect \"%s\", \"~{memory}\"()",
              b->module->target->generation < 12 ? "s_waitcnt vmcnt(0)" : "s_wait_loadcnt 0");
}

static Value load_in_asm(Builder *b, Value pointer, unsigned index) {
    return emit(b, I32,
                "call i32 asm sideeffect \"global_load_%s $0, $1, off offset:%u\", "
                "\"=&v,v,~{memory}\"(ptr addrspace(1) %s)",
                b->module->target->generation < 11 ? "dword" : "b32", 4 * index, pointer.text);
}

typedef struct {
    unsigned first, count; // variables beyond the others, which only the loads write
    unsigned updates;
    bool pinned; // asm behind the wait names the values, so that their uses depend on it
} Pipeline;

static void work_wait_and_use(Builder *b, const Pipeline *pipeline) {
    for (unsigned i = 0; i < pipeline->updates; i++)
        update(b);
    emit_void(b, "call void @llvm.amdgcn.s.setprio(i16 1)");
    wait_in_asm(b);
    emit_void(b, "call void @llvm.amdgcn.s.setprio(i16 0)");
    const Value *loaded = &b->state.values[pipeline->first];
    for (unsigned i = 0; i < pipeline->count; i += 2) {
        Value one = pipeline->pinned ? pin(b, loaded[i]) : loaded[i];
        Value other = pipeline->pinned ? pin(b, loaded[i + 1]) : loaded[i + 1];
        consume(b, binary(b, "mul", one, other));
    }
}

static void start_loads(Builder *b, const Pipeline *pipeline) {
    Value pointer = address(b, "%in", GLOBAL, input_offset(b, false));
    for (unsigned i = 0; i < pipeline->count; i++)
        b->state.values[pipeline->first + i] = load_in_asm(b, pointer, i);
}

static void pipeline_step(Builder *b, void *pipeline) {
    work_wait_and_use(b, pipeline);
    start_loads(b, pipeline);
}

// Loads and their waits in separate asm, at times across a back edge. LLVM knows of no link between
// them, and may spill or copy a register in flight: such a kernel is set aside.
void loads_in_asm(Builder *b, unsigned instructions) {
    Pipeline pipeline = {b->variable_count, 2 * between(&b->random, 1, 5), instructions / 16,
                         false};
    pipeline.pinned = chance(&b->random, 40);
    if (pipeline.first + pipeline.count > MAX_VARIABLES || b->vgpr_limit)
        return;
    start_loads(b, &pipeline);
    if (!b->loop_depth && chance(&b->random, 70)) {
        b->hidden_variables = pipeline.count;
        emit_loop(b, ~0ull, true, (Body){pipeline_step, &pipeline});
        b->hidden_variables = 0;
    }
    work_wait_and_use(b, &pipeline);
}

typedef struct {
    Value values[MAX_SGPR_LIMIT];
    unsigned instructions;
} Scalars;

static void use_scalars(Builder *b, void *context) {
    const Scalars *scalars = context;
    for (unsigned end = b->instructions + scalars->instructions; b->instructions < end;)
        update(b);
    Value sum = operand(b, I32, false);
    for (unsigned i = 0; i < b->sgpr_limit; i++)
        sum = emit(b, I32, "call i32 asm \"v_xor_b32 $0, $1, $2\", \"=v,s,v\"(i32 %s, i32 %s)",
                   scalars->values[i].text, sum.text);
    consume(b, sum);
}

// Every SGPR is live around a loop, so that a long jump finds no pair.
void fill_scalar_registers(Builder *b, unsigned instructions) {
    Scalars scalars = {.instructions = instructions};
    for (unsigned i = 0; i < b->sgpr_limit; i++)
        scalars.values[i] = emit(b, I32, "call i32 asm sideeffect \"s_mov_b32 $0, %u\", \"=s\"()",
                                 b->seed + 77 * i);
    emit_loop(b, ~0ull, true, (Body){use_scalars, &scalars});
}
