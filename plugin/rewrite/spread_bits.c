// Quantised formats spread a few bits over the bytes of a word, each with a shift and a mask. One
// narrow product makes all the shifted copies at once, as long as they do not overlap.
#include "rewrite/rewrites.h"
#include "rewrite/tuning.h"

// The bits of `source` that land in `mask` when they move left by `distance`.
typedef struct {
    LLVMValueRef value, source; // the source is NULL for any other operand of the or
    uint32_t mask;
    int distance;
} Term;

typedef struct {
    LLVMValueRef root;
    Term terms[MAX_OR_TERMS];
    int count;
    // ((source >> start & field) * multiplier & mask) moved left by `distance`
    LLVMValueRef source;
    uint32_t field, multiplier, mask;
    int start, distance;
} Spread;

static uint64_t moved(uint64_t bits, int distance) {
    return distance < 0 ? bits >> -distance : bits << distance;
}

static Term read_term(LLVMValueRef value) {
    Term term = {value, value, UINT32_MAX, 0};
    bool shifted = false;
    for (int steps = 0; steps < 2 && opcode_of(term.source) && only_user(term.source); steps++) {
        LLVMOpcode opcode = opcode_of(term.source);
        bool shifts = !shifted && (opcode == LLVMShl || opcode == LLVMLShr);
        if ((opcode != LLVMAnd && !shifts) || !LLVMIsAConstantInt(LLVMGetOperand(term.source, 1)))
            break;
        uint32_t constant = (uint32_t)LLVMConstIntGetZExtValue(LLVMGetOperand(term.source, 1));
        if (shifts && constant >= 32)
            break;
        if (shifts)
            term.distance = opcode == LLVMShl ? (int)constant : -(int)constant;
        term.mask &= (uint32_t)moved(shifts ? UINT32_MAX : constant, term.distance);
        term.source = LLVMGetOperand(term.source, 0);
        shifted |= shifts;
    }
    term.source = term.source == value || !term.mask ? NULL : term.source;
    return term;
}

static bool is_inner_or(LLVMValueRef value) {
    LLVMValueRef user = opcode_of(value) == LLVMOr ? only_user(value) : NULL;
    return opcode_of(user) == LLVMOr &&
           LLVMGetInstructionParent(user) == LLVMGetInstructionParent(value);
}

static void read_terms(Spread *spread) {
    LLVMValueRef values[MAX_OR_TERMS] = {spread->root};
    spread->count = 1;
    for (int i = 0; i < spread->count; i++) {
        while (spread->count < MAX_OR_TERMS &&
               (values[i] == spread->root || is_inner_or(values[i]))) {
            values[spread->count++] = LLVMGetOperand(values[i], 1);
            values[i] = LLVMGetOperand(values[i], 0);
        }
        spread->terms[i] = read_term(values[i]);
    }
}

// Returns how many terms one product can stand for: all those of the source, or none.
static int plan_product(Spread *spread, LLVMValueRef source) {
    uint64_t read = 0, written = 0, multiplier = 0, copies = 0;
    int count = 0, least = 32;
    for (const Term *term = spread->terms; term < spread->terms + spread->count; term++) {
        if (term->source != source)
            continue;
        read |= moved(term->mask, -term->distance);
        written |= term->mask;
        least = MIN(least, term->distance);
        count++;
    }
    int start = __builtin_ctzll(read), distance = least + start;
    uint64_t field = read >> start, mask = moved(written, -distance);
    if (field >> NARROW_BITS || mask >> 32)
        return 0;
    for (const Term *term = spread->terms; term < spread->terms + spread->count; term++) {
        if (term->source != source)
            continue;
        int step = term->distance - least;
        if (step >= NARROW_BITS || copies & field << step ||
            (field << step & mask) != moved(term->mask, -distance))
            return 0;
        copies |= field << step;
        multiplier |= (uint64_t)1 << step;
    }
    spread->source = source;
    spread->field = (uint32_t)field;
    spread->multiplier = (uint32_t)multiplier;
    spread->mask = (uint32_t)mask;
    spread->start = start;
    spread->distance = distance;
    return count;
}

static void build_spread(Kernel *kernel, const Spread *spread) {
    build_before(kernel, spread->root);
    LLVMValueRef value = with_constant(kernel, LLVMLShr, spread->source, (uint32_t)spread->start);
    value = with_constant(kernel, LLVMAnd, value, spread->field);
    value = with_constant(kernel, LLVMMul, value, spread->multiplier);
    value = with_constant(kernel, LLVMAnd, value, spread->mask);
    value = spread->distance < 0
                ? with_constant(kernel, LLVMLShr, value, (uint32_t)-spread->distance)
                : with_constant(kernel, LLVMShl, value, (uint32_t)spread->distance);
    for (const Term *term = spread->terms; term < spread->terms + spread->count; term++) {
        if (term->source != spread->source)
            value = build_binary(kernel, LLVMOr, value, term->value);
    }
    replace_instr(spread->root, value);
}

// Returns the number of terms, or 0.
static int find_spread(const Kernel *kernel, Spread *spread) {
    read_terms(spread);
    for (int i = 0; i + MIN_SPREAD_TERMS <= spread->count; i++) {
        int count = spread->terms[i].source ? plan_product(spread, spread->terms[i].source) : 0;
        if (count >= MIN_SPREAD_TERMS && !bridge_is_uniform(kernel->analyses, spread->source))
            return count;
    }
    return 0;
}

double spread_bits(Kernel *kernel) {
    LIST(Spread) spreads = {0};
    double promise = 0;
    foreach_item (node, kernel->nodes) {
        foreach_ir_instr (instr, (*node)->block) {
            if (opcode_of(instr) != LLVMOr || !is_word(instr) || is_inner_or(instr))
                continue;
            Spread spread = {.root = instr};
            int terms = find_spread(kernel, &spread);
            if (!terms)
                continue;
            PUSH(kernel->arena, spreads, spread);
            promise += (2.5 * terms - SPREAD_WORK) * (*node)->frequency;
        }
    }
    if (spreads.count)
        remark(kernel->remarks, REMARK_PASSED, REWRITE_PASS, "SpreadBits",
               location_of(kernel, spreads.items->root),
               "spread the bits of {Words:d} word(s) with one product each, in place of shifts "
               "and masks",
               (int)spreads.count);
    // Users come first, so that they take up the replacements of what they use.
    for (uint32_t i = spreads.count; !kernel->dry_run && i-- > 0;)
        build_spread(kernel, &spreads.items[i]);
    return promise;
}
