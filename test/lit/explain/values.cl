// Why values are live at the peak, and the advice that follows from it.
//
// RUN: %clang-cl -g -fno-slp-vectorize -mcpu=gfx942 -c -emit-llvm %s -o - | llvm-extract -rfunc='^[a-z]' -o %t.bc
// RUN: %explain -spillway-advice=false -mcpu=gfx942 %t.bc 2>&1 | FileCheck %s

#define GROUP(size) __attribute__((reqd_work_group_size(size, 1, 1)))
#define THREAD __builtin_amdgcn_workitem_id_x()
#define UNROLLED(count) _Pragma("unroll") for (int i = 0; i < (count); i++)

// CHECK: a group of up to 1024 work-items (HIP's default) must fit
// CHECK: live at the peak: 1{{[45].}} VGPRs for values.cl:{{[0-9]+}}
// CHECK-LABEL: ring on gfx942
kernel __attribute__((amdgpu_flat_work_group_size(1, 1024))) void ring(global float *v, uint n) {
    global float *own = v + THREAD * 150;
    float state[150];
    UNROLLED(150) state[i] = own[i];
#pragma nounroll
    for (uint k = 0; k < n; k++)
        UNROLLED(150) state[i] = __builtin_fmaf(state[i], state[(i + 149) % 150], 0.5f);
    UNROLLED(150) own[i] = state[i];
}

// The largest group comes first.
// CHECK:      live at the peak: 80 VGPRs for values.cl:[[#@LINE+9]]
// CHECK-NEXT: live at the peak: 3 VGPRs for values.cl:[[#@LINE+6]] ({{(red|green|blue), (red|green|blue), (red|green|blue)}})
// CHECK-NEXT: live at the peak: 1 VGPR for values.cl:[[#@LINE+4]] (depth)
// CHECK-LABEL: names on gfx942
kernel GROUP(256) void names(void) {
    float16 tiles[5];
    uint depth = THREAD ^ 9;
    uint red = depth ^ 3, green = depth * depth, blue = depth + 7;
    __asm__ volatile("" ::"v"(red), "v"(green), "v"(blue), "v"(depth));
    UNROLLED(5) __asm__ volatile("" : "=v"(tiles[i]));
    UNROLLED(5) __asm__ volatile("" ::"v"(tiles[i]));
    __asm__ volatile("" ::"v"(red), "v"(green), "v"(blue), "v"(depth));
}

// The index is live too, but 160 registers must not get its name.
// CHECK: way out: {{.*}} untried: use the values for values.cl:[[#@LINE+6]] in the block that makes them
// CHECK: live at the peak: 16{{.}} VGPRs for values.cl:[[#@LINE+5]], with 160 waiting for a later block
// CHECK-LABEL: guarded on gfx942
kernel GROUP(1024) void guarded(global float4 *out, local float4 *tile, uint n) {
    uint index = THREAD;
    float4 sum = 1;
    UNROLLED(40) sum = sum * tile[index + i * 64] + 0.5f;
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
    __builtin_amdgcn_s_barrier();
    if (index < n)
        out[index] = sum;
}

// CHECK: way out: {{[0-9]+}} VGPRs too many for {{[5-8]}} waves
// CHECK: live at the peak: {{.*}} for values.cl:[[#@LINE+5]], with {{[0-9][0-9]+}} unchanged in the loop
// CHECK-LABEL: series on gfx942
kernel GROUP(256) void series(global double *v, uint n) {
    for (uint at = THREAD; at < n; at += 256) {
        double x = v[at], sum = 1;
        UNROLLED(48) sum = __builtin_fma(sum, x, 1 / (3 + 1.37 * i));
        v[at] = sum;
    }
}

typedef struct {
    float weights[128];
} Filter;

// CHECK: way out: at least {{[0-9]+}} SGPRs too many to stop spilling; {{.*}} inside the loop, {{.*}} asm volatile
// CHECK: peak: 1{{..}} live SGPRs
// CHECK-LABEL: scalars on gfx942
kernel GROUP(256) void scalars(Filter filter, global float *v, uint n) {
    for (uint at = THREAD; at < n; at += 256) {
        float x = v[at], sum = 0;
        UNROLLED(128) sum = __builtin_fmaf(sum, x, filter.weights[i]);
        v[at] = sum;
    }
}

// CHECK: way out: 16 AGPRs too many for 6 waves
// CHECK: peak: 96 live AGPRs
// CHECK-LABEL: accumulators on gfx942
kernel GROUP(256) void accumulators(void) {
    float16 tiles[6];
    UNROLLED(6) __asm__ volatile("" : "=a"(tiles[i]));
    UNROLLED(6) __asm__ volatile("" ::"a"(tiles[i]));
}

// CHECK: way out: {{.*}} the live values would fit, but alignment, memory clauses and allocation take {{[0-9]+}} more
// CHECK-LABEL: gather on gfx942
kernel GROUP(256) void gather(global float *restrict out, global const ulong *restrict pointers) {
    float sum = 0;
    UNROLLED(32) sum = __builtin_fmaf(sum, sum, *(global const float *)pointers[THREAD * 32 + i]);
    out[THREAD] = sum;
}
