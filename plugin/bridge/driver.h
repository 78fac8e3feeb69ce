// What LLVM-C lacks for compiling a module as llc does.
#ifndef SPILLWAY_BRIDGE_DRIVER_H
#define SPILLWAY_BRIDGE_DRIVER_H

#include "spillway/spillway.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>

LLVM_C_EXTERN_C_BEGIN

// Each `char *` that these return is NULL, or an error for LLVMDisposeMessage.
char *bridge_parse_command_line(int count, const char *const *arguments);
// Reads IR as if it stated this data layout, on which default alignments depend. NULL: its own.
char *bridge_parse_with_layout(LLVMContextRef context, LLVMMemoryBufferRef buffer,
                               const char *layout, LLVMModuleRef *module);
// Keeps the order of each value's uses, on which the code can depend.
LLVMMemoryBufferRef bridge_write_exact_bitcode(LLVMModuleRef module);

bool bridge_target_has_processor(LLVMTargetRef target, const char *triple, const char *processor);
void bridge_use_llc_defaults(LLVMTargetMachineRef machine, LLVMModuleRef module);
void bridge_fuse_all_fp(LLVMTargetMachineRef machine);
void bridge_separate_sections(LLVMTargetMachineRef machine);
// As LLVMTargetMachineEmitToMemoryBuffer. `lean` does without GVN and straight-line strength
// reduction, which take a third of the time for a large kernel.
char *bridge_emit(LLVMTargetMachineRef machine, LLVMModuleRef module, bool object, bool lean,
                  LLVMMemoryBufferRef *code);
// The instructions of its largest function.
unsigned bridge_largest_function(LLVMModuleRef module);

// The major version of the LLVM that wrote this bitcode, or 0 if it does not say.
unsigned bridge_bitcode_producer(SpillwayBytes ir);
bool bridge_has_address_taken(LLVMValueRef function);
// Leaves a declaration.
void bridge_delete_body(LLVMValueRef function);

// The strings and arrays that a listener gets last only until it returns.
typedef struct {
    void *context;
    bool any_remarks;
    bool (*wants_remarks)(void *context, const char *pass);
    void (*remark)(void *context, const SpillwayRemark *remark);
    // All that llc would print.
    void (*diagnostic)(void *context, LLVMDiagnosticSeverity severity, const char *text);
} DiagnosticListener;

void bridge_listen(LLVMContextRef context, const DiagnosticListener *listener);

typedef struct RemarkRecord RemarkRecord;
// Even after an error, the record must be finished.
char *bridge_start_record(LLVMContextRef context, const char *format, const char *filter,
                          RemarkRecord **record);
LLVMMemoryBufferRef bridge_finish_record(LLVMContextRef context, RemarkRecord *record);

// The thread's list of "Running pass ..." notes for a crash report, which lives on its stack.
const void *bridge_save_crash_notes(void);
void bridge_restore_crash_notes(const void *notes);

LLVM_C_EXTERN_C_END

#endif
