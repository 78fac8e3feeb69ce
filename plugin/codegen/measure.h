// Reads figures off the code that LLVM has made.
#ifndef SPILLWAY_CODEGEN_MEASURE_H
#define SPILLWAY_CODEGEN_MEASURE_H

#include "codegen/session.h"

// Each of these lies above the ones before: vcc, the XNACK mask, the base of flat scratch.
enum { SGPRS_WITH_VCC = 2, SGPRS_WITH_FLAT_SCRATCH = 6 };

// Spills are instructions of their own only until LLVM lowers them, first the scalar and later the
// vector ones. So this is called behind each allocator, and keeps the highest counts.
void count_spills(Session *session, MachineFn *function, Figures *figures);

// All other counts, behind branch relaxation. They include the function's callees. With an `arena`,
// it also finds the workload.
void measure_code(Session *session, const Record *record, MachineFn *function, Arena *arena,
                  Figures *figures);
// The workload of the final code, had it no access to scratch.
const Workload *measure_without_scratch(Session *session, const Record *record, MachineFn *function,
                                        Arena *arena);

#endif
