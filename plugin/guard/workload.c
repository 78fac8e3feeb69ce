// Brings a disassembled function to the cost model.
#include "guard/guard.h"

#include <ctype.h>

enum {
    LIKELY_TRIPS = 32, // as LLVM guesses
    LONGEST_NAME = 64,
    WORDS_IN_FILE = 256,
    VCC = FILE_COUNT * WORDS_IN_FILE,
};

typedef struct {
    uint32_t target; // the instruction that it may go to, or NO_ID
    bool falls_through, starts_block;
    uint32_t block; // that it starts, if that can be reached; otherwise NO_ID
} Flow;

typedef struct {
    Arena *arena;
    CodeListing code;
    Flow *flows;
    Function *graph;
    IdList starts; // of each block
} Reader;

static bool is(const ListedInstr *instr, const char *prefix) {
    return !strncmp(instr->mnemonic, prefix, strlen(prefix));
}

static int compare_offsets(const void *key, const void *instr) {
    int64_t distance = *(const int64_t *)key - ((const ListedInstr *)instr)->offset;
    return (distance > 0) - (distance < 0);
}

static uint32_t instr_at(CodeListing code, int64_t offset) {
    const ListedInstr *found =
        bsearch(&offset, code.items, code.count, sizeof *found, compare_offsets);
    return found ? (uint32_t)(found - code.items) : NO_ID;
}

// A long jump adds a literal to the address behind s_getpc. Any other s_setpc leaves the function.
static uint32_t long_jump_target(CodeListing code, uint32_t jump) {
    enum { LONGEST_SEQUENCE = 10 };
    int32_t distance = 0;
    for (uint32_t i = jump; i-- && jump - i < LONGEST_SEQUENCE;) {
        const ListedInstr *instr = &code.items[i];
        if (is(instr, "s_add_u32") || is(instr, "s_add_co_u32"))
            distance = (int32_t)instr->words[1];
        else if (is(instr, "s_getpc"))
            return distance ? instr_at(code, (int64_t)instr[1].offset + distance) : NO_ID;
    }
    return NO_ID;
}

static void find_flows(Reader *r) {
    for (uint32_t i = 0; i < r->code.count; i++) {
        const ListedInstr *instr = &r->code.items[i];
        Flow *flow = &r->flows[i];
        bool jumps = is(instr, "s_branch"), leaves = is(instr, "s_setpc");
        flow->block = NO_ID;
        flow->falls_through = !jumps && !leaves && !is(instr, "s_endpgm") && i + 1 < r->code.count;
        flow->target = jumps || is(instr, "s_cbranch")
                           ? instr_at(r->code, instr->offset + 4 * (1LL + (int16_t)instr->words[0]))
                       : leaves ? long_jump_target(r->code, i)
                                : NO_ID;
        if (flow->target != NO_ID)
            r->flows[flow->target].starts_block = flow[1].starts_block = true;
        flow[1].starts_block |= !flow->falls_through;
    }
}

static uint32_t block_at(Reader *r, uint32_t start) {
    if (r->flows[start].block == NO_ID) {
        r->flows[start].block = add_block(r->graph, 0);
        PUSH(r->arena, r->starts, start);
    }
    return r->flows[start].block;
}

static uint32_t block_end(const Reader *r, uint32_t start) {
    uint32_t end = start + 1;
    while (!r->flows[end].starts_block)
        end++;
    return end;
}

// The way straight on is each block's first successor.
static void build_graph(Reader *r, uint32_t entry) {
    r->flows[entry].starts_block = true;
    // The first block must be no loop's header.
    uint32_t top = add_block(r->graph, 1);
    PUSH(r->arena, r->starts, NO_ID);
    add_edge(r->graph, top, block_at(r, entry));
    for (uint32_t block = top + 1; block < r->starts.count; block++) {
        uint32_t end = block_end(r, r->starts.items[block]);
        Flow last = r->flows[end - 1];
        if (last.falls_through)
            add_edge(r->graph, block, block_at(r, end));
        if (last.target != NO_ID && !(last.falls_through && last.target == end))
            add_edge(r->graph, block, block_at(r, last.target));
    }
}

