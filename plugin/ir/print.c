#include "ir/syntax.h"
#include "ir/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    Arena *arena;
    const Function *function;
    uint32_t first_virtual;
    bool *typed; // by register: its type has been printed
    char *text;
    size_t length, capacity;
} Printer;

static void put_bytes(Printer *out, const char *bytes, size_t count) {
    if (out->length + count >= out->capacity) {
        out->capacity = 2 * (out->length + count) + 16;
        char *grown = NEW(out->arena, char, out->capacity);
        out->text = out->length ? memcpy(grown, out->text, out->length) : grown;
    }
    memcpy(out->text + out->length, bytes, count);
    out->length += count;
}

static void put(Printer *out, const char *text) {
    put_bytes(out, text, strlen(text));
}

// For numbers and keywords, which are short.
__attribute__((format(printf, 2, 3))) static void put_format(Printer *out, const char *format,
                                                             ...) {
    char text[80];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    put(out, text);
}

static void put_quoted(Printer *out, const char *name) {
    put(out, "\"");
    for (const char *at = name; *at; at++) {
        unsigned char byte = (unsigned char)*at;
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\')
            put_format(out, "\\%02X", byte);
        else
            put_bytes(out, at, 1);
    }
    put(out, "\"");
}

static void put_name(Printer *out, const char *name) {
    bool bare = name && starts_word(*name);
    for (const char *at = name; bare && *at; at++)
        bare = continues_word(*at);
    if (bare)
        put(out, name);
    else
        put_quoted(out, name ? name : "");
}

// Whether a line that starts with this word would be read as something else than an opcode.
static bool is_reserved_word(const char *name) {
    static const char *const statements[] = {"spillway-ir", "function", "facts", "reg"};
    for (size_t i = 0; i < COUNT_OF(statements); i++) {
        if (strcmp(name, statements[i]) == 0)
            return true;
    }
    for (const Keyword *mark = operand_mark_words; mark->word; mark++) {
        if (strcmp(name, mark->word) == 0)
            return true;
    }
    return strncmp(name, "bb", 2) == 0 && is_digit(name[2]);
}

static void put_loc(Printer *out, const SourceLoc *loc, const SourceLoc *function_loc) {
    if (!loc)
        return;
    put(out, " loc=");
    const char *usual = function_loc ? function_loc->file : NULL;
    if (loc->file != usual && !(loc->file && usual && strcmp(loc->file, usual) == 0)) {
        if (loc->file)
            put_name(out, loc->file);
        put(out, loc->file ? ":" : "?:");
    }
    put_format(out, "%u:%u", loc->line, loc->column);
}

static uint32_t find_first_virtual(const Function *function) {
    uint32_t first = 0;
    for (uint32_t id = 0; id < function->regs.count; id++) {
        const Reg *reg = &function->regs.items[id];
        if (reg->flags & REG_PHYSICAL)
            first = id + 1;
        else if (reg->lanes)
            break;
    }
    return first;
}

static void put_reg(Printer *out, uint32_t id) {
    const Function *function = out->function;
    if (id < function->regs.count && function->regs.items[id].flags & REG_PHYSICAL) {
        put(out, "$");
        put_name(out, function->regs.items[id].name);
    } else {
        put_format(out, "%%%u", id - out->first_virtual);
    }
}

static void put_typed_reg(Printer *out, uint32_t id) {
    put_reg(out, id);
    if (id >= out->function->regs.count || out->typed[id])
        return;
    out->typed[id] = true;
    const Reg *reg = &out->function->regs.items[id];
    unsigned words = (unsigned)count_words(reg->lanes);
    put_format(out, ":%c", FILE_LETTERS[MIN(reg->file, FILE_NONE)]);
    if (reg->lanes != lanes_of_words(words))
        put_format(out, "{0x%" PRIx64 "}", reg->lanes);
    else if (words != 1)
        put_format(out, "%u", words);
    if (reg->align != default_align(reg))
        put_format(out, "/%u", reg->align);
}

static void put_lanes(Printer *out, Lanes lanes) {
    unsigned first = lanes ? (unsigned)__builtin_ctzll(lanes) / 2 : 0;
    unsigned words = (unsigned)count_words(lanes);
    if (!lanes || lanes != lanes_of_words(words) << 2 * first)
        put_format(out, "[0x%" PRIx64 "]", lanes);
    else if (words == 1)
        put_format(out, "[%u]", first);
    else
        put_format(out, "[%u:%u]", first, first + words - 1);
}

