#include "passes/spill/pieces.h"

#include "analysis/live_ranges.h"

typedef struct {
    uint64_t cuts; // bit n: a piece starts at word n
    bool pinned;
    uint32_t first, end; // its pieces
} Partition;

// Spill code moves the active threads' values only. LLVM's own does so for matrix operands too.
static bool pins(const Instr *instr, const Operand *operand) {
    bool own_thread = instr->flags & INSTR_PER_THREAD &&
                      (!(instr->flags & INSTR_CROSS_THREAD) || instr->unit == UNIT_MATRIX);
    bool emits_nothing = instr->unit == UNIT_NONE && is_def(operand) && instr->operand_count == 1;
    return !(own_thread || emits_nothing) || word_bits(operand->lanes) * 3 != operand->lanes ||
           (is_def(operand) && instr->flags & INSTR_WALL) || instr->flags & INSTR_TERMINATOR;
}

static Partition *find_cuts(Arena *arena, const Function *function) {
    Partition *partitions = NEW(arena, Partition, function->regs.count);
    foreach_block (block, function) {
        foreach_instr (instr, block) {
            foreach_operand (operand, instr) {
                Partition *partition = &partitions[operand->reg];
                partition->pinned |= pins(instr, operand);
                uint64_t words = 0;
                foreach_word (bit, operand->lanes)
                    words |= (uint64_t)1 << bit / 2;
                partition->cuts |= words ^ words << 1;
            }
        }
    }
    return partitions;
}

// Each piece is a sub-register of a size and an alignment that every target has.
static void cut_reg(Arena *arena, Pieces *pieces, uint32_t reg, int width, uint64_t cuts) {
    for (int first = 0, words; first < width; first += words) {
        words = 1;
        while (words < 4 && first % (2 * words) == 0 && first + 2 * words <= width &&
               !(cuts >> (first + 1) & ((1U << (2 * words - 1)) - 1)))
            words *= 2;
        PUSH(arena, pieces->pieces,
             (Piece){.reg = reg, .lanes = lanes_of_words((unsigned)words) << 2 * first});
    }
}

static void add_access(Arena *arena, Piece *piece, const Operand *operand, PieceAccess place) {
    if (!(piece->lanes & (is_def(operand) ? operand->lanes : operand->effective)))
        return;
    if (!piece->accesses.count ||
        piece->accesses.items[piece->accesses.count - 1].time != place.time)
        PUSH(arena, piece->accesses, place);
    PieceAccess *access = &piece->accesses.items[piece->accesses.count - 1];
    *(is_def(operand) ? &access->writes : &access->reads) = true;
}

static void find_accesses(Arena *arena, const Function *function, const Partition *partitions,
                          Piece *pieces) {
    PieceAccess place = {0};
    foreach_block (block, function) {
        place.block = block_id(function, block);
        place.time++;
        place.span++;
        foreach_instr (instr, block) {
            foreach_operand (operand, instr) {
                const Partition *partition = &partitions[operand->reg];
                for (uint32_t i = partition->first; i < partition->end; i++)
                    add_access(arena, &pieces[i], operand, place);
            }
            place.time += 2;
            place.span += instr->flags & INSTR_WALL &&
                          (instr->flags & INSTR_CALL || writes_exec(function, instr));
        }
    }
}

static uint32_t time_behind(const PieceAccess *access) {
    return access->time + 1 + access->writes;
}

Interval gap_behind(const Piece *piece, const PieceAccess *access) {
    const PieceAccess *next = access + 1;
    if (next == piece->accesses.items + piece->accesses.count || next->span != access->span ||
        !next->reads)
        return (Interval){0};
    return (Interval){time_behind(access), next->time};
}

// Segments come in the order of time.
static void find_intervals(Arena *arena, const LiveRanges *ranges, Piece *piece) {
    PieceAccess *access = piece->accesses.items, *end = access + piece->accesses.count;
    piece->hull.begin = UINT32_MAX;
    foreach_segment (segment, ranges, piece->reg) {
        if (segment->word != __builtin_ctzll(piece->lanes) / 2)
            continue;
        piece->hull = (Interval){MIN(piece->hull.begin, segment->begin), segment->end};
        uint32_t from = segment->begin;
        for (const PieceAccess *last = NULL; access < end && access->time < segment->end;
             access++) {
            if (from < access->time && (!last || last->span != access->span))
                PUSH(arena, piece->between_spans, (Interval){from, access->time});
            from = time_behind(access);
            access->live_behind = from < segment->end;
            last = access;
        }
        if (from < segment->end)
            PUSH(arena, piece->between_spans, (Interval){from, segment->end});
    }
}

Pieces find_pieces(Arena *arena, const Function *function) {
    LiveRanges ranges = find_live_ranges(arena, function, NULL, FILE_VGPR);
    Pieces pieces = {.pressure = NEW(arena, int, ranges.end + 1), .end = ranges.end};
    Partition *partitions = find_cuts(arena, function);
    for (uint32_t id = 0; id < function->regs.count; id++) {
        const Reg *reg = &function->regs.items[id];
        foreach_segment (segment, &ranges, id) {
            pieces.pressure[segment->begin] += is_half(reg) ? 1 : 2;
            pieces.pressure[segment->end] -= is_half(reg) ? 1 : 2;
        }
        partitions[id].first = pieces.pieces.count;
        if (ranges.latest[id] && !partitions[id].pinned && !(reg->flags & REG_PHYSICAL))
            cut_reg(arena, &pieces, id, reg_width(reg), partitions[id].cuts);
        partitions[id].end = pieces.pieces.count;
    }
    for (uint32_t time = 1; time < pieces.end; time++)
        pieces.pressure[time] += pieces.pressure[time - 1];
    foreach_item (time, ranges.calls)
        pieces.pressure[*time] += 2 * vgprs_lost_to_calls(&function->facts);
    if (pieces.pieces.items)
        find_accesses(arena, function, partitions, pieces.pieces.items);
    foreach_item (piece, pieces.pieces)
        find_intervals(arena, &ranges, piece);
    return pieces;
}
