// An unrolled loop gives dozens of moves that read alike. Each kind gets one remark.
#include "passes/sink/round.h"

#include <string.h>

static bool is_same_line(const SourceLoc *a, const SourceLoc *b) {
    if (!a || !b)
        return a == b;
    return a->line == b->line &&
           (a->file && b->file ? !strcmp(a->file, b->file) : a->file == b->file);
}

static bool is_alike(const SinkMove *a, const SinkMove *b) {
    return a->kind == b->kind && a->stage == b->stage && a->file == b->file &&
           a->depth == b->depth && is_same_line(a->loc, b->loc) && !strcmp(a->opcode, b->opcode);
}

void record_move(Round *round, SinkMove move) {
    if (!round->moves)
        return;
    move.values = 1;
    foreach_item (sum, *round->moves) {
        if (!is_alike(sum, &move))
            continue;
        sum->values++;
        sum->places += move.places;
        sum->chain = MAX(sum->chain, move.chain);
        sum->freed += move.freed;
        sum->cost += move.cost;
        return;
    }
    PUSH(round->function->arena, *round->moves, move);
}

void remark_on_moves(Remarks *remarks, SinkMoves moves) {
    foreach_item (move, moves) {
        if (move->kind == MOVE_SELECTED) {
            remark(remarks, REMARK_PASSED, SINK_PASS, "Selected", move->loc,
                   "turned {Values:d} value(s) that a uniform branch chooses into selects, so "
                   "that they can be made where they are used",
                   move->values);
            continue;
        }
        if (move->kind != MOVE_SUNK)
            remark(remarks, REMARK_PASSED, SINK_PASS,
                   move->kind == MOVE_PRODUCT ? "HoistedProduct" : "Hoisted", move->loc,
                   "brought {Values:d} {Instruction:s} up to the operands", move->values,
                   move->opcode);
        else
            remark(
                remarks, REMARK_PASSED, SINK_PASS, "Sunk", move->loc,
                "made {Values:d} value(s) of {Instruction:s} again, at {Places:d} place(s) of loop "
                "depth {Depth:d}, with chains of up to {Chain:d}",
                move->values, move->opcode, move->places, move->depth, move->chain);
        remark_more(remarks,
                    ": stage {Stage:d}, frees {Freed:d} {File:s}(s), costs {Cost:f} issue slots",
                    move->stage, move->freed, file_name(move->file), MAX(move->cost, 0.0));
    }
}
