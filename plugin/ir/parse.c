#include "ir/migrate.h"
#include "ir/scan.h"
#include "ir/text.h"

#include <string.h>

typedef struct {
    Scanner *in;
    Arena *arena, *scratch;
    Function *function; // the one being read, or NULL
    IdList physical;    // its physical registers, sorted by name
    uint32_t position;  // of its next instruction
    uint32_t last_block_named;
    const char *last_block_named_at;
    LIST(Operand) operands; // of the instruction being read
    unsigned format;
    uint32_t most_regs;
    uint32_t total_blocks, total_instrs, total_regs;
} Parser;

static bool within_limit(Parser *parser, uint32_t count, uint32_t limit, const char *what) {
    if (count > limit)
        scan_fail(parser->in, parser->in->at, "more than %u %s", limit, what);
    return !parser->in->error;
}

static bool grow_regs(Parser *parser, uint32_t count) {
    Function *function = parser->function;
    if (count > function->regs.count)
        parser->total_regs += count - function->regs.count;
    if (!within_limit(parser, parser->total_regs, parser->most_regs,
                      "registers, unused numbers included, in a text of this length"))
        return false;
    while (function->regs.count < count)
        add_reg(function, (Reg){.file = FILE_NONE});
    return true;
}

// NO_ID if there is none. `place` is then where it belongs in the sorted list.
static uint32_t find_physical(const Parser *parser, const char *name, uint32_t *place) {
    uint32_t low = 0, high = parser->physical.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2, id = parser->physical.items[middle];
        int order = strcmp(name, parser->function->regs.items[id].name);
        if (order == 0)
            return id;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    *place = low;
    return NO_ID;
}

static uint32_t add_physical(Parser *parser, const char *where, const char *name, uint32_t place) {
    Function *function = parser->function;
    uint32_t id = function->regs.count;
    if (id != parser->physical.count)
        scan_fail(parser->in, where, "physical registers are declared before all virtual ones");
    if (!within_limit(parser, id + 1, MAX_TEXT_PHYSICAL_REGS, "physical registers") ||
        !grow_regs(parser, id + 1))
        return NO_ID;
    function->regs.items[id].name = name;
    function->regs.items[id].flags = REG_PHYSICAL;
    PUSH(parser->scratch, parser->physical, id);
    uint32_t *sorted = parser->physical.items;
    memmove(sorted + place + 1, sorted + place, (id - place) * sizeof *sorted);
    sorted[place] = id;
    return id;
}

// NO_ID only after an error.
static uint32_t parse_reg(Parser *parser, bool declaring) {
    Scanner *in = parser->in;
    const char *where = in->at;
    if (accept_sign(in, "%")) {
        uint32_t id = parser->physical.count +
                      (uint32_t)scan_number(in, "a register number", MAX_TEXT_REGS - 1);
        return grow_regs(parser, id + 1) ? id : NO_ID;
    }
    if (!accept_sign(in, "$"))
        scan_expected(in, "a register");
    const char *name = scan_name(in, "a register's name");
    uint32_t place = 0, id = find_physical(parser, name, &place);
    if (id != NO_ID)
        return id;
    if (declaring)
        return add_physical(parser, where, name, place);
    scan_fail(in, where, "this physical register has no 'reg' line");
    return NO_ID;
}

static void parse_type(Scanner *in, Reg *reg) {
    const char *where = in->at;
    const char *letter = peek(in, 0) ? strchr(FILE_LETTERS, peek(in, 0)) : NULL;
    if (!letter || starts_word(peek(in, 1))) {
        scan_expected(in, "a type such as s, v2, a16 or n");
        return;
    }
    Reg type = {.file = (uint8_t)(letter - FILE_LETTERS), .lanes = lanes_of_words(1)};
    accept_sign(in, (char[]){*letter, '\0'});
    if (is_digit(peek(in, 0))) {
        type.lanes = lanes_of_words((unsigned)scan_number(in, "a width", MAX_WORDS));
    } else if (accept_sign(in, "{")) {
        type.lanes = scan_number(in, "a lane mask", UINT64_MAX);
        expect_sign(in, "}");
    }
    type.align = (uint8_t)(accept_sign(in, "/") ? scan_number(in, "an alignment", UINT8_MAX)
                                                : default_align(&type));
    if (!type.lanes)
        scan_fail(in, where, "a register has at least one lane");
    if (reg->lanes &&
        (reg->lanes != type.lanes || reg->file != type.file || reg->align != type.align))
        scan_fail(in, where, "this register had another type before");
    reg->lanes = type.lanes;
    reg->file = type.file;
    reg->align = type.align;
}

