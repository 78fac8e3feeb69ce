// The distances are those that LLVM's hazard recognizer keeps between instructions that it knows.
#include "codegen/wait_states.h"

#include "bridge/blocks.h"
#include "codegen/graph.h"
#include "target/inline_asm.h"
#include "target/opcodes.h"
#include "target/patterns.h"

#include <string.h>

enum {
    TRANS_TO_VALU = 1,    // on CDNA 3
    VALU_TO_SPECIAL = 2,  // a matrix instruction, or one that reads other threads
    DOT_TO_OTHER = 3,     // on CDNA 2 and 3
    MATRIX_TO_OTHER = 20, // for the slowest
    SGPR_TO_MEMORY = 5,   // or to a choice of thread
    RDNA3_TRANS_USE = 6,  // vector instructions; the remedy is a wait for the ALU
    LONGEST_NOP = 8,      // in wait states
    LONGEST_SEARCH = 256, // in instructions, over all paths
};

typedef struct {
    MachineInst *instr;
    MachineBlock *block; // that ends here; the slot is no instruction then
    char mnemonic[sizeof(AsmEffects){0}.mnemonic]; // the first, of inline asm
    Unit unit;
    int states, padding; // the wait states that it is itself, and those added ahead of it
    bool is_asm, special;
} Slot;

typedef struct {
    Session *session;
    const Target *target;
    LIST(Slot) slots;
    uint32_t *starts; // by LLVM's number of a block: its first slot
    int budget;       // of the search under way
    bool changed;
} Padder;

static Slot describe_slot(Padder *padder, MachineInst *instr, const MachineInstInfo *info) {
    const CachedOpcode *entry = look_up_opcode(&padder->session->opcodes, info);
    Slot slot = {.instr = instr,
                 .unit = entry->opcode.unit,
                 .states = !info->meta,
                 .is_asm = info->inline_asm,
                 .special = entry->opcode.flags & INSTR_CROSS_THREAD};
    (void)memccpy(slot.mnemonic, info->name, 0, sizeof slot.mnemonic - 1);
    if (entry->opcode.role == ROLE_NOP)
        slot.states += (int)bridge_describe_operand(instr, 0).value;
    if (info->opcode == padder->session->names.opcodes[BUILT_WAIT_FOR_ALU] &&
        !bridge_describe_operand(instr, 0).value)
        slot.padding = RDNA3_TRANS_USE;
    if (info->bundle) // a clause of accesses
        slot.unit = UNIT_VMEM;
    if (info->inline_asm) {
        AsmEffects text = read_inline_asm(bridge_asm_text(instr));
        memcpy(slot.mnemonic, text.mnemonic, sizeof slot.mnemonic);
        slot.states = text.statements;
        slot.special = text.crosses_threads;
        slot.unit = !text.statements || matches(text.mnemonic, "S_*") ? UNIT_NONE
                    : matches(text.mnemonic, "V_*")                   ? UNIT_VALU
                                                                      : UNIT_VMEM;
    }
    return slot;
}

static void list_slots(Arena *arena, Padder *padder, MachineFn *function) {
    padder->starts = NEW(arena, uint32_t, bridge_describe_function(function).block_numbers);
    foreach_machine_block (block, function) {
        padder->starts[bridge_block_number(block)] = padder->slots.count;
        foreach_machine_instr (instr, block) {
            MachineInstInfo info = bridge_describe_instr(instr);
            if (!info.in_bundle && !bridge_is_debug(instr))
                PUSH(arena, padder->slots, describe_slot(padder, instr, &info));
        }
        PUSH(arena, padder->slots, (Slot){.block = block});
    }
}

// The longest that a vector result stays unsafe for any reader.
static int vector_delay(const Target *target, const Slot *writer) {
    Design design = target->processor->design;
    if (design == DESIGN_RDNA3)
        return is_transcendental(writer->mnemonic) ? RDNA3_TRANS_USE : 0;
    if (writer->unit == UNIT_MATRIX)
        return MATRIX_TO_OTHER;
    if (design != DESIGN_CDNA2 && design != DESIGN_CDNA3)
        return 0;
    if (matches(writer->mnemonic, "V_DOT*"))
        return DOT_TO_OTHER;
    return design == DESIGN_CDNA3 && is_transcendental(writer->mnemonic) ? TRANS_TO_VALU : 0;
}

