// A far branch goes to a long jump where scc and a pair are free at its target. Elsewhere it hops
// along islands: short branches, which need no register. So no estimate can make a jump wrong.
#include "codegen/far_branches.h"

#include "bridge/blocks.h"
#include "bridge/diagnostics.h"
#include "codegen/graph.h"

enum { MOST_ROUNDS = 64 };

// The end of an instruction, or the start of a block.
typedef struct {
    int64_t offset;
    MachineInst *instr;  // NULL at the start of a block
    MachineBlock *block; // that starts here
    bool open;           // an island can go here
} Point;

typedef struct {
    const Names *names;
    const Target *target;
    MachineFn *function;
    int64_t reach;
    uint32_t islands;
    LIST(Point) points;
    uint32_t *starts; // by LLVM's number of a block: its point
} Relaxer;

// Returns the size of the function.
static int64_t find_points(Arena *arena, Relaxer *relaxer) {
    MachineFn *function = relaxer->function;
    relaxer->starts = NEW(arena, uint32_t, bridge_describe_function(function).block_numbers);
    int64_t offset = 0;
    foreach_machine_block (block, function) {
        // LLVM's own relaxation must find nothing left to do, and it counts up to twice the
        // padding.
        offset += 2 * (int64_t)bridge_block_padding(block);
        relaxer->starts[bridge_block_number(block)] = relaxer->points.count;
        PUSH(arena, relaxer->points, (Point){offset, NULL, block, relaxer->points.count > 0});
        foreach_machine_instr (instr, block) {
            MachineInstInfo info = bridge_describe_instr(instr);
            if (info.in_bundle || info.meta) // a bundle has the size of all that is in it
                continue;
            offset += bridge_instr_size(instr);
            PUSH(arena, relaxer->points, (Point){offset, instr, NULL, !info.terminator});
        }
    }
    return offset;
}

static void add_wait(const Relaxer *relaxer, MachineBlock *block, BuiltOpcode opcode) {
    MachineInst *wait = bridge_append_instr(block, relaxer->names->opcodes[opcode]);
    if (opcode == BUILT_WAIT_FOR_STORES)
        bridge_add_physical_use(wait, relaxer->names->regs[NAMED_NULL]);
    bridge_add_immediate(wait, 0);
    bridge_move_to_front(wait);
}

// The waits and the hazards are settled by now, and the pair may be dead with a load in flight.
static void add_long_jump(const Relaxer *relaxer, MachineInst *branch) {
    Family family = relaxer->target->processor->family;
    MachineBlock *detour = bridge_add_detour(branch, bridge_block_of(branch));
    bridge_append_long_jump(detour);
    if (family >= FAMILY_GFX10)
        add_wait(relaxer, detour, BUILT_WAIT_FOR_ALU);
    add_wait(relaxer, detour, family >= FAMILY_GFX12 ? BUILT_WAIT_FOR_SCALARS : BUILT_WAIT);
}

// Returns the island's own branch.
static MachineInst *add_island(const Relaxer *relaxer, MachineInst *branch, const Point *point) {
    if (point->instr)
        bridge_split_behind(point->instr);
    MachineBlock *above =
        point->instr ? bridge_block_of(point->instr) : bridge_previous_block(point->block);
    MachineBlock *island = bridge_add_detour(branch, above);
    MachineBlock *below = bridge_next_block(relaxer->function, island);
    // On gfx10.1, a branch between an access to LDS and one to memory is a hazard.
    if (below && relaxer->target->processor->family == FAMILY_GFX10)
        add_wait(relaxer, below, BUILT_WAIT_FOR_STORES);
    return bridge_append_branch(island);
}

// Each hop leaves a quarter of the reach to what later rounds put in between.
static bool add_islands(Relaxer *relaxer, uint32_t from, uint32_t to) {
    const Point *points = relaxer->points.items;
    MachineInst *branch = points[from].instr;
    int64_t hop = relaxer->reach * 3 / 4;
    int step = to > from ? 1 : -1;
    while ((points[to].offset - points[from].offset) * step > hop) {
        uint32_t next = from;
        for (uint32_t at = from; at != to; at += step) {
            int64_t distance = (points[at].offset - points[from].offset) * step;
            if (distance > (next == from ? relaxer->reach : hop))
                break;
            next = points[at].open && distance ? at : next;
        }
        if (next == from)
            return false;
        branch = add_island(relaxer, branch, &points[next]);
        from = next;
        relaxer->islands++;
    }
    return true;
}

typedef enum { ROUND_SETTLED, ROUND_CHANGED, ROUND_STUCK } RoundResult;

static RoundResult relax_once(Relaxer *relaxer) {
    const Names *names = relaxer->names;
    Arena arena = {0};
    relaxer->points = (__typeof__(relaxer->points)){0};
    bool is_short = find_points(&arena, relaxer) < relaxer->reach;
    RoundResult result = ROUND_SETTLED;
    for (uint32_t at = 1; !is_short && result != ROUND_STUCK && at < relaxer->points.count; at++) {
        const Point *point = &relaxer->points.items[at];
        MachineBlock *target = point->instr ? bridge_branch_target(point->instr) : NULL;
        uint32_t to = target ? relaxer->starts[bridge_block_number(target)] : 0;
        if (!target || bridge_branch_reaches(relaxer->function,
                                             relaxer->points.items[to].offset - point[-1].offset))
            continue;
        result = ROUND_CHANGED;
        if (bridge_are_free_at(target, names->regs[NAMED_SCC], names->classes[CLASS_PAIR]))
            add_long_jump(relaxer, point->instr);
        else if (!add_islands(relaxer, at, to))
            result = ROUND_STUCK;
    }
    arena_free(&arena);
    return result;
}

bool relax_far_branches(Session *session, Record *record, MachineFn *function) {
    Relaxer relaxer = {&session->names, &record->target, function,
                       .reach = record->facts.branch_reach};
    int rounds = 0;
    RoundResult result;
    while ((result = relax_once(&relaxer)) == ROUND_CHANGED && rounds < MOST_ROUNDS)
        rounds++;
    record->islands += relaxer.islands;
    if (result != ROUND_SETTLED)
        bridge_report_error(session->context,
                            "spillway: a far branch has no free SGPR pair, and inline asm that is "
                            "longer than a branch reaches leaves no place to hop to");
    return rounds || result != ROUND_SETTLED;
}