static uint32_t parse_typed_reg(Parser *parser, bool declaring) {
    Scanner *in = parser->in;
    const char *where = in->at;
    uint32_t id = parse_reg(parser, declaring);
    if (id == NO_ID)
        return NO_ID;
    Reg *reg = &parser->function->regs.items[id];
    if (accept_sign(in, ":"))
        parse_type(in, reg);
    else if (!reg->lanes)
        scan_fail(in, where, "a register needs a type where it first appears, as in %%1:v");
    return in->error ? NO_ID : id;
}

// "N" or "FIRST:LAST", each below 32, as a set with `width` bits for each member.
static uint64_t parse_range(Scanner *in, const char *what, unsigned width) {
    const char *where = in->at;
    uint64_t first = scan_number(in, what, 31);
    uint64_t last = accept_sign(in, ":") ? scan_number(in, what, 31) : first;
    if (last < first)
        scan_fail(in, where, "this range runs backwards");
    return UINT64_MAX << first * width & UINT64_MAX >> (64 - (last + 1) * width);
}

static bool at_operand(const Scanner *in) {
    Scanner ahead = *in;
    return peek(in, 0) == '%' || peek(in, 0) == '$' || accept_keyword(&ahead, operand_mark_words);
}

static void parse_operands(Parser *parser, uint8_t implied_marks) {
    Scanner *in = parser->in;
    do {
        Operand operand = {.flags = implied_marks, .slot = (uint16_t)parser->operands.count};
        for (const Keyword *mark; (mark = accept_keyword(in, operand_mark_words));)
            operand.flags |= (uint8_t)mark->value;
        operand.reg = parse_typed_reg(parser, false);
        if (!within_limit(parser, parser->operands.count + 1, MAX_TEXT_OPERANDS, "operands"))
            return;
        operand.lanes = reg_of(parser->function, &operand)->lanes;
        if (accept_sign(in, "[")) {
            operand.lanes = at_hex_number(in) ? scan_number(in, "a lane mask", UINT64_MAX)
                                              : parse_range(in, "a word's index", 2);
            expect_sign(in, "]");
        }
        PUSH(parser->scratch, parser->operands, operand);
    } while (accept_sign(in, ","));
}

static MemoryParts parse_memory(Scanner *in) {
    if (accept_word(in, "all"))
        return ALL_MEMORY;
    if (accept_word(in, "none"))
        return 0;
    MemoryParts parts = 0;
    do
        parts |= (MemoryParts)parse_range(in, "a memory part", 1);
    while (accept_sign(in, ","));
    return parts;
}

static const SourceLoc *parse_loc(Scanner *in, const SourceLoc *function_loc) {
    SourceLoc *loc = NEW(in->arena, SourceLoc, 1);
    if (is_digit(peek(in, 0))) {
        loc->file = function_loc ? function_loc->file : NULL;
    } else {
        loc->file = accept_sign(in, "?") ? NULL : scan_name(in, "a file's name or a line");
        expect_sign(in, ":");
    }
    loc->line = (uint32_t)scan_number(in, "a line", UINT32_MAX);
    if (accept_sign(in, ":"))
        loc->column = (uint32_t)scan_number(in, "a column", UINT32_MAX);
    return loc;
}

static bool at_block(const Scanner *in) {
    return peek(in, 0) == 'b' && peek(in, 1) == 'b' && is_digit(peek(in, 2));
}

static uint32_t parse_block_name(Parser *parser) {
    Scanner *in = parser->in;
    const char *where = in->at;
    if (!at_block(in))
        scan_expected(in, "a block such as bb1");
    accept_sign(in, "bb");
    uint32_t id = (uint32_t)scan_number(in, "a block number", MAX_TEXT_BLOCKS - 1);
    if (id > parser->last_block_named) {
        parser->last_block_named = id;
        parser->last_block_named_at = where;
    }
    return id;
}

