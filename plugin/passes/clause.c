#include "passes/clause.h"

#include "analysis/liveness.h"
#include "target/build.h"

#define PASS "spillway-clause"

enum { DEFAULT_MAX_CLAUSE = 15, MOST_ADDRESSES = 16 };

typedef struct {
    Pressure ahead;
    uint16_t last_reads; // bit n: operand n reads lanes that are dead behind the instruction
} Point;

typedef struct {
    const PassContext *context;
    Function *function;
    Pressure budget;
    Instr **instrs; // of the block, as it was
    Point *points;
    uint32_t count;
} Former;

typedef struct {
    uint32_t first, last, loads;
    Pressure pressure; // at its end, where all that it reads and writes is live
    bool lengthens[FILE_COUNT + 1];
} Clause;

typedef struct {
    const char *name, *reason;
} Obstacle;

static bool is_plain_load(const Instr *instr) {
    return (instr->unit == UNIT_VMEM || instr->unit == UNIT_SMEM) &&
           (instr->flags & (INSTR_LOAD | INSTR_STORE | INSTR_WALL)) == INSTR_LOAD &&
           !is_spill_code(instr);
}

// It emits nothing, so the loads around it are still neighbours.
static bool is_transparent(const Instr *instr) {
    return instr->unit == UNIT_NONE && !instr->size && !(instr->flags & (INSTR_COPY | INSTR_WALL));
}

static bool writes_what_is_read(const Instr *writer, const Instr *reader) {
    foreach_def (def, writer) {
        foreach_use (use, reader) {
            if (def->reg == use->reg && def->effective & use->effective)
                return true;
        }
    }
    return false;
}

static Obstacle obstacle_in(const Instr *load) {
    if (load->flags & INSTR_FRAME_INDEX)
        return (Obstacle){"FrameIndex", "a load from a stack slot gets its address later"};
    bool tied = load->operand_count > MOST_ADDRESSES || writes_what_is_read(load, load);
    foreach_use (use, load)
        tied |= use->flags & OPERAND_TIED;
    return tied ? (Obstacle){"Tied", "a load writes a register that it also reads"} : (Obstacle){0};
}

// On success the clause ends with the load at `at`.
static Obstacle extend(const Former *former, Clause *clause, uint32_t at) {
    const Instr *load = former->instrs[at];
    Obstacle obstacle = obstacle_in(load);
    if (obstacle.name)
        return obstacle;
    uint32_t longest = former->function->facts.max_clause;
    if (clause->loads >= (longest ? longest : DEFAULT_MAX_CLAUSE))
        return (Obstacle){"TooLong", "it has the length that amdgpu-max-memory-clause allows"};
    for (uint32_t i = clause->first; i < at; i++) {
        if (writes_what_is_read(former->instrs[i], load))
            return (Obstacle){"Dependent", "a load needs the result of an earlier one"};
        for (uint32_t later = clause->last + 1; later <= at; later++) {
            if (writes_what_is_read(former->instrs[later], former->instrs[i]))
                return (Obstacle){"Overwrites", "a load writes the address of an earlier one"};
        }
    }
    Clause longer = *clause;
    foreach_operand (operand, load) {
        RegFile file = reg_of(former->function, operand)->file;
        if (is_def(operand) && file != FILE_NONE)
            longer.pressure.regs[file] += count_words(operand->effective);
        longer.lengthens[file] |= former->points[at].last_reads >> (operand - load->operands) & 1;
    }
    foreach_file (file) {
        if (longer.loads && longer.lengthens[file] &&
            longer.pressure.regs[file] > former->budget.regs[file])
            return (Obstacle){"OverBudget", file == FILE_SGPR
                                                ? "its addresses would take SGPRs over the budget"
                                                : "its addresses would take VGPRs over the budget"};
    }
    longer.last = at;
    longer.loads++;
    *clause = longer;
    return (Obstacle){0};
}

// NULL if everything that the clause reads lives past it anyway.
static Instr *keep_addresses(const Former *former, const Clause *clause) {
    LIST(Operand) kept = {0};
    for (uint32_t at = clause->first; at <= clause->last; at++) {
        const Instr *load = former->instrs[at];
        foreach_use (use, load) {
            if (is_plain_load(load) && former->points[at].last_reads >> (use - load->operands) & 1)
                PUSH(former->context->scratch, kept,
                     (Operand){.lanes = use->lanes, .effective = use->effective, .reg = use->reg});
        }
    }
    if (!kept.count || kept.count > UINT16_MAX)
        return NULL;
    Instr *keep = instr_new(former->function->arena, OPCODE_KEEP_ALIVE, kept.count);
    keep->flags = INSTR_KEEP_ALIVE;
    for (uint32_t i = 0; i < kept.count; i++) {
        keep->operands[i] = kept.items[i];
        keep->operands[i].slot = (uint16_t)i;
    }
    return keep;
}

