// What can be spilled, and between which accesses.
#ifndef SPILLWAY_PASSES_SPILL_PIECES_H
#define SPILLWAY_PASSES_SPILL_PIECES_H

#include "ir/ir.h"

// Time is that of analysis/live_ranges.h. A *span* is a part of a block in which exec stays the
// same. Spill code shares its span with the access that it serves, and so runs for the same
// threads.
typedef struct {
    uint32_t time, span, block;
    bool reads, writes;
    bool live_behind;
    bool gap_behind; // it has been chosen to wait in memory until the next access of this span
} PieceAccess;

typedef struct {
    uint32_t begin, end;
} Interval;

// A time for which a spilled piece is in its register, from one access to another.
typedef struct {
    uint32_t first, last;
    uint32_t store; // the access that it is stored behind, or 0
    uint32_t span, block;
    bool reloads; // ahead of the first
} Stay;

typedef LIST(Stay) StayList;

// Words of a register that every instruction accesses together.
typedef struct {
    uint32_t reg;
    Lanes lanes;
    LIST(PieceAccess) accesses;
    LIST(Interval) between_spans; // where it is live
    Interval hull;
    bool spilled; // it is in memory wherever it is live between spans
    StayList stays;
    uint32_t slot;
} Piece;

typedef struct {
    LIST(Piece) pieces;
    int *pressure; // by time, in halves of a VGPR
    uint32_t end;
} Pieces;

Pieces find_pieces(Arena *arena, const Function *function);

// The time for which a piece waits between an access and the next of its span; may be empty.
Interval gap_behind(const Piece *piece, const PieceAccess *access);

// Sets `spilled` and `gap_behind`. Returns false if the pressure cannot come down to `vgprs`.
bool choose_spills(Arena *scratch, const Function *function, Pieces *pieces, int vgprs);
// Sets `stays`. A piece that another one absorbs no longer counts as spilled.
void plan_stays(Arena *arena, Pieces *pieces);

#endif
