// Spillway's machine IR. It holds what the passes need to know and no opcode's meaning.
//
// Two words that LLVM and the hardware both call "lane" are kept apart here:
//   a *lane* is a 16-bit part of a register, as in LLVM's lane masks;
//   a *thread* is one of the 32 or 64 work-items of a wave, switched on and off by exec.
//
// The IR is not in SSA form: a register may be defined many times, a few lanes at a time.
#ifndef SPILLWAY_IR_IR_H
#define SPILLWAY_IR_IR_H

#include "ir/arena.h"

#include <stdbool.h>

#define NO_ID UINT32_MAX

// Bits 2n and 2n+1 stand for the halves of a register's n-th 32-bit word.
typedef uint64_t Lanes;
enum { MAX_WORDS = 32 };

// On x86-64, SGPR stands for the general registers and VGPR for the SSE registers.
typedef enum { FILE_SGPR, FILE_VGPR, FILE_AGPR, FILE_COUNT, FILE_NONE = FILE_COUNT } RegFile;

enum {
    REG_PHYSICAL = 1 << 0, // holds a value on entry; a virtual register is undefined there
    REG_RESERVED = 1 << 1, // physical, and every write matters even if no read is in sight
    REG_EXEC = 1 << 2,     // the reserved register that says which threads are active
};

typedef struct {
    Lanes lanes;      // all that it has
    const char *name; // of a physical register; of a virtual one its source variable, or NULL
    uint32_t origin;  // the register that a pass made this one like; its own number otherwise
    uint16_t hint;    // 1 + the register in its file that assign has chosen for it, or 0
    uint8_t file;     // a RegFile; FILE_NONE counts toward no pressure (scc, vcc, m0, exec, mode)
    uint8_t align;    // in words
    uint8_t flags;
    bool high; // a 16-bit register whose hint is for the upper half
} Reg;

enum {
    OPERAND_DEF = 1 << 0,
    // On a use: it reads nothing. On a def: the register's other lanes become undefined, but for
    // those that the same instruction defines. Without it a def keeps the other lanes.
    OPERAND_UNDEF = 1 << 1,
    OPERAND_TIED = 1 << 2,          // a use that must name the same register as one of the defs
    OPERAND_EARLY_CLOBBER = 1 << 3, // a def that is written before the uses are read
    // A scalar use that has one bit a thread, of which only the active threads' bits matter.
    OPERAND_THREAD_MASK = 1 << 4,
};

typedef struct {
    Lanes lanes; // as written
    // Derived by analysis/lanes.h for the passes, and in no text: the lanes that a use finds
    // defined, or the lanes whose earlier value a def ends.
    Lanes effective;
    uint32_t reg;
    uint16_t slot; // its place among the operands of LLVM's instruction; in no text
    uint8_t flags;
} Operand;

typedef struct {
    int64_t value;
    uint16_t slot; // as for an Operand
} Immediate;

// The part of the machine that executes an instruction.
typedef enum {
    UNIT_NONE, // emits no code, or is a copy that allocation usually removes
    UNIT_SALU,
    UNIT_VALU,
    UNIT_MATRIX,
    UNIT_SMEM,
    UNIT_VMEM,
    UNIT_LDS,
    UNIT_TRANS, // transcendentals, where they run beside the vector ALU
    UNIT_COUNT
} Unit;

