// A function that the checker has put back still gives the right result. The host has neither lanes
// nor exec, which leaves one fault to plant.
// RUN: clang -O2 -emit-llvm -c %s -o %t.bc
// RUN: env SPILLWAY_OPTIONS=-spillway-plant-fault=swap sh -c 'spillway-run "$0" mix 3 4 2>&1; true' %t.bc \
// RUN:   | FileCheck %s
// CHECK: warning: {{(.*: )?}}spillway: put 'mix' back as LLVM had it
// CHECK: {{^}}91{{$}}

int mix(int a, int b) {
    return (a * b + 1) * (a ^ b);
}
