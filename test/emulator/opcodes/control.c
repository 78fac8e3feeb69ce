// Jumps, waits, barriers and the hardware's own registers.
#include "emulator/wave.h"

#define CONTROL(names, function, ...)                                                              \
    OPCODE(names, .run = function, .flags = RAW_IMMEDIATE, __VA_ARGS__)

static uint32_t immediate(const Instruction *in) {
    return in->words[0] & 0xffff;
}

static void nothing(Wave *wave, const Instruction *in) {
    (void)wave, (void)in;
}

// There are no caches, no pipelines, and no stores in flight.
CONTROL("s_nop v_nop s_clause s_delay_alu s_setprio s_waitcnt_depctr s_wait_alu s_waitcnt_vscnt "
        "s_waitcnt_expcnt s_wait_storecnt s_wait_expcnt s_wait_bvhcnt s_inst_prefetch "
        "s_set_inst_prefetch_distance s_prefetch_* s_dcache_* s_icache_inv s_gl1_inv s_sendmsg "
        "s_barrier_signal s_??cperflevel s_ttracedata* gl[01]_inv wbinvl1* wbl2 invl2 wb wbinv",
        nothing);

static void counts_as_load(Instruction *in, const Processor *processor) {
    (void)processor;
    in->queues = 1 << VECTOR_QUEUE;
}

CONTROL("inv", nothing, .prepare = counts_as_load);

static void change_state(Wave *wave, const Instruction *in) {
    wave->state = in->opcode->parameter;
}

CONTROL("s_endpgm", change_state, .parameter = ENDED);
CONTROL("s_barrier s_barrier_wait", change_state, .parameter = AT_BARRIER);
CONTROL("s_sleep", change_state, .parameter = SLEEPING);

static void trap(Wave *wave, const Instruction *in) {
    (void)in;
    FAULT_IN(wave, "trap");
}

CONTROL("s_trap s_sethalt s_code_end v_illegal", trap);

enum { ALWAYS, IF_SCC, IF_VCC, IF_EXEC, UNLESS = 4 };

static void branch(Wave *wave, const Instruction *in) {
    const bool conditions[] = {true, wave->scc, sgpr_pair(wave, VCC) & low_bits(wave->size),
                               exec_of(wave)};
    int test = in->opcode->parameter;
    if (test % UNLESS == IF_VCC)
        check_operand(wave, &(Operand){.kind = SGPR, .reg = VCC, .count = wave->size / 32}, 0);
    if (conditions[test % UNLESS] != (test >= UNLESS))
        wave->pc += 4 * (int16_t)immediate(in);
}

CONTROL("s_branch", branch, .parameter = ALWAYS);
CONTROL("s_cbranch_scc1", branch, .parameter = IF_SCC);
CONTROL("s_cbranch_scc0", branch, .parameter = UNLESS | IF_SCC);
CONTROL("s_cbranch_vccnz", branch, .parameter = IF_VCC);
CONTROL("s_cbranch_vccz", branch, .parameter = UNLESS | IF_VCC);
CONTROL("s_cbranch_execnz", branch, .parameter = IF_EXEC);
CONTROL("s_cbranch_execz", branch, .parameter = UNLESS | IF_EXEC);

enum { SAVES_PC = 1, SETS_PC = 2 };

static void move_pc(Wave *wave, const Instruction *in) {
    uint64_t target = read_operand(wave, &in->operands[in->operand_count - 1], 0);
    if (in->opcode->parameter & SAVES_PC)
        write_scalar(wave, &in->operands[0], wave->pc);
    if (in->opcode->parameter & SETS_PC)
        wave->pc = target;
}

CONTROL("s_getpc_b64", move_pc, .parameter = SAVES_PC);
CONTROL("s_setpc_b64", move_pc, .parameter = SETS_PC);
CONTROL("s_swappc_b64", move_pc, .parameter = SAVES_PC | SETS_PC);

