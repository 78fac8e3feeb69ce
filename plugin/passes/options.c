#include "passes/options.h"

#include <errno.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

typedef enum {
    TYPE_PASSES,
    TYPE_GOAL,
    TYPE_FAULT,
    TYPE_TEXT,
    TYPE_SIZES,
    TYPE_COUNT,
    TYPE_FACTOR,
    TYPE_CHOICE,
    TYPE_FLAG
} OptionType;

typedef struct {
    OptionInfo info;
    OptionType type;
    size_t offset;
} Row;

static const Row table[] = {
    {{"spillway-passes", "list", "Passes to run: any of " PASS_NAMES " (default: all), or none"},
     TYPE_PASSES,
     offsetof(Options, passes)},
    {{"spillway-goal", "speed|occupancy",
      "Take more waves where the cost model gains (default), or wherever nothing spills"},
     TYPE_GOAL,
     offsetof(Options, goal)},
    {{"spillway-only", "names", "Work on these functions only"},
     TYPE_TEXT,
     offsetof(Options, only)},
    {{"spillway-skip", "names", "Leave these functions to LLVM"},
     TYPE_TEXT,
     offsetof(Options, skip)},
    {{"spillway-dynamic-lds", "[kernel=]bytes,...",
      "The LDS that a launch adds: for the named kernels, or for all that take any"},
     TYPE_SIZES,
     offsetof(Options, dynamic_lds)},
    {{"spillway-records", "folder",
      "Write Spillway's remarks there, one file for each module and processor"},
     TYPE_TEXT,
     offsetof(Options, records)},
    {{"spillway-advice", "bool",
      "Compile each way out on trial (default: where explanations are asked of LLVM)"},
     TYPE_CHOICE,
     offsetof(Options, advice)},
    {{"spillway-trace", "bool", "Print each decision of the search"},
     TYPE_FLAG,
     offsetof(Options, trace)},
    {{"spillway-print-before", "list", "Print the machine IR before these passes, or all"},
     TYPE_PASSES,
     offsetof(Options, print_before)},
    {{"spillway-print-after", "list", "Print the machine IR after these passes, or all"},
     TYPE_PASSES,
     offsetof(Options, print_after)},
    {{"spillway-sink-copy-limit", "n", "Sink at most this many copies in a function (default 64)"},
     TYPE_COUNT,
     offsetof(Options, sink_copy_limit)},
    {{"spillway-long-branch-factor", "x",
      "Scale estimated branch distances (default 1); 0 never secures a register pair"},
     TYPE_FACTOR,
     offsetof(Options, long_branch_factor)},
    {{"spillway-trials", "n",
      "Compile at most this many versions of a function on trial (default 4); 0 trusts estimates"},
     TYPE_COUNT,
     offsetof(Options, trials)},
    {{"spillway-quick", "bool",
      "Skip comparisons with LLVM's own code that the guard repeats (default under spillway-cc)"},
     TYPE_FLAG,
     offsetof(Options, quick)},
    {{"spillway-max-regs", "n",
      "For testing: aim at this many registers in each file, whatever it costs"},
     TYPE_COUNT,
     offsetof(Options, max_regs)},
    {{"spillway-force-rewrites", "bool",
      "For testing: keep every rewrite of LLVM IR that applies, whatever it costs"},
     TYPE_FLAG,
     offsetof(Options, force_rewrites)},
    {{"spillway-force-spills", "bool", "For testing: spill what does not fit -spillway-max-regs"},
     TYPE_FLAG,
     offsetof(Options, force_spills)},
    {{"spillway-host", "bool", "For testing: also run sink and schedule on x86-64 code"},
     TYPE_FLAG,
     offsetof(Options, host)},
    {{"spillway-region-cache", "bool",
      "For measuring: keep each region's graph and orders from one budget to the next (default)"},
     TYPE_FLAG,
     offsetof(Options, region_cache)},
    {{"spillway-reuse-trials", "bool",
      "For measuring: emit the code of the trial that has won, and do not make it again (default)"},
     TYPE_FLAG,
     offsetof(Options, reuse_trials)},
    {{"spillway-plant-fault", "swap|lane|exec|undef",
      "For testing: damage the passes' result, so that the checker must object"},
     TYPE_FAULT,
     offsetof(Options, plant_fault)},
};

enum { MAX_FACTOR = 1000000, MOST_LDS_BYTES = 1 << 30 };

const OptionInfo *option_info(unsigned index) {
    return index < COUNT_OF(table) ? &table[index].info : NULL;
}

Options default_options(void) {
    return (Options){.passes = ALL_PASSES,
                     .sink_copy_limit = 64,
                     .trials = 4,
                     .long_branch_factor = 1,
                     .region_cache = true,
                     .reuse_trials = true};
}

static bool list_has(const char *list, const char *word) {
    for (;; list++) {
        size_t length = strcspn(list, ",");
        if (length == strlen(word) && !strncmp(list, word, length))
            return true;
        list += length;
        if (!*list)
            return false;
    }
}

static bool parse_passes(Arena *arena, const char *value, PassSet *set) {
    *set = strcmp(value, "all") ? 0 : ALL_PASSES;
    if (*set || !strcmp(value, "none"))
        return true;
    char *rest = arena_string(arena, value, strlen(value));
    for (const char *word; (word = strsep(&rest, ","));) {
        Pass pass = 0;
        while (pass < PASS_COUNT && strcmp(word, pass_table[pass].name) != 0)
            pass++;
        if (pass == PASS_COUNT)
            return false;
        *set |= 1U << pass;
    }
    return true;
}

