// The numbers that steer the search and the judge. Each one's reason stands beside it in tuning.c.
#ifndef SPILLWAY_SEARCH_TUNING_H
#define SPILLWAY_SEARCH_TUNING_H

typedef struct {
    double tolerance, tolerance_beside_gain, tolerance_without_spills, clear_gain, least_gain;
    double wave_bonus, wave_bonus_for_occupancy;
    double vgpr_spill_penalty, sgpr_spill_penalty, broken_clause_penalty;
    int first_spill;
    double worth_a_trial, worth_for_a_callee, worth_another, estimate_doubt, schedule_doubt,
        estimate_error, unassigned_risk;
    double gain_without_trial, least_relief, modest_work, work_beside_spills, risk_of_clones,
        most_stalls;
    int many_spills, large_callee, largest_trial, pairs_per_instruction;
    int sgpr_margin, vgprs_per_margin, sgprs_per_slack, vgprs_per_slack, least_slack, overstated;
    int vgprs_per_load, least_for_loads, reloads_in_flight, most_alternations, slots_per_spill,
        most_left_to_llvm, most_retries;
} Tuning;

extern const Tuning tuning;

#endif