static int64_t parse_signed(Scanner *in, const char *what, uint64_t most) {
    bool negative = accept_sign(in, "-");
    uint64_t size = scan_number(in, what, most + negative);
    return (int64_t)(negative ? 0 - size : size);
}

static void parse_immediates(Parser *parser, Instr *instr) {
    Scanner *in = parser->in;
    LIST(Immediate) found = {0};
    do {
        Immediate immediate = {.slot = (uint16_t)scan_number(in, "an operand's place", UINT16_MAX)};
        expect_sign(in, ":");
        immediate.value = parse_signed(in, "an immediate", INT64_MAX);
        PUSH(parser->arena, found, immediate);
    } while (within_limit(parser, found.count, MAX_TEXT_OPERANDS, "immediates") &&
             accept_sign(in, ","));
    instr->immediates = found.items;
    instr->immediate_count = (uint16_t)found.count;
}

static Address parse_address(Scanner *in) {
    Address address = {.base = (uint32_t)scan_number(in, "a base", UINT32_MAX)};
    expect_sign(in, ":");
    address.offset = (int32_t)parse_signed(in, "an offset", INT32_MAX);
    expect_sign(in, ":");
    address.bytes = (uint32_t)scan_number(in, "a number of bytes", UINT32_MAX);
    return address.base ? address : (Address){0};
}

// Attributes whose defaults depend on others, which may stand later on the line. -1: not given.
typedef struct {
    int64_t size, latency, slots, reads, writes;
    bool not_per_thread;
} Overrides;

static void parse_attribute(Parser *parser, Instr *instr, Overrides *given) {
    Scanner *in = parser->in;
    const Keyword *unit = accept_keyword(in, unit_words);
    const Keyword *flag = unit ? NULL : accept_keyword(in, instr_flag_words);
    if (unit)
        instr->unit = (uint8_t)unit->value;
    else if (flag)
        instr->flags |= flag->value;
    else if (accept_word(in, "not-per-thread"))
        given->not_per_thread = true;
    else if (accept_key(in, "reads"))
        given->reads = parse_memory(in);
    else if (accept_key(in, "writes"))
        given->writes = parse_memory(in);
    else if (accept_key(in, "address"))
        instr->address = parse_address(in);
    else if (accept_key(in, "imm"))
        parse_immediates(parser, instr);
    else if (accept_key(in, "target"))
        instr->target = parse_block_name(parser);
    else if (accept_key(in, "size"))
        given->size = (int64_t)scan_number(in, "a size", UINT32_MAX);
    else if (accept_key(in, "latency"))
        given->latency = (int64_t)scan_number(in, "a latency", UINT16_MAX);
    else if (accept_key(in, "slots"))
        given->slots = (int64_t)scan_number(in, "a number of slots", UINT8_MAX);
    else if (accept_key(in, "shape"))
        instr->shape = scan_number(in, "a shape", UINT64_MAX);
    else if (accept_key(in, "loc"))
        instr->loc = parse_loc(in, parser->function->loc);
    else if (accept_key(in, "origin"))
        instr->origin =
            accept_word(in, "none") ? NO_ID : (uint32_t)scan_number(in, "an origin", NO_ID - 1);
    else
        scan_expected(in, "an attribute of an instruction");
}

static void parse_attributes(Parser *parser, Instr *instr) {
    Overrides given = {-1, -1, -1, -1, -1, false};
    if (accept_sign(parser->in, "|")) {
        while (!at_line_end(parser->in))
            parse_attribute(parser, instr, &given);
    } else if (!at_line_end(parser->in)) {
        scan_expected(parser->in, "an operand after ',', or attributes after '|'");
    }
    UnitDefaults usual = unit_defaults(instr->unit);
    if (usual.per_thread && !given.not_per_thread)
        instr->flags |= INSTR_PER_THREAD;
    instr->size = given.size < 0 ? usual.size : (uint32_t)given.size;
    instr->latency = given.latency < 0 ? usual.latency : (uint16_t)given.latency;
    instr->slots = given.slots < 0 ? usual.slots : (uint8_t)given.slots;
    instr->reads = given.reads < 0 ? default_reads(instr->flags) : (MemoryParts)given.reads;
    instr->writes = given.writes < 0 ? default_writes(instr->flags) : (MemoryParts)given.writes;
}

