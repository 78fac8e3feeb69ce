#include "passes/table.h"

#define ROW(name, gpu_only) {name, "spillway-" name, gpu_only}

const PassRow pass_table[PASS_COUNT] = {
    [PASS_REWRITE] = ROW("rewrite", true),    [PASS_COMBINE] = ROW("combine", true),
    [PASS_SINK] = ROW("sink", false),         [PASS_SPILL] = ROW("spill", true),
    [PASS_SCHEDULE] = ROW("schedule", false), [PASS_CLAUSE] = ROW("clause", true),
    [PASS_ASSIGN] = ROW("assign", true),      [PASS_LONG_BRANCH] = ROW("long-branch", true),
};
