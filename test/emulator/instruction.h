// Decoded instructions, and the table of opcodes that the files in opcodes/ fill.
#ifndef SPILLWAY_EMULATOR_INSTRUCTION_H
#define SPILLWAY_EMULATOR_INSTRUCTION_H

#include "emulator/numbers.h"
#include "emulator/object.h"
#include "emulator/stop.h"

// Scalar registers have their numbers of gfx9, but flat_scratch lies behind all others.
enum { VCC = 106, TTMP = 108, M0 = 124, EXEC = 126, FLAT_SCRATCH = 128, SGPR_COUNT = 130 };
enum { FIRST_AGPR = 256, VGPR_COUNT = 512, MAX_OPERANDS = 12 };

// The upper halves of the flat addresses that lead to LDS and to scratch.
enum { SHARED_APERTURE = 0x10000, PRIVATE_APERTURE = 0x20000 };

typedef enum {
    ABSENT, // off, or null
    SGPR,
    VGPR,
    SCC,
    INTEGER, // an inline constant
    LITERAL,
    REAL // an inline constant whose encoding depends on the type
} OperandKind;

typedef enum { UNUSED_PRESERVE, UNUSED_PAD, UNUSED_SEXT } Unused;

typedef struct {
    uint8_t kind, count;
    uint16_t reg;
    uint8_t shift, width; // the part of the register that counts; width 0 is all of it
    bool neg, abs, sext;
    Type type;
    uint64_t value;
    double real;
} Operand;

typedef enum { NO_SPACE, GLOBAL, FLAT, SCRATCH, BUFFER, LDS, SCALAR_MEMORY, SCALAR_BUFFER } Space;

// What follows the operands. A list such as op_sel has one bit for each element.
typedef struct {
    int offset, offset0, offset1, offen, idxen, returns, dmask, d16;
    int op_sel, op_sel_hi, neg_lo, neg_hi, clamp, mul, div, bitop3;
    int dst_sel, src0_sel, src1_sel, dst_unused;
    int row_mask, bank_mask, bound_ctrl, fi;
    bool sdwa, dpp;
    int8_t dpp_lanes[64]; // where each lane reads, or -1
} Modifiers;

typedef struct Instruction Instruction;
typedef struct Wave Wave;

// Computes `count` lanes.
typedef void Compute(Wave *wave, const Instruction *in, Lanes *result, const Lanes *sources,
                     unsigned count);

enum {
    CARRY_OUT = 1 << 0,     // the second operand is a mask, which gets bit 32 of the results
    ACCUMULATES = 1 << 1,   // the result is also the last source
    READS_VCC = 1 << 2,     // vcc is the last source, whether or not the text says so
    KEEPS_HIGH = 1 << 3,    // on gfx9 too, a result of 16 bits leaves the other half alone
    MIXED = 1 << 4,         // op_sel_hi says which sources are halves
    RAW_IMMEDIATE = 1 << 5, // the immediate is read from the encoding, not the text
    SETS_SCC = 1 << 6,      // a scalar comparison: no operand names the result
    SIMM16 = 1 << 7         // the constant has 16 bits, with the signedness of its type
};

typedef struct {
    const char *names; // patterns for fnmatch, separated by spaces
    void (*run)(Wave *wave, const Instruction *in);
    void (*prepare)(Instruction *in, const Processor *processor); // once, after decoding
    const char *types;                                            // see alu.h
    Compute *compute;
    unsigned flags;
    int parameter;
} Opcode;

// Results come back in order within each queue but the last.
typedef enum { VECTOR_QUEUE, SAMPLE_QUEUE, LDS_QUEUE, SCALAR_QUEUE, QUEUE_COUNT } Queue;

struct Instruction {
    const Opcode *opcode;
    char *text;
    char name[48]; // without the encoding's suffix and the memory's prefix
    uint32_t words[2], size, wave_size;
    Operand operands[MAX_OPERANDS];
    unsigned operand_count;
    Modifiers modifiers;
    Instruction *partner; // the other half of a dual or packed instruction
    unsigned last_run;    // to count the instructions that a run reaches

    // Arithmetic.
    bool scalar, packed, writes_exec;
    unsigned first_source, bits; // `bits` is the width of the name's last type

    // Memory. A missing operand is NULL.
    Space space;
    Operand *result, *address, *base, *data, *data2;
    unsigned queues; // a bit for each that it enters
};

// Adds an entry to the table. The linker collects them from all files.
#define OPCODE(...) NUMBERED_OPCODE(__COUNTER__, __VA_ARGS__)
#define NUMBERED_OPCODE(number, ...) DEFINE_OPCODE(number, __VA_ARGS__)
#define DEFINE_OPCODE(number, patterns, ...)                                                       \
    static const Opcode opcode##number = {.names = patterns, __VA_ARGS__};                         \
    static const Opcode *const entry##number __attribute__((used, section("opcodes"))) =           \
        &opcode##number

// NULL if no entry matches.
const Opcode *find_opcode(const char *name);

// Fills in the operands and modifiers from what follows the mnemonic. Returns NULL, or the word
// that it does not know. It overwrites `text`.
const char *parse_operands(char *text, Instruction *in);

// Decodes each instruction of a code object once, when it is first reached.
typedef struct Decoder Decoder;
Decoder *create_decoder(const CodeObject *object, unsigned wave_size);
Instruction *instruction_at(Decoder *decoder, uint64_t address, Stop *stop);

#endif