static void put_operands(Printer *out, const Instr *instr, unsigned first, unsigned end,
                         uint32_t implied_marks) {
    for (unsigned i = first; i < end; i++) {
        const Operand *operand = &instr->operands[i];
        put(out, i == first ? " " : ", ");
        for (const Keyword *mark = operand_mark_words; mark->word; mark++) {
            if (operand->flags & mark->value & ~implied_marks)
                put_format(out, "%s ", mark->word);
        }
        put_typed_reg(out, operand->reg);
        if (operand->reg >= out->function->regs.count ||
            operand->lanes != reg_of(out->function, operand)->lanes)
            put_lanes(out, operand->lanes);
    }
}

static void put_memory(Printer *out, const char *key, MemoryParts parts, MemoryParts usual) {
    if (parts == usual)
        return;
    put_format(out, " %s=", key);
    if (parts == 0 || parts == ALL_MEMORY) {
        put(out, parts ? "all" : "none");
        return;
    }
    for (const char *separator = ""; parts; separator = ",") {
        int first = __builtin_ctz(parts), count = __builtin_ctz(~(parts >> first));
        put_format(out, "%s%d", separator, first);
        if (count > 1)
            put_format(out, ":%d", first + count - 1);
        parts &= ~(((1U << count) - 1) << first);
    }
}

static void put_immediates(Printer *out, const Instr *instr) {
    for (int i = 0; i < instr->immediate_count; i++)
        put_format(out, "%s%u:%" PRId64, i ? "," : " imm=", instr->immediates[i].slot,
                   instr->immediates[i].value);
}

static void put_attributes(Printer *out, const Instr *instr, uint32_t position) {
    UnitDefaults usual = unit_defaults(instr->unit);
    for (const Keyword *unit = unit_words; unit->word; unit++) {
        if (instr->unit == unit->value)
            put_format(out, " %s", unit->word);
    }
    if (usual.per_thread && !(instr->flags & INSTR_PER_THREAD))
        put(out, " not-per-thread");
    for (const Keyword *flag = instr_flag_words; flag->word; flag++) {
        if (instr->flags & flag->value && !(usual.per_thread && flag->value == INSTR_PER_THREAD))
            put_format(out, " %s", flag->word);
    }
    put_memory(out, "reads", instr->reads, default_reads(instr->flags));
    put_memory(out, "writes", instr->writes, default_writes(instr->flags));
    if (instr->address.base)
        put_format(out, " address=%u:%d:%u", instr->address.base, instr->address.offset,
                   instr->address.bytes);
    if (instr->target != NO_ID)
        put_format(out, " target=bb%u", instr->target);
    if (instr->size != usual.size)
        put_format(out, " size=%u", instr->size);
    if (instr->latency != usual.latency)
        put_format(out, " latency=%u", instr->latency);
    if (instr->slots != usual.slots)
        put_format(out, " slots=%u", instr->slots);
    put_immediates(out, instr);
    if (instr->shape)
        put_format(out, " shape=0x%" PRIx64, instr->shape);
    put_loc(out, instr->loc, out->function->loc);
    if (instr->origin == NO_ID)
        put(out, " origin=none");
    else if (instr->origin != position)
        put_format(out, " origin=%u", instr->origin);
}

// Takes back what was put since `start` if nothing has followed `end`.
static bool drop_if_last(Printer *out, size_t start, size_t end) {
    if (out->length != end)
        return false;
    memset(out->text + start, 0, end - start);
    out->length = start;
    return true;
}

static void put_instr(Printer *out, const Instr *instr, uint32_t position) {
    unsigned results = 0;
    while (results < instr->operand_count && is_def(&instr->operands[results]))
        results++;
    put(out, " ");
    put_operands(out, instr, 0, results, OPERAND_DEF);
    put(out, results ? " = " : " ");
    if (instr->name && is_reserved_word(instr->name))
        put_quoted(out, instr->name);
    else
        put_name(out, instr->name);
    put_operands(out, instr, results, instr->operand_count, 0);
    size_t start = out->length;
    put(out, " |");
    size_t end = out->length;
    put_attributes(out, instr, position);
    drop_if_last(out, start, end);
    put(out, "\n");
}

