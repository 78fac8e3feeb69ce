// What Spillway remembers while one module is compiled.
#ifndef SPILLWAY_CODEGEN_SESSION_H
#define SPILLWAY_CODEGEN_SESSION_H

#include "bridge/hooks.h"
#include "bridge/loops.h"
#include "bridge/records.h"
#include "bridge/trial.h"
#include "codegen/names.h"
#include "codegen/opcode_cache.h"
#include "codegen/steering.h"
#include "codegen/trial_log.h"
#include "cost/figures.h"
#include "explain/diagnosis.h"
#include "ir/pointer_map.h"
#include "passes/options.h"
#include "remarks/remarks.h"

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

// One function, from LLVM's scheduler to the end of the module.
typedef struct {
    LLVMValueRef ir;
    Facts facts;
    Target target;
    bool known;           // there is a table for its processor
    bool calls;           // a function that is finished
    Pressure callee_used; // the most of all that it calls, as far as they are finished
    int callee_scratch;
    const Phase *demand; // of one run, if it can be called and is finished
    bool own_long_branches, own_order;
    uint32_t secured_pairs, islands;
    Steering steering;
    Figures figures; // final, with its callees; the workload only aside or for a diagnosis
    Figures stock;   // of LLVM's own code, if that was compiled on trial
    int summary[FIGURE_COUNT];
    int unfused_sums; // as selected; only aside
    bool has_stock;
    bool changed;
    FinishedCode *code;        // final; only aside, and for whoever has the copy compiled to free
    Diagnosis *diagnosis;      // until it is explained; or NULL
    LLVMValueRef dearest_call; // in it or a callee: of the function that sets its VGPRs; or NULL
    LLVMValueRef unknown_call; // in it or a callee: indirect, or of a function defined elsewhere
} Record;

struct Session {
    Arena arena;
    LLVMContextRef context;
    LLVMTargetMachineRef machine; // NULL unless the code generator starts from LLVM IR
    Options options;
    bool broken; // an option or a name of LLVM's was wrong, and that is reported
    bool wants_remarks, wants_explanations, wants_summaries, wants_profiles;
    bool wants_advice, wants_offers; // which take whole compilations on trial
    RemarkFile *remark_file;         // of -spillway-records; or NULL
    bool aside;                      // it compiles a copy, for its figures
    bool wants_stock;                // and for those of LLVM's own code
    bool reuses_trials;              // their code may be emitted
    PointerMap finished;             // such code, by the kernel that is skipped for it
    LIST(FinishedCode *) kept_code;
    PointerMap records;
    PointerMap rewritten;   // the kernels whose LLVM IR has changed
    LIST(Record *) steered; // whose attributes are put back at the end
    bool has_names;
    Names names;
    OpcodeCache opcodes;
    struct NamedWords *physical_words; // see measure.c
    TripCounts *trips;                 // or NULL
    bool has_lds_users;
    PointerMap lds_users; // the functions that use dynamic LDS
    TrialRunner *trials;
    PointerMap trial_logs;  // by kernel
    PointerMap asked_waves; // the least of waves-per-eu, as the kernels came in
    PointerMap originals;   // copies of the kernels as they came in
    LIST(LLVMModuleRef) original_modules;
    LIST(Record *) callables, postponed; // see summary.c
    bool listening;
    Record *printing; // the kernel whose figures the assembly printer is about to give
};

// One that reports nothing.
Session *session_new(LLVMContextRef context, const Options *options);
void session_free(Session *session);

// NULL if Spillway has not seen the function.
Record *find_record(const Session *session, LLVMValueRef ir);
static inline const Phase *demand_of(const Session *session, LLVMValueRef callee) {
    const Record *record = find_record(session, callee);
    return record ? record->demand : NULL;
}

// NULL if the session is broken.
Record *record_for(Session *session, MachineFn *function);

// The kernel gets this code, which the session takes over, and LLVM spends no more time on it.
void emit_code_for(Session *session, LLVMValueRef kernel, FinishedCode *code);

// Clang emits a callable copy of each OpenCL kernel, which mostly nothing calls.
bool is_unused_twin(LLVMValueRef function);

void emit_remarks(const Session *session, LLVMValueRef function, const Remarks *remarks);

#endif
