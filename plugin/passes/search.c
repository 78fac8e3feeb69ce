// Pressure is exact, but what the allocator makes of it is not. So the versions are ranked by
// estimate, and the promising ones are finished by LLVM on trial and held against its own code.
#include "passes/search.h"

#include "analysis/lanes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// Misses in the cache make real latency longer than the model's, so waves are worth a little more
// than it says: cycles are divided by waves to this power.
#define WAVE_BONUS 0.12
// What a spilled register adds to the merit, beyond its instructions: scratch memory, or a VGPR.
#define VGPR_SPILL_PENALTY 0.002
#define SGPR_SPILL_PENALTY 0.0005
// Modelled cycles against LLVM's that count as no harm: with a gain in waves or spills, and without.
#define TOLERANCE 1.035
#define NOISE 1.005
// A version whose estimate is this close to harmless may still turn out so.
#define ESTIMATE_DOUBT 1.10
#define LEAST_MERIT_GAIN 0.015

enum {
    LARGEST_TRIAL = 24000, // instructions; LLVM's later passes grow faster than linearly
    MOST_RETRIES = 2,
};

typedef struct {
    Version version;
    double promise; // the merit to expect; lower is better
    int retries;
    bool tried;
    double cost; // modelled cycles against LLVM's, as far as they are known
} Entry;

typedef struct {
    const Pipeline *pipeline;
    const PassContext *context;
    Workshop workshop;
    Wave stock_wave;
    Figures stock, stock_estimate;
    bool measured; // `stock` comes from a trial
    LIST(Entry) entries;
    Remarks refusals; // of the first level that was out of reach
    const char *harm; // why the last trial was turned down
} Search;

static bool can_try(const Pipeline *pipeline, const PassContext *context, const Function *input) {
    return pipeline->compile && context->options->trials && !is_host(context->target) &&
           function_instr_count(input) <= LARGEST_TRIAL;
}

static bool run_trial(const Pipeline *pipeline, const PassContext *context, Trial trial,
                      Figures *figures) {
    Arena arena = {0};
    if (trial.function) {
        Function *marked = function_copy(&arena, trial.function);
        refresh_undef_marks(context->scratch, marked);
        trial.function = marked;
    }
    bool finished = pipeline->compile(pipeline->context, &trial, figures);
    arena_free(&arena);
    return finished;
}

void measure_choice(const Pipeline *pipeline, const PassContext *context, const Function *input,
                    Choice *choice) {
    Figures figures;
    if (!choice->measured && can_try(pipeline, context, input) &&
        run_trial(pipeline, context, choice->trial, &figures)) {
        choice->figures = figures;
        choice->measured = true;
    }
}

static double merit(const Search *search, const Figures *figures, const Figures *stock) {
    double cycles = sqrt(figures->cycles / stock->cycles * figures->rated_cycles / stock->rated_cycles);
    double bonus = search->context->options->goal == GOAL_OCCUPANCY ? 100 * WAVE_BONUS : WAVE_BONUS;
    return cycles / pow((double)figures->waves / search->stock.waves, bonus) *
           exp(VGPR_SPILL_PENALTY * (figures->vgpr_spills - stock->vgpr_spills) +
               SGPR_SPILL_PENALTY * (figures->sgpr_spills - stock->sgpr_spills));
}

static double slowdown(const Figures *figures, const Figures *stock) {
    return MAX(figures->cycles / stock->cycles, figures->rated_cycles / stock->rated_cycles);
}

static bool adds_spills(const Figures *figures, const Figures *stock) {
    return figures->vgpr_spills > stock->vgpr_spills ||
           (figures->sgpr_spills > stock->sgpr_spills && figures->vgpr_spills == stock->vgpr_spills);
}

// NULL if there is none.
static const char *find_harm(const Search *search, const Figures *figures) {
    const Figures *stock = &search->stock;
    if (figures->waves < stock->waves)
        return "it has fewer waves";
    if (adds_spills(figures, stock))
        return "it spills more";
    bool gains = figures->waves > stock->waves || figures->vgpr_spills < stock->vgpr_spills ||
                 figures->sgpr_spills < stock->sgpr_spills;
    if (gains && search->context->options->goal == GOAL_OCCUPANCY)
        return NULL;
    if (figures->waves == stock->waves && !gains && figures->broken_clauses > stock->broken_clauses)
        return "XNACK breaks more of its clauses";
    return slowdown(figures, stock) > (gains ? TOLERANCE : NOISE) ? "it takes more modelled cycles"
                                                                  : NULL;
}

