// Where the modelled time goes: the hottest loop, and the traffic of the spills.
#include "explain/parts.h"

enum { MOST_LOOPS = 3 };
// A unit that is busy for less of the time does not set the pace.
#define BOUND 0.6
#define NOTABLE_TRAFFIC 0.05

static void explain_traffic(const Explainer *explainer, const Traffic *traffic) {
    Remarks *remarks = explainer->remarks;
    begin_analysis(explainer, "SpillTraffic", traffic->loc, "spill traffic: ");
    remark_more(remarks, "{Percent:d}% ", percent(traffic->share));
    if (traffic->depth)
        remark_more(remarks, "in the loop of depth {Depth:d}", (int)traffic->depth);
    else
        remark_more(remarks, "outside all loops");
    say_place(remarks, " at ", "Loop", traffic->loop_loc);
    remark_more(remarks, ", which stores {Stores:d} and reloads {Reloads:d} word(s)",
                traffic->stores, traffic->reloads);
    say_place(remarks, ", most for ", "", traffic->loc);
}

static void explain_hot_spot(const Explainer *explainer) {
    static const char *const units[UNIT_COUNT] = {
        [UNIT_SALU] = "the scalar ALU",          [UNIT_VALU] = "the vector ALU",
        [UNIT_MATRIX] = "the matrix unit",       [UNIT_SMEM] = "scalar memory",
        [UNIT_VMEM] = "vector memory",           [UNIT_LDS] = "LDS",
        [UNIT_TRANS] = "the transcendental unit"};
    const Diagnosis *diagnosis = explainer->diagnosis;
    const HotSpot *spot = &diagnosis->hot_spot;
    Remarks *remarks = explainer->remarks;
    begin_analysis(explainer, "HotLoop", diagnosis->hot_loc,
                   spot->phase->parent == NO_ID ? "time: the code outside loops"
                                                : "time: the hottest loop");
    say_place(remarks, " at ", "Loop", diagnosis->hot_loc);
    remark_more(remarks, " takes {Percent:d}% of the modelled time, and ", percent(spot->share));
    remark_more(remarks,
                spot->utilization >= BOUND
                    ? "is bound by {Unit:s}, which is {Busy:d}% busy"
                    : "is bound by latency: its busiest unit, {Unit:s}, is {Busy:d}% busy",
                units[spot->unit], percent(MIN(spot->utilization, 1.0)));
}

void explain_time(const Explainer *explainer) {
    const Diagnosis *diagnosis = explainer->diagnosis;
    for (uint32_t i = 0; i < MIN(diagnosis->traffic.count, MOST_LOOPS); i++) {
        if (!i || diagnosis->traffic.items[i].share >= NOTABLE_TRAFFIC)
            explain_traffic(explainer, &diagnosis->traffic.items[i]);
    }
    if (diagnosis->hot_spot.phase && diagnosis->facts.kernel)
        explain_hot_spot(explainer);
}
