// A loop that dispatches to one of several arms. The addresses of all arms are hoisted ahead of it,
// so their registers add up although only one arm runs at a time.
// -DFIX shows the remedy by hand: an empty asm statement in each arm. It costs cycles, so Spillway
// goes that far only with -spillway-goal=occupancy. -DN sets the number of loads in an arm.
#ifndef N
#define N 12
#endif
#define ARM(a) case a: { PIN _Pragma("unroll") for (int i = 0; i < N; i++) x = x * lds[(l * (2*(N*a+i)+3)) & 4095] + 1.0f; } break;
#ifdef FIX
#define PIN __asm__ volatile("" : "+v"(l));
#else
#define PIN
#endif
kernel __attribute__((reqd_work_group_size(256,1,1)))
void roles(global float *out, constant uint *prog, local float *lds, uint n) {
  uint l = __builtin_amdgcn_workitem_id_x();
  float x = 1;
  for (uint pc = 0; pc < n; pc++) {
    switch (prog[pc]) { ARM(0) ARM(1) ARM(2) ARM(3) ARM(4) ARM(5) ARM(6) ARM(7) ARM(8) ARM(9) ARM(10) ARM(11) }
    lds[l] = x;
  }
  out[l] = x;
}
