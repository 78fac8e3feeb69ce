// The passes and the checker are at their most careful around an opaque write of exec. An ordinary
// branch has none, although LLVM marks the copy that saves exec as a write of it.
// RUN: %clang-cl -mcpu=gfx90a -S -emit-llvm %s -o %t.ll
// RUN: %llc -mcpu=gfx90a -spillway-only=guarded -spillway-print-before=sink %t.ll -o /dev/null 2>&1 \
// RUN:   | FileCheck %s

// CHECK: [[SAVED:%[0-9]+]]:s2 = COPY $exec | {{.*}}wall
// CHECK: [[TAKEN:%[0-9]+]]:s2 = S_AND_B64 [[SAVED]], mask %
// CHECK: $exec = S_MOV_B64_term [[TAKEN]] | {{.*}}narrows-exec

kernel void guarded(global int *data) {
    int thread = __builtin_amdgcn_workitem_id_x();
    if (data[thread] > 3)
        data[thread + 7] = 1;
}