static Fault parse_fault(const char *value) {
    static const char *const names[] = {"", "swap", "lane", "exec", "undef"};
    Fault fault = FAULT_UNDEF;
    while (fault && strcmp(value, names[fault]) != 0)
        fault--;
    return fault;
}

static bool parse_count(const char *value, unsigned *count) {
    char *end;
    errno = 0;
    long number = strtol(value, &end, 10);
    *count = (unsigned)number;
    return !errno && end != value && !*end && number >= 0 && number <= INT_MAX;
}

// Returns the end of the number, or NULL if there is none.
static const char *scan_lds_bytes(const char *text, uint32_t *bytes) {
    char *end;
    unsigned long number = strtoul(text, &end, 10);
    *bytes = (uint32_t)MIN(number, MOST_LDS_BYTES);
    return *text >= '0' && *text <= '9' && number <= MOST_LDS_BYTES ? end : NULL;
}

bool parse_lds_bytes(const char *text, uint32_t *bytes) {
    const char *end = scan_lds_bytes(text, bytes);
    return end && !*end;
}

// Returns whether the list is well formed. `found` says whether it has an item for `name`.
static bool scan_sizes(const char *list, const char *name, uint32_t *bytes, bool *found) {
    for (const char *item = list;; item++) {
        size_t length = strcspn(item, ",=");
        bool named = length && item[length] == '=';
        bool wanted =
            name ? named && length == strlen(name) && !strncmp(item, name, length) : !named;
        uint32_t size;
        item = scan_lds_bytes(named ? item + length + 1 : item, &size);
        if (!item || (*item && *item != ','))
            return false;
        *found |= wanted;
        *bytes = wanted ? size : *bytes;
        if (!*item)
            return true;
    }
}

bool dynamic_lds_of(const Options *options, const char *name, uint32_t *bytes) {
    bool found = false;
    return options->dynamic_lds && scan_sizes(options->dynamic_lds, name, bytes, &found) && found;
}

static bool parse_factor(const char *value, double *factor) {
    char *end;
    locale_t plain = newlocale(LC_NUMERIC_MASK, "C", NULL); // whatever the host has chosen
    *factor = strtod_l(value, &end, plain);
    freelocale(plain);
    return end != value && !*end && *factor >= 0 && *factor <= MAX_FACTOR;
}

// Returns NULL, or what the value should have been.
static const char *store(Arena *arena, OptionType type, const char *value, void *field) {
    switch (type) {
    case TYPE_PASSES:
        return parse_passes(arena, value, field) ? NULL : "all, none, or some of " PASS_NAMES;
    case TYPE_GOAL:
        *(Goal *)field = strcmp(value, "speed") ? GOAL_OCCUPANCY : GOAL_SPEED;
        return list_has("speed,occupancy", value) ? NULL : "speed or occupancy";
    case TYPE_FAULT:
        *(Fault *)field = parse_fault(value);
        return *(Fault *)field ? NULL : "swap, lane, exec or undef";
    case TYPE_TEXT:
        *(const char **)field = arena_string(arena, value, strlen(value));
        return *value ? NULL : "a name";
    case TYPE_SIZES:
        *(const char **)field = arena_string(arena, value, strlen(value));
        return scan_sizes(*(const char **)field, NULL, &(uint32_t){0}, &(bool){false})
                   ? NULL
                   : "BYTES or KERNEL=BYTES, separated by commas";
    case TYPE_COUNT:
        return parse_count(value, field) ? NULL : "a whole number, 0 or more";
    case TYPE_FACTOR:
        return parse_factor(value, field) ? NULL : "a number from 0 to 1000000";
    case TYPE_CHOICE:
        *(Choice *)field = list_has(",1,true", value) ? CHOICE_YES : CHOICE_NO;
        return list_has(",1,true,0,false", value) ? NULL : "true or false";
    case TYPE_FLAG:
        *(bool *)field = list_has(",1,true", value);
        return list_has(",1,true,0,false", value) ? NULL : "true or false";
    }
    return NULL;
}

const char *set_option(Arena *arena, Options *options, const char *name, const char *value) {
    value = value ? value : "";
    for (const Row *row = table; row < table + COUNT_OF(table); row++) {
        if (strcmp(row->info.name, name) != 0)
            continue;
        const char *expected = store(arena, row->type, value, (char *)options + row->offset);
        return expected ? arena_format(arena, "-%s: expected %s, not '%s'", name, expected, value)
                        : NULL;
    }
    return arena_format(arena, "unknown option '-%s'", name);
}

const char *parse_options(Arena *arena, Options *options, const char *text) {
    char *rest = arena_string(arena, text, strlen(text));
    for (char *word; (word = strsep(&rest, " \t\r\n"));) {
        if (!*word)
            continue;
        const char *name = strsep(&word, "=");
        const char *error = set_option(arena, options, name + strspn(name, "-"), word);
        if (error)
            return error;
    }
    return NULL;
}

bool selects_function(const Options *options, const char *name) {
    return (!options->only || list_has(options->only, name)) &&
           !(options->skip && list_has(options->skip, name));
}
