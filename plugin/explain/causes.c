// What takes registers or scratch besides the live values: calls, arrays and the author's schedule.
#include "explain/parts.h"

enum { MOST_CALLEES = 3, MOST_ARRAYS = 3 };

void say_callee(Remarks *remarks, const Callee *callee) {
    if (callee->name)
        remark_more(remarks, "the call of {Callee:s}", callee->name);
    else
        remark_more(remarks, "the indirect call");
    say_place(remarks, " at ", "", callee->loc);
}

void say_callee_needs(Remarks *remarks, const Callee *callee) {
    remark_more(remarks, "needs {CalleeVGPRs:d} VGPR(s)", callee->vgprs);
    if (callee->scratch)
        remark_more(remarks, " and {CalleeScratch:d} bytes of scratch", callee->scratch);
    if (!callee->reaches)
        return;
    remark_more(remarks, callee->by_pointer ? ", because an indirect call" : ", because a call");
    say_place(remarks, " at ", "Reach", callee->reach_loc);
    remark_more(remarks, callee->by_pointer ? " may reach {Reaches:s}" : " reaches {Reaches:s}",
                callee->reaches);
}

void say_unknown_call(const Explainer *explainer) {
    const Diagnosis *diagnosis = explainer->diagnosis;
    say_callee(explainer->remarks, &diagnosis->unknown_call);
    remark_more(explainer->remarks,
                diagnosis->unknown_call.name ? ", which this module does not define, " : " ");
    remark_more(explainer->remarks,
                "is charged the most registers that any function of the module uses");
    if (diagnosis->hungriest.name)
        remark_more(explainer->remarks, ": the {CalleeVGPRs:d} VGPR(s) of {Hungriest:s}",
                    diagnosis->hungriest.vgprs, diagnosis->hungriest.name);
}

void say_array(Remarks *remarks, const ScratchArray *array) {
    if (array->name)
        remark_more(remarks, "'{Variable:s}'", array->name);
    else
        remark_more(remarks, "a private variable");
    remark_more(remarks, " of {Bytes:d} bytes", array->bytes);
    say_place(remarks, " at ", "", array->loc);
    static const char *const reasons[] = {
        [ARRAY_OTHER] = " is in scratch, as LLVM could not split it into registers",
        [ARRAY_INDEXED] = " is in scratch, as it is indexed at run time",
        [ARRAY_ESCAPES] = " is in scratch, as its address is taken"};
    if (array->receiver)
        remark_more(remarks, " is in scratch, as its address is passed to {Callee:s}",
                    array->receiver);
    else
        remark_more(remarks, reasons[array->reason]);
    say_place(remarks, array->reason == ARRAY_OTHER ? " for its use at " : " at ", "Use",
              array->reason_loc);
}

static void explain_callee(const Explainer *explainer, const Callee *callee) {
    Remarks *remarks = explainer->remarks;
    begin_analysis(explainer, "Call", callee->loc, "");
    say_callee(remarks, callee);
    if (callee->calls > 1)
        remark_more(remarks, ", one of {Calls:d},", callee->calls);
    remark_more(remarks, " is not inlined, and ");
    say_callee_needs(remarks, callee);
}

void explain_causes(const Explainer *explainer) {
    const Diagnosis *diagnosis = explainer->diagnosis;
    Remarks *remarks = explainer->remarks;
    if (explainer->problem.symptom == SYMPTOM_NONE)
        return;
    if (diagnosis->calls_unknown) {
        begin_analysis(explainer, "UnknownCall", diagnosis->unknown_call.loc, "");
        say_unknown_call(explainer);
    }
    for (uint32_t i = 0; i < MIN(diagnosis->callees.count, MOST_CALLEES); i++) {
        if (diagnosis->callees.items[i].vgprs)
            explain_callee(explainer, &diagnosis->callees.items[i]);
    }
    for (uint32_t i = 0; i < MIN(diagnosis->arrays.count, MOST_ARRAYS); i++) {
        const ScratchArray *array = &diagnosis->arrays.items[i];
        begin_analysis(explainer, "ScratchArray", array->loc ? array->loc : array->reason_loc, "");
        say_array(remarks, array);
        if (!array->name)
            remark_more(remarks, "; -g gives its name");
    }
    const Attempt *without = find_attempt(diagnosis, REMEDY_UNSCHEDULE);
    if (explainer->peak->hand_scheduled && (!without || relieves(diagnosis, without))) {
        begin_analysis(explainer, "SchedBarrier", explainer->peak->schedule_loc,
                       "scheduled by hand: sched_barrier or its like");
        say_place(remarks, " at ", "", explainer->peak->schedule_loc);
        remark_more(remarks, " fixes the order of the peak's block");
    }
}
