// Each read in the changed function is a demand: this lane must hold that value of the original.
// The demand is followed up every path until a definition meets it. A clone of the right origin
// does, because its own reads are demands too, and a value in SSA form cannot change between its
// definition and a use.
//
// That argues for one thread along its path through the blocks. Five more rules cover the wave,
// for instructions that have left their region and so may run under another exec.
//
// Spill code and the copies of a split range pass a demand on to what they read.
#include "check/flow.h"
#include "check/proof.h"
#include "check/sources.h"
#include "ir/text.h"
#include "target/build.h"
#include "target/moves.h"

typedef struct {
    uint32_t block;
    SourceId source;
    Lanes lane;      // of the source; spill code may hold it in another
    uint32_t reader; // a line
    bool exact;      // only a definition under the original's exec will do
} Demand;

typedef struct {
    uint32_t def_turn, demand_turn;
    Mention last_def;
    Demand demand; // at the top
} BlockState;

// What is demanded of one lane of spill code.
typedef struct {
    SourceId source;
    Lanes lane;
    bool exact;
} Cargo;

typedef struct {
    const Proof *proof;
    Sources sources;
    Flow flow;
    BlockState *blocks;
    uint32_t turn;
    uint32_t reg;
    Lanes lane;
    LIST(Demand) work; // at the tops of blocks
    Cargo **cargo;     // by line, and by lane of its operands
    Lanes *unproved;   // by register
} Checker;

static const char *object_to_read(const Checker *checker, uint32_t reader, const char *complaint,
                                  uint32_t culprit) {
    const Proof *proof = checker->proof;
    const char *name = print_reg(proof->arena, proof->after.function, checker->reg);
    return object_to(
        proof, reader,
        arena_format(proof->arena, "reads word %d of %s, %s%s", __builtin_ctzll(checker->lane) / 2,
                     name, complaint,
                     culprit == NO_ID ? "" : name_line(proof->arena, &proof->after, culprit)));
}

// Walls may lie between the two places, and whole branches if it has moved up.
static bool keeps_its_exec(Checker *checker, uint32_t line) {
    const Proof *proof = checker->proof;
    const Line *now = &proof->after.lines[line], *was = &proof->before.lines[now->instr->origin];
    if (was->block == now->block)
        return was->region == now->region || (was->in_body && now->in_body);
    return was->in_body && now->in_body && !proof->after.has_opaque &&
           always_leads_to(&checker->flow, now->block, was->block);
}

static const char *pass_on(Checker *checker, Demand demand, uint32_t line, bool covers_threads) {
    const Operand *def = checker->proof->after.lines[line].instr->operands, *use = def + 1;
    if (!checker->cargo[line])
        checker->cargo[line] =
            NEW(checker->proof->arena, Cargo, 2 * (size_t)count_words(def->lanes));
    int offset = __builtin_ctzll(checker->lane) - __builtin_ctzll(def->lanes);
    Cargo *cargo = &checker->cargo[line][offset];
    if (cargo->source && (cargo->source != demand.source || cargo->lane != demand.lane))
        return object_to_read(checker, demand.reader, "and finds the wrong value, from ", line);
    if (!cargo->source || (!cargo->exact && !covers_threads))
        checker->unproved[use->reg] |= (Lanes)1 << (__builtin_ctzll(use->lanes) + offset);
    *cargo = (Cargo){demand.source, demand.lane, cargo->exact || !covers_threads};
    return NULL;
}

static const char *meet(Checker *checker, Demand demand, Mention def, bool covers_threads) {
    const Proof *proof = checker->proof;
    const Instr *instr = proof->after.lines[def.line].instr;
    if (!(mentioned(&proof->after, def)->lanes & checker->lane))
        return object_to_read(checker, demand.reader, "which is lost to the undef on ", def.line);
    const Line *reader = &proof->after.lines[demand.reader];
    // Rule 4: a value goes between register and slot under the exec of the access that this serves.
    bool spills = is_spill_code(reader->instr) && reader->instr->flags & INSTR_STORE;
    bool reloads = is_spill_code(instr) && !(instr->flags & INSTR_STORE);
    if ((spills || reloads) &&
        (reader->span != proof->after.lines[def.line].span || def.line > demand.reader))
        return object_to_read(checker, demand.reader, "under another exec than that of ", def.line);
    bool splits = is_split_copy(proof->after.function, instr);
    if (splits && !covers_threads)
        return object_to_read(checker, demand.reader, "of threads that may be inactive at ",
                              def.line);
    if (splits || is_spill_code(instr))
        return pass_on(checker, demand, def.line, covers_threads);
    if (demand.lane != checker->lane ||
        demand.source !=
            *source_slot(&checker->sources, (Mention){instr->origin, def.operand}, 1, 0))
        return object_to_read(checker, demand.reader, "and finds the wrong value, from ", def.line);
    // Rule 1: every thread whose value is read was active at the definition.
    if (instr->flags & INSTR_PER_THREAD && !covers_threads && !keeps_its_exec(checker, def.line))
        return object_to_read(checker, demand.reader, "which has moved across a write of exec, to ",
                              def.line);
    return NULL;
}

