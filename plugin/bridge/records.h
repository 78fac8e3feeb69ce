// A record of remarks that is Spillway's own, apart from any that the host writes.
#ifndef SPILLWAY_BRIDGE_RECORDS_H
#define SPILLWAY_BRIDGE_RECORDS_H

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

typedef struct RemarkFile RemarkFile;

// Names the file after the module and its processor, and makes the folder. On failure it reports
// an error and returns NULL. `machine` may be NULL.
RemarkFile *bridge_open_remark_file(const char *folder, LLVMModuleRef module,
                                    LLVMTargetMachineRef machine);
// The file appears whole or not at all, in place of the one that an earlier build left.
void bridge_close_remark_file(RemarkFile *file);

LLVM_C_EXTERN_C_END

#ifdef __cplusplus
namespace llvm {
class DiagnosticInfoOptimizationBase;
}
void addToRemarkFile(RemarkFile &file, const llvm::DiagnosticInfoOptimizationBase &remark);
#endif

#endif