// Aligned tuples leave holes that the allocator cannot fill, the more the larger the budget.
static int first_margin(const Search *search, Pressure budget) {
    bool aligned = search->context->target->processor->agprs == AGPRS_UNIFIED;
    int margin = 1 + budget.regs[FILE_VGPR] / (aligned ? 32 : 64);
    return search->measured ? margin : 2 * margin; // with no trial there is no second try
}

static Version start_version(const Search *search, int waves, Lean lean) {
    const Target *target = search->context->target;
    Version version = {.waves = waves, .lean = lean};
    version.refusals.arena = lean.remarks.arena;
    version.budget = budget_for_waves(target, waves, lean.peak.regs[FILE_AGPR]);
    version.margin = first_margin(search, version.budget);
    foreach_file (file) {
        int spills = file == FILE_SGPR ? search->stock.sgpr_spills : search->stock.vgpr_spills;
        version.fits_as_is[file] = !spills && search->stock.regs[file] <= version.budget.regs[file];
    }
    return version;
}

static void add_entry(Search *search, Version version, int retries) {
    finish_version(&search->workshop, &version);
    Figures expected = version.estimate, stock = search->stock_estimate;
    if (search->measured) {
        expected.waves = version.waves;
        expected.cycles = expected.rated_cycles = cycles_per_wave(&version.wave, version.waves);
        // The trial says how many spills there are to be rid of; the peak only that there are some.
        stock.vgpr_spills = MAX(stock.vgpr_spills, search->stock.vgpr_spills);
        stock.sgpr_spills = MAX(stock.sgpr_spills, search->stock.sgpr_spills);
    }
    Entry entry = {.version = version,
                   .promise = merit(search, &expected, &stock),
                   .retries = retries,
                   .cost = slowdown(&expected, &stock)};
    if(getenv("SWD")) fprintf(stderr,"  level %d margin %d lean %d/%d peak %d/%d changed %x promise %.3f cost %.3f n %u\n",version.waves,version.margin,version.lean.peak.regs[1],version.lean.peak.regs[0],version.peak.regs[1],version.peak.regs[0],version.changed,entry.promise,entry.cost,function_instr_count(version.function));
    PUSH(search->workshop.input->arena, search->entries, entry);
}

// Climbs from LLVM's number of waves for as long as the budget can be met.
static void build_versions(Search *search) {
    const Target *target = search->context->target;
    Lean lean = first_lean(&search->workshop);
    for (int waves = search->stock.waves; waves <= target->max_waves; waves++) {
        Version version = start_version(search, waves, lean);
        if (waves > search->stock.waves && occupancy(target, version.budget) > waves)
            continue; // the next number has the same budget
        reduce_pressure(&search->workshop, &version);
        if (version.reached || waves == search->stock.waves)
            add_entry(search, version, 0);
        if (!version.reached) {
            if(getenv("SWD")) fprintf(stderr,"  level %d unreached %d/%d budget %d/%d\n",waves,version.lean.peak.regs[1],version.lean.peak.regs[0],version.budget.regs[1],version.budget.regs[0]);
            search->refusals = version.refusals;
            return;
        }
        lean = version.lean;
    }
}

static RegisterCap cap_for(const Search *search, const Version *version) {
    const Target *target = search->context->target;
    const int *budget = version->budget.regs, *allocatable = target->allocatable.regs;
    RegisterCap cap = {0};
    if (!search->measured)
        return cap; // a cap that is too tight makes spills, and nothing would tell
    int footprint = vgprs_for_waves(target, version->waves);
    if (footprint < vector_footprint(target, target->allocatable) &&
        budget[FILE_VGPR] + budget[FILE_AGPR] < allocatable[FILE_VGPR] + allocatable[FILE_AGPR]) {
        cap.vgprs = (uint32_t)footprint;
        cap.agprs = (uint32_t)budget[FILE_AGPR];
    }
    if (budget[FILE_SGPR] < allocatable[FILE_SGPR])
        cap.sgprs = (uint32_t)budget[FILE_SGPR];
    return cap;
}

