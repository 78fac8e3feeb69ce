// Says where pressure is highest, and what is live there.
#include "explain/parts.h"

enum { MOST_GROUPS = 6 };

void say_origin(Remarks *remarks, const ValueGroup *group) {
    if (group->loc)
        say_place(remarks, " for ", "", group->loc);
    else
        remark_more(remarks, " from {Instruction:s}", group->opcode);
}

static void explain_group(const Explainer *explainer, const ValueGroup *group) {
    Remarks *remarks = explainer->remarks;
    begin_analysis(explainer, "LiveValues", group->loc, "live at the peak: ");
    remark_more(remarks, "{Registers:d} {File:s}(s)", group->words,
                file_name(explainer->problem.file));
    say_origin(remarks, group);
    // An index among a hundred nameless temporaries must not lend them its name.
    if (2 * group->named_words >= group->words) {
        for (int i = 0; i < MOST_VARIABLES && group->variables[i]; i++)
            remark_more(remarks, i ? ", {Variable:s}" : " ({Variable:s}", group->variables[i]);
        remark_more(remarks, ")");
    }
    static const char *const notes[STAY_COUNT] = {
        [STAY_PASSING] = "{Passing:d} only passing through",
        [STAY_INVARIANT] = "{Invariant:d} unchanged in the loop",
        [STAY_WAITING] = "{Waiting:d} waiting for a later block"};
    const char *joint = ", with ";
    for (Stay stay = STAY_PASSING; stay < STAY_COUNT; stay++) {
        if (!group->staying[stay])
            continue;
        remark_more(remarks, joint);
        remark_more(remarks, notes[stay], group->staying[stay]);
        joint = " and ";
    }
}

void explain_peak(const Explainer *explainer) {
    Remarks *remarks = explainer->remarks;
    const Peak *peak = explainer->peak;
    begin_analysis(explainer, "Peak", peak->loc,
                   explainer->diagnosis->changed ? "peak after Spillway's passes" : "peak");
    remark_more(remarks, ": {Live:d} live {File:s}(s)", peak->live,
                file_name(explainer->problem.file));
    say_place(remarks, " at ", "", peak->loc);
    if (!peak->loc)
        remark_more(remarks, " in block {Block:d}", (int)peak->block);
    if (peak->depth)
        remark_more(remarks, ", in a loop of depth {Depth:d}", (int)peak->depth);
    say_place(remarks, " at ", "Loop", peak->loop_loc);
    if (peak->staying[STAY_PASSING])
        remark_more(remarks, ", with {Passing:d} only passing through",
                    peak->staying[STAY_PASSING]);
    if (!peak->loc)
        remark_more(remarks, "; compile with -g or -gline-tables-only to see source lines");
    if (!explainer->problem.spills && !explainer->problem.next_waves)
        return;
    for (uint32_t i = 0; i < MIN(peak->groups.count, MOST_GROUPS); i++)
        explain_group(explainer, &peak->groups.items[i]);
}
