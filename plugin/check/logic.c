// A bitwise operation may stand for another one if both compute the same function of what their
// region starts from, as truth tables show. So the original with that one exchanged computes the
// same, and it is what the changed function is held against.
#include "target/logic.h"
#include "check/proof.h"

enum { MOST_TERMS = (2 + MOST_FEEDERS) * MOST_SOURCES };

// A word as one line of the region leaves it, or as the region finds it.
typedef struct {
    uint32_t reg, line; // or NO_ID
    Lanes lanes;
} Term;

typedef struct {
    const Listing *before;
    uint32_t line;
    const Instr *replacement;
    uint32_t opened[MOST_FEEDERS]; // lines whose results are no inputs
    int opened_count;
} Equation;

typedef struct {
    Term terms[MOST_TERMS];
    int count;
} Inputs;

static Term term_at(const Listing *listing, uint32_t line, const Operand *use) {
    uint32_t made = last_write_before(listing, line, use->reg, use->lanes);
    bool here = made != NO_ID && listing->lines[made].region == listing->lines[line].region;
    return (Term){use->reg, here ? made : NO_ID, use->lanes};
}

static bool can_open(const Listing *listing, Term term) {
    const Instr *instr = term.line == NO_ID ? NULL : listing->lines[term.line].instr;
    return instr && logic_of(listing->function, instr) && instr->operands[0].lanes == term.lanes;
}

static TruthTable evaluate(const Equation *equation, Inputs *inputs, const Instr *instr,
                           uint32_t line);

static TruthTable evaluate_term(const Equation *equation, Inputs *inputs, Term term) {
    for (int i = 0; i < equation->opened_count; i++) {
        if (equation->opened[i] == term.line && can_open(equation->before, term))
            return evaluate(equation, inputs, equation->before->lines[term.line].instr, term.line);
    }
    int input = 0;
    for (const Term *known = inputs->terms; input < inputs->count; input++, known++) {
        if (known->reg == term.reg && known->line == term.line && known->lanes == term.lanes)
            break;
    }
    if (input == inputs->count)
        inputs->terms[inputs->count++] = term;
    return input < MOST_INPUTS ? input_table(input) : 0;
}

static TruthTable evaluate(const Equation *equation, Inputs *inputs, const Instr *instr,
                           uint32_t line) {
    TruthTable sources[MOST_SOURCES] = {0};
    for (int i = 1; i < instr->operand_count; i++)
        sources[i - 1] =
            evaluate_term(equation, inputs, term_at(equation->before, line, &instr->operands[i]));
    return apply_logic(logic_of(equation->before->function, instr), sources[0], sources[1],
                       sources[2]);
}

// Whether it holds once `more` further inputs, any of them, are followed to their sources.
static bool holds(Equation equation, int more) {
    Inputs inputs = {0};
    const Instr *old = equation.before->lines[equation.line].instr;
    TruthTable was = evaluate(&equation, &inputs, old, equation.line);
    TruthTable is = evaluate(&equation, &inputs, equation.replacement, equation.line);
    if (!more)
        return was == is && inputs.count <= MOST_INPUTS;
    uint32_t *next = &equation.opened[equation.opened_count++];
    for (int i = 0; i < inputs.count; i++) {
        *next = inputs.terms[i].line;
        if (can_open(equation.before, inputs.terms[i]) && holds(equation, more - 1))
            return true;
    }
    return false;
}

// In the original's registers. Their origins only say what to try: the values are proved later.
static Instr *in_original_terms(const Proof *proof, const Instr *instr) {
    const Function *original = proof->before.function;
    Instr *replacement = instr_copy(proof->arena, instr);
    replacement->operands[0] = proof->before.lines[instr->origin].instr->operands[0];
    for (int i = 1; i < instr->operand_count; i++) {
        Operand *use = &replacement->operands[i];
        use->reg = reg_of(proof->after.function, use)->origin;
        if (use->reg >= original->regs.count || use->lanes & ~reg_of(original, use)->lanes)
            return NULL;
    }
    return logic_of(original, replacement) ? replacement : NULL;
}

const char *prove_logic(Proof *proof) {
    const Listing *before = &proof->before;
    Instr **replacements = NULL; // by line
    for (uint32_t line = 0; line < proof->after.count; line++) {
        const Instr *instr = proof->after.lines[line].instr;
        const Instr *old =
            instr->origin < before->count ? before->lines[instr->origin].instr : NULL;
        if (!old || same_operation(old, instr) || !logic_of(before->function, old) ||
            !logic_of(proof->after.function, instr))
            continue;
        if (!replacements)
            replacements = NEW(proof->arena, Instr *, before->count);
        if (replacements[instr->origin])
            continue;
        Instr *replacement = replacements[instr->origin] = in_original_terms(proof, instr);
        bool proved = false;
        for (int more = 0; replacement && !proved && more <= MOST_FEEDERS; more++)
            proved = holds((Equation){before, instr->origin, replacement, {0}, 0}, more);
        if (!proved)
            return object_to(proof, line, "computes something else than what it stands for");
    }
    if (replacements)
        exchange_instrs(proof, replacements);
    return NULL;
}