enum {
    // Runs for the active threads only, and so reads exec without an operand for it. Inactive
    // threads keep what a vector result held before; their bits of a scalar result become 0.
    INSTR_PER_THREAD = 1 << 0,
    // Reads other threads' values of its vector operands, inactive threads' included.
    INSTR_CROSS_THREAD = 1 << 1,
    // Its results depend on nothing but its uses (and memory that never changes), and it has no
    // other effect. Only such an instruction may be cloned, deleted or taken out of its region.
    INSTR_REPEATABLE = 1 << 2,
    INSTR_COPY = 1 << 3,
    INSTR_LOAD = 1 << 4,
    INSTR_STORE = 1 << 5,   // with INSTR_LOAD: an atomic, or a load into LDS
    INSTR_ORDERED = 1 << 6, // volatile, atomic, a fence, or with effects that LLVM does not model
    // Ends a scheduling region. Terminators, calls, inline asm, writes of exec and opcodes that are
    // not known all have it.
    INSTR_WALL = 1 << 7,
    INSTR_TERMINATOR = 1 << 8,
    INSTR_CALL = 1 << 9,
    INSTR_ASM = 1 << 10, // inline asm that is more than plain vector arithmetic
    // A write of exec by structured control flow, which only switches threads off (on the way into
    // a branch or around a loop) or switches them on again (at a join). Any other write is opaque.
    INSTR_NARROWS_EXEC = 1 << 11,
    INSTR_RESTORES_EXEC = 1 << 12,
    INSTR_WHOLE_WAVE = 1 << 13,     // LLVM will run code that feeds it with more threads active
    INSTR_HAND_SCHEDULED = 1 << 14, // sched_barrier, sched_group_barrier, iglp_opt
    INSTR_FRAME_INDEX = 1 << 15,    // names a stack slot
    INSTR_KEEP_ALIVE = 1 << 16,     // has only uses and emits nothing: LLVM's KILL
    INSTR_DUAL_ISSUE = 1 << 17,     // may come to share its issue slot with another instruction
    INSTR_DUAL_SECOND = 1 << 18,    // but not with another one that has this flag too
    INSTR_BARRIER = 1 << 19,        // waits for the other waves of its group
    // Inline asm whose results may arrive later, from a load or a matrix product that it starts.
    INSTR_IN_FLIGHT = 1 << 20,
};

// Memory is split into 32 parts that do not overlap. Two instructions keep their order if one
// writes a part that the other reads or writes. A load of memory that never changes reads none.
typedef uint32_t MemoryParts;
#define ALL_MEMORY UINT32_MAX

// Two accesses off one base whose bytes do not overlap are independent, whatever parts they touch.
typedef struct {
    uint32_t base; // 0 if unknown
    int32_t offset;
    uint32_t bytes;
} Address;

typedef struct SourceLoc {
    const char *file; // NULL if unknown
    uint32_t line, column;
    const void *host; // LLVM's DILocation; in no text
    // If it lies in another file than its function, the line there that it is inlined at. In no
    // text.
    const struct SourceLoc *caller;
} SourceLoc;

typedef struct {
    const char *name;
    Operand *operands;           // registers
    const Immediate *immediates; // in the order of their slots
    const SourceLoc *loc;        // NULL if unknown
    const struct Phase *callee;  // what one run of it demands, if that is known; in no text
    uint64_t shape;              // a hash of all other operands: symbols, blocks, stack slots
    // The instruction that this one is, or is a clone of, in the function as first lowered or
    // parsed, counted from 0 through all blocks. A select or a bitwise operation has that of what
    // it replaces. NO_ID for any other instruction that a pass added.
    uint32_t origin;
    uint32_t flags;
    uint32_t target; // the block that it branches to, or NO_ID
    uint32_t size;   // in bytes
    MemoryParts reads, writes;
    Address address;
    uint16_t operand_count, immediate_count;
    uint16_t latency; // issue slots until an ALU result can be read
    // Cycles from the start of its region until the loads of earlier regions that it reads are in.
    // Derived by find_releases, and in no text.
    uint16_t release;
    uint8_t unit; // a Unit
    // Issue slots for which it holds an ALU: 1 at full rate, 4 at quarter rate. For an access to
    // memory, the words that it moves for each thread.
    uint8_t slots;
    bool displaced; // a pass cloned it, or moved it out of its region; in no text
} Instr;

typedef struct {
    LIST(Instr *) instrs;
    IdList successors, predecessors;
    double frequency;          // executions for each one of the function
    double bypassed;           // the chance that its dominator does not lead to it; in no text
    uint32_t trips;            // of the loop that it is the header of; 0 if unknown
    const SourceLoc *loop_loc; // of that loop, or NULL; in no text
    // An SGPR pair, named by no operand, that is held free at the block's branches; or NO_ID.
    uint32_t jump_pair;
} Block;