static const char *follow_edge(Checker *checker, Demand demand) {
    const BlockState *state = &checker->blocks[demand.block];
    if (demand.source == SOURCE_UNDEFINED)
        return NULL;
    if (state->def_turn == checker->turn) {
        const Line *line = &checker->proof->after.lines[state->last_def.line];
        return meet(checker, demand, state->last_def, !demand.exact && line->in_body);
    }
    demand.exact |= checker->proof->after.opaque[demand.block];
    PUSH(checker->proof->arena, checker->work, demand);
    return NULL;
}

static const char *follow_demand(Checker *checker, Demand demand) {
    BlockState *state = &checker->blocks[demand.block];
    if (state->demand_turn == checker->turn) {
        if (state->demand.source != demand.source || state->demand.lane != demand.lane)
            return object_to_read(checker, demand.reader, "where another value is expected by ",
                                  state->demand.reader);
        if (state->demand.exact || !demand.exact)
            return NULL;
    }
    state->demand_turn = checker->turn;
    state->demand = demand;
    const Source *source = &checker->sources.table.items[demand.source];
    bool merges = source->inputs && source->block == demand.block;
    if (!demand.block && (merges ? source->from_entry : demand.source) > SOURCE_ENTRY)
        return object_to_read(checker, demand.reader, "which is not defined on every path", NO_ID);
    const IdList *from = &checker->proof->after.function->blocks.items[demand.block].predecessors;
    for (uint32_t i = 0; i < from->count; i++) {
        Demand above = demand;
        above.block = from->items[i];
        above.source = merges ? source->inputs[i] : demand.source;
        const char *objection = follow_edge(checker, above);
        if (objection)
            return objection;
    }
    return NULL;
}

static bool reads_own_thread_only(const Function *function, const Instr *instr,
                                  const Operand *use) {
    if (!is_vector(reg_of(function, use)))
        return use->flags & OPERAND_THREAD_MASK;
    return sees_own_thread_only(instr);
}

// Rule 2: a thread that has left a loop sees the scalars of the wave's later turns, not of its own.
static bool changes_turn(const Checker *checker, uint32_t line, SourceId id) {
    const Line *now = &checker->proof->after.lines[line];
    uint32_t was = checker->proof->before.lines[now->instr->origin].block;
    if (id == SOURCE_ENTRY || was == now->block)
        return false;
    uint32_t made = checker->sources.table.items[id].block;
    return checker->flow.irreducible ||
           shared_loop(&checker->flow, made, was) != shared_loop(&checker->flow, made, now->block);
}

static const char *prove_use(Checker *checker, Mention use, int bit) {
    const Listing *after = &checker->proof->after;
    const Line *line = &after->lines[use.line];
    const Operand *operand = mentioned(after, use);
    const Cargo *cargo = checker->cargo[use.line];
    if ((line->instr->origin == NO_ID && !cargo) || !(operand->lanes & checker->lane))
        return NULL;
    cargo = cargo ? cargo + bit - __builtin_ctzll(operand->lanes) : NULL;
    SourceId source =
        cargo ? cargo->source
              : *source_slot(&checker->sources, (Mention){line->instr->origin, use.operand},
                             operand->lanes, bit);
    if (source == SOURCE_UNDEFINED)
        return NULL;
    if (operand->flags & OPERAND_UNDEF)
        return object_to_read(checker, use.line, "but marks it undef", NO_ID);
    bool vector = cargo || is_vector(reg_of(after->function, operand));
    if (!vector && line->instr->flags & INSTR_PER_THREAD && changes_turn(checker, use.line, source))
        return object_to_read(checker, use.line,
                              "across the edge of a loop that threads leave at different times",
                              NO_ID);

    bool own_thread =
        cargo ? !cargo->exact : reads_own_thread_only(after->function, line->instr, operand);
    // A scalar with a bit for each thread does not keep the bits of the inactive ones.
    Demand demand = {line->block, source, cargo ? cargo->lane : checker->lane, use.line,
                     !own_thread || !vector || line->behind_opaque};
    const BlockState *state = &checker->blocks[line->block];
    if (state->def_turn == checker->turn)
        return meet(checker, demand, state->last_def,
                    own_thread && after->lines[state->last_def.line].widenings == line->widenings);
    PUSH(checker->proof->arena, checker->work, demand);
    return NULL;
}