static void parse_instr(Parser *parser, Block *block) {
    Scanner *in = parser->in;
    if (!within_limit(parser, ++parser->total_instrs, MAX_TEXT_INSTRS, "instructions in one text"))
        return;
    parser->operands.count = 0;
    if (at_operand(in)) {
        parse_operands(parser, OPERAND_DEF);
        expect_sign(in, "=");
    }
    const char *name = scan_name(in, "an opcode");
    if (at_operand(in))
        parse_operands(parser, 0);
    Instr *instr = instr_new(parser->function->arena, name, parser->operands.count);
    for (uint32_t i = 0; i < parser->operands.count; i++)
        instr->operands[i] = parser->operands.items[i];
    instr->origin = parser->position++;
    parse_attributes(parser, instr);
    if (parser->format == 1)
        migrate_from_format_1(instr);
    PUSH(parser->arena, block->instrs, instr);
}

static void parse_block_header(Parser *parser) {
    Scanner *in = parser->in;
    const char *where = in->at;
    if (!within_limit(parser, ++parser->total_blocks, MAX_TEXT_BLOCKS, "blocks in one text"))
        return;
    uint32_t id = add_block(parser->function, 1);
    Block *block = &parser->function->blocks.items[id];
    if (parse_block_name(parser) != id)
        scan_fail(in, where, "blocks are numbered in order, so this one must be bb%u", id);
    expect_sign(in, ":");
    while (!at_line_end(in) && peek(in, 0) != '-') {
        if (accept_key(in, "freq"))
            block->frequency = scan_real(in);
        else if (accept_key(in, "trips"))
            block->trips = (uint32_t)scan_number(in, "a trip count", UINT32_MAX);
        else if (accept_key(in, "jump-pair"))
            block->jump_pair = parse_typed_reg(parser, false);
        else
            scan_expected(in, "freq=, trips=, jump-pair= or '->'");
    }
    for (bool more = accept_sign(in, "->"); more; more = accept_sign(in, ","))
        PUSH(parser->arena, block->successors, parse_block_name(parser));
}

static void parse_declaration(Parser *parser) {
    Scanner *in = parser->in;
    uint32_t id = parse_typed_reg(parser, true);
    while (!at_line_end(in)) {
        Reg *reg = &parser->function->regs.items[id];
        bool physical = reg->flags & REG_PHYSICAL;
        if (physical && accept_word(in, "reserved")) {
            reg->flags |= REG_RESERVED;
        } else if (physical && accept_word(in, "exec")) {
            reg->flags |= REG_RESERVED | REG_EXEC;
        } else if (!physical && accept_key(in, "name")) {
            reg->name = scan_name(in, "a variable's name");
        } else if (!physical && accept_key(in, "like")) {
            uint32_t origin = parse_reg(parser, false); // may move the table
            parser->function->regs.items[id].origin = origin;
        } else if (!physical && accept_key(in, "at")) {
            reg->hint = (uint16_t)(1 + scan_number(in, "a register's place", REGS_IN_FILE - 1));
            reg->high = accept_word(in, "high");
        } else {
            scan_expected(in, physical ? "reserved or exec" : "name=, like= or at=");
        }
    }
}

static void parse_mask(Scanner *in, RegMask *mask) {
    do {
        uint64_t first = scan_number(in, "a register", REGS_IN_FILE - 1);
        expect_sign(in, ":");
        for (uint64_t last = scan_number(in, "a register", REGS_IN_FILE - 1); first <= last;)
            mask_add(mask, (unsigned)first++);
    } while (accept_sign(in, ","));
}

