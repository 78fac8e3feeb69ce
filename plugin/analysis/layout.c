#include "analysis/layout.h"

// Searches among one register's definitions give up here, so that none is quadratic.
enum { LONGEST_SEARCH = 128 };

static Body find_body(const Function *function, const Block *block, uint32_t start,
                      bool *opaque_exec) {
    Body body = {.first = start, .last = start + block->instrs.count};
    uint32_t at = start;
    foreach_instr (instr, block) {
        if (instr->flags & (INSTR_TERMINATOR | INSTR_NARROWS_EXEC))
            body.last = MIN(body.last, at);
        at++;
        body.hand_scheduled |= (instr->flags & INSTR_HAND_SCHEDULED) != 0;
        if ((instr->flags & (INSTR_WALL | INSTR_NARROWS_EXEC)) == INSTR_WALL &&
            writes_exec(function, instr)) {
            body.first = at;
            *opaque_exec |= !(instr->flags & INSTR_RESTORES_EXEC);
        }
    }
    body.open = body.first <= body.last;
    return body;
}

// Leaves each list empty, at the end of its room, to be filled from the back.
static void make_room_for_accesses(Arena *arena, Layout *layout) {
    const Function *function = layout->function;
    uint32_t regs = function->regs.count, total = 0;
    uint32_t *counts = NEW(arena, uint32_t, 2 * (size_t)regs);
    foreach_block (block, function) {
        foreach_instr (instr, block) {
            total += instr->operand_count;
            foreach_operand (operand, instr)
                counts[2 * operand->reg + is_def(operand)]++;
        }
    }
    Access *next = NEW(arena, Access, total);
    layout->defs = NEW(arena, Accesses, regs);
    layout->uses = NEW(arena, Accesses, regs);
    for (uint32_t i = 0; i < 2 * regs; i++) {
        next += counts[i];
        (i % 2 ? layout->defs : layout->uses)[i / 2] = (Accesses){next, next};
    }
}

static void assign_flag_bits(Arena *arena, Layout *layout) {
    const Function *function = layout->function;
    layout->flag_bits = NEW(arena, uint64_t, function->regs.count);
    uint64_t bit = 1;
    for (uint32_t reg = 0; bit && reg < function->regs.count; reg++) {
        const Reg *info = &function->regs.items[reg];
        if (info->flags == REG_PHYSICAL && info->file == FILE_NONE) {
            layout->flag_bits[reg] = bit;
            PUSH(arena, layout->flag_regs, reg);
            bit <<= 1;
        }
    }
}

static void record_accesses(Layout *layout, const LiveWalk *walk, Instr *instr, uint32_t at) {
    Lanes written = 0;
    foreach_def (def, instr) {
        *--layout->defs[def->reg].begin =
            (Access){def, def->effective & ~walk->lanes[def->reg], at};
        written |= def->effective;
    }
    foreach_use (use, instr) {
        Lanes read_again = walk->lanes[use->reg];
        const Accesses *defs = &layout->defs[use->reg];
        for (const Access *def = defs->begin; written && def < defs->end && def->at == at; def++)
            read_again &= ~def->operand->effective;
        *--layout->uses[use->reg].begin = (Access){use, use->effective & ~read_again, at};
    }
}

static void walk_block(Layout *layout, LiveWalk *walk, uint32_t rank) {
    uint32_t block = layout->cfg->order[rank], at = layout->starts[rank + 1] - 1;
    live_walk_enter(walk, block);
    uint64_t flags = 0;
    foreach_item (reg, layout->flag_regs)
        flags |= walk->lanes[*reg] ? layout->flag_bits[*reg] : 0;
    layout->positions[at] = (Position){NULL, block, walk->pressure, flags};
    foreach_instr_reverse (instr, &layout->function->blocks.items[block]) {
        record_accesses(layout, walk, instr, --at);
        Pressure pressure = live_walk_step(walk, instr);
        foreach_operand (operand, instr) {
            uint64_t bit = layout->flag_bits[operand->reg];
            flags = walk->lanes[operand->reg] ? flags | bit : flags & ~bit;
        }
        layout->positions[at] = (Position){instr, block, pressure, flags};
    }
}

Layout *lay_out(Arena *arena, const Function *function, const Cfg *cfg) {
    uint32_t blocks = function->blocks.count;
    Layout *layout = NEW(arena, Layout, 1);
    layout->function = function;
    layout->cfg = cfg;
    layout->starts = NEW(arena, uint32_t, blocks + 1);
    layout->bodies = NEW(arena, Body, blocks);
    for (uint32_t rank = 0; rank < blocks; rank++) {
        const Block *block = &function->blocks.items[cfg->order[rank]];
        layout->bodies[cfg->order[rank]] =
            find_body(function, block, layout->count, &layout->opaque_exec);
        layout->count += block->instrs.count + 1;
        layout->starts[rank + 1] = layout->count;
    }
    layout->positions = NEW(arena, Position, layout->count);
    make_room_for_accesses(arena, layout);
    assign_flag_bits(arena, layout);

    ArenaMark mark = arena_mark(arena);
    LiveWalk walk = live_walk_new(arena, function, analyse_liveness(arena, function));
    for (uint32_t rank = blocks; rank--;)
        walk_block(layout, &walk, rank);
    arena_release(arena, mark);
    return layout;
}

uint32_t live_until(const Layout *layout, uint32_t def, uint32_t use) {
    uint32_t inside = block_at(layout, use), outside = block_at(layout, def);
    const Loop *loop = inside == outside ? NULL : loop_between(layout->cfg, inside, outside);
    return loop ? loop_end(layout, loop) : use;
}