static void put_block_header(Printer *out, const Block *block) {
    put_format(out, "bb%u:", block_id(out->function, block));
    if (block->frequency != 1) {
        char real[REAL_BYTES];
        write_real(real, block->frequency);
        put_format(out, " freq=%s", real);
    }
    if (block->trips)
        put_format(out, " trips=%u", block->trips);
    if (block->jump_pair != NO_ID) {
        put(out, " jump-pair=");
        put_typed_reg(out, block->jump_pair);
    }
    foreach_item (successor, block->successors)
        put_format(out, "%s bb%u", successor == block->successors.items ? " ->" : ",", *successor);
    put(out, "\n");
}

static void put_mask(Printer *out, const char *key, const RegMask *mask) {
    bool first = true;
    for (unsigned reg = 0; reg < REGS_IN_FILE; reg++) {
        unsigned begin = reg;
        while (mask_has(mask, reg))
            reg++;
        if (reg == begin)
            continue;
        put_format(out, first ? " %s=" : ",", key);
        put_format(out, "%u:%u", begin, reg - 1);
        first = false;
    }
}

static void put_facts(Printer *out, const Facts *facts) {
    size_t start = out->length;
    put(out, "  facts");
    size_t end = out->length;
    if (facts->processor) {
        put(out, " processor=");
        put_name(out, facts->processor);
    }
    for (const Keyword *fact = fact_switch_words; fact->word; fact++) {
        if (FACT(const bool, facts, fact->value))
            put_format(out, " %s", fact->word);
    }
    for (const NumericFact *fact = numeric_facts; fact->word; fact++) {
        if (FACT(const uint32_t, facts, fact->offset))
            put_format(out, " %s=%u", fact->word, FACT(const uint32_t, facts, fact->offset));
    }
    for (const Keyword *fact = fact_mask_words; fact->word; fact++)
        put_mask(out, fact->word, &FACT(const RegMask, facts, fact->value));
    if (!drop_if_last(out, start, end))
        put(out, "\n");
}

static bool *find_mentioned_regs(Arena *arena, const Function *function) {
    bool *mentioned = NEW(arena, bool, function->regs.count);
    foreach_block (block, function) {
        if (block->jump_pair < function->regs.count)
            mentioned[block->jump_pair] = true;
        foreach_instr (instr, block) {
            foreach_operand (operand, instr) {
                if (operand->reg < function->regs.count)
                    mentioned[operand->reg] = true;
            }
        }
    }
    return mentioned;
}

// Declares the registers about which there is more to say than the code below will.
static void put_declarations(Printer *out) {
    const Function *function = out->function;
    const bool *mentioned = find_mentioned_regs(out->arena, function);
    for (uint32_t id = 0; id < function->regs.count; id++) {
        const Reg *reg = &function->regs.items[id];
        bool physical = reg->flags & REG_PHYSICAL;
        if (!reg->lanes ||
            (mentioned[id] && !physical && !reg->name && !reg->hint && reg->origin == id))
            continue;
        put(out, "  reg ");
        put_typed_reg(out, id);
        if (reg->flags & (REG_EXEC | REG_RESERVED))
            put(out, reg->flags & REG_EXEC ? " exec" : " reserved");
        if (reg->name && !physical) {
            put(out, " name=");
            put_name(out, reg->name);
        }
        if (reg->origin != id) {
            put(out, " like=");
            put_reg(out, reg->origin);
        }
        if (reg->hint)
            put_format(out, " at=%d%s", reg->hint - 1, reg->high ? " high" : "");
        put(out, "\n");
    }
}

char *print_reg(Arena *arena, const Function *function, uint32_t reg) {
    Printer out = {arena, function, .first_virtual = find_first_virtual(function)};
    put_reg(&out, reg);
    return out.text;
}

char *print_function(Arena *arena, const Function *function) {
    Arena scratch = {0};
    Printer out = {&scratch, function, .first_virtual = find_first_virtual(function),
                   .typed = NEW(&scratch, bool, function->regs.count)};
    put_format(&out, "spillway-ir %d\nfunction ", TEXT_FORMAT);
    put_name(&out, function->name);
    put_loc(&out, function->loc, NULL);
    put(&out, "\n");
    put_facts(&out, &function->facts);
    put_declarations(&out);
    uint32_t position = 0;
    foreach_block (block, function) {
        put_block_header(&out, block);
        foreach_instr (instr, block)
            put_instr(&out, instr, position++);
    }
    char *text = arena_string(arena, out.text, out.length);
    arena_free(&scratch);
    return text;
}