enum { REGS_IN_FILE = 256 };

typedef struct {
    uint64_t bits[REGS_IN_FILE / 64];
} RegMask;

// What the host and the author fix about a function. Zero stands for "not given".
typedef struct {
    const char *processor; // "gfx90a", "x86-64"
    uint32_t wave_size;
    uint32_t min_group_size, max_group_size;
    uint32_t min_waves, max_waves; // amdgpu-waves-per-eu
    uint32_t num_vgpr;             // amdgpu-num-vgpr
    uint32_t vgpr_block;           // in which a wave allocates dynamic VGPRs
    uint32_t lds_bytes;
    uint32_t dynamic_lds_bytes;       // that a launch adds
    uint32_t allocatable[FILE_COUNT]; // registers that the allocator may hand out
    uint32_t callee_vgprs;            // the most that a function called from here uses
    uint32_t call_clobbers;           // the most allocatable SGPRs that one of its calls overwrites
    uint32_t branch_reach;            // in bytes, either way
    uint32_t max_clause;              // amdgpu-max-memory-clause
    RegMask clobbered_vgprs;          // that its calls overwrite
    RegMask saved_vgprs;              // that it must save before it writes them
    bool kernel;                      // launched, not called
    bool xnack;
    bool cu_mode;
    bool dynamic_lds; // a launch adds LDS, and nobody has said how much
} Facts;

typedef struct {
    Arena *arena; // owns everything below
    const char *name;
    const SourceLoc *loc; // NULL if unknown
    Facts facts;
    LIST(Reg) regs;
    LIST(Block) blocks; // in layout order; the first is the entry
    // Derived, and in no text: see remember_liveness. Order within regions does not change it.
    const struct Liveness *liveness;
} Function;

