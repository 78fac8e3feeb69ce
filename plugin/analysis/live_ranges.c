#include "analysis/live_ranges.h"

typedef struct {
    Arena *arena;
    const Function *function;
    RegFile file;
    LiveRanges ranges;
    uint32_t *first_word; // by register
    uint32_t *current;    // by word: its earliest segment so far, or 0
    uint32_t *next_read;  // by register: the time of its earliest read so far
} Builder;

// The walk goes backward, so a segment grows at its beginning.
static void cover(Builder *builder, uint32_t reg, Lanes lanes, uint32_t begin, uint32_t end) {
    LiveRanges *ranges = &builder->ranges;
    foreach_word (bit, lanes) {
        uint32_t *current = &builder->current[builder->first_word[reg] + bit / 2];
        Segment *later = &ranges->segments.items[*current];
        if (*current && later->begin <= end) {
            later->begin = MIN(later->begin, begin);
            later->end = MAX(later->end, end);
            continue;
        }
        *current = ranges->segments.count;
        PUSH(builder->arena, ranges->segments,
             (Segment){begin, end, ranges->latest[reg], (int)bit / 2});
        ranges->latest[reg] = *current;
    }
}

// A read covers its word from the top of the block, until the definition turns up and cuts that.
static void define(Builder *builder, const Operand *def, Lanes live, uint32_t time) {
    cover(builder, def->reg, def->effective, time, time + 1);
    foreach_word (bit, def->effective) {
        if (!((live & ~def->effective) >> bit & 3)) // or the word's other half goes on
            builder->ranges.segments
                .items[builder->current[builder->first_word[def->reg] + bit / 2]]
                .begin = time;
    }
}

static void walk_block(Builder *builder, LiveWalk *walk, uint32_t id, uint32_t end) {
    const Function *function = builder->function;
    const Block *block = &function->blocks.items[id];
    uint32_t top = end - 2 * block->instrs.count - 1, time = end;
    live_walk_enter(walk, id);
    for (LiveCursor out = live_cursor(&walk->liveness, &walk->liveness.out[id]); next_live(&out);) {
        if (function->regs.items[out.live.reg].file == builder->file)
            cover(builder, out.live.reg, out.live.lanes, top, end);
    }
    foreach_instr_reverse (instr, block) {
        time -= 2;
        foreach_def (def, instr) {
            if (reg_of(function, def)->file != builder->file)
                continue;
            define(builder, def, walk->lanes[def->reg], time + 1);
            // Whoever took an unread word of a load sooner would have to wait for that load.
            uint32_t read = MIN(builder->next_read[def->reg], end);
            if (instr->flags & INSTR_LOAD && read > time)
                cover(builder, def->reg, def->lanes & ~walk->lanes[def->reg], time + 1, read);
            if (def->flags & OPERAND_EARLY_CLOBBER)
                cover(builder, def->reg, def->effective, time, time + 1);
        }
        foreach_use (use, instr) {
            if (reg_of(function, use)->file == builder->file)
                cover(builder, use->reg, use->effective, top, time + 1);
            builder->next_read[use->reg] = time;
        }
        if (instr->flags & INSTR_CALL)
            PUSH(builder->arena, builder->ranges.calls, time + 1);
        live_walk_step(walk, instr);
    }
}

LiveRanges find_live_ranges(Arena *arena, const Function *function, const uint32_t *order,
                            RegFile file) {
    uint32_t regs = function->regs.count;
    Builder builder = {
        .arena = arena,
        .function = function,
        .file = file,
        .ranges = {.latest = NEW(arena, uint32_t, regs),
                   .end = 2 * function_instr_count(function) + function->blocks.count},
        .first_word = number_words(arena, function),
        .next_read = NEW(arena, uint32_t, regs)};
    builder.current = NEW(arena, uint32_t, builder.first_word[regs]);
    PUSH(arena, builder.ranges.segments, (Segment){0});
    LiveWalk walk = live_walk_new(arena, function, analyse_liveness(arena, function));
    for (uint32_t rank = function->blocks.count, end = builder.ranges.end; rank--;) {
        uint32_t block = order ? order[rank] : rank;
        walk_block(&builder, &walk, block, end);
        end -= 2 * function->blocks.items[block].instrs.count + 1;
    }
    return builder.ranges;
}
