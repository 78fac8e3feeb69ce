// Reads operands and modifiers as LLVM's disassembler prints them.
#include "emulator/instruction.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static bool skip(char **text, const char *prefix) {
    size_t length = strlen(prefix);
    bool found = !strncmp(*text, prefix, length);
    *text += found ? length : 0;
    return found;
}

static bool parse_named_operand(const char *word, Operand *operand) {
    static const struct {
        const char *name;
        Operand operand;
    } named[] = {
        {"vcc", {.kind = SGPR, .reg = VCC, .count = 2}},
        {"vcc_lo", {.kind = SGPR, .reg = VCC, .count = 1}},
        {"vcc_hi", {.kind = SGPR, .reg = VCC + 1, .count = 1}},
        {"exec", {.kind = SGPR, .reg = EXEC, .count = 2}},
        {"exec_lo", {.kind = SGPR, .reg = EXEC, .count = 1}},
        {"exec_hi", {.kind = SGPR, .reg = EXEC + 1, .count = 1}},
        {"flat_scratch", {.kind = SGPR, .reg = FLAT_SCRATCH, .count = 2}},
        {"flat_scratch_lo", {.kind = SGPR, .reg = FLAT_SCRATCH, .count = 1}},
        {"flat_scratch_hi", {.kind = SGPR, .reg = FLAT_SCRATCH + 1, .count = 1}},
        {"m0", {.kind = SGPR, .reg = M0, .count = 1}},
        {"src_scc", {.kind = SCC}},
        {"off", {.kind = ABSENT}},
        {"null", {.kind = ABSENT}},
        {"src_shared_base", {.kind = INTEGER, .value = (uint64_t)SHARED_APERTURE << 32}},
        {"src_private_base", {.kind = INTEGER, .value = (uint64_t)PRIVATE_APERTURE << 32}},
    };
    for (size_t i = 0; i < COUNT(named); i++) {
        if (!strcmp(word, named[i].name))
            return *operand = named[i].operand, true;
    }
    return false;
}

static bool parse_register(char *word, Operand *operand) {
    operand->kind = *word == 'v' || *word == 'a' ? VGPR : SGPR;
    unsigned first = *word == 'a' ? FIRST_AGPR : *word == 't' ? TTMP : 0;
    if (!skip(&word, "v") && !skip(&word, "s") && !skip(&word, "a") && !skip(&word, "ttmp"))
        return false;
    bool range = skip(&word, "[");
    if (!isdigit(*word))
        return false;
    unsigned low = strtoul(word, &word, 10), high = range ? strtoul(word + 1, &word, 10) : low;
    operand->reg = first + low, operand->count = high - low + 1;
    if (*word == '.')
        operand->width = 16, operand->shift = word[1] == 'h' ? 16 : 0;
    return range || !*word || *word == '.';
}

static bool parse_constant(const char *word, Operand *operand) {
    if (!isdigit(word[*word == '-']))
        return false;
    if (strchr(word, '.'))
        *operand = (Operand){.kind = REAL, .real = strtod(word, NULL)};
    else
        *operand = (Operand){.kind = strchr(word, 'x') ? LITERAL : INTEGER,
                             .value = strtoull(word, NULL, 0)};
    return true;
}

static bool parse_operand(const char *text, Operand *operand) {
    char copy[40] = {0}, *word = strncpy(copy, text, sizeof copy - 1);
    bool neg = skip(&word, "neg(") || (*word == '-' && !isdigit(word[1]) && skip(&word, "-"));
    bool sext = skip(&word, "sext("), abs = skip(&word, "|");
    skip(&word, "lit(");
    word[strcspn(word, "|)")] = 0;
    *operand = (Operand){0};
    if (!parse_register(word, operand) && !parse_constant(word, operand) &&
        !parse_named_operand(word, operand))
        return false;
    operand->neg = neg, operand->abs = abs, operand->sext = sext;
    return true;
}

// A number, a word of SDWA, or a list with `bits` for each element.
static int parse_value(char *text, unsigned bits) {
    if (*text == '[') {
        int value = 0;
        for (unsigned at = 0; *text == '[' || *text == ','; at += bits)
            value |= (int)strtol(text + 1, &text, 10) << at;
        return value;
    }
    if (skip(&text, "BYTE_")) // the width, and above it the shift
        return 8 | (*text - '0') * 8 << 8;
    if (skip(&text, "WORD_"))
        return 16 | (*text - '0') * 16 << 8;
    if (skip(&text, "UNUSED_"))
        return !strcmp(text, "PAD") ? UNUSED_PAD : *text == 'S' ? UNUSED_SEXT : UNUSED_PRESERVE;
    return (int)strtol(text, NULL, 0);
}

