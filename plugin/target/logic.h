// Bitwise operations of the vector ALU, as functions of their sources.
#ifndef SPILLWAY_TARGET_LOGIC_H
#define SPILLWAY_TARGET_LOGIC_H

#include "ir/ir.h"

#define OPCODE_BFI "V_BFI_B32_e64"
#define OPCODE_AND_OR "V_AND_OR_B32_e64"
#define OPCODE_OR3 "V_OR3_B32_e64"
#define OPCODE_XOR3 "V_XOR3_B32_e64"

typedef enum {
    LOGIC_NONE,
    LOGIC_NOT,
    LOGIC_AND,
    LOGIC_OR,
    LOGIC_XOR,
    LOGIC_XNOR,
    LOGIC_BFI, // from here on they have three sources
    LOGIC_AND_OR,
    LOGIC_OR3,
    LOGIC_XOR3, // RDNA only
    LOGIC_COUNT
} Logic;

// A function of up to six inputs: bit n is its value where input k is bit k of n.
typedef uint64_t TruthTable;
enum { MOST_INPUTS = 6, MOST_SOURCES = 3 };
// Beside the instruction that it replaces, a new one may stand for this many that feed that one.
enum { MOST_FEEDERS = 4 };

// Whether it works on each thread alone, from whole words of virtual registers to one of a VGPR.
bool is_plain_on_words(const Function *function, const Instr *instr);
// LOGIC_NONE unless it is such.
Logic logic_of(const Function *function, const Instr *instr);
TruthTable input_table(int input);
// An operation of three sources that writes what `old` does, and takes over its origin.
Instr *new_logic(Function *function, Logic logic, const Instr *old,
                 const Operand *const sources[MOST_SOURCES]);

static inline TruthTable apply_logic(Logic logic, TruthTable a, TruthTable b, TruthTable c) {
    switch (logic) {
    case LOGIC_NOT:
        return ~a;
    case LOGIC_AND:
        return a & b;
    case LOGIC_OR:
        return a | b;
    case LOGIC_XOR:
        return a ^ b;
    case LOGIC_XNOR:
        return ~(a ^ b);
    case LOGIC_BFI:
        return (a & b) | (~a & c);
    case LOGIC_AND_OR:
        return (a & b) | c;
    case LOGIC_OR3:
        return a | b | c;
    default:
        return a ^ b ^ c;
    }
}

#endif
