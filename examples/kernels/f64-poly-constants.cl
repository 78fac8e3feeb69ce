// Polynomials in double precision. Each coefficient is hoisted out of the loop and then holds two
// registers for good. The remedy by hand is -mllvm -disable-machine-licm, which gains waves and
// costs cycles, so Spillway goes that far only with -spillway-goal=occupancy.
// -DN sets the number of polynomials, from 1 to 9.
#ifndef N
#define N 5
#endif
#define C(i) (1.0 / (3.0 + 1.37 * (i)))
#define S(i) p = __builtin_fma(p, x, C(i));
#define S4(i) S(i) S(i+1) S(i+2) S(i+3)
#define POLY(k) if (k < N) { p = 1; S4(12*k) S4(12*k+4) S4(12*k+8) x = p * x; }
kernel __attribute__((reqd_work_group_size(256,1,1)))
void series(global double *v, uint n) {
  for (uint i = __builtin_amdgcn_workitem_id_x(); i < n; i += 256) {
    double x = v[i], p;
    POLY(0) POLY(1) POLY(2) POLY(3) POLY(4) POLY(5) POLY(6) POLY(7) POLY(8)
    v[i] = x;
  }
}
