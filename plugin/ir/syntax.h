// The words and the defaults on which the printer and the parser must agree.
#ifndef SPILLWAY_IR_SYNTAX_H
#define SPILLWAY_IR_SYNTAX_H

#include "ir/ir.h"

// Each table ends with a NULL word.
typedef struct {
    const char *word;
    uint32_t value;
} Keyword;

extern const Keyword unit_words[], instr_flag_words[], operand_mark_words[];
extern const Keyword fact_switch_words[]; // the value is the offset of a bool in Facts
extern const Keyword fact_mask_words[];   // or of a RegMask

typedef struct {
    const char *word;
    size_t offset; // of a uint32_t in Facts
    uint32_t most; // that the validator accepts
} NumericFact;

extern const NumericFact numeric_facts[];

#define FACT(Type, facts, offset) (*(Type *)((char *)(facts) + (offset)))
#define FILE_LETTERS "svan" // by RegFile

typedef struct {
    uint32_t size;
    uint16_t latency;
    uint8_t slots;
    bool per_thread;
} UnitDefaults;

UnitDefaults unit_defaults(Unit unit);
MemoryParts default_reads(uint32_t instr_flags);
MemoryParts default_writes(uint32_t instr_flags);
unsigned default_align(const Reg *reg);

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool starts_word(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static inline bool continues_word(char c) {
    return starts_word(c) || is_digit(c) || c == '.' || c == '-';
}

// These use a decimal point in every locale, and a number survives the trip through both.
enum { REAL_BYTES = 40 };
void write_real(char text[REAL_BYTES], double value);
bool read_real(const char *text, double *value);

#endif