// The odds of a branch are no longer known. Take them as even, but let no wave skip code for want
// of active lanes, and let the exits of a loop share the times that it is entered.
static void guess_frequencies(const Reader *r, const Cfg *cfg) {
    Block *blocks = r->graph->blocks.items;
    uint32_t *exits = NEW(r->arena, uint32_t, cfg->loops.count);
    for (uint32_t id = 0; id < r->starts.count; id++) {
        foreach_item (next, blocks[id].successors) {
            const Loop *left = loop_between(cfg, id, *next);
            exits[left ? left - cfg->loops.items : 0]++;
        }
    }
    for (uint32_t rank = 0; rank < r->starts.count; rank++) {
        uint32_t id = cfg->order[rank], staying = 0;
        Block *block = &blocks[id];
        if (id && loop_of(cfg, id)->header == id)
            block->frequency = MIN(block->frequency * LIKELY_TRIPS, 1e30);
        foreach_item (next, block->successors)
            staying += !loop_between(cfg, id, *next);
        bool skips = staying == 2 &&
                     is(&r->code.items[block_end(r, r->starts.items[id]) - 1], "s_cbranch_execz");
        foreach_item (next, block->successors) {
            const Loop *left = loop_between(cfg, id, *next);
            if (cfg->blocks[*next].rank <= rank)
                continue;
            blocks[*next].frequency +=
                left
                    ? blocks[left->header].frequency / LIKELY_TRIPS / exits[left - cfg->loops.items]
                : skips ? (next == block->successors.items ? block->frequency : 0)
                        : block->frequency / staying;
        }
    }
}

// Reads "v7", "s[4:7]" or "vcc". Has no words if the text starts with no register.
static Words read_register(const char *text) {
    static const char letters[FILE_COUNT] = {
        [FILE_SGPR] = 's', [FILE_VGPR] = 'v', [FILE_AGPR] = 'a'};
    if (!strncmp(text, "vcc", strlen("vcc")))
        return (Words){VCC, 1, false};
    const char *letter = memchr(letters, *text, sizeof letters),
               *digits = text + 1 + (text[1] == '[');
    if (!letter || !isdigit((unsigned char)*digits))
        return (Words){0};
    char *end;
    unsigned long first = strtoul(digits, &end, 10);
    unsigned long last = *end == ':' ? strtoul(end + 1, NULL, 10) : first;
    if (last < first || last >= WORDS_IN_FILE)
        return (Words){0};
    return (Words){(letter - letters) * WORDS_IN_FILE + first, last - first + 1, false};
}

// The first operand is the result, and so is the first behind the "::" of a dual instruction.
static void trace_operands(Trace *trace, const ListedInstr *instr, Timing timing) {
    static const char separators[] = " ,-|(";
    bool def = timing.step == STEP_PLAIN && !is(instr, "s_cmp") && !is(instr, "s_bitcmp") &&
               !is(instr, "v_cmpx");
    bool accumulates = strstr(instr->mnemonic, "mac_");
    for (const char *at = instr->operands; *(at += strspn(at, separators));
         at += strcspn(at, separators)) {
        def |= *at == ':';
        Words words = read_register(at);
        if (!words.count)
            continue;
        if (!def || accumulates)
            trace_operand(trace, words);
        words.def = def;
        if (def)
            trace_operand(trace, words);
        def = false;
    }
}

static Timing time_listed(const Target *target, const ListedInstr *instr) {
    char name[LONGEST_NAME] = {0};
    for (size_t i = 0; instr->mnemonic[i] && i + 1 < sizeof name; i++) {
        char c = instr->mnemonic[i]; // not toupper, which depends on the host's locale
        name[i] = (char)(c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c);
    }
    Timing timing = time_opcode(target, name);
    time_immediate(target, name, (uint16_t)instr->words[0], &timing);
    timing.scratch |= is(instr, "buffer_") && strstr(instr->operands, ", off, ");
    return timing;
}

const Workload *measure_listing(Arena *arena, const Target *target, CodeListing code,
                                uint32_t entry_offset) {
    uint32_t entry = code.count ? instr_at(code, entry_offset) : NO_ID;
    if (entry == NO_ID)
        return NULL;
    Reader r = {arena, code, NEW(arena, Flow, code.count + 1), .graph = function_new(arena, "")};
    find_flows(&r);
    build_graph(&r, entry);
    const Cfg *cfg = make_reducible(arena, r.graph);
    if (!cfg)
        return NULL;
    guess_frequencies(&r, cfg);
    Trace trace = trace_new(arena, r.graph);
    for (uint32_t block = 1; block < r.starts.count; block++) {
        uint32_t start = r.starts.items[block];
        for (uint32_t i = start, end = block_end(&r, start); i < end; i++) {
            Timing timing = time_listed(target, &code.items[i]);
            trace_instr(&trace, block, timing);
            trace_operands(&trace, &code.items[i], timing);
        }
    }
    return measure_workload(arena, target, &trace, cfg, false);
}