typedef struct {
    const Slot *writer;
    unsigned reg;
    bool scalar;
    int delay, longest;
} Result;

static bool counts_vector_slots(const Padder *padder) {
    return padder->target->processor->family != FAMILY_GFX9;
}

static int distance_needed(const Padder *padder, const Result *result, const Slot *reader) {
    if (!(result->writer->is_asm || reader->is_asm) || reader->unit == UNIT_NONE ||
        !bridge_names_reg(reader->instr, result->reg))
        return 0;
    if (counts_vector_slots(padder))
        return reader->unit == UNIT_VALU ? result->delay : 0;
    if (result->scalar)
        return reader->unit == UNIT_VMEM || reader->special ? SGPR_TO_MEMORY : 0;
    // A chain of equal dot products hands its sum on without a pause.
    if (result->delay == DOT_TO_OTHER && !strcmp(result->writer->mnemonic, reader->mnemonic))
        return 0;
    bool special = reader->special && !is_memory_unit(reader->unit);
    return MAX(result->delay, special ? VALU_TO_SPECIAL : 0);
}

static void add_ahead(Padder *padder, const Slot *reader, BuiltOpcode opcode, int value) {
    MachineInst *added =
        bridge_append_instr(bridge_block_of(reader->instr), padder->session->names.opcodes[opcode]);
    bridge_add_immediate(added, value);
    bridge_move_ahead_of(added, reader->instr);
    padder->changed = true;
}

static void pad(Padder *padder, Slot *reader, int lacking) {
    reader->padding += lacking;
    if (counts_vector_slots(padder)) {
        reader->padding = RDNA3_TRANS_USE;
        add_ahead(padder, reader, BUILT_WAIT_FOR_ALU, 0);
        return;
    }
    for (; lacking > 0; lacking -= LONGEST_NOP)
        add_ahead(padder, reader, BUILT_NOP, MIN(lacking, LONGEST_NOP) - 1);
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than LONGEST_SEARCH
static void follow_result(Padder *padder, const Result *result, uint32_t at, int distance) {
    for (Slot *slot = &padder->slots.items[at]; padder->budget-- > 0; slot++) {
        distance += slot->padding;
        if (distance >= result->longest)
            return;
        if (slot->block) {
            MachineBlock *next;
            for (unsigned i = 0; (next = bridge_successor(slot->block, i)); i++)
                follow_result(padder, result, padder->starts[bridge_block_number(next)], distance);
            return;
        }
        int lacking = distance_needed(padder, result, slot) - distance;
        if (lacking > 0) {
            pad(padder, slot, lacking);
            distance += lacking;
        }
        distance += counts_vector_slots(padder) ? slot->unit == UNIT_VALU : slot->states;
    }
}

static void follow_results(Padder *padder, MachineFn *function, uint32_t at) {
    const Slot *writer = &padder->slots.items[at];
    if (writer->unit != UNIT_VALU && writer->unit != UNIT_MATRIX)
        return;
    int delay = vector_delay(padder->target, writer);
    for (unsigned i = 0, count = bridge_describe_instr(writer->instr).operand_count; i < count;
         i++) {
        MachineOperandInfo operand = bridge_describe_operand(writer->instr, i);
        if (operand.kind != MACHINE_REG || !operand.def || !operand.reg)
            continue;
        Result result = {writer, operand.reg,
                         !matches(bridge_reg_name(function, operand.reg), "VGPR*|AGPR*"), delay,
                         delay};
        if (!counts_vector_slots(padder))
            result.longest = result.scalar ? SGPR_TO_MEMORY : MAX(delay, VALU_TO_SPECIAL);
        padder->budget = LONGEST_SEARCH;
        follow_result(padder, &result, at + 1, 0);
    }
}

bool add_wait_states_for_asm(Session *session, const Target *target, MachineFn *function) {
    bool has_hazards =
        target->processor->family == FAMILY_GFX9 || target->processor->design == DESIGN_RDNA3;
    if (!has_hazards || !bridge_has_asm(function))
        return false;
    Arena arena = {0};
    Padder padder = {.session = session, .target = target};
    list_slots(&arena, &padder, function);
    for (uint32_t at = 0; at < padder.slots.count; at++)
        follow_results(&padder, function, at);
    arena_free(&arena);
    return padder.changed;
}
