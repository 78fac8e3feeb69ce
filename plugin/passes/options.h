// Spillway's options, and the one table from which every host and tool takes them.
#ifndef SPILLWAY_PASSES_OPTIONS_H
#define SPILLWAY_PASSES_OPTIONS_H

#include "ir/arena.h"
#include "passes/table.h"

typedef enum { GOAL_SPEED, GOAL_OCCUPANCY } Goal;

typedef enum { FAULT_NONE, FAULT_SWAP, FAULT_LANE, FAULT_EXEC, FAULT_UNDEF } Fault;

// A flag whose default depends on other things.
typedef enum { CHOICE_DEFAULT, CHOICE_NO, CHOICE_YES } Choice;

typedef struct {
    PassSet passes, print_before, print_after;
    Goal goal;
    const char *only, *skip; // function names, separated by commas; NULL if not given
    const char *dynamic_lds; // sizes, separated by commas; NULL if not given
    const char *records;     // a folder; NULL if not given
    Choice advice;
    unsigned sink_copy_limit;
    unsigned max_regs; // 0: the target's own budget
    unsigned trials;
    double long_branch_factor;
    bool quick, host, region_cache, reuse_trials, trace, force_rewrites, force_spills;
    Fault plant_fault;
} Options;

typedef struct {
    const char *name;  // "spillway-goal"
    const char *value; // how --help shows the value
    const char *help;
} OptionInfo;

// Row `index` of the table, or NULL past its end.
const OptionInfo *option_info(unsigned index);

Options default_options(void);
// These return NULL, or a message that names the cause. A NULL `value` stands for a bare flag.
const char *set_option(Arena *arena, Options *options, const char *name, const char *value);
// `text` is any number of -name=value, separated by white space, as in SPILLWAY_OPTIONS.
const char *parse_options(Arena *arena, Options *options, const char *text);

bool selects_function(const Options *options, const char *name);
// What -spillway-dynamic-lds says of this kernel by name, or with NULL of all. False if nothing.
bool dynamic_lds_of(const Options *options, const char *name, uint32_t *bytes);
bool parse_lds_bytes(const char *text, uint32_t *bytes);

#endif
