#include "interpret.h"

#include "meaning.h"
#include "random.h"

#include <string.h>

#define POISON ((Data){0, UINT64_MAX})

// Threads' bits lie this far apart in a mask, so that each of its four lanes matters.
enum { THREAD_STRIDE = 11, MAX_RESULTS = 3, OPCODE_CACHE = 127 };

typedef struct {
    uint16_t bits, poison;
} Cell;

typedef struct {
    Cell *cells;
    uint32_t thread_stride; // 0 for a scalar register, which all threads share
} Storage;

typedef struct {
    Arena *arena;
    const Function *function;
    Storage *regs;
    Operand exec;
    uint64_t launched, active;
    uint64_t input;
    bool per_thread; // of the instruction that is running
    Execution *trace;
    Opcode opcodes[OPCODE_CACHE];
} Machine;

// What one thread makes of one instruction. Results past the exact ones come from the hash.
typedef struct {
    Data hash, exact[MAX_RESULTS];
    unsigned exact_count;
} Outcome;

#define foreach_lane(lane, lanes)                                                                  \
    for (Lanes lane##_left = (lanes), lane;                                                        \
         lane##_left && ((lane) = (Lanes)__builtin_ctzll(lane##_left), true);                      \
         lane##_left &= lane##_left - 1)
#define foreach_thread(thread, mask)                                                               \
    for (unsigned thread = 0; (thread) < THREADS; (thread)++)                                      \
        if ((mask) & thread_bit(thread))

static uint64_t thread_bit(unsigned thread) {
    return (uint64_t)1 << thread * THREAD_STRIDE;
}

static Cell *cells_of(const Machine *machine, uint32_t reg, unsigned thread) {
    return machine->regs[reg].cells + (size_t)thread * machine->regs[reg].thread_stride;
}

// Reads the first four of `lanes`, and takes them out of it.
static Data read_some(const Machine *machine, const Operand *use, unsigned thread, Lanes *lanes) {
    const Cell *cells = cells_of(machine, use->reg, thread);
    Data data = {0};
    for (unsigned shift = 0; *lanes && shift < 64; shift += 16, *lanes &= *lanes - 1) {
        Cell cell = cells[__builtin_ctzll(*lanes)];
        data.bits |= (uint64_t)cell.bits << shift;
        data.poison |= (uint64_t)cell.poison << shift;
    }
    if (use->flags & OPERAND_UNDEF)
        return POISON;
    if (use->flags & OPERAND_THREAD_MASK && machine->per_thread)
        return (Data){!!(data.bits & thread_bit(thread)), !!(data.poison & thread_bit(thread))};
    return data;
}

static Data read_use(const Machine *machine, const Operand *use, unsigned thread) {
    Lanes lanes = use->lanes;
    return read_some(machine, use, thread, &lanes);
}

static const Operand *nth_use(const Instr *instr, unsigned index) {
    foreach_use (use, instr) {
        if (!index--)
            return use;
    }
    return NULL;
}

static Data source(const Machine *machine, const Instr *instr, unsigned index, unsigned thread) {
    const Operand *use = nth_use(instr, index);
    return use ? read_use(machine, use, thread) : POISON;
}

static Data absorb(Data hash, Data data) {
    return hash.poison || data.poison ? POISON : (Data){mix(hash.bits, data.bits), 0};
}

static Data absorb_use(const Machine *machine, Data hash, const Operand *use, unsigned thread) {
    for (Lanes lanes = use->lanes; lanes;)
        hash = absorb(hash, read_some(machine, use, thread, &lanes));
    return hash;
}

static Data hash_inputs(const Machine *machine, const Instr *instr, Opcode opcode,
                        unsigned thread) {
    Data hash = {mix(opcode.hash, instr->shape), 0};
    if (opcode.meaning == MEANS_LOW_WORD) {
        Data data = source(machine, instr, 0, thread);
        return absorb(hash, (Data){(uint32_t)data.bits, (uint32_t)data.poison});
    }
    uint64_t others = opcode.meaning == MEANS_HASH ? machine->launched : machine->active;
    foreach_use (use, instr) {
        if (instr->flags & INSTR_CROSS_THREAD && machine->regs[use->reg].thread_stride) {
            foreach_thread(other, others) hash =
                absorb_use(machine, absorb(hash, (Data){thread, 0}), use, other);
        } else {
            hash = absorb_use(machine, hash, use, thread);
        }
    }
    return hash;
}

// A defined 0 makes the result defined, whatever the other side is.
static Data and_data(Data a, Data b) {
    return (Data){a.bits & b.bits,
                  (a.poison | b.poison) & (a.bits | a.poison) & (b.bits | b.poison)};
}

static Data not_data(Data a) {
    return (Data){~a.bits, a.poison};
}

static Data or_data(Data a, Data b) {
    return not_data(and_data(not_data(a), not_data(b)));
}

static Data unless_poison(uint64_t bits, uint64_t poison) {
    return poison ? POISON : (Data){bits, 0};
}

static Outcome with_scc(Data result) {
    return (Outcome){.exact = {result, unless_poison(result.bits != 0, result.poison)},
                     .exact_count = 2};
}

static Outcome saving_exec(Data old, Data new) {
    return (Outcome){.exact = {old, new, with_scc(new).exact[1]}, .exact_count = 3};
}

static Outcome exactly(Data result) {
    return (Outcome){.exact = {result}, .exact_count = 1};
}

static Data immediate_mask(const Instr *instr) {
    if (instr->immediate_count != 1)
        return POISON;
    return (Data){(uint64_t)instr->immediates[0].value, 0};
}

static Outcome compute(const Machine *machine, const Instr *instr, Opcode opcode, unsigned thread) {
    if (opcode.meaning == MEANS_HASH || opcode.meaning == MEANS_LOW_WORD ||
        opcode.meaning == MEANS_ACTIVE_OTHERS)
        return (Outcome){.hash = hash_inputs(machine, instr, opcode, thread)};
    Data a = source(machine, instr, 0, thread);
    Data b = source(machine, instr, 1, thread);
    switch (opcode.meaning) {
    case MEANS_COPY:
        return exactly(immediate_mask(instr));
    case MEANS_IMMEDIATE:
        return exactly((Data){instr->shape, 0});
    case MEANS_AND:
        return with_scc(and_data(a, b));
    case MEANS_AND_NOT:
        return with_scc(and_data(a, not_data(b)));
    case MEANS_OR:
        return with_scc(or_data(a, b));
    case MEANS_XOR:
        return with_scc((Data){a.bits ^ b.bits, a.poison | b.poison});
    case MEANS_AND_SAVE_EXEC:
        return saving_exec(b, and_data(a, b));
    case MEANS_OR_SAVE_EXEC:
        return saving_exec(b, or_data(a, b));
    case MEANS_TRIP_COUNT:
        return exactly(unless_poison(1 + mix(instr->shape, a.bits) % 3, a.poison));
    case MEANS_DECREMENT:
        return with_scc(unless_poison(a.bits - 1, a.poison));
    case MEANS_IS_ZERO:
        return exactly(unless_poison(a.bits == 0, a.poison));
    case MEANS_EQUAL:
        return exactly(unless_poison(a.bits == b.bits, a.poison | b.poison));
    case MEANS_SELECT: {
        Data mask = source(machine, instr, 2, thread);
        Data chosen = mask.bits ? b : a;
        return exactly(mask.poison ? POISON : chosen);
    }
    case MEANS_FIRST_THREAD:
        return exactly(a);
    default:
        return (Outcome){.hash = POISON};
    }
}

static uint64_t *cell_at(Execution *trace, MemoryParts parts, uint64_t address) {
    unsigned part = address % MEMORY_PARTS;
    while (!(parts >> part & 1))
        part = (part + 1) % MEMORY_PARTS;
    return &trace->memory[part][address / MEMORY_PARTS % PART_CELLS];
}

// A load or a store touches one cell. Anything else that names parts of memory (a barrier, a call)
// stands for other code, another wave's too, which reads and changes all of them.
static Data access_memory(Execution *trace, const Instr *instr, Data inputs) {
    const MemoryParts modelled = (1 << MEMORY_PARTS) - 1;
    MemoryParts reads = instr->reads & modelled;
    MemoryParts writes = instr->writes & modelled;
    Data result = inputs;
    if (!(instr->flags & (INSTR_LOAD | INSTR_STORE))) {
        for (unsigned i = 0; (reads | writes) && i < MEMORY_PARTS * PART_CELLS; i++) {
            uint64_t *cell = &trace->memory[i / PART_CELLS][i % PART_CELLS];
            if (reads >> i / PART_CELLS & 1)
                result = absorb(result, (Data){*cell, 0});
            if (writes >> i / PART_CELLS & 1)
                *cell = mix(*cell, inputs.bits);
        }
        return result;
    }
    if (inputs.poison)
        trace->fault = "it accesses memory with an undefined operand";
    if (instr->flags & INSTR_LOAD)
        trace->loaded[inputs.bits % ADDRESS_BITS / 64] |= (uint64_t)1 << inputs.bits % 64;
    if (reads)
        result = absorb(result, (Data){*cell_at(trace, reads, inputs.bits), 0});
    if (writes)
        *cell_at(trace, writes, inputs.bits) = result.bits;
    return result;
}

static Data result_of(const Outcome *outcome, unsigned index, unsigned chunk) {
    if (index < outcome->exact_count && !chunk)
        return outcome->exact[index];
    return absorb(outcome->hash, (Data){index << 8 | chunk, 0});
}

static void write_def(Machine *machine, const Operand *def, unsigned thread, const Outcome *outcome,
                      unsigned index) {
    Cell *cells = cells_of(machine, def->reg, thread);
    Data data = {0};
    unsigned written = 0;
    foreach_lane(lane, def->lanes) {
        if (written % 4 == 0)
            data = result_of(outcome, index, written / 4);
        unsigned shift = written++ % 4 * 16;
        cells[lane] = (Cell){(uint16_t)(data.bits >> shift), (uint16_t)(data.poison >> shift)};
    }
}

static void spoil(Machine *machine, uint32_t reg, Lanes lanes, uint64_t threads) {
    foreach_thread(thread, machine->regs[reg].thread_stride ? threads : 1) {
        foreach_lane(lane, lanes) cells_of(machine, reg, thread)[lane].poison = UINT16_MAX;
    }
}

static void spoil_other_lanes(Machine *machine, const Instr *instr, uint64_t threads) {
    foreach_def (def, instr) {
        if (!(def->flags & OPERAND_UNDEF))
            continue;
        Lanes others = reg_of(machine->function, def)->lanes;
        foreach_def (sibling, instr)
            others &= sibling->reg == def->reg ? ~sibling->lanes : others;
        spoil(machine, def->reg, others, threads);
    }
}

static void run_copy(Machine *machine, const Instr *instr, uint64_t threads) {
    const Operand *def = instr->operands;
    const Operand *use = nth_use(instr, 0);
    foreach_thread(thread, threads) {
        Cell moved[2 * MAX_WORDS];
        unsigned count = 0;
        foreach_lane(lane, use->flags & OPERAND_UNDEF ? 0 : use->lanes) moved[count++] =
            cells_of(machine, use->reg, thread)[lane];
        unsigned next = 0;
        foreach_lane(lane, def->lanes) cells_of(machine, def->reg, thread)[lane] =
            next < count ? moved[next++] : (Cell){0, UINT16_MAX};
    }
}

static void write_results(Machine *machine, const Instr *instr, const Outcome *outcomes,
                          uint64_t threads, bool per_thread) {
    unsigned index = 0;
    foreach_def (def, instr) {
        if (!per_thread || machine->regs[def->reg].thread_stride) {
            foreach_thread(thread, threads)
                write_def(machine, def, thread, &outcomes[thread], index);
        } else {
            Data mask = {0};
            foreach_thread(thread, threads) {
                Data bit = result_of(&outcomes[thread], index, 0);
                mask.bits |= bit.bits & 1 ? thread_bit(thread) : 0;
                mask.poison |= bit.poison & 1 ? thread_bit(thread) : 0;
            }
            Outcome gathered = exactly(mask);
            write_def(machine, def, 0, &gathered, 0);
        }
        index++;
    }
}

static void run_operation(Machine *machine, const Instr *instr, Opcode opcode, uint64_t threads) {
    bool per_thread = machine->per_thread;
    if (opcode.meaning == MEANS_FIRST_THREAD) {
        threads = threads ? threads & -threads : 1;
        per_thread = false;
    }
    Outcome outcomes[THREADS];
    Effect event = {.instr = instr, .streams = instr->writes & ((1 << MEMORY_PARTS) - 1)};
    event.streams |= instr->flags & INSTR_ORDERED ? 1 << STREAM_ORDERED : 0;
    foreach_thread(thread, threads) {
        outcomes[thread] = compute(machine, instr, opcode, thread);
        event.inputs[thread] = outcomes[thread].hash;
        outcomes[thread].hash = access_memory(machine->trace, instr, outcomes[thread].hash);
    }
    if (event.streams && threads)
        PUSH(machine->arena, machine->trace->events, event);
    write_results(machine, instr, outcomes, threads, per_thread);
}

static void note_reserved_writes(Machine *machine, const Instr *instr) {
    foreach_def (def, instr) {
        if (!(reg_of(machine->function, def)->flags & REG_RESERVED))
            continue;
        Operand whole = {.reg = def->reg, .lanes = reg_of(machine->function, def)->lanes};
        Data value = read_use(machine, &whole, 0);
        uint32_t stream = STREAM_FIRST_REGISTER + def->reg % (32 - STREAM_FIRST_REGISTER);
        PUSH(machine->arena, machine->trace->events, (Effect){instr, 1U << stream, {value}});
        if (def->reg != machine->exec.reg)
            continue;
        machine->active = value.bits & machine->launched;
        if (value.poison)
            machine->trace->fault = "it makes exec undefined";
    }
}

static void run_instr(Machine *machine, const Instr *instr, Opcode opcode) {
    machine->per_thread = instr->flags & INSTR_PER_THREAD;
    uint64_t threads = machine->per_thread ? machine->active : 1;
    foreach_def (def, instr) {
        if (def->flags & OPERAND_EARLY_CLOBBER)
            spoil(machine, def->reg, def->lanes, threads);
    }
    if (opcode.meaning == MEANS_COPY && nth_use(instr, 0))
        run_copy(machine, instr, threads);
    else
        run_operation(machine, instr, opcode, threads);
    spoil_other_lanes(machine, instr, threads);
    note_reserved_writes(machine, instr);
}

static bool branch_taken(Machine *machine, const Instr *instr, Meaning meaning) {
    if (meaning == MEANS_JUMP)
        return true;
    Data condition = source(machine, instr, 0, 0);
    if (condition.poison)
        machine->trace->fault = "it branches on an undefined value";
    if (meaning == MEANS_JUMP_IF_ZERO || meaning == MEANS_JUMP_IF_NOT_ZERO)
        return (condition.bits == 0) == (meaning == MEANS_JUMP_IF_ZERO);
    return (condition.bits & 1) == (meaning == MEANS_JUMP_IF_ODD);
}

static Opcode opcode_of(Machine *machine, const Instr *instr) {
    Opcode *cached = &machine->opcodes[(uintptr_t)instr->name % OPCODE_CACHE];
    if (cached->name != instr->name)
        *cached = decode(instr->name);
    return *cached;
}

// Returns the next block, or NO_ID at the function's end.
static uint32_t run_block(Machine *machine, uint32_t id) {
    const Block *block = &machine->function->blocks.items[id];
    foreach_instr (instr, block) {
        Opcode opcode = opcode_of(machine, instr);
        if (instr->target != NO_ID) {
            if (branch_taken(machine, instr, opcode.meaning))
                return instr->target;
        } else if (!(instr->flags & INSTR_KEEP_ALIVE)) {
            run_instr(machine, instr, opcode);
        }
    }
    return block->successors.count && id + 1 < machine->function->blocks.count ? id + 1 : NO_ID;
}

static void set_up_register(Machine *machine, uint32_t id) {
    const Reg *reg = &machine->function->regs.items[id];
    uint32_t lanes = 64 - (uint32_t)__builtin_clzll(reg->lanes);
    uint32_t count = is_vector(reg) ? lanes * THREADS : lanes;
    Cell *cells = NEW(machine->arena, Cell, count);
    machine->regs[id] = (Storage){cells, is_vector(reg) ? lanes : 0};
    if (reg->flags & REG_EXEC) {
        machine->exec = (Operand){.reg = id, .lanes = reg->lanes};
        Outcome launched = exactly((Data){machine->launched, 0});
        write_def(machine, &machine->exec, 0, &launched, 0);
    } else if (reg->flags & REG_PHYSICAL) {
        for (uint32_t i = 0; i < count; i++)
            cells[i].bits = (uint16_t)mix(mix(machine->input, id), i);
    } else {
        memset(cells, 0xff, count * sizeof *cells);
    }
}

Execution *interpret(Arena *arena, const Function *function, uint64_t input, uint32_t max_blocks) {
    Execution *trace = NEW(arena, Execution, 1);
    Machine machine = {.arena = arena, .function = function, .input = input, .trace = trace};
    Random random = {input, 0};
    for (unsigned thread = 0; thread < THREADS; thread++)
        machine.launched |= thread == 1 || chance(&random, 90) ? thread_bit(thread) : 0;
    machine.active = machine.launched;
    for (unsigned i = 0; i < MEMORY_PARTS * PART_CELLS; i++)
        trace->memory[i / PART_CELLS][i % PART_CELLS] = mix(input, i);
    machine.regs = NEW(arena, Storage, function->regs.count);
    for (uint32_t id = 0; id < function->regs.count; id++)
        set_up_register(&machine, id);

    for (uint32_t block = 0; block != NO_ID && !trace->fault;) {
        block = run_block(&machine, block);
        if (++trace->blocks_run > max_blocks)
            trace->fault = "it does not end";
    }
    return trace;
}