static void wait_for_all(Wave *wave, const Instruction *in) {
    int generation = wave->run->processor->generation;
    uint32_t counts = immediate(in);
    unsigned vector = generation >= 11 ? bit_field(counts, 10, 6)
                                       : bit_field(counts, 0, 4) | bit_field(counts, 14, 2) << 4;
    unsigned width = generation == 9 ? 4 : 6;
    unsigned shared = bit_field(counts, generation >= 11 ? 4 : 8, width);
    if (vector != 63)
        wait_for_queue(wave, VECTOR_QUEUE, vector);
    if (shared != low_bits(width)) {
        wait_for_queue(wave, LDS_QUEUE, shared);
        wait_for_queue(wave, SCALAR_QUEUE, shared);
    }
}

static void wait_for_one(Wave *wave, const Instruction *in) {
    wait_for_queue(wave, in->opcode->parameter, bit_field(immediate(in), 0, 6));
}

static void wait_for_loads_and_lds(Wave *wave, const Instruction *in) {
    wait_for_queue(wave, VECTOR_QUEUE, bit_field(immediate(in), 8, 6));
    wait_for_one(wave, in);
}

CONTROL("s_waitcnt", wait_for_all);
CONTROL("s_wait_loadcnt s_waitcnt_vmcnt", wait_for_one, .parameter = VECTOR_QUEUE);
CONTROL("s_wait_samplecnt", wait_for_one, .parameter = SAMPLE_QUEUE);
CONTROL("s_wait_dscnt s_wait_storecnt_dscnt", wait_for_one, .parameter = LDS_QUEUE);
CONTROL("s_wait_kmcnt", wait_for_one, .parameter = SCALAR_QUEUE);
CONTROL("s_wait_loadcnt_dscnt", wait_for_loads_and_lds, .parameter = LDS_QUEUE);

static uint32_t *hardware_register(Wave *wave, const Instruction *in) {
    enum { HW_MODE = 1, HW_FLAT_SCRATCH_LO = 20, HW_FLAT_SCRATCH_HI };
    unsigned id = bit_field(immediate(in), 0, 6);
    if (id == HW_MODE)
        return &wave->mode;
    if (id != HW_FLAT_SCRATCH_LO && id != HW_FLAT_SCRATCH_HI)
        stop_run(&wave->run->stop, UNSUPPORTED, "unknown hardware register %u", id);
    return &wave->s[FLAT_SCRATCH + id - HW_FLAT_SCRATCH_LO];
}

static void set_bits(uint32_t *word, unsigned first, unsigned width, uint64_t value) {
    uint32_t mask = low_bits(width) << first;
    *word = (*word & ~mask) | (value << first & mask);
}

static void access_hardware_register(Wave *wave, const Instruction *in) {
    uint32_t *reg = hardware_register(wave, in);
    unsigned first = bit_field(immediate(in), 6, 5), width = bit_field(immediate(in), 11, 5) + 1;
    if (in->opcode->parameter)
        set_bits(reg, first, width,
                 in->size == 8 ? in->words[1] : read_operand(wave, &in->operands[0], 0));
    else
        write_scalar(wave, &in->operands[0], bit_field(*reg, first, width));
}

static void set_mode_field(Wave *wave, const Instruction *in) {
    set_bits(&wave->mode, in->opcode->parameter, 4, immediate(in));
}

CONTROL("s_getreg_b32", access_hardware_register);
CONTROL("s_setreg_b32 s_setreg_imm32_b32", access_hardware_register, .parameter = true);
CONTROL("s_round_mode", set_mode_field, .parameter = 0);
CONTROL("s_denorm_mode", set_mode_field, .parameter = 4);

static void set_indexing(Wave *wave, const Instruction *in) {
    wave->indexed = in->opcode->parameter ? bit_field(in->words[0], 8, 4) : 0;
    if (wave->indexed) {
        set_bits(&wave->s[M0], 0, 8, read_operand(wave, &in->operands[0], 0));
        set_bits(&wave->s[M0], 12, 4, wave->indexed);
    }
}

CONTROL("s_set_gpr_idx_on", set_indexing, .parameter = true);
CONTROL("s_set_gpr_idx_off", set_indexing);
