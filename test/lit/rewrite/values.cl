// Where the rewrites that save registers apply, and where they must not.
// RUN: %clang-cl -cl-std=CL2.0 -mcpu=gfx942 -S -o %t.s %s -I%S/Inputs -fpass-plugin=%plugin \
// RUN:   -mllvm -spillway-force-rewrites -mllvm -verify-machineinstrs -Rpass=spillway-rewrite \
// RUN:   -fno-caret-diagnostics 2>&1 | grep -v 'load' | FileCheck %s --implicit-check-not=remark
#include "tile.h"

#define EACH _Pragma("unroll") for (uint i = 0; i < 16; i++)
#define ROWS(start, step)                                                                          \
    global const char *row[16];                                                                    \
    uint sum = 0;                                                                                  \
    EACH row[i] = (global const char *)in + (start);                                               \
    EACH_TILE EACH sum += *(global const uint *)row[i], row[i] += (step);                          \
    out[ID] = sum

// CHECK: :[[@LINE+1]]:{{.*}} remark: 16 addresses in a loop are 32-bit offsets from a uniform base
KERNEL(byte_offsets, ) { ROWS(out[i * 128 + ID], n); }
// CHECK: :[[@LINE+1]]:{{.*}} remark: 16 addresses
KERNEL(short_indices, ) { ROWS(4UL * ((global ushort *)out)[i * 128 + ID], n); }
KERNEL(offsets_past_32_bits, ) { ROWS(4UL * out[i * 128 + ID], n); }
KERNEL(signed_offsets, ) { ROWS((int)out[i * 128 + ID], n); }
KERNEL(a_step_for_each_lane, ) { ROWS(out[i * 128 + ID], ID); }

#define QUOTIENTS(divisor)                                                                         \
    float q[16], x = ID;                                                                           \
    EACH q[i] = 1 / as_float(divisor);                                                             \
    EACH_TILE EACH x = __builtin_fmaf(x, q[i], x);                                                 \
    out[ID] = x

// CHECK: :[[@LINE+1]]:{{.*}} remark: 16 SGPRs hold values that are the same in every lane
KERNEL(uniform_quotients, ) { QUOTIENTS(n + i); }
KERNEL(divergent_quotients, ) { QUOTIENTS(ID + i); }

#define COUNT(array)                                                                               \
    EACH_TILE array[in[k] % 48] += k;                                                              \
    out[ID] = array[n % 48]

// CHECK: :[[@LINE+1]]:{{.*}} remark: a private array of 192 bytes is held in VGPRs
KERNEL(array, ) { uint bins[48] = {1, 2, 3}; COUNT(bins); }
KERNEL(volatile_array, ) { volatile uint bins[48]; COUNT(bins); }
KERNEL(array_of_bytes, ) { uchar bins[48] = {0}; COUNT(bins); }
KERNEL(escaping_array, ) { uint bins[48] = {0}; __asm__ volatile("" : : "v"(bins) : "memory"); COUNT(bins); }

#define FORK(condition)                                                                            \
    uint x[16];                                                                                    \
    EACH x[i] = ID + i;                                                                            \
    EACH_TILE {                                                                                    \
        if (condition) {                                                                           \
            EACH x[i] = x[i] * 3 + tile[i];                                                        \
        } else {                                                                                   \
            EACH x[i] ^= x[i] >> 3;                                                                \
            tile[ID] = k;                                                                          \
        }                                                                                          \
    }                                                                                              \
    EACH out[i * 128 + ID] = x[i]

// CHECK: :[[@LINE+1]]:{{.*}} remark: both arms of a uniform branch update 16 VGPRs in place
KERNEL(uniform_fork, ) { FORK(k % 3); }
KERNEL(divergent_fork, ) { FORK((k + ID) % 3); }
