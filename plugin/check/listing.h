// A function as the checker sees it: instructions numbered through all blocks.
#ifndef SPILLWAY_CHECK_LISTING_H
#define SPILLWAY_CHECK_LISTING_H

#include "ir/ir.h"

typedef struct {
    const Instr *instr;
    uint32_t block;
    uint32_t region;    // counts walls and block ends; a wall has one to itself
    uint32_t widenings; // writes of exec ahead of it in its block that may switch threads on
    uint32_t span;      // counts writes of exec and block ends ahead of it
    bool behind_opaque; // one of those is not structured control flow
    bool in_body;       // every thread that passes through the block is active here
} Line;

typedef struct {
    uint32_t line, operand;
} Mention;

typedef struct {
    const Function *function;
    uint32_t count;
    Line *lines;
    bool *opaque;      // by block: it has an opaque write of exec
    bool has_opaque;   // some block has
    uint32_t *first;   // by register, and one more: where its mentions start
    Mention *mentions; // in order, an instruction's uses ahead of its defs
    bool splits_words; // some operand names half of a word
} Listing;

Listing list_function(Arena *arena, const Function *function);

static inline const Operand *mentioned(const Listing *listing, Mention mention) {
    return &listing->lines[mention.line].instr->operands[mention.operand];
}

// The last line ahead of `line` in its block that writes or ends any of the lanes; or NO_ID.
uint32_t last_write_before(const Listing *listing, uint32_t line, uint32_t reg, Lanes lanes);

bool is_read_by_other_threads(const Listing *listing, uint32_t reg);

// Whether the definition leaves the lane undefined, though it does not write it.
bool ends_lane(const Instr *instr, const Operand *def, Lanes lane);

// "V_ADD_U32 (instruction 3 of block 1)"
const char *name_line(Arena *arena, const Listing *listing, uint32_t line);

#endif
