// All that is known of why one function is short of registers. The pipeline finds the peaks; a host
// that sees the final code and can compile on trial adds the rest. It points into no Function.
#ifndef SPILLWAY_EXPLAIN_DIAGNOSIS_H
#define SPILLWAY_EXPLAIN_DIAGNOSIS_H

#include "cost/figures.h"
#include "cost/price.h"
#include "passes/options.h"
#include "remarks/remarks.h"

enum { DEFAULT_GROUP_SIZE = 1024 }; // of a HIP kernel that declares none
enum { MOST_VARIABLES = 4 };

// Why a value is live at the peak.
typedef enum {
    STAY_WORKING,
    STAY_PASSING,   // nothing touches it in the peak's innermost loop, or else in its block
    STAY_INVARIANT, // that loop only reads it
    STAY_WAITING,   // outside loops: the block makes it, and only a later block reads it
    STAY_COUNT
} Stay;

// The live values that come from one source line, or without lines from one kind of instruction.
typedef struct {
    const SourceLoc *loc;
    const char *opcode;
    int words, named_words;
    int staying[STAY_COUNT];
    uint32_t first_reg;
    const char *variables[MOST_VARIABLES];
} ValueGroup;

// The highest pressure in one file.
typedef struct {
    int live;
    uint32_t block, depth;
    const SourceLoc *loc, *loop_loc;
    LIST(ValueGroup) groups; // the largest first
    int staying[STAY_COUNT];
    bool hand_scheduled; // its block is
    const SourceLoc *schedule_loc;
} Peak;

typedef struct {
    const char *name;     // NULL if the call is indirect
    const SourceLoc *loc; // of its first call
    int calls, vgprs, scratch;
    // The function behind it, through further calls, that needs all those VGPRs; or NULL.
    const char *reaches;
    const SourceLoc *reach_loc;
    bool by_pointer; // LLVM has made that call of an indirect one
} Callee;

typedef enum { ARRAY_OTHER, ARRAY_INDEXED, ARRAY_ESCAPES } ArrayReason;

// A private variable that LLVM has left in scratch.
typedef struct {
    const char *name; // or NULL
    int bytes;
    ArrayReason reason;
    const SourceLoc *loc, *reason_loc;
    const char *receiver; // the function that gets its address; or NULL
} ScratchArray;

// The spill code of one loop without its inner loops, or of the code outside all loops.
typedef struct {
    uint32_t depth;
    const SourceLoc *loop_loc, *loc; // the latter has most of it
    int stores, reloads;             // in words
    double share;                    // of the function's, weighted by how often it runs
} Traffic;

typedef enum {
    REMEDY_GROUP_SIZE,
    REMEDY_WAVES,
    REMEDY_NUM_VGPR,
    REMEDY_INLINE,
    REMEDY_UNSCHEDULE,
    REMEDY_GOAL,
    REMEDY_TRIALS,
    REMEDY_PASSES,
    REMEDY_COUNT
} RemedyKind;

typedef struct {
    RemedyKind kind;
    int value;           // the group size, the waves, the Goal or the trials
    bool drops_waves;    // a group size that gives no register unless waves-per-eu goes too
    const char *callees; // to inline, in words
} Remedy;

// A remedy, and what compiling with it gave.
typedef struct {
    Remedy remedy;
    Figures figures; // without a workload
    int waves;
    double time; // modelled, against the code as it is
} Attempt;

typedef struct {
    Arena arena; // owns all below

    // From the pipeline.
    bool has_peaks; // and the facts and targets; false if only the offer is wanted
    Facts facts;
    Target target;
    Target reach; // as if its callees needed no register
    Figures figures;
    Peak peaks[FILE_COUNT];
    int across_calls; // the most VGPRs that are live across one call
    bool fragile;     // spilling could break its whole-wave code or its inline asm
    bool changed;     // by passes that move code
    bool passes_off, out_of_trials, goal_matters;

    // From the final code.
    bool opencl;
    bool waves_by_rewrite; // waves-per-eu is not the author's
    LIST(Callee) callees;
    LIST(ScratchArray) arrays; // the largest first
    LIST(Traffic) traffic;     // the heaviest first
    double scratch_cost;       // the share of the modelled time that goes with all its accesses
    HotSpot hot_spot;          // its phase is NULL unless the final code has been seen
    const SourceLoc *hot_loc;

    // From the whole module, if a call's target is not known.
    bool calls_unknown;
    Callee unknown_call;
    Callee hungriest; // its name is NULL unless it has raised the figures

    LIST(Attempt) attempts;
    bool untried;    // there are remedies, but trials were not asked for
    Remarks pending; // those of the passes, held back so that the verdict comes first
} Diagnosis;

#endif