static void parse_fact(Scanner *in, Facts *facts) {
    for (const Keyword *fact = fact_mask_words; fact->word; fact++) {
        if (accept_key(in, fact->word)) {
            parse_mask(in, &FACT(RegMask, facts, fact->value));
            return;
        }
    }
    for (const NumericFact *fact = numeric_facts; fact->word; fact++) {
        if (accept_key(in, fact->word)) {
            FACT(uint32_t, facts, fact->offset) = (uint32_t)scan_number(in, "a count", UINT32_MAX);
            return;
        }
    }
    const Keyword *fact = accept_keyword(in, fact_switch_words);
    if (fact)
        FACT(bool, facts, fact->value) = true;
    else if (accept_key(in, "processor"))
        facts->processor = scan_name(in, "a processor");
    else
        scan_expected(in, "a fact");
}

static void parse_function_line(Parser *parser) {
    Scanner *in = parser->in;
    Function *function = parser->function;
    if (accept_word(in, "facts")) {
        while (!at_line_end(in))
            parse_fact(in, &function->facts);
    } else if (accept_word(in, "reg")) {
        parse_declaration(parser);
    } else if (at_block(in)) {
        parse_block_header(parser);
    } else if (function->blocks.count) {
        parse_instr(parser, &function->blocks.items[function->blocks.count - 1]);
    } else {
        scan_expected(in, "facts, reg or bb0");
    }
}

static void finish_function(Parser *parser) {
    Function *function = parser->function;
    parser->function = NULL;
    if (function && parser->last_block_named && parser->last_block_named >= function->blocks.count)
        scan_fail(parser->in, parser->last_block_named_at, "this function has no bb%u",
                  parser->last_block_named);
    if (!function || parser->in->error)
        return;
    foreach_block (block, function) {
        foreach_item (successor, block->successors)
            PUSH(parser->arena, function->blocks.items[*successor].predecessors,
                 block_id(function, block));
    }
}

static Function *start_function(Parser *parser) {
    Scanner *in = parser->in;
    finish_function(parser);
    parser->physical.count = parser->position = parser->last_block_named = 0;
    parser->function = function_new(parser->arena, scan_name(in, "a function's name"));
    if (accept_key(in, "loc"))
        parser->function->loc = parse_loc(in, NULL);
    return parser->function;
}

static void parse_version(Parser *parser) {
    Scanner *in = parser->in;
    const char *where = in->at;
    parser->format = (unsigned)scan_number(in, "a format version", UINT32_MAX);
    if (parser->format < OLDEST_TEXT_FORMAT || parser->format > TEXT_FORMAT)
        scan_fail(in, where, "this text has format %u, and this Spillway reads formats %d to %d",
                  parser->format, OLDEST_TEXT_FORMAT, TEXT_FORMAT);
}

ParsedText parse_text(Arena *arena, const char *path, const char *text, size_t length) {
    if (length > MAX_TEXT_BYTES)
        return (ParsedText){
            .error = arena_format(arena, "%s:1:1: more than %d bytes", path, MAX_TEXT_BYTES)};
    Arena scratch = {0};
    Scanner scanner = scanner_new(arena, path, text, length), *in = &scanner;
    Parser parser = {in, arena, &scratch,
                     .most_regs = (uint32_t)MIN(MAX_TEXT_REGS, FREE_TEXT_REGS + length)};
    ParsedText parsed = {0};
    while (peek(in, 0) == '\n')
        end_line(in);
    if (!accept_word(in, "spillway-ir"))
        scan_expected(in, "'spillway-ir' and a format version");
    parse_version(&parser);
    for (end_line(in); in->at < in->end; end_line(in)) {
        if (accept_word(in, "spillway-ir")) {
            finish_function(&parser);
            parse_version(&parser);
        } else if (accept_word(in, "function")) {
            within_limit(&parser, parsed.functions.count + 1, MAX_TEXT_FUNCTIONS, "functions");
            PUSH(arena, parsed.functions, start_function(&parser));
        } else if (at_line_end(in)) {
            continue;
        } else if (parser.function) {
            parse_function_line(&parser);
        } else {
            scan_expected(in, "'function'");
        }
    }
    finish_function(&parser);
    arena_free(&scratch);
    return in->error ? (ParsedText){.error = in->error} : parsed;
}