// The longest clause that starts at `first`, which may be a single instruction.
static Clause longest_clause(const Former *former, uint32_t first, Obstacle *obstacle) {
    Clause clause = {.first = first, .last = first, .pressure = former->points[first].ahead};
    const Instr *head = former->instrs[first];
    *obstacle = (Obstacle){0};
    if (!is_plain_load(head))
        return clause;
    Obstacle own = extend(former, &clause, first);
    for (uint32_t at = first + 1; at < former->count && !obstacle->name; at++) {
        const Instr *instr = former->instrs[at];
        if (is_transparent(instr))
            continue;
        if (!is_plain_load(instr) || instr->unit != head->unit)
            break;
        *obstacle = own.name ? own : extend(former, &clause, at);
    }
    return clause;
}

static void remark_on_clause(const Former *former, const Clause *clause, const Instr *keep,
                             Obstacle obstacle) {
    Remarks *remarks = former->context->remarks;
    const Instr *head = former->instrs[clause->first];
    const char *kind = head->unit == UNIT_SMEM ? "scalar" : "vector";
    RegFile file = head->unit == UNIT_SMEM ? FILE_SGPR : FILE_VGPR;
    if (clause->loads > 1)
        remark(remarks, REMARK_PASSED, PASS, "Formed", head->loc,
               "formed a clause of {Loads:d} {Kind:s} loads that keeps {Addresses:d} operand(s) "
               "alive: {Pressure:d} {File:s}s at its end, of a budget of {Budget:d}",
               (int)clause->loads, kind, keep ? keep->operand_count : 0,
               clause->pressure.regs[file], file_name(file), former->budget.regs[file]);
    if (obstacle.name)
        remark(remarks, REMARK_MISSED, PASS, obstacle.name, former->instrs[clause->last]->loc,
               "cut a run of {Kind:s} loads after {Loads:d}: {Reason:s}", kind,
               (int)MAX(clause->loads, 1), obstacle.reason);
}

static bool form_in_block(Former *former, Block *block) {
    Arena *arena = former->function->arena;
    block->instrs = (__typeof__(block->instrs)){0};
    for (uint32_t at = 0; at < former->count;) {
        Obstacle obstacle;
        Clause clause = longest_clause(former, at, &obstacle);
        for (; at <= clause.last; at++)
            PUSH(arena, block->instrs, former->instrs[at]);
        Instr *keep = clause.loads > 1 ? keep_addresses(former, &clause) : NULL;
        if (keep)
            PUSH(arena, block->instrs, keep);
        remark_on_clause(former, &clause, keep, obstacle);
    }
    return block->instrs.count > former->count;
}

static Point *measure_block(Arena *arena, LiveWalk *walk, const Block *block) {
    Point *points = NEW(arena, Point, block->instrs.count);
    for (uint32_t at = block->instrs.count; at--;) {
        const Instr *instr = block->instrs.items[at];
        for (int i = 0; is_plain_load(instr) && i < MIN(instr->operand_count, MOST_ADDRESSES);
             i++) {
            const Operand *use = &instr->operands[i];
            if (!is_def(use) && !(reg_of(walk->function, use)->flags & REG_PHYSICAL) &&
                use->effective & ~walk->lanes[use->reg])
                points[at].last_reads |= (uint16_t)(1U << i);
        }
        live_walk_step(walk, instr);
        points[at].ahead = walk->pressure;
    }
    return points;
}

bool form_clauses(const PassContext *context, Function *function, Pressure budget) {
    if (!function->facts.xnack)
        return false;
    Arena *scratch = context->scratch;
    ArenaMark mark = arena_mark(scratch);
    LiveWalk walk = live_walk_new(scratch, function, analyse_liveness(scratch, function));
    bool changed = false;
    foreach_block (block, function) {
        live_walk_enter(&walk, block_id(function, block));
        Former former = {context,
                         function,
                         budget,
                         block->instrs.items,
                         measure_block(scratch, &walk, block),
                         block->instrs.count};
        changed |= form_in_block(&former, block);
    }
    arena_release(scratch, mark);
    return changed;
}