#define foreach_block(block, function) foreach_item (block, (function)->blocks)
#define foreach_instr(instr, block)                                                                \
    for (Instr **instr##_at = (block)->instrs.items, *(instr);                                     \
         instr##_at && instr##_at < (block)->instrs.items + (block)->instrs.count &&               \
         ((instr) = *instr##_at);                                                                  \
         instr##_at++)
#define foreach_instr_reverse(instr, block)                                                        \
    for (Instr **instr##_at = (block)->instrs.count                                                \
                                  ? (block)->instrs.items + (block)->instrs.count                  \
                                  : (block)->instrs.items,                                         \
               *(instr);                                                                           \
         instr##_at != (block)->instrs.items && ((instr) = *--instr##_at);)
#define foreach_operand(operand, instr)                                                            \
    for (Operand *operand = (instr)->operands;                                                     \
         (operand) < (instr)->operands + (instr)->operand_count; (operand)++)
#define foreach_def(operand, instr)                                                                \
    foreach_operand (operand, instr)                                                               \
        if (is_def(operand))
#define foreach_use(operand, instr)                                                                \
    foreach_operand (operand, instr)                                                               \
        if (!is_def(operand))
#define foreach_file(file) for (int file = 0; (file) < FILE_COUNT; (file)++)

static inline bool is_def(const Operand *operand) {
    return operand->flags & OPERAND_DEF;
}

// Adds an operand that is neither a register nor an immediate to Instr.shape.
static inline void mix_shape(Instr *instr, unsigned slot, uint64_t value) {
    instr->shape = (instr->shape ^ (value + ((uint64_t)slot << 48))) * 0x100000001b3 + 1;
}

static inline bool mask_has(const RegMask *mask, unsigned reg) {
    return reg < REGS_IN_FILE && mask->bits[reg / 64] >> reg % 64 & 1;
}

static inline void mask_add(RegMask *mask, unsigned reg) {
    mask->bits[reg / 64] |= (uint64_t)1 << reg % 64;
}

static inline bool are_disjoint(Address a, Address b) {
    return a.base && a.base == b.base &&
           (a.offset + (int64_t)a.bytes <= b.offset || b.offset + (int64_t)b.bytes <= a.offset);
}

// Though it cannot be repeated, it may move to wherever the same threads are active.
static inline bool is_matrix_product(const Instr *instr) {
    return instr->unit == UNIT_MATRIX && !instr->reads && !instr->writes &&
           !(instr->flags & (INSTR_REPEATABLE | INSTR_WALL | INSTR_ORDERED));
}

// Whether all that it reads of a vector register is each active thread's own value.
static inline bool sees_own_thread_only(const Instr *instr) {
    return instr->flags & (INSTR_PER_THREAD | INSTR_KEEP_ALIVE) &&
           !(instr->flags & INSTR_CROSS_THREAD);
}

static inline Reg *reg_of(const Function *function, const Operand *operand) {
    return &function->regs.items[operand->reg];
}

static inline bool is_vector(const Reg *reg) {
    return reg->file == FILE_VGPR || reg->file == FILE_AGPR;
}

// From gfx11 on, two 16-bit values can share a VGPR.
static inline bool is_half(const Reg *reg) {
    return reg->file == FILE_VGPR && reg->lanes == 1;
}

static inline uint32_t block_id(const Function *function, const Block *block) {
    return (uint32_t)(block - function->blocks.items);
}

static inline Lanes lanes_of_words(unsigned words) {
    return words >= MAX_WORDS ? ~(Lanes)0 : ((Lanes)1 << 2 * words) - 1;
}

// One bit, the lower, for each word that has any of the lanes.
static inline Lanes word_bits(Lanes lanes) {
    return (lanes | lanes >> 1) & 0x5555555555555555;
}

static inline int count_words(Lanes lanes) {
    Lanes bits = word_bits(lanes);
    bits = (bits + (bits >> 2)) & 0x3333333333333333;
    return (int)(((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

static inline int reg_width(const Reg *reg) {
    return reg->lanes ? MAX_WORDS - __builtin_clzll(reg->lanes) / 2 : 0;
}

// `bit` is the lower lane of each word that has any of the lanes.
#define foreach_word(bit, lanes)                                                                   \
    for (Lanes bit##_rest = word_bits(lanes), bit;                                                 \
         bit##_rest && ((bit) = (Lanes)__builtin_ctzll(bit##_rest), true);                         \
         bit##_rest &= bit##_rest - 1)

Function *function_new(Arena *arena, const char *name);
// A copy with its own lists of instructions. It shares the instructions themselves, and the
// registers that exist already.
Function *function_share(Arena *arena, const Function *function);
// Lets a copy change its registers.
void function_own_regs(Function *function);
// A copy whose instructions may be changed too.
Function *function_copy(Arena *arena, const Function *function);
uint32_t function_instr_count(const Function *function);
// Numbers the words of all registers: the first of each, and behind them the count.
uint32_t *number_words(Arena *arena, const Function *function);
// Whether any instruction has any of the flags.
bool function_has(const Function *function, uint32_t flags);
// Makes each instruction its own origin.
void function_reset_origins(Function *function);

uint32_t add_reg(Function *function, Reg reg);
uint32_t add_reg_like(Function *function, uint32_t model);
uint32_t add_block(Function *function, double frequency);
void add_edge(Function *function, uint32_t from, uint32_t to);

// In no block yet, with no origin and no target, and with zeroed operands.
Instr *instr_new(Arena *arena, const char *name, unsigned operand_count);
Instr *instr_copy(Arena *arena, const Instr *instr);
// `names` has 1 + the new number of a register, or 0. Makes a copy only if that changes anything.
Instr *instr_renamed(Arena *arena, Instr *instr, const uint32_t *names);
// Of the same opcode, with the same operands but for the registers.
bool same_operation(const Instr *a, const Instr *b);
bool writes_exec(const Function *function, const Instr *instr);

// These accept NULL.
const SourceLoc *copy_loc(Arena *arena, const SourceLoc *loc);
bool same_line(const SourceLoc *a, const SourceLoc *b);

const char *file_name(RegFile file); // "SGPR", "VGPR", "AGPR"

#endif
