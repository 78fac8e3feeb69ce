kernel void roomy(global int *out) { out[__builtin_amdgcn_workitem_id_x()] = 1; }

// Its branch is too far for 8 bits, but not for 10.
kernel void far(global int *out, int n) {
  if (n)
    __asm__ volatile(".space 1024");
  *out = n;
}