Access *access_from(Accesses accesses, uint32_t at) {
    while (accesses.begin < accesses.end) {
        Access *middle = accesses.begin + (accesses.end - accesses.begin) / 2;
        if (middle->at < at)
            accesses.begin = middle + 1;
        else
            accesses.end = middle;
    }
    return accesses.begin;
}

static bool none_written(const Access *def, const Access *end, Lanes lanes, uint32_t until) {
    for (int tried = 0; def < end && def->at < until; def++) {
        if (def->operand->effective & lanes || ++tried > LONGEST_SEARCH)
            return false;
    }
    return true;
}

bool holds_still(const Layout *layout, uint32_t reg, Lanes lanes, uint32_t from, uint32_t to) {
    const Access *def = access_from(layout->defs[reg], from), *end = layout->defs[reg].end;
    return def == end || none_written(def, end, lanes, live_until(layout, from, to));
}

const Access *reaching_def(const Layout *layout, uint32_t reg, Lanes *lanes, uint32_t at) {
    Accesses defs = layout->defs[reg];
    const Access *next = access_from(defs, at);
    for (const Access *def = next; def > defs.begin && next - def < LONGEST_SEARCH;) {
        Lanes written = (--def)->operand->effective & *lanes;
        if (!written)
            continue;
        if (!precedes(layout, def->at, at) ||
            (next < defs.end &&
             !none_written(next, defs.end, written, live_until(layout, def->at, at))))
            return NULL;
        *lanes &= ~written;
        return def;
    }
    return NULL;
}

// The nearest access of the lanes, searching from `access` toward `stop`; NULL if none is near.
static const Access *nearest(const Access *access, const Access *stop, Lanes lanes) {
    int step = stop < access ? -1 : 1;
    for (int tried = 0; access != stop && tried < LONGEST_SEARCH; tried++, access += step) {
        const Access *here = step < 0 ? access - 1 : access;
        if (here->operand->effective & lanes)
            return here;
    }
    return NULL;
}

uint32_t last_live(const Layout *layout, uint32_t reg, Lanes lanes, uint32_t at) {
    Accesses defs = layout->defs[reg], uses = layout->uses[reg];
    const Access *def_from = access_from(defs, at), *use_from = access_from(uses, at);
    const Access *next_def = nearest(def_from, defs.end, lanes);
    const Access *next_use = nearest(use_from, uses.end, lanes);
    if (next_use && (!next_def || next_use->at <= next_def->at))
        return at;
    const Access *def = nearest(def_from, defs.begin, lanes);
    const Access *use = nearest(use_from, uses.begin, lanes);
    uint32_t made = def ? def->at : 0;
    return use && use->at > made ? MIN(at, live_until(layout, made, use->at)) : made;
}

Lanes merged_lanes(const Layout *layout, uint32_t reg) {
    Lanes merged = 0;
    for (const Access *use = layout->uses[reg].begin; use < layout->uses[reg].end; use++) {
        Lanes rest = use->operand->effective & ~merged;
        while (rest && reaching_def(layout, reg, &rest, use->at))
            continue;
        merged |= rest;
    }
    return merged;
}

bool has_cross_thread_reader(const Layout *layout, uint32_t reg) {
    for (const Access *use = layout->uses[reg].begin; use < layout->uses[reg].end; use++) {
        if (!sees_own_thread_only(layout->positions[use->at].instr))
            return true;
    }
    return false;
}

uint32_t peak_position(const Layout *layout, RegFile file) {
    // Of several, the one in the deepest loop matters most.
    uint32_t peak = 0;
    for (uint32_t at = 1; at < layout->count; at++) {
        const Position *here = &layout->positions[at], *best = &layout->positions[peak];
        int rise = here->pressure.regs[file] - best->pressure.regs[file];
        if (rise > 0 || (!rise && loop_of(layout->cfg, here->block)->depth >
                                      loop_of(layout->cfg, best->block)->depth))
            peak = at;
    }
    return peak;
}

const Lanes *lanes_at_peak(Arena *arena, const Layout *layout, uint32_t peak, RegFile file) {
    const Function *function = layout->function;
    uint32_t block = block_at(layout, peak);
    LiveWalk walk = live_walk_new(arena, function, analyse_liveness(arena, function));
    live_walk_enter(&walk, block);
    for (uint32_t at = layout->starts[layout->cfg->blocks[block].rank + 1] - 1; at > peak + 1;)
        live_walk_step(&walk, layout->positions[--at].instr);
    // The peak is either behind its instruction or ahead of it.
    const Position *position = &layout->positions[peak];
    if (position->instr && walk.pressure.regs[file] < position->pressure.regs[file])
        live_walk_step(&walk, position->instr);
    return walk.lanes;
}

static const Access *first_def(const Layout *layout, uint32_t at) {
    foreach_def (def, layout->positions[at].instr)
        return access_from(layout->defs[def->reg], at);
    return NULL;
}

const SourceLoc *source_of_value(const Layout *layout, const Access *def) {
    enum { LONGEST_CHAIN = 12 };
    for (int step = 0; def && step < LONGEST_CHAIN; step++) {
        const SourceLoc *loc = layout->positions[def->at].instr->loc;
        if (loc && loc->line)
            return loc;
        Accesses uses = layout->uses[def->operand->reg];
        const Access *use = access_from(uses, def->at + 1);
        if (use == uses.end)
            break;
        loc = layout->positions[use->at].instr->loc;
        if (loc && loc->line)
            return loc;
        def = first_def(layout, use->at);
    }
    return NULL;
}
