// The steps of the checker's proof. Each returns an objection, or NULL.
#ifndef SPILLWAY_CHECK_PROOF_H
#define SPILLWAY_CHECK_PROOF_H

#include "check/listing.h"

typedef struct {
    Arena *arena;
    Listing before, after;
} Proof;

// Where the changed function has no sum with 0, lets the original read its source too, if that
// provably holds the same. Otherwise prove_values objects.
void propagate_sums(Proof *proof);

// Where it clears a pair in place of a word, gives the original the same instruction, if that
// provably changes nothing.
const char *prove_pairs(Proof *proof);

// Where the changed function has another bitwise operation, gives the original the same one, if it
// provably computes the same.
const char *prove_logic(Proof *proof);

// Where the changed function has selects in place of copies, gives the original the same ones, as
// instructions that provably change nothing. The other steps then see only clones and moves.
const char *prove_selects(Proof *proof);

// Every instruction is a faithful copy of its origin. Those with effects all appear once, in their
// own region and in an order that memory cannot tell from the original's.
const char *prove_effects(const Proof *proof);

// Every read finds the value that its origin's did. Needs prove_effects to have passed.
const char *prove_values(const Proof *proof);

static inline bool has_left_region(const Proof *proof, uint32_t line) {
    const Line *now = &proof->after.lines[line];
    return now->instr->origin != NO_ID &&
           proof->before.lines[now->instr->origin].region != now->region;
}

// Gives the original these instructions, by line, where they are not NULL.
void exchange_instrs(Proof *proof, Instr *const *replacements);

// The name of the line in the changed function, followed by the complaint.
const char *object_to(const Proof *proof, uint32_t line, const char *complaint);

#endif