static bool parse_dpp(const char *key, char *text, Modifiers *modifiers) {
    static const char *const controls[] = {
        "quad_perm", "dpp8",      "row_shl",   "row_shr",      "row_ror",
        "wave_shl",  "wave_shr",  "wave_rol",  "wave_ror",     "row_mirror",
        "row_bcast", "row_share", "row_xmask", "row_newbcast", "row_half_mirror"};
    size_t control = 0;
    while (control < COUNT(controls) && strcmp(key, controls[control]) != 0)
        control++;
    if (control == COUNT(controls))
        return false;
    int n = parse_value(text, 3), step = n & 15;
    for (int lane = 0; lane < 64; lane++) {
        int row = lane & ~15, column = lane & 15;
        int broadcast = n == 15 ? row - 1 : lane >= 32 ? 31 : -1;
        const int sources[COUNT(controls)] = {(lane & ~3) + (n >> 3 * (lane & 3) & 3),
                                              (lane & ~7) + (n >> 3 * (lane & 7) & 7),
                                              column + step < 16 ? lane + step : -1,
                                              column >= step ? lane - step : -1,
                                              row + ((column - step) & 15),
                                              lane < 63 ? lane + 1 : -1,
                                              lane - 1,
                                              (lane + 1) & 63,
                                              (lane - 1) & 63,
                                              lane ^ 15,
                                              broadcast,
                                              row + step,
                                              lane ^ step,
                                              row + step,
                                              lane ^ 7};
        modifiers->dpp_lanes[lane] = (int8_t)sources[control];
    }
    modifiers->dpp = true;
    modifiers->bound_ctrl |= !strcmp(key, "dpp8");
    return true;
}

static bool parse_modifier(char *key, Modifiers *modifiers) {
#define FIELD(name)                                                                                \
    {                                                                                              \
        #name, offsetof(Modifiers, name)                                                           \
    }
    static const struct {
        const char *name;
        size_t offset;
    } fields[] = {FIELD(offset),    FIELD(offset0),    FIELD(offset1),    FIELD(offen),
                  FIELD(idxen),     FIELD(dmask),      FIELD(d16),        FIELD(op_sel),
                  FIELD(op_sel_hi), FIELD(neg_lo),     FIELD(neg_hi),     FIELD(clamp),
                  FIELD(mul),       FIELD(div),        FIELD(bitop3),     FIELD(dst_sel),
                  FIELD(src0_sel),  FIELD(src1_sel),   FIELD(dst_unused), FIELD(row_mask),
                  FIELD(bank_mask), FIELD(bound_ctrl), FIELD(fi)};
    // Cache policies, and what only the hashed operations look at.
    static const char *const ignored[] = {"glc", "slc", "dlc",   "sc0",  "sc1",
                                          "nt",  "th",  "scope", "nv",   "unorm",
                                          "dim", "da",  "cbsz",  "abid", "blgp"};
    char one[16] = "1", *value = strchr(key, ':');
    if (value)
        *value++ = 0;
    else
        value = one;
    modifiers->sdwa |= !strcmp(key, "src0_sel");
    for (size_t i = 0; i < COUNT(fields); i++) {
        if (!strcmp(key, fields[i].name))
            return *(int *)((char *)modifiers + fields[i].offset) = parse_value(value, 1), true;
    }
    modifiers->returns |= !strcmp(key, "glc") || !strcmp(key, "sc0") || strstr(value, "RETURN");
    for (size_t i = 0; i < COUNT(ignored); i++) {
        if (!strcmp(key, ignored[i]))
            return true;
    }
    return parse_dpp(key, value, modifiers);
}

// Words end at commas and spaces outside brackets. A list of registers gives a word for each.
static char *next_word(char **text) {
    char *word = *text + strspn(*text, " ,\t["), *end = word;
    for (int depth = 0; *end && (depth || !strchr(" ,]", *end)); end++)
        depth += (*end == '(' || *end == '[') - (*end == ')' || *end == ']');
    *text = end + (*end != 0);
    *end = 0;
    return *word ? word : NULL;
}

const char *parse_operands(char *text, Instruction *in) {
    in->modifiers = (Modifiers){.op_sel_hi = -1, .row_mask = 15, .bank_mask = 15};
    for (char *word; (word = next_word(&text));) {
        // Two places stay free for the operands that the text leaves out.
        if (in->operand_count < MAX_OPERANDS - 2 &&
            parse_operand(word, &in->operands[in->operand_count]))
            in->operand_count++;
        else if (!(in->opcode->flags & RAW_IMMEDIATE) && !parse_modifier(word, &in->modifiers))
            return word;
    }
    return NULL;
}
