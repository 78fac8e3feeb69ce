// Remarks and warnings through LLVM's own machinery.
#ifndef SPILLWAY_BRIDGE_DIAGNOSTICS_H
#define SPILLWAY_BRIDGE_DIAGNOSTICS_H

#include "bridge/records.h"

LLVM_C_EXTERN_C_BEGIN

typedef enum { BRIDGE_PASSED, BRIDGE_MISSED, BRIDGE_ANALYSIS } BridgeRemarkKind;

typedef struct {
    BridgeRemarkKind kind;
    const char *pass, *name;
    LLVMMetadataRef location;     // NULL: the function's own
    const char *const *arguments; // a key and a value for each
    unsigned count, shown;        // with none shown it goes to records only
    bool quiet;                   // and so it does with this
    RemarkFile *file;             // which gets it too; or NULL
} BridgeRemark;

bool bridge_shows_remarks(LLVMContextRef context, BridgeRemarkKind kind, const char *pass);
bool bridge_records_remarks(LLVMContextRef context, const char *pass);
void bridge_emit_remark(LLVMValueRef function, const BridgeRemark *remark);
void bridge_warn(LLVMContextRef context, const char *message);
void bridge_report_error(LLVMContextRef context, const char *message);

// Stands in front of the context's handler, and hands over each of the figures that the assembly
// printer gives out as kernel-resource-usage remarks.
typedef void (*FigureListener)(void *state, const char *key, const char *value);
void bridge_start_listening(LLVMContextRef context, FigureListener listener, void *state);
void bridge_stop_listening(LLVMContextRef context);

LLVM_C_EXTERN_C_END

#endif
