// Resubstitution, as in logic synthesis: a result is expressed anew in values that are there
// anyway, so that instructions which only fed it can go.
#include "passes/combine.h"

#include "analysis/liveness.h"
#include "target/logic.h"

#define PASS (pass_table[PASS_COMBINE].remark_name)

// Of the vector ALU's work. Less would not show, and would still cost a function its trials.
#define LEAST_SAVING 0.01

enum { USERS_KEPT = 4, CONE_SIZE = 1 + (1 + MOST_FEEDERS) * MOST_SOURCES };

// What one word of a register holds for a while, within a block.
typedef struct Value {
    const Operand *operand; // that names the word, if a bitwise operation does
    Instr **place;          // of the one that makes it, if `logic` says so
    struct Value *sources[MOST_SOURCES];
    struct Value *users[USERS_KEPT]; // the first bitwise operations that read it
    Logic logic;
    uint32_t block, region;
    uint32_t made, until; // the instructions that define and overwrite it
    int readers;          // one more if it is live behind the block
} Value;

typedef struct {
    const PassContext *context;
    Function *function;
    uint32_t *first_word; // by register
    Value **held;         // by word
    LIST(Value *) results;
    uint32_t block;
} Combiner;

// A result, the operations that lead to it, and the inputs that they start from.
typedef struct {
    Value *values[CONE_SIZE]; // the result comes first
    bool opened[CONE_SIZE];   // it is no input
    TruthTable tables[CONE_SIZE];
    int count, inputs;
} Cone;

typedef struct {
    Logic logic;
    Value *sources[MOST_SOURCES];
    int saved;
} Substitute;

static Value *renew(Combiner *combiner, uint32_t reg, Lanes bit) {
    Value *value = NEW(combiner->context->scratch, Value, 1);
    *value = (Value){.block = combiner->block, .until = NO_ID};
    return combiner->held[combiner->first_word[reg] + bit / 2] = value;
}

static Value *value_in(Combiner *combiner, uint32_t reg, Lanes bit) {
    Value *held = combiner->held[combiner->first_word[reg] + bit / 2];
    return held && held->block == combiner->block ? held : renew(combiner, reg, bit);
}

static void note_user(Value *source, Value *user) {
    int i = 0;
    while (i < USERS_KEPT && source->users[i])
        i++;
    if (i < USERS_KEPT)
        source->users[i] = user;
}

static void number_instr(Combiner *combiner, Instr **place, uint32_t at, uint32_t region) {
    const Instr *instr = *place;
    Value result = {.operand = instr->operands,
                    .place = place,
                    .logic = logic_of(combiner->function, instr),
                    .block = combiner->block,
                    .region = region,
                    .made = at,
                    .until = NO_ID};
    int sources = 0;
    foreach_use (use, instr) {
        result.logic = use->effective == use->lanes ? result.logic : LOGIC_NONE;
        foreach_word (bit, use->effective) {
            Value *value = value_in(combiner, use->reg, bit);
            value->readers++;
            if (result.logic)
                (result.sources[sources++] = value)->operand = use;
        }
    }
    foreach_def (def, instr) {
        const Reg *reg = reg_of(combiner->function, def);
        foreach_word (bit, def->flags & OPERAND_UNDEF ? reg->lanes : def->lanes) {
            Value *old = value_in(combiner, def->reg, bit), *value = renew(combiner, def->reg, bit);
            Lanes halves = def->lanes >> bit & 3;
            old->until = at;
            old->readers += halves == 1 || halves == 2; // the other half stays
            if (!result.logic || !halves)
                continue;
            *value = result;
            for (int i = 0; i < sources; i++)
                note_user(result.sources[i], value);
            PUSH(combiner->context->scratch, combiner->results, value);
        }
    }
}

static int index_in(const Cone *cone, const Value *value) {
    int index = 0;
    while (index < cone->count && cone->values[index] != value)
        index++;
    return index;
}

static void open_value(Cone *cone, int index) {
    cone->opened[index] = true;
    cone->inputs--;
    for (int i = 0; i < MOST_SOURCES; i++) {
        Value *source = cone->values[index]->sources[i];
        if (source && index_in(cone, source) == cone->count) {
            cone->values[cone->count++] = source;
            cone->inputs++;
        }
    }
}