static Choice choice_of(const Search *search, Version *version) {
    bool clauses = has_pass(search->context->options->passes, PASS_CLAUSE);
    return (Choice){.version = version,
                    .trial = {version->function, clauses,
                              cap_for(search, version)},
                    .figures = version->estimate};
}

static Entry *most_promising(Search *search, double to_beat) {
    Entry *best = NULL;
    bool any_price = search->context->options->goal == GOAL_OCCUPANCY;
    foreach_item (entry, search->entries) {
        if (!entry->tried && entry->promise < to_beat && (!best || entry->promise < best->promise) &&
            (any_price || entry->cost < ESTIMATE_DOUBT || entry == search->entries.items))
            best = entry;
    }
    return best;
}

// The allocator needed more than the margin: make the version again with what it lacked.
static void retry_with_margin(Search *search, Entry entry, const Figures *figures) {
    Version version = entry.version;
    int lacking = MIN(figures->vgpr_spills, version.budget.regs[FILE_VGPR] / 8);
    int used = version.budget.regs[FILE_VGPR] - version.peak.regs[FILE_VGPR];
    version.margin = MAX(version.margin, used) + lacking + 1;
    version.fits_as_is[FILE_VGPR] = false;
    version.lean.peak = version.peak;
    reduce_pressure(&search->workshop, &version);
    if (version.lean.peak.regs[FILE_VGPR] < entry.version.peak.regs[FILE_VGPR])
        add_entry(search, version, entry.retries + 1);
}

static Choice try_versions(Search *search) {
    const PassContext *context = search->context;
    Arena *arena = search->workshop.input->arena;
    Choice best = {.figures = search->stock, .measured = search->measured};
    double best_merit = INFINITY;
    unsigned trials = search->measured ? context->options->trials : UINT32_MAX;
    for (Entry *entry; trials && (entry = most_promising(search, best_merit * (1 - LEAST_MERIT_GAIN))); trials--) {
        entry->tried = true;
        Choice choice = choice_of(search, DUPLICATE(arena, Version, &entry->version, 1));
        if (search->measured) {
            choice.measured = run_trial(search->pipeline, context, choice.trial, &choice.figures);
            if (!choice.measured)
                continue;
        }
        const char *harm = find_harm(search, &choice.figures);
        double reached = merit(search, &choice.figures, &search->stock);
        if(getenv("SWD")) fprintf(stderr,"  trial %d: waves %d v %d a %d s %d spills %d/%d cyc %.3f rated %.3f merit %.3f %s\n",entry->version.waves,choice.figures.waves,choice.figures.regs[1],choice.figures.regs[2],choice.figures.regs[0],choice.figures.vgpr_spills,choice.figures.sgpr_spills,choice.figures.cycles/search->stock.cycles,choice.figures.rated_cycles/search->stock.rated_cycles,reached,harm?harm:"");
        bool delivers = choice.figures.waves >= entry->version.waves &&
                        !adds_spills(&choice.figures, &search->stock);
        entry->cost = delivers ? slowdown(&choice.figures, &search->stock) : 0;
        search->harm = harm ? harm : search->harm;
        if (!harm && reached < best_merit) {
            best = choice;
            best_merit = reached;
        }
        if (search->measured && choice.figures.vgpr_spills && entry->version.reached &&
            entry->retries < MOST_RETRIES && trials > 1)
            retry_with_margin(search, *entry, &choice.figures);
    }
    return best;
}

static void remark_on_offer(const Search *search, const Choice *choice) {
    const Entry *offer = NULL;
    foreach_item (entry, search->entries) {
        if (entry->version.waves > (offer ? offer->version.waves : choice->figures.waves) &&
            entry->cost > 0)
            offer = entry;
    }
    if (offer && search->context->options->goal == GOAL_SPEED)
        remark(search->context->remarks, REMARK_MISSED, "spillway", "Offer", NULL,
               "{OfferWaves:d} waves instead of {Waves:d} are on offer, at {Price:f} times the "
               "modelled cycles of LLVM's code; -spillway-goal=occupancy takes them",
               offer->version.waves, choice->figures.waves, offer->cost);
}

