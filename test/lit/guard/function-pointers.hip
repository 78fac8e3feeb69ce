// Calls between two compilers' code are unsafe, so kernels with function pointers go together.
// RUN: rm -rf %t && mkdir %t && cd %t

// RUN: %to-ir %s -o in.ll && %to-object in.ll -o theirs.o
// RUN: test-api-guard theirs.o in.ll out.o | FileCheck %s --check-prefix=ALL
// ALL:      Taken: publishes
// ALL-NEXT: Taken: plain
// ALL-NEXT: Taken: clears
// RUN: llvm-nm out.o | not grep '\.spillway'

// RUN: test-api-guard theirs.o in.ll out.o -spillway-skip=clears | FileCheck %s --check-prefix=SOME
// SOME:      Inseparable: publishes {{.*}} the file goes as a whole, and for clears -spillway-only
// SOME-NEXT: Taken: plain
// SOME-NEXT: Excluded: clears

#include "tile.inc"

__device__ float (*chosen)(float);

static __device__ float twice(float x) {
    return 2 * x;
}

extern "C" __global__ void publishes(TILE_ARGUMENTS) {
    chosen = twice;
    reduce_tile(in, out, count);
}

extern "C" __global__ void plain(TILE_ARGUMENTS) {
    reduce_tile(in, out, count);
}

extern "C" __global__ void clears() {
    chosen = nullptr;
}
