// The hook ahead of the code generator. Trips are counted last, since rewrites change loops.
#include "advice/advice.h"
#include "codegen/session.h"
#include "rewrite/rewrite.h"

bool prepare_module(Session *session, LLVMModuleRef module, LLVMTargetMachineRef machine) {
    if (session->broken)
        return false;
    session->machine = bridge_can_finish() ? machine : NULL;
    keep_originals(session, module);
    bool changed = session->machine && has_pass(session->options.passes, PASS_REWRITE) &&
                   rewrite_module(session, module);
    session->trips = bridge_count_trips(module);
    return changed;
}