static void remark_on_choice(const Search *search, const Choice *choice) {
    Remarks *remarks = search->context->remarks;
    const Figures *old = &search->stock, *new = &choice->figures;
    if (!choice->version && search->harm)
        remark(remarks, REMARK_MISSED, "spillway", "Kept", NULL,
               "kept LLVM's code, because Spillway's was no better: {Reason:s}", search->harm);
    if (choice->version && choice->measured && search->measured &&
        merit(search, new, old) < 1 - LEAST_MERIT_GAIN / 2)
        remark(remarks, REMARK_PASSED, "spillway", "Improved", NULL,
               "against LLVM alone: waves {StockWaves:d} -> {Waves:d}, VGPRs {StockVGPRs:d} -> "
               "{VGPRs:d}, VGPR spills {StockVGPRSpills:d} -> {VGPRSpills:d}, SGPR spills "
               "{StockSGPRSpills:d} -> {SGPRSpills:d}, modelled cycles times {Cycles:f}"
               "|{StockSGPRs:d}",
               old->waves, new->waves, old->regs[FILE_VGPR], new->regs[FILE_VGPR], old->vgpr_spills,
               new->vgpr_spills, old->sgpr_spills, new->sgpr_spills, new->cycles / old->cycles,
               old->regs[FILE_SGPR] + search->context->target->extra_sgprs);
    remark_on_offer(search, choice);
    remarks_append(remarks, &search->refusals);
}

// Even a careless allocation would reach the ceiling.
static bool has_ample_room(const Search *search, Pressure peak) {
    const Target *target = search->context->target;
    enum { SLACK = 6 };
    foreach_file (file)
        peak.regs[file] += peak.regs[file] ? peak.regs[file] / 4 + SLACK : 0;
    return fits(peak, budget_for_waves(target, target->max_waves, peak.regs[FILE_AGPR]));
}

static void measure_stock(Search *search) {
    const Function *input = search->workshop.input;
    Choice stock = {.figures = search->stock};
    measure_choice(search->pipeline, search->context, input, &stock);
    search->stock = stock.figures;
    search->measured = stock.measured;
    search->stock_estimate.cycles = search->stock_estimate.rated_cycles =
        cycles_per_wave(&search->stock_wave, search->stock.waves);
    if(getenv("SWD")) fprintf(stderr,"%s n %u peak %d/%d stock: waves %d (max %d) v %d a %d s %d spills %d/%d cyc %.0f est %.0f\n",input->name,function_instr_count(input),search->workshop.input_peak.regs[1],search->workshop.input_peak.regs[0],stock.figures.waves,search->context->target->max_waves,stock.figures.regs[1],stock.figures.regs[2],stock.figures.regs[0],stock.figures.vgpr_spills,stock.figures.sgpr_spills,stock.figures.cycles,search->stock_estimate.cycles);
}

static Choice force_budget(Search *search) {
    Version *version = NEW(search->workshop.input->arena, Version, 1);
    *version = start_version(search, search->stock.waves, first_lean(&search->workshop));
    foreach_file (file)
        version->budget.regs[file] = (int)search->context->options->max_regs;
    reduce_pressure(&search->workshop, version);
    finish_version(&search->workshop, version);
    search->refusals = version->refusals;
    return choice_of(search, version);
}

Choice choose_version(const Pipeline *pipeline, const PassContext *context, const Function *input) {
    Search search = {.pipeline = pipeline, .context = context, .workshop = workshop_new(context, input)};
    search.stock_wave = estimate_wave(context->scratch, input, context->cfg, context->target);
    search.stock = search.stock_estimate =
        estimate_figures(context->target, &search.stock_wave, search.workshop.input_peak);
    Choice choice = {.figures = search.stock};
    if (context->options->max_regs) {
        choice = force_budget(&search);
    } else if (context->options->passes & ~(1U << PASS_LONG_BRANCH)) {
        measure_stock(&search);
        build_versions(&search);
        choice = try_versions(&search);
    }
    (void)has_ample_room;
    remark_on_choice(&search, &choice);
    workshop_free(&search.workshop);
    return choice;
}
