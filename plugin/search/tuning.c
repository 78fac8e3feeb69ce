#include "search/tuning.h"

// Times and merits are ratios to LLVM's own code, so lower is better.
const Tuning tuning = {
    // The judge

    // The worst guess may lose this much. A wait more or less in a prologue makes that difference.
    .tolerance = 1.01,
    // Beside a clear gain, or the end of all spills: a few no-ops, which either code gets by
    // chance.
    .tolerance_beside_gain = 1.025,
    // Where spills go, their traffic is priced as if caches held it all, which flatters LLVM's
    // code.
    .tolerance_without_spills = 1.05,
    // The mean that earns the wider tolerances.
    .clear_gain = 0.95,
    // Below this a change is not worth the doubt that any model leaves.
    .least_gain = 0.995,
    // Merit is time divided by waves to this power. Real latency varies, and the model's does not.
    .wave_bonus = 0.03,
    // So high that one wave more outweighs any time.
    .wave_bonus_for_occupancy = 12,
    // For each spilled register: scratch must be set up and takes room in the caches.
    .vgpr_spill_penalty = 0.001,
    // They take lanes of a VGPR, and little else that the model does not count.
    .sgpr_spill_penalty = 0.0002,
    // The first spill of a kind counts as this many more, for what must be set up.
    .first_spill = 15,
    // The model counts the no-op, but not that other waves' accesses come between the loads.
    .broken_clause_penalty = 0.002,

    // Trials

    // Two trials add a third to the time of a compilation, so the promise must be a real one.
    .worth_a_trial = 0.985,
    // Most callees are cold, and what they may do to their callers rules out most versions.
    .worth_for_a_callee = 0.9,
    // In instructions. From here on a trial takes as long as starting the compiler.
    .large_callee = 1500,
    // Against the best so far.
    .worth_another = 0.975,
    // An estimate that loses this much under its worst guess may still turn out harmless.
    .estimate_doubt = 1.04,
    // What scheduling may gain over the candidate from which another one's time is predicted.
    .schedule_doubt = 0.995,
    // Of an estimate where one unit is busy nearly all the time.
    .estimate_error = 1.005,
    // Without hints the allocator may find a way by splitting live ranges, but mostly spills.
    .unassigned_risk = 1.03,
    // Where trials would take too long, an estimate must gain this much, or spills must go.
    .gain_without_trial = 0.9,
    // The share of its excess that code far over its budget must shed. Its trials are slow.
    .least_relief = 0.1,
    // A candidate with fewer clones gets a trial of its own if it does this much of the work.
    .modest_work = 0.95,
    // Clones that take more in each trip of the hottest loop to free one VGPR are dearer than a
    // spill.
    .slots_per_spill = 9,
    // Beyond this, the work of clones would not pass even where it ends spills. A third as many
    // slots are tried.
    .work_beside_spills = 1.05,
    // The version with all the clones mostly loses under some guess, so the other one goes first.
    .risk_of_clones = 1.2,
    // A full candidate that takes this much longer than its work may lack room for loads in flight.
    .most_stalls = 1.1,
    // Code that must spill so many VGPRs is slow on trial. What they cost is the margin by which an
    // estimate that leaves them out may err.
    .many_spills = 32,
    // In instructions. LLVM's later passes grow faster than the code.
    .largest_trial = 24000,
    // Its scheduler also grows with the pairs of memory accesses that it must order.
    .pairs_per_instruction = 100,

    // Budgets

    // LLVM assigns the SGPRs, and its aligned tuples leave holes.
    .sgpr_margin = 4,
    // One VGPR of this many is left for such holes; twice as many where tuples are aligned.
    .vgprs_per_margin = 64,
    // The allocator, unaided, has been seen to need one more for this many that are live.
    .sgprs_per_slack = 7,
    .vgprs_per_slack = 4,
    .least_slack = 5,
    // Pressure counts lanes that may be undefined, and the allocator does not.
    .overstated = 2,
    // That room is one VGPR of this many, and two wide loads at the least.
    .vgprs_per_load = 8,
    .least_for_loads = 8,
    // More values are spilled than must be, or each reload would wait for the store ahead of it.
    .reloads_in_flight = 2,
    // Between schedule and sink. A fourth round has not gained a register in the benchmark.
    .most_alternations = 3,
    // VGPRs that a candidate with spill code may lack, and still get a trial.
    .most_left_to_llvm = 12,
    // Of a budget, each with a wider margin.
    .most_retries = 3,
};
