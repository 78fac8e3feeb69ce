// An instruction that clears a pair may stand for one that clears one of its words, if the other
// word holds 0 there already. So the original with that one exchanged computes the same, and it is
// what the changed function is held against.
#include "check/proof.h"
#include "check/sources.h"
#include "target/moves.h"

typedef struct {
    const Listing *listing;
    Sources sources;
} Zeros;

// The line whose result a copy reads, on every path; or NO_ID.
static uint32_t copied_line(const Zeros *zeros, uint32_t line) {
    Lanes word = zeros->listing->lines[line].instr->operands[1].lanes;
    int bit = __builtin_ctzll(word);
    SourceId id = *source_slot(&zeros->sources, (Mention){line, 1}, word, bit);
    const Source *source = &zeros->sources.table.items[id];
    bool whole = id == *source_slot(&zeros->sources, (Mention){line, 1}, word, bit + 1);
    return id > SOURCE_ENTRY && whole && !source->inputs ? source->def.line : NO_ID;
}

// For every thread that passes it. A chain of copies has no cycle but in unreachable code.
static bool writes_zero(const Zeros *zeros, uint32_t line) {
    const Listing *listing = zeros->listing;
    for (uint32_t steps = 0;
         line != NO_ID && listing->lines[line].in_body && steps < listing->count; steps++) {
        const Instr *instr = listing->lines[line].instr;
        if (!copies_word(listing->function, instr))
            return clears_word(listing->function, instr);
        line = copied_line(zeros, line);
    }
    return false;
}

static bool finds_zero_beside(const Zeros *zeros, uint32_t line) {
    const Listing *listing = zeros->listing;
    const Instr *instr = listing->lines[line].instr;
    uint32_t reg = instr->operands->reg;
    Lanes partner = partner_of(listing->function, instr->operands);
    uint32_t last = last_write_before(listing, line, reg, partner);
    if (last != NO_ID)
        return listing->lines[last].instr->operands->lanes == partner && writes_zero(zeros, last);
    // That zero may then go, and with it the values of threads that are inactive here.
    return copies_partner(listing->function, instr) && !is_read_by_other_threads(listing, reg);
}

const char *prove_pairs(Proof *proof) {
    const Listing *before = &proof->before;
    Zeros zeros = {0};
    Instr **replacements = NULL;
    for (uint32_t line = 0; line < proof->after.count; line++) {
        const Instr *instr = proof->after.lines[line].instr;
        uint32_t origin = instr->origin;
        if (origin >= before->count || same_operation(before->lines[origin].instr, instr) ||
            !clears_pair(instr))
            continue;
        if (!replacements) {
            zeros =
                (Zeros){before, find_sources(proof->arena, before, before->splits_words ? 1 : 2)};
            replacements = NEW(proof->arena, Instr *, before->count);
        }
        if (before->has_opaque || !writes_zero(&zeros, origin) ||
            !finds_zero_beside(&zeros, origin))
            return object_to(proof, line, "clears a word that may hold something else");
        replacements[origin] =
            new_pair_clearing(proof->arena, before->function, before->lines[origin].instr);
    }
    if (replacements)
        exchange_instrs(proof, replacements);
    return NULL;
}