// Takes in what could go, and what brings no new input. Returns false if there is neither.
static bool grow_cone(Cone *cone) {
    int best = 0, fewest = MOST_INPUTS - cone->inputs + 2;
    for (int index = 1; index < cone->count; index++) {
        const Value *value = cone->values[index];
        if (cone->opened[index] || !value->logic || value->region != cone->values[0]->region)
            continue;
        int added = 0;
        for (int i = 0; i < MOST_SOURCES; i++)
            added += value->sources[i] && index_in(cone, value->sources[i]) == cone->count;
        if (added < fewest && (!added || value->readers == 1)) {
            best = index;
            fewest = added;
        }
    }
    if (best)
        open_value(cone, best);
    return best;
}

static bool is_neighbour(const Cone *cone, const Value *value) {
    const Value *result = cone->values[0];
    for (int i = 0; i < MOST_SOURCES && value->sources[i]; i++) {
        if (index_in(cone, value->sources[i]) == cone->count)
            return false;
    }
    return value->logic && value->readers && value->made < result->made &&
           value->region == result->region && index_in(cone, value) == cone->count;
}

// Takes in what others have made of the same values, as the round before does in a hash.
static void add_neighbours(Cone *cone, int most) {
    for (int index = 1, count = cone->count; index < count; index++) {
        Value *const *users = cone->values[index]->users;
        for (int i = 0; most && i < USERS_KEPT && users[i]; i++) {
            if (!is_neighbour(cone, users[i]))
                continue;
            cone->opened[cone->count] = true;
            cone->values[cone->count++] = users[i];
            most--;
        }
    }
}

static TruthTable table_of(const Cone *cone, int index) {
    if (!cone->opened[index])
        return cone->tables[index];
    const Value *value = cone->values[index];
    TruthTable sources[MOST_SOURCES] = {0};
    for (int i = 0; i < MOST_SOURCES && value->sources[i]; i++)
        sources[i] = table_of(cone, index_in(cone, value->sources[i]));
    return apply_logic(value->logic, sources[0], sources[1], sources[2]);
}

// Changes the readers of a value's sources by `step`, and so on for those that this leaves without
// one, or gives their first. Returns how many instructions that concerns.
static int pass_on_readers(const Cone *cone, Value *const *sources, int step) {
    int instrs = 0;
    for (int i = 0; i < MOST_SOURCES && sources[i]; i++) {
        sources[i]->readers += step;
        if (sources[i]->readers == (step > 0) && cone->opened[index_in(cone, sources[i])])
            instrs += 1 + pass_on_readers(cone, sources[i]->sources, step);
    }
    return instrs;
}

// Returns how many instructions are left without a reader.
static int exchange_sources(const Cone *cone, Value *const *old, Value *const *new) {
    int revived = pass_on_readers(cone, new, 1);
    return pass_on_readers(cone, old, -1) - revived;
}

static void consider(const Combiner *combiner, const Cone *cone, Substitute substitute,
                     Substitute *best) {
    const Value *result = cone->values[0];
    if (substitute.logic == result->logic) // it would be taken for the original
        return;
    int scalars = 0; // gfx9 can read only one
    for (int i = 0; i < MOST_SOURCES; i++) {
        if (substitute.sources[i]->until < result->made)
            return;
        scalars += !is_vector(reg_of(combiner->function, substitute.sources[i]->operand));
    }
    substitute.saved = exchange_sources(cone, result->sources, substitute.sources);
    exchange_sources(cone, substitute.sources, result->sources);
    if (substitute.saved > best->saved && scalars <= 1)
        *best = substitute;
}

static Substitute choose_operation(const Combiner *combiner, Cone *cone) {
    TruthTable *tables = cone->tables;
    for (int index = 0, input = 0; index < cone->count; index++)
        tables[index] = cone->opened[index] ? 0 : input_table(input++);
    for (int index = 0; index < cone->count; index++)
        tables[index] = table_of(cone, index);
    bool rdna = combiner->context->target->processor->family >= FAMILY_GFX10;
    Substitute best = {0};
    for (Logic logic = LOGIC_BFI; logic < (rdna ? LOGIC_COUNT : LOGIC_XOR3); logic++) {
        for (int pair = 0, others = cone->count - 1; pair < others * others; pair++) {
            int a = 1 + pair / others, b = 1 + pair % others;
            if ((apply_logic(logic, tables[a], tables[b], 0) ^ tables[0]) &
                (apply_logic(logic, tables[a], tables[b], ~(TruthTable)0) ^ tables[0]))
                continue; // no third source can put it right
            for (int c = 1; c < cone->count; c++) {
                if (apply_logic(logic, tables[a], tables[b], tables[c]) == tables[0])
                    consider(
                        combiner, cone,
                        (Substitute){logic, {cone->values[a], cone->values[b], cone->values[c]}, 0},
                        &best);
            }
        }
    }
    return best;
}

