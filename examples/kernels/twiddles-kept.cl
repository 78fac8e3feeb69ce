// A fused kernel runs one transform twice. LLVM reuses the first run's table loads and LDS addresses,
// and holds them in between. For gfx906.
// -DFIX shows the remedy by hand: hide that both runs have the same index. -DN sets the points.
#ifndef N
#define N 8
#endif
#ifndef READONLY
#define READONLY global const
#endif
#define EACH(i, n) _Pragma("unroll") for (int i = 0; i < (n); i++)
#define SYNC __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"); __builtin_amdgcn_s_barrier(); __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
static double2 times(double2 a, double2 b) { return (double2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }
static __attribute__((always_inline)) void transform(double2 *z, READONLY double2 *table, local double2 *t, uint l) {
  EACH(pass, 3) {
    EACH(s, 3) EACH(i, N) if (!(i >> s & 1)) { double2 a = z[i], b = z[i + (1 << s)]; z[i] = a + b, z[i + (1 << s)] = a - b; }
    EACH(i, N) if (i) z[i] = times(z[i], table[(l >> 2 * pass) * N + i + 2048 * pass]);
    EACH(i, N) t[l * N + i] = z[i];
    SYNC
    EACH(i, N) z[i] = t[l + 256 * i];
    SYNC
  }
}
kernel __attribute__((reqd_work_group_size(256,1,1)))
void fused(global double2 *restrict io, READONLY double2 *restrict table, local double2 *t) {
  uint l = __builtin_amdgcn_workitem_id_x();
  double2 z[N];
  EACH(i, N) z[i] = io[l + 256 * i];
  transform(z, table, t, l);
  EACH(i, N) z[i] = times(z[i], z[i]);
#ifdef FIX
  __asm__ volatile("" : "+v"(l));
#endif
  transform(z, table, t, l);
  EACH(i, N) io[l + 256 * i] = z[i];
}
