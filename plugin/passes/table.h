// The passes, in the order in which they run.
#ifndef SPILLWAY_PASSES_TABLE_H
#define SPILLWAY_PASSES_TABLE_H

#include <stdbool.h>

typedef enum {
    PASS_REWRITE, // on LLVM IR; the others work on the machine IR
    PASS_COMBINE,
    PASS_SINK,
    PASS_SPILL,
    PASS_SCHEDULE,
    PASS_CLAUSE,
    PASS_ASSIGN,
    PASS_LONG_BRANCH,
    PASS_COUNT
} Pass;

typedef unsigned PassSet; // bit n stands for Pass n
enum { ALL_PASSES = (1 << PASS_COUNT) - 1 };

typedef struct {
    const char *name, *remark_name;
    bool gpu_only;
} PassRow;

extern const PassRow pass_table[PASS_COUNT];
#define PASS_NAMES "rewrite,combine,sink,spill,schedule,clause,assign,long-branch"

static inline bool has_pass(PassSet set, Pass pass) {
    return set >> pass & 1;
}

#endif
