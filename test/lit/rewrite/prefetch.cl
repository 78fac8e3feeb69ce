// A load moves to the iteration before only if nothing can write its memory on the way.
// RUN: %clang-cl -cl-std=CL2.0 -mcpu=gfx942 -S -o %t.s %s -I%S/Inputs -fpass-plugin=%plugin \
// RUN:   -mllvm -spillway-force-rewrites -Rpass=spillway-rewrite -Rpass-missed=spillway-rewrite \
// RUN:   -fno-caret-diagnostics 2>&1 | FileCheck %s --implicit-check-not=remark
//
// Its guard is as likely as another trip, or the model would miss half of the loads.
// RUN: %clang-cl -cl-std=CL2.0 -mcpu=gfx942 -S -o %t.s %s -I%S/Inputs -fpass-plugin=%plugin \
// RUN:   -mllvm -spillway-force-rewrites -mllvm -print-after=spillway-prepare 2>&1 \
// RUN:   | grep -F '!{!"branch_weights", i32 31, i32 1}'
#include "tile.h"

KERNEL(plain, ) {
    uint sum = 0;
    EACH_TILE {
        // CHECK: :[[@LINE+1]]:{{.*}} remark: started 1 load an iteration early
        FILL;
        BARRIER;
        WORK;
        BARRIER;
    }
    out[ID] = sum;
}

KERNEL(written, ) {
    uint sum = 0;
    EACH_TILE {
        // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}} early: its memory may be written on the way
        FILL;
        BARRIER;
        WORK;
        out[k * 128 + ID] = sum;
        BARRIER;
    }
}

KERNEL(written_elsewhere, restrict) {
    uint sum = 0;
    EACH_TILE {
        // CHECK: :[[@LINE+1]]:{{.*}} remark: started 1 load an iteration early
        FILL;
        BARRIER;
        WORK;
        out[k * 128 + ID] = sum;
        BARRIER;
    }
}

// No write is crossed, but a slower wave's write would show only behind the barrier.
KERNEL(written_ahead_of_the_loop, ) {
    uint sum = 0;
    out[ID] = n;
    EACH_TILE {
        BARRIER;
        // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}} early: another wave may write its memory
        FILL;
        BARRIER;
        WORK;
    }
    out[ID] = sum;
}

KERNEL(written_ahead_of_a_barrier, ) {
    uint sum = 0;
    out[ID] = n;
    BARRIER;
    EACH_TILE {
        BARRIER;
        // CHECK: :[[@LINE+1]]:{{.*}} remark: started 1 load an iteration early
        FILL;
        BARRIER;
        WORK;
    }
    out[ID] = sum;
}

// The second wave produces what the first consumes, and their barriers pair up.
KERNEL(specialised_waves, ) {
    uint sum = 0;
    if (__builtin_amdgcn_readfirstlane(ID / 64)) {
        EACH_TILE {
            BARRIER;
            out[k * 128 + ID] = k;
            BARRIER;
        }
        return;
    }
    EACH_TILE {
        // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}} early: another wave may write its memory
        FILL;
        BARRIER;
        WORK;
        BARRIER;
    }
    out[ID] = sum;
}

// One wave is a barrier ahead of the other.
KERNEL(staggered_waves, ) {
    uint sum = 0;
    if (ID < 64)
        BARRIER;
    EACH_TILE {
        // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}} early: another wave may write its memory
        FILL;
        BARRIER;
        WORK;
        BARRIER;
    }
    out[ID] = sum;
}

// Another work-group may have written the tile before it raised the flag.
KERNEL(flag, ) {
    uint sum = 0;
    EACH_TILE {
        // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}} early: another wave may write its memory
        FILL;
        BARRIER;
        sum += __atomic_load_n(out, __ATOMIC_ACQUIRE);
        WORK;
        BARRIER;
    }
    out[ID] = sum;
}

KERNEL(address_from_the_work, ) {
    uint sum = 0;
    EACH_TILE {
        // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}} early: its address or its condition is not known
        tile[ID] = in[sum];
        BARRIER;
        WORK;
        BARRIER;
    }
    out[ID] = sum;
}

// Whether there is a next iteration is known only at the end of this one.
KERNEL(exit_from_the_work, ) {
    uint sum = 0, k = 0;
    do {
        // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}} early: its address or its condition is not known
        FILL;
        BARRIER;
        WORK;
        BARRIER;
        k++;
    } while (tile[200] < n);
    out[ID] = sum;
}

KERNEL(volatile_load, ) {
    uint sum = 0;
    EACH_TILE {
        tile[ID] = ((global volatile uint *)in)[k * 128 + ID];
        BARRIER;
        WORK;
        BARRIER;
    }
    out[ID] = sum;
}

KERNEL(scheduled_by_hand, ) {
    uint sum = 0;
    EACH_TILE {
        FILL;
        BARRIER;
        WORK;
        __builtin_amdgcn_sched_barrier(0);
        BARRIER;
    }
    out[ID] = sum;
}

KERNEL(counts_its_loads, ) {
    uint sum = 0;
    EACH_TILE {
        FILL;
        BARRIER;
        WORK;
        BARRIER;
    }
    __asm__ volatile("s_waitcnt vmcnt(1)");
    out[ID] = sum;
}

// The store is waited for by the number of loads behind it.
KERNEL(waits_by_count, restrict) {
    uint sum = 0;
    EACH_TILE {
        out[ID] = sum;
        uint x = in[k * 128 + ID];
        __builtin_amdgcn_s_waitcnt(0xf71);
        tile[ID] = x;
        BARRIER;
        WORK;
        BARRIER;
    }
}

KERNEL(loads_in_assembly, ) {
    uint sum;
    __asm__ volatile("ds_read_b32 %0, %1" : "=v"(sum) : "v"(tile));
    __asm__ volatile("s_waitcnt lgkmcnt(0)" : "+v"(sum));
    BARRIER;
    EACH_TILE {
        FILL;
        BARRIER;
        WORK;
        BARRIER;
    }
    out[ID] = sum;
}
