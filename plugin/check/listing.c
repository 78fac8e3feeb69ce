#include "check/listing.h"

static void list_block(Listing *listing, const Block *block, uint32_t *region, uint32_t *span) {
    const Function *function = listing->function;
    uint32_t id = block_id(function, block), first = listing->count, widenings = 0;
    bool narrowed = false;
    foreach_instr (instr, block) {
        bool wall = instr->flags & INSTR_WALL;
        *region += wall;
        listing->lines[listing->count++] =
            (Line){instr, id, *region, widenings, *span, listing->opaque[id], !narrowed};
        *region += wall;
        *span += wall && writes_exec(function, instr);
        if (instr->flags & INSTR_NARROWS_EXEC) {
            narrowed = true;
        } else if (writes_exec(function, instr)) {
            widenings++;
            listing->opaque[id] |= !(instr->flags & INSTR_RESTORES_EXEC);
        }
    }
    listing->has_opaque |= listing->opaque[id];
    ++*region;
    ++*span;
    for (uint32_t line = first; line < listing->count; line++)
        listing->lines[line].in_body &= listing->lines[line].widenings == widenings;
}

static bool splits_word(Lanes lanes) {
    return word_bits(lanes) * 3 != lanes;
}

Listing list_function(Arena *arena, const Function *function) {
    Listing listing = {.function = function,
                       .lines = NEW(arena, Line, function_instr_count(function)),
                       .opaque = NEW(arena, bool, function->blocks.count),
                       .first = NEW(arena, uint32_t, function->regs.count + 2)};
    uint32_t region = 0, span = 0;
    foreach_block (block, function)
        list_block(&listing, block, &region, &span);

    // Counted two places up, so that filling in moves each start to its own place.
    for (uint32_t line = 0; line < listing.count; line++) {
        foreach_operand (operand, listing.lines[line].instr) {
            listing.first[operand->reg + 2]++;
            listing.splits_words |=
                splits_word(operand->lanes) && operand->lanes != reg_of(function, operand)->lanes;
        }
    }
    for (uint32_t reg = 2; reg < function->regs.count + 2; reg++)
        listing.first[reg] += listing.first[reg - 1];
    listing.mentions = NEW(arena, Mention, listing.first[function->regs.count + 1]);
    for (uint32_t line = 0; line < listing.count; line++) {
        const Instr *instr = listing.lines[line].instr;
        for (int defs = 0; defs < 2; defs++) {
            for (uint32_t i = 0; i < instr->operand_count; i++) {
                if (is_def(&instr->operands[i]) == defs)
                    listing.mentions[listing.first[instr->operands[i].reg + 1]++] =
                        (Mention){line, i};
            }
        }
    }
    return listing;
}

uint32_t last_write_before(const Listing *listing, uint32_t line, uint32_t reg, Lanes lanes) {
    uint32_t first = listing->first[reg], low = first, high = listing->first[reg + 1];
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (listing->mentions[middle].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low > first; low--) {
        Mention mention = listing->mentions[low - 1];
        const Operand *def = mentioned(listing, mention);
        if (listing->lines[mention.line].block != listing->lines[line].block)
            break;
        if (is_def(def) && (def->lanes & lanes || def->flags & OPERAND_UNDEF))
            return mention.line;
    }
    return NO_ID;
}

bool is_read_by_other_threads(const Listing *listing, uint32_t reg) {
    for (uint32_t i = listing->first[reg]; i < listing->first[reg + 1]; i++) {
        Mention mention = listing->mentions[i];
        if (!is_def(mentioned(listing, mention)) &&
            !sees_own_thread_only(listing->lines[mention.line].instr))
            return true;
    }
    return false;
}

bool ends_lane(const Instr *instr, const Operand *def, Lanes lane) {
    if (!(def->flags & OPERAND_UNDEF))
        return false;
    foreach_def (other, instr) {
        if (other->reg == def->reg && other->lanes & lane)
            return false;
    }
    return true;
}

const char *name_line(Arena *arena, const Listing *listing, uint32_t line) {
    uint32_t block = listing->lines[line].block, first = line;
    while (first && listing->lines[first - 1].block == block)
        first--;
    return arena_format(arena, "%s (instruction %u of block %u)", listing->lines[line].instr->name,
                        line - first, block);
}
