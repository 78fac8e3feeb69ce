// Every tuning constant of the rewrites. Work counts the issue slots of one wave.
#ifndef SPILLWAY_REWRITE_TUNING_H
#define SPILLWAY_REWRITE_TUNING_H

enum {
    // For a loop whose trip count is unknown: enough for its body to outweigh the code around it.
    ASSUMED_TRIPS = 16,
    // The work that hides a load from L2: some 400 cycles, at four cycles a slot.
    LOAD_LATENCY = 100,
    // Less work than this behind a load is not worth its registers and its guard.
    MIN_COVER = 40,
    // A loop with less work for each word that it loads is bound by bandwidth, not by latency.
    LOAD_WORD_WORK = 20,
    // Without a barrier other waves hide the latency, unless a loop carries so many VGPRs.
    WORDS_OF_FEW_WAVES = 96,
    // A load joins a batch across at most this much work, since it holds registers all the way.
    MAX_BATCH_SPAN = 1000,
    // An if/else with one more if inside. A larger region keeps its loads, and is searched alone.
    MAX_GUARD_BLOCKS = 5,
    // Arms this cheap cost less than their branches and the SGPRs that hold the condition.
    MAX_FLATTENED_WORK = 12,
    // Fewer registers than one step of the allocation granule gain nothing for sure.
    MIN_WORDS_SAVED = 8,
    // Their difference costs one instruction, and a register for as long as the checks go on.
    MIN_BOUNDS_CHECKS = 4,
    // Spreading bits with a product takes so many instructions, and each term two and a half.
    SPREAD_WORK = 4,
    MIN_SPREAD_TERMS = 3,
    // What a division saves with an exact multiplier, beside one product.
    CORRECTION_WORK = 8,
    // That multiplier takes some 30 scalar instructions, which so many divisions repay.
    MIN_DIVISIONS = 4,
    // A matrix product needs at least so many VGPRs for its operands and addresses.
    WORDS_BESIDE_ACCUMULATORS = 12,
    // Four square tiles load twice as much from LDS, which then takes as long as the arithmetic.
    USUAL_TILES = 4,
    // Smaller tiles load more, but need fewer operands at a time and less scratch.
    MAX_TILES = 8,
    // With fewer updates of each accumulator, tiles spill as much as steps do.
    MIN_TILED_STEPS = 2,
    // The widest vector that the hardware can index.
    MAX_VECTOR_WORDS = 32,
    // A larger private array would take most of a wave's 256 VGPRs.
    MAX_ARRAY_WORDS = 160,
    // Instructions of a callee, times its calls, that may be inlined into one kernel.
    MAX_INLINED = 4000,
    // The most VGPRs that one batch of loads may take: a quarter of the file.
    MAX_BATCH_WORDS = 64,
    // The SGPRs that are left for uniform values at full occupancy, beside a loop's usual needs.
    GFX9_SCALAR_WORDS = 56,
    RDNA_SCALAR_WORDS = 72,

    // Limits that keep the time linear in the kernel's size.
    MAX_LOOP_DEPTH = 12,
    MAX_NESTING = 16,     // times that all instructions may be visited for regions within regions
    MAX_SLICE = 128,      // instructions that compute one load's address and guard
    MAX_CROSSED = 256,    // writes and barriers that one load moves across
    MAX_SEARCHED = 20000, // instructions between a batch and the barrier before it
    MAX_TILED_RESULTS = 256,
    MAX_GUARDS_PASSED = 64,
    MAX_OR_TERMS = 16,
    MAX_STRIPES = 64,
    OPEN_BOUNDS = 4,  // limits that one index is compared with
    OPEN_BATCHES = 3, // that a load tries to join: enough for an index, a pointer and its data
};

// Trying a rewrite triples a kernel's compile time, so a larger kernel must promise more.
enum {
    MAX_ATTEMPTS = 2,
    MAX_SIZE_FOR_SCRATCH = 12000, // in instructions
    SIZE_PER_WORD_SAVED = 40,
    SIZE_PER_WORD_UNPACKED = 10, // unpacking mostly adds work, and pays only against spills
    SIZE_FOR_ALL_WORK = 32000,   // at which the waiting saved must equal the kernel's work
};
// The least waiting saved, as a share of the work. Other waves hide about half of it anyway.
#define LEAST_PROMISE 0.04
// Of the waits that a batch saves. No barrier holds the other waves back, and they hide the rest.
#define EXPOSED_SHARE 0.33
// The least work saved, as such a share.
#define LEAST_WORK_SAVED 0.02

// A rewritten kernel must gain more than the noise of compiling anew.
#define LEAST_GAIN 0.995
// Or it gains waves at no more than this time.
#define FREE_WAVES 1.01
// A rewrite may add work ahead of a loop. With only a few trips it
// may lose this much for it.
#define SETUP_TOLERANCE 1.08
// The model charges a prefetch for the last trip too, where it is skipped. Beyond this, the loop
// is so near to its bandwidth that a prefetch has nothing to gain.
#define PREFETCH_TOLERANCE 1.15
// A loop may do more vector work than this only for a clear gain in time.
#define SAME_WORK 1.02
#define CLEAR_GAIN 0.95
// Code that sheds all scratch memory for this mean time gets the same tolerance in long loops.
#define GAIN_WITHOUT_SCRATCH 0.75
// The trips at which no loss is tolerated.
#define LONG_LOOP 1000

#endif
