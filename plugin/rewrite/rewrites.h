// The rewrites of LLVM IR. docs/rewrites.md says what each does and when it is safe.
#ifndef SPILLWAY_REWRITE_REWRITES_H
#define SPILLWAY_REWRITE_REWRITES_H

#include "rewrite/kernel.h"

// Each returns 0 if it does not apply, and otherwise its promise: the work or waiting that it
// hopes to save, or else a number of registers or calls. In a dry run it changes nothing.
double inline_calls(Kernel *kernel);
double promote_arrays(Kernel *kernel);
double unpack_vectors(Kernel *kernel);
double delay_lds_loads(Kernel *kernel);
double tile_accumulators(Kernel *kernel);
double narrow_products(Kernel *kernel);
double shift_products(Kernel *kernel);
double spread_bits(Kernel *kernel);
double split_byte_vectors(Kernel *kernel);
double share_divisors(Kernel *kernel);
double share_bounds_checks(Kernel *kernel);
double share_accumulators(Kernel *kernel);
double prefetch_loads(Kernel *kernel);
double batch_loads(Kernel *kernel);
double use_scalar_bases(Kernel *kernel);
double hold_uniform_values(Kernel *kernel);

// What must be wrong with a kernel's code for a rewrite to help.
typedef enum { AIM_SCRATCH, AIM_SPILLS, AIM_REGISTERS, AIM_LATENCY, AIM_WORK } Aim;

typedef struct {
    const char *name;
    Aim aim;
    double (*run)(Kernel *kernel);
} Rewrite;

enum { REWRITE_COUNT = 16, ALL_REWRITES = (1 << REWRITE_COUNT) - 1 };
typedef unsigned RewriteSet; // bit n stands for row n

// In the order in which they run.
extern const Rewrite rewrites[REWRITE_COUNT];

RewriteSet aimed_at(Aim aim);
RewriteSet made_by(double (*run)(Kernel *kernel));

static inline RewriteSet first_of(RewriteSet set) {
    return set & -set;
}

// Stops behind a rewrite that is inexact. Returns those of `set` that apply. `promises` has room
// for each row, or is NULL.
RewriteSet run_rewrites(Kernel *kernel, RewriteSet set, double *promises);

#endif