static const char *prove_lane(Checker *checker, int bit) {
    const Listing *after = &checker->proof->after;
    const char *objection = NULL;
    checker->turn++;
    checker->lane = (Lanes)1 << bit;
    for (uint32_t i = after->first[checker->reg]; !objection && i < after->first[checker->reg + 1];
         i++) {
        Mention mention = after->mentions[i];
        const Line *line = &after->lines[mention.line];
        const Operand *operand = mentioned(after, mention);
        if (!is_def(operand)) {
            objection = prove_use(checker, mention, bit);
        } else if (operand->lanes & checker->lane ||
                   ends_lane(line->instr, operand, checker->lane)) {
            checker->blocks[line->block].def_turn = checker->turn;
            checker->blocks[line->block].last_def = mention;
        }
    }
    while (!objection && checker->work.count)
        objection = follow_demand(checker, checker->work.items[--checker->work.count]);
    return objection;
}

// By register of the original: whether inline asm may start a load into it.
static const bool *find_loads_in_flight(const Proof *proof) {
    bool *in_flight = NEW(proof->arena, bool, proof->before.function->regs.count);
    for (uint32_t line = 0; line < proof->before.count; line++) {
        const Instr *instr = proof->before.lines[line].instr;
        foreach_def (def, instr) {
            in_flight[def->reg] |= instr->flags & INSTR_IN_FLIGHT &&
                                   reg_of(proof->before.function, def)->file != FILE_NONE;
        }
    }
    return in_flight;
}

static bool reads_any(const Instr *instr, const bool *regs) {
    foreach_use (use, instr) {
        if (regs[use->reg])
            return true;
    }
    return false;
}

// Rule 3: a load may fault, so it runs only where its original has run for the same threads. So
// does a reader of what asm loads, since the wait may be anywhere ahead of the original.
static const char *prove_loads(Checker *checker) {
    const Proof *proof = checker->proof;
    const bool *in_flight = find_loads_in_flight(proof);
    for (uint32_t line = 0; line < proof->after.count; line++) {
        const Line *now = &proof->after.lines[line];
        if (!has_left_region(proof, line))
            continue;
        const Line *was = &proof->before.lines[now->instr->origin];
        bool follows = was->block == now->block
                           ? was->region < now->region
                           : always_passes(&checker->flow, was->block, now->block);
        if (!follows && reads_any(was->instr, in_flight))
            return object_to(proof, line, "reads what inline asm may still be loading");
        if (now->instr->flags & INSTR_LOAD &&
            (!follows || (now->instr->flags & INSTR_PER_THREAD && !was->in_body)))
            return object_to(proof, line, "loads where the original may not have");
    }
    return NULL;
}

// Rule 5: a matrix product reads all threads, so it runs under the exec of its original.
static const char *prove_products(Checker *checker) {
    const Proof *proof = checker->proof;
    for (uint32_t line = 0; line < proof->after.count; line++) {
        uint32_t origin = proof->after.lines[line].instr->origin;
        if (origin != NO_ID && is_matrix_product(proof->before.lines[origin].instr) &&
            !keeps_its_exec(checker, line))
            return object_to(proof, line, "has moved to where other threads may be active");
    }
    return NULL;
}

const char *prove_values(const Proof *proof) {
    const Listing *after = &proof->after;
    int step = proof->before.splits_words ? 1 : 2;
    Checker checker = {.proof = proof,
                       .sources = find_sources(proof->arena, &proof->before, step),
                       .flow = trace_flow(proof->arena, proof->before.function),
                       .blocks = NEW(proof->arena, BlockState, after->function->blocks.count),
                       .cargo = NEW(proof->arena, Cargo *, after->count),
                       .unproved = NEW(proof->arena, Lanes, after->function->regs.count)};
    const char *objection = prove_loads(&checker);
    if (!objection)
        objection = prove_products(&checker);
    uint32_t regs = after->function->regs.count;
    for (uint32_t reg = 0; reg < regs; reg++) {
        if (after->first[reg] < after->first[reg + 1])
            checker.unproved[reg] = after->function->regs.items[reg].lanes;
    }
    for (bool again = true; again && !objection;) {
        again = false;
        for (checker.reg = 0; !objection && checker.reg < regs; checker.reg++) {
            Lanes lanes = checker.unproved[checker.reg];
            checker.unproved[checker.reg] = 0;
            again |= lanes != 0;
            for (int bit = 0; !objection && bit < 64 && lanes >> bit; bit += step)
                objection = lanes >> bit & 1 ? prove_lane(&checker, bit) : NULL;
        }
    }
    return objection;
}