// Returns how many instructions it saves.
static int resubstitute(Combiner *combiner, Value *result) {
    Cone cone = {.values = {result}, .count = 1, .inputs = 1};
    open_value(&cone, 0);
    int feeders = 0;
    while (feeders < MOST_FEEDERS && grow_cone(&cone))
        feeders++;
    if (!feeders)
        return 0;
    add_neighbours(&cone, MOST_FEEDERS - feeders);
    Substitute substitute = choose_operation(combiner, &cone);
    if (!substitute.saved)
        return 0;
    exchange_sources(&cone, result->sources, substitute.sources);
    const Operand *sources[MOST_SOURCES];
    for (int i = 0; i < MOST_SOURCES; i++)
        sources[i] = substitute.sources[i]->operand;
    *result->place = new_logic(combiner->function, substitute.logic, *result->place, sources);
    result->logic = LOGIC_NONE; // the checker proves each against the original alone
    for (int index = 1; index < cone.count; index++) {
        if (cone.opened[index] && !cone.values[index]->readers)
            *cone.values[index]->place = NULL;
    }
    return substitute.saved;
}

static int combine_block(Combiner *combiner, const Liveness *liveness, Block *block) {
    Instr **instrs = block->instrs.items;
    combiner->block = block_id(combiner->function, block);
    combiner->results.count = 0;
    for (uint32_t at = 0, region = 0; at < block->instrs.count; at++) {
        if (instrs[at]->flags & INSTR_HAND_SCHEDULED)
            return 0; // its groups count instructions
        number_instr(combiner, &instrs[at], at, region);
        region += (instrs[at]->flags & INSTR_WALL) != 0;
    }
    for (LiveCursor out = live_cursor(liveness, &liveness->out[combiner->block]);
         combiner->results.count && next_live(&out);) {
        foreach_word (bit, out.live.lanes)
            value_in(combiner, out.live.reg, bit)->readers++;
    }
    int saved = 0;
    foreach_item (result, combiner->results)
        saved += resubstitute(combiner, *result);
    uint32_t kept = 0;
    for (uint32_t at = 0; at < block->instrs.count; at++) {
        instrs[kept] = instrs[at];
        kept += instrs[at] != NULL;
    }
    block->instrs.count = kept;
    return saved;
}

// Also adds the block's issue slots of the vector ALU to `work`.
static bool has_logic(const Function *function, const Block *block, double *work) {
    int slots = 0, found = 0;
    foreach_instr (instr, block) {
        slots += instr->unit == UNIT_VALU ? instr->slots : 0;
        found += found < 2 && logic_of(function, instr);
    }
    *work += slots * block->frequency;
    return found == 2;
}

Function *combine_logic(const PassContext *context, const Function *input) {
    Arena *scratch = context->scratch;
    ArenaMark mark = arena_mark(scratch);
    Function *function = function_share(input->arena, input);
    Combiner combiner = {
        .context = context, .function = function, .first_word = number_words(scratch, input)};
    combiner.held = NEW(scratch, Value *, combiner.first_word[input->regs.count]);
    Liveness liveness = analyse_liveness(scratch, input);
    double work = 0, saving = 0;
    int saved = 0;
    foreach_block (block, function) {
        int here =
            has_logic(function, block, &work) ? combine_block(&combiner, &liveness, block) : 0;
        saved += here;
        saving += here * block->frequency;
    }
    arena_release(scratch, mark);
    if (!saved)
        return NULL;
    if (saving < LEAST_SAVING * work) {
        remark(
            context->remarks, REMARK_MISSED, PASS, "SavesLittle", NULL,
            "left {Instructions:d} bitwise instruction(s) that could go, since they are under 1% "
            "of the vector ALU's work",
            saved);
        return NULL;
    }
    remark(context->remarks, REMARK_PASSED, PASS, "Combined", NULL,
           "saved {Instructions:d} bitwise instruction(s), {Percent:d}% of the vector ALU's work, "
           "with operations of three sources",
           saved, (int)(100 * saving / work));
    function_own_regs(function);
    for (uint32_t reg = 0; reg < function->regs.count; reg++)
        function->regs.items[reg].origin = reg; // the checker knows a new operation's sources by it
    function->liveness = NULL;
    remember_liveness(scratch, function);
    return function;
}
