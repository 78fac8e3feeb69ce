// What the pipeline is given by whoever runs it.
#ifndef SPILLWAY_SEARCH_HOST_H
#define SPILLWAY_SEARCH_HOST_H

#include "explain/diagnosis.h"
#include "passes/options.h"
#include "remarks/remarks.h"
#include "search/evaluator.h"

typedef struct {
    const Options *options;
    Remarks *remarks;
    bool explains;      // also say where the registers go; needs `remarks`
    bool with_profile;  // also record pressure along the code, which only a report can use
    bool wants_stock;   // have LLVM's own code evaluated whenever it is replaced
    bool wants_figures; // and the version that is chosen
    // If the function has been rewritten: LLVM's code for it as it was. Or NULL.
    const Figures *baseline;
    // Receives what there is to explain, if the host will do that once the code is final; or NULL.
    Diagnosis *diagnosis;
    // Receives the texts of -spillway-print-before, -spillway-print-after and -spillway-trace.
    void (*print)(const char *text);
    Evaluator evaluator;
} Host;

#endif
