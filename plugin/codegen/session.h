// What Spillway remembers while one module is compiled.
#ifndef SPILLWAY_CODEGEN_SESSION_H
#define SPILLWAY_CODEGEN_SESSION_H

#include "bridge/trial.h"
#include "passes/options.h"
#include "remarks/remarks.h"
#include "codegen/hooks.h"
#include "codegen/opcode_cache.h"
#include "codegen/steering.h"

// One function, from LLVM's scheduler to the end of the module.
typedef struct {
    LLVMValueRef ir;
    Facts facts;
    Target target;
    bool known; // there is a table for its processor
    bool own_long_branches;
    uint32_t secured_pairs;
    Steering steering;
    Figures figures;    // final
    uint32_t footprint; // VGPRs that it and its callees use, once it is finished
} Record;

// The figures of a summary.
typedef enum {
    FIGURE_WAVES,
    FIGURE_VGPRS,
    FIGURE_AGPRS,
    FIGURE_SGPRS,
    FIGURE_VGPR_SPILLS,
    FIGURE_SGPR_SPILLS,
    FIGURE_SCRATCH,
    FIGURE_COUNT
} Figure;

struct Session {
    Arena arena;
    LLVMContextRef context;
    Options options;
    bool broken; // an option was wrong, and that is reported
    bool wants_remarks, wants_explanations, wants_summaries, wants_profiles;
    void *records; // a tsearch tree
    OpcodeCache opcodes;
    const Processor *cached_processor;
    TrialRunner *trials;
    bool listening;
    const Record *printing; // the kernel whose figures the assembly printer is about to give
    int summary[FIGURE_COUNT];
};

// NULL if Spillway has not seen the function.
Record *find_record(const Session *session, LLVMValueRef ir);
Record *record_for(Session *session, MachineFn *function);

void emit_remarks(LLVMValueRef function, const Remarks *remarks);

#endif
